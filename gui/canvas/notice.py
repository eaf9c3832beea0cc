"""This module has the notice that floats over the map."""

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from masume.gui.widgets import label, row

_WIDEST, _NARROWEST = 620, 280
_CARD_CHANGES = (QEvent.Type.Resize, QEvent.Type.Move, QEvent.Type.Show)


class Notice(QFrame):
    """Shows a message over its parent for a while, and never blocks the pointer."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("role", "card")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.text = label(wrap=True)
        self.setLayout(row(self.text, margin=10))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self._cards: list[QWidget] = []
        self.hide()
        parent.installEventFilter(self)

    def keep_clear_of(self, card: QWidget) -> None:
        """Has the notice stand beside or above a card at the foot of the map, whenever that is shown."""
        cards = self._cards
        cards.append(card)
        card.destroyed.connect(lambda: cards.remove(card))
        card.installEventFilter(self)

    def tell(self, text: str) -> None:
        self.text.setText(text)
        self._place()
        self.show()
        self.raise_()
        self._timer.start(min(20_000, 2500 + 55 * len(text)))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _CARD_CHANGES and not self.isHidden():
            self._place()
        return False

    def _room(self, parent: QWidget) -> QRect:
        room = parent.rect()
        for card in (card for card in self._cards if card.isVisible()):
            taken = QRect(card.mapTo(parent, QPoint()), card.size())
            if room.right() - taken.right() >= _NARROWEST:
                room.setLeft(max(room.left(), taken.right()))
            else:
                room.setBottom(min(room.bottom(), taken.top()))
        return room

    def _place(self) -> None:
        if not (parent := self.parentWidget()):
            return
        longest = max(
            map(self.text.fontMetrics().horizontalAdvance, self.text.text().splitlines()), default=0
        )
        room = self._room(parent)
        width = min(longest + 28, _WIDEST, room.width() - 20)
        self.resize(width, self.heightForWidth(width))
        self.move(room.center().x() - width // 2, room.bottom() - self.height() - 13)
