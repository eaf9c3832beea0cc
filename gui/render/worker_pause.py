"""Holds the render workers back while the GUI thread finishes a piece of work.

Two threads take turns with the interpreter, and numpy offers it to the other at nearly every call. So work
on fog or light, which makes hundreds of calls, would spend most of its time waiting to get it back.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_S = 0.25
"""The work may open a dialog, which must not hold the art up for as long as it stays."""


class WorkerPause:
    """Lets the GUI thread ask workers to wait, for a quarter of a second at most."""

    def __init__(self) -> None:
        self._ended = threading.Event()
        self._deadline: float | None = None
        self._first: tuple[threading.Thread, threading.Event, float] | None = None
        """This worker goes first, until the event or the deadline."""

    @contextmanager
    def held(self) -> Iterator[None]:
        """Pauses the workers during a block. It does nothing off the GUI thread, or inside another pause."""
        if self._deadline is not None or threading.current_thread() is not threading.main_thread():
            yield
            return
        self._ended.clear()
        self._deadline = time.monotonic() + _LONGEST_S
        try:
            yield
        finally:
            self._deadline = None
            self._ended.set()

    @contextmanager
    def going_first(self) -> Iterator[None]:
        """Pauses the other workers during a block of one worker's urgent work."""
        ended = threading.Event()
        self._first = threading.current_thread(), ended, time.monotonic() + _LONGEST_S
        try:
            yield
        finally:
            self._first = None
            ended.set()

    def wait(self) -> None:
        """Blocks a worker until the pause, if there is one, is over. Workers call it between short steps."""
        while (first := self._first) and threading.current_thread() not in (
            first[0],
            threading.main_thread(),
        ):
            # One urgent block often follows another at once.
            if not first[1].wait(max(0, first[2] - time.monotonic())):
                break
        deadline = self._deadline
        if deadline is not None and threading.current_thread() is not threading.main_thread():
            self._ended.wait(max(0, deadline - time.monotonic()))
