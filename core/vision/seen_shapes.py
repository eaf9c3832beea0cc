"""This module finds the shapes and props that the party sees, and says what it keeps of a shape."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress, count, takewhile

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from masume.core.model.cells import FINE, WHOLE, VisibilityMask, packed, spread, whole
from masume.core.model.edited import derived
from masume.core.model.features import Feature
from masume.core.model.fog import explored
from masume.core.model.grid import Rect, square_at
from masume.core.model.item_index import shapes_in
from masume.core.model.laid_rules import cliff_width
from masume.core.model.layers import Mask, Obstacle
from masume.core.model.map import Memory
from masume.core.model.shapes import MAX_SHAPE_POINTS, Shape, ShapeKind

_DRAWN_BEYOND: dict[ShapeKind, float] = {
    "room": -1 / FINE,
    "hull": 0.25,
    "rope": 0.15,
}
"""How far outside its outline a kind is drawn. A room's walls hide the rim of its floor."""
SHAPE_REACH = 2
"""No shape is seen from more squares outside its area than this."""
_SLIVER = 1e-4
_TILE = 16
_IN_A_SQUARE = (np.arange(FINE) + 0.5) / FINE - 0.5


def public_shape(shape: Shape) -> Shape:
    return replace(shape, extra={}) if shape.extra else shape


def sees_feature(mask: VisibilityMask, feature: Feature) -> bool:
    """Says whether a feature is in view. A free one is not seen through the wall that it touches."""
    if not feature.free:
        return mask.touches(feature.footprint)
    x, y = square_at(feature.free.centre)
    if mask.area.holds((x, y)):
        index = y - mask.area.y, x - mask.area.x
        if mask.cells[index] == WHOLE or (
            feature.rule.obstacle == Obstacle.IMPASSABLE and mask.squares[index]
        ):
            return True
    area = feature.footprint.clip(mask.area)
    cells = mask.cells[area.moved(-mask.area.x, -mask.area.y).slices]
    if area.empty or not np.count_nonzero(cells):
        return False
    rows, columns = np.nonzero(spread(cells, FINE))
    xs, ys = area.x + (columns + 0.5) / FINE, area.y + (rows + 0.5) / FINE
    # Its rim may be drawn over a wall, but a small one still takes up a cell.
    width, depth = (max(side - 4 / FINE, 1.5 / FINE) for side in feature.free.size)
    return bool(feature.free._replace(size=(width, depth)).covers(xs, ys).any())


def features_seen(mask: VisibilityMask, features: Sequence[Feature]) -> list[Feature]:
    """Returns the features that are in view. Most lie wholly outside it, and are ruled out all at once."""
    if not features:
        return []
    left, top, width, height = np.array([each.footprint for each in features]).T
    reached = mask.reaches_each(np.stack([left, top, left + width, top + height]))
    return [each for each in compress(features, reached.tolist()) if sees_feature(mask, each)]


def squares_showing(shape: Shape, among: Mapping[str, Shape], mask: VisibilityMask) -> Mask:
    """Returns the squares of the mask that have a cell on the shape, which is one of `among`."""
    showing = np.zeros_like(mask.squares)
    reach = shape.area.grown(SHAPE_REACH)
    area = reach.clip(mask.area)
    if shape.kind == "wall" or area.empty:
        return showing
    drop = _least_drop(shape, shapes_in(among, area.grown(SHAPE_REACH + 1))) if shape.kind == "plateau" else 0
    for column, row in area.tiles(_TILE):
        tile = Rect(column * _TILE, row * _TILE, _TILE, _TILE).clip(reach)
        part = tile.clip(area)
        place = part.moved(-mask.area.x, -mask.area.y).slices
        if (cells := mask.cells[place]).any():
            trace = partial(_drawn_cells, shape, among, tile, drop)
            if drawn := derived(among, ("drawn cells", shape.id, tile, drop), trace):
                drawn = drawn.over(part)
                showing[place] = (cells & drawn.cells != 0) | (drawn.squares & (cells == WHOLE))
    return showing


def _drawn_cells(shape: Shape, among: Mapping[str, Shape], area: Rect, drop: int) -> VisibilityMask | None:
    """Keeps the tracing with the shape too, so that it outlasts a dab, and an edit of other shapes."""
    return shape.measured(_traced, _floors_over(shape, among, area.grown(SHAPE_REACH + 1)), area, drop)


def _floors_over(shape: Shape, among: Mapping[str, Shape], area: Rect) -> tuple[BaseGeometry, ...]:
    """Returns the outlines of the rooms under whose floors a shape of mere material tells nothing."""
    if not (shape.material and shape.level is None and shape.ceiling is None):
        return ()
    above = takewhile(lambda each: each.id != shape.id, reversed(shapes_in(among, area)))
    return tuple(
        each.outline for each in above if each.kind == "room" and each.material and not each.painted_over
    )


def _traced(shape: Shape, floors: Sequence[BaseGeometry], area: Rect, drop: int) -> VisibilityMask | None:
    """Returns the squares and the cells of an area whose centres lie on what is drawn of a shape, if any."""
    drawn = _as_drawn(shape, floors, area, drop)
    if drawn.is_empty:
        return None
    ys, xs = np.mgrid[area.y : area.bottom, area.x : area.right] + 0.5
    squares, on_edge = shapely.contains_xy(drawn, xs, ys), _near_edge(drawn, area)
    across, down = xs[on_edge, None, None] + _IN_A_SQUARE, ys[on_edge, None, None] + _IN_A_SQUARE[:, None]
    cells = whole(squares)
    cells[on_edge] = packed(np.asarray(shapely.contains_xy(drawn, across, down)))
    return VisibilityMask(area, squares, cells)


def _near_edge(drawn: BaseGeometry, area: Rect) -> Mask:
    """Marks the squares of an area that the edge of a geometry may divide."""
    # A stretch that is shorter than a cell cannot reach a cell's centre in a square that holds neither end.
    spots = shapely.get_coordinates(drawn.segmentize(1 / FINE / 2))
    xs, ys = (np.floor(spots).astype(np.intp) - area[:2]).T
    inside = (xs >= 0) & (xs < area.width) & (ys >= 0) & (ys < area.height)
    near = np.zeros((area.height, area.width), bool)
    near[ys[inside], xs[inside]] = True
    return near


def _as_drawn(shape: Shape, floors: Sequence[BaseGeometry], area: Rect, drop: int) -> BaseGeometry:
    """Returns what is drawn of a shape round an area, as a new geometry, prepared for testing points.

    A plateau's cliff drops so many levels.
    """
    near = area.grown(SHAPE_REACH + 1)
    uncut = shape.line if shape.outline.is_empty else shape.outline
    drawn = uncut & shapely.box(near.x, near.y, near.right, near.bottom)
    if shape.kind in _DRAWN_BEYOND:
        drawn = drawn.buffer(_DRAWN_BEYOND[shape.kind])
    if shape.kind == "plateau":
        drawn = drawn.buffer(float(cliff_width(drop)))
    for floor in floors:
        drawn = drawn - floor
    shapely.prepare(drawn)
    return drawn


def drawn_beyond(shape: Shape, among: Mapping[str, Shape]) -> float:
    """Returns how many squares outside its outline a shape is drawn. It is one of `among`."""
    if shape.kind == "plateau":
        return float(cliff_width(_least_drop(shape, shapes_in(among, shape.area))))
    return max(0, _DRAWN_BEYOND.get(shape.kind, 0))


def _least_drop(plateau: Shape, near: Iterable[Shape]) -> int:
    """Returns how far a plateau stands above the highest of those that it stands on, or else above 0."""
    level = plateau.level or 0
    lower = (each for each in near if each.kind == "plateau" and (each.level or 0) < level)
    return level - max(
        (each.level or 0 for each in lower if each.outline.intersects(plateau.outline)), default=0
    )


def source_id(piece: Shape) -> str:
    """Returns the id of the shape of which this is a remembered piece."""
    return piece.id.rpartition("/")[0]


def pieces_of(shapes: Mapping[str, Shape], shape_id: str) -> list[Shape]:
    """Returns the pieces that are kept of one shape."""
    keys = takewhile(shapes.__contains__, (f"{shape_id}/{number}" for number in count()))
    return [shapes[key] for key in keys]


def remembered(
    parts: Iterable[Shape], among: Mapping[str, Shape], shape_id: str, memory: Memory
) -> list[Shape]:
    """Returns what the party keeps of one shape, which is given whole or in parts.

    A part that shows on explored ground is kept whole, so that a step seldom changes it, but with only the
    paint that shows. The players' copy holds no more of it than is explored: see `ExploredShapes`.
    """
    kept = []
    for part in parts:
        showing = _explored_squares(part, among, memory, part.area.grown(SHAPE_REACH))
        if showing.squares.any():
            paint = frozenset(each for each in part.painted_over if showing.touches(Rect(*each[1:], 1, 1)))
            kept.append(part if paint == part.painted_over else part.with_paint(paint))
    return [part.as_piece(f"{shape_id}/{number}") for number, part in enumerate(kept)]


def shows_nothing_new(shape: Shape, among: Mapping[str, Shape], held: Shape, memory: Memory) -> bool:
    """Says whether a shape is a remembered one with other points, and shows on no further square."""
    paint = held.painted_over & shape.painted_over
    if (
        replace(shape, id=held.id, points=held.points, corners=held.corners, painted_over=paint, extra={})
        != held
    ):
        return False
    area = shape.area.grown(SHAPE_REACH)
    now = _explored_squares(shape, among, memory, area).squares
    return not (now & ~_explored_squares(held, memory.shapes, memory, area).squares).any()


def _explored_squares(shape: Shape, among: Mapping[str, Shape], memory: Memory, area: Rect) -> VisibilityMask:
    """Returns the squares of an area on which a shape shows, if they are explored."""
    area = area.clip(memory.terrain.bounds)
    return VisibilityMask.of(area, squares_showing(shape, among, explored(memory.known, memory.edges, area)))


def cut_down(shape: Shape, left: BaseGeometry, decimals: int) -> Iterator[Shape]:
    """Yields a shape of straight sides for each part of what is `left` of one."""
    parts = shapely.get_parts(shapely.get_parts(left))
    if shape.closed:
        lines = [part.exterior for part in parts if part.area > _SLIVER]
    else:
        merged = shapely.line_merge(
            shapely.MultiLineString([part for part in parts if part.length]), directed=True
        )
        lines = list(shapely.get_parts(merged))
    for line in lines:
        tolerance = _SLIVER
        while shapely.get_num_coordinates(simple := line.simplify(tolerance)) > MAX_SHAPE_POINTS:
            tolerance *= 4
        spots = np.round(shapely.get_coordinates(simple), decimals).tolist()
        points = tuple((x, y) for x, y in (spots[:-1] if shape.closed else spots))
        yield replace(shape, points=points, form="straight", corners=())
