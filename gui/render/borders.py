"""Paints the border of a set of squares. Stroking a long path is slow, so it uses plain rectangles."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from fractions import Fraction
from functools import cached_property, lru_cache, partial

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QTransform

from masume.core.model.grid import UNIT, Point, Square
from masume.gui.render import marks
from masume.gui.render.camera import Camera

_DASH, _PERIOD = 0.5, 5.4
"""These are the part of a period that is drawn, and the period in widths of the line."""

_MOST_PERIODS = 128
_STRIPE_WIDTH = 16
"""A brush that is wider than its line is quicker."""

SquareRun = tuple[int, int, int]
"""A run is a row or a column, with where it starts and ends along that."""


def _runs(cells: Iterable[tuple[int, int]]) -> list[SquareRun]:
    runs: list[SquareRun] = []
    for line, at in sorted(cells):
        if runs and runs[-1][0] == line and runs[-1][2] == at:
            runs[-1] = (line, runs[-1][1], at + 1)
        else:
            runs.append((line, at, at + 1))
    return runs


def _sides_under(lines: Iterable[tuple[Point, Point]]) -> Iterator[tuple[int, int]]:
    """Yields the row and the column of each square whose top is mostly under one of these lines."""
    for (x, y), (other_x, other_y) in lines:
        if y == other_y and y % UNIT == 0:
            first, last = sorted(round(each / UNIT) for each in (x, other_x))
            yield from ((y // UNIT, column) for column in range(first, last))


class Border:
    """Fills or outlines a set of squares. It is in squares, so it can be kept while the camera moves."""

    def __init__(self, squares: Iterable[Square], gaps: Iterable[tuple[Point, Point]] = ()) -> None:
        """The outline is left open where it would lie on one of the lines in `gaps`."""
        self.squares, self._gaps = frozenset(squares), tuple(gaps)
        self._kept: dict[Hashable, tuple[object, list[QRect]]] = {}

    @cached_property
    def _edges(self) -> tuple[list[SquareRun], list[SquareRun]]:
        held = self.squares
        across = {(y, x) for x, y in held} ^ {(y + 1, x) for x, y in held}
        down = held ^ {(x + 1, y) for x, y in held}
        transposed = (((a[1], a[0]), (b[1], b[0])) for a, b in self._gaps)
        return _runs(across.difference(_sides_under(self._gaps))), _runs(
            down.difference(_sides_under(transposed))
        )

    def fill(self, painter: QPainter, camera: Camera, brush: QBrush | QColor) -> None:
        pixels = camera.scale * camera.density

        def rows() -> Iterator[QRect]:
            for y, start, end in _runs((y, x) for x, y in self.squares):
                left, top = round(start * pixels), round(y * pixels)
                yield QRect(left, top, round(end * pixels) - left, round((y + 1) * pixels) - top)

        self._paint(painter, camera, brush, "fill", pixels, rows)

    def stroke(
        self, painter: QPainter, camera: Camera, colour: QColor, width: float, dashed: bool = False
    ) -> None:
        """Outlines the squares, with a dark casing like that of `marks.cased`."""
        pixels, thick = camera.scale * camera.density, max(1, round(width * camera.density))
        dashes = max(1, round(pixels / (thick * _PERIOD))) if dashed else 0
        casing = max(1, round(camera.density))

        def lines(vertical: bool, grown: int) -> Iterator[QRect]:
            across = thick + 2 * grown
            for line, start, end in self._edges[vertical]:
                aside, along = (round(each * pixels) - thick // 2 - grown for each in (line, start))
                length = round(end * pixels) - round(start * pixels) + across
                yield QRect(aside, along, across, length) if vertical else QRect(along, aside, length, across)

        for ink, grown in ((marks.faded(marks.DARK, 0.75), casing), (colour, 0)):
            for vertical, runs in zip((False, True), self._edges, strict=True):
                brush = QBrush(_dash_brush(ink.rgba(), pixels / dashes, grown, vertical) if dashes else ink)
                if dashes and runs:
                    corner = round(runs[0][1] * pixels)
                    brush.setTransform(QTransform.fromTranslate(corner, corner))
                make = partial(lines, vertical, grown)
                self._paint(painter, camera, brush, (vertical, bool(grown)), (pixels, thick, grown), make)

    def _paint(
        self,
        painter: QPainter,
        camera: Camera,
        brush: QBrush | QColor,
        part: Hashable,
        key: object,
        make: Callable[[], Iterator[QRect]],
    ) -> None:
        """Draws cached rectangles. They are in device pixels from the map's corner, so a pan keeps them."""
        if part not in self._kept or self._kept[part][0] != key:
            self._kept[part] = key, list(make())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.scale(1 / camera.density, 1 / camera.density)
        painter.translate(*camera.origin)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush)
        painter.drawRects(self._kept[part][1])
        painter.restore()


@lru_cache(maxsize=32)
def _dash_brush(rgba: int, period: float, grown: int, vertical: bool) -> QBrush:
    """Returns stripes that make dashes of a line. With one centred on its origin, one is on every corner."""
    # A brush that is not stretched is several times quicker, so its periods add up to whole pixels.
    length, periods = Fraction(period).limit_denominator(_MOST_PERIODS).as_integer_ratio()
    phase = ((np.arange(length) + 0.5) * periods / length + 0.5) % 1 - 0.5
    is_drawn = np.abs(phase * period) < period * _DASH / 2 + grown
    stripes = np.tile(is_drawn * np.uint32(rgba), (_STRIPE_WIDTH, 1))
    pixels = stripes.T if vertical else stripes
    image = QImage(pixels.tobytes(), pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32)
    return QBrush(image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))
