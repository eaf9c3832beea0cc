"""Paints a map's labels, the GM's notes, and the marks of arrival points and linked stairs."""

from math import ceil, floor

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPaintEngine, QPainter, QPainterPath

from masume.core.formats.exporters.pictures import SMALLEST_LETTERED
from masume.core.formats.exporters.text import plain as writable
from masume.core.model.edited import matching
from masume.core.model.features import Feature
from masume.core.model.grid import Rect
from masume.core.model.map import Map, changed_ids, in_order
from masume.core.rules.loading import rules_of
from masume.gui.render import marks
from masume.gui.render.caches import cached_image
from masume.gui.render.camera import Camera
from masume.gui.render.glyphs import paint_glyph
from masume.gui.render.markings import letter_height, paint_marking

_PAD = 0.3
_MOST_LINES, _WIDEST = 12, 60
"""These bound a label's image. The width is in heights of a letter."""
_OUTLINE_PIXELS = 32
_FINISH = ("title", "compass", "scale-bar")
_USUAL_REACH, _LARGEST_REACH = 12, 100
"""Text of the usual size, and of any size, is looked for this many squares beyond the view."""

_GREEN = QColor("#8FDDB0")
_SMALLEST_NAMED = 14
_LEAST_BADGE = 15
_WIDEST_NAME = 12
"""An arrival point's name is at most this wide, in heights of a letter."""


def _is_marking(feature: Feature) -> bool:
    return feature.kind != "prop" or bool(feature.link and feature.leads_to is None)


def markings_near(map_: Map, area: Rect) -> list[Feature]:
    """Returns the labels, notes and marks that may show in an area."""
    near, far = area.grown(_USUAL_REACH), area.grown(_LARGEST_REACH)
    return in_order(
        {
            feature.id: feature
            for feature in matching(map_.features, _is_marking)
            if (far if feature.text_size or feature.kind in _FINISH else near).holds(feature.at)
        }
    )


def markings_differ(old: Map, new: Map) -> bool:
    """Says whether two versions of a floor may differ in anything that is painted here."""
    keys = changed_ids(old.features, new.features)
    changed = (each.features[key] for each in (old, new) for key in keys if key in each.features)
    return (old.rules, old.house_rules) != (new.rules, new.house_rules) or any(map(_is_marking, changed))


def _label_pixels(camera: Camera) -> float:
    return max(9, 12 * (camera.emphasis - 0.25), camera.scale * 0.4)


def paint_map_labels(painter: QPainter, map_: Map, camera: Camera, plain: bool) -> None:
    """Paints all of these that are in view. `plain` makes them black on white, for paper."""
    # From afar a label is larger than the map's scale, and reaches further.
    reach = ceil(_label_pixels(camera) * (_WIDEST / 2 + 1) / camera.scale)
    marked = markings_near(map_, camera.visible.grown(min(max(0, reach - _USUAL_REACH), _LARGEST_REACH)))
    _paint_journey_marks(
        painter, [each for each in marked if each.link or each.kind == "arrival"], camera, plain
    )
    for feature in (each for each in marked if each.kind in _FINISH):
        paint_marking(painter, feature, camera, rules_of(map_), plain)
    for feature in (each for each in marked if each.kind in ("label", "note")):
        centre = camera.point(feature.pose.centre)
        if feature.text_size or (feature.kind == "label" and feature.pose.angle):
            _paint_posed_label(painter, feature, centre, camera, plain)
        elif camera.scale < SMALLEST_LETTERED:
            continue
        elif feature.kind == "note":
            _paint_note(painter, centre, camera.scale, plain)
        else:
            _paint_label(painter, feature, centre, camera, plain)


def _paint_posed_label(
    painter: QPainter, label: Feature, centre: QPointF, camera: Camera, plain: bool
) -> None:
    """Paints a label that has a size or an angle of its own. It grows and shrinks with the map."""
    path, box = _label_shape(label.text, label.secret, _OUTLINE_PIXELS)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.translate(centre)
    painter.rotate(label.pose.angle)
    painter.scale(*[letter_height(label) * camera.scale / _OUTLINE_PIXELS] * 2)
    painter.translate(-box.center())
    _paint_shape(painter, path, box if label.secret else None, _OUTLINE_PIXELS, plain)
    painter.restore()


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


def _paint_label(painter: QPainter, label: Feature, centre: QPointF, camera: Camera, plain: bool) -> None:
    pixels = round(_label_pixels(camera) * camera.density)
    if painter.paintEngine().type() == QPaintEngine.Type.SVG:
        path, box = _label_shape(label.text, label.secret, pixels)
        painter.save()
        painter.translate(centre - box.center())
        _paint_shape(painter, path, box if label.secret else None, pixels, plain)
        painter.restore()
        return
    image = cached_image(_label_image, label.text, label.secret, pixels, plain)
    corner = centre * camera.density - QPointF(image.width() // 2, image.height() // 2)
    corner = QPointF(floor(round(corner.x(), 6)), floor(round(corner.y(), 6)))
    painter.drawImage(QRectF(corner / camera.density, QSizeF(image.size()) / camera.density), image)


def _label_shape(text: str, secret: bool, pixels: int) -> tuple[QPainterPath, QRectF]:
    """Returns the letters' outlines, and the room that they take."""
    face = marks.font(pixels)
    face.setItalic(secret)
    metrics, path, padding = QFontMetricsF(face), QPainterPath(), pixels * _PAD
    path.setFillRule(Qt.FillRule.WindingFill)
    for number, line in enumerate(text.splitlines()[:_MOST_LINES]):
        line = metrics.elidedText(writable(line), Qt.TextElideMode.ElideRight, pixels * _WIDEST)
        path.addText(-metrics.horizontalAdvance(line) / 2, number * pixels * 1.25, face, line)
    return path, path.boundingRect().adjusted(-padding, -padding, padding, padding)


def _paint_shape(
    painter: QPainter, path: QPainterPath, frame: QRectF | None, pixels: int, plain: bool
) -> None:
    halo, ink = (marks.WHITE, marks.DARK) if plain else (marks.faded(marks.DARK, 0.85), marks.CREAM)
    painter.strokePath(path, marks.pen(halo, pixels * 0.26))
    painter.fillPath(path, ink)
    if frame:
        border = marks.pen(ink, 1.2)
        border.setDashPattern([3, 3])
        painter.setPen(border)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(frame, pixels * _PAD, pixels * _PAD)


def _label_image(text: str, secret: bool, pixels: int, plain: bool) -> QImage:
    path, box = _label_shape(text, secret, pixels)
    image = QImage(box.size().toSize() + QSize(4, 4), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(QPointF(2, 2) - box.topLeft())
        _paint_shape(painter, path, box if secret else None, pixels, plain)
    return image


def _paint_journey_marks(painter: QPainter, marked: list[Feature], camera: Camera, plain: bool) -> None:
    """Marks arrival points and linked stairs. The players' copy holds nothing that this draws."""
    fill = marks.WHITE if plain else _GREEN
    painter.save()
    for feature in marked:
        box = camera.rect(feature.footprint)
        if feature.kind != "arrival":
            inset = camera.scale * 0.12
            corner = box.topRight() + QPointF(-inset, inset)
            _badge(painter, corner, max(_LEAST_BADGE, camera.scale * 0.46), "mdi6.link-variant", fill)
            continue
        _badge(painter, box.center(), max(_LEAST_BADGE, camera.scale * 0.66), "mdi6.flag-variant", fill)
        if feature.text and camera.scale >= _SMALLEST_NAMED:
            pixels = max(10, camera.scale * 0.25)
            name = QFontMetricsF(marks.font(pixels)).elidedText(
                " ".join(feature.text.split()), Qt.TextElideMode.ElideRight, pixels * _WIDEST_NAME
            )
            marks.pill(painter, QPointF(box.center().x(), box.bottom() + pixels * 0.4), name, pixels, fill)
    painter.restore()


def _badge(painter: QPainter, centre: QPointF, width: float, icon: str, fill: QColor) -> None:
    box, inset = QRectF(0, 0, width, width), width * 0.12
    box.moveCenter(centre)
    painter.setPen(marks.pen(marks.DARK, max(1, width / 20)))
    painter.setBrush(fill)
    painter.drawEllipse(box)
    paint_glyph(painter, icon, box.adjusted(inset, inset, -inset, -inset), marks.DARK)
