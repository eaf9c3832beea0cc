"""Finds the fires and lamps whose warm light the art shows, and what stands in the way of each."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise
from math import cos, radians, sin, tau
from typing import NamedTuple

from masume.core.model.edited import derived, matching
from masume.core.model.features import Feature
from masume.core.model.grid import Rect, Spot, to_spot
from masume.core.model.layers import Obstacle, window
from masume.core.model.map import Map
from masume.core.model.prop_catalogue import CATALOGUE, USUAL_FIRE_POWER
from masume.core.placement.spatial_index import features_reaching
from masume.core.placement.wall_index import WallIndex

FIRE_REACH = 7
"""The art shows no fire further than this many squares, however far the rules let it shine."""
OWN_PROP_HEIGHT = 0.35
"""The GM's own pictures stand this high."""
_LOWEST_BLOCKER = 0.15
_ROUND_CORNERS = 10
_FIREPLACES = ("hearth", "cooking-hearth", "oven")


class Furniture(NamedTuple):
    """Describes a prop as firelight meets it."""

    corners: tuple[Spot, ...]
    height: float


class Fire(NamedTuple):
    """Holds all that the light of one fire depends on."""

    at: Spot
    radius: float
    power: float
    colour: str
    walls: tuple[tuple[Spot, Spot], ...] = ()
    furniture: tuple[Furniture, ...] = ()
    rock: bytes = b""
    """Each square of `area` has a byte, which is 1 if it is impassable. With no bytes, none is."""

    @property
    def area(self) -> Rect:
        (x, y), radius = self.at, self.radius
        return Rect.over((x - radius, y - radius, x + radius, y + radius))

    @property
    def plain(self) -> tuple[object, ...]:
        """Returns it as plain tuples, which `marshal` can write."""
        return *self[:5], [*map(tuple, self.furniture)], self.rock


def _shines(feature: Feature) -> bool:
    return feature.light is not None


def _cheeks(prop: Feature) -> tuple[tuple[Spot, Spot], ...]:
    """Returns the back and the sides of a fireplace, which shines only out of its front."""
    if prop.prop not in _FIREPLACES:
        return ()
    return tuple(pairwise(_on_map(prop, [(-0.88, 0.3), (-0.88, -1.05), (0.88, -1.05), (0.88, 0.3)])))


def _fires_near(map_: Map, near: Rect, props: bool) -> Iterator[Fire]:
    left, top, right, bottom = near.x, near.y, near.right, near.bottom
    for prop in matching(map_.features, _shines) if props else ():
        (x, y), size, _angle, _mirrored = prop.pose
        if left < x < right and top < y < bottom and (light := prop.light):
            # A lantern lights as far as a hearth by the rules, but should not look as if it did.
            radius = min(max(light.bright, light.dim), 1.5 + 2.6 * max(size), FIRE_REACH)
            power = CATALOGUE[prop.prop].fire_power if prop.prop in CATALOGUE else USUAL_FIRE_POWER
            yield Fire((x, y), radius, power, light.colour, _cheeks(prop))
    for lamp in map_.lights.values():
        if not lamp.owner and left < lamp.at[0] < right and top < lamp.at[1] < bottom:
            shines = lamp.on and not (lamp.only_in_dark and map_.options.light == "bright")
            yield Fire(lamp.at, min(max(lamp.bright, lamp.dim) * 0.6, FIRE_REACH) * shines, 0.6, lamp.colour)


def bare_fires(map_: Map, area: Rect, props: bool = True) -> list[Fire]:
    """Returns, in a fixed order and without what stands near them, the fires that may light an area."""
    fires, lit = _fires_near(map_, area.grown(FIRE_REACH + 1), props), area.grown(1)
    return sorted(fire for fire in fires if fire.radius > 0 and fire.area.overlaps(lit))


def fires_in(map_: Map, walls: WallIndex, area: Rect, hidden: frozenset[str]) -> tuple[Fire, ...]:
    """Returns the fires that may light an area. Hidden layers give no light and block none."""
    fires = []
    for fire in bare_fires(map_, area, "features" not in hidden):
        reach, blocked = fire.area, fire
        if "walls" not in hidden:
            lines = derived(map_.walls, ("opaque", reach), partial(_opaque_walls, walls, reach))
            blocked = blocked._replace(walls=fire.walls + lines)
        if "features" not in hidden:
            props = derived(map_.features, ("furniture", reach), partial(_furniture, map_.features, reach))
            blocked = blocked._replace(furniture=props)
        if "obstacle" not in hidden:
            rock = window(map_.painted.obstacle, reach) == Obstacle.IMPASSABLE.value
            blocked = blocked._replace(rock=rock.tobytes() if rock.any() else b"")
        fires.append(blocked)
    return tuple(fires)


def _opaque_walls(walls: WallIndex, area: Rect) -> tuple[tuple[Spot, Spot], ...]:
    return tuple((to_spot(a), to_spot(b)) for a, b, wall in walls.segments_in(area) if wall.stops_sight)


def _furniture(features: Mapping[str, Feature], area: Rect) -> tuple[Furniture, ...]:
    found = []
    for prop in features_reaching(features, area).values():
        kind = CATALOGUE.get(prop.prop or "")
        height = kind.height if kind else OWN_PROP_HEIGHT
        standing = kind.layer == "standing" if kind else bool(prop.picture and prop.rule.obstacle)
        if standing and height >= _LOWEST_BLOCKER and not prop.secret and prop.light is None:
            found.append(Furniture(_corners(prop, not kind or kind.round), height))
    return tuple(sorted(found))


def _corners(prop: Feature, rounded: bool) -> tuple[Spot, ...]:
    if rounded:
        turns = (tau * step / _ROUND_CORNERS for step in range(_ROUND_CORNERS))
        offsets = [(cos(turn), sin(turn)) for turn in turns]
    else:
        offsets = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    return _on_map(prop, offsets)


def _on_map(prop: Feature, offsets: list[tuple[float, float]]) -> tuple[Spot, ...]:
    """Returns the places of offsets from a prop's centre, which run from -1 to 1 across it."""
    (x, y), (width, depth), angle, _mirrored = prop.pose
    # Few props fill their whole rectangle.
    across, down, c, s = width * 0.44, depth * 0.44, cos(radians(angle)), sin(radians(angle))
    return tuple((x + u * across * c - v * down * s, y + u * across * s + v * down * c) for u, v in offsets)
