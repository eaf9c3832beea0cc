"""Being swallowed, and forcing a way out."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.fight import Question
from masume.core.model.map import in_order
from masume.core.model.message import Phrase
from masume.core.model.sheet import Condition
from masume.core.model.tokens import Token
from masume.core.rules.actions import is_active
from masume.core.rules.deeds import Deed
from masume.core.rules.engines.dnd4e.holds import ESCAPES, escapable, release
from masume.core.rules.play.budget import held_by
from masume.core.rules.play.conditions import change_condition, remove_condition, with_trait
from masume.core.rules.play.prompts import choice, prompt
from masume.core.rules.play.state import Play
from masume.core.rules.referee import Referee

SWALLOWED = Phrase("hold.swallowed", "It is swallowed")
WAY_OUT = Phrase("hold.way-out", "Those inside {who:token} may get out, without an action")
CARCASS = Phrase("hold.carcass", "{who:token} is dead")
STILL_INSIDE = Phrase(
    "hold.still-inside",
    "Those inside are no longer restrained, but stay there until they escape. "
    "If it is destroyed or disintegrated, they may get out at once.",
)

_HARD_DCS = (
    *(19, 20, 21, 21, 22, 23, 23, 24, 25, 26),
    *(27, 28, 29, 29, 30, 31, 31, 32, 33, 34),
    *(35, 36, 37, 37, 38, 39, 39, 40, 41, 42),
)
"""By level, from 1: a tier a row."""


def after_condition(play: Play, name: str, condition: Condition) -> None:
    """Being swallowed ends its grabs, and whatever else an escape would end."""
    token = play.token(name)
    if condition not in with_trait(play.referee, token, "inside-source"):
        return
    if token in play.referee.swallowers(token):
        raise Refusal(_("It cannot be swallowed by a creature that is inside it."))
    for each in escapable(play.referee, token):
        if each != condition:
            remove_condition(play, name, each, SWALLOWED())
    for victim in held_by(play.referee, token):
        release(play, name, victim.id)
    play.change(name, mount=None)
    play.put(*(replace(rider, mount=None) for rider in play.map.tokens.values() if rider.mount == name))


def settle(play: Play, token: Token) -> None:
    """The swallower's death is brought up once."""
    outer = play.referee.swallower(token)
    if outer and outer.health.dead:
        for condition in with_trait(play.referee, token, "inside-source"):
            if "told" not in condition.switches:
                change_condition(play, token.id, replace(condition, switches=(*condition.switches, "told")))
                prompt(play, "way-out", outer, CARCASS(who=outer), STILL_INSIDE())


def count_harm(play: Play, name: str, amount: int, blow: Question | None) -> None:
    """Damage that the GM types counts as coming from whoever has the turn."""
    token, inside = play.token(name), play.referee.swallowed_by(play.token(name))
    if any(each.id == blow.other if blow else is_active(play.map, each) for each in inside):
        play.change(name, spent=replace(token.spent, harm_from_inside=token.spent.harm_from_inside + amount))


def end_turn(play: Play) -> None:
    for token in in_order(play.map.tokens):
        if harm := token.spent.harm_from_inside:
            play.change(token.id, spent=replace(token.spent, harm_from_inside=0))
            most, level = token.health.max_hp, token.stats.get("level")
            # Where the maximum is not known, the GM judges whether it was a tenth.
            if harm * 10 >= (most or 0) and not token.health.dead and play.referee.swallowed_by(token):
                dc = None if level is None else _HARD_DCS[max(1, min(level, len(_HARD_DCS))) - 1]
                play.remind("save", token=token.id, ability="endurance", dc=dc, cause="gullet")


def after_check(play: Play, question: Question, success: bool) -> None:
    if question.cause == "gullet" and not success and question.token:
        prompt(play, "way-out", token := play.token(question.token), WAY_OUT(who=token))


def _inside(referee: Referee, question: Question) -> list[Token]:
    outer = referee.map.tokens.get(question.token or "") if question.cause == "way-out" else None
    return referee.swallowed_by(outer) if outer else []


def is_moot(referee: Referee, question: Question) -> bool:
    return question.cause == "way-out" and not _inside(referee, question)


def _get_out(play: Play, names: list[str]) -> None:
    for name in names:
        for condition in with_trait(play.referee, play.token(name), "inside-source"):
            remove_condition(play, name, condition, ESCAPES())


def choices(referee: Referee, question: Question) -> Iterator[Deed]:
    inside = _inside(referee, question)
    if len(inside) > 1:
        yield choice(question, _("All get out"), partial(_get_out, names=[each.id for each in inside]))
    for each in inside:
        yield Deed(_("{name} gets out").format(name=each.label), partial(_get_out, names=[each.id]))
