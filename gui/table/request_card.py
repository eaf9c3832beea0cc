"""Shows what the players ask of the GM, and whom play waits for, in a corner of the map."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from masume.gui.canvas import rulers
from masume.gui.play.cards import Card
from masume.gui.table.seat_rows import RowList, Rows
from masume.gui.widgets import column

WIDTH = 300
"""The card's rows are this many pixels wide."""
_PADDING, _MARGIN, _SCROLL_BAR = 6, 8, 10
_CHANGES = (QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.ShowToParent, QEvent.Type.HideToParent)


class RequestCard(Card):
    """The card lies at the foot of the map, since the questions of play take the corners above."""

    def __init__(self, canvas: QWidget) -> None:
        super().__init__(canvas)
        self._canvas, self._rows = canvas, RowList(_PADDING, grows_upward=True)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(self._rows)
        self.setLayout(column(scroll, margin=_PADDING))
        self._strip: QWidget | None = None
        self.hide()
        canvas.installEventFilter(self)

    def stand_above(self, strip: QWidget) -> None:
        """Lifts the card over a strip at the foot of the map, whenever it would cover that."""
        self._strip = strip
        strip.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _CHANGES and not self.isHidden():
            self._place()
        return False

    def show_rows(self, rows: Rows) -> None:
        self._rows.show_rows(rows)
        self.setVisible(bool(rows))
        if rows:
            self._place()
            self.raise_()

    def _place(self) -> None:
        frame = 2 * (_PADDING + self.frameWidth())
        rows = (
            self._rows.heightForWidth(WIDTH)
            if self._rows.hasHeightForWidth()
            else self._rows.sizeHint().height()
        )
        wanted, room = rows + frame, self._canvas.height() * 2 // 3
        self.resize(WIDTH + frame + (_SCROLL_BAR if wanted > room else 0), min(wanted, room))
        left, bottom, strip = rulers.LEFT + _MARGIN, self._canvas.height(), self._strip
        if strip and not strip.isHidden() and strip.x() < left + self.width():
            bottom = strip.y()
        self.move(left, bottom - self.height() - _MARGIN)
