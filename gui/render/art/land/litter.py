"""Draws what lies on each natural ground: tiles of `LITTER_SIDE` squares, and sprigs that stand alone."""

from collections.abc import Iterator
from functools import cache
from math import pi, tau

import numpy as np
import shapely
from PySide6.QtGui import QPainterPath

from masume.core.model.grid import Spot
from masume.core.model.layers import Grid
from masume.gui.render.art.colours import BLACK, COOL, OUTLINE, WARM, Ramp, ramp_colour, tone, vary
from masume.gui.render.art.land.tones import FURROW
from masume.gui.render.art.noise import Chance
from masume.gui.render.art.pen import Pen, flick_outline, path_of
from masume.gui.render.art.shapes import GatheredPaths, between, oval, polar, shard

LITTER_SIDE = 5
STONE: Ramp = ("#2e2c38", "#4e4a54", "#787070", "#a3978a", "#cfc2aa")
_FALLEN = ("#5a3a1e", "#7e4a22", "#a4662a", "#c08a3a", "#8a7a34", "#66602c")


class Strokes:
    """Gathers many small marks by colour, since they are far quicker to draw together."""

    def __init__(self) -> None:
        self._paths = GatheredPaths()

    def flick(self, a: Spot, b: Spot, colour: str, weight: float, alpha: float = 1, bend: float = 0) -> None:
        flick_outline(a, b, weight, bend, self._paths.path_for(colour, alpha))

    def add(self, outline: QPainterPath, colour: str, alpha: float = 1) -> None:
        self._paths.path_for(colour, alpha).addPath(outline)

    def tuft(
        self, rng: Chance, root: Spot, colour: str, size: float, blades: int, weight: float, alpha: float = 1
    ) -> None:
        for blade in range(blades):
            lean = (blade - blades / 2 + 0.5) / blades * 1.9 + rng.off(0.2)
            foot = root[0] + lean * size * 0.25, root[1]
            self.flick(
                foot,
                polar(lean - pi / 2, size * rng.uniform(0.6, 1.2), foot),
                colour,
                weight,
                alpha,
                -lean * 0.18,
            )

    def draw(self, pen: Pen) -> None:
        """Draws the marks, each colour in the order of its first use. In ink all are black."""
        for path, colour, alpha in self._paths.take():
            pen.fill(path, *((BLACK, 1) if pen.ink else (colour, alpha)))


def _strewn(pen: Pen, rng: Chance, a_square: float, in_ink: float = 0) -> Iterator[tuple[Spot, Strokes]]:
    """Yields so many places `a_square`, fairly evenly, each with the strokes that its marks go in."""
    count, strokes = round(LITTER_SIDE * (in_ink if pen.ink else a_square) ** 0.5), Strokes()
    for row in range(count):
        for column in range(count):
            yield (
                ((column + rng.random()) * LITTER_SIDE / count, (row + rng.random()) * LITTER_SIDE / count),
                strokes,
            )
        # Each row is drawn over the last, so that no colour lies on top everywhere.
        strokes.draw(pen)


@cache
def plates(side: int, count: int) -> list[tuple[Spot, Grid]]:
    """Returns the centres and corners of `count` by `count` plates that tile `side` squares."""
    rng, gap = Chance(side, count), side / count
    centres = [
        ((x + rng.random()) * gap, (y + rng.random()) * gap) for y in range(count) for x in range(count)
    ]
    copies = [np.add(centres, (dx, dy)) for dx in (0, -side, side) for dy in (0, -side, side)]
    cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(np.vstack(copies)), ordered=True))
    return [
        (centre, shapely.get_coordinates(cell)[:-1]) for centre, cell in zip(centres, cells, strict=False)
    ]


def shrunk(corners: Grid, by: float) -> QPainterPath:
    """Returns a plate with its edges moved inward and its corners worn."""
    return path_of(shapely.Polygon(corners).buffer(-by - 0.015).buffer(0.015, quad_segs=2))


def _crack(pen: Pen, rng: Chance, start: Spot, length: float, colour: str, gleam: str, alpha: float) -> None:
    angle, points = rng.random() * tau, [start]
    for step in range(7):
        points.append(
            polar(
                angle + rng.uniform(0.05, 0.7) * (-1) ** step, length / 7 * rng.uniform(0.5, 1.5), points[-1]
            )
        )
    branch = [points[3]]
    for _step in range(3):
        branch.append(polar(angle + 0.9 + rng.off(0.5), length / 8, branch[-1]))
    for line in (points, branch):
        pen.taper([(x + 0.012, y + 0.014) for x, y in line], gleam, 1.6, 0.4)
        pen.taper(line, BLACK if pen.ink else colour, 1.6, alpha)


def _grit(pen: Pen, rng: Chance, a_square: float, in_ink: float, dark: str, light: str) -> None:
    for (x, y), strokes in _strewn(pen, rng, a_square, in_ink):
        end = x + rng.uniform(0.025, 0.09), y + rng.off(0.02)
        strokes.flick((x, y), end, rng.choice((dark, light)), 1.4, 0.5)


def _dimples(pen: Pen, rng: Chance, a_square: float, in_ink: float, size: float) -> None:
    for (x, y), strokes in _strewn(pen, rng, a_square, in_ink):
        half = size * rng.uniform(0.6, 1.3)
        strokes.flick((x - half, y), (x + half, y + rng.off(0.03)), "#2e2014", 1.3, 0.55, -0.3)
        if not pen.ink:
            strokes.flick((x - half, y - 0.02), (x + half * 0.8, y - 0.02), WARM, 1.4, 0.25, -0.3)


def stone(
    pen: Pen, rng: Chance, centre: Spot, radius: float, ramp: Ramp = STONE, light: float = 0.6
) -> list[Spot]:
    """Draws a small faceted stone, and returns its top."""
    foot = shard(centre, radius, rng.randint(5, 7), rng, 1.15)
    peak = centre[0] - radius * 0.25, centre[1] - radius * 0.3
    top = [between(peak, corner, rng.uniform(0.5, 0.75)) for corner in foot]
    start, end = (centre[0] - radius, centre[1] - radius), (centre[0] + radius, centre[1] + radius)
    pen.fade(foot, start, end, ramp_colour(ramp, light + 0.25), ramp_colour(ramp, light - 0.4))
    pen.fill(top, ramp_colour(ramp, light + 0.2))
    pen.outline(foot, 0.7 + radius * 3.5, alpha=0.85)
    return top


def blades(pen: Pen) -> None:
    rng = Chance(1)
    colours = (("#2f4c2a", 0.35), ("#4a6c34", 0.5), ("#7f9a48", 0.6), ("#a9b862", 0.45), ("#ccd080", 0.28))
    for root, strokes in _strewn(pen, rng, 36 if pen.fine else 9, 0.4):
        colour, alpha = rng.choice(colours)
        strokes.tuft(rng, root, colour, 0.12, 3, 1.5, alpha)


def dirt(pen: Pen) -> None:
    rng = Chance(2)
    _grit(pen, rng, 20, 3, "#54422e", "#d2bc94")
    _dimples(pen, rng, 2.4, 0.3, 0.06)


def hummocks(pen: Pen) -> None:
    rng = Chance(18)
    _grit(pen, rng, 12, 0, "#54422e", "#e6d4ac")
    for (x, y), strokes in _strewn(pen, rng, 2.6):
        half, tilt = rng.uniform(0.07, 0.19), rng.off(0.04)
        pen.stain(x + 0.03, y + 0.04, half * 1.2, "#4a3820", 0.28)
        strokes.flick((x - half, y + tilt), (x + half, y - tilt), "#f2e2b8", 5, 0.35, -0.3)
        strokes.flick(
            (x - half * 0.9, y + 0.03 + tilt), (x + half * 1.1, y + 0.03 - tilt), "#3e2c1c", 1.5, 0.6, -0.28
        )
        if pen.palette.setting == "wilderness" and rng.random() < 0.4:
            strokes.tuft(rng, (x + half, y + 0.04), "#56683a", 0.14, 5, 1.5)


def tracks(pen: Pen) -> None:
    rng = Chance(3)
    _dimples(pen, rng, 4, 2.5, 0.09)
    _grit(pen, rng, 10, 0, "#241a12", "#a8987c")
    for (x, y), _strokes in _strewn(pen, rng, 0, 0.7):
        pen.solid(oval((x, y), rng.uniform(0.12, 0.22), 0.06), WARM, weight=0.9)


def grains(pen: Pen) -> None:
    rng = Chance(4)
    for place, strokes in _strewn(pen, rng, 16, 22):
        strokes.add(oval(place, rng.uniform(0.006, 0.012)), rng.choice(("#8a7048", "#fff6dc")), 0.5)


def gravel(pen: Pen) -> None:
    rng = Chance(5)
    colours = ("#77716a", "#948c80", "#b0a696", "#c9c0ac", "#9c8870", "#868a8e")
    for place, strokes in _strewn(pen, rng, 130 if pen.fine else 40, 12):
        chip = oval(place, rng.uniform(0.018, 0.046), rng.uniform(0.016, 0.034))
        if pen.ink:
            pen.line(chip, weight=0.8)
        else:
            strokes.add(chip.translated(0.009, 0.012), "#2e2824", 0.55)
            strokes.add(chip, rng.choice(colours))


def cracks(pen: Pen) -> None:
    rng = Chance(6)
    for place, _strokes in _strewn(pen, rng, 0.5, 1):
        _crack(pen, rng, place, rng.uniform(0.5, 1.3), "#241e22", WARM, 0.6)
    _grit(pen, rng, 8, 1, "#3a3438", "#d8ccb4")


def rubble(pen: Pen) -> None:
    rng = Chance(7)
    ramps = [tuple(vary(colour, Chance(cast), 0.14) for colour in pen.palette.stone) for cast in range(4)]
    _grit(pen, rng, 16, 2, "#2a2428", "#c8bca4")
    for a_square, in_ink, radius in ((9, 1, 0.055), (6, 4, 0.105), (1, 0.5, 0.17)):
        for (x, y), _strokes in _strewn(pen, rng, a_square, in_ink):
            size = radius * rng.uniform(0.7, 1.25)
            pen.fill(oval((x + size * 0.25, y + size * 0.35), size * 1.1), COOL, 0.25)
            stone(pen, rng, (x, y), size, rng.choice(ramps), rng.uniform(0.3, 0.6))


def drifts(pen: Pen) -> None:
    """Draws snow in ink. In colour its tones are enough."""
    rng = Chance(8)
    for (x, y), strokes in _strewn(pen, rng, 0, 0.6):
        half = rng.uniform(0.2, 0.4)
        strokes.flick((x - half, y + 0.03), (x + half, y - 0.05), BLACK, 1.2, 1, 0.16)


def fractures(pen: Pen) -> None:
    rng = Chance(9)
    for _centre, corners in plates(LITTER_SIDE, 5):
        edge = corners[: rng.randint(2, 4)]
        pen.line(edge + 0.014, "#ffffff", 1.5, 0.55)
        pen.line(edge, BLACK if pen.ink else "#2e6084", 0.9, 0.5)
    for place, _strokes in _strewn(pen, rng, 0.6):
        _crack(pen, rng, place, rng.uniform(0.4, 0.9), "#ffffff", "#3c7498", 0.7)
    for (x, y), strokes in _strewn(pen, rng, 1.2, 1):
        for step in range(rng.randint(1, 3)):
            half = rng.uniform(0.05, 0.14)
            strokes.flick(
                (x + step * 0.07 - half, y + half), (x + step * 0.07 + half, y - half), "#ffffff", 1.5, 0.6
            )


def sedge(pen: Pen) -> None:
    rng = Chance(10)
    for (x, y), strokes in _strewn(pen, rng, 5, 1.5):
        strokes.flick((x - 0.15, y + 0.02), (x + 0.15, y + 0.02), "#b4ccb4", 1.2, 0.3)
        strokes.tuft(rng, (x, y), rng.choice(("#2c4226", "#8c9a4c", "#5c7438")), 0.17, 4, 1.4, 0.85)


def spores(pen: Pen) -> None:
    rng = Chance(11)
    for (x, y), strokes in _strewn(pen, rng, 8, 2):
        for _speck in range(5):
            speck = oval((x + rng.off(0.07), y + rng.off(0.07)), 0.011)
            strokes.add(speck, rng.choice(("#c4d478", "#1e3822")), 0.55)


def fallen_leaves(pen: Pen) -> None:
    rng = Chance(12)
    for place, strokes in _strewn(pen, rng, 1.2):
        strokes.flick(
            place,
            polar(rng.random() * tau, rng.uniform(0.25, 0.5), place),
            "#2a1c12",
            2.2,
            0.8,
            rng.off(0.15),
        )
    for place, strokes in _strewn(pen, rng, 46 if pen.fine else 20, 4):
        tip = polar(rng.random() * tau, rng.uniform(0.11, 0.17), place)
        if pen.ink:
            pen.line(flick_outline(place, tip, 6), weight=0.8)
        else:
            strokes.flick(place, tip, "#261a10", 7.5, 0.45)
            strokes.flick(place, tip, rng.choice(_FALLEN), 5.2)


def clods(pen: Pen) -> None:
    rng = Chance(13)
    for (x, y), strokes in _strewn(pen, rng, 60 if pen.fine else 0):
        colour = rng.choice((OUTLINE, OUTLINE, "#a8865a"))
        strokes.flick(
            (x - 0.03, y), (x + 0.03, y + rng.off(0.02)), colour, 1.4, rng.choice((0.25, 0.55)), -0.4
        )
    for row in range(round(LITTER_SIDE / FURROW) if pen.ink else 0):
        for y in range(LITTER_SIDE):
            pen.flick(
                ((row + 0.5) * FURROW, y + rng.off(0.1)), ((row + 0.5) * FURROW, y + 0.9), bend=rng.off(0.04)
            )


def corn(pen: Pen) -> None:
    """Draws rows of ripe corn along the furrows."""
    rng, strokes = Chance(14), Strokes()
    gap = 0.33 if pen.ink else 0.1
    for y in np.arange(0, LITTER_SIDE, gap).tolist():
        for row in range(round(LITTER_SIDE / FURROW)):
            root = (row + 0.5) * FURROW + rng.off(0.02 if pen.ink else 0.08), y + rng.off(0.03)
            strokes.tuft(rng, root, "#4a4820", 0.23, 3 if pen.ink else 5, 1.4 if pen.ink else 2.6, 0.8)
            if not pen.ink:
                strokes.tuft(rng, root, rng.choice(("#a09c40", "#b8a448")), 0.22, 4, 1.8)
                for _ear in range(2):
                    lean = rng.off(0.8) - pi / 2
                    strokes.flick(
                        polar(lean, 0.12, root),
                        polar(lean + 0.15, 0.26, root),
                        rng.choice(("#e2c468", "#f0dc90")),
                        3.4,
                    )
        strokes.draw(pen)


def _straw(rng: Chance, strokes: Strokes, place: Spot) -> None:
    angle, half = rng.random() * tau, rng.uniform(0.06, 0.15)
    colour = rng.choice(("#8a6a2c", "#c2a04c", "#dcbe66", "#f0dc94"))
    strokes.flick(polar(angle, -half, place), polar(angle, half, place), colour, 1.7, 1, rng.off(0.15))


def straws(pen: Pen) -> None:
    rng = Chance(15)
    for place, strokes in _strewn(pen, rng, 170 if pen.fine else 50, 9):
        _straw(rng, strokes, place)


def cinders(pen: Pen) -> None:
    rng = Chance(16)
    for place, strokes in _strewn(pen, rng, 12, 6):
        strokes.add(
            path_of(shard(place, rng.uniform(0.012, 0.035), 4, rng)),
            rng.choice(("#1c181c", "#1c181c", "#c4c0bc")),
            0.7,
        )
    for (x, y), _strokes in _strewn(pen, rng, 0.5):
        pen.stain(x, y, 0.11, "#e8541c", 0.45)
        pen.dot(x, y, 0.014, "#ffb050")


def crust(pen: Pen) -> None:
    rng = Chance(17)
    for (x, y), corners in plates(LITTER_SIDE, 11):
        if rng.random() < 0.86:
            edge = shapely.Polygon(corners).buffer(-rng.choice((0.012, 0.02, 0.03, 0.07))).segmentize(0.08)
            plate = path_of(
                [(across + rng.off(0.014), down + rng.off(0.014)) for across, down in edge.exterior.coords]
            )
            pen.line(plate, "#a82410", 5, 0.45)
            pen.fade(plate, (x - 0.25, y - 0.25), (x + 0.25, y + 0.25), vary("#5e4440", rng, 0.2), "#2c1e22")
            pen.line(plate, BLACK if pen.ink else "#7a2010", 1.6, 0.8)
            if rng.random() < 0.5:
                pen.taper(
                    [(x + rng.off(0.05), y + step * 0.05) for step in range(-2, 3)], "#e85a1c", 1.2, 0.6
                )


def grass_sprig(pen: Pen, variant: int) -> None:
    rng, strokes = Chance(20, variant), Strokes()
    pen.stain(0.03, 0, 0.13, "#22381f", 0.35)
    strokes.tuft(rng, (0, 0), "#2a4226", 0.19, 6, 1.7)
    strokes.tuft(rng, (-0.012, 0), "#a9ba5e", 0.15, 4, 1.3)
    strokes.draw(pen)


def flowers(pen: Pen, variant: int) -> None:
    rng = Chance(21, variant)
    for _flower in range(rng.randint(2, 6)):
        x, y = rng.off(0.2), rng.off(0.2)
        pen.dot(x + 0.008, y + 0.01, 0.028, "#22381f", 0.6)
        pen.dot(x, y, 0.023, "#ebc84e" if variant == 0 else "#b79bd6" if variant == 1 else "#f6f0dc")
        pen.dot(x, y, 0.008, "#c88a20")


def pebble_sprig(pen: Pen, variant: int) -> None:
    rng = Chance(22, variant)
    outline = path_of(shard((0, 0), rng.uniform(0.022, 0.065), 6, rng))
    pen.fill(outline.translated(0.012, 0.015), COOL, 0.3)
    pen.solid(outline, vary("#ac9c80", rng, 0.18), None, 0.8, 0.015)


def stone_sprig(pen: Pen, variant: int) -> None:
    rng = Chance(23, variant)
    pen.stain(0.02, 0.03, 0.12, COOL, 0.3)
    stone(pen, rng, (0, 0), rng.uniform(0.04, 0.09), light=0.5)


def winter_sprig(pen: Pen, variant: int) -> None:
    rng, strokes = Chance(24, variant), Strokes()
    if variant % 2:
        half = rng.uniform(0.2, 0.42)
        strokes.flick((-half, 0.05), (half, -0.03), "#8fa8cc", 7, 0.2, 0.16)
        strokes.flick((-half, 0.02), (half, -0.06), "#6c84ac", 1.2, 0.5, 0.16)
    else:
        pen.stain(0.04, 0, 0.16, "#7890b4", 0.4)
        strokes.tuft(rng, (0, 0), "#5e4e38", rng.uniform(0.1, 0.25), rng.randint(3, 7), 1.3)
        strokes.tuft(rng, (0.05, 0.02), "#a88c58", 0.12, 3, 1.1)
    strokes.draw(pen)


def reed_sprig(pen: Pen, variant: int) -> None:
    rng, strokes = Chance(25, variant), Strokes()
    pen.stain(0.03, 0, 0.16, "#16281c", 0.4)
    strokes.tuft(rng, (0, 0), "#1e3420", 0.32, 7, 3)
    strokes.tuft(rng, (-0.01, 0), "#8aa846", 0.28, 6, 1.8)
    for _head in range(variant % 3):
        lean = rng.off(0.5) - pi / 2
        strokes.flick(polar(lean, 0.24), polar(lean, 0.38), "#54341c", 4)
    strokes.draw(pen)


def leaf_sprig(pen: Pen, variant: int) -> None:
    rng = Chance(26, variant)
    for _leaf in range(3):
        root = rng.off(0.18), rng.off(0.18)
        tip = polar(rng.random() * tau, 0.13, root)
        pen.flick(root, tip, "#261a10", 7, 0.45)
        pen.flick(root, tip, tone(rng.choice(_FALLEN), 0.08), 4.8)


def straw_sprig(pen: Pen, variant: int) -> None:
    rng, strokes = Chance(27, variant), Strokes()
    for _stalk in range(9):
        _straw(rng, strokes, (rng.off(0.25), rng.off(0.25)))
    strokes.draw(pen)
