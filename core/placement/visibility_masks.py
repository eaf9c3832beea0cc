"""This module works out how far sight and light reach from a place, by geometry alone."""

import math
from collections.abc import Hashable
from functools import lru_cache, partial
from hashlib import blake2b

import numpy as np

from masume.core.model.cells import VisibilityMask, moved_to, whole
from masume.core.model.fog import Lamp
from masume.core.model.grid import UNIT, Point, Rect
from masume.core.model.layers import Grid, Mask, dilated, extent
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall
from masume.core.placement.distance import Body, diagonal_for, distances
from masume.core.placement.heights import levels_in
from masume.core.placement.light_side import shining_point
from masume.core.placement.map_index import MapIndex
from masume.core.placement.rays import cells_reached, outline_of
from masume.core.placement.sight_changes import (
    hindering_ends,
    is_screened,
    lines_touching,
    lines_touching_squares,
)
from masume.core.placement.sweep import Eye, hidden_by_ceilings, unblocked
from masume.core.placement.view import View, eye_of, opaque, shown, squares_within, view
from masume.core.placement.wall_index import is_terrain_wall

FARTHEST = 60
"""How far, in squares, sight lifts the fog and a light shines."""
_BLOCK = 16
"""The ground round a viewer is digested in whole blocks of this many squares."""


def solid_in(map_index: MapIndex, area: Rect) -> Mask:
    return np.asarray(opaque(map_index)[map_index.map.terrain.obstacle[area.slices]])


def around(point: Point, radius: float) -> Rect:
    return Rect(point[0] // UNIT, point[1] // UNIT, 1, 1).grown(math.ceil(min(radius, FARTHEST)))


def disc(point: Point, radius: float) -> VisibilityMask:
    """Returns all that lies within `radius` squares, on the map or off it."""
    plain = _disc((point[0] % UNIT, point[1] % UNIT), min(radius, FARTHEST))
    return VisibilityMask(around(point, radius), plain.squares, plain.cells)


@lru_cache(maxsize=256)
def _disc(point: Point, radius: float) -> VisibilityMask:
    area = around(point, radius)
    x = np.arange(area.x, area.right) + 0.5 - point[0] / UNIT
    y = np.arange(area.y, area.bottom)[:, None] + 0.5 - point[1] / UNIT
    distance = np.hypot(x, y)
    cells = cells_reached(point, radius, area, distance < radius + 1, np.empty((0, 4), np.int64))
    return VisibilityMask(area, distance <= radius, cells)


def _trace_sight(map_index: MapIndex, token: Token, seen: View) -> VisibilityMask:
    """Returns a token's view as `squares`. The `cells` run a square further, and over the rock beside it."""
    # A blocking square that is shown lies beside a seen one, and the cells run a square beyond that.
    near = (extent(seen.seen) or Rect(0, 0, 1, 1)).moved(*seen.area[:2]).union(token.footprint)
    near = near.grown(2).clip(seen.area)
    seen = View(near, moved_to(seen.seen, seen.area, near).copy())
    drawn = shown(map_index, seen).seen
    used = (extent(drawn) or Rect(0, 0, 1, 1)).moved(*seen.area[:2]).union(token.footprint)
    area = used.grown(1).clip(seen.area)
    part, eye = area.moved(-seen.area.x, -seen.area.y).slices, token.footprint.centre
    drawn, walls = drawn[part], map_index.walls.sight_blockers(area)
    trace = partial(
        cells_reached, eye, area=area, terrain_walls=map_index.walls.ends_of(is_terrain_wall, area)
    )
    if map_index.map.options.height_sight:
        return VisibilityMask(area, seen.seen[part], trace(FARTHEST + 1, wanted=drawn, blockers=walls))
    # Only the obstacles that it knows of cast a shadow here, or the shadow would tell of the others.
    solid = solid_in(map_index, area) & drawn
    solid[token.footprint.clip(area).moved(-area.x, -area.y).slices] = False
    wanted = dilated(drawn) & ~solid
    wanted &= ~hidden_by_ceilings(map_index, eye_of(map_index, token.footprint, token), area, wanted & ~drawn)
    cells = trace(FARTHEST, wanted=wanted, blockers=np.concatenate([walls, outline_of(solid, area)]))
    if solid.any():
        cells |= trace(FARTHEST + 2, wanted=solid, blockers=walls) if len(walls) else whole(solid)
    return VisibilityMask(area, seen.seen[part], cells)


def light_from(map_index: MapIndex, point: Point, radius: float, both_sides: bool = False) -> VisibilityMask:
    """Returns what a light at a point falls on. Whatever stops sight stops light, whatever its height.

    From a point on a wall it shines on one side, unless it is to shine on `both_sides`.
    """
    area = around(point, radius).clip(map_index.map.bounds)
    if area.empty:
        return VisibilityMask.of(Rect(0, 0, 0, 0))
    within, solid = disc(point, radius).over(area), solid_in(map_index, area)
    if not both_sides:
        point = shining_point(map_index, point, area)
    own = around(point, 0)
    solid[own.clip(area).moved(-area.x, -area.y).slices] = False
    blockers = np.concatenate([map_index.walls.sight_blockers(area.union(own)), outline_of(solid, area)])
    terrain_walls = map_index.walls.ends_of(is_terrain_wall, area.union(own))
    if not (len(blockers) or len(terrain_walls)):
        return within
    squares = unblocked(map_index, Eye(point, own), area, within.squares, opaque(map_index))
    cells = cells_reached(point, min(radius, FARTHEST), area, within.cells != 0, blockers, terrain_walls)
    return VisibilityMask(area, squares, cells)


def sensed_from(map_index: MapIndex, body: Body, range_: float, area: Rect) -> VisibilityMask:
    """Return the squares of `area` where a medium creature would be within `range_` squares of a body."""
    area = body.footprint.grown(int(min(range_, FARTHEST))).clip(area)
    xs, ys = np.arange(area.x, area.right), np.arange(area.y, area.bottom)[:, None]
    feet = map_index.base + levels_in(map_index.map.terrain, area)
    away = distances(body, xs, ys, feet, diagonal_for(range_, map_index.diagonal))
    return VisibilityMask.of(area, away <= range_)


def with_lit_rock(
    map_index: MapIndex, light: VisibilityMask, within: VisibilityMask | None = None
) -> VisibilityMask:
    """Adds, for drawing, the rock beside the ground that a light falls on, unless a wall parts them."""
    solid = solid_in(map_index, light.area)
    faces = dilated((light.cells != 0) & ~solid) & solid
    if faces.any() and len(map_index.walls.sight_blockers(light.area)):
        faces &= shown(map_index, View(light.area, light.squares & ~solid)).seen
    beside = VisibilityMask.of(light.area, faces)
    return light | (beside & within if within else beside)


def sight_mask(map_index: MapIndex, token: Token, prone: bool) -> VisibilityMask:
    """Returns what a token sees. It is the same object until a change comes near to what it sees."""
    map_index = map_index.on(token.floor)
    key = token.footprint, token.size, token.elevation, token.beneath, prone

    def work_out() -> VisibilityMask:
        old, change = map_index.earlier and map_index.earlier.caches.sights.peek(key), map_index.change
        by_height = map_index.map.options.height_sight
        if old and change and change.is_small and change.keeps_levels and not (by_height and change.ground):
            walls = change.walls_near(token.footprint.grown(FARTHEST))
            return _amended_sight(map_index, token, prone, old, walls, change.ground)
        return _trace_sight(map_index, token, view(map_index, token.footprint, FARTHEST, token, prone))

    def look_up() -> VisibilityMask:
        ground = _sight_digest(map_index, token.footprint.grown(FARTHEST))
        return map_index.lasting_caches.sights.get((key, ground), work_out)

    return map_index.revision_caches.sights.get(key, look_up)


def _amended_sight(
    map_index: MapIndex,
    token: Token,
    prone: bool,
    old: VisibilityMask,
    changed: list[Wall],
    ground: Rect | None,
) -> VisibilityMask:
    """Returns a token's sight once walls or obstacles have changed. Only lines that touch them are tested."""
    if not (len(ends := hindering_ends(changed)) or ground):
        return old
    area, within = squares_within(map_index.map.bounds, token.footprint, FARTHEST)
    eye, before = eye_of(map_index, token.footprint, token, prone), moved_to(old.squares, old.area, area)
    doubtful, seen = within & lines_touching(eye.point, ends, area), before.copy()
    if ground:
        doubtful |= within & lines_touching_squares(eye.point, ground, area)
    if used := extent(doubtful):
        part = used.moved(area.x, area.y).union(token.footprint).clip(area)
        place = part.moved(-area.x, -area.y).slices
        clear = unblocked(map_index, eye, part, doubtful[place], opaque(map_index))
        np.copyto(seen[place], clear, where=doubtful[place])
    places = [wall.area for wall in changed] + ([ground.grown(1)] if ground else [])
    if np.array_equal(seen, before) and not any(map(old.area.overlaps, places)):
        return old
    return _trace_sight(map_index, token, View(area, seen))


def light_mask(map_index: MapIndex, lamp: Lamp, with_rock: bool = False) -> VisibilityMask:
    """Returns what a lamp lights. It is the same object until something changes that it may shine on."""
    key = lamp.at, lamp.dim, with_rock

    def work_out() -> VisibilityMask:
        if with_rock:
            return with_lit_rock(map_index, light_mask(map_index, lamp))
        return light_from(map_index, lamp.at, lamp.dim)

    def look_up() -> VisibilityMask:
        old: VisibilityMask | None = map_index.earlier and map_index.earlier.caches.lights.peek(key)
        if old and _shines_as_before(map_index, lamp, old, with_rock):
            return old
        ground = _ground_digest(map_index, around(lamp.at, lamp.dim))
        return map_index.lasting_caches.lights.get((key, ground), work_out)

    return map_index.revision_caches.lights.get(key, look_up)


def has_been_traced(map_index: MapIndex, lamp: Lamp) -> bool:
    """Says whether a lamp was drawn in this revision or the one before, so that it is likely to be quick."""
    caches = [map_index.revision_caches, *([map_index.earlier.caches] if map_index.earlier else [])]
    return any(each.lights.peek((lamp.at, lamp.dim, True)) for each in caches)


def _shines_as_before(map_index: MapIndex, lamp: Lamp, old: VisibilityMask, with_rock: bool) -> bool:
    """Says whether all that has changed in a lamp's range is doors that a wall screens from it."""
    area, change = around(lamp.at, lamp.dim), map_index.change
    if not (change and change.is_small) or (change.ground and change.ground.overlaps(area)):
        return False
    if not (changed := change.walls_near(area)):
        return True
    if not change.only_swings_near(area) or change.walls_near(around(lamp.at, 1)):
        return False
    if with_rock and any(old.touches(door.area) for door in changed):
        return False
    area = area.clip(map_index.map.bounds)
    point = shining_point(map_index, lamp.at, area)
    return is_screened(point, hindering_ends(changed), map_index.walls.sight_blockers(area))


def _sight_digest(map_index: MapIndex, reach: Rect) -> Hashable:
    """Returns a value that stands for all that sight depends on. Tokens that stand near share one."""
    blocks = Rect.over((reach.x / _BLOCK, reach.y / _BLOCK, reach.right / _BLOCK, reach.bottom / _BLOCK))
    area = Rect(*(side * _BLOCK for side in blocks))
    return map_index.revision_caches.digests.get(
        area, lambda: (_ground_digest(map_index, area), _heights_digest(map_index, area))
    )


def _ground_digest(map_index: MapIndex, area: Rect) -> Hashable:
    """Returns a value that stands for all in an area that light depends on."""
    map_ = map_index.map
    obstacles = _digest(map_.terrain.obstacle[area.clip(map_.bounds).slices])
    return map_.bounds, map_index.tables, map_index.walls.digest(area), obstacles


def _heights_digest(map_index: MapIndex, area: Rect) -> Hashable:
    """Returns a value that stands for the rest of what sight depends on."""
    terrain, by_height = map_index.map.terrain, map_index.map.options.height_sight
    part = area.clip(terrain.bounds)
    ceilings = terrain.ceiling[part.slices]
    if not (by_height or ceilings.any()):
        return None
    # A deck takes its level from banks that may lie outside the area.
    arrays = ceilings, terrain.height[part.slices], levels_in(terrain, part).astype(np.int16)
    return by_height, *map(_digest, arrays)


def _digest(array: Grid) -> bytes:
    return blake2b(array.tobytes(), digest_size=16).digest()
