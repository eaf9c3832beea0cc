"""A networkx graph that reads a token's steps only as a search reaches them."""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

import networkx as nx

from masume.core.model.grid import Square
from masume.core.placement.steps import DIRECTIONS
from masume.core.placement.travel import Travel

_ROW = 1 << 14
_MARGIN = 16
"""A node is a place's number, row by row, since numbers hash quicker than pairs. This keeps it positive."""
_START = -1
"""A node that leads, for nothing, to each place that the token may set out from."""
_DIAGONAL = _ROW
_HALF_POINT = _DIAGONAL << 22
"""A weight counts half-points, then diagonals, so that of equal routes the straightest wins.

The digits below those are left to the estimate, which breaks ties for the place nearest the goal.
"""
_WAYS = [(dy * _ROW + dx, _DIAGONAL if dx and dy else 0) for dx, dy in DIRECTIONS]


class TooFar(Exception):
    """A bounded search ran out of squares to look at. That proves nothing about the goal."""


class _Edges(dict[int, dict[int, int]]):
    def __init__(self, read: Callable[[int], dict[int, int]], limit: int | None) -> None:
        self._read, self.limit = read, limit

    def __missing__(self, node: int) -> dict[int, int]:
        if self.limit is not None and len(self) >= self.limit:
            raise TooFar
        edges = self[node] = self._read(node)
        return edges

    def __contains__(self, node: object) -> bool:
        return True


def _node(at: Square) -> int:
    return (at[1] + _MARGIN) * _ROW + at[0] + _MARGIN


def _place(node: int) -> Square:
    return node % _ROW - _MARGIN, node // _ROW - _MARGIN


def _weight(_start: int, _end: int, edge: Any) -> int:
    return edge  # type: ignore[no-any-return]


@lru_cache(4096)
def _weighted_ways(*prices: int) -> list[tuple[int, int]]:
    return [
        (offset, price * _HALF_POINT + tie)
        for price, (offset, tie) in zip(prices, _WAYS, strict=True)
        if price
    ]


class Search:
    """One search, for a range or for one goal. It raises `TooFar` after looking at `limit` squares."""

    def __init__(self, travel: Travel, limit: int | None = None) -> None:
        self._travel = travel
        self._edges = _Edges(self._edges_from, limit)
        self._settled: set[int] = set()
        self._graph = _lazy_graph(self._edges)

    def _edges_from(self, node: int) -> dict[int, int]:
        if node == _START:
            return dict.fromkeys(map(_node, self._travel.starts), 0)
        # A search reads a node's edges when it has settled it, so no edge back to one can be of use.
        settled = self._settled
        settled.add(node)
        ways = _weighted_ways(*self._travel.prices_from(_place(node)))
        return {to: weight for offset, weight in ways if (to := node + offset) not in settled}

    def allow(self, limit: int | None) -> None:
        """Set another limit, and keep what has been looked at."""
        self._edges.limit = limit

    @property
    def visited(self) -> list[Square]:
        return [_place(node) for node in self._settled]

    def within(self, half_points: int) -> dict[Square, int]:
        """The price of each place that costs no more than this."""
        cutoff = (half_points + 1) * _HALF_POINT - 1
        lengths = nx.single_source_dijkstra_path_length(self._graph, _START, cutoff, _weight)
        return {
            _place(node): int(length) // _HALF_POINT for node, length in lengths.items() if node != _START
        }

    def path_to(self, goal: Square) -> list[Square] | None:
        return self._path(self._graph, goal)

    def known_path_to(self, goal: Square) -> list[Square] | None:
        """The cheapest way to a visited square. It looks at no new one."""
        return self._path(_lazy_graph(_Edges(lambda node: self._edges.get(node, {}), None)), goal)

    def _path(self, graph: "nx.DiGraph[int]", goal: Square) -> list[Square] | None:
        mover = self._travel.mover
        times = 1 + mover.crawling + mover.squeezing
        straight = 2 * times * _HALF_POINT + 1
        diagonal_extra = _DIAGONAL + (0 if self._travel.board.diagonal == "1" else times * _HALF_POINT)
        row, column = divmod(_node(goal), _ROW)

        def estimate(node: int, _goal: int) -> int:
            across, down = abs(node % _ROW - column), abs(node // _ROW - row)
            if across < down:
                return straight * down + diagonal_extra * across
            return straight * across + diagonal_extra * down

        try:
            return [_place(node) for node in nx.astar_path(graph, _START, _node(goal), estimate, _weight)[1:]]
        except nx.NetworkXNoPath:
            return None


def is_sealed(travel: Travel, goal: Square, limit: int) -> bool:
    """Whether the places that lead to `goal` number under `limit` and the token is on none of them."""
    bounds, here = travel.board.map.bounds.grown(travel.mover.span), travel.token.footprint

    @cache
    def prices(node: int) -> list[int]:
        at = _place(node)
        may_be_there = bounds.holds(at) and (travel.fits(at) or here.overlaps(travel.footprint(at)))
        return travel.prices_from(at) if may_be_there else [0] * len(_WAYS)

    def leading_to(node: int) -> dict[int, int]:
        return {node - offset: 1 for way, (offset, _tie) in enumerate(_WAYS) if prices(node - offset)[way]}

    try:
        graph = _lazy_graph(_Edges(leading_to, limit))
        reached = nx.single_source_dijkstra_path_length(graph, _node(goal), None, _weight)
    except TooFar:
        return False
    return not any(_node(start) in reached for start in travel.starts)


def _lazy_graph(edges: _Edges) -> "nx.DiGraph[int]":
    # networkx's searches read these two mappings and nothing else. A test holds them to a real graph.
    graph: Any = nx.DiGraph()
    graph._node = graph._adj = edges
    return graph  # type: ignore[no-any-return]
