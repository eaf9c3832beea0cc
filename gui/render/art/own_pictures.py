"""Paints the GM's own pictures, as props that cast a shadow and as ground that repeats."""

from math import ceil

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QTransform

from masume.core.model.features import Picture
from masume.core.model.layers import GroundMaterial
from masume.gui.render.art.contours import EdgeStyle
from masume.gui.render.art.drawing import FORMAT, blank_image
from masume.gui.render.art.pen import AnyOutline, Pen
from masume.gui.render.art.scene_canvas import EdgedRegion, SceneCanvas
from masume.gui.render.art.shapes import centred_box
from masume.gui.render.caches import ArtCache
from masume.gui.render.fires import OWN_PROP_HEIGHT
from masume.gui.render.pyramid import decode

_EDGE = EdgeStyle(0.12, 0.02, 1.0, 91)
_LARGEST = 2048
"""A picture is kept no wider than this."""
_FLAT_HEIGHT = 0.12
_DAMAGED = "#9a948a"
_SECRET_OPACITY = 0.55


def _decoded(picture: Picture) -> QImage:
    if (image := decode(picture)).isNull():
        image = blank_image(8, 8)
        image.fill(_DAMAGED)
    return image.convertToFormat(FORMAT)


def _fitted(picture: Picture, width: int, height: int, paper: bool, cache: ArtCache) -> QImage:
    """Returns a picture at a size. On `paper`, which is for ink, it is in pale greys."""
    image = cache.parts.get(_decoded, picture).scaled(
        width, height, mode=Qt.TransformationMode.SmoothTransformation
    )
    if paper:
        grey = image.convertToFormat(QImage.Format.Format_Grayscale8).convertToFormat(FORMAT)
        with QPainter(grey) as painter:
            painter.setOpacity(0.45)
            painter.fillRect(grey.rect(), Qt.GlobalColor.white)
            painter.setOpacity(1)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
            painter.drawImage(0, 0, image)
        return grey
    return image


def _own_prop(
    pen: Pen,
    picture: Picture,
    size: tuple[float, float],
    mirrored: bool,
    height: float,
    pixels: int,
    cache: ArtCache,
) -> None:
    width, depth = (min(_LARGEST, max(1, ceil(side * pixels))) for side in size)
    image = cache.parts.get(_fitted, picture, width, depth, pen.ink, cache=cache)
    pen.picture(image.transformed(QTransform.fromScale(-1, 1)) if mirrored else image, *size, height)


def paint_own_props(canvas: SceneCanvas) -> None:
    """Paints the props that are pictures. One that gives cover stands higher than one that gives none."""
    for prop in canvas.scene.props:
        if picture := canvas.scene.pictures.get(prop.picture):
            centre, size, angle, mirrored = prop.pose
            height = OWN_PROP_HEIGHT if prop.rule.obstacle else _FLAT_HEIGHT
            canvas.painter.setOpacity(_SECRET_OPACITY if prop.secret else 1)
            canvas.place(
                _own_prop, centre, picture, size, mirrored, height, canvas.pixels, canvas.cache, angle=angle
            )
            canvas.painter.setOpacity(1)


def lay_own_ground(
    canvas: SceneCanvas, material: GroundMaterial, outline: AnyOutline | None = None, angle: float = 0
) -> None:
    """Fills an outline, or everything, with one of the GM's grounds. In ink it is white paper."""
    ground = canvas.scene.grounds.get(material)
    if canvas.ink or not ground:
        canvas.lay(_bare, (1, 1), outline)
        return
    picture, side = ground
    width = min(2 * _LARGEST, max(1, round(side * canvas.pixels)))
    depth = min(2 * _LARGEST, max(1, round(width * picture.pixels[1] / picture.pixels[0])))
    tile = canvas.cache.parts.get(_fitted, picture, width, depth, False, cache=canvas.cache)
    canvas.lay(_bare, (1, 1), outline)
    canvas.lay_image(tile, outline, angle, side * canvas.pixels / width)


def _bare(pen: Pen) -> None:
    pen.fill(centred_box(3, 3), _DAMAGED)


def paint_own_grounds(canvas: SceneCanvas) -> None:
    """Paints the squares that were brushed with the GM's grounds."""
    for material in sorted(canvas.scene.grounds):
        if canvas.shows(painted := canvas.terrain.material == material):
            with canvas.clipped_to(EdgedRegion.of(painted, _EDGE)):
                lay_own_ground(canvas, material)
