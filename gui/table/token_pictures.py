"""Makes the pictures of tokens for phones. A portrait leaves only as the small disc that the board shows."""

from collections.abc import Collection
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from masume.core.model.floors import floor_view
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.gui.render.caches import MIB, ResultCache
from masume.gui.render.other_floors import other_places, paint_way_mark, way_icon
from masume.gui.render.renderer import own_places
from masume.gui.render.sprites import Face, TokenSpriteCache, token_sprite
from masume.gui.render.tokens import face_of, opacity_of
from masume.gui.table.picture_store import PictureStore, ServedPicture

PictureBox = tuple[float, float, float, float]
"""A box is a left, a top, a width and a height, in squares."""

_PIXELS, _LARGE_PIXELS = 96, 160
_BADGE_SQUARES = 0.4
_WAY_MARK = 0.42
"""The arrow on a token of another floor is this share of its width."""


class TokenPicture(NamedTuple):
    """This says which picture shows a token, and where."""

    picture: str
    rect: PictureBox
    disc: PictureBox
    """This is the box of the token's ring, within `rect`."""


class _Sprite(NamedTuple):
    picture: ServedPicture
    share: float
    """The picture is this many rings wide."""


class TokenPictures:
    """This object draws sprites as they are asked for, and keeps those that were used lately."""

    def __init__(self, store: PictureStore) -> None:
        self._store, self._parts = store, TokenSpriteCache()
        self._sprites = ResultCache(16 * MIB, lambda sprite: len(sprite.picture.data))

    def on_floor(self, copy: Map, floor: int, also: Collection[str] = ()) -> dict[str, TokenPicture]:
        """Returns, the lowest first, the tokens of a floor, those under its openings, and `also`."""
        pictures = {}
        for token, disc in [*own_places(floor_view(copy, floor)), *other_places(copy, floor, also)]:
            face, pixels = _public_face(copy, token), _PIXELS if token.span <= 1 else _LARGE_PIXELS
            badge = round(pixels * _BADGE_SQUARES / disc.width()) if face.badges else 0
            way = way_icon(copy, floor, token.floor) if token.floor != floor else ""
            sprite = self._sprites.get(self._draw, face, pixels, badge, opacity_of(copy, token), way)
            box = QRectF(0, 0, disc.width() * sprite.share, disc.width() * sprite.share)
            box.moveCenter(disc.center())
            pictures[token.id] = TokenPicture(sprite.picture.name, _box(box), _box(disc))
        return pictures

    def face(self, copy: Map, token: Token) -> str:
        """Returns the name of a token's picture without its state, for a list."""
        return self._sprites.get(
            self._draw, _public_face(copy, token, plain=True), _PIXELS, 0, 1, ""
        ).picture.name

    def _draw(self, face: Face, pixels: int, badge: int, opacity: float, way: str) -> _Sprite:
        sprite = token_sprite(face, pixels, badge, self._parts)
        image = QImage(sprite.size(), sprite.format())
        image.fill(Qt.GlobalColor.transparent)
        with QPainter(image) as painter:
            painter.setOpacity(opacity)
            painter.drawImage(0, 0, sprite)
            if way:
                painter.setOpacity(1)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                mark = QRectF(0, 0, pixels * _WAY_MARK, pixels * _WAY_MARK)
                mark.moveCenter(QRectF(image.rect()).center() - QPointF(pixels, pixels) * 0.45)
                paint_way_mark(painter, mark, way)
        return _Sprite(self._store.encode(image, "translucent"), image.width() / pixels)


def _public_face(copy: Map, token: Token, plain: bool = False) -> Face:
    """Returns a token's face. One with no name must not show its id, which counts the unseen tokens."""
    return face_of(copy, token, plain)._replace(name=token.name or "?")


def _box(box: QRectF) -> PictureBox:
    return round(box.x(), 3), round(box.y(), 3), round(box.width(), 3), round(box.height(), 3)
