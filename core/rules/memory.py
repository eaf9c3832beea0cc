"""What the party remembers of the ground. It is patched inside each step of the history."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

import numpy as np

from masume.core.model.features import Feature
from masume.core.model.grid import UNIT, Point, Rect, Square
from masume.core.model.layers import LAYERS, Mask, Terrain, extent
from masume.core.model.map import Map, Memory
from masume.core.model.walls import Wall, WallKind
from masume.core.rules.referee import Referee

_Remembered = TypeVar("_Remembered", Wall, Feature)


def as_players_see(wall: Wall) -> Wall:
    """A secret door is a wall until it is opened, and nobody can see that a door is locked."""
    if wall.kind == "secret-door":
        return Wall(wall.id, wall.points, "door" if wall.open else "wall", wall.open)
    return Wall(wall.id, wall.points, wall.kind, wall.open) if wall.locked or wall.extra else wall


def in_view(referee: Referee) -> Mask:
    """The squares that the players are shown as they are now."""
    map_ = referee.map
    if map_.options.fog == "manual" and map_.memory:
        return map_.memory.known
    seen = np.zeros((map_.height, map_.width), bool)
    if map_.options.fog == "sight":
        for token in map_.tokens.values():
            if token.side == "party" and not token.hidden:
                if not (token.health.dead or referee.status(token).having("blind")):
                    view = referee.view_for_drawing(token)
                    seen[view.area.slices] |= view.seen
                seen[token.footprint.clip(map_.bounds).slices] = True
    return seen


def remembered(referee: Referee, also: Rect | None = None) -> Map:
    """The map, with its memory brought up to date where the party sees, and where it is `also` shown."""
    map_ = referee.map
    if map_.options.fog == "off":
        return map_
    memory = map_.memory or Memory.blank(map_.width, map_.height)
    seen = in_view(referee)
    if also:
        seen = seen.copy()
        seen[also.slices] = True
    if area := extent(seen):
        here, terrain = seen[area.slices], memory.terrain
        for layer in LAYERS:
            true, held = map_.terrain[layer][area.slices], terrain[layer]
            if (true != held[area.slices])[here].any():
                held = held.copy()
                held[area.slices][here] = true[here]
                terrain = terrain.with_layer(layer, held)
        segments = ((a, b, as_players_see(wall)) for a, b, wall in referee.board.walls.segments_in(area))
        true_walls = (piece for a, b, wall in segments for piece in _pieces(a, b, wall.kind, wall.open))
        public_features = (feature for feature in map_.features.values() if not feature.gm_only)
        memory = Memory(
            memory.known if memory.known[area.slices][here].all() else memory.known | seen,
            terrain,
            _refreshed(memory.walls, true_walls, seen),
            _refreshed(memory.features, public_features, seen),
        )
    return replace(map_, memory=memory)


def with_revealed(map_: Map, area: Rect, revealed: bool) -> Map:
    """Lift the fog from a rectangle, or make the party forget it."""
    memory = map_.memory or Memory.blank(map_.width, map_.height)
    known = memory.known.copy()
    known[area.clip(map_.bounds).slices] = revealed
    return replace(
        map_,
        memory=Memory(
            known,
            Terrain(*(memory.terrain[layer] * known for layer in LAYERS)),
            {name: wall for name, wall in memory.walls.items() if _touches(wall, known)},
            {name: feature for name, feature in memory.features.items() if _touches(feature, known)},
        ),
    )


def _refreshed(
    held: Mapping[str, _Remembered], true: Iterable[_Remembered], seen: Mask
) -> Mapping[str, _Remembered]:
    items = {name: item for name, item in held.items() if not _touches(item, seen)}
    items |= {item.id: item for item in true if _touches(item, seen)}
    return held if items == held else items


def _touches(item: Wall | Feature, mask: Mask) -> bool:
    squares = _squares_along(item.points) if isinstance(item, Wall) else item.footprint.squares()
    height, width = mask.shape
    return any(0 <= x < width and 0 <= y < height and mask[y, x] for x, y in squares)


@lru_cache(maxsize=100_000)
def _squares_along(points: tuple[Point, ...]) -> frozenset[Square]:
    """The squares that a wall runs through or between; not those that only its ends touch."""
    found = set()
    for start, end in pairwise(points):
        for a, b in pairwise(_cut_at_grid(start, end)):
            x, y = a[0] + b[0], a[1] + b[1]
            found |= {((x - i) // (2 * UNIT), (y - j) // (2 * UNIT)) for i in (0, 1) for j in (0, 1)}
    return frozenset(found)


@lru_cache(maxsize=50_000)
def _pieces(a: Point, b: Point, kind: WallKind, is_open: bool) -> tuple[Wall, ...]:
    """A wall is remembered square by square and named by its place, so that nothing tells how it runs on."""
    a, b = sorted((a, b))
    ends = pairwise(_cut_at_grid(a, b) if kind == "wall" else (a, b))
    return tuple(Wall("{}:{}:{}:{}".format(*p, *q), (p, q), kind, is_open) for p, q in ends)


def _cut_at_grid(a: Point, b: Point) -> list[Point]:
    fractions = {0.0, 1.0}
    for start, end in zip(a, b, strict=True):
        lines = range(min(start, end) // UNIT * UNIT + UNIT, max(start, end), UNIT)
        fractions |= {(line - start) / (end - start) for line in lines}
    cuts = ((round(a[0] + (b[0] - a[0]) * t), round(a[1] + (b[1] - a[1]) * t)) for t in sorted(fractions))
    return list(dict.fromkeys(cuts))
