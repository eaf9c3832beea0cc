"""This module finds routes and range."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from masume.core.model.grid import Square
from masume.core.model.message import Message, Phrase
from masume.core.model.tokens import Mode, Token
from masume.core.placement.crossings import Crossing, Crossings
from masume.core.placement.graph import Search, TooFar, is_sealed, within
from masume.core.placement.openings import floor_beneath
from masume.core.placement.positions import Position, Waypoint, position_of, positions_along
from masume.core.placement.step_reasons import (
    OCCUPIED,
    bar_reason,
    footing_reason,
    price_reasons,
    rise_reason,
)
from masume.core.placement.steps import DIRECTIONS
from masume.core.placement.travel import Travel

TOO_FAR = Phrase("stop.too-far", "Too far to work out a route")
NO_ROOM = Phrase("stop.no-room", "It has no room here to stop squeezing")
SEALED = Phrase("stop.sealed", "No route leads there")

_FIRST_LOOK = 2500
"""Most routes are found within this many squares, and so never pay for asking whether the goal is sealed."""
_TOWARD_SEALED = 1000
"""Of those, the squares in which the nearest approach to a sealed goal is sought."""
_SEALED_ROOM = 400


@dataclass(frozen=True)
class RouteStep:
    """A route's step leads to the next square, at a cost in movement points and for these reasons."""

    to: Square
    cost: float
    reasons: tuple[Message, ...]
    fall: int = 0
    """The levels that it falls on this step."""
    floor: int = 0

    @property
    def position(self) -> Position:
        return Position(*self.to, self.floor)


@dataclass(frozen=True)
class Route:
    """A route is the cheapest way somewhere. If there is none, it goes as near as it can and has a `stop`."""

    start: Square
    steps: tuple[RouteStep, ...] = ()
    span: int = 1
    squeezing: bool = False
    stop: Message | None = None
    barred: Square | None = None
    """Where the failing step would lead."""
    exact: float = 0
    """The unrounded points of the steps, to add to `Traveller.spent`."""
    floor: int = 0
    """The floor of `start`."""
    barred_floor: int = 0

    @property
    def cost(self) -> float | None:
        """Returns the cost in movement points, or None if the route is stopped."""
        return None if self.stop else sum(step.cost for step in self.steps)

    @property
    def path(self) -> list[Square]:
        """Returns every place, the start included."""
        return [self.start, *(step.to for step in self.steps)]

    @property
    def positions(self) -> list[Position]:
        """Returns the path with its floors. Stairs lead to the same square of another floor."""
        return [Position(*self.start, self.floor), *(step.position for step in self.steps)]

    @property
    def end(self) -> Position:
        return self.steps[-1].position if self.steps else Position(*self.start, self.floor)


class _Leg(NamedTuple):
    path: list[Position]
    stop: Message | None = None
    barred: Position | None = None


def _crossings_of(travel: Travel) -> Crossings | None:
    return Crossings(travel, travel.map_index.stack) if travel.map_index.stack else None


def reachable(travel: Travel, points: float) -> dict[Square, float]:
    """Returns each place on its own floor where it can end a move with this many points, and the cost."""
    return reachable_by_floor(travel, points)[travel.floor]


def reachable_by_floor(travel: Travel, points: float) -> dict[int, dict[Square, float]]:
    """Returns the same for its own floor and each other that it gets to."""
    alternating = travel.map_index.diagonal == "alternating"
    half_points = int(points) * 2 + 1 - travel.carried if alternating else int(points * 2)
    floors = within(travel, _crossings_of(travel), max(0, half_points))
    for floor, costs in floors.items():
        there = travel.on(floor)
        for at in costs.keys() & there.map_index.overlaps(travel.mover.span).keys():
            if there.occupant(at):
                del costs[at]
    return floors


def reachable_positions(travel: Travel, points: float) -> dict[Position, float]:
    floors = reachable_by_floor(travel, points)
    return {Position(*at, floor): cost for floor, costs in floors.items() for at, cost in costs.items()}


def route(travel: Travel, goal: Waypoint, limit: int | None = None) -> Route:
    """Returns the cheapest route. A search that looks at more than `limit` squares says it is too far."""
    return route_via(travel, [goal], limit)


def route_via(travel: Travel, waypoints: Sequence[Waypoint], limit: int | None = None) -> Route:
    """Returns the route through each waypoint. Only the last must be free. `limit` holds for each leg."""
    start, steps, total = position_of(travel.token), list[RouteStep](), 0
    leg = _Leg([start])
    for number, waypoint in enumerate(positions_along(waypoints, travel.floor), 1):
        crossings, goal = _crossings_of(travel), _landing(travel, waypoint)
        leg = _leg(travel, crossings, goal, limit, ends=number == len(waypoints))
        if number == 1:
            start = leg.path[0]
        for at, to in pairwise(leg.path):
            _to, price, reasons, fall = _step(travel.on(at.floor), crossings, at, to)
            cost = travel.points(total + price) - travel.points(total)
            steps.append(RouteStep(to.at, cost, reasons, fall, to.floor))
            total += price
        if leg.stop:
            break
        travel = travel.on(goal.floor).onward(goal.at, moved=bool(steps))
    mover, end = travel.mover, leg.barred or leg.path[-1]
    barred = leg.barred.at if leg.barred else None
    return Route(
        start.at,
        tuple(steps),
        mover.span,
        mover.squeezing,
        leg.stop,
        barred,
        total / 2,
        start.floor,
        end.floor,
    )


def route_along(travel: Travel, places: Sequence[Position]) -> Route:
    """Returns the route that takes these very steps, with no way round. The first that is barred stops it."""
    crossings, steps, total, stop = _crossings_of(travel), list[RouteStep](), 0, None
    for at, to in pairwise(places):
        if stop := _step_barred(travel.on(at.floor), crossings, at, to):
            break
        _to, price, reasons, fall = _step(travel.on(at.floor), crossings, at, to)
        cost = travel.points(total + price) - travel.points(total)
        steps.append(RouteStep(to.at, cost, reasons, fall, to.floor))
        total += price
    start, mover = places[0], travel.mover
    return Route(
        start.at, tuple(steps), mover.span, mover.squeezing, stop, exact=total / 2, floor=start.floor
    )


def _step_barred(
    travel: Travel, crossings: Crossings | None, start: Position, end: Position
) -> Message | None:
    if crossings and start.floor != end.floor:
        if any(each.to == end for each in crossings.leaving(start)):
            return None
        other = travel.on(end.floor).crowded_by(end.at)
        return OCCUPIED(who=other) if other else SEALED()
    direction = DIRECTIONS.index((end.x - start.x, end.y - start.y))
    if travel.prices_from(start.at)[direction]:
        return None
    return bar_reason(travel, start.at, direction) or SEALED()


def _step(travel: Travel, crossings: Crossings | None, start: Position, end: Position) -> Crossing:
    if crossings and start.floor != end.floor:
        return crossings.cheapest(start, end)
    at, direction = start.at, DIRECTIONS.index((end.x - start.x, end.y - start.y))
    fall = travel.fall(travel.rise(at, end.at))
    return Crossing(end, travel.prices_from(at)[direction], price_reasons(travel, at, direction), fall)


def _landing(travel: Travel, waypoint: Position) -> Position:
    """One who may drop, and is sent to an opening, is sent to the floor beneath it."""
    if not travel.map_index.stack:
        return waypoint._replace(floor=travel.floor)
    if not travel.mover.drops or travel.mover.mode == "fly":
        return waypoint
    floor = floor_beneath(travel.map_index.on(waypoint.floor), travel.footprint(waypoint.at))
    return waypoint if floor is None else waypoint._replace(floor=floor)


def _leg(travel: Travel, crossings: Crossings | None, goal: Position, limit: int | None, ends: bool) -> _Leg:
    if not travel.starts:
        return _Leg([position_of(travel.token)], NO_ROOM())
    here = min((Position(*at, travel.floor) for at in travel.starts), key=lambda start: _apart(start, goal))
    there = travel.on(goal.floor)
    # A token that the GM put on barred ground may keep a part of its footprint there.
    leaving_bad_ground = (
        there is travel
        and not travel.fits(here.at)
        and travel.footprint(goal.at).overlaps(travel.token.footprint)
        and travel.map_index.map.bounds.encloses(travel.footprint(goal.at))
    )
    if goal != here and not leaving_bad_ground and (reason := footing_reason(there, goal.at)):
        return _Leg([here], reason, goal)
    if ends and (other := there.occupant(goal.at)):
        return _Leg([here], OCCUPIED(who=other), goal)
    return _Leg([goal]) if goal == here else _searched(travel, crossings, here, goal, limit)


def _searched(
    travel: Travel, crossings: Crossings | None, here: Position, goal: Position, limit: int | None
) -> _Leg:
    def at_most(squares: int) -> int:
        return squares if limit is None else min(squares, limit)

    search = Search(travel, crossings, at_most(_FIRST_LOOK))
    with suppress(TooFar):
        if path := search.path_to(goal):
            return _Leg(path)
    visited, enough = search.visited, at_most(_TOWARD_SEALED) - 1
    if len(visited) >= enough and is_sealed(travel, crossings, goal, at_most(_SEALED_ROOM)):
        visited = visited[:enough]
    elif len(visited) >= at_most(_FIRST_LOOK) - 1:
        search.allow(limit)
        try:
            if path := search.path_to(goal):
                return _Leg(path)
        except TooFar:
            return _Leg([here], TOO_FAR(), goal)
        visited = search.visited
    on_its_floor = (at for at in visited if at.floor == goal.floor)
    nearest = min(on_its_floor, key=lambda at: (_apart(at, goal), _apart(at, here)), default=here)
    if nearest.floor != goal.floor:
        return _Leg([here], SEALED(), goal)
    dx, dy = ((b > a) - (b < a) for a, b in zip(nearest.at, goal.at, strict=True))
    stop = bar_reason(travel.on(goal.floor), nearest.at, DIRECTIONS.index((dx, dy))) or SEALED()
    barred = Position(nearest.x + dx, nearest.y + dy, goal.floor)
    return _Leg(search.known_path_to(nearest) or [here], stop, barred)


def mode_at(token: Token, elevation: int) -> Mode:
    """Returns a token's mode at an elevation. One with a fly speed that rises is flying, not climbing."""
    return "fly" if token.speed_ft.fly and elevation > max(0, token.elevation) else token.mode


def change_elevation(travel: Travel, elevation: int) -> RouteStep:
    """Returns the step of flying up or down, or climbing part of a cliff, without leaving the square."""
    rise = elevation - travel.token.elevation
    return RouteStep(
        travel.token.at, travel.climb(rise) / 2, (rise_reason(travel, rise),), travel.fall(rise), travel.floor
    )


def _apart(one: Position, other: Position) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2
