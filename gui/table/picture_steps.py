"""Draws a seat's pictures in fixed steps: its shade, its newly seen tiles, and then the other tiles.

What is cached changes only how soon a step ends, so the names and their order betray nothing.
"""

import math
from collections.abc import Hashable, Iterator, Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from masume.core.model.cells import FINE
from masume.core.model.grid import Rect
from masume.core.model.map import Map
from masume.gui.render.caches import MIB
from masume.gui.render.shade import LightCache, ShadeArea
from masume.gui.table.floor_tiles import FloorTiles, TileCaches
from masume.gui.table.picture_store import PictureStore, ServedPicture, served_bytes
from masume.gui.table.seat_shade import draw_shade
from masume.gui.table.sendable_ground import explored_near

TILE = 8
"""A tile is this many squares wide."""
_FLOORS_KEPT = 8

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
    explored: bytes
    """These are the tile's cells that had been seen when it was drawn."""


PictureStep = ShadeStep | TileStep


def tile_area(place: SeatTilePlace) -> Rect:
    return Rect(place[0] * TILE, place[1] * TILE, TILE, TILE)


class PictureDrawing:
    """This class does the worker's drawing, and owns what the worker keeps."""

    def __init__(self, store: PictureStore, caches: TileCaches) -> None:
        self._store, self._caches, self._lights = store, caches, LightCache()
        self._floors: list[FloorTiles] = []
        self._finished: LRUCache[Hashable, ServedPicture | None] = LRUCache(48 * MIB, served_bytes)

    def steps(self, request: PictureRequest, held: Mapping[SeatTilePlace, TileStep]) -> Iterator[PictureStep]:
        """Yields the steps for a seat that now shows the `held` tiles."""
        tiles, area = self._floor_tiles(request.copy, request.floor), request.area
        middle = (area.x + area.right) / 2 / TILE - 0.5, (area.y + area.bottom) / 2 / TILE - 0.5
        explored = {
            place: explored_near(tiles.view, tile_area(place)).cells.tobytes() for place in area.tiles(TILE)
        }
        unchanged = {place for place in held if held[place].explored == explored.get(place)}
        places = sorted(explored, key=lambda place: (place in unchanged, math.dist(place, middle)))
        yield self._shade(
            request, tiles, frozenset(place for place in places if tiles.has_ground(tile_area(place)))
        )
        for place in places:
            ground = self._ground(tiles, tile_area(place), request.pixels)
            yield TileStep(
                place, ground, self._over(tiles, tile_area(place), request.pixels), explored[place]
            )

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
        light = self._store.encode(images.light, "shade")
        grey = None if images.grey is None else self._store.encode(images.grey, "translucent")
        # A slow phone may fetch a shade that the next move has already replaced.
        self._finished.update({each.name: each for each in (light, grey) if each})
        return ShadeStep(
            ShadePictures(shade_area.area, light.name, grey.name if grey else None), (light, grey), grounds
        )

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
