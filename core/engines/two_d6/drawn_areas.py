"""This module rolls an area that the GM has drawn: one result, to which each creature in it reacts."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from masume.core.model.abilities import Ability, Targeting
from masume.core.model.questions import AreaQuestion, AreaTarget, CheckQuestion, Roll
from masume.core.model.sheet import Attack
from masume.core.model.tokens import Token
from masume.core.play import areas, checks
from masume.core.play.abilities import attacks_of
from masume.core.play.action_option import ActionOption
from masume.core.play.context import ActionContext
from masume.core.play.damage import can_roll, give_amount
from masume.core.play.rolls import BOARD_ROLLS, read_roll
from masume.core.play.use_rulings import price_warnings
from masume.core.play.uses import start_use
from masume.core.rules.ability_text import ability_name
from masume.core.rules.referee import Referee


def attack_options(referee: Referee, question: AreaQuestion) -> Iterator[ActionOption]:
    """Any attack on the maker's sheet can be the area's. It is then used on all whom the area has caught."""
    if not question.attacker or not _waiting(question) or _check_of(referee, question):
        return
    maker = referee.map.tokens[question.attacker]
    for ability in (each for each in attacks_of(referee, maker) if each.name):
        yield ActionOption(
            f"attack:{ability.name}",
            ability_name(ability, referee.rules),
            partial(_use_as_area, question_id=question.id, maker_id=maker.id, ability=ability),
            objection=next(iter(price_warnings(referee, maker, ability)), None),
            player=maker.id,
        )


def _use_as_area(context: ActionContext, question_id: str, maker_id: str, ability: Ability) -> None:
    question = context.question(question_id, AreaQuestion)
    area = context.map.areas[question.area]
    context.remove(question)
    aim = Targeting(shape=area.shape, size=area.size * context.referee.rules.per_square)
    start_use(context, maker_id, ability.model_copy(update={"target": aim}), area=replace(area, stays=False))


def roll_area(
    context: ActionContext,
    question: AreaQuestion,
    accuracy: str,
    reacting: Callable[[Referee, Token, str], Roll],
) -> bool:
    """The maker rolls once, and each target reacts. A typed result stands for the maker's roll."""
    referee = context.referee
    if under_way := _check_of(referee, question):
        checks.roll_the_rest(context, under_way.id)
        return True
    if not (token_ids := _waiting(question)):
        return False
    able = (token for token in map(context.token, token_ids) if referee.status(token).can_act)
    rolls = tuple(reacting(referee, token, question.ability) for token in able)
    if question.attacker and question.dc is None:
        rolls = (checks.roll_for(referee, context.token(question.attacker), accuracy), *rolls)
        attack = Attack(damage=question.damage)
        checks.open_check(
            context, CheckQuestion(cause="area", rolls=rolls, area=question.area, attack=attack)
        )
    elif rolls:
        check = CheckQuestion(cause=checks.REACTIONS, rolls=rolls, area=question.area, dc=question.dc)
        checks.open_check(context, check)
    else:
        _note_verdicts(context, question, {}, lands=True)
    return True


def conclude(context: ActionContext, check: CheckQuestion) -> None:
    """Puts how each reaction went, and what the roll adds to the damage, into the area's question."""
    question = next((each for each in context.questions(AreaQuestion) if each.area == check.area), None)
    if question is None:
        return
    acting = None if check.cause == checks.REACTIONS else read_roll(context.referee, check.rolls[0])
    found = {}
    for roll, beaten in checks.reactions(context.referee, check):
        theirs = read_roll(context.referee, roll)
        # A total is judged again whenever the result changes, so dice that decide by themselves leave none.
        plain = theirs.decided is None and not (acting and acting.decided is not None)
        saved = None if beaten is None else not beaten
        found[roll.token] = AreaTarget(roll.token, theirs.total if plain else None, saved)
    if acting:
        question = replace(question, dc=acting.total)
        if question.damage and (count := checks.added_damage_dice(context.referee, check)):
            first, *rest = question.damage
            question = replace(
                question, damage=(replace(first, dice=f"{first.dice}+{count}D6"), *rest), amounts=()
            )
    by_hand = bool(acting) and check.rolls[0].by_hand
    _note_verdicts(context, question, found, lands=not acting or acting.decided is not False, by_hand=by_hand)


def _check_of(referee: Referee, area: AreaQuestion) -> CheckQuestion | None:
    asked = referee.map.questions.values()
    return next((each for each in asked if isinstance(each, CheckQuestion) and each.area == area.area), None)


def _waiting(question: AreaQuestion) -> list[str]:
    return [
        each.token for each in question.targets if not areas.is_decided(question, each) and each.total is None
    ]


def _note_verdicts(
    context: ActionContext,
    question: AreaQuestion,
    found: dict[str, AreaTarget],
    lands: bool,
    by_hand: bool = False,
) -> None:
    """One who could not react is hit by any roll that `lands`. After one `by_hand`, the damage waits."""
    helpless = (
        token_id
        for token_id in _waiting(question)
        if not context.referee.status(context.token(token_id)).can_act
    )
    found = {token_id: AreaTarget(token_id, saved=not lands) for token_id in helpless} | found
    targets = tuple(each if each.spared else found.get(each.token, each) for each in question.targets)
    context.put(replace(question, targets=targets))
    for each in targets:
        if each.token in found and each.saved is not None:
            context.log(areas.VERDICTS[not each.saved](target=context.token(each.token)))
    if can_roll(question) and not question.amounts and context.rolls_for(question.attacker) and not by_hand:
        give_amount(context, question.id, BOARD_ROLLS)
