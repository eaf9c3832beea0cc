"""Shows one tab for each open map, after the button for the start page."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QTabBar

from masume.core.i18n import _
from masume.gui import theme
from masume.gui.campaign.store import CampaignStore
from masume.gui.widgets import icon_button, literal, row, tip
from masume.gui.window.open_save import MapFiles
from masume.gui.workspace import Tab, Workspace

_NARROWEST = 150
_ARROWS = "QTabBar::scroller { width: 48px; } QToolButton { padding: 0; background: palette(button); }"
_NONE_IN_FRONT = "QTabBar::tab:selected { border-bottom-color: transparent; }"


class _Bar(QTabBar):
    def minimumTabSizeHint(self, index: int) -> QSize:
        """Keeps each tab wide enough to read, so that many tabs scroll rather than shrink."""
        whole = self.tabSizeHint(index)
        return QSize(min(whole.width(), _NARROWEST), whole.height())


class TabStrip(QFrame):
    """The strip keeps its tabs in step with the workspace's open maps."""

    def __init__(self, workspace: Workspace, files: MapFiles) -> None:
        super().__init__()
        self.setObjectName("tabs")
        self._workspace = workspace
        self.home = icon_button(
            "mdi6.home-outline", _("Start page"), CampaignStore.of(workspace).show_front_page
        )
        self.home.setCheckable(True)
        self.bar = _Bar(tabsClosable=True, movable=True, expanding=False, drawBase=False)
        # The end of a title has its number, and the dot for unsaved work.
        self.bar.setElideMode(Qt.TextElideMode.ElideMiddle)
        self.bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.bar.tabBarClicked.connect(self._choose)
        self.bar.currentChanged.connect(self._choose)
        self.bar.tabCloseRequested.connect(lambda index: files.close(workspace.tabs[index]))
        self.bar.tabMoved.connect(lambda old, new: workspace.tabs.insert(new, workspace.tabs.pop(old)))
        self._shown: object = None
        self._on_board = theme.icon("mdi6.monitor-eye", "accent_text")
        self.setLayout(row(self.home, self.bar, None, spacing=2))

    def _choose(self, index: int) -> None:
        self._shown = None
        if index >= 0 and self._workspace.tabs[index] is not self._workspace.tab:
            self._workspace.switch_to(self._workspace.tabs[index])

    def refresh(self, on_board: Tab | None) -> None:
        tabs, bar = self._workspace.tabs, self.bar
        self.home.setChecked(not self._workspace.has_map)
        # Each of the bar's setters lays all of it out again.
        shown = [
            (tab.title, tab.document.unsaved, tab.path, tab is on_board, tab is self._workspace.tab)
            for tab in tabs
        ]
        if shown == self._shown and self.isVisible():
            return
        self._shown = shown
        if (style := _ARROWS + ("" if self._workspace.has_map else _NONE_IN_FRONT)) != bar.styleSheet():
            bar.setStyleSheet(style)
        bar.blockSignals(True)
        while bar.count() > len(tabs):
            bar.removeTab(bar.count() - 1)
        for index, tab in enumerate(tabs):
            if index == bar.count():
                bar.addTab("")
            bar.setTabText(index, literal(tab.title) + (" •" if tab.document.unsaved else ""))
            bar.setTabToolTip(index, tip(str(tab.path or tab.title)))
            bar.setTabIcon(index, self._on_board if tab is on_board else QIcon())
            if tab is self._workspace.tab:
                bar.setCurrentIndex(index)
        bar.blockSignals(False)
        # A tab bar that is hidden as its tabs change does not tell the layout of its new size.
        bar.updateGeometry()
        self.setVisible(bool(tabs))
