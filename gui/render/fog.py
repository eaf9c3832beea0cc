"""The fog of the players' copy, drawn as one small image."""

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter

from masume.core.model.layers import dilated
from masume.core.model.map import Fog, Map
from masume.gui.render.camera import Camera

NIGHT = QColor("#08090C")
_REMEMBERED = 140
_FINE = 5
"""Pixels a square in the image. The fog stands back by one of them, so that a wall shows whole."""


def paint_fog(painter: QPainter, map_: Map, fog: Fog, camera: Camera, opacity: float = 1) -> None:
    area = camera.visible.grown(1).clip(map_.bounds)
    if area.empty:
        return
    known, in_view = fog.known[area.slices], fog.in_view[area.slices]
    # Drawn art holds nothing of unknown ground, but a picture does, so there the fog keeps to the squares.
    if not map_.background and camera.scale >= 2 * _FINE:
        known, in_view = (dilated(mask.repeat(_FINE, 0).repeat(_FINE, 1)) for mask in (known, in_view))
    alpha = np.where(in_view, 0, np.where(known, _REMEMBERED, 255)) * opacity
    pixels = alpha.astype(np.uint32) << 24 | NIGHT.rgb() & 0xFFFFFF
    image = QImage(pixels.tobytes(), pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32).copy()
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawImage(camera.rect(area).adjusted(-0.5, -0.5, 0.5, 0.5), image)
    painter.restore()
