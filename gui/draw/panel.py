"""The panel beside the map in Draw mode."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QTabWidget, QWidget

from masume.core.i18n import _, pgettext
from masume.gui.draw.check_page import CheckPage
from masume.gui.draw.kit import Kit
from masume.gui.draw.layers_page import LayersPage


class DrawPanel(QTabWidget):
    def __init__(self, kit: Kit, tool_page: QWidget) -> None:
        super().__init__()
        self._kit, self._tool = kit, kit.choices.tool
        self.check = CheckPage(kit)
        self.addTab(_scrolling(tool_page), _("Tool"))
        self.addTab(_scrolling(LayersPage(kit.workspace)), _("Layers"))
        self.addTab(self.check, pgettext("map check", "Check"))
        self.tabBar().setDrawBase(False)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        kit.changed.connect(self._follow_tool)

    def show_check(self) -> None:
        self._kit.workspace.use_tool("draw")
        self.setCurrentWidget(self.check)

    def _follow_tool(self) -> None:
        """Taking up a tool shows its page, but not over the findings that it may be there to mend."""
        if self._kit.choices.tool != self._tool and not self._kit.spotlight:
            self.setCurrentIndex(0)
        self._tool = self._kit.choices.tool


def _scrolling(page: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(page)
    return area
