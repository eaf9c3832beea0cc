"""Lists a map's likely mistakes on a page of the panel."""

from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from masume.core.editing.check import Finding, check
from masume.core.i18n import _, ngettext
from masume.core.model.grid import Rect
from masume.core.model.map import Map
from masume.core.model.tokens import SIZES, Size
from masume.core.rules.narrator import Narrator
from masume.gui.draw.controls import captioned
from masume.gui.draw.previews import RegionOutline
from masume.gui.draw.state import DrawState
from masume.gui.jobs import start_job
from masume.gui.widgets import button, column, configured, label, list_widget, named_choice

_MOST_SQUARES_LIVE = 150 * 150
"""A larger map takes seconds to check, so it is checked only when the GM asks."""
_PAUSE_MS, _POLL_MS = 300, 30
_SHOWN_ROUND = 20


class _RunningCheck(NamedTuple):
    map: Map
    size: Size
    findings: Future[list[Finding]]


class CheckPage(QWidget):
    """This page runs the map check in the background, and follows the edits while it is shown."""

    def __init__(self, state: DrawState) -> None:
        super().__init__()
        self._state, self._workspace = state, state.workspace
        self._findings: list[Finding] = []
        self._running: _RunningCheck | None = None
        self.creature_size = named_choice("size", SIZES[SIZES.index("medium") :], "medium")
        self.status = label(role="secondary", wrap=True)
        self.again = button(_("Check again"), self.run)
        self.list = configured(list_widget(), wordWrap=True, accessibleName=_("Findings"), spacing=1)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setLayout(
            column(
                captioned(_("Must fit"), self.creature_size), self.status, self.again, self.list, margin=10
            )
        )
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._pause.timeout.connect(self.run)
        self._poll.timeout.connect(self._collect)
        self.creature_size.currentIndexChanged.connect(self.run)
        self.list.currentRowChanged.connect(self._go_to_current)
        self.list.itemClicked.connect(self._go_to_current)
        self._workspace.changed.connect(self._on_change)
        self._workspace.switched.connect(self._on_switch)
        self._workspace.floor_changed.connect(lambda: self._highlight(None))

    @property
    def _is_live(self) -> bool:
        return self._workspace.map.width * self._workspace.map.height <= _MOST_SQUARES_LIVE

    def showEvent(self, event: QShowEvent) -> None:
        self.run()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause.stop()
        self._highlight(None)

    def _on_switch(self) -> None:
        self._list([], self._workspace.map)
        if self.isVisible():
            self.run()

    def _on_change(self) -> None:
        if self.isVisible() and self._is_live:
            self._pause.start()
        elif self.isVisible():
            self._say_stale()

    def _say_stale(self) -> None:
        self.status.setText(_("The map has changed since it was checked."))
        self.again.show()

    def run(self) -> None:
        self.again.hide()
        if not (self._is_live and self._findings):
            self.status.setText(_("Checking…"))
        if not self._running:
            map_, size = self._workspace.map, self.creature_size.currentData()
            self._running = _RunningCheck(map_, size, start_job(partial(check, map_, size)))
            self._poll.start()

    def _collect(self) -> None:
        if not (self._running and self._running.findings.done()):
            return
        (map_, size, future), self._running = self._running, None
        self._poll.stop()
        findings = future.result()
        if map_ is not self._workspace.map or size != self.creature_size.currentData():
            if self.isVisible():
                self.run()
            return
        self._list(findings, map_)
        count = ngettext(
            "{count} finding. Click it to go there.",
            "{count} findings. Click one to go there.",
            len(findings),
        )
        self.status.setText(count.format(count=len(findings)) if findings else _("Nothing looks wrong."))

    def _list(self, findings: list[Finding], map_: Map) -> None:
        self.list.clear()
        self._findings, narrator = findings, Narrator(map_)
        self.list.addItems([narrator.say(finding.message) for finding in findings])
        self._highlight(None)

    def _go_to_current(self) -> None:
        if self.list.currentRow() >= 0:
            finding = self._findings[self.list.currentRow()]
            area = finding.region.area.clip(Rect(*finding.at, 1, 1).grown(_SHOWN_ROUND))
            # A list that is out of date may name a floor that has gone.
            self._workspace.go_to(area, min(finding.floor, len(self._workspace.map.floors)))
            self._highlight(finding)

    def _highlight(self, finding: Finding | None) -> None:
        self._state.highlight = RegionOutline(finding.region) if finding else None
        self._workspace.repaint()
