"""What tools and panels work on: the open maps, the one in front, and how the GM is viewing it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from masume.core.campaign.copies import CharacterCopies
from masume.core.editing.document import Document
from masume.core.editing.floors.arrange import refuge_floor
from masume.core.editing.journeys.unsaved import UnsavedTravel, must_save_too
from masume.core.editing.patch import Patch
from masume.core.errors import Refusal
from masume.core.formats.loaded import ImportChoices
from masume.core.game.action import GM, AnyAction
from masume.core.game.game import Accepted, Game, Refused
from masume.core.i18n import _
from masume.core.model.floors import floor_at, floor_view, number_of
from masume.core.model.grid import Rect
from masume.core.model.map import Map
from masume.core.model.message import Message
from masume.core.model.tokens import Token
from masume.core.play.preview import Focus
from masume.core.rules.narrator import Narrator
from masume.core.rules.referee import Referee
from masume.gui.render.camera import Camera
from masume.gui.render.render_queue import RenderQueues
from masume.gui.render.renderer import look_of
from masume.gui.render.scene import Look
from masume.gui.settings import Settings, cache_folder


@dataclass(frozen=True)
class Viewing:
    """These are the GM's choices about one open map. They are outside its history and its file."""

    hidden: frozenset[str] = frozenset()
    locked: frozenset[str] = frozenset()
    rules_overlay: bool = True
    grid: bool = True
    marks: bool = False
    roofs: bool = False
    """This says whether overhead roofs are drawn, rather than only outlined."""


@dataclass(eq=False)
class Tab:
    """A tab is one open map: its document, its game, its file, and how the GM is viewing it."""

    document: Document
    path: Path | None = None
    """Save writes here. A new, imported or sample map has none yet."""
    source: Path | None = None
    camera: Camera | None = None
    viewing: Viewing = field(default_factory=Viewing)
    selection: tuple[str, ...] = ()
    floor_id: str = ""
    """The GM is looking at this floor. Its number changes as floors come and go, and its id does not."""
    imported: bool = False
    """This says whether `source` is a sample or another program's file, which is never written over."""
    fingerprint: str = ""
    """The file at `path` had this fingerprint when it was last opened or saved here."""
    dated: str = ""
    """An earlier version of a map bears the time at which it was current."""
    files_read: tuple[Path, ...] = ()
    """These pictures and tilesets were read with `source`, and are never written over."""
    travel: UnsavedTravel = field(default_factory=UnsavedTravel)
    characters: CharacterCopies = field(default_factory=CharacterCopies)
    game: Game = field(init=False)

    def __post_init__(self) -> None:
        self.game = Game(self.document)
        self.floor_id = self.floor_id or self.document.map.floor_id

    @property
    def floor(self) -> int:
        return number_of(self.document.map, self.floor_id) or 0

    @property
    def home(self) -> Path | None:
        """Returns the file from whose folder the map's links count."""
        return self.path or self.source

    @property
    def title(self) -> str:
        file = self.home
        name = self.document.map.name or (file.stem if file else _("Untitled map"))
        return f"{name} ({self.dated})" if self.dated else name


class Workspace(QObject):
    """The workspace holds the open maps but no window, so a tool or a panel can be tested with this alone."""

    changed = Signal(object)
    """The map in front changed by this `Patch`, perhaps inside a drag."""
    submitting = Signal()
    """One of the GM's actions is about to be run."""
    switched = Signal()
    """Another map came to the front, or none did."""
    added = Signal(object)
    """This `Tab` has been opened. It is not in front yet."""
    closed = Signal(object)
    floor_changed = Signal()
    """Another floor of the map in front is shown."""
    viewing_changed = Signal()
    selection_changed = Signal()
    focus_changed = Signal()
    foreseen = Signal(object)
    """This would be the players' copy after the step that the GM seems about to take."""
    saved = Signal()
    noticed = Signal(str)
    hinted = Signal(str)
    repaint_wanted = Signal()
    keys_wanted = Signal()
    place_wanted = Signal(object)
    tool_wanted = Signal(str)

    def __init__(self, settings: Settings, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.settings = settings
        self.dialog_parent = parent
        self.render_queues = RenderQueues(self, cache_folder() / "chunks")
        self.tabs: list[Tab] = []
        # Stands in while no map is open, so that nothing has to ask whether there is one.
        self._nothing = Tab(Document(Map.blank(1, 1)))
        self.tab = self._nothing
        self.document.listeners.append(self._on_change)
        self.focus = Focus()
        self.closed_maps: Callable[[], list[tuple[str, Path]]] = list
        """This gives the name and the file of each map of the open campaign that has no tab."""
        self.campaign_party: Callable[[], list[Token]] = list
        """This gives the sheets of the open campaign's party, wherever they stand."""
        self.import_choices: ImportChoices | None = None
        """What the command line chose for its imports, while its files are being opened."""

    @property
    def has_map(self) -> bool:
        return self.tab is not self._nothing

    @property
    def document(self) -> Document:
        return self.tab.document

    @property
    def map(self) -> Map:
        return self.document.map

    @property
    def referee(self) -> Referee:
        return self.document.referee

    @property
    def floor(self) -> int:
        """Returns the number of the floor that is shown, on which the tools work."""
        return self.tab.floor

    @property
    def floor_map(self) -> Map:
        """Returns the floor that is shown, as a map without floors."""
        return floor_view(self.map, self.floor)

    @property
    def floor_referee(self) -> Referee:
        return self.referee.on(self.floor)

    def show_floor(self, number: int) -> None:
        floor_id = floor_at(self.map, number).id
        if floor_id != self.tab.floor_id:
            self.document.cancel_gesture()
            self.tab.floor_id = floor_id
            self.floor_changed.emit()

    def assume_rules(self, rules: str) -> None:
        """Sets the rule set that new and imported maps start with while no map is in front."""
        old = self._nothing
        if old.document.map.rules != rules:
            self._nothing = Tab(Document(replace(old.document.map, rules=rules)))
            if self.tab is old:
                self.tab = self._nothing
                self.document.listeners.append(self._on_change)

    def add(self, tab: Tab, index: int | None = None, to_front: bool = True) -> None:
        self.tabs.insert(len(self.tabs) if index is None else index, tab)
        self.added.emit(tab)
        if to_front:
            self.switch_to(tab)

    def add_new(self, map_: Map) -> None:
        self.add(Tab(Document(map_, saved=False)))

    def switch_to(self, tab: Tab | None) -> None:
        self.document.cancel_gesture()
        self.document.listeners.remove(self._on_change)
        self.tab = tab or self._nothing
        self.document.listeners.append(self._on_change)
        self.switched.emit()

    def close(self, tab: Tab) -> None:
        index = self.tabs.index(tab)
        self.tabs.remove(tab)
        neighbour = self.tabs[min(index, len(self.tabs) - 1)] if self.tabs else None
        self.switch_to(neighbour if tab is self.tab else self.tab)
        self.closed.emit(tab)

    def saved_with(self, tab: Tab) -> list[Tab]:
        """Returns this map, and those to be saved with it for each traveller to be in just one file."""
        group = [tab]
        for member in group:
            group += [
                other
                for other in self.tabs
                if other not in group
                and must_save_too(member.travel.balance, other.travel.balance, other.path is not None)
            ]
        return group

    def _on_change(self, patch: Patch) -> None:
        if patch.touches("floors") or (self.map.floors and patch.touches("tokens")):
            self._follow_floors(patch.reversed().applied(self.map))
        if any(token_id not in self.map.tokens for token_id in self.tab.selection):
            self.select(token_id for token_id in self.tab.selection if token_id in self.map.tokens)
        self.changed.emit(patch)

    def _follow_floors(self, before: Map) -> None:
        """Leaves a floor that is gone, and goes along with a selected token that has changed floors."""
        if number_of(self.map, self.tab.floor_id) is None:
            lost = number_of(before, self.tab.floor_id)
            beside = floor_at(before, refuge_floor(before, lost)).id if lost else ""
            self.show_floor(number_of(self.map, beside) or 0)
        for token in self.selected[:1]:
            earlier = before.tokens.get(token.id)
            if earlier and floor_at(before, earlier.floor).id != floor_at(self.map, token.floor).id:
                self.show_floor(token.floor)

    def submit(self, action: AnyAction) -> Accepted | None:
        """Submits the GM's action on the map in front. A refusal is shown as a notice, and returns None."""
        result = self.submit_quietly(action)
        if isinstance(result, Refused):
            self.notify(result.reason)
            return None
        return result

    def submit_quietly(self, action: AnyAction) -> Accepted | Refused:
        """Submits the GM's action on the map in front, for a caller that shows a refusal in its own way."""
        self.submitting.emit()
        with self.render_queues.paused():
            return self.tab.game.submit(GM, action)

    def say(self, message: Message) -> str:
        return Narrator(self.map).say(message)

    @property
    def viewing(self) -> Viewing:
        return self.tab.viewing

    def view(self, viewing: Viewing) -> None:
        self.tab.viewing = viewing
        self.viewing_changed.emit()

    @property
    def look(self) -> Look:
        viewing = self.viewing
        look = look_of(self.floor_map, viewing.rules_overlay)
        return replace(look, grid=viewing.grid, marks=viewing.marks, hidden=viewing.hidden)

    @property
    def selected(self) -> list[Token]:
        return [self.map.tokens[token_id] for token_id in self.tab.selection if token_id in self.map.tokens]

    def select(self, ids: Iterable[str]) -> None:
        if (selection := tuple(dict.fromkeys(ids))) != self.tab.selection:
            self.tab.selection = selection
            floors = [token.floor for token in self.selected]
            if floors and self.floor not in floors:
                self.show_floor(floors[0])
            self.selection_changed.emit()

    def set_focus(self, focus: Focus) -> None:
        """Says what the GM is looking at, so that both windows can show its range, route and sight line."""
        if focus != self.focus:
            self.focus = focus
            self.focus_changed.emit()
            self.repaint()

    def notify(self, text: str) -> None:
        """Shows a short notice over the map. It never blocks."""
        self.noticed.emit(text)

    def hint(self, text: str) -> None:
        """Replaces the tool's hint in the status bar; empty text restores it."""
        self.hinted.emit(text)

    def repaint(self) -> None:
        self.repaint_wanted.emit()

    def focus_map(self) -> None:
        """Hands the keyboard back to the map, after typing in a panel."""
        self.keys_wanted.emit()

    def go_to(self, area: Rect, floor: int | None = None) -> None:
        if floor is not None:
            self.show_floor(floor)
        self.place_wanted.emit(area)

    def use_tool(self, name: str) -> None:
        self.tool_wanted.emit(name)

    def save_settings(self) -> None:
        try:
            self.settings.save()
        except Refusal as refusal:
            self.notify(str(refusal))
