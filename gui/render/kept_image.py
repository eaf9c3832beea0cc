"""Keeps a view's image between frames, so that only what is new to it has to be painted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from math import ceil

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF
from PySide6.QtGui import QImage, QPainter, QRegion

from masume.core.model.grid import Rect
from masume.gui.render.camera import Camera

_FORMAT, _PIXEL_BYTES = QImage.Format.Format_RGB32, 4
PaintPart = Callable[[QPainter, Camera], None]
"""This paints, in device pixels, all that a camera sees. Its result must not depend on the view's size."""


def painted_image(camera: Camera, paint: PaintPart) -> QImage:
    image = QImage(camera.device_rect.size(), _FORMAT)
    with QPainter(image) as painter:
        paint(painter, camera)
    return image


def stretch_from(painter: QPainter, scale: float, camera: Camera) -> Camera:
    """Returns a camera of another scale, and makes a painter stretch what that sees to fit `camera`."""
    growth = camera.scale / scale
    other = replace(
        camera, scale=scale, width=ceil(camera.width / growth), height=ceil(camera.height / growth)
    )
    painter.translate(camera.point((0, 0)) - other.point((0, 0)) * growth)
    painter.scale(growth, growth)
    return other


class KeptImage:
    """Scrolls its image when the camera pans, and paints only the new strips and the changed squares."""

    def __init__(self) -> None:
        self.image = QImage()
        self.camera: Camera | None = None
        """The image shows what this sees."""

    def clear(self) -> None:
        """Makes the next update paint everything."""
        self.camera = None

    def update(self, camera: Camera, changed: Sequence[Rect], paint: PaintPart) -> None:
        """Turns to a view, given the squares that have changed since the last update."""
        if camera == self.camera and not changed:
            return
        earlier, self.camera = self.camera, None
        can_scroll = earlier and replace(earlier, centre=camera.centre) == camera
        parts = self._scroll(earlier, camera, changed) if earlier and can_scroll else [camera.device_rect]
        if camera.device_rect in parts:
            if self.image.rect() != camera.device_rect:
                self.image = QImage(camera.device_rect.size(), _FORMAT)
            with QPainter(self.image) as painter:
                paint(painter, camera)
        else:
            for part in parts:
                patch = painted_image(camera.part(part), paint)
                with QPainter(self.image) as painter:
                    painter.drawImage(part.topLeft(), patch, QRect(QPoint(), part.size()))
        self.camera = camera

    def _scroll(self, earlier: Camera, camera: Camera, changed: Iterable[Rect]) -> list[QRect]:
        """Moves the image to a camera, and returns the parts that are left to paint."""
        view = camera.device_rect
        dx, dy = (now - then for now, then in zip(camera.origin, earlier.origin, strict=True))
        if not (kept := view & view.translated(dx, dy)).isValid():
            return [view]
        if shift := dy * self.image.bytesPerLine() + dx * _PIXEL_BYTES:
            # What runs off the end of a row lands in a part that is painted anew.
            memory = memoryview(self.image.bits())
            length = len(memory) - abs(shift)
            memory[max(0, shift) :][:length] = memory[max(0, -shift) :][:length]
        stale = reduce(QRect.united, (camera.pixel_rect(area) & kept for area in changed), QRect())
        parts = [*QRegion(view).subtracted(QRegion(kept))]
        return [*parts, stale] if stale.isValid() else parts

    def paint(self, painter: QPainter) -> None:
        """Paints the image pixel for pixel, with a painter whose unit is the view's logical pixel."""
        assert self.camera
        painter.drawImage(QRectF(QPointF(), self.image.size().toSizeF() / self.camera.density), self.image)

    def place_for(self, camera: Camera) -> QRect:
        """Returns the device pixels that the image covers in another camera's view."""
        assert self.camera
        growth = camera.scale * camera.density / (self.camera.scale * self.camera.density)
        corner = QPointF(*camera.origin) - QPointF(*self.camera.origin) * growth
        return QRectF(corner, self.image.size().toSizeF() * growth).toRect()
