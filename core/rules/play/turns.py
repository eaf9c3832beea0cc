"""Turns and rounds, the end of a fight, and rests."""

from collections.abc import Sequence
from dataclasses import replace

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.fight import Place
from masume.core.model.message import Phrase
from masume.core.model.sheet import Spent
from masume.core.rules.play.conditions import end_concentration
from masume.core.rules.play.damage import offer
from masume.core.rules.play.expiry import run_down, turn_ends, turn_starts
from masume.core.rules.play.places import (
    change_fight,
    change_place,
    fight_of,
    members,
    place_named,
    put_before,
)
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


def end_turn(play: Play) -> None:
    """Also begins the first round. No open question holds it up."""
    play.remove(*(question for question in play.map.questions.values() if question.kind == "miss"))
    if current := fight_of(play).current:
        _finish(play, current)
    _advance(play)


def _advance(play: Play) -> None:
    fight = fight_of(play)
    hand_over(play, fight.order.index(fight.current) + 1 if fight.current else len(fight.order))


def hand_over(play: Play, index: int) -> None:
    """The turn goes to the first place with anybody alive in it, from this index on and round again."""
    if not any(members(play.map, place) for place in fight_of(play).order):
        raise Refusal(_("Nobody is left in the fight."))
    while True:
        if index == len(fight_of(play).order):
            _new_round(play)
            index = 0
        place = fight_of(play).order[index]
        change_fight(play, active=place.id)
        if place.delayed:
            _finish(play, place)
        if place.delayed or not place.begun:
            _begin(play, place_named(play, place.id))
        if members(play.map, place):
            return
        _finish(play, place)
        index += 1


def _new_round(play: Play) -> None:
    fight = fight_of(play)

    def outsider(name: str | None) -> bool:
        """Whatever counts the turns of a token that has none counts rounds."""
        return name is None or fight.place_of(name) is None

    turn_ends(play, outsider)
    change_fight(play, round=fight.round + 1)
    play.log(ROUND(round=fight.round + 1))
    turn_starts(play, outsider)


def _begin(play: Play, place: Place) -> None:
    change_place(play, place.id, begun=True)
    stale = (q for q in play.map.questions.values() if q.kind == "opportunity" and q.token in place.tokens)
    play.remove(*stale)
    lost = tuple(play.referee.rules.actions) if place.surprised and play.automates("spending") else ()
    for token in members(play.map, place):
        play.change(token.id, spent=Spent(actions=lost))
        play.log(TURN(who=token), *[SURPRISED()] * place.surprised)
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
                play.remind("save", token=token.id, ability=end.ability, dc=end.dc, condition=condition)


def delay(play: Play) -> None:
    """The turn waits. If it is not taken before it comes round again, it is lost."""
    if current := fight_of(play).current:
        change_place(play, current.id, delayed=True)
        for token in members(play.map, current):
            play.log(DELAYS(who=token))
        _advance(play)


def step_in(play: Play, place_id: str) -> None:
    """A delayed turn is taken now, ahead of the one that was starting, and keeps that place."""
    place = place_named(play, place_id)
    if not place.delayed:
        raise Refusal(_("It has not delayed its turn."))
    put_before(play, place_id, fight_of(play).active)
    change_place(play, place_id, delayed=False)
    change_fight(play, active=place_id)
    for token in members(play.map, place):
        play.log(STEPS_IN(who=token))


def end_fight(play: Play) -> None:
    fight_of(play)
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
    for name in names:
        if not play.token(name).health.dead:
            if play.automates("concentration"):
                end_concentration(play, name)
            play.engine.rest(play, play.token(name), long)
