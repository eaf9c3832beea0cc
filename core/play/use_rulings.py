"""This module holds what the rules say of a use before any die is rolled."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from masume.core.model.abilities import (
    Ability,
    ApplyStep,
    AttackStep,
    CheckStep,
    SaveStep,
    ZoneStep,
    all_steps,
)
from masume.core.model.effects import RollModifier
from masume.core.model.fight import Area
from masume.core.model.grid import FEET_PER_SQUARE, UNIT
from masume.core.model.map import Cover
from masume.core.model.message import Message, Phrase
from masume.core.model.questions import SaveQuestion
from masume.core.model.sheet import Attack
from masume.core.model.tokens import Token
from masume.core.placement.positions import Position, token_at
from masume.core.placement.sight import Sight
from masume.core.placement.step_reasons import OCCUPIED, footing_reason
from masume.core.play.abilities import (
    abilities_of,
    ability_tags,
    attack_of,
    attacks_of,
    bare_attack,
    is_at_will,
    is_attack,
    naming,
    usual_level,
)
from masume.core.play.attack_ruling import OUT_OF_RANGE, OUT_OF_REACH, TOTAL_COVER, Ruling, reach_ft, rule_on
from masume.core.play.counters import shortfall
from masume.core.play.engine import engine_of
from masume.core.play.formulas import Formulas
from masume.core.play.saves import save_spec
from masume.core.play.targeting import aim_of, covers_in, is_fit_target, is_sequence
from masume.core.play.zones import zone_area, zone_moved_by
from masume.core.rules.action_economy import barred, is_active, is_fighting, objection, unable
from masume.core.rules.factors import Factor, Odds, RollSpec, condition_factors
from masume.core.rules.referee import Referee
from masume.core.rules.tags import Situation, holds

TOO_MANY = Phrase("use.too-many", "It has more targets than the {count} that it allows")
UNFIT = Phrase("use.unfit", "{who:token} is not a creature that it works on")
STRAYS = Phrase("use.strays", "{who:token} is more than {range:distance} from {first:token}")
EDGE_FROM = Phrase("use.edge-from", "{edge:roll}: {name:word}")
ZONE_TOO_FAR = Phrase("use.zone-too-far", "It moves no more than {range:distance}")
TOO_FAR = Phrase("use.too-far", "{who:token}: {reason:message}")
NO_TELEPORT = Phrase("use.no-teleport", "The GM decides where that leads")
UNSEEN_PLACE = Phrase("use.unseen-place", "That place is out of sight")

FROM_HIDING = "from-hiding"
"""A use has this tag if its user was hidden as it was declared."""


def action_costs(referee: Referee, user: Token, ability: Ability) -> tuple[str, ...]:
    """Returns the kinds of action that can pay for an ability now. An attack out of turn takes a reaction."""
    engine = engine_of(referee.rules)
    kinds = engine.action_kinds(referee, user, ability)
    out_of_turn = is_fighting(referee.map, user) and not is_active(referee.map, user)
    if out_of_turn and kinds and is_attack(ability) and kinds[0] not in referee.rules.reactions:
        return (engine.reaction,) if engine.reaction else ()
    return kinds


def price_warnings(
    referee: Referee, user: Token, ability: Ability, level: int | None = None, occasion: str = ""
) -> list[Message]:
    """Returns why a creature cannot use an ability now, whatever its target."""
    kinds = action_costs(referee, user, ability)
    # Where moving takes no action, extra attacks are too common to warn of.
    counts_actions = referee.rules.moves_take_actions or not is_attack(ability)
    found = [
        shortfall(referee, user, ability, level),
        engine_of(referee.rules).use_objection(referee, user, ability, occasion),
    ]
    # What costs a creature no effort, as Legendary Resistance, works even while it cannot act.
    if kinds or ability.spend or not (ability.trigger or ability.is_passive):
        checked = (step.check for step in ability.steps if isinstance(step, CheckStep))
        limited = [] if is_at_will(ability) else ["limited"]
        still_reacts = ability.trigger and not kinds and referee.status(user).can_act
        cannot = [] if still_reacts else unable(referee, user)
        bar = barred(referee, user, *sorted(ability_tags(ability)), *checked, *limited)
        found.append(
            cannot[0] if cannot else bar or (objection(referee, user, kinds) if counts_actions else None)
        )
    return [each for each in found if each]


def is_ready(referee: Referee, token: Token, ability: Ability) -> bool:
    """Returns whether the token has the uses, the slot and the points that an ability takes."""
    return shortfall(referee, token, ability, usual_level(referee, token, ability)) is None


def use_warnings(
    referee: Referee,
    user: Token,
    ability: Ability,
    targets: Sequence[Token] = (),
    level: int | None = None,
    area: Area | None = None,
) -> list[Message]:
    """Returns all that the rules say against a use. None of it stops the GM."""
    ability = ability.in_unit(referee.rules.unit)
    level = level or usual_level(referee, user, ability)
    found = price_warnings(referee, user, ability, level)
    found += aim_warnings(referee, user, ability, targets, level, area)
    return [each for index, each in enumerate(found) if each not in found[:index]]


def aim_warnings(
    referee: Referee,
    user: Token,
    ability: Ability,
    targets: Sequence[Token],
    level: int | None,
    area: Area | None,
) -> list[Message]:
    aim = aim_of(referee, user, ability, level)
    if too_far := _zone_warnings(referee, user, ability, targets, area):
        return too_far
    if area:
        point = _at_origin(area)
        # A point of the grid touches four squares, and the nearest of them counts.
        is_far = aim.range is not None and referee.apart(user, point) > aim.range + (area.shape != "burst")
        return [OUT_OF_RANGE(range=aim.range)] if is_far else []
    if aim.kind != "tokens":
        return []
    if ability.target and ability.target.shape:
        targets = sorted(targets, key=lambda each: referee.apart(user, each))[:1]
    found = [TOO_MANY(count=aim.count)] if len(targets) > aim.count else []
    for target in {each.id: each for each in targets}.values():
        if not is_fit_target(referee, user, ability, target):
            found.append(UNFIT(who=target))
        spread = ability.target.spread if ability.target else None
        if spread and target.id != targets[0].id:
            squares = spread / referee.rules.per_square
            is_far = referee.apart(targets[0], target) > squares
            found += [STRAYS(who=target, first=targets[0], range=squares)] if is_far else []
            continue
        for reason in (
            [] if target.id == user.id else _out_of_bounds(referee, user, ability, target, aim.range)
        ):
            found.append(TOO_FAR(who=target, reason=reason) if len(targets) > 1 else reason)
    return found


def teleport_warnings(
    referee: Referee, user: Token, ability: Ability, goal: Position, level: int | None = None
) -> list[Message]:
    """Returns why an ability cannot teleport its user to a place: it must be in range, in sight and free."""
    furthest, there = aim_of(referee, user, ability, level).teleport, token_at(user, goal)
    travel = referee.travel(user).on(goal.floor)
    if reason := footing_reason(travel, goal.at):
        return [reason]
    if furthest is None:
        return [NO_TELEPORT()]
    if referee.apart(user, there) > furthest:
        return [OUT_OF_RANGE(range=furthest)]
    if other := travel.occupant(goal.at):
        return [OCCUPIED(who=other)]
    return [] if referee.sight(user, there).visible else [UNSEEN_PLACE()]


def _zone_warnings(
    referee: Referee, user: Token, ability: Ability, targets: Sequence[Token], area: Area | None
) -> list[Message]:
    """Warns of a zone that would move further than it can."""
    for step in (each for each in ability.do if isinstance(each, ZoneStep)):
        if step.distance is not None and (zone := zone_moved_by(referee, step, user)):
            goal = zone_area(referee, step, user, area, next(iter(targets), None))
            squares = step.distance / referee.rules.per_square
            if referee.apart(_at_origin(zone), _at_origin(goal)) > squares:
                return [ZONE_TOO_FAR(range=squares)]
    return []


def _at_origin(area: Area) -> Token:
    return Token("", (area.origin[0] // UNIT, area.origin[1] // UNIT), floor=area.floor)


def _out_of_bounds(
    referee: Referee, user: Token, ability: Ability, target: Token, furthest: float | None
) -> list[Message]:
    if is_attack(ability):
        odds = rule_on(referee, user, target, attack_of(referee, user, ability, target)).odds
        return [factor.reason for factor in odds.factors if factor.gives == "bar"]
    if ability.target and ability.target.is_whole_scene:
        return []
    reach = max(furthest or user.reach_ft / FEET_PER_SQUARE, 1)
    is_near = referee.in_reach(user, target, reach * FEET_PER_SQUARE) or referee.apart(user, target) <= reach
    if is_near or engine_of(referee.rules).reaches(referee, user, target):
        return [TOTAL_COVER()] if referee.sight(user, target).cover == "total" else []
    return [OUT_OF_RANGE(range=reach) if furthest else OUT_OF_REACH(reach=reach)]


def step_attack(formulas: Formulas, step: AttackStep, target: Token, tags: Collection[str]) -> Attack:
    """Returns the figures of a step's attack roll, with the tags of the use."""
    attack = attack_of(formulas.referee, formulas.user, formulas.ability, target, step)
    return replace(attack, bonus=formulas.number(step.attack), tags=tuple(sorted({*attack.tags, *tags})))


def with_step_edges(
    formulas: Formulas, step: AttackStep | SaveStep, target: Token, tags: Collection[str], spec: RollSpec
) -> RollSpec:
    """Returns a roll with the advantage or the disadvantage that its own step gives it."""
    referee, situation = formulas.referee, Situation(target, tags)
    given: dict[RollModifier, frozenset[str]] = {
        "advantage": step.advantage,
        "disadvantage": step.disadvantage,
    }
    edges = [
        Factor(EDGE_FROM(edge=edge, **naming(formulas.ability)), edge)
        for edge, grounds in given.items()
        if any(holds(referee, formulas.user, tag, situation) for tag in grounds)
    ]
    return spec.with_factors([*spec.odds.factors, *edges]).as_rolled(referee)


def attack_ruling(
    referee: Referee, user: Token, target: Token, attack: Attack, cover: Cover | None, also: Collection[str]
) -> Ruling:
    """Rules on a use's attack. `cover` is from an area's origin. An ambusher counts as still hidden."""
    user = replace(user, hidden=True) if FROM_HIDING in attack.tags else user
    return rule_on(referee, user, target, attack, cover and Sight(True, cover, False, 0), also)


def step_save_spec(
    formulas: Formulas, step: SaveStep, target: Token, tags: Collection[str], cover: Cover | None
) -> RollSpec:
    """Returns a target's saving throw. Without the `cover` from an area, that from the user counts."""
    referee, user = formulas.referee, formulas.user
    if "ignores-cover" in tags or target.id == user.id:
        cover = "none"
    elif cover is None and step.save in engine_of(referee.rules).cover_abilities:
        cover = referee.sight(user, target).cover
    applied = (each for each in all_steps(step.fail) if isinstance(each, ApplyStep))
    against = {f"against:{name}" for each in applied for name in (each.apply, *each.also)}
    types = {getattr(each, "type", "") for each in all_steps(step.fail)} - {""}
    save = SaveQuestion(token=target.id, ability=step.save, dc=formulas.number(step.dc), other=user.id)
    spec = save_spec(referee, save, cover or "none", {*tags, *against, *types})
    return with_step_edges(formulas, step, target, tags, spec)


def check_spec(
    referee: Referee, token: Token, stat: str, other: Token, plus: int = 0, dc: int | None = None
) -> RollSpec:
    """Returns a check with a d20. Of several stats that `|` parts, the token rolls its best."""
    stat = best_stat(referee, token, stat)
    own, kinds = referee.stat(token, stat), {stat, *_abilities_behind(referee, stat)}
    factors = list(condition_factors(referee, token, "check", kinds, other if other.id != token.id else None))
    if other.id != token.id:
        factors += condition_factors(referee, other, "checked", kinds, token)
    spec = RollSpec(None if own is None else own + plus, dc, Odds(tuple(factors)), ability=stat)
    return spec.as_rolled(referee)


def _abilities_behind(referee: Referee, stat: str) -> list[str]:
    """Returns the ability that a skill falls back on, so that what bears on Strength bears on Athletics."""
    return [key for key in referee.rules.fallbacks.get(stat, ()) if key in referee.rules.abilities]


def best_stat(referee: Referee, token: Token, stats: str) -> str:
    def rank(key: str) -> tuple[bool, int]:
        value = referee.stat(token, key)
        return value is not None, value or 0

    return max(stats.split("|"), key=rank)


def first_ruling(
    referee: Referee,
    user: Token,
    ability: Ability,
    target: Token,
    level: int | None = None,
    area: Area | None = None,
) -> Ruling | None:
    """Returns the ruling on the first attack roll or saving throw that an ability asks of a target."""
    ability = ability.in_unit(referee.rules.unit)
    formulas = Formulas(referee, user, ability, level or usual_level(referee, user, ability), target)
    step = next((each for each in ability.steps if isinstance(each, AttackStep | SaveStep)), None)
    cover = covers_in(referee, user, area).get(target.id, "none") if area else None
    if step is None:
        return None
    if isinstance(step, AttackStep):
        attack = step_attack(formulas, step, target, ())
        ruling = attack_ruling(referee, user, target, attack, cover, ())
        return replace(ruling, spec=with_step_edges(formulas, step, target, attack.tags, ruling.spec))
    spec = step_save_spec(formulas, step, target, ability_tags(ability), cover)
    return Ruling(Sight(True, cover, False, 0) if cover else referee.sight(user, target), spec.odds, spec)


def abilities_against(referee: Referee, user: Token, target: Token) -> list[Ability]:
    """Returns the attacks to offer against a foe, the likeliest first.

    A token whose player keeps its sheet gets a bare one of each kind.
    """
    engine = engine_of(referee.rules)

    apart_ft = referee.apart(user, target) * FEET_PER_SQUARE

    def unlikely(ability: Ability) -> tuple[bool, ...]:
        attack = attack_of(referee, user, ability, target)
        if attack.kind == "melee":
            is_near = referee.in_reach(user, target, reach_ft(user, attack))
            is_beyond, is_long_shot = not (is_near or engine.reaches(referee, user, target)), False
        else:
            is_beyond = apart_ft > (attack.long_range_ft or attack.range_ft or apart_ft)
            is_long_shot = apart_ft > (attack.range_ft or apart_ft)
        is_unpaid = bool(price_warnings(referee, user, ability))
        return is_beyond, is_unpaid, not is_at_will(ability), is_long_shot, attack.kind != "melee"

    own = [each for each in attacks_of(referee, user) if "legendary" not in each.spend]
    if all(each.listed_kind == "spell" for each in own):
        own += [bare_attack("melee"), bare_attack("ranged")]
    attacks = engine.attacks(referee, user, target, sorted(own, key=unlikely))
    sequences = [
        each
        for each in abilities_of(referee, user)
        if is_sequence(each) and each.listed_kind == "action" and aim_of(referee, user, each).kind == "tokens"
    ]
    return [*attacks, *sequences]
