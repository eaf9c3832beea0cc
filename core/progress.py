"""How long work says how far it has come, and is cancelled.

The work calls `report`, or loops over `steps`, however deep it is; whoever started it runs it under
`watching`. With nobody watching, both cost next to nothing.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


class Cancelled(BaseException):
    """Raised inside cancelled work. It is no `Exception`, so that nothing takes it for a damaged file."""


@dataclass
class Progress:
    """Shared by two threads: the work writes `share` and `text`, and the watcher `cancelled`."""

    share: float | None = None
    """From 0 to 1; None until the work can tell."""
    text: str = ""
    cancelled: bool = False


_watched: ContextVar[tuple[Progress, float, float] | None] = ContextVar("progress", default=None)
"""With the stretch of the whole that the running part fills."""


@contextmanager
def _within(watched: tuple[Progress, float, float] | None) -> Iterator[None]:
    before = _watched.set(watched)
    try:
        yield
    finally:
        _watched.reset(before)


@contextmanager
def watching(progress: Progress) -> Iterator[None]:
    """Work inside, on this thread, reports to `progress`."""
    with _within((progress, 0, 1)):
        yield


@contextmanager
def part(start: float, end: float, text: str = "") -> Iterator[None]:
    """Work inside fills only this stretch, from 0 to 1, of the work around it."""
    report(start, text)
    if watched := _watched.get():
        progress, low, high = watched
        watched = progress, low + start * (high - low), low + end * (high - low)
    with _within(watched):
        yield


def report(share: float | None = None, text: str = "") -> None:
    """Raises `Cancelled` if the work is to stop. With no arguments it only does that."""
    if not (watched := _watched.get()):
        return
    progress, low, high = watched
    if progress.cancelled:
        raise Cancelled
    if share is not None:
        progress.share = low + share * (high - low)
    progress.text = text or progress.text


def steps(items: Collection[T], text: str = "") -> Iterator[T]:
    """The items, with a report before each."""
    for done, item in enumerate(items):
        report(done / len(items), text)
        yield item
