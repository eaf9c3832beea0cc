"""Paints the ring round a selected token."""

from math import ceil, floor

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath

from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.kept_pictures import KeptPictures
from masume.gui.render.tokens import on_screen

_GAP, _WIDTH, _ROOM = 2, 2, 3
"""In pixels: from the token to the ring, the ring's line, and from the ring to its picture's edge."""
_LARGEST_KEPT = 300
"""A wider ring is quicker to stroke than its picture, which is mostly empty, is to copy."""


class SelectionRings:
    """Keeps each size of ring as a picture, so that a pan only copies it."""

    def __init__(self) -> None:
        self._pictures = KeptPictures()

    def paint(self, painter: QPainter, disc: QRectF, camera: Camera) -> None:
        """Paints a ring round a token's disc, which is in squares."""
        ring = on_screen(disc, camera).adjusted(-_GAP, -_GAP, _GAP, _GAP)
        if ring.width() > _LARGEST_KEPT:
            _paint_ring(painter, QRectF(), ring.x(), ring.y(), ring.width())
            return
        # A picture lies on whole pixels, so it holds the ring's place between them.
        left, top = (floor((each - _ROOM) * camera.density) / camera.density for each in (ring.x(), ring.y()))
        side = ceil(ring.width()) + 2 * _ROOM + 1
        place = (round(each, 2) for each in (ring.x() - left, ring.y() - top, ring.width()))
        self._pictures.paint(painter, QRectF(left, top, side, side), _paint_ring, *place)


def _paint_ring(painter: QPainter, box: QRectF, left: float, top: float, diameter: float) -> None:
    ring = QPainterPath()
    ring.addEllipse(box.x() + left, box.y() + top, diameter, diameter)
    marks.cased(painter, ring, marks.WHITE, _WIDTH)
