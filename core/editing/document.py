"""A document is an open map and its one history, for drawing and play alike."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import Literal

from masume.core.editing.floors.stair_ends import edit_floor
from masume.core.editing.foreseen_step import ForeseenStep
from masume.core.editing.history import BUDGET, History, HistoryState, LinkedUndoStep, UndoStep
from masume.core.editing.patch import Patch
from masume.core.model.floors import floor_view
from masume.core.model.fog import Fog
from masume.core.model.map import Map
from masume.core.model.step_result import StepResult
from masume.core.rules.referee import Referee
from masume.core.vision.players_copy import PlayersCopy
from masume.core.vision.seen_floors import seen_floors
from masume.core.vision.sightings import Vision, vision_after, vision_of, vision_restored

MapEdit = Callable[[Map], Map]
"""An edit returns the changed map. If it raises, nothing has happened."""
Retrace = Literal["undo", "redo"]
StepEdit = Callable[[Map], Map | StepResult]
"""The edit of a whole step may also say what happened on the way, for the party's vision."""


def on_floor(number: int | None, edit: MapEdit) -> MapEdit:
    """Turns an edit of one floor's view into an edit of the whole map. With None it already is one."""
    return edit if number is None else lambda map_: edit_floor(map_, number, edit)


class Document:
    """A document holds a map, its history, its referee and what the party sees of it.

    A change is whole before anyone hears of it. If a listener raises, the others still hear, and the
    first error is raised after them.
    """

    def __init__(self, map_: Map, saved: bool = True, budget: int = BUDGET) -> None:
        self._vision = vision_of(Referee(map_))
        """The vision of `settled`, except that it catches up with an undo or a redo only when it is read."""
        self._referee = self._vision.referee
        self._map = self._settled = self._vision.map
        self._history = History(budget)
        self._saved = self.history_state if saved else None
        self.on_board = False
        """Whether the players are looking at this map, so that the numbers that they see are final."""
        self.retraced: Retrace | None = None
        """Says whether the latest change to `settled` was an undo, a redo or neither."""
        self._gesture: Gesture | None = None
        self._copier = PlayersCopy()
        self._players: tuple[Map, Map] | None = None
        self._foreseen: ForeseenStep | None = None
        self.listeners: list[Callable[[Patch], None]] = []
        """Each is told of every change, those inside a drag included."""
        self.settled_listeners: list[Callable[[Patch], None]] = []
        """Each is told how `settled` changed: once for every step, undo and redo, in their order."""
        self._pending_calls: deque[tuple[Callable[[Patch], None], Patch]] = deque()

    @property
    def map(self) -> Map:
        return self._map

    @property
    def settled(self) -> Map:
        """Returns the map without any drag in progress."""
        return self._settled

    @property
    def referee(self) -> Referee:
        """Returns the referee of `map` as it is now. It does not follow later changes."""
        self._referee = self._referee.at(self._map)
        return self._referee

    @property
    def players_map(self) -> Map:
        """Returns the players' copy. A drag shows nothing there until it is dropped."""
        if self._players is None or self._players[0] is not self._settled:
            self._players = self._settled, self._copier.of_vision(self.vision)
        return self._players[1]

    def players_fog(self, floor: int) -> Fog | None:
        """Returns the fog of `players_map` on one of `players_floors`, without making the rest of it."""
        if self._players and self._players[0] is self._settled:
            return floor_view(self._players[1], self.players_floors.index(floor)).fog
        return self._copier.fog_of(self.vision, floor)

    @property
    def players_floors(self) -> tuple[int, ...]:
        """Returns the true number of each floor of `players_map`."""
        return seen_floors(self._settled)

    @property
    def dragging(self) -> bool:
        return self._gesture is not None

    @property
    def unsaved(self) -> bool:
        return self.history_state is not self._saved

    @property
    def history_state(self) -> HistoryState:
        """Returns an object that stands for `settled` as it is now. Undo and redo come back to it."""
        return self._history.state

    def mark_saved(self, history_state: HistoryState | None = None) -> None:
        """Notes that the file holds the present state, or the earlier one of `history_state`."""
        self._saved = history_state or self.history_state

    def mark_unsaved(self) -> None:
        """Notes that no file holds any state of this map any longer."""
        self._saved = None

    @property
    def undo_label(self) -> str | None:
        return self._history.done[-1].label if self._history.done else None

    @property
    def redo_label(self) -> str | None:
        return self._history.undone[-1].label if self._history.undone else None

    @property
    def step_just_taken(self) -> UndoStep | None:
        """Returns the step that the latest change to `settled` did, undid or redid."""
        return next(self.steps(backward=self.retraced != "undo"), None)

    def steps(self, backward: bool) -> Iterator[UndoStep]:
        """Yields the steps that undo, or else redo, would take, the next one first."""
        return reversed(self._history.done if backward else self._history.undone)

    def with_fog_updated(self, map_: Map) -> Map:
        """Returns what a step to this map would leave, with its fog and its numbers. Nothing changes."""
        return self._vision_after(map_).map

    @property
    def vision(self) -> Vision:
        """Returns what the party sees on `settled`."""
        if self._vision.map is not self._settled:
            self._vision = vision_restored(self._vision, self._settled)
        return self._vision

    def _vision_after(self, result: Map | StepResult) -> Vision:
        step = result if isinstance(result, StepResult) else StepResult(result)
        before = self.vision
        if step.map is before.map:
            return before
        foreseen = self._foreseen and self._foreseen.vision_after(before, step, self.on_board)
        return foreseen or vision_after(before, step, self.on_board)

    def foresee(self, step: StepResult) -> ForeseenStep:
        """Returns the work of a step from `settled` that may come next, to be done meanwhile."""
        self._foreseen = ForeseenStep(self.vision, step, self.on_board, self._copier)
        return self._foreseen

    def do(
        self, label: str, edit: StepEdit, merge: str | None = None, linked: LinkedUndoStep | None = None
    ) -> bool:
        """Makes one undo step, if the edit changes anything. Steps in a row with one `merge` become one."""
        self.cancel_gesture()
        return self._settle(label, edit(self._map), merge, linked)

    def amend(self, edit: MapEdit) -> None:
        """Adds an edit to the step that has just been made, so that one undo takes back both."""
        if latest := self._history.latest:
            self._settle(latest.label, edit(self._settled), latest.merge, latest.linked, amended=latest)

    def begin(self, label: str, floor: int | None = None) -> "Gesture":
        """Begins a drag. With a `floor`, its edits are given that floor's view."""
        self.cancel_gesture()
        self._gesture = Gesture(self, label, floor)
        return self._gesture

    def cancel_gesture(self) -> bool:
        if self._gesture is None:
            return False
        self._gesture = None
        self._show(self._settled)
        return True

    def undo(self) -> str | None:
        """Undoes a step and returns its label. It works on this map alone; see `together.plan` for two."""
        return self._retrace(backward=True)

    def redo(self) -> str | None:
        return self._retrace(backward=False)

    def _retrace(self, backward: bool) -> str | None:
        done, undone = self._history.done, self._history.undone
        source, target = (done, undone) if backward else (undone, done)
        if self.cancel_gesture() or not source:
            return None
        step = source[-1]
        patch = step.patch.reversed() if backward else step.patch
        self._advance(patch.applied(self._settled), patch, "undo" if backward else "redo")
        target.append(source.pop())
        if step.linked:
            step.linked.applied = not backward
        self._show(self._settled)
        return step.label

    def _settle(
        self,
        label: str,
        result: Map | StepResult,
        merge: str | None = None,
        linked: LinkedUndoStep | None = None,
        amended: UndoStep | None = None,
    ) -> bool:
        shown_change = None
        try:
            after = self._vision_after(result)
            map_ = after.map
            if patch := Patch.between(self._settled, map_):
                whole, merged = patch, amended or self._merging(merge)
                if merged:
                    whole = Patch.between(merged.patch.reversed().applied(self._settled), map_)
                self._history.add(UndoStep(label, whole, merge, linked), instead_of_latest=bool(merged))
                shown_change = patch if self._map is self._settled else None
                self._advance(map_, patch)
                self._vision, self._referee = after, after.referee
        finally:
            self._show(self._settled, shown_change)
        return bool(patch)

    def _merging(self, merge: str | None) -> UndoStep | None:
        latest = self._history.latest
        mergeable = merge and self.unsaved and not self._history.undone
        return latest if mergeable and latest and latest.merge == merge else None

    def _advance(self, map_: Map, patch: Patch, retraced: Retrace | None = None) -> None:
        self._settled, self.retraced = map_, retraced
        foreseen, self._foreseen = self._foreseen, None
        if foreseen and foreseen.vision and foreseen.players_map and foreseen.vision.map is map_:
            self._players = map_, foreseen.players_map
        self._pending_calls.extend((listener, patch) for listener in self.settled_listeners)

    def _show(self, map_: Map, known_change: Patch | None = None) -> None:
        patch, self._map = known_change or Patch.between(self._map, map_), map_
        # A queue keeps the order where a listener makes a change of its own.
        self._pending_calls.extend((listener, patch) for listener in self.listeners)
        errors = []
        while self._pending_calls:
            listener, patch = self._pending_calls.popleft()
            try:
                listener(patch)
            except Exception as error:
                errors.append(error)
        if errors:
            raise errors[0]


class Gesture:
    """A gesture is a drag: it shows on the GM's map as it goes, and ends as one step or as nothing.

    Anything else that happens to the document cancels it, and it then ignores all calls.
    """

    def __init__(self, document: Document, label: str, floor: int | None = None) -> None:
        self._document, self.label, self.floor = document, label, floor
        self._whole_start = document.map
        self.start = document.map if floor is None else floor_view(document.map, floor)

    @property
    def active(self) -> bool:
        return self._document._gesture is self

    def add(self, edit: MapEdit) -> None:
        """Change the map further, as a brush does."""
        if self.active:
            self._document._show(on_floor(self.floor, edit)(self._document.map))

    def replace(self, edit: MapEdit) -> None:
        """Change the map as it was at the start, as a rectangle does."""
        if self.active:
            self._document._show(on_floor(self.floor, edit)(self._whole_start))

    def commit(self) -> bool:
        if not self.active:
            return False
        self._document._gesture = None
        return self._document._settle(self.label, self._document.map)

    def cancel(self) -> None:
        if self.active:
            self._document.cancel_gesture()
