"""Lays soft colours on a part of a scene. They are worked out at no more points than the eye needs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter

from masume.core.model.grid import Rect
from masume.core.model.layers import Grid, Mask
from masume.gui.render.art.colours import BLACK, channels
from masume.gui.render.art.contours import packed
from masume.gui.render.art.drawing import FORMAT, blank_image
from masume.gui.render.art.fields import FloatField, Samples, as_bytes, wrapped
from masume.gui.render.art.land.survey import Survey
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.painter_state import state_restored

_RIM = 2
"""So many points lie beyond each side, for slopes and for smooth enlarging."""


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


def _one_period(repeated: GroundPattern, per_square: int) -> FloatField:
    field = repeated.make(
        WashSamples(Rect(0, 0, repeated.period, repeated.period), per_square, repeated.period)
    )
    return np.ascontiguousarray(field[_RIM:-_RIM, _RIM:-_RIM], np.float32)


@lru_cache(maxsize=128)
def _faded_pixels(colour: str) -> NDArray[np.uint32]:
    """Returns a colour's pixel at each opacity from 0 to 255."""
    return packed(np.outer(np.arange(256) / 255, channels(colour)))


class Washes:
    """Collects washes over some of a canvas's squares, and lays them on it together."""

    def __init__(self, canvas: SceneCanvas, survey: Survey, area: Rect, soft: bool = False) -> None:
        """Washes that are `soft` have no fine line in them, and need fewer points."""
        pixels = canvas.pixels
        points = pixels if pixels <= 80 else min(max(60, pixels // 2), 96)
        self.canvas, self.survey, self.area = canvas, survey, area
        self.samples = WashSamples(area, 32 if soft and 48 <= pixels <= 64 else points)
        self._image: QImage | None = None
        self._pixels = QRect(
            area.x * pixels - canvas.left,
            area.y * pixels - canvas.top,
            area.width * pixels,
            area.height * pixels,
        )

    @staticmethod
    def over(canvas: SceneCanvas, survey: Survey, chosen: Mask, soft: bool = False) -> "Washes | None":
        """Returns washes over the shown squares near the survey's chosen points, if there are any."""
        area = survey.around(chosen)
        return (
            Washes(canvas, survey, area.clip(canvas.shown), soft)
            if area and area.overlaps(canvas.shown)
            else None
        )

    def enlarged(self, field: Grid) -> FloatField:
        return self.survey.enlarged(field, self.samples)

    def repeated(self, repeated: GroundPattern) -> FloatField:
        per_square = self.samples.per_square
        period = self.canvas.cache.parts.get(_one_period, repeated, per_square)
        top, left = (start * per_square - _RIM for start in (self.area.y, self.area.x))
        return wrapped(period, top, left, self.samples.shape)

    def add(self, paint: str | NDArray[np.uint32], alpha: Grid | float = 1.0) -> None:
        """Adds a colour, or opaque pixels, which it may change."""
        self.canvas.cache.parts.give_way()
        shape, cover = self.samples.shape, as_bytes(alpha)
        if not cover.any():
            return
        if isinstance(paint, str):
            pixels = _faded_pixels(paint).take(np.broadcast_to(cover, shape))
            image = QImage(pixels.data, shape[1], shape[0], FORMAT)
        elif cover.min() == 255:
            image = QImage(paint.data, shape[1], shape[0], FORMAT)
        else:
            paint.view(np.uint8)[:, 3::4] = cover
            image = QImage(paint.data, shape[1], shape[0], QImage.Format.Format_ARGB32)
        self._image = self._image or blank_image(shape[1], shape[0])
        with QPainter(self._image) as painter:
            painter.drawImage(0, 0, image)

    def _draw(self, image: QImage, mode: QPainter.CompositionMode) -> None:
        painter, scale = self.canvas.painter, self.canvas.pixels / self.samples.per_square
        with state_restored(painter):
            painter.setCompositionMode(mode)
            painter.setClipRect(self._pixels, Qt.ClipOperation.IntersectClip)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, scale != 1)
            painter.translate(self._pixels.topLeft())
            painter.scale(scale, scale)
            painter.drawImage(-_RIM, -_RIM, image)

    def lay(self) -> None:
        """Lays the washes so far on the canvas, and starts afresh."""
        if self._image:
            self._draw(self._image, QPainter.CompositionMode.CompositionMode_SourceOver)
        self._image = None

    def keep(self, alpha: Grid) -> None:
        """Fades what a `layer` holds so far."""
        self.lay()
        rows, columns = self.samples.shape
        cover = as_bytes(alpha)
        if cover.min() == 255:
            return
        pixels = _faded_pixels(BLACK).take(np.broadcast_to(cover, (rows, columns)))
        image = QImage(pixels.data, columns, rows, FORMAT)
        self._draw(image, QPainter.CompositionMode.CompositionMode_DestinationIn)

    @contextmanager
    def layer(self) -> Iterator[None]:
        """Draws a block on a clear image of these squares, which is then laid on the canvas."""
        image, below = blank_image(self._pixels.width(), self._pixels.height()), self.canvas.painter
        try:
            with QPainter(image) as self.canvas.painter:
                self.canvas.painter.translate(-self._pixels.topLeft())
                yield
                self.lay()
        finally:
            self.canvas.painter = below
        below.drawImage(self._pixels.topLeft(), image)
