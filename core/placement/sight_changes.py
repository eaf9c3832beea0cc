"""This module says which lines of sight a change can affect, so that no other is tested again."""

from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np

from masume.core.model.cells import moved_to
from masume.core.model.edited import changed_ids
from masume.core.model.grid import UNIT, Point, Rect
from masume.core.model.layers import Mask, Terrain
from masume.core.model.walls import Wall
from masume.core.placement.ground import IS_BRIDGE
from masume.core.placement.wall_index import SegmentEnds, is_terrain_wall

_MOST_WALLS = 8
"""With more changed walls than this, nothing is taken over."""


class SightChange:
    """This is the difference between two states of one floor, as far as sight and light depend on it."""

    def __init__(
        self, walls: tuple[Mapping[str, Wall], Mapping[str, Wall]], terrain: tuple[Terrain, Terrain]
    ) -> None:
        """Each pair holds the earlier state, and then the later."""
        self._walls, self._terrain = walls, terrain

    @cached_property
    def ground(self) -> Rect | None:
        """Holds the rectangle round the squares that have changed."""
        return self._terrain[0].changed_area(self._terrain[1], ("obstacle", "ceiling", "height"))

    @cached_property
    def keeps_levels(self) -> bool:
        """Says whether every height, deck and ceiling is as it was."""
        if self.ground is None:
            return True
        has_decks = any(IS_BRIDGE[each.obstacle[self.ground.slices]].any() for each in self._terrain)
        return not (has_decks or self._terrain[0].changed_area(self._terrain[1], ("ceiling", "height")))

    @cached_property
    def _changed_walls(self) -> list[tuple[Wall | None, Wall | None]]:
        before, after = self._walls
        return [(before.get(key), after.get(key)) for key in changed_ids(before, after)]

    @property
    def is_small(self) -> bool:
        return len(self._changed_walls) <= _MOST_WALLS

    def walls_near(self, area: Rect) -> list[Wall]:
        """Returns the changed walls that may touch an area, each as it was and as it is."""
        return [wall for pair in self._changed_walls for wall in pair if wall and wall.area.overlaps(area)]

    def only_swings_near(self, area: Rect) -> bool:
        """Says whether each changed wall that may touch an area is a door or a window, still in its place."""
        return all(
            old and new and old.opens and new.opens and old.points == new.points
            for old, new in self._changed_walls
            if any(wall and wall.area.overlaps(area) for wall in (old, new))
        )


def hindering_ends(walls: list[Wall]) -> SegmentEnds:
    """Returns the segments of those of the walls that bear on sight."""
    hindering = (wall for wall in walls if wall.stops_sight or is_terrain_wall(wall))
    ends = [(*a, *b) for wall in hindering for a, b, _wall in wall.segments()]
    return np.array(ends, np.int64).reshape(-1, 4)


def lines_touching(eye: Point, ends: SegmentEnds, area: Rect) -> Mask:
    """Marks the squares of an area whose line from the eye may touch one of the segments."""
    x = np.arange(area.x, area.right) * UNIT + UNIT // 2 - eye[0]
    y = np.arange(area.y, area.bottom)[:, None] * UNIT + UNIT // 2 - eye[1]
    touching = np.zeros((area.height, area.width), bool)
    for ax, ay, bx, by in (ends - eye * 2).tolist():
        turn = ax * by - ay * bx
        if turn == 0:
            touching |= (ax * bx + ay * by <= 0) | (ax * y == ay * x)
        else:
            side_a, side_b = (ax * y - ay * x) * np.sign(turn), (x * by - y * bx) * np.sign(turn)
            touching |= (side_a >= 0) & (side_b >= 0) & (side_a + side_b >= abs(turn))
    return touching


def lines_touching_squares(eye: Point, squares: Rect, area: Rect) -> Mask:
    """Marks the squares of an area whose line from the eye may touch a rectangle of squares."""
    left, top, right, bottom = (side * UNIT for side in (*squares[:2], squares.right, squares.bottom))
    corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]
    sides = np.array([(*start, *end) for start, end in pairwise(corners)], np.int64)
    return lines_touching(eye, sides, area) | moved_to(
        np.ones((squares.height, squares.width), bool), squares, area
    )


def is_screened(point: Point, ends: SegmentEnds, blockers: SegmentEnds) -> bool:
    """Says whether each segment lies wholly behind one of the blockers, as seen from a point."""
    ax, ay, bx, by = (blockers - point * 2).T
    turn = ax * by - ay * bx
    x, y = (ends - point * 2).reshape(-1, 2, 2, 1).transpose(2, 0, 1, 3)
    side_a, side_b = (ax * y - ay * x) * np.sign(turn), (x * by - y * bx) * np.sign(turn)
    behind = (side_a > 0) & (side_b > 0) & (side_a + side_b > np.abs(turn))
    return bool(behind.all(axis=1).any(axis=1).all())
