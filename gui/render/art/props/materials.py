"""Draws what most props are made of: boards, beams, logs, dressed stone and cloth."""

from collections.abc import Sequence
from itertools import pairwise
from math import atan2, degrees, dist, inf, tau

import shapely
from PySide6.QtGui import QPainterPath

from masume.core.model.grid import Spot
from masume.gui.render.art.built import stonework, woodwork
from masume.gui.render.art.built.stonework import rounded
from masume.gui.render.art.built.woodwork import OAK, WALNUT
from masume.gui.render.art.colours import COOL, OUTLINE, WARM, vary
from masume.gui.render.art.pen import LINE, AnyOutline, Pen, path_of
from masume.gui.render.art.props.outlines import (
    SIDES,
    StrokeBatch,
    arc,
    band,
    disc,
    evenly,
    lines,
    rect,
    spaced,
)
from masume.gui.render.art.props.variation import PropChance
from masume.gui.render.art.shapes import between

BARK, CUT_WOOD = "#86623f", "#ddbb80"
IRON, BRASS = woodwork.WROUGHT_IRON, woodwork.OLD_BRASS
STEEL, GLINT, PEWTER, GOLD = "#6a6d76", "#b4b8be", "#a9adb0", "#f0c850"
STONE, MARBLE, MORTAR = "#a9a090", "#c4bdae", "#3e362f"
LINEN, CLAY, STRAW, BONE = "#eadfc4", "#b4653c", "#d6b25a", "#e9e0c8"
RED, GREEN, BLUE, PURPLE, OCHRE = "#8e3230", "#4a6a54", "#3e5f80", "#664470", "#b08a3c"
DARKNESS, SOOT, SOIL = "#14100e", "#120c0a", "#59422c"
SNOW, SNOW_SHADE, FOAM = "#f3f5f6", "#bfcfe4", "#f0fafa"


def grain(
    pen: Pen, rng: PropChance, width: float, depth: float, colour: str, x: float = 0, y: float = 0
) -> None:
    """Draws the grain of wood, which runs along x in a rectangle."""
    if depth > 0.06:
        woodwork.grain(
            pen,
            rng.fork(),
            woodwork.X_AXIS,
            (x - width / 2, x + width / 2, y - depth / 2, y + depth / 2),
            colour,
        )


def planks(pen: Pen, rng: PropChance, outline: AnyOutline, colour: str, plank: float = 0.2) -> None:
    """Fills an outline with planks that run along x. The outline still needs its line."""
    path = path_of(outline)
    bounds = path.boundingRect()
    x, y, width, depth = bounds.center().x(), bounds.center().y(), bounds.width(), bounds.height()
    middles = [y + offset for offset in spaced(depth, plank)]
    wide = depth / len(middles)
    joints = lines(
        [(x - width / 2, down - wide / 2), (x + width / 2, down - wide / 2)] for down in middles[1:]
    )
    pen.fill(path, colour)
    with pen.clip(path):
        for down in middles:
            pen.fill(rect(width, wide, x, down), vary(colour, rng, 0.08), 0 if pen.ink else 1)
        grain(pen, rng, width, depth, colour, x, y)
        if len(middles) > 1:
            pen.line(joints.translated(0, 0.018), WARM, 1.2, 0.18)
            pen.line(joints, OUTLINE, 0.8 if pen.ink else 1.2, 0.7)


def board(
    pen: Pen,
    rng: PropChance,
    outline: AnyOutline,
    colour: str,
    height: float | None = None,
    plank: float = 0.2,
    weight: float = 1.6,
    bevel: float = 0.025,
) -> None:
    """Draws a planked top, such as a table's, a lid or a seat."""
    planks(pen, rng, outline, colour, plank)
    pen.solid(outline, None, height, weight, bevel)


def beam(
    pen: Pen,
    rng: PropChance,
    a: Spot,
    b: Spot,
    width: float,
    colour: str = WALNUT,
    height: float | None = None,
    weight: float = 1.3,
) -> None:
    length, colour = dist(a, b), vary(colour, rng)
    with pen.at(*between(a, b, 0.5), degrees(atan2(b[1] - a[1], b[0] - a[0]))):
        outline = rect(length, width)
        pen.fill(outline, colour)
        grain(pen, rng, length, width, colour)
        if pen.fine:
            # Two strips do for a bevel, and are quicker.
            edge = min(0.025, width / 4.5)
            shaded = (width - edge) / 2 * (1 if pen.sun[1] > 0 else -1)
            pen.fill(rect(length, edge, 0, -shaded), WARM, 0.3)
            pen.fill(rect(length, edge, 0, shaded), COOL, 0.3)
        pen.solid(outline, None, height, weight, 0)


def frame(
    pen: Pen, rng: PropChance, width: float, depth: float, thick: float, colour: str, height: float | None
) -> None:
    """Draws four beams round the inside of a rectangle."""
    x, y = (width - thick) / 2, (depth - thick) / 2
    for side in SIDES:
        beam(pen, rng, (side * x, -y), (side * x, y), thick, colour, height, 1.1)
    for side in SIDES:
        beam(pen, rng, (-width / 2, side * y), (width / 2, side * y), thick, colour, height, 1.1)


def pole(pen: Pen, points: Sequence[Spot], width: float, colour: str, height: float | None = None) -> None:
    """Draws a thin round thing, such as a handle or an iron bar."""
    pen.line(points, OUTLINE, width / LINE + 1.9)
    pen.line(points, colour if not pen.ink else WARM, width / LINE - 0.3)
    if height is not None:
        pen.lift(band(points, width + 0.015), height)


def post(pen: Pen, rng: PropChance, radius: float = 0.115, colour: str = OAK, height: float = 0.6) -> None:
    """Draws the sawn end of an upright trunk."""
    woodwork.round_post(pen, rng.fork(), radius, colour, height)


def log(pen: Pen, rng: PropChance, width: float = 0.6, depth: float = 0.14, colour: str = BARK) -> None:
    beam(pen, rng, (-width / 2, 0), (width / 2 - depth * 0.2, 0), depth, vary(colour, rng, 0.2), depth)
    if depth > 0.2:
        pen.bevel(rect(width - depth * 0.2, depth, -depth * 0.1), depth * 0.25, 0.12, 0.25)
    pen.solid(disc(width / 2 - depth * 0.2, 0, depth * 0.22, depth / 2), CUT_WOOD, None, 1, 0)


def nails(pen: Pen, spots: Sequence[Spot], radius: float = 0.012, colour: str = OUTLINE) -> None:
    with StrokeBatch(pen) as strokes:
        for x, y in spots if pen.fine else ():
            strokes.dot(x, y, radius, colour, 0.8)


def dressed_stone(
    pen: Pen,
    rng: PropChance,
    outline: AnyOutline,
    colour: str,
    height: float | None = None,
    weight: float = 1.2,
) -> None:
    """Draws one cut stone that stands `height` high."""
    path = path_of(outline)
    stonework.dressed_stone(pen, rng.fork(), path, colour, weight=weight)
    if height is not None:
        pen.lift(path, height)


def stone_between(
    rng: PropChance,
    edges: Sequence[shapely.LineString | shapely.MultiLineString],
    start: float,
    end: float,
    top: float = -inf,
) -> QPainterPath:
    """Returns the worn outline of a stone between two edges, over a share of their lengths, cut at `top`."""
    first, second = (
        shapely.get_coordinates(shapely.line_interpolate_point(edge, evenly(start, end, 3), normalized=True))
        for edge in edges
    )
    corners = [(x, max(y, top)) for x, y in [*first.tolist(), *second[::-1].tolist()]]
    return rounded(rng.shaken(corners, 0.008), 0.035)


def masonry(
    pen: Pen,
    rng: PropChance,
    points: Sequence[Spot],
    width: float,
    colour: str,
    height: float,
    size: float = 0.3,
) -> None:
    """Draws one course of stones along a curve."""
    line = shapely.LineString(points)
    pen.solid(band(points, width, blunt=True), MORTAR, height - 0.04, 3, 0)
    count = max(1, round(line.length / size))
    joints = [0, *((index + rng.off(0.25)) / count for index in range(1, count)), 1]
    edges = [line.offset_curve(side * (width / 2 - 0.005)) for side in SIDES]
    for start, end in pairwise(joints):
        outline = stone_between(rng, edges, start + 0.01 / line.length, end - 0.01 / line.length)
        dressed_stone(pen, rng, outline, vary(colour, rng, 0.13), height + rng.off(0.03))


def stone_ring(
    pen: Pen, rng: PropChance, outer: float, inner: float, colour: str, height: float | None, count: int
) -> None:
    joints = [(index + rng.off(0.2)) * tau / count for index in range(count)]
    for start, end in pairwise([*joints, joints[0] + tau]):
        corners = [*arc(outer, start, end, 4), *arc(inner, end, start, 3)]
        dressed_stone(pen, rng, rounded(corners, 0.035), vary(colour, rng, 0.12), height, 1.5)


def folds(pen: Pen, rng: PropChance, width: float, depth: float, y: float, count: int) -> None:
    """Draws creases in cloth, within a rectangle."""
    with StrokeBatch(pen) as strokes:
        for _ in range(count):
            x, down, half = rng.off(width * 0.2), y + rng.off(depth / 2 - 0.12), width * 0.26
            weight, alpha = (1, 0.5) if pen.ink else (3, 0.25)
            strokes.flick((x - half, down - 0.07), (x + half, down + 0.07), OUTLINE, weight, alpha, 0.12)
            strokes.flick((x - half, down - 0.11), (x + half, down + 0.03), WARM, 2, 0.2, 0.12)


def inner_shade(pen: Pen, outline: QPainterPath, width: float = 0.04) -> None:
    """Shades a hollow beneath the edge that is towards the light, and outlines it."""
    if not pen.ink:
        rim = outline.translated(pen.sun[0] * width, pen.sun[1] * width)
        rim.addPath(outline)
        with pen.clip(outline):
            pen.fill(rim, COOL, 0.45)
    pen.line(outline, OUTLINE, 1.1)


def still_water(pen: Pen, rng: PropChance, outline: QPainterPath, colour: str = "#3f6e78") -> None:
    bounds = outline.boundingRect()
    x, y, across, down = bounds.center().x(), bounds.center().y(), bounds.width(), bounds.height()
    pen.fill(outline, colour)
    half = min(0.13, across * 0.2)
    for _ in range(2 + int(across * down * 9)):
        middle, level = x + rng.off(across * 0.22), y + rng.off(down * 0.28)
        glint = rng.choice((OUTLINE, OUTLINE) if pen.ink else (WARM, "#8cb4b4"))
        pen.flick((middle - half, level), (middle + half, level + rng.off(0.03)), glint, 1.4, 0.55, 0.12)
    inner_shade(pen, outline)


def snow_cap(pen: Pen, outline: QPainterPath) -> None:
    pen.fill(outline, SNOW_SHADE)
    with pen.clip(outline):
        pen.fill(outline.translated(-0.03 * pen.sun[0], -0.03 * pen.sun[1]), SNOW)
    pen.line(outline, "#404c62", 0.8, 0.6)
