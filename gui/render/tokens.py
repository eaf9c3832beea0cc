"""Tokens: a face in a ring that tells its side by shape as well as by colour."""

import math
import zlib
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF, QRadialGradient

from masume.core.model.features import Picture
from masume.core.model.grid import Spot, square_at
from masume.core.model.map import Map, in_order
from masume.core.model.tokens import SIZES, Side, Token
from masume.core.rules.ruleset import rules_of
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.glyphs import paint_glyph
from masume.gui.render.pyramid import decode

_HUES = {"party": (205, 165, 265, 225, 185), "enemy": (8, 355, 18), "neutral": (40, 90, 30)}
_SPRITE = 1.5
"""A sprite's side, in token widths: there is room for the spikes, the shadow and the badges."""
_MOST_BADGES = 4
FREE_TEXT_ICON = "mdi6.tag"

Places = list[tuple[Token, QRectF]]


class Face(NamedTuple):
    """All that a token's sprite shows."""

    side: Side
    name: str
    icon: str
    picture: Picture | None = None
    health: float | None = None
    badges: tuple[str, ...] = ()
    facing: int | None = None
    dead: bool = False


def condition_icon(map_: Map, name: str) -> str:
    rule = rules_of(map_).conditions.get(name)
    return rule.icon if rule else FREE_TEXT_ICON


def face_of(map_: Map, token: Token, plain: bool = False) -> Face:
    """`plain` leaves out its state, for lists."""
    face = Face(token.side, token.label, token.icon, map_.pictures.get(token.picture or ""))
    if plain:
        return face
    health = token.health
    badges = tuple(dict.fromkeys(condition_icon(map_, condition.name) for condition in token.conditions))
    return face._replace(
        badges=badges, facing=token.facing, health=None if health.dead else health.fraction, dead=health.dead
    )


def token_places(map_: Map) -> Places:
    """Each token and its disc in squares, bottom first. Those that share a square are set apart."""
    tokens = sorted(
        in_order(map_.tokens), key=lambda t: (not t.health.dead, t.mount is not None, -SIZES.index(t.size))
    )
    sharing: dict[tuple[object, ...], list[str]] = {}
    for token in tokens:
        sharing.setdefault(token.footprint, []).append(token.id)
    places = []
    for token in tokens:
        box, mates = QRectF(*token.footprint), sharing[token.footprint]
        side = token.span - 0.12 - {"tiny": 0.34, "small": 0.1}.get(token.size, 0)
        centre = box.center()
        if len(mates) > 1:
            side = min(side, token.span * 0.56)
            dx, dy = ((-1, -1), (1, 1), (1, -1), (-1, 1))[mates.index(token.id) % 4]
            centre += QPointF(dx, dy) * token.span * 0.22
        elif token.mount and token.mount in map_.tokens:
            centre = (centre * 2 + QRectF(*map_.tokens[token.mount].footprint).center() * 3) / 5
        places.append((token, QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)))
    return places


def token_under(places: Places, spot: Spot) -> Token | None:
    """Of those on that square, the topmost whose disc holds the spot, or else the topmost."""
    there = [(token, disc) for token, disc in reversed(places) if token.footprint.holds(square_at(spot))]
    return next((token for token, disc in there if disc.contains(*spot)), there[0][0] if there else None)


def on_screen(disc: QRectF, camera: Camera) -> QRectF:
    return QRectF(camera.point((disc.left(), disc.top())), camera.point((disc.right(), disc.bottom())))


def paint_tokens(painter: QPainter, map_: Map, places: Places, camera: Camera) -> None:
    near = camera.visible.grown(1)
    for token, disc in places:
        if near.overlaps(token.footprint):
            paint_token(painter, map_, token, on_screen(disc, camera), camera)


def paint_token(
    painter: QPainter, map_: Map, token: Token, box: QRectF, camera: Camera, opacity: float = 1
) -> None:
    face = face_of(map_, token)
    if token.hidden:
        face = face._replace(badges=("mdi6.incognito", *face.badges))
    painter.setOpacity(opacity * (0.6 if token.hidden or token.beneath else 1))
    paint_face(painter, face, box, camera.density)
    painter.setOpacity(1)
    if token.elevation and camera.scale >= 12:
        text = f"{'↑' if token.elevation > 0 else '↓'}{abs(token.elevation)}"
        marks.pill(painter, box.topRight(), text, max(9, camera.scale * 0.2), marks.CREAM)


def paint_face(painter: QPainter, face: Face, box: QRectF, density: float) -> None:
    image = sprite(face, max(4, round(box.width() * density)))
    side = image.width() / density
    corner = (box.center() - QPointF(side / 2, side / 2)) * density
    painter.drawImage(QRectF(round(corner.x()) / density, round(corner.y()) / density, side, side), image)


@lru_cache(maxsize=400)
def sprite(face: Face, pixels: int) -> QImage:
    """Drawn on a scale where the token's radius is 100."""
    side = math.ceil(pixels * _SPRITE)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.translate(side / 2, side / 2)
        painter.scale(pixels / 200, pixels / 200)
        _paint_ring(painter, face)
        _paint_middle(painter, face)
        _paint_badges(painter, face.badges)
    return image


def _disc(radius: float, centre: QPointF | None = None) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(centre or QPointF(), radius, radius)
    return path


def _at(degrees: float, radius: float) -> QPointF:
    return QPointF(math.sin(math.radians(degrees)), -math.cos(math.radians(degrees))) * radius


def _paint_ring(painter: QPainter, face: Face) -> None:
    shadow = QRadialGradient(QPointF(8, 14), 122)
    shadow.setColorAt(0.75, QColor(10, 14, 22, 150))
    shadow.setColorAt(1, QColor(10, 14, 22, 0))
    painter.fillPath(_disc(122, QPointF(8, 14)), shadow)
    colour = QColor("#7C7F86") if face.dead else marks.SIDES[face.side]
    points = [(turn, 13, 124, colour) for turn in range(0, 360, 90) if face.side == "enemy"]
    if face.facing is not None:
        points.append((face.facing, 20, 142, marks.CREAM))
    painter.setPen(marks.pen(marks.DARK, 6))
    for turn, half, tip, fill in points:
        painter.setBrush(fill)
        painter.drawPolygon(QPolygonF([_at(turn - half, 92), _at(turn, tip), _at(turn + half, 92)]))
    painter.setBrush(colour)
    if face.side == "neutral":
        painter.drawPolygon(QPolygonF([_at(22.5 + turn, 104) for turn in range(0, 360, 45)]))
    else:
        painter.drawPath(_disc(98))
    painter.fillPath(_disc(83), marks.DARK)
    if face.health is not None:
        tone = "#CFE9B8" if face.health > 0.5 else "#F2C14E" if face.health > 0.25 else "#FF6B57"
        painter.setPen(marks.pen(QColor(tone), 9))
        painter.drawArc(QRectF(-74, -74, 148, 148), 90 * 16, round(-360 * 16 * face.health))


@lru_cache(maxsize=64)
def _portrait(picture: Picture) -> QImage:
    return decode(picture)


def _paint_middle(painter: QPainter, face: Face) -> None:
    radius = 78 if face.health is None else 65
    hues = _HUES[face.side]
    hue = hues[zlib.crc32(face.name.rstrip("0123456789 ").encode("utf-8", "replace")) % len(hues)]
    wash = QRadialGradient(QPointF(-25, -30), 120)
    wash.setColorAt(0, QColor.fromHsv(hue, 0 if face.dead else 150, 165))
    wash.setColorAt(1, QColor.fromHsv(hue, 0 if face.dead else 185, 78))
    painter.fillPath(_disc(radius), wash)
    middle = QRectF(-radius, -radius, 2 * radius, 2 * radius)
    inner = middle.adjusted(radius * 0.34, radius * 0.34, -radius * 0.34, -radius * 0.34)
    if face.picture and not face.dead:
        painter.save()
        painter.setClipPath(_disc(radius))
        painter.drawImage(middle, _portrait(face.picture))
        painter.restore()
    elif not paint_glyph(painter, "mdi6.skull" if face.dead else face.icon, inner, marks.CREAM):
        painter.setPen(marks.CREAM)
        painter.setFont(marks.font(radius * 0.95))
        first = face.name[:1]
        painter.drawText(
            middle, Qt.AlignmentFlag.AlignCenter, face.name[:2].strip() if first.isascii() else first
        )
    stem, _space, number = face.name.rpartition(" ")
    if stem and number.isdigit():
        marks.pill(painter, _at(140, 88), number, 50, marks.DARK, marks.WHITE)


def _paint_badges(painter: QPainter, badges: tuple[str, ...]) -> None:
    if len(badges) > _MOST_BADGES:
        badges = (*badges[: _MOST_BADGES - 1], "mdi6.dots-horizontal")
    for index, name in enumerate(badges):
        centre = _at(-42 - 42 * index, 98)
        painter.setPen(marks.pen(marks.DARK, 6))
        painter.setBrush(marks.CREAM)
        painter.drawPath(_disc(35, centre))
        paint_glyph(painter, name, QRectF(centre.x() - 25, centre.y() - 25, 50, 50), marks.DARK)
