"""This module finds the stretches of a line that show on explored ground."""

from functools import cached_property
from math import ceil
from typing import NamedTuple

import numpy as np
import shapely

from masume.core.model.curves import Spots
from masume.core.model.grid import Rect
from masume.core.model.layers import Grid, Mask

HAIR = 0.01
_INSET = 1e-6
SHORTEST = 0.05
"""Where only a corner or a round end shows, so much of the line is still kept."""


class ShownStretch(NamedTuple):
    """A line shows between these two distances along it."""

    start: float
    end: float


class ExploredGround:
    """This class holds the explored squares of an area. No square outside the area is explored."""

    def __init__(self, squares: Mask, area: Rect) -> None:
        self.squares, self.area = squares, area
        self._sums = np.zeros((area.height + 1, area.width + 1), np.intp)
        self._sums[1:, 1:] = squares.cumsum(axis=0).cumsum(axis=1)

    @cached_property
    def _runs(self) -> shapely.STRtree:
        rows, columns = np.nonzero(np.diff(self.squares, axis=1, prepend=False, append=False))
        xs, ys = columns + self.area.x, rows[::2] + self.area.y
        return shapely.STRtree(shapely.box(xs[::2], ys, xs[1::2], ys + 1))

    def count(self, low: Grid, high: Grid) -> tuple[Grid, Grid]:
        """Returns how many explored squares, and how many in all, each box reaches into."""
        low, high = np.floor(low).astype(np.intp), np.floor(high).astype(np.intp) + 1
        first, last = ((each - self.area[:2]).clip(0, self.area[2:]) for each in (low, high))
        left, top, right, bottom, sums = first[..., 0], first[..., 1], last[..., 0], last[..., 1], self._sums
        found = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        return found, (high - low).prod(axis=-1)

    def within(self, polygons: Grid) -> tuple[Grid, Grid]:
        """Returns the explored parts of some polygons, and the number of the polygon that each is of."""
        owners, runs = self._runs.query(polygons, predicate="intersects")
        parts = shapely.intersection(polygons[owners], self._runs.geometries[runs])
        real = shapely.area(parts) > HAIR**4
        return parts[real], owners[real]


def shown_stretches(
    points: Spots, ground: ExploredGround, sides: tuple[float, float], least_gap: float
) -> list[ShownStretch]:
    """Returns the stretches beside which, between two distances to the right, some ground is explored.

    A gap of less than `least_gap` counts as shown.
    """
    steps = np.diff(points, axis=0)
    lengths = np.hypot(*steps.T)
    headings, gone = steps / lengths[:, None], np.r_[0, lengths.cumsum()]
    # Ground that only touches the outermost lane shows nothing.
    offsets = np.linspace(sides[0] + _INSET, sides[1] - _INSET, 2 + ceil(sides[1] - sides[0]))
    lanes = points + _mitres(points, headings) * offsets[:, None, None]
    low, high = np.minimum(lanes[:, :-1], lanes[:, 1:]), np.maximum(lanes[:, :-1], lanes[:, 1:])
    # Most steps are settled by counting squares: a whole lane beside them is explored, or nothing is.
    whole = np.equal(*ground.count(low, high)).any(axis=0)
    doubtful = np.flatnonzero(~whole & (ground.count(low.min(axis=0), high.max(axis=0))[0] > 0))
    starts, ends = [gone[:-1][whole]], [gone[1:][whole]]
    if len(doubtful):
        corners = np.stack([lanes[side, doubtful + end] for side in (0, -1) for end in (0, 1)], axis=1)
        parts, owners = ground.within(np.asarray(shapely.convex_hull(shapely.linestrings(corners))))
        spots, numbers = shapely.get_coordinates(parts, return_index=True)
        step = doubtful[owners]
        along = ((spots - points[step[numbers]]) * headings[step[numbers]]).sum(axis=1)
        first, last = lengths[step] - SHORTEST, np.full(len(step), SHORTEST)
        np.minimum.at(first, numbers, along)
        np.maximum.at(last, numbers, along)
        starts.append(gone[step] + first.clip(0))
        ends.append(gone[step] + np.minimum(last, lengths[step]))
    return _merged(np.concatenate(starts), np.concatenate(ends), least_gap)


def _mitres(points: Spots, headings: Spots) -> Spots:
    """Returns, for each point, the step that takes it one square to the right of both its neighbours."""
    before = np.vstack([headings[-1:] if is_ring(points) else headings[:1], headings])
    after = np.vstack([headings, headings[:1] if is_ring(points) else headings[-1:]])
    shrinking = np.maximum(1 + (before * after).sum(axis=1), 0.5)
    return np.asarray((before + after)[:, ::-1] * (-1, 1) / shrinking[:, None])


def _merged(starts: Grid, ends: Grid, least_gap: float) -> list[ShownStretch]:
    if not len(starts):
        return []
    order = starts.argsort()
    starts, ends = starts[order], np.maximum.accumulate(ends[order])
    gaps = starts[1:] - ends[:-1] >= least_gap
    return list(map(ShownStretch, starts[np.r_[True, gaps]].tolist(), ends[np.r_[gaps, True]].tolist()))


def is_ring(points: Spots) -> bool:
    return bool((points[0] == points[-1]).all())


def between(points: Spots, start: float, end: float) -> Spots:
    """Returns the points of a stretch of a line."""
    gone = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()]
    stations = np.r_[start, gone[(gone > start + HAIR) & (gone < end - HAIR)], end]
    return np.stack([np.interp(stations, gone, column) for column in points.T], axis=1)
