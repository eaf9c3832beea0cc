"""The ruler."""

from itertools import pairwise

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from masume.core.i18n import N_
from masume.core.model.grid import Rect
from masume.core.placement.distance import distance
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.tool import Pointer, Tool
from masume.gui.workspace import Workspace


class MeasureTool(Tool):
    name, icon, shortcut = "measure", "mdi6.ruler", "M"
    label = N_("Measure")
    hint = N_("Drag to measure, through walls and terrain. Space adds a bend.")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._squares: list[Rect] = []
        self._measuring = False

    @property
    def length(self) -> float:
        """In squares, by the map's diagonal rule."""
        rule = self.workspace.referee.board.diagonal
        total = sum(
            distance(a, b, "1.5" if rule == "alternating" else rule) for a, b in pairwise(self._squares)
        )
        return total // 1 if rule == "alternating" else total

    def press(self, pointer: Pointer) -> None:
        self._squares, self._measuring = [Rect(*pointer.square, 1, 1)] * 2, True

    def move(self, pointer: Pointer) -> None:
        if self._measuring:
            self._squares[-1] = Rect(*pointer.square, 1, 1)

    def release(self, pointer: Pointer) -> None:
        self._measuring = False

    def key(self, event: QKeyEvent) -> bool:
        if bends := self._measuring and event.key() == Qt.Key.Key_Space:
            self._squares.append(self._squares[-1])
        return bends

    def cancel(self) -> bool:
        shown, self._squares, self._measuring = bool(self._squares), [], False
        return shown

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if points := [camera.rect(square).center() for square in self._squares]:
            marks.cased(painter, marks.polyline(points), marks.WHITE, 2.5)
            painter.setPen(marks.pen(marks.DARK, 1.5))
            painter.setBrush(marks.WHITE)
            for point in points:
                painter.drawEllipse(point, 4, 4)
            text = self.workspace.referee.rules.length(self.length)
            marks.pill(painter, points[-1] - QPointF(0, 22), text, 14, marks.CREAM)
