"""Paints the rules over the art: one number for each plateau and, when wanted, a mark on each square.

These are no part of the chunks, so they come and go at once, and can be shown on a few squares alone.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache, partial
from math import ceil

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QImage, QPaintEngine, QPainter, QTransform

from masume.core.model.edited import derived
from masume.core.model.features import Feature
from masume.core.model.grid import Rect, Square
from masume.core.model.laid_rules import squares_of
from masume.core.model.layers import Grid, Layer, Mask, Obstacle, Surface, dilated, window
from masume.core.model.map import Map
from masume.core.model.shapes import Shape
from masume.core.placement.spatial_index import features_reaching, shapes_in
from masume.gui.render import marks
from masume.gui.render.art.colours import palette_of
from masume.gui.render.art.drawing import Drawing, blank_image
from masume.gui.render.art.pen import record
from masume.gui.render.art.rule_marks import MARKED_SURFACES, obstacle_mark, paint_level, surface_mark
from masume.gui.render.caches import cached_image
from masume.gui.render.camera import Camera
from masume.gui.render.idle_work import IdleWork
from masume.gui.render.map_changes import changed_areas, withdrawn_areas
from masume.gui.render.painter_state import state_restored
from masume.gui.render.scene import Look

SMALLEST_MARKED = 10
"""Below this many pixels a square there is no room for a mark."""
_BLOCK = 32
"""A plateau has one number in each block of this many squares, so that one is usually in view."""
_SLIVER = 8
"""A part of a plateau with fewer squares than this leaves the number to the rest, in the next block."""
_DEEPEST = 3
_UNNUMBERED = -30000
_SELF_EVIDENT = ("ramp", "hull", "deck", "pier", "bridge")
"""The art tells how these rise, so they are numbered only when every mark is shown."""
_STEP = QColor("#7a4a20")


_Place = tuple[int, int]
"""A place is a block's column and row."""
_Number = tuple[Square, int]
"""A number is a square, and the height that is written on it."""


class KeptRules:
    """Paints the rules of a live view. It keeps the numbers of each block, and tells where they change."""

    def __init__(self, idle: IdleWork, map_: Map, look: Look) -> None:
        self._idle, self._map, self._look = idle, map_, look
        self._blocks: dict[_Place, list[_Number]] = {}
        self._unplaced: set[_Place] = set()
        """The numbers of these blocks are true, but newly explored ground has none yet."""
        self._numbers: set[_Number] = set()
        self.complete = True

    def prepare(self, map_: Map, look: Look, camera: Camera) -> list[Rect]:
        """Turns to a map and a view, and returns the squares whose marks or numbers have changed."""
        edited, earlier_numbers = self._show(map_, look), self._numbers
        area = camera.visible.grown(1).clip(map_.bounds)
        self._blocks = {
            place: self._blocks[place] if place in self._blocks else self._numbers_of(place)
            for place in (area.tiles(_BLOCK) if camera.scale >= SMALLEST_MARKED else ())
        }
        self._unplaced &= self._blocks.keys()
        self.complete = not self._unplaced
        if self._unplaced:
            self._idle.request(self, self._place_numbers())
        self._numbers = {number for numbers in self._blocks.values() for number in numbers}
        changed = [Rect(*square, 1, 1) for square, _level in earlier_numbers ^ self._numbers]
        return [each.grown(1) for each in (changed + edited if look.marks else changed)]

    def _show(self, map_: Map, look: Look) -> list[Rect]:
        """Drops the numbers that an edit has outdated, and returns where it was."""
        old, edited, is_explored = self._map, [map_.bounds], False
        if look == self._look and old.bounds == map_.bounds and bool(old.fog) == bool(map_.fog):
            edited, is_explored = _edited_areas(old, map_, look), _is_explored_further(old, map_)
        self._map, self._look = map_, look
        for place in [place for place in self._blocks if any(map(_block(place).grown(1).overlaps, edited))]:
            numbers = self._blocks.pop(place)
            self._unplaced.discard(place)
            if is_explored:
                heights = map_.terrain.height
                self._blocks[place] = [((x, y), level) for (x, y), level in numbers if heights[y, x] == level]
                self._unplaced.add(place)
        return edited

    def _numbers_of(self, place: _Place) -> list[_Number]:
        return [*numbers_in(self._map, _block(place), self._look)]

    def _place_numbers(self) -> Iterator[None]:
        while self._unplaced:
            place = self._unplaced.pop()
            self._blocks[place] = self._numbers_of(place)
            yield

    def paint(self, painter: QPainter, camera: Camera) -> None:
        paint_rules(painter, self._map, self._look, camera, sorted(self._numbers))


def _edited_areas(old: Map, new: Map, look: Look) -> list[Rect]:
    if old is new or not look.pictured:
        return []
    return [*changed_areas(old, new, look), *filter(None, [old.terrain.changed_area(new.terrain)])]


def _is_explored_further(old: Map, new: Map) -> bool:
    if not (old.fog and new.fog) or old.fog.known is new.fog.known:
        return False
    return bool((new.fog.known > old.fog.known).any()) and not withdrawn_areas(old, new)


def _block(place: _Place) -> Rect:
    return Rect(place[0] * _BLOCK, place[1] * _BLOCK, _BLOCK, _BLOCK)


def paint_rules(
    painter: QPainter, map_: Map, look: Look, camera: Camera, numbers: Iterable[_Number] | None = None
) -> None:
    """Paints, in the view's pixels, the marks that a look asks for. The other styles are all marks."""
    area = camera.visible.grown(1).clip(map_.bounds)
    if not look.pictured or camera.scale < SMALLEST_MARKED or area.empty:
        return
    with state_restored(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if look.marks:
            _paint_square_marks(painter, map_, look, camera, area, np.ones((area.height, area.width), bool))
        if look.marks and "height" not in look.hidden:
            _paint_steps(painter, map_, camera, area, look.style == "ink")
        size = max(camera.scale * 0.3, min(11 * camera.emphasis, camera.scale * 0.7))
        for square, level in numbers_in(map_, area, look) if numbers is None else numbers:
            if area.holds(square):
                paint_level(
                    painter, camera.rect(Rect(*square, 1, 1)).center(), size, level, look.style == "ink"
                )


def numbers_in(map_: Map, area: Rect, look: Look) -> Iterator[tuple[Square, int]]:
    """Yields each square of an area on which a look writes a height, with that height."""
    if look.pictured and look.numbers and "height" not in look.hidden:
        for block in map(_block, area.clip(map_.bounds).tiles(_BLOCK)):
            yield from (each for each in height_numbers(map_, block, look.marks) if area.holds(each[0]))


def paint_marks_on(painter: QPainter, map_: Map, camera: Camera, squares: Collection[Square]) -> None:
    """Paints the marks of a few squares, for a tool or a move that needs them."""
    if not squares or map_.background or map_.options.style == "symbols" or camera.scale < SMALLEST_MARKED:
        return
    if (area := Rect.around(squares).clip(camera.visible).clip(map_.bounds)).empty:
        return
    chosen = np.zeros((area.height, area.width), bool)
    for x, y in filter(area.holds, squares):
        chosen[y - area.y, x - area.x] = True
    _paint_square_marks(painter, map_, Look(map_.options.style), camera, area, chosen)


def _paint_square_marks(
    painter: QPainter, map_: Map, look: Look, camera: Camera, area: Rect, chosen: Mask
) -> None:
    surface, obstacle = map_.terrain.surface[area.slices], map_.terrain.obstacle[area.slices]
    painted = map_.painted.obstacle[area.slices]
    # The art of a painted square of rock, or of a painted bridge, fills just that square and needs no mark.
    told = (obstacle >= Obstacle.IMPASSABLE.value) & (obstacle == painted)
    underfoot = np.isin(surface, MARKED_SURFACES) & (obstacle < Obstacle.IMPASSABLE.value)
    layers: list[tuple[Layer, Grid, Mask]] = [
        ("surface", surface, underfoot),
        ("obstacle", obstacle, (obstacle != 0) & ~told),
    ]
    for layer, grid, marked in layers:
        places: dict[int, list[QPointF]] = defaultdict(list)
        for row, column in np.argwhere(marked & chosen).tolist() if layer not in look.hidden else ():
            corner = camera.pixel_rect(Rect(area.x + column, area.y + row, 1, 1)).topLeft()
            places[int(grid[row, column])].append(QPointF(corner) / camera.density)
        for value, corners in places.items():
            _stamp_at(painter, camera, corners, layer, value, look.style == "ink")


@lru_cache(maxsize=64)
def _mark(layer: Layer, value: int, ink: bool) -> Drawing:
    palette = palette_of(Look("ink" if ink else "illustrated"))
    if layer == "surface":
        return record(surface_mark, (Surface(value),), palette)
    return record(obstacle_mark, (Obstacle(value),), palette)


def _mark_image(layer: Layer, value: int, ink: bool, pixels: float) -> QImage:
    piece = Rect(0, 0, ceil(pixels), ceil(pixels))
    return _mark(layer, value, ink).colours_in(QTransform.fromScale(pixels, pixels), piece) or blank_image(
        1, 1
    )


def _stamp_at(
    painter: QPainter, camera: Camera, corners: list[QPointF], layer: Layer, value: int, ink: bool
) -> None:
    if painter.paintEngine().type() == QPaintEngine.Type.SVG:
        for corner in corners:
            with state_restored(painter):
                painter.translate(corner)
                painter.scale(camera.scale, camera.scale)
                _mark(layer, value, ink).paint(painter)
        return
    image = cached_image(_mark_image, layer, value, ink, round(camera.scale * camera.density, 1))
    image.setDevicePixelRatio(camera.density)
    for corner in corners:
        painter.drawImage(corner, image)


def _paint_steps(painter: QPainter, map_: Map, camera: Camera, area: Rect, ink: bool) -> None:
    """Rules the sides of squares across which a shape changes the level, since its art strays from them."""
    levels, painted = map_.terrain.height[area.slices], map_.painted.height[area.slices]
    shaped, lines = levels != painted, []
    for dx, dy in ((1, 0), (0, 1)):
        before, after = np.s_[: area.height - dy, : area.width - dx], np.s_[dy:, dx:]
        steps = (levels[before] != levels[after]) & (shaped[before] | shaped[after])
        for row, column in np.argwhere(steps).tolist():
            x, y = area.x + column, area.y + row
            lines.append(QLineF(camera.point((x + dx, y + dy)), camera.point((x + 1, y + 1))))
    width = max(1.2, camera.scale / 32)
    for colour, wide in ((marks.faded(marks.WHITE, 0.8), width + 2), (marks.DARK if ink else _STEP, width)):
        painter.setPen(marks.pen(colour, wide))
        painter.drawLines(lines)


def height_numbers(map_: Map, block: Rect, every: bool = False) -> list[tuple[Square, int]]:
    """Returns where the plateaus and hollows of a block are numbered, and their levels. Level 0 is not."""
    area, terrain = block.grown(1), map_.terrain
    levels = window(terrain.height, area, outside=0)
    if not levels.any():
        return []
    obstacle = window(terrain.obstacle, area, outside=0)
    # A deck is as high as its banks, whatever lies beneath it, and rock has no level to stand on.
    bare = (window(map_.painted.obstacle, area, outside=0) == Obstacle.IMPASSABLE.value) | (levels == 0)
    bare |= obstacle >= Obstacle.BRIDGE_PAVED_NS.value
    if map_.fog:
        # A plateau is known a little way into the fog, which must not decide where its number goes.
        bare |= ~window(map_.fog.known, area)
    for shape in () if every else shapes_in(map_.shapes, area):
        if shape.kind in _SELF_EVIDENT:
            bare |= squares_of(shape, area)
    taken = obstacle != 0
    for shape in shapes_in(map_.shapes, area):
        if shape.wall or shape.kind in ("road", "bridge", "plateau"):
            from masume.gui.render.art.land.relief import face_width  # The window starts without the art.

            # A plateau's cliff is drawn over the lower squares beside it.
            drop = np.clip((shape.level or 0) - levels, 0, None) * (shape.kind == "plateau")
            reach = np.where(drop, face_width(drop) + 1, 0 if shape.kind == "plateau" else 0.9)
            taken |= shape.measured(_distances_to_line, area) < reach
    taken |= derived(map_.features, ("taken", area), partial(_under_features, map_.features, area))
    numbered = np.where(bare, _UNNUMBERED, levels).astype(np.int16)
    places = _number_places(numbered.tobytes(), taken.tobytes(), area.width)
    return [((area.x + x, area.y + y), level) for x, y, level in places]


def _crowded_by(feature: Feature) -> Rect:
    """Returns the squares in which a number would touch a feature."""
    if feature.kind != "prop":
        return feature.footprint
    (x, y), reach = feature.pose.centre, max(max(feature.pose.size) / 2 - 0.2, 0.01)
    return Rect.over((x - reach, y - reach, x + reach, y + reach))


def _distances_to_line(shape: Shape, area: Rect) -> Grid:
    ys, xs = np.mgrid[area.y : area.bottom, area.x : area.right] + 0.5
    return np.asarray(shapely.distance(shape.line, shapely.points(xs, ys)), np.float32)


def _under_features(features: Mapping[str, Feature], area: Rect) -> Mask:
    taken = np.zeros((area.height, area.width), bool)
    for feature in features_reaching(features, area).values():
        # Words are wider than the square that they are on.
        x, y, width, height = _crowded_by(feature)
        beside = min(len(feature.text) // 5, 4) if feature.kind == "label" else 0
        covered = Rect(x - beside, y, width + 2 * beside, height).clip(area)
        taken[covered.moved(-area.x, -area.y).slices] = True
    return taken


@lru_cache(maxsize=512)
def _number_places(level_bytes: bytes, taken_bytes: bytes, width: int) -> tuple[tuple[int, int, int], ...]:
    """Returns the column, the row and the level of the clearest square of each plateau, within the rim."""
    levels = np.frombuffer(level_bytes, np.int16).reshape(-1, width)
    taken = np.frombuffer(taken_bytes, bool).reshape(levels.shape)
    edge = np.ones(levels.shape, bool)
    inner = levels[1:-1, 1:-1]
    edge[1:-1, 1:-1] = (inner != levels[:-2, 1:-1]) | (inner != levels[2:, 1:-1])
    edge[1:-1, 1:-1] |= (inner != levels[1:-1, :-2]) | (inner != levels[1:-1, 2:])
    crowded, room = edge | taken, np.where(taken, 0, 1)
    for _step in range(_DEEPEST):
        room += ~crowded
        crowded = dilated(crowded)
    rooms, places = room.tolist(), []
    for level, squares, goes_on in _plateaus(levels.tolist()):
        if len(squares) >= _SLIVER or not goes_on:
            across, down = np.mean(squares, axis=0).tolist()
            x, y = min(
                squares, key=lambda at: (-rooms[at[1]][at[0]], (at[0] - across) ** 2 + (at[1] - down) ** 2)
            )
            places.append((x, y, level))
    return tuple(places)


def _plateaus(levels: list[list[int]]) -> Iterator[tuple[int, list[Square], bool]]:
    """Yields each level's connected squares within the rim, and whether they go on to the west or north.

    Of two slivers that meet, only the first thus keeps its number.
    """
    inner = Rect(0, 0, len(levels[0]), len(levels)).grown(-1)
    left = {(x, y) for x, y in inner.squares() if levels[y][x] != _UNNUMBERED}
    for start in sorted(left):
        if start not in left:
            continue
        left.remove(start)
        level, squares, goes_on = levels[start[1]][start[0]], [start], False
        for x, y in squares:
            for beside in ((x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)):
                if levels[beside[1]][beside[0]] == level:
                    goes_on |= 0 in beside
                    if beside in left:
                        left.remove(beside)
                        squares.append(beside)
        yield level, squares, goes_on
