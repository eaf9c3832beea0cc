"""Checks made with six-sided dice: alone or opposed, with dice that points buy and rolls made again."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.fight import Question, Throw
from masume.core.model.message import Message, Phrase
from masume.core.model.tokens import Token
from masume.core.rules.engine import engine_of
from masume.core.rules.factors import Factor, Odds, condition_factors
from masume.core.rules.play.figures import use_up
from masume.core.rules.play.state import Play
from masume.core.rules.play.throws import BOARD_ROLLS, CALLED, NO_BONUS, TOTAL, WORKING, Answer, roll
from masume.core.rules.referee import Referee

ROLLS = Phrase("check.rolls", "{who:token} rolls {ability:term}")
AGAIN = Phrase("check.again", "To roll again")
BUYS = Phrase("check.buys", "For a die")
VERSUS = Phrase("check.versus", "{roll:message} against {other:message}")
AGAINST_DC = Phrase("check.against", "{roll:message} against {target}")
GREAT = {
    True: Phrase("check.great", "{roll:message} ({name:term})"),
    False: Phrase("check.dire", "{roll:message} ({name:term})"),
}

USUAL_DICE = 2
_MOST_DICE = 99


class Reading(NamedTuple):
    total: int | None
    """None while it is not made, or its bonus is not known."""
    great: bool | None
    """Whether the dice decide it by themselves, and which way."""
    words: Message


def throw_for(
    referee: Referee, token: Token, ability: str, bonus: int = 0, dice: int = 0, more: Iterable[Factor] = ()
) -> Throw:
    """With its figure for the ability, and what its conditions do to checks."""
    own = token.figures.get(ability)
    odds = Odds((*condition_factors(referee, token, "check", ability), *more))
    if "modifiers" in referee.map.options.manual:
        odds = Odds()
    count = dice_of(dice + odds.dice)
    return Throw(token.id, ability, None if own is None else own + bonus, odds.to_roll, count, odds.reasons)


def dice_of(more: int) -> int:
    """However many are taken away, one is left."""
    return max(1, min(USUAL_DICE + more, _MOST_DICE))


def counted(throw: Throw) -> list[int]:
    return [face for place, face in enumerate(throw.faces) if not throw.kept or place in throw.kept]


def reading(referee: Referee, throw: Throw) -> Reading:
    if not throw.faces:
        total = None if throw.total is None else throw.total + throw.modifier
        return Reading(total, None, TOTAL(total="?" if total is None else total))
    faces, plus = counted(throw), (throw.bonus or 0) + throw.modifier
    total, great = (
        None if throw.bonus is None else sum(faces) + plus,
        engine_of(referee.rules).greatness(referee.map, faces),
    )
    shown = f"{sum(faces)}[{','.join(map(str, faces))}]{f'{plus:+}' if plus else ''}"
    words = NO_BONUS(face=shown) if total is None else WORKING(working=shown, total=total)
    return Reading(total, great, words)


def in_words(found: Reading) -> Message:
    if found.great is None:
        return found.words
    return GREAT[found.great](roll=found.words, name="critical" if found.great else "fumble")


def verdict(referee: Referee, question: Question) -> bool | None:
    """The first throw has to beat all the others, who win ties; or else to reach the DC."""
    if not all(throw.made for throw in question.throws):
        return None
    mine, *theirs = (reading(referee, throw) for throw in question.throws)
    if mine.great is False or any(other.great for other in theirs):
        return False
    totals = [other.total for other in theirs if other.great is None]
    if mine.great or (theirs and not totals):
        return True
    needed = [total + 1 for total in totals if total is not None] if theirs else [question.dc]
    if mine.total is not None and any(each is not None and mine.total < each for each in needed):
        return False
    return None if mine.total is None or None in (totals if theirs else needed) else True


def summary(referee: Referee, question: Question) -> Message:
    words, *others = (in_words(reading(referee, throw)) for throw in question.throws)
    for other in others:
        words = VERSUS(roll=words, other=other)
    return words if others or question.dc is None else AGAINST_DC(roll=words, target=question.dc)


def points_of(referee: Referee, name: str) -> int:
    checks = referee.rules.checks
    return (checks and referee.rules.figure(referee.map.tokens[name], checks.points)) or 0


def may_buy(referee: Referee, throw: Throw) -> bool:
    checks, token = referee.rules.checks, referee.map.tokens[throw.token]
    most = token.stats.get(checks.most_bought, _MOST_DICE) if checks and checks.most_bought else _MOST_DICE
    return not throw.made and points_of(referee, throw.token) > 0 and throw.bought < min(most, _MOST_DICE)


def open_check(play: Play, cause: str, throws: Sequence[Throw], by_hand: bool = False, **fields: Any) -> None:
    """Whoever has no point to spend is rolled for at once. If nobody has, the check is over at once too."""
    fields = {"token": throws[0].token, **fields}
    question = play.ask("check", cause=cause, throws=tuple(throws), **fields)
    idle = [not points_of(play.referee, throw.token) for throw in throws]
    for index, throw in enumerate(throws):
        if (
            idle[index]
            and throw.bonus is not None
            and play.automates("rolls")
            and not (by_hand and index == 0)
        ):
            make_throw(play, question.id, index, BOARD_ROLLS)
    if all(idle) and verdict(play.referee, play.question(question.id)) is not None:
        close_check(play, question.id)


def _change(play: Play, question_id: str, index: int, **fields: Any) -> Throw:
    question = play.question(question_id)
    throws = list(question.throws)
    throws[index] = replace(throws[index], **fields)
    play.put(replace(question, throws=tuple(throws)))
    return throws[index]


def _use_point(play: Play, name: str, why: Message) -> None:
    if not (checks := play.referee.rules.checks) or not points_of(play.referee, name):
        raise Refusal(_("It has no point left to spend."))
    use_up(play, name, checks.points, 1, why)


def buy_die(play: Play, question_id: str, index: int) -> None:
    throw = play.question(question_id).throws[index]
    if not may_buy(play.referee, throw):
        raise Refusal(_("It can add no more dice to this roll."))
    _use_point(play, throw.token, BUYS())
    _change(play, question_id, index, bought=throw.bought + 1, pushed=True)


def make_throw(play: Play, question_id: str, index: int, answer: Answer) -> None:
    """Where only some of the dice count, the highest are kept until the player says otherwise."""
    throw, checks = play.question(question_id).throws[index], play.referee.rules.checks
    if answer.total is not None:
        throw = _change(play, question_id, index, total=answer.total, faces=(), kept=())
    else:
        faces = roll(play, [f"{min(throw.dice + throw.bought, 2 * _MOST_DICE)}D6"], answer.faces)[0].faces
        best = sorted(range(len(faces)), key=lambda place: -faces[place])
        kept = (
            tuple(sorted(best[: checks.keep])) if checks and checks.keep and len(faces) > checks.keep else ()
        )
        throw = _change(play, question_id, index, total=None, faces=faces, kept=kept)
    found = reading(play.referee, throw)
    play.log(
        ROLLS(who=play.token(throw.token), ability=throw.ability),
        in_words(found),
        *throw.reasons,
        figure=found.total,
    )


def roll_the_rest(play: Play, question_id: str) -> None:
    for index, throw in enumerate(play.question(question_id).throws):
        if not throw.made:
            make_throw(play, question_id, index, BOARD_ROLLS)


def roll_again(play: Play, question_id: str, index: int) -> None:
    """The point is spent and the dice that points had added are lost. The roll is then to be made anew."""
    _use_point(play, play.question(question_id).throws[index].token, AGAIN())
    _change(play, question_id, index, bought=0, pushed=True, faces=(), kept=(), total=None)


def keep_die(play: Play, question_id: str, index: int, place: int) -> None:
    """In place of the one that has been kept longest."""
    throw = play.question(question_id).throws[index]
    if throw.kept and place not in throw.kept:
        _change(play, question_id, index, kept=(*throw.kept[1:], place))


def close_check(play: Play, question_id: str, called: bool | None = None) -> None:
    """By its dice, or as the GM has `called` it."""
    question = play.question(question_id)
    if (success := verdict(play.referee, question) if called is None else called) is None:
        raise Refusal(_("The rolls do not decide it yet. Give the missing figure, or call it."))
    made = any(throw.made for throw in question.throws)
    play.remove(question)
    play.engine.after_check(
        play, replace(question, result=summary(play.referee, question) if made else CALLED()), success
    )
