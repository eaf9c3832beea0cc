"""These are the layers that are stored per square, and their values: four of rules, and the material."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Literal, Self, get_args

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from masume.core.model.grid import Rect, Square

Layer = Literal["surface", "obstacle", "ceiling", "height", "material"]
LAYERS: tuple[Layer, ...] = get_args(Layer)
RULE_LAYERS = LAYERS[:4]
Axis = Literal["ns", "ew"]
Grid = NDArray[Any]
"""One value a square, indexed `[y, x]`."""
Mask = NDArray[np.bool_]

MAX_LEVEL = 999


class Value(IntEnum):
    """This is a layer's value. The number is private to a run; files hold the slug. Zero is the default."""

    @property
    def slug(self) -> str:
        return self.name.lower().replace("_", "-")

    @classmethod
    def named(cls, slug: str) -> Self:
        return cls[slug.upper().replace("-", "_")]


class Surface(Value):
    """A surface is what a square's ground is like to walk on."""

    FLAT = 0
    PAVED = 1
    UNEVEN = 2
    ROUGH = 3
    WATER_1 = 4
    WATER_2 = 5
    WATER_3 = 6
    VOID = 7

    @property
    def is_water(self) -> bool:
        return Surface.WATER_1 <= self <= Surface.WATER_3


class Obstacle(Value):
    """An obstacle is what stands on a square: cover, rock, a narrow or a bridge."""

    NONE = 0
    SMALL_SOFT = 1
    SMALL_HARD = 2
    LARGE_SOFT = 3
    LARGE_HARD = 4
    FULL_SOFT = 5
    FULL_HARD = 6
    IMPASSABLE = 7
    NARROW_NS = 8
    NARROW_EW = 9
    BRIDGE_PAVED_NS = 10
    BRIDGE_PAVED_EW = 11
    BRIDGE_FLAT_NS = 12
    BRIDGE_FLAT_EW = 13
    BRIDGE_UNEVEN_NS = 14
    BRIDGE_UNEVEN_EW = 15
    BRIDGE_NARROW_NS = 16
    BRIDGE_NARROW_EW = 17

    @property
    def is_hard(self) -> bool:
        return self is Obstacle.IMPASSABLE or self.name.endswith("HARD")

    @property
    def is_bridge(self) -> bool:
        return self >= Obstacle.BRIDGE_PAVED_NS

    @property
    def axis(self) -> Axis | None:
        """Returns the way that a bridge or a narrow runs."""
        if self < Obstacle.NARROW_NS:
            return None
        return "ew" if self % 2 else "ns"

    @property
    def deck(self) -> Surface | None:
        """Returns the surface that a bridge puts in place of the square's own."""
        if not self.is_bridge:
            return None
        return Surface.__members__.get(self.name.split("_")[1], Surface.FLAT)

    @property
    def family(self) -> str:
        """Returns the slug without its axis."""
        return self.slug[:-3] if self.axis else self.slug

    def along(self, axis: Axis) -> Obstacle:
        """Returns the same bridge or narrow on the given axis. Other obstacles stay as they are."""
        return Obstacle(self // 2 * 2 + (axis == "ew")) if self.axis else self


class Ceiling(Value):
    """A ceiling is what covers a square from above."""

    NONE = 0
    PARTIAL = 1
    FULL = 2


class GroundMaterial(Value):
    """A material is what the ground is drawn as. With none, the map's setting and the surface decide."""

    NONE = 0
    GRASS = 1
    EARTH = 2
    MUD = 3
    SAND = 4
    GRAVEL = 5
    ROCK = 6
    SCREE = 7
    SNOW = 8
    ICE = 9
    MARSH = 10
    MOSS = 11
    LEAVES = 12
    SOIL = 13
    CROPS = 14
    STRAW = 15
    ASH = 16
    LAVA = 17
    WATER = 18
    SEA = 19
    PLANKS = 20
    DECK = 21
    PARQUET = 22
    TILES = 23
    FLAGSTONES = 24
    COBBLES = 25
    BRICKS = 26
    MARBLE = 27
    CARPET = 28
    TATAMI = 29
    RAKED_SAND = 30
    OWN_1, OWN_2, OWN_3, OWN_4, OWN_5, OWN_6, OWN_7, OWN_8 = range(64, 72)
    OWN_9, OWN_10, OWN_11, OWN_12, OWN_13, OWN_14, OWN_15, OWN_16 = range(72, 80)

    @property
    def is_own(self) -> bool:
        """Says whether it stands for one of the map's own pictures."""
        return self >= GroundMaterial.OWN_1


VALUES: dict[Layer, type[Value]] = {
    "surface": Surface,
    "obstacle": Obstacle,
    "ceiling": Ceiling,
    "material": GroundMaterial,
}


def frozen(grid: Grid) -> Grid:
    grid.flags.writeable = False
    return grid


def window(grid: Grid, area: Rect, outside: int | None = None) -> Grid:
    """Returns a copy of `area`. Squares off the map take `outside`, or else repeat the nearest one on it."""
    if not area.empty and Rect(0, 0, grid.shape[1], grid.shape[0]).encloses(area):
        return grid[area.slices].copy()
    ys, xs = np.arange(area.y, area.bottom), np.arange(area.x, area.right)
    part: Grid = grid[np.minimum(np.maximum(ys, 0), grid.shape[0] - 1)].take(xs, 1, mode="clip")
    if outside is not None:
        part[(ys < 0) | (ys >= grid.shape[0]), :] = outside
        part[:, (xs < 0) | (xs >= grid.shape[1])] = outside
    return part


def extent(mask: Mask) -> Rect | None:
    """Returns the smallest rectangle round the true squares."""
    rows = np.flatnonzero(mask.any(axis=1))
    if not len(rows):
        return None
    top, bottom = int(rows[0]), int(rows[-1]) + 1
    columns = np.flatnonzero(mask[top:bottom].any(axis=0))
    return Rect(int(columns[0]), top, int(columns[-1] - columns[0]) + 1, bottom - top)


def polygons_of(mask: Mask, area: Rect, scale: int = 1) -> BaseGeometry:
    """Returns the polygons of the true squares of a mask that lies over the area, `scale` to a square."""
    sides = np.concatenate([_upper_and_lower_sides(mask), _upper_and_lower_sides(mask.T)[..., ::-1]])
    faces = shapely.get_parts(shapely.polygonize(shapely.linestrings((sides + area[:2]) * scale)))
    # The holes are among the faces.
    xs, ys = (shapely.get_coordinates(shapely.point_on_surface(faces)) // scale - area[:2]).astype(np.intp).T
    filled = faces[mask[ys, xs]]
    return filled[0] if len(filled) == 1 else shapely.MultiPolygon(filled.tolist())


def _upper_and_lower_sides(mask: Mask) -> Grid:
    """Returns the two ends of each level stretch of the true squares' outline, from corner to corner."""
    padded = np.zeros((mask.shape[0] + 2, mask.shape[1] + 2), bool)
    padded[1:-1, 1:-1] = mask
    found = []
    for along in (padded[1:] & ~padded[:-1], padded[:-1] & ~padded[1:]):
        ys, xs = np.nonzero(along[:, 1:] != along[:, :-1])
        found.append(np.stack([xs, ys], axis=1).reshape(-1, 2, 2))
    return np.concatenate(found)


def dilated(mask: Mask) -> Mask:
    """Returns the true squares and their eight neighbours."""
    wide = mask.copy()
    wide[:, 1:] |= mask[:, :-1]
    wide[:, :-1] |= mask[:, 1:]
    tall = wide.copy()
    tall[1:] |= wide[:-1]
    tall[:-1] |= wide[1:]
    return tall


@dataclass(frozen=True, eq=False)
class Terrain:
    """The terrain is read-only arrays of one shape. An edit makes a new array, so `is` tells a change."""

    surface: Grid
    obstacle: Grid
    ceiling: Grid
    height: Grid
    material: Grid = field(default_factory=lambda: np.zeros((0, 0), np.uint8))
    """Left out, no square has one."""

    def __post_init__(self) -> None:
        if self.material.shape != self.surface.shape:
            object.__setattr__(self, "material", np.zeros(self.surface.shape, np.uint8))
        for layer in LAYERS:
            frozen(self[layer])

    @staticmethod
    def blank(width: int, height: int) -> Terrain:
        shape = (height, width)
        surface, obstacle, ceiling = (np.zeros(shape, np.uint8) for _ in range(3))
        return Terrain(surface, obstacle, ceiling, np.zeros(shape, np.int16))

    def __getitem__(self, layer: Layer) -> Grid:
        grid: Grid = getattr(self, layer)
        return grid

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Terrain) and all(
            self[layer] is other[layer] or np.array_equal(self[layer], other[layer]) for layer in LAYERS
        )

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, self.surface.shape[1], self.surface.shape[0])

    @cached_property
    def known_decks(self) -> dict[Square, int]:
        """Holds the height of each bridge's deck that has been worked out so far."""
        return {}

    def with_layer(self, layer: Layer, grid: Grid) -> Terrain:
        return replace(self, **{str(layer): grid.astype(self[layer].dtype, copy=False)})

    def window(self, area: Rect, outside: int | None = None) -> Terrain:
        return Terrain(*(window(self[layer], area, outside) for layer in LAYERS))

    def changed_area(self, other: Terrain, layers: tuple[Layer, ...] = LAYERS) -> Rect | None:
        """Returns the rectangle in which two terrains of one size differ."""
        found = None
        for layer in layers:
            if self[layer] is not other[layer] and (area := extent(self[layer] != other[layer])):
                found = area.union(found or area)
        return found
