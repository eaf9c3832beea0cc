"""This module lays the rules of shapes and props over the painted squares."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple, Protocol

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from masume.core.model.edited import changed_ids, matching
from masume.core.model.features import Feature
from masume.core.model.grid import Rect, Square
from masume.core.model.item_index import features_in, shapes_in
from masume.core.model.layers import (
    LAYERS,
    Axis,
    Ceiling,
    Grid,
    GroundMaterial,
    Layer,
    Mask,
    Obstacle,
    Surface,
    Terrain,
)
from masume.core.model.materials import OwnGround, usual_surface
from masume.core.model.prop_squares import OFF_CENTRE, lay_props, prop_squares
from masume.core.model.shapes import Shape, ShapeKind

_MOST_AREAS = 16
"""More changed areas than this are worked out as one."""
_TILE = 32
_WIDEST_BY_TILES = 4 * _TILE
"""The party sees no further across than this. A wider area is worked out in one piece, and not kept."""
WIDEST_CLIFF = 2.3
"""A plateau's cliff is drawn up to this many squares outside its outline, by how far it drops."""
_ROCKY_SHARE = 0.8
_DEEPER_FROM = (0.75, 1.75)
"""Water is a step deeper from each of these many squares off its bank."""
_EDGE_REACH = 3
"""A bank or a cliff makes no difference this many squares away."""
_UNBROKEN: tuple[ShapeKind, ...] = ("bridge", "pier", "ramp", "counter")
"""However narrow and slanted one of these is, its squares join side to side."""
_CLEARING: tuple[ShapeKind, ...] = (
    "room",
    "road",
    "river",
    "water",
    "quay",
    "hull",
    "deck",
    "pier",
    "bridge",
)
"""These take away the rock, the plants and other cover that were painted beneath them."""
_DECKS = {"stone": Obstacle.BRIDGE_PAVED_NS, "rope": Obstacle.BRIDGE_UNEVEN_NS}


class DrawnMap(Protocol):
    """This is what the GM has drawn on one map."""

    @property
    def painted(self) -> Terrain: ...
    @property
    def shapes(self) -> Mapping[str, Shape]: ...
    @property
    def features(self) -> Mapping[str, Feature]: ...
    @property
    def grounds(self) -> Mapping[str, OwnGround]: ...


@dataclass(frozen=True, eq=False)
class LaidRules:
    """This holds a drawing's terrain, so that the next drawing's is worked out only where they differ."""

    painted: Terrain
    shapes: Mapping[str, Shape]
    features: Mapping[str, Feature]
    grounds: Mapping[str, OwnGround]
    terrain: Terrain


def laid_rules(drawing: DrawnMap, earlier: LaidRules | None) -> LaidRules:
    """Returns the drawing's rules. Layers that have not changed are the very arrays of `earlier`."""
    painted = drawing.painted
    now = (painted, drawing.shapes, drawing.features, drawing.grounds)
    if earlier and all(
        new is old
        for new, old in zip(
            now, (earlier.painted, earlier.shapes, earlier.features, earlier.grounds), strict=True
        )
    ):
        return earlier
    if not drawing.shapes and not matching(drawing.features, _changes_squares):
        return LaidRules(*now, painted)
    if not earlier or earlier.painted.bounds != painted.bounds or earlier.grounds != drawing.grounds:
        earlier, areas = LaidRules(painted, {}, {}, drawing.grounds, painted), [painted.bounds]
    else:
        changed = (each.clip(painted.bounds) for each in _changed_areas(earlier, drawing))
        areas = [area for area in changed if not area.empty]
    grids = {layer: earlier.terrain[layer] for layer in LAYERS}
    for area in [reduce(Rect.union, areas)] if len(areas) > _MOST_AREAS else dict.fromkeys(areas):
        for layer, values in _lay(drawing, area).items():
            if not np.array_equal(grids[layer][area.slices], values):
                if grids[layer] is earlier.terrain[layer]:
                    grids[layer] = grids[layer].copy()
                grids[layer][area.slices] = values
    same = all(grids[layer] is earlier.terrain[layer] for layer in LAYERS)
    return LaidRules(*now, earlier.terrain if same else Terrain(*grids.values()))


def rule_source(drawing: DrawnMap, square: Square, layer: Layer) -> Shape | Feature | None:
    """Returns the shape or the prop that gave a square its value on a layer, or None if it was painted."""
    if not drawing.painted.bounds.holds(square):
        return None
    area = Rect(*square, 1, 1)
    grids, shapes = _lay_shapes(drawing, area)
    source: Shape | Feature | None = shapes.get(layer)
    for prop in sorted(_ruling_props(drawing, area), key=lambda prop: prop.id):
        if layer in lay_props([prop], area, grids):
            source = prop
    return source


def squares_ruled(shape: Shape, drawing: DrawnMap, area: Rect, layer: Layer) -> Mask:
    """Returns the squares of the area to which a shape gives a value on a layer, painted over or not."""
    beneath = {each: drawing.painted[each][area.slices] for each in LAYERS}
    ruled = np.zeros((area.height, area.width), bool)
    for rule in _shape_rules(shape, area, beneath, drawing):
        if rule.layer == layer:
            ruled |= rule.where
    return ruled


def cleared_by(shape: Shape, area: Rect) -> Mask:
    """Returns the squares of the area from which a shape takes away the rock or the cover painted beneath."""
    if shape.kind not in _CLEARING or shape.outline.is_empty or bridge_axis(shape):
        return np.zeros((area.height, area.width), bool)
    return _unpainted(shape, _Rule("obstacle", squares_of(shape, area), 0), area).where


def squares_of(item: Shape | Feature, area: Rect) -> Mask:
    """Returns the squares of the area on which a shape's or a prop's rules hold."""
    if isinstance(item, Feature):
        return prop_squares(item, area)
    covered = _centres_under(item, area)
    if not item.closed and item.kind in _UNBROKEN and item.width < 1.5:
        covered |= _crossed_by(item.line, area)
    return covered


def _changes_squares(feature: Feature) -> bool:
    return not feature.secret and feature.rule.changes_squares


def _changed_areas(old: DrawnMap, new: DrawnMap) -> Iterator[Rect]:
    if area := old.painted.changed_area(new.painted):
        yield area
    for key in changed_ids(old.shapes, new.shapes):
        if key in old.shapes and key in new.shapes:
            yield from _reshaped_areas(old.shapes[key], new.shapes[key])
        else:
            yield (old.shapes.get(key) or new.shapes[key]).area
    for key in changed_ids(old.features, new.features):
        props = (side.features[key] for side in (old, new) if key in side.features)
        yield from (prop.footprint for prop in props if _changes_squares(prop))


def _reshaped_areas(old: Shape, new: Shape) -> list[Rect]:
    """Returns where a change to a shape matters. For a long river, that is near the point that moved."""
    if replace(old, points=new.points, painted_over=new.painted_over) != new or new.kind in _UNBROKEN:
        return [old.area, new.area]
    squares = [(x, y) for _layer, x, y in old.painted_over ^ new.painted_over]
    areas = [Rect.around(squares)] if squares else []
    if old.points != new.points and not (moved := old.outline ^ new.outline).is_empty:
        areas.append(Rect.over(moved.bounds).grown(_EDGE_REACH))
    return areas


class _Rule(NamedTuple):
    layer: Layer
    where: Mask
    values: int | Grid


def _lay(drawing: DrawnMap, area: Rect) -> dict[Layer, Grid]:
    """Returns each layer over the area."""
    grids, _sources = _lay_shapes(drawing, area)
    lay_props(_ruling_props(drawing, area), area, grids)
    return grids


def _ruling_props(drawing: DrawnMap, area: Rect) -> list[Feature]:
    return list(filter(_changes_squares, features_in(drawing.features, area).values()))


def _lay_shapes(drawing: DrawnMap, area: Rect) -> tuple[dict[Layer, Grid], dict[Layer, Shape]]:
    """Returns each layer over the area without the props, and the last shape that wrote to it."""
    grids = {layer: drawing.painted[layer][area.slices].copy() for layer in LAYERS}
    sources: dict[Layer, Shape] = {}
    for shape in shapes_in(drawing.shapes, area):
        part = shape.area.clip(area)
        place = part.moved(-area.x, -area.y).slices
        here = {layer: grid[place] for layer, grid in grids.items()}
        rules = [_unpainted(shape, rule, part) for rule in _shape_rules(shape, part, here, drawing)]
        for layer, where, values in rules:
            if np.count_nonzero(where):
                np.copyto(here[layer], values, "unsafe", where)
                sources[layer] = shape
    return grids, sources


def _unpainted(shape: Shape, rule: _Rule, area: Rect) -> _Rule:
    where = rule.where.copy()
    for layer, x, y in shape.painted_over:
        if layer == rule.layer and area.holds((x, y)):
            where[y - area.y, x - area.x] = False
    return rule._replace(where=where)


def _shape_rules(
    shape: Shape, area: Rect, beneath: Mapping[Layer, Grid], drawing: DrawnMap
) -> Iterator[_Rule]:
    if shape.outline.is_empty:
        return
    where = squares_of(shape, area)
    if shape.ceiling is not None or shape.kind == "roof":
        yield _Rule("ceiling", where, Ceiling.FULL if shape.ceiling is None else shape.ceiling)
    if shape.overhead:
        return
    if shape.kind in ("plateau", "ramp") and not shape.material:
        # It covers the foot of any lower cliff.
        painted = drawing.painted.surface[area.slices]
        yield _Rule("surface", where & (beneath["surface"] != painted), painted)
    if shape.kind == "plateau":
        yield _Rule("surface", ~where & _cliff_face(shape, area, beneath), Surface.ROUGH)
    if axis := bridge_axis(shape):
        deck = _DECKS.get(shape.look, Obstacle.BRIDGE_FLAT_NS).along(axis)
        gap = (beneath["surface"] >= Surface.WATER_1) | (beneath["height"] < (shape.level or 0))
        yield _Rule("obstacle", where & gap, deck)
        where = where & ~gap
    if shape.material:
        yield _Rule("material", where, shape.material)
    if (surface := _surface(shape, area, drawing.grounds)) is not None:
        yield _Rule("surface", where, surface)
    if (obstacle := _obstacle(shape)) is not None:
        yield _Rule("obstacle", where, obstacle)
    if shape.level is not None:
        yield _Rule("height", where, _levels(shape, shape.level, area, where))


def cliff_width(drops: Grid | int) -> Grid:
    """Returns how many squares outside a plateau its cliff lies, for a drop of so many levels."""
    return np.asarray(np.minimum(0.55 * np.maximum(drops, 0) ** 0.75, WIDEST_CLIFF))


def _cliff_face(plateau: Shape, area: Rect, beneath: Mapping[Layer, Grid]) -> Mask:
    """Returns the dry squares on or below a plateau whose centres lie well within its drawn rock."""
    drops = np.where(beneath["surface"] < Surface.ROUGH, (plateau.level or 0) - beneath["height"], 0)
    widths = cliff_width(drops) * _ROCKY_SHARE
    top = plateau.outline & _box(area.grown(_EDGE_REACH))
    face = np.zeros(drops.shape, bool)
    if plateau.level is not None:
        for width in np.unique(widths[widths > 0]).tolist():
            face |= (widths == width) & _centres_in(top.buffer(width), area)
    return face


def bridge_axis(shape: Shape) -> Axis | None:
    """Returns the axis of a bridge that runs along the grid, and under which a creature can therefore pass.

    The rules know no slanting bridge, so such a one counts as ground at the height of its deck.
    """
    if shape.kind != "bridge" or shape.closed or shape.obstacle is not None or shape.surface is not None:
        return None
    left, top, right, bottom = shape.line.bounds
    return "ew" if top == bottom else "ns" if left == right else None


def _surface(shape: Shape, area: Rect, own: Mapping[str, OwnGround]) -> int | Grid | None:
    if shape.surface is not None:
        return shape.surface
    if shape.kind in ("river", "water") and shape.material in (GroundMaterial.NONE, GroundMaterial.WATER):
        return Surface.WATER_1.value + _by_tiles(shape, _depths, area, np.uint8)
    if shape.kind == "bridge" and shape.look == "rope":
        return Surface.UNEVEN
    if shape.kind == "counter":
        return Surface.ROUGH
    if shape.material:
        return usual_surface(shape.material, own)
    return Surface.PAVED if shape.kind in _CLEARING else None


def _depths(shape: Shape, area: Rect) -> Grid:
    """Returns how many steps deeper than at its bank a water is on each square."""
    water, depths = (
        shape.outline & _box(area.grown(_EDGE_REACH)),
        np.zeros((area.height, area.width), np.uint8),
    )
    for inset in () if water.is_empty else _DEEPER_FROM:
        depths += _centres_in(water.buffer(-inset), area)
    return depths


def _obstacle(shape: Shape) -> Obstacle | None:
    if shape.obstacle is not None:
        return shape.obstacle
    if shape.kind in _CLEARING:
        return Obstacle.NONE
    return {"roof": Obstacle.IMPASSABLE, "counter": Obstacle.SMALL_HARD}.get(shape.kind)


def _levels(shape: Shape, level: int, area: Rect, where: Mask) -> int | Grid:
    if shape.end_level is None or shape.end_level == level or shape.closed or not shape.line.length:
        return level
    places = shapely.points(*(values[where] for values in np.broadcast_arrays(*_centres(area))))
    along = shapely.line_locate_point(shape.line, places, normalized=True)
    levels = np.zeros(where.shape, np.int16)
    levels[where] = np.floor(level + along * (shape.end_level - level) + 0.5)
    return levels


def _centres(area: Rect) -> tuple[Grid, Grid]:
    """Returns a row of x and a column of y."""
    xs, ys = np.arange(area.x, area.right), np.arange(area.y, area.bottom)[:, None]
    return xs + OFF_CENTRE[0], ys + OFF_CENTRE[1]


def _centres_under(shape: Shape, area: Rect) -> Mask:
    if max(area.width, area.height) > 2 * _TILE:
        return _centres_in_outline(shape, area)
    return _by_tiles(shape, _centres_in_outline, area, np.bool_)


def _by_tiles(
    shape: Shape, measure: Callable[[Shape, Rect], Grid], area: Rect, kind: type[np.generic]
) -> Grid:
    """Returns what `measure` gives for an area, where it gives zero off the shape.

    The answers are kept with the shape by tiles, since the art and each step of the party ask again.
    """
    if max(area.width, area.height) > _WIDEST_BY_TILES or shape.outline.is_empty:
        return measure(shape, area)
    inside, shared = np.zeros((area.height, area.width), kind), shape.area.clip(area)
    for column, row in () if shared.empty else shared.tiles(_TILE):
        tile = Rect(column * _TILE, row * _TILE, _TILE, _TILE).clip(shape.area)
        part, covered = tile.clip(area), shape.measured(measure, tile)
        inside[part.moved(-area.x, -area.y).slices] = covered[part.moved(-tile.x, -tile.y).slices]
    return inside


def _centres_in_outline(shape: Shape, area: Rect) -> Mask:
    return _centres_in(shape.outline, area)


def _centres_in(outline: BaseGeometry, area: Rect) -> Mask:
    """Counts, along each row of centres, the edges that lie to the left. An odd count is inside."""
    spots, rings = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(outline)), return_index=True)
    spots -= OFF_CENTRE
    rows_above = np.ceil(spots[:, 1]).clip(area.y, area.bottom).astype(np.intp)
    edges = np.flatnonzero((rings[:-1] == rings[1:]) & (rows_above[:-1] != rows_above[1:]))
    # Each edge is taken from its top, so that two shapes which share one agree about it.
    falls = rows_above[edges] < rows_above[edges + 1]
    tops, bottoms = edges + ~falls, edges + falls
    counts = rows_above[bottoms] - rows_above[tops]
    rows = np.arange(counts.sum()) + np.repeat(rows_above[tops] - (counts.cumsum() - counts), counts)
    (top_x, top_y), (bottom_x, bottom_y) = (spots[ends].repeat(counts, axis=0).T for ends in (tops, bottoms))
    xs = top_x + (rows - top_y) * (bottom_x - top_x) / (bottom_y - top_y)
    crossings = np.zeros((area.height, area.width + 1), bool)
    columns = np.ceil(xs).clip(area.x, area.right).astype(np.intp) - area.x
    np.logical_xor.at(crossings, (rows - area.y, columns), True)
    return np.logical_xor.accumulate(crossings[:, :-1], axis=1)


def _box(area: Rect) -> shapely.Polygon:
    return shapely.box(area.x, area.y, area.right, area.bottom)


def _crossed_by(line: shapely.LineString, area: Rect) -> Mask:
    """Returns a chain of squares along the line, each sharing a side with the next."""
    spots = shapely.get_coordinates(line.segmentize(0.25))
    # An end that lies on a grid line does not reach into the square beyond it.
    spots[[0, -1]] += (spots[[1, -2]] - spots[[0, -1]]) * 0.01
    xs, ys = np.floor(spots - np.subtract(OFF_CENTRE, 0.5)).astype(int).T
    xs, ys = np.concatenate([xs, xs[1:]]) - area.x, np.concatenate([ys, ys[:-1]]) - area.y
    within = (xs >= 0) & (xs < area.width) & (ys >= 0) & (ys < area.height)
    crossed = np.zeros((area.height, area.width), bool)
    crossed[ys[within], xs[within]] = True
    return crossed
