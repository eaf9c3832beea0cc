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
from masume.core.model.layers import Grid, Mask, dilated
from masume.gui.render.art.fields import FloatField, Samples, blocks_of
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

    def points_near_any(self, discs: Grid) -> Mask:
        """Returns the points that are near any of some places. Each row has x, y and the reach."""
        xs, ys, reaches = discs.T
        rows, columns = np.abs(self.ys - ys) < reaches, np.abs(self.xs.T - xs) < reaches
        return np.asarray(rows.astype(np.float32) @ columns.T.astype(np.float32) > 0)

    def _enclosed(self, segments: Grid) -> Mask:
        """Returns the points that have an odd number of segments to their left."""
        rows, crossing = ((segments[:, 1] <= self.ys) != (segments[:, 3] <= self.ys)).nonzero()
        start_x, start_y, end_x, end_y = segments[crossing].T
        xs = start_x + (self.ys[rows, 0] - start_y) / (end_y - start_y) * (end_x - start_x)
        flips = np.zeros((self.shape[0], self.shape[1] + 1), bool)
        np.logical_xor.at(flips, (rows, np.searchsorted(self.xs[0], xs)), True)
        return np.logical_xor.accumulate(flips[:, :-1], axis=1)

    def between(self, places: ArrayLike, axis: int) -> tuple[Grid, FloatField]:
        """Returns the row or column before each place, and how far the place is towards the next."""
        steps = np.asarray(places) * self.per_square - 0.5
        whole = np.floor(steps)
        index = whole.astype(int) - (self.area.y, self.area.x)[axis] * self.per_square
        return np.minimum(np.maximum(index, 0), self.shape[axis] - 2), (steps - whole).astype(np.float32)

    def at(self, field: Grid, xs: ArrayLike, ys: ArrayLike) -> Any:
        """Returns the values of a field, or of each in a stack of fields, at some places."""
        (rows, below), (columns, right) = self.between(ys, 0), self.between(xs, 1)
        values, width = field.reshape(*field.shape[:-2], -1), self.shape[1]
        corners = rows * width + columns
        upper, lower = (
            values.take(left, -1) * (1 - right) + values.take(left + 1, -1) * right
            for left in (corners, corners + width)
        )
        return upper * (1 - below) + lower * below

    def enlarged(self, field: Grid, samples: Samples) -> FloatField:
        """Returns a field at finer samples."""
        area, points = samples.area, samples.per_square
        ys, xs = np.mgrid[area.y : area.bottom, area.x : area.right].reshape(2, -1)
        blocks = np.broadcast_to(self.enlarged_squares(field, xs, ys, points, 0), (len(xs), points, points))
        return blocks.reshape(area.height, area.width, points, points).swapaxes(1, 2).reshape(samples.shape)

    def enlarged_squares(self, field: Grid, xs: Grid, ys: Grid, points: int, rim: int) -> FloatField:
        """Returns, for each of some squares, a field at `points` across it and `rim` more all round.

        If it is the same at all of them, one value stands for all.
        """
        step = self.per_square
        blocks = blocks_of(np.ascontiguousarray(field, np.float32), step, step + 2, step - 1)
        near = blocks[ys - self.area.y - 1, xs - self.area.x - 1]
        if near.min() == near.max():
            return np.asarray(near[:1, :1, :1])
        weights = _enlarging_weights(points, rim)
        wide = near.reshape(-1, step + 2) @ weights.T
        return np.asarray(weights @ wide.reshape(len(near), step + 2, -1))

    def squares_near(self, chosen: Mask, area: Rect) -> Mask:
        """Returns the squares of an area that the chosen points have a bearing on."""
        near, step = dilated(chosen)[self.part(area)[1]], self.per_square
        rows = near.reshape(area.height, step, -1).any(axis=1)
        return np.asarray(rows.reshape(area.height, area.width, step).any(axis=2))


@lru_cache(maxsize=16)
def _enlarging_weights(points: int, rim: int) -> FloatField:
    """Returns how much a survey's points along a square, and one at each end, count at each finer point."""
    places = (np.arange(-rim, points + rim) + 0.5) / points * _PER_SQUARE + 0.5
    away = np.abs(places.clip(0, _PER_SQUARE + 1)[:, None] - np.arange(_PER_SQUARE + 2))
    return np.asarray(np.maximum(1 - away, 0), np.float32)


def _cells(start: float, end: float, gap: float) -> Grid:
    return np.arange(floor(start / gap), ceil(end / gap))


def _scattered_in(columns: Grid, rows: Grid, gap: float, salt: int, slack: float) -> tuple[Grid, Grid, Grid]:
    across, down = (
        0.5 + (slack and slack * (place_hashes(columns, rows, salt + axis) / 2**30 - 1))
        for axis in (101, 202)
    )
    return (columns + across) * gap, (rows + down) * gap, place_hashes(columns, rows, salt)


def scattered(
    area: Rect, gap: float, salt: int, reach: float = 0, slack: float = 0.5
) -> tuple[Grid, Grid, Grid]:
    """Returns x, y and a hash for each cell of the world, `gap` wide, that is within `reach` of an area."""
    columns = _cells(area.x - reach, area.right + reach, gap)
    rows = _cells(area.y - reach, area.bottom + reach, gap)
    return _scattered_in(np.tile(columns, len(rows)), rows.repeat(len(columns)), gap, salt, slack)


def scattered_over(
    survey: Survey, chosen: Mask, area: Rect, gap: float, salt: int, reach: float = 0, slack: float = 0.5
) -> tuple[Grid, Grid, Grid]:
    """Returns what `scattered` does, less most of the places on which no chosen point has a bearing."""
    columns = _cells(area.x - reach, area.right + reach, gap)
    rows = _cells(area.y - reach, area.bottom + reach, gap)
    for _step in range(1 + ceil(gap * slack * survey.per_square)):
        chosen = dilated(chosen)
    down, across = (
        survey.between((cells + 0.5) * gap, axis)[0] for axis, cells in enumerate((rows, columns))
    )
    near_rows, near_columns = chosen[down][:, across].nonzero()
    return _scattered_in(columns[near_columns], rows[near_rows], gap, salt, slack)


def luck_of(numbers: Grid, part: int = 0) -> Grid:
    """Returns one of three independent fractions that each hash holds. None depends on its lowest bits."""
    return np.asarray((numbers >> (7 + 8 * part) & 255) / 256)


def chosen_places(chosen: Mask, *columns: Grid) -> list[Any]:
    """Returns a row of plain numbers for each chosen place."""
    return list(zip(*(column[chosen].tolist() for column in columns), strict=True))
