"""Works out which ground and what water lie where, from the painted squares and the shapes together."""

from collections.abc import Iterable
from functools import cached_property
from math import ceil, floor

import numpy as np

from masume.core.model.layers import Grid, GroundMaterial, Mask, Obstacle, Surface, dilated
from masume.core.model.materials import GROUNDS
from masume.core.model.shapes import Shape
from masume.gui.render.art.colours import palette_of
from masume.gui.render.art.fields import FloatField, smoothstep
from masume.gui.render.art.land.grounds import EARTH, NATURAL_GROUNDS, SNOW, NaturalGround, usual_grounds
from masume.gui.render.art.land.survey import FAR, Survey
from masume.gui.render.scene import MARGIN, TerrainScene

WATERS = (GroundMaterial.WATER, GroundMaterial.SEA)
DEEPEST = 3.5
"""Water is as deep as it gets this far from its bank."""

LAND_KINDS = ("patch", "road", "river", "water", "plateau", "ramp")
_WET_ALREADY = (GroundMaterial.MARSH, GroundMaterial.MUD, GroundMaterial.ICE, GroundMaterial.LAVA)
"""These keep their look under the rule of water."""
_DRY_LOOK, _BUILT = np.zeros((2, max(GroundMaterial) + 1), bool)
_DRY_LOOK[[GroundMaterial.NONE, *(each for each in NATURAL_GROUNDS if each not in _WET_ALREADY)]] = True
_BUILT[[each for each in GroundMaterial if each.is_own or (each in GROUNDS and GROUNDS[each].built)]] = True
_GRADES = np.array([surface - Surface.WATER_1 + 1 if surface.is_water else 0 for surface in Surface])
_DEPTHS = np.array([0, 0.3, 0.66, 1.05])
"""Each grade of painted water is this deep, where 1 is the darkest."""


def material_of(shape: Shape) -> GroundMaterial:
    """Returns what a shape of the land is made of. For any other shape, and a bare hill, it is none."""
    if shape.kind not in LAND_KINDS:
        return GroundMaterial.NONE
    if shape.look == "gutter":
        return GroundMaterial.NONE
    if shape.kind == "road" and shape.material in (GroundMaterial.NONE, GroundMaterial.EARTH):
        return GroundMaterial.COBBLES if shape.look == "paved" else GroundMaterial.EARTH
    return shape.material or (
        GroundMaterial.WATER if shape.kind in ("river", "water") else GroundMaterial.NONE
    )


def painted_water(scene: TerrainScene) -> Grid:
    """Returns the depth of each square's painted water, from 1 to 3, or else 0."""
    surface, material = scene.terrain.surface, scene.terrain.material
    depth = _GRADES[surface]
    watery = (material == GroundMaterial.WATER) | (material == GroundMaterial.SEA)
    return np.asarray(np.where(watery, np.maximum(depth, 1), depth * _DRY_LOOK[material]))


def built_squares(scene: TerrainScene) -> Mask:
    """Returns the squares that are painted with a floor that somebody laid."""
    terrain = scene.terrain
    paved = (
        terrain.surface <= Surface.PAVED
        if scene.look.setting == "dungeon"
        else terrain.surface == Surface.PAVED
    )
    built = np.where(terrain.material == GroundMaterial.NONE, paved, _BUILT[terrain.material])
    return np.asarray(built & (terrain.obstacle != Obstacle.IMPASSABLE) & (terrain.surface != Surface.VOID))


def _walled_sides(scene: TerrainScene) -> tuple[Mask, Mask]:
    """Returns the squares with a wall along their right side, and those with one along their foot."""
    sides = np.zeros((2, *scene.terrain.surface.shape), bool)
    corner = np.subtract(scene.area[:2], MARGIN)
    for stroke in scene.strokes:
        start, end = (stroke.a - corner).tolist(), (stroke.b - corner).tolist()
        for axis, lines in enumerate((sides[0].T, sides[1])):
            line, (first, last) = start[axis], sorted((start[1 - axis], end[1 - axis]))
            if stroke.kind != "low" and line == end[axis] == round(line) and 0 < line < len(lines):
                lines[round(line) - 1, max(0, ceil(first - 0.5)) : max(0, floor(last + 0.5))] = True
    return sides[0], sides[1]


class GroundLayout:
    """Holds, as fields of its survey, the distance to the edge of each ground and of the water."""

    def __init__(self, scene: TerrainScene, shapes: Iterable[Shape], painted: bool = True) -> None:
        self.survey = Survey.of(scene.area)
        self.edges: dict[NaturalGround, FloatField] = {}
        self.bank = self.survey.filled(FAR)
        self.depth = self.survey.filled(0)
        self.salt = self.survey.filled(0)
        """This is 1 in the sea."""
        self.flowing = self.survey.filled(0)
        """This is 1 in a river that has a course."""
        self.icy = self.survey.filled(0)
        """This is 1 where ice was asked for."""
        self.trodden = self.survey.filled(FAR)
        """This is the distance to the edge of the trails."""
        self.void = self.survey.filled(FAR)
        """This is the distance to the edge of chasms. A dungeon's painted pits are not among them."""
        self.over_void = np.zeros(self.survey.shape, bool)
        """This is true where a built floor hides the edge of a chasm, which is thus sheer."""
        self.roads: list[Shape] = []
        self.rivers: list[Shape] = []
        if painted:
            self._add_painted(scene)
        for shape in shapes:
            if shape.area.overlaps(self.survey.area.grown(1)) and not shape.visible.is_empty:
                self._add_shape(shape, material_of(shape))

    @cached_property
    def snowy(self) -> FloatField:
        """Holds 1 where the land is snow, or would be if there were no water."""
        if SNOW not in self.edges:
            return self.survey.filled(0)
        return np.asarray(
            smoothstep(0.1, -0.1, self.contest(SNOW, [each for each in self.edges if each is not SNOW]))
        )

    def contest(self, ground: NaturalGround, rivals: Iterable[NaturalGround]) -> FloatField:
        """Returns the distance to the line where a ground is as near as the nearest of its rivals."""
        nearest = np.minimum.reduce([self.survey.filled(FAR), *(self.edges[rival] for rival in rivals)])
        # At its limit a distance counts as endless, so that a ground out of sight changes nothing.
        own, other = (
            edge / (1.001 - np.square(np.square(edge.clip(0) / FAR)))
            for edge in (self.edges[ground], nearest)
        )
        return np.asarray(((own - other) / 2).clip(-2 * FAR, 2 * FAR))

    def _add_painted(self, scene: TerrainScene) -> None:
        surface, material = scene.terrain.surface, scene.terrain.material
        depths, usual = painted_water(scene), usual_grounds(palette_of(scene.look))
        bare = (material == GroundMaterial.NONE) & (depths == 0)
        masks = {ground: bare & (surface == kind) for kind, ground in usual.items()}
        for kind in set(np.unique(material).tolist()) & NATURAL_GROUNDS.keys():
            ground = NATURAL_GROUNDS[GroundMaterial(kind)]
            masks[ground] = masks.get(ground, False) | (material == kind)
        masks = {ground: mask for ground, mask in masks.items() if mask.any()} or {usual[Surface.FLAT]: bare}
        self.edges = {ground: self.survey.distance_to_squares(mask) for ground, mask in masks.items()}
        if depths.any():
            rock = scene.terrain.obstacle == Obstacle.IMPASSABLE
            # Water runs on under rock, or it would draw back from every corner of a pool.
            self.bank = self.survey.distance_to_squares((depths > 0) | (rock & dilated(depths > 0)))
            self.depth = self.survey.smoothed(_DEPTHS[depths])
            sea = material == GroundMaterial.SEA
            self.salt = self.survey.smoothed(sea | (dilated(sea) & (depths == 0)))
            self._end_at_floors(scene, depths > 0)
        if scene.look.setting != "dungeon" and (void := surface == Surface.VOID).any():
            floors = (
                built_squares(scene)
                & dilated(void)
                & ~dilated(scene.terrain.obstacle >= Obstacle.BRIDGE_PAVED_NS)
            )
            self.void = self.survey.distance_to_squares(void | floors)
            self.over_void = self.survey.stepped(floors)
        if scene.strokes and (len(masks) > 1 or depths.any()):
            self._end_at_walls(scene, masks, depths > 0)

    def _end_at_floors(self, scene: TerrainScene, wet: Mask) -> None:
        """Brings water squarely up to a built floor. A road that comes to a bridge leaves it its bank."""
        built = built_squares(scene)
        if scene.look.setting != "dungeon":
            built &= ~dilated(scene.terrain.obstacle >= Obstacle.BRIDGE_PAVED_NS)
        self.bank[self.survey.stepped(wet & dilated(built))] = -FAR
        self.bank[self.survey.stepped(built)] = FAR

    def _end_at_walls(self, scene: TerrainScene, masks: dict[NaturalGround, Mask], wet: Mask) -> None:
        """Keeps each ground to its own side of a wall, so that no grass frays into a hut."""
        right, below = _walled_sides(scene)
        for edge, mask in [(self.bank, wet), *((self.edges[ground], mask) for ground, mask in masks.items())]:
            across, down = right & (mask != np.roll(mask, -1, 1)), below & (mask != np.roll(mask, -1, 0))
            beside = across | np.roll(across, 1, 1) | down | np.roll(down, 1, 0)
            np.copyto(edge, np.where(self.survey.stepped(mask), -FAR, FAR), where=self.survey.stepped(beside))

    def _add_shape(self, shape: Shape, material: GroundMaterial) -> None:
        if shape.surface == Surface.VOID:
            self.void = np.minimum(self.void, self.survey.distance_to(shape.outline))
            return
        if shape.material and shape.kind in (*LAND_KINDS, "room", "quay") and self.void.min() < FAR:
            self.void = np.maximum(self.void, -self.survey.distance_to(shape.outline))
        if material in WATERS:
            self._add_water(shape, material)
        elif ground := NATURAL_GROUNDS.get(material):
            edge = self.survey.distance_to(shape.visible)
            self.bank = np.maximum(self.bank, -edge)
            self.depth = np.minimum(self.depth, edge.clip(0) * 0.8 + 0.1)
            self.trodden = np.maximum(self.trodden, -edge) if shape.kind != "road" else self.trodden
            if shape.kind == "road" and not shape.closed:
                self.roads.append(shape)
            if shape.look == "trail" and ground is EARTH:
                self.trodden = np.minimum(self.trodden, edge)
                # A trail only treads snow down.
                edge = np.maximum(edge, -self.edges[SNOW]) if SNOW in self.edges else edge
            self.edges = {
                each: np.maximum(other, -edge) if each is not ground else other
                for each, other in self.edges.items()
            }
            self.edges[ground] = np.minimum(self.edges.get(ground, FAR), edge)

    def _add_water(self, shape: Shape, material: GroundMaterial) -> None:
        survey = self.survey
        bank = survey.distance_to(shape.visible, DEEPEST)
        sway = 0.55 if shape.closed else min(1.1, shape.width * 0.36)
        if shape.form != "straight" or not shape.closed:
            bank -= (survey.cloud(3, 35, 2) - 0.5) * sway
        near = smoothstep(0.6, -0.3, bank)
        self.bank = np.minimum(self.bank, bank)
        self.depth = np.maximum(self.depth, -bank / (2.4 if shape.closed else max(1.5, shape.width / 2)))
        for field, value in (
            (self.salt, material == GroundMaterial.SEA),
            (self.flowing, not shape.closed),
            (self.icy, shape.look == "icy"),
        ):
            field += (value - field) * near
        if not shape.closed:
            self.rivers.append(shape)
