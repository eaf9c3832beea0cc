"""Brings about the moments that some actions need, and that chance would take too long to reach."""

from masume.core.game import area_actions, move_actions, question_actions, use_actions
from masume.core.game.condition_actions import AddCondition
from masume.core.game.health_actions import ChangeHitPoints, Stabilise
from masume.core.game.ink_actions import DrawInk, EraseInk
from masume.core.game.sheet_actions import PlaceToken
from masume.core.game.turn_actions import (
    DelayTurn,
    EndFight,
    EndTurn,
    JoinFight,
    StartFight,
    StepIn,
    SurpriseSide,
)
from masume.core.model.fight import Area
from masume.core.model.questions import AreaQuestion
from masume.core.model.sheet import Condition, Damage
from masume.core.model.tokens import Speeds
from support.abilities import HEAVE
from support.table import SWORD, foe, hero


def _pair(pick):
    """Places a hero and a foe side by side, since those of the map may be past use. Returns their ids."""
    (x, y), before = pick().square, set(pick().map.tokens)
    yield PlaceToken(sheet=hero("", (x, y), hp=12, attacks=(SWORD,), abilities=({**HEAVE, "unit": "feet"},)))
    yield PlaceToken(sheet=foe("", (x + 1, y), hp=30, attacks=(SWORD,)))
    new = [token for key, token in sorted(pick().map.tokens.items()) if key not in before]
    return [pick().one_of(each.id for each in new if each.side == side) for side in ("party", "enemy")]


def _dying(pick):
    user, _target = yield from _pair(pick)
    yield ChangeHitPoints(token=user, text="-12")


def _prone(pick):
    user, target = yield from _pair(pick)
    yield AddCondition(token=user, condition=Condition("prone"))
    return user, target


def _attack(pick):
    user, target = yield from _prone(pick)
    yield use_actions.UseAbility(token=user, ability="Sword", targets=(target,), by_hand=True)


def _choice(pick):
    user, target = yield from _pair(pick)
    yield use_actions.UseAbility(token=user, ability="Heave", targets=(target,), by_hand=True)


def _three_dice(pick):
    yield from _attack(pick)
    check = pick().check_roll()
    yield question_actions.AddDice(**check, count=1)
    yield question_actions.AnswerCheck(**check)


def _fight(pick):
    user, target = yield from _pair(pick)
    yield StartFight(order=(user, target))
    if not (pick().map.fight and pick().map.fight.current):
        yield EndTurn()
    return user


def _before_the_first_round(pick):
    yield EndFight()
    yield JoinFight(tokens=tuple(pick().map.tokens))


def _delayed(pick):
    yield from _fight(pick)
    yield DelayTurn()


def _provoked(pick):
    user = yield from _fight(pick)
    x, y = pick().map.tokens[user].at
    yield move_actions.Move(token=user, to=(max(x - 2, 0), y + 2 if y < 2 else y - 2))


def _area_to_save_against(pick):
    caught = pick().token
    yield area_actions.PlaceArea(area=Area("", "sphere", caught.footprint.centre, 2, floor=caught.floor))
    question, ability = (
        pick().question(AreaQuestion),
        pick().one_of(area_actions.area_abilities(pick().rules)),
    )
    yield area_actions.DescribeArea(question=question, ability=ability, dc=12, damage=(Damage("2d6"),))


def _ink(pick):
    yield DrawInk(spots=(pick().square, (0.5, 1.25)))


def _fallen(pick):
    before = set(pick().map.tokens)
    yield PlaceToken(sheet=foe("", pick().square, hp=30, mode="fly", speed_ft=Speeds(fly=30)))
    flier = pick().token_where(lambda token: token.id not in before)
    yield move_actions.SetElevation(token=flier, elevation=6)
    yield move_actions.Fall(token=flier)


STAGINGS = {
    EraseInk: _ink,
    area_actions.AnswerArea: _area_to_save_against,
    area_actions.ApplyArea: _area_to_save_against,
    area_actions.SpareFromArea: _area_to_save_against,
    question_actions.ApplyDamage: _fallen,
    question_actions.ChangeDamage: _fallen,
    question_actions.SetDamageType: _fallen,
    Stabilise: _dying,
    StepIn: _delayed,
    SurpriseSide: _before_the_first_round,
    area_actions.RollArea: _area_to_save_against,
    move_actions.StandUp: _prone,
    question_actions.KeepDie: _three_dice,
    question_actions.TakeOpportunity: _provoked,
    use_actions.IgnoreModifier: _attack,
    use_actions.PickChoice: _choice,
}
"""Each yields the actions that lead to its moment, given a function that makes a fresh `Picker`."""
