"""Writes what is played on a campaign's maps into the log of the game night, as it goes."""

from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from masume.core.campaign.notes.game_nights import FollowedLog, GameNights
from masume.core.campaign.notes.markup import as_markdown, link_markdown
from masume.core.editing.patch import Patch
from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.gui.campaign.notes.notebook import Notebook
from masume.gui.player_view.controller import BoardController
from masume.gui.safety.alerts import Alerts
from masume.gui.workspace import Tab

_WRITE_MS, _RETRY_MS = 1000, 10_000


class NightRecorder(QObject):
    """The recorder follows every open map, since one may join a campaign at any time."""

    def __init__(self, notebook: Notebook, board: BoardController, alerts: Alerts) -> None:
        super().__init__(notebook)
        self._notebook, self._board, self._alerts = notebook, board, alerts
        self._nights: dict[Path, GameNights] = {}
        self._logs: dict[Tab, FollowedLog] = {}
        self._troubled = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.write)
        notebook.workspace.added.connect(self._begin)
        notebook.workspace.closed.connect(self._end)

    def _begin(self, tab: Tab) -> None:
        self._logs[tab] = FollowedLog(tab.document)
        tab.document.settled_listeners.append(partial(self._follow, tab))

    def _follow(self, tab: Tab, patch: Patch) -> None:
        if not (patch.touches("log") and tab in self._logs):
            return
        campaign, nights, title = self._notebook.store.owner_of(tab), None, as_markdown(tab.title)
        file = campaign.relative(tab.path) if campaign else None
        # A map from outside is part of the game only while the campaign's characters visit it.
        if campaign and (file or tab.characters.states):
            nights = self._nights.setdefault(campaign.folder, GameNights(campaign.folder))
        if file:
            title = link_markdown(tab.title, f"../{file}")
        self._logs[tab].follow(nights, title, self._is_watched(tab), datetime.now())
        if nights and not self._timer.isActive():
            self._timer.start(_WRITE_MS)

    def _is_watched(self, tab: Tab) -> bool:
        board = self._board
        is_shown = board.is_open and board.tab is tab and board.withheld is not tab
        return is_shown and not board.scene_so_far.blackout

    def _end(self, tab: Tab) -> None:
        del self._logs[tab]
        self.write()

    def write(self) -> None:
        self._timer.stop()
        if not self._nights:
            return
        # Typing in a log must be on disk before lines are added to it, and the page must then follow.
        self._notebook.save()
        try:
            changed = [nights.write() for nights in self._nights.values()]
        except Refusal as refusal:
            if not self._troubled:
                text = _("The log of the game night cannot be written. Masume keeps trying.")
                self._alerts.tell("night", text, str(refusal))
            self._troubled = True
            self._timer.start(_RETRY_MS)
            return
        self._troubled = False
        self._alerts.clear("night")
        if any(changed):
            self._notebook.save()
            self._notebook.changed.emit()
