"""Draws on the GM's map the outline of what the players see, and the pings that they are shown."""

import math
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from masume.core.i18n import _
from masume.gui.canvas import rulers
from masume.gui.player_view.controller import BoardController
from masume.gui.player_view.framing import preset_of
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.glyphs import paint_glyph

_LIVE, _HELD = QColor("#7FE3D0"), QColor("#9AA0A8")
_TAB, _CORNER = 20, 14


class ViewOutline:
    """The outline pans and zooms the board. Only its tab and its corner take the pointer from the map."""

    def __init__(self, board: BoardController) -> None:
        self._board = board
        self._grip: tuple[QPointF, Camera, bool] | None = None

    @property
    def is_shown(self) -> bool:
        """Says whether to draw it. With the controls shut, a board that simply fits the map needs none."""
        board = self._board
        if board.withheld and not board.frozen:
            return False
        usual = board.camera_control.preset.aim == "fit" and not board.scene_so_far.metrics.square
        held = board.frozen or board.scene_so_far.blackout or board.scene_so_far.handout is not None
        return board.shown_tab is board.workspace.tab and (board.previewing or held or not usual)

    def box(self, camera: Camera) -> QRectF:
        board = self._board.scene_so_far.camera
        corners = (board.spot(point) for point in (QPointF(), QPointF(board.width, board.height)))
        return QRectF(*map(camera.point, corners))

    def _in_view(self, camera: Camera) -> bool:
        return self.box(camera).intersects(QRectF(0, 0, camera.width, camera.height))

    def title(self, camera: Camera) -> str:
        board = self._board
        if board.scene_so_far.blackout:
            return _("Blacked out")
        if board.frozen:
            return _("Frozen")
        if board.scene_so_far.handout is not None:
            return _("Behind a handout")
        if not board.shows_this_floor:
            return _("The players see another floor")
        if board.waiting_for_gm:
            return _("Not following you to an unseen creature")
        if not self._in_view(camera):
            return _("The players' view is elsewhere")
        return _("Players see") if board.is_open else _("Players would see")

    def tab(self, camera: Camera) -> QRectF:
        """Returns the rectangle of its tab, which stays within reach wherever the outline is."""
        box, width = self.box(camera), marks.text_width(self.title(camera), 12) + 32
        x = max(rulers.LEFT, min(box.left() - 1, camera.width - width))
        return QRectF(x, max(rulers.TOP, min(box.top() - _TAB, camera.height - _TAB)), width, _TAB)

    def corner(self, camera: Camera) -> QRectF:
        """Returns the handle for zooming. It is empty while the zoom is locked or the outline out of view."""
        if self._board.scene_so_far.metrics.square or self._board.frozen or not self._in_view(camera):
            return QRectF()
        box = self.box(camera)
        x, y = min(box.right(), camera.width - _CORNER / 2), min(box.bottom(), camera.height - _CORNER / 2)
        return QRectF(x - _CORNER / 2, y - _CORNER / 2, _CORNER, _CORNER)

    def cursor_at(self, point: QPointF, camera: Camera) -> Qt.CursorShape | None:
        if self.is_shown and self.tab(camera).contains(point):
            return Qt.CursorShape.SizeAllCursor
        return (
            Qt.CursorShape.SizeFDiagCursor if self.is_shown and self.corner(camera).contains(point) else None
        )

    def press(self, point: QPointF, camera: Camera) -> None:
        """Begins a drag, or takes the GM to the outline if that is out of view."""
        if not self._in_view(camera):
            self._grip = None
            self._board.canvas.aim(replace(camera, centre=self._board.scene.camera.centre))
            return
        held = point, self._board.scene.camera, not self.tab(camera).contains(point)
        self._grip = held if self._board.camera_control.may_move() else None

    def drag(self, point: QPointF, camera: Camera) -> None:
        if not self._grip:
            return
        start, board, sizing = self._grip
        moved, (x, y) = (point - start) / camera.scale, board.centre
        if not sizing:
            self._board.camera_control.centre_on((x + moved.x(), y + moved.y()))
            return
        width, height = board.width / board.scale, board.height / board.scale
        growth = 1 + (moved.x() * width + moved.y() * height) / math.hypot(width, height) ** 2
        growth = max(growth, 4 / min(width, height))
        centre = (x + width * (growth - 1) / 2, y + height * (growth - 1) / 2)
        self._board.camera_control.take(preset_of(replace(board, centre=centre, scale=board.scale / growth)))

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if self.is_shown:
            self._paint_outline(painter, camera)
        if self._board.shown_tab is self._board.workspace.tab:
            self._board.scene_so_far.pings.paint(painter, camera)

    def _paint_outline(self, painter: QPainter, camera: Camera) -> None:
        board, box, tab = self._board, self.box(camera), self.tab(camera)
        colour = _LIVE if board.is_open and not (board.frozen or board.scene_so_far.blackout) else _HELD
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        view = QRectF(0, 0, camera.width, camera.height)
        for tone, half in ((marks.DARK, 2), (colour, 1)):
            for a, b in (
                (box.topLeft(), box.topRight()),
                (box.topRight(), box.bottomRight()),
                (box.bottomLeft(), box.bottomRight()),
                (box.topLeft(), box.bottomLeft()),
            ):
                painter.fillRect(QRectF(a, b).adjusted(-half, -half, half, half) & view, tone)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(marks.pen(marks.DARK, 1))
        painter.setBrush(colour)
        painter.drawRoundedRect(tab, 4, 4)
        painter.drawRoundedRect(self.corner(camera), 3, 3)
        paint_glyph(painter, "mdi6.cursor-move", QRectF(tab.left() + 5, tab.top() + 3, 14, 14), marks.DARK)
        painter.setFont(marks.font(12))
        painter.drawText(tab.adjusted(24, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, self.title(camera))
