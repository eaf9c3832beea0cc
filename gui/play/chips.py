"""The chips on a token's card: what it has left of its turn, and its conditions."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QPushButton

from masume.core.i18n import _
from masume.core.model.sheet import Condition
from masume.core.model.tokens import Token
from masume.core.rules.play import conditions, turns
from masume.core.rules.play.budget import is_active, toggle_action
from masume.gui import theme
from masume.gui.play.condition_menu import fill_chip_menu
from masume.gui.play.table import Table
from masume.gui.render.tokens import condition_icon
from masume.gui.widgets import button, open_beneath, tip

INNER_WIDTH = 266


def action_chips(table: Table, token: Token) -> list[QPushButton]:
    """An action is lit while it is still there to spend, and a manoeuvre once it is taken."""
    referee, chips = table.workspace.referee, []
    rules, active, able = referee.rules, is_active(table.map, token), referee.status(token).can_act
    for name in [*rules.actions, *(rules.manoeuvres if active and able else ())]:
        text, spent = rules.term(name), name in token.spent.actions or not able
        chip = button(
            text, partial(table.act, text, partial(toggle_action, name=token.id, action=name)), "chip"
        )
        chip.setCheckable(True)
        chip.setChecked(spent == (name in rules.manoeuvres))
        chip.setEnabled(able)
        if name in rules.actions and able:
            chip.setIcon(theme.icon("mdi6.circle-outline" if spent else "mdi6.circle", "secondary"))
            chip.setIconSize(QSize(9, 9))
            advice = _("Spent. Click to give it back.") if spent else _("Not yet spent. Click to spend it.")
            chip.setToolTip(tip(advice))
        chips.append(chip)
    place = table.map.fight and table.map.fight.place_of(token.id)
    if active and able:
        chips.append(button(_("Delay"), partial(table.act, _("Delay"), turns.delay), "chip"))
    elif place and place.delayed:
        step_in = partial(turns.step_in, place_id=place.id)
        chips.append(button(_("Act now"), partial(table.act, _("Act now"), step_in), "chip"))
    return chips


def condition_chips(table: Table, token: Token) -> list[QPushButton]:
    """Implied conditions come last, and cannot be clicked."""
    referee = table.workspace.referee
    chips = [_own_chip(table, token, condition) for condition in token.conditions]
    for held in referee.status(token).conditions.values():
        if all(condition.name != held.name for condition in token.conditions):
            cause = _("Comes and goes with: {condition}").format(
                condition=referee.rules.term(held.implied_by or "")
            )
            chips.append(chip := QPushButton(referee.rules.term(held.name)))
            chip.setProperty("role", "chip")
            chip.setEnabled(False)
            _explain(table, chip, held.name, [cause] if held.implied_by else [])
    return chips


def _own_chip(table: Table, token: Token, condition: Condition) -> QPushButton:
    text = table.workspace.referee.rules.term(condition.name)
    if condition.end.kind == "rounds":
        text += f" · {condition.end.rounds}"
    elif condition.level > 1:
        text += f" {condition.level}"
    fill = partial(fill_chip_menu, table, token=token, condition=condition)
    chip: QPushButton = button(text, lambda: open_beneath(chip, fill), "chip")
    _explain(
        table, chip, condition.name, [*map(table.workspace.say, conditions.describe(table.map, condition))]
    )
    return chip


def _explain(table: Table, chip: QPushButton, name: str, notes: list[str]) -> None:
    rule = table.workspace.referee.rules.conditions.get(name)
    chip.setMaximumWidth(INNER_WIDTH)
    chip.setIcon(theme.icon(condition_icon(table.map, name)))
    chip.setIconSize(QSize(13, 13))
    chip.setToolTip(tip("\n".join([_(rule.text) if rule else name, *notes])))
