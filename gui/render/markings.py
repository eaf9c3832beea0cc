"""Paints what finishes a map: its title, its compass and its scale bar."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPolygonF

from masume.core.formats.exporters.text import plain as writable
from masume.core.i18n import pgettext
from masume.core.model.features import Feature, Pose
from masume.core.rules.ruleset import RuleSet
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.painter_state import state_restored

_UNIT = 100
"""A marking is drawn at this many units to a square and then scaled, so it is the same at every zoom."""
_INK, _PARCHMENT, _FOLD, _RED = map(QColor, ("#221B17", "#F3E6C4", "#CDB88A", "#A8382C"))
_USUAL_LETTERS = {"title": 0.8, "label": 0.4}
_MOST_TITLE_LINES, _WIDEST_TITLE = 4, 40
_MOST_DIVISIONS = 12


def letter_height(feature: Feature) -> float:
    """Returns the height of a label's or a title's letters, in squares."""
    return feature.text_size or _USUAL_LETTERS.get(feature.kind, 0)


def extent_of(feature: Feature) -> Pose:
    """Returns the room that a feature takes as it is drawn. A text's depends on its letters."""
    if feature.kind not in _USUAL_LETTERS:
        return feature.pose
    lines = feature.text.splitlines() or [""]
    width = min(max(marks.text_width(line, _UNIT) for line in lines) / _UNIT, _WIDEST_TITLE)
    margin, height = (2.6, 0.6) if feature.kind == "title" else (0.6, 0.2), letter_height(feature)
    return feature.pose._replace(
        size=((width + margin[0]) * height, (len(lines) * 1.25 + margin[1]) * height)
    )


def paint_marking(painter: QPainter, marking: Feature, camera: Camera, rules: RuleSet, plain: bool) -> None:
    """Paints a title, a compass or a scale bar. `plain` makes it black on white, for paper."""
    pose, paper = marking.pose, marks.WHITE if plain else _PARCHMENT
    with state_restored(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(0.6 if marking.secret else 1)
        painter.translate(camera.point(pose.centre))
        painter.rotate(pose.angle)
        painter.scale(camera.scale / _UNIT, camera.scale / _UNIT)
        if marking.kind == "title":
            painter.scale(*[letter_height(marking)] * 2)
            _paint_title(painter, marking.text, paper, marks.WHITE if plain else _FOLD)
        elif marking.kind == "compass":
            painter.scale(*[min(pose.size) / 2] * 2)
            _paint_compass(painter, paper, _INK if plain else _RED)
        else:
            _paint_scale_bar(painter, max(1, round(pose.size[0])), rules, paper)


def _letters(text: str, height: float, centre: QPointF, serif: bool = False) -> QPainterPath:
    """Returns one line of text as outlines, centred on a point."""
    face = marks.font(height)
    if serif:
        face.setStyleHint(QFont.StyleHint.Serif)
        face.setFamilies(["Georgia", "Yu Mincho", "Hiragino Mincho ProN", "serif"])
    metrics, path = QFontMetricsF(face), QPainterPath()
    text = metrics.elidedText(writable(text), Qt.TextElideMode.ElideRight, height * _WIDEST_TITLE)
    path.setFillRule(Qt.FillRule.WindingFill)
    path.addText(centre + QPointF(-metrics.horizontalAdvance(text) / 2, height * 0.35), face, text)
    return path


def _paint_letters(painter: QPainter, letters: QPainterPath, paper: QColor) -> None:
    painter.strokePath(letters, marks.pen(paper, 9))
    painter.fillPath(letters, _INK)


def _polygon(painter: QPainter, fill: QColor, *points: tuple[float, float]) -> None:
    painter.setBrush(fill)
    painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in points]))


def _paint_title(painter: QPainter, text: str, paper: QColor, fold: QColor) -> None:
    """Paints the text on a banner with forked tails."""
    lines, letters = text.splitlines()[:_MOST_TITLE_LINES], QPainterPath()
    letters.setFillRule(Qt.FillRule.WindingFill)
    for number, line in enumerate(lines):
        letters.addPath(_letters(line, _UNIT, QPointF(0, (number - (len(lines) - 1) / 2) * 120), serif=True))
    x, y = letters.boundingRect().width() / 2 + 55, len(lines) * 60 + 22
    painter.setPen(marks.pen(_INK, 4))
    for side in (-1, 1):
        tail = [(x - 40, 34 - y), (x + 75, 34 - y), (x + 40, 27), (x + 75, y + 20), (x - 40, y + 20)]
        _polygon(painter, fold, *((side * across, down) for across, down in tail))
        _polygon(painter, _INK, (side * x, y), (side * (x - 40), y + 20), (side * (x - 40), y))
    banner = QRectF(-x, -y, 2 * x, 2 * y)
    painter.setBrush(paper)
    painter.drawRect(banner)
    painter.setPen(marks.pen(_INK, 1.5))
    painter.drawRect(banner.adjusted(11, 11, -11, -11))
    painter.fillPath(letters, _INK)


def _paint_compass(painter: QPainter, paper: QColor, north: QColor) -> None:
    """Paints a rose of eight points, two squares wide."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((_INK, 13), (paper, 8)):
        painter.setPen(marks.pen(colour, width))
        painter.drawEllipse(QPointF(0, 0), 52, 52)
    painter.setPen(marks.pen(_INK, 2.2))
    for angle in (45, 135, 225, 315, 90, 180, 270, 0):
        length, waist = (56, 10) if angle % 90 else (82, 14)
        painter.rotate(angle)
        _polygon(painter, paper, (0, 0), (-waist, -waist), (0, -length))
        _polygon(painter, _INK if angle else north, (0, 0), (waist, -waist), (0, -length))
        painter.rotate(-angle)
    painter.setBrush(paper)
    painter.drawEllipse(QPointF(0, 0), 5, 5)
    _paint_letters(painter, _letters(pgettext("compass", "N"), 36, QPointF(0, -103), serif=True), paper)


def _paint_scale_bar(painter: QPainter, squares: int, rules: RuleSet, paper: QColor) -> None:
    """Paints a chequered bar, each division of which is a whole number of squares."""
    step = next(
        step for step in range(1, squares + 1) if not squares % step and squares <= step * _MOST_DIVISIONS
    )
    left = -squares * _UNIT / 2
    painter.setPen(marks.pen(paper, 10))
    painter.drawRect(QRectF(left, 8, squares * _UNIT, 20))
    painter.setPen(marks.pen(_INK, 3))
    for division in range(squares // step):
        for line in range(2):
            painter.setBrush(paper if (division + line) % 2 else _INK)
            painter.drawRect(QRectF(left + division * step * _UNIT, 8 + line * 10, step * _UNIT, 10))
    for x, text in ((left, "0"), (-left, rules.length(squares))):
        _paint_letters(painter, _letters(text, 34, QPointF(x, -19)), paper)
