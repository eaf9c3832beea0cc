"""This module ends a condition by spending an action on it: standing up, landing, coming to one's senses."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from masume.core.i18n import _, language
from masume.core.model.questions import SaveQuestion
from masume.core.model.sheet import Condition
from masume.core.model.tokens import Token
from masume.core.play.action_option import ActionOption
from masume.core.play.budget import pay
from masume.core.play.conditions import LOSES, remove_condition
from masume.core.play.context import ActionContext
from masume.core.play.engine import engine_of
from masume.core.play.falling import land
from masume.core.play.moves import mount
from masume.core.play.rolls import BOARD_ROLLS
from masume.core.play.saves import ESCAPE, answer_save
from masume.core.rules.action_economy import objection
from masume.core.rules.referee import Referee

_USUAL_ESCAPE = "athletics|acrobatics"


def _without(token: Token, name: str) -> Token:
    """A condition does not bar the action that ends it."""
    return replace(token, conditions=tuple(each for each in token.conditions if each.name != name))


def shake_off(context: ActionContext, token_id: str, condition: str) -> None:
    token, rule = context.token(token_id), context.referee.rules.conditions.get(condition)
    if not rule:
        return
    context.put(_without(token, condition))
    against = pay(context, token_id, rule.shaken_off)
    context.change(token_id, conditions=token.conditions)
    for each in token.conditions:
        if each.name == condition:
            remove_condition(context, token_id, Condition(condition, each.source), *against)
    if rule.follows == "flying" and token.mode == "fly":
        context.log(LOSES(who=land(context, token_id), condition=condition), *against)
    if rule.follows == "mounted" and token.mount:
        mount(context, token_id, None)


def shaking_options(referee: Referee, token: Token) -> Iterator[ActionOption]:
    rules = referee.rules
    for held in referee.status(token).conditions.values():
        if (rule := rules.conditions.get(held.name)) and rule.shaken_off and not held.implied_by:
            yield ActionOption(
                f"end:{held.name}",
                rules.word(rule.shake_label) or _("End: {condition}").format(condition=rules.term(held.name)),
                partial(shake_off, token_id=token.id, condition=held.name),
                objection=objection(referee, _without(token, held.name), rule.shaken_off),
                tooltip=_("Takes: {manoeuvre}").format(manoeuvre=rules.term(rule.shaken_off[0])),
                player=token.id,
            )


def escape_options(referee: Referee, token: Token) -> Iterator[ActionOption]:
    """Yields a try at each condition that has an escape DC."""
    rules, kinds = referee.rules, _escape_actions(referee)
    for condition in token.conditions:
        if condition.escape is not None:
            name = (language() == "ja" and condition.name_ja) or rules.term(condition.name)
            yield ActionOption(
                "escape",
                _("Escape: {condition}").format(condition=name),
                partial(_try_to_escape, token_id=token.id, condition=condition),
                objection=objection(referee, token, kinds),
                tooltip=_("Takes: {manoeuvre}").format(manoeuvre=rules.term(kinds[0])),
                player=token.id,
            )


def _escape_actions(referee: Referee) -> tuple[str, ...]:
    """An escape takes a move action where there is one, and else what an attack takes."""
    return ("move",) if "move" in referee.rules.actions else (engine_of(referee.rules).attack_action,)


def _try_to_escape(context: ActionContext, token_id: str, condition: Condition) -> None:
    """The creature tries the best of the checks that are allowed."""
    token, referee = context.token(token_id), context.referee
    checks = (condition.escape_with or _USUAL_ESCAPE).split("|")
    bonuses = {check: bonus for check in checks if (bonus := referee.stat(token, check)) is not None}
    best = max(bonuses, key=bonuses.__getitem__, default=checks[0])
    pay(context, token_id, _escape_actions(referee))
    check = SaveQuestion(token=token_id, ability=best, dc=condition.escape, condition=condition, cause=ESCAPE)
    asked = context.ask(check)
    if bonuses and context.rolls_for(token_id):
        answer_save(context, asked.id, BOARD_ROLLS)
