"""Makes a command of a piece of play, and draws the consequences that any change may have."""

from collections.abc import Callable
from dataclasses import replace

from masume.core.model.fight import Question
from masume.core.model.map import Map, in_order
from masume.core.model.message import Phrase
from masume.core.model.sheet import End
from masume.core.model.tokens import Token
from masume.core.rules.attack import reach_ft
from masume.core.rules.play.conditions import is_same, remove_condition
from masume.core.rules.play.damage import fall
from masume.core.rules.play.expiry import run_down
from masume.core.rules.play.health import die
from masume.core.rules.play.state import Play
from masume.core.rules.referee import Referee

LET_GO = Phrase("after.let-go", "{who:token} can no longer hold it")
CANNOT_ACT = Phrase("after.cannot-act", "It cannot act")


def command(referee: Referee, act: Callable[[Play], object]) -> Callable[[Map], Map]:
    def run(map_: Map) -> Map:
        play = Play(referee, map_)
        act(play)
        before = None
        while before != len(play.map.log):
            before = len(play.map.log)
            for name in [token.id for token in in_order(play.map.tokens)]:
                _consequences(play, play.token(name))
            if play.automates("concentration"):
                run_down(play, lambda end: end if _is_sustained(play, end) else None)
        _tidy(play)
        return play.map

    return run


def _consequences(play: Play, token: Token) -> None:
    if not (token.conditions or token.elevation):
        return
    referee = play.referee
    status = referee.status(token)
    if status.dead and not token.health.dead and play.automates("dying"):
        die(play, token.id)
    grounded = (status.halted and not token.hovers and token.mode == "fly") or status.having("falls")
    if token.elevation > 0 and grounded and not token.mount:
        fall(play, token.id, token.elevation)
    concentrating = {held.name for held in status.having("concentrates")}
    gripped = {held.name for held in status.having("held-by-source")}
    for condition in token.conditions:
        holder = play.map.tokens.get(condition.source or "")
        if condition.name in concentrating and not status.can_act and play.automates("concentration"):
            remove_condition(play, token.id, condition, CANNOT_ACT())
        elif condition.name in gripped and holder and _loses_hold(play, holder, token):
            remove_condition(play, token.id, condition, LET_GO(who=holder))
    most, health = status.max_hp, play.token(token.id).health
    if most and health.hp and health.hp > most:
        play.change(token.id, health=replace(health, hp=most))


def _loses_hold(play: Play, holder: Token, victim: Token) -> bool:
    holds = play.referee.status(holder).can_act and play.referee.in_reach(holder, victim, reach_ft(holder))
    return play.automates("grapples") and not holds


def _is_sustained(play: Play, end: End) -> bool:
    if end.kind != "concentration" or not end.token:
        return True
    caster = play.map.tokens.get(end.token)
    return caster is not None and bool(play.referee.status(caster).having("concentrates"))


def is_open(referee: Referee, question: Question) -> bool:
    """Whether a question still has a point."""
    map_ = referee.map
    if any(name and name not in map_.tokens for name in (question.token, question.other)):
        return False
    if question.kind == "area":
        return question.area in map_.areas and all(each.token in map_.tokens for each in question.caught)
    if not question.token or (question.kind in ("attack", "miss", "opportunity") and not question.other):
        return False
    token = map_.tokens[question.token]
    match question.kind:
        case "death-save":
            return token.health.hp == 0 and not (token.health.dead or token.health.stable)
        case "concentration":
            return bool(referee.status(token).having("concentrates"))
        case "save" if question.condition:
            return not token.health.dead and any(
                is_same(each, question.condition) for each in token.conditions
            )
        case "opportunity":
            return not token.health.dead
    return True


def _tidy(play: Play) -> None:
    if moot := [question for question in play.map.questions.values() if not is_open(play.referee, question)]:
        play.remove(*moot)
    asked = {question.area for question in play.map.questions.values()}
    if spent := [area for area in play.map.areas.values() if not area.stays and area.id not in asked]:
        play.remove(*spent)
