"""Draws a scene at any size, in parts if it is large."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil

from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

from masume.core.model.grid import Rect
from masume.gui.render.art.drawing import blank_image
from masume.gui.render.art.plain import draw_plain, paint_plain_things, paint_plain_walls
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.caches import ArtCache
from masume.gui.render.scene import MARGIN, TerrainScene

SMALLEST = 8
"""Below this many pixels a square there is no room for art, and the plain colours are drawn."""

_LINE_TILE = 512
_PART = 1600
"""At most this many pixels across are drawn at once, which bounds memory and the longest call."""
_PART_SQUARES = 180
"""Washes have a row of an image for each square, and Qt paints on no more than 32,767 rows."""


def draw_scene(scene: TerrainScene, pixels: int, cache: ArtCache | None = None) -> QImage:
    """Draws the scene's area, `pixels` to a square. Without a `cache`, every sprite is drawn afresh."""
    image = blank_image(scene.area.width * pixels, scene.area.height * pixels)
    if scene.area.empty:
        return image
    # The drawings are slow to import, so that is left to the first worker that needs them.
    from masume.gui.render.art.layers import paint_art, paint_lit

    cache = cache or ArtCache()
    longest = max(1, _PART // pixels if pixels < SMALLEST else min(_PART // pixels, _PART_SQUARES))
    with QPainter(image) as painter:
        if max(scene.area.width, scene.area.height) > longest:
            for part in map(scene.part, even_parts(scene.area, longest)):
                at = part.area.moved(-scene.area.x, -scene.area.y)
                painter.drawImage(at.x * pixels, at.y * pixels, draw_scene(part, pixels, cache))
        elif pixels < SMALLEST:
            _paint_small(SceneCanvas(scene, pixels, painter, cache))
        elif scene.look.style == "illustrated":
            paint_lit(image, SceneCanvas(scene, pixels, painter, cache))
        else:
            paint_art(SceneCanvas(scene, pixels, painter, cache))
    return image


def even_parts(area: Rect, longest: int) -> Iterator[Rect]:
    """Yields the fewest parts of nearly one size that cover an area, none longer than `longest`."""

    def cuts(start: int, length: int) -> Iterator[tuple[int, int]]:
        count = ceil(length / longest)
        return pairwise(start + length * step // count for step in range(count + 1))

    for top, bottom in () if area.empty else cuts(area.y, area.height):
        for left, right in cuts(area.x, area.width):
            yield Rect(left, top, right - left, bottom - top)


def _paint_small(canvas: SceneCanvas) -> None:
    scene, painter = canvas.scene, canvas.painter
    source = QRect(MARGIN, MARGIN, scene.area.width, scene.area.height)
    painter.drawImage(QRect(0, 0, canvas.width, canvas.height), draw_plain(scene.terrain, scene.look), source)
    painter.translate(-canvas.left, -canvas.top)
    paint_plain_things(painter, scene, canvas.pixels)
    painter.resetTransform()
    # Qt draws a slanted line differently where it clips it, so it is always clipped at the same places.
    tiles = Rect(canvas.left, canvas.top, canvas.width, canvas.height).tiles(_LINE_TILE)
    for column, row in tiles if scene.strokes else ():
        tile = blank_image(_LINE_TILE, _LINE_TILE)
        with QPainter(tile) as lines:
            lines.translate(-column * _LINE_TILE, -row * _LINE_TILE)
            paint_plain_walls(lines, scene.strokes, scene.look, canvas.pixels)
        painter.drawImage(column * _LINE_TILE - canvas.left, row * _LINE_TILE - canvas.top, tile)
