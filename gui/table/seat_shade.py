"""Draws one seat's light and fog, as small images that its page lays over the shared ground."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage, QPainter, QTransform

from masume.core.model.cells import moved_to
from masume.core.model.floors import floor_below, floor_view
from masume.core.model.grid import Rect
from masume.core.model.layers import Grid
from masume.core.model.map import Map
from masume.gui.render.art.pen import path_of
from masume.gui.render.shade import LightCache, ShadeArea, players_shade
from masume.gui.table.floor_tiles import FloorTiles

_OPAQUE, _MID_GREY = np.uint32(0xFF000000), np.uint32(0x808080)


class ShadeImages(NamedTuple):
    """The ground is multiplied by `light`, once it has lost its colour where `grey` is opaque."""

    light: QImage
    grey: QImage | None


def draw_shade(
    copy: Map, floor: int, tiles: FloorTiles, shade_area: ShadeArea, lights: LightCache
) -> ShadeImages | None:
    """Returns the shade of a seat's copy, or None if all is in plain daylight."""
    own, below = _own_shade(floor_view(copy, floor), shade_area, lights), floor_below(copy, floor)
    opening = tiles.opening_in(shade_area.area)
    if below is None or opening is None:
        return own
    beneath = draw_shade(copy, below, tiles.beneath, shade_area, lights)
    if not (own or beneath):
        return None
    (area, side), size = (
        shade_area,
        (shade_area.area.width * shade_area.side, shade_area.area.height * shade_area.side),
    )
    path = QTransform(side, 0, 0, side, -area.x * side, -area.y * side).map(path_of(opening.outline))
    own, beneath = (each or ShadeImages(_filled(size, 0xFFFFFFFF), None) for each in (own, beneath))
    pairs = [(own.light, beneath.light)]
    if own.grey or beneath.grey:
        pairs.append((own.grey or _filled(size, 0), beneath.grey or _filled(size, 0)))
    for upper, lower in pairs:
        with QPainter(upper) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.setClipPath(path)
            painter.drawImage(0, 0, lower)
    return ShadeImages(own.light, pairs[1][0] if len(pairs) > 1 else None)


def _own_shade(view: Map, shade_area: ShadeArea, lights: LightCache) -> ShadeImages | None:
    if not view.fog:
        return None
    area, side = shade_area
    inside = area.clip(view.bounds)
    shade, grey = players_shade(view.fog, ShadeArea(inside, side), lights)

    def image(pixels: Grid) -> QImage:
        """Pads pixels to the whole area, whose size tells nothing of the map's."""
        padded = moved_to(pixels, *(Rect(*(squares * side for squares in each)) for each in (inside, area)))
        return QImage(padded.tobytes(), padded.shape[1], padded.shape[0], QImage.Format.Format_ARGB32).copy()

    red, green, blue = np.rint(shade.clip(0, 1) * 255).astype(np.uint32)
    light = image(_OPAQUE | red << 16 | green << 8 | blue).convertToFormat(QImage.Format.Format_RGB32)
    # Sixteen steps look the same as all of them, and take a third of the bytes.
    amount = None if grey is None else np.rint(grey[0].clip(0, 1) * 15).astype(np.uint32) * 17
    return ShadeImages(
        light, image(amount << 24 | _MID_GREY) if amount is not None and amount.any() else None
    )


def _filled(size: tuple[int, int], colour: int) -> QImage:
    image = QImage(*size, QImage.Format.Format_ARGB32)
    image.fill(colour)
    return image
