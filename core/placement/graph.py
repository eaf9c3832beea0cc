"""A networkx graph that reads a token's steps only as a search reaches them."""

from collections.abc import Callable
from typing import Any

import networkx as nx

from masume.core.model.grid import Square
from masume.core.placement.steps import DIRECTIONS
from masume.core.placement.travel import Travel

START: Square = (-9, -9)
"""A node off the map that leads, for nothing, to each place that the token may set out from."""
SCALE = 1 << 22
"""A weight is half-points times this, plus the number of diagonals: of equal routes the straightest wins."""


class TooFar(Exception):
    """A bounded search ran out of squares to look at. That proves nothing about the goal."""


class _Edges(dict[Square, dict[Square, int]]):
    def __init__(self, read: Callable[[Square], dict[Square, int]], limit: int | None) -> None:
        self._read, self.limit = read, limit

    def __missing__(self, node: Square) -> dict[Square, int]:
        if self.limit is not None and len(self) >= self.limit:
            raise TooFar
        edges = self[node] = self._read(node)
        return edges

    def __contains__(self, node: object) -> bool:
        return True


def weight(_start: Square, _end: Square, edge: Any) -> int:
    return edge  # type: ignore[no-any-return]


class Search:
    """The searches of one `Travel`. Each raises `TooFar` once `limit` squares have been looked at."""

    def __init__(self, travel: Travel, limit: int | None = None) -> None:
        self._travel = travel
        self._edges = _Edges(self._edges_from, limit)
        self.graph = _lazy_graph(self._edges)

    def _edges_from(self, at: Square) -> dict[Square, int]:
        if at == START:
            return dict.fromkeys(self._travel.starts, 0)
        return {to: price * SCALE + (way >> 1 & 1) for to, way, price in self._travel.steps_from(at)}

    def allow(self, limit: int | None) -> None:
        """Set another limit, and keep what has been looked at."""
        self._edges.limit = limit

    @property
    def visited(self) -> list[Square]:
        return [at for at in self._edges if at != START]

    def within(self, half_points: int) -> dict[Square, int]:
        """The price of each place that costs no more than this."""
        cutoff = (half_points + 1) * SCALE - 1
        lengths = nx.single_source_dijkstra_path_length(self.graph, START, cutoff, weight)
        return {at: int(length) // SCALE for at, length in lengths.items() if at != START}

    def path_to(self, goal: Square) -> list[Square] | None:
        return self._path(self.graph, goal)

    def known_path_to(self, goal: Square) -> list[Square] | None:
        """The cheapest way to a visited square. It looks at no new one."""
        return self._path(_lazy_graph(_Edges(lambda at: self._edges.get(at, {}), None)), goal)

    def _path(self, graph: "nx.DiGraph[Square]", goal: Square) -> list[Square] | None:
        mover = self._travel.mover
        times = 1 + mover.crawling + mover.squeezing
        straight = 2 * times * SCALE
        diagonal_extra = 0 if self._travel.board.diagonal == "1" else times * SCALE + 1

        def estimate(at: Square, _goal: Square) -> int:
            across, down = abs(at[0] - goal[0]), abs(at[1] - goal[1])
            if at == START:
                return 0
            return straight * max(across, down) + diagonal_extra * min(across, down)

        try:
            return list(nx.astar_path(graph, START, goal, estimate, weight))[1:]
        except nx.NetworkXNoPath:
            return None


def is_sealed(travel: Travel, goal: Square, limit: int) -> bool:
    """Whether the places that lead to `goal` number under `limit` and the token is on none of them."""
    bounds = travel.board.map.bounds

    def leading_to(to: Square) -> dict[Square, int]:
        around = [at for dx, dy in DIRECTIONS if bounds.holds(at := (to[0] - dx, to[1] - dy))]
        standing = (
            at for at in around if travel.fits(at) or travel.token.footprint.overlaps(travel.footprint(at))
        )
        return {at: 1 for at in standing if any(step[0] == to for step in travel.steps_from(at))}

    try:
        reached = nx.single_source_dijkstra_path_length(
            _lazy_graph(_Edges(leading_to, limit)), goal, None, weight
        )
    except TooFar:
        return False
    return not any(start in reached for start in travel.starts)


def _lazy_graph(edges: _Edges) -> "nx.DiGraph[Square]":
    # networkx's searches read these two mappings and nothing else. A test holds them to a real graph.
    graph: Any = nx.DiGraph()
    graph._node = graph._adj = edges
    return graph  # type: ignore[no-any-return]
