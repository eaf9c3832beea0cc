"""Spreads the table's work over the GUI thread's idle moments, so that no phone can stall the window."""

import time
from collections.abc import Callable, Hashable

from PySide6.QtCore import QObject, Qt, QTimer

_AFTER_STEP_MS = 12
"""Both windows paint the GM's step before the phones are told of it."""
_AT_ONCE_S = 0.08


class TableWork(QObject):
    """This object runs one small task at a time, and lets Qt's own events in between.

    What a device asks for is followed by a rest as long as the task took, so that devices together get
    half of the thread at most. Bringing the seats up to date needs no rest, and goes first.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._updates: dict[Hashable, Callable[[], None]] = {}
        self._requests: dict[Hashable, Callable[[], None]] = {}
        self._rest_until = 0.0
        self._giving_way = False
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._run_one)

    @property
    def busy(self) -> bool:
        return bool(self._updates or self._requests)

    def update(self, key: Hashable, task: Callable[[], None]) -> None:
        """Queues work that the GM's or a player's step has caused, unless that key is queued already."""
        if not self._updates:
            self._giving_way = True
            self._timer.start(0)
        self._updates.setdefault(key, task)

    def request(self, key: Hashable, task: Callable[[], None]) -> None:
        """Queues work that a device has asked for, unless that key is queued already. Keys take turns."""
        self._requests.setdefault(key, task)
        if not self._timer.isActive():
            self._schedule()

    def update_now(self) -> None:
        """Runs the queued updates before the windows paint, for as long as the GM would not feel it."""
        deadline = time.thread_time() + _AT_ONCE_S
        while self._updates and time.thread_time() < deadline:
            self._updates.pop(next(iter(self._updates)))()

    def _run_one(self) -> None:
        if self._giving_way:
            # The wait counts from now, since the step itself may have taken longer than it.
            self._giving_way = False
            self._timer.start(_AFTER_STEP_MS)
            return
        tasks, began = self._updates or self._requests, time.monotonic()
        try:
            if tasks:
                tasks.pop(next(iter(tasks)))()
        finally:
            if tasks is self._requests:
                ended = time.monotonic()
                self._rest_until = ended + (ended - began)
            self._schedule()

    def _schedule(self) -> None:
        self._giving_way &= bool(self._updates)
        if self._updates:
            self._timer.start(0)
        elif self._requests:
            self._timer.start(max(0, round((self._rest_until - time.monotonic()) * 1000)))
