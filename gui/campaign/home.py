"""Shows the open campaign while no map is in front: its maps, its characters, its search, and Continue."""

import re
import statistics

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QPushButton, QStackedWidget, QTabWidget, QWidget

from masume.core.campaign.campaign import Campaign
from masume.core.campaign.index import MapSummary
from masume.core.campaign.search import SearchHit
from masume.core.i18n import _, ngettext, pgettext
from masume.gui import theme
from masume.gui.campaign.character_list import CharacterList
from masume.gui.campaign.hit_list import CampaignSearchField, face_of_character
from masume.gui.campaign.map_grid import MapGrid, MapTile
from masume.gui.campaign.store import CampaignStore
from masume.gui.campaign.thumbnails import ThumbnailJob, UnsavedThumbnailJob
from masume.gui.lazy_widget import LazyWidget
from masume.gui.menu_actions import MenuActions
from masume.gui.render.sprites import Face
from masume.gui.safety.alerts import Alerts
from masume.gui.widgets import ElidedLabel, button, column, label, literal, row
from masume.gui.workspace import Workspace

_SIDE_WIDTH = 280
_MOST_PROBLEMS = 3


def _in_reading_order(name: str) -> str:
    """Returns a key by which "Room 2" comes before "Room 10"."""
    return re.sub("[0-9]+", lambda number: number[0].zfill(9), name.casefold())


def _holding(*children: QWidget) -> QWidget:
    holder = QWidget()
    holder.setLayout(column(*children, spacing=8))
    return holder


class CampaignHome(QFrame):
    """Home belongs to one campaign, and is built again for another."""

    def __init__(self, workspace: Workspace, campaign: Campaign, actions: MenuActions) -> None:
        super().__init__()
        self.setObjectName("start")
        self._workspace, self._campaign, self._actions = workspace, campaign, actions
        self._store = store = CampaignStore.of(workspace)
        self.title, self.whereabouts = ElidedLabel("headline"), ElidedLabel("secondary")
        self.go_on = self._button("campaign-continue", pgettext("campaign", "Continue"), "primary")
        self.search, self.alerts = CampaignSearchField(store), Alerts()
        self.grid = MapGrid(workspace.render_queues)
        self.characters = CharacterList(workspace, campaign, self.alerts)
        self._no_maps = label(_("Make a map, or drop pictures and map files here."), "secondary")
        self._no_characters = label(
            _("The party's tokens are listed here, and are the same on every map."), "secondary", wrap=True
        )
        self._found = label(role="secondary")
        self._problems: list[str] = []
        self.sections = QTabWidget()
        self._names = ["maps", *(section.name for section in store.sections)]
        self._pages = QStackedWidget()
        self._lay_out()
        self.grid.clicked.connect(self._open_current)
        self.search.textChanged.connect(self._show_results)
        self.search.results.chosen.connect(self._open_found)
        store.changed.connect(self._refresh)
        store.section_wanted.connect(self._show_section)

    def _button(self, name: str, text: str, role: str = "") -> QPushButton:
        made = button(text, self._actions[name].trigger, role)
        icon = next(action.icon for action in self._actions.table if action.name == name)
        made.setIcon(theme.icon(icon, "on_accent" if role == "primary" else "text"))
        return made

    def _lay_out(self) -> None:
        self.go_on.setMinimumSize(150, 36)
        self.search.setFixedSize(320, 36)
        header = row(column(self.title, self.whereabouts, spacing=0), self.search, self.go_on, spacing=12)
        header.setStretch(0, 1)
        adding = row(
            self._button("new", _("New map…")),
            self._button("generate", _("Generate a map…")),
            self._button("campaign-add-files", _("Add maps…")),
            self._no_maps,
            None,
            spacing=8,
        )
        side = _holding(label(_("Characters"), "heading"), self._no_characters, self.characters)
        side.setFixedWidth(_SIDE_WIDTH)
        maps = QWidget()
        maps.setLayout(row(column(adding, self.grid), side, spacing=8))
        maps.setContentsMargins(0, 12, 0, 0)
        self.sections.setTabBarAutoHide(True)
        self.sections.addTab(maps, _("Maps"))
        for section in self._store.sections:
            self.sections.addTab(LazyWidget(section.build), literal(section.title))
        self._pages.addWidget(self.sections)
        self._pages.addWidget(_holding(self._found, self.search.results))
        self.setLayout(column(header, self.alerts, self._pages, spacing=10))
        self.setContentsMargins(28, 18, 28, 8)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self.search.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Takes Enter for the map that has the keyboard, or else for Continue."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or not self.isVisible():
            super().keyPressEvent(event)
        elif self.grid.hasFocus():
            self._open_current()
        elif self.search.hasFocus() and not self.search.text() and self.sections.currentIndex() == 0:
            self.go_on.click()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        maps = self._store.maps()
        party_map = self._campaign.party_map(maps)
        self.title.setText(self._campaign.name)
        self.whereabouts.setText(
            _("The party is on “{map}”.").format(map=maps[party_map].name)
            if party_map
            else self._still_reading() or _("No map has the party on it yet.")
        )
        if maps:
            self._workspace.assume_rules(statistics.mode(each.rules for each in maps.values()))
        self.go_on.setVisible(bool(maps))
        self._no_maps.setVisible(not maps)
        self._show_maps(maps, party_map)
        self.characters.show_characters(maps)
        self._no_characters.setVisible(not self.characters.hits.rows)
        self._show_problems()
        if self.search.text():
            self.search.search()
            self._show_results()

    def _show_maps(self, maps: dict[str, MapSummary], party_map: str | None) -> None:
        campaign, tabs, tiles = self._campaign, self._store.open_tabs(), []
        for file in sorted(maps, key=lambda file: (file != party_map, _in_reading_order(maps[file].name))):
            known = campaign.index.files.get(file)
            unsaved = file in tabs and tabs[file].document.unsaved
            job: ThumbnailJob | UnsavedThumbnailJob | None = None
            if unsaved:
                job = UnsavedThumbnailJob(id(tabs[file].document.map), tabs[file].document.map)
            elif known and known.stamp and not known.problem:
                job = ThumbnailJob(file, known.stamp, campaign.folder, campaign.cache_folder)
            party = self._faces(maps[file]) if file == party_map else None
            tiles.append(MapTile(file, maps[file], job, party, bool(known and known.problem), unsaved))
        self.grid.tiles.set_rows(tiles)

    def _faces(self, summary: MapSummary) -> tuple[Face, ...]:
        states = self._campaign.characters.all()
        return tuple(
            face_of_character(states[each.character])
            if each.character in states
            else Face("party", each.name, "")
            for each in summary.creatures
            if each.side == "party"
        )

    def _show_problems(self) -> None:
        problems = self._campaign.problems
        if problems == self._problems:
            return
        self._problems, count = problems, len(problems)
        self.alerts.clear("problems")
        if problems:
            text = ngettext(
                "{count} file of the campaign cannot be used. The rest is open.",
                "{count} files of the campaign cannot be used. The rest is open.",
                count,
            )
            lines = [" ".join(each.split()) for each in problems]
            shown = [*lines[: _MOST_PROBLEMS - 1], "  ".join(lines[_MOST_PROBLEMS - 1 :])]
            self.alerts.tell("problems", text.format(count=count), "\n".join(filter(None, shown)))

    def _show_results(self) -> None:
        self._pages.setCurrentIndex(int(bool(self.search.text().strip())))
        count = len(self.search.results.hits.rows)
        found = _("Found: {count}").format(count=count) if count else _("Nothing has such a name.")
        self._found.setText(f"{found}  {self._still_reading()}")

    def _still_reading(self) -> str:
        return "" if self._campaign.index.is_complete else _("Some files are still being read.")

    def _show_section(self, name: str) -> None:
        self.search.clear()
        self.sections.setCurrentIndex(self._names.index(name))

    def _open_found(self, hit: SearchHit) -> None:
        self._store.open_hit(hit)
        if not self.isVisible():
            self.search.clear()

    def _open_current(self) -> None:
        if (index := self.grid.currentIndex()).isValid() and self.isVisible():
            self._store.open_file(self._campaign.folder / self.grid.tiles.rows[index.row()].file)
