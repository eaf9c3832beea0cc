"""This module runs the side test from one point to the centre of every square round it, at once.

The targets are sorted by angle, and the blockers, nearest first, strike out those behind them. Only a
line that brushes ends on both of its sides needs the one-line test.
"""

from collections.abc import Callable
from math import gcd
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from masume.core.model.grid import UNIT, Point, Rect
from masume.core.model.layers import Ceiling, Grid, Mask, dilated
from masume.core.placement.heights import (
    BODY_LEVELS,
    CEILING_LEVELS,
    CRESTS,
    HIGH_GROUND,
    Slope,
    contacts_between,
    ground_levels,
    levels_in,
    lowest_over,
    seen_from_above,
)
from masume.core.placement.line import SightLine
from masume.core.placement.map_index import MapIndex
from masume.core.placement.rays import runs
from masume.core.placement.wall_index import SegmentEnds, WallTest, is_terrain_wall, stops_sight

_Indexes = NDArray[np.int64]
_Counts = Callable[[_Indexes, _Indexes], Mask]
"""For pairs of a target and a segment that its line touches: whether the segment is high enough to count."""

_SLACK = 1e-9
"""Angles only choose which pairs to test exactly, so they err on the wide side."""
_FIRST_BATCH = 48
_MOST_PAIRS = 16_000
_WEDGES, _NEAREST, _MANY_TARGETS = 2048, 96, 1000


class Eye(NamedTuple):
    """An eye is the place and the level from which lines of sight set out."""

    point: Point
    spared: Rect
    """Its own squares, which never block."""
    level: int | None = None
    """None if the height of the ground and of obstacles plays no part."""
    decks: bool = True
    feet: int | None = None
    """The level that a creature looks from. None if no ceiling can hide anything from it."""


def hidden_by_ceilings(map_index: MapIndex, eye: Eye, area: Rect, wanted: Mask) -> Mask:
    """Return the wanted squares of `area` that have a full ceiling, and that the eye looks at from above."""
    terrain, hidden = map_index.map.terrain, np.zeros(wanted.shape, bool)
    ceilings = terrain.ceiling[area.slices]
    roofed = wanted & (ceilings == Ceiling.FULL.value)
    if eye.feet is None or not roofed.any():
        return hidden
    ys, xs = np.nonzero(roofed)
    xs, ys = xs + area.x, ys + area.y
    highest = ground_levels(terrain, xs, ys).max(initial=eye.feet)
    if highest - levels_in(terrain, area, eye.decks)[ceilings > 0].min() > CEILING_LEVELS:
        hidden[roofed] = seen_from_above(terrain, eye.point, eye.feet, eye.decks, xs, ys)
    return hidden


def unblocked(
    map_index: MapIndex,
    eye: Eye,
    area: Rect,
    wanted: Mask,
    blocking: Mask,
    body: int = BODY_LEVELS["medium"],
    stops: WallTest = stops_sight,
    terrain_stops: bool = True,
) -> Mask:
    """Returns those of the wanted squares of `area` to whose centre the line is open.

    `area` lies on the map and reaches the eye. `blocking` says, by obstacle, what blocks besides walls;
    `body` is how tall the targets are, `stops` says which walls block, and `terrain_stops` whether a
    second terrain wall does.
    """
    terrain, (eye_x, eye_y) = map_index.map.terrain, eye.point
    ys, xs = np.nonzero(wanted)
    xs, ys = xs + area.x, ys + area.y
    dx, dy = xs * UNIT + UNIT // 2 - eye_x, ys * UNIT + UNIT // 2 - eye_y
    around = area.union(Rect(eye_x // UNIT, eye_y // UNIT, 1, 1))
    walls = map_index.walls.ends_of(stops, around)
    terrain_walls = map_index.walls.ends_of(is_terrain_wall, around) if terrain_stops else walls[:0]
    obstacle = terrain.obstacle[area.slices]
    solid = blocking[obstacle]
    if eye.level is not None:
        crests = levels_in(terrain, area, eye.decks) - eye.level + CRESTS[obstacle] * solid
        rises = ground_levels(terrain, xs, ys) + body - eye.level
        solid = crests > rises.min(initial=0)
    solid[eye.spared.clip(area).moved(-area.x, -area.y).slices] = False
    # Where all blockers are endlessly tall, a line meets one at the rim of a mass before any inside it.
    rows, columns = np.nonzero(solid & dilated(~solid) if eye.level is None else solid)
    left, top = (columns + area.x) * UNIT - eye_x, (rows + area.y) * UNIT - eye_y

    def counts(target: _Indexes, segment: _Indexes) -> Mask:
        result = segment >= 2 * len(left)
        target, square = target[~result], segment[~result] // 2
        lowest = lowest_over(dx[target], dy[target], rises[target], left[square], top[square])
        result[~result] = lowest < crests[rows[square], columns[square]]
        return result

    ends = np.concatenate([square_diagonals(left, top), walls - eye.point * 2, terrain_walls - eye.point * 2])
    survivors, pinched = sweep(dx, dy, ends, len(terrain_walls), None if eye.level is None else counts)
    clear = np.zeros(len(xs), bool)
    clear[survivors] = True
    closed = set[tuple[int, int]]()
    for index in pinched[np.argsort(np.abs(dx[pinched]) + np.abs(dy[pinched]))].tolist():
        x, y = int(dx[index]), int(dy[index])
        heading = x // gcd(x, y), y // gcd(x, y)
        if heading in closed:
            clear[index] = False
            continue
        target = Rect(int(xs[index]), int(ys[index]), 1, 1)
        line = SightLine(eye.point, target.centre)
        slope = None if eye.level is None else Slope(eye.level, eye.level + int(rises[index]), eye.decks)
        touched = map_index.walls.touching(line.start, line.end)
        contacts = line.wall_contacts(touched, stops)
        for contact, value in contacts_between(terrain, line, slope, eye.spared, target):
            if value == HIGH_GROUND or blocking[value]:
                contacts.append(contact)
        clear[index] = not line.stop(
            contacts, line.wall_contacts(touched, is_terrain_wall) if terrain_stops else []
        )
        # Where height plays no part, what blocks a line blocks it however far it goes on.
        if not (clear[index] or slope):
            closed.add(heading)
    seen = np.zeros(wanted.shape, bool)
    seen[wanted] = clear
    return seen & ~hidden_by_ceilings(map_index, eye, area, seen)


def square_diagonals(left: _Indexes, top: _Indexes) -> SegmentEnds:
    """Returns each square's diagonals. A line through it crosses one; a line that ends there does not."""
    right, bottom = left + UNIT, top + UNIT
    return np.stack([left, top, right, bottom, right, top, left, bottom], axis=1).reshape(-1, 4)


def sweep(
    dx: _Indexes, dy: _Indexes, ends: SegmentEnds, terrain_walls: int, counts: _Counts | None
) -> tuple[_Indexes, _Indexes]:
    """Return the targets that no segment hides, and those of them that are brushed on both sides.

    The last `terrain_walls` segments hide only what lies behind two of them.
    """
    first_terrain_wall = len(ends) - terrain_walls
    if terrain_walls:
        nearest_crossing, farthest_crossing = np.ones(len(dx)), np.zeros(len(dx))
    x0, y0, x1, y1 = ends.T
    across = np.maximum(np.minimum(x0, x1), -np.maximum(x0, x1))
    down = np.maximum(np.minimum(y0, y1), -np.maximum(y0, y1))
    # No part of a segment lies nearer than its ring, so it can hide nothing within that.
    rings = (np.maximum(across, down).clip(0) // UNIT).astype(np.uint16)
    order = np.argsort(rings, kind="stable")
    angles, reach = np.arctan2(dy, dx), np.maximum(np.abs(dx), np.abs(dy))
    hidden, left, right = (np.zeros(len(dx), bool) for _ in range(3))
    if counts is None and len(dx) > _MANY_TARGETS:
        nearest = order[:_NEAREST]
        hidden = reach > distances_to_horizon(ends[nearest[nearest < first_terrain_wall]], angles)
    alive = np.flatnonzero(~hidden)
    alive = alive[np.argsort(angles[alive])]
    done, batch = 0, _FIRST_BATCH if len(alive) > _MANY_TARGETS else 10 * _FIRST_BATCH
    while done < len(ends):
        alive = alive[~hidden[alive] & (reach[alive] > int(rings[order[done]]) * UNIT)]
        if not len(alive):
            break
        segments = order[done : done + batch]
        turned, first, last = _spans(ends[segments])
        once_round = angles[alive]
        twice_round = np.concatenate([once_round, once_round + 2 * np.pi])
        low = np.searchsorted(twice_round, first)
        spans = np.searchsorted(twice_round, last) - low
        taken = max(1, int(np.searchsorted(np.cumsum(spans), _MOST_PAIRS)))
        low, spans = low[:taken], spans[:taken]
        target = np.concatenate([alive, alive])[runs(low, spans)]
        ax, ay, bx, by = np.repeat(turned[:, :taken], spans, axis=1)
        x, y = dx[target], dy[target]
        side_a, side_b = x * ay - y * ax, x * by - y * bx
        beyond = side_b - side_a > ax * by - ay * bx
        if counts:
            beyond[beyond] = counts(target[beyond], np.repeat(segments[:taken], spans)[beyond])
        crossed = beyond & (side_a < 0) & (side_b > 0)
        if terrain_walls:
            passed = crossed & np.repeat(segments[:taken] >= first_terrain_wall, spans)
            along = (ax * by - ay * bx)[passed] / (side_b - side_a)[passed]
            np.minimum.at(nearest_crossing, target[passed], along)
            np.maximum.at(farthest_crossing, target[passed], along)
            crossed &= ~passed | (nearest_crossing[target] < farthest_crossing[target])
        hidden[target[crossed]] = True
        right[target[beyond & (side_a == 0)]] = True
        left[target[beyond & (side_b == 0)]] = True
        done, batch = done + taken, min(taken * 4, len(ends))
    return np.flatnonzero(~hidden), np.flatnonzero(~hidden & left & right)


def distances_to_horizon(ends: SegmentEnds, angles: Grid) -> Grid:
    """Returns, for each direction from the eye, a distance beyond which one of the segments hides all."""
    return np.asarray(_horizon(ends)[_in_wedges(angles).astype(np.intp)])


def _in_wedges(angles: Grid) -> Grid:
    return (angles + np.pi) * (_WEDGES / (2 * np.pi))


def _horizon(ends: SegmentEnds) -> _Indexes:
    """Returns, for each narrow wedge round the eye, a distance beyond which a segment hides all of it.

    Indoors that settles most targets before they are sorted.
    """
    _turned, first, last = _spans(ends)
    low = np.ceil(_in_wedges(first + 3 * _SLACK)).astype(np.int64)
    spans = (np.floor(_in_wedges(last - 3 * _SLACK)).astype(np.int64) - low).clip(0)
    horizon = np.full(_WEDGES, np.iinfo(np.int64).max)
    np.minimum.at(horizon, runs(low, spans) % _WEDGES, np.repeat(np.abs(ends).max(axis=1, initial=0), spans))
    return np.append(horizon, horizon[0])


def _spans(ends: SegmentEnds) -> tuple[SegmentEnds, Grid, Grid]:
    """Returns the segments as four rows, turned clockwise round the eye, and the angles that each spans."""
    turn = ends[:, 0] * ends[:, 3] - ends[:, 1] * ends[:, 2]
    turned = np.where(turn < 0, ends.T[[2, 3, 0, 1]], ends.T)
    first, last = np.arctan2(turned[1], turned[0]) - _SLACK, np.arctan2(turned[3], turned[2]) + _SLACK
    first[first < -np.pi] += 2 * np.pi
    last[last < first] += 2 * np.pi
    # A segment in line with the eye lies on neither side of any line that it touches elsewhere.
    return turned, first, np.where(turn, last, first)
