"""The border of some squares. Stroking a long path is slow, so it is painted as plain rectangles."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QBrush, QColor, QPainter

from masume.core.model.grid import Square
from masume.gui.render import marks
from masume.gui.render.camera import Camera

_DASH, _PERIOD = 0.5, 5.4
"""The part of a period that is drawn, and the period in widths of the line."""

Run = tuple[int, int, int]
"""A row or a column, and where the run along it starts and ends."""


def _runs(cells: Iterable[tuple[int, int]]) -> list[Run]:
    runs: list[Run] = []
    for line, at in sorted(cells):
        if runs and runs[-1][::2] == (line, at):
            runs[-1] = (line, runs[-1][1], at + 1)
        else:
            runs.append((line, at, at + 1))
    return runs


class Border:
    """It is in squares, so that it can be kept while the camera moves."""

    def __init__(self, squares: Iterable[Square]) -> None:
        self.squares = frozenset(squares)
        self._kept: dict[str, tuple[object, list[QRect]]] = {}

    @cached_property
    def _edges(self) -> tuple[list[Run], list[Run]]:
        held = self.squares
        across = {(y, x) for x, y in held} ^ {(y + 1, x) for x, y in held}
        return _runs(across), _runs(held ^ {(x + 1, y) for x, y in held})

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
        """With a dark casing, as `marks.cased` has."""
        pixels, thick = camera.scale * camera.density, max(1, round(width * camera.density))
        dashes = max(1, round(pixels / (thick * _PERIOD))) if dashed else 0
        casing, key = max(1, round(camera.density)), (pixels, thick, dashes, camera.density)

        def lines() -> Iterator[QRect]:
            for down, runs in enumerate(self._edges):
                for line, start, end in (
                    piece for run in runs for piece in _pieces(run, dashes, thick / pixels)
                ):
                    x, y, length = (
                        round(start * pixels),
                        round(line * pixels) - thick // 2,
                        round((end - start) * pixels),
                    )
                    yield QRect(y, x, thick, length) if down else QRect(x, y, length, thick)

        def casings() -> Iterator[QRect]:
            return (
                line.adjusted(-casing, -casing, casing, casing) for line in self._rects("line", key, lines)
            )

        self._paint(painter, camera, marks.faded(marks.DARK, 0.75), "casing", key, casings)
        self._paint(painter, camera, colour, "line", key, lines)

    def _rects(self, part: str, key: object, make: Callable[[], Iterator[QRect]]) -> list[QRect]:
        """They are in device pixels from the map's corner, so a pan keeps them."""
        if part not in self._kept or self._kept[part][0] != key:
            self._kept[part] = key, list(make())
        return self._kept[part][1]

    def _paint(
        self,
        painter: QPainter,
        camera: Camera,
        brush: QBrush | QColor,
        part: str,
        key: object,
        make: Callable[[], Iterator[QRect]],
    ) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.scale(1 / camera.density, 1 / camera.density)
        painter.translate(*camera.origin)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(brush)
        painter.drawRects(self._rects(part, key, make))
        painter.restore()


def _pieces(run: Run, dashes: int, width: float) -> Iterator[tuple[int, float, float]]:
    """A dash is centred on every corner of a square, so that the border's own corners show."""
    line, start, end = run
    first, last = start - width / 2, end + width / 2
    if not dashes:
        yield line, first, last
        return
    for dash in range(start * dashes, end * dashes + 1):
        yield line, max(first, (dash - _DASH / 2) / dashes), min(last, (dash + _DASH / 2) / dashes)
