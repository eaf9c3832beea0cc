"""Column letters and row numbers along the canvas's edges."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from masume.core.model.grid import Rect, Square, column_name
from masume.gui import theme
from masume.gui.render import marks
from masume.gui.render.camera import Camera

TOP, LEFT = 16, 24
_STEPS = (1, 2, 4, 10, 20, 50, 100, 200)


def paint_rulers(painter: QPainter, camera: Camera, bounds: Rect, pointed: Square | None) -> None:
    ground, visible = marks.faded(theme.colour("chrome"), 0.88), camera.visible.clip(bounds)
    step = next((step for step in _STEPS if step * camera.scale >= 24), _STEPS[-1])
    painter.setFont(marks.font(10, bold=False))
    for across in (True, False):
        strip = QRectF(LEFT, 0, camera.width, TOP) if across else QRectF(0, TOP, LEFT, camera.height)
        painter.setClipRect(strip)
        painter.fillRect(strip, ground)
        first, last = (visible.x, visible.right) if across else (visible.y, visible.bottom)
        here = [pointed[not across]] if pointed else []
        for index in [*range(first // step * step, last, step), *here]:
            centre = camera.point((index + 0.5, index + 0.5))
            box = QRectF(centre.x() - 13, 0, 26, TOP) if across else QRectF(0, centre.y() - 8, LEFT, 16)
            if index in here:
                painter.fillRect(box, theme.colour("accent"))
            painter.setPen(theme.colour("on_accent" if index in here else "secondary"))
            painter.drawText(
                box, Qt.AlignmentFlag.AlignCenter, column_name(index) if across else str(index + 1)
            )
    painter.setClipping(False)
    painter.fillRect(QRectF(0, 0, LEFT, TOP), ground)
