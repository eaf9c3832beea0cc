"""A map index is one floor of a map, with the indexes and caches that make questions about it quick."""

from collections.abc import Callable, Hashable, Mapping
from copy import copy
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache

from masume.core.model.floors import base_of, floor_numbers, floor_view
from masume.core.model.grid import Rect, Square
from masume.core.model.layers import Terrain, extent
from masume.core.model.map import Diagonal, Map
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall
from masume.core.placement.floor_stack import FloorStack
from masume.core.placement.occupancy import Occupancy
from masume.core.placement.sight_changes import SightChange
from masume.core.placement.steps import StepCosts
from masume.core.placement.tables import Tables, standard_tables
from masume.core.placement.wall_index import WallIndex

T = TypeVar("T")

_MOST_SIGHTS = 200
_MOST_LIGHTS = 8000
_MOST_AREAS = 24
_MOST_MOVERS = 24


class AnswerCache:
    """This cache keeps the latest answers. Whoever asks puts into the key all that the answer depends on."""

    def __init__(self, size: int) -> None:
        self._answers: LRUCache[Hashable, Any] = LRUCache(size)

    def get(self, key: Hashable, work_out: Callable[[], T]) -> T:
        try:
            answer: T = self._answers[key]
        except KeyError:
            answer = self._answers[key] = work_out()
        return answer

    def peek(self, key: Hashable) -> Any:
        """Returns the answer if it is there, or else None."""
        return self._answers.get(key)

    def __len__(self) -> int:
        return len(self._answers)


class GeometryCaches:
    """These caches hold answers about the ground and the walls."""

    def __init__(self) -> None:
        self.sights = AnswerCache(_MOST_SIGHTS)
        self.lines = AnswerCache(_MOST_SIGHTS)
        self.lights = AnswerCache(_MOST_LIGHTS)
        self.digests = AnswerCache(_MOST_SIGHTS)
        self.areas = AnswerCache(_MOST_AREAS)
        self.crossings = AnswerCache(_MOST_MOVERS)


class EarlierRevision(NamedTuple):
    """This is the latest revision before an index's own in which sight or light was traced."""

    caches: GeometryCaches
    walls: Mapping[str, Wall]
    terrain: Terrain


class MapIndex:
    """This index answers for one map, for ever. `at` gives the index of another, and shares what it can.

    Its caches fill as it is asked, so the indexes that come from one another belong to one thread.

    A new index is that of floor 0, and `on` gives the other floors'. A function that is given a token or an
    area goes to that one's floor by itself.
    """

    def __init__(self, map_: Map, diagonal: Diagonal = "1.5", tables: Tables | None = None) -> None:
        self.diagonal: Diagonal = diagonal
        self.tables = tables or standard_tables()
        self.stack = FloorStack(map_) if map_.floors else None
        self._begin(map_, 0)
        self.whole_caches = GeometryCaches() if map_.floors else self.revision_caches
        """These are shared for as long as every floor keeps its revision."""
        self._floors: list[MapIndex] = []
        if map_.floors:
            _link([self, *(self._fresh(map_, floor) for floor in floor_numbers(map_)[1:])])

    def _begin(self, whole: Map, floor: int) -> None:
        self.whole, self.floor, self.base = whole, floor, base_of(whole, floor)
        self.map = floor_view(whole, floor)
        """This is its floor alone, with the tokens and areas on that."""
        self.walls = WallIndex(self.map.walls)
        self.steps = StepCosts(self.map, self.walls, self.tables, self.diagonal, self._stairs())
        self.revision = object()
        """Two indexes have the same object here only if all that sight and steps depend on is the same."""
        self.revision_caches = GeometryCaches()
        """These are shared by the indexes of one revision, so a key need not describe the ground."""
        self.lasting_caches = GeometryCaches()
        """These outlive the revision, so a key must describe the ground that its answer depends on."""
        self.earlier: EarlierRevision | None = None
        self.change: SightChange | None = None
        """This is how the ground and the walls differ from those of `earlier`."""
        self._unplaced: frozenset[str] = frozenset()
        self._occupancies: dict[int, Occupancy] = {}
        """These go by span. The indexes that follow this one share them, and each brings one up to date."""

    def __copy__(self) -> "MapIndex":
        index = object.__new__(MapIndex)
        vars(index).update(vars(self))
        return index

    def _fresh(self, whole: Map, floor: int) -> "MapIndex":
        index = copy(self)
        index._begin(whole, floor)
        index._unplaced = self._unplaced
        return index

    def _stairs(self) -> tuple[Rect, ...]:
        return self.stack.stairs_on(self.floor) if self.stack else ()

    def on(self, floor: int) -> "MapIndex":
        """Returns the index of one of the same map's floors."""
        return self._floors[floor] if self._floors else self

    def at(self, map_: Map, diagonal: Diagonal | None = None, tables: Tables | None = None) -> "MapIndex":
        """Returns the index of another map's floor 0. It costs only as much as the two maps differ."""
        diagonal, tables = diagonal or self.diagonal, tables or self.tables
        if not map_.floors:
            index = self.on(0)._followed(map_, None, diagonal, tables)
            index._floors, index.whole_caches = [], index.revision_caches
            return index
        stack = self.stack.at(map_) if self.stack else FloorStack(map_)
        before = (self._floors or [self])[: len(map_.floors) + 1]
        floors = [each._followed(map_, stack, diagonal, tables) for each in before]
        floors += [floors[0]._fresh(map_, floor) for floor in floor_numbers(map_)[len(floors) :]]
        pairs = zip(floors, before, strict=False)
        if stack is not self.stack or any(new.revision is not old.revision for new, old in pairs):
            caches = GeometryCaches()
            for index in floors:
                index.whole_caches = caches
        return _link(floors)[0]

    def _followed(
        self, whole: Map, stack: FloorStack | None, diagonal: Diagonal, tables: Tables
    ) -> "MapIndex":
        """Returns the index of the floor with this one's number on another map."""
        old, index, map_ = self.map, copy(self), floor_view(whole, self.floor)
        index.whole, index.map, index.base, index.stack = whole, map_, base_of(whole, self.floor), stack
        index.diagonal, index.tables = diagonal, tables
        same_ground = old.terrain is map_.terrain and old.walls is map_.walls and old.fog is map_.fog
        same_rules = old.options is map_.options and diagonal == self.diagonal and tables is self.tables
        if same_ground and same_rules and stack is self.stack:
            return index
        stairs = self.steps.stairs if stack is self.stack else index._stairs()
        new_walls = []
        if old.walls is not map_.walls:
            index.walls, new_walls = self.walls.at(map_.walls), self.walls.changed_areas(map_.walls)
        if (
            old.bounds != map_.bounds
            or (index.diagonal, index.tables) != (self.diagonal, self.tables)
            or bool(old.fog) != bool(map_.fog)
        ):
            index.steps = StepCosts(map_, index.walls, index.tables, index.diagonal, stairs)
        else:
            changes = [old.terrain.changed_area(map_.terrain, ("surface", "obstacle", "height"))]
            if old.fog and map_.fog and old.fog.known is not map_.fog.known:
                changes.append(extent(old.fog.known != map_.fog.known))
            if stairs != self.steps.stairs:
                changes += [*stairs, *self.steps.stairs]
            new_ground = [area for area in changes if area]
            if new_ground or new_walls:
                index.steps = self.steps.at(map_, index.walls, new_ground, new_walls, stairs)
        if (
            index.steps is not self.steps
            or old.terrain.changed_area(map_.terrain, ("ceiling",))
            or old.options.height_sight != map_.options.height_sight
        ):
            index._begin_revision(self)
        return index

    def _begin_revision(self, last: "MapIndex") -> None:
        self.revision, self.revision_caches = object(), GeometryCaches()
        old, new, caches = last.map, self.map, last.revision_caches
        if caches.sights or caches.lights:
            self.earlier = EarlierRevision(caches, old.walls, old.terrain)
        same_frame = (old.bounds, old.options.height_sight) == (new.bounds, new.options.height_sight)
        if self.earlier and same_frame and self.tables == last.tables:
            self.change = SightChange((self.earlier.walls, new.walls), (self.earlier.terrain, new.terrain))
        else:
            self.earlier = self.change = None

    def leaving_out(self, unplaced: frozenset[str]) -> "MapIndex":
        """Returns the index in which the tokens with these ids, and no others, take up no space."""
        if unplaced == self._unplaced:
            return self
        floors = [copy(each) for each in self._floors or [self]]
        for index in floors:
            index._unplaced = unplaced
        return _link(floors)[self.floor] if self._floors else floors[0]

    def occupancy(self, span: int) -> Occupancy:
        latest = self._occupancies.get(span) or Occupancy(span)
        self._occupancies[span] = latest.at(self.map.tokens, self._unplaced)
        return self._occupancies[span]

    def overlaps(self, span: int = 1) -> Mapping[Square, list[Token]]:
        """Returns the tokens that a footprint `span` wide would lie on, for each place that has any."""
        return self.occupancy(span).overlaps


def _link(floors: list[MapIndex]) -> list[MapIndex]:
    for index in floors:
        index._floors = floors
    return floors
