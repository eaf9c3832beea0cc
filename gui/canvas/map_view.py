"""This module has the widget that shows a map, and pans and zooms."""

from contextlib import nullcontext
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QInputDevice,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QGestureEvent, QPinchGesture, QWidget

from masume.core.model.map import Map
from masume.gui.render.camera import Camera
from masume.gui.render.render_queue import RenderQueues
from masume.gui.render.renderer import Renderer

ZOOM_STEP = 1.2
WHEEL_NOTCH = 120
_ART_INTERVAL_MS = 150
_ZOOM_REST_MS, _LONGEST_STRETCH_MS = 50, 300
"""A zoom stretches the last frame until the wheel has rested and the next frame is prepared.

Past the limit it waits for no rest, and a zoom that leaves no time to prepare is painted sharp at once.
"""


class MapView(QWidget):
    """Shows a map. Until it is panned or zoomed, it keeps the whole map in view."""

    camera_changed = Signal()
    resized = Signal()
    fit_margin = 0.0
    fit_largest = 256.0

    def __init__(self, render_queues: RenderQueues, map_: Map, surround: QColor) -> None:
        super().__init__()
        self.renderer = Renderer(render_queues, map_)
        self._surround = surround
        self._camera: Camera | None = None
        self._sized: tuple[object, Camera] | None = None
        self._render_queues = render_queues
        self._art_timer = QTimer(self, singleShot=True, interval=_ART_INTERVAL_MS)
        self._art_timer.timeout.connect(self._show_art)
        self._zoom_rest = QTimer(self, singleShot=True, interval=_ZOOM_REST_MS)
        self._stretch_limit = QTimer(self, singleShot=True, interval=_LONGEST_STRETCH_MS)
        self._zoom_rest.timeout.connect(self._get_ready_to_sharpen)
        self._is_zooming = self._is_preparing = False
        self._painted: object = None
        self._pan_from: QPointF | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.grabGesture(Qt.GestureType.PinchGesture)
        render_queues.finished.connect(self._art_arrived)
        render_queues.idle.finished.connect(self._sharpen_if_ready)
        render_queues.art.served.connect(self._show_art)

    def _art_arrived(self) -> None:
        """Shows new art.

        Painting holds up the worker, so while more is coming it does so only at intervals.
        """
        if not self._render_queues.busy:
            self._show_art()
        elif not self._art_timer.isActive():
            self._art_timer.start()

    def _show_art(self) -> None:
        self._art_timer.stop()
        if self.renderer.art_arrived():
            self.update()

    @property
    def camera(self) -> Camera:
        aimed, bounds = self._camera, self.renderer.map.bounds
        width, height, density = self.width(), self.height(), self.devicePixelRatioF()
        if self._sized is None or self._sized[0] != (aimed, bounds, width, height, density):
            camera = replace(aimed or Camera(), width=width, height=height, density=density)
            camera = camera if aimed else camera.fitted(bounds, self.fit_margin, self.fit_largest)
            self._sized = (aimed, bounds, width, height, density), camera
        return self._sized[1]

    @property
    def settled(self) -> bool:
        """Says whether the last paint showed finished art."""
        return self.renderer.complete

    def aim(self, camera: Camera | None) -> None:
        """Sets the camera. None fits the whole map."""
        self._camera = camera and camera.kept_on(self.renderer.map.bounds)
        self.camera_changed.emit()
        self.update()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        is_overdue = self._is_zooming and not self._stretch_limit.isActive()
        is_unbroken = self._zoom_rest.isActive()
        self._render_queues.idle.cancel(self)
        self._zoom_rest.start()
        if not self._is_zooming:
            self._stretch_limit.start()
        self._is_zooming, self._is_preparing = True, False
        self.aim(self.camera.zoomed(factor, about or QPointF(self.width() / 2, self.height() / 2)))
        if is_overdue and is_unbroken:
            self._sharpen()
        elif is_overdue:
            self._get_ready_to_sharpen()

    def _get_ready_to_sharpen(self) -> None:
        if not self._is_preparing:
            self._is_preparing = True
            self._render_queues.idle.request(self, self.renderer.prepare_zoom(self.camera))

    def _sharpen_if_ready(self) -> None:
        if self._is_preparing and not self._render_queues.idle.works_for(self):
            self._sharpen()

    def _sharpen(self) -> None:
        self._is_zooming = self._is_preparing = False
        self._zoom_rest.stop()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.camera_changed.emit()
        self.resized.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        camera = self.camera
        stretches = self._is_zooming and self.renderer.can_stretch(camera)
        earlier, self._painted = self._painted, None if stretches else (camera.scale, id(self.renderer.map))
        # Frames of a pan or a drag come without a pause, and must leave the art its share.
        pause = nullcontext() if earlier and earlier == self._painted else self._render_queues.paused()
        with pause, QPainter(self) as painter:
            if stretches:
                self.renderer.paint_stretched_ground(painter, camera)
            else:
                self.renderer.paint_ground(painter, camera, self._surround)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.paint_pieces(painter, camera)

    def paint_pieces(self, painter: QPainter, camera: Camera) -> None:
        """Paints all that lies over the ground."""
        self.renderer.paint_tokens(painter, camera)
        self.renderer.paint_ink(painter, camera)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Zooms for a wheel or a pinch, which arrives as Ctrl and the wheel, and pans for two fingers."""
        pans = is_trackpad(event) or not event.angleDelta().y()
        if pans and not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            moved = (
                QPointF(event.angleDelta()) / 2
                if event.pixelDelta().isNull()
                else QPointF(event.pixelDelta())
            )
            self.aim(self.camera.panned(moved))
        else:
            self.zoom(ZOOM_STEP ** (event.angleDelta().y() / WHEEL_NOTCH), event.position())

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom(1 + event.value(), event.position())
            return True
        if isinstance(event, QGestureEvent):
            pinch = event.gesture(Qt.GestureType.PinchGesture)
            if isinstance(pinch, QPinchGesture):
                self.zoom(pinch.scaleFactor(), self.mapFromGlobal(pinch.centerPoint()))
                return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pan_from = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pan_from is not None:
            moved, self._pan_from = event.position() - self._pan_from, event.position()
            self.aim(self.camera.panned(moved))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._pan_from = None


def is_trackpad(event: QWheelEvent) -> bool:
    """Says whether a wheel event comes from two fingers on a trackpad.

    Wayland and macOS give phases to fingers alone. X11 gives none, but knows the kind of device. Elsewhere
    that kind is wrong: Wayland and XWayland call every pointer a touchpad, and macOS calls a mouse one once a
    trackpad has scrolled. Windows tells neither, so there a trackpad acts as a wheel.
    """
    if event.phase() != Qt.ScrollPhase.NoScrollPhase:
        return True
    on_x11 = QGuiApplication.platformName() == "xcb" and not event.device().name().startswith("xwayland")
    return on_x11 and event.deviceType() == QInputDevice.DeviceType.TouchPad
