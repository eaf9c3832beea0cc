"""Declares menu actions, which the menus, the toolbar, the command palette and the shortcut list read."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPainter
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QLineEdit, QMenu, QWidget

from masume.gui import theme
from masume.gui.render.camera import Camera
from masume.gui.render.renderer import GroundOverlay
from masume.gui.tool import GroundClick, Pointer, TokenMenuFiller, Tool
from masume.gui.widgets import tip


@dataclass(frozen=True)
class MenuAction:
    """A menu action is one command of the window, with its label, its shortcut and its place in a menu."""

    name: str
    menu: str
    """`file`, `edit`, `view`, `map`, `tools`, `fight`, `players` or `help`; `view/theme` is a submenu."""
    label: str
    run: Callable[[], object]
    shortcut: str = ""
    """Several are parted by a semicolon and a space."""
    icon: str = ""
    group: str = ""
    """A line parts the groups of a menu."""
    checked: Callable[[], bool] | None = None
    enabled: Callable[[], bool] | None = None
    needs_map: bool = True
    mode: str = ""
    """It is there only in this mode."""
    submenu: str | Callable[[], str] = ""
    """The title of its submenu, or a function that gives it where it depends on the map in front."""
    worded: Callable[[], str] | None = None
    """Its label for the map in front, where that varies. With none it is not shown."""


@dataclass(frozen=True)
class WindowExtension:
    """An extension is what a part of the program brings to the window."""

    actions: Sequence[MenuAction] = ()
    play_tools: Sequence[Tool] = ()
    fill_menu: Callable[[QMenu, Pointer], None] | None = None
    """Adds to a right click's menu under Play's select tool."""
    fill_token_menu: TokenMenuFiller | None = None
    """Adds to a token's menu, wherever that is opened."""
    on_ground: GroundClick | None = None


@dataclass(frozen=True)
class ToolGroup:
    """The tools of a group share one button of the toolbar, and the panel chooses among them."""

    label: str
    tools: Sequence[Tool]
    """The button has the icon of the first."""


@dataclass(frozen=True)
class WindowMode:
    """A mode, Draw or Play, has its tools, the panel beside the map, and its other menu actions."""

    name: str
    label: str
    icon: str
    tools: Sequence[Tool]
    panel: QWidget
    actions: Sequence[MenuAction] = field(default_factory=tuple)
    underlay: Callable[[QPainter, Camera], None] | None = None
    """Drawn beneath the tokens, whichever tool is in hand."""
    panel_width: Callable[[int], int] = lambda _room: 300
    """This gives the panel's least width, from the pixels that it and the map have between them."""
    shading: GroundOverlay | None = None
    """This lies over the ground, beneath the underlay."""
    groups: Sequence[ToolGroup] = ()
    """If there are any, the toolbar shows these in place of the tools."""
    drop_art: Callable[[Sequence[Path]], None] | None = None
    """Takes the folders of pictures that are dropped on the window, whichever mode is in use."""


def shortcut_text(action: QAction) -> str:
    return action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)


class _KeysWhileTyping(QObject):
    """Settles whether a key goes to the focused widget or to a shortcut, where Qt's own choice is wrong.

    Lists searched by typing should keep plain keys, as text fields do. On X11 a text field takes Ctrl+E and
    Ctrl+K for its own editing, which nobody expects here, so the shortcuts in `always` are kept from it,
    but for Paste. A field that has nothing to undo leaves Undo to the map.
    """

    def __init__(self, window: QWidget, always: Sequence[QKeySequence]) -> None:
        super().__init__(window)
        self._window, self._always = window, always
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(self._watch)

    def _watch(self, _old: QWidget | None, new: QWidget | None) -> None:
        field = isinstance(new, QLineEdit) and new.window() is self._window
        if new and (field or isinstance(new, QComboBox | QAbstractItemView)):
            new.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        if isinstance(watched, QLineEdit):
            if event.matches(QKeySequence.StandardKey.Undo):
                return not watched.isUndoAvailable()
            pastes = event.matches(QKeySequence.StandardKey.Paste)
            return not pastes and QKeySequence(event.keyCombination()) in self._always
        plain = not event.modifiers() & ~(
            Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier
        )
        event.setAccepted(event.isAccepted() or (plain and bool(event.text())))
        return False


class MenuActions:
    """This object makes a Qt action from each menu action, and keeps it up to date."""

    def __init__(self, window: QWidget, table: Sequence[MenuAction], after: Callable[[], None]) -> None:
        self.table = table
        self._after = after
        self.running = False
        """An action is being run, so `after` is about to be called."""
        self._made: dict[str, QAction] = {}
        self._states: dict[str, tuple[str, bool, bool]] = {}
        """Each action was last given this text, visibility and availability."""
        for action in table:
            if action.name in self._made:
                raise ValueError(f"action {action.name!r} is declared twice")
            made = self._made[action.name] = QAction(
                action.label, window, checkable=action.checked is not None
            )
            made.setShortcuts(QKeySequence.listFromString(action.shortcut) if action.shortcut else [])
            made.setMenuRole(_ROLES.get(action.name, QAction.MenuRole.NoRole))
            if action.icon:
                made.setIcon(theme.icon(action.icon))
                made.setIconVisibleInMenu(action.checked is None or action.menu == "tools")
            keys = shortcut_text(made)
            made.setToolTip(tip(f"{action.label} ({keys})" if keys else action.label))
            made.triggered.connect(lambda _checked=False, action=action: self._run(action))
            window.addAction(made)
        always = (self._made[action.name] for action in table if action.menu in ("file", "help"))
        _KeysWhileTyping(window, [keys for made in always for keys in made.shortcuts()])

    def __getitem__(self, name: str) -> QAction:
        return self._made[name]

    def _run(self, action: MenuAction) -> None:
        self.running = True
        try:
            action.run()
        finally:
            self.running = False
            self._after()

    def refresh(self, has_map: bool, mode: str) -> None:
        for action in self.table:
            made, text = self._made[action.name], action.worded() if action.worded else action.label
            visible = bool(text) and action.mode in ("", mode)
            usable = visible and (has_map or not action.needs_map)
            state = text, visible, usable and (action.enabled is None or action.enabled())
            if self._states.get(action.name) != state:
                self._states[action.name] = state
                made.setText(text or made.text())
                made.setVisible(visible)
                made.setEnabled(state[2])
            if action.checked:
                made.setChecked(action.checked())


_ROLES = {"quit": QAction.MenuRole.QuitRole, "about": QAction.MenuRole.AboutRole}
