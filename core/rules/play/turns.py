"""Turns and rounds, the end of a fight, and rests."""

from collections.abc import Sequence
from dataclasses import replace

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.fight import Fight, Place
from masume.core.model.message import Phrase
from masume.core.model.sheet import Spent
from masume.core.rules.play.damage import offer
from masume.core.rules.play.expiry import run_down, turn_ends, turn_starts
from masume.core.rules.play.order import change_place, members, move_place, places
from masume.core.rules.play.state import Play

ROUND = Phrase("fight.round", "Round {round}")
TURN = Phrase("fight.turn", "{who:token} starts a turn")
SURPRISED = Phrase("fight.surprised", "Surprised: no move or action, and no reaction until this turn ends")
DELAYS = Phrase("fight.delays", "{who:token} delays")
STEPS_IN = Phrase("fight.steps-in", "{who:token} steps in")
ENDS = Phrase("fight.ends", "The fight ends")
SHORT_REST = Phrase("fight.short-rest", "A short rest")
LONG_REST = Phrase("fight.long-rest", "A long rest")

_OUTLASTS_A_FIGHT = ("never", "concentration")


def _fight(play: Play) -> Fight:
    if play.map.fight is None:
        raise Refusal(_("No fight is under way."))
    return play.map.fight


def end_turn(play: Play) -> None:
    """Also begins the first round. No open question holds it up."""
    if not any(members(play.map, place) for place in places(play)):
        raise Refusal(_("Nobody is left in the fight."))
    play.remove(*(question for question in play.map.questions.values() if question.kind == "miss"))
    if current := _fight(play).current:
        _finish(play, current)
    _advance(play)


def _advance(play: Play) -> None:
    while True:
        fight = _fight(play)
        index = fight.order.index(fight.current) + 1 if fight.current else len(fight.order)
        if index == len(fight.order):
            _new_round(play)
        place = places(play)[index % len(fight.order)]
        play.map = replace(play.map, fight=replace(_fight(play), active=place.id))
        if place.delayed:
            _finish(play, place)
        if place.delayed or not place.begun:
            _begin(play, place)
        if members(play.map, place):
            return
        _finish(play, place)


def _new_round(play: Play) -> None:
    fight = _fight(play)

    def outsider(name: str | None) -> bool:
        """Whatever counts the turns of a token that has none counts rounds."""
        return name is None or fight.place_of(name) is None

    turn_ends(play, outsider)
    play.map = replace(play.map, fight=replace(fight, round=fight.round + 1))
    play.log(ROUND(round=fight.round + 1))
    turn_starts(play, outsider)


def _begin(play: Play, place: Place) -> None:
    change_place(play, place.id, begun=True)
    surprised = any(each.id == place.id and each.surprised for each in places(play))
    for token in members(play.map, place):
        play.change(token.id, spent=Spent(actions=tuple(play.referee.rules.actions) if surprised else ()))
        play.log(TURN(who=token), *[SURPRISED()] * surprised)
    turn_starts(play, place.tokens.__contains__)
    for token in members(play.map, place):
        for condition in token.conditions if play.automates("reminders") else ():
            if condition.ongoing:
                offer(play, token=token.id, damage=(condition.ongoing,), cause="ongoing", condition=condition)
        play.engine.start_turn(play, token)


def _finish(play: Play, place: Place) -> None:
    change_place(play, place.id, begun=False, delayed=False, surprised=False)
    turn_ends(play, place.tokens.__contains__)
    for token in members(play.map, place):
        if place.surprised:
            play.change(token.id, spent=Spent())
        for condition in token.conditions if play.automates("reminders") else ():
            if (end := condition.end).kind == "save":
                play.ask("save", token=token.id, ability=end.ability, dc=end.dc, condition=condition)


def delay(play: Play) -> None:
    """The turn waits. If it is not taken before it comes round again, it is lost."""
    if current := _fight(play).current:
        change_place(play, current.id, delayed=True)
        for token in members(play.map, current):
            play.log(DELAYS(who=token))
        _advance(play)


def step_in(play: Play, place_id: str) -> None:
    """A delayed turn is taken now, ahead of the one that was starting, and keeps that place."""
    fight = _fight(play)
    move_place(play, place_id, fight.active)
    change_place(play, place_id, delayed=False)
    play.map = replace(play.map, fight=replace(_fight(play), active=place_id))
    for token in members(play.map, next(place for place in fight.order if place.id == place_id)):
        play.log(STEPS_IN(who=token))


def end_fight(play: Play) -> None:
    play.map = replace(play.map, fight=None)
    play.log(ENDS())
    play.remove(
        *(question for question in play.map.questions.values() if question.kind in ("miss", "opportunity"))
    )
    play.put(*(replace(token, spent=Spent()) for token in play.map.tokens.values() if token.spent != Spent()))
    if play.automates("expiry"):
        run_down(play, lambda end: end if end.kind in _OUTLASTS_A_FIGHT else None)


def rest(play: Play, names: Sequence[str], long: bool) -> None:
    if play.map.fight:
        end_fight(play)
    play.log(LONG_REST() if long else SHORT_REST())
    if play.automates("expiry"):
        run_down(play, lambda end: end if end.kind == "never" else None, names)
    for token in map(play.token, names):
        if not token.health.dead:
            held = {each.name for each in play.referee.status(token).having("concentrates")}
            token = play.change(token.id, conditions=tuple(c for c in token.conditions if c.name not in held))
            play.engine.rest(play, token, long)
