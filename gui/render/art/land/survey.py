"""Measures the land at a few points a square. Shapes and painted squares both become distances to an edge.

A distance is negative inside. Each value depends only on what is near its point, so chunks meet exactly.
"""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil, floor
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from masume.core.model.grid import Rect, Spot
from masume.core.model.layers import Grid, Mask, extent
from masume.gui.render.art.fields import FloatField, Samples
from masume.gui.render.art.noise import place_hashes
from masume.gui.render.scene import MARGIN

FAR = 1.4
"""The distance to the edge of painted squares is known up to this far."""

_PER_SQUARE = 6
_SEGMENTS_AT_ONCE = 12
_LEAST_SHARE = 0.74
"""However few its neighbours, a painted square has this share of the ground at its own centre."""


@lru_cache(maxsize=64)
def _spline_weights(points: int, squares: int) -> Grid:
    """Returns how much each square of the terrain counts at each point, along one side of a survey."""
    away = np.abs((np.arange(points)[:, None] + 0.5) / _PER_SQUARE - (1.5 - MARGIN + np.arange(squares)))
    far, near = np.maximum(2 - away, 0), np.maximum(1 - away, 0)
    return np.asarray((far**3 - 4 * near**3) / 6)


def _at_centres(grid: Grid) -> Grid:
    """Returns what the smooth surface through a grid comes to at the centre of each square."""
    for _axis in range(2):
        padded = np.concatenate([grid[:1], grid, grid[-1:]])
        grid = ((padded[:-2] + 4 * grid + padded[2:]) / 6).T
    return grid


def _segments(geometry: shapely.Geometry) -> Grid:
    """Returns the start's x and y and the end's x and y for each straight piece of the lines or edges."""
    lines = shapely.boundary(geometry) if shapely.get_dimensions(geometry) == 2 else geometry
    spots, owners = shapely.get_coordinates(shapely.get_parts(lines), return_index=True)
    return np.asarray(np.hstack([spots[:-1], spots[1:]])[owners[:-1] == owners[1:]])


@dataclass(frozen=True)
class Survey(Samples):
    """Covers a scene's area, and one square more all round."""

    @staticmethod
    def of(area: Rect) -> "Survey":
        return Survey(area.grown(1), _PER_SQUARE)

    def filled(self, value: float) -> FloatField:
        return np.full(self.shape, value, np.float32)

    def stepped(self, grid: Grid) -> Grid:
        """Returns the value of the square that each point is in. The grid has the shape of the terrain."""
        inner = slice(MARGIN - 1, 1 - MARGIN)
        return grid[inner, inner].repeat(self.per_square, 0).repeat(self.per_square, 1)

    def smoothed(self, grid: Grid) -> FloatField:
        """Returns a smooth surface through a grid that has the shape of the terrain."""
        down, across = (_spline_weights(*sizes) for sizes in zip(self.shape, grid.shape, strict=True))
        return np.asarray(down @ grid @ across.T, np.float32)

    def distance_to_squares(self, mask: Mask) -> FloatField:
        """Returns the distance to a curve round some squares. It cuts their corners, but none's centre."""
        weights = mask.astype(float)
        shares = _at_centres(weights)
        lacking = np.where(
            mask, np.maximum(_LEAST_SHARE - shares, 0), np.minimum(1 - _LEAST_SHARE - shares, 0)
        )
        outside = np.clip(0.5 - self.smoothed(weights + 1.9 * lacking), -0.5, 0.5)
        return np.asarray(outside * (1.3 + (8 * FAR - 5.2) * outside * outside))

    def distance_to(self, geometry: shapely.Geometry, limit: float = FAR) -> FloatField:
        """Returns the distance to a line or to a polygon's edge, up to `limit`."""
        segments, nearest = _segments(geometry), self.filled(limit * limit)
        starts, ends = segments[:, :2], segments[:, 2:]
        boxes = np.hstack([np.minimum(starts, ends) - limit, np.maximum(starts, ends) + limit])
        boxes = (boxes - (self.area.x, self.area.y) * 2) * self.per_square
        near = np.flatnonzero((boxes[:, 2:] > 0).all(1) & (boxes[:, :2] < self.shape[::-1]).all(1))
        for first in range(0, len(near), _SEGMENTS_AT_ONCE):
            run = near[first : first + _SEGMENTS_AT_ONCE]
            left, top = boxes[run, :2].min(0).clip(0).astype(int)
            right, bottom = boxes[run, 2:].max(0).astype(int) + 1
            start_x, start_y, end_x, end_y = segments[run].T[..., None, None]
            xs = (self.xs[:, left:right] - start_x).astype(np.float32)
            ys = (self.ys[top:bottom] - start_y).astype(np.float32)
            dx, dy = (end_x - start_x).astype(np.float32), (end_y - start_y).astype(np.float32)
            along = ((xs * dx + ys * dy) / (dx * dx + dy * dy + 1e-12)).clip(0, 1)
            squared = ((xs - along * dx) ** 2 + (ys - along * dy) ** 2).min(0)
            np.minimum(nearest[top:bottom, left:right], squared, out=nearest[top:bottom, left:right])
        distance = np.sqrt(nearest)
        if shapely.get_dimensions(geometry) == 2:
            distance[self._enclosed(segments)] *= -1
        return distance

    def points_near(self, centre: Spot, reach: float) -> tuple[slice, slice]:
        """Returns where, in a field, the points are that lie within `reach` of a place across and down."""
        across, down = (
            slice(*(max(0, round((middle + side - start) * self.per_square)) for side in (-reach, reach)))
            for middle, start in zip(centre, self.area[:2], strict=True)
        )
        return down, across

    def _enclosed(self, segments: Grid) -> Mask:
        """Returns the points that have an odd number of segments to their left."""
        rows, crossing = ((segments[:, 1] <= self.ys) != (segments[:, 3] <= self.ys)).nonzero()
        start_x, start_y, end_x, end_y = segments[crossing].T
        xs = start_x + (self.ys[rows, 0] - start_y) / (end_y - start_y) * (end_x - start_x)
        flips = np.zeros((self.shape[0], self.shape[1] + 1), bool)
        np.logical_xor.at(flips, (rows, np.searchsorted(self.xs[0], xs)), True)
        return np.logical_xor.accumulate(flips[:, :-1], axis=1)

    def _between(self, places: ArrayLike, axis: int) -> tuple[Grid, FloatField]:
        """Returns the row or column before each place, and how far the place is towards the next."""
        steps = np.asarray(places) * self.per_square - 0.5
        whole = np.floor(steps)
        index = whole.astype(int) - (self.area.y, self.area.x)[axis] * self.per_square
        return np.minimum(np.maximum(index, 0), self.shape[axis] - 2), (steps - whole).astype(np.float32)

    def at(self, field: Grid, xs: ArrayLike, ys: ArrayLike) -> Any:
        """Returns a field's values at some places."""
        (rows, below), (columns, right) = self._between(ys, 0), self._between(xs, 1)
        upper, lower = (
            field[row, columns] * (1 - right) + field[row, columns + 1] * right for row in (rows, rows + 1)
        )
        return upper * (1 - below) + lower * below

    def enlarged(self, field: Grid, samples: Samples) -> FloatField:
        """Returns a field at finer samples. If it is the same at all of them, one value stands for all."""
        (rows, below), (columns, right) = _places_of(samples, self)
        part = field[rows[0] : rows[-1] + 2].astype(np.float32)
        if (used := part[:, columns[0] : columns[-1] + 2]).min() == used.max():
            return used[:1, :1]
        wide = part.take(columns, 1) * (1 - right) + part.take(columns + 1, 1) * right
        large = np.diff(wide, axis=0).take(rows - rows[0], 0)
        large *= below[:, None]
        large += wide.take(rows - rows[0], 0)
        return np.asarray(large)

    def around(self, chosen: Mask) -> Rect | None:
        """Returns the squares that the chosen points have a bearing on."""
        if not (points := extent(chosen)):
            return None
        left, top = ((side - 1) // self.per_square for side in (points.x, points.y))
        right, bottom = (side // self.per_square + 1 for side in (points.right, points.bottom))
        return Rect(self.area.x + left, self.area.y + top, right - left, bottom - top)


@lru_cache(maxsize=16)
def _places_of(samples: Samples, survey: Survey) -> tuple[tuple[Grid, FloatField], tuple[Grid, FloatField]]:
    return survey._between(samples.ys[:, 0], 0), survey._between(samples.xs[0], 1)


def scattered(
    area: Rect, gap: float, salt: int, reach: float = 0, slack: float = 0.5
) -> tuple[Grid, Grid, Grid]:
    """Returns x, y and a hash for each cell of the world, `gap` wide, that is within `reach` of an area."""
    columns = np.arange(floor((area.x - reach) / gap), ceil((area.right + reach) / gap))
    rows = np.arange(floor((area.y - reach) / gap), ceil((area.bottom + reach) / gap))
    columns, rows = np.tile(columns, len(rows)), rows.repeat(len(columns))
    across, down = (
        0.5 + (slack and slack * (place_hashes(columns, rows, salt + axis) / 2**30 - 1))
        for axis in (101, 202)
    )
    return (columns + across) * gap, (rows + down) * gap, place_hashes(columns, rows, salt)


def luck_of(numbers: Grid, part: int = 0) -> Grid:
    """Returns one of three independent fractions that each hash holds. None depends on its lowest bits."""
    return np.asarray((numbers >> (7 + 8 * part) & 255) / 256)


def chosen_places(chosen: Mask, *columns: Grid) -> list[Any]:
    """Returns a row of plain numbers for each chosen place."""
    return list(zip(*(column[chosen].tolist() for column in columns), strict=True))
