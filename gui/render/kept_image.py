"""Keeps a view's image between frames, so that only what is new to it has to be painted."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from math import ceil

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from masume.core.model.grid import Rect
from masume.gui.render.camera import Camera
from masume.gui.render.regions import rects_outside

_FORMAT, _PIXEL_BYTES = QImage.Format.Format_RGB32, 4
_LEADS_IN_A_VIEW = 8
_LEAST_KEPT = 0.3
"""If no more than this share of the image could stay, painting it all is quicker than patching it."""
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
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    return other


def _pixel_count(rect: QRect) -> int:
    return rect.width() * rect.height()


def _same_zoom(one: Camera, other: Camera) -> bool:
    return (one.scale, one.density, one.emphasis) == (other.scale, other.density, other.emphasis)


def _start(kept_start: int, kept_spare: int, lead: int) -> int:
    """Returns where an image begins along one side of a view, with `lead` pixels to spare where it pans."""
    if kept_start > 0:
        return -lead
    return 0 if kept_start + kept_spare < 0 else max(kept_start, -lead)


class KeptImage:
    """Scrolls its image when the camera pans, and paints only the new strips and the changed squares."""

    def __init__(self) -> None:
        self.image = QImage()
        self.camera: Camera | None = None
        """The image shows what this sees."""
        self._view: Camera | None = None

    def clear(self) -> None:
        """Makes the next update paint everything."""
        self.camera = None

    def camera_for(self, view: Camera) -> Camera:
        """Returns what to keep for a view. During a pan that reaches ahead, so most frames paint nothing."""
        kept, last, self._view = self.camera, self._view, view
        if kept and last is view:
            return kept
        if (
            kept is None
            or last is None
            or replace(last, centre=view.centre) != view
            or not _same_zoom(kept, view)
        ):
            return view
        place, seen = self.place_for(view), view.device_rect
        if place.contains(seen):
            return kept
        lead = min(seen.width(), seen.height()) // _LEADS_IN_A_VIEW
        if max(abs(now - then) for now, then in zip(view.origin, last.origin, strict=True)) > lead:
            return view
        left = _start(place.x(), place.width() - seen.width(), lead)
        top = _start(place.y(), place.height() - seen.height(), lead)
        return view.part(QRect(left, top, seen.width() + lead, seen.height() + lead))

    def update(self, camera: Camera, changed: Sequence[Rect], paint: PaintPart) -> None:
        """Turns to a camera, given the squares that have changed since the last update."""
        if camera == self.camera and not changed:
            return
        whole = camera.device_rect
        place = self.place_for(camera) if self.camera and _same_zoom(self.camera, camera) else QRect()
        self.camera, kept = None, place & whole
        stale = reduce(QRect.united, (camera.pixel_rect(area) & kept for area in changed), QRect())
        if _pixel_count(kept) - _pixel_count(stale) <= _pixel_count(whole) * _LEAST_KEPT:
            if self.image.rect() != whole:
                self.image = QImage(whole.size(), _FORMAT)
            with QPainter(self.image) as painter:
                paint(painter, camera)
        else:
            self._scroll(place.topLeft(), whole)
            for part in rects_outside(whole, kept) + ([stale] if stale.isValid() else []):
                patch = painted_image(camera.part(part), paint)
                with QPainter(self.image) as painter:
                    painter.drawImage(part.topLeft(), patch, QRect(QPoint(), part.size()))
        self.camera = camera

    def _scroll(self, offset: QPoint, whole: QRect) -> None:
        if self.image.rect() != whole:
            self.image = self.image.copy(whole.translated(-offset))
        elif shift := offset.y() * self.image.bytesPerLine() + offset.x() * _PIXEL_BYTES:
            # What runs off the end of a row lands in a part that is painted anew.
            memory = memoryview(self.image.bits())
            length = len(memory) - abs(shift)
            memory[max(0, shift) :][:length] = memory[max(0, -shift) :][:length]

    def paint(self, painter: QPainter, view: Camera) -> None:
        """Paints the image in its place in a view. It is stretched if that has another zoom."""
        painter.save()
        painter.scale(1 / view.density, 1 / view.density)
        painter.drawImage(self.place_for(view), self.image)
        painter.restore()

    def place_for(self, camera: Camera) -> QRect:
        """Returns the device pixels that the image covers in another camera's view."""
        assert self.camera
        growth = camera.scale * camera.density / (self.camera.scale * self.camera.density)
        corner = QPointF(*camera.origin) - QPointF(*self.camera.origin) * growth
        return QRectF(corner, self.image.size().toSizeF() * growth).toRect()
