"""The tools that lay the palette's value on squares, and the eyedropper that picks one up."""

from collections import Counter
from dataclasses import replace
from functools import partial, reduce
from typing import ClassVar

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from masume.core.editing.document import Gesture
from masume.core.editing.drawing import shapes
from masume.core.editing.drawing.fill import flood, rounded_out
from masume.core.editing.drawing.paint import carve, likely_axis, paint
from masume.core.editing.drawing.region import Region
from masume.core.i18n import N_
from masume.core.model.grid import Rect, Square
from masume.core.model.layers import Axis, Layer, Obstacle
from masume.core.model.map import Map
from masume.gui.draw.base import DrawTool
from masume.gui.draw.kit import Kit
from masume.gui.draw.previews import show_region, show_size, show_text
from masume.gui.render.camera import Camera
from masume.gui.rule_text import value_name
from masume.gui.tool import Pointer

_PREVIEW_REACH = 64
_PICKING_ORDER: tuple[Layer, ...] = ("obstacle", "surface", "height", "ceiling")


class PaintTool(DrawTool):
    """With Ctrl, any of them is the eyedropper."""

    sections: ClassVar[tuple[str, ...]] = ("grid", "carve", "palette")

    def region(self, start: Pointer, pointer: Pointer) -> Region:
        """What a drag between the two covers."""
        raise NotImplementedError

    def picks(self, pointer: Pointer) -> bool:
        return pointer.ctrl and not self.gesture

    def begin(self, pointer: Pointer) -> bool:
        if not self.picks(pointer):
            return self.kit.may_change(self.choices.paint[0])
        if picked := self.value_at(pointer):
            self.kit.choose(paint=picked)
        return False

    def drag(self, gesture: Gesture, pointer: Pointer) -> None:
        axis = self.axis(gesture, pointer)
        gesture.replace(partial(self.painted, region=self.region(self.start, pointer), axis=axis))

    def axis(self, gesture: Gesture, pointer: Pointer) -> Axis | None:
        """None unless a bridge or a narrow is being painted."""
        layer, value = self.choices.paint
        if layer != "obstacle" or not Obstacle(value).axis:
            return None
        dragged = shapes.drag_axis(self.start.spot, pointer.spot)
        return dragged or likely_axis(gesture.start, self.start.square, Obstacle(value))

    def painted(self, map_: Map, region: Region, axis: Axis | None) -> Map:
        layer, value = self.choices.paint
        carves = self.choices.carves and "carve" in self.sections and "obstacle" in self.kit.open_layers
        if layer == "surface" and carves:
            map_ = carve(map_, region)
        return paint(map_, region, layer, Obstacle(value).along(axis) if axis else value)

    def value_at(self, pointer: Pointer) -> tuple[Layer, int] | None:
        """What most of the block or the square shows. In a tie, the square under the pointer wins."""
        bounds = self.workspace.map.bounds
        if not bounds.holds(pointer.square):
            return None
        cell = shapes.box(pointer.spot, pointer.spot, self.choices.cell).clip(bounds)
        squares = sorted(cell.squares(), key=lambda square: square != pointer.square)
        return Counter(self._value_on(square, pointer.shift) for square in squares).most_common(1)[0][0]

    def _value_on(self, square: Square, own_layer: bool) -> tuple[Layer, int]:
        """What shows most on the square, or else its value on the palette's own layer."""
        map_, (x, y) = self.workspace.map, square
        shown = (name for name in _PICKING_ORDER if name not in self.workspace.viewing.hidden)
        marked: Layer = next((name for name in shown if map_.terrain[name][y, x]), "surface")
        layer = self.choices.paint[0] if own_layer else marked
        value = int(map_.terrain[layer][y, x])
        return layer, Obstacle(value).along("ew") if layer == "obstacle" else value

    def preview(self, painter: QPainter, camera: Camera, pointer: Pointer) -> None:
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


class Brush(PaintTool):
    name, label, icon, shortcut = "brush", N_("Brush"), "mdi6.brush", "B"
    hint = N_("Drag to paint. A bridge runs the way you drag. Ctrl+click picks up a value.")
    sections = ("grid", "size", "carve", "palette")

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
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


class Rectangle(PaintTool):
    name, label, icon, shortcut = "rectangle", N_("Rectangle"), "mdi6.rectangle-outline", "R"
    hint = N_("Drag from corner to corner. Shift makes a square.")

    def region(self, start: Pointer, pointer: Pointer) -> Region:
        return Region.of(self.box(start, pointer))


class Ellipse(Rectangle):
    name, label, icon, shortcut = "ellipse", N_("Ellipse"), "mdi6.ellipse-outline", "O"
    hint = N_("Drag from corner to corner. Shift makes a circle.")

    def region(self, start: Pointer, pointer: Pointer) -> Region:
        return shapes.ellipse(super().region(start, pointer).area, self.choices.cell)


class Line(PaintTool):
    name, label, icon, shortcut = "line", N_("Line"), "mdi6.slash-forward", "L"
    hint = N_("Drag from end to end. Shift keeps it level, upright or diagonal.")
    sections = Brush.sections

    def region(self, start: Pointer, pointer: Pointer) -> Region:
        end = shapes.straightened(start.spot, pointer.spot) if pointer.shift else pointer.spot
        return self.stroke(start, replace(pointer, spot=end))


class Fill(PaintTool):
    name, label, icon, shortcut = "fill", N_("Fill"), "mdi6.format-color-fill", "F"
    hint = N_("Click to fill an area. Walls, doors and rock stop it.")
    sections = ("grid", "palette")

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self._shown: tuple[Map, tuple[Layer, int], Region] | None = None
        self._filled = Region.of(Rect(0, 0, 0, 0))

    def _flood(self, square: Square, limit: int | None = None) -> Region:
        map_, cell = self.workspace.map, self.choices.cell
        flooded = flood(map_, self.walls, square, self.choices.paint[0], limit)
        return rounded_out(map_, self.walls, flooded, cell) if cell > 1 else flooded

    def begin(self, pointer: Pointer) -> bool:
        if not (self.workspace.map.bounds.holds(pointer.square) and super().begin(pointer)):
            return False
        self._filled = self._flood(pointer.square)
        return True

    def region(self, start: Pointer, pointer: Pointer) -> Region:
        return self._filled

    def deactivate(self) -> None:
        self._shown = None

    def preview_paint(self, painter: QPainter, camera: Camera, pointer: Pointer) -> None:
        map_, how = self.workspace.map, (self.choices.paint[0], self.choices.cell)
        if self.gesture or not map_.bounds.holds(pointer.square):
            return
        shown = self._shown
        if not (shown and shown[0] is map_ and shown[1] == how and shown[2].holds(pointer.square)):
            shown = self._shown = map_, how, self._flood(pointer.square, _PREVIEW_REACH)
        show_region(painter, camera, shown[2])


class Eyedropper(PaintTool):
    name, label, icon, shortcut = "eyedropper", N_("Eyedropper"), "mdi6.eyedropper-variant", "I"
    hint = N_("Click to paint with what is there. Shift keeps to the palette's layer.")
    sections = ("grid", "palette")

    def __init__(self, kit: Kit) -> None:
        super().__init__(kit)
        self._before = Brush.name

    def activate(self) -> None:
        if self.choices.tool in (tool.name for tool in (Brush, Rectangle, Ellipse, Line, Fill)):
            self._before = self.choices.tool
        super().activate()

    def picks(self, pointer: Pointer) -> bool:
        return True

    def release(self, pointer: Pointer) -> None:
        if self.value_at(self.start):
            self.workspace.use_tool(self._before)
