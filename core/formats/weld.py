"""Closes the hairline gaps that other programs leave between walls, through which sight would leak."""

import math
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import shapely

from masume.core.model.grid import Spot
from masume.core.progress import report

TOLERANCE = 1 / 32
_MOST_PAIRS = 20_000_000
_BINS = 1024


def is_tangled(lines: list[list[Spot]]) -> bool:
    """Whether so many ends lie near so many segments that welding them would exhaust time and memory."""
    if not lines:
        return False
    ends = np.array([line[which] for line in lines for which in (0, -1)])
    segments = np.array([pair for line in lines for pair in pairwise(line)])
    low = ends.min(axis=0)
    side = max(float((ends - low).max()) / _BINS, TOLERANCE)
    cells = ((ends - low) // side).astype(int)
    within = np.zeros(cells.max(axis=0) + 2, np.int64)
    np.add.at(within, (cells[:, 0] + 1, cells[:, 1] + 1), 1)
    within = within.cumsum(axis=0).cumsum(axis=1)
    (x, y), (right, bottom) = (
        ((corner - low) // side).astype(int).clip(0, np.array(within.shape) - 1).T
        for corner in (segments.min(axis=1) - TOLERANCE, segments.max(axis=1) + TOLERANCE + side)
    )
    return bool(
        (within[right, bottom] - within[x, bottom] - within[right, y] + within[x, y]).sum() > _MOST_PAIRS
    )


def weld(lines: list[list[Spot]], rigid: set[int]) -> list[list[Spot]]:
    """Join the ends that lie within `TOLERANCE`, then bend each line to the ends that just miss its side.

    Every line has two points or more. Those whose indexes are in `rigid` are doors, and are not bent.
    """
    if not lines:
        return []
    ends = [line[which] for line in lines for which in (0, -1)]
    # An end on the grid is the one that the maker meant, so the others go to it.
    distinct = sorted(set(ends), key=lambda end: (sum(abs(v * 2 - round(v * 2)) for v in end), end))
    tree = shapely.STRtree(np.asarray(shapely.points(distinct)))
    moved: dict[Spot, Spot] = {}
    sharing = Counter(ends)
    for anchor, near in tree.query(tree.geometries, "dwithin", TOLERANCE).T.tolist():
        end, goal = distinct[near], moved.get(distinct[anchor], distinct[anchor])
        # A curve of tiny lines is a chain of near joints, which must not all be drawn to one point.
        if sharing[end] == 1 or math.dist(end, goal) <= 2 * TOLERANCE:
            moved.setdefault(end, goal)
    lines = [[moved[line[0]], *line[1:-1], moved[line[-1]]] for line in lines]
    report()
    return _join_sides(lines, sorted(set(moved.values())), rigid)


def _join_sides(lines: list[list[Spot]], ends: list[Spot], rigid: set[int]) -> list[list[Spot]]:
    owners = [(i, k) for i, line in enumerate(lines) if i not in rigid for k in range(len(line) - 1)]
    if not owners:
        return lines
    segments = np.asarray(shapely.linestrings([lines[i][k : k + 2] for i, k in owners]))
    points = np.asarray(shapely.points(ends))
    near_end, near_segment = shapely.STRtree(segments).query(points, "dwithin", TOLERANCE)
    gaps = shapely.distance(points[near_end], segments[near_segment])
    nearest: dict[tuple[int, int], int] = {}
    for index in np.argsort(gaps, kind="stable").tolist():
        report()
        end, (line, k) = int(near_end[index]), owners[near_segment[index]]
        # A line may close on its own side, but not on the stretch that leads up to that end.
        if not _leads_to(lines[line], k, ends[end]):
            nearest.setdefault((end, line), k)
    inserts: dict[tuple[int, int], list[Spot]] = defaultdict(list)
    for (end, line), k in nearest.items():
        inserts[line, k].append(ends[end])
    for (line, k), added in sorted(inserts.items(), reverse=True):
        x, y = lines[line][k]
        lines[line][k + 1 : k + 1] = sorted(added, key=lambda end: (end[0] - x) ** 2 + (end[1] - y) ** 2)
    return lines


def _leads_to(line: list[Spot], k: int, end: Spot) -> bool:
    def hugs(points: list[Spot]) -> bool:
        return all(abs(x - end[0]) + abs(y - end[1]) <= 2 * TOLERANCE for x, y in points)

    return (
        end in line[k : k + 2]
        or (line[0] == end and hugs(line[: k + 1]))
        or (line[-1] == end and hugs(line[k + 1 :]))
    )
