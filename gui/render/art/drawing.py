"""Holds what a pen has drawn, and turns it into pixels at any angle and size."""

import threading
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from math import sqrt
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QPen, QTransform

from masume.core.model.grid import Rect, Spot
from masume.core.model.layers import Grid

FORMAT = QImage.Format.Format_ARGB32_Premultiplied
_INTERSECT, _REPLACE = Qt.ClipOperation.IntersectClip, Qt.ClipOperation.ReplaceClip
_SMOOTH = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_MARK_BYTES, _ELEMENT_BYTES = 800, 32
HEIGHT_STEPS = 60
"""An image of heights counts this many steps to a square, so nothing stands much higher than four."""
HeightPlanes = NDArray[np.uint8]
"""These are the heights of some pixels: a plane of solids and, if needed, of what glows and what hangs."""


def blank_image(width: int, height: int) -> QImage:
    image = QImage(width, height, FORMAT)
    image.fill(0)
    return image


def bytes_of(image: QImage) -> Grid:
    """Returns a writable view of an image's blue, green, red and alpha. The image must outlive it."""
    return np.frombuffer(image.bits(), np.uint8).reshape(image.height(), image.width(), 4)


@lru_cache(maxsize=1024)
def height_colour(solid: float = 0, glowing: float = 0, hanging: float = 0) -> QColor:
    """Returns the colour that stands for these three heights in an image of heights."""
    return QColor(*(min(255, max(0, round(height * HEIGHT_STEPS))) for height in (solid, glowing, hanging)))


class PenMark(NamedTuple):
    """Describes one filled or stroked path, which shows only inside all of its `clips`."""

    path: QPainterPath
    paint: QColor | QBrush | QPen
    clips: tuple[QPainterPath, ...] = ()


class Glimmer(NamedTuple):
    """Describes a small light that only the art knows of, such as a candle on a table."""

    at: Spot
    height: float
    radius: float
    power: float
    colour: str


class Stamp(NamedTuple):
    """Holds the colours and the heights of some pixels. Either is None where nothing was drawn."""

    colours: QImage | None
    heights: HeightPlanes | None

    @property
    def nbytes(self) -> int:
        colours = 0 if self.colours is None else self.colours.sizeInBytes()
        return colours + (0 if self.heights is None else self.heights.nbytes)


class Drawing:
    """Lists the marks of one thing, in squares about its origin. It is the same at every size."""

    def __init__(self) -> None:
        self.colours: list[PenMark] = []
        self.solids: list[PenMark] = []
        """A later solid replaces an earlier one, even a higher one."""
        self.hanging: list[PenMark] = []
        self.glimmers: list[Glimmer] = []
        self.picture_bytes = 0
        self._lock = threading.Lock()
        """Qt changes a path's private parts as it paints it, so only one thread may do so."""

    @cached_property
    def _marks(self) -> list[PenMark]:
        return self.colours + self.solids + self.hanging

    @cached_property
    def nbytes(self) -> int:
        """Returns about how many bytes it takes."""
        elements = sum(map(QPainterPath.elementCount, map(itemgetter(0), self._marks)))
        return (len(self._marks) + 1) * _MARK_BYTES + elements * _ELEMENT_BYTES + self.picture_bytes

    @cached_property
    def _boxes(self) -> Grid:
        """Returns the left, top, right and bottom of each mark."""
        with self._lock:
            return np.array([_box_of(mark) for mark in self._marks]).reshape(-1, 4)

    def _boxes_in(self, frame: QTransform) -> Grid:
        turn = np.array([[frame.m11(), frame.m12()], [frame.m21(), frame.m22()]])
        starts, ends = self._boxes[:, :2], self._boxes[:, 2:]
        centres, halves = (starts + ends) / 2 @ turn, (ends - starts) / 2 @ np.abs(turn) + 1
        return np.asarray(np.hstack([centres - halves, centres + halves]) + [frame.dx(), frame.dy()] * 2)

    @cached_property
    def _bounds(self) -> QRectF:
        bounds, widest, last = QRectF(), 0.0, None
        with self._lock:
            for path, paint, clips in self._marks:
                if (outer := clips[0] if clips else path) is not last:
                    bounds, last = bounds.united(outer.controlPointRect()), outer
                if type(paint) is QPen:
                    widest = max(widest, paint.widthF() * 0.75)
        return bounds.adjusted(-widest, -widest, widest, widest)

    def extent(self, frame: QTransform) -> Rect:
        """Returns the pixels that may be coloured, where `frame` takes squares to pixels."""
        if not self._marks:
            return Rect(0, 0, 0, 0)
        box = frame.mapRect(self._bounds).toAlignedRect()
        return Rect(box.x(), box.y(), box.width(), box.height()).grown(1)

    def _near(self, frame: QTransform, piece: Rect) -> list[list[PenMark]]:
        """Returns the colours, the solids and the hanging things that may show in some pixels."""
        kinds = [self.colours, self.solids, self.hanging]
        if piece.encloses(self.extent(frame)):
            return kinds
        left, top, right, bottom = self._boxes_in(frame).T
        near = (right > piece.x) & (left < piece.right) & (bottom > piece.y) & (top < piece.bottom)
        shown = iter(near.tolist())
        return [[mark for mark in marks if next(shown)] for marks in kinds]

    def paint(self, painter: QPainter) -> None:
        """Paints its colours as shapes, with a painter whose unit is the square."""
        with self._lock:
            _paint(painter, QTransform(), self.colours)

    def colours_in(self, frame: QTransform, piece: Rect) -> QImage | None:
        """Returns the colours of some pixels, or None if nothing was drawn there."""
        colours, _solids, _hanging = self._near(frame, piece)
        with self._lock:
            return _image_of(frame, piece, colours)

    def heights_in(self, frame: QTransform, piece: Rect, taller: float = 1) -> HeightPlanes | None:
        """Returns the heights of some pixels, multiplied by `taller`, or None if nothing stands there."""
        _colours, solids, hanging = self._near(frame, piece)
        with self._lock:
            image = _image_of(frame, piece, solids, hanging)
        if image is None:
            return None
        values = bytes_of(image)
        only_solids = not np.bitwise_or.reduce(values.view(np.uint32), axis=None) & 0xFFFF
        planes: HeightPlanes = np.stack(
            [values[..., channel] for channel in ((2,) if only_solids else (2, 1, 0))]
        )
        if taller != 1:
            planes[:] = np.minimum(planes * np.float32(taller) + np.float32(0.5), 255)
        return planes


def _box_of(mark: PenMark) -> tuple[float, float, float, float]:
    box: QRectF = mark.path.controlPointRect()
    rim = mark.paint.widthF() * 0.75 if isinstance(mark.paint, QPen) else 0
    return box.left() - rim, box.top() - rim, box.right() + rim, box.bottom() + rim


def _image_of(
    frame: QTransform, piece: Rect, marks: Sequence[PenMark], lightening: Sequence[PenMark] = ()
) -> QImage | None:
    if not marks and not lightening:
        return None
    image = blank_image(piece.width, piece.height)
    frame = frame * QTransform.fromTranslate(-piece.x, -piece.y)
    with QPainter(image) as painter:
        painter.setRenderHints(_SMOOTH)
        _paint(painter, frame, marks)
        if lightening:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Lighten)
            # A smoothed edge would be a row of lower things.
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            _paint(painter, frame, lightening)
    return image


def _paint(painter: QPainter, frame: QTransform, marks: Iterable[PenMark]) -> None:
    """Paints marks, each moved by `frame` first.

    The painter must not be left to do that: Qt cuts a curve that is under one unit long into far more pieces
    than a longer one, so it fills a path in squares three times more slowly than the same path in pixels.
    """
    scale, fill = sqrt(abs(frame.determinant())), painter.fillPath
    clipped: tuple[QPainterPath, ...] = ()
    for path, paint, clips in marks:
        if clips is not clipped:
            clipped = clips
            painter.setClipping(False)
            for index, clip in enumerate(clips):
                painter.setClipPath(clip * frame, _INTERSECT if index else _REPLACE)
        if isinstance(paint, QColor):
            fill(path * frame, paint)
        elif isinstance(paint, QPen):
            stroke = QPen(paint)
            stroke.setWidthF(paint.widthF() * scale)
            painter.strokePath(path * frame, stroke)
        else:
            brush = QBrush(paint)
            brush.setTransform(paint.transform() * frame)
            fill(path * frame, brush)
    if clipped:
        painter.setClipping(False)
