"""Follows the middle of a road or a river, so that strokes can run along it."""

from collections.abc import Hashable
from math import ceil

import numpy as np
import shapely
from numpy.typing import ArrayLike
from PySide6.QtGui import QPainterPath

from masume.core.model.grid import Rect
from masume.core.model.layers import Grid
from masume.core.model.shapes import Shape
from masume.gui.render.art.land.survey import scattered
from masume.gui.render.art.pen import LINE, PenFunction, path_of
from masume.gui.render.art.scene_canvas import SceneCanvas

_BLOCK = 4
"""The marks along a course are drawn and cached in blocks of this many squares across."""
_MARK_GAP = 0.3


class Course:
    """Measures along a shape's line. Marks start from places in the world, not from the line's start."""

    def __init__(self, shape: Shape) -> None:
        self.line, self.half, self.length = shape.line, shape.width / 2, shape.line.length
        self._spots = shapely.get_coordinates(shape.line) @ np.array([1, 1j])
        self._gone = np.concatenate([[0], np.abs(np.diff(self._spots)).cumsum()])

    def _at(self, along: Grid) -> Grid:
        return np.asarray(np.interp(along, self._gone, self._spots))

    def heading(self, along: Grid) -> Grid:
        """Returns the way that it runs, as complex numbers of length 1."""
        ahead = self._at(along + 0.25) - self._at(along - 0.25)
        return np.asarray(ahead / (np.abs(ahead) + 1e-9))

    def beside(self, along: Grid, side: Grid) -> Grid:
        """Returns places so far along and so far to the right, as complex numbers."""
        return np.asarray(self._at(along) + self.heading(along) * 1j * side)

    def places(self, block: Rect, gap: float, salt: int, share: float) -> tuple[Grid, Grid, Grid]:
        """Returns places about `gap` apart in a block, within `share` of the width.

        Each has how far along it is, how far to the right, and a hash.
        """
        xs, ys, numbers = scattered(block, gap, salt)
        marks = np.linspace(0, self.length, ceil(self.length / _MARK_GAP) + 1)
        away, reach = self._at(marks) - complex(block.x, block.y), self.half + gap + _MARK_GAP
        across, down = np.abs(away.real - block.width / 2), np.abs(away.imag - block.height / 2)
        marks = marks[(across < block.width / 2 + reach) & (down < block.height / 2 + reach)]
        if not len(marks):
            return marks, marks, numbers[:0]
        along = marks[np.abs((xs + 1j * ys)[:, None] - self._at(marks)).argmin(1)]
        along += ((xs + 1j * ys - self._at(along)) * self.heading(along).conj()).real
        offsets = xs + 1j * ys - self._at(along)
        chosen = (np.abs(offsets) < self.half * share) & (along > 0) & (along < self.length)
        chosen &= (xs >= block.x) & (xs < block.right) & (ys >= block.y) & (ys < block.bottom)
        return along[chosen], (offsets * self.heading(along).conj()).imag[chosen], numbers[chosen]


def paths_of(outlines: Grid) -> list[QPainterPath]:
    """Returns a closed path for each row of complex numbers."""
    return [path_of(outline) for outline in np.stack([outlines.real, outlines.imag], -1).tolist()]


def tapered(curves: Grid, weights: ArrayLike) -> list[QPainterPath]:
    """Returns a brush stroke, pointed at both ends, along each row of complex numbers."""
    count, middle = curves.shape[1], curves[:, 1:-1]
    aside = (curves[:, 2:] - curves[:, :-2]) * 1j
    half = np.sin(np.arange(1, count - 1) * np.pi / (count - 1)) * np.reshape(weights, (-1, 1)) * LINE / 2
    aside *= half / (np.abs(aside) + 1e-9)
    return paths_of(np.hstack([curves[:, :1], middle + aside, curves[:, -1:], (middle - aside)[:, ::-1]]))


def place_along(
    canvas: SceneCanvas, draw: PenFunction, shape: Shape, reach: float, *arguments: Hashable
) -> None:
    """Draws `draw(pen, shape, block, *arguments)` for each block whose marks, so far-reaching, may show."""
    # Paint elsewhere on the shape must not make its marks be drawn again.
    shape = shape.with_paint(frozenset()) if shape.painted_over else shape
    near = canvas.shown.grown(int(reach) + 1).clip(shape.area)
    for column, row in () if near.empty else near.tiles(_BLOCK):
        block = Rect(column * _BLOCK, row * _BLOCK, _BLOCK, _BLOCK)
        if shape.line.distance(shapely.box(block.x, block.y, block.right, block.bottom)) < shape.width / 2:
            canvas.place(draw, (0, 0), shape, block, *arguments)
