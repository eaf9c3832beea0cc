"""Paints hipped roofs in tiles, slate, shingles and thatch."""

from functools import lru_cache
from math import atan2, ceil, degrees, hypot, tau
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from masume.core.model.grid import Rect
from masume.core.model.shapes import Shape
from masume.gui.render.art.built.centreline import Centreline
from masume.gui.render.art.built.roof_plan import RoofPlan, RoofSlope, plan_roof
from masume.gui.render.art.built.stonework import rectangle, rounded
from masume.gui.render.art.colours import COOL, OUTLINE, WARM, mix, tone, vary
from masume.gui.render.art.fields import point_noise, smoothstep
from masume.gui.render.art.noise import Chance, place_hashes
from masume.gui.render.art.pen import Pen, flick_outline
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.art.shapes import oval, winding_path

_BLOCK = 8
"""A roof is drawn in blocks so many squares wide, so that a large one costs only what shows."""
_EAVES_HEIGHT = 1.8
_PITCH = 0.16
_MOSS = "#66733c"


class _Covering(NamedTuple):
    colour: str
    row: float
    """Its rows lie this far apart."""
    width: float
    """Its pieces are about this wide."""
    rounding: float
    ragged: float
    """The end of a piece is up to this far out of line."""


_COVERINGS = {
    "tiles": _Covering("#a05c3c", 0.195, 0.2, 0.07, 0.022),
    "slate": _Covering("#6a7c8c", 0.19, 0.21, 0.05, 0.022),
    "shingles": _Covering("#8c7050", 0.24, 0.15, 0.015, 0.04),
    "thatch": _Covering("#b8985a", 0.36, 0.16, 0.06, 0.05),
}


def roof_colour(style: str) -> str:
    return _COVERINGS[style].colour


def paint_roof(canvas: SceneCanvas, shape: Shape) -> None:
    for outline in shapely.get_parts(shape.outline).tolist():
        area = Rect.over(outline.bounds).grown(1).clip(canvas.area) if outline.area else None
        if area and not area.empty:
            plan = canvas.cache.extents.get(plan_roof, outline, _COVERINGS[shape.look].row)
            canvas.place(_heights, (0, 0), plan, shape.look)
            for column, row in area.clip(canvas.shown).tiles(_BLOCK):
                canvas.place(
                    _block, (0, 0), plan, shape.look, Rect(column * _BLOCK, row * _BLOCK, _BLOCK, _BLOCK)
                )


def _heights(pen: Pen, plan: RoofPlan, style: str) -> None:
    rise = min(_PITCH * _COVERINGS[style].row, 1 / max(1, len(plan.contours)))
    pen.lift(plan.outline, _EAVES_HEIGHT)
    for row, contour in enumerate(plan.contours):
        pen.lift(contour, _EAVES_HEIGHT + row * rise)


def _block(pen: Pen, plan: RoofPlan, style: str, block: Rect) -> None:
    covering, near = _COVERINGS[style], block.grown(1)
    with pen.clip(rectangle(block.x, block.y, block.right, block.bottom)):
        pen.fill(plan.outline, tone(covering.colour, -0.6))
        for slope in plan.slopes:
            with pen.clip(slope.face):
                _slope(pen, slope, style, near)
        for valley in plan.valleys:
            pen.line(valley, OUTLINE, 5, 0.85)
            pen.line(valley, "#5c6068", 2)
        pen.outline(plan.outline, 5 if pen.ink else 2.8)
        for ridge in plan.ridges:
            _ridge(pen, Centreline(ridge), style, near)
        if plan.peak:
            pen.dome(oval(plan.peak, 0.24), tone(covering.colour, 0.1), None, 1.8)
            pen.dome(oval(plan.peak, 0.085), "#d2a648")


def _slope(pen: Pen, slope: RoofSlope, style: str, near: Rect) -> None:
    """Lays a slope from the eaves up, so that each row shades the last."""
    covering = _COVERINGS[style]
    for row, course in slope.rows:
        line, beyond = Centreline(course.coords), 0 if course.is_closed else 0.45
        count = ceil((line.length + 2 * beyond) / covering.width)
        shifts = place_hashes(np.arange(count + 1) % count, row, 23) / 2**31 * 0.5 + row % 2 / 2 - 0.5
        joints = (np.arange(count + 1) + shifts) * (line.length + 2 * beyond) / count - beyond
        indexes = line.within(joints[:-1].tolist(), near)
        if not indexes:
            continue
        starts, ends = joints[indexes].tolist(), joints[np.add(indexes, 1)].tolist()
        xs, ys = np.array([line.at(start) for start in starts]).T
        numbers = place_hashes(indexes, row + round(line.length * 10), 24)
        mosses = smoothstep(0.62, 0.95, point_noise(xs, ys, 0.8, 3)) * (numbers % 7) / 6
        for start, end, number, moss in zip(starts, ends, numbers.tolist(), mosses.tolist(), strict=True):
            (x, y), (far_x, far_y) = line.at(start), line.at(end)
            heading, width = atan2(far_y - y, far_x - x), round(hypot(far_x - x, far_y - y) * 50) / 50
            colours = _shades(
                covering.colour, round(moss, 1), round(pen.facing(heading - tau / 4), 1), number % 13
            )
            with pen.at(x, y, degrees(heading)):
                (_straw if style == "thatch" else _shingle)(pen, covering, width, number % 8, colours)


@lru_cache(maxsize=4096)
def _shades(colour: str, moss: float, light: float, variant: int) -> tuple[str, str, str]:
    """Returns the colours of a piece's foot, of its head, which the next row shades, and of its outline."""
    colour = tone(mix(colour, _MOSS, moss), light * (0.3 if light > 0 else 0.42))
    own = vary(colour, Chance(variant, 23), 0.13)
    return tone(own, 0.16), tone(own, -0.25), tone(colour, -0.8)


def _shingle(
    pen: Pen, covering: _Covering, width: float, variant: int, colours: tuple[str, str, str]
) -> None:
    foot, head, lean = covering.ragged * (variant / 3.5 - 1), covering.row + 0.08, (variant % 3 - 1) * 0.008
    outline = QPainterPath(QPointF(0, head))
    # Its head is hidden by the next row.
    radius, right = min(covering.rounding, width / 2), width - 0.008
    outline.lineTo(lean, foot + radius)
    outline.quadTo(lean, foot, radius, foot)
    outline.lineTo(right - radius, foot + lean)
    outline.quadTo(right, foot + lean, right, foot + radius)
    outline.lineTo(right, head)
    if pen.fine:
        pen.fade(outline, (0, foot), (0, covering.row + 0.02), *colours[:2])
    else:
        pen.fill(outline, mix(*colours[:2], 0.45))
    if pen.fine and not pen.ink and variant % 2:
        pen.flick((width * variant / 9, foot), (width / 2, 0.2), OUTLINE, 1, 0.35)
    pen.line(outline, colours[2], 0.6 if pen.ink else 1, 0.72)


def _straw(pen: Pen, covering: _Covering, width: float, variant: int, colours: tuple[str, str, str]) -> None:
    rng = Chance(variant, width)
    foot, head = rng.off(covering.ragged), covering.row + 0.14
    tips = [(width * step / 4, foot - step % 2 * 0.05 + rng.off(0.02)) for step in range(5)]
    bundle = [(-0.03, head), (-0.03, foot), *tips, (width + 0.03, head)]
    pen.fade(bundle, (0, foot), (0, head), mix(*colours[:2], 0.1), colours[1])
    pen.line(tips, colours[2], 0.8, 0.5)
    for colour, alpha in ((WARM, 0.3), (colours[2], 0.4)) if pen.fine else ():
        stalks = winding_path()
        for _ in range(1 if pen.ink else 3):
            x = rng.uniform(0, width)
            flick_outline(
                (x, foot + rng.uniform(0, 0.1)), (x + rng.off(0.03), rng.uniform(0.2, head)), 1.1, 0, stalks
            )
        pen.fill(stalks, *((OUTLINE, 1) if pen.ink else (colour, alpha)))


def _ridge(pen: Pen, line: Centreline, style: str, near: Rect) -> None:
    colour, thatched = tone(_COVERINGS[style].colour, 0.08), style == "thatch"
    half, joints = 0.14 if thatched else 0.085, line.spaced(0.24)
    for index in line.within(joints[:-1], near):
        rng, start, end = Chance(index, line.length, 24), joints[index], joints[index + 1]
        cap = rounded(line.band(start - 0.02, end + 0.04, -half, half), 0.035)
        pen.fill(line.band(start + 0.02, end + 0.02, -half - 0.035, half + 0.035), COOL, 0.22)
        pen.solid(cap, vary(colour, rng), None, 0.7 if thatched else 1.2, 0.035)
        for side in (-half, half) if thatched else ():
            pen.line([line.at(start, side * 0.8), line.at(end, -side * 0.8)], "#3c2c18", 1.3, 0.8)
