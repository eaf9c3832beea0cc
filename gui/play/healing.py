"""The chip that rolls the healing which a skill or an item speaks of."""

from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from masume.core.i18n import _
from masume.core.model.fight import Question
from masume.core.rules.play.health import adjust
from masume.core.rules.play.riders import healing_of
from masume.core.rules.play.state import Play
from masume.gui.play.condition_dialog import nearest_tokens
from masume.gui.play.deeds import menu_chip
from masume.gui.play.table import Table
from masume.gui.play.wording import health_text
from masume.gui.widgets import literal

_MOST_TOKENS = 12


def healing_chips(table: Table, question: Question) -> list[QPushButton]:
    dice, healer = healing_of(question), table.map.tokens.get(question.other or question.token or "")
    if not (dice and healer):
        return []
    title = _("Heal {dice}").format(dice=dice)

    def heal(name: str, play: Play) -> None:
        play.remove(question)
        adjust(play, [name], f"+{dice}")

    def fill(menu: QMenu) -> None:
        """Its own side comes first."""
        others = sorted(nearest_tokens(table, healer), key=lambda token: token.side != healer.side)
        for name in [token.id for token in (healer, *others)][:_MOST_TOKENS]:
            token = table.map.tokens[name]
            text = f"{literal(token.label)}\t{health_text(token.health)}"
            menu.addAction(text, partial(table.act, title, partial(heal, name)))

    return [menu_chip(title, fill)]
