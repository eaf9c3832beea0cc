"""The controls for the healing which a skill or an item speaks of."""

from functools import partial

from PySide6.QtWidgets import QBoxLayout, QMenu

from masume.core.i18n import _
from masume.core.model.fight import Question
from masume.core.rules.play.health import adjust
from masume.core.rules.play.riders import healing_of
from masume.core.rules.play.state import Play
from masume.gui.play.answers import entry
from masume.gui.play.condition_dialog import nearest_tokens
from masume.gui.play.deeds import menu_chip
from masume.gui.play.table import Table
from masume.gui.play.wording import health_text
from masume.gui.widgets import literal, row

_MOST_TOKENS = 12


def healing_row(table: Table, question: Question) -> QBoxLayout:
    """Empty if it speaks of none. A total that is typed takes the place of the dice."""
    dice, healer = healing_of(question), table.map.tokens.get(question.other or question.token or "")
    if not (dice and healer):
        return row()
    title = _("Heal {dice}").format(dice=dice)

    def heal(name: str, play: Play) -> None:
        play.remove(question)
        adjust(play, [name], f"+{total.text().strip() or dice}")

    def fill(menu: QMenu) -> None:
        """Its own side comes first."""
        others = sorted(nearest_tokens(table, healer), key=lambda token: token.side != healer.side)
        for name in [token.id for token in (healer, *others)][:_MOST_TOKENS]:
            token = table.map.tokens[name]
            text = f"{literal(token.label)}\t{health_text(token.health)}"
            menu.addAction(text, partial(table.act, title, partial(heal, name)))

    chip, advice = menu_chip(title, fill), _("The total that was called out. Press Enter.")
    total = entry(table, "total", _("Total"), advice, lambda _text: chip.click())
    return row(chip, total, spacing=4)
