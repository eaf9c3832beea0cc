"""Cards that float over the map, and finding them a place where they hide nothing that matters."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from masume.gui import theme
from masume.gui.render import marks

STAT_BLOCK_WIDTH = 300
"""The token's card in the panel is this many pixels wide."""
_GAP = 8
_STEPS = 3
_WIDEST_NOTE = 380


def find_room(
    size: QSizeF, beside: QRectF, bounds: QRectF, avoid: Sequence[tuple[QRectF, float]], reach: float = 0
) -> QRectF:
    """Returns the place that covers least, next to `beside` or up to `reach` pixels from it.

    Each rectangle to avoid has a weight.
    """
    width, height = size.width(), size.height()
    xs = (beside.center().x() - width / 2, beside.left(), beside.right() - width)
    ys = (beside.center().y() - height / 2, beside.top(), beside.bottom() - height)
    corners: list[tuple[float, float]] = []
    for gap in dict.fromkeys(_GAP + reach * step / _STEPS for step in range(_STEPS + 1)):
        corners += [(x, y) for y in (beside.bottom() + gap, beside.top() - gap - height) for x in xs]
        corners += [(x, y) for x in (beside.right() + gap, beside.left() - gap - width) for y in ys]
    across, down = width + reach + _GAP, height + reach + _GAP
    around = beside.adjusted(-across, -down, across, down)
    near = [(beside, 1000.0), *((box, weight) for box, weight in avoid if box.intersects(around))]

    def inside(x: float, y: float) -> QRectF:
        x = max(bounds.left(), min(x, bounds.right() - width))
        return QRectF(QPointF(x, max(bounds.top(), min(y, bounds.bottom() - height))), size)

    def harm(place: QRectF) -> float:
        overlaps = ((place.intersected(box), weight) for box, weight in near)
        return sum(shared.width() * shared.height() * weight for shared, weight in overlaps)

    return min((inside(x, y) for x, y in corners), key=harm)


def paint_note(
    painter: QPainter,
    lines: Sequence[tuple[str, str]],
    beside: QRectF,
    bounds: QRectF,
    avoid: Sequence[tuple[QRectF, float]],
) -> None:
    """Paints a card that is only read. Each line is its text and the name of its colour."""
    painter.setFont(marks.font(12, bold=False))
    wrapped, room = Qt.TextFlag.TextWordWrap, QRectF(0, 0, _WIDEST_NOTE, 0)
    sizes = [painter.boundingRect(room, wrapped, text).size() for text, _tone in lines]
    width, height = max(size.width() for size in sizes), sum(size.height() + 2 for size in sizes)
    box = find_room(QSizeF(width + 20, height + 12), beside, bounds, avoid)
    painter.setPen(marks.pen(theme.colour("hover"), 1))
    painter.setBrush(marks.faded(theme.colour("panel"), 0.95))
    painter.drawRoundedRect(box, 7, 7)
    top = box.top() + 7
    for (text, tone), size in zip(lines, sizes, strict=True):
        painter.setPen(theme.colour(tone))
        painter.drawText(QRectF(box.left() + 10, top, _WIDEST_NOTE, size.height()), wrapped, text)
        top += size.height() + 2


def press_likely_button(within: QWidget) -> bool:
    """Presses the button that Enter stands for, and returns whether there is one."""
    for each in within.findChildren(QPushButton):
        if each.property("role") == "primary" and each.isVisible() and each.isEnabled():
            each.click()
            return True
    return False


class Card(QFrame):
    """A card with controls floats over the map. The map beneath it hears nothing of the pointer."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("role", "card")
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setCursor(Qt.CursorShape.ArrowCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Keeps keys from the map, since a field passes Enter on and the map would take it for an attack."""
        if event.key() == Qt.Key.Key_Escape and (canvas := self.parentWidget()):
            canvas.setFocus()
