"""Lays soft colours on some squares of a scene. They are worked out at no more points than the eye needs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QRegion

from masume.core.model.grid import Rect
from masume.core.model.layers import Grid, Mask, extent
from masume.gui.render.art.colours import BLACK, Ramp, channels
from masume.gui.render.art.contours import packed
from masume.gui.render.art.drawing import FORMAT, blank_image, bytes_of
from masume.gui.render.art.fields import FloatField, Samples, as_bytes, blocks_of
from masume.gui.render.art.land.survey import Survey
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.painter_state import state_restored

_RIM = 2
"""At most so many points lie beyond each side: one for slopes, and one for smooth enlarging."""
_MOST_STEPS = np.iinfo(np.int16).max


@dataclass(frozen=True)
class WashSamples(Samples):
    """Covers some squares and a narrow rim. With a `period`, its noise repeats every so many squares."""

    period: int = 0

    @property
    def shape(self) -> tuple[int, int]:
        return self.area.height * self.per_square + 2 * _RIM, self.area.width * self.per_square + 2 * _RIM

    @cached_property
    def xs(self) -> NDArray[np.float64]:
        return (np.arange(self.shape[1]) + self.area.x * self.per_square + 0.5 - _RIM)[
            None, :
        ] / self.per_square

    @cached_property
    def ys(self) -> NDArray[np.float64]:
        return (np.arange(self.shape[0]) + self.area.y * self.per_square + 0.5 - _RIM)[
            :, None
        ] / self.per_square

    def noise(self, size: float, seed: int, octaves: int = 4, stretch: float = 1) -> FloatField:
        """Returns a cloud about 0, without the octaves that are too fine to show."""
        showing = sum(size / 2.03**octave * self.per_square > 1.2 for octave in range(octaves))
        return self.cloud(size, seed, showing, stretch, self.period) - np.float32(0.5)

    def slanted(self, across: float, down: float) -> FloatField:
        """Returns a plane that rises by about so much a square, and by whole numbers over a period."""
        across, down = (round(rate * self.period) / self.period for rate in (across, down))
        return np.asarray((self.xs * across).astype(np.float32) + (self.ys * down).astype(np.float32))

    def ridge(self, field: Grid, half: float) -> FloatField:
        """Returns a line where a distance is 0, `half` wide on each side, or fainter if that is too thin."""
        step = 1 / self.per_square
        line: FloatField = np.abs(field)
        line *= -self.per_square
        line += half / step + 0.5
        return line.clip(0, min(1, 2 * half / step), out=line)

    def within(self, distance: Grid) -> FloatField:
        """Returns 1 where a distance is negative and 0 elsewhere, with a smooth edge."""
        inside: FloatField = distance * -self.per_square
        inside += 0.5
        return inside.clip(0, 1, out=inside)


@dataclass(frozen=True, eq=False)
class GroundPattern:
    """Describes a field that repeats every `period` squares, and so is worked out only once."""

    make: Callable[[WashSamples], FloatField]
    period: int


def pattern(period: int) -> Callable[[Callable[[WashSamples], FloatField]], GroundPattern]:
    return lambda make: GroundPattern(make, period)


class _StoredPeriod(NamedTuple):
    """Holds a field as whole numbers of `step`. As floats, patterns would crowd stamps out of the cache."""

    steps: NDArray[np.int16]
    step: np.float32

    @property
    def nbytes(self) -> int:
        return self.steps.nbytes


def _one_period(repeated: GroundPattern, per_square: int) -> _StoredPeriod:
    """Returns one period of a pattern, and the rim round it."""
    field = repeated.make(
        WashSamples(Rect(0, 0, repeated.period, repeated.period), per_square, repeated.period)
    )[_RIM:-_RIM, _RIM:-_RIM]
    step = np.float32(np.abs(field).max(initial=1) / _MOST_STEPS)
    return _StoredPeriod(np.pad(np.rint(field / step).astype(np.int16), _RIM, "wrap"), step)


@lru_cache(maxsize=128)
def _faded_pixels(colour: str) -> list[int]:
    """Returns a colour's premultiplied pixel at each opacity from 0 to 255."""
    return list(packed(np.outer(np.arange(256) / 255, channels(colour))).tolist())


@lru_cache(maxsize=128)
def _ramp_pixels(colours: Ramp) -> list[int]:
    """Returns 256 opaque pixels, from the first colour to the last."""
    stops, places = np.array([channels(colour)[:3] for colour in colours]), np.linspace(0, 1, len(colours))
    red, green, blue = (
        np.interp(np.linspace(0, 1, 256), places, channel).round().astype(np.uint32) for channel in stops.T
    )
    return list((0xFF000000 | red << 16 | green << 8 | blue).tolist())


def _looked_up(pixels: list[int], indexes: NDArray[np.uint8]) -> QImage:
    """Returns an image with one of 256 premultiplied pixels for each index."""
    rows, columns = indexes.shape
    indexed = QImage(indexes.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    indexed.setColorTable(pixels)
    # Converting to this format copies the table's values as they are.
    image = indexed.convertToFormat(QImage.Format.Format_ARGB32)
    image.reinterpretAsFormat(FORMAT)
    return image


class Washes:
    """Collects washes over some of a canvas's squares, and lays them on it together.

    Its fields have a block of points for each of those squares, so a winding cliff or shore costs only the
    squares that it passes through.
    """

    def __init__(self, canvas: SceneCanvas, survey: Survey, squares: Mask, points: int, sloped: bool) -> None:
        """`squares` lies over the shown ones, and each has so many `points` across."""
        self.canvas, self.survey, self._squares, self._sloped = canvas, survey, squares, sloped
        self._within = extent(squares) or Rect(0, 0, 1, 1)
        self._rows, self._columns = squares[self._within.slices].nonzero()
        self._area = self._within.moved(*canvas.shown[:2])
        self.samples = WashSamples(self._area, points)
        self._laid_rim = int(points != canvas.pixels)
        """A block that is enlarged needs one more point all round."""
        self._rim = self._laid_rim + sloped
        self._shape = (len(self._rows), points + 2 * self._rim, points + 2 * self._rim)
        self._image: QImage | None = None
        """This has a row of pixels for each block."""
        in_canvas = self._area.moved(-canvas.area.x, -canvas.area.y)
        self._pixels = QRect(*(side * canvas.pixels for side in in_canvas))

    @staticmethod
    def over(
        canvas: SceneCanvas, survey: Survey, chosen: Mask, soft: bool = False, sloped: bool = False
    ) -> "Washes | None":
        """Returns washes over the shown squares near the survey's chosen points, if rock does not hide all.

        Washes that are `soft` have no fine line in them, and need fewer points. Only those that are `sloped`
        can be given a `hillshade`.
        """
        squares, pixels = survey.squares_near(chosen, canvas.shown) & ~canvas.buried, canvas.pixels
        points = pixels if pixels <= 80 else min(max(60, pixels // 2), 96)
        points = 32 if soft and 48 <= pixels <= 64 else points
        return Washes(canvas, survey, squares, points, sloped) if squares.any() else None

    def part(self, chosen: Mask) -> "Washes | None":
        """Returns new washes over those of its squares that are near the chosen points, if there are any."""
        squares = self.survey.squares_near(chosen, self.canvas.shown) & self._squares
        if not squares.any():
            return None
        return Washes(self.canvas, self.survey, squares, self.samples.per_square, self._sloped)

    def enlarged(self, field: Grid) -> FloatField:
        """Returns a field of the survey at its points. If it is the same at all, one value stands for all."""
        xs, ys = self._columns + self._area.x, self._rows + self._area.y
        return self.survey.enlarged_squares(field, xs, ys, self.samples.per_square, self._rim)

    def repeated(self, repeated: GroundPattern) -> FloatField:
        points, skip = self.samples.per_square, _RIM - self._rim
        period = self.canvas.cache.parts.get(_one_period, repeated, points)
        xs, ys = self._columns + self._area.x, self._rows + self._area.y
        blocks = blocks_of(period.steps, points, self._shape[1], skip)
        field: FloatField = blocks[ys % repeated.period, xs % repeated.period].astype(np.float32)
        field *= period.step
        return field

    def hillshade(self, heights: FloatField) -> FloatField:
        """Returns a field that is positive on slopes that face the light."""
        assert self._sloped
        return self.samples.hillshade(np.broadcast_to(heights, self._shape))

    def _as_rows(self, values: NDArray[np.uint8]) -> NDArray[np.uint8]:
        return np.ascontiguousarray(np.broadcast_to(values, self._shape)).reshape(self._shape[0], -1)

    def add(self, colour: str, alpha: Grid | float = 1.0) -> None:
        self.canvas.cache.parts.give_way()
        if (cover := as_bytes(alpha)).any():
            self._add_image(_looked_up(_faded_pixels(colour), self._as_rows(cover)))

    def add_ramp(self, values: FloatField, colours: Ramp, alpha: Grid | float = 1.0) -> None:
        """Adds a colour for each value, from the first at 0 to the last at 1."""
        self.canvas.cache.parts.give_way()
        if (cover := as_bytes(alpha)).any():
            image = _looked_up(_ramp_pixels(colours), self._as_rows(as_bytes(values)))
            if cover.min() < 255:
                bytes_of(image)[..., 3] = self._as_rows(cover)
                image.reinterpretAsFormat(QImage.Format.Format_ARGB32)
            self._add_image(image)

    def _add_image(self, image: QImage) -> None:
        if self._image is None:
            image.convertTo(FORMAT)
            self._image = image
            return
        with QPainter(self._image) as painter:
            painter.drawImage(0, 0, image)

    @cached_property
    def _region(self) -> QRegion:
        """Holds the canvas's pixels in its squares."""
        region, pixels, left, top = QRegion(), self.canvas.pixels, self._pixels.x(), self._pixels.y()
        padded = np.zeros((self._area.height, self._area.width + 2), bool)
        padded[self._rows, self._columns + 1] = True
        rows, ends = (each.tolist() for each in (padded[:, 1:] != padded[:, :-1]).nonzero())
        for row, start, end in zip(rows[::2], ends[::2], ends[1::2], strict=True):
            region += QRect(left + start * pixels, top + row * pixels, (end - start) * pixels, pixels)
        return region

    def _draw(self, rows: QImage, mode: QPainter.CompositionMode) -> None:
        """Puts each row of an image back in its square, and draws them all on the canvas."""
        points, rim = self.samples.per_square, self._laid_rim
        blocks = np.frombuffer(rows.constBits(), np.uint32).reshape(self._shape)
        whole = np.empty(
            (self._area.height * points + 2 * rim, self._area.width * points + 2 * rim), np.uint32
        )
        laid = blocks[:, 1:-1, 1:-1] if self._sloped else blocks
        blocks_of(whole, points, points + 2 * rim)[self._rows, self._columns] = laid
        painter, scale = self.canvas.painter, self.canvas.pixels / points
        with state_restored(painter):
            painter.setCompositionMode(mode)
            painter.setClipRegion(self._region, Qt.ClipOperation.IntersectClip)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale != 1)
            painter.translate(self._pixels.topLeft())
            painter.scale(scale, scale)
            painter.drawImage(-rim, -rim, QImage(whole.data, whole.shape[1], whole.shape[0], FORMAT))

    def lay(self) -> None:
        """Lays the washes so far on the canvas, and starts afresh."""
        if self._image:
            self._draw(self._image, QPainter.CompositionMode.CompositionMode_SourceOver)
        self._image = None

    def keep(self, alpha: Grid) -> None:
        """Fades, in its squares, what a `layer` holds so far."""
        self.lay()
        if (cover := as_bytes(alpha)).min() < 255:
            image = _looked_up(_faded_pixels(BLACK), self._as_rows(cover))
            self._draw(image, QPainter.CompositionMode.CompositionMode_DestinationIn)

    @contextmanager
    def layer(self) -> Iterator[None]:
        """Draws a block on a clear image, of which these squares are then laid on the canvas."""
        image, below = blank_image(self._pixels.width(), self._pixels.height()), self.canvas.painter
        try:
            with QPainter(image) as self.canvas.painter:
                self.canvas.painter.translate(-self._pixels.topLeft())
                yield
                self.lay()
        finally:
            self.canvas.painter = below
        with state_restored(below):
            below.setClipRegion(self._region, Qt.ClipOperation.IntersectClip)
            below.drawImage(self._pixels.topLeft(), image)
