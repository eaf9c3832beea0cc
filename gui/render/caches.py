"""This module has the kinds of cache that drawing uses. Each cache belongs to the object that made it."""

import threading
from collections.abc import Callable, Hashable
from operator import attrgetter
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
        self._results: LRUCache[Hashable, Any] = LRUCache(capacity, size_of)
        self._lock = threading.Lock()
        self._pause = pause

    def get(self, make: Callable[..., T], *arguments: Hashable, **helpers: object) -> T:
        """Returns `make(*arguments, **helpers)`, which the caller must not change.

        `helpers` are no part of the key, so they must not affect the result. They are usually caches.
        """
        if self._pause:
            self._pause.wait()
        key = hashkey(make, *arguments)
        with self._lock:
            try:
                result: T = self._results[key]
                return result
            except KeyError:
                pass
        # A cancelled job stops here, before it makes anything more.
        report()
        result = make(*arguments, **helpers)
        if self._results.getsizeof(result) <= self._results.maxsize:
            with self._lock:
                self._results[key] = result
        return result


def _keep_freed_memory() -> None:
    """Frees one large block, after which glibc reuses smaller ones instead of asking the system each time."""
    bytes(24 * MIB)


class ArtCache:
    """Holds the parts that terrain art is put together from. A worker that asks for one obeys `pause`."""

    def __init__(self, pause: WorkerPause | None = None) -> None:
        _keep_freed_memory()
        self.sprites = ResultCache(32 * MIB, image_bytes, pause)
        """Sprites and textures are slow to draw."""
        self.tiles = ResultCache(32 * MIB, image_bytes, pause)
        """Tiles of edges and of ground are many and quick to make, and must not push the sprites out."""
        self.arrays = ResultCache(24 * MIB, attrgetter("nbytes"))
        """Colour tables and distances are what the tiles of edges are made from."""
        self.patterns = ResultCache(56 * MIB, attrgetter("nbytes"), pause)
        """One period of each natural ground's tones serves the whole map."""
        self.surveys = ResultCache(4)
        """A scene's land is measured once, and is then needed only until that scene is drawn."""
        self.drawings = ResultCache(64 * MIB, attrgetter("size"), pause)
        """Drawings serve every size of square."""
        self.stamps = ResultCache(80 * MIB, image_bytes, pause)
        self.sprite_stamps = ResultCache(16 * MIB, lambda stamp: stamp.size + _ENTRY_BYTES, pause)
        self.extents = ResultCache(16384)
        self.edge_points = ResultCache(8192)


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
