"""Drawing, moving and erasing walls, and cutting doors and windows into them."""

import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from masume.core.editing.drawing.region import Region
from masume.core.editing.drawing.stretches import (
    Line,
    Stretch,
    along,
    between,
    cut,
    inside,
    lies_on,
    nearest_on,
    share,
    split,
    stretches_of,
    walls_near,
)
from masume.core.model.grid import UNIT, Point, Rect, Spot, square_at, to_point
from masume.core.model.map import Map, fresh_ids
from masume.core.model.walls import Segment, Wall, WallKind
from masume.core.placement.wall_index import WallIndex


def segment_near(walls: WallIndex, spot: Spot, reach: float) -> Segment | None:
    """The nearest piece of wall within `reach` squares. A door wins over the wall that it meets."""
    point = to_point(spot)

    def gap(segment: Segment) -> tuple[float, bool]:
        return math.dist(nearest_on(segment.a, segment.b, point), point), not segment.wall.opens

    nearest = min(_segments_round(walls, spot, reach), key=gap, default=None)
    return nearest if nearest and gap(nearest)[0] <= reach * UNIT else None


def point_near(walls: WallIndex, spot: Spot, reach: float) -> Point | None:
    """The nearest end or corner of a wall within `reach` squares."""
    point = to_point(spot)
    ends = (end for segment in _segments_round(walls, spot, reach) for end in segment[:2])
    nearest = min(ends, key=lambda end: math.dist(end, point), default=None)
    return nearest if nearest and math.dist(nearest, point) <= reach * UNIT else None


def snap(bounds: Rect, walls: WallIndex, spot: Spot, cell: int | None, reach: float) -> Point:
    """Where a wall's point goes: on a wall's corner within `reach`, else on the grid of `cell` squares.

    With no grid it goes on the side of a wall within reach, so that a free wall leaves no gap.
    """
    if corner := point_near(walls, spot, reach):
        return corner
    if cell:
        spot = round(spot[0] / cell) * cell, round(spot[1] / cell) * cell
    elif side := segment_near(walls, spot, reach):
        return nearest_on(side.a, side.b, to_point(spot))
    return to_point((min(max(spot[0], 0), bounds.width), min(max(spot[1], 0), bounds.height)))


def add_walls(map_: Map, lines: Iterable[Line]) -> Map:
    """Plain walls along these lines, wherever no wall, door or window stands already."""
    lines = list(lines)
    if not lines:
        return map_
    standing = along(stretches_of(walls_near(map_, _area_of(point for line in lines for point in line))))
    ids = fresh_ids("w", map_.walls)
    new = [Wall(next(ids), piece) for line in lines for piece in split(line, standing)[1]]
    return map_.put(*new) if new else map_


def remove_stretch(map_: Map, stretch: Stretch) -> Map:
    """Take out whatever runs along the stretch."""
    return cut(map_, walls_near(map_, _area_of(stretch)), along([stretch]))


def erase_walls(map_: Map, walls: WallIndex, region: Region) -> Map:
    """Take out what lies in the region or on its outline. `walls` must index this map."""
    near = {segment.wall.id: segment.wall for segment in walls.segments_in(region.area)}
    return cut(map_, near.values(), inside(region.shape(UNIT))) if near else map_


def move_point(map_: Map, old: Point, new: Point) -> Map:
    """Move a point, with every wall that is joined there. A wall that runs through it is bent."""
    moved, gone = [], []
    for wall in walls_near(map_, _area_of([old])) if old != new else ():
        points = [wall.points[0]]
        for a, b, _wall in wall.segments():
            points += [old, b] if old not in (a, b) and lies_on(a, b, old) else [b]
        if old in points:
            line = tuple(point for point, _same in groupby(new if p == old else p for p in points))
            gone.append(wall)
            moved += [replace(wall, points=line)] * (len(line) > 1)
    return map_.with_items(add=moved, remove=gone) if gone else map_


def stretch_at(bounds: Rect, near: Segment | None, spot: Spot, squares: int) -> Stretch:
    """Where a click puts a door `squares` wide: in the wall `near` it, or else on the nearest bare edge."""
    if near and near.wall.opens:
        return near.a, near.b
    if near and not _on_grid(near):
        pieces = max(1, round(math.dist(near.a, near.b) / UNIT))
        first = round(share(near.a, near.b, to_point(spot)) * pieces - squares / 2)
        first = max(0, min(first, pieces - squares))
        return between(near.a, near.b, first / pieces), between(
            near.a, near.b, min(1, (first + squares) / pieces)
        )
    level = near.a[1] == near.b[1] if near else abs(spot[1] - round(spot[1])) <= abs(spot[0] - round(spot[0]))
    run, side = (0, 1) if level else (1, 0)
    line = near.a[side] // UNIT if near else min(max(round(spot[side]), 0), bounds[2 + side])
    low, high = sorted(end[run] // UNIT for end in near[:2]) if near else (0, bounds[2 + run])
    start = max(low, min(math.floor(spot[run] - squares / 2 + 0.5), high - squares))
    a, b = (to_point((at, line) if level else (line, at)) for at in (start, min(start + squares, high)))
    return a, b


def put_opening(map_: Map, stretch: Stretch, kind: WallKind, locked: bool = False) -> Map:
    """Put a door, a window or plain wall in place of whatever runs along the stretch."""
    map_ = remove_stretch(map_, stretch)
    return map_.put(Wall(next(fresh_ids("w", map_.walls)), stretch, kind, locked=locked and kind != "wall"))


def toggle_lock(map_: Map, door: Wall) -> Map:
    """Locking a door also shuts it."""
    return map_.put(replace(door, locked=not door.locked, open=door.open and door.locked))


def _on_grid(segment: Segment) -> bool:
    a, b, _wall = segment
    return (a[0] == b[0] or a[1] == b[1]) and not any(value % UNIT for value in (*a, *b))


def _area_of(points: Iterable[Point]) -> Rect:
    return Rect.around((x // UNIT, y // UNIT) for x, y in points).grown(1)


def _segments_round(walls: WallIndex, spot: Spot, reach: float) -> list[Segment]:
    return walls.segments_in(Rect(*square_at(spot), 1, 1).grown(math.ceil(reach)))
