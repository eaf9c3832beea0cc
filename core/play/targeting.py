"""This module says how an ability is aimed, and whom it then reaches."""

import math
from dataclasses import dataclass, replace
from typing import Literal

from masume.core.model.abilities import (
    MOST_TARGETS,
    Ability,
    AbilityStep,
    AttackStep,
    CheckStep,
    ChooseStep,
    MoveStep,
    RemindStep,
    Scaling,
    Targeting,
    UseStep,
)
from masume.core.model.effects import Affected
from masume.core.model.fight import SHAPES, Area, AreaShape
from masume.core.model.grid import Point
from masume.core.model.map import Cover, in_order
from masume.core.model.tokens import Token
from masume.core.play.abilities import (
    abilities_of,
    ability_tags,
    attack_of,
    attacks_of,
    bare_attack,
    common_abilities,
    is_at_will,
    is_attack,
    named,
    usual_level,
)
from masume.core.play.areas import caught_by, cover_from_origin
from masume.core.play.formulas import Formulas
from masume.core.rules.engagements import engagement_of
from masume.core.rules.referee import Referee
from masume.core.rules.tags import Situation, all_hold

_ROUND: tuple[AreaShape, ...] = ("sphere", "burst")
_ANY_ATTACK = ("weapon", "basic")


@dataclass(frozen=True)
class Aim:
    """This says what the GM points at to use an ability. Its distances are in squares."""

    kind: Literal["none", "tokens", "area"]
    count: int = 1
    repeats: bool = False
    range: float | None = None
    side: Affected = "any"
    shape: AreaShape | None = None
    size: float = 0
    width: float = 1
    from_user: bool = False
    teleport: float | None = None
    """It teleports its user this far, to the square that it is aimed at if one is given."""


def used_abilities(
    referee: Referee, user: Token, step: UseStep, target: Token | None = None
) -> list[Ability]:
    """Returns the ability that a `use` step names, or else the attacks of that tag, the fittest first."""
    if found := named([*abilities_of(referee, user), *common_abilities(referee)], step.use):
        return found[:1]
    attacks = [each for each in attacks_of(referee, user) if is_at_will(each)]
    tagged = [each for each in attacks if step.use in ability_tags(each)]
    if not tagged and step.use in _ANY_ATTACK:
        tagged = attacks or [bare_attack("melee"), bare_attack("ranged")]

    def is_unfit(ability: Ability) -> tuple[bool, bool]:
        is_short = target is not None and falls_short(referee, user, ability, target)
        return is_short, attack_of(referee, user, ability, target).kind != "melee"

    return sorted(tagged, key=is_unfit)


def falls_short(referee: Referee, user: Token, ability: Ability, target: Token) -> bool:
    """Returns whether an ability is a melee attack that does not reach its target."""
    if not is_attack(ability):
        return False
    attack = attack_of(referee, user, ability, target)
    reach_ft = user.reach_ft if attack.reach_ft is None else attack.reach_ft
    return attack.kind == "melee" and not referee.in_reach(user, target, reach_ft)


def _outermost_uses(steps: tuple[AbilityStep, ...]) -> list[UseStep]:
    """Returns the `use` steps that hang on no check. Of several choices, the one with the most counts."""
    found: list[UseStep] = []
    for step in steps:
        if isinstance(step, UseStep):
            found.append(step)
        elif isinstance(step, ChooseStep):
            choices = (_outermost_uses(choice.do) for choice in step.choose)
            found += max(choices, key=lambda uses: sum(each.count for each in uses))
    return found


def is_sequence(ability: Ability) -> bool:
    """Returns whether an ability uses others whatever is rolled, as Multiattack does."""
    return bool(_outermost_uses(ability.do))


def _needs_another(ability: Ability) -> bool:
    return any(
        step.on == "target"
        and (isinstance(step, AttackStep) or (isinstance(step, CheckStep) and step.against))
        for step in ability.do
    )


def aim_of(referee: Referee, user: Token, ability: Ability, level: int | None = None) -> Aim:
    ability = ability.in_unit(referee.rules.unit)
    if ability.target is None and is_sequence(ability):
        return _aim_of_sequence(referee, user, ability)
    aim = _own_aim(referee, user, ability, level)
    return replace(aim, repeats=True) if aim.kind == "tokens" and is_sequence(ability) else aim


def _own_aim(referee: Referee, user: Token, ability: Ability, level: int | None) -> Aim:
    per_square, target = referee.rules.per_square, ability.target
    if target is None and _needs_another(ability):
        target = Targeting()
    only_reminds = ability.do and all(
        isinstance(step, RemindStep) and step.on == "self" for step in ability.do
    )
    if target is None or target.who == "self" or only_reminds:
        jumps = (step for step in ability.do if isinstance(step, MoveStep) and step.move == "teleport")
        distances = (step.distance / per_square for step in jumps if not isinstance(step.distance, str))
        return Aim("none", teleport=next(distances, None))
    furthest = next((each for each in (target.long_range, target.range, target.reach) if each), None)
    reach = None if furthest is None else furthest / per_square
    if target.shape == "engagement":
        return Aim("tokens" if reach else "none", range=reach, side=target.side)
    formulas = Formulas(referee, user, ability, level or usual_level(referee, user, ability))
    scale, growth = target.scale or Scaling(), formulas.growth(target.scale)
    if shape := next((each for each in SHAPES if each == target.shape), None):
        size, width = (
            min(max(each / per_square, 1), 500)
            for each in (target.size + scale.size * growth, target.width or 0)
        )
        kind: Literal["none", "area"] = "none" if shape in _ROUND and not reach else "area"
        return Aim(
            kind, range=reach, side=target.side, shape=shape, size=size, width=width, from_user=not reach
        )
    return Aim(
        "tokens", min(target.count + scale.count * growth, MOST_TARGETS), target.repeats, reach, target.side
    )


def _aim_of_sequence(referee: Referee, user: Token, ability: Ability) -> Aim:
    aims = []
    for step in _outermost_uses(ability.do):
        for used in used_abilities(referee, user, step)[:1]:
            aims += [_own_aim(referee, user, used, None)] * step.count
    aimed = [aim for aim in aims if aim.kind != "none"]
    if not aimed:
        return Aim("none")
    steps = (step for step in ability.steps if isinstance(step, UseStep))
    usable = (
        _own_aim(referee, user, used, None) for step in steps for used in used_abilities(referee, user, step)
    )
    furthest = max((aim.range for aim in usable if aim.range and aim.kind != "none"), default=None)
    return Aim("tokens", len(aimed), repeats=True, range=furthest)


def area_toward(
    referee: Referee, user: Token, ability: Ability, point: Point | None, level: int | None = None
) -> Area | None:
    """Returns an ability's area when it is aimed at a point. One around its user needs no point."""
    aim, centre = _own_aim(referee, user, ability, level), user.footprint.centre
    if aim.shape is None or (point is None and aim.kind == "area"):
        return None
    x, y = point or centre
    area = Area(
        "",
        aim.shape,
        centre,
        aim.size,
        width=aim.width,
        name=ability.name,
        name_ja=ability.name_ja,
        floor=user.floor,
    )
    if aim.shape not in _ROUND:
        area = replace(area, angle=round(math.degrees(math.atan2(y - centre[1], x - centre[0]))))
    if not aim.from_user:
        return replace(area, origin=(x, y))
    # A sphere around a creature is measured from the edge of its footprint, as an aura is.
    return replace(area, source=user.id, follows=user.id if aim.shape == "sphere" else None)


def area_at(
    referee: Referee, user: Token, ability: Ability, target: Token | None, level: int | None = None
) -> Area | None:
    """Returns an ability's area when it is aimed at a creature, which may be on another floor."""
    area = area_toward(referee, user, ability, target.footprint.centre if target else None, level)
    if not (area and target) or target.floor == user.floor:
        return area
    if not area.source:
        return replace(area, floor=target.floor)
    feet = referee.body(target).feet - referee.map_index.on(user.floor).base
    return area if area.shape in _ROUND else replace(area, level=feet)


def is_on_side(user: Token, other: Token, side: Affected) -> bool:
    if side == "any":
        return True
    return (other.side == user.side) == (side == "ally")


def is_fit_target(referee: Referee, user: Token, ability: Ability, target: Token) -> bool:
    """Returns whether a creature is what the `when` and `unless` of an ability's target ask for."""
    aim = ability.target or Targeting()
    return all_hold(referee, user, aim.when, aim.unless, Situation(target, ability_tags(ability)))


def _affected(referee: Referee, user: Token, ability: Ability, tokens: list[Token]) -> list[Token]:
    side = ability.target.side if ability.target else "any"
    on_side = (token for token in tokens if is_on_side(user, token, side))
    return [token for token in on_side if is_fit_target(referee, user, ability, token)]


def targets_in(referee: Referee, user: Token, ability: Ability, area: Area) -> list[Token]:
    """Returns those whom an ability's area acts on. An area around its user takes it in only as an ally."""
    tokens = [token for token, _sight in caught_by(referee, area, user.id)]
    if area.source == user.id:
        is_boon = ability.target is not None and ability.target.side == "ally" and area.shape in _ROUND
        tokens = [*([user] if is_boon else []), *(token for token in tokens if token.id != user.id)]
    return _affected(referee, user, ability, tokens)


def covers_in(referee: Referee, user: Token, area: Area) -> dict[str, Cover]:
    """Returns the cover that each creature in an area has from its point of origin."""
    return {token.id: cover_from_origin(sight) for token, sight in caught_by(referee, area, user.id)}


def engaged_targets(referee: Referee, user: Token, ability: Ability, member: Token) -> list[Token]:
    """Returns those whom an ability acts on in the engagement of one creature."""
    is_boon = ability.target is not None and ability.target.side == "ally"
    near = engagement_of(referee, member)
    if not referee.rules.engagements:
        near = [each for each in in_order(referee.map.tokens) if referee.in_reach(member, each)]
    living = [each for each in near if not each.health.dead and (is_boon or each.id != user.id)]
    return _affected(referee, user, ability, living)


def resolve_targets(
    referee: Referee, user: Token, ability: Ability, picked: list[Token], area: Area | None, level: int | None
) -> list[Token]:
    """Returns those whom an ability acts on, given the creatures that were picked and its area."""
    aim, shape = aim_of(referee, user, ability, level), ability.target and ability.target.shape
    if area:
        return targets_in(referee, user, ability, area)
    if shape == "engagement":
        return engaged_targets(referee, user, ability, picked[0] if picked and aim.range else user)
    if ability.target and ability.target.who == "self":
        return [user]
    if not picked:
        return [user] if aim.kind == "none" else []
    if is_sequence(ability):
        return picked
    if aim.repeats:
        return picked * aim.count if len(picked) == 1 else picked
    return list({token.id: token for token in picked}.values())
