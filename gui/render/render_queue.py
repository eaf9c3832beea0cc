"""Makes images off the GUI thread, and keeps them for every window to share."""

import sys
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from itertools import product
from math import inf
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from cachetools import LRUCache
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from masume.core.progress import Cancelled, Progress, watching
from masume.gui.jobs import start_job
from masume.gui.render.caches import MIB, ArtCache
from masume.gui.render.chunk_store import ChunkStore
from masume.gui.render.idle_work import IdleWork
from masume.gui.render.worker_pause import WorkerPause

RenderJob = Callable[[], Any]
"""A job returns an object with a `sizeInBytes` method, or else `SeveralResults`."""
_PARTS_BYTES = 48 * MIB
"""The art's parts may take so much, and as much again as the art in view."""
_DRAWINGS_BYTES = 16 * MIB
_SPARE_BYTES = 8 * MIB
"""Besides the art in view, there is this much room for thumbnails, undo and panning back."""
_STORE_AFTER_MS = 2000
"""Chunks go to the disk once no art has come for this long, so a brush stroke writes only its result."""


class SeveralResults(dict[Hashable, Any]):
    """Holds, by key, the results of a job that was requested under several keys."""


class RenderQueue(QObject):
    """Runs jobs on one worker and caches their results by content, so undo and both windows reuse them."""

    finished = Signal()
    served = Signal()
    """Some client has all that it asked for, though others may still be waiting."""
    _made = Signal(object, bool)

    def __init__(self, most_bytes: int, pause: WorkerPause, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.most_bytes = most_bytes
        # No result counts for more than half, so the last two stay however large they are.
        self._results: LRUCache[Hashable, Any] = LRUCache(
            inf, lambda result: min(result.sizeInBytes(), most_bytes // 2)
        )
        self._in_use: WeakValueDictionary[Hashable, QImage] = WeakValueDictionary()
        """An image is still found for as long as a view holds it, so that one view cannot blank another."""
        self._requests: dict[object, dict[Hashable, RenderJob]] = {}
        """A job stays here until it has ended."""
        self._running: tuple[Hashable, RenderJob, Progress] | None = None
        self._ended: set[Hashable] = set()
        """The results of these jobs are on their way to the GUI thread."""
        self._lock = threading.Lock()
        self._pause = pause
        self._worker: Future[None] | None = None
        self._made.connect(self._keep, Qt.ConnectionType.QueuedConnection)

    def get(self, key: Hashable) -> Any:
        """Returns the result of the job with this key, or None if there is none yet."""
        result = self._results.get(key)
        return self._in_use.get(key) if result is None else result

    def request(self, client: object, jobs: dict[Hashable, RenderJob]) -> None:
        """Replaces what a client is waiting for. Its jobs are done in order, and clients take turns.

        The running job is cancelled if nobody waits for it any more.
        """
        with self._lock:
            self._requests[client] = {key: job for key, job in jobs.items() if key not in self._ended}
            if not self._requests[client]:
                del self._requests[client]
            elif self._worker is None:
                self._worker = start_job(self._work)
            self._cancel_if_unwanted()

    def _cancel_if_unwanted(self) -> None:
        if self._running:
            key, job, progress = self._running
            progress.cancelled = not any(
                key in jobs or job in jobs.values() for jobs in self._requests.values()
            )

    @property
    def busy(self) -> bool:
        with self._lock:
            return bool(self._requests or self._running or self._ended)

    def stop(self) -> None:
        """Drops the requests and waits for the running job, since Qt must not be torn down under it."""
        with self._lock:
            self._requests.clear()
            self._cancel_if_unwanted()
            worker = self._worker
        if worker:
            worker.result()

    def _next(self) -> tuple[Hashable, RenderJob, Progress] | None:
        with self._lock:
            if not self._requests:
                self._worker = self._running = None
                return None
            client = next(iter(self._requests))
            # The client goes to the back of the line.
            self._requests[client] = self._requests.pop(client)
            key, job = next(iter(self._requests[client].items()))
            self._running = key, job, Progress()
            return self._running

    def _work(self) -> None:
        while task := self._next():
            key, job, progress = task
            self._pause.wait()
            try:
                with watching(progress):
                    result = job()
            except Cancelled:
                continue
            except Exception as error:
                result = error
            self._end(result if isinstance(result, SeveralResults) else SeveralResults({key: result}))

    def _end(self, results: SeveralResults) -> None:
        with self._lock:
            self._running, clients = None, len(self._requests)
            self._ended.update(results)
            for jobs, key in product(self._requests.values(), results):
                jobs.pop(key, None)
            self._requests = {client: jobs for client, jobs in self._requests.items() if jobs}
            served = len(self._requests) < clients
        self._made.emit(list(results.items()), served)

    def _keep(self, results: list[tuple[Hashable, Any]], served: bool) -> None:
        for key, result in results:
            if isinstance(result, Exception):
                # The key stays among the ended, so that a job which fails is not tried again on every paint.
                sys.excepthook(type(result), result, result.__traceback__)
                return
            self._results[key] = result
            if isinstance(result, QImage):
                self._in_use[key] = result
            with self._lock:
                self._ended.discard(key)
        while self._results.currsize > self.most_bytes:
            self._results.popitem()
        self.finished.emit()
        if served:
            self.served.emit()


class RenderQueues(QObject):
    """Owns the workers and the caches that all of a workspace's views share.

    Decoding a big picture must not hold up the art, so each has a queue of its own.
    """

    finished = Signal()

    def __init__(self, parent: QObject | None = None, chunk_folder: Path | None = None) -> None:
        super().__init__(parent)
        self.pause = WorkerPause()
        self.art_cache = ArtCache(self.pause)
        self.art = RenderQueue(_SPARE_BYTES, self.pause, self)
        self.pictures = RenderQueue(256 * MIB, self.pause, self)
        self.idle = IdleWork(self.pause, self)
        self.idle.finished.connect(self.finished)
        self.art.finished.connect(self.finished)
        self.pictures.finished.connect(self.finished)
        self._view_bytes: WeakKeyDictionary[object, int] = WeakKeyDictionary()
        self.fit_to_view(self, 0)
        self.chunk_store = ChunkStore(chunk_folder) if chunk_folder else None
        self._store_timer = QTimer(self, singleShot=True, interval=_STORE_AFTER_MS)
        self._store_timer.timeout.connect(self._store_chunks)
        if self.chunk_store:
            self.art.finished.connect(self._store_timer.start)
            self.pictures.finished.connect(self._store_timer.start)

    def fit_to_view(self, view: object, art_bytes: int) -> None:
        """Sizes the caches for all the views that are alive, of which this one shows so much art."""
        self._view_bytes[view] = art_bytes
        shown = sum(self._view_bytes.values())
        self.art.most_bytes = _SPARE_BYTES + shown
        self.art_cache.limit(_PARTS_BYTES + shown, _DRAWINGS_BYTES)

    def _store_chunks(self) -> None:
        if self.chunk_store:
            start_job(self.chunk_store.write, finish_before_exit=True)

    @property
    def busy(self) -> bool:
        return self.art.busy or self.pictures.busy or self.idle.busy

    def paused(self) -> AbstractContextManager[None]:
        """Holds the workers back during a block of work on the GUI thread."""
        return self.pause.held()

    def stop(self) -> None:
        self.idle.stop()
        self.art.stop()
        self.pictures.stop()
        self._store_timer.stop()
        if self.chunk_store:
            self.chunk_store.write()
