"""Draws one repeat of each laid floor, piece by piece."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise, product
from math import sin, tau

import numpy as np
import shapely
from PySide6.QtGui import QPainterPath

from masume.core.model.grid import Spot
from masume.gui.render.art.built.centreline import Centreline
from masume.gui.render.art.built.stonework import chipped, dressed_stone, rectangle, rounded
from masume.gui.render.art.built.woodwork import X_AXIS, floorboard, grain
from masume.gui.render.art.colours import COOL, OUTLINE, WARM, mix, ramp_colour, tone, vary
from masume.gui.render.art.noise import Chance
from masume.gui.render.art.pen import Pen, flick_outline
from masume.gui.render.art.shapes import anywhere, polar, polyline, winding_path

PERIOD = 6
"""Most floors repeat after so many squares."""
PLANK_PERIOD, COBBLE_PERIOD = (8, 4), 5
FLAGSTONE_JOINT, COBBLE_JOINT = "#5e564c", "#565046"
_FLAGSTONE_COLOURS = ("#8f908e", "#a39e92", "#b3a892", "#a89a84")
_COBBLE_COLOURS = ("#82847e", "#9c9888", "#b8ae96", "#a8967c")
_COBBLES_ACROSS = 20

StoneCorners = list[Spot]


def plain(pen: Pen, colour: str, side: int = 1, alpha: float = 1) -> None:
    pen.fill(rectangle(0, 0, side, side), colour, alpha)


def planks(pen: Pen, colour: str, rows: int, spread: float, caulked: bool) -> None:
    """Draws `rows` of planks to a square. A deck's are `caulked` with tar."""
    length, depth = PLANK_PERIOD
    pen.fill(rectangle(0, 0, length, depth), colour)
    for row in range(rows * depth):
        rng, top = Chance(row, rows, 1), row / rows
        shift = (row * 0.382 % 1 + rng.off(0.1)) * length / 3
        joints = [shift, *(shift + length * part / 3 + rng.off(0.4) for part in (1, 2)), shift + length]
        for start, end in pairwise(joints):
            floorboard(pen, rng, X_AXIS, (start, end, top, top + 1 / rows), vary(colour, rng, spread))
            if caulked and not pen.ink:
                pen.line([(start, top), (end, top)], "#241a14", 1.4, 0.5)


def parquet(pen: Pen) -> None:
    """Draws a herringbone of short boards."""
    width = 0.25
    plain(pen, "#94663c", 3)
    for column, row in product(range(12), repeat=2):
        if (phase := (column - row) % 6) in (0, 5):
            rng, x, y = Chance(column, row, 2), column * width, row * width
            if phase == 0:
                line = Centreline([(x, y + width / 2), (x + 1, y + width / 2)])
            else:
                line = Centreline([(x + width / 2, y), (x + width / 2, y + 1)])
            stretch = (0, 3 * width, -width / 2, width / 2)
            colour, outline = vary("#a87646" if phase else "#94623a", rng, 0.1), line.band(*stretch)
            pen.fade(outline, outline[0], outline[1], colour, vary(colour, rng))
            grain(pen, rng, line, stretch, colour)
            pen.line([*outline, outline[0]], "#382418", 0.45 if pen.ink else 1.1, 0.7)


def tiles(pen: Pen) -> None:
    """Draws chequered tiles on the diagonal, whose corners fall on the grid."""
    plain(pen, "#5c4a3c", 4)
    for row in range(16):
        for column in range(row % 2, 16, 2):
            rng = Chance(column, row, 5)
            corners = [polar(turn * tau / 4, 0.238, (column / 4, row / 4)) for turn in range(4)]
            colour = vary(("#b0785a", "#c8b494")[row % 2], rng, 0.07)
            dressed_stone(pen, rng, chipped(rng, corners, 0.005, 0.025), colour, 0.012, 0)


@cache
def flagstone_corners() -> list[StoneCorners]:
    """Returns slabs that fill one repeat. None crosses a line of the grid, so that squares can be counted."""
    slabs = []
    for x, y in product(range(PERIOD), repeat=2):
        rng = Chance(x, y, 7)
        upright = rng.random() < 0.5
        for near, far in pairwise((0, rng.uniform(0.36, 0.64), 1)):
            cuts = (0, 1) if rng.random() < 0.25 else (0, rng.uniform(0.34, 0.66), 1)
            for start, end in pairwise(cuts):
                left, top, right, bottom = (near, start, far, end) if upright else (start, near, end, far)
                slabs.append(rectangle(x + left, y + top, x + right, y + bottom))
    return slabs


def flagstone(pen: Pen, rng: Chance, corners: StoneCorners, warmth: float = 0) -> None:
    colour = mix(ramp_colour(_FLAGSTONE_COLOURS, rng.random()), "#b8a584", warmth)
    outline = chipped(rng, corners, 0.011, 0.055)
    dressed_stone(pen, rng, outline, vary(colour, rng, 0.06), 0.018, 0.6, tone(colour, -0.6))


def flagstones(pen: Pen) -> None:
    for index, ((left, top), _, (right, bottom), _) in enumerate(flagstone_corners()):
        flagstone(pen, Chance(index, 8), rectangle(left + 0.012, top + 0.012, right - 0.012, bottom - 0.012))


@cache
def cobble_corners() -> list[StoneCorners]:
    """Returns the cells of a jittered lattice, which fill one repeat."""
    across = _COBBLES_ACROSS
    shifts = np.random.default_rng(6).uniform(-0.42, 0.42, (across, across, 2))
    steps = np.arange(-2, across + 2)
    columns, rows = (grid.ravel() for grid in np.meshgrid(steps, steps))
    seeds = (np.c_[columns, rows] + 0.5 + shifts[rows % across, columns % across]) * COBBLE_PERIOD / across
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(seeds), ordered=True))
    own = (columns == columns % across) & (rows == rows % across)
    return [[(x, y) for x, y in shapely.get_coordinates(cell)[:-1].tolist()] for cell in cells[own]]


def cobbles(pen: Pen) -> None:
    cells = shapely.buffer([shapely.Polygon(cell) for cell in cobble_corners()], -0.008).tolist()
    for index, cell in enumerate(cells):
        rng, corners = Chance(index, 6), shapely.get_coordinates(cell)[:-1].tolist()
        x, y = (part * tau / COBBLE_PERIOD for part in corners[0])
        drift = 0.3 + 0.15 * sin(2 * x + sin(y)) + 0.15 * sin(y * 2 + 2 * sin(x))
        colour = vary(ramp_colour(_COBBLE_COLOURS, drift + rng.random() * 0.4), rng, 0.07)
        dressed_stone(pen, rng, rounded(corners, 0.065), colour, 0.021, 0.6, tone(colour, -0.52))


def frosted_stones(pen: Pen, stones: Callable[[], list[StoneCorners]]) -> None:
    """Draws a paving's stones heaved by frost, with the snow showing between them and lying on them."""
    cells = shapely.buffer([shapely.Polygon(cell) for cell in stones()], -0.024).tolist()
    for index, cell in enumerate(cells):
        rng, corners, size = Chance(index, 16), shapely.get_coordinates(cell)[:-1].tolist(), cell.area**0.5
        if corners:
            outline = chipped(rng, corners, size * 0.05, size * rng.uniform(0.1, 0.26))
            colour = vary(ramp_colour(("#9a9ca8", "#b0b4c0", "#bebcbc"), rng.random()), rng, 0.05)
            dressed_stone(pen, rng, outline, colour, 0.022, 0.8, "#565e78")
            if rng.random() < 0.6:
                pen.fade(outline, rng.choice(corners), cell.centroid.coords[0], "#f3f5f8", "#f3f5f8", 0.9, 0)


def bricks(pen: Pen) -> None:
    plain(pen, "#6e6052", 4)
    for column, row in product(range(10), range(20)):
        rng, x, y = Chance(column, row, 9), (column + row % 2 / 2) * 0.4, row * 0.2
        colour = vary(ramp_colour(("#7c4a3c", "#a05e44", "#ac6c4c", "#b88660"), rng.random()), rng, 0.06)
        outline = chipped(rng, rectangle(x + 0.011, y + 0.011, x + 0.389, y + 0.189), 0.005, 0.025)
        dressed_stone(pen, rng, outline, colour, 0.014, 0)


def _vein(rng: Chance, start: Spot, heading: float) -> Iterator[Spot]:
    for _ in range(10):
        yield start
        start = polar(heading + rng.off(0.7), 0.13, start)


def marble(pen: Pen) -> None:
    """Draws veined slabs a square wide, with a dark inlay where four meet."""
    for x, y in product(range(PERIOD), repeat=2):
        rng, slab = Chance(x, y, 10), rectangle(x, y, x + 1, y + 1)
        colour = vary("#dcd8ce" if (x + y) % 2 else "#bcc0be", rng, 0.03)
        pen.fade(slab, slab[0], slab[2], tone(colour, 0.2), tone(colour, -0.05))
        with pen.clip(slab):
            heading = rng.random() * tau
            for _ in range((1 if pen.ink else 4) if pen.fine else 0):
                vein = list(_vein(rng, polar(heading, -0.6, anywhere(rng, 0.4, (x + 0.5, y + 0.5))), heading))
                pen.taper(vein, "#6c7480", rng.uniform(5, 14), 0.09)
                pen.taper(vein, "#40444c", rng.uniform(0.6, 1.3), 0.4 if pen.ink else rng.uniform(0.15, 0.4))
        pen.bevel(slab, 0.022, 0.4, 0.12)
        pen.line([*slab, slab[0]], "#48464a", 0.8, 0.5)
    for x, y in product(range(PERIOD + 1), repeat=2):
        inlay = [polar(turn * tau / 4, 0.13, (x, y)) for turn in range(4)]
        pen.solid(inlay, OUTLINE if pen.ink else "#3e4e52", None, 0.8, 0.012)


def carpet(pen: Pen) -> None:
    """Draws red pile with a gold lattice and rosettes."""
    plain(pen, "#7e2e2c", 2)
    rng, gold = Chance(11), OUTLINE if pen.ink else "#c89c54"
    for x, y in product((0.5, 1.5), repeat=2):
        lozenge = [polar(turn * tau / 4, 0.5, (x, y)) for turn in range(4)]
        pen.fill(lozenge, "#5e2028", 0.55)
        pen.line([*lozenge, lozenge[0]], gold, 0.6 if pen.ink else 1.4, 0.5)
        for centre, size, petals in (((x, y), 0.2, 8), ((x - 0.5, y - 0.5), 0.11, 4)):
            for petal in range(petals):
                ends = (polar(petal * tau / petals, reach, centre) for reach in (0.03, size))
                pen.fill(
                    flick_outline(next(ends), next(ends), 2 if pen.ink else 4.5), gold, 1 if pen.ink else 0.65
                )
            pen.dot(*centre, 0.035, "#33504a")
    for colour in (WARM, COOL) if pen.fine else ():
        pile = winding_path()
        for _ in range(500):
            x, y = anywhere(rng, 1, (1, 1))
            flick_outline((x, y), (x + 0.07, y + rng.off(0.01)), 1.2, 0, pile)
        pen.fill(pile, colour, 0.1)


def _mat(pen: Pen, rng: Chance) -> None:
    mat, colour = rectangle(0, 0, 2, 1), vary("#b9b070", rng, 0.06)
    pen.fade(mat, (0, 0), (2, 1), tone(colour, 0.08), mix(colour, "#9ca060", 0.5))
    if pen.fine:
        weave, count = QPainterPath(), 8 if pen.ink else 22
        for step in range(1, count):
            weave.addPath(polyline([(0.01, step / count), (1.99, step / count)]))
        pen.line(weave, "#4c4824", 0.4 if pen.ink else 0.9, 0.4 if pen.ink else 0.22)
        for _ in range(26):
            x, top = rng.uniform(0.04, 1.96), rng.uniform(0, 0.5)
            pen.flick((x, top), (x, top + 0.5), rng.choice((WARM, "#6c6a34")), rng.uniform(1, 4), 0.14)
    pen.bevel(mat, 0.03, 0.2, 0.14)
    for y in (0, 0.94):
        pen.solid(rectangle(0, y, 2, y + 0.06), "#2e4038", None, 0.5 * pen.ink, 0)
        pen.line([(0, y + 0.03), (2, y + 0.03)], "#a8a468", 0.7, 0.45)
    pen.line([*mat, mat[0]], OUTLINE, 1, 0.7)


def tatami(pen: Pen) -> None:
    """Draws mats of two squares by one, laid so that four corners never meet."""
    for column, row in product(range(4), repeat=2):
        if (phase := (column - row) % 4) in (0, 3):
            with pen.at(column + bool(phase), row, 90 if phase else 0):
                _mat(pen, Chance(column, row, 12))


def raked_sand(pen: Pen) -> None:
    plain(pen, "#d2cab4", 4)
    rng = Chance(13)
    for row in range(0, 28, 2 if pen.ink else 1):
        furrow = [(step / 8, row / 7 + 0.06 * sin(step * tau / 16)) for step in range(33)]
        pen.line(furrow, OUTLINE if pen.ink else "#8c8474", 0.6 if pen.ink else 3.4, 0.45)
        pen.line([(x, y + 0.05) for x, y in furrow], WARM, 2.6, 0.55)
    for colour in (WARM, "#5c564c") if pen.fine else ():
        grit = QPainterPath()
        for _ in range(900):
            grit.addEllipse(*anywhere(rng, 2, (2, 2)), 0.016, 0.016)
        pen.fill(grit, colour, 0.4)
