"""This module keeps the walls of each region as the arrays and trees that the geometry works on."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from hashlib import blake2b
from operator import le

import numpy as np
import shapely
from numpy.typing import NDArray

from masume.core.model.cells import VisibilityMask
from masume.core.model.edited import changed_ids, tracked
from masume.core.model.grid import MAX_SIDE, UNIT, Point, Rect
from masume.core.model.item_index import REGION, segments_near, segments_touching
from masume.core.model.layers import Mask
from masume.core.model.walls import Segment, Wall
from masume.core.placement.links import LINK_DIRECTIONS, LINKS_SIDE, links_touched

SegmentEnds = NDArray[np.int64]
"""One row a segment: x and y of one end, then of the other, in units."""

_MOST_FOLLOWED = 1000
"""With more changes than this, as on turning to another map, it is quicker to begin again."""


def stops_sight(wall: Wall) -> bool:
    return wall.stops_sight


def stops_movement(wall: Wall) -> bool:
    return wall.stops_movement


def stops_areas(wall: Wall) -> bool:
    return wall.stops_areas


def is_terrain_wall(wall: Wall) -> bool:
    return wall.kind == "terrain"


def is_low_wall(wall: Wall) -> bool:
    return wall.kind == "low"


def stops_sight_or_is_low(wall: Wall) -> bool:
    return wall.stops_sight or is_low_wall(wall)


WallTest = Callable[[Wall], bool]
"""This is one of the functions above. An index keeps its answers for each, so never give it a lambda."""


def as_lines(ends: SegmentEnds) -> NDArray[np.object_]:
    return np.asarray(shapely.linestrings(ends.reshape(-1, 2, 2).astype(float)))


_Limits = tuple[int, int, int, int]


def _limits(area: Rect) -> _Limits:
    return area.right * UNIT, area.bottom * UNIT, -area.x * UNIT, -area.y * UNIT


class _Region:
    """A region holds some segments. An STRtree cannot be edited, so an edit replaces whole regions."""

    def __init__(self, segments: list[Segment], area: Rect) -> None:
        self.segments = segments
        self.links_area = Rect(area.x - 1, area.y - 1, LINKS_SIDE, LINKS_SIDE)
        """Every link that has a point in the region sets out from one of these squares."""
        self.ends: SegmentEnds = np.array([(*s.a, *s.b) for s in segments], np.int64).reshape(-1, 4)
        a, b = self.ends[:, :2], self.ends[:, 2:]
        self._sides = np.concatenate([np.minimum(a, b).T, -np.maximum(a, b).T])
        """Rows for the left, the top, and minus the right and the bottom, so that one comparison does all."""
        self._innermost: list[int] = self._sides.max(axis=1).tolist()
        self._chosen: dict[WallTest, tuple[NDArray[np.bool_], SegmentEnds]] = {}

    @cached_property
    def tree(self) -> shapely.STRtree:
        return shapely.STRtree(as_lines(self.ends))

    @cached_property
    def links_out_of_sight(self) -> Mask:
        return links_touched(self._passing(stops_sight)[1], self.links_area)

    @cached_property
    def digest(self) -> bytes:
        """Holds a value that stands for the places, the kinds and the opening of its segments."""
        states = " ".join(f"{wall.kind}{wall.open:d}" for _a, _b, wall in self.segments)
        return blake2b(self.ends.tobytes() + states.encode(), digest_size=16).digest()

    def within(self, limits: _Limits) -> NDArray[np.bool_]:
        """Marks the segments whose bounding boxes touch an area."""
        return np.asarray((self._sides <= np.array(limits)[:, None]).all(axis=0))

    def _passing(self, test: WallTest) -> tuple[NDArray[np.bool_], SegmentEnds]:
        if test not in self._chosen:
            mask = np.array([test(segment.wall) for segment in self.segments], bool)
            self._chosen[test] = mask, self.ends[mask]
        return self._chosen[test]

    def ends_of(self, test: WallTest, limits: _Limits) -> SegmentEnds:
        mask, ends = self._passing(test)
        if not len(ends) or all(map(le, self._innermost, limits)):
            return ends
        return self.ends.compress(mask & self.within(limits), axis=0)


_Key = tuple[int, int, bool]
"""A region's column and row, and whether it holds what opens. Doors are kept apart from plain walls."""


def _squares_touched(a: Point, b: Point) -> Rect:
    x, y = (min(a[0], b[0]) - 1) // UNIT, (min(a[1], b[1]) - 1) // UNIT
    return Rect(x, y, max(a[0], b[0]) // UNIT - x + 1, max(a[1], b[1]) // UNIT - y + 1)


class WallIndex:
    """This index answers for one collection of walls, for ever. `at` gives the index of another.

    A segment that lies in several regions may be reported more than once, unless said otherwise.
    """

    def __init__(self, walls: Mapping[str, Wall]) -> None:
        self._walls = tracked(walls)
        self._regions: dict[_Key, _Region | None] = {}
        """The regions that have been asked for. None stands for one without walls."""

    def at(self, walls: Mapping[str, Wall]) -> "WallIndex":
        """Returns the index of other walls, which shares the regions in which they are the same."""
        if walls is self._walls:
            return self
        index, changed = WallIndex(walls), self._changed_walls(walls)
        if changed is not None:
            index._regions = self._regions.copy()
            for wall in changed:
                for a, b, _wall in wall.segments():
                    for column, row in _squares_touched(a, b).tiles(REGION):
                        index._regions.pop((column, row, wall.opens), None)
        return index

    def changed_areas(self, walls: Mapping[str, Wall]) -> list[Rect]:
        """Returns the areas in which these walls differ from its own."""
        changed = self._changed_walls(walls)
        return [Rect(0, 0, MAX_SIDE, MAX_SIDE)] if changed is None else [wall.area for wall in changed]

    def _changed_walls(self, walls: Mapping[str, Wall]) -> list[Wall] | None:
        """Returns each changed wall as it was and as it is, or None if there are too many to follow."""
        wall_ids = changed_ids(self._walls, walls)
        if len(wall_ids) > _MOST_FOLLOWED:
            return None
        return [side[wall_id] for wall_id in wall_ids for side in (self._walls, walls) if wall_id in side]

    def _near(self, area: Rect) -> Iterator[_Region]:
        for column, row in area.tiles(REGION):
            if (column, row, False) not in self._regions or (column, row, True) not in self._regions:
                self._build(column, row)
            for opens in (False, True):
                if region := self._regions[column, row, opens]:
                    yield region

    def _build(self, column: int, row: int) -> None:
        area = Rect(column * REGION, row * REGION, REGION, REGION)
        found = segments_touching(self._walls, area)
        for opens in (False, True):
            if (column, row, opens) not in self._regions:
                segments = [
                    Segment(wall.points[number], wall.points[number + 1], wall)
                    for wall, number in found
                    if wall.opens == opens and wall.points[number] != wall.points[number + 1]
                ]
                # Where two walls tie, the one that is named must not depend on the order of the edits.
                segments.sort(key=lambda segment: (len(segment.wall.id), segment.wall.id))
                self._regions[column, row, opens] = _Region(segments, area) if segments else None

    def touching(self, a: Point, b: Point) -> list[Segment]:
        """Returns every segment, open or shut, that has a point in common with the line from `a` to `b`."""
        regions = list(self._near(_squares_touched(a, b)))
        if not regions:
            return []
        line = shapely.linestrings([a, b]) if a != b else shapely.points(a)
        return [r.segments[i] for r in regions for i in r.tree.query(line, predicate="intersects").tolist()]

    def segments_in(self, area: Rect) -> list[Segment]:
        """Returns each segment whose bounding box touches `area`, once, in an order that ignores ids."""
        return _once_in_order(
            region.segments[number]
            for region in self._near(area)
            for number in np.flatnonzero(region.within(_limits(area))).tolist()
        )

    def segments_near(self, mask: VisibilityMask) -> list[Segment]:
        """Returns, in that order, the segments that may have a cell of the mask against them."""
        return _once_in_order(
            Segment(wall.points[number], wall.points[number + 1], wall)
            for wall, number in segments_near(self._walls, mask)
            if wall.points[number] != wall.points[number + 1]
        )

    def ends_of(self, test: WallTest, area: Rect) -> SegmentEnds:
        """Return the segments of the walls that pass a test, whose bounding boxes touch `area`."""
        limits = _limits(area)
        return _joined([region.ends_of(test, limits) for region in self._near(area)])

    def sight_blockers(self, area: Rect) -> SegmentEnds:
        return self.ends_of(stops_sight, area)

    def links_out_of_sight(self, area: Rect) -> Mask:
        """Says, by direction and then by square, whether a wall that stops sight touches a link in `area`."""
        cut = np.zeros((len(LINK_DIRECTIONS), area.height, area.width), bool)
        for region in self._near(area):
            own = region.links_area
            both = own.clip(area)
            part = region.links_out_of_sight[:, *both.moved(-own.x, -own.y).slices]
            cut[:, *both.moved(-area.x, -area.y).slices] |= part
        return cut

    def digest(self, area: Rect) -> tuple[bytes, ...]:
        """Returns a value that stands for the walls of every region that an area reaches."""
        return tuple(region.digest for region in self._near(area))

    def movement_blockers(self, area: Rect) -> SegmentEnds:
        return self.ends_of(stops_movement, area)


def _once_in_order(segments: Iterable[Segment]) -> list[Segment]:
    found = {(s.a, s.b, s.wall.kind, s.wall.open, s.wall.locked, s.wall.id): s for s in segments}
    return [found[key] for key in sorted(found)]


def _joined(parts: list[SegmentEnds]) -> SegmentEnds:
    return np.concatenate(parts) if parts else np.empty((0, 4), np.int64)
