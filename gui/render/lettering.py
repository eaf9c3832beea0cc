"""Labels and the GM's notes on the map."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterPath

from masume.core.model.features import Feature
from masume.core.model.map import Map, in_order
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.glyphs import paint_glyph

_SMALLEST_SCALE = 10


def paint_lettering(painter: QPainter, map_: Map, camera: Camera, plain: bool) -> None:
    """`plain` is black on white, for paper."""
    if camera.scale < _SMALLEST_SCALE:
        return
    near = camera.visible.grown(12)
    for feature in in_order(
        {k: f for k, f in map_.features.items() if f.kind != "prop" and near.holds(f.at)}
    ):
        centre = camera.rect(feature.footprint).center()
        if feature.kind == "note":
            _paint_note(painter, centre, camera.scale, plain)
        else:
            _paint_label(painter, feature, centre, camera.scale, plain)


def _paint_note(painter: QPainter, centre: QPointF, scale: float, plain: bool) -> None:
    box = QRectF(0, 0, scale * 0.52, scale * 0.52)
    box.moveCenter(centre)
    painter.setPen(marks.pen(marks.DARK, max(1, scale / 36)))
    painter.setBrush(marks.WHITE if plain else marks.AMBER)
    painter.drawRoundedRect(box, scale * 0.1, scale * 0.1)
    paint_glyph(
        painter,
        "mdi6.text",
        box.adjusted(scale * 0.06, scale * 0.06, -scale * 0.06, -scale * 0.06),
        marks.DARK,
    )


def _paint_label(painter: QPainter, label: Feature, centre: QPointF, scale: float, plain: bool) -> None:
    face = marks.font(max(9, scale * 0.4))
    face.setItalic(label.secret)
    metrics, lines, path = QFontMetricsF(face), label.text.splitlines(), QPainterPath()
    path.setFillRule(Qt.FillRule.WindingFill)
    for number, line in enumerate(lines):
        y = centre.y() + (number - (len(lines) - 1) / 2) * face.pixelSize() * 1.25 + metrics.capHeight() / 2
        path.addText(centre.x() - metrics.horizontalAdvance(line) / 2, y, face, line)
    halo, ink = (marks.WHITE, marks.DARK) if plain else (marks.faded(marks.DARK, 0.85), marks.CREAM)
    painter.strokePath(path, marks.pen(halo, face.pixelSize() * 0.26))
    painter.fillPath(path, ink)
    if label.secret:
        border, pad = marks.pen(ink, 1.2), scale * 0.12
        border.setDashPattern([3, 3])
        painter.setPen(border)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(path.boundingRect().adjusted(-pad, -pad, pad, pad), pad, pad)
