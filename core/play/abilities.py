"""This module finds the abilities that a token has, and reads what kind of thing each is."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from masume.core.i18n import _
from masume.core.model.abilities import (
    ATTACK_KINDS,
    Ability,
    AttackKind,
    AttackStep,
    CheckStep,
    Choice,
    ChooseStep,
    DamageStep,
    Targeting,
    all_steps,
)
from masume.core.model.grid import FEET_PER_SQUARE
from masume.core.model.sheet import Attack, Damage
from masume.core.model.tokens import Token
from masume.core.model.weapons import weapon
from masume.core.rules.figures import filled, whole_number
from masume.core.rules.referee import Referee
from masume.core.spelling import folded, slug


def abilities_of(referee: Referee, token: Token) -> list[Ability]:
    """Returns a token's own abilities and those granted to it, with distances in the rule set's unit."""
    return [ability.in_unit(referee.rules.unit) for ability in referee.status(token).abilities]


def common_abilities(referee: Referee) -> list[Ability]:
    """Returns what any creature can do under the rule set."""
    return list(referee.rules.common_abilities)


@cache
def bare_attack(kind: AttackKind = "melee") -> Ability:
    """Returns the attack of a token whose player keeps its figures."""
    return weapon(kind=kind)


def use_name(ability: Ability) -> str:
    """Returns the name by which an action names an ability. A nameless attack goes by its kind."""
    if ability.name:
        return ability.name
    step = ability.attack_step
    return (step.kind or "melee") if step else "ability"


def naming(ability: Ability) -> dict[str, Any]:
    """Returns the arguments by which a message names an ability, in either language."""
    return in_both_languages("name", ability.name, ability.name_ja)


def in_both_languages(key: str, english: str, japanese: str) -> dict[str, Any]:
    """Returns a message's argument, with its Japanese where that is given."""
    return {key: english, **({f"{key}_ja": japanese} if japanese else {})}


def _name_key(name: str) -> str:
    return " ".join(folded(name).replace("’", "'").split())


def named(abilities: Iterable[Ability], name: str) -> list[Ability]:
    """Returns those of the abilities that have this name, in English or in Japanese."""
    # Older files name a built-in creature's attacks in the language in which it was placed.
    names = {_name_key(name), _name_key(_(name))} - {""}
    return [each for each in abilities if names & {_name_key(use_name(each)), _name_key(each.name_ja)}]


def find_ability(referee: Referee, token: Token, name: str, copy: int = 0) -> Ability | None:
    """Returns the token's ability of this name, or else a common one or a bare attack.

    `copy` picks among several of one name, from 0.
    """
    known = [*abilities_of(referee, token), *common_abilities(referee), *map(bare_attack, ATTACK_KINDS)]
    found = named(known, name) or _common_by_key(referee, slug(name))
    return found[copy] if copy < len(found) else None


def _common_by_key(referee: Referee, key: str) -> list[Ability]:
    """A common ability also goes by its key, and each of the checks that one offers by its stat."""
    for own_key, ability in zip(referee.rules.common, common_abilities(referee), strict=True):
        if own_key == key:
            return [ability]
        for step in ability.steps:
            if isinstance(step, CheckStep) and own_key == "check" and step.check == key:
                return [ability.model_copy(update={"do": (step,)})]
    return []


def first_choices(ability: Ability) -> tuple[Choice, ...]:
    """Returns the options among which its user picks before an ability is used."""
    return next((step.choose for step in ability.do if isinstance(step, ChooseStep)), ())


def is_attack(ability: Ability) -> bool:
    """Returns whether an ability is used at will on chosen creatures, and begins with an attack roll."""
    begins_with_attack = bool(ability.do) and isinstance(ability.do[0], AttackStep)
    return begins_with_attack and not ability.trigger and not (ability.target and ability.target.shape)


def attacks_of(referee: Referee, token: Token) -> list[Ability]:
    return list(filter(is_attack, abilities_of(referee, token)))


def is_at_will(ability: Ability) -> bool:
    return not (ability.uses or ability.recharge or "slot" in ability.spend or "legendary" in ability.spend)


def is_spell(ability: Ability) -> bool:
    return ability.listed_kind == "spell" or ability.level is not None or "spell" in ability.tags


def ability_tags(ability: Ability) -> frozenset[str]:
    """Returns the tags that are true of every use of an ability."""
    tags = {*ability.tags, f"ability:{slug(ability.name)}"}
    if is_spell(ability):
        tags |= {"spell", "magical"}
    elif ability.attack_step and "from-spell" not in tags:
        tags.add("weapon")
    if ability.target and ability.target.shape:
        tags.add("area")
    return frozenset(tags)


def _in_feet(referee: Referee, distance: float | None) -> float | None:
    return None if distance is None else round(distance / referee.rules.per_square * FEET_PER_SQUARE, 4)


def _attack_kind(
    referee: Referee, user: Token, aim: Targeting, step: AttackStep, target: Token | None
) -> AttackKind:
    if step.kind:
        return step.kind
    if aim.shape:
        return "ranged"
    if aim.range is None or aim.range <= referee.rules.per_square:
        return "melee"
    reach_ft = _in_feet(referee, aim.reach)
    if reach_ft is None:
        return "ranged"
    return "melee" if target is None or referee.in_reach(user, target, reach_ft) else "ranged"


def attack_of(
    referee: Referee,
    user: Token,
    ability: Ability,
    target: Token | None = None,
    step: AttackStep | None = None,
) -> Attack:
    """Returns the figures of an ability's attack roll: that of `step`, or else its first."""
    ability = ability.in_unit(referee.rules.unit)
    step, aim = step or ability.attack_step or AttackStep(attack=""), ability.target or Targeting()
    kind = _attack_kind(referee, user, aim, step, target)

    def stat(key: str) -> int | None:
        return referee.stat(user, key)

    damage = (each for each in all_steps(step.hit) if isinstance(each, DamageStep))
    # A spell's melee attack is made wherever in its range the spell is.
    reaches_its_range = kind == "melee" and (not step.kind or _strikes_from_afar(ability))
    reach = aim.range if aim.reach is None and reaches_its_range else aim.reach
    return Attack(
        name=ability.name,
        kind=kind,
        bonus=whole_number(step.attack, stat),
        damage=tuple(Damage(str(filled(each.damage, stat)), each.type) for each in damage),
        reach_ft=_in_feet(referee, reach),
        range_ft=None if aim.shape else _in_feet(referee, aim.range),
        long_range_ft=_in_feet(referee, aim.long_range),
        defence=step.defence,
        dice=step.dice,
        weight=ability.weight,
        tags=tuple(sorted(ability_tags(ability))),
    )


def _strikes_from_afar(ability: Ability) -> bool:
    is_magic = is_spell(ability) or "from-spell" in ability.tags
    return is_magic and ability.target is not None and ability.target.reach is None


def melee_attacks(referee: Referee, token: Token) -> list[Ability]:
    """Returns the melee attacks that a creature makes from where it stands."""
    attacks = (each for each in attacks_of(referee, token) if not _strikes_from_afar(each))
    return [each for each in attacks if attack_of(referee, token, each).kind == "melee"]


def slot_levels(referee: Referee, token: Token, ability: Ability) -> list[int]:
    """Returns the levels of the spell slots that the token has left for an ability."""
    if "slot" not in ability.spend:
        return []
    return [
        level for level in range(ability.spend["slot"], 10) if (referee.stat(token, f"slot-{level}") or 0) > 0
    ]


def usual_level(referee: Referee, token: Token, ability: Ability) -> int | None:
    """Returns the lowest level at which the token can cast a spell, or else the spell's own."""
    return next(iter(slot_levels(referee, token, ability)), ability.spend.get("slot", ability.level))
