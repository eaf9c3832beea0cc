"""Lists a campaign's characters on Home, each with its hit points and its place."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtGui import QContextMenuEvent

from masume.core.campaign.campaign import Campaign
from masume.core.campaign.character_files import StoredCharacter, character_bytes
from masume.core.campaign.differences import hit_points
from masume.core.campaign.index import MapSummary
from masume.core.campaign.search import SearchHit, character_hits
from masume.core.campaign.sheets import characters_on
from masume.core.errors import Refusal
from masume.core.formats.files import CannotSave, cause_of, write_atomically
from masume.core.i18n import _
from masume.core.rules.ruleset import standard_ruleset
from masume.gui.campaign.hit_list import HitList, HitRow, face_of_character
from masume.gui.campaign.store import CampaignStore
from masume.gui.safety.alerts import Alerts
from masume.gui.tokens.edit_token import edit_token
from masume.gui.widgets import popup_menu
from masume.gui.workspace import Workspace


class CharacterList(HitList):
    """A click shows a character on its map. Its menu edits the sheet, or takes it out of the campaign."""

    def __init__(self, workspace: Workspace, campaign: Campaign, alerts: Alerts) -> None:
        super().__init__(_("Characters"))
        self._workspace, self._campaign, self._alerts = workspace, campaign, alerts
        self._store = CampaignStore.of(workspace)
        self.chosen.connect(self._store.open_hit)

    def show_characters(self, maps: Mapping[str, MapSummary]) -> None:
        rows = []
        for hit, state in character_hits(self._campaign, maps):
            rules = standard_ruleset(maps[hit.file].rules) if hit.file else self._workspace.referee.rules
            conditions = _(", ").join(rules.term(each.name) for each in state.sheet.conditions)
            detail = " · ".join(filter(None, [hit.detail, conditions]))
            rows.append(
                HitRow(hit._replace(detail=detail), face_of_character(state), hit_points(state.sheet))
            )
        self.hits.set_rows(rows)
        self.clearSelection()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        index = self.indexAt(event.pos())
        if not index.isValid():
            return
        hit, menu = self.hits.rows[index.row()].hit, popup_menu(self)
        if hit.file:
            menu.addAction(_("Show on its map"), partial(self._store.open_hit, hit))
            menu.addAction(_("Edit sheet…"), partial(self._edit, hit))
        elif stored := self._campaign.characters.files.stored.get(hit.character):
            menu.addAction(_("Remove from the campaign"), partial(self._remove, stored))
        if not menu.isEmpty():
            menu.popup(event.globalPos())

    def _edit(self, hit: SearchHit) -> None:
        self._store.open_hit(hit)
        self._store.update_front()
        if token := characters_on(self._workspace.map).get(hit.character):
            edit_token(self._workspace, token.id)

    def _remove(self, stored: StoredCharacter) -> None:
        try:
            stored.path.unlink()
        except OSError as error:
            self._workspace.notify(str(CannotSave(stored.path, cause_of(error))))
            return
        self._campaign.characters.forget(stored.state.sheet.character)
        text = _("{name} was removed from the campaign.").format(name=stored.state.sheet.name)
        self._alerts.tell(stored.path.name, text, remedy=(_("Undo"), partial(self._put_back, stored)))
        self._store.refresh()

    def _put_back(self, stored: StoredCharacter) -> None:
        try:
            write_atomically(stored.path, character_bytes(stored))
        except Refusal as refusal:
            self._workspace.notify(str(refusal))
            return
        self._alerts.clear(stored.path.name)
        self._store.refresh()
