"""Draws what is written over the art: the grid, and the marks of a square's rules."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from masume.core.model.grid import Spot
from masume.core.model.layers import Mask, Obstacle, Surface
from masume.core.model.names import signed
from masume.gui.render.art.colours import BLACK, CREAM, INK, OUTLINE, WARM, WHITE, faded
from masume.gui.render.art.noise import Chance
from masume.gui.render.art.numerals import numerals
from masume.gui.render.art.paper import SMALLEST_TREMBLING
from masume.gui.render.art.pen import Pen
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.art.shapes import box, centred_box, lettering, oval, wave
from masume.gui.render.art.sprite_pen import WEIGHT, SpritePen, sprite

MARKED_SURFACES = (Surface.UNEVEN, Surface.ROUGH, Surface.WATER_1, Surface.WATER_2, Surface.WATER_3)
_GRID_TREMOR = 0.017
"""A grid line in the illustrated style strays this far."""


def grid_lines(canvas: SceneCanvas, mask: Mask, colour: str, strength: float = 1.0) -> None:
    """Rules the mask's squares, if the look has a grid. Block lines are heavier."""
    if canvas.scene.look.grid:
        canvas.stamp_blocks(_ruled, mask, colour, strength)


def grid_line_outline(width: float, variant: int, trembling: bool) -> list[Spot]:
    """Returns the outline of a grid line just inside the left side of the square from (0, 0) to (1, 1)."""
    rng = Chance(variant, 5)
    inset = [0.5, *(rng.uniform(0, 1) ** 1.3 * 1.15 for _ in range(3)), 0.5]
    side = [(part * _GRID_TREMOR * trembling, step / 4) for step, part in enumerate(inset)]
    return [*side, *((x + width, y) for x, y in reversed(side))]


@sprite(0.5)
def _ruled(pen: SpritePen, column: int, row: int, colour: str, strength: float) -> None:
    # Whole pixels keep the lines sharp; where that is too wide, they are made fainter instead.
    width = max(1, round(pen.pixels * WEIGHT * 0.85)) / pen.pixels
    strength *= min(1.0, 0.4 + 0.6 * WEIGHT / width)
    painted = not pen.ink and not pen.palette.over_picture
    for odd, swap in ((column, False), (row, True)):
        with pen.frame(swap=swap):
            if painted:
                # A pale twin keeps the line in sight on a dark floor.
                line = grid_line_outline(width, column + 2 * row + 4 * swap, pen.pixels >= SMALLEST_TREMBLING)
                pen.fill([(x + width - 0.5, y - 0.5) for x, y in line], faded(WARM, min(strength, 1) * 0.09))
                alpha = strength * (0.21 if odd else 0.24)
                pen.fill([(x - 0.5, y - 0.5) for x, y in line], faded(colour, alpha))
                continue
            pen.fill(box(-0.5, -0.5, width, 1), faded(colour, strength * (0.28 if odd else 0.42)))
            if odd:
                pen.fill(box(0.5 - width, -0.5, width, 1), faded(colour, strength * 0.28))


def height_tag(pen: SpritePen, level: int, size: float) -> None:
    """Draws a signed number on a plate, at most three times `size` wide."""
    text = signed(level)
    words = lettering(text, size * min(1.0, 3.2 / len(text)))
    plate = centred_box(min(words.boundingRect().width() + size * 0.6, size * 3), size * 1.25, size * 0.4)
    pen.shape(plate, CREAM, 1.2)
    pen.fill(words, pen.palette.line)


def paint_level(painter: QPainter, centre: QPointF, size: float, level: int, ink: bool) -> None:
    """Writes a signed number on a pale ground, in type of `size` pixels."""
    strokes = numerals(level, size).translated(centre)
    # Small numbers are lettered more heavily, to be read from across a table.
    weight = max(size * 0.115, min(size * 0.16, 2))
    halo, dark = faded(WHITE, 1 if ink else 0.8), BLACK if ink else "#26324e"
    for colour, width in ((halo, weight + size * 0.19), (dark, weight)):
        line = QPen(QColor(colour), width, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        painter.strokePath(strokes, line)


def surface_mark(pen: Pen, surface: Surface) -> None:
    """Draws, in the square from (0, 0) to (1, 1), hatching for bad going, or a wave for each depth."""
    if surface.is_water:
        lines = [
            wave((0.24, 0.86 - 0.1 * row), 0.3, 2, 0.022) for row in range(surface - Surface.WATER_1 + 1)
        ]
    else:
        reaches = (0.14, 0.26) if surface is Surface.UNEVEN else (0.14, 0.26, 0.38, 0.5)
        lines = [[(0.05, 0.95 - reach), (0.05 + reach, 0.95)] for reach in reaches]
    _cased_lines(pen, lines)


def obstacle_mark(pen: Pen, obstacle: Obstacle) -> None:
    """Draws, in the same square, pips for cover, a cross for what is impassable, or a bridge's sides."""
    if axis := obstacle.axis:
        sides = [[(0.12, side), (0.88, side)] for side in (0.1, 0.9)]
        _cased_lines(pen, sides if axis == "ew" else [[spot[::-1] for spot in side] for side in sides])
        return
    count, step, hard = 1 if obstacle is Obstacle.IMPASSABLE else (obstacle + 1) // 2, 0.145, obstacle.is_hard
    plate = box(0.91 - step * count, 0.77, step * count + 0.05, 0.19, 0.035 if hard else 0.095)
    pen.fill(plate, WHITE if pen.ink else INK, 0.92)
    pen.line(plate, INK if pen.ink else CREAM, 1.2, 1 if pen.ink else 0.6)
    colour = OUTLINE if pen.ink else CREAM
    for x in (0.935 - step * (index + 0.5) for index in range(count)):
        if obstacle is Obstacle.IMPASSABLE:
            for lean in (-0.05, 0.05):
                pen.line([(x - 0.05, 0.865 - lean), (x + 0.05, 0.865 + lean)], colour, 2.6)
        else:
            pen.fill(centred_box(0.102, 0.102, 0, (x, 0.865)) if hard else oval((x, 0.865), 0.054), colour)


def _cased_lines(pen: Pen, lines: list[list[Spot]]) -> None:
    for colour, weight, alpha in ((WHITE, 4.2, 1 if pen.ink else 0.7), (INK, 1.8, 0.85)):
        for line in lines:
            pen.line(line, colour, weight, alpha)


def badge(pen: SpritePen, letter: str, colour: str) -> None:
    """Draws a letter on a disc, for the GM's eyes."""
    pen.shape(oval((0, 0), 0.21), colour, 1.6)
    pen.fill(lettering(letter, 0.32), pen.palette.line if pen.ink else WHITE)
