"""Grabbing and swallowing, and getting free of either."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from masume.core.i18n import _
from masume.core.model.fight import Question
from masume.core.model.map import in_order
from masume.core.model.message import Phrase
from masume.core.model.sheet import Condition
from masume.core.model.tokens import SIZES, Token
from masume.core.rules.actions import is_active, objection
from masume.core.rules.deeds import Deed
from masume.core.rules.play.budget import pay, victims
from masume.core.rules.play.conditions import add_condition, change_condition, remove_condition, with_trait
from masume.core.rules.play.prompts import choice, prompt, remind
from masume.core.rules.play.state import Play
from masume.core.rules.referee import Referee

HOLDING = Phrase("hold.holding", "{who:token} holds {other:token}")
LIMB = Phrase("hold.limb", "The limb that holds it can do nothing else. Letting go is a free action.")
ESCAPES = Phrase("hold.escapes", "It escapes")
LETS_GO = Phrase("hold.lets-go", "{who:token} lets go")
SWALLOWED = Phrase("hold.swallowed", "It is swallowed")
WAY_OUT = Phrase("hold.way-out", "Those inside {who:token} may get out, without an action")
CARCASS = Phrase("hold.carcass", "{who:token} is dead")
STILL_INSIDE = Phrase(
    "hold.still-inside",
    "Those inside are no longer restrained, but stay there until they escape. "
    "If it is destroyed or disintegrated, they may get out at once.",
)

_ESCAPES = {"athletics": "fortitude", "acrobatics": "reflex"}
_ESCAPE_COSTS = ("move", "standard")
_HARD_DCS = (
    19,
    20,
    21,
    21,
    22,
    23,
    23,
    24,
    25,
    26,
    27,
    28,
    29,
    29,
    30,
    31,
    31,
    32,
    33,
    34,
    35,
    36,
    37,
    37,
    38,
    39,
    39,
    40,
    41,
    42,
)
"""By level, from 1."""


def drags_a_match(referee: Referee, token: Token) -> bool:
    return any(SIZES.index(victim.size) >= SIZES.index(token.size) for victim in victims(referee, token))


def _escapable(referee: Referee, token: Token) -> list[Condition]:
    marked = (condition for condition in token.conditions if "escape" in condition.switches)
    return [
        *with_trait(referee, token, "inside-source"),
        *with_trait(referee, token, "held-by-source"),
        *marked,
    ]


def after_condition(play: Play, name: str, condition: Condition) -> None:
    """Being swallowed ends its grabs, and whatever else an escape would end."""
    token = play.token(name)
    if condition in with_trait(play.referee, token, "inside-source"):
        for each in _escapable(play.referee, token):
            if each != condition:
                remove_condition(play, name, each, SWALLOWED())
        for victim in victims(play.referee, token):
            _release(play, name, victim.id)
        play.change(name, mount=None)


def _release(play: Play, name: str, victim: str) -> None:
    for condition in _escapable(play.referee, play.token(victim)):
        if condition.source == name:
            remove_condition(play, victim, condition, LETS_GO(who=play.token(name)))


def settle(play: Play, token: Token) -> None:
    outer = play.referee.swallower(token)
    for condition in with_trait(play.referee, token, "inside-source") if outer and outer.health.dead else ():
        if outer and "told" not in condition.switches:
            change_condition(play, token.id, replace(condition, switches=(*condition.switches, "told")))
            prompt(play, "way-out", outer, CARCASS(who=outer), STILL_INSIDE())


def start_turn(play: Play, token: Token) -> None:
    for victim in victims(play.referee, token):
        remind(play, token, HOLDING(who=token, other=victim), LIMB())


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
            if most and harm * 10 >= most and not token.health.dead and play.referee.swallowed_by(token):
                dc = None if level is None else _HARD_DCS[max(1, min(level, len(_HARD_DCS))) - 1]
                play.remind("save", token=token.id, ability="endurance", dc=dc, cause="gullet")


def _try_escape(play: Play, name: str, skill: str, condition: Condition) -> None:
    holder = play.map.tokens.get(condition.source or "")
    pay(play, name, _ESCAPE_COSTS)
    dc = condition.end.dc or (holder.stats.get(_ESCAPES[skill]) if holder else None)
    play.ask("save", token=name, ability=skill, dc=dc, condition=condition, cause="escape")


def after_check(play: Play, question: Question, success: bool) -> None:
    token = play.token(question.token or "")
    if question.cause == "escape" and success and question.condition:
        remove_condition(play, token.id, question.condition, ESCAPES())
    elif question.cause == "gullet" and not success:
        prompt(play, "way-out", token, WAY_OUT(who=token))


def _get_out(play: Play, names: list[str]) -> None:
    for name in names:
        for condition in with_trait(play.referee, play.token(name), "inside-source"):
            remove_condition(play, name, condition, ESCAPES())


def choices(referee: Referee, question: Question) -> Iterator[Deed]:
    inside = (
        referee.swallowed_by(referee.map.tokens[question.token])
        if question.cause == "way-out" and question.token
        else []
    )
    if inside:
        yield choice(question, _("All get out"), partial(_get_out, names=[each.id for each in inside]))
    for each in inside if len(inside) > 1 else ():
        yield Deed(_("{name} gets out").format(name=each.label), partial(_get_out, names=[each.id]))


def deeds(referee: Referee, token: Token) -> Iterator[Deed]:
    rules, held = referee.rules, _escapable(referee, token)
    for condition in held:
        for skill, defence in _ESCAPES.items():
            text = _("{skill} against {defence}").format(skill=rules.term(skill), defence=rules.term(defence))
            holder = referee.map.tokens.get(condition.source or "")
            yield Deed(
                f"{text} ({holder.label if holder else rules.term(condition.name)})",
                partial(_try_escape, name=token.id, skill=skill, condition=condition),
                _("Escape"),
                objection(referee, token, _ESCAPE_COSTS),
            )
    for victim in (*victims(referee, token), *referee.swallowed_by(token)):
        yield Deed(
            _("Let go of {name}").format(name=victim.label),
            partial(_release, name=token.id, victim=victim.id),
        )


def deeds_toward(referee: Referee, token: Token, target: Token) -> Iterator[Deed]:
    for label, name in ((_("Mark it"), "marked"), (_("Grab it"), "grabbed"), (_("Swallow it"), "swallowed")):
        if name in referee.rules.conditions and (
            name == "marked" or referee.in_reach(token, target, token.reach_ft)
        ):
            yield Deed(label, partial(add_condition, name=target.id, condition=Condition(name, token.id)))
