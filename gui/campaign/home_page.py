"""Chooses what is shown while no map is in front."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from masume.core.model.map import Map
from masume.gui.campaign.store import CampaignStore
from masume.gui.lazy_widget import LazyWidget
from masume.gui.menu_actions import MenuActions
from masume.gui.workspace import Workspace

if TYPE_CHECKING:
    from masume.gui.campaign.home import CampaignHome


class HomePage(QStackedWidget):
    """This page is the open campaign's Home, or the start page if there is none."""

    def __init__(self, workspace: Workspace, start_page: QWidget, actions: MenuActions) -> None:
        super().__init__()
        self._workspace, self._actions, self._store = workspace, actions, CampaignStore.of(workspace)
        self.home: LazyWidget[CampaignHome] | None = None
        # Home must not widen the window while it lies hidden behind a map and its panel.
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.addWidget(start_page)
        self._store.switched.connect(self._follow_campaign)
        self._store.section_wanted.connect(self._focus_search)
        self._store.samples_wanted.connect(self._show_samples)
        workspace.switched.connect(self._follow_tab)

    def _show_samples(self, is_wanted: bool) -> None:
        self.setCurrentIndex(0 if is_wanted else self.count() - 1)

    def _follow_tab(self) -> None:
        if self._workspace.has_map:
            self._show_samples(False)

    def _follow_campaign(self) -> None:
        old, self.home = self.home, None
        self._workspace.assume_rules(Map.rules)
        if campaign := self._store.campaign:
            from masume.gui.campaign.home import CampaignHome

            self.home = LazyWidget(lambda: CampaignHome(self._workspace, campaign, self._actions))
            self.setCurrentIndex(self.addWidget(self.home))
        if old:
            self.removeWidget(old)
            old.deleteLater()

    def _focus_search(self, section: str) -> None:
        if self.home and section == "maps":
            self.home.content.search.setFocus()
