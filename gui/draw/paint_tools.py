"""Defines the tools that work on squares: those that paint, the eyedropper, the eraser and height."""

from collections import Counter
from dataclasses import replace
from functools import partial, reduce
from typing import ClassVar

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from masume.core.editing.document import Gesture
from masume.core.editing.drawing import shapes
from masume.core.editing.drawing.fill import fill_swatch, flood, rounded_out
from masume.core.editing.drawing.paint import (
    carve,
    erase,
    level_at,
    lift,
    likely_axis,
    paint,
    paint_swatch,
    slope,
)
from masume.core.editing.drawing.region import Region
from masume.core.editing.drawing.shape_edits import change_shape
from masume.core.editing.drawing.walls import erase_dragged
from masume.core.i18n import N_, _
from masume.core.model.grid import Rect, Spot, Square
from masume.core.model.laid_rules import rule_source
from masume.core.model.layers import MAX_LEVEL, Axis, GroundMaterial, Layer, Obstacle, Surface
from masume.core.model.map import Map
from masume.core.model.shapes import Shape
from masume.core.placement.wall_index import WallIndex
from masume.gui.draw.base import DrawTool
from masume.gui.draw.choosers import ground_of, with_ground
from masume.gui.draw.previews import RegionOutline, show_brush, show_region, show_size, show_text
from masume.gui.draw.state import DrawState
from masume.gui.draw.wall_tools import WALL_BRUSH
from masume.gui.map_edits import edit_map
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.render.chunk_jobs import make_parts
from masume.gui.render.chunks import FIRST_ART_LEVEL, level_for
from masume.gui.render.renderer import look_of
from masume.gui.render.rule_overlay import paint_marks_on
from masume.gui.render.scene import cut_scene
from masume.gui.rule_text import level_text, value_name
from masume.gui.tool import Pointer

_PREVIEW_REACH, _MARKED_REACH = 64, 3
_NOWHERE = (-1e6, -1e6)
"""A stroke that starts here starts on no shape."""
_PICKING_ORDER: tuple[Layer, ...] = ("obstacle", "material", "surface", "height", "ceiling")


class PaintTool(DrawTool):
    """This is the base of the tools that lay the palette's value. With Ctrl, each is the eyedropper."""

    sections: ClassVar[tuple[str, ...]] = ("grid", "carve", "palette")
    searches = True
    _foreseen: object = None

    def region(self, start: Pointer, pointer: Pointer) -> Region:
        """Returns what a drag between the two pointers covers."""
        raise NotImplementedError

    def picks(self, pointer: Pointer) -> bool:
        return pointer.ctrl and not self.gesture

    def begin(self, pointer: Pointer) -> bool:
        if not self.picks(pointer):
            return self.may_paint()
        if picked := self.value_at(pointer):
            layer, value = picked
            if layer == "material":
                self.state.choose(ground=ground_of(self.workspace.floor_map, GroundMaterial(value)))
            else:
                self.state.choose(rule=picked)
        return False

    def may_paint(self) -> bool:
        with_surface = self.choices.paints == "ground" and self.choices.ground_rule != "unchanged"
        return self.state.may_change(self.choices.layer, *(["surface"] if with_surface else []))

    def drag(self, gesture: Gesture, pointer: Pointer) -> None:
        axis = self.axis(gesture, pointer)
        gesture.replace(partial(self.painted, region=self.region(self.start, pointer), axis=axis))

    def axis(self, gesture: Gesture, pointer: Pointer) -> Axis | None:
        """Returns the way that a bridge or a narrow runs, or None if something else is being painted."""
        value = self.choices.rule[1]
        if self.choices.layer != "obstacle" or not Obstacle(value).axis:
            return None
        dragged = shapes.drag_axis(self.start.spot, pointer.spot)
        return dragged or likely_axis(gesture.start, self.start.square, Obstacle(value))

    def painted(self, map_: Map, region: Region, axis: Axis | None, start: Spot | None = None) -> Map:
        """Returns the map with the region painted. Ground goes over only those shapes that it starts on."""
        start = start or self.start.spot
        choices, rule = self.choices, self.choices.ground_rule
        lays_surface = choices.layer == "surface" or (choices.paints == "ground" and rule != "unchanged")
        if (
            lays_surface
            and choices.carves
            and "carve" in self.sections
            and "obstacle" in self.state.open_layers
        ):
            map_ = carve(map_, region)
        if choices.paints == "rule":
            layer, value = choices.rule
            return paint(map_, region, layer, Obstacle(value).along(axis) if axis else value)
        map_, material = with_ground(map_, choices.ground)
        map_ = paint_swatch(map_, region, material, rule=rule == "usual", start=start)
        return paint(map_, region, "surface", rule, start) if isinstance(rule, Surface) else map_

    def value_at(self, pointer: Pointer) -> tuple[Layer, int] | None:
        """Returns what most of the block or the square shows. In a tie, the square under the pointer wins."""
        bounds = self.workspace.map.bounds
        if not bounds.holds(pointer.square):
            return None
        cell = shapes.box(pointer.spot, pointer.spot, self.choices.cell).clip(bounds)
        squares = sorted(cell.squares(), key=lambda square: square != pointer.square)
        return Counter(self._value_on(square, pointer.shift) for square in squares).most_common(1)[0][0]

    def _value_on(self, square: Square, own_layer: bool) -> tuple[Layer, int]:
        """Returns what shows most on the square, or else its value on the palette's own layer."""
        map_, (x, y) = self.workspace.floor_map, square
        shown = (name for name in _PICKING_ORDER if name not in self.workspace.viewing.hidden)
        marked: Layer = next((name for name in shown if map_.terrain[name][y, x]), "surface")
        layer = self.choices.layer if own_layer else marked
        value = int(map_.terrain[layer][y, x])
        return layer, Obstacle(value).along("ew") if layer == "obstacle" else value

    def _ask_for_parts(self, camera: Camera) -> None:
        """Has the chosen swatch's patterns made while the pointer hovers, so that no dab waits for them."""
        choices, queues = self.choices, self.workspace.render_queues
        look, level = look_of(self.workspace.floor_map), level_for(camera.scale * camera.density)
        key = PaintTool, choices.paints, choices.ground, choices.ground_rule, choices.rule, look, level
        if key != self._foreseen and look.style == "illustrated" and level >= FIRST_ART_LEVEL:
            self._foreseen = key
            sample = self.painted(Map.blank(5, 5), Region.of(Rect(1, 1, 3, 3)), None, _NOWHERE)
            scene = cut_scene(sample, WallIndex(sample.walls), sample.bounds, look)
            queues.art.request(PaintTool, {key: partial(make_parts, scene, level, queues.art_cache)})

    def preview(self, painter: QPainter, camera: Camera, pointer: Pointer) -> None:
        if not (self.gesture or self.picks(pointer)):
            self._ask_for_parts(camera)
        if self.choices.layer in ("surface", "obstacle") or self.choices.ground_rule != "usual":
            # The art alone may not tell a rule that is painted apart from its look.
            near = Rect(*pointer.square, 1, 1).grown(
                _MARKED_REACH + self.choices.size * self.choices.cell // 2
            )
            paint_marks_on(painter, self.workspace.floor_map, camera, list(near.squares()))
        if not self.picks(pointer):
            self.preview_paint(painter, camera, pointer)
        elif value := self.value_at(pointer):
            show_region(painter, camera, shapes.stroke(pointer.spot, pointer.spot, self.choices.cell))
            show_text(painter, camera, camera.point(pointer.spot) - QPointF(0, 30), value_name(*value))

    def preview_paint(self, painter: QPainter, camera: Camera, pointer: Pointer) -> None:
        region = self.region(self.start if self.gesture else pointer, pointer)
        show_region(painter, camera, region.clip(self.workspace.map.bounds), wash=0 if self.gesture else 0.18)
        if self.gesture:
            show_size(painter, camera, region.area.clip(self.workspace.map.bounds))


class BrushTool(PaintTool):
    """This tool paints along the pointer's path."""

    name, label, icon, shortcut = "brush", N_("Brush"), "mdi6.brush", "B"
    hint = N_("Drag to paint. A bridge runs the way you drag. Ctrl+click picks up a value.")
    sections = ("grid", "size", "carve", "palette")

    def __init__(self, state: DrawState) -> None:
        super().__init__(state)
        self._dabs: list[Region] = []
        self._axis: Axis | None = None

    def region(self, start: Pointer, pointer: Pointer) -> Region:
        return self.stroke(start, pointer)

    def begin(self, pointer: Pointer) -> bool:
        self._dabs = []
        return super().begin(pointer)

    def drag(self, gesture: Gesture, pointer: Pointer) -> None:
        self._dabs.append(self.region(self.last, pointer))
        axis = self.axis(gesture, pointer)
        dab = partial(self.painted, axis=axis)
        if axis == self._axis:
            gesture.add(partial(dab, region=self._dabs[-1]))
        else:
            gesture.replace(lambda map_: reduce(dab, self._dabs, map_))
        self._axis = axis

    def preview_paint(self, painter: QPainter, camera: Camera, pointer: Pointer) -> None:
        region = self.region(pointer, pointer).clip(self.workspace.map.bounds)
        show_region(painter, camera, region, wash=0 if self.gesture else 0.18)


class RectangleTool(PaintTool):
    """This tool paints a rectangle from corner to corner."""

    name, label, icon, shortcut = "rectangle", N_("Rectangle"), "mdi6.rectangle-outline", "R"
    hint = N_("Drag from corner to corner. Shift makes a square.")

    def region(self, start: Pointer, pointer: Pointer) -> Region:
        return Region.of(self.box(start, pointer))


class EllipseTool(RectangleTool):
    """This tool paints the ellipse that fills a dragged rectangle."""

    name, label, icon, shortcut = "ellipse", N_("Ellipse"), "mdi6.ellipse-outline", "O"
    hint = N_("Drag from corner to corner. Shift makes a circle.")

    def region(self, start: Pointer, pointer: Pointer) -> Region:
        return shapes.ellipse(super().region(start, pointer).area, self.choices.cell)


class LineTool(PaintTool):
    """This tool paints a straight line, as wide as the brush."""

    name, label, icon, shortcut = "line", N_("Line"), "mdi6.slash-forward", "L"
    hint = N_("Drag from end to end. Shift keeps it level, upright or diagonal.")
    sections = BrushTool.sections

    def region(self, start: Pointer, pointer: Pointer) -> Region:
        end = shapes.straightened(start.spot, pointer.spot) if pointer.shift else pointer.spot
        return self.stroke(start, replace(pointer, spot=end))


class FillTool(PaintTool):
    """This tool paints a whole area, as far as walls, doors and rock."""

    name, label, icon, shortcut = "fill", N_("Fill"), "mdi6.format-color-fill", "F"
    hint = N_("Click to fill an area. Walls, doors and rock stop it. Shift+click fills the whole map.")
    sections = ("grid", "palette")

    def __init__(self, state: DrawState) -> None:
        super().__init__(state)
        self._shown: tuple[Map, tuple[Layer, int], RegionOutline] | None = None
        self._filled = Region.of(Rect(0, 0, 0, 0))

    def _flood(self, square: Square, limit: int | None = None) -> Region:
        map_, cell = self.workspace.floor_map, self.choices.cell
        if self.choices.paints == "ground":
            layer: Layer = "material" if map_.terrain.material[square[::-1]] else "surface"
            return flood(map_, self.walls, square, layer, limit)
        flooded = flood(map_, self.walls, square, self.choices.layer, limit)
        return rounded_out(map_, self.walls, flooded, cell) if cell > 1 else flooded

    def begin(self, pointer: Pointer) -> bool:
        if not (self.workspace.map.bounds.holds(pointer.square) and super().begin(pointer)):
            return False
        if self.choices.paints == "rule" and not pointer.shift:
            self._filled = self._flood(pointer.square)
        return True

    def drag(self, gesture: Gesture, pointer: Pointer) -> None:
        if self.start.shift:
            gesture.replace(self._filled_whole)
        elif self.choices.paints == "rule":
            super().drag(gesture, pointer)
        elif pointer is self.start:
            gesture.replace(partial(self._filled_with_ground, square=pointer.square))

    def _filled_whole(self, map_: Map) -> Map:
        return self.painted(map_, Region.of(map_.bounds), None, _NOWHERE)

    def _filled_with_ground(self, map_: Map, square: Square) -> Map:
        """Fills ground of one look. On a shape, that is the shape itself, right up to its edge."""
        rule = self.choices.ground_rule
        map_, material = with_ground(map_, self.choices.ground)
        filled = fill_swatch(map_, self.walls, square, material, rule=rule == "usual")
        if not isinstance(rule, Surface):
            return filled
        if isinstance(shape := rule_source(filled, square, "material"), Shape):
            return change_shape(filled, replace(shape, surface=rule))
        return paint(filled, self._flood(square), "surface", rule)

    def region(self, start: Pointer, pointer: Pointer) -> Region:
        return self._filled

    def fill_map(self) -> None:
        """Paints the whole map, beneath its shapes."""
        if self.may_paint():
            edit_map(self.workspace, _("Fill the whole map"), self._filled_whole)

    def deactivate(self) -> None:
        self._shown = None

    def preview_paint(self, painter: QPainter, camera: Camera, pointer: Pointer) -> None:
        map_, how = self.workspace.floor_map, (self.choices.layer, self.choices.cell)
        if self.gesture or not map_.bounds.holds(pointer.square):
            return
        shown = self._shown
        if not (shown and shown[0] is map_ and shown[1] == how and shown[2].region.holds(pointer.square)):
            shown = self._shown = map_, how, RegionOutline(self._flood(pointer.square, _PREVIEW_REACH))
        shown[2].paint(painter, camera)


class EyedropperTool(PaintTool):
    """This tool picks up the value under the pointer, and goes back to the last painting tool."""

    name, label, icon, shortcut = "eyedropper", N_("Eyedropper"), "mdi6.eyedropper-variant", "I"
    hint = N_("Click to paint with what is there. Shift keeps to the palette's layer.")
    sections = ("grid", "palette")

    def __init__(self, state: DrawState) -> None:
        super().__init__(state)
        self._before = BrushTool.name

    def activate(self) -> None:
        if self.choices.tool in (
            tool.name for tool in (BrushTool, RectangleTool, EllipseTool, LineTool, FillTool)
        ):
            self._before = self.choices.tool
        super().activate()

    def picks(self, pointer: Pointer) -> bool:
        return True

    def release(self, pointer: Pointer) -> None:
        if self.value_at(self.start):
            self.workspace.use_tool(self._before)


class EraserTool(DrawTool):
    """This tool blanks one layer, or all that can be changed."""

    name, label, icon, shortcut = "eraser", N_("Eraser"), "mdi6.eraser", "E"
    hint = N_("Drag to erase. The panel says which layers it takes.")
    sections = ("grid", "size", "erases")

    def __init__(self, state: DrawState) -> None:
        super().__init__(state)
        self._path: list[Spot] = []
        self._walls_before = WallIndex({})

    @property
    def _wall_reach(self) -> float:
        """Returns how near the pointer must come to a wall. Blocks would take walls that it never met."""
        return WALL_BRUSH + (self.choices.size - 1) * self.choices.cell / 2

    def begin(self, pointer: Pointer) -> bool:
        self._path, self._walls_before = [], self.walls
        return not self.choices.erases or self.state.may_change(self.choices.erases)

    def drag(self, gesture: Gesture, pointer: Pointer) -> None:
        layers = [self.choices.erases] if self.choices.erases else self.state.open_layers
        rest = [layer for layer in layers if layer != "walls"]
        gesture.add(partial(erase, walls=self.walls, region=self.stroke(self.last, pointer), layers=rest))
        self._path.append(self.clamped(pointer))
        if "walls" in layers:
            # Which walls a drag runs along, and which it only meets, shows only in its whole path.
            left = erase_dragged(gesture.start, self._walls_before, self._path, self._wall_reach).walls
            gesture.add(lambda map_: map_ if left is map_.walls else replace(map_, walls=left))

    def deactivate(self) -> None:
        self._walls_before = WallIndex({})

    def preview(self, painter: QPainter, camera: Camera, pointer: Pointer) -> None:
        if self.choices.erases != "walls":
            region = self.stroke(pointer, pointer).clip(self.workspace.map.bounds)
            show_region(painter, camera, region, marks.DANGER)
        if self.choices.erases in ("", "walls"):
            show_brush(painter, camera, pointer.spot, self._wall_reach, marks.DANGER)


class HeightTool(DrawTool):
    """This tool raises, lowers, levels and slopes the ground."""

    name, label, icon, shortcut = "height", N_("Height"), "mdi6.terrain", "H"
    hint = N_(
        "Drag to shape the ground. Shift swaps raising and lowering. A slope joins the levels at its ends."
    )
    sections = ("grid", "size", "shaping")

    def _rise(self, pointer: Pointer) -> int:
        return 1 if (self.choices.shaping == "raise") != pointer.shift else -1

    def begin(self, pointer: Pointer) -> bool:
        return self.state.may_change("height")

    def drag(self, gesture: Gesture, pointer: Pointer) -> None:
        start, choices = self.start, self.choices
        if choices.shaping == "slope":
            band = self.stroke(start, pointer)
            gesture.replace(
                partial(slope, region=band, start=start.spot, end=pointer.spot, cell=choices.cell)
            )
        elif choices.shaping == "set":
            gesture.add(
                partial(paint, region=self.stroke(self.last, pointer), layer="height", value=choices.level)
            )
        else:
            dab = self.stroke(self.last, pointer)
            gesture.add(partial(lift, region=dab, levels=self._rise(start), before=gesture.start))

    def preview(self, painter: QPainter, camera: Camera, pointer: Pointer) -> None:
        gesture, shaping = self.gesture, self.choices.shaping
        before, start = (gesture.start, self.start) if gesture else (self.workspace.floor_map, pointer)
        region = self.stroke(start if shaping == "slope" else pointer, pointer).clip(before.bounds)
        if not region:
            return
        show_region(painter, camera, region)
        here = level_at(before, pointer.spot)
        if shaping == "slope":
            levels = [level_at(before, start.spot), here] if gesture else [here]
        else:
            new = self.choices.level if shaping == "set" else here + self._rise(start)
            levels = [here, min(max(new, -MAX_LEVEL), MAX_LEVEL)]
        above = QPointF(camera.point(pointer.spot).x(), camera.rect(region.area).top() - 18)
        rules = self.workspace.referee.rules
        show_text(painter, camera, above, " → ".join(level_text(rules, level) for level in levels))
