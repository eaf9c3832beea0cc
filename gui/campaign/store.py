"""Holds the open campaign for the window, and keeps it in step with its folder and the open maps."""

import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from masume.core.campaign.campaign import Campaign
from masume.core.campaign.character_saving import characters_to_save
from masume.core.campaign.folder import campaign_folder_of, is_map
from masume.core.campaign.index import CampaignIndex, MapSummary, summarise_map
from masume.core.campaign.search import CampaignSearch, SearchHit
from masume.core.campaign.sheets import characters_on
from masume.core.errors import Refusal
from masume.core.formats.files import write_together
from masume.core.i18n import _
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.gui.jobs import start_job
from masume.gui.settings import user_folder
from masume.gui.workspace import Tab, Workspace

_LOOK_MS = 2000
_COLLECT_MS = 50
_READ_S = 0.5
"""The worker reads for this long before Home shows what it has found."""
_SURROUNDINGS = 6


class HomeSection(NamedTuple):
    """A section is one tab of Home. Its widget is built when it is first shown."""

    name: str
    title: str
    build: Callable[[], QWidget]


class CampaignStore(QObject):
    """The store shows one campaign at a time, and follows every campaign that has an open map."""

    switched = Signal()
    """Another campaign is open, or none is."""
    changed = Signal()
    """The campaign's files have changed, from inside or outside."""
    samples_wanted = Signal(bool)
    """The start page is to stand in for Home, or to give way to it again."""
    section_wanted = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self.campaign: Campaign | None = None
        self.sections: list[HomeSection] = []
        self.openers: dict[str, Callable[[SearchHit], object]] = {}
        """These open the kinds of hit that are no map and no creature."""
        self.open_file: Callable[[Path], bool] = lambda _path: False
        """The window sets this to its own way of opening a map."""
        self._campaigns: dict[Path, Campaign] = {}
        self._owners: dict[Tab, Campaign] = {}
        self._search: CampaignSearch | None = None
        self.search_ready: Future[object] | None = None
        self._summaries: dict[Tab, tuple[Map, str, MapSummary]] = {}
        self._reading: tuple[CampaignIndex, Future[CampaignIndex]] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._look_at_folder)
        self._updating = QTimer(self, singleShot=True)
        self._updating.timeout.connect(self._update_when_free)
        workspace.closed_maps = self._closed_maps
        workspace.campaign_party = self._party
        workspace.added.connect(self._assign)
        workspace.closed.connect(self.let_go)
        workspace.switched.connect(self._follow_front)

    @staticmethod
    def of(workspace: Workspace) -> "CampaignStore":
        """Returns the workspace's one store, which it makes on first use."""
        return workspace.findChild(CampaignStore) or CampaignStore(workspace)

    def open(self, folder: Path) -> Campaign:
        """Makes this folder's campaign the open one, or raises a `Refusal`."""
        campaign = self._campaign_at(Path(os.path.realpath(folder)))
        self._show(campaign)
        return campaign

    def close(self) -> None:
        """Closes the open campaign. Its maps must have been closed."""
        if campaign := self.campaign:
            self._show(None)
            del self._campaigns[campaign.folder]
            for tab in [tab for tab, owner in self._owners.items() if owner is campaign]:
                self.let_go(tab)

    def _party(self) -> list[Token]:
        states = self.campaign.characters.all().values() if self.campaign else ()
        return [state.sheet for state in states if state.side == "party"]

    def _campaign_at(self, folder: Path) -> Campaign:
        if folder not in self._campaigns:
            self._campaigns[folder] = Campaign(folder, user_folder() / "cache" / "campaigns")
        return self._campaigns[folder]

    def _show(self, campaign: Campaign | None) -> None:
        if campaign is self.campaign:
            return
        self.campaign, self._reading = campaign, None
        self._search = CampaignSearch(campaign) if campaign else None
        settings = self._workspace.settings
        settings.campaign = str(campaign.folder) if campaign else ""
        if campaign:
            settings.remember(campaign.folder)
            self._timer.start(_COLLECT_MS)
        self._workspace.save_settings()
        for tab in self._workspace.tabs:
            self._assign(tab)
        self.switched.emit()

    def owner_of(self, tab: Tab) -> Campaign | None:
        """Returns the campaign whose characters a map shares: its own, or one whose party may visit it."""
        return self._owners.get(tab)

    def _assign(self, tab: Tab, path: Path | None = None) -> None:
        path = path or tab.path
        owner = self._owners.get(tab)
        if folder := campaign_folder_of(path) if path else None:
            try:
                owner = self._campaign_at(folder)
            except Refusal as refusal:
                self._workspace.notify(str(refusal))
        elif not tab.characters.states:
            owner = self.campaign
        if owner is not self._owners.get(tab):
            self.let_go(tab)
            if owner:
                self._owners[tab] = owner
                owner.characters.follow(tab)

    def let_go(self, tab: Tab) -> None:
        """Stops keeping a map's characters in step with any campaign."""
        self._summaries.pop(tab, None)
        if owner := self._owners.pop(tab, None):
            owner.characters.stop_following(tab)
            tab.characters.states.clear()
            tab.characters.differing.clear()
            self.changed.emit()

    def _follow_front(self) -> None:
        tab = self._workspace.tab
        if owner := self._owners.get(tab):
            if owner.relative(tab.path):
                self._show(owner)
            # The other listeners must hear of the switch before they hear of a change.
            self._updating.start(0)

    def _update_when_free(self) -> None:
        """Waits for a drag or a dialog to end, so that the map does not change under the GM's answer."""
        if self._workspace.document.dragging or QApplication.activeModalWidget():
            self._updating.start(_COLLECT_MS)
        else:
            self.update_front()

    def update_front(self) -> None:
        """Gives the characters on the map in front their latest states."""
        tab = self._workspace.tab
        if owner := self._owners.get(tab):
            before = tab.document.settled
            if names := owner.characters.bring_up_to_date(tab):
                text = _("Brought up to date from the campaign: {names}.")
                self._workspace.notify(text.format(names=_(", ").join(names)))
            if tab.document.settled is not before:
                self._workspace.saved.emit()

    def refresh(self) -> None:
        """Reads what has changed in the folder at once, as is wanted after writing a file there."""
        if self.campaign and self.campaign.refresh():
            self.changed.emit()

    def _look_at_folder(self) -> None:
        """Has a worker read what has changed, and takes its result at a later call."""
        campaign = self.campaign
        if campaign is None:
            return
        if self._reading is None:
            self._reading = campaign.index, start_job(partial(campaign.index.refreshed, _READ_S))
        base, future = self._reading
        if not future.done():
            self._timer.start(_COLLECT_MS)
            return
        self._reading = None
        self._timer.start(_LOOK_MS)
        try:
            index = future.result()
        except Refusal as refusal:
            self._timer.stop()
            self._workspace.notify(str(refusal))
            return
        if base is campaign.index and campaign.take_index(index):
            self._update_when_free()
            self.changed.emit()
        if not campaign.index.is_complete:
            self._timer.start(_COLLECT_MS)

    @contextmanager
    def saving(self, paths: Mapping[Tab, Path]) -> Iterator[dict[Path, bytes]]:
        """Gives the characters' files that the block must write together with these maps."""
        for tab, path in paths.items():
            self._assign(tab, path)
            if owner := self._owners.get(tab):
                owner.characters.before_saving(tab, path)
        owners = dict.fromkeys(filter(None, map(self._owners.get, paths)))
        due = {
            owner: characters_to_save(
                owner.characters, owner.index, [tab for tab in paths if self._owners.get(tab) is owner]
            )
            for owner in owners
            if campaign_folder_of(owner.folder) == owner.folder
        }
        inside = [owner for owner in due if any(map(owner.relative, paths.values()))]
        yield {
            path: data
            for owner in inside
            for path, data in owner.characters.files.prepare(due[owner]).items()
        }
        for owner, characters in due.items():
            try:
                # A campaign that cannot be written must not keep a map from being saved somewhere else.
                if owner not in inside:
                    write_together(owner.characters.files.prepare(characters))
            except Refusal as refusal:
                self._workspace.notify(str(refusal))
            else:
                owner.characters.files.note_written(*characters)
        for tab, path in paths.items():
            if (owner := self._owners.get(tab)) and (file := owner.relative(path)) and is_map(file):
                owner.index = owner.index.with_saved(file, tab.document.settled)
                owner.keep_index()
                if tab is self._workspace.tab:
                    self._show(owner)
        self.changed.emit()

    def open_tabs(self) -> dict[str, Tab]:
        """Returns the open campaign's open maps, by their relative paths."""
        campaign, tabs = self.campaign, self._workspace.tabs
        return {file: tab for tab in tabs if campaign and (file := campaign.relative(tab.path))}

    def _closed_maps(self) -> list[tuple[str, Path]]:
        campaign, tabs = self.campaign, self.open_tabs()
        maps = campaign.index.maps.items() if campaign else ()
        return sorted(
            (each.name, campaign.folder / file) for file, each in maps if campaign and file not in tabs
        )

    def maps(self) -> dict[str, MapSummary]:
        """Returns the campaign's maps. One with unsaved work is given as it is in its tab."""
        maps = dict(self.campaign.index.maps) if self.campaign else {}
        for file, tab in self.open_tabs().items():
            if tab.document.unsaved or file not in maps:
                map_, known = tab.document.settled, self._summaries.get(tab)
                if not (known and known[0] is map_ and known[1] == file):
                    known = self._summaries[tab] = map_, file, summarise_map(map_, file)
                maps[file] = known[2]
        return maps

    def find(self, typed: str) -> list[SearchHit]:
        with self._workspace.render_queues.paused():
            return self._search.find(typed, self.maps()) if self._search else []

    def prepare_search(self) -> None:
        """Has a worker get the search ready, while the GM has yet to type."""
        if self._search:
            self.search_ready = start_job(partial(self._search.prepare, self.maps()), finish_before_exit=True)

    def show_home(self, section: str = "maps") -> None:
        self.show_front_page()
        self.section_wanted.emit(section)

    def show_front_page(self, samples: bool = False) -> None:
        """Shows Home as it was left, or the start page if there is no campaign or its samples are wanted."""
        self.samples_wanted.emit(samples)
        self._workspace.switch_to(None)

    def open_hit(self, hit: SearchHit) -> None:
        """Opens what was found. A creature is selected and brought into view."""
        workspace = self._workspace
        if opener := self.openers.get(hit.kind):
            opener(hit)
        elif (
            self.campaign
            and hit.kind != "note"
            and hit.file
            and self.open_file(self.campaign.folder / hit.file)
        ):
            copy = characters_on(workspace.map).get(hit.character)
            self.show_tokens([copy.id] if copy else list(hit.token_ids))
        elif hit.character and not hit.file:
            text = _("{name} is on no map. Right-click a square in Play to place a character.")
            workspace.notify(text.format(name=hit.title))

    def show_tokens(self, token_ids: list[str]) -> None:
        """Selects these tokens of the map in front, in Play, and brings the first into view."""
        workspace = self._workspace
        if tokens := [workspace.map.tokens[each] for each in token_ids if each in workspace.map.tokens]:
            workspace.use_tool("select")
            workspace.select(token.id for token in tokens)
            workspace.go_to(
                tokens[0].footprint.grown(_SURROUNDINGS).clip(workspace.map.bounds), tokens[0].floor
            )
