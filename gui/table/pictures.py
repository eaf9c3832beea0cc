"""Keeps each seat's pictures of the map up to date, on a worker.

A seat's work goes in fixed steps: its shade, and then its tiles from the middle outward. What is cached
changes only how soon a step ends, so the names and their order betray nothing of what was drawn before.
"""

import math
import sys
import threading
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from PySide6.QtCore import QObject, Qt, Signal

from masume.core.model.cells import FINE
from masume.core.model.grid import Rect
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.gui.jobs import start_job
from masume.gui.render.caches import MIB
from masume.gui.render.render_queue import RenderQueues
from masume.gui.render.shade import LightCache, ShadeArea
from masume.gui.table.floor_tiles import FloorTiles, TileCaches
from masume.gui.table.picture_store import PictureStore, ServedPicture, served_bytes
from masume.gui.table.seat_shade import draw_shade
from masume.gui.table.token_pictures import TokenPicture, TokenPictures

TILE = 8
"""A tile is this many squares wide."""
LARGEST_VIEW = 64
"""A seat is sent no more than this many squares across."""
_MOST_PIXELS = 7_500_000
"""A view that would take more pixels than this is sent coarser."""
_LEVELS = (64, 32, 16)
_FLOORS_KEPT = 8

TilePlace = tuple[int, int]
"""A tile's place is its column and its row."""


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


class SeatShade(NamedTuple):
    """A shade names the picture that multiplies the ground, and the one that greys it."""

    rect: Rect
    picture: str
    grey: str | None


class SeatPictures(NamedTuple):
    """These are the pictures of the map that one seat is to show."""

    tiles: Mapping[TilePlace, Tile] = {}
    shade: SeatShade | None = None


class _Request(NamedTuple):
    """A request says what one seat is to be shown."""

    copy: Map
    floor: int
    area: Rect
    """This is of whole tiles."""
    pixels: int


class _ShadeStep(NamedTuple):
    shade: SeatShade | None
    held: tuple[ServedPicture | None, ...]
    grounds: frozenset[TilePlace]
    """Only these tiles may keep their old ground, which would show unshaded anywhere else."""


class _TileStep(NamedTuple):
    place: TilePlace
    ground: ServedPicture | None
    over: ServedPicture | None


_Step = _ShadeStep | _TileStep


@dataclass
class _SeatState:
    """This is what one seat has been told of. Holding a picture keeps it in the store."""

    scene: Hashable
    request: _Request
    shade: _ShadeStep = field(default_factory=lambda: _ShadeStep(None, (), frozenset()))
    tiles: dict[TilePlace, _TileStep] = field(default_factory=dict)


class TablePictures(QObject):
    """This object gives each seat the names of its pictures. It is handed only players' copies."""

    changed = Signal(str)
    """More is ready for the seat with this id."""
    _stepped = Signal(object)

    def __init__(self, render_queues: RenderQueues, key: bytes, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.store = PictureStore(key)
        self._tokens = TokenPictures(self.store)
        self._drawing = _Drawing(self.store, TileCaches(render_queues.art_cache))
        self._pause = render_queues.pause
        self._seats: dict[str, _SeatState] = {}
        self._work_left: dict[str, tuple[_Request, Iterator[_Step]]] = {}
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
        if state is None or state.scene != (scene, floor):
            self._seats[seat] = _SeatState((scene, floor), request)
        elif state.request.copy is copy and state.request[1:] == request[1:]:
            return
        else:
            state.request = request
        with self._lock:
            self._work_left.pop(seat, None)
            # It goes first, so that every seat has its shade before any waits for ground.
            self._work_left = {seat: (request, self._drawing.steps(request)), **self._work_left}
            if self._worker is None:
                self._worker = start_job(self._work)

    def of(self, seat: str) -> SeatPictures:
        if (state := self._seats.get(seat)) is None:
            return SeatPictures()
        tiles = {
            place: Tile(_tile(place), ground and ground.name, over and over.name)
            for place, ground, over in sorted(state.tiles.values(), key=lambda step: step.place)
        }
        return SeatPictures(tiles, state.shade.shade)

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

    def _next(self) -> tuple[str, _Request, Iterator[_Step]] | None:
        with self._lock:
            if not self._work_left:
                self._worker = None
                return None
            seat = next(iter(self._work_left))
            # The seat goes to the back of the line.
            self._work_left[seat] = self._work_left.pop(seat)
            return seat, *self._work_left[seat]

    def _work(self) -> None:
        while task := self._next():
            seat, request, steps = task
            self._pause.wait()
            step: _Step | Exception | None
            try:
                step = next(steps, None)
            except Exception as error:
                step = error
            with self._lock:
                if step is not None:
                    self._undelivered += 1
                    self._stepped.emit(partial(self._take_step, seat, request, step))
                elif seat in self._work_left and self._work_left[seat][1] is steps:
                    del self._work_left[seat]

    def _deliver(self, take_step: Callable[[], None]) -> None:
        with self._lock:
            self._undelivered -= 1
        take_step()

    def _take_step(self, seat: str, request: _Request, step: _Step | Exception) -> None:
        state = self._seats.get(seat)
        if isinstance(step, Exception):
            sys.excepthook(type(step), step, step.__traceback__)
        elif state and state.request is request and _take(state, step):
            self.changed.emit(seat)


def _take(state: _SeatState, step: _Step) -> bool:
    """Gives a seat a finished step, and returns whether that changes what it shows."""
    before = state.shade.shade, dict(state.tiles)
    if isinstance(step, _ShadeStep):
        state.shade, area = step, state.request.area
        state.tiles = {
            place: tile
            for place, tile in state.tiles.items()
            if place in step.grounds or (not tile.ground and area.encloses(_tile(place)))
        }
    elif step.ground or step.over:
        state.tiles[step.place] = step
    else:
        state.tiles.pop(step.place, None)
    return before != (state.shade.shade, state.tiles)


def _tile(place: TilePlace) -> Rect:
    return Rect(place[0] * TILE, place[1] * TILE, TILE, TILE)


def _request(copy: Map, floor: int, viewport: Viewport) -> _Request:
    """Cuts a viewport down to the largest view, rounds it out to tiles, and chooses their detail."""
    x, y, width, height = viewport.area
    across, down = (max(1, min(side, LARGEST_VIEW)) for side in (width, height))
    x, y = x + (width - across) // 2, y + (height - down) // 2
    area = _tile((x // TILE, y // TILE)).union(_tile(((x + across - 1) // TILE, (y + down - 1) // TILE)))
    fitting = (
        level
        for level in _LEVELS
        if viewport.pixels > level * 0.7 and area.width * area.height * level**2 <= _MOST_PIXELS
    )
    return _Request(copy, floor, area, next(fitting, _LEVELS[-1]))


class _Drawing:
    """This class does the worker's drawing, and owns what the worker keeps."""

    def __init__(self, store: PictureStore, caches: TileCaches) -> None:
        self._store, self._caches, self._lights = store, caches, LightCache()
        self._floors: list[FloorTiles] = []
        self._finished: LRUCache[Hashable, ServedPicture | None] = LRUCache(48 * MIB, served_bytes)

    def steps(self, request: _Request) -> Iterator[_Step]:
        tiles, area = self._floor_tiles(request.copy, request.floor), request.area
        middle = (area.x + area.right) / 2 / TILE - 0.5, (area.y + area.bottom) / 2 / TILE - 0.5
        places = sorted(area.tiles(TILE), key=lambda place: math.dist(place, middle))
        yield self._shade(
            request, tiles, frozenset(place for place in places if tiles.has_ground(_tile(place)))
        )
        for place in places:
            ground = self._ground(tiles, _tile(place), request.pixels)
            yield _TileStep(place, ground, self._over(tiles, _tile(place), request.pixels))

    def _floor_tiles(self, copy: Map, floor: int) -> FloorTiles:
        tiles = next((each for each in self._floors if each.serves(copy, floor)), None)
        if tiles is None:
            tiles = FloorTiles(copy, floor, self._caches)
            self._floors = [tiles, *self._floors[: _FLOORS_KEPT - 1]]
        return tiles

    def _shade(self, request: _Request, tiles: FloorTiles, grounds: frozenset[TilePlace]) -> _ShadeStep:
        if not grounds:
            return _ShadeStep(None, (), frozenset())
        shade_area = ShadeArea(
            reduce(Rect.union, map(_tile, grounds)), FINE if request.pixels > 16 else FINE // 2
        )
        images = draw_shade(request.copy, request.floor, tiles, shade_area, self._lights)
        if images is None:
            return _ShadeStep(None, (), grounds)
        light = self._store.encode(images.light, "shade")
        grey = None if images.grey is None else self._store.encode(images.grey, "translucent")
        return _ShadeStep(SeatShade(shade_area.area, light.name, grey and grey.name), (light, grey), grounds)

    def _ground(self, tiles: FloorTiles, area: Rect, pixels: int) -> ServedPicture | None:
        if (content := tiles.ground_key(area)) is None:
            return None
        key = "ground", content, pixels
        if key not in self._finished:
            self._finished[key] = self._store.encode(tiles.ground_image(area, pixels), "ground")
        return self._finished[key]

    def _over(self, tiles: FloorTiles, area: Rect, pixels: int) -> ServedPicture | None:
        if (content := tiles.over_key(area)) is None:
            return None
        key = "over", content, pixels
        if key not in self._finished:
            image = tiles.over_image(area, pixels)
            drawn = np.frombuffer(image.constBits(), np.uint32).any()
            self._finished[key] = self._store.encode(image, "translucent") if drawn else None
        return self._finished[key]
