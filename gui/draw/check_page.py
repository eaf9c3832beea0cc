"""The panel's page that lists a map's likely mistakes."""

import threading
from concurrent.futures import Future

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QListWidget, QWidget

from masume.core.editing.check import Finding, check
from masume.core.i18n import _, ngettext
from masume.core.model.grid import Rect
from masume.core.model.map import Map
from masume.core.model.tokens import SIZES, Size
from masume.core.rules.narrator import Narrator
from masume.gui.draw.controls import captioned
from masume.gui.draw.kit import Kit
from masume.gui.widgets import button, column, configured, label, named_choice

_MOST_SQUARES_LIVE = 150 * 150
"""A larger map takes seconds to check, so it is checked only when the GM asks."""
_PAUSE_MS, _POLL_MS = 300, 30
_SHOWN_ROUND = 20


def _check_in_background(map_: Map, size: Size) -> Future[list[Finding]]:
    """On a daemon thread that touches nothing of Qt's, so that quitting never waits for it."""
    future: Future[list[Finding]] = Future()

    def work() -> None:
        try:
            future.set_result(check(map_, size))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, name="check", daemon=True).start()
    return future


class CheckPage(QWidget):
    """While it is shown, it follows the edits."""

    def __init__(self, kit: Kit) -> None:
        super().__init__()
        self._kit, self._workspace = kit, kit.workspace
        self._findings: list[Finding] = []
        self._running: tuple[Map, Size, Future[list[Finding]]] | None = None
        self.follower = named_choice("size", SIZES[SIZES.index("medium") :], "large")
        self.state = label(role="secondary", wrap=True)
        self.again = button(_("Check again"), self.run)
        self.list = configured(QListWidget(), wordWrap=True, accessibleName=_("Findings"), spacing=1)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setLayout(
            column(captioned(_("Must fit"), self.follower), self.state, self.again, self.list, margin=10)
        )
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._pause.timeout.connect(self.run)
        self._poll.timeout.connect(self._collect)
        self.follower.currentIndexChanged.connect(self.run)
        self.list.currentRowChanged.connect(self._go_to_current)
        self.list.itemClicked.connect(self._go_to_current)
        self._workspace.changed.connect(self._on_change)
        self._workspace.switched.connect(self._on_switch)

    @property
    def _is_live(self) -> bool:
        return self._workspace.map.width * self._workspace.map.height <= _MOST_SQUARES_LIVE

    def showEvent(self, event: QShowEvent) -> None:
        self.run()

    def hideEvent(self, event: QHideEvent) -> None:
        self._pause.stop()
        self._spotlight(None)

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
        self.state.setText(_("The map has changed since it was checked."))
        self.again.show()

    def run(self) -> None:
        self.again.hide()
        if not (self._is_live and self._findings):
            self.state.setText(_("Checking…"))
        if not self._running:
            map_, size = self._workspace.map, self.follower.currentData()
            self._running = map_, size, _check_in_background(map_, size)
            self._poll.start()

    def _collect(self) -> None:
        if not (self._running and self._running[2].done()):
            return
        (map_, size, future), self._running = self._running, None
        self._poll.stop()
        findings = future.result()
        if map_ is not self._workspace.map or size != self.follower.currentData():
            if self.isVisible():
                self.run()
            return
        self._list(findings, map_)
        count = ngettext(
            "{count} finding. Click it to go there.",
            "{count} findings. Click one to go there.",
            len(findings),
        )
        self.state.setText(count.format(count=len(findings)) if findings else _("Nothing looks wrong."))

    def _list(self, findings: list[Finding], map_: Map) -> None:
        self.list.clear()
        self._findings, narrator = findings, Narrator(map_)
        self.list.addItems([narrator.say(finding.message) for finding in findings])
        self._spotlight(None)

    def _go_to_current(self) -> None:
        if self.list.currentRow() >= 0:
            finding = self._findings[self.list.currentRow()]
            self._spotlight(finding)
            self._workspace.go_to(finding.region.area.clip(Rect(*finding.at, 1, 1).grown(_SHOWN_ROUND)))

    def _spotlight(self, finding: Finding | None) -> None:
        self._kit.spotlight = finding.region if finding else None
        self._workspace.repaint()
