"""Draws a map: live into a view, or finished into a picture. Both take the same steps in the same order."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.features import Background
from masume.core.model.grid import Rect
from masume.core.model.map import Map
from masume.core.placement.wall_index import WallIndex
from masume.gui.render import art
from masume.gui.render.camera import Camera
from masume.gui.render.chunks import Chunks
from masume.gui.render.fog import paint_fog
from masume.gui.render.lettering import paint_lettering
from masume.gui.render.pyramid import Pyramid
from masume.gui.render.scene import Look, cut_scene
from masume.gui.render.studio import Studios
from masume.gui.render.tokens import paint_tokens, token_places

MOST_PIXELS = 300_000_000
_EXPORT_CHUNK = 16


def look_of(map_: Map, rules_overlay: bool = True) -> Look:
    """The map's own style; over a picture, the light overlay or only the doors."""
    if map_.background:
        return Look("overlay" if rules_overlay else "doors", grid=rules_overlay)
    return Look(map_.options.style, map_.options.setting)


def _shows_picture(look: Look) -> bool:
    return look.style in ("overlay", "doors")


def _paint_paper(painter: QPainter, map_: Map, look: Look, camera: Camera, pyramid: Pyramid | None) -> None:
    """In device pixels."""
    pixels, (x, y) = camera.scale * camera.density, camera.origin
    sheet = QRect(x, y, round(map_.width * pixels), round(map_.height * pixels))
    painter.fillRect(sheet, QColor("#202226") if _shows_picture(look) else art.paper_colour(look))
    if pyramid and (where := map_.background):
        target = QRectF(x + where.at[0] * pixels, y + where.at[1] * pixels, *(n * pixels for n in where.size))
        painter.save()
        painter.setClipRect(sheet)
        pyramid.paint(painter, target, painter.viewport())
        painter.restore()


def _paint_cover(painter: QPainter, map_: Map, look: Look, camera: Camera) -> None:
    """What lies over the terrain and under the tokens."""
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    if "features" not in look.hidden:
        paint_lettering(painter, map_, camera, plain=look.style in ("ink", "symbols"))
    if map_.fog:
        paint_fog(painter, map_, map_.fog, camera)


class Renderer:
    """For one view. The ground is kept as one image, so that a moving pointer only copies it."""

    def __init__(self, studios: Studios, map_: Map) -> None:
        self._studios, self.map, self.look = studios, map_, look_of(map_)
        self._chunks = Chunks(studios.art, map_, self.look)
        self.places = token_places(map_)
        self._ground = QImage()
        self._drawn: tuple[Camera, int] | None = None
        self.complete = False
        """Whether the last paint showed finished art everywhere."""

    def show(self, map_: Map, look: Look) -> None:
        old, self.map, self.look = self.map, map_, look
        if old.tokens is not map_.tokens:
            self.places = token_places(map_)
        changed = self._chunks.show(map_, look)
        if changed or (old.background, old.fog) != (map_.background, map_.fog):
            self._drawn = None

    def art_arrived(self) -> bool:
        """Returns whether the view was waiting for any."""
        if not self.complete:
            self._drawn = None
        return not self.complete

    def _pyramid(self, background: Background) -> Pyramid | None:
        pyramid: Pyramid | None = self._studios.pictures.get(background.picture)
        if pyramid is None:
            job = partial(Pyramid, self.map.pictures[background.picture])
            self._studios.pictures.wish(self, {background.picture: job})
        return pyramid

    def paint_ground(self, painter: QPainter, camera: Camera, surround: QColor) -> None:
        if self._drawn != (camera, surround.rgb()):
            self._drawn = camera, surround.rgb()
            size = round(camera.width * camera.density), round(camera.height * camera.density)
            if (self._ground.width(), self._ground.height()) != size:
                self._ground = QImage(*size, QImage.Format.Format_RGB32)
            self._ground.setDevicePixelRatio(1)
            self._ground.fill(surround)
            background = self.map.background if _shows_picture(self.look) else None
            pyramid = self._pyramid(background) if background else None
            with QPainter(self._ground) as ground:
                _paint_paper(ground, self.map, self.look, camera, pyramid)
                self._chunks.paint(ground, camera)
                ground.scale(camera.density, camera.density)
                _paint_cover(ground, self.map, self.look, camera)
            self._ground.setDevicePixelRatio(camera.density)
            self.complete = self._chunks.complete and (pyramid is not None or background is None)
        painter.drawImage(0, 0, self._ground)

    def paint_tokens(self, painter: QPainter, camera: Camera) -> None:
        if "tokens" not in self.look.hidden:
            paint_tokens(painter, self.map, self.places, camera)


def draw_picture(map_: Map, look: Look, pixels: int) -> QImage:
    """The whole map and nothing else, at `pixels` a square."""
    width, height = map_.width * pixels, map_.height * pixels
    if width * height > MOST_PIXELS or max(width, height) > 32767:
        text = _(
            "The picture would be {width} × {height} pixels, which is too big. Use fewer pixels a square."
        )
        raise Refusal(text.format(width=width, height=height))
    camera = replace(
        Camera(width=width, height=height), centre=(map_.width / 2, map_.height / 2), scale=pixels
    )
    pyramid = (
        Pyramid(map_.pictures[map_.background.picture]) if map_.background and _shows_picture(look) else None
    )
    if pyramid and pyramid.damaged:
        raise Refusal(_("The map's picture is damaged and cannot be decoded."))
    image, walls = QImage(width, height, QImage.Format.Format_RGB32), WallIndex(map_.walls)
    with QPainter(image) as painter:
        _paint_paper(painter, map_, look, camera, pyramid)
        for column, row in map_.bounds.tiles(_EXPORT_CHUNK):
            area = Rect(column * _EXPORT_CHUNK, row * _EXPORT_CHUNK, _EXPORT_CHUNK, _EXPORT_CHUNK).clip(
                map_.bounds
            )
            chunk = art.draw_scene(cut_scene(map_, walls, area, look), pixels)
            painter.drawImage(QPoint(area.x * pixels, area.y * pixels), chunk)
        _paint_cover(painter, map_, look, camera)
        if "tokens" not in look.hidden:
            paint_tokens(painter, map_, token_places(map_), camera)
    return image
