"""Strokes and labels that read on any ground: each has a dark casing."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPen, QPolygonF

from masume.core.model.grid import Square
from masume.gui.render.camera import Camera

AMBER = QColor("#E8B85A")
RANGE = QColor("#A9DCFF")
DANGER = QColor("#F0705A")
CREAM = QColor("#F8F0D8")
DARK = QColor("#16181C")
WHITE = QColor("#FFFFFF")
SIDES = {"party": QColor("#5CB3F0"), "enemy": DANGER, "neutral": QColor("#D8D2C2")}


def faded(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))


def pen(colour: QColor, width: float) -> QPen:
    return QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)


def font(pixels: float, bold: bool = True) -> QFont:
    made = QFont()
    made.setPixelSize(max(1, round(pixels)))
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return made


def text_width(text: str, pixels: float, bold: bool = True) -> float:
    return QFontMetricsF(font(pixels, bold)).horizontalAdvance(text)


def polyline(points: Sequence[QPointF]) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(QPolygonF(points))
    return path


def cased(painter: QPainter, path: QPainterPath, colour: QColor, width: float, dashed: bool = False) -> None:
    for line in (pen(faded(DARK, 0.75), width + 2.4), pen(colour, width)):
        if dashed:
            line.setDashPattern([width * part / line.widthF() for part in (2.4, 3)])
        painter.strokePath(path, line)


def outline(squares: Iterable[Square], camera: Camera) -> QPainterPath:
    """The border of some squares as closed loops, so that it can be filled too."""
    held = set(squares)
    edges: dict[Square, list[Square]] = {}
    for x, y in held:
        corners = ((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1))
        for side, neighbour in enumerate(((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y))):
            if neighbour not in held:
                edges.setdefault(corners[side], []).append(corners[(side + 1) % 4])
    path = QPainterPath()
    while edges:
        at = next(iter(edges))
        path.moveTo(camera.point(at))
        while at in edges:
            at = edges[at].pop() if len(edges[at]) > 1 else edges.pop(at)[0]
            path.lineTo(camera.point(at))
        path.closeSubpath()
    return path


def pill(
    painter: QPainter,
    centre: QPointF,
    text: str,
    pixels: float = 13,
    fill: QColor = AMBER,
    ink: QColor = DARK,
) -> QRectF:
    """A rounded label; gives the room that it took."""
    painter.setFont(font(pixels))
    box = QRectF(0, 0, text_width(text, pixels) + pixels, pixels * 1.6)
    box.moveCenter(centre)
    painter.setPen(pen(faded(DARK, 0.85), max(1, pixels / 10)))
    painter.setBrush(fill)
    painter.drawRoundedRect(box, pixels * 0.8, pixels * 0.8)
    painter.setPen(ink)
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
    return box
