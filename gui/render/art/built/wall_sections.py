"""Cuts walls into short sections, at lines that are fixed in the world.

A section depends only on the walls near it, and not on where they are split or which way they were drawn. So
chunks agree, a secret door leaves no joint, and a wall keeps its stones as more of it is seen.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, pairwise
from math import atan2, ceil, degrees, dist, floor, inf, radians
from typing import Literal, NamedTuple

from masume.core.formats.exporters.outlines import straightened
from masume.core.model.grid import Point, Rect, Spot, to_spot
from masume.gui.render.art.built.centreline import Centreline
from masume.gui.render.art.noise import Chance, jitter, place_hash
from masume.gui.render.art.shapes import between, turned

_GENTLE = 31
"""A wall that turns by fewer degrees than this is a curve, and has no corner."""
_REPEAT = 8
"""A straight wall repeats after so many sections, which bounds the number of stamps."""
_LEAD = 0.3
"""A section's line runs on this far beyond each end."""

SectionEnd = Literal["joint", "corner", "loose"]
_Arm = tuple[Point, Point]
"""An arm is a straight wall as seen from its first point."""


class WallCorner(NamedTuple):
    at: Spot
    headings: tuple[int, int]
    """Its two walls leave it in these directions, in degrees."""


class WallRun(NamedTuple):
    """Describes a straight or gently curved wall, from one corner or loose end to the next."""

    points: tuple[Spot, ...]
    corners: tuple[WallCorner | None, WallCorner | None]

    @property
    def is_ring(self) -> bool:
        return self.points[0] == self.points[-1] and not self.corners[0]


class RunStretch(NamedTuple):
    """Gives a section's place on its line."""

    line: Centreline
    start: float
    end: float
    shown: tuple[float, float]
    """Where its wall ends, a section keeps its place and its stones, and is cut short or drawn out."""
    ends: tuple[SectionEnd, SectionEnd]


def _heading(arm: _Arm) -> float:
    return degrees(atan2(arm[1][1] - arm[0][1], arm[1][0] - arm[0][0]))


def turn_between(first: float, second: float) -> float:
    """Returns by how many degrees a wall turns whose two arms have these headings."""
    return abs((first - second) % 360 - 180)


def _partners(arms: Iterable[_Arm]) -> dict[_Arm, _Arm]:
    """Pairs the arms that meet at each point, the straightest first."""
    meeting: dict[Point, list[_Arm]] = defaultdict(list)
    for arm in arms:
        meeting[arm[0]].append(arm)
    partners: dict[_Arm, _Arm] = {}
    for here in meeting.values():
        pairs = combinations(sorted(here, key=_heading), 2)
        for first, second in sorted(pairs, key=lambda pair: round(turn_between(*map(_heading, pair)), 3)):
            if first not in partners and second not in partners:
                partners[first], partners[second] = second, first
    return partners


def runs_of(segments: Iterable[tuple[Point, Point]]) -> Iterator[WallRun]:
    arms = sorted(arm for a, b in straightened(list(segments)) for arm in ((a, b), (b, a)))
    onward, corners = _partners(arms), {}
    for own, other in list(onward.items()):
        first, second = sorted(round(_heading(each)) % 360 for each in (own, other))
        if turn_between(first, second) >= _GENTLE:
            corners[own] = WallCorner(to_spot(own[0]), (first, second))
            del onward[own]
    walked: set[_Arm] = set()
    # Whatever is left when every end has been tried is a ring.
    for start in sorted(arms, key=onward.__contains__):
        arm: _Arm | None = start
        points = [start[0]]
        while arm and arm not in walked:
            back = arm[1], arm[0]
            walked |= {arm, back}
            points.append(arm[1])
            arm = onward.get(back)
        if len(points) > 1:
            yield WallRun(tuple(map(to_spot, points)), (corners.get(start), corners.get(back)))


def _is_steep(a: Spot, b: Spot) -> bool:
    # The odd factor keeps diagonals, which are common, away from the point where the choice flips.
    return abs(b[1] - a[1]) > 1.07 * abs(b[0] - a[0])


def _joints(line: Centreline, spacing: float, slack: float, near: Rect) -> list[float]:
    """Returns how far along a wall it crosses the world's lines, which lie about `spacing` apart."""
    found: set[tuple[float, bool]] = set()
    for (a, b), (start, end) in zip(pairwise(line.points), pairwise(line.distances), strict=True):
        steep = _is_steep(a, b)
        low, high = sorted((a[steep], b[steep]))
        first, last = (near.y, near.bottom) if steep else (near.x, near.right)
        row = floor(a[not steep] + 0.37) % 2 if a[not steep] == b[not steep] else 0
        for index in range(floor(max(low, first) / spacing), ceil(min(high, last) / spacing) + 1):
            place = (
                index * spacing
                + round(8 * slack * jitter(place_hash(index % _REPEAT, row, 40 + steep), 0)) / 4
            )
            if low <= place <= high:
                found.add(
                    (round(start + (end - start) * (place - a[steep]) / (b[steep] - a[steep]), 6), steep)
                )
    # Where a curve changes from one set of lines to the other, two joints may crowd each other.
    joints = sorted(found)
    crowded = {a if a[1] else b for a, b in pairwise(joints) if b[0] - a[0] < spacing * 0.4}
    return [joint[0] for joint in joints if joint not in crowded]


def stretches_of(
    run: WallRun, spacing: float, slack: float, trims: tuple[float, float], area: Rect
) -> Iterator[RunStretch]:
    """Yields a run's sections near an area. It stops short of its two ends by `trims`."""
    near = area.grown(4)
    if run.is_ring:
        line, first, last = Centreline(run.points * 3), -inf, inf
        lap = line.length / 3
        joints = [
            joint for joint in _joints(line, spacing, slack, near) if 0 <= joint - lap + 1e-4 < lap
        ] or [lap]
        joints.append(joints[0] + lap)
    else:
        beyond = 2 * spacing
        before = between(run.points[0], run.points[1], -beyond / dist(*run.points[:2]))
        after = between(run.points[-1], run.points[-2], -beyond / dist(*run.points[-2:]))
        line = Centreline([before, *run.points, after])
        first, last = beyond + trims[0], line.length - beyond - trims[1]
        joints = _joints(line, spacing, slack, near)
    # A scrap at the end of a wall is left to the section beside it.
    scrap = min(0.22 if slack else spacing * 0.52, (last - first) / 2.01)
    tips: list[SectionEnd] = ["corner" if corner else "loose" for corner in run.corners]
    for start, end in pairwise(joints):
        starts, stops = start <= first + scrap, end >= last - scrap
        x, y = line.at((start + end) / 2)
        reach = (end - start) / 2 + scrap + 1
        within = area.x - reach < x < area.right + reach and area.y - reach < y < area.bottom + reach
        # A longer one is only what lies between two visits to the area.
        if (
            within
            and scrap > 0.01
            and end > first + scrap
            and start < last - scrap
            and end - start < 2 * spacing + 2
        ):
            shown = first if starts else start, last if stops else end
            yield RunStretch(
                line, start, end, shown, (tips[0] if starts else "joint", tips[1] if stops else "joint")
            )


class PlacedStretch(NamedTuple):
    """Describes a section in a frame of its own, so that like sections can share a stamp."""

    centre: Spot
    angle: float
    steep: bool
    points: tuple[Spot, ...]
    length: float
    shown: tuple[float, float]
    ends: tuple[SectionEnd, SectionEnd]


def variant_of(stretch: RunStretch) -> int:
    """Returns a number that depends only on where a section lies in the world."""
    a, b = stretch.line.at(stretch.start), stretch.line.at(stretch.end)
    steep, middle = _is_steep(a, b), between(a, b, 0.5)
    return place_hash(floor(middle[steep] * 2 + 0.37) % 20, floor(middle[not steep] + 0.37) % 2, 41 + steep)


def _snapped(value: float, steps: float) -> float:
    # The odd half keeps round numbers, which are common, away from the point where the choice flips.
    return floor(value * steps + 0.4871) / steps


def placed(stretch: RunStretch, pixels: int) -> PlacedStretch:
    line, start, end, (first, last), ends = stretch
    a, b = line.at(start), line.at(end)
    steep = _is_steep(a, b)
    lead, length = _LEAD, _snapped(end - start, 64)
    if a[steep] > b[steep]:
        a, b, start, end, lead, ends = b, a, end, start, -_LEAD, (ends[1], ends[0])
    near, far = sorted(_snapped((along - start) * lead / _LEAD, 64) for along in (first, last))
    x, y = (_snapped(part, pixels) for part in between(a, b, 0.5))
    if all(line.at(along)[not steep] == a[not steep] for along in (start - lead, end, end + lead)):
        straight = (-length / 2 - _LEAD, 0.0), (length / 2 + _LEAD, 0.0)
        return PlacedStretch((x, y), 90 * steep, steep, straight, length, (near, far), ends)
    angle = _snapped(degrees(atan2(b[1] - a[1], b[0] - a[0])), 2)
    steps = ceil((length + 2 * _LEAD) / 0.15)
    spots = (line.at(start - lead + (end - start + 2 * lead) * step / steps) for step in range(steps + 1))
    own = turned([(spot[0] - x, spot[1] - y) for spot in spots], -radians(angle))
    points = tuple((_snapped(across, 256), _snapped(down, 256)) for across, down in own)
    return PlacedStretch((x, y), angle, steep, points, length, (near, far), ends)


class SectionLine(Centreline):
    """Measures a section of wall from its start. A thinner wall is drawn by drawing nearer its middle."""

    def __init__(self, points: tuple[Spot, ...], thickness: float) -> None:
        super().__init__(points)
        self._thickness = thickness

    def at(self, distance: float, side: float = 0) -> Spot:
        return super().at(distance + _LEAD, side * self._thickness)

    def heading(self, distance: float) -> float:
        return super().heading(distance + _LEAD)


class WallSection(NamedTuple):
    """Holds what a material needs in order to draw one section."""

    line: SectionLine
    length: float
    shown: tuple[float, float]
    """Only a material that is laid in pieces is told to draw more, or less, than its whole length."""
    ends: tuple[SectionEnd, SectionEnd]
    height: float
    thickness: float
    snowy: bool

    def pieces(self, rng: Chance, gap: float) -> list[tuple[float, Chance]]:
        """Returns the middles of the even parts that show, each about `gap` long, with its own chance."""
        count, seed = max(1, round(self.length / gap + 0.01)), rng.random() * 1000
        middles = ((step, self.length * (step + 0.5) / count) for step in range(-2, count + 2))
        return [
            (along, Chance(seed, step)) for step, along in middles if self.shown[0] <= along <= self.shown[1]
        ]
