"""This module has the kinds of cache that drawing uses. Each cache belongs to the object that made it."""

import threading
from collections.abc import Callable, Hashable
from math import inf
from typing import Any, TypeVar

from cachetools import LRUCache
from cachetools.keys import hashkey
from PySide6.QtGui import QImage, QPixmap, QPixmapCache

from masume.core.progress import report
from masume.gui.render.worker_pause import WorkerPause

T = TypeVar("T")

MIB = 2**20
_ENTRY_BYTES = 400
"""Each image is charged this much besides its pixels, so that the number of tiny ones is bounded too."""


def image_bytes(image: QImage | None) -> int:
    return _ENTRY_BYTES + (0 if image is None else image.sizeInBytes())


class ResultCache:
    """Keeps the results of calls, and forgets those used least lately. Threads may share one."""

    def __init__(
        self, capacity: int, size_of: Callable[[Any], int] | None = None, pause: WorkerPause | None = None
    ) -> None:
        """`capacity` is in the units of `size_of`, or else it is a number of results."""
        self.capacity = capacity
        self._results: LRUCache[Hashable, Any] = LRUCache(inf, size_of)
        self._lock = threading.Lock()
        self._pause = pause

    def give_way(self) -> None:
        """Waits for the end of any pause, and stops a job that was cancelled. Long work calls it often."""
        if self._pause:
            self._pause.wait()
        report()

    def get(self, make: Callable[..., T], *arguments: Hashable, **helpers: object) -> T:
        """Returns `make(*arguments, **helpers)`, which the caller must not change.

        `helpers` are no part of the key, so they must not affect the result. They are usually caches.
        """
        self.give_way()
        key = hashkey(make, *arguments)
        with self._lock:
            try:
                result: T = self._results[key]
                return result
            except KeyError:
                pass
        result = make(*arguments, **helpers)
        with self._lock:
            self._results[key] = result
            # The newest stays however large it is, since it is often asked for many times running.
            while self._results.currsize > self.capacity and len(self._results) > 1:
                self._results.popitem()
        return result


def _keep_freed_memory() -> None:
    """Frees one large block, after which glibc reuses smaller ones instead of asking the system each time."""
    bytes(24 * MIB)


def part_bytes(part: Any) -> int:
    return image_bytes(part) if part is None or isinstance(part, QImage) else int(part.nbytes) + _ENTRY_BYTES


class ArtCache:
    """Holds the parts that terrain art is put together from. A worker that asks for one obeys `pause`."""

    def __init__(self, pause: WorkerPause | None = None) -> None:
        _keep_freed_memory()
        self.parts = ResultCache(160 * MIB, part_bytes, pause)
        """Stamps, tiles and fields share one budget, so that what is in use crowds out the rest."""
        self.drawings = ResultCache(64 * MIB, part_bytes, pause)
        """Drawings serve every size of square, but are seldom needed once they have been stamped."""
        self.surveys = ResultCache(2)
        """A scene's land is measured once, and is then needed only until that scene is drawn."""
        self.extents = ResultCache(16384)
        self.wall_runs = ResultCache(512)
        self.edge_points = ResultCache(8192)

    def limit(self, parts_bytes: int, drawings_bytes: int) -> None:
        self.parts.capacity, self.drawings.capacity = parts_bytes, drawings_bytes


def cached_image(make: Callable[..., QImage], *arguments: object) -> QImage:
    """Returns `make(*arguments)` through Qt's `QPixmapCache`, keyed by the `repr` of the arguments.

    Qt allows that cache on the GUI thread only, so on any other the image is drawn afresh.
    """
    if threading.current_thread() is not threading.main_thread():
        return make(*arguments)
    key, pixmap = f"{make.__qualname__}{arguments!r}", QPixmap()
    if not QPixmapCache.find(key, pixmap):
        pixmap = QPixmap.fromImage(make(*arguments))
        QPixmapCache.insert(key, pixmap)
    return pixmap.toImage()
