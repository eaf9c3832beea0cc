"""Paints the ring round a selected token."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPainterPath

from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.kept_pictures import KeptPictures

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
        side = 2 * (round(disc.width() * camera.scale / 2) + _GAP + _ROOM)
        box = QRectF(0, 0, side, side)
        box.moveCenter(camera.point((disc.center().x(), disc.center().y())))
        if side > _LARGEST_KEPT:
            _paint_ring(painter, box)
        else:
            self._pictures.paint(painter, box, _paint_ring)


def _paint_ring(painter: QPainter, box: QRectF) -> None:
    ring = QPainterPath()
    ring.addEllipse(box.adjusted(_ROOM, _ROOM, -_ROOM, -_ROOM))
    marks.cased(painter, ring, marks.WHITE, _WIDTH)
