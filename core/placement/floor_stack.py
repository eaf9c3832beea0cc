"""This module says how the floors of a map lie over one another, and where one is open to the next."""

import math
from functools import cached_property
from itertools import pairwise, takewhile

import numpy as np

from masume.core.model.floors import base_of, bottom_up, floor_numbers, floor_view
from masume.core.model.grid import Rect
from masume.core.model.layers import Ceiling, Grid, Mask, Obstacle, Surface, Terrain, dilated, window
from masume.core.model.map import Map
from masume.core.model.stairs import Stairway, stairways
from masume.core.model.tokens import SPANS
from masume.core.placement.ground import IS_BRIDGE, deck_height


class FloorStack:
    """A stack answers for one state of the floors' ground and stairs. `at` gives that of the next."""

    def __init__(self, map_: Map) -> None:
        self.bounds = map_.bounds
        self.bases = [base_of(map_, floor) for floor in floor_numbers(map_)]
        self.terrains: list[Terrain] = [floor_view(map_, floor).terrain for floor in floor_numbers(map_)]
        self.stairways: list[Stairway] = [each for each in stairways(map_) if not each.secret]
        """A secret trapdoor leads nowhere until it is found."""
        self.order = bottom_up(map_)
        self._below = {upper: lower for lower, upper in pairwise(self.order)}

    def at(self, map_: Map) -> "FloorStack":
        """Returns the stack of another map, which is this very one if nothing differs."""
        stack = FloorStack(map_)
        same = (stack.bases, stack.stairways) == (self.bases, self.stairways)
        pairs = zip(stack.terrains, self.terrains, strict=False)
        return self if same and all(one is other for one, other in pairs) else stack

    def above(self, floor: int) -> list[int]:
        """Returns the floors over one, the nearest first."""
        return self.order[self.order.index(floor) + 1 :]

    def below(self, floor: int) -> list[int]:
        """Returns the floors under one, the nearest first."""
        return self.order[: self.order.index(floor)][::-1]

    def storey_of(self, level: float) -> int:
        """Returns the highest floor whose base is at or under a level, or else the lowest."""
        return next((floor for floor in reversed(self.order) if self.bases[floor] <= level), self.order[0])

    def stairs_on(self, floor: int) -> tuple[Rect, ...]:
        """Returns the squares of each stairway with an end on a floor. One can stand there, void or not."""
        return tuple(way.prop.footprint for way in self.stairways if floor in (way.floor, way.other_floor))

    def levels_in(self, floor: int, area: Rect) -> Grid:
        """Returns the level of the ground, or of a bridge's deck, on each square of an area on the map."""
        terrain = self.terrains[floor]
        levels = terrain.height[area.slices].astype(np.int64)
        bridged = np.flatnonzero(terrain.obstacle[area.slices] >= Obstacle.BRIDGE_PAVED_NS.value)
        if not len(bridged):
            return levels
        rows, columns = np.divmod(bridged, area.width)
        decks = zip((columns + area.x).tolist(), (rows + area.y).tolist(), strict=True)
        levels[rows, columns] = [deck_height(terrain, deck) for deck in decks]
        return levels

    def void_in(self, floor: int, area: Rect) -> Mask:
        """Marks the squares of an area that have no ground. Those off the map are not among them."""
        terrain = self.terrains[floor]
        void: Mask = window(terrain.surface, area, outside=0) == Surface.VOID.value
        return (
            void & (window(terrain.obstacle, area) < Obstacle.BRIDGE_PAVED_NS.value) if void.any() else void
        )

    def openings_in(self, floor: int, area: Rect) -> Mask:
        """Marks the void squares that are open to the floor below, and not closed by a roof on that one.

        Where both floors have a ceiling, it is one ceiling, and the upper floor's.
        """
        if floor not in self._below:
            return np.zeros((area.height, area.width), bool)
        void = self.void_in(floor, area)
        if not void.any():
            return void
        roofed = window(self.terrains[self._below[floor]].ceiling, area) == Ceiling.FULL.value
        if not roofed.any():
            return void
        return np.asarray(void & ~(roofed & (window(self.terrains[floor].ceiling, area) == 0)))

    def has_no_footing(self, floor: int, footprint: Rect) -> bool:
        """Says whether a footprint is wholly over the void, with no stairs to stand on."""
        surface = self.terrains[floor].surface
        if not self.bounds.encloses(footprint) or surface.item(footprint.y, footprint.x) != Surface.VOID:
            return False
        stairs = self.stairs_on(floor)
        return bool(self.void_in(floor, footprint).all()) and not any(map(footprint.overlaps, stairs))

    def is_open(self, floor: int, footprint: Rect) -> bool:
        """Says whether a whole footprint can pass between a floor and the one below it."""
        return bool(self.openings_in(floor, footprint).all())

    def open_to(self, floor: int, area: Rect) -> list[int]:
        """Returns the other floors that no floor shuts off from this one all over an area."""

        def has_opening(upper: int) -> bool:
            return bool(self.openings_in(upper, area.grown(1).clip(self.bounds)).any())

        below = self.below(floor)
        passed = list(takewhile(has_opening, [floor, *below][: len(below)]))
        return [*below[: len(passed)], *takewhile(has_opening, self.above(floor))]

    def floor_overhead(self, floor: int, footprint: Rect) -> int | None:
        """Returns the nearest floor above that closes any square of a footprint."""
        return next((upper for upper in self.above(floor) if not self.is_open(upper, footprint)), None)

    @cached_property
    def least_gap(self) -> float:
        """Holds a number of levels within which no ground comes to the edge of an opening above it."""
        gaps = [math.inf]
        for upper in self.order[1:]:
            openings = self.openings_in(upper, self.bounds)
            edges = dilated(openings) & ~openings
            if not edges.any():
                continue
            for _square in range(max(SPANS.values())):
                edges = dilated(edges)
            lowest = self.bases[upper] + int(self.terrains[upper].height[edges].min())
            gaps += [lowest - self._highest(lower, edges) for lower in self.below(upper)]
        return min(gaps)

    def _highest(self, floor: int, squares: Mask) -> int:
        """Returns a level that no ground on these squares is above. A deck's banks may lie anywhere."""
        terrain = self.terrains[floor]
        heights = terrain.height if IS_BRIDGE[terrain.obstacle[squares]].any() else terrain.height[squares]
        return self.bases[floor] + int(heights.max())
