"""Moving tokens: by their own will, by force, or by the GM's hand."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate
from math import dist

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.grid import UNIT, Square
from masume.core.model.layers import MAX_LEVEL
from masume.core.model.message import Message, Phrase
from masume.core.model.sheet import Condition
from masume.core.model.tokens import SIZES, Token
from masume.core.model.walls import Wall
from masume.core.placement.forced import Forced
from masume.core.placement.movement import Route, Step, change_elevation, reachable
from masume.core.rules.attack import reach_ft
from masume.core.rules.memory import passed_along
from masume.core.rules.play.budget import (
    budget,
    is_spending,
    pay_for_moving,
    spend_movement,
    victims,
)
from masume.core.rules.play.conditions import remove_condition
from masume.core.rules.play.damage import carried_by, fall, is_over_void
from masume.core.rules.play.opportunity import offer_opportunity, provoked, stopping_place
from masume.core.rules.play.state import Play
from masume.core.rules.referee import Referee

MOVES = Phrase("move.moves", "{who:token} moves to {to:square}")
COST = Phrase("move.cost", "{cost:distance} from {start:square}")
ITEM = Phrase("move.item", "{cost:distance} = {count} × {reason:message}")
BOTH = Phrase("move.both", "{first:message}, {second:message}")
OVER = Phrase("move.over", "{cost:distance} more than it had left")
PLACED = Phrase("move.placed", "{who:token} is placed at {to:square}")
DRAGGED = Phrase("move.dragged", "{who:token} is dragged to {to:square}")
CUT_SHORT = Phrase("move.cut-short", "{who:token} gets no further than {to:square}")
COMES_BACK = Phrase("move.comes-back", "{who:token} comes out at {to:square}, the nearest free place")
UNMOVED = Phrase("move.unmoved", "Nothing moves {who:token}: {condition:term}")
ELEVATION = Phrase("move.elevation", "{who:token} is at elevation {level:signed}")
STANDS = Phrase("move.stands", "Standing up: {cost:distance}")
HALTED = Phrase("move.halted", "Its speed is 0")
MOUNTS = Phrase("move.mounts", "{who:token} mounts {mount:token}")
DISMOUNTS = Phrase("move.dismounts", "{who:token} dismounts")
FORCED = {
    "push": Phrase("move.pushed", "{who:token} is pushed to {to:square}"),
    "pull": Phrase("move.pulled", "{who:token} is pulled to {to:square}"),
    "slide": Phrase("move.slid", "{who:token} is slid to {to:square}"),
    "teleport": Phrase("move.teleports", "{who:token} teleports to {to:square}"),
}
OPENS = Phrase("door.opens", "{kind:wall} opens at {at:square}")
CLOSES = Phrase("door.closes", "{kind:wall} closes at {at:square}")

_NEARBY = 12


def itemise(route: Route) -> list[Message]:
    """One line for each kind of step. Their costs add up to the route's."""
    kinds: dict[str, list[Step]] = {}
    for step in route.steps:
        kinds.setdefault(repr(step.reasons), []).append(step)
    return [
        ITEM(
            cost=sum(step.cost for step in steps),
            count=len(steps),
            reason=reduce(lambda first, second: BOTH(first=first, second=second), steps[0].reasons),
        )
        for steps in kinds.values()
    ]


def _relocate(play: Play, name: str, to: Square, aloft: bool = False) -> Token:
    """A mount carries its riders. A rider that goes alone has dismounted.

    Only a flyer keeps its elevation, unless the token is held `aloft`.
    """
    token = play.token(name)
    dx, dy = to[0] - token.at[0], to[1] - token.at[1]
    if not play.map.bounds.encloses(token.footprint.moved(dx, dy)):
        raise Refusal(_("That is off the map"))
    riders, elevation = carried_by(play, name), token.elevation if aloft or token.mode == "fly" else 0
    play.put(*(replace(each, at=_kept_on_map(play, each, dx, dy), elevation=elevation) for each in riders))
    moved = {name, *(rider.id for rider in riders)}
    play.remove(*(each for each in play.map.overrules.values() if moved & {each.viewer, each.target}))
    return play.change(name, at=to, mount=None, elevation=elevation)


def _kept_on_map(play: Play, token: Token, dx: int, dy: int) -> Square:
    return token.footprint.moved(dx, dy).kept_within(play.map.bounds)


def move(play: Play, name: str, route: Route, cleared: bool = False) -> None:
    """Along a route that has no `stop`. Going further than it may is logged, never refused.

    A move that is `cleared` has had any roll that the rule set wanted first.
    """
    token, cost = play.token(name), route.cost or 0
    if not cleared and play.engine.intercepts(play, token, route):
        return
    details = [
        COST(cost=cost, start=token.at),
        *itemise(route),
        *play.engine.route_notes(play.referee, token, route),
    ]
    if is_spending(play.map, token) and cost > (most := budget(play.referee, token).with_dash):
        details.append(OVER(cost=cost - most))
    chances, held = provoked(play.referee, token, route.path, cost), victims(play.referee, token)
    details += pay_for_moving(play, name, cost)
    for foe, at in chances:
        offer_opportunity(play, foe, name, at)
    if is_spending(play.map, token):
        spent = play.token(name).spent
        so_far = accumulate((step.cost for step in route.steps), initial=spent.movement)
        trail = tuple((*at, points) for at, points in zip(route.path, so_far, strict=True)) if chances else ()
        play.change(name, spent=replace(spent, trail=trail, struck_at=None))
    spend_movement(play, name, route.exact)
    play.befall(name, "moved")
    play.map = passed_along(play.referee, name, route.path)
    mover = play.change(play.referee.mover(token).id, squeezing=route.squeezing).id
    _relocate(play, mover, route.path[-1])
    play.log(MOVES(who=token, to=route.path[-1]), *details)
    play.change(mover, squeezing=arrived(play.referee, play.token(mover), route).squeezing)
    for victim in held:
        _drag(play, token, victim, route)
    for step in route.steps:
        if step.fall:
            fall(play, mover, step.fall)


def cut_short(play: Play, name: str) -> None:
    """It has lost speed to an attack that its move provoked, so it never got as far as it seemed to."""
    token = play.token(name)
    if stop := stopping_place(play.referee, token):
        x, y, spent = stop
        play.change(name, spent=replace(token.spent, movement=spent, trail=(), struck_at=None))
        beyond = [
            step[:2]
            for step in token.spent.trail[token.spent.trail.index(stop) :]
            if step[:2] != token.spent.struck_at
        ]
        asked = play.map.questions.values()
        play.remove(*(q for q in asked if q.kind == "opportunity" and q.token == name and q.at in beyond))
        play.log(CUT_SHORT(who=_relocate(play, name, (x, y)), to=(x, y)))


def come_back(play: Play, name: str) -> None:
    """It takes up space again: where it was or, if that is taken, in the nearest free place."""
    token = play.token(name)
    travel = play.referee.travel(token)
    if not _is_in_a_body(play, token):
        return
    on_foot = reachable(play.referee.travel(replace(token, conditions=())), _NEARBY)
    around = (
        at for at in token.footprint.grown(_NEARBY).squares() if play.map.bounds.holds(at) and travel.fits(at)
    )
    for at in sorted({*on_foot, *around}, key=lambda at: (at not in on_foot, dist(at, token.at), at)):
        if not _is_in_a_body(play, replace(token, at=at)):
            play.log(COMES_BACK(who=_relocate(play, name, at), to=at))
            return


def _is_in_a_body(play: Play, token: Token) -> bool:
    return any(other.id != token.id for other in play.referee.board.overlaps(token.span).get(token.at, ()))


def arrived(referee: Referee, token: Token, route: Route) -> Token:
    """The token at the end of a route. It stops squeezing if it has come out where there is room."""
    elevation = token.elevation if token.mode == "fly" else 0
    token = replace(token, at=route.path[-1], squeezing=route.squeezing, elevation=elevation)
    if token.squeezing:
        travel = referee.travel(token)
        return replace(token, squeezing=not travel.fits(token.at) or bool(travel.crowded_by(token.at)))
    return token


def _drag(play: Play, holder: Token, victim: Token, route: Route) -> None:
    """Only if it would be left out of reach: it trails behind, or else keeps to its side."""
    now = play.token(holder.id)
    if play.referee.in_reach(now, victim, reach_ft(now)):
        return
    beside = _kept_on_map(play, victim, now.at[0] - holder.at[0], now.at[1] - holder.at[1])
    aloft = now.mode != "walk"
    travel = play.referee.travel(replace(victim, mode="fly") if now.mode == "fly" else victim)
    for at in (*reversed(route.path[:-1]), beside):
        there = replace(victim, at=at)
        if travel.fits(at) and not travel.occupant(at) and play.referee.in_reach(now, there, reach_ft(now)):
            play.log(DRAGGED(who=_relocate(play, victim.id, at, aloft), to=at))
            return


def place(play: Play, names: Sequence[str], dx: int, dy: int) -> None:
    """By the GM's hand: no rule applies and nothing is spent."""
    carried = {rider.id for name in names for rider in carried_by(play, name)}
    for name in (name for name in names if name not in carried):
        token = _relocate(play, name, _kept_on_map(play, play.token(name), dx, dy), aloft=True)
        play.log(PLACED(who=token, to=token.at))


def force(play: Play, name: str, how: str, forced: Forced) -> None:
    """`how` is a key of `FORCED`. It provokes nothing and spends nothing."""
    if stopped := play.referee.status(play.token(name)).having("timeless"):
        play.log(UNMOVED(who=play.token(name), condition=stopped[0].cause))
        return
    moved = len(forced.path) > 1 or forced.path[-1] != play.token(name).at
    token = _relocate(play, name, forced.path[-1]) if moved else play.token(name)
    play.log(FORCED[how](who=token, to=token.at), *filter(None, [forced.stop]))
    if forced.fall or forced.void or (moved and token.mode != "fly" and is_over_void(play.referee, token)):
        fall(play, name, forced.fall, forced.void)


def set_elevation(play: Play, name: str, elevation: int) -> None:
    """A flyer rising or sinking, or a climber stopping part of the way up a cliff."""
    token, elevation = play.token(name), max(-MAX_LEVEL, min(MAX_LEVEL, elevation))
    step = change_elevation(play.referee.travel(token), elevation)
    notes = pay_for_moving(play, name, step.cost)
    spend_movement(play, name, step.cost)
    lifted = victims(play.referee, token) if token.mode != "walk" else []
    play.put(
        *(replace(each, elevation=elevation) for each in (play.token(name), *carried_by(play, name), *lifted))
    )
    play.log(ELEVATION(who=token, level=elevation), *step.reasons, *notes)


def stand_up(play: Play, name: str, condition: Condition) -> None:
    """Standing without the movement for it is logged, never refused."""
    token = play.token(name)
    status, left = play.referee.status(token), budget(play.referee, token).left
    cost = play.engine.standing_cost(status.points)
    details = [HALTED()] if status.halted else [STANDS(cost=cost), *[OVER(cost=cost - left)] * (cost > left)]
    spend_movement(play, name, cost)
    remove_condition(play, name, condition, *details * is_spending(play.map, token))


def possible_mounts(referee: Referee, rider: Token) -> list[Token]:
    """The creatures and carts beside it that are bigger than it is."""
    return [
        token
        for token in referee.map.tokens.values()
        if token.id != rider.id
        and not (token.mount or token.health.dead)
        and (token.vehicle or SIZES.index(token.size) > SIZES.index(rider.size))
        and referee.in_reach(rider, token)
    ]


def mount(play: Play, name: str, steed: str | None) -> None:
    """Getting on or off costs what standing up does. One that gets off in the air falls."""
    token = play.token(name)
    if steed and steed in {name, *(rider.id for rider in carried_by(play, name))}:
        raise Refusal(_("It cannot ride what it carries."))
    spend_movement(play, name, play.engine.standing_cost(play.referee.status(token).points))
    if steed:
        beneath = play.token(steed)
        play.change(name, elevation=beneath.elevation)
        _relocate(play, name, _kept_on_map(play, replace(token, at=beneath.at), 0, 0), aloft=True)
        play.log(MOUNTS(who=play.change(name, mount=steed), mount=beneath))
        return
    travel, ridden = (
        play.referee.travel(replace(token, mount=None)),
        play.map.tokens.get(token.mount or "", token),
    )
    around = sorted(
        ridden.footprint.grown(token.span).squares(),
        key=lambda at: abs(at[0] - token.at[0]) + abs(at[1] - token.at[1]),
    )
    free = (
        at for at in around if play.map.bounds.holds(at) and travel.fits(at) and not travel.crowded_by(at)
    )
    clear = (at for at in free if play.referee.sight(ridden, replace(token, at=at), "melee").visible)
    play.log(DISMOUNTS(who=_relocate(play, name, next(clear, token.at), aloft=True)))
    if token.elevation > 0 and token.mode != "fly":
        fall(play, name, token.elevation)


def swing(play: Play, wall: Wall) -> None:
    """Open a door or a window, unlocking it, or close it."""
    play.put(replace(wall, open=not wall.open, locked=False))
    (x0, y0), (x1, y1) = wall.points[0], wall.points[-1]
    at = ((x0 + x1) // (2 * UNIT), (y0 + y1) // (2 * UNIT))
    play.log((CLOSES if wall.open else OPENS)(kind=wall.kind, at=at, secret=wall.kind == "secret-door"))
