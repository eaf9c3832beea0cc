"""Draws the parts of wooden things: grain, planks, beams, posts and ropes."""

from collections.abc import Sequence
from math import copysign, tau

import numpy as np
import shapely
from PySide6.QtGui import QPainterPath

from masume.core.model.grid import Spot
from masume.gui.render.art.built.centreline import Centreline
from masume.gui.render.art.built.stonework import rounded
from masume.gui.render.art.colours import OUTLINE, WARM, mix, tone, vary
from masume.gui.render.art.noise import Chance
from masume.gui.render.art.pen import LINE, Pen, flick_outline
from masume.gui.render.art.shapes import centred_box, polar, shard, winding_path

OAK, PINE, WALNUT, DRIFTWOOD = "#a67644", "#c39a62", "#6b452a", "#927e66"
WROUGHT_IRON, OLD_BRASS, HEMP = "#4a4c54", "#d2a648", "#cdb27c"
X_AXIS = Centreline([(0, 0), (1, 0)])

WoodRun = tuple[float, float, float, float]
"""A stretch is given by its start and end along a line, and its two sides to the right of that line."""


def grain(pen: Pen, rng: Chance, line: Centreline, stretch: WoodRun, colour: str) -> None:
    """Draws broad streaks, fine lines and the odd knot along a stretch of wood."""
    start, end, left, right = stretch
    if not pen.fine:
        return
    dark, pale, fine = winding_path(), winding_path(), winding_path()
    margin = min(0.025, (right - left) / 3)
    for _ in range(int((end - start) * (right - left) * (3 if pen.ink else 16)) + (0 if pen.ink else 2)):
        near = rng.uniform(start - 0.2, end)
        near, far = max(near, start + 0.01), min(near + rng.uniform(0.2, 0.8), end - 0.01)
        if far - near > 0.06:
            side = rng.uniform(left + margin, right - margin)
            streaks = dark if rng.random() < 0.5 else pale
            flick_outline(line.at(near, side), line.at(far, side), rng.uniform(2, 5), 0, streaks)
            side = rng.uniform(left + margin, right - margin)
            flick_outline(line.at(near, side), line.at(far, side), rng.uniform(0.6, 1.2), rng.off(0.03), fine)
    if rng.random() < (end - start) * 0.14 and right - left > 0.13 and end - start > 0.4 and not pen.ink:
        along, side = rng.uniform(start + 0.15, end - 0.15), (left + right) / 2 + rng.off(0.02)
        pen.dot(*line.at(along, side), 0.02, tone(colour, -0.6), 0.8)
        for bend in (-0.25, 0.25):
            flick_outline(line.at(along - 0.14, side), line.at(along + 0.14, side), 1.2, bend, fine)
    if pen.ink:
        pen.fill(fine, OUTLINE)
        return
    pen.fill(dark, tone(colour, -0.3), 0.32)
    pen.fill(pale, tone(colour, 0.25), 0.32)
    pen.fill(fine, tone(colour, -0.6), 0.36)


def nails(pen: Pen, places: Sequence[Spot]) -> None:
    if pen.fine:
        for x, y in places:
            pen.dot(x, y, 0.011, OUTLINE, 0.65)


def floorboard(pen: Pen, rng: Chance, line: Centreline, stretch: WoodRun, colour: str) -> None:
    """Draws one plank of a floor, with its joints and nails."""
    start, end, left, right = stretch
    outline = line.band(*stretch)
    pen.fade(outline, line.at(start), line.at(end), colour, vary(colour, rng, 0.07))
    grain(pen, rng, line, stretch, colour)
    pen.line(line.beside(start, end, left + 0.022), WARM, 1.2, 0.16)
    pen.line([*outline, outline[0]], tone(colour, -0.8), 0.45 if pen.ink else 1.1, 0.58)
    if pen.fine and not pen.ink and end - start > 1.2:
        gap = rng.uniform(start + 0.5, end - 0.5)
        pen.flick(line.at(gap - 0.5, left), line.at(gap + 0.5, left), OUTLINE, 2.2, 0.7)
    sides = (left + (right - left) * part for part in (0.28, 0.72))
    nails(pen, [line.at(along, side) for side in sides for along in (start + 0.05, end - 0.05)])


def timber(
    pen: Pen,
    rng: Chance,
    line: Centreline,
    stretch: WoodRun,
    colour: str,
    height: float | None = None,
    weight: float = 1.4,
) -> None:
    """Draws a squared timber that follows a line."""
    outline = line.band(*stretch)
    pen.fill(outline, colour)
    grain(pen, rng, line, stretch, colour)
    pen.solid(outline, None, height, weight, min(0.025, (stretch[3] - stretch[2]) / 5))


def beam(
    pen: Pen,
    rng: Chance,
    ends: tuple[Spot, Spot],
    width: float,
    colour: str,
    height: float | None = None,
    weight: float = 1.4,
) -> None:
    line = Centreline(ends)
    timber(pen, rng, line, (0, line.length, -width / 2, width / 2), vary(colour, rng), height, weight)


def square_post(pen: Pen, rng: Chance, size: Spot, colour: str, height: float) -> None:
    body, colour = centred_box(*size, 0.015), vary(colour, rng)
    pen.fill(body, colour)
    grain(pen, rng, X_AXIS, (-size[0] / 2, size[0] / 2, -size[1] / 2, size[1] / 2), colour)
    pen.solid(body, None, height, 1.8, 0.025)


def round_post(pen: Pen, rng: Chance, radius: float, colour: str, height: float) -> None:
    """Draws the top of a log, with its rings and a split."""

    def ring(size: float) -> QPainterPath:
        return rounded([polar(step * tau / 9, size * (1.05 + rng.off(0.1))) for step in range(9)], size)

    pen.solid(ring(radius), vary(colour, rng), height, 1.6, radius * 0.2)
    if pen.fine:
        for part in (0.3, 0.6):
            pen.line(ring(radius * part), tone(colour, -0.65), 0.7, 0.5)
        pen.flick((0, 0), polar(rng.random() * tau, radius), OUTLINE, 1.2, 0.8)


def rope(pen: Pen, points: Sequence[Spot], weight: float = 3, colour: str = HEMP) -> None:
    """Draws a rope, with its twist if it is thick enough to show."""
    pen.line(points, OUTLINE, weight + 1.6)
    pen.line(points, "#ffffff" if pen.ink else colour, weight)
    if weight > 2 and pen.fine:
        line, twist, reach = Centreline(points), QPainterPath(), weight * LINE * 0.55
        for distance in np.arange(0, line.length, reach * (4 if pen.ink else 2)).tolist():
            twist.moveTo(*line.at(distance - reach / 2, -reach * 0.85))
            twist.lineTo(*line.at(distance + reach / 2, reach * 0.85))
        pen.line(twist, tone(colour, -0.75), 0.7, 0.6)


def snow_cap(pen: Pen, rng: Chance, centres: Sequence[Spot], radius: float) -> None:
    """Draws one drift of snow over some places."""
    lumps = [
        shapely.Polygon(shard(centre, radius * rng.uniform(0.6, 1.2), 6, rng, 1.25)) for centre in centres
    ]
    drift = shapely.union_all(shapely.buffer(lumps, 0.05, quad_segs=2)).buffer(-0.05, quad_segs=2)
    pen.solid(drift, "#f4f6fa", None, 0.8, 0, "#5c6888")
    pen.bevel(drift, 0.025, 0, 0.16)


def cross_plank(pen: Pen, length: float, width: float, colour: str, variant: int, snowy: bool) -> None:
    """Draws one plank of a walkway that runs along x. A few are newer, and paler, than the rest."""
    rng = Chance(variant, 31)
    colour = vary(colour if variant % 8 else mix(colour, PINE, 0.55), rng, 0.13)
    ends = [(rng.off(0.016), side * length / 2 + rng.off(0.08)) for side in (-1, 1)]
    beam(pen, rng, (ends[0], ends[1]), width, colour, None, 1.2)
    reach = max(length / 2 - 0.2, length / 4)
    nails(pen, [(shift, side * reach + shift) for side in (-1, 1) for shift in (-0.03, 0.03)])
    for x, y in ends if snowy else ():
        inward, half = -copysign(rng.uniform(0.03, 0.17), y), width * 0.4
        tip = y + inward * 0.1
        drift = [(x - half, tip), (x + half, tip)]
        drift += [(x + half * across, tip + inward * rng.uniform(0.2, 1)) for across in (1, 0, -1)]
        pen.fill(rounded(drift, 0.03), "#f4f6f8", rng.choice((0, 0.6, 0.8, 0.8)))
