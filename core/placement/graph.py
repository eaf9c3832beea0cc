"""This module searches a graph that reads a token's steps only as a search reaches them."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import count

from masume.core.model.grid import Square
from masume.core.placement.crossings import Crossings
from masume.core.placement.positions import Position
from masume.core.placement.steps import DIRECTIONS
from masume.core.placement.travel import Prices, Travel

_ROW = 1 << 14
_MARGIN = 16
"""A node is a place's number, row by row, since numbers hash quicker than pairs. This keeps it positive."""
_FLOOR = _ROW << 12
"""The nodes of each floor follow those of the floor before."""
_START = -1
"""A node that leads, for nothing, to each place that the token may set out from."""
_DIAGONAL = _ROW
_HALF_POINT = _DIAGONAL << 22
"""A route's weight counts half-points, then diagonals, so that of equal routes the straightest wins.

The digits below those are left to the estimate, which breaks ties for the place nearest the goal.
"""
_NO_WAY = _HALF_POINT << 24
_OFFSETS = [dy * _ROW + dx for dx, dy in DIRECTIONS]
_CHEAPEST_STEP = 2
"""No step on one floor costs fewer half-points."""
_MOST_KINDS_OF_PLACE = 4096
_MOST_STAIRS = 400
"""With more positions on stairs than this, a search is quicker without working out which lead its way."""


class TooFar(Exception):
    """A bounded search ran out of squares to look at. That proves nothing about the goal."""


_Ways = tuple[tuple[int, int], ...]
"""The offset and the weight of each step that is allowed from a place."""


def _ways(prices: Prices, half_point: int, diagonal: int) -> _Ways:
    return tuple(
        (offset, price * half_point + (diagonal if dx and dy else 0))
        for price, offset, (dx, dy) in zip(prices, _OFFSETS, DIRECTIONS, strict=True)
        if price
    )


@lru_cache(maxsize=_MOST_KINDS_OF_PLACE)
def _range_ways(prices: Prices) -> _Ways:
    return _ways(prices, 1, 0)


@lru_cache(maxsize=_MOST_KINDS_OF_PLACE)
def _route_ways(prices: Prices) -> _Ways:
    return _ways(prices, _HALF_POINT, _DIAGONAL)


class _Edges(dict[int, dict[int, int]]):
    def __init__(self, read: Callable[[int], dict[int, int]], limit: int | None) -> None:
        self._read, self.limit = read, limit

    def __missing__(self, node: int) -> dict[int, int]:
        if self.limit is not None and len(self) >= self.limit:
            raise TooFar
        edges = self[node] = self._read(node)
        return edges


class _Steps(_Edges):
    """These edges are a token's steps: the start, and then the nodes in the order that they were settled."""

    def __init__(self, travel: Travel, ways: Callable[[Prices], _Ways], limit: int | None) -> None:
        self._prices, self._ways, self.limit = travel.prices_from, ways, limit
        self._settled: set[int] = set()
        self[_START] = dict.fromkeys(_starts(travel), 0)

    def __missing__(self, node: int) -> dict[int, int]:
        # Most of a search's time goes here, so it is written out in full.
        if self.limit is not None and len(self) >= self.limit:
            raise TooFar
        # A search reads a node's edges when it has settled it, so no edge back to one can be of use.
        settled = self._settled
        settled.add(node)
        edges = self[node] = {}
        for offset, weight in self._ways(self._prices((node % _ROW - _MARGIN, node // _ROW - _MARGIN))):
            if (to := node + offset) not in settled:
                edges[to] = weight
        return edges


class _FloorSteps(_Steps):
    """These edges are a token's steps on every floor, and its crossings between them."""

    def __init__(
        self,
        travel: Travel,
        crossings: Crossings,
        ways: Callable[[Prices], _Ways],
        half_point: int,
        limit: int | None,
    ) -> None:
        super().__init__(travel, ways, limit)
        self._travel, self._crossings, self._half_point = travel, crossings, half_point
        self._prices_on: dict[int, Callable[[Square], Prices]] = {travel.floor: travel.prices_from}
        self.stairs_to_find: dict[int, set[int]] = {}
        """By floor, the stairs that are not yet settled. Such a floor is of no more use once all are."""

    def __missing__(self, node: int) -> dict[int, int]:
        if self.limit is not None and len(self) >= self.limit:
            raise TooFar
        settled, crossings = self._settled, self._crossings
        settled.add(node)
        edges = self[node] = {}
        x, y, floor = place = node % _ROW - _MARGIN, node % _FLOOR // _ROW - _MARGIN, node // _FLOOR
        if (prices := self._prices_on.get(floor)) is None:
            prices = self._prices_on[floor] = self._travel.on(floor).prices_from
        for offset, weight in self._ways(prices((x, y))):
            if (to := node + offset) not in settled:
                edges[to] = weight
        if crossings.uses_openings or place in crossings.stairs:
            if unfound := self.stairs_to_find.get(floor):
                unfound.discard(node)
                if not unfound:
                    self._prices_on[floor] = _no_steps
            for crossing in crossings.leaving(place):
                to, weight = _node(crossing.to), crossing.price * self._half_point
                if crossing.to.x != x and crossing.to.y != y and self._half_point > 1:
                    weight += _DIAGONAL * abs(crossing.to.x - x)
                if to not in settled:
                    edges[to] = min(weight, edges.get(to, weight))
        return edges


def _no_steps(_at: Square) -> Prices:
    return (0,) * len(DIRECTIONS)


def _node(place: Position) -> int:
    return place.floor * _FLOOR + (place.y + _MARGIN) * _ROW + place.x + _MARGIN


def _place(node: int) -> Position:
    return Position(node % _ROW - _MARGIN, node % _FLOOR // _ROW - _MARGIN, node // _FLOOR)


def _starts(travel: Travel) -> list[int]:
    return [_node(Position(*at, travel.floor)) for at in travel.starts]


def _lightest_path(edges: _Edges, goal: int, estimate: Callable[[int], int]) -> list[int] | None:
    """Returns the nodes after the start on the lightest path to the goal, by A*, or None if there is none.

    networkx has this search, but loading it takes 23 MB, which a fight would need for nothing else.
    """
    weights, order = {_START: 0}, count()
    before: dict[int, int] = {}
    waiting = [(0, next(order), _START, 0)]
    while waiting:
        _at_least, _order, node, weight = heappop(waiting)
        if node == goal:
            path = [goal]
            while (node := before[node]) != _START:
                path.append(node)
            return path[::-1]
        if weight == weights[node]:
            for to, step in edges[node].items():
                if to not in weights or weight + step < weights[to]:
                    weights[to], before[to] = weight + step, node
                    heappush(waiting, (weight + step + estimate(to), next(order), to, weight + step))
    return None


def _spread(
    starts: list[int], ways_from: Callable[[int], Iterable[tuple[int, int]]], most: int, cheapest_step: int
) -> dict[int, int]:
    """Returns the least price of each node that has one of at most `most`.

    Prices are small whole numbers, so a list for each is the queue.
    """
    prices, too_dear = dict.fromkeys(starts, 0), most + 1
    waiting, known = defaultdict(list, {0: starts}), prices.get
    while waiting and (price := min(waiting)) + cheapest_step <= most:
        for node in waiting.pop(price):
            if prices[node] == price:
                for offset, weight in ways_from(node):
                    if (total := price + weight) <= most and total < known(to := node + offset, too_dear):
                        prices[to] = total
                        waiting[total].append(to)
    return prices


def within(travel: Travel, crossings: Crossings | None, half_points: int) -> dict[int, dict[Square, float]]:
    """Returns, by floor, the cost in points of each place whose price is no more than this."""
    prices_from = travel.prices_from
    floor_steps = _FloorSteps(travel, crossings, _range_ways, 1, None) if crossings else None

    def ways_from(node: int) -> Iterable[tuple[int, int]]:
        if floor_steps is None:
            return _range_ways(prices_from((node % _ROW - _MARGIN, node // _ROW - _MARGIN)))
        return [(to - node, weight) for to, weight in floor_steps[node].items()]

    prices = _spread(_starts(travel), ways_from, half_points, 0 if crossings else _CHEAPEST_STEP)
    points = {price: travel.points(price) for price in set(prices.values())}
    if not crossings:
        costs = {
            (node % _ROW - _MARGIN, node // _ROW - _MARGIN): points[price] for node, price in prices.items()
        }
        return {travel.floor: costs}
    floors: dict[int, dict[Square, float]] = {
        floor: {} for floor in {travel.floor, *(node // _FLOOR for node in prices)}
    }
    for node, price in prices.items():
        floors[node // _FLOOR][node % _ROW - _MARGIN, node % _FLOOR // _ROW - _MARGIN] = points[price]
    return floors


_Exits = dict[int, list[tuple[int, int, int]]]
"""By floor: the column and row of each place to make for, and the least weight from there to the goal."""


class Search:
    """A search looks for one goal. It raises `TooFar` after looking at `limit` squares."""

    def __init__(self, travel: Travel, crossings: Crossings | None, limit: int | None = None) -> None:
        self._travel, self._crossings = travel, crossings
        self._edges = (
            _FloorSteps(travel, crossings, _route_ways, _HALF_POINT, limit)
            if crossings
            else _Steps(travel, _route_ways, limit)
        )
        times = 1 + [travel.mover.crawling, travel.mover.squeezing].count(True)
        self._straight = 2 * times * _HALF_POINT + 1
        self._diagonal_extra = _DIAGONAL + (0 if travel.map_index.diagonal == "1" else times * _HALF_POINT)

    def allow(self, limit: int | None) -> None:
        """Set another limit, and keep what has been looked at."""
        self._edges.limit = limit

    @property
    def visited(self) -> list[Position]:
        """Returns the squares in the order that they were looked at."""
        return [_place(node) for node in self._edges if node != _START]

    def path_to(self, goal: Position) -> list[Position] | None:
        return self._path(self._edges, goal)

    def known_path_to(self, goal: Position) -> list[Position] | None:
        """Returns the cheapest way to a visited square. It looks at no new one."""
        return self._path(_Edges(lambda node: self._edges.get(node, {}), None), goal)

    def _path(self, edges: _Edges, goal: Position) -> list[Position] | None:
        straight, diagonal_extra = self._straight, self._diagonal_extra
        row, column = divmod(_node(goal) % _FLOOR, _ROW)
        exits, goal_floor = self._exits(goal), goal.floor
        if exits and self._travel.floor not in exits:
            return None

        def estimate(node: int) -> int:
            if exits and node // _FLOOR != goal_floor:
                return self._least_weight(exits.get(node // _FLOOR, []), node)
            across, down = abs(node % _ROW - column), abs(node % _FLOOR // _ROW - row)
            if across < down:
                return straight * down + diagonal_extra * across
            return straight * across + diagonal_extra * down

        path = _lightest_path(edges, _node(goal), estimate)
        return None if path is None else [_place(node) for node in path]

    def _least_weight(self, exits: list[tuple[int, int, int]], node: int) -> int:
        x, y, least = node % _ROW, node % _FLOOR // _ROW, _NO_WAY
        for column, row, rest in exits:
            across, down = abs(x - column), abs(y - row)
            if across < down:
                across, down = down, across
            if (weight := rest + self._straight * across + self._diagonal_extra * down) < least:
                least = weight
        return least

    def _exits(self, goal: Position) -> _Exits:
        """Works back from the goal over the stairs, as if no floor had walls, for one who needs stairs.

        A search that only made for the goal would look at all that lies over or under it first.
        """
        crossings = self._crossings
        if not crossings or crossings.uses_openings or len(crossings.stairs) > _MOST_STAIRS:
            return {}
        flights = [
            (Position(*start), each) for start in crossings.stairs for each in crossings.on_the_ground(start)
        ]
        if isinstance(self._edges, _FloorSteps) and len(self._edges) == 1:
            for start, _flight in flights:
                if start.floor != goal.floor:
                    self._edges.stairs_to_find.setdefault(start.floor, set()).add(_node(start))
        exits: _Exits = {}
        waiting = [(0, goal)]
        while waiting:
            rest, place = heappop(waiting)
            known, node = exits.setdefault(place.floor, []), _node(place)
            if self._least_weight(known, node) <= rest:
                continue
            known.append((node % _ROW, node % _FLOOR // _ROW, rest))
            for start, flight in flights:
                if flight.to.floor == place.floor:
                    weight = self._least_weight(known[-1:], _node(flight.to)) + flight.price * _HALF_POINT
                    heappush(waiting, (weight, start))
        return exits


def is_sealed(travel: Travel, crossings: Crossings | None, goal: Position, limit: int) -> bool:
    """Says whether the places that lead to `goal` number under `limit`, and the token is on none."""
    bounds, here = travel.map_index.map.bounds.grown(travel.mover.span), travel.token.footprint
    starts, travel = _starts(travel), travel.on(goal.floor)

    @cache
    def prices(node: int) -> Prices:
        at = _place(node).at
        may_be_there = bounds.holds(at) and (travel.fits(at) or here.overlaps(travel.footprint(at)))
        return travel.prices_from(at) if may_be_there else (0,) * len(DIRECTIONS)

    reached, waiting = {_node(goal)}, [_node(goal)]
    for node in waiting:
        if len(reached) > limit:
            return False
        for way, offset in enumerate(_OFFSETS):
            if node - offset not in reached and prices(node - offset)[way]:
                reached.add(node - offset)
                waiting.append(node - offset)
    if crossings and any(crossings.may_arrive(_place(node)) for node in reached):
        return False
    return not any(start in reached for start in starts)
