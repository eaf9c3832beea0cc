"""Paints column letters and row numbers along the canvas's edges."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from masume.core.model.grid import Rect, Square, column_name
from masume.gui import theme
from masume.gui.render import marks
from masume.gui.render.caches import ResultCache
from masume.gui.render.camera import Camera
from masume.gui.render.kept_pictures import KeptPictures

TOP, LEFT = 16, 24
_STEPS = (1, 2, 4, 10, 20, 50, 100, 200)
_SLACK = 200
"""A ruler's image is this many pixels longer than the view, so that it serves for a stretch of a pan."""


class Rulers:
    """Paints the two rulers, and keeps the names of each as an image that a pan only copies."""

    def __init__(self) -> None:
        self._strips, self._pointed_names = ResultCache(4), KeptPictures()

    def paint(self, painter: QPainter, camera: Camera, bounds: Rect, pointed: Square | None) -> None:
        """Paints both rulers, with the column and the row of the `pointed` square picked out."""
        origin, scale = camera.point((0, 0)), camera.scale
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        for band in (QRectF(0, 0, camera.width, TOP), QRectF(0, 0, LEFT, camera.height)):
            painter.fillRect(band, marks.faded(theme.colour("chrome"), 0.88))
        ink = theme.colour("secondary").rgb()
        for across, start, length, squares in (
            (True, origin.x(), camera.width, bounds.width),
            (False, origin.y(), camera.height, bounds.height),
        ):
            first = int(-start // _SLACK) * _SLACK
            names = self._strips.get(
                _names, across, first, length + _SLACK, scale, squares, camera.density, ink
            )
            painter.drawImage(QPointF(start + first, 0) if across else QPointF(0, start + first), names)
            if pointed:
                index = pointed[0] if across else pointed[1]
                box = _name_box(across, start + (index + 0.5) * scale)
                colours = theme.colour("on_accent").rgb(), theme.colour("accent").rgb()
                self._pointed_names.paint(painter, box, _paint_pointed_name, _name(across, index), *colours)
        painter.fillRect(QRectF(0, 0, LEFT, TOP), theme.colour("chrome"))


def _name(across: bool, index: int) -> str:
    return column_name(index) if across else str(index + 1)


def _name_box(across: bool, place: float) -> QRectF:
    return QRectF(place - 13, 0, 26, TOP) if across else QRectF(0, place - 8, LEFT, 16)


def _paint_pointed_name(painter: QPainter, box: QRectF, name: str, ink: int, fill: int) -> None:
    painter.fillRect(box, QColor(fill))
    painter.setFont(marks.font(10, bold=False))
    painter.setPen(QColor(ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)


def _names(
    across: bool, first: int, length: int, scale: float, squares: int, density: float, ink: int
) -> QImage:
    """Draws the names along `length` pixels of the map's edge, from its pixel `first` on."""
    width, height = (length, TOP) if across else (LEFT, length)
    image = QImage(round(width * density), round(height * density), QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(0)
    step = next((step for step in _STEPS if step * scale >= 24), _STEPS[-1])
    start, end = max(0, int(first / scale) // step * step), min(squares, int((first + length) / scale) + step)
    with QPainter(image) as painter:
        painter.setFont(marks.font(10, bold=False))
        painter.setPen(QColor(ink))
        for index in range(start, end, step):
            box = _name_box(across, (index + 0.5) * scale - first)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, _name(across, index))
    return image
