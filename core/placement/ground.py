"""This module finds what a kind of mover meets on each square: its difficulty, axis and height."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from masume.core.model.grid import Rect, Square
from masume.core.model.layers import Grid, Obstacle, Surface, Terrain
from masume.core.model.tokens import SPANS, Mode, Size
from masume.core.placement.tables import Tables, TerrainDifficulty

NORTH_SOUTH, EAST_WEST = 1, 2

IS_BRIDGE = np.array([obstacle.is_bridge for obstacle in Obstacle])
_AXES = np.array([{None: 0, "ns": NORTH_SOUTH, "ew": EAST_WEST}[o.axis] for o in Obstacle], np.uint8)
_DECKS = np.array([obstacle.deck or 0 for obstacle in Obstacle], np.uint8)
_IS_WATER = np.array([surface.is_water for surface in Surface])


@dataclass(frozen=True)
class Mover:
    """A mover is all that a step's price depends on, so that creatures of one kind share their costs."""

    size: Size = "medium"
    mode: Mode = "walk"
    swims: bool = False
    climbs: bool = False
    vehicle: bool = False
    beneath: bool = False
    squeezing: bool = False
    crawling: bool = False
    drops: bool = False
    """The GM lets it fall down a cliff, where it would otherwise climb."""

    @property
    def span(self) -> int:
        return max(1, SPANS[self.size] - 1) if self.squeezing else SPANS[self.size]


class Ground(NamedTuple):
    """These arrays hold what one kind of mover meets on each square of an area."""

    surface: Grid
    """With a bridge's deck in place of what lies beneath it."""
    obstacle: Grid
    surface_difficulty: Grid
    obstacle_difficulty: Grid
    axis: Grid
    height: Grid


def survey(terrain: Terrain, tables: Tables, mover: Mover, area: Rect, stairs: tuple[Rect, ...]) -> Ground:
    """Returns the ground of an area. `stairs` are the squares that give a footing even over the void."""
    cut = terrain.window(area, outside=0)
    obstacle, height = cut.obstacle.copy(), cut.height.astype(np.int32)
    if mover.mode == "fly":
        obstacle[_AXES[obstacle] > 0] = Obstacle.NONE
        height[:] = 0
    elif mover.beneath:
        obstacle[IS_BRIDGE[obstacle]] = Obstacle.NONE
    on_bridge = IS_BRIDGE[obstacle]
    surface = np.where(on_bridge, _DECKS[obstacle], cut.surface)
    for squares in stairs:
        steps = surface[squares.clip(area).moved(-area.x, -area.y).slices]
        steps[steps == Surface.VOID] = Surface.FLAT
    for y, x in np.argwhere(on_bridge).tolist():
        height[y, x] = deck_height(terrain, (area.x + x, area.y + y))
    surface_difficulty, obstacle_difficulty = (
        _surface_difficulties(tables, mover),
        tables.obstacle[mover.size],
    )
    return Ground(
        surface, obstacle, surface_difficulty[surface], obstacle_difficulty[obstacle], _AXES[obstacle], height
    )


def _surface_difficulties(tables: Tables, mover: Mover) -> Grid:
    if mover.mode == "fly":
        return np.zeros(len(Surface), np.uint8)
    if mover.mode == "swim":
        return np.where(_IS_WATER, TerrainDifficulty.NORMAL, TerrainDifficulty.BARRED).astype(np.uint8)
    difficulties = tables.surface[mover.size].copy()
    if mover.vehicle:
        difficulties = np.maximum(difficulties, tables.vehicle)
    if mover.swims:
        difficulties[difficulties == TerrainDifficulty.SWIM] = TerrainDifficulty.NORMAL
    return difficulties


def banks(terrain: Terrain, square: Square) -> list[Square]:
    """Returns the first square that is no bridge, each way along a bridge's axis, if it lies on the map."""
    x, y = square
    across = _AXES[terrain.obstacle[y, x]] == EAST_WEST
    line, here = (terrain.obstacle[y], x) if across else (terrain.obstacle[:, x], y)
    land = np.flatnonzero(~IS_BRIDGE[line])
    after = int(np.searchsorted(land, here))
    return [(at, y) if across else (x, at) for at in land[max(0, after - 1) : after + 1].tolist()]


def deck_height(terrain: Terrain, square: Square) -> int:
    decks = terrain.known_decks
    if square not in decks:
        decks[square] = max(int(terrain.height[y, x]) for x, y in banks(terrain, square) or [square])
    return decks[square]
