"""Turns the board's picture into frames for a browser, so that it shows just what the second screen would."""

from concurrent.futures import Future
from typing import NamedTuple

from PySide6.QtCore import QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter

from masume.gui.jobs import start_job
from masume.gui.player_view.invitation_slide import paint_invitation
from masume.gui.player_view.player_scene import PlayerScene
from masume.gui.table.picture_store import PictureStore, ServedPicture
from masume.gui.table.token_pictures import PictureBox

_GATHER_MS = 60
"""Changes are gathered for this long, so that a drag does not draw a frame for each pixel."""
_LONGEST_SIDE = 1920


class Frame(NamedTuple):
    """A frame names a picture of the whole board."""

    picture: str
    rect: PictureBox | None
    """The picture covers these squares, unless it shows something other than the map."""
    floor: int


class BoardFrames(QObject):
    """This object makes a frame whenever the scene has changed and come to rest, while a browser watches."""

    changed = Signal()
    _encoded = Signal()

    def __init__(self, scene: PlayerScene, store: PictureStore, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._scene, self._store = scene, store
        self.frame: Frame | None = None
        self._held: list[ServedPicture] = []
        """The last few pictures stay in the store, since a slow browser may still be fetching one."""
        self._watched = self._stale = self._held_back = False
        self._encoding: tuple[Future[ServedPicture], Frame] | None = None
        self._timer = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._timer.timeout.connect(self._draw)
        self._encoded.connect(self._publish, Qt.ConnectionType.QueuedConnection)
        scene.changed.connect(self._scene_changed)

    def watch(self, watched: bool) -> None:
        if watched != self._watched:
            self._watched, self.frame = watched, None
            self._scene_changed()

    def hold_back(self, held_back: bool) -> None:
        """Makes no frame for now, or else makes the one that is due."""
        self._held_back = held_back
        if self._stale and not self._timer.isActive():
            self._timer.start()

    @property
    def busy(self) -> bool:
        is_due = self._stale or (self._watched and self._scene.is_behind)
        return (is_due and not self._held_back) or self._encoding is not None

    def stop(self) -> None:
        self.watch(False)
        if self._encoding:
            self._encoding[0].result()

    def _scene_changed(self) -> None:
        self._stale = self._watched and not self._scene.dark
        if self._stale and not self._timer.isActive():
            self._timer.start()
        elif self._scene.dark:
            self._show(None)

    def _draw(self) -> None:
        """Draws the scene. If it is not at rest, it will tell of another change when it is."""
        scene = self._scene
        scene.wanted.emit()
        if not self._stale or self._held_back or self._encoding or scene.glides:
            return
        scene.still()
        if not (scene.covered or scene.renderer.complete):
            return
        corner, camera = scene.camera.spot(QPointF(0, 0)), scene.camera
        across, down = camera.width / camera.scale, camera.height / camera.scale
        rect = round(corner[0], 3), round(corner[1], 3), round(across, 3), round(down, 3)
        still, covered = scene.still_afresh().copy(), scene.covered or scene.invitation is not None
        if scene.invitation:
            with QPainter(still) as painter:
                paint_invitation(painter, scene.invitation, scene.metrics)
        job = start_job(lambda: self._store.encode(_shrunk(still), "frame"))
        self._stale, self._encoding = False, (job, Frame("", None if covered else rect, scene.floor))
        job.add_done_callback(lambda _job: self._encoded.emit())

    def _publish(self) -> None:
        if self._encoding:
            (job, frame), self._encoding = self._encoding, None
            picture = job.result()
            if self._watched and not self._scene.dark:
                self._held = [picture, *self._held[:3]]
                self._show(frame._replace(picture=picture.name))
        if self._stale:
            self._timer.start()

    def _show(self, frame: Frame | None) -> None:
        if frame != self.frame:
            self.frame = frame
            self.changed.emit()


def _shrunk(image: QImage) -> QImage:
    if max(image.width(), image.height()) <= _LONGEST_SIDE:
        return image
    return image.scaled(
        _LONGEST_SIDE,
        _LONGEST_SIDE,
        Qt.AspectRatioMode.KeepAspectRatio,
        Qt.TransformationMode.SmoothTransformation,
    )
