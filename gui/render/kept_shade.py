"""Keeps the small picture of a view's fog and light, and works it out again only where they change."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import reduce
from typing import NamedTuple

import numpy as np

from masume.core.model.cells import Bits, VisibilityMask
from masume.core.model.fog import Daylight, Fog, Pool, explored
from masume.core.model.grid import Rect
from masume.core.model.layers import Grid, extent
from masume.gui.render.shade import LightCache, ShadeArea, in_pixels, joined_cells

_SOFT_EDGE = 1
"""A cell changes the shade no further away than this many squares."""
_SQUARES_A_PATCH = 2000
"""Beginning a patch of a distant view takes about as long as working out this many squares."""
_SMEAR = 1
"""Stretching the picture carries a change no further than this many squares more."""


class ShadeSource(NamedTuple):
    """Holds all that a shade is worked out from."""

    fog: Fog | None
    daylight: Daylight
    pools: Sequence[Pool]


class _ForeseenShade(NamedTuple):
    """Holds the result of an update that may come."""

    sources: tuple[ShadeSource, ShadeSource]
    """These are the source before it, and that after it."""
    shade_areas: tuple[ShadeArea, ShadeArea]
    pixels: Grid
    changed: list[Rect]


class KeptShade:
    """Holds the pixels of a shade, whose last two axes are its rows and its columns."""

    def __init__(self, work_out: Callable[[ShadeSource, ShadeArea, LightCache], Grid]) -> None:
        self._work_out, self._lights = work_out, LightCache()
        self._source: ShadeSource | None = None
        self.shade_area = ShadeArea(Rect(0, 0, 0, 0), 1)
        self.pixels: Grid = np.zeros((0, 0), np.uint32)
        self._foreseen: _ForeseenShade | None = None

    def clear(self) -> None:
        """Makes the next update count everything as changed."""
        self._source = None

    def foresee(self, source: ShadeSource, shade_area: ShadeArea) -> None:
        """Works out an update that may come, on a copy."""
        if self._source:
            ahead = copy(self)
            ahead.pixels = self.pixels.copy()
            changed = ahead._patch_for(source, shade_area)
            areas = self.shade_area, shade_area
            self._foreseen = _ForeseenShade((self._source, source), areas, ahead.pixels, changed)

    def update(self, source: ShadeSource, shade_area: ShadeArea) -> list[Rect]:
        """Turns to a source and an area, and returns the squares on which the source looks different."""
        foreseen = self._foreseen
        if (
            foreseen
            and self._source
            and foreseen.shade_areas == (self.shade_area, shade_area)
            and foreseen.sources == (self._source, source)
        ):
            self._source, self.shade_area, self.pixels, self._foreseen = (
                source,
                shade_area,
                foreseen.pixels,
                None,
            )
            return foreseen.changed
        return self._patch_for(source, shade_area)

    def _patch_for(self, source: ShadeSource, shade_area: ShadeArea) -> list[Rect]:
        (area, side), (kept_area, kept_side) = shade_area, self.shade_area
        earlier, self._source = self._source, None
        if earlier is None or side != kept_side or not _are_comparable(earlier, source):
            changed, stale = [area], [area]
        else:
            changes = [part.grown(_SOFT_EDGE).clip(area) for part in _changes(earlier, source, area)]
            changed = _joined_if_near(changes)
            stale = [*_parts_outside(area, kept_area), *changed]
        if area in stale:
            self.pixels = self._work_out(source, shade_area, self._lights)
        else:
            self._move_to(area)
            for part in stale:
                self._patch(source, shade_area, part)
        self._source, self.shade_area = source, shade_area
        return [part.grown(_SMEAR) for part in changed]

    def _move_to(self, area: Rect) -> None:
        kept_area, side = self.shade_area
        if area != kept_area:
            shape, both = (
                (*self.pixels.shape[:-2], area.height * side, area.width * side),
                area.clip(kept_area),
            )
            kept, self.pixels = self.pixels, np.zeros(shape, np.uint32)
            self.pixels[..., *in_pixels(both, area, side)] = kept[..., *in_pixels(both, kept_area, side)]

    def _patch(self, source: ShadeSource, shade_area: ShadeArea, part: Rect) -> None:
        area, side = shade_area
        wider = part.grown(_SOFT_EDGE).clip(area)
        pixels = self._work_out(source, ShadeArea(wider, side), self._lights)
        self.pixels[..., *in_pixels(part, area, side)] = pixels[..., *in_pixels(part, wider, side)]


def _joined_if_near(areas: list[Rect]) -> list[Rect]:
    """Returns one area round them all, unless they fill so little of it that each is quicker alone."""
    if not areas:
        return []
    whole = reduce(Rect.union, areas)
    apart = sum(area.width * area.height + _SQUARES_A_PATCH for area in areas)
    return areas if apart < whole.width * whole.height else [whole]


def _parts_outside(area: Rect, kept: Rect) -> list[Rect]:
    """Returns the parts of an area that a kept picture lacks, with that picture's own inexact rim."""
    both = area.clip(kept)
    if both.empty:
        return [area]
    parts = [
        Rect(area.x, area.y, both.x - area.x, area.height),
        Rect(both.right, area.y, area.right - both.right, area.height),
        Rect(area.x, area.y, area.width, both.y - area.y),
        Rect(area.x, both.bottom, area.width, area.bottom - both.bottom),
    ]
    return [part.grown(_SOFT_EDGE).clip(area) for part in parts if not part.empty]


def _are_comparable(old: ShadeSource, new: ShadeSource) -> bool:
    sizes = [each.fog and each.fog.known.shape for each in (old, new)]
    return old.daylight == new.daylight and sizes[0] == sizes[1]


def _changes(old: ShadeSource, new: ShadeSource, area: Rect) -> Iterator[Rect]:
    """Yields the parts of an area in which the fog or the light differs."""
    if old.fog and new.fog and old.fog is not new.fog:
        differs = (_fog_cells(old.fog, area) != _fog_cells(new.fog, area)).any(axis=0)
        if used := extent(differs):
            yield used.moved(area.x, area.y)
    if old.pools is new.pools:
        return
    before, after = (_masks_by_lamp(each.pools) for each in (old, new))
    for lamp in before.keys() | after.keys():
        masks = before.get(lamp, []), after.get(lamp, [])
        if masks[0] == masks[1]:
            continue
        near = reduce(Rect.union, (mask.area for each in masks for mask in each)).clip(area)
        if near.empty:
            continue
        one, other = (joined_cells(each, near) for each in masks)
        # Two like lamps on one spot shine more brightly than one.
        is_single = len(masks[0]) == len(masks[1]) == 1
        if used := extent(one != other if is_single else (one | other) != 0):
            yield used.moved(near.x, near.y)


def _fog_cells(fog: Fog, area: Rect) -> Bits:
    """Returns the cells that are known, those in view, and those that are seen without light."""
    known = explored(fog.known, fog.edges, area).cells
    in_view = known if fog.views is None else joined_cells(fog.views, area)
    return np.stack([known, in_view, joined_cells(fog.greys, area)])


def _masks_by_lamp(pools: Sequence[Pool]) -> dict[object, list[VisibilityMask]]:
    masks: dict[object, list[VisibilityMask]] = {}
    for lamp, mask in pools:
        masks.setdefault(lamp, []).append(mask)
    return masks
