"""Works out one number for each point of a part of the world, such as noise or the distance to a road."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QTransform

from masume.core.model.grid import Rect
from masume.gui.render.art.noise import place_hashes
from masume.gui.render.art.pen import SUN, AnyOutline, path_of

FloatField = NDArray[np.float32]
_B_SPLINE = np.array([[-1, 3, -3, 1], [3, -6, 3, 0], [-3, 0, 3, 0], [1, 4, 1, 0]]) / 6
_BLOCK = 64


def smoothstep(start: float, end: float, values: Any) -> Any:
    """Returns 0 at `start` and 1 at `end`, easing between them."""
    part = np.asarray(values - start) * (1 / (end - start))
    part = part.clip(0, 1, out=part if part.ndim else None)
    eased = part * -2
    eased += 3
    eased *= part
    eased *= part
    return eased


def banded(values: FloatField, tones: int, share: float = 0.4) -> FloatField:
    """Returns values that are `share` of the way to flat tones, like washes laid one over another."""
    scaled = values * tones
    whole = np.floor(scaled)
    scaled -= whole
    whole += smoothstep(0.42, 0.58, scaled)
    whole *= share / tones
    whole += values * (1 - share)
    return np.asarray(whole)


def wrapped(period: FloatField, top: int, left: int, shape: tuple[int, int]) -> FloatField:
    """Returns a new field of some `shape`, cut from one that repeats in both directions."""
    field, (rows, columns) = np.empty(shape, period.dtype), period.shape
    for y in range(-(top % rows), shape[0], rows):
        for x in range(-(left % columns), shape[1], columns):
            source = period[max(0, -y) : shape[0] - y, max(0, -x) : shape[1] - x]
            field[max(0, y) : y + rows, max(0, x) : x + columns] = source
    return field


def blocks_of(field: NDArray[Any], step: int, side: int, skip: int = 0) -> NDArray[Any]:
    """Returns a writable view of a field's square blocks, by row and column. They may overlap.

    They start `step` points apart, and the first starts `skip` points in from the corner.
    """
    down, across = field.strides
    rows, columns = ((length - skip - side) // step + 1 for length in field.shape)
    strides = down * step, across * step, down, across
    return np.ndarray((rows, columns, side, side), field.dtype, field.data, skip * (down + across), strides)


def blurred(values: FloatField, radius: int) -> FloatField:
    """Returns the mean of the values within `radius` points, taken twice, so it reaches twice as far."""
    if radius < 1:
        return values
    return blurred_inside(np.pad(values, 2 * radius, "edge"), radius)


def blurred_inside(values: FloatField, radius: int) -> FloatField:
    """Returns what `blurred` does, without a rim of twice the radius."""
    side, result = 2 * radius + 1, values
    for _pass in range(2):
        result = _window_sums(_window_sums(result, side).T, side).T
    return np.asarray(result * np.float32(1 / side**4))


def _window_sums(values: FloatField, side: int) -> FloatField:
    """Sums each run of `side` rows, in an order that does not depend on where the array starts."""
    count, start, run = len(values) - side + 1, 1, 2
    total = values[:count]
    while run <= side:
        values = values[: -(run // 2)] + values[run // 2 :]
        if side & run:
            total = total + values[start : start + count]
            start += run
        run *= 2
    return total


def as_bytes(values: ArrayLike) -> NDArray[np.uint8]:
    """Returns 0 for 0 or less, up to 255 for 1 or more."""
    scaled = np.asarray(np.multiply(values, 255, dtype=np.float32))
    scaled += 0.5
    return scaled.clip(0, 255, out=scaled).astype(np.uint8)


def point_noise(x: ArrayLike, y: ArrayLike, size: float, seed: int = 0) -> Any:
    """Returns smooth noise between 0 and 1 at any places, with blotches about `size` wide."""
    across, down = np.asarray(x) / size, np.asarray(y) / size
    column, row = np.floor(across), np.floor(down)
    right, below = smoothstep(0, 1, across - column), smoothstep(0, 1, down - row)
    (a, b), (c, d) = place_hashes(np.add.outer((0, 1), column), np.add.outer((0, 1), row)[:, None], seed)
    return ((a * (1 - right) + b * right) * (1 - below) + (c * (1 - right) + d * right) * below) / 2**31


def _spline_weights(places: NDArray[np.float64]) -> tuple[NDArray[np.int64], FloatField]:
    """Returns the lattice points near some places, and how much each counts at each place."""
    whole = np.floor(places)
    cells = np.arange(int(whole[0]) - 1, int(whole[-1]) + 3)
    weights = np.zeros((len(places), len(cells)), np.float32)
    firsts = np.arange(0, weights.size, len(cells)) + (whole - whole[0]).astype(np.intp)
    weights.put(firsts[:, None] + np.arange(4), np.vander(places - whole, 4) @ _B_SPLINE)
    return cells, weights


def _weighted(weights: FloatField, rows: FloatField) -> FloatField:
    """Returns `weights @ rows`, passing over most of the zeros that lie on either side of a spline."""
    if len(rows) <= _BLOCK // 2:
        return weights @ rows
    product = np.empty((len(weights), rows.shape[1]), np.float32)
    for top in range(0, len(weights), _BLOCK):
        block = weights[top : top + _BLOCK]
        used = slice(block[0].nonzero()[0][0], block[-1].nonzero()[0][-1] + 1)
        np.matmul(block[:, used], rows[used], out=product[top : top + _BLOCK])
    return product


def squares_under(path: QPainterPath) -> Rect:
    box = path.controlPointRect().toAlignedRect()
    return Rect(box.x(), box.y(), box.width(), box.height())


@dataclass(frozen=True)
class Samples:
    """Covers some squares with evenly spaced points. A field is an array with a number for each."""

    area: Rect
    per_square: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.area.height * self.per_square, self.area.width * self.per_square

    @cached_property
    def xs(self) -> NDArray[np.float64]:
        """Returns each column's place in the world, as one row."""
        return (np.arange(self.shape[1]) + self.area.x * self.per_square + 0.5)[None, :] / self.per_square

    @cached_property
    def ys(self) -> NDArray[np.float64]:
        """Returns each row's place in the world, as one column."""
        return (np.arange(self.shape[0]) + self.area.y * self.per_square + 0.5)[:, None] / self.per_square

    def cloud(
        self, size: float, seed: int, octaves: int = 4, stretch: float = 1, period: int = 0
    ) -> FloatField:
        """Returns noise about 0.5, with blotches `size` wide. It repeats every `period` squares, if given."""
        total = np.full(self.shape, 0.5, np.float32)
        for octave in range(octaves):
            wide, tall = size * stretch / 2.03**octave, size / 2.03**octave
            if period:
                wide, tall = (period / max(1, round(period / side)) for side in (wide, tall))
            columns, across = _spline_weights(self.xs[0] / wide + octave * 0.37)
            rows, down = _spline_weights(self.ys[:, 0] / tall + octave * 0.37)
            if period:
                columns, rows = columns % round(period / wide), rows % round(period / tall)
            lattice = place_hashes(columns[None, :], rows[:, None], seed * 9 + octave) / 2**31 - 0.5
            total += _weighted(down, _weighted(across, (lattice.T * 0.58**octave).astype(np.float32, "C")).T)
        return total

    def mask(self, outline: AnyOutline) -> FloatField:
        """Returns 1 inside an outline and 0 outside it, with a smooth edge."""
        rows, columns = self.shape
        image = QImage(columns, rows, QImage.Format.Format_Alpha8)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            scale = self.per_square
            frame = QTransform(scale, 0, 0, scale, -self.area.x * scale, -self.area.y * scale)
            painter.fillPath(frame.map(path_of(outline)), Qt.GlobalColor.black)
        cover = np.frombuffer(image.constBits(), np.uint8).reshape(rows, -1)[:, :columns]
        return np.asarray(cover * np.float32(1 / 255))

    def part(self, area: Rect) -> tuple["Samples", tuple[slice, slice]]:
        """Returns the points that lie in an area, and where they are in a field."""
        shared = area.clip(self.area)
        points = Rect(*(side * self.per_square for side in shared.moved(-self.area.x, -self.area.y)))
        return Samples(shared, self.per_square), points.slices

    def hillshade(self, heights: FloatField) -> FloatField:
        """Returns a field that is positive on slopes that face the light."""
        down, across = np.gradient(heights, axis=(-2, -1))
        across *= SUN[0] * self.per_square
        down *= SUN[1] * self.per_square
        across += down
        return np.asarray(across, np.float32)

    def onto(self, other: "Samples", field: NDArray[Any]) -> FloatField:
        """Returns a field at the points of `other`, whose area must lie within this one's."""
        from PIL import Image

        within = other.area.moved(-self.area.x, -self.area.y)
        left, top, width, height = (side * self.per_square for side in within)
        if other.per_square == self.per_square:
            return np.asarray(field[top : top + height, left : left + width], np.float32)
        image = Image.fromarray(np.ascontiguousarray(field, np.float32))
        box = (left, top, left + width, top + height)
        return np.asarray(image.resize(other.shape[::-1], Image.Resampling.BILINEAR, box))
