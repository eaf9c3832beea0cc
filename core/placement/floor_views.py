"""This module works out what is seen and what is lit of other floors, through the openings between them."""

import math
from collections.abc import Mapping

import numpy as np

from masume.core.model.cells import VisibilityMask
from masume.core.model.fog import Lamp
from masume.core.model.grid import Rect
from masume.core.model.layers import Mask, extent
from masume.core.model.tokens import Token
from masume.core.placement.floor_lines import LineEnd, end_over, heights_in
from masume.core.placement.floor_stack import FloorStack
from masume.core.placement.floor_sweep import through_openings, unblocked_across
from masume.core.placement.heights import BODY_LEVELS, LEVELS_PER_SQUARE
from masume.core.placement.light_side import shining_point
from masume.core.placement.map_index import MapIndex
from masume.core.placement.openings import head_of
from masume.core.placement.view import View, opaque, squares_within
from masume.core.placement.visibility_masks import FARTHEST, around, disc, sight_mask
from masume.core.placement.wall_index import WallTest, stops_sight

_NOTHING = VisibilityMask.of(Rect(0, 0, 0, 0))


def reached_on(
    map_index: MapIndex,
    stack: FloorStack,
    eye: LineEnd,
    wanted: Mapping[int, View],
    blocking: Mask,
    stops: WallTest = stops_sight,
) -> dict[int, View]:
    """Returns, by floor, those of the wanted squares where the line to a medium creature is open."""
    lines = {}
    for floor, (area, squares) in wanted.items():
        if used := extent(squares):
            part, chosen = used.moved(area.x, area.y), squares[used.slices]
            tops = stack.levels_in(floor, part) + BODY_LEVELS["medium"]
            heights = heights_in(stack, floor, part, tops)
            places = np.flatnonzero(through_openings(stack, eye, part, heights, chosen))
            rows, columns = np.divmod(places, part.width)
            lines[floor] = columns + part.x, rows + part.y, heights.take(places)
    reached = {floor: View(area, np.zeros(squares.shape, bool)) for floor, (area, squares) in wanted.items()}
    if lines:
        xs, ys, heights = map(np.concatenate, zip(*lines.values(), strict=True))
        clear = unblocked_across(map_index, stack, eye, xs, ys, heights, blocking, stops)
        for floor, (own_xs, own_ys, _heights) in lines.items():
            (area, seen), count = reached[floor], len(own_xs)
            seen[own_ys - area.y, own_xs - area.x], clear = clear[:count], clear[count:]
    return reached


def views_of_other_floors(
    map_index: MapIndex, token: Token, radius: float | None = None, prone: bool = False
) -> dict[int, View]:
    """Returns, by floor, the squares where a token would see a medium creature that stood there.

    The radius is level. The void is no place to stand, so it is never among them, and a floor that is shut
    off from the token's is left out.
    """
    if not (stack := map_index.stack):
        return {}
    area, near = squares_within(stack.bounds, token.footprint, radius)
    eye, wanted = head_of(map_index, stack, token, prone), {}
    for floor in stack.open_to(token.floor, area):
        void = stack.void_in(floor, area)
        for stairs in stack.stairs_on(floor):
            void[stairs.clip(area).moved(-area.x, -area.y).slices] = False
        wanted[floor] = View(area, near & ~void)
    return reached_on(map_index, stack, eye, wanted, opaque(map_index))


def sight_mask_on(map_index: MapIndex, token: Token, prone: bool, floor: int) -> VisibilityMask:
    """Returns what a token sees of any floor. Of another than its own it sees whole squares."""
    if not map_index.stack or floor == token.floor:
        return sight_mask(map_index, token, prone)

    def work_out() -> dict[int, VisibilityMask]:
        return {
            number: VisibilityMask.of(used.moved(area.x, area.y), seen[used.slices].copy())
            for number, (area, seen) in views_of_other_floors(map_index, token, FARTHEST, prone).items()
            if (used := extent(seen))
        }

    key = token.floor, token.footprint, token.size, token.elevation, token.beneath, prone
    return map_index.whole_caches.sights.get(key, work_out).get(floor, _NOTHING)


def lamp_on(stack: FloorStack, lamp: Lamp, own_floor: int, floor: int) -> Lamp:
    """Returns a lamp with the radii that are left of it on another floor."""
    rise = (stack.bases[floor] - stack.bases[own_floor]) / LEVELS_PER_SQUARE
    bright, dim = (math.sqrt(max(0, radius**2 - rise**2)) for radius in (lamp.bright, lamp.dim))
    return lamp._replace(bright=bright, dim=dim)


def light_on(
    map_index: MapIndex, stack: FloorStack, lamp: Lamp, own_floor: int, level: int
) -> VisibilityMask:
    """Returns what a lamp at a level of its own floor lights of the index's. `lamp_on` gives its radii."""

    def work_out() -> VisibilityMask:
        area = around(lamp.at, lamp.dim).clip(stack.bounds)
        if area.empty or map_index.floor not in stack.open_to(own_floor, area):
            return _NOTHING
        point = shining_point(map_index.on(own_floor), lamp.at, area)
        eye = end_over(stack, own_floor, around(point, 0), level)._replace(point=point)
        within = disc(lamp.at, lamp.dim).over(area)
        wanted = {map_index.floor: View(area, within.cells != 0)}
        lit = reached_on(map_index, stack, eye, wanted, opaque(map_index))[map_index.floor].seen
        return VisibilityMask.of(area, lit) & within if lit.any() else _NOTHING

    return map_index.whole_caches.lights.get((own_floor, map_index.floor, lamp.at, lamp.dim, level), work_out)
