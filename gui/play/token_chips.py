"""The chips on a stat block: what is left of the turn, what any creature can do, and conditions."""

from functools import partial

from PySide6.QtWidgets import (
    QMenu,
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
from masume.core.play.extra_attacks import attacks_left_label
from masume.core.play.options import options_in
from masume.core.play.targeting import aim_of
from masume.core.play.turns import may_delay, may_step_in
from masume.core.play.wording import choice_name, concentration_name, condition_name
from masume.core.rules.ability_text import describe_ability, describe_effects
from masume.core.rules.action_economy import is_active, lacks, shown_action_kinds
from masume.core.rules.secret_conditions import is_secret
from masume.core.spelling import shortened
from masume.gui.play.chips import Chip, ChipLook, menu_chip
from masume.gui.play.condition_menu import fill_chip_menu
from masume.gui.play.controller import PlayController
from masume.gui.play.moving import stair_moves
from masume.gui.play.option_buttons import add_grouped_options
from masume.gui.render.tokens import SECRET_ICON, condition_icon
from masume.gui.widgets import (
    literal,
    tip,
)

_LONGEST_SPELL = 18

_WIDEST_CHIP = 276


def stair_chips(controller: PlayController, token: Token) -> list[Chip]:
    """Returns a chip for each way that the stairs under a token lead."""
    return [
        Chip(ChipLook(text, "offer", icon=icon, widest=_WIDEST_CHIP), take)
        for icon, text, take in stair_moves(controller, token)
    ]


def _spending_chip(controller: PlayController, token: Token, name: str, look: ChipLook) -> Chip:
    look = look._replace(enabled=controller.referee.status(token).can_act)
    return Chip(look, controller.submitter(ToggleSpent(token=token.id, action=name)))


def _action_chip(controller: PlayController, token: Token, name: str) -> Chip:
    """Returns the chip of a kind of action, which is lit while the action is still there to spend."""
    against = lacks(controller.referee, token, name)
    if name in token.spent.actions:
        tooltip = _("Spent. Click to give it back.")
    elif against:
        tooltip = controller.workspace.say(against)
    else:
        tooltip = _("Not yet spent. Click to spend it.")
    partly_spent = attacks_left_label(controller.referee, token, name)
    icon = "mdi6.circle-outline" if against else "mdi6.circle"
    look = ChipLook(
        partly_spent or controller.rules.term(name),
        checked=bool(partly_spent) or not against,
        tooltip=tooltip,
        icon=icon,
        faint_icon=True,
        icon_side=9,
    )
    return _spending_chip(controller, token, name, look)


def _manoeuvre_chip(controller: PlayController, token: Token, name: str) -> Chip:
    """Returns the chip of a manoeuvre, which is lit once it is taken."""
    referee, rules = controller.referee, controller.rules
    taken = under_way(rules, token) == name if rules.moves_take_actions else name in token.spent.actions
    against = None if taken else objection_to_spending(referee, token, name)
    look = ChipLook(
        rules.term(name),
        checked=taken,
        tooltip=controller.workspace.say(against) if against else "",
        struck_out=bool(against and rules.moves_take_actions),
    )
    return _spending_chip(controller, token, name, look)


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


def other_actions_chips(controller: PlayController, token: Token) -> list[Chip]:
    """Returns the chip that opens the menu of what any creature can do, unless that would be empty."""
    referee = controller.referee
    has_manoeuvres = not referee.rules.moves_take_actions and _manoeuvres(controller, token)
    has_options = any(option.group for option in options_in(referee, ForToken(token)))
    if has_manoeuvres or has_options or common_abilities(referee):
        return [menu_chip(_("Other actions"), partial(fill_other_actions, controller, token))]
    return []


def action_chips(controller: PlayController, token: Token) -> list[Chip]:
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
        chips.append(Chip(ChipLook(delay_label(rules)), controller.submitter(DelayTurn())))
    elif slot and may_step_in(referee, slot):
        chips.append(Chip(ChipLook(_("Act now")), controller.submitter(StepIn(slot=slot.id))))
    return chips


def joining_chips(controller: PlayController, token: Token) -> list[Chip]:
    """Returns the chip for a token that is outside the fight under way, such as one that was just placed."""
    fight = controller.map.fight
    if not fight or fight.slot_of(token.id) or token.health.dead:
        return []
    return [Chip(ChipLook(_("Join the fight")), controller.submitter(JoinFight(tokens=(token.id,))))]


def condition_chips(controller: PlayController, token: Token) -> list[Chip]:
    """Implied conditions come last, and cannot be clicked."""
    referee = controller.referee
    chips = [_own_chip(controller, token, condition) for condition in token.conditions]
    for held in referee.status(token).conditions.values():
        if all(condition.name != held.name for condition in token.conditions):
            notes = []
            if held.implied_by:
                cause = referee.rules.term(held.implied_by)
                notes.append(_("Comes and goes with: {condition}").format(condition=cause))
            look = _condition_look(controller, held.name, condition_name(held, referee.rules), notes)
            chips.append(Chip(look._replace(enabled=False)))
    return chips


def _own_chip(controller: PlayController, token: Token, condition: Condition) -> Chip:
    text = condition_name(condition, controller.rules)
    if condition.end.kind == "rounds":
        text += f" · {condition.end.rounds}"
    elif condition.ability and condition.name == controller.rules.condition_with("concentrates"):
        text += f" · {shortened(concentration_name(controller.referee, token), _LONGEST_SPELL)}"
    elif condition.level > 1:
        text += f" {condition.level}"
    fill = partial(fill_chip_menu, controller, token=token, condition=condition)
    notes = [*map(controller.workspace.say, describe(controller.map, condition))]
    if condition.effects:
        notes.insert(0, describe_effects(condition.effects, controller.rules))
    if is_secret(condition, controller.rules):
        look = _condition_look(controller, condition.name, text, [*notes, _("The players do not see it.")])
        return Chip(look._replace(icon=SECRET_ICON), fill_menu=fill)
    return Chip(_condition_look(controller, condition.name, text, notes), fill_menu=fill)


def _condition_look(controller: PlayController, name: str, text: str, notes: list[str]) -> ChipLook:
    rule, icon = controller.rules.conditions.get(name), condition_icon(controller.map, name)
    tooltip = "\n".join([controller.rules.word(rule.text) if rule else text, *notes])
    return ChipLook(text, tooltip=tooltip, icon=icon, icon_side=13, widest=_WIDEST_CHIP)
