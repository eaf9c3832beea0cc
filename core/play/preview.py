"""This module holds what the board shows about the token in focus: its range, a route that it might take, and
a sight line.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache

from masume.core.model.fight import Area
from masume.core.model.floors import floor_numbers, floor_view, with_floor
from masume.core.model.grid import Rect, Square
from masume.core.model.map import Map, in_order
from masume.core.model.map_parts import replaced_parts
from masume.core.model.sheet import Attack, AttackKind
from masume.core.model.tokens import Token
from masume.core.placement.areas import covered, floor_of
from masume.core.placement.movement import SEALED, TOO_FAR, Route, reachable_by_floor, route_via
from masume.core.placement.positions import (
    Waypoint,
    positions_along,
)
from masume.core.placement.sight import Sight
from masume.core.placement.step_reasons import WALL, bar_reason
from masume.core.placement.steps import DIRECTIONS
from masume.core.placement.travel import Travel
from masume.core.play.attack_ruling import rule_on
from masume.core.play.budget import Budget, budget
from masume.core.play.moves import arrived
from masume.core.rules.referee import Referee

T = TypeVar("T")

SEARCH_LIMIT = 5000
"""A search that the pointer starts may look at this many squares."""
_MOST_POINTS = 40
"""Range is drawn for no more than this many movement points."""
_MOST_ANSWERS, _MOST_LASTING = 64, 8
_PARTS_OFF_THE_GROUND = {"log", "questions", "last_question"}


@dataclass(frozen=True)
class Focus:
    """The focus is the token that the GM is looking at, and what it plans."""

    token: str | None = None
    waypoints: tuple[Waypoint, ...] = ()
    """The route would end at the last waypoint."""
    drops: bool = False
    target: str | None = None
    attack: AttackKind = "ranged"
    area: Area | None = None
    """The token is aiming this area in the open."""


class Bands(NamedTuple):
    """These bands are the squares that a token's footprint can come to cover."""

    move: frozenset[Square]
    dash: frozenset[Square]


_NO_BANDS = Bands(frozenset(), frozenset())


def _with_doors_open(map_: Map) -> Map:
    for floor in floor_numbers(map_):
        view = floor_view(map_, floor)
        doors = (replace(wall, open=True) for wall in view.walls.values() if wall.kind == "door")
        map_ = with_floor(map_, floor, view.put(*doors))
    return map_


def plan_route(referee: Referee, token: Token, waypoints: tuple[Waypoint, ...], drops: bool = False) -> Route:
    """Returns the cheapest route through the waypoints. It squeezes where nothing else gets there."""
    travel = referee.travel(token, drops=drops, spent=budget(referee, token).spent)
    found = route_via(travel, waypoints, SEARCH_LIMIT)
    if found.stop and found.stop.code != TOO_FAR.code and (squeezed := travel.squeezed()):
        *passed, (x, y, floor) = positions_along(waypoints, token.floor)
        travel, there = travel.on(floor), squeezed.on(floor)
        corners = [(0, 0)] if token.squeezing else [(0, 0), (1, 0), (0, 1), (1, 1)]
        open_ground = not token.squeezing and travel.fits((x, y)) and travel.occupant((x, y))
        for goal in [] if open_ground else [(x + dx, y + dy) for dx, dy in corners]:
            if there.fits(goal) and not there.occupant(goal):
                tight = route_via(squeezed, [*passed, (*goal, floor)], SEARCH_LIMIT)
                return found if tight.stop else tight
    return found


def _cached(cache: LRUCache[Hashable, Any], key: Hashable, work_out: Callable[[], T]) -> T:
    if key not in cache:
        cache[key] = work_out()
    answer: T = cache[key]
    return answer


class TacticalPreview:
    """A preview works out range, route and sight, and keeps each answer until a change may affect it."""

    referee: Referee
    focus: Focus

    def __init__(self) -> None:
        self._map: Map | None = None
        self._doors_open: Referee | None = None
        self._answers: LRUCache[Hashable, Any] = LRUCache(_MOST_ANSWERS)
        self._squares: LRUCache[Hashable, Any] = LRUCache(_MOST_ANSWERS)
        self._lasting: LRUCache[Hashable, Any] = LRUCache(_MOST_LASTING)

    def consider(self, referee: Referee, focus: Focus) -> "TacticalPreview":
        if referee.whole is not self._map:
            earlier, self._map = self._map, referee.whole
            self._answers = LRUCache(_MOST_ANSWERS)
            if earlier is None or not replaced_parts(earlier, self._map) <= _PARTS_OFF_THE_GROUND:
                self._squares = LRUCache(_MOST_ANSWERS)
        self.referee, self.focus = referee, focus
        return self

    def kept(self, key: Hashable, work_out: Callable[[], T]) -> T:
        return _cached(self._answers, key, work_out)

    def kept_squares(self, key: Hashable, work_out: Callable[[], T]) -> T:
        """Keeps an answer about squares, which outlasts a step that only logs, asks or answers."""
        return _cached(self._squares, key, work_out)

    def made_from(self, make: Callable[..., T], *arguments: Hashable) -> T:
        """Returns `make(*arguments)`, which depends on nothing else, and so is kept from map to map."""
        return _cached(self._lasting, (make, *arguments), partial(make, *arguments))

    @property
    def token(self) -> Token | None:
        return self.referee.whole.tokens.get(self.focus.token or "")

    @property
    def target(self) -> Token | None:
        return self.referee.whole.tokens.get(self.focus.target or "") if self.token else None

    @property
    def budget(self) -> Budget | None:
        token = self.token
        return self.kept(("budget", token.id), lambda: budget(self.referee, token)) if token else None

    @property
    def bands(self) -> Bands | None:
        return self.bands_on(self.token.floor) if self.token else None

    def bands_on(self, floor: int) -> Bands | None:
        token, left = self.token, self.budget
        if not token or not left:
            return None

        def work_out() -> dict[int, Bands]:
            travel: Travel = self.referee.travel(token, spent=left.spent)
            if not travel.starts:
                travel = travel.squeezed() or travel
            floors = reachable_by_floor(travel, min(left.with_dash, _MOST_POINTS))

            def within(costs: dict[Square, float], points: float) -> frozenset[Square]:
                corners = [at for at, cost in costs.items() if cost <= points]
                offsets = travel.footprint((0, 0)).squares()
                return frozenset((x + dx, y + dy) for dx, dy in offsets for x, y in corners)

            return {
                number: Bands(within(costs, left.left), within(costs, left.with_dash))
                for number, costs in floors.items()
            }

        return self.kept_squares(("bands", token.id), work_out).get(floor, _NO_BANDS)

    @property
    def route(self) -> Route | None:
        token, focus = self.token, self.focus
        if not token or not focus.waypoints:
            return None
        key = ("route", token.id, focus.waypoints, focus.drops)
        return self.kept(
            key,
            lambda: self._up_to_door(token, plan_route(self.referee, token, focus.waypoints, focus.drops)),
        )

    def _up_to_door(self, token: Token, blocked: Route) -> Route:
        """If only shut doors are in the way, the first of them says more than the wall nearest the goal."""
        map_ = self.referee.whole
        causes = (WALL.code, SEALED.code) if map_.floors else (WALL.code,)
        if not blocked.stop or blocked.stop.code not in causes:
            return blocked
        opened = self.kept("opened", lambda: _with_doors_open(map_))
        self._doors_open = (self._doors_open or Referee(opened)).at(opened)
        through, travel = (
            plan_route(self._doors_open, token, self.focus.waypoints),
            self.referee.travel(token),
        )
        for taken, (at, to) in enumerate(
            pairwise([] if through.stop or through.squeezing else through.positions)
        ):
            if at.floor != to.floor:
                continue
            if stop := bar_reason(
                travel.on(at.floor), at.at, DIRECTIONS.index((to[0] - at[0], to[1] - at[1]))
            ):
                return replace(
                    through, steps=through.steps[:taken], stop=stop, barred=to.at, barred_floor=to.floor
                )
        return blocked

    @property
    def viewer(self) -> Token | None:
        """Returns the token as it would stand at the end of its route."""
        token, route = self.token, self.route
        if token and route and route.steps and not route.stop:
            return self.kept(
                ("viewer", token.id, route.end, route.squeezing),
                lambda: arrived(self.referee, token, route),
            )
        return token

    @property
    def sight(self) -> Sight | None:
        viewer, target, kind = self.viewer, self.target, self.focus.attack
        if not viewer or not target:
            return None
        key = ("sight", viewer.id, viewer.footprint, viewer.floor, viewer.elevation, target.id, kind)
        return self.kept(key, lambda: rule_on(self.referee, viewer, target, Attack(kind=kind)).sight)

    @property
    def areas(self) -> list[tuple[Area, list[Square]]]:
        return self.areas_on(self.referee.map_index.floor)

    def areas_on(self, floor: int) -> list[tuple[Area, list[Square]]]:
        """Returns the areas of a floor and those that reach it from another, each with its squares there."""
        index = self.referee.map_index

        def work_out() -> list[tuple[Area, list[Square]]]:
            found = ((area, covered(index, area, floor).squares()) for area in in_order(index.whole.areas))
            return [
                (area, squares)
                for area, squares in found
                if squares or not index.stack or floor_of(index, area) == floor
            ]

        return self.kept(("areas", floor), work_out)


def centred(token: Token, spot: tuple[float, float], bounds: Rect) -> Square:
    """Returns where a token's footprint goes if its centre is to be as near `spot` as the map allows."""
    x, y = (int((value - token.span / 2 + 0.5) // 1) for value in spot)
    return Rect(x, y, token.span, token.span).kept_within(bounds)
