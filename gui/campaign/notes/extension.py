"""Brings the notes to the window: a tab of Home, a dock beside the map, menu actions and clicks on places."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QDockWidget, QMenu, QWidget

from masume.core.campaign.notes.room_key import key_file_of, name_of_place, new_key
from masume.core.formats.files import is_file
from masume.core.i18n import _
from masume.gui.campaign.notes.handout_slides import HandoutSlides
from masume.gui.campaign.notes.night_recorder import NightRecorder
from masume.gui.campaign.notes.notebook import Notebook, PageAddress
from masume.gui.campaign.notes.places import place_under
from masume.gui.campaign.store import HomeSection
from masume.gui.file_dialogs import MessageButton, ask_which
from masume.gui.menu_actions import MenuAction, WindowExtension
from masume.gui.player_view.controller import BoardController
from masume.gui.safety.alerts import Alerts
from masume.gui.tool import Pointer
from masume.gui.widgets import literal

if TYPE_CHECKING:
    from masume.gui.campaign.notes.panel import NotesPanel

_WIDTH = 280
_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea


class NoteControls(QObject):
    """This object opens a note wherever the GM is: beside the map in front, or else on Home."""

    def __init__(self, board: BoardController, alerts: Alerts) -> None:
        super().__init__(board.workspace)
        self._workspace, self._window = board.workspace, board.gms_window
        self.notebook = Notebook(self._workspace, alerts)
        self.slides = HandoutSlides(self.notebook, board)
        self.recorder = NightRecorder(self.notebook, board, alerts)
        self._store = store = self.notebook.store
        self.home_panel: NotesPanel | None = None
        self.dock: QDockWidget | None = None
        self._dock_wanted = False
        store.sections.append(HomeSection("notes", _("Notes and handouts"), self._build_home_panel))
        store.openers["note"] = lambda hit: self.open(PageAddress(hit.file))
        store.switched.connect(self._leave_campaign)
        self._workspace.switched.connect(self._show_dock)

    def extension(self) -> WindowExtension:
        return WindowExtension(list(self._actions()), fill_menu=self._fill_menu, on_ground=self._reader_of)

    def _actions(self) -> Iterator[MenuAction]:
        action = partial(
            MenuAction,
            menu="campaign",
            group="notes",
            needs_map=False,
            enabled=lambda: bool(self._store.campaign),
        )
        yield action(
            "notes",
            label=_("Notes and handouts"),
            run=self._flip,
            shortcut="F3",
            icon="mdi6.notebook-outline",
            worded=lambda: _("Notes and handouts") if self._store.campaign else "",
        )
        yield action(
            "room-key",
            label=_("This map's room key"),
            run=self._open_key,
            shortcut="Shift+F3",
            icon="mdi6.map-marker-outline",
            enabled=lambda: bool(self._key_file()),
        )
        yield action("note-new", label=_("New note"), run=lambda: self._panel().new_note())
        yield action("handouts-add", label=_("Add handouts…"), run=lambda: self._panel().choose_handouts())

    def _build_home_panel(self) -> QWidget:
        from masume.gui.campaign.notes.panel import NotesPanel

        self.home_panel = NotesPanel(self.notebook, self.slides)
        self.home_panel.left_for_map.connect(self.open)
        return self.home_panel

    @cached_property
    def map_panel(self) -> "NotesPanel":
        from masume.gui.campaign.notes.panel import NotesPanel

        panel = NotesPanel(self.notebook, self.slides, partial(self._want_dock, False))
        self.dock = QDockWidget(self._window, features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.dock.setObjectName("notes")
        self.dock.setTitleBarWidget(QWidget())
        self.dock.setWidget(panel)
        self.dock.hide()
        return panel

    def _panel(self) -> "NotesPanel":
        """Shows the panel that suits where the GM is, and returns it."""
        if not self._workspace.has_map:
            self._store.show_home("notes")
            if self.home_panel:
                return self.home_panel
        panel = self.map_panel
        self._want_dock(True)
        return panel

    def open(self, address: PageAddress, editing: bool = False) -> None:
        self._panel().open(address, editing)

    def _want_dock(self, wanted: bool) -> None:
        self._dock_wanted = wanted
        self._show_dock()
        if not wanted:
            self._workspace.focus_map()

    def _show_dock(self) -> None:
        dock, window, shown = self.dock, self._window, self._dock_wanted and self._workspace.has_map
        if dock and shown and dock.isHidden():
            side = window.findChild(QDockWidget, "side")
            window.addDockWidget(_RIGHT if side and window.dockWidgetArea(side) == _LEFT else _LEFT, dock)
            dock.show()
            window.resizeDocks([dock], [_WIDTH], Qt.Orientation.Horizontal)
        elif dock and not shown:
            dock.hide()

    def _leave_campaign(self) -> None:
        self.home_panel, self._dock_wanted = None, False
        self._show_dock()

    def _flip(self) -> None:
        if self.dock and not self.dock.isHidden():
            self._want_dock(False)
        else:
            self._panel()

    def _key_file(self) -> str:
        campaign = self._store.campaign
        file = campaign.relative(self._workspace.tab.path) if campaign else None
        return key_file_of(file) if file else ""

    def _open_key(self) -> None:
        with self.notebook.telling():
            file = self._key_file()
            is_new = not is_file(self.notebook.campaign.folder / file)
            self.notebook.create_if_missing(file, new_key(self._workspace.map, self._workspace.tab.title))
            self.open(PageAddress(file), editing=is_new)

    def _reader_of(self, pointer: Pointer) -> Callable[[], None] | None:
        """A label on a map with no campaign has nothing more to tell than it shows."""
        place = place_under(self._workspace, pointer)
        if place and (place.kind == "note" or self._key_file()):
            return partial(self.open, PageAddress(self._key_file(), place_text=place.text))
        return None

    def _fill_menu(self, menu: QMenu, pointer: Pointer) -> None:
        if (read := self._reader_of(pointer)) and (place := place_under(self._workspace, pointer)):
            menu.addAction(literal(_("Read “{name}”").format(name=name_of_place(place.text))), read)

    def may_close(self) -> bool:
        """Saves what was typed. It asks only if that can be kept neither in the campaign nor as a copy."""
        if self.notebook.save():
            return True
        text, wording = _("A note cannot be saved anywhere. Quit, and lose what you typed?"), _("Quit")
        answers = {MessageButton.Cancel: _("Cancel"), MessageButton.Discard: wording}
        return ask_which(self._window, text, answers) == MessageButton.Discard
