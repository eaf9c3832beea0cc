"""This module decides on which side a light shines when it lies on a wall or on the face of rock."""

import math

import numpy as np
import shapely

from masume.core.model.grid import UNIT, Point, Rect
from masume.core.model.walls import Wall
from masume.core.placement.map_index import MapIndex
from masume.core.placement.view import opaque
from masume.core.placement.wall_index import SegmentEnds, as_lines

_ON_THE_WALL = 2
"""A light this near to a wall, in 1,024ths of a square, is on it: only rounding could have parted them."""
_STEP = UNIT // 16
_DIRECTIONS = ((0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1))
_RAYS = 32
_MOST_GAPS = 4
"""A place is indoors if no more than this many of the rays from it miss every wall."""


def bounds_a_room(wall: Wall) -> bool:
    """Says whether a wall encloses a room. A door does, open or shut, so opening one never moves a light."""
    return wall.kind not in ("terrain", "low")


def shining_point(map_index: MapIndex, point: Point, area: Rect) -> Point:
    """Returns the point from which a light at `point` shines over `area`.

    That is the point itself, unless it lies on a wall or on the face of rock. Then it is a sixteenth of a
    square to one side: open ground comes before rock, then indoors before outdoors, and then the side that
    is nearer to the middle of the map.
    """
    own_square = Rect(point[0] // UNIT, point[1] // UNIT, 1, 1)
    ends = map_index.walls.sight_blockers(own_square.grown(1))
    if not (_is_on_a_wall(point, ends) or _is_on_rock_face(map_index, point)):
        return point
    room_walls = shapely.STRtree(as_lines(map_index.walls.ends_of(bounds_a_room, area)))
    ray_length = max(area.width, area.height) * UNIT

    def rank(side: Point) -> tuple[bool, bool, bool, float]:
        return (
            not _is_on_a_wall(side, ends),
            _is_open_ground(map_index, side),
            _is_indoors(side, room_walls, ray_length),
            -math.dist(side, map_index.map.bounds.centre),
        )

    return max(((point[0] + dx * _STEP, point[1] + dy * _STEP) for dx, dy in _DIRECTIONS), key=rank)


def _is_on_a_wall(point: Point, ends: SegmentEnds) -> bool:
    offsets = ends.reshape(-1, 2, 2) - point
    near = ((offsets.min(axis=1) <= _ON_THE_WALL) & (offsets.max(axis=1) >= -_ON_THE_WALL)).all(axis=1)
    return bool(
        near.any() and shapely.dwithin(as_lines(ends[near]), shapely.Point(point), _ON_THE_WALL).any()
    )


def _is_on_rock_face(map_index: MapIndex, point: Point) -> bool:
    """Says whether a point counts as in a blocking square, but lies on its border with open ground."""
    if _is_open_ground(map_index, point):
        return False
    x, y = point
    return any(_is_open_ground(map_index, beside) for beside in ((x - 1, y), (x, y - 1), (x - 1, y - 1)))


def _is_open_ground(map_index: MapIndex, point: Point) -> bool:
    x, y = point[0] // UNIT, point[1] // UNIT
    return map_index.map.bounds.holds((x, y)) and not opaque(map_index)[map_index.map.terrain.obstacle[y, x]]


def _is_indoors(point: Point, walls: shapely.STRtree, ray_length: int) -> bool:
    angles = (np.arange(_RAYS) + 0.5) * math.tau / _RAYS
    tips = np.stack([np.cos(angles), np.sin(angles)], axis=1) * ray_length + point
    rays = shapely.linestrings(np.stack([np.broadcast_to(point, tips.shape), tips], axis=1))
    stopped = np.unique(walls.query(rays, predicate="intersects")[0])
    return _RAYS - len(stopped) <= _MOST_GAPS
