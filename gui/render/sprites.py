"""Draws a token's sprite: a face in a ring that tells its side by shape as well as by colour."""

import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF, QRadialGradient

from masume.core.model.features import Picture
from masume.core.model.tokens import Side
from masume.gui.render import marks
from masume.gui.render.caches import MIB, ResultCache, image_bytes
from masume.gui.render.glyphs import paint_glyph
from masume.gui.render.pyramid import decode

_HUES = {"party": (205, 165, 265, 225, 185), "enemy": (8, 355, 18), "neutral": (40, 90, 30)}
_SPRITE = 1.5
"""A sprite is this many token widths across, which leaves room for the spikes and the shadow."""
_BADGE_ARC = 170
"""Badges may take this many degrees of the ring."""
_SMALLEST_BADGE, _LARGEST_BADGE = 20, 64


class Face(NamedTuple):
    """Holds all that a token's sprite shows."""

    side: Side
    name: str
    icon: str
    picture: Picture | None = None
    health: float | None = None
    badges: tuple[str, ...] = ()
    facing: int | None = None
    dead: bool = False
    mark: str = ""
    """This is the copy's number or letter."""


class _Monogram(NamedTuple):
    """Holds all that a sprite shows of a name."""

    hue: int
    letters: str

    @staticmethod
    def of(face: Face) -> "_Monogram":
        hues, first = _HUES[face.side], face.name[:1]
        hue = hues[zlib.crc32(face.name.encode("utf-8", "replace")) % len(hues)]
        return _Monogram(hue, face.name[:2].strip() if first.isascii() else first)


def health_colour(fraction: float) -> QColor:
    if fraction > 0.5:
        return QColor("#CFE9B8")
    return QColor("#F2C14E" if fraction > 0.25 else "#FF6B57")


class TokenSpriteCache(ResultCache):
    """Keeps the sprites of tokens, and the rings and portraits that they are made from."""

    def __init__(self) -> None:
        super().__init__(64 * MIB, image_bytes)


def token_sprite(face: Face, pixels: int, badge: int = 0, cache: TokenSpriteCache | None = None) -> QImage:
    """Draws a token `pixels` wide, with badges as near to `badge` pixels wide as they can be."""
    cache = cache or TokenSpriteCache()
    side = math.ceil(pixels * max(_SPRITE, (88 + _badge_radius(badge, pixels) * 1.35) / 100))
    unmarked = face._replace(name="", mark="", badges=())
    image = cache.get(_unmarked, unmarked, _Monogram.of(face), pixels, side, cache=cache).copy()
    if face.mark or face.badges:
        with QPainter(image) as painter, _scaled(painter, QPointF(side / 2, side / 2), pixels):
            _paint_marks(painter, face.mark, face.badges, _badge_radius(badge, pixels))
    return image


def _unmarked(face: Face, monogram: _Monogram, pixels: int, side: int, cache: TokenSpriteCache) -> QImage:
    """Draws a token without its number and its badges, so that those of a horde with one wound share it."""
    unhurt = face._replace(health=None if face.health is None else 1)
    image = cache.get(_bare, unhurt, monogram, pixels, side, cache=cache).copy()
    with QPainter(image) as painter, _scaled(painter, QPointF(side / 2, side / 2), pixels):
        _paint_health(painter, face)
    return image


def _bare(face: Face, monogram: _Monogram, pixels: int, side: int, cache: TokenSpriteCache) -> QImage:
    """Draws a token without its health either, so that a whole horde shares the picture."""
    ring_only = Face(face.side, "", "", facing=face.facing, dead=face.dead)
    image = cache.get(_ring, ring_only, pixels, side).copy()
    with QPainter(image) as painter, _scaled(painter, QPointF(side / 2, side / 2), pixels):
        _paint_middle(painter, face, monogram, cache)
    return image


def _ring(face: Face, pixels: int, side: int) -> QImage:
    """Draws only the ring, which is half of a sprite's work and which a whole horde shares."""
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter, _scaled(painter, QPointF(side / 2, side / 2), pixels):
        _paint_ring(painter, face)
    return image


def paint_outlines(painter: QPainter, face: Face, centre: QPointF, pixels: float, badge: float) -> None:
    """Paints a token as shapes rather than as pixels, for an SVG."""
    with _scaled(painter, centre, pixels):
        _paint_ring(painter, face)
        _paint_health(painter, face)
        _paint_middle(painter, face, _Monogram.of(face), TokenSpriteCache())
        _paint_marks(painter, face.mark, face.badges, _badge_radius(badge, pixels))


@contextmanager
def _scaled(painter: QPainter, centre: QPointF, pixels: float) -> Iterator[None]:
    """Scales the painter, during a block, so that the token's radius is 100."""
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.translate(centre)
    painter.scale(pixels / 200, pixels / 200)
    yield
    painter.restore()


def _badge_radius(badge: float, pixels: float) -> float:
    return min(_LARGEST_BADGE, max(_SMALLEST_BADGE, 100 * badge / pixels))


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


def _paint_health(painter: QPainter, face: Face) -> None:
    if face.health is not None:
        painter.setPen(marks.pen(health_colour(face.health), 9))
        painter.drawArc(QRectF(-74, -74, 148, 148), 90 * 16, round(-360 * 16 * face.health))


def _paint_marks(painter: QPainter, mark: str, badges: tuple[str, ...], badge_radius: float) -> None:
    if mark:
        marks.pill(painter, _at(140, 88), mark, 50, marks.DARK, marks.WHITE)
    _paint_badges(painter, badges, badge_radius)


def _paint_middle(painter: QPainter, face: Face, monogram: _Monogram, cache: TokenSpriteCache) -> None:
    radius, hue = 78 if face.health is None else 65, monogram.hue
    backdrop = QRadialGradient(QPointF(-25, -30), 120)
    backdrop.setColorAt(0, QColor.fromHsv(hue, 0 if face.dead else 150, 165))
    backdrop.setColorAt(1, QColor.fromHsv(hue, 0 if face.dead else 185, 78))
    painter.fillPath(_disc(radius), backdrop)
    middle = QRectF(-radius, -radius, 2 * radius, 2 * radius)
    inner = middle.adjusted(radius * 0.34, radius * 0.34, -radius * 0.34, -radius * 0.34)
    if face.picture and not face.dead:
        painter.save()
        painter.setClipPath(_disc(radius))
        painter.drawImage(middle, cache.get(decode, face.picture))
        painter.restore()
    elif not paint_glyph(painter, "mdi6.skull" if face.dead else face.icon, inner, marks.CREAM):
        painter.setPen(marks.CREAM)
        painter.setFont(marks.font(radius * 0.95))
        painter.drawText(middle, Qt.AlignmentFlag.AlignCenter, monogram.letters)


def _paint_badges(painter: QPainter, badges: tuple[str, ...], radius: float) -> None:
    """Paints badges down the left of the ring. Those that find no room are counted in the last."""
    orbit = 88 + radius * 0.25
    step = 2 * math.degrees(math.asin(radius * 0.97 / orbit))
    room = int(_BADGE_ARC // step)
    for index, name in enumerate(badges[:room]):
        centre, half = _at(-40 - step * index, orbit), radius * 0.8
        box = QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half)
        painter.setPen(marks.pen(marks.DARK, radius * 0.14))
        painter.setBrush(marks.CREAM)
        painter.drawPath(_disc(radius, centre))
        if index == room - 1 and len(badges) > room:
            painter.setFont(marks.font(radius * 1.15))
            flags = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextDontClip)
            painter.drawText(box, flags, f"+{len(badges) - index}")
        else:
            paint_glyph(painter, name, box, marks.DARK)
