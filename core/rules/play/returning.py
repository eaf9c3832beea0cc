"""Putting a token back: where its move was cut short, or into play."""

from dataclasses import replace
from itertools import pairwise
from math import dist

from masume.core.model.message import Phrase
from masume.core.model.tokens import Token
from masume.core.placement.movement import reachable
from masume.core.rules.play.budget import budget, is_spending, victims
from masume.core.rules.play.carrying import drag, relocate
from masume.core.rules.play.falling import fall
from masume.core.rules.play.state import Play

CUT_SHORT = Phrase("move.cut-short", "{who:token} gets no further than {to:square}")
COMES_BACK = Phrase("move.comes-back", "{who:token} comes out at {to:square}, the nearest free place")

_NEARBY = 12


def cut_short(play: Play, name: str) -> None:
    """It has lost speed to an attack that its move provoked, so it never got as far as it seemed to.

    Any further move that the route took is given back.
    """
    token, referee = play.token(name), play.referee
    trail, struck_at = token.spent.trail, token.spent.struck_at
    places = [(x, y) for x, y, _spent in trail]
    if struck_at not in places or places[-1] != token.at or not is_spending(play.map, token):
        return
    struck = places.index(struck_at)
    # The count starts again with each move. The step that provoked the attack is of the one under way.
    afresh = [n for n, (one, next_) in enumerate(pairwise(trail), 1) if next_[2] <= one[2] and n > struck + 1]
    actions = token.spent.actions[: len(token.spent.actions) - 2 * len(afresh)]
    spent = replace(token.spent, actions=actions, movement=0, trail=(), struck_at=None)
    allowed, travel = budget(referee, replace(token, spent=spent)).paid, referee.travel(token)
    reached = [n for n in range(min(afresh, default=len(trail))) if n <= struck or trail[n][2] <= allowed]
    stop = next((n for n in reversed(reached) if not travel.occupant(places[n])), 0)
    if stop == len(trail) - 1:
        return
    play.change(name, spent=replace(spent, movement=trail[stop][2]))
    unreached = set(places[stop:]) - {struck_at}
    asked = play.map.questions.values()
    play.remove(*(q for q in asked if q.kind == "opportunity" and q.token == name and q.at in unreached))
    play.log(CUT_SHORT(who=relocate(play, name, places[stop]), to=places[stop]))
    for victim in victims(play.referee, play.token(name)):
        drag(play, token, victim, places[: stop + 1])


def come_back(play: Play, name: str, from_inside: bool) -> None:
    """It takes up space again: where it was or, if that is taken, in the nearest free place.

    One that comes out of a creature in the air falls.
    """
    token = play.token(name)
    if _is_in_a_body(play, token):
        travel = play.referee.travel(token)
        on_foot = reachable(play.referee.travel(replace(token, conditions=())), _NEARBY)
        around = filter(travel.fits, token.footprint.grown(_NEARBY).clip(play.map.bounds).squares())
        nearest = sorted({*on_foot, *around}, key=lambda at: (at not in on_foot, dist(at, token.at), at))
        if at := next((at for at in nearest if not _is_in_a_body(play, replace(token, at=at))), None):
            play.log(COMES_BACK(who=relocate(play, name, at), to=at))
    if from_inside and token.elevation > 0 and token.mode != "fly":
        fall(play, name, token.elevation)


def _is_in_a_body(play: Play, token: Token) -> bool:
    others = play.referee.board.overlaps(token.span).get(token.at, ())
    return any(other.id not in (token.id, token.mount) and other.mount != token.id for other in others)
