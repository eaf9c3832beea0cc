"""Works out light and fog as small arrays of how much of each colour of the ground shows, from 0 to 1."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QColor

from masume.core.model.cells import FINE, Bits, VisibilityMask, spread
from masume.core.model.fog import Daylight, Fog, Lamp, Pool, explored
from masume.core.model.grid import UNIT, Rect
from masume.core.model.layers import Grid, Mask, extent
from masume.gui.render.caches import ResultCache

Shade = NDArray[np.float32]
"""A shade is indexed `[colour, y, x]`."""

SMOOTH_SIDE = 4
"""A shade with fewer pixels a square is not smoothed, since half of one would reach through a wall."""


def _tone(red: float, green: float, blue: float) -> Shade:
    return np.array([red, green, blue], np.float32)[:, None, None]


_AMBIENT = {"bright": _tone(1, 1, 1), "dim": _tone(0.52, 0.56, 0.7), "dark": _tone(0.25, 0.27, 0.36)}
_REMEMBERED = {
    "bright": _tone(0.42, 0.44, 0.52),
    "dim": _tone(0.25, 0.27, 0.36),
    "dark": _tone(0.21, 0.23, 0.32),
}
_UNLIT_SIGHT = _tone(0.58, 0.58, 0.58)
_GMS_AMBIENT = {"bright": _tone(1, 1, 1), "dim": _tone(0.87, 0.87, 0.9), "dark": _tone(0.74, 0.74, 0.78)}
_GMS_REMEMBERED, _GMS_UNKNOWN = _tone(0.82, 0.83, 0.87), _tone(0.68, 0.71, 0.83)
_TINT = 0.6
"""A light casts this much of its colour. All of it would drown the map's own colours."""
_SHARED = Rect(0, 0, 1, 1).grown(10)


class LightCache(ResultCache):
    """Keeps the light that each small lamp casts, since a step or a zoom leaves most lamps as they were."""

    def __init__(self) -> None:
        super().__init__(160)


class ShadeArea(NamedTuple):
    """Says which squares a shade covers, and how finely."""

    area: Rect
    side: int
    """A square is this many pixels wide: 1, 2, 4 or 8."""

    @staticmethod
    def over(area: Rect, scale: float) -> "ShadeArea":
        return ShadeArea(area, next((side for side in (FINE, 4, 2) if side * 3.5 <= scale), 1))

    def mask(self, reaches: Iterable[VisibilityMask]) -> Mask:
        return spread(joined_cells(reaches, self.area), self.side)

    def lamplight(self, pools: Iterable[Pool], cache: LightCache) -> Shade:
        area, side = self
        unlit = np.ones((3, area.height * side, area.width * side), np.float32)
        for lamp, reach in pools:
            if not reach.area.overlaps(area):
                continue
            if max(reach.area[2:]) <= _SHARED.width:
                part, left = cache.get(
                    _unlit_from_bytes, lamp, reach.area, reach.cells.tobytes(), side, cache=cache
                )
            else:
                shared = reach.area.clip(area)
                part, left = _unlit(lamp, shared, reach.over(shared).cells, side, cache)
            if not (both := part.clip(area)).empty:
                unlit[:, *in_pixels(both, area, side)] *= left[:, *in_pixels(both, part, side)]
        return np.subtract(1, unlit, out=unlit)


def joined_cells(masks: Iterable[VisibilityMask], area: Rect) -> Bits:
    cells = np.zeros((area.height, area.width), np.uint64)
    for mask in masks:
        if not (both := mask.area.clip(area)).empty:
            cells[in_pixels(both, area, 1)] |= mask.cells[in_pixels(both, mask.area, 1)]
    return cells


def _unlit(lamp: Lamp, area: Rect, cells: Bits, side: int, cache: LightCache) -> tuple[Rect, Shade]:
    """Returns the squares that one lamp touches, and how much of the darkness it leaves there."""
    used = extent(cells != 0) or Rect(0, 0, 0, 0)
    part = used.moved(area.x, area.y)
    reached = np.zeros((used.height * side + 2, used.width * side + 2), bool)
    reached[1:-1, 1:-1] = spread(cells[used.slices], side, wholly=True)
    cast = _strength(lamp, part, side, cache) * _softened(reached, side)[1:-1, 1:-1] * _cast(lamp.colour)
    return part, np.subtract(1, cast, out=cast)


def _unlit_from_bytes(
    lamp: Lamp, area: Rect, cells: bytes, side: int, cache: LightCache
) -> tuple[Rect, Shade]:
    """Calls `_unlit` with cells that are bytes, since an array cannot be part of a cache's key."""
    return _unlit(lamp, area, np.frombuffer(cells, np.uint64).reshape(area.height, area.width), side, cache)


def in_pixels(area: Rect, picture: Rect, side: int) -> tuple[slice, slice]:
    """Returns the index of an area in the pixels of a picture, of which a square has `side` across."""
    left, top = (area.x - picture.x) * side, (area.y - picture.y) * side
    return slice(top, top + area.height * side), slice(left, left + area.width * side)


def _strength(lamp: Lamp, area: Rect, side: int, cache: LightCache) -> Grid:
    """Returns how strongly a lamp lights each pixel. Lamps of one kind share this, wherever they stand."""
    (column, x), (row, y) = divmod(lamp.at[0], UNIT), divmod(lamp.at[1], UNIT)
    kind, area = Lamp((x, y), lamp.bright, lamp.dim, ""), area.moved(-column, -row)
    if not _SHARED.encloses(area):
        return _falling_off(kind, area, side)
    return cache.get(_falling_off, kind, _SHARED, side)[in_pixels(area, _SHARED, side)]


def _falling_off(lamp: Lamp, area: Rect, side: int) -> Grid:
    """Returns light that is bright out to one radius, and steps down softly to dim, which then fades."""
    x = (np.arange(area.width * side, dtype=np.float32) + 0.5) / side + (area.x - lamp.at[0] / UNIT)
    y = (np.arange(area.height * side, dtype=np.float32) + 0.5) / side + (area.y - lamp.at[1] / UNIT)
    distance = np.hypot(x, y[:, None])
    dim = np.clip((lamp.dim - distance) / min(1.5, lamp.dim), 0, 1) * (0.56 - 0.2 * distance / lamp.dim)
    if not lamp.bright:
        return np.asarray(np.maximum(dim, 0))
    bright = np.clip((lamp.bright - distance) / 1.2 + 0.6, 0, 1)
    bright *= bright * (3 - 2 * bright) * (1 - 0.16 * distance / max(1, lamp.bright))
    return np.asarray(np.maximum(dim, bright))


@lru_cache(maxsize=64)
def _cast(colour: str) -> Shade:
    parts = QColor(colour)
    tone = _tone(parts.red(), parts.green(), parts.blue())
    return np.asarray(1 - _TINT * (1 - tone / max(1, tone.max())), np.float32)


def _lit(ambient: Shade, lamplight: Shade) -> Shade:
    """Adds lamplight, which takes the place of the night's blue rather than adding to it."""
    return np.asarray(ambient * (1 - lamplight.max(axis=0)) + lamplight, np.float32)


def _blend(under: Shade, over: Shade, share: Shade) -> Shade:
    return np.asarray(under + (over - under) * share, np.float32)


def _seen(fog: Fog, shade_area: ShadeArea) -> tuple[Shade, Shade]:
    """Returns where the ground is known, and where it is in view now, each as one channel of 0 or 1."""
    known = shade_area.mask([explored(fog.known, fog.edges, shade_area.area)])
    now = known if fog.views is None else shade_area.mask(fog.views)
    return known[None].astype(np.float32), now[None].astype(np.float32)


def players_shade(fog: Fog, shade_area: ShadeArea, cache: LightCache) -> tuple[Shade, Shade | None]:
    """Returns the players' shade, and where the ground loses its colour, if it does anywhere."""
    side, (known, now) = shade_area.side, _seen(fog, shade_area)
    ambient, grey, lamplight = _AMBIENT[fog.daylight], None, shade_area.lamplight(fog.pools, cache) * now
    if (sensed := shade_area.mask(fog.greys)).any():
        grey = _widened(sensed[None].astype(np.float32), side)
        ambient = _blend(ambient, _UNLIT_SIGHT, grey)
        grey *= np.clip(1 - 2 * _widened(lamplight.max(axis=0)[None], side), 0, 1)
    # The view stands out only over unknown ground. Over a remembered room it would glow through the wall.
    in_view = _blurred_inward(_widened(now, side) * (known <= now), side)
    shade = _blend(_REMEMBERED[fog.daylight] * _widened(known, side), ambient, in_view)
    return _lit(shade, lamplight), grey


def soft_shade(masks: Iterable[VisibilityMask], shade_area: ShadeArea) -> Shade:
    """Returns a shade that is clear within the masks and dark elsewhere, with the fog's soft edge."""
    clear = shade_area.mask(masks)[None].astype(np.float32)
    return np.repeat(_widened(clear, shade_area.side), 3, axis=0)


def gms_shade(
    fog: Fog | None,
    daylight: Daylight,
    pools: Iterable[Pool],
    shade_area: ShadeArea,
    cache: LightCache | None = None,
) -> Shade:
    """Returns the GM's shade of darkness and fog, which is light enough to work under."""
    shade = _lit(_GMS_AMBIENT[daylight], shade_area.lamplight(pools, cache or LightCache()))
    if fog:
        known, now = (_softened(each > 0, shade_area.side) for each in _seen(fog, shade_area))
        shade *= _blend(_blend(_GMS_UNKNOWN, _GMS_REMEMBERED, known), _GMS_AMBIENT["bright"], now)
    return shade


def _widened(shade: Shade, side: int) -> Shade:
    """Moves a shade's edge a quarter of a square out, so that a wall shows whole, and blurs it."""
    return _blurred(shade, side // 4) if side >= SMOOTH_SIDE else shade


def _softened(mask: Mask, side: int) -> Shade:
    """Gives what `_blurred_inward` would for a mask, which is quicker to blur than a shade."""
    if side < SMOOTH_SIDE:
        return mask.astype(np.float32)
    return np.asarray(with_neighbours(mask.view(np.uint8), np.add) * mask * np.float32(1 / 9))


def _blurred_inward(shade: Shade, side: int) -> Shade:
    """Softens edges without making any pixel brighter, so that no light crosses a wall."""
    return np.minimum(shade, _blurred(shade)) if side >= SMOOTH_SIDE else shade


def _blurred(shade: Shade, grown: int = 0) -> Shade:
    # A picture has no finer steps than these, and bytes are several times quicker.
    levels = (shade * np.float32(255) + np.float32(0.5)).astype(np.uint8)
    for _step in range(grown):
        levels = with_neighbours(levels, np.maximum)
    return np.asarray(with_neighbours(levels.astype(np.uint16), np.add) / np.float32(9 * 255))


def with_neighbours(picture: Grid, join: np.ufunc) -> Grid:
    """Joins each pixel with the eight round it. The border repeats."""
    for axis in (-1, -2):
        rows = picture.swapaxes(axis, 0)
        joined = np.empty_like(rows)
        join(rows[1:], rows[:-1], out=joined[1:])
        joined[0] = join(rows[0], rows[0])
        join(joined[:-1], rows[1:], out=joined[:-1])
        joined[-1] = join(joined[-1], rows[-1])
        picture = joined.swapaxes(0, axis)
    return picture
