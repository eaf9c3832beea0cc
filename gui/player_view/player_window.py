"""Shows the scene in the players' window, turned to face them."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QMouseEvent, QPainter, QPaintEvent, QScreen, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

from masume.core.i18n import _
from masume.core.model.grid import Spot
from masume.core.play.preview import TacticalPreview
from masume.gui.canvas.map_view import WHEEL_NOTCH, ZOOM_STEP
from masume.gui.player_view import captions
from masume.gui.player_view.camera_control import CameraControl
from masume.gui.player_view.invitation_slide import paint_invitation
from masume.gui.player_view.player_scene import PlayerScene
from masume.gui.player_view.screens import Display
from masume.gui.render.camera import Camera
from masume.gui.render.renderer import Renderer


class PlayerSceneView(QWidget):
    """This widget shows the scene. Dragging in it pans the board, and the wheel zooms it."""

    def __init__(self, scene: PlayerScene, camera_control: CameraControl) -> None:
        super().__init__()
        self._scene, self._camera_control = scene, camera_control
        self._grip: tuple[QPointF, Spot] | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        # A timer runs after the paints that are already due, so the GM's window answers first.
        self._update_soon = QTimer(self, singleShot=True, interval=0)
        self._update_soon.timeout.connect(self._update_if_caught_up)
        scene.changed.connect(self._update_soon.start)
        scene.partly_changed.connect(self._update_boxes)

    @property
    def scene(self) -> PlayerScene:
        self._scene.wanted.emit()
        return self._scene

    def from_scene(self) -> QTransform:
        """Returns the transform from the scene's pixels to this widget's."""
        raise NotImplementedError

    def _update_if_caught_up(self) -> None:
        if self._scene.is_behind:
            self._update_soon.start()
        else:
            self.update()

    def _update_boxes(self, boxes: list[QRectF]) -> None:
        transform = self.from_scene()
        for box in () if self._update_soon.isActive() else boxes:
            self.update(transform.mapRect(box).toAlignedRect().adjusted(-1, -1, 1, 1))

    def _in_scene(self, event: QMouseEvent | QWheelEvent) -> QPointF:
        return self.from_scene().inverted()[0].map(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = self._in_scene(event), self.scene.camera.centre

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip:
            start, (x, y) = self._grip
            moved = (self._in_scene(event) - start) / self.scene.camera.scale
            self._camera_control.centre_on((x - moved.x(), y - moved.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._grip = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._camera_control.may_move():
            self._camera_control.aim("fit")

    def wheelEvent(self, event: QWheelEvent) -> None:
        if notches := event.angleDelta().y() / WHEEL_NOTCH:
            self._camera_control.zoom(ZOOM_STEP**notches, self._in_scene(event))


PLAIN_SIZE = (960, 600)
_Type = Qt.WindowType


class PlayerWindow(PlayerSceneView):
    """The players look at this window. It fills their display, or else is a plain window."""

    closed = Signal()
    reshaped = Signal()
    """Its size, its density or its display changed."""

    def __init__(self, scene: PlayerScene, camera_control: CameraControl) -> None:
        super().__init__(scene, camera_control)
        self.setWindowTitle(_("Masume player view"))
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setWindowFlag(_Type.WindowDoesNotAcceptFocus)
        self.setMinimumSize(320, 200)
        self.turns = 0
        """Quarter turns, clockwise."""
        self.plain_size = PLAIN_SIZE
        self.is_plain = self._alone = False

    @property
    def renderer(self) -> Renderer:
        return self.scene.renderer

    @property
    def tactical_preview(self) -> TacticalPreview:
        return self.scene.tactical_preview

    @property
    def camera(self) -> Camera:
        return self.scene.camera

    @property
    def settled(self) -> bool:
        """Says whether the last paint showed finished art, and nothing is on the move."""
        return self.renderer.complete and not self.scene.moving

    def fill(self, display: Display, screen: QScreen | None) -> None:
        """Fills a display, and stays on top, so that a window which the system puts there lands
        beneath it.
        """
        box = QRect(*display.area)
        if self.isVisible() and not self.is_plain and box.contains(self.geometry().center()):
            if self.geometry() != box:
                self.setGeometry(box)
            return
        self._reset(plain=False)
        if screen:
            self.setScreen(screen)
        self.setGeometry(box)
        # `showFullScreen` would also ask for the keyboard.
        if screen:
            self.setWindowState(Qt.WindowState.WindowFullScreen)
        self.setVisible(True)

    def become_plain(self) -> None:
        self._reset(plain=True)
        self.resize(*self.plain_size)

    def _reset(self, plain: bool) -> None:
        """Makes the native window anew, since window managers keep a full-screen one where it is."""
        self.hide()
        self.destroy()
        self.is_plain = plain
        self.setWindowState(Qt.WindowState.WindowNoState)
        self.setWindowFlag(_Type.WindowStaysOnTopHint, not plain)

    def set_alone(self, alone: bool) -> None:
        """Notes whether its display is the only one left, in which case it offers the GM a way back."""
        if alone != self._alone:
            self._alone = alone
            self.update()

    def from_scene(self) -> QTransform:
        corners = ((0, 0), (self.width(), 0), (self.width(), self.height()), (0, self.height()))
        return QTransform.fromTranslate(*corners[self.turns]).rotate(90 * self.turns)

    def paintEvent(self, event: QPaintEvent) -> None:
        # It is drawn in a blackout too, so that its art is ready when that lifts.
        still = self.scene.still()
        with QPainter(self) as painter:
            if self.scene.dark:
                painter.fillRect(self.rect(), Qt.GlobalColor.black)
            painter.setTransform(self.from_scene())
            if not self.scene.dark:
                painter.drawImage(0, 0, still)
                self.scene.paint_moving(painter)
            if self.scene.invitation:
                paint_invitation(painter, self.scene.invitation, self.scene.metrics)
            if self._alone:
                text = _(
                    "The GM's display is unplugged. Plug it in, or double-click here to close the board."
                )
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                captions.paint_notice(painter, text, self.scene.metrics, self.scene.letter)

    def event(self, event: QEvent) -> bool:
        kinds = QEvent.Type
        if event.type() in (kinds.Resize, kinds.DevicePixelRatioChange, kinds.ScreenChangeInternal):
            if self.is_plain and self.isVisible() and self.windowState() == Qt.WindowState.WindowNoState:
                self.plain_size = self.width(), self.height()
            self.reshaped.emit()
        return super().event(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._alone:
            self.close()
        else:
            super().mouseDoubleClickEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()
