"""This module finds every square that a footprint sees."""

import math
from typing import NamedTuple

import numpy as np

from masume.core.model.grid import UNIT, Rect, Square
from masume.core.model.layers import Mask, dilated
from masume.core.model.map import COVERS
from masume.core.model.tokens import Token
from masume.core.placement.heights import body_levels, ceiling_over, level_under
from masume.core.placement.links import linked_to
from masume.core.placement.map_index import MapIndex
from masume.core.placement.sweep import Eye, unblocked


class View(NamedTuple):
    """A view marks some of the squares of a rectangle."""

    area: Rect
    seen: Mask

    def squares(self) -> list[Square]:
        return [(x + self.area.x, y + self.area.y) for y, x in np.argwhere(self.seen).tolist()]


def opaque(map_index: MapIndex) -> Mask:
    """Says, by obstacle, whether it would hide a medium creature."""
    return np.asarray(map_index.tables.cover["medium"] == COVERS.index("total"))


def eye_of(map_index: MapIndex, footprint: Rect, viewer: Token | None = None, prone: bool = False) -> Eye:
    """Returns the eye of `viewer`, or else of a medium creature, if it had this footprint."""
    map_index = map_index.on(viewer.floor) if viewer else map_index
    viewer = viewer or Token("", footprint[:2])
    feet = level_under(map_index, footprint, not viewer.beneath) + viewer.elevation
    return Eye(
        footprint.centre,
        footprint,
        feet + body_levels(viewer.size, prone) if map_index.map.options.height_sight else None,
        not viewer.beneath,
        None if ceiling_over(map_index.map.terrain, footprint) else feet,
    )


def view(
    map_index: MapIndex,
    footprint: Rect,
    radius: float | None = None,
    viewer: Token | None = None,
    prone: bool = False,
) -> View:
    """Returns the squares where a medium creature would be in sight, within `radius`, centre to centre.

    `viewer` gives the height that it looks from. Whether it is `prone` matters only under `height_sight`.
    """
    map_index = map_index.on(viewer.floor) if viewer else map_index
    area, wanted = squares_within(map_index.map.bounds, footprint, radius)
    eye = eye_of(map_index, footprint, viewer, prone)
    return View(area, unblocked(map_index, eye, area, wanted, opaque(map_index)))


def squares_within(bounds: Rect, footprint: Rect, radius: float | None) -> View:
    """Returns the squares within a radius of a footprint, centre to centre."""
    radius = min(math.inf if radius is None else radius, bounds.width + bounds.height)
    area = footprint.grown(math.ceil(radius)).clip(bounds)
    dx = np.arange(area.x, area.right) * UNIT + UNIT // 2 - footprint.centre[0]
    dy = np.arange(area.y, area.bottom)[:, None] * UNIT + UNIT // 2 - footprint.centre[1]
    return View(area, dx * dx + dy * dy <= (radius * UNIT) ** 2)


def shown(map_index: MapIndex, seen: View) -> View:
    """Adds, for drawing, each blocking square beside a seen, open one, unless a wall parts them."""
    area = seen.area
    solid = opaque(map_index)[map_index.map.terrain.obstacle[area.slices]]
    floor = seen.seen & ~solid
    if not (dilated(floor) & solid & ~seen.seen).any():
        return seen
    return View(area, seen.seen | solid & linked_to(floor, map_index.walls.links_out_of_sight(area)))
