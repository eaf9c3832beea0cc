"""Does work of the GUI thread between frames, in slices that are too short to be felt."""

import time
from collections.abc import Iterator

from PySide6.QtCore import QObject, QTimer, Signal

from masume.gui.render.worker_pause import WorkerPause

_SLICE_S = 0.002
_TURNS_FOR_PAINTING = 4
"""Work begins after so many turns of the event loop, in which the panels and the board are painted."""


class IdleWork(QObject):
    """Runs its clients' generators one after another, and lets the windows paint wherever one yields."""

    finished = Signal()

    def __init__(self, pause: WorkerPause, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._pause = pause
        self._requests: dict[object, Iterator[object]] = {}
        self._turns_to_wait = 0
        self._timer = QTimer(self, interval=0)
        self._timer.timeout.connect(self._run_slice)

    @property
    def busy(self) -> bool:
        return bool(self._requests)

    def works_for(self, client: object) -> bool:
        return client in self._requests

    def request(self, client: object, steps: Iterator[object]) -> None:
        """Replaces a client's work."""
        if not self._requests:
            self._turns_to_wait = _TURNS_FOR_PAINTING
        self._requests[client] = steps
        self._timer.start()

    def cancel(self, client: object) -> None:
        self._requests.pop(client, None)
        if not self._requests:
            self._timer.stop()

    def stop(self) -> None:
        self._requests.clear()
        self._timer.stop()

    def _run_slice(self) -> None:
        if self._turns_to_wait:
            self._turns_to_wait -= 1
            return
        client, end = next(iter(self._requests)), time.monotonic() + _SLICE_S
        # Work that fails is not tried again.
        steps = self._requests[client]
        self.cancel(client)
        with self._pause.held():
            has_more = any(time.monotonic() > end for _step in steps)
        if has_more:
            self._requests = {client: steps, **self._requests}
            self._timer.start()
        else:
            self.finished.emit()
