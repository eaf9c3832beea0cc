"""Finds the ways that tokens glide from one state of the players' copy to the next, on that copy."""

import math
from collections.abc import Collection, Sequence
from itertools import accumulate, pairwise, takewhile

from masume.core.model.floors import floor_view
from masume.core.model.grid import Spot, Square
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.placement.movement import Route
from masume.core.placement.positions import position_of, positions_along
from masume.core.play.preview import Focus, plan_route
from masume.core.rules.referee import Referee
from masume.gui.render.tokens import carrier_of

_MOST_MOVERS = 12
_FURTHEST = 40
_SECONDS_A_SQUARE, _SHORTEST_S, _LONGEST_S = 0.13, 0.22, 1.8


class Glide:
    """A glide is one token's animation along its path."""

    def __init__(self, path: Sequence[Square], end: Square) -> None:
        """Starts a glide to `end`, where the token stands now. A rider's path is its mount's."""
        self.path, self.end = path, end
        self._marks = [0, *accumulate(math.dist(a, b) for a, b in pairwise(path))]
        self.seconds = min(_LONGEST_S, max(_SHORTEST_S, self._marks[-1] * _SECONDS_A_SQUARE))
        self.elapsed = 0.0

    @property
    def offset(self) -> Spot:
        """Returns how far the token is from the end of the path, in squares."""
        eased = (1 - math.cos(math.pi * min(1, self.elapsed / self.seconds))) / 2
        gone, (end_x, end_y) = eased * self._marks[-1], self.path[-1]
        for (a, b), (start, stop) in zip(pairwise(self.path), pairwise(self._marks), strict=True):
            if gone <= stop:
                part = (gone - start) / (stop - start)
                return a[0] + (b[0] - a[0]) * part - end_x, a[1] + (b[1] - a[1]) * part - end_y
        return 0, 0


def glides_between(
    referee: Referee,
    before: Map,
    after: Map,
    planned: Focus,
    jumped: Collection[str] = (),
    shown: Route | None = None,
) -> dict[str, Glide]:
    """Returns each moved token's glide. One that comes into view, or by no known way, simply appears.

    `shown` is the planned route as the board has painted it, which is taken if it leads all the way.
    """
    moved = {
        token_id: (old, token)
        for token_id, token in after.tokens.items()
        if (old := before.tokens.get(token_id)) and old.at != token.at and token_id not in jumped
    }
    if len(moved) > _MOST_MOVERS or before.bounds != after.bounds or len(before.floors) > len(after.floors):
        return {}
    carried = {
        token_id: carrier for token_id, (_old, new) in moved.items() if (carrier := carrier_of(after, new))
    }
    glides = {}
    for token_id, (old, token) in moved.items():
        if token_id in carried or math.dist(old.at, token.at) > _FURTHEST:
            continue
        goal = position_of(token)
        as_planned = planned.token == token_id and positions_along(planned.waypoints, old.floor)[-1:] == [
            goal
        ]
        route = shown if as_planned else None
        if route is None or route.stop:
            # The others that moved stand in nobody's way. The move may have shown the ground that it crossed.
            ground = referee.at(after.with_items([old], (new for _old, new in moved.values())))
            waypoints = planned.waypoints if as_planned else (goal,)
            route = plan_route(ground, old, waypoints, drops=as_planned and planned.drops)
        path = _last_stretch(route)
        if not route.stop and len(path) > 1 and route.end == goal and _witnessed(before, after, token, path):
            glides[token_id] = Glide(path, token.at)
    riders = {
        token_id: glides[carrier.id].path for token_id, carrier in carried.items() if carrier.id in glides
    }
    return glides | {token_id: Glide(path, after.tokens[token_id].at) for token_id, path in riders.items()}


def _last_stretch(route: Route) -> list[Square]:
    """Returns the squares of a route since it last changed floors."""
    backward = takewhile(lambda place: place.floor == route.end.floor, reversed(route.positions))
    return [place.at for place in backward][::-1]


def _witnessed(before: Map, after: Map, token: Token, path: Sequence[Square]) -> bool:
    """Says whether the path may be shown. Only the party is drawn on ground that is out of sight."""
    fog = floor_view(after, token.floor).fog
    if token.side == "party" or not (before.fog and fog):
        return True
    places = (token.footprint.moved(x - token.at[0], y - token.at[1]).clip(after.bounds) for x, y in path)
    return all(fog.in_view[place.slices].any() for place in places)
