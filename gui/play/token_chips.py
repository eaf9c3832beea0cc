"""The chips on a stat block: what is left of the turn, what any creature can do, and conditions."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QMenu,
    QPushButton,
)

from masume.core.game.turn_actions import (
    DelayTurn,
    JoinFight,
    StepIn,
    ToggleSpent,
    delay_label,
    objection_to_spending,
)
from masume.core.game.use_actions import UseAbility
from masume.core.i18n import _
from masume.core.model.abilities import Ability, CheckStep
from masume.core.model.sheet import Condition
from masume.core.model.tokens import Token
from masume.core.play.abilities import common_abilities, first_choices
from masume.core.play.action_option import ForToken
from masume.core.play.budget import under_way
from masume.core.play.conditions import describe
from masume.core.play.options import options_in
from masume.core.play.targeting import aim_of
from masume.core.play.turns import may_delay, may_step_in
from masume.core.play.wording import choice_name, condition_name
from masume.core.rules.ability_text import describe_ability, describe_effects
from masume.core.rules.action_economy import is_active, lacks, shown_action_kinds
from masume.core.rules.secret_conditions import is_secret
from masume.gui import theme
from masume.gui.play.condition_menu import fill_chip_menu
from masume.gui.play.controller import PlayController
from masume.gui.play.moving import stair_moves
from masume.gui.play.option_buttons import add_grouped_options, menu_chip
from masume.gui.render.tokens import SECRET_ICON, condition_icon
from masume.gui.widgets import (
    button,
    configured,
    literal,
    open_beneath,
    tip,
)

_WIDEST_CHIP = 276


def stair_chips(controller: PlayController, token: Token) -> list[QPushButton]:
    """Returns a button for each way that the stairs under a token lead."""
    return [
        configured(button(text, take, "offer", small=True), icon=theme.icon(icon), maximumWidth=_WIDEST_CHIP)
        for icon, text, take in stair_moves(controller, token)
    ]


def _spending_chip(controller: PlayController, token: Token, name: str) -> QPushButton:
    chip = button(
        controller.rules.term(name), controller.submitter(ToggleSpent(token=token.id, action=name)), "chip"
    )
    chip.setCheckable(True)
    chip.setEnabled(controller.referee.status(token).can_act)
    return chip


def _action_chip(controller: PlayController, token: Token, name: str) -> QPushButton:
    """Returns the chip of a kind of action, which is lit while the action is still there to spend."""
    chip, against = _spending_chip(controller, token, name), lacks(controller.referee, token, name)
    chip.setChecked(not against)
    chip.setIcon(theme.icon("mdi6.circle-outline" if against else "mdi6.circle", "secondary"))
    chip.setIconSize(QSize(9, 9))
    if name in token.spent.actions:
        tooltip = _("Spent. Click to give it back.")
    elif against:
        tooltip = controller.workspace.say(against)
    else:
        tooltip = _("Not yet spent. Click to spend it.")
    chip.setToolTip(tip(tooltip))
    return chip


def _manoeuvre_chip(controller: PlayController, token: Token, name: str) -> QPushButton:
    """Returns the chip of a manoeuvre, which is lit once it is taken."""
    referee, rules, chip = controller.referee, controller.rules, _spending_chip(controller, token, name)
    taken = under_way(rules, token) == name if rules.moves_take_actions else name in token.spent.actions
    chip.setChecked(taken)
    against = None if taken else objection_to_spending(referee, token, name)
    chip.setToolTip(tip(controller.workspace.say(against) if against else ""))
    if against and rules.moves_take_actions:
        chip.setStyleSheet(f"color: {theme.colour('secondary').name()}; text-decoration: line-through")
    return chip


def _manoeuvres(controller: PlayController, token: Token) -> list[str]:
    if not (is_active(controller.map, token) and controller.referee.status(token).can_act):
        return []
    return [name for name, each in controller.rules.manoeuvres.items() if each.chip]


def _is_plain_check(ability: Ability) -> bool:
    step = ability.do[0] if len(ability.do) == 1 else None
    return isinstance(step, CheckStep) and not (step.pass_ or step.fail)


def _add_ability(controller: PlayController, menu: QMenu, token: Token, ability: Ability) -> None:
    """Adds an item that aims an ability. One that needs only a choice, as a check does, has a submenu."""
    text = describe_ability(ability, controller.rules, token)
    choices = first_choices(ability)
    if len(choices) < 2 or aim_of(controller.referee, token, ability).kind != "none":
        item = menu.addAction(literal(text.name), partial(controller.ability_wanted.emit, token.id, ability))
        item.setToolTip(tip(text.text))
        return
    submenu = menu.addMenu(literal(text.name))
    for number, choice in enumerate(choices):
        use = UseAbility(token=token.id, choice=number, **controller.naming(token, ability))
        submenu.addAction(literal(choice_name(choice, controller.rules, token)), controller.submitter(use))


def fill_other_actions(controller: PlayController, token: Token, menu: QMenu) -> None:
    """Fills the menu of what any creature can do. Checks are many, so they have a menu of their own."""
    rules = controller.rules
    for name in () if rules.moves_take_actions else _manoeuvres(controller, token):
        if name not in token.spent.actions:
            menu.addAction(
                literal(rules.term(name)), controller.submitter(ToggleSpent(token=token.id, action=name))
            )
    menu.addSeparator()
    checks = QMenu(_("Make a check"), menu, toolTipsVisible=True)
    for ability in common_abilities(controller.referee):
        _add_ability(controller, checks if _is_plain_check(ability) else menu, token, ability)
    if not checks.isEmpty():
        menu.addMenu(checks)
    menu.addSeparator()
    add_grouped_options(controller, menu, ForToken(token))


def other_actions_chips(controller: PlayController, token: Token) -> list[QPushButton]:
    """Returns the chip that opens the menu of what any creature can do, unless that would be empty."""
    referee = controller.referee
    has_manoeuvres = not referee.rules.moves_take_actions and _manoeuvres(controller, token)
    has_options = any(option.group for option in options_in(referee, ForToken(token)))
    if has_manoeuvres or has_options or common_abilities(referee):
        return [menu_chip(_("Other actions"), partial(fill_other_actions, controller, token))]
    return []


def action_chips(controller: PlayController, token: Token) -> list[QPushButton]:
    """Returns the chips for what a token in the fight has left of its turn."""
    referee, rules, fight = controller.referee, controller.rules, controller.map.fight
    active = is_active(controller.map, token)
    chips = [_action_chip(controller, token, name) for name in shown_action_kinds(referee, token)]
    may_act = active and referee.status(token).can_act
    for name in _manoeuvres(controller, token):
        # Where moving takes an action, the manoeuvre is a choice of every turn. Elsewhere it is in the menu.
        if rules.moves_take_actions or name in token.spent.actions:
            chips.append(_manoeuvre_chip(controller, token, name))
    slot = fight.slot_of(token.id) if fight else None
    if may_act and may_delay(referee):
        chips.append(button(delay_label(rules), controller.submitter(DelayTurn()), "chip"))
    elif slot and may_step_in(referee, slot):
        chips.append(button(_("Act now"), controller.submitter(StepIn(slot=slot.id)), "chip"))
    return chips


def joining_chips(controller: PlayController, token: Token) -> list[QPushButton]:
    """Returns the chip for a token that is outside the fight under way, such as one that was just placed."""
    fight = controller.map.fight
    if not fight or fight.slot_of(token.id) or token.health.dead:
        return []
    return [button(_("Join the fight"), controller.submitter(JoinFight(tokens=(token.id,))), "chip")]


def condition_chips(controller: PlayController, token: Token) -> list[QPushButton]:
    """Implied conditions come last, and cannot be clicked."""
    referee = controller.referee
    chips = [_own_chip(controller, token, condition) for condition in token.conditions]
    for held in referee.status(token).conditions.values():
        if all(condition.name != held.name for condition in token.conditions):
            chip = configured(QPushButton(condition_name(held, referee.rules)), role="chip")
            chip.setEnabled(False)
            notes = []
            if held.implied_by:
                cause = referee.rules.term(held.implied_by)
                notes.append(_("Comes and goes with: {condition}").format(condition=cause))
            _explain(controller, chip, held.name, notes)
            chips.append(chip)
    return chips


def _own_chip(controller: PlayController, token: Token, condition: Condition) -> QPushButton:
    text = condition_name(condition, controller.rules)
    if condition.end.kind == "rounds":
        text += f" · {condition.end.rounds}"
    elif condition.level > 1:
        text += f" {condition.level}"
    fill = partial(fill_chip_menu, controller, token=token, condition=condition)
    chip: QPushButton = button(text, lambda: open_beneath(chip, fill), "chip")
    notes = [*map(controller.workspace.say, describe(controller.map, condition))]
    if condition.effects:
        notes.insert(0, describe_effects(condition.effects, controller.rules))
    secret = is_secret(condition, controller.rules)
    _explain(controller, chip, condition.name, [*notes, _("The players do not see it.")] if secret else notes)
    if secret:
        chip.setIcon(theme.icon(SECRET_ICON))
    return chip


def _explain(controller: PlayController, chip: QPushButton, name: str, notes: list[str]) -> None:
    rule = controller.rules.conditions.get(name)
    chip.setMaximumWidth(_WIDEST_CHIP)
    chip.setIcon(theme.icon(condition_icon(controller.map, name)))
    chip.setIconSize(QSize(13, 13))
    chip.setToolTip(
        tip("\n".join([controller.rules.word(rule.text) if rule else chip.text().replace("&&", "&"), *notes]))
    )
