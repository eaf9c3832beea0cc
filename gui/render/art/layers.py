"""Paints the layers of a scene, in order."""

import numpy as np
from PySide6.QtGui import QImage

from masume.core.model.laid_rules import squares_of
from masume.core.model.layers import GroundMaterial, Surface
from masume.gui.render.art.built.painted_bridges import paint_crossings
from masume.gui.render.art.built.structures import (
    paint_gangplanks,
    paint_roofs,
    paint_ropes,
    paint_structures,
)
from masume.gui.render.art.built.walls import paint_walls
from masume.gui.render.art.ceilings import paint_ceilings
from masume.gui.render.art.cliffs import paint_chasm, paint_cliffs
from masume.gui.render.art.cover import paint_cover
from masume.gui.render.art.height_sheet import HeightSheet
from masume.gui.render.art.land.kerbs import paint_kerbs
from masume.gui.render.art.land.painting import paint_land, shape_land
from masume.gui.render.art.lighting import light_scene
from masume.gui.render.art.own_pictures import paint_own_props
from masume.gui.render.art.props.footing import FROZEN
from masume.gui.render.art.props.painting import paint_props
from masume.gui.render.art.rock import paint_rock
from masume.gui.render.art.rule_marks import grid_lines
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.art.symbols import paint_symbols, paint_symbols_on_props
from masume.gui.render.scene import LIGHT_REACH, MARGIN

_TINTED_GRIDS = ((FROZEN, "#34466c", 1.05), ((GroundMaterial.SEA,), "#8cd0d8", 0.36))
"""On these materials the grid has a colour and a strength of its own."""


def paint_lit(image: QImage, canvas: SceneCanvas) -> None:
    """Paints the illustrated style. Things just outside the area are drawn too, for their shadows."""
    surround, pixels, painter = canvas.scene.surroundings(), canvas.pixels, canvas.painter
    heights = HeightSheet(surround.area, pixels, canvas.detail)
    _paint_flat(canvas)
    painter.translate(-LIGHT_REACH * pixels, -LIGHT_REACH * pixels)
    _paint_raised(SceneCanvas(surround, pixels, painter, canvas.cache, heights))
    painter.resetTransform()
    light_scene(image, canvas.scene, heights, canvas.cache)


def paint_art(canvas: SceneCanvas) -> None:
    look = canvas.scene.look
    if look.pictured:
        _paint_flat(canvas)
        _paint_raised(canvas)
        return
    if look.style != "doors":
        paint_symbols(canvas)
    paint_props(canvas, "flat", "standing", "overhead")
    paint_own_props(canvas)
    if look.style != "doors":
        paint_symbols_on_props(canvas)
    paint_walls(canvas)


def _paint_flat(canvas: SceneCanvas) -> None:
    """Paints what has no height of its own."""
    paint_land(canvas)


def _paint_grid(canvas: SceneCanvas) -> None:
    terrain, area = canvas.terrain, canvas.area.grown(MARGIN)
    # Stones and planks have lines of their own, which the grid must outweigh.
    lined = (terrain.surface == Surface.PAVED) | (terrain.surface == Surface.ROUGH)
    if canvas.palette.setting == "dungeon":
        lined |= terrain.surface == Surface.FLAT
    for shape in canvas.scene.shapes if canvas.scene.look.grid else ():
        if shape.kind in ("room", "quay", "hull"):
            lined |= squares_of(shape, area)
    plain = ~lined
    for materials, colour, strength in () if canvas.ink else _TINTED_GRIDS:
        tinted = plain & np.isin(terrain.material, materials)
        grid_lines(canvas, tinted, colour, strength)
        plain &= ~tinted
    grid_lines(canvas, plain, canvas.palette.line, 1.5 if canvas.ink else 1.0)
    grid_lines(canvas, lined, canvas.palette.line, 1.7 if canvas.ink else 2.2)


def _paint_raised(canvas: SceneCanvas) -> None:
    """Paints what casts a shadow, from the lowest up."""
    shape_land(canvas)
    with canvas.colours_only() as flat:
        _paint_grid(flat)

    # The lie of the land.
    paint_cliffs(canvas)
    paint_chasm(canvas)
    paint_kerbs(canvas)
    paint_rock(canvas)

    # What spans it.
    paint_crossings(canvas)
    paint_structures(canvas)
    paint_ceilings(canvas)

    # Flat props.
    paint_props(canvas, "flat")

    # Walls.
    paint_walls(canvas)
    paint_gangplanks(canvas)

    # Standing props.
    paint_props(canvas, "standing")
    paint_own_props(canvas)
    paint_cover(canvas)

    # What is overhead.
    paint_roofs(canvas)
    paint_props(canvas, "overhead")
    paint_ropes(canvas)
