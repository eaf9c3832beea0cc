"""Tokens' faces in panels and dialogs."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from masume.core.i18n import _
from masume.core.model.tokens import Token
from masume.core.rules.ruleset import RuleSet
from masume.gui.render.tokens import Face, paint_face


def brief(token: Token, rules: RuleSet) -> str:
    """Its hit points and the rule set's first figure, where they are known."""
    parts = [f"{rules.term(key)} {token.stats[key]}" for key in list(rules.stats)[:1] if key in token.stats]
    if token.health.max_hp is not None:
        parts.append(_("HP {points}").format(points=token.health.max_hp))
    return " · ".join(parts)


class FaceView(QWidget):
    def __init__(self, side: int) -> None:
        super().__init__()
        self.setFixedSize(side, side)
        self.face = Face("neutral", "", "")

    def show_face(self, face: Face) -> None:
        self.face = face
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        inset = self.width() * 0.11
        with QPainter(self) as painter:
            box = QRectF(self.rect()).adjusted(inset, inset, -inset, -inset)
            paint_face(painter, self.face, box, self.devicePixelRatioF())
