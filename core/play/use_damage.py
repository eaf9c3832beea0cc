"""This module adds up the damage that a use deals to one creature."""

import math
from dataclasses import replace
from typing import NamedTuple

from masume.core.model.message import Message
from masume.core.model.questions import DamageQuestion
from masume.core.model.sheet import Damage
from masume.core.play.damage_ruling import EXTRA, HALVED, PART, damage_due
from masume.core.play.hit_points import MOST_HP
from masume.core.play.use_plan import PartPlan, PlannedDamage, WantedAmount


class DamageDue(NamedTuple):
    """A creature takes this much of a use's damage, after resistance and armour, for these reasons."""

    hit: DamageQuestion
    amount: int
    reasons: list[Message]
    by_type: dict[str, int]


def due_from_use(plan: PartPlan, planned: PlannedDamage) -> DamageDue | None:
    """Returns what one creature takes. It is None while a roll waits, or if the GM has dealt it by hand."""
    wanted = [*(amount for amount, _halved in planned.shares), *planned.additions]
    if any(each.values is None for each in wanted) or not any(each.values for each, _half in planned.shares):
        return None
    use, reasons = plan.use, []
    is_halved = all(halved for _amount, halved in planned.shares)
    parts: list[tuple[Damage, int]] = []
    for amount, halved in planned.shares:
        divisor = 2 if halved and not is_halved else 1
        parts += [(part, value // divisor) for part, value in _parts_of(amount)]
        reasons += [HALVED()] if divisor == 2 else []
    for addition in planned.additions:
        reasons.append(addition.label)
        parts = _with_addition(parts, addition)
    times = math.prod(factor for factor, _reason in planned.multipliers)
    reasons += [reason for _factor, reason in planned.multipliers]
    if planned.target.id in use.halved:
        times, is_halved = times / 2 if is_halved else times, True
    if times != 1:
        parts = [(part, min(int(value * times), MOST_HP)) for part, value in _by_type(parts)]
    coverer = use.covered.get(planned.target.id)
    hit = DamageQuestion(
        target=coverer or planned.target.id,
        damage=tuple(part for part, _value in parts),
        amounts=tuple(value for _part, value in parts),
        cause="covered" if coverer else "area" if "area" in planned.tags else "",
        attacker=use.user,
        attack=planned.attack,
        critical=planned.critical,
        flat=planned.flat,
    )
    amount_due, why = damage_due(plan.referee, hit, is_halved, planned.tags)
    by_type = {part.type: amount_due for part in hit.damage}
    for part, value in _by_type(parts) if len(by_type) > 1 else ():
        alone = replace(hit, damage=(part,), amounts=(value,), flat=0)
        by_type[part.type] = min(amount_due, damage_due(plan.referee, alone, is_halved, planned.tags)[0])
    told = _without_repeats([*why, *reasons], planned.additions, hit.damage[0].type)
    return DamageDue(hit, amount_due, told, by_type)


def _without_repeats(reasons: list[Message], additions: list[WantedAmount], usual_type: str) -> list[Message]:
    """The reason for a flat bonus says its amount, so it takes the place of the bare number."""
    told = list(reasons)
    for addition in additions:
        amount = sum(addition.values or ())
        is_flat = addition.label.code == EXTRA.code and addition.parts == (Damage(str(amount)),)
        if is_flat and not addition.takes_off and (bare := PART(amount=amount, type=usual_type)) in told[1:]:
            told.remove(addition.label)
            told[told.index(bare, 1)] = addition.label
    return told


def _parts_of(amount: WantedAmount) -> list[tuple[Damage, int]]:
    """A total that was called out is one value, and counts as being of the first type."""
    return list(zip(amount.parts, amount.values or (), strict=False))


def _with_addition(parts: list[tuple[Damage, int]], addition: WantedAmount) -> list[tuple[Damage, int]]:
    """Added damage without a type is of the first. What is taken off comes off each part in turn."""
    if not addition.takes_off:
        usual = parts[0][0].type
        return parts + [
            (replace(part, type=part.type or usual), value) for part, value in _parts_of(addition)
        ]
    left, lessened = sum(addition.values or ()), []
    for part, value in parts:
        lessened.append((part, max(0, value - left)))
        left = max(0, left - value)
    return lessened


def _by_type(parts: list[tuple[Damage, int]]) -> list[tuple[Damage, int]]:
    totals: dict[str, int] = {}
    for part, value in parts:
        totals[part.type] = totals.get(part.type, 0) + value
    return [(Damage("", kind), total) for kind, total in totals.items()]
