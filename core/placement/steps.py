"""This module works out the price of every step, in half-points, for each kind of mover.

The arrays are worked out a tile at a time when a search first reaches them, and an edit drops only
the tiles that it touches, so neither depends on the size of the map.
"""

from enum import IntFlag
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from masume.core.model.grid import Rect
from masume.core.model.layers import LAYERS, Grid, Mask, Obstacle, Terrain, window
from masume.core.model.map import Diagonal, Map
from masume.core.placement.ground import EAST_WEST, IS_BRIDGE, NORTH_SOUTH, Ground, Mover, survey
from masume.core.placement.links import LINK_DIRECTIONS, LINKS_SIDE, links_touched
from masume.core.placement.tables import Tables, TerrainDifficulty
from masume.core.placement.wall_index import WallIndex, is_low_wall, stops_movement

DIRECTIONS = (*LINK_DIRECTIONS, *((-dx, -dy) for dx, dy in LINK_DIRECTIONS))
"""The second four are the first four reversed."""
TILE = 32
FREE_DROP_LEVELS = 3

_RIM = LINKS_SIDE - TILE
"""A tile's steps reach one square before it, and the widest footprint and one step beyond it."""
_MOST_MOVERS = 16


class StepFlags(IntFlag):
    """These flags say what a step meets."""

    EDGE = 1
    WALL = 2
    STRADDLE = 4
    CORNER = 8
    AXIS = 16
    TERRAIN = 32
    DIFFICULT = 64
    SWIM = 128


BARS = (
    StepFlags.EDGE
    | StepFlags.WALL
    | StepFlags.STRADDLE
    | StepFlags.CORNER
    | StepFlags.AXIS
    | StepFlags.TERRAIN
)
DOUBLES = StepFlags.DIFFICULT | StepFlags.SWIM
_DIFFICULTY_FLAGS = np.array([0, StepFlags.SWIM, StepFlags.DIFFICULT, StepFlags.TERRAIN], np.uint8)


class StepTile(NamedTuple):
    """A tile's arrays are indexed `[y, x]` by the footprint's top-left square, then by direction."""

    cost: Grid
    """0 where the step is barred."""
    why: Grid
    fits: Mask
    """Whether the footprint may stand here."""
    level: Grid
    has_bridge: bool
    ground: Ground
    """From one square before the tile, each way."""


def plain_price(direction: int, diagonal: Diagonal) -> int:
    return 3 if direction & 2 and diagonal != "1" else 2


def climb_price(mover: Mover, rise: Grid) -> Grid:
    """Returns what a change of level adds to a step."""
    if mover.mode == "fly":
        return np.asarray(np.abs(rise))
    climbed = rise > 0 if mover.drops else (rise > 0) | (rise < -FREE_DROP_LEVELS)
    return np.where(climbed, np.abs(rise) * (1 if mover.climbs else 2), 0)


def _squares_read(column: int, row: int) -> Rect:
    return Rect(column * TILE - 1, row * TILE - 1, LINKS_SIDE, LINKS_SIDE)


def _axis_of(dx: int, dy: int) -> int:
    """Returns the axis along which a step runs, or 0 for a diagonal."""
    if dx and dy:
        return 0
    return EAST_WEST if dx else NORTH_SOUTH


def _shifted(grid: Grid, dx: int, dy: int) -> Grid:
    """Returns, for each place in a tile, the value that lies `dx` and `dy` from it."""
    height, width = grid.shape
    return grid[1 + dy : 1 + dy + height - _RIM, 1 + dx : 1 + dx + width - _RIM]


_TileKey = tuple[int, int]
"""A tile's column and row."""


class StepCosts:
    """This object prices the steps on one state of the ground and the walls. `at` gives the next state's."""

    def __init__(
        self, map_: Map, walls: WallIndex, tables: Tables, diagonal: Diagonal, stairs: tuple[Rect, ...]
    ) -> None:
        self.stairs = stairs
        """Stairs to another floor lie on these squares."""
        self._drawn, self._walls, self._tables, self._diagonal = map_.terrain, walls, tables, diagonal
        self._has_fog = map_.fog is not None
        self._known = map_.fog.known if map_.fog else np.broadcast_to(True, map_.terrain.surface.shape)
        self._tiles: LRUCache[Mover, dict[_TileKey, StepTile]] = LRUCache(_MOST_MOVERS)
        self._links: dict[_TileKey, Mask] = {}

    @cached_property
    def _terrain(self) -> Terrain:
        """The players' copy holds shapes that run on into the fog, where they must bear on no step."""
        if not self._has_fog:
            return self._drawn
        return Terrain(*(self._drawn[layer] * self._known for layer in LAYERS))

    def at(
        self,
        map_: Map,
        walls: WallIndex,
        new_ground: list[Rect],
        new_walls: list[Rect],
        stairs: tuple[Rect, ...],
    ) -> "StepCosts":
        """Returns the costs on a map whose ground and walls differ in these areas. It shares the rest."""
        costs = StepCosts(map_, walls, self._tables, self._diagonal, stairs)
        walled = {
            key
            for area in new_walls
            for key in area.grown(_RIM).tiles(TILE)
            if _squares_read(*key).overlaps(area)
        }
        stale = walled | {key for area in new_ground for key in area.grown(_RIM).tiles(TILE)}
        costs._links = {key: links for key, links in self._links.items() if key not in walled}
        for mover, tiles in self._tiles.items():
            # A deck takes its height from banks that may lie any way off.
            costs._tiles[mover] = {
                key: tile
                for key, tile in tiles.items()
                if not (key in stale or (new_ground and tile.has_bridge))
            }
        return costs

    def tiles_of(self, mover: Mover) -> dict[_TileKey, StepTile]:
        """Returns the tiles that have been worked out so far for a kind of mover."""
        return self._tiles.setdefault(mover, {})

    def tile(self, mover: Mover, column: int, row: int) -> StepTile:
        tiles = self.tiles_of(mover)
        if (column, row) not in tiles:
            tiles[column, row] = self._work_out(
                mover, _squares_read(column, row), self._walled_links(column, row)
            )
        return tiles[column, row]

    def block(self, mover: Mover, tiles: Rect) -> StepTile:
        """Returns these tiles as one. It is much quicker than each in turn, and is not kept."""
        area = Rect(
            tiles.x * TILE - 1, tiles.y * TILE - 1, tiles.width * TILE + _RIM, tiles.height * TILE + _RIM
        )
        links = np.zeros((2, 4, area.height, area.width), bool)
        for column, row in tiles.squares():
            ys, xs = _squares_read(column, row).moved(-area.x, -area.y).slices
            links[..., ys, xs] |= self._walled_links(column, row)
        return self._work_out(mover, area, links)

    def _walled_links(self, column: int, row: int) -> Mask:
        """Say whether a wall touches each line between two squares.

        The first index is 0 for walls that bar a step and 1 for low walls, the second is one of the first
        four directions, and the rest are the square.
        """
        if (column, row) not in self._links:
            area = _squares_read(column, row)
            self._links[column, row] = np.stack(
                [
                    links_touched(self._walls.ends_of(test, area), area)
                    for test in (stops_movement, is_low_wall)
                ]
            )
        return self._links[column, row]

    def _work_out(self, mover: Mover, area: Rect, walled: Mask) -> StepTile:
        links, low_links = walled
        span, shape = mover.span, (area.height - _RIM, area.width - _RIM)
        ground = survey(self._terrain, self._tables, mover, area, self.stairs)
        difficulty = np.maximum(ground.surface_difficulty, ground.obstacle_difficulty)
        outside, rock = ~window(self._known, area, outside=0), ground.obstacle == Obstacle.IMPASSABLE
        footprint = list(Rect(0, 0, span, span).squares())

        def worst(grid: Grid, offsets: list[tuple[int, int]], dx: int = 0, dy: int = 0) -> Grid:
            parts = [_shifted(grid, x + dx, y + dy) for x, y in offsets]
            return reduce(np.maximum, parts) if parts else np.zeros(shape, grid.dtype)

        def straddles(dx: int, dy: int) -> Grid:
            across = worst(links[0], [(x, y) for x, y in footprint if x < span - 1], dx, dy)
            return across | worst(links[1], [(x, y) for x, y in footprint if y < span - 1], dx, dy)

        level, any_axis, any_low = worst(ground.height, footprint), ground.axis.any(), low_links.any()
        uneven = ground.height.min() != ground.height.max()
        costs, whys = np.zeros((*shape, 8), np.int16), np.zeros((*shape, 8), np.uint8)
        for direction, (dx, dy) in enumerate(DIRECTIONS):
            entered = [(x + dx, y + dy) for x, y in footprint if (x + dx, y + dy) not in footprint]
            hardest = worst(difficulty, entered)
            why = _DIFFICULTY_FLAGS[
                np.maximum(hardest, TerrainDifficulty.DIFFICULT) if mover.squeezing else hardest
            ]
            why[worst(outside, entered)] |= StepFlags.EDGE.value
            start = (0, 0) if direction < 4 else (dx, dy)
            why[worst(links[direction % 4], footprint, *start)] |= StepFlags.WALL.value
            if any_low:
                why[worst(low_links[direction % 4], footprint, *start)] |= StepFlags.DIFFICULT.value
            if span > 1:
                why[straddles(dx, dy)] |= StepFlags.STRADDLE.value
            if dx and dy:
                why[worst(rock, footprint, dx, 0) | worst(rock, footprint, 0, dy)] |= StepFlags.CORNER.value
            if any_axis:
                along = _axis_of(dx, dy)
                for x, y in footprint:
                    old, new = _shifted(ground.axis, x, y), _shifted(ground.axis, x + dx, y + dy)
                    askew = ((old != 0) & (old != along)) | ((new != 0) & (new != along))
                    why[askew & (old != new)] |= StepFlags.AXIS.value
            plain = plain_price(direction, self._diagonal)
            cost = np.where(why & DOUBLES.value, 2 * plain, plain) + (plain if mover.crawling else 0)
            if uneven:
                cost += climb_price(mover, worst(ground.height, footprint, dx, dy) - level)
            costs[:, :, direction], whys[:, :, direction] = np.where(why & BARS.value, 0, cost), why
        fits = ~(worst(outside | (difficulty == TerrainDifficulty.BARRED), footprint) | straddles(0, 0))
        return StepTile(costs, whys, fits, level, bool(IS_BRIDGE[ground.obstacle].any()), ground)
