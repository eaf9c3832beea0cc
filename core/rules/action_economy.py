"""This module holds which of its actions a token still has, and why it lacks the others."""

from collections.abc import Sequence

from masume.core.model.map import Map
from masume.core.model.message import Message, Phrase
from masume.core.model.tokens import Token
from masume.core.rules.referee import Referee

CANNOT_ACT = Phrase("attack.cannot-act", "{who:token} cannot act: {condition:term}")
DEAD = Phrase("attack.dead", "{who:token} is dead")
SURPRISED = Phrase("attack.surprised", "{who:token} is surprised")
BARRED = Phrase("action.barred", "{condition:term} rules out: {what:term}")
SPENT = Phrase("action.spent", "Already spent: {what:term}")
CLOSED = Phrase("action.closed", "After {earlier:term} it is too late for: {what:term}")
ONLY_ONE = Phrase("action.only-one", "Only one action: {condition:term}")
ONE_IN_AMBUSH = Phrase("action.ambush", "Only one action in the surprise round")


def is_fighting(map_: Map, token: Token) -> bool:
    return bool(map_.fight and map_.fight.round and map_.fight.slot_of(token.id))


def is_active(map_: Map, token: Token) -> bool:
    return bool(map_.fight and map_.fight.current and token.id in map_.fight.current.tokens)


def shown_action_kinds(referee: Referee, token: Token) -> list[str]:
    """Returns the kinds of action to list. Where there are many, only those that it could take now are."""
    rules = referee.rules
    if rules.moves_take_actions and rules.reactions:
        return [name for name in rules.actions if (name in rules.reactions) != is_active(referee.map, token)]
    return list(rules.actions)


def unable(referee: Referee, token: Token) -> list[Message]:
    """Returns why it can take no action at all."""
    if token.health.dead:
        return [DEAD(who=token)]
    causes = dict.fromkeys(held.cause for held in referee.status(token).having("no-actions"))
    reasons = [CANNOT_ACT(who=token, condition=cause) for cause in causes]
    if not reasons and referee.is_surprised(token):
        return [SURPRISED(who=token)]
    return reasons


def has_yet_to_act(referee: Referee, token: Token) -> bool:
    """Returns whether it can act, and has neither moved nor taken any action but a reaction."""
    taken = set(token.spent.actions) - set(referee.rules.reactions)
    return not (taken or token.spent.movement or unable(referee, token))


def barred(referee: Referee, token: Token, *names: str) -> Message | None:
    """Returns what a condition says against these kinds of action, manoeuvres or tags."""
    status = referee.status(token)
    found = ((name, status.barring(name)) for name in names)
    return next((BARRED(condition=held.cause, what=name) for name, held in found if held), None)


def used_up(referee: Referee, token: Token, kind: str, used: Sequence[str] | None = None) -> Message | None:
    """Returns why what it has done this turn leaves it without this kind of action."""
    rules, fight = referee.rules, referee.map.fight
    if used is None:
        if kind in token.spent.spare:
            return None
        used = token.spent.actions if is_fighting(referee.map, token) else ()
    if kind in used:
        return SPENT(what=kind)
    if earlier := next((each for each in reversed(used) if kind in rules.closes.get(each, ())), None):
        return CLOSED(earlier=earlier, what=kind)
    if kind not in rules.reactions and any(
        each in rules.actions and each not in rules.reactions for each in used
    ):
        if held := referee.status(token).having("one-action"):
            return ONLY_ONE(condition=held[0].cause)
        if fight and fight.ambush and rules.one_action_in_ambush:
            return ONE_IN_AMBUSH()
    return None


def lacks(referee: Referee, token: Token, kind: str, used: Sequence[str] | None = None) -> Message | None:
    return (
        next(iter(unable(referee, token)), None)
        or barred(referee, token, kind)
        or used_up(referee, token, kind, used)
    )


def payer(
    referee: Referee, token: Token, kinds: Sequence[str], used: Sequence[str] | None = None
) -> str | None:
    """Returns the first of these kinds of action that it still has."""
    return next((kind for kind in kinds if not lacks(referee, token, kind, used)), None)


def objection(referee: Referee, token: Token, kinds: Sequence[str]) -> Message | None:
    """Returns why it can pay with none of these."""
    return None if not kinds or payer(referee, token, kinds) else lacks(referee, token, kinds[0])
