"""Paints the natural ground of a scene and the floors that lie on it, and gives the land its height."""

from dataclasses import replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from masume.core.model.layers import Surface
from masume.core.model.materials import OWN_MATERIALS
from masume.core.model.shapes import Shape
from masume.gui.render.art.built.floors import LAID, paint_painted_floors, paint_shape_floor
from masume.gui.render.art.fields import smoothstep
from masume.gui.render.art.ground import bare_paving, paint_bare_paving
from masume.gui.render.art.height_sheet import LEVEL_HEIGHT
from masume.gui.render.art.land.dry_ground import (
    paint_dry_ground,
    paint_lava_glow,
    paint_one_ground,
    paint_sprigs,
)
from masume.gui.render.art.land.grounds import LAVA
from masume.gui.render.art.land.ink import (
    paint_ink_chasm,
    paint_ink_cliffs,
    paint_ink_shape,
    paint_ink_squares,
    paint_ink_water,
)
from masume.gui.render.art.land.layout import WATERS, GroundLayout, material_of
from masume.gui.render.art.land.relief import Relief
from masume.gui.render.art.land.slab_cliffs import paint_slab_chasm, paint_slab_cliffs
from masume.gui.render.art.land.survey import FAR
from masume.gui.render.art.land.washes import Washes
from masume.gui.render.art.land.waters import paint_waters
from masume.gui.render.art.own_pictures import lay_own_ground, paint_own_grounds
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.scene import MARGIN, TerrainScene

_SEA_LEVEL = -1.0
_RIVER_LEVEL = -0.1
_FLOORED = ("room", "quay")


def paint_land(canvas: SceneCanvas) -> None:
    """Paints the ground, the water and the floors, none of which has a height of its own."""
    if canvas.ink:
        paint_ink_squares(canvas)
        paint_bare_paving(canvas)
        paint_ink_water(canvas)
    else:
        layout, relief = _surveyed(canvas, canvas.scene.surroundings())
        paint_dry_ground(canvas, layout, relief)
        paint_bare_paving(canvas)
        paint_waters(canvas, layout)
    paint_own_grounds(canvas)
    paint_painted_floors(canvas)
    _paint_shapes(canvas)


def _survey(_key: bytes, scene: TerrainScene) -> tuple[GroundLayout, Relief]:
    layout = GroundLayout(scene, scene.shapes)
    return layout, Relief(scene, layout.survey)


def _surveyed(canvas: SceneCanvas, surround: TerrainScene) -> tuple[GroundLayout, Relief]:
    """Returns what lies on and round a scene, which its colours and its heights both need."""
    return canvas.cache.surveys.get(_survey, surround.key, scene=surround)


def _paint_shapes(canvas: SceneCanvas) -> None:
    """Paints floors from the bottom up. Natural ground is already there, except where it lies on a floor."""
    floors: list[Shape] = []
    for shape in canvas.scene.shapes:
        material = shape.material if shape.kind in _FLOORED else material_of(shape)
        if canvas.ink and shape.surface == Surface.VOID:
            paint_ink_chasm(canvas, shape)
        elif not material or shape.visible.is_empty or not shape.area.overlaps(canvas.area.grown(1)):
            continue
        elif material in LAID:
            paint_shape_floor(
                canvas, replace(shape, material=material) if material != shape.material else shape
            )
        elif material.is_own:
            lay_own_ground(canvas, material, shape.visible, shape.angle)
        elif canvas.ink:
            paint_ink_shape(canvas, shape, material)
        elif shape.kind in _FLOORED:
            with canvas.within(shape.visible):
                _paint_alone(canvas, replace(shape, kind="patch"), fills=True)
        elif not (beneath := _floors_beneath(canvas, shape, floors)).is_empty:
            with canvas.within(beneath):
                _paint_alone(canvas, shape, fills=False)
        if material in LAID or material.is_own or shape.kind in _FLOORED:
            floors.append(shape)


def _floors_beneath(canvas: SceneCanvas, shape: Shape, floors: list[Shape]) -> BaseGeometry:
    """Returns the floors that a shape lies on. A road ends at a room's door."""
    area = canvas.area.grown(MARGIN)
    laid = bare_paving(canvas) | np.isin(canvas.terrain.material, [*LAID, *OWN_MATERIALS])
    rows, columns = laid.nonzero()
    squares = shapely.box(columns + area.x, rows + area.y, columns + area.x + 1, rows + area.y + 1)
    under = [floor.visible for floor in floors if shape.kind != "road" or floor.kind != "room"]
    candidates = np.array([*squares, *under], object)
    if not shapely.intersects(candidates, shape.visible).any():
        return shapely.Polygon()
    touched = ~shapely.is_empty(shapely.intersection(candidates, shape.visible.buffer(-0.05, quad_segs=2)))
    rooms = [floor.visible for floor in floors if shape.kind == "road" and floor.kind == "room"]
    return shapely.union_all(candidates[touched]).difference(shapely.union_all(rooms))


def _paint_alone(canvas: SceneCanvas, shape: Shape, fills: bool) -> None:
    """Paints one shape of natural ground or water, with its frayed edge unless it `fills` the canvas."""
    layout = GroundLayout(canvas.scene.surroundings(), [shape], painted=False)
    if material_of(shape) in WATERS:
        layout.bank -= 0.5 * fills
        paint_waters(canvas, layout)
    for ground, edge in layout.edges.items():
        if washes := Washes.over(canvas, layout.survey, edge < 0.9):
            paint_one_ground(washes, layout, ground, layout.survey.filled(-FAR) if fills else edge, None)
        paint_sprigs(canvas, layout, ground, edge)


def shape_land(canvas: SceneCanvas) -> None:
    """Gives the land its height and paints its cliffs, before anything is built on it."""
    if not (sheet := canvas.heights):
        paint_ink_cliffs(canvas)
        return
    layout, relief = _surveyed(canvas, canvas.scene)
    sunk = smoothstep(0.15, -0.15, layout.bank) * _RIVER_LEVEL
    sunk += smoothstep(0, -1.3, layout.bank) * layout.salt * (_SEA_LEVEL - _RIVER_LEVEL)
    if sunk.any() or relief.levels.any():
        sheet.ground += layout.survey.enlarged(relief.levels * LEVEL_HEIGHT + sunk, sheet.samples)
    paint_slab_cliffs(canvas, relief, layout.snowy)
    paint_slab_chasm(canvas, layout)
    if LAVA in layout.edges:
        paint_lava_glow(canvas, layout)
