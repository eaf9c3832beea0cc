"""Finds what props and painted cover stand on, and the walls that they stand against."""

from functools import cached_property
from math import ceil, floor

from masume.core.model.grid import Rect, Spot
from masume.core.model.laid_rules import squares_of
from masume.core.model.layers import Grid, GroundMaterial
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.scene import MARGIN

FROZEN = (GroundMaterial.SNOW, GroundMaterial.ICE)
_CLEARANCE = 0.17
"""What stands on whole squares gives up this much to a wall along its side."""


def materials_beneath(canvas: SceneCanvas) -> Grid:
    """Returns each square's material, with the shapes laid over what is painted.

    Icy water counts as ice, a river through snow as snow, and a road as the ground that it crosses.
    """
    materials, area = canvas.terrain.material.copy(), canvas.area.grown(MARGIN)
    for shape in canvas.scene.shapes:
        if shape.material and shape.kind not in ("road", "roof", "counter") and not shape.outline.is_empty:
            covered = squares_of(shape, area)
            if shape.material == GroundMaterial.WATER:
                covered &= materials != GroundMaterial.SNOW
            materials[covered] = GroundMaterial.ICE if shape.look == "icy" else shape.material
    return materials


class WalledSides:
    """Knows which sides of squares have a wall. Walls of every kind count, so it tells no secret."""

    def __init__(self, canvas: SceneCanvas) -> None:
        self._canvas = canvas

    @cached_property
    def _middles(self) -> set[Spot]:
        middles: set[Spot] = set()
        near = self._canvas.area.grown(MARGIN)
        for stroke in self._canvas.scene.strokes:
            (left, right), (top, bottom) = map(sorted, zip(stroke.a, stroke.b, strict=True))
            if top == bottom:
                columns = range(max(near.x, ceil(left - 0.5)), min(near.right, floor(right + 0.5)))
                middles.update((x + 0.5, top) for x in columns)
            elif left == right:
                rows = range(max(near.y, ceil(top - 0.5)), min(near.bottom, floor(bottom + 0.5)))
                middles.update((left, y + 0.5) for y in rows)
        return middles

    def room_in(self, area: Rect) -> tuple[Spot, tuple[float, float]]:
        """Returns the centre and the size of what the walls leave free of some squares."""
        west, east = (
            _CLEARANCE * any((x, y + 0.5) in self._middles for y in range(area.y, area.bottom))
            for x in (area.x, area.right)
        )
        north, south = (
            _CLEARANCE * any((x + 0.5, y) in self._middles for x in range(area.x, area.right))
            for y in (area.y, area.bottom)
        )
        centre = area.x + (area.width + west - east) / 2, area.y + (area.height + north - south) / 2
        return centre, (area.width - west - east, area.height - north - south)
