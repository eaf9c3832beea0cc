"""Lays the fog and the light of the players' copy over a map, each as one small image."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from masume.core.model.cells import FINE, spread
from masume.core.model.features import Background
from masume.core.model.fog import Fog, explored
from masume.core.model.grid import UNIT, Rect
from masume.core.model.layers import Grid, extent
from masume.core.model.map import Map, changed_ids
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.kept_shade import KeptShade, ShadeSource
from masume.gui.render.regions import rects_outside
from masume.gui.render.shade import (
    SMOOTH_SIDE,
    LightCache,
    Shade,
    ShadeArea,
    in_pixels,
    players_shade,
    with_neighbours,
)

NIGHT = QColor("#08090C")
_NIGHT = np.array([NIGHT.red(), NIGHT.green(), NIGHT.blue()], np.float32)[:, None, None]
_GROUND = 135
"""An image laid over the ground cannot multiply it, so colour is added as if all ground were this light."""
_WALL, _WALL_WIDTH = QColor("#625F5A"), 0.34
_HIDING = ("wall", "curtain", "terrain")
_STEP = 4
_BLACK = np.uint32(0xFF000000)
_BAND = 1 << 15
"""Colour is drained from this many pixels at a time, which stay in the processor's cache."""
_FORMAT = QImage.Format.Format_ARGB32_Premultiplied


class PlayersFog:
    """Paints the fog of a live view. It keeps its small picture, and patches that."""

    def __init__(self) -> None:
        self._shade = KeptShade(_players_pixels)
        self._fog: Fog | None = None

    def prepare(self, map_: Map, camera: Camera) -> list[Rect]:
        """Turns to a map and a view, and returns the squares on which the fog has changed."""
        shade_area, earlier = shade_area_for(map_, camera), self._fog
        self._fog = None if shade_area.area.empty else map_.fog
        if not (fog := self._fog):
            self._shade.clear()
            return [map_.bounds] if earlier else []
        return self._shade.update(ShadeSource(fog, fog.daylight, fog.pools), shade_area)

    def foresee(self, map_: Map, camera: Camera) -> None:
        shade_area = shade_area_for(map_, camera)
        if (fog := map_.fog) and not shade_area.area.empty:
            self._shade.foresee(ShadeSource(fog, fog.daylight, fog.pools), shade_area)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if self._fog:
            _paint_fog(painter, self._shade.pixels, self._shade.shade_area, camera)


def paint_players_fog(
    painter: QPainter, map_: Map, fog: Fog, camera: Camera, cache: LightCache | None = None
) -> None:
    """Paints the fog in the view's pixels.

    Its soft edge lies over unknown ground, where the copy holds nothing.
    """
    shade_area, cache = shade_area_for(map_, camera), cache or LightCache()
    if shade_area.area.empty:
        return
    # Only a picture can be read back and multiplied. Elsewhere a veil has to do.
    if isinstance(painter.device(), QImage):
        pixels = _players_pixels(ShadeSource(fog, fog.daylight, fog.pools), shade_area, cache)
    else:
        pixels = veil_pixels(players_shade(fog, shade_area, cache)[0])
    _paint_fog(painter, pixels, shade_area, camera)


def _players_pixels(source: ShadeSource, shade_area: ShadeArea, cache: LightCache) -> Grid:
    """Returns a veil in daylight, and else two pictures: the factor of each colour, and the greyness."""
    assert source.fog
    shade, grey = players_shade(source.fog, shade_area, cache)
    if source.daylight == "bright":
        return veil_pixels(shade)
    red, green, blue = np.rint(shade.clip(0, 1) * 255).astype(np.uint32)
    greyness = np.zeros_like(red) if grey is None else (grey[0] * 255).astype(np.uint32) << 24
    return np.stack([_BLACK | red << 16 | green << 8 | blue, greyness])


def _paint_fog(painter: QPainter, pixels: Grid, shade_area: ShadeArea, camera: Camera) -> None:
    if pixels.ndim == 2:
        paint_shade(painter, pixels, shade_area, camera)
        return
    pixels, (area, side) = _cropped(pixels, shade_area, camera.visible.grown(1))
    whole, modes = camera.pixel_rect(area), QPainter.CompositionMode
    lit = QRect()
    painter.save()
    # Most of a dark map is often black, and filling is much quicker than multiplying.
    if used := extent(pixels[0] != _BLACK):
        (factors, greyness), part = _cropped(pixels, ShadeArea(area, side), _squares_round(used, area, side))
        lit = camera.pixel_rect(part.area)
        _drain_colour(painter, greyness, camera.rect(part.area))
        painter.setCompositionMode(modes.CompositionMode_Multiply)
        paint_shade(painter, factors, part, camera)
    painter.scale(1 / camera.density, 1 / camera.density)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setCompositionMode(modes.CompositionMode_Lighten)
    painter.fillRect(lit, NIGHT)
    painter.setCompositionMode(modes.CompositionMode_SourceOver)
    for dark in rects_outside(whole, lit):
        painter.fillRect(dark, NIGHT)
    painter.restore()


def _squares_round(pixels: Rect, picture: Rect, side: int) -> Rect:
    """Returns the squares that hold some pixels of a picture, and one more all round."""
    squares = Rect.over((pixels.x / side, pixels.y / side, pixels.right / side, pixels.bottom / side))
    return squares.moved(picture.x, picture.y).grown(1)


def _cropped(pixels: Grid, shade_area: ShadeArea, wanted: Rect) -> tuple[Grid, ShadeArea]:
    area, side = shade_area
    part = wanted.clip(area)
    return pixels[..., *in_pixels(part, area, side)], ShadeArea(part, side)


def shade_area_for(map_: Map, camera: Camera) -> ShadeArea:
    """Returns the area to shade for a view. It is rounded out, so a small pan leaves it the same."""
    area = camera.visible.grown(2)
    x, y = area.x // _STEP * _STEP, area.y // _STEP * _STEP
    right, bottom = (math.ceil(side / _STEP) * _STEP for side in (area.right, area.bottom))
    return ShadeArea.over(Rect(x, y, right - x, bottom - y).clip(map_.bounds), camera.scale)


def veil_pixels(shade: Shade) -> Grid:
    """Returns translucent pixels that darken the ground roughly as multiplying by the shade would."""
    least = shade.min(axis=0)
    alpha = np.rint(255 * (1 - least))
    red, green, blue = np.minimum((shade - least) * _GROUND + (1 - least) * _NIGHT + 0.5, alpha).astype(
        np.uint32
    )
    return np.asarray(alpha.astype(np.uint32) << 24 | red << 16 | green << 8 | blue)


def paint_shade(painter: QPainter, pixels: Grid, shade_area: ShadeArea, camera: Camera) -> None:
    """Stretches over the ground as much of a shade's pixels as is in view."""
    pixels, (area, side) = _cropped(pixels, shade_area, camera.visible.grown(1))
    if area.empty:
        return
    place = camera.rect(area)
    painter.save()
    if camera.scale * camera.density % 1:
        # Its edges fall between pixels, and must cover the very ones that the ground does.
        whole, rim = QRectF(camera.pixel_rect(area)), max(1, math.ceil(side / camera.scale))
        clip = QRectF(whole.topLeft() / camera.density, whole.size() / camera.density)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setClipRect(clip, Qt.ClipOperation.IntersectClip)
        pixels, beyond = np.pad(pixels, rim, "edge"), rim * camera.scale / side
        place.adjust(-beyond, -beyond, beyond, beyond)
    _stretch(painter, _image(pixels), place, smooth=side >= SMOOTH_SIDE)
    painter.restore()


def veil_changes(old: Map, new: Map, camera: Camera) -> list[Rect]:
    """Returns where the veil over a picture may differ between two versions of a floor, within a view."""
    if not (old.fog and new.fog and new.background):
        return []
    reach = _veil_reach(new, new.background, camera)
    area, keys = camera.visible.grown(reach).clip(new.bounds), changed_ids(old.walls, new.walls)
    changed = [each.walls[key].area for each in (old, new) for key in keys if key in each.walls]
    before, after = (explored(fog.known, fog.edges, area).cells for fog in (old.fog, new.fog))
    if used := extent(before != after):
        changed.append(used.moved(area.x, area.y))
    return [each.grown(reach) for each in changed]


def _veil_reach(map_: Map, background: Background, camera: Camera) -> int:
    """Returns how many squares away the fog or a wall can change a picture's veil."""
    return math.ceil(_smear(map_, background, camera)) + 2


def _smear(map_: Map, background: Background, camera: Camera) -> float:
    """Returns how far scaling can smear a picture, and the half cell that sight may overreach, in squares."""
    pixels, size = camera.scale * camera.density, map_.pictures[background.picture].pixels
    grain = max(squares / count for squares, count in zip(background.size, size, strict=True))
    return min(max(3 / pixels, 1.5 * grain + 1 / pixels) + 0.5 / FINE, max(map_.width, map_.height))


def veil_picture(painter: QPainter, map_: Map, fog: Fog, camera: Camera) -> None:
    """Covers the unknown parts of a map's picture, in device pixels.

    A picture does hold the unknown ground, so this edge is soft only inward. It stands back by as far as
    scaling can smear the picture, and by the half cell that sight may overreach.
    """
    if not (background := map_.background):
        return
    pixels, smear = camera.scale * camera.density, _smear(map_, background, camera)
    area = camera.visible.grown(_veil_reach(map_, background, camera)).clip(map_.bounds)
    if area.empty:
        return
    side = next((side for side in (16, 8, 4, 2) if side * 1.5 <= pixels and smear * side < 16), 1)
    clear = spread(explored(fog.known, fog.edges, area).cells, side, wholly=True)
    if clear.all():
        return
    soft = side >= 8
    margin = math.ceil(smear * side + 0.5)
    for _step in range(margin + 1 if soft else margin):
        clear = with_neighbours(clear, np.logical_and)
    ninths = with_neighbours(clear.view(np.uint8), np.add) if soft else clear.view(np.uint8) * np.uint8(9)
    veils = veil_pixels(np.broadcast_to(np.linspace(0, 1, 10, dtype=np.float32), (3, 1, 10)))
    image = _image(veils[0][np.pad(ninths, 1, "edge")])
    if soft:
        _mark_walls(image, map_, area, side)
    (x, y), rim = camera.origin, max(1, pixels / side)
    place = QRectF(x + area.x * pixels, y + area.y * pixels, area.width * pixels, area.height * pixels)
    _stretch(painter, image, place.adjusted(-rim, -rim, rim, rim))


def _mark_walls(veil: QImage, map_: Map, area: Rect, side: int) -> None:
    """Draws walls on the veil, which covers the picture's own. They would else look like any darkness."""
    near = (wall for wall in map_.walls.values() if wall.kind in _HIDING and wall.area.overlaps(area))
    with QPainter(veil) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        painter.translate(1 - area.x * side, 1 - area.y * side)
        painter.scale(side / UNIT, side / UNIT)
        lines = [QLineF(*a, *b) for a, b in sorted(part[:2] for wall in near for part in wall.segments())]
        painter.setPen(marks.pen(_WALL, _WALL_WIDTH * UNIT))
        painter.drawLines(lines)


def _drain_colour(painter: QPainter, amount: Grid, place: QRectF) -> None:
    """Makes the ground grey, as far as the opacity of some pixels says."""
    ground = painter.device()
    if not isinstance(ground, QImage) or not (used := extent(amount != 0)):
        return
    place = painter.deviceTransform().mapRect(place)
    scale, used = place.width() / amount.shape[1], used.grown(1)
    part = (
        QRectF(*(side * scale for side in used)).translated(place.topLeft()).toAlignedRect() & ground.rect()
    )
    if part.isEmpty():
        return
    grey = ground.copy(part).convertToFormat(_FORMAT)
    pixels = np.frombuffer(grey.bits(), np.uint32)
    for start in range(0, len(pixels), _BAND):
        band = pixels[start : start + _BAND]
        # One product sums five reds and two blues, in the upper half of the word.
        level = ((band & 0xFF00FF) * 0x20005 >> 16) + (band >> 8 & 0xFF) * 9 >> 4
        band[:] = level * 0x010101 | 0xFF000000
    with QPainter(grey) as masking:
        masking.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationIn)
        _stretch(masking, _image(amount), place.translated(-part.topLeft()))
    painter.save()
    painter.resetTransform()
    painter.drawImage(part.topLeft(), grey)
    painter.restore()


def _image(pixels: Grid) -> QImage:
    return QImage(pixels.tobytes(), pixels.shape[1], pixels.shape[0], _FORMAT).copy()


def _stretch(painter: QPainter, image: QImage, place: QRectF, smooth: bool = True) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawImage(place, image)
    painter.restore()
