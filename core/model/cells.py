"""A square has 8 × 8 cells, the bits of one number, for the fine edges of sight and light."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from masume.core.model.grid import Rect
from masume.core.model.layers import Grid, Mask

Bits = NDArray[np.uint64]
"""One number a square. Bit `8 * row + column` stands for a cell, counted from the top left."""

FINE = 8
WHOLE = np.uint64(2**64 - 1)


def whole(squares: Mask) -> Bits:
    return np.asarray(squares * WHOLE, np.uint64)


def packed(cells: Mask) -> Bits:
    """Packs an array whose last two axes are the rows and columns of a square's cells."""
    octets = np.packbits(cells.reshape(*cells.shape[:-2], FINE * FINE), axis=-1, bitorder="little")
    return octets.view("<u8")[..., 0]


def spread(bits: Bits, side: int, wholly: bool = False) -> Mask:
    """Returns the cells as a picture of `side` pixels a square, a power of two.

    A pixel that spans several cells is true if any of them is or, with `wholly`, if all are.
    """
    height, width = bits.shape
    if side >= FINE:
        octets = np.ascontiguousarray(bits, "<u8").view(np.uint8).reshape(height, width, FINE)
        rows = np.ascontiguousarray(octets.transpose(0, 2, 1)).reshape(height * FINE, width)
        cells = np.unpackbits(rows, axis=1, bitorder="little").view(bool)
        return cells if side == FINE else cells.repeat(side // FINE, 0).repeat(side // FINE, 1)
    span, pixels = FINE // side, np.empty((height * side, width * side), bool)
    block = sum((2**span - 1) << FINE * row for row in range(span))
    for row, column in np.ndindex(side, side):
        part = np.uint64(block << span * (FINE * row + column))
        pixels[row::side, column::side] = bits & part == part if wholly else bits & part != 0
    return pixels


def moved_to(grid: Grid, own: Rect, area: Rect) -> Grid:
    """Returns what an array that lies over `own` holds over `area`: zero where it does not reach."""
    x, y = area.x - own.x, area.y - own.y
    shared = grid[max(y, 0) : max(y + area.height, 0), max(x, 0) : max(x + area.width, 0)]
    if shared.shape == (area.height, area.width):
        return shared
    result, top, left = np.zeros((area.height, area.width), grid.dtype), max(-y, 0), max(-x, 0)
    result[top : top + shared.shape[0], left : left + shared.shape[1]] = shared
    return result


@dataclass(frozen=True, eq=False)
class VisibilityMask:
    """A mask marks where sight or light reaches. The rules count `squares`, and `cells` are what is drawn."""

    area: Rect
    squares: Mask
    cells: Bits

    @staticmethod
    def of(area: Rect, squares: Mask | None = None) -> VisibilityMask:
        """Returns a mask of whole squares: all of the area, unless they are given."""
        squares = np.ones((area.height, area.width), bool) if squares is None else squares
        return VisibilityMask(area, squares, whole(squares))

    def over(self, area: Rect) -> VisibilityMask:
        """Returns the mask cut down or padded to another rectangle."""
        if area == self.area:
            return self
        return VisibilityMask(
            area, moved_to(self.squares, self.area, area), moved_to(self.cells, self.area, area)
        )

    def touches(self, area: Rect) -> bool:
        """Says whether any square of a rectangle is among its own."""
        x, y = area.x - self.area.x, area.y - self.area.y
        if area.width == area.height == 1:
            return 0 <= x < self.area.width and 0 <= y < self.area.height and bool(self.squares.item(y, x))
        return bool(
            self.squares[max(y, 0) : max(y + area.height, 0), max(x, 0) : max(x + area.width, 0)].any()
        )

    def reaches_each(self, sides: Grid) -> Mask:
        """Says of many rectangles at once whether it has a square or a cell there.

        The four rows of `sides` hold their left, top, right and bottom sides, as a `Rect` counts them.
        """
        x, y, width, height = self.area
        left, top, right, bottom = np.clip(sides.T - (x, y, x, y), 0, (width, height, width, height)).T
        counts = self._counts_up_to
        return np.asarray(
            counts[bottom, right] - counts[top, right] > counts[bottom, left] - counts[top, left]
        )

    @cached_property
    def _counts_up_to(self) -> Grid:
        """Holds, for each corner of a square, how many squares it reaches above that and to its left."""
        counts = np.zeros((self.area.height + 1, self.area.width + 1), np.int32)
        counts[1:, 1:] = self.squares | (self.cells != 0)
        return counts.cumsum(axis=0, dtype=np.int32).cumsum(axis=1, dtype=np.int32)

    def __or__(self, other: VisibilityMask) -> VisibilityMask:
        area = self.area.union(other.area)
        one, other = self.over(area), other.over(area)
        return VisibilityMask(area, one.squares | other.squares, one.cells | other.cells)

    def __and__(self, other: VisibilityMask) -> VisibilityMask:
        """Returns what is in both, over this one's own rectangle."""
        other = other.over(self.area)
        return VisibilityMask(self.area, self.squares & other.squares, self.cells & other.cells)

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, VisibilityMask)
            and self.area == other.area
            and np.array_equal(self.squares, other.squares)
            and np.array_equal(self.cells, other.cells)
        )
