"""Keeps each seat's pictures of the map up to date, on a worker."""

import sys
import threading
from collections.abc import Callable, Collection, Hashable, Mapping
from concurrent.futures import Future
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, Signal

from masume.core.model.grid import Rect
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.gui.jobs import start_job
from masume.gui.render.render_queue import RenderQueues
from masume.gui.table.floor_tiles import TILE, TileCaches
from masume.gui.table.picture_steps import (
    DraftStep,
    PictureDrawing,
    PictureRequest,
    PictureStage,
    PictureStep,
    SeatTilePlace,
    ShadePictures,
    ShadeStep,
    TileStep,
    tile_area,
)
from masume.gui.table.picture_store import PictureStore, ServedPicture
from masume.gui.table.token_pictures import TokenPicture, TokenPictures

LARGEST_VIEW = 64
"""A seat is sent no more than this many squares across."""
_MOST_PIXELS = 7_500_000
"""A view that would take more pixels than this is sent coarser."""
_LEVELS = (64, 32, 16)


class Viewport(NamedTuple):
    """A viewport is what a page is looking at."""

    area: Rect
    pixels: float
    """A square is this many device pixels wide."""


class Tile(NamedTuple):
    """A tile names the pictures that lie under and over the shade."""

    rect: Rect
    ground: str | None
    over: str | None
    draft: str | None
    seen: str


class SeatPictures(NamedTuple):
    """These are the pictures of the map that one seat is to show."""

    tiles: Mapping[SeatTilePlace, Tile] = {}
    shade: ShadePictures | None = None


@dataclass
class _SeatState:
    """This is what one seat has been told of. Holding a picture keeps it in the store."""

    scene: Hashable
    request: PictureRequest
    shade: ShadeStep = field(default_factory=lambda: ShadeStep(None, (), frozenset()))
    tiles: dict[SeatTilePlace, TileStep] = field(default_factory=dict)


class _SeatWork(NamedTuple):
    """This is what is left to draw for one seat."""

    request: PictureRequest
    stages: list[PictureStage]
    follows_step: bool
    """The game has changed, rather than the seat's viewport."""


class TablePictures(QObject):
    """This object gives each seat the names of its pictures. It is handed only players' copies."""

    changed = Signal(str)
    """More is ready for the seat with this id."""
    _stepped = Signal(object)

    def __init__(self, render_queues: RenderQueues, key: bytes, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.store = PictureStore(key)
        self._tokens = TokenPictures(self.store)
        self._drawing = PictureDrawing(self.store, TileCaches(render_queues.art_cache))
        self._pause = render_queues.pause
        self._seats: dict[str, _SeatState] = {}
        self._work_left: dict[str, _SeatWork] = {}
        self._undelivered = 0
        self._lock = threading.Lock()
        self._worker: Future[None] | None = None
        self._stepped.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def tokens(self, copy: Map, floor: int, also: Collection[str] = ()) -> dict[str, TokenPicture]:
        return self._tokens.on_floor(copy, floor, also)

    def face(self, copy: Map, token: Token) -> str:
        return self._tokens.face(copy, token)

    def show(self, seat: str, copy: Map, floor: int, viewport: Viewport, scene: Hashable = None) -> None:
        """Starts on a seat's pictures, in place of any that it was waiting for.

        Its old tiles stay until new ones replace them, unless the floor or the `scene` is another.
        """
        request, state = _request(copy, floor, viewport), self._seats.get(seat)
        follows_step = state is not None and state.request.copy is not copy
        if state is None or state.scene != (scene, floor):
            state = self._seats[seat] = _SeatState((scene, floor), request)
        elif state.request.copy is copy and state.request[1:] == request[1:]:
            return
        else:
            state.request = request
        with self._lock:
            stages = self._drawing.stages(request, dict(state.tiles))
            self._work_left[seat] = _SeatWork(request, stages, follows_step)
            if self._worker is None:
                self._worker = start_job(self._work)

    def of(self, seat: str) -> SeatPictures:
        return _shown(self._seats[seat]) if seat in self._seats else SeatPictures()

    def forget(self, seat: str) -> None:
        self._seats.pop(seat, None)
        with self._lock:
            self._work_left.pop(seat, None)

    @property
    def busy(self) -> bool:
        with self._lock:
            return self._worker is not None or self._undelivered > 0

    def stop(self) -> None:
        """Forgets every seat and waits for the running step, since Qt must not be torn down under it."""
        self._seats.clear()
        with self._lock:
            self._work_left.clear()
            worker = self._worker
        if worker:
            worker.result()

    def _next(self) -> tuple[str, _SeatWork] | None:
        with self._lock:
            if not self._work_left:
                self._worker = None
                return None
            # Every seat has its shade before any waits for drafts, and its drafts before any waits for tiles.
            seat = max(self._work_left, key=lambda each: len(self._work_left[each].stages))
            # The seat goes to the back of the line.
            self._work_left[seat] = self._work_left.pop(seat)
            return seat, self._work_left[seat]

    def _work(self) -> None:
        while task := self._next():
            seat, work = task
            self._pause.wait()
            step: PictureStep | Exception | None = None
            is_urgent = work.follows_step and len(work.stages) > 1
            try:
                with self._pause.going_first() if is_urgent else nullcontext():
                    step = next(work.stages[0])
            except StopIteration:
                del work.stages[0]
            except Exception as error:
                step = error
                work.stages.clear()
            with self._lock:
                if step is not None:
                    self._undelivered += 1
                    self._stepped.emit(partial(self._take_step, seat, work.request, step))
                if not work.stages and self._work_left.get(seat) is work:
                    del self._work_left[seat]

    def _deliver(self, take_step: Callable[[], None]) -> None:
        with self._lock:
            self._undelivered -= 1
        take_step()

    def _take_step(self, seat: str, request: PictureRequest, step: PictureStep | Exception) -> None:
        state = self._seats.get(seat)
        if isinstance(step, Exception):
            sys.excepthook(type(step), step, step.__traceback__)
        elif state and state.request is request and _take(state, step):
            self.changed.emit(seat)


def _shown(state: _SeatState) -> SeatPictures:
    tiles = {
        place: Tile(tile_area(place), _name(tile.ground), _name(tile.over), _name(tile.draft), tile.seen)
        for place, tile in sorted(state.tiles.items())
    }
    return SeatPictures(tiles, state.shade.shade)


def _name(picture: ServedPicture | None) -> str | None:
    return picture.name if picture else None


def _take(state: _SeatState, step: PictureStep) -> bool:
    """Gives a seat a finished step, and returns whether that changes what it shows."""
    before = _shown(state)
    if isinstance(step, ShadeStep):
        state.shade, area = step, state.request.area
        state.tiles = {
            place: tile
            for place, tile in state.tiles.items()
            if place in step.grounds or (not (tile.ground or tile.draft) and area.encloses(tile_area(place)))
        }
    elif isinstance(step, DraftStep):
        state.tiles.update({tile.place: tile for tile in step.tiles})
    elif step.ground or step.over:
        state.tiles[step.place] = step
    else:
        state.tiles.pop(step.place, None)
    return before != _shown(state)


def _request(copy: Map, floor: int, viewport: Viewport) -> PictureRequest:
    """Cuts a viewport down to the largest view, rounds it out to tiles, and chooses their detail."""
    x, y, width, height = viewport.area
    across, down = (max(1, min(side, LARGEST_VIEW)) for side in (width, height))
    x, y = x + (width - across) // 2, y + (height - down) // 2
    area = tile_area((x // TILE, y // TILE)).union(
        tile_area(((x + across - 1) // TILE, (y + down - 1) // TILE))
    )
    fitting = (
        level
        for level in _LEVELS
        if viewport.pixels > level * 0.7 and area.width * area.height * level**2 <= _MOST_PIXELS
    )
    return PictureRequest(copy, floor, area, next(fitting, _LEVELS[-1]))
