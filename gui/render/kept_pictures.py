"""Keeps small painted things as pictures, so that a frame only copies those that look as they did."""

from collections.abc import Callable, Hashable
from math import ceil

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from masume.gui.render.caches import MIB, ResultCache, image_bytes


class KeptPictures:
    """Paints things through a cache of their pictures, each at a whole device pixel."""

    def __init__(self) -> None:
        self._pictures = ResultCache(6 * MIB, image_bytes)

    def paint(self, painter: QPainter, box: QRectF, draw: Callable[..., None], *arguments: Hashable) -> None:
        """Paints what `draw(painter, box, *arguments)` would. That must depend on nothing else."""
        density = painter.device().devicePixelRatioF()
        picture = self._pictures.get(_picture, box.width(), box.height(), density, draw, *arguments)
        painter.drawImage(QPointF(round(box.x() * density), round(box.y() * density)) / density, picture)


def _picture(
    width: float, height: float, density: float, draw: Callable[..., None], *arguments: Hashable
) -> QImage:
    image = QImage(ceil(width * density), ceil(height * density), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw(painter, QRectF(0, 0, width, height), *arguments)
    return image
