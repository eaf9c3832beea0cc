"""Draws a seat's pictures in fixed steps: its shade, drafts of newly seen ground, and then its tiles.

What is cached changes only how soon a step ends, so the names and their order betray nothing.
"""

import hashlib
import math
from collections.abc import Hashable, Iterator, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from PySide6.QtGui import QImage

from masume.core.model.cells import FINE
from masume.core.model.grid import Rect
from masume.core.model.layers import Grid
from masume.core.model.map import Map
from masume.gui.render.caches import MIB
from masume.gui.render.shade import LightCache, ShadeArea
from masume.gui.table.floor_tiles import TILE, FloorTiles, TileCaches, squares_holding
from masume.gui.table.picture_store import PictureKind, PictureStore, ServedPicture, served_bytes
from masume.gui.table.seat_shade import draw_shade
from masume.gui.table.sendable_ground import SIDE

_FLOORS_KEPT = 8
_MOST_DRAFTS = 16
"""Only so many tiles, the nearest to the middle, are drafted."""
_LEAST_SEEN = 255 / 4
"""A square shows ground if the mean of its mask is this or more."""

SeatTilePlace = tuple[int, int]
"""A tile's place is its column and its row."""


class ShadePictures(NamedTuple):
    """A shade names the picture that multiplies the ground, and the one that greys it."""

    rect: Rect
    picture: str
    grey: str | None


class PictureRequest(NamedTuple):
    """A request says what one seat is to be shown."""

    copy: Map
    floor: int
    area: Rect
    """This is of whole tiles."""
    pixels: int


class ShadeStep(NamedTuple):
    """This step gives a seat its shade."""

    shade: ShadePictures | None
    held: tuple[ServedPicture | None, ...]
    grounds: frozenset[SeatTilePlace]
    """Only these tiles may keep their old ground, which would show unshaded anywhere else."""


class TileStep(NamedTuple):
    """This step gives a seat one tile, or takes it away if it has no picture."""

    place: SeatTilePlace
    ground: ServedPicture | None
    over: ServedPicture | None
    levels: Grid
    """This is the mask with which `ground` was drawn."""
    seen: str
    """See `SeatTile`."""
    draft: ServedPicture | None = None


class DraftStep(NamedTuple):
    """This step lays coarse pictures of newly seen ground over the tiles that a seat has."""

    tiles: tuple[TileStep, ...]


PictureStep = ShadeStep | DraftStep | TileStep
PictureStage = Iterator[PictureStep | None]
"""A stage yields None where it has no step yet, but other work may take a turn."""
_HeldTiles = Mapping[SeatTilePlace, TileStep]


def tile_area(place: SeatTilePlace) -> Rect:
    return Rect(place[0] * TILE, place[1] * TILE, TILE, TILE)


def _places(area: Rect) -> list[SeatTilePlace]:
    """Returns the tiles of an area from the middle outward."""
    middle = (area.x + area.right) / 2 / TILE - 0.5, (area.y + area.bottom) / 2 / TILE - 0.5
    return sorted(area.tiles(TILE), key=lambda place: math.dist(place, middle))


def _seen_squares(levels: Grid) -> str:
    means = levels.reshape(TILE, SIDE, TILE, SIDE).mean(axis=(1, 3))
    return "".join(np.where(means >= _LEAST_SEEN, "1", "0").ravel())


class PictureDrawing:
    """This class does the worker's drawing, and owns what the worker keeps."""

    def __init__(self, store: PictureStore, caches: TileCaches) -> None:
        self._store, self._caches, self._lights = store, caches, LightCache()
        self._floors: list[FloorTiles] = []
        self._finished: LRUCache[Hashable, ServedPicture | None] = LRUCache(48 * MIB, served_bytes)

    def stages(self, request: PictureRequest, held: _HeldTiles) -> list[PictureStage]:
        """Returns the work, the most urgent first, for a seat that now shows the `held` tiles."""
        return [self._shade_stage(request), self._draft_stage(request, held), self._tile_stage(request, held)]

    def _shade_stage(self, request: PictureRequest) -> PictureStage:
        tiles = self._floor_tiles(request.copy, request.floor)
        grounds = (place for place in request.area.tiles(TILE) if tiles.has_ground(tile_area(place)))
        yield self._shade(request, tiles, frozenset(grounds))

    def _draft_stage(self, request: PictureRequest, held: _HeldTiles) -> PictureStage:
        if request.pixels <= SIDE:
            return
        tiles, drafted = self._floor_tiles(request.copy, request.floor), list[TileStep]()
        for place in _places(request.area):
            levels = tiles.levels(tile_area(place))
            old = held.get(place) or TileStep(place, None, None, np.zeros_like(levels), "")
            if len(drafted) < _MOST_DRAFTS and (draft := self._draft(tiles, old)):
                drafted.append(old._replace(draft=draft, seen=_seen_squares(levels)))
                yield None
        if drafted:
            yield DraftStep(tuple(drafted))

    def _tile_stage(self, request: PictureRequest, held: _HeldTiles) -> PictureStage:
        tiles = self._floor_tiles(request.copy, request.floor)

        def is_no_more_explored(place: SeatTilePlace) -> bool:
            return place in held and np.array_equal(held[place].levels, tiles.levels(tile_area(place)))

        for place in sorted(_places(request.area), key=is_no_more_explored):
            area, pixels = tile_area(place), request.pixels
            ground, over = self._ground(tiles, area, pixels), self._over(tiles, area, pixels)
            yield TileStep(place, ground, over, tiles.levels(area), _seen_squares(tiles.levels(area)))

    def _floor_tiles(self, copy: Map, floor: int) -> FloorTiles:
        tiles = next((each for each in self._floors if each.serves(copy, floor)), None)
        if tiles is None:
            tiles = FloorTiles(copy, floor, self._caches)
            self._floors = [tiles, *self._floors[: _FLOORS_KEPT - 1]]
        return tiles

    def _shade(
        self, request: PictureRequest, tiles: FloorTiles, grounds: frozenset[SeatTilePlace]
    ) -> ShadeStep:
        if not grounds:
            return ShadeStep(None, (), frozenset())
        shade_area = ShadeArea(
            reduce(Rect.union, map(tile_area, grounds)), FINE if request.pixels > 16 else FINE // 2
        )
        images = draw_shade(request.copy, request.floor, tiles, shade_area, self._lights)
        if images is None:
            return ShadeStep(None, (), grounds)
        light = self._encoded(images.light, "shade")
        grey = None if images.grey is None else self._encoded(images.grey, "translucent")
        return ShadeStep(
            ShadePictures(shade_area.area, light.name, grey.name if grey else None), (light, grey), grounds
        )

    def _encoded(self, image: QImage, kind: PictureKind) -> ServedPicture:
        """Encodes and keeps a shade. Seats often share one, and a slow phone may fetch one that is old."""
        key = kind, image.width(), hashlib.blake2b(image.constBits()).digest()
        picture = self._finished[key] = self._finished.get(key) or self._store.encode(image, kind)
        return picture

    def _draft(self, tiles: FloorTiles, old: TileStep) -> ServedPicture | None:
        """Returns a coarse picture of the ground that an old tile lacks, if it lacks any."""
        area = tile_area(old.place)
        gained = tiles.levels(area) > old.levels
        if not (drawn := squares_holding(gained, area)):
            return None
        key = "draft", tiles.ground_key(drawn, is_draft=True), np.packbits(gained).tobytes()
        if key not in self._finished:
            self._finished[key] = self._store.encode(tiles.draft_image(area, drawn, gained), "translucent")
        return self._finished[key]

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
