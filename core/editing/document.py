"""An open map and its one history, for drawing and play alike."""

from collections.abc import Callable
from dataclasses import dataclass

from masume.core.editing.patch import Patch
from masume.core.model.map import Map
from masume.core.rules.memory import remembered
from masume.core.rules.players import PlayersCopy
from masume.core.rules.referee import Referee

Command = Callable[[Map], Map]
"""Gives the changed map. If it raises, nothing has happened."""


@dataclass(frozen=True, eq=False)
class Step:
    """A command's result, with its fog and its log lines. Redo applies it and never rolls again."""

    label: str
    patch: Patch
    merge: str | None = None


class Document:
    def __init__(self, map_: Map, saved: bool = True) -> None:
        self._referee = Referee(map_)
        self._map = self._settled = remembered(self._referee)
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._saved: Step | None = None if saved else Step("", Patch())
        self._gesture: Gesture | None = None
        self._copier = PlayersCopy()
        self._players: tuple[Map, Map] | None = None
        self.listeners: list[Callable[[Patch], None]] = []
        """Each is told of every change, those inside a drag included."""

    @property
    def map(self) -> Map:
        return self._map

    @property
    def referee(self) -> Referee:
        return self._referee.at(self._map)

    @property
    def players_map(self) -> Map:
        """The players' copy. A drag shows nothing there until it is dropped."""
        if self._players is None or self._players[0] is not self._settled:
            self._players = self._settled, self._copier.of(self._referee.at(self._settled))
        return self._players[1]

    @property
    def _latest(self) -> Step | None:
        return self._done[-1] if self._done else None

    @property
    def dragging(self) -> bool:
        return self._gesture is not None

    @property
    def unsaved(self) -> bool:
        return self._latest is not self._saved

    def mark_saved(self) -> None:
        self._saved = self._latest

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def do(self, label: str, command: Command, merge: str | None = None) -> bool:
        """One undo step, if it changes anything. Steps in a row with the same `merge` become one."""
        self.cancel_gesture()
        return self._settle(label, command(self._map), merge)

    def begin(self, label: str) -> "Gesture":
        self.cancel_gesture()
        self._gesture = Gesture(self, label)
        return self._gesture

    def cancel_gesture(self) -> bool:
        if self._gesture is None:
            return False
        self._gesture = None
        self._show(self._settled)
        return True

    def undo(self) -> str | None:
        """Names what it took back."""
        return self._shift(self._done, self._undone, backward=True)

    def redo(self) -> str | None:
        return self._shift(self._undone, self._done, backward=False)

    def _shift(self, source: list[Step], target: list[Step], backward: bool) -> str | None:
        if self.cancel_gesture() or not source:
            return None
        target.append(step := source.pop())
        self._settled = (step.patch.reversed() if backward else step.patch).applied(self._settled)
        self._show(self._settled)
        return step.label

    def _settle(self, label: str, map_: Map, merge: str | None = None) -> bool:
        map_ = remembered(self._referee.at(map_))
        changed = bool(patch := Patch.between(self._settled, map_))
        if changed:
            latest = self._latest
            if merge and latest and latest.merge == merge and latest is not self._saved and not self._undone:
                patch = Patch.between(self._done.pop().patch.reversed().applied(self._settled), map_)
            if patch:
                self._done.append(Step(label, patch, merge))
            self._undone.clear()
            self._settled = map_
        self._show(self._settled)
        return changed

    def _show(self, map_: Map) -> None:
        patch, self._map = Patch.between(self._map, map_), map_
        for listener in list(self.listeners):
            listener(patch)


class Gesture:
    """A drag: it shows on the GM's map as it goes, and ends as one step or as nothing.

    Anything else that happens to the document cancels it, and it then ignores all calls.
    """

    def __init__(self, document: Document, label: str) -> None:
        self._document, self.label = document, label
        self.start = document.map

    @property
    def active(self) -> bool:
        return self._document._gesture is self

    def add(self, command: Command) -> None:
        """Change the map further, as a brush does."""
        if self.active:
            self._document._show(command(self._document.map))

    def replace(self, command: Command) -> None:
        """Change the map as it was at the start, as a rectangle does."""
        if self.active:
            self._document._show(command(self.start))

    def commit(self) -> bool:
        if not self.active:
            return False
        self._document._gesture = None
        return self._document._settle(self.label, self._document.map)

    def cancel(self) -> None:
        if self.active:
            self._document.cancel_gesture()
