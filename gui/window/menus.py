"""Builds the menu bar and the searchable command palette from the table of menu actions."""

import re
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QLineEdit,
    QMenu,
    QMenuBar,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from masume.core.i18n import N_, _
from masume.core.spelling import folded
from masume.gui import theme
from masume.gui.menu_actions import MenuAction, MenuActions, shortcut_text
from masume.gui.widgets import column, configured

_TITLES = {
    "file": N_("&File"),
    "edit": N_("&Edit"),
    "view": N_("&View"),
    "map": N_("&Map"),
    "tools": N_("&Tools"),
    "fight": N_("Fi&ght"),
    "players": N_("&Players"),
    "campaign": N_("&Campaign"),
    "help": N_("&Help"),
    "view/theme": N_("Theme"),
    "view/scale": N_("Interface size"),
    "view/language": N_("Language"),
    "map/style": N_("Style"),
    "map/setting": N_("Setting"),
    "fight/automation": N_("Automation"),
}


def menu_title(action: MenuAction) -> str:
    """Returns the title of the menu or submenu that holds the action."""
    if callable(action.submenu):
        return action.submenu()
    return action.submenu or _(_TITLES[action.menu])


def _add_submenu(menu: QMenu, action: MenuAction) -> QMenu:
    submenu = menu.addMenu(menu_title(action))
    if callable(action.submenu):
        menu.aboutToShow.connect(lambda: submenu.setTitle(menu_title(action)))
    return submenu


def build_menus(bar: QMenuBar, actions: MenuActions) -> dict[str, QMenu]:
    """Fills the menu bar, and returns its menus by name.

    Groups come in the order in which the table first names them.
    """
    menus = {name: bar.addMenu(_(_TITLES[name])) for name in _TITLES if "/" not in name}
    for top, menu in list(menus.items()):
        mine = [action for action in actions.table if action.menu.partition("/")[0] == top]
        for group in dict.fromkeys(action.group for action in mine):
            menu.addSeparator()
            for action in (action for action in mine if action.group == group):
                if action.menu not in menus:
                    menus[action.menu] = _add_submenu(menu, action)
                menus[action.menu].addAction(actions[action.name])
    return menus


_NAME = Qt.ItemDataRole.UserRole
_ACCESS_KEY = re.compile(r"\(&.\)|&")


class CommandPalette(QDialog):
    """This dialog finds any command by name. Choosing one of the other mode switches to that mode first."""

    def __init__(
        self, parent: QWidget, actions: MenuActions, has_map: bool, shortcuts_only: bool = False
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Keyboard shortcuts") if shortcuts_only else _("Commands"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._actions = actions
        self._offered: list[MenuAction] = []
        for action in actions.table:
            label = action.worded() if action.worded else action.label
            made = actions[action.name]
            in_other_mode = has_map and not made.isVisible()
            wanted = bool(action.shortcut) if shortcuts_only else made.isEnabled() or in_other_mode
            if label and wanted:
                self._offered.append(replace(action, label=label))
        self.search = QLineEdit(placeholderText=_("Type to find a command"))
        self.found = configured(QTreeWidget(columnCount=3), headerHidden=True, rootIsDecorated=False)
        self.found.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.found.header().setStretchLastSection(False)
        self.found.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.found.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.setLayout(column(self.search, self.found, margin=10))
        self.resize(560, 440)
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._run)
        self.found.itemClicked.connect(self._run)
        self._fill("")

    def _place(self, action: MenuAction) -> str:
        """Returns the action's mode or menu, without the access key that a Japanese title has in brackets."""
        return self._actions[action.mode].text() if action.mode else _ACCESS_KEY.sub("", menu_title(action))

    def _fill(self, text: str) -> None:
        words = folded(text).split()
        matching = [
            action
            for action in self._offered
            if all(word in folded(f"{action.label} {self._place(action)} {action.name}") for word in words)
        ]
        self.found.clear()
        for action in sorted(
            matching, key=lambda action: not folded(action.label).startswith(" ".join(words))
        ):
            made = self._actions[action.name]
            item = QTreeWidgetItem(self.found, [action.label, self._place(action), shortcut_text(made)])
            item.setData(0, _NAME, self._offered.index(action))
            item.setIcon(0, made.icon() if action.icon else theme.icon("mdi6.circle-small", "disabled"))
            item.setForeground(1, theme.colour("secondary"))
        if first := self.found.topLevelItem(0):
            self.found.setCurrentItem(first)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            QApplication.sendEvent(self.found, event)
        else:
            super().keyPressEvent(event)

    def _run(self) -> None:
        if item := self.found.currentItem():
            action = self._offered[item.data(0, _NAME)]
            self.accept()
            if action.mode and not self._actions[action.name].isVisible():
                self._actions[action.mode].trigger()
            self._actions[action.name].trigger()
