"""Draws one sprite straight into pixels, as tiles and symbols need. Things of any size use `pen.py`."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import degrees

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QLinearGradient,
    QPainter,
    QPainterPath,
    QPen,
    QTransform,
)

from masume.core.model.grid import Rect, Spot
from masume.gui.render.art.colours import BLACK, WHITE, Palette
from masume.gui.render.art.drawing import Drawing, PenMark, Stamp, blank_image, height_colour
from masume.gui.render.art.shapes import ShapeOutline, closed, polyline

WEIGHT = 1 / 60
"""A line of weight 1 is this wide, in squares."""

FillPaint = str | QBrush


def gradient(start: Spot, end: Spot, first: str, last: str) -> QBrush:
    blend = QLinearGradient(*start, *end)
    blend.setColorAt(0, QColor(first))
    blend.setColorAt(1, QColor(last))
    return QBrush(blend)


class SpritePen:
    """Draws shapes with a painter whose unit is the square."""

    def __init__(self, painter: QPainter, palette: Palette, pixels: int) -> None:
        self.painter = painter
        self.palette = palette
        self.ink = palette.ink
        self.pixels = pixels
        self._weight = WEIGHT
        self.heights = Drawing()
        """This holds what was lifted, in pixels."""

    def fill(self, outline: ShapeOutline, paint: FillPaint) -> None:
        """Fills with exactly this paint, in ink too."""
        self.painter.fillPath(closed(outline), QColor(paint) if isinstance(paint, str) else paint)

    def stroke(self, line: ShapeOutline, colour: str, weight: float = 1.0, dash: float = 0) -> None:
        """Strokes with exactly this colour, in ink too. A list of points is left open."""
        line_pen = QPen(QColor(colour), weight * self._weight)
        line_pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        # Round joins are slow, and show only on a wide line.
        if weight * WEIGHT * self.pixels > 2.5:
            line_pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if dash:
            line_pen.setDashPattern([dash / weight, dash / weight + 1])
        self.painter.strokePath(line if isinstance(line, QPainterPath) else polyline(line), line_pen)

    def shape(
        self, outline: ShapeOutline, paint: FillPaint, weight: float = 1.6, line: str | None = None
    ) -> None:
        """Draws an outlined shape, which is white in ink."""
        path = closed(outline)
        self.fill(path, WHITE if self.ink else paint)
        self.line(path, line, weight)

    def line(self, line: ShapeOutline, colour: str | None = None, weight: float = 1.0) -> None:
        """Draws a line, which is black in ink."""
        self.stroke(line, BLACK if self.ink else colour or self.palette.line, weight)

    def cased(self, line: ShapeOutline, colour: str, weight: float, dash: float = 0) -> None:
        """Draws a light line with a dark edge, such as a rope."""
        self.stroke(line, self.palette.line, weight + 2.2)
        self.stroke(line, WHITE if self.ink else colour, weight, dash)

    def tint(self, outline: ShapeOutline, paint: FillPaint) -> None:
        """Fills with a colour that ink leaves out."""
        if not self.ink:
            self.fill(outline, paint)

    def tint_line(self, line: ShapeOutline, colour: str, weight: float = 1.0) -> None:
        """Draws a line that ink leaves out."""
        if not self.ink:
            self.stroke(line, colour, weight)

    def lift(self, outline: ShapeOutline, height: float) -> None:
        """Gives an outline a height above the ground, from which its shadow follows."""
        self.heights.solids.append(
            PenMark(self.painter.transform().map(closed(outline)), height_colour(height))
        )

    def hatch(self, first: Sequence[Spot], second: Sequence[Spot], count: int, weight: float = 0.8) -> None:
        """Draws lines from even steps along one edge to the same steps along another."""
        (ax, ay), (bx, by) = first
        (cx, cy), (dx, dy) = second
        path = QPainterPath()
        for step in range(count):
            part = (step + 0.5) / count
            path.moveTo(ax + (bx - ax) * part, ay + (by - ay) * part)
            path.lineTo(cx + (dx - cx) * part, cy + (dy - cy) * part)
        self.line(path, None, weight)

    @contextmanager
    def frame(
        self, at: Spot = (0, 0), angle: float = 0, scale: float = 1, swap: bool = False
    ) -> Iterator[None]:
        """Moves, turns and scales during a block, keeping line weights. `swap` exchanges x and y."""
        weight = self._weight
        self.painter.save()
        self.painter.translate(*at)
        self.painter.rotate(degrees(angle))
        self.painter.scale(scale, scale)
        if swap:
            self.painter.setTransform(QTransform(0, 1, 1, 0, 0, 0), True)
        self._weight /= scale
        try:
            yield
        finally:
            self._weight = weight
            self.painter.restore()


DrawFunction = Callable[..., None]
"""Such a function draws with a pen, about its origin, from hashable arguments alone."""


@dataclass(frozen=True, eq=False)
class ArtSprite:
    """Describes a small picture that is drawn once, cached, and stamped wherever it is needed."""

    draw: DrawFunction
    reach: float
    """It draws at most this far from its origin. At 0.5 it is a tile, cut off at its square's edges."""


def sprite(reach: float) -> Callable[[DrawFunction], ArtSprite]:
    """Returns a decorator that makes a drawing function into a `ArtSprite`."""
    return lambda draw: ArtSprite(draw, reach)


def render_sprite(
    draw: DrawFunction,
    arguments: tuple[Hashable, ...],
    palette: Palette,
    pixels: int,
    origin: Spot,
    size: tuple[int, int],
) -> Stamp:
    """Draws a stamp of `size` pixels, with the drawing's origin at the pixel `origin`."""
    image = blank_image(*size)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(*origin)
        painter.scale(pixels, pixels)
        pen = SpritePen(painter, palette, pixels)
        draw(pen, *arguments)
    lifted = pen.heights.heights_in(QTransform(), Rect(0, 0, *size)) if pen.heights.solids else None
    return Stamp(image, lifted)
