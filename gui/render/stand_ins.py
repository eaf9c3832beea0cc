"""Shows an edit, or a chunk that has no art yet, at once and in plain colours."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely
from PySide6.QtGui import QImage, QPainter
from shapely.geometry.base import BaseGeometry

from masume.core.model.edited import changed_ids
from masume.core.model.features import Feature
from masume.core.model.grid import Rect
from masume.core.model.layers import LAYERS, Mask
from masume.core.model.map import Map, in_order
from masume.core.model.shapes import Shape, stacked
from masume.core.placement.wall_index import WallIndex
from masume.core.vision.seen_shapes import source_id
from masume.gui.render import art
from masume.gui.render.art.plain import paint_plain_prop, paint_plain_shape, paint_plain_things
from masume.gui.render.camera import Camera
from masume.gui.render.chunk_jobs import plain_colours
from masume.gui.render.scene import MARGIN, Look, TerrainScene, WallStroke, cut_unlit_scene, strokes_of


@dataclass(frozen=True, eq=False)
class FloorVersion:
    """This is a floor as it was at one moment, with the index of its walls."""

    map: Map
    walls: WallIndex


def edited_squares(old: TerrainScene, new: TerrainScene) -> Mask:
    differs = np.logical_or.reduce([old.terrain[layer] != new.terrain[layer] for layer in LAYERS])
    return np.asarray(differs[MARGIN:-MARGIN, MARGIN:-MARGIN])


class PlainEdits:
    """Shows in plain colours how an area has been edited, over its old art, until the new art is ready."""

    def __init__(self, earlier: FloorVersion, now: FloorVersion, area: Rect, look: Look) -> None:
        bare = replace(look, hidden=look.hidden | {"walls", "features"})
        old, new = (cut_unlit_scene(each.map, each.walls, area, bare) for each in (earlier, now))
        self._maps = earlier.map, now.map
        self._area, self._look, self._squares = area, look, QImage()
        if (edited := edited_squares(old, new)).any():
            self._squares = plain_colours(new)
            np.frombuffer(self._squares.bits(), np.uint32).reshape(edited.shape)[~edited] = 0
        shapes = {shape.id: shape for shape in old.shapes}
        self._gained_ground = [
            (shape, shape.outline - _ground_held(old.shapes, shape))
            for shape in (new.shapes if look.pictured else ())
            if (was := shapes.get(shape.id)) is None or (was.outline is not shape.outline and was != shape)
        ]
        near = area.grown(MARGIN)
        self._props = [] if "features" in look.hidden else _placed_props(earlier.map, now.map, near)
        self._strokes = set() if "walls" in look.hidden else _gained_strokes(earlier.map, now.map, near)

    def serves(self, earlier: FloorVersion, now: FloorVersion, area: Rect, look: Look) -> bool:
        """Says whether it shows, within an area, what would be made of these arguments."""
        same_maps = self._maps[0] is earlier.map and self._maps[1] is now.map
        return same_maps and look == self._look and self._area.encloses(area)

    def paint(self, painter: QPainter, camera: Camera) -> None:
        if not self._squares.isNull():
            painter.drawImage(camera.pixel_rect(self._area), self._squares)
        painter.save()
        painter.translate(*camera.origin)
        painter.scale(camera.scale * camera.density, camera.scale * camera.density)
        for shape, ground in self._gained_ground:
            paint_plain_shape(painter, shape, ground, self._look)
        for prop in self._props:
            paint_plain_prop(painter, prop, self._look)
        painter.restore()
        _paint_walls(painter, self._strokes, self._look, camera)


def _ground_held(earlier: Sequence[Shape], shape: Shape) -> BaseGeometry:
    """Returns the ground that a shape had. In the players' copy, any of its pieces may have held it."""
    source = source_id(shape) or shape.id
    own = (each.outline for each in earlier if (source_id(each) or each.id) == source)
    return shapely.union_all([shapely.Polygon(), *own])


def _placed_props(old: Map, new: Map, area: Rect) -> list[Feature]:
    """Returns the props of an area that are new, or that lie differently."""
    changed = (new.features[key] for key in changed_ids(old.features, new.features) if key in new.features)
    near = {each.id: each for each in changed if each.kind == "prop" and each.area.overlaps(area)}
    return [
        prop
        for prop in in_order(near)
        if prop.id not in old.features or old.features[prop.id].pose != prop.pose
    ]


def _gained_strokes(old: Map, new: Map, area: Rect) -> set[WallStroke]:
    keys = changed_ids(old.walls, new.walls)

    def strokes(map_: Map) -> set[WallStroke]:
        walls = (map_.walls[key] for key in keys if key in map_.walls)
        return set(strokes_of(part for wall in walls if wall.area.overlaps(area) for part in wall.segments()))

    return strokes(new) - strokes(old)


def _paint_walls(painter: QPainter, strokes: Collection[WallStroke], look: Look, camera: Camera) -> None:
    if strokes:
        painter.save()
        painter.translate(*camera.origin)
        art.paint_plain_walls(painter, strokes, look, camera.scale * camera.density)
        painter.restore()


def paint_without_art(
    painter: QPainter, scenes: Sequence[TerrainScene], camera: Camera, detail: bool
) -> None:
    """Paints the squares of these scenes and, for a view that is near enough, their shapes and walls."""
    for scene in scenes:
        painter.drawImage(camera.pixel_rect(scene.area), plain_colours(scene))
    if scenes and detail:
        shapes = {shape.id: shape for scene in scenes for shape in scene.shapes}
        painter.save()
        painter.translate(*camera.origin)
        things = replace(scenes[0], shapes=tuple(stacked(shapes.values())), props=())
        paint_plain_things(painter, things, camera.scale * camera.density)
        painter.restore()
        _paint_walls(painter, {stroke for scene in scenes for stroke in scene.strokes}, things.look, camera)
