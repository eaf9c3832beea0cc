"""Routes and range. networkx is imported by the first search, since it is slow to load."""

from dataclasses import dataclass
from itertools import pairwise

from masume.core.model.grid import Square
from masume.core.model.message import Message, Phrase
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

_FIRST_LOOK = 1500
_SEALED_ROOM = 400


@dataclass(frozen=True)
class Step:
    to: Square
    cost: float
    reasons: tuple[Message, ...]


@dataclass(frozen=True)
class Route:
    """The cheapest way somewhere. If there is none, `stop` says why and the steps go as near as they can."""

    start: Square
    steps: tuple[Step, ...] = ()
    span: int = 1
    squeezing: bool = False
    stop: Message | None = None
    barred: Square | None = None
    """Where the failing step would lead."""

    @property
    def cost(self) -> float | None:
        """In movement points."""
        return None if self.stop else sum(step.cost for step in self.steps)

    @property
    def path(self) -> list[Square]:
        """Every place, the start included."""
        return [self.start, *(step.to for step in self.steps)]


def reachable(travel: Travel, points: float) -> dict[Square, float]:
    """Each place where it can end one move of this many points, and the cost."""
    from masume.core.placement.graph import Search

    half_points = int(points) * 2 + 1 if travel.board.diagonal == "alternating" else int(points * 2)
    prices = Search(travel).within(half_points if points > 0 else 0)
    return {at: travel.points(price) for at, price in prices.items() if not travel.occupant(at)}


def route(travel: Travel, goal: Square, limit: int | None = None) -> Route:
    """`limit` bounds the squares looked at; a search that runs into it says "too far"."""
    from masume.core.placement.graph import Search, TooFar, is_sealed

    if not travel.starts:
        return _itemised(travel, [travel.token.at], NO_ROOM())
    here = min(travel.starts, key=lambda start: _apart(start, goal))
    if goal in travel.starts:
        return _itemised(travel, [goal])
    # A token that the GM put on barred ground may keep a part of its footprint there.
    leaving_bad_ground = not travel.fits(here) and travel.footprint(goal).overlaps(travel.footprint(here))
    on_map = travel.board.map.bounds.encloses(travel.footprint(goal))
    if (reason := footing_reason(travel, goal)) and not (leaving_bad_ground and on_map):
        return _itemised(travel, [here], reason, goal)
    if other := travel.occupant(goal):
        return _itemised(travel, [here], OCCUPIED(who=other), goal)
    search = Search(travel, min(_FIRST_LOOK, limit or _FIRST_LOOK))
    try:
        path = search.path_to(goal)
    except TooFar:
        path = None
        if not is_sealed(travel, goal, _SEALED_ROOM):
            search = Search(travel, limit)
            try:
                path = search.path_to(goal)
            except TooFar:
                return _itemised(travel, [here], TOO_FAR(), goal)
    if path:
        return _itemised(travel, path)
    nearest = min(search.visited, key=lambda at: (_apart(at, goal), _apart(at, here)))
    toward = tuple((b > a) - (b < a) for a, b in zip(nearest, goal, strict=True))
    direction = DIRECTIONS.index(toward)
    barred = (nearest[0] + toward[0], nearest[1] + toward[1])
    approach = Search(travel).path_to(nearest) or [here]
    return _itemised(travel, approach, bar_reason(travel, nearest, direction) or SEALED(), barred)


def change_elevation(travel: Travel, elevation: int) -> Step:
    """Flying up or down, or climbing part of a cliff, without leaving the square."""
    rise = elevation - travel.token.elevation
    return Step(travel.token.at, travel.climb(rise) / 2, (rise_reason(travel, rise),))


def _apart(one: Square, other: Square) -> int:
    return (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2


def _itemised(
    travel: Travel, path: list[Square], stop: Message | None = None, barred: Square | None = None
) -> Route:
    steps, total = [], 0
    for at, to in pairwise(path):
        direction, price = next(step[1:] for step in travel.steps_from(at) if step[0] == to)
        cost = travel.points(total + price) - travel.points(total)
        steps.append(Step(to, cost, price_reasons(travel, at, direction)))
        total += price
    return Route(path[0], tuple(steps), travel.mover.span, travel.mover.squeezing, stop, barred)
