"""This module judges the tags of `when` and `unless`, for effects, triggers and steps alike.

A bare tag asks about the bearer or about the roll, and `other:` before it asks about the other party.
`melee|ranged` holds if either does. `docs/house-rules.md` lists the tags.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from masume.core.model.effects import ImmunityEffect
from masume.core.model.tokens import SIZES, Token
from masume.core.placement.positions import (
    token_at,
)
from masume.core.rules.creature_tags import compares, comparison, creature_has
from masume.core.rules.engagements import engagement_of
from masume.core.rules.referee import Referee
from masume.core.rules.status import InForce, Status

_OTHER = "other:"


@dataclass(frozen=True)
class Situation:
    """A situation is what tags can ask about, beside the bearer."""

    other: Token | None = None
    """This is the target, the attacker, or whoever else the matter is with."""
    tags: Collection[str] = frozenset()
    """These are true of the roll or the damage, as `melee`, `dex` or `fire` may be."""
    damage: int | None = None
    also: Collection[str] = ()
    """These are the ids of any further targets of the same attack."""
    held: InForce | None = None
    """This is the condition whose effect is asking, for the tags that ask about its source."""


def all_hold(
    referee: Referee, bearer: Token, when: Iterable[str], unless: Iterable[str], situation: Situation
) -> bool:
    """Returns whether every tag of `when` holds, and none of `unless`."""
    if not all(holds(referee, bearer, tag, situation) for tag in sorted(when)):
        return False
    return not any(holds(referee, bearer, tag, situation) for tag in sorted(unless))


def holds(referee: Referee, bearer: Token, tag: str, situation: Situation) -> bool:
    if "|" in tag:
        return any(holds(referee, bearer, each, situation) for each in tag.split("|"))
    if tag.startswith(_OTHER):
        asked = tag.removeprefix(_OTHER)
        if situation.other is None or asked.startswith(_OTHER):
            return False
        return holds(referee, situation.other, asked, replace(situation, other=bearer, held=None))
    if tag in situation.tags or (situation.held and tag in situation.held.switches):
        return True
    status = referee.status(bearer)
    if tag.startswith("immune:") and _is_immune(status, tag.removeprefix("immune:"), situation):
        return True
    if (own := creature_has(bearer, status.conditions, tag)) is not None:
        return own
    match tag:
        case "nimble":
            return status.can_act and not status.halted
        case "can-act":
            return status.can_act
        case "held":
            return bool(status.having("held-by-source"))
        case "surprised":
            return referee.is_surprised(bearer) or bool(status.having("surprised"))
        case "engaged":
            return any(other.is_hostile_to(bearer) for other in engagement_of(referee, bearer))
        case "source-in-sight" | "source-sensed":
            return _senses_source(referee, bearer, situation.held, by_ear=tag == "source-sensed")
    if (compared := comparison(tag)) and compared[0] == "damage":
        return compares(situation.damage, *compared[1:])
    if situation.other is None:
        return tag in ("blind", "unseen") or (tag == "source-targeted" and _targets_source(bearer, situation))
    return _holds_between(referee, bearer, situation.other, tag, situation)


def _is_immune(status: Status, name: str, situation: Situation) -> bool:
    """An immunity that holds only against some uses, such as magical ones, counts during those."""
    effects = (effect for _held, effect in status.effects(ImmunityEffect) if name in effect.to)
    return name in status.immunities or any(each.when and each.when <= {*situation.tags} for each in effects)


def _senses_source(referee: Referee, bearer: Token, held: InForce | None, by_ear: bool) -> bool:
    """The board cannot see a source that is no token, so the GM's word that it applies stands."""
    tokens = referee.map.tokens
    sources = [tokens[token_id] for token_id in (held.sources if held else ()) if token_id in tokens]
    if by_ear and not referee.status(bearer).having("deaf") and not (held and "unheard" in held.switches):
        present = [source for source in sources if not referee.status(source).having("absent")]
        if present:
            return True
    return not sources or any(referee.sees(bearer, source) for source in sources)


def _targets_source(bearer: Token, situation: Situation) -> bool:
    """Without a condition to ask for, as in a trigger, the source is the bearer itself."""
    if situation.held is None:
        return bearer.id in situation.also
    targets = {*situation.also, *([situation.other.id] if situation.other else [])}
    return not targets.isdisjoint(situation.held.sources)


def _holds_between(referee: Referee, bearer: Token, other: Token, tag: str, situation: Situation) -> bool:
    match tag:
        case "near" | "far":
            return referee.in_reach(bearer, other) == (tag == "near")
        case "blind":
            return referee.hinders("blind", bearer, other)
        case "unseen":
            return referee.hinders("unseen", other, bearer)
        case "sees-other":
            return not other.hidden and referee.sees(bearer, other)
        case "same-engagement":
            return any(each.id == other.id for each in engagement_of(referee, bearer))
        case "allied":
            return bearer.side == other.side
        case "ally-near":
            return _has_ally_beside(referee, bearer, other)
        case "outsized":
            return SIZES.index(other.size) - SIZES.index(bearer.size) >= 2
        case "holds-other":
            return bearer.id in referee.status(other).sources("held-by-source")
        case "held-by-other":
            return other.id in referee.status(bearer).sources("held-by-source")
        case "other-is-source" if situation.held:
            return other.id in situation.held.sources
        case "other-is-source":
            return any(condition.source == bearer.id for condition in other.conditions)
        case "marked-other":
            return any(each.name == "marked" and each.source == bearer.id for each in other.conditions)
        case "source-targeted":
            return _targets_source(bearer, situation)
        case "leaves-me-out":
            return bearer.id not in situation.also
    if (compared := comparison(tag)) and compared[0] == "charged":
        return compares(_charged(referee, bearer, other), *compared[1:])
    return False


def _has_ally_beside(referee: Referee, bearer: Token, other: Token) -> bool:
    allies = (
        token
        for token in referee.map.tokens.values()
        if token.side == bearer.side and token.id not in (bearer.id, other.id)
    )
    return any(referee.in_reach(ally, other) and referee.status(ally).can_act for ally in allies)


def _charged(referee: Referee, bearer: Token, other: Token) -> float:
    """Returns how much nearer the bearer's own moves of this turn have brought it, in the set's unit."""
    if bearer.spent.came_from is None:
        return 0
    before = referee.apart(token_at(bearer, (*bearer.spent.came_from, bearer.spent.came_from_floor)), other)
    return (before - referee.apart(bearer, other)) * referee.rules.per_square
