"""The ruling on one attack, before any die is rolled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from masume.core.model.grid import FEET_PER_SQUARE
from masume.core.model.layers import Ceiling
from masume.core.model.message import Phrase
from masume.core.model.sheet import Attack
from masume.core.model.tokens import Token
from masume.core.placement.sight import Sight, ceiling_over
from masume.core.rules.engine import Test, engine_of
from masume.core.rules.factors import Factor, Odds, condition_factors
from masume.core.rules.referee import Referee

OVERRULED = Phrase("attack.overruled", "The GM's ruling")
OUT_OF_REACH = Phrase("attack.reach", "Beyond its reach of {reach:distance}")
OUT_OF_RANGE = Phrase("attack.range", "Beyond its range of {range:distance}")
TOTAL_COVER = Phrase("attack.total-cover", "Total cover: it cannot be targeted")
COVER = Phrase("attack.cover", "{cover:cover}: {bonus:signed} to its defence")
HARD_COVER = Phrase("attack.hard-cover", "Hard cover: {change:signed} damage")
FULL_CEILING = Phrase("attack.full-ceiling", "A full ceiling stops it")
PARTIAL_CEILING = Phrase("attack.partial-ceiling", "Disadvantage: a partial ceiling")
CANNOT_ACT = Phrase("attack.cannot-act", "{who:token} cannot act: {condition:term}")
DEAD = Phrase("attack.dead", "{who:token} is dead")
SURPRISED = Phrase("attack.surprised", "{who:token} is surprised")
SPARES = Phrase("attack.spares", "{who:token} will not attack it: {condition:term}")


@dataclass(frozen=True)
class Ruling:
    sight: Sight
    odds: Odds
    """All that bears on it, even where the GM keeps it out of the roll."""
    test: Test
    """The roll as the board would make it."""


def reach_ft(token: Token, attack: Attack | None = None) -> float:
    """Of one attack, or the longest that it has."""
    attacks = [attack] if attack else [a for a in token.attacks if a.kind == "melee"] or [Attack()]
    return max(token.reach_ft if each.reach_ft is None else each.reach_ft for each in attacks)


def rule_on(referee: Referee, attacker: Token, target: Token, attack: Attack) -> Ruling:
    """The attacker may be a token as it would stand somewhere else."""
    engine, sight = engine_of(referee.rules), referee.sight(attacker, target, attack.kind)
    if overrule := referee.overrule(attacker, target):
        cover, hard = overrule.cover, sight.hard and overrule.cover != "none"
        sight = replace(
            sight, visible=cover != "total", cover=cover, hard=hard, squares=(), reasons=(OVERRULED(),)
        )
    factors = [
        *_bars(referee, attacker, target, attack, sight),
        *_cover(referee, target, attack, sight),
        *condition_factors(referee, attacker, "attack", attack.kind, target),
        *condition_factors(referee, target, "attacked", attack.kind, attacker),
        *engine.attack_factors(referee, attacker, target, attack),
    ]
    odds = Odds(tuple(factors))
    test = Test(attack.bonus, engine.defence(target, attack), odds, attack=True)
    return Ruling(sight, odds, test.as_rolled(referee))


def _bars(referee: Referee, attacker: Token, target: Token, attack: Attack, sight: Sight) -> Iterator[Factor]:
    status, furthest_ft = referee.status(attacker), attack.long_range_ft or attack.range_ft
    reasons = [
        CANNOT_ACT(who=attacker, condition=held.implied_by or held.name)
        for held in status.having("no-actions")
    ]
    if referee.is_surprised(attacker):
        reasons.append(SURPRISED(who=attacker))
    if attacker.health.dead:
        reasons = [DEAD(who=attacker)]
    for held in status.having("spares-source"):
        if target.id in held.sources:
            reasons.append(SPARES(who=attacker, condition=held.name))
    if attack.kind == "melee":
        if not referee.in_reach(attacker, target, reach := reach_ft(attacker, attack)):
            reasons.append(OUT_OF_REACH(reach=reach / FEET_PER_SQUARE))
    elif furthest_ft and sight.distance * FEET_PER_SQUARE > furthest_ft:
        reasons.append(OUT_OF_RANGE(range=furthest_ft / FEET_PER_SQUARE))
    if sight.cover == "total":
        reasons.append(TOTAL_COVER())
    return (Factor(reason, "bar") for reason in reasons)


def _cover(referee: Referee, target: Token, attack: Attack, sight: Sight) -> Iterator[Factor]:
    if bonus := referee.rules.cover_defence.get(sight.cover):
        yield Factor(COVER(cover=sight.cover, bonus=bonus), to_defence=bonus)
    if sight.hard and sight.cover != "total":
        change = referee.board.tables.hard_cover_damage
        yield Factor(HARD_COVER(change=change), to_damage=change)
    if attack.kind == "sky":
        ceiling = ceiling_over(referee.board, target.footprint)
        if ceiling is Ceiling.FULL:
            yield Factor(FULL_CEILING(), "bar")
        elif ceiling is Ceiling.PARTIAL:
            yield Factor(PARTIAL_CEILING(), "disadvantage")


def attacks_to_offer(referee: Referee, attacker: Token, target: Token) -> list[Attack]:
    """The likeliest first. A token whose player keeps its sheet gets one of each kind, with no figures."""

    def unlikely(attack: Attack) -> tuple[bool, bool]:
        melee = attack.kind == "melee"
        return melee and not referee.in_reach(attacker, target, reach_ft(attacker, attack)), not melee

    return sorted(attacker.attacks or (Attack(kind="melee"), Attack(kind="ranged")), key=unlikely)
