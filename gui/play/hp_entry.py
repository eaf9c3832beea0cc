"""The card that takes a change of hit points typed over the map, and says who gets it."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, QRectF, QSizeF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPainterPath
from PySide6.QtWidgets import QLineEdit, QPushButton

from masume.core.game.health_actions import ChangeHitPoints
from masume.core.i18n import N_, _
from masume.core.model.tokens import Token
from masume.core.play.hp_recipients import recipients
from masume.core.play.wording import health_text, names
from masume.gui.play.cards import Card, find_room
from masume.gui.play.controller import PlayController
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.widgets import (
    button,
    clear,
    column,
    configured,
    flow,
    label,
    row,
    show_new_children,
)

_WIDTH, _MARGIN = 280, 10
_TABS: dict[int, int] = {Qt.Key.Key_Tab: 1, Qt.Key.Key_Backtab: -1}


class HpEntry(Card):
    """This card lies beside the token that it will change, and goes as soon as it loses the keyboard."""

    def __init__(self, controller: PlayController) -> None:
        super().__init__(controller.canvas)
        self._controller = controller
        self._choices: list[tuple[str, ...]] = []
        self._chosen = 0
        self._chips: list[QPushButton] = []
        self.title = configured(label(wrap=True), styleSheet="font-weight: 600")
        self.health = label(role="secondary")
        self.field = configured(QLineEdit(), accessibleName=_("Hurt or heal"))
        self.field.returnPressed.connect(self._apply)
        self.field.installEventFilter(self)
        self._others = column()
        self._hint = label(_("Tab chooses who gets it."), "secondary", wrap=True)
        top = row(self.title, self.health)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.field, self._others, self._hint, margin=_MARGIN, spacing=4))
        self.setFixedWidth(_WIDTH)
        self.hide()

    @property
    def tokens(self) -> list[Token]:
        """Returns the tokens that would get what is being typed."""
        return self._tokens_of(self._choices[self._chosen]) if self.isVisible() else []

    def _tokens_of(self, choice: tuple[str, ...]) -> list[Token]:
        return [
            self._controller.map.tokens[token_id]
            for token_id in choice
            if token_id in self._controller.map.tokens
        ]

    def begin(self, sign: str, pointed: str | None) -> bool:
        """Opens the card with the sign that was typed, and returns whether there is anybody to change."""
        selected = self._controller.workspace.tab.selection
        self._choices = recipients(self._controller.map, selected, pointed, heals=sign == "+")
        if not self._choices:
            return False
        clear(self._others)
        self._chips = [self._chip(index) for index in range(len(self._choices))]
        several = len(self._chips) > 1
        if several:
            self._others.addLayout(flow(self._chips, _WIDTH - 2 * _MARGIN))
        self._hint.setVisible(several)
        show_new_children(self)
        self.show()
        self.raise_()
        self._choose(0)
        self.field.setText(sign)
        self.field.setFocus()
        self.field.end(False)
        return True

    def _chip(self, index: int) -> QPushButton:
        chip = button(names(self._tokens_of(self._choices[index])), partial(self._choose, index), "chip")
        chip.setCheckable(True)
        chip.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        chip.setMaximumWidth(_WIDTH - 2 * _MARGIN)
        return chip

    def _title(self) -> str:
        rules = self._controller.rules
        return rules.shared(N_("Hit points of {name}")).format(name=names(self.tokens))

    def _choose(self, index: int) -> None:
        self._chosen = index % len(self._choices)
        for number, chip in enumerate(self._chips):
            chip.setChecked(number == self._chosen)
        tokens, canvas = self.tokens, self._controller.canvas
        self.title.setText(self._title())
        self.health.setText(health_text(tokens[0].health) if len(tokens) == 1 else "")
        self.adjustSize()
        avoid = [(canvas.camera.rect(token.footprint), 1.0) for token in self._controller.tokens_in_view]
        beside, bounds = canvas.camera.rect(tokens[0].footprint), QRectF(canvas.rect()).adjusted(4, 4, -4, -4)
        self.move(find_room(QSizeF(self.size()), beside, bounds, avoid).topLeft().toPoint())
        self._controller.workspace.repaint()

    def _apply(self) -> None:
        """Text that is refused stays, to be put right."""
        attacker = self._controller.chosen
        token_ids = tuple(token.id for token in self.tokens)
        if not token_ids or self._controller.submit(
            ChangeHitPoints(
                tokens=token_ids, text=self.field.text(), attacker=attacker.id if attacker else None
            )
        ):
            self._controller.canvas.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            self.hide()
            self._controller.workspace.repaint()
        elif event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() in _TABS:
            self._choose(self._chosen + _TABS[event.key()])
            return True
        return False

    def paint_rings(self, painter: QPainter, camera: Camera) -> None:
        for token in self.tokens:
            ring = QPainterPath()
            ring.addEllipse(camera.rect(token.footprint).adjusted(-4, -4, 4, 4))
            marks.cased(painter, ring, marks.DANGER, 3)
