"""This module holds what damage comes to, after cover, weakness, resistance and armour."""

from collections.abc import Collection
from dataclasses import replace
from typing import Literal, NamedTuple, TypeVar

from masume.core.model.effects import ImmunityEffect, Occasion, ResistEffect, RollEffect
from masume.core.model.message import Message, Phrase
from masume.core.model.questions import DamageQuestion
from masume.core.model.sheet import Damage
from masume.core.model.tokens import Token
from masume.core.play.attack_ruling import HARD_COVER
from masume.core.play.engine import engine_of
from masume.core.rules.factors import cause_of, roll_effects
from masume.core.rules.referee import Referee
from masume.core.rules.secret_conditions import is_secret
from masume.core.rules.status import InForce
from masume.core.rules.tags import Situation, all_hold

PART = Phrase("damage.part", "{amount} {type:term}")
HALVED = Phrase("damage.halved", "Halved")
WEAKENED = Phrase("damage.weakened", "Halved: {who:token} is {condition:term}")
ARMOUR = Phrase("damage.armour", "{name:term}: {change:signed}")
UNREDUCED = Phrase("damage.unreduced", "{condition:term}: nothing reduces it")
EXTRA = Phrase("damage.extra", "{dice} damage: {cause:message}")
IMMUNE_BY = Phrase("damage.immune-by", "No {type:term} damage: {cause:message}")
HALVED_BY = Phrase("damage.halved-by", "Half {type:term} damage: {cause:message}")
LESSENED_BY = Phrase("damage.lessened-by", "{change:signed} {type:term} damage: {cause:message}")

DamageShare = Literal["full", "half", "none"]
_Guard = TypeVar("_Guard", ResistEffect, ImmunityEffect)


def damage_due(
    referee: Referee, hit: DamageQuestion, halved: bool = False, tags: Collection[str] = frozenset()
) -> tuple[int, list[Message]]:
    """Returns the damage that the target takes, with the reasons. `tags` are the damage's, as `magical` is.

    A bare number that is unchanged needs no reason.
    """
    amount, reasons = _worked_out(referee, hit, halved, damage_tags(referee, hit, tags))
    return amount, [] if reasons == [PART(amount=amount, type="")] else reasons


def damage_tags(referee: Referee, hit: DamageQuestion | None, tags: Collection[str] = ()) -> frozenset[str]:
    """Returns the given tags with those that the hit itself tells, apart from the types of its damage."""
    found = set(tags)
    if hit and hit.attack:
        found |= {"attack", hit.attack.kind, *hit.attack.tags}
        attacker = referee.map.tokens.get(hit.attacker or "")
        if attacker and referee.status(attacker).having("magic-weapons"):
            found.add("magical")
    if hit and hit.cause == "fall":
        found.add("fall")
    if hit and hit.critical:
        found.add("critical")
    return frozenset(found)


class ExtraDamage(NamedTuple):
    """A lasting effect adds this to the damage of a hit."""

    part: Damage
    reason: Message
    is_in_called_total: bool
    """The player adds it, so a total that is called out already holds it."""


def is_added_by_player(referee: Referee, attacker: Token, held: InForce, effect: RollEffect) -> bool:
    """Says whether an effect's flat bonus is one that the attacker's player knows to count.

    That leaves out auras, zones, secret conditions, and whatever depends on who the target is.
    """
    if any("other:" in tag for tag in (*effect.when, *effect.unless)):
        return False
    if held.passive:
        return not held.sources and any(each.name == held.name for each in attacker.abilities)
    return not any(is_secret(each, referee.rules) for each in attacker.conditions if each.name == held.name)


def extra_damage(
    referee: Referee, attacker: Token, target: Token, tags: Collection[str]
) -> list[ExtraDamage]:
    """Returns what lasting effects add to a hit's damage, each with its reason.

    A part without a type is of the type of the hit's first part.
    """
    if "modifiers" in referee.map.options.manual:
        return []
    sides: tuple[tuple[Token, Occasion, Token], ...] = (
        (attacker, "damage", target),
        (target, "damaged", attacker),
    )
    found = []
    for bearer, occasion, other in sides:
        for held, effect in roll_effects(referee, bearer, occasion, Situation(other, tags)):
            for dice in filter(None, (effect.plus, effect.dice and f"{effect.dice}D6")):
                shown = str(dice) if str(dice).startswith("-") else f"+{dice}"
                reason = EXTRA(dice=shown.replace("-", "−"), cause=cause_of(bearer, held))
                is_own_flat = occasion == "damage" and isinstance(dice, int)
                is_called = is_own_flat and is_added_by_player(referee, attacker, held, effect)
                found.append(ExtraDamage(Damage(str(dice), effect.damage_type), reason, is_called))
    return found


def after_evasion(referee: Referee, target: Token, ability: str, saved: bool, half: bool) -> DamageShare:
    """Returns how much damage a save leaves. With `half`, a creature that saves would take half."""
    status = referee.status(target)
    if half and ability == "dex" and status.having("evasion"):
        return "none" if saved else "half"
    return "full" if not saved else "half" if half else "none"


def _worked_out(
    referee: Referee, hit: DamageQuestion, halved: bool, tags: frozenset[str]
) -> tuple[int, list[Message]]:
    """Cover comes off first, then any halving, then resistance, each type on its own, and last armour."""
    target, divisor = referee.map.tokens[hit.target], 2 if halved else 1
    parts = list(zip(hit.amounts, hit.damage or [Damage()], strict=False))
    reasons = [PART(amount=amount, type=part.type) for amount, part in parts]
    if hit.cause == "harm" and hit.condition and not any(part.type for part in hit.damage):
        return sum(hit.amounts) // divisor, [*reasons, UNREDUCED(condition=hit.condition.name)]
    if hit.flat:
        reasons.append(HARD_COVER(change=hit.flat))
    if halved:
        reasons.append(HALVED())
    if weakness := _weakness(referee, hit):
        reasons.append(weakness)
        divisor *= 2
    by_type: dict[str, int] = {}
    flat = hit.flat
    for amount, part in parts:
        by_type[part.type] = by_type.get(part.type, 0) + max(0, amount + flat)
        flat = min(0, amount + flat)
    amounts = {kind: amount // divisor for kind, amount in by_type.items()}
    if "resistance" in referee.map.options.manual:
        return sum(amounts.values()), reasons
    attacker = referee.map.tokens.get(hit.attacker or "")
    total = 0
    for kind, amount in amounts.items():
        amount, why = _after_resistance(referee, target, amount, kind, Situation(attacker, tags | {kind}))
        total, reasons = total + amount, reasons + why
    resisting = _in_force(referee, target, ResistEffect, Situation(attacker, tags | set(amounts)))
    shields = [(held.name, effect.amount) for held, effect in resisting if not effect.to]
    if key := engine_of(referee.rules).armour(hit):
        shields.append((key, referee.stat(target, key) or 0))
    reasons += [ARMOUR(name=name, change=-amount) for name, amount in shields if amount]
    return max(0, total - sum(amount for _name, amount in shields)), reasons


def _in_force(
    referee: Referee, target: Token, kind: type[_Guard], situation: Situation
) -> list[tuple[InForce, _Guard]]:
    """What guards against nonmagical damage guards against weapons, and so not against a fall."""
    return [
        (held, effect)
        for held, effect in referee.status(target).effects(kind)
        if not ("fall" in situation.tags and "magical" in effect.unless)
        and all_hold(referee, target, effect.when, effect.unless, replace(situation, held=held))
    ]


def _after_resistance(
    referee: Referee, target: Token, amount: int, kind: str, situation: Situation
) -> tuple[int, list[Message]]:
    """Damage of one type is halved only once, and only the greatest amount comes off it."""
    status, engine = referee.status(target), engine_of(referee.rules)
    if kind not in status.immunities:
        for held, immunity in _in_force(referee, target, ImmunityEffect, situation):
            if kind in immunity.to:
                return 0, [IMMUNE_BY(type=kind, cause=cause_of(target, held))]
    resisting = _in_force(referee, target, ResistEffect, situation)
    halving = [held for held, each in resisting if each.half and (kind in each.to or not each.to)]
    reasons = []
    if halving and kind not in target.resistances and not status.having("resists-all"):
        amount //= 2
        reasons.append(HALVED_BY(type=kind, cause=cause_of(target, halving[0])))
    amount, why = engine.adjust_damage(referee, target, amount, kind)
    reasons += why
    lessening = [(each.amount, held) for held, each in resisting if each.amount and kind in each.to]
    if lessening and amount:
        less, held = max(lessening, key=lambda each: each[0])
        amount = max(0, amount - less)
        reasons.append(LESSENED_BY(type=kind, change=-less, cause=cause_of(target, held)))
    return amount, reasons


def _weakness(referee: Referee, hit: DamageQuestion) -> Message | None:
    """Weakness halves only the damage that an attack roll made."""
    attacker = referee.map.tokens.get(hit.attacker) if hit.attacker and hit.attack else None
    if attacker and (held := referee.status(attacker).having("half-damage")):
        return WEAKENED(who=attacker, condition=held[0].name)
    return None
