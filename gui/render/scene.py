"""Cuts from a map the immutable scenes that the art is drawn from, which a worker thread may read."""

import hashlib
import marshal
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
import shapely

from masume.core.model.features import Feature, Picture
from masume.core.model.grid import Rect, Spot, to_spot
from masume.core.model.laid_rules import cleared_by
from masume.core.model.layers import (
    LAYERS,
    Grid,
    GroundMaterial,
    Mask,
    Obstacle,
    Surface,
    Terrain,
    dilated,
    extent,
    window,
)
from masume.core.model.map import Fog, Map, Setting, Style, in_order
from masume.core.model.shapes import Shape
from masume.core.model.walls import OPENING_KINDS, Segment, WallKind, WallMaterial
from masume.core.placement.spatial_index import features_reaching, shapes_in
from masume.core.placement.steps import DIRECTIONS
from masume.core.placement.wall_index import WallIndex
from masume.gui.render.fires import Fire, fires_in

MARGIN = 4
"""Nothing changes the art further than this many squares from itself."""
LIGHT_REACH = 2
"""No shadow and no glimmer reaches further than this many squares from what makes it."""
FOG_CARRY = 3
"""Known ground is carried this many squares into the fog, since a bank shows that far out in the water."""
_SHAPE_LAYERS = {"plateau": "height", "ramp": "height", "wall": "walls", "roof": "ceiling"}
_SHAPE_LAYERS |= {"bridge": "obstacle", "counter": "obstacle", "rope": "features"}
_ROCK = Obstacle.IMPASSABLE.value
_WEAKEST_FIRST = [(0, 0), *sorted(DIRECTIONS, key=lambda step: abs(step[0]) + abs(step[1]))][::-1]
"""A square's own ground comes before that of a neighbour at its side, and that before one at its corner."""


@dataclass(frozen=True)
class Look:
    """Holds every choice that changes the art and no rule."""

    style: Style | Literal["overlay", "doors"] = "illustrated"
    """Over a picture, `overlay` shows the rules lightly, and `doors` only doors, windows and props."""
    setting: Setting = "wilderness"
    grid: bool = True
    marks: bool = False
    """This says whether each square's rules are marked on the art, by pips and hatching."""
    hidden: frozenset[str] = frozenset()
    """These layers are left out: any of `LAYERS`, `walls`, `features` and `tokens`."""
    numbers: bool = True
    """This says whether heights are numbered."""
    open_below: bool = False
    """This says whether another floor will be laid in the void, which is then drawn as planks."""
    draft: bool = False
    """This leaves out what is slow to draw and hardly shows when small, such as ruts and firelight."""

    @property
    def pictured(self) -> bool:
        """Says whether things are drawn as they look, rather than as their rules."""
        return self.style in ("illustrated", "ink")


class WallStroke(NamedTuple):
    """Describes one straight piece of wall, in squares. It is whole even where it leaves the scene."""

    a: Spot
    b: Spot
    kind: WallKind
    open: bool
    locked: bool
    material: WallMaterial | None = None

    @property
    def stops_light(self) -> bool:
        return self.kind not in ("window", "low") and not (self.open and self.kind in OPENING_KINDS)


@dataclass(frozen=True)
class TerrainScene:
    """Holds all that the art of one rectangle of a map depends on."""

    area: Rect
    """These are the squares to draw."""
    terrain: Terrain
    """This covers `area` grown by `MARGIN`. Beyond the map's edge the nearest square repeats.

    Where the look is pictured, it is what was painted, since shapes and props are drawn as themselves.
    """
    strokes: tuple[WallStroke, ...]
    props: tuple[Feature, ...]
    look: Look
    inside: Rect
    """This is the part of the grown area that lies on the map."""
    shapes: tuple[Shape, ...] = ()
    """These are whole, and listed from the bottom up."""
    pictures: Mapping[str, Picture] = field(default_factory=dict)
    """These are the pictures of the GM's own props."""
    grounds: Mapping[GroundMaterial, tuple[Picture, float]] = field(default_factory=dict)
    """Each of the GM's own grounds has a picture, and the width of one copy in squares."""
    fires: tuple[Fire, ...] = ()
    surround: "TerrainScene | None" = None
    """This is the scene of `area` grown by `LIGHT_REACH`, if the look has shadows."""

    @cached_property
    def key(self) -> bytes:
        """Returns a digest that is equal for scenes that draw the same, whichever map they come from."""
        if self.surround:
            lit = marshal.dumps((self.surround.key, [fire.plain for fire in self.fires]), 2)
            return hashlib.blake2b(lit, digest_size=16).digest()
        look = (self.look.style, self.look.setting, self.look.grid, self.look.pictured or self.look.numbers)
        grounds = [(int(material), picture.id, side) for material, (picture, side) in self.grounds.items()]
        things = (
            self._walls_and_props_key,
            [_plain_shape(shape, self.area.grown(MARGIN)) for shape in self.shapes],
        )
        # Version 2 writes equal values alike, whichever of them are the same object.
        digest = hashlib.blake2b(
            marshal.dumps((*self.area, *self.inside, look, self.look.draft, grounds, things), 2)
        )
        for layer in LAYERS:
            digest.update(self.terrain[layer].tobytes())
        return digest.digest()[:16]

    @cached_property
    def _walls_and_props_key(self) -> bytes:
        plain = [*map(tuple, self.strokes)], [*map(_plain_prop, self.props)]
        return hashlib.blake2b(marshal.dumps(plain, 2), digest_size=16).digest()

    def surroundings(self) -> "TerrainScene":
        """Returns `surround`, or, for a scene that was not cut from a map, its own edge carried on."""
        if self.surround:
            return self.surround
        terrain = self.terrain.window(self.terrain.bounds.grown(LIGHT_REACH))
        return replace(self, area=self.area.grown(LIGHT_REACH), terrain=terrain)

    def part(self, area: Rect) -> "TerrainScene":
        """Returns the scene of a smaller area within this one."""
        surround = self.surround and self.surround.part(area.grown(LIGHT_REACH))
        grown, source = area.grown(MARGIN), surround or self
        return replace(
            self,
            area=area,
            terrain=self.terrain.window(grown.moved(MARGIN - self.area.x, MARGIN - self.area.y)),
            strokes=tuple(stroke for stroke in source.strokes if _touches(stroke, grown)),
            props=tuple(prop for prop in source.props if prop.area.overlaps(grown)),
            shapes=tuple(shape for shape in source.shapes if shape.area.overlaps(grown)),
            fires=tuple(fire for fire in self.fires if fire.area.overlaps(area.grown(1))),
            inside=grown.clip(self.inside),
            surround=surround,
        )


def _plain_prop(prop: Feature) -> tuple[object, ...]:
    rule = (int(prop.rule.obstacle), prop.rule.light and prop.rule.light.on)
    return prop.prop, tuple(prop.pose), bool(prop.free), prop.secret, prop.variant, prop.picture, rule


def _plain_shape(shape: Shape, near: Rect) -> tuple[object, ...]:
    """Leaves out paint that is too far away to show, so that a stroke on a shape spares the rest of it."""
    painted = sorted(each for each in shape.painted_over if near.holds(each[1:])), bool(shape.painted_over)
    rules = (shape.material, shape.surface, shape.obstacle, shape.ceiling)
    line = (shape.kind, shape.points, shape.form, shape.closed, shape.corners, shape.width)
    built = (shape.wall, shape.wall_kind, shape.style, shape.level, shape.end_level, shape.angle)
    return line, built, [None if rule is None else int(rule) for rule in rules], painted


def _touches(stroke: WallStroke, area: Rect) -> bool:
    (ax, ay), (bx, by), (x, y, width, height) = stroke.a, stroke.b, area
    beside = (ax < x and bx < x) or (ax > x + width and bx > x + width)
    return not (beside or (ay < y and by < y) or (ay > y + height and by > y + height))


def _sides_on(mask: Mask) -> Grid:
    """Counts, for each square, how many of the four at its sides are true."""
    padded = np.pad(mask, 1).astype(np.uint8)
    return np.asarray(padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:])


def _carried_into_fog(terrain: Terrain, fog: Fog, area: Rect) -> Terrain:
    """Gives unknown squares a known neighbour's ground, or rivers and rock would end at the fog."""
    wide, inner = area.grown(FOG_CARRY), (slice(FOG_CARRY, -FOG_CARRY),) * 2
    known = window(fog.known, wide)
    if known.all() or not known.any():
        return terrain.window(area)
    source = terrain.window(wide)
    taken, reached = np.arange(known.size).reshape(known.shape), known
    for _step in range(FOG_CARRY):
        # Each step leaves out the rim, whose neighbours are not all at hand.
        squares, taken = taken, taken[1:-1, 1:-1].copy()
        for dx, dy in _WEAKEST_FIRST:
            beside = slice(1 + dy, 1 + dy + len(taken)), slice(1 + dx, 1 + dx + len(taken.T))
            np.copyto(taken, squares[beside], where=reached[beside])
        reached = dilated(reached)[1:-1, 1:-1]
    surface, height = source.surface.take(taken), source.height.take(taken)
    rock = source.obstacle == Obstacle.IMPASSABLE
    # A pillar that is seen from two sides is not the face of a mass of rock.
    pillars = (_sides_on(rock) == 0) & (_sides_on(known & ~rock) >= 2)
    buried = (dilated(rock & ~pillars) & ~dilated(known & ~rock) & ~known)[inner]
    obstacle = np.where(buried, np.uint8(Obstacle.IMPASSABLE), source.obstacle[inner])
    return Terrain(surface, obstacle, source.ceiling[inner].copy(), height, source.material.take(taken))


def strokes_of(segments: Iterable[Segment]) -> tuple[WallStroke, ...]:
    return tuple(
        WallStroke(to_spot(a), to_spot(b), w.kind, w.open, w.locked, w.material) for a, b, w in segments
    )


def props_reaching(map_: Map, area: Rect) -> tuple[Feature, ...]:
    return tuple(each for each in in_order(features_reaching(map_.features, area)) if each.kind == "prop")


def cut_scene(map_: Map, walls: WallIndex, area: Rect, look: Look) -> TerrainScene:
    """Returns the scene of an area. Hidden layers are blanked here, so the art never asks about them."""
    if look.style != "illustrated":
        return cut_unlit_scene(map_, walls, area, look)
    if look.draft:
        return _cut_draft_scene(map_, walls, area, look)
    surround = cut_unlit_scene(map_, walls, area.grown(LIGHT_REACH), look)
    return replace(surround.part(area), surround=surround, fires=fires_in(map_, walls, area, look.hidden))


def _cut_draft_scene(map_: Map, walls: WallIndex, area: Rect, look: Look) -> TerrainScene:
    """Returns a scene without fires, and without the props that could only shade it."""
    scene, near = cut_unlit_scene(map_, walls, area, look), area.grown(1)
    props = tuple(prop for prop in scene.props if prop.area.overlaps(near))
    scene = replace(scene, props=props)
    return replace(scene, surround=scene.surroundings())


def cut_unlit_scene(map_: Map, walls: WallIndex, area: Rect, look: Look) -> TerrainScene:
    """Returns the scene of an area without what lights it, which is all that a distant view needs."""
    grown, whole = area.grown(MARGIN), map_.painted if look.pictured else map_.terrain
    terrain = _carried_into_fog(whole, map_.fog, grown) if map_.fog else whole.window(grown)
    if look.open_below:
        terrain = _planked_over(terrain)
    for layer in LAYERS:
        if layer in look.hidden:
            terrain = terrain.with_layer(layer, np.zeros_like(terrain[layer]))
    shapes = tuple(shape for shape in shapes_in(map_.shapes, grown) if _is_drawn(shape, look))
    if look.pictured and shapes:
        terrain = _cleared(terrain, shapes, grown)
    segments = [] if "walls" in look.hidden else walls.segments_in(grown)
    props = () if "features" in look.hidden else props_reaching(map_, grown)
    pictures = {prop.picture: map_.pictures[prop.picture] for prop in props if prop.picture in map_.pictures}
    grounds = {
        GroundMaterial[slug.upper().replace("-", "_")]: (map_.pictures[ground.picture], ground.side)
        for slug, ground in sorted(map_.grounds.items())
        if ground.picture in map_.pictures
    }
    inside = grown.clip(map_.bounds)
    return TerrainScene(area, terrain, strokes_of(segments), props, look, inside, shapes, pictures, grounds)


def _planked_over(terrain: Terrain) -> Terrain:
    void = terrain.surface == Surface.VOID
    planked = terrain.with_layer(
        "material", np.where(void, np.uint8(GroundMaterial.PLANKS), terrain.material)
    )
    return planked.with_layer("surface", np.where(void, np.uint8(Surface.FLAT), terrain.surface))


def _is_drawn(shape: Shape, look: Look) -> bool:
    """An overhead roof is laid over the finished floor, if it is shown at all."""
    is_opening = look.open_below and shape.surface == Surface.VOID and not shape.wall
    return not (shape.overhead or is_opening or _layer_of(shape) in look.hidden)


def _cleared(terrain: Terrain, shapes: Iterable[Shape], area: Rect) -> Terrain:
    """Returns painted squares without the rock, the cover and the pits that shapes have taken away.

    Rock stays in a square that a room's wall only cuts, since the art trims it to that wall.
    """
    obstacle, surface = terrain.obstacle.copy(), terrain.surface.copy()
    if not (used := extent((obstacle != 0) | (surface == Surface.VOID.value))):
        return terrain
    for shape in (shape for shape in shapes if shape.area.overlaps(used.moved(area.x, area.y))):
        if not (cleared := cleared_by(shape, area)).any():
            continue
        if shape.kind in ("room", "road", "quay"):
            pits = cleared & (surface == Surface.VOID.value)
            for x, y in shape.painted_on("surface"):
                if area.holds((x, y)):
                    pits[y - area.y, x - area.x] = False
            surface[pits] = Surface.FLAT
        if shape.kind == "room" and shape.wall and (rock := cleared & (obstacle == _ROCK)).any():
            rows, columns = rock.nonzero()
            xs, ys = columns + area.x, rows + area.y
            cleared[rows, columns] = shapely.covers(shape.outline, shapely.box(xs, ys, xs + 1, ys + 1))
        obstacle[cleared] = Obstacle.NONE
    return terrain.with_layer("obstacle", obstacle).with_layer("surface", surface)


def _layer_of(shape: Shape) -> str:
    """Returns the layer that a shape is hidden with."""
    return _SHAPE_LAYERS.get(shape.kind, "surface")
