"""Spreads the table's work over the GUI thread's idle moments, so that no phone can stall the window."""

import time
from collections.abc import Callable, Hashable

from PySide6.QtCore import QObject, Qt, QTimer

_LULL_MS = 6
"""Both windows have painted a step once a timer of this length comes on time."""
_LATE_S = 0.004
_LONGEST_GIVING_WAY_S = 0.15
_AT_ONCE_S = 0.08

_Tasks = dict[Hashable, Callable[[], None]]


class TableWork(QObject):
    """This object runs one small task at a time, and lets Qt's own events in between.

    Showing a step goes first, and then bringing the seats up to date. Both wait for the windows to paint.
    What a device asks for is followed by a rest as long as the task took, so that devices together get
    half of the thread at most.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps: _Tasks = {}
        self._updates: _Tasks = {}
        self._requests: _Tasks = {}
        self._rest_until = self._give_way_until = self._lull_ends = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._run_one)

    @property
    def busy(self) -> bool:
        return bool(self._steps or self._updates or self._requests)

    def show_step(self, key: Hashable, task: Callable[[], None]) -> None:
        """Queues the most urgent work that a step has caused, unless that key is queued already."""
        self._give_way()
        self._steps.setdefault(key, task)

    def update(self, key: Hashable, task: Callable[[], None]) -> None:
        """Queues work that brings a seat up to date, unless that key is queued already."""
        self._give_way()
        self._updates.setdefault(key, task)

    def request(self, key: Hashable, task: Callable[[], None]) -> None:
        """Queues work that a device has asked for, unless that key is queued already. Keys take turns."""
        self._requests.setdefault(key, task)
        if not self._timer.isActive():
            self._schedule()

    def show_step_now(self) -> None:
        """Shows a player's step before the windows paint, for as long as the GM would not feel it."""
        deadline = time.thread_time() + _AT_ONCE_S
        while self._steps and time.thread_time() < deadline:
            self._steps.pop(next(iter(self._steps)))()

    def begin_lull_again(self) -> None:
        """Notes that another paint is due. Work that is still giving way waits for that one as well."""
        if time.monotonic() < self._give_way_until:
            self._lull_ends = 0
            self._timer.start(0)

    def _give_way(self) -> None:
        if not (self._steps or self._updates):
            self._give_way_until, self._lull_ends = time.monotonic() + _LONGEST_GIVING_WAY_S, 0
            self._timer.start(0)

    def _run_one(self) -> None:
        began = time.monotonic()
        if self._lull_ends + _LATE_S < began < self._give_way_until:
            self._lull_ends = began + _LULL_MS / 1000
            self._timer.start(_LULL_MS)
            return
        self._give_way_until = 0
        tasks = self._steps or self._updates or self._requests
        try:
            if tasks:
                tasks.pop(next(iter(tasks)))()
        finally:
            if tasks is self._requests:
                ended = time.monotonic()
                self._rest_until = ended + (ended - began)
            self._schedule()

    def _schedule(self) -> None:
        if self._steps or self._updates:
            self._timer.start(0)
        elif self._requests:
            self._timer.start(max(0, round((self._rest_until - time.monotonic()) * 1000)))
