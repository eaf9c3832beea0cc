"""Lays over a floor what its openings show of the floor beneath, and the roofs above it.

Each is drawn as a whole map of its own, of which only the part within an outline is used.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import shapely
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath, QTransform
from shapely.geometry.base import BaseGeometry

from masume.core.model.edited import matching
from masume.core.model.features import Feature
from masume.core.model.floors import floor_view
from masume.core.model.fog import Daylight, ShownRoof, explored
from masume.core.model.grid import UNIT, Rect
from masume.core.model.layers import GroundMaterial, Mask, Obstacle, Surface, dilated, polygons_of
from masume.core.model.map import Map
from masume.core.model.prop_catalogue import CATALOGUE
from masume.core.model.shapes import Shape, stacked
from masume.core.model.walls import Wall
from masume.core.vision.seen_roofs import is_overhead, roofs_over
from masume.gui.render import marks
from masume.gui.render.art.pen import SUN, path_of
from masume.gui.render.camera import Camera
from masume.gui.render.fog import paint_shade, shade_area_for, veil_pixels
from masume.gui.render.scene import Look
from masume.gui.render.shade import soft_shade

_SHADE = QColor("#10142A")
_DIMMED, _DIMMED_ON_PAPER = marks.faded(_SHADE, 0.26), marks.faded(marks.WHITE, 0.62)
_EDGE = QColor("#1E1712")
_SHADOW_LENGTH, _SHADOW_STEPS, _SHADOW_STEP_OPACITY = 0.8, 6, 0.075
_ROOF_RIM = 0.02
_NIGHT_OVER_ROOFS: dict[Daylight, QColor] = {"dim": QColor(20, 26, 56, 115), "dark": QColor(8, 11, 28, 180)}


class OpeningLayer:
    """This is the part of a floor through which the floor beneath shows."""

    def __init__(self, view: Map) -> None:
        self._view = view
        self.squares = open_squares(view)

    @cached_property
    def own_squares(self) -> Mask:
        """Marks the squares on which something of the floor itself may show."""
        view, own = self._view, ~self.squares
        for items in (view.walls, view.features, view.shapes):
            for item in items.values():
                own[item.area.grown(1).clip(view.bounds).slices] = True
        return own

    def serves(self, view: Map) -> bool:
        old = self._view
        same_fog = (old.fog and old.fog.known) is (view.fog and view.fog.known)
        parts = ("painted", "shapes", "walls", "features")
        return same_fog and all(getattr(old, part) is getattr(view, part) for part in parts)

    @cached_property
    def outline(self) -> BaseGeometry:
        """Holds the void, less the shapes, the walls and the props that reach over it."""
        view = self._view
        near = dilated(self.squares) & _without_bridges(view)
        # The opening runs on under the fog's soft edge, so that the floor seems to have no edge there.
        painted = view.painted.surface == Surface.VOID
        void = polygons_of(near & (painted | ~view.fog.known if view.fog else painted), view.bounds)
        for shape in filter(_lays_ground, stacked(view.shapes.values())):
            if shape.surface == Surface.VOID:
                void |= shape.outline & polygons_of(near, view.bounds)
            else:
                cut = [(x, y) for layer, x, y in shape.painted_over if layer == "surface"]
                holes = shapely.union_all(
                    [shapely.box(x, y, x + 1, y + 1) for x, y in cut] or [shapely.Polygon()]
                )
                void -= shape.outline - holes
        shapely.prepare(void)
        things = np.array([shapely.Polygon(), *_wall_outlines(view), *_prop_outlines(view)], object)
        return void - shapely.union_all([shapely.Polygon(), *things[shapely.intersects(void, things)]])

    @cached_property
    def _paths(self) -> tuple[QPainterPath, QPainterPath]:
        """Holds the opening, and the floor round it."""
        bounds = self._view.bounds
        return path_of(self.outline), path_of(shapely.box(0, 0, bounds.width, bounds.height) - self.outline)

    def paint(self, painter: QPainter, beneath: QImage, camera: Camera, look: Look) -> None:
        """Paints the picture of the floor beneath within the opening, dimmed and in the floor's shadow."""
        opening, floor = (_to_device(camera).map(path) for path in self._paths)
        layer, pixels = _cut_out(beneath, opening), camera.scale * camera.density
        with QPainter(layer) as shading:
            shading.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
            on_paper = look.style in ("ink", "symbols")
            shading.fillRect(layer.rect(), _DIMMED_ON_PAPER if on_paper else _DIMMED)
            shading.setRenderHint(QPainter.RenderHint.Antialiasing)
            if not on_paper:
                _paint_shadow(shading, floor, pixels)
            shading.strokePath(floor, marks.pen(_EDGE, max(1.5, pixels / 14)))
            if (fog := self._view.fog) and not (shown := shade_area_for(self._view, camera)).area.empty:
                shading.scale(camera.density, camera.density)
                known = explored(fog.known, fog.edges, shown.area)
                paint_shade(shading, veil_pixels(soft_shade([known], shown)), shown, camera)
        _lay(painter, layer, camera)


class RoofLayer:
    """This holds the roofs that a view shows, as a map on which they are solid buildings."""

    def __init__(self, roofs: Sequence[ShownRoof], bounds: Rect) -> None:
        self._roofs = roofs
        blank = Map.blank(bounds.width, bounds.height)
        planks = np.full((bounds.height, bounds.width), GroundMaterial.PLANKS, np.uint8)
        self.map = blank.with_layer("material", planks).put(
            *(
                replace(roof.shape, id=f"s{number}", overhead=False, order=number)
                for number, roof in enumerate(roofs)
            )
        )
        self.squares = np.zeros((bounds.height, bounds.width), bool)
        for roof in roofs:
            self.squares[roof.shape.area.clip(bounds).slices] = True
        self.outline = shapely.union_all([roof.shape.outline for roof in roofs])
        self._path = path_of(self.outline.buffer(_ROOF_RIM, join_style="mitre"))

    def serves(self, roofs: Sequence[ShownRoof], bounds: Rect) -> bool:
        return (
            bounds == self.map.bounds
            and len(roofs) == len(self._roofs)
            and all(
                a.shape == b.shape and a.lifted is b.lifted for a, b in zip(roofs, self._roofs, strict=True)
            )
        )

    def paint(self, painter: QPainter, roofs: QImage, camera: Camera, look: Look, daylight: Daylight) -> None:
        """Paints the roofs from their picture, fading where they are lifted, and their shadow outside."""
        to_device, modes = _to_device(camera), QPainter.CompositionMode
        path = to_device.map(self._path)
        layer, cut = _clear_like(roofs), _cut_out(roofs, path)
        with QPainter(cut) as shading:
            if daylight in _NIGHT_OVER_ROOFS:
                shading.setCompositionMode(modes.CompositionMode_SourceAtop)
                shading.fillRect(cut.rect(), _NIGHT_OVER_ROOFS[daylight])
            lifted = [roof.lifted for roof in self._roofs if roof.lifted]
            if lifted and not (shown := shade_area_for(self.map, camera)).area.empty:
                shading.setCompositionMode(modes.CompositionMode_DestinationIn)
                shading.scale(camera.density, camera.density)
                paint_shade(shading, veil_pixels(soft_shade(lifted, shown)), shown, camera)
        with QPainter(layer) as laying:
            laying.setRenderHint(QPainter.RenderHint.Antialiasing)
            laying.setClipRect(to_device.mapRect(QRectF(*self.map.bounds)))
            if look.style not in ("ink", "symbols"):
                _paint_shadow(laying, path, camera.scale * camera.density)
                laying.setCompositionMode(modes.CompositionMode_Clear)
                laying.fillPath(path, marks.DARK)
                laying.setCompositionMode(modes.CompositionMode_SourceOver)
            laying.drawImage(0, 0, cut)
        _lay(painter, layer, camera)


def open_squares(view: Map) -> Mask:
    """Marks the squares through which one looks down. On the players' copy they are all known."""
    void = (view.terrain.surface == Surface.VOID) & _without_bridges(view)
    return np.asarray(void & view.fog.known if view.fog else void)


def own_roofs(view: Map) -> list[Shape]:
    return stacked(matching(view.shapes, is_overhead))


def roofs_to_draw(whole: Map, floor: int, roofs: bool, from_above: bool, look: Look) -> list[ShownRoof]:
    """Returns the roofs of the players' copy, or else of a floor and those over it if `roofs` is set.

    A floor that is seen from above always has its own.
    """
    view = floor_view(whole, floor)
    if view.roofs or "ceiling" in look.hidden:
        return list(view.roofs)
    shapes = own_roofs(view) if from_above else roofs_over(whole, floor) if roofs else []
    return [ShownRoof(shape) for shape in shapes if shape.outline.area]


def roof_look(look: Look) -> Look:
    return Look("ink" if look.style in ("ink", "symbols") else "illustrated", look.setting, grid=False)


def _without_bridges(view: Map) -> Mask:
    return np.asarray(view.painted.obstacle < Obstacle.IMPASSABLE)


def _lays_ground(shape: Shape) -> bool:
    only_raises = shape.kind in ("plateau", "ramp") and not shape.material and shape.surface is None
    return not (shape.overhead or only_raises or shape.outline.is_empty)


def half_width(wall: Wall) -> float:
    """Returns how far to each side of its line a wall is drawn, in squares."""
    from masume.gui.render.art.built.wall_materials import WALL_LOOKS  # The window starts without the art.

    return WALL_LOOKS[wall.material or ("fence" if wall.kind == "low" else "stone")].half


def _wall_outlines(view: Map) -> list[BaseGeometry]:
    return [
        shapely.LineString(np.divide(wall.points, UNIT)).buffer(
            half_width(wall),
            cap_style="square",
            join_style="mitre",
        )
        for wall in view.walls.values()
    ]


def _prop_outlines(view: Map) -> list[BaseGeometry]:
    return [_prop_outline(each) for each in view.features.values() if each.kind == "prop"]


def _prop_outline(prop: Feature) -> BaseGeometry:
    kind = CATALOGUE.get(prop.prop or "")
    if kind and kind.round:
        return shapely.Point(prop.pose.centre).buffer(max(prop.pose.size) / 2)
    return shapely.Polygon(prop.pose.corners)


def _lay(painter: QPainter, layer: QImage, camera: Camera) -> None:
    painter.drawImage(QRectF(0, 0, layer.width() / camera.density, layer.height() / camera.density), layer)


def _to_device(camera: Camera) -> QTransform:
    pixels = camera.scale * camera.density
    return QTransform(pixels, 0, 0, pixels, *camera.origin)


def _clear_like(picture: QImage) -> QImage:
    layer = QImage(picture.size(), QImage.Format.Format_ARGB32_Premultiplied)
    layer.fill(Qt.GlobalColor.transparent)
    return layer


def _cut_out(picture: QImage, path: QPainterPath) -> QImage:
    """Returns the part of a picture within a path. A clip would give it a jagged edge."""
    layer, brush = _clear_like(picture), QBrush(picture)
    brush.setTransform(QTransform.fromScale(picture.devicePixelRatio(), picture.devicePixelRatio()))
    with QPainter(layer) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(path, brush)
    return layer


def _paint_shadow(painter: QPainter, path: QPainterPath, pixels: float) -> None:
    for step in range(1, _SHADOW_STEPS + 1):
        length = _SHADOW_LENGTH * pixels * step / _SHADOW_STEPS
        moved = path.translated(SUN[0] * length, SUN[1] * length)
        painter.fillPath(moved, marks.faded(_SHADE, _SHADOW_STEP_OPACITY))
