"""Shows the modes, the tools of the mode in use and the board's switches, in a strip over the map."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QColor, QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolBar, QToolButton, QWidget

from masume.core.i18n import _
from masume.gui import theme
from masume.gui.menu_actions import MenuActions, ToolGroup, WindowMode, shortcut_text
from masume.gui.render import marks
from masume.gui.widgets import configured, row, tip

_WITH_TEXT, _ICON_ONLY = Qt.ToolButtonStyle.ToolButtonTextBesideIcon, Qt.ToolButtonStyle.ToolButtonIconOnly
_TEXT_ONLY = Qt.ToolButtonStyle.ToolButtonTextOnly
_GAP, _MARGINS = 3, 20


class _GroupAction(QAction):
    """This action takes up the tool of its group that was last in hand."""

    def __init__(self, parent: QWidget, actions: MenuActions, group: ToolGroup) -> None:
        super().__init__(theme.icon(group.tools[0].icon), group.label, parent, checkable=True)
        self._members = [actions[tool.name] for tool in group.tools]
        self._last = self._members[0]
        self.setToolTip(tip("\n".join(f"{each.text()} ({shortcut_text(each)})" for each in self._members)))
        self.triggered.connect(lambda: self._last.trigger())

    def refresh(self) -> None:
        self._last = next((each for each in self._members if each.isChecked()), self._last)
        self.setVisible(self._last.isVisible())
        self.setChecked(self._last.isChecked())


class Toolbar(QToolBar):
    """The toolbar shows the board's switches only while there is a board. When cramped, it drops icons."""

    def __init__(self, actions: MenuActions, modes: Sequence[WindowMode]) -> None:
        super().__init__(_("Tools"), movable=False, iconSize=QSize(18, 18))
        self.setObjectName("toolbar")
        self.toggleViewAction().setVisible(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._actions = actions
        switch = configured(QFrame(), objectName="modes")
        switch.setLayout(row(*(self._mode_button(mode) for mode in modes), margin=2, spacing=0))
        self.addWidget(switch)
        self.addSeparator()
        self._groups = [_GroupAction(self, actions, group) for mode in modes for group in mode.groups]
        self._tools = [self._button_for(group) for group in self._groups]
        self._tools += [self._add(tool.name) for mode in modes if not mode.groups for tool in mode.tools]
        self.addSeparator()
        self._add("undo")
        self._add("redo")
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self._add("notes")
        self._add("fit")
        self._phones = QAction(theme.icon("mdi6.cellphone", "good"), "", self, visible=False)
        self._phones.setToolTip(actions["invite"].toolTip())
        self._phones.triggered.connect(actions["invite"].trigger)
        self._button_for(self._phones).setToolButtonStyle(_WITH_TEXT)
        self._fitted: object = None
        self._switches = [
            self._warning_switch("freeze", marks.RANGE),
            self._warning_switch("blackout", marks.DANGER),
        ]
        self._controls = self._own_button("board-panel")
        holder = QWidget()
        holder.setLayout(row(self._controls, *self._switches, spacing=2))
        self._board_switches = self.addWidget(holder)
        configured(self._add("player-view"), role="outlined").setToolButtonStyle(_WITH_TEXT)

    def _warning_switch(self, name: str, colour: QColor) -> QToolButton:
        """Makes a switch that the GM must not forget. While it is on it is filled with colour, and named."""
        made, action = self._own_button(name), self._actions[name]
        action.setAutoRepeat(False)
        action.setIcon(
            theme.icon(next(a.icon for a in self._actions.table if a.name == name), checked="on_accent")
        )
        made.setStyleSheet(
            f"QToolButton:checked {{ background: {colour.name()}; color: {marks.DARK.name()}; }}"
        )
        return made

    def _mode_button(self, mode: WindowMode) -> QToolButton:
        self._actions[mode.name].setIcon(theme.icon(mode.icon, checked="on_accent"))
        return configured(self._own_button(mode.name), toolButtonStyle=_WITH_TEXT)

    def _own_button(self, name: str) -> QToolButton:
        """Returns a button for an action, which the toolbar does not lay out or hide by itself."""
        made = QToolButton()
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.setDefaultAction(self._actions[name])
        return made

    def _add(self, name: str) -> QToolButton:
        return self._button_for(self._actions[name])

    def _button_for(self, action: QAction) -> QToolButton:
        self.addAction(action)
        made = self.widgetForAction(action)
        assert isinstance(made, QToolButton)
        return made

    def show_phones(self, status: str) -> None:
        """Shows how many devices are connected. The button is there only while phones are invited."""
        self._phones.setText(status)
        self._phones.setVisible(bool(status))

    def refresh(self, has_board: bool) -> None:
        for action in self._groups:
            action.refresh()
        is_in_use = any(each.isChecked() for each in (self._controls, *self._switches))
        self._board_switches.setVisible(has_board or is_in_use)
        self._fit()

    def _fit(self) -> None:
        shown = [tool for tool in self._tools if tool.defaultAction().isVisible()]
        lit = [switch_button for switch_button in self._switches if switch_button.isChecked()]
        widgets = [self.widgetForAction(action) for action in self.actions() if action.isVisible()]
        if (state := (widgets, lit, self._phones.text(), self.width())) == self._fitted:
            return
        self._fitted = state
        for each in self._switches:
            each.setToolButtonStyle(_WITH_TEXT if each in lit else _ICON_ONLY)
        for style in (_WITH_TEXT, _TEXT_ONLY, _ICON_ONLY):
            for each in shown:
                each.setToolButtonStyle(style)
            if sum(max(0, widget.sizeHint().width()) + _GAP for widget in widgets) + _MARGINS <= self.width():
                break

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
