"""This module words a player's own damage and healing: what to roll, and what that has come to.

It tells only of what is on the player's own sheet, and never of what a creature would take.
"""

from collections.abc import Iterator
from typing import NamedTuple

from masume.core.game.player.known_map import KnownMap
from masume.core.i18n import _
from masume.core.model.effects import Figure
from masume.core.model.questions import UseQuestion
from masume.core.play.damage_ruling import is_added_by_player
from masume.core.play.possible_totals import TotalRange, range_of_damage
from masume.core.play.use_plan import NAME, PartPlan, PlannedDamage, WantedAmount
from masume.core.play.use_steps import plan_use
from masume.core.play.wording import condition_name, damage_text
from masume.core.rules.factors import roll_effects
from masume.core.rules.tags import Situation


class AmountWording(NamedTuple):
    """These are the words of a roll of damage or healing that is still to be made."""

    source: str
    """This names the player's own skill or effect, if the roll is one that it adds."""
    formula: str
    totals: TotalRange | None


class _OwnEffect(NamedTuple):
    plus: Figure
    name: str
    is_in_called_total: bool


class _Bonus(NamedTuple):
    plus: int
    name: str
    is_in_called_total: bool = False

    def __str__(self) -> str:
        amount = f"{'−' if self.plus < 0 else '+'} {abs(self.plus)}"
        return _("{name} ({about})").format(name=amount, about=self.name)


def amount_wording(known: KnownMap, plan: PartPlan, amount: WantedAmount) -> AmountWording:
    """Words a roll with the flat bonuses that its total holds, and then those that the board adds to that."""
    seen = _damage_in_sight(known, plan)
    own = next((each for each in seen if each.shares[0][0].key == amount.key), None)
    flat = [*_effect_bonuses(known, plan, own), *_skill_bonuses(known, plan, own)] if own else []
    bonuses = [each for each in flat if each.is_in_called_total]
    formula = " ".join([damage_text(amount.parts, known.referee.rules), *map(str, bonuses)])
    lines = [_("{roll}, with twice the dice").format(roll=formula) if amount.doubled else formula]
    if later := [each for each in flat if not each.is_in_called_total]:
        lines.append(_("Masume then adds: {bonuses}").format(bonuses=" ".join(map(str, later))))
    added_to = next((each for each in seen if amount in each.additions), None)
    notations = [*(part.dice for part in amount.parts), *(str(each.plus) for each in bonuses)]
    return AmountWording(
        _own_source(known, plan, added_to, amount) if added_to else "",
        "\n".join(lines),
        range_of_damage(notations, amount.doubled),
    )


def amounts_rolled(known: KnownMap, token_id: str) -> list[str]:
    """Returns a line for each damage or healing that a token has rolled, and that is not yet applied."""
    lines: list[str] = []
    for use in known.true_referee.map.questions.values():
        if isinstance(use, UseQuestion) and use.user == token_id:
            for plan in plan_use(known.true_referee, use):
                lines += dict.fromkeys(_rolled_in(known, plan))
    return lines


def _rolled_in(known: KnownMap, plan: PartPlan) -> Iterator[str]:
    for planned in _damage_in_sight(known, plan):
        shares = [amount for amount, _halved in planned.shares]
        if not (all(each.values for each in shares) and any(each.record for each in shares)):
            continue
        added = [
            (each, source)
            for each in planned.additions
            if each.record and each.values and (source := _own_source(known, plan, planned, each))
        ]
        is_called = any(each.record and each.record.is_total for each in shares)
        bonuses = [
            *(
                each
                for each in _effect_bonuses(known, plan, planned)
                if not (is_called and each.is_in_called_total)
            ),
            *_skill_bonuses(known, plan, planned),
            *(_Bonus(_signed_total(each), source) for each, source in added),
        ]
        yield _rolled_line(known, shares, bonuses)
    for step in plan.steps:
        amount = step.amount
        if amount and amount.purpose == "healing" and amount.record and step.subject.id in known.map.tokens:
            yield _rolled_line(known, [amount], [])


def _rolled_line(known: KnownMap, amounts: list[WantedAmount], bonuses: list[_Bonus]) -> str:
    rolled = sum(map(_signed_total, amounts))
    dice = [known.say(each).strip() for amount in amounts if amount.record for each in amount.record.working]
    total = max(0, rolled + sum(each.plus for each in bonuses))
    line = _("{name}: {what}").format(name=known.say(amounts[0].label), what=total)
    working = " ".join([" + ".join(dice) or str(rolled), *map(str, bonuses)])
    return f"{line}\n{working}" if dice or bonuses else line


def _signed_total(amount: WantedAmount) -> int:
    return sum(amount.values or ()) * (-1 if amount.takes_off else 1)


def _damage_in_sight(known: KnownMap, plan: PartPlan) -> list[PlannedDamage]:
    """Returns it by where the creatures stand, since the order of their ids is a secret."""
    seen = (each for each in plan.damage.values() if each.target.id in known.map.tokens)
    return sorted(seen, key=lambda each: known.map.tokens[each.target.id].at)


def _own_effects(known: KnownMap, plan: PartPlan, planned: PlannedDamage) -> Iterator[_OwnEffect]:
    """Yields what each effect adds to a hit, as far as the player can know that it holds."""
    user = known.map.tokens.get(plan.user.id)
    if user is None or not planned.is_hit or "modifiers" in plan.referee.map.options.manual:
        return
    situation = Situation(known.map.tokens[planned.target.id], planned.tags)
    for held, effect in roll_effects(known.referee, user, "damage", situation):
        is_called = is_added_by_player(known.referee, user, held, effect)
        for plus in filter(None, (effect.plus, effect.dice and f"{effect.dice}D6")):
            yield _OwnEffect(plus, condition_name(held, known.referee.rules), is_called)


def _effect_bonuses(known: KnownMap, plan: PartPlan, planned: PlannedDamage) -> list[_Bonus]:
    effects = _own_effects(known, plan, planned)
    return [_Bonus(plus, name, is_called) for plus, name, is_called in effects if isinstance(plus, int)]


def _skill_bonuses(known: KnownMap, plan: PartPlan, planned: PlannedDamage) -> list[_Bonus]:
    flat = (each for each in planned.additions if each.sides == () and _is_own_skill(plan, each))
    return [_Bonus(_signed_total(each), known.say(each.label)) for each in flat]


def _is_own_skill(plan: PartPlan, addition: WantedAmount) -> bool:
    names = (each.name for each in plan.user.abilities)
    return (
        addition.label.code == NAME.code and addition.label.args["name"] in names and not addition.takes_off
    )


def _own_source(known: KnownMap, plan: PartPlan, planned: PlannedDamage, addition: WantedAmount) -> str:
    """Names what adds some dice to the damage. What is not the player's own gives nothing."""
    if addition.sides == ():
        return ""
    if _is_own_skill(plan, addition):
        return known.say(addition.label)
    dice = ("-" if addition.takes_off else "") + addition.parts[0].dice
    return next((each.name for each in _own_effects(known, plan, planned) if each.plus == dice), "")
