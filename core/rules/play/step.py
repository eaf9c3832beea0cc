"""Makes a command of a piece of play, and draws the consequences that any change may have."""

from collections.abc import Callable

from masume.core.model.fight import Question
from masume.core.model.map import Map, in_order
from masume.core.model.message import Phrase
from masume.core.model.sheet import Condition, End
from masume.core.model.tokens import Token
from masume.core.rules.attack import reach_ft
from masume.core.rules.play.areas import judge_totals
from masume.core.rules.play.conditions import end_concentration, is_same, remove_condition
from masume.core.rules.play.damage import fall, is_over_void
from masume.core.rules.play.expiry import run_down
from masume.core.rules.play.health import die, set_hp
from masume.core.rules.play.moves import can_react
from masume.core.rules.play.state import Play
from masume.core.rules.referee import Referee

LET_GO = Phrase("after.let-go", "{who:token} can no longer hold it")
CANNOT_ACT = Phrase("after.cannot-act", "It cannot act")


def command(referee: Referee, act: Callable[[Play], object]) -> Callable[[Map], Map]:
    def run(map_: Map) -> Map:
        play = Play(referee, map_)
        act(play)
        _free_from_the_removed(play, map_)
        before = None
        while before != len(play.map.log):
            before = len(play.map.log)
            afflicted = {name: token for name, token in play.map.tokens.items() if _is_afflicted(token)}
            for token in in_order(afflicted):
                _consequences(play, token.id)
            if play.automates("concentration"):
                run_down(play, lambda end: end if _is_sustained(play, end) else None)
        _tidy(play)
        return play.map

    return run


def _is_afflicted(token: Token) -> bool:
    return bool(token.conditions or token.health.dead)


def _free_from_the_removed(play: Play, earlier: Map) -> None:
    """Removing a token clears it as a source, which would leave its victim held by nothing for ever."""
    gone = earlier.tokens.keys() - play.map.tokens.keys()
    for token in in_order(earlier.tokens) if gone and play.automates("grapples") else ():
        for held in play.referee.status(token).having("held-by-source") if token.id not in gone else ():
            for source in sorted(gone.intersection(held.sources)):
                remove_condition(play, token.id, Condition(held.name), LET_GO(who=earlier.tokens[source]))


def _consequences(play: Play, name: str) -> None:
    token = play.token(name)
    status = play.referee.status(token)
    with play.because(play.latest.get(name)):
        if status.dead and not token.health.dead and play.automates("dying"):
            die(play, name)
        if not status.can_act and play.automates("concentration"):
            end_concentration(play, name, CANNOT_ACT())
        if status.having("half-max-hp") and status.max_hp and (token.health.hp or 0) > status.max_hp:
            set_hp(play, name, status.max_hp)
    flying = token.mode == "fly"
    grounded = (flying and status.halted and not token.hovers) or status.having("falls")
    if (
        grounded
        and not token.mount
        and (token.elevation > 0 or (flying and is_over_void(play.referee, token)))
    ):
        fall(play, name, token.elevation)
    gripped = {held.name for held in status.having("held-by-source")}
    for condition in token.conditions:
        holder = play.map.tokens.get(condition.source or "")
        if condition.name in gripped and holder and _loses_hold(play, holder, play.token(name)):
            with play.because(play.latest.get(holder.id)):
                remove_condition(play, name, condition, LET_GO(who=holder))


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
    if question.line and question.line in map_.log and map_.log[question.line].reversed:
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
        case "opportunity" if question.other:
            return not token.health.dead and can_react(referee, map_.tokens[question.other])
    return True


def _tidy(play: Play) -> None:
    if moot := [question for question in play.map.questions.values() if not is_open(play.referee, question)]:
        play.remove(*moot)
    for question in play.map.questions.values():
        judge_totals(play, question)
    asked = {question.area for question in play.map.questions.values()}
    if spent := [area for area in play.map.areas.values() if not area.stays and area.id not in asked]:
        play.remove(*spent)
