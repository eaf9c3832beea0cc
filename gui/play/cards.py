"""Cards that float over the map, and finding them a place where they hide nothing that matters."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QFrame, QWidget

from masume.gui import theme
from masume.gui.render import marks

_GAP = 8


def find_room(size: QSizeF, beside: QRectF, bounds: QRectF, avoid: Sequence[tuple[QRectF, float]]) -> QRectF:
    """The place next to `beside` that covers least. Each rectangle to avoid has a weight."""
    width, height = size.width(), size.height()
    xs = (beside.center().x() - width / 2, beside.left(), beside.right() - width)
    ys = (beside.center().y() - height / 2, beside.top(), beside.bottom() - height)
    corners = [(x, y) for y in (beside.bottom() + _GAP, beside.top() - _GAP - height) for x in xs]
    corners += [(x, y) for x in (beside.right() + _GAP, beside.left() - _GAP - width) for y in ys]

    def inside(x: float, y: float) -> QRectF:
        x = max(bounds.left(), min(x, bounds.right() - width))
        return QRectF(QPointF(x, max(bounds.top(), min(y, bounds.bottom() - height))), size)

    def harm(place: QRectF) -> float:
        overlaps = ((place.intersected(box), weight) for box, weight in [(beside, 1000), *avoid])
        return sum(shared.width() * shared.height() * weight for shared, weight in overlaps)

    return min((inside(x, y) for x, y in corners), key=harm)


def paint_note(
    painter: QPainter,
    lines: Sequence[tuple[str, str]],
    beside: QRectF,
    bounds: QRectF,
    avoid: Sequence[tuple[QRectF, float]],
) -> None:
    """A card that is only read. Each line is its text and the name of its colour."""
    painter.setFont(marks.font(12, bold=False))
    pitch, width = 17, max(painter.fontMetrics().horizontalAdvance(text) for text, _tone in lines)
    box = find_room(QSizeF(width + 20, pitch * len(lines) + 12), beside, bounds, avoid)
    painter.setPen(marks.pen(theme.colour("hover"), 1))
    painter.setBrush(marks.faded(theme.colour("panel"), 0.95))
    painter.drawRoundedRect(box, 7, 7)
    for index, (text, tone) in enumerate(lines):
        painter.setPen(theme.colour(tone))
        line = QRectF(box.left() + 10, box.top() + 6 + index * pitch, width + 4, pitch)
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, text)


class Card(QFrame):
    """A card with controls. The map beneath it hears nothing of the pointer."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("role", "card")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Nor of the keys: a field passes Enter on, and the map would take it for an attack."""
        if event.key() == Qt.Key.Key_Escape and (canvas := self.parentWidget()):
            canvas.setFocus()
