"""This module finds the reactions to an open use whose trigger holds, and that can be paid for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from masume.core.model.abilities import Ability, AlterStep, CardMoment, CheckStep
from masume.core.model.message import Message
from masume.core.model.questions import CheckQuestion, UseQuestion
from masume.core.play.abilities import slot_levels, use_name, usual_level
from masume.core.play.ability_triggers import triggered
from masume.core.play.engine import engine_of
from masume.core.play.rolls import reaches_dc, read_roll
from masume.core.play.use_damage import due_from_use
from masume.core.play.use_plan import PartPlan
from masume.core.play.use_records import check_under_way
from masume.core.play.use_rulings import price_warnings
from masume.core.rules.referee import Referee


@dataclass(frozen=True)
class Offer:
    """A token could react to an open use with this ability."""

    key: str
    token: str
    ability: Ability
    at: CardMoment
    other: str | None
    levels: tuple[int, ...]
    """It can be cast with a slot of any of these levels."""
    part: str
    roll: str
    target: str | None
    """The reaction bears on the roll or the damage that is aimed at this token. Without one, on all."""
    damage: int | None
    occasion: str
    note: Message | None
    """It costs this beside its own price."""


class _Moment(NamedTuple):
    at: CardMoment
    by: str
    to: str | None
    tags: frozenset[str]
    roll: str = ""
    target: str | None = None
    damage: int | None = None


def offers_of(referee: Referee, use: UseQuestion, plans: Sequence[PartPlan]) -> list[Offer]:
    """Returns the reactions that have been neither taken nor declined, in the order of their moments."""
    found: dict[str, Offer] = {}
    for plan in plans:
        for moment in () if plan.is_blocked else _moments(referee, plan):
            for offer in _offers_at(referee, plan, moment):
                found.setdefault(offer.key, offer)
    return [offer for key, offer in found.items() if key not in use.answered]


def could_react_to_rolls(referee: Referee, plan: PartPlan, check: CheckQuestion) -> bool:
    """Returns whether anybody may be offered a reaction once a check's dice are thrown."""
    for roll in check.rolls:
        for outcome in ((), ("failed",)):
            moment = _rolled(plan, check, roll.token, frozenset(outcome))
            if any(_offers_at(referee, plan, moment)):
                return True
    return False


def _offers_at(referee: Referee, plan: PartPlan, moment: _Moment) -> Iterator[Offer]:
    use, part, also = plan.use, plan.part.key, [each.id for each in plan.standing_targets]
    occasion = f"{use.id}:{moment.at}" if not plan.part.within else f"{use.id}/{part}:{moment.at}"
    for found in triggered(referee, moment.at, moment.by, moment.to, moment.tags, moment.damage, also):
        token, ability = found.token, found.ability.in_unit(referee.rules.unit)
        level = usual_level(referee, token, ability)
        if found.key in use.chain or price_warnings(referee, token, ability, level, occasion):
            continue
        if (token.id == moment.target or moment.target in use.covered) and _only_covers(ability):
            continue
        # What does not ask who is aimed at answers the whole of a use, and so is offered once.
        is_general = not (moment.roll or (ability.trigger and ability.trigger.to)) or _spares(ability)
        target = None if is_general and len(also) > 1 else moment.target
        yield Offer(
            key=f"{token.id}:{use_name(ability)}:{part}:{moment.at}:{moment.roll or target or ''}",
            token=token.id,
            ability=ability,
            at=moment.at,
            other=found.other.id if found.other else None,
            levels=tuple(slot_levels(referee, token, ability)),
            part=part,
            roll=moment.roll,
            target=target,
            damage=moment.damage,
            occasion=occasion,
            note=engine_of(referee.rules).surcharge(referee, token, ability, occasion),
        )


def _spares(ability: Ability) -> bool:
    return any(isinstance(step, AlterStep) and step.alter == "spare" for step in ability.do)


def _only_covers(ability: Ability) -> bool:
    """Nobody takes its own place, or that of one who is covered already."""
    return [step.alter for step in ability.do if isinstance(step, AlterStep)] == ["cover"]


def _declared_tags(plan: PartPlan) -> frozenset[str]:
    first = next((each for each in plan.rolls.values() if not each.is_opposing), None)
    if first is None:
        return plan.tags
    return plan.tags | {first.purpose, *([first.attack.kind] if first.attack else [])}


def _moments(referee: Referee, plan: PartPlan) -> Iterator[_Moment]:
    user, check, tags = plan.user.id, check_under_way(referee.map, plan.use), _declared_tags(plan)
    # Dice can be added to a check of six-sided dice only until that is decided.
    is_too_late = referee.rules.checks and any(each.is_judged for each in plan.rolls.values())
    targets: list[str | None] = [each.id for each in plan.standing_targets]
    if not (plan.use.free or is_too_late or (plan.targets and not targets)):
        yield from (_Moment("declared", user, target, tags, target=target) for target in targets or [None])
    if check and check.step.startswith(f"{plan.part.key}:"):
        yield from _check_moments(referee, plan, check)
    yield from _roll_moments(referee, plan)
    if "always-hits" in tags:
        yield from (_Moment("hit", user, target, tags, target=target) for target in targets)
    for target_id, planned in plan.damage.items():
        harm = planned.tags | {part.type for amount, _half in planned.shares for part in amount.parts}
        taker = plan.use.covered.get(target_id, target_id)
        yield _Moment("damage-roll", user, taker, harm, target=target_id)
        if due := due_from_use(plan, planned):
            yield _Moment("damage-rolled", user, taker, harm, target=target_id, damage=due.amount)


def _roll_moments(referee: Referee, plan: PartPlan) -> Iterator[_Moment]:
    for wanted in plan.rolls.values():
        if wanted.record is None or not wanted.is_judged:
            continue
        roller, target = wanted.roller.id, wanted.target.id
        tags = (wanted.tags - {"attack", "failed", "critical"}) | {wanted.purpose, *wanted.record.tags}
        tags |= {wanted.attack.kind} if wanted.attack else set()
        if not referee.rules.checks:
            other = plan.user.id if wanted.purpose == "save" else target
            yield _Moment("rolled", roller, other, tags, wanted.key, target)
        if wanted.attack and wanted.success is not None:
            yield _Moment("hit" if wanted.success else "missed", roller, target, tags, wanted.key, target)


def _rolled(plan: PartPlan, check: CheckQuestion, roller: str, outcome: frozenset[str]) -> _Moment:
    """While a check is open, the id of whoever rolls stands for the roll."""
    acts = roller == check.rolls[0].token
    other = check.aimed[0] if acts and roller == plan.user.id else plan.user.id
    own = {roll.ability for roll in check.rolls if roll.token == roller}
    # A magic check does not bear the name of the stat that it rolls.
    steps = (each.step for each in plan.rolls.values() if acts and each.step_key == check.step)
    own |= {step.check for step in steps if isinstance(step, CheckStep)}
    tags = (_declared_tags(plan) if acts else plan.tags) | {"check", *own, *outcome}
    return _Moment("rolled", roller, other, tags, roller, other if acts else roller)


def _check_moments(referee: Referee, plan: PartPlan, check: CheckQuestion) -> Iterator[_Moment]:
    results = [read_roll(referee, roll) for roll in check.rolls]
    for index, roll in enumerate(check.rolls):
        if not roll.made:
            continue
        opposed = [each for number, each in enumerate(results) if (number == 0) != (index == 0)]
        # The one who reacts wins a tie.
        needed = (each.total + (index == 0) for each in opposed if each.total is not None)
        failed = reaches_dc(results[index], max(needed, default=check.dc)) is False
        yield _rolled(plan, check, roll.token, frozenset(["failed"] if failed else []))
