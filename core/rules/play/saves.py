"""Saving throws: to end a condition, to keep concentration, against death, or asked for by the GM."""

from dataclasses import replace

from masume.core.model.fight import Question
from masume.core.model.map import Cover
from masume.core.model.message import Message, Phrase
from masume.core.model.tokens import Token
from masume.core.rules.engine import Test, engine_of
from masume.core.rules.factors import Factor, Odds, condition_factors
from masume.core.rules.play.conditions import end_concentration, remove_condition
from masume.core.rules.play.state import Play
from masume.core.rules.play.throws import Answer, Result, settle
from masume.core.rules.referee import Referee

COVER = Phrase("save.cover", "{cover:cover}: {bonus:signed} to the save")
_VERDICTS = {
    True: Phrase("save.made", "{who:token} makes the save"),
    False: Phrase("save.failed", "{who:token} fails the save"),
    None: Phrase("save.open", "{who:token} rolls a save"),
}
WITH = Phrase("save.with", "{ability:term}: {roll:message}")


def save_test(referee: Referee, token: Token, question: Question, cover: Cover = "none") -> Test:
    """A death save has no ability and no bonus."""
    factors = list(condition_factors(referee, token, "save", question.ability))
    bonus = referee.rules.cover_defence.get(cover)
    if bonus and question.ability in engine_of(referee.rules).cover_abilities:
        factors.append(Factor(COVER(cover=cover, bonus=bonus), to_roll=bonus))
    own = 0 if question.kind == "death-save" else token.stats.get(question.ability)
    return Test(own, question.dc, Odds(tuple(factors))).as_rolled(referee)


def make_save(play: Play, token: Token, question: Question, answer: Answer, cover: Cover = "none") -> Result:
    result = settle(play, save_test(play.referee, token, question, cover), answer)
    first, *rest = result.details
    shown: Message = WITH(ability=question.ability, roll=first) if question.ability else first
    play.log(_VERDICTS[result.success](who=token), shown, *rest, figure=result.total)
    return result


def answer_save(play: Play, question_id: str, answer: Answer) -> None:
    question = play.question(question_id)
    if not question.token:
        return
    if question.kind == "death-save" and answer.total is not None and 1 <= answer.total <= 20:
        answer = Answer(faces=(answer.total,))  # With no bonus, the total is the die.
    token = play.token(question.token)
    result = make_save(play, token, question, answer)
    if result.success is None:
        play.put(replace(question, result=result.details[0]))
        return
    play.remove(question)
    if question.kind == "death-save":
        play.engine.death_save(play, token, result)
    elif question.kind == "concentration" and not result.success:
        with play.because(question.line):
            end_concentration(play, token.id)
    elif question.kind == "save" and result.success and question.condition:
        remove_condition(play, token.id, question.condition)
