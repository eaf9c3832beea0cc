"""This module gives the height of ground, bodies and obstacles, and says what they and ceilings hide."""

from typing import NamedTuple

import numpy as np

from masume.core.model.grid import UNIT, Point, Rect
from masume.core.model.layers import Ceiling, Grid, Mask, Obstacle, Terrain
from masume.core.model.tokens import SIZES, Size, Token
from masume.core.placement.ground import IS_BRIDGE, deck_height
from masume.core.placement.line import Contact, SightLine
from masume.core.placement.map_index import MapIndex

LEVELS_PER_SQUARE = 2
BODY_LEVELS: dict[Size, int] = dict(zip(SIZES, (1, 1, 2, 4, 6, 8), strict=True))
HIGH_GROUND = len(Obstacle)
"""Stands in for an obstacle's value where the ground itself is above a line."""

_GRAZE = 1e-9
"""A line level with an obstacle's top does not clear it. No line passes over one by as little as this."""
_OBSTACLE_LEVELS = {"small": 1 + _GRAZE, "large": 2 + _GRAZE, "full": 4 + _GRAZE, "impassable": np.inf}
CRESTS = np.array([_OBSTACLE_LEVELS.get(obstacle.slug.split("-")[0], 0) for obstacle in Obstacle])
"""By obstacle: a line that is less than this above the ground meets it."""


class Slope(NamedTuple):
    """A slope holds the levels of a line's two ends."""

    start: int
    end: int
    decks: bool
    """Whether bridge decks count as ground."""


def ground_levels(terrain: Terrain, xs: Grid, ys: Grid, decks: bool = True) -> Grid:
    """Returns the level of each of these squares, which must lie on the map."""
    levels: Grid = terrain.height[ys, xs].astype(np.int64)
    if decks:
        for index in np.flatnonzero(IS_BRIDGE[terrain.obstacle[ys, xs]]).tolist():
            levels[index] = deck_height(terrain, (int(xs[index]), int(ys[index])))
    return levels


def levels_in(terrain: Terrain, area: Rect, decks: bool = True) -> Grid:
    """Return the level of each square of a rectangle, which must lie on the map."""
    levels: Grid = terrain.height[area.slices].astype(np.int64)
    if decks:
        for place in np.flatnonzero(IS_BRIDGE.take(terrain.obstacle[area.slices])).tolist():
            y, x = divmod(place, area.width)
            levels[y, x] = deck_height(terrain, (area.x + x, area.y + y))
    return levels


def level_under(map_index: MapIndex, footprint: Rect, decks: bool = True) -> int:
    """Return the level of the highest ground or deck under a footprint."""
    terrain = map_index.map.terrain
    if footprint.width == footprint.height == 1 and terrain.bounds.holds(footprint[:2]):
        return _level_at(terrain, footprint.x, footprint.y, decks)
    squares = footprint.clip(terrain.bounds).squares()
    return max((_level_at(terrain, x, y, decks) for x, y in squares), default=0)


def _level_at(terrain: Terrain, x: int, y: int, decks: bool) -> int:
    on_deck = decks and IS_BRIDGE.item(terrain.obstacle.item(y, x))
    return deck_height(terrain, (x, y)) if on_deck else int(terrain.height.item(y, x))


def standing_level(map_index: MapIndex, token: Token) -> int:
    """Returns the level of a token's feet: the highest ground or deck under it, plus its elevation.

    Like every level in this module, it counts from the base of the token's floor.
    """
    return level_under(map_index.on(token.floor), token.footprint, not token.beneath) + token.elevation


def body_levels(size: Size, prone: bool) -> int:
    return 1 if prone else BODY_LEVELS[size]


def top_level(map_index: MapIndex, token: Token, prone: bool) -> int:
    return standing_level(map_index, token) + body_levels(token.size, prone)


def lowest_over(dx: Grid, dy: Grid, rise: Grid, left: Grid, top: Grid) -> Grid:
    """Returns the lowest level of each line over a square that it touches, measured from its start.

    Each level is one division of whole numbers, so comparing it with a whole level is exact.
    """
    lowest: Grid = np.minimum(rise, 0).astype(float)
    for run, edge in ((dx, left), (dy, top)):
        climb = rise * np.sign(run)
        lower = np.minimum(climb * edge, climb * (edge + UNIT))
        lowest = np.where(run == 0, lowest, np.maximum(lowest, lower / np.maximum(np.abs(run), 1)))
    return lowest


def contacts_between(
    terrain: Terrain, line: SightLine, slope: Slope | None, *spared: Rect
) -> list[tuple[Contact, int]]:
    """Returns the contact and value of each obstacle on the line, outside the spared footprints.

    With a slope, those that the line clears are left out, and ground above it is `HIGH_GROUND`.
    """
    xs, ys = line.squares_near(terrain.bounds)
    values = terrain.obstacle[ys, xs]
    if slope:
        (x0, y0), (x1, y1) = line.start, line.end
        dx, dy, rise = np.array([[x1 - x0], [y1 - y0], [slope.end - slope.start]])
        lowest = lowest_over(dx, dy, rise, xs * UNIT - x0, ys * UNIT - y0)
        ground = ground_levels(terrain, xs, ys, slope.decks) - slope.start
        values = np.where(lowest < ground + CRESTS[values], values, 0)
        values = np.where(lowest < ground, HIGH_GROUND, values)
    found = np.flatnonzero(values)
    return [
        (contact, value)
        for x, y, value in zip(xs[found].tolist(), ys[found].tolist(), values[found].tolist(), strict=True)
        if not any(footprint.holds((x, y)) for footprint in spared)
        and (contact := line.square_contact((x, y)))
    ]


CEILING_LEVELS = 4
"""A line that comes in more than this far above the ground has come from above the ceiling."""


def ceiling_over(terrain: Terrain, footprint: Rect) -> Ceiling:
    """Returns the fullest ceiling over any square of a footprint."""
    squares = footprint.clip(terrain.bounds).squares()
    return Ceiling(max((terrain.ceiling.item(y, x) for x, y in squares), default=0))


def comes_from_above(terrain: Terrain, line: SightLine, feet: Slope) -> bool:
    """Say whether a line enters the first square with a ceiling above that ceiling.

    To touch a corner is not to enter. Of two squares entered along their shared edge, the higher counts.
    """
    xs, ys = line.squares_near(terrain.bounds)
    roofed = terrain.ceiling[ys, xs] > 0
    xs, ys = xs[roofed], ys[roofed]
    grounds = ground_levels(terrain, xs, ys, feet.decks)
    if max(feet.start, feet.end) - grounds.min(initial=max(feet.start, feet.end)) <= CEILING_LEVELS:
        return False
    entries = [
        (share, -ground)
        for x, y, ground in zip(xs.tolist(), ys.tolist(), grounds.tolist(), strict=True)
        if (share := line.entry((x, y))) is not None
    ]
    if not entries:
        return False
    share, minus_ground = min(entries)
    return bool(feet.start + (feet.end - feet.start) * share + minus_ground > CEILING_LEVELS)


def seen_from_above(terrain: Terrain, eye: Point, feet: int, decks: bool, xs: Grid, ys: Grid) -> Mask:
    """This is `comes_from_above` for the lines to many squares at once, each of which has a ceiling.

    All the lines go forward together, a square at a time, until each has met a ceiling.
    """
    dx, dy = xs * UNIT + UNIT // 2 - eye[0], ys * UNIT + UNIT // 2 - eye[1]
    rise = ground_levels(terrain, xs, ys) - feet
    x, y = (eye[0] - (dx < 0)) // UNIT, (eye[1] - (dy < 0)) // UNIT
    above, lines = np.zeros(len(xs), bool), np.arange(len(xs))
    while len(lines):
        to_column, to_row = np.abs((x + (dx > 0)) * UNIT - eye[0]), np.abs((y + (dy > 0)) * UNIT - eye[1])
        lead = to_column * np.abs(dy) - to_row * np.abs(dx)
        x, y = x + np.sign(dx) * (lead <= 0), y + np.sign(dy) * (lead >= 0)
        met = terrain.ceiling[y, x] > 0
        gone, whole = np.where(lead <= 0, to_column, to_row), np.abs(np.where(lead <= 0, dx, dy))
        clearance = feet - ground_levels(terrain, x[met], y[met], decks) - CEILING_LEVELS
        above[lines[met]] = clearance * whole[met] + (rise * gone)[met] > 0
        lines, x, y, dx, dy, rise = (each[~met] for each in (lines, x, y, dx, dy, rise))
    return above
