"""Makes a command of a piece of play, and draws the consequences that any change may have."""

from collections.abc import Callable

from masume.core.model.fight import Question
from masume.core.model.map import Map, in_order
from masume.core.model.message import Phrase
from masume.core.model.sheet import Condition, End
from masume.core.model.tokens import Token
from masume.core.rules.attack import reach_ft
from masume.core.rules.engine import engine_of
from masume.core.rules.play.areas import judge_totals
from masume.core.rules.play.conditions import end_concentration, is_same, remove_condition
from masume.core.rules.play.damage import fall, is_over_void
from masume.core.rules.play.events import work_through
from masume.core.rules.play.expiry import run_down
from masume.core.rules.play.health import die, set_hp
from masume.core.rules.play.moves import come_back, cut_short
from masume.core.rules.play.opportunity import can_react
from masume.core.rules.play.state import Play
from masume.core.rules.play.turns import may_step_in, step_in
from masume.core.rules.referee import Referee
from masume.core.rules.status import Status

LET_GO = Phrase("after.let-go", "{who:token} can no longer hold it")
CANNOT_ACT = Phrase("after.cannot-act", "It cannot act")

_MOST_LAPS = 50
"""Consequences have consequences, and house rules could make those go round for ever."""


def command(referee: Referee, act: Callable[[Play], object]) -> Callable[[Map], Map]:
    def run(map_: Map) -> Map:
        play = Play(referee, map_)
        earlier = {
            name: play.referee.status(t)
            for name, t in map_.tokens.items()
            if t.conditions or t.spent.struck_at
        }
        act(play)
        _free_from_the_removed(play, map_)
        before = None
        for _lap in range(_MOST_LAPS):
            if before == (before := len(play.map.log)):
                break
            work_through(play)
            afflicted = {name: token for name, token in play.map.tokens.items() if _is_afflicted(token)}
            for token in in_order(afflicted):
                _consequences(play, token.id)
            if play.automates("concentration"):
                run_down(play, lambda end: end if _is_sustained(play, end) else None)
            for name in [name for name in earlier if name in play.map.tokens]:
                earlier[name] = _since(play, earlier[name])
        _tidy(play)
        return play.map

    return run


def _since(play: Play, was: Status) -> Status:
    """Draws the consequences of a status having changed, and gives the one that it has now."""
    name = was.token.id
    now = play.referee.status(play.token(name))
    if now.points < was.points and now.token.spent.struck_at:
        cut_short(play, name)
    if was.unplaced and not now.unplaced:
        come_back(play, name)
    place = play.map.fight and play.map.fight.place_of(name)
    if was.having("timeless") and place and not place.delayed and may_step_in(play.referee, place):
        step_in(play, place.id)
    holders = (play.map.tokens.get(source) for source in was.sources("held-by-source"))
    dropped = any(not holder or holder.mode == "fly" for holder in holders) and not now.having(
        "held-by-source"
    )
    if dropped and not now.flying and (now.token.elevation > 0 or is_over_void(play.referee, now.token)):
        fall(play, name, now.token.elevation)
    return play.referee.status(play.token(name))


def _is_afflicted(token: Token) -> bool:
    return bool(token.conditions or token.health.dead)


def _free_from_the_removed(play: Play, earlier: Map) -> None:
    """Removing a token clears it as a source, which would leave its victim held by nothing for ever."""
    gone = earlier.tokens.keys() - play.map.tokens.keys()
    for token in in_order(earlier.tokens) if gone and play.automates("grapples") else ():
        status = play.referee.status(token)
        for held in (
            status.having("held-by-source") + status.having("inside-source") if token.id not in gone else ()
        ):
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
    _fall_if_grounded(play, token, status)
    if (outer := play.referee.swallower(token)) and (outer.at, outer.elevation) != (
        token.at,
        token.elevation,
    ):
        play.change(
            name,
            at=token.footprint.moved(outer.at[0] - token.at[0], outer.at[1] - token.at[1]).kept_within(
                play.map.bounds
            ),
            elevation=outer.elevation,
        )
    if status.having("timeless"):
        return
    _end_with_sources(play, token)
    play.engine.settle(play, play.token(name))
    gripped = {held.name for held in status.having("held-by-source")}
    for condition in token.conditions:
        holder = play.map.tokens.get(condition.source or "")
        if condition.name in gripped and holder and _loses_hold(play, holder, play.token(name)):
            with play.because(play.latest.get(holder.id)):
                remove_condition(play, name, condition, LET_GO(who=holder))


def _fall_if_grounded(play: Play, token: Token, status: Status) -> None:
    flying = token.mode == "fly"
    holders = (play.map.tokens.get(source) for source in status.sources("held-by-source"))
    borne = (
        token.mount
        or status.unplaced
        or status.having("timeless")
        or any(h and h.mode != "walk" for h in holders)
    )
    grounded = (flying and status.halted and not token.hovers) or status.having("falls")
    if grounded and not borne and (token.elevation > 0 or (flying and is_over_void(play.referee, token))):
        for held in status.having("falls-instead") if play.automates("falling") else ():
            remove_condition(play, token.id, Condition(held.name, next(iter(held.sources), None)))
        fall(play, token.id, token.elevation)


def _end_with_sources(play: Play, token: Token) -> None:
    for condition in token.conditions if play.automates("expiry") else ():
        rule, source = (
            play.referee.rules.conditions.get(condition.name),
            play.map.tokens.get(condition.source or ""),
        )
        if rule and rule.ends_with_source and source:
            states = {*play.referee.status(source).conditions, *["dead"] * source.health.dead}
            if states.intersection(rule.ends_with_source):
                with play.because(play.latest.get(source.id)):
                    remove_condition(play, token.id, condition, LET_GO(who=source))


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
    if question.kind == "prompt":
        return question.result is not None
    if question.kind == "check":
        known = all(each.token in map_.tokens for each in question.throws)
        return bool(question.throws and known and referee.rules.checks)
    if question.kind == "area":
        return question.area in map_.areas and all(each.token in map_.tokens for each in question.caught)
    if not question.token or (question.kind in ("attack", "miss", "opportunity") and not question.other):
        return False
    token = map_.tokens[question.token]
    match question.kind:
        case "death-save":
            return engine_of(referee.rules).is_dying(referee, token)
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
