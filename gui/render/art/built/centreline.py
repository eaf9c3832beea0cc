"""Finds places along and beside a line, so that planks and stones can follow any curve."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby, pairwise
from math import atan2, ceil, degrees, dist, hypot

import numpy as np

from masume.core.model.grid import Rect, Spot

_SMOOTHING = 0.12
"""A heading is taken between the places this far before and after, which rounds off slight corners."""
_STEP = 0.2


class Centreline:
    """Measures a line of points. Beyond its ends it runs straight on."""

    def __init__(self, points: Iterable[Sequence[float]]) -> None:
        self.points = [(float(x), float(y)) for (x, y), _repeats in groupby(points)]
        self.distances = [0.0, *accumulate(dist(a, b) for a, b in pairwise(self.points))]
        self.length = self.distances[-1]
        self._straight: Spot | None = None
        """A line of two points has one direction. Most lines are such, and are measured more quickly."""
        if len(self.points) == 2:
            self._straight = self._direction(0)

    def _point(self, distance: float) -> Spot:
        points, distances = self.points, self.distances
        index = bisect_right(distances, distance, 1, len(points) - 1)
        (x, y), (far_x, far_y), start = points[index - 1], points[index], distances[index - 1]
        part = (distance - start) / (distances[index] - start)
        return x + (far_x - x) * part, y + (far_y - y) * part

    def _direction(self, distance: float) -> Spot:
        (ax, ay), (bx, by) = self._point(distance - _SMOOTHING), self._point(distance + _SMOOTHING)
        length = hypot(bx - ax, by - ay) or 1
        return (bx - ax) / length, (by - ay) / length

    def at(self, distance: float, side: float = 0) -> Spot:
        """Returns the place so far along the line, and `side` to its right."""
        if self._straight:
            (x, y), (dx, dy) = self.points[0], self._straight
            return x + dx * distance - dy * side, y + dy * distance + dx * side
        x, y = self._point(distance)
        if not side:
            return x, y
        dx, dy = self._direction(distance)
        return x - dy * side, y + dx * side

    def heading(self, distance: float) -> float:
        """Returns the way that the line runs, in degrees."""
        dx, dy = self._direction(distance)
        return degrees(atan2(dy, dx))

    def beside(self, start: float, end: float, side: float = 0) -> list[Spot]:
        """Returns the line that runs `side` to the right of a stretch."""
        steps = 1 if self._straight else max(1, ceil(abs(end - start) / _STEP))
        return [self.at(start + (end - start) * step / steps, side) for step in range(steps + 1)]

    def band(self, start: float, end: float, left: float, right: float) -> list[Spot]:
        """Returns the outline of a stretch, between two distances to its right."""
        return self.beside(start, end, left) + self.beside(end, start, right)

    def spaced(self, gap: float, inset: float = 0) -> list[float]:
        """Returns even distances about `gap` apart, which stop `inset` short of each end."""
        span = max(self.length - 2 * inset, 0)
        count = max(1, round(span / gap))
        return [(self.length - span) / 2 + span * step / count for step in range(count + 1)]

    def within(self, distances: Sequence[float], area: Rect) -> list[int]:
        """Returns the indexes of those distances at which the line is inside an area."""
        xs, ys = (np.interp(distances, self.distances, part) for part in zip(*self.points, strict=True))
        inside = (area.x <= xs) & (xs <= area.right) & (area.y <= ys) & (ys <= area.bottom)
        return [int(index) for index in np.flatnonzero(inside)]
