"""Draws colour and height together. Nothing draws its own shadow: `lighting.py` finds it from the height.

Lengths and heights are in squares, and angles in degrees, clockwise. A line of weight 1 is `LINE` wide.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from math import atan2, cos, hypot, pi, radians, sin

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QLinearGradient,
    QPainterPath,
    QPen,
    QRadialGradient,
    QTransform,
)

from masume.core.model.grid import Spot
from masume.core.model.layers import Grid
from masume.gui.render.art.colours import BLACK, COOL, OUTLINE, WARM, WHITE, Palette, channels
from masume.gui.render.art.drawing import Drawing, Glimmer, PenMark, height_colour
from masume.gui.render.art.shapes import polyline

LINE = 1 / 80
SUN = (0.66, 0.75)
"""Shadows fall this way."""
FURTHEST_GLIMMER = 2.0
_FLICK_LINE = LINE * 1.07
"""Qt fills a small curve as a few chords, which take this much from a flick's width."""
# Looking one of Qt's constants up takes longer than using it.
_ODD_EVEN = Qt.FillRule.OddEvenFill
_FINE_STROKE, _WIDE_STROKE = (
    QPen(QColor(), 1, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, join)
    for join in (Qt.PenJoinStyle.BevelJoin, Qt.PenJoinStyle.RoundJoin)
)

AnyOutline = QPainterPath | Sequence[Spot] | Grid | shapely.Geometry
PenFunction = Callable[..., None]
"""Such a function draws with a `Pen`, about its origin, from hashable arguments alone."""


def path_of(outline: AnyOutline, close: bool = True) -> QPainterPath:
    """Returns any outline as a path. `close` joins the ends of a list of points."""
    if isinstance(outline, QPainterPath):
        return outline
    if isinstance(outline, shapely.Polygon) and not shapely.get_num_interior_rings(outline):
        return polyline(shapely.get_coordinates(outline).tolist())
    if isinstance(outline, shapely.Geometry):
        path = QPainterPath()
        for part in shapely.get_parts(outline):
            for line in shapely.get_rings(part) if isinstance(part, shapely.Polygon) else [part]:
                path.addPath(polyline(shapely.get_coordinates(line).tolist()))
        return path
    path = polyline(outline.tolist() if isinstance(outline, np.ndarray) else outline)
    if close:
        path.closeSubpath()
    return path


@lru_cache(maxsize=8192)
def _colour(colour: str, alpha: float = 1.0) -> QColor:
    red, green, blue, own = channels(colour)
    return QColor(red, green, blue, min(255, max(0, round(own * alpha))))


def _in_ink(colour: str, alpha: float, stroke: bool) -> str | None:
    """Returns black for a dark stroke, white for whatever else hides what is beneath, or nothing."""
    red, green, blue, own = channels(colour)
    alpha *= own / 255
    dark = red + green + blue < 240 if stroke else colour in (OUTLINE, BLACK)
    if dark and alpha >= (0.4 if stroke else 0.9):
        return BLACK
    return WHITE if alpha >= 0.9 else None


class Pen:
    """Records a drawing. In ink, washes become white or are left out, and dark strokes become black."""

    def __init__(self, palette: Palette, fine: bool = True, turn: float = 0) -> None:
        """`turn` is the angle at which the drawing will lie, so that it can keep the map's light."""
        self.drawing = Drawing()
        self.palette = palette
        self.ink = palette.ink
        self.fine = fine
        """This says whether the smallest details would show."""
        self.outline_scale = 1.0
        """This multiplies the weight of outlines, so that a drawing can be enlarged and keep them fine."""
        self._frame: QTransform | None = None
        self._clips: tuple[QPainterPath, ...] = ()
        self._scale, self._floor = 1.0, 0.0
        self._turn = turn
        self.sun = self._sun()
        """Shadows fall this way in the present frame."""

    def _sun(self) -> Spot:
        angle = atan2(SUN[1], SUN[0]) - radians(self._turn)
        x, y, frame = cos(angle), sin(angle), self._frame
        if frame is None:
            return x, y
        across, down = x * frame.m11() + y * frame.m12(), x * frame.m21() + y * frame.m22()
        return across / self._scale, down / self._scale

    def facing(self, angle: float) -> float:
        """Returns 1 for a face that looks at the light, down to -1. Its `angle` is in radians."""
        return -(cos(angle) * self.sun[0] + sin(angle) * self.sun[1])

    @contextmanager
    def at(
        self,
        x: float = 0,
        y: float = 0,
        angle: float = 0,
        scale: float = 1,
        z: float = 0,
        mirrored: bool = False,
    ) -> Iterator[None]:
        """Moves, turns and scales during a block. What it draws stands on something `z` high."""
        before = self._frame, self._scale, self._floor, self.sun
        if x or y or angle or scale != 1 or mirrored:
            self._frame = (QTransform(self._frame) if self._frame else QTransform()).translate(x, y)
            self._frame.rotate(angle).scale(-scale if mirrored else scale, scale)
        self._scale, self._floor = self._scale * scale, self._floor + z
        self.sun = self._sun()
        try:
            yield
        finally:
            self._frame, self._scale, self._floor, self.sun = before

    @contextmanager
    def clip(self, outline: AnyOutline) -> Iterator[None]:
        """Keeps only the colours that a block draws inside an outline. The cut is rough, so outline it."""
        before = self._clips
        self._clips = (*before, self._placed(path_of(outline)))
        try:
            yield
        finally:
            self._clips = before

    def _placed(self, path: QPainterPath) -> QPainterPath:
        """Returns a path in the drawing's own frame. It may be the same path, which must not change again."""
        return path if self._frame is None else path * self._frame

    def _add(self, path: QPainterPath, paint: QColor | QBrush | QPen) -> None:
        if self._frame and isinstance(paint, QBrush):
            paint.setTransform(paint.transform() * self._frame)
        self.drawing.colours.append(PenMark(self._placed(path), paint, self._clips))

    def _paint(self, colour: str, alpha: float, stroke: bool) -> QColor | None:
        if not self.ink:
            return _colour(colour, alpha)
        inked = _in_ink(colour, alpha, stroke)
        return _colour(inked) if inked else None

    def fill(self, outline: AnyOutline, colour: str, alpha: float = 1) -> None:
        # Most marks are fills, so this takes the shortest way.
        paint = self._paint(colour, alpha, stroke=False) if self.ink else _colour(colour, alpha)
        if paint is not None:
            self.drawing.colours.append(PenMark(self._placed(path_of(outline)), paint, self._clips))

    def fade(
        self,
        outline: AnyOutline,
        start: Spot,
        end: Spot,
        first: str,
        last: str,
        first_alpha: float = 1,
        last_alpha: float = 1,
    ) -> None:
        """Fills with a colour that changes between two places."""
        if self.ink:
            self.fill(outline, WHITE, min(first_alpha, last_alpha))
            return
        blend = QLinearGradient(*start, *end)
        blend.setColorAt(0, _colour(first, first_alpha))
        blend.setColorAt(1, _colour(last, last_alpha))
        self._add(path_of(outline), QBrush(blend))

    def stain(self, x: float, y: float, radius: float, colour: str, alpha: float) -> None:
        """Draws a disc that fades away from its centre. Ink leaves it out."""
        if not self.ink:
            blend = QRadialGradient(x, y, radius)
            for place, part in ((0, 1), (0.5, 0.55), (1, 0)):
                blend.setColorAt(place, _colour(colour, alpha * part))
            self._add(_disc(x, y, radius), QBrush(blend))

    def picture(self, image: QImage, width: float, depth: float, height: float = 0) -> None:
        """Draws an image about the origin. With a `height`, whatever is not clear in it stands so high."""
        path = QPainterPath()
        path.addRect(QRectF(-width / 2, -depth / 2, width, depth))
        fit = QTransform(width / image.width(), 0, 0, depth / image.height(), -width / 2, -depth / 2)
        colours = QBrush(image)
        colours.setTransform(fit)
        self._add(path, colours)
        self.drawing.picture_bytes += 2 * image.sizeInBytes()
        if height:
            silhouette = QImage(image.size(), QImage.Format.Format_ARGB32)
            silhouette.fill(height_colour(self._floor + height))
            silhouette.setAlphaChannel(image.convertToFormat(QImage.Format.Format_Alpha8))
            heights = QBrush(silhouette)
            heights.setTransform(colours.transform())
            self.drawing.solids.append(PenMark(self._placed(path), heights))

    def dot(self, x: float, y: float, radius: float, colour: str, alpha: float = 1) -> None:
        self._dab(_disc(x, y, radius), colour, alpha)

    def _dab(self, path: QPainterPath, colour: str, alpha: float) -> None:
        if (paint := self._paint(colour, alpha, stroke=True)) is not None:
            self._add(path, paint)

    def line(self, line: AnyOutline, colour: str = OUTLINE, weight: float = 1, alpha: float = 1) -> None:
        """Strokes a line. A list of points is left open."""
        if (paint := self._paint(colour, alpha, stroke=True)) is not None:
            # Round joins are slow, and show only on a wide line.
            stroke = QPen(_WIDE_STROKE if weight > 2.2 else _FINE_STROKE)
            stroke.setColor(paint)
            stroke.setWidthF(weight * LINE * self._scale)
            self._add(path_of(line, close=False), stroke)

    def flick(
        self, a: Spot, b: Spot, colour: str = OUTLINE, weight: float = 1.4, alpha: float = 1, bend: float = 0
    ) -> None:
        """Draws a brush stroke that is pointed at both ends."""
        self._dab(flick_outline(a, b, weight, bend), colour, alpha)

    def taper(
        self, points: Sequence[Spot] | Grid, colour: str = OUTLINE, weight: float = 1.4, alpha: float = 1
    ) -> None:
        """Draws a brush stroke along a curve."""
        middle = points.tolist() if isinstance(points, np.ndarray) else list(points)
        left, right = middle[:1], []
        for index in range(1, len(middle) - 1):
            (before_x, before_y), (x, y), (after_x, after_y) = middle[index - 1 : index + 2]
            dx, dy = after_x - before_x, after_y - before_y
            half = sin(pi * index / (len(middle) - 1)) * weight * LINE / 2 / (hypot(dx, dy) + 1e-9)
            left.append((x + dy * half, y - dx * half))
            right.append((x - dy * half, y + dx * half))
        self._dab(path_of([*left, middle[-1], *right[::-1]]), colour, alpha)

    def outline(
        self, outline: AnyOutline, weight: float = 1.5, colour: str = OUTLINE, alpha: float = 1
    ) -> None:
        """Strokes an outline, thin towards the light and thick away from it."""
        path, weight = path_of(outline), weight * self.outline_scale
        if self.ink:
            self.line(path, BLACK, weight, alpha)
            return
        shift = weight * 0.22 * LINE
        self.line(path.translated(self.sun[0] * shift, self.sun[1] * shift), colour, weight * 1.3, alpha)

    def bevel(self, outline: AnyOutline, width: float, light: float = 0.35, dark: float = 0.3) -> None:
        """Lightens the edge towards the light, and darkens the other. The outline must not cross itself."""
        if self.ink:
            return
        path = path_of(outline)
        with self.clip(path):
            for shift, colour, alpha in ((width, WARM, light), (-1.3 * width, COOL, dark)):
                rim = path.translated(self.sun[0] * shift, self.sun[1] * shift)
                rim.addPath(path)
                rim.setFillRule(_ODD_EVEN)
                self._add(rim, _colour(colour, alpha))

    def solid(
        self,
        outline: AnyOutline,
        colour: str | None,
        height: float | None = None,
        weight: float = 1.4,
        bevel: float = 0.025,
        ink: str = OUTLINE,
    ) -> None:
        """Draws an object: its wash, bevel, outline and height. None keeps the colour or the height there."""
        path = path_of(outline)
        if colour is not None:
            self.fill(path, colour)
        if bevel and self.fine:
            self.bevel(path, bevel)
        if weight:
            self.outline(path, weight, ink)
        if height is not None:
            self.lift(path, height)

    def dome(
        self, outline: AnyOutline, colour: str, height: float | None = None, weight: float = 1.3
    ) -> None:
        """Draws an object with a rounded top."""
        path = path_of(outline)
        box = path.boundingRect()
        size = min(box.width(), box.height())
        self.fill(path, colour)
        self.bevel(path, size * 0.24, 0.14, 0.14)
        if self.fine:
            self.bevel(path, size * 0.1, 0.16, 0.2)
        self.solid(path, None, height, weight, 0)

    def lift(self, outline: AnyOutline, height: float, glow: bool = False) -> None:
        """Gives an outline a height above the ground. What glows is neither shaded nor lit."""
        top = self._floor + height
        paint = height_colour(top, max(top, 0.1) if glow else 0)
        self.drawing.solids.append(PenMark(self._placed(path_of(outline)), paint))

    def slope(self, outline: AnyOutline, start: Spot, end: Spot, first: float, last: float) -> None:
        """Gives an outline a height that changes between two places, as on a roof."""
        blend = QLinearGradient(*start, *end)
        blend.setColorAt(0, height_colour(self._floor + first))
        blend.setColorAt(1, height_colour(self._floor + last))
        paint = QBrush(blend)
        paint.setTransform(self._frame or QTransform())
        self.drawing.solids.append(PenMark(self._placed(path_of(outline)), paint))

    def hang(self, outline: AnyOutline, height: float) -> None:
        """Marks a thing with air beneath it, such as a rope. It casts a detached shadow and gets none."""
        paint = height_colour(hanging=self._floor + height)
        self.drawing.hanging.append(PenMark(self._placed(path_of(outline)), paint))

    def light(
        self,
        x: float,
        y: float,
        radius: float,
        power: float = 1,
        colour: str = "#ffa448",
        height: float = 0.7,
    ) -> None:
        """Adds a glimmer, which reaches at most `FURTHEST_GLIMMER`. Further light is a map's `Light`."""
        at = self._frame.map(QPointF(x, y)) if self._frame else QPointF(x, y)
        glimmer = Glimmer(
            (at.x(), at.y()), self._floor + height, min(radius, FURTHEST_GLIMMER), power, colour
        )
        self.drawing.glimmers.append(glimmer)


def _disc(x: float, y: float, radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(x - radius, y - radius, 2 * radius, 2 * radius)
    return path


def flick_outline(
    a: Spot, b: Spot, weight: float, bend: float = 0, path: QPainterPath | None = None
) -> QPainterPath:
    """Returns a pointed brush stroke. Many of one colour are drawn fastest if added to one `winding_path`."""
    (ax, ay), (bx, by) = a, b
    dx, dy = bx - ax, by - ay
    belly = weight * _FLICK_LINE / (hypot(dx, dy) or 1)
    x, y = ax + dx / 2, ay + dy / 2
    if path is None:
        path = QPainterPath()
    path.moveTo(ax, ay)
    path.quadTo(x - dy * (bend + belly), y + dx * (bend + belly), bx, by)
    path.quadTo(x - dy * (bend - belly), y + dx * (bend - belly), ax, ay)
    return path


def record(
    draw: PenFunction, arguments: tuple[Hashable, ...], palette: Palette, fine: bool = True, turn: float = 0
) -> Drawing:
    pen = Pen(palette, fine, turn)
    draw(pen, *arguments)
    return pen.drawing
