"""Finds where a creature would move to bring a target within reach of a melee attack."""

import math

from masume.core.model.abilities import Ability, UseStep
from masume.core.model.grid import FEET_PER_SQUARE
from masume.core.model.tokens import Token
from masume.core.placement.distance import level_distance
from masume.core.placement.movement import reachable_positions
from masume.core.placement.positions import (
    Position,
    token_at,
)
from masume.core.play.abilities import attack_of, is_at_will
from masume.core.play.attack_ruling import reach_ft
from masume.core.play.budget import budget
from masume.core.play.targeting import is_sequence, used_abilities
from masume.core.play.use_rulings import abilities_against, price_warnings
from masume.core.rules.action_economy import is_active
from masume.core.rules.engagements import hinderers
from masume.core.rules.referee import Referee

_MOST_POINTS = 40


def leading_attack(referee: Referee, user: Token, ability: Ability, target: Token) -> Ability:
    """Returns the attack that stands for a Multiattack: the one of its attacks that has to come closest.

    Any other ability stands for itself.
    """
    steps = [] if ability.attack_step else [step for step in ability.steps if isinstance(step, UseStep)]
    used = [each for step in steps for each in used_abilities(referee, user, step, target)[:1]]

    def distance(each: Ability) -> tuple[bool, float]:
        attack = attack_of(referee, user, each, target)
        return attack.kind != "melee", reach_ft(user, attack)

    return min((each for each in used if each.attack_step), key=distance, default=ability)


def likeliest_first(referee: Referee, user: Token, target: Token) -> list[Ability]:
    """Returns the attacks to offer against a foe.

    A monster leads with its Multiattack where it can. A hero does not, as players call out single rolls.
    """
    offered = _melee_before_throws(referee, user, target, abilities_against(referee, user, target))
    for ability in filter(is_sequence, offered) if user.side != "party" else ():
        if is_at_will(ability) and not price_warnings(referee, user, ability):
            leading = leading_attack(referee, user, ability, target)
            if leading.name == offered[0].name or _can_strike(referee, user, leading, target):
                return [ability, *(each for each in offered if each is not ability)]
    return offered


def _can_strike(referee: Referee, user: Token, ability: Ability, target: Token) -> bool:
    """Returns whether it is a melee attack that reaches the target, at once or after a move."""
    attack = attack_of(referee, user, ability, target)
    if ability.attack_step is None or attack.kind != "melee":
        return False
    reaches = referee.in_reach(user, target, reach_ft(user, attack))
    return reaches or approach(referee, user, ability, target) is not None


def _melee_before_throws(
    referee: Referee, user: Token, target: Token, offered: list[Ability]
) -> list[Ability]:
    """One who can walk up to a foe is unlikely to throw a weapon."""
    aim = offered[0].target
    if aim and aim.reach and aim.range and not referee.in_reach(user, target):
        for ability in offered:
            if ability.attack_step and is_at_will(ability) and approach(referee, user, ability, target):
                return [ability, *(each for each in offered if each is not ability)]
    return offered


def approach(referee: Referee, user: Token, ability: Ability, target: Token) -> Position | None:
    """Returns the cheapest place from which a melee attack reaches, within the move that is left.

    There is none if the attack reaches already, if it is not the user's turn, if an engagement holds the
    user, or if the move would take the action that the attack needs.
    """
    ability = leading_attack(referee, user, ability, target)
    if ability.attack_step is None or not is_active(referee.map, user) or hinderers(referee, user):
        return None
    attack = attack_of(referee, user, ability, target)
    reach = reach_ft(user, attack)
    if attack.kind != "melee" or referee.in_reach(user, target, reach):
        return None
    left = budget(referee, user)
    if left.first_is_usual and left.further[0][1] == ability.action:
        return None
    costs = reachable_positions(referee.travel(user, spent=left.spent), min(left.left, _MOST_POINTS))
    for at in sorted(costs, key=lambda at: (costs[at], math.dist(at.at, user.at), at)):
        moved = token_at(user, at)
        is_near = level_distance(moved.footprint, target.footprint, "1") * FEET_PER_SQUARE <= reach
        if is_near and referee.in_reach(moved, target, reach):
            return at
    return None
