"""This module counts the attacks of an Extra Attack or a like Multiattack that are made one at a time."""

from collections.abc import Sequence
from dataclasses import replace

from masume.core.i18n import _
from masume.core.model.abilities import Ability, UseStep
from masume.core.model.tokens import Token
from masume.core.play.abilities import abilities_of, is_at_will, is_attack
from masume.core.play.budget import is_spending, pay
from masume.core.play.context import ActionContext
from masume.core.play.engine import engine_of
from masume.core.play.targeting import used_abilities
from masume.core.rules.action_economy import is_active, lacks, unable
from masume.core.rules.referee import Referee


def attacks_left(referee: Referee, token: Token) -> int:
    """Returns how many more attacks the action that a token has just taken pays for."""
    return token.spent.attacks_left if is_active(referee.map, token) and not unable(referee, token) else 0


def attacks_left_label(referee: Referee, token: Token, kind: str) -> str:
    """Returns the words that stand in place of a kind of action while it is only partly spent."""
    left = attacks_left(referee, token) if kind == engine_of(referee.rules).attack_action else 0
    text = (
        _("Attacks left: {count}")
        if lacks(referee, token, kind)
        else _("{action}, and attacks left: {count}")
    )
    return text.format(action=referee.rules.term(kind), count=left) if left else ""


def pay_for_use(context: ActionContext, user_id: str, ability: Ability, kinds: Sequence[str]) -> None:
    """Spends one of these kinds of action on an ability, unless an earlier attack's action covers it."""
    user = context.token(user_id)
    count = _attacks_an_action(context.referee, user, ability, kinds) if is_spending(context.map, user) else 1
    if count > 1 and user.spent.attacks_left:
        _set_attacks_left(context, user_id, user.spent.attacks_left - 1)
        return
    objections = pay(context, user_id, kinds)
    if count > 1 and not objections:
        _set_attacks_left(context, user_id, count - 1)


def _set_attacks_left(context: ActionContext, token_id: str, count: int) -> None:
    context.change(token_id, spent=replace(context.token(token_id).spent, attacks_left=count))


def _attacks_an_action(referee: Referee, user: Token, attack: Ability, kinds: Sequence[str]) -> int:
    """An ability counts if it does nothing but repeat attacks, and can do so at will."""
    counts = [1]
    for ability in abilities_of(referee, user) if is_attack(attack) else ():
        match ability.do:
            case [UseStep() as step] if ability.action in kinds and is_at_will(ability):
                repeated = (each.name for each in used_abilities(referee, user, step))
                if attack.name in repeated and not (step.when or step.unless or ability.trigger):
                    counts.append(step.count)
    return max(counts)
