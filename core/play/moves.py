"""This module moves tokens: by their own will, by force, or by the GM's hand."""

from collections.abc import Container, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate, pairwise

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.abilities import Moment
from masume.core.model.grid import UNIT
from masume.core.model.layers import MAX_LEVEL
from masume.core.model.message import Message, Phrase
from masume.core.model.sheet import Condition
from masume.core.model.step_result import Walk
from masume.core.model.tokens import SIZES, Token
from masume.core.model.walls import Wall
from masume.core.placement.forced import ForcedMove, shove
from masume.core.placement.movement import Route, RouteStep, change_elevation, mode_at, route_along, route_via
from masume.core.placement.openings import flown_to
from masume.core.placement.positions import (
    Position,
    as_told,
    position_of,
    positions_along,
    token_at,
)
from masume.core.placement.step_reasons import HOSTILE, OCCUPIED
from masume.core.placement.travel import Travel, elevation_on
from masume.core.play.budget import budget, is_spending, pay_for_moving, spend_movement, victims
from masume.core.play.conditions import remove_condition
from masume.core.play.context import ActionContext
from masume.core.play.engine import engine_of
from masume.core.play.falling import fall, is_over_void, is_unsupported
from masume.core.play.happening import Happening
from masume.core.play.opportunity import offer_opportunity, provoked, provoked_along
from masume.core.play.relocation import bring_areas_along, carried_by, drag, kept_on_map, relocate
from masume.core.play.trails import struck, with_trail
from masume.core.play.traps import first_trap, spring
from masume.core.play.zones import first_entry
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import RuleSet

MOVES = Phrase("move.moves", "{who:token} moves to {to:square}")
COST = Phrase("move.cost", "{cost:distance} from {start:square}")
ITEM = Phrase("move.item", "{cost:distance} = {count} × {reason:message}")
BOTH = Phrase("move.both", "{first:message}, {second:message}")
OVER = Phrase("move.over", "{cost:distance} more than it had left")
STOPS_SHORT = Phrase("move.stops-short", "{who:token} gets no further")
STOPPED_BY = Phrase("move.stopped-by", "The player was not told why {who:token} stopped: {reason:message}")
EXHAUSTED = Phrase("move.exhausted", "Its movement ran out sooner than the player could know")
PLACED = Phrase("move.placed", "{who:token} is placed at {to:square}")
UNMOVED = Phrase("move.unmoved", "Nothing moves {who:token}: {condition:term}")
ELEVATION = Phrase("move.elevation", "{who:token} is at elevation {level:height}")
REACHES = Phrase("move.reaches-floor", "It is now over {at:square}")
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


def itemise(rules: RuleSet, route: Route) -> list[Message]:
    """Returns one line for each kind of step. Their costs add up to the route's."""
    kinds: dict[str, list[RouteStep]] = {}
    for step in route.steps:
        kinds.setdefault(repr(step.reasons), []).append(step)
    lines, so_far = [], 0.0
    for steps in kinds.values():
        before, so_far = so_far, so_far + sum(step.cost for step in steps)
        reason = reduce(lambda first, second: BOTH(first=first, second=second), steps[0].reasons)
        cost = rules.whole_move(so_far) - rules.whole_move(before)
        lines.append(ITEM(cost=cost, count=len(steps), reason=reason))
    return lines


def _surcharges(route: Route) -> list[Message]:
    """Returns why any step cost more than its length, each reason once."""
    return list({repr(reason): reason for step in route.steps for reason in step.reasons[1:]}.values())


def _trail(referee: Referee, token: Token, route: Route) -> list[tuple[Position, float]]:
    """Returns each place, and the movement spent on getting there.

    Where moves take actions, each counts afresh.
    """
    left, trail = budget(referee, token), []
    for at, cost in zip(
        route.positions, accumulate((step.cost for step in route.steps), initial=0.0), strict=True
    ):
        further = len(left.needs(cost)) if referee.rules.moves_take_actions else 0
        trail.append((at, cost - left.paid - left.move * (further - 1) if further else left.spent + cost))
    return trail


def move(context: ActionContext, token_id: str, route: Route, cleared: bool = False) -> None:
    """Moves a token along a route that has no `stop`. Going further than it may is logged, never refused.

    A move that is `cleared` has had any roll that the rule set wanted first. A trap ends it early.
    """
    token = context.token(token_id)
    if outer := context.referee.swallower(token):
        raise Refusal(
            _("{name} is inside {other}, and goes only where that goes.").format(
                name=token.label, other=outer.label
            ),
            "swallowed",
        )
    if not cleared and engine_of(context.referee.rules).holds_up_move(context, token, route):
        return
    if not (sprung := first_trap(context.referee, token, route.positions, route.span)):
        _follow(context, token.id, route)
        return
    to_the_trap = shortened_route(context.referee, token, route, sprung.steps)
    if to_the_trap.steps:
        _follow(context, token.id, to_the_trap)
    on_it = len(to_the_trap.steps) == sprung.steps
    spring(context, token_id, sprung, route.end if on_it else None)


def move_as_planned(
    context: ActionContext, token_id: str, planned: Route, may_dash: bool, seen: Container[str]
) -> None:
    """Walks a route that a player has planned on their copy of the map, as far as the true map allows.

    It stops before any stranger that is not among the `seen` tokens, even one that it could have pushed past.
    Only the GM is told what cut it short. The route must have the true floors.
    """
    referee, token = context.referee, context.token(token_id)
    left = budget(referee, token, planned)
    travel = referee.travel(token, drops=any(step.fall for step in planned.steps), spent=left.spent)
    if planned.squeezing:
        travel = travel.squeezed() or travel
    route = _up_to_the_unseen(travel, route_along(travel, planned.positions), seen)
    if is_spending(context.map, token):
        count = steps_within(route, left.with_dash if may_dash else left.left)
    else:
        count = len(route.steps) if left.move else 0
    reason = EXHAUSTED() if count < len(route.steps) else route.stop
    if not reason and (other := travel.on(route.end.floor).occupant(route.end.at)):
        reason = OCCUPIED(who=other)
    if reason:
        route = shortened_route(referee, token, replace(route, stop=None), count)
    if route.steps:
        move(context, token_id, route)
    # One that a trap or a roll has held up never came to the obstacle.
    if reason and position_of(context.token(token_id)) == route.end:
        context.log(STOPS_SHORT(who=token))
        context.log(STOPPED_BY(who=token, reason=reason, secret=True))


def _up_to_the_unseen(travel: Travel, route: Route, seen: Container[str]) -> Route:
    for count, (at, to) in enumerate(pairwise(route.positions)):
        there = travel.on(to.floor)
        for other in there.met(at.at, to.at) if at.floor == to.floor else there.met_on_arrival(to.at):
            if other.id not in seen and other.side != travel.token.side:
                return replace(route, steps=route.steps[:count], stop=HOSTILE(who=other))
    return route


def steps_within(route: Route, points: float) -> int:
    """Returns how many of a route's steps so many movement points pay for."""
    return sum(total <= points for total in accumulate(step.cost for step in route.steps))


def _follow(context: ActionContext, token_id: str, route: Route) -> None:
    token, cost, rules = context.token(token_id), route.cost or 0, context.referee.rules
    details = [
        COST(cost=rules.whole_move(cost), start=token.at),
        *_surcharges(route),
        *engine_of(context.referee.rules).route_notes(context.referee, token, route),
    ]
    if is_spending(context.map, token) and cost > (most := budget(context.referee, token, route).with_dash):
        details.append(OVER(cost=rules.whole_move(cost) - rules.whole_move(most)))
    chances, held = provoked(context.referee, token, route.positions, cost), victims(context.referee, token)
    entry = first_entry(context.referee, token, route.positions)
    trail = _trail(context.referee, token, route) if chances or entry else []
    details += pay_for_moving(context, token_id, cost, route)
    for foe, at in chances:
        offer_opportunity(context, foe, token_id, at)
    if is_spending(context.map, token):
        spent = struck(with_trail(context.token(token_id).spent, trail), entry)
        if not spent.came_from:
            spent = replace(spent, came_from=token.at, came_from_floor=token.floor)
        context.change(token_id, spent=spent)
    spend_movement(context, token_id, route.exact)
    # A GM who is still setting an ambush up must not spring it by moving its members about.
    if context.map.fight or token.side == "party":
        context.queue_trigger(token_id, "moved")
    floors = tuple(place.floor for place in route.positions) if context.map.floors else ()
    context.walks.append(Walk(context.map, token_id, tuple(route.path), floors))
    mover = context.change(context.referee.mover(token).id, squeezing=route.squeezing).id
    relocate(context, mover, route.end)
    context.log(MOVES(who=token, to=as_told(route.end, token.floor)), *details)
    if context.map.fight or token.side == "party":
        _note_move(context, token_id, route.positions, "moved", "entered")
    context.change(mover, squeezing=arrived(context.referee, context.token(mover), route).squeezing)
    for victim in held:
        drag(context, token, victim, route.positions)
    for step in route.steps:
        if step.fall:
            fall(context, mover, step.fall)


def _note_move(context: ActionContext, token_id: str, path: Sequence[Position], *moments: Moment) -> None:
    for moment in moments:
        context.happenings.append(
            Happening(moment, token_id, path=tuple(path), line=context.cause, chain=context.chain)
        )


def arrived(referee: Referee, token: Token, route: Route) -> Token:
    """Returns the token at the end of a route. It stops squeezing if it has come out where there is room."""
    elevation = elevation_on(referee.map_index, token, route.end.floor) if token.mode == "fly" else 0
    token = replace(token_at(token, route.end), squeezing=route.squeezing, elevation=elevation)
    if token.squeezing:
        travel = referee.travel(token)
        return replace(token, squeezing=not travel.fits(token.at) or bool(travel.crowded_by(token.at)))
    return token


def place(
    context: ActionContext, token_ids: Sequence[str], dx: int, dy: int, floor: int | None = None
) -> None:
    """The GM's hand spends nothing and obeys no rule, but the party springs a trap that it lands on."""
    carried = {rider.id for token_id in token_ids for rider in carried_by(context, token_id)}
    for token_id in (token_id for token_id in token_ids if token_id not in carried):
        start = position_of(context.token(token_id))
        goal = Position(
            *kept_on_map(context, context.token(token_id), dx, dy), start.floor if floor is None else floor
        )
        token = relocate(context, token_id, goal, aloft=True)
        context.log(PLACED(who=token, to=as_told(goal, start.floor)))
        sprung = first_trap(context.referee, token, [start, goal], token.span)
        if sprung and token.side == "party" and not token.elevation:
            spring(context, token_id, sprung)


def force(
    context: ActionContext, token_id: str, how: str, forced: ForcedMove, floor: int | None = None
) -> None:
    """Moves a token by force, which provokes nothing and spends nothing. `how` is a key of `FORCED`.

    Only a teleport can go to another `floor`.
    """
    if stopped := context.referee.status(context.token(token_id)).having("timeless"):
        context.log(UNMOVED(who=context.token(token_id), condition=stopped[0].cause))
        return
    token = context.token(token_id)
    start = position_of(token)
    path = positions_along(forced.path, token.floor if floor is None else floor)
    path = [start, *path] if how == "teleport" else path
    sprung = first_trap(context.referee, token, path, token.span)
    if sprung and sprung.steps < len(path) - 1:
        path = path[: sprung.steps + 1]
        forced = ForcedMove([place.at for place in path])
    moved = len(forced.path) > 1 or path[-1] != start
    if moved:
        _note_move(context, token_id, path, "entered")
        token = relocate(context, token_id, path[-1])
    context.log(FORCED[how](who=token, to=as_told(path[-1], start.floor)), *filter(None, [forced.stop]))
    if forced.fall or forced.void or (moved and token.mode != "fly" and is_over_void(context.referee, token)):
        fall(context, token_id, forced.fall, forced.void)
    if (landed := context.token(token_id)).floor != token.floor:
        way_down = [path[-1], position_of(landed)]
        _note_move(context, token_id, way_down, "entered")
        sprung = sprung or first_trap(context.referee, landed, way_down, landed.span)
    if sprung:
        spring(context, token_id, sprung)


def push_or_pull(context: ActionContext, token_id: str, source: str, squares: int, how: str) -> None:
    way = shove(
        context.referee.map_index,
        context.token(token_id),
        context.token(source).footprint,
        squares,
        how == "pull",
    )
    force(context, token_id, how, way)


def set_elevation(context: ActionContext, token_id: str, elevation: int) -> None:
    """A flyer rises or sinks, or a climber stops part of the way up a cliff. One that can fly takes off.

    A flyer that passes through an opening comes to the floor beyond it.
    """
    token, elevation = context.token(token_id), max(-MAX_LEVEL, min(MAX_LEVEL, elevation))
    token = context.change(token_id, mode=mode_at(token, elevation))
    index = context.referee.map_index
    if not (reached := flown_to(index, token, elevation)):
        raise Refusal(_("The floor above is in the way."), "blocked")
    step = change_elevation(context.referee.travel(token), elevation)
    way = 1 if elevation > token.elevation else -1
    passed = filter(
        None, (flown_to(index, token, level) for level in range(token.elevation, elevation + way, way))
    )
    heights = [replace(token, floor=floor, elevation=level) for floor, level in passed]
    floor, elevation = reached
    for foe, left in provoked_along(context.referee, token, heights, step.cost):
        offer_opportunity(context, foe, token_id, position_of(left), left.elevation)
    notes = pay_for_moving(context, token_id, step.cost)
    spend_movement(context, token_id, step.cost)
    lifted = victims(context.referee, token) if token.mode != "walk" else []
    context.put(
        *(
            replace(each, floor=floor, elevation=elevation)
            for each in (context.token(token_id), *carried_by(context, token_id), *lifted)
        )
    )
    if floor != token.floor:
        bring_areas_along(context)
        notes = [REACHES(at=Position(*token.at, floor)), *notes]
    context.log(ELEVATION(who=token, level=elevation), *step.reasons, *notes)


def _standing_cost(referee: Referee, points: float) -> float:
    return points // 1 * engine_of(referee.rules).standing_cost


def stand_up(context: ActionContext, token_id: str, condition: Condition) -> None:
    """Standing without the movement for it is logged, never refused."""
    token = context.token(token_id)
    status, left = context.referee.status(token), budget(context.referee, token).left
    cost = _standing_cost(context.referee, status.points)
    details = [HALTED() if status.halted else STANDS(cost=cost)]
    if cost > left and not status.halted:
        details.append(OVER(cost=cost - left))
    spend_movement(context, token_id, cost)
    remove_condition(context, token_id, condition, *(details if is_spending(context.map, token) else ()))


def possible_mounts(referee: Referee, rider: Token) -> list[Token]:
    """Returns the creatures and carts beside it that are bigger than it is."""
    return [
        token
        for token in referee.map.tokens.values()
        if token.id != rider.id
        and not (token.mount or token.health.dead)
        and (token.vehicle or SIZES.index(token.size) > SIZES.index(rider.size))
        and referee.in_reach(rider, token)
    ]


def mount(context: ActionContext, token_id: str, steed: str | None) -> None:
    """Getting on or off costs what standing up does. One that gets off in the air falls."""
    token = context.token(token_id)
    if steed and steed in {token_id, *(rider.id for rider in carried_by(context, token_id))}:
        raise Refusal(_("It cannot ride what it carries."), "bad-mount")
    spend_movement(context, token_id, _standing_cost(context.referee, context.referee.status(token).points))
    if steed:
        beneath = context.token(steed)
        relocate(
            context, token_id, (*kept_on_map(context, replace(token, at=beneath.at), 0, 0), beneath.floor)
        )
        riders = (context.token(token_id), *carried_by(context, token_id))
        context.put(*(replace(each, elevation=beneath.elevation) for each in riders))
        context.log(MOUNTS(who=context.change(token_id, mount=steed), mount=beneath))
        return
    travel, ridden = (
        context.referee.travel(replace(token, mount=None)),
        context.map.tokens.get(token.mount or "", token),
    )
    around = sorted(
        ridden.footprint.grown(token.span).squares(),
        key=lambda at: abs(at[0] - token.at[0]) + abs(at[1] - token.at[1]),
    )
    free = (
        at for at in around if context.map.bounds.holds(at) and travel.fits(at) and not travel.crowded_by(at)
    )
    clear = (
        at for at in free if not context.referee.is_walled_off(ridden, replace(token, at=at, mount=None))
    )
    context.log(DISMOUNTS(who=relocate(context, token_id, next(clear, token.at), aloft=True)))
    if is_unsupported(context.referee, context.token(token_id)):
        fall(context, token_id, token.elevation)


def swing(context: ActionContext, wall: Wall, floor: int = 0) -> None:
    """Opens a door or a window, unlocking it, or closes it."""
    context.put_on(floor, replace(wall, open=not wall.open, locked=False))
    (x0, y0), (x1, y1) = wall.points[0], wall.points[-1]
    middle = Position((x0 + x1) // (2 * UNIT), (y0 + y1) // (2 * UNIT), floor)
    at = middle if context.map.floors else middle.at
    context.log((CLOSES if wall.open else OPENS)(kind=wall.kind, at=at, secret=wall.kind == "secret-door"))


def shortened_route(referee: Referee, token: Token, route: Route, count: int) -> Route:
    """The route keeps its first `count` steps, or fewer if those would end in another creature's square."""
    travel = referee.travel(
        token, drops=any(step.fall for step in route.steps), spent=budget(referee, token).spent
    )
    if route.squeezing:
        travel = travel.squeezed() or travel
    steps = route.steps[:count]
    while steps and travel.on(steps[-1].floor).occupant(steps[-1].to):
        steps = steps[:-1]
    exact = sum(step.cost for step in steps)
    if steps and referee.map_index.diagonal == "alternating":
        # The steps' costs are rounded, and the half point that is left over counts toward the next move.
        exact = route_via(travel, [step.position for step in steps]).exact
    return replace(route, steps=steps, exact=exact)
