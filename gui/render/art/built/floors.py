"""Lays floors of planks, tiles, stones and mats inside any outline."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cache, reduce
from itertools import pairwise
from math import ceil, dist, floor, radians, tau
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QBrush, QImage, QPainter, QPainterPath, QTransform
from shapely.geometry.base import BaseGeometry

from masume.core.model.grid import Rect
from masume.core.model.layers import Grid, GroundMaterial
from masume.core.model.shapes import Shape
from masume.gui.render.art.built import floor_patterns as patterns
from masume.gui.render.art.built.floor_outlines import painted_outlines
from masume.gui.render.art.built.floor_patterns import COBBLE_PERIOD, PERIOD, PLANK_PERIOD, StoneCorners
from masume.gui.render.art.built.stonework import rounded
from masume.gui.render.art.built.surroundings import is_snowy
from masume.gui.render.art.colours import OUTLINE, WARM, channels
from masume.gui.render.art.drawing import FORMAT
from masume.gui.render.art.fields import Samples, point_noise, smoothstep, squares_under
from masume.gui.render.art.noise import Chance, place_hashes
from masume.gui.render.art.own_pictures import lay_own_ground
from masume.gui.render.art.paper import SMALLEST_TREMBLING
from masume.gui.render.art.pen import Pen, PenFunction, path_of
from masume.gui.render.art.rule_marks import grid_line_outline
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.art.shapes import oval, polar, turned
from masume.gui.render.painter_state import state_restored

_Stain = tuple[str, float, float]
"""A stain is given by its colour, its strength and the size of its blotches."""
_WORN: tuple[_Stain, ...] = (("#3a2414", 0.16, 1.5), ("#d8b888", 0.17, 1.9))
_DUSTY: tuple[_Stain, ...] = (("#3c3a38", 0.16, 1.3), ("#d8c8a0", 0.2, 1.9))
_MOSSY: tuple[_Stain, ...] = (("#44562e", 0.4, 0.9), ("#b8a47c", 0.4, 1.5))
_TRODDEN: tuple[_Stain, ...] = (("#4a3824", 0.35, 0.5), ("#a08454", 0.6, 0.9))
_EARTH, _CREVICE = "#8a6e48", "#2e261e"
_STAIN_SAMPLES = 12
_HIDDEN = 1.38
"""Snow or earth hides a stone whose luck, from 0 to 2, is more than this."""
_RING = 0.42
"""A ring of flagstones is this wide."""
_LARGEST_RINGED = 15


class _Floor(NamedTuple):
    draw: PenFunction
    period: tuple[int, int]
    stains: tuple[_Stain, ...] = ()
    arguments: tuple[Hashable, ...] = ()
    joint: str = ""
    """This shows between loose stones."""
    stones: Callable[[], list[StoneCorners]] | None = None


_FLOORS = {
    GroundMaterial.PLANKS: _Floor(patterns.planks, PLANK_PERIOD, _WORN, ("#8c6e50", 4, 0.13, False)),
    GroundMaterial.DECK: _Floor(patterns.planks, PLANK_PERIOD, _WORN, ("#cfaf7e", 5, 0.09, True)),
    GroundMaterial.PARQUET: _Floor(patterns.parquet, (3, 3), _WORN),
    GroundMaterial.TILES: _Floor(patterns.tiles, (4, 4), _DUSTY),
    GroundMaterial.FLAGSTONES: _Floor(
        patterns.flagstones,
        (PERIOD, PERIOD),
        _DUSTY,
        joint=patterns.FLAGSTONE_JOINT,
        stones=patterns.flagstone_corners,
    ),
    GroundMaterial.COBBLES: _Floor(
        patterns.cobbles,
        (COBBLE_PERIOD, COBBLE_PERIOD),
        _MOSSY,
        joint=patterns.COBBLE_JOINT,
        stones=patterns.cobble_corners,
    ),
    GroundMaterial.BRICKS: _Floor(patterns.bricks, (4, 4), _DUSTY),
    GroundMaterial.MARBLE: _Floor(patterns.marble, (PERIOD, PERIOD)),
    GroundMaterial.CARPET: _Floor(patterns.carpet, (2, 2), _WORN[:1]),
    GroundMaterial.TATAMI: _Floor(patterns.tatami, (4, 4)),
    GroundMaterial.RAKED_SAND: _Floor(patterns.raked_sand, (4, 4), _DUSTY[:1]),
}
LAID = frozenset(_FLOORS)


def _in_view(canvas: SceneCanvas, outline: BaseGeometry) -> bool:
    area = canvas.shown
    return bool(outline.intersects(shapely.box(area.x, area.y, area.right, area.bottom)))


def paint_floor(
    canvas: SceneCanvas, material: GroundMaterial, outline: BaseGeometry, angle: float = 0
) -> None:
    """Lays a floor that ends exactly at an outline. Its planks or rows run at `angle`."""
    if not _in_view(canvas, outline):
        return
    laid, path = _FLOORS[material], path_of(outline)
    if laid.joint:
        canvas.lay(patterns.plain, (1, 1), path, laid.joint)
    canvas.lay(laid.draw, laid.period, path, *laid.arguments, angle=angle)
    _stain(canvas, [path], laid.stains)


def paint_paving(
    canvas: SceneCanvas, material: GroundMaterial, outline: BaseGeometry, angle: float = 0
) -> None:
    """Lays a floor on open ground. Loose stones stay whole, and thin out towards the outline."""
    laid = _FLOORS[material]
    if not laid.stones:
        paint_floor(canvas, material, outline, angle)
        _edge(canvas, outline)
    elif _in_view(canvas, outline.buffer(1, quad_segs=1)):
        _paint_loose_stones(canvas, laid, outline, angle, worn=False)


def _paint_worn_cobbles(canvas: SceneCanvas, outline: BaseGeometry, angle: float) -> None:
    """Lays the floor of a stable or a yard. Earth shows where stones are gone, and runs out at its doors."""
    if _in_view(canvas, outline):
        for inset, alpha in ((0.04, 0.55), (0.12, 0.6), (0.22, 1)):
            canvas.lay(patterns.plain, (1, 1), outline.buffer(-inset, quad_segs=2), _EARTH, 1, alpha)
        inner = outline.buffer(-0.04, quad_segs=2)
        _paint_loose_stones(canvas, _FLOORS[GroundMaterial.COBBLES], inner, angle, worn=True)
        _stain(canvas, [path_of(inner)], _TRODDEN)


def _paint_loose_stones(
    canvas: SceneCanvas, laid: _Floor, outline: BaseGeometry, angle: float, worn: bool
) -> None:
    stones, frosted = _whole_stones(canvas, laid, outline, angle, worn)
    for row in stones:
        canvas.lay(patterns.plain, (1, 1), row.translated(0.01, 0.014), _CREVICE, 1, 0.62)
    for row in stones:
        canvas.lay(laid.draw, laid.period, row, angle=angle)
    _stain(canvas, stones, () if worn else _DUSTY)
    for row in frosted:
        canvas.lay(patterns.frosted_stones, laid.period, row, laid.stones, angle=angle)


@cache
def _cells(laid: _Floor) -> tuple[Grid, list[QPainterPath]]:
    """Returns the centres and the outlines of the stones in one repeat of a paving."""
    stones = laid.stones() if laid.stones else []
    centres = [[sum(axis) / len(stone) for axis in zip(*stone, strict=True)] for stone in stones]
    return np.array(centres), [rounded(stone, 0.07) for stone in stones]


def _whole_stones(
    canvas: SceneCanvas, laid: _Floor, outline: BaseGeometry, angle: float, worn: bool
) -> list[list[QPainterPath]]:
    """Returns the cells of a paving's bare stones, and of those in snow. Drifts and wear hide some.

    Each row of squares has a path of its own, since Qt is very slow to fill a tall, intricate one.
    """
    area = canvas.shown.grown(1)
    bare, frosted = (defaultdict[int, QPainterPath](QPainterPath) for _kind in range(2))
    (centres, cells), period = _cells(laid), laid.period[0]
    turn, axes = QTransform().rotate(angle), np.array(turned([(1, 0), (0, 1)], radians(angle)))
    unturned = turn.inverted()[0].mapRect(QRectF(*area)).toAlignedRect()
    for column, row in Rect(unturned.x(), unturned.y(), unturned.width(), unturned.height()).tiles(period):
        xs, ys = ((centres + np.multiply((column, row), period)) @ axes).T
        near = (area.x < xs) & (xs < area.right) & (area.y < ys) & (ys < area.bottom)
        indexes = np.flatnonzero(near & shapely.contains_xy(outline, xs, ys))
        if not len(indexes):
            continue
        xs, ys = xs[indexes], ys[indexes]
        luck = place_hashes(indexes, column * 1000 + row, 14) / 2**31 + point_noise(xs, ys, 1.1, 14)
        depths = shapely.distance(outline.boundary, shapely.points(xs, ys))
        kept = depths > luck * 0.5 - 0.25
        for index, hidden, x, y in zip(
            *(each[kept].tolist() for each in (indexes, luck > _HIDDEN, xs, ys)), strict=True
        ):
            snowy = not (worn or canvas.ink) and is_snowy(canvas, (x, y))
            if not (hidden and (snowy or worn)):
                cell = cells[index].translated(column * period, row * period)
                (frosted if snowy else bare)[floor(y)].addPath(cell)
    return [[turn.map(rows[y]) for y in sorted(rows)] for rows in (bare, frosted)]


def _edge(canvas: SceneCanvas, outline: BaseGeometry) -> None:
    if not _in_view(canvas, outline.buffer(0.02, join_style="bevel")):
        return
    rings = shapely.MultiLineString([*shapely.get_rings(shapely.get_parts(outline))])
    line = rings.buffer(0.011, join_style="bevel")
    canvas.lay(patterns.plain, (1, 1), line, OUTLINE, 1, 1 if canvas.ink else 0.7)


def _stain(canvas: SceneCanvas, paths: list[QPainterPath], stains: tuple[_Stain, ...]) -> None:
    """Lays blotches of wear, dirt or moss over a floor. They hide its repeats."""
    if canvas.ink or not (canvas.detail.traces and stains and paths):
        return
    if (area := reduce(Rect.union, map(squares_under, paths)).clip(canvas.shown)).empty:
        return
    samples = Samples(area.grown(1), _STAIN_SAMPLES)
    mixed = np.zeros((4, *samples.shape), np.float32)
    for seed, (colour, strength, size) in enumerate(stains):
        alpha = smoothstep(0.5, 0.72, samples.cloud(size, 67 + seed, 4)) * strength
        mixed += (np.array((*channels(colour)[2::-1], 255), np.float32)[:, None, None] - mixed) * alpha
    pixels, corner = np.dstack([*(mixed + 0.5).astype(np.uint8)]), samples.area
    brush = QBrush(QImage(pixels.data, samples.shape[1], samples.shape[0], FORMAT).copy())
    frame = canvas.frame
    brush.setTransform(QTransform(1 / _STAIN_SAMPLES, 0, 0, 1 / _STAIN_SAMPLES, corner.x, corner.y) * frame)
    painter = canvas.painter
    with state_restored(painter):
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        for path in paths:
            painter.fillPath(frame.map(path), brush)


def paint_painted_floors(canvas: SceneCanvas) -> None:
    """Lays the floors that the brush painted, each up to its walls."""
    for material, outline in painted_outlines(canvas, LAID).items():
        paint_floor(canvas, material, outline)
        _edge(canvas, outline)


def paint_shape_floor(canvas: SceneCanvas, shape: Shape) -> None:
    """Lays the floor of any shape whose material is a laid one. A round room's flagstones run in rings."""
    if shape.kind in ("patch", "road", "plateau"):
        paint_paving(canvas, shape.material, shape.visible, shape.angle)
        return
    radius = dist(*shape.points[:2])
    ringed = shape.form == "round" and shape.closed and not shape.painted_over and radius <= _LARGEST_RINGED
    if ringed and shape.material == GroundMaterial.FLAGSTONES:
        canvas.place(_rings, shape.points[0], radius, reach=radius)
    elif shape.kind == "room" and shape.wall and shape.material == GroundMaterial.COBBLES and not canvas.ink:
        _paint_worn_cobbles(canvas, shape.visible, shape.angle)
    else:
        paint_floor(canvas, shape.material, shape.visible, shape.angle)
    if not shape.wall:
        _edge(canvas, shape.visible)


def _rings(pen: Pen, radius: float) -> None:
    pen.fill(oval((0, 0), radius), "#6e6454")
    count = max(1, round(radius / _RING - 0.5))
    edges = [radius * (ring + 0.5) / (count + 0.5) for ring in range(count + 1)]
    patterns.flagstone(pen, Chance(15), [polar(step * tau / 8, edges[0]) for step in range(8)], 0.7)
    for ring, (inner, outer) in enumerate(pairwise(edges)):
        rng, stones = Chance(ring, 15), floor(tau * (inner + outer) / 2 / 0.55) + 1
        joints = [ring + (step + rng.off(0.22)) * tau / stones for step in range(stones)]
        for start, end in pairwise([*joints, joints[0] + tau]):
            sides = []
            for reach in (outer - 0.011, inner + 0.011):
                steps, gap = ceil((end - start) / 0.35), 0.011 / reach
                sides.append([polar(turn, reach) for turn in np.linspace(start + gap, end - gap, steps + 1)])
            patterns.flagstone(pen, rng, sides[0] + sides[1][::-1], 0.7)


def paint_any_floor(
    canvas: SceneCanvas, material: GroundMaterial, outline: BaseGeometry, angle: float
) -> None:
    """Lays the floor of a deck or a walkway. Where its material is a natural one, it has planks."""
    if material.is_own:
        lay_own_ground(canvas, material, outline, angle)
    else:
        paint_floor(canvas, material if material in LAID else GroundMaterial.PLANKS, outline, angle)
    _edge(canvas, outline)


def _grid_square(pen: Pen, trembling: bool) -> None:
    for offset, colour, alpha in ((0.0125, WARM, 0.16), (0, OUTLINE, 0.4)):
        line = [(x + offset, y) for x, y in grid_line_outline(0.014, 0, trembling)]
        for outline in (line, [(y, x) for x, y in line]):
            pen.fill(outline, colour, 1 if pen.ink and not offset else alpha)


def paint_grid_over(canvas: SceneCanvas, outline: BaseGeometry) -> None:
    """Rules a deck that has hidden the grid beneath it."""
    if canvas.scene.look.grid:
        canvas.lay(_grid_square, (1, 1), outline, not canvas.ink and canvas.pixels >= SMALLEST_TREMBLING)
