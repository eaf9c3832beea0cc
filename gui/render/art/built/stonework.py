"""Draws dressed stones and tiles, each a little unlike the next."""

from collections.abc import Sequence
from math import hypot, sqrt

from PySide6.QtGui import QPainterPath, QTransform

from masume.core.model.grid import Spot
from masume.gui.render.art.colours import COOL, OUTLINE, WARM, tone, vary
from masume.gui.render.art.noise import Chance
from masume.gui.render.art.pen import Pen
from masume.gui.render.art.shapes import anywhere, between, shard

MORTAR = "#271f1a"
_Box = tuple[float, float, float, float]


def rounded(corners: Sequence[Spot], radius: float) -> QPainterPath:
    """Returns a polygon whose corners are rounded off, each by up to `radius`."""
    path = QPainterPath()
    x, y = corners[-1]
    for next_x, next_y in corners:
        part = min(0.5, radius / (hypot(next_x - x, next_y - y) or 1))
        dx, dy = (next_x - x) * part, (next_y - y) * part
        if path.elementCount():
            path.quadTo(x, y, x + dx, y + dy)
        else:
            start = x + dx, y + dy
            path.moveTo(*start)
        path.lineTo(next_x - dx, next_y - dy)
        x, y = next_x, next_y
    path.quadTo(x, y, *start)
    path.closeSubpath()
    return path


def chipped(
    rng: Chance, corners: Sequence[Spot], amount: float = 0.012, radius: float = 0.04
) -> QPainterPath:
    """Returns a polygon whose corners are a little out of true, and worn."""
    return rounded([anywhere(rng, amount, corner) for corner in corners], radius)


def rectangle(left: float, top: float, right: float, bottom: float) -> list[Spot]:
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _shrunk(path: QPainterPath, box: _Box, by: float, shift: Spot) -> QPainterPath:
    left, top, width, height = box
    across, down = max(0.1, 1 - 2 * by / (width or 1)), max(0.1, 1 - 2 * by / (height or 1))
    x, y = left + width / 2, top + height / 2
    return QTransform(across, 0, 0, down, x * (1 - across) + shift[0], y * (1 - down) + shift[1]).map(path)


def dressed_stone(
    pen: Pen,
    rng: Chance,
    outline: QPainterPath,
    colour: str,
    bevel: float = 0.024,
    weight: float = 1.2,
    joint: str = OUTLINE,
) -> None:
    """Draws a stone that is bevelled, mottled, pitted and sometimes cracked."""
    bounds = outline.boundingRect()
    left, top, width, height = box = bounds.left(), bounds.top(), bounds.width(), bounds.height()
    large = width * height > 0.085
    if pen.fine and not pen.ink:
        # Three fills make a bevel for a third of what clipping costs.
        pen.fill(outline, tone(colour, -0.3))
        towards_light = (-pen.sun[0] * bevel * 0.75, -pen.sun[1] * bevel * 0.75)
        pen.fill(_shrunk(outline, box, bevel / 2, towards_light), tone(colour, 0.35))
        face = _shrunk(outline, box, bevel * 0.95, (towards_light[0] / 5, towards_light[1] / 5))
        ends = (left, top), (left + width, top + height)
        if large:
            pen.fade(face, *ends, vary(colour, rng, 0.05), vary(colour, rng, 0.05))
        else:
            pen.fill(face, colour)
    else:
        pen.fill(outline, colour)
    if pen.fine and large:
        _wear(pen, rng, outline)
    if pen.ink:
        pen.line(outline, OUTLINE, max(0.45, weight * 1.3 - 0.3))
    elif weight:
        pen.outline(outline, weight, joint)


def _wear(pen: Pen, rng: Chance, outline: QPainterPath) -> None:
    box = outline.boundingRect()
    centre, area = (box.center().x(), box.center().y()), box.width() * box.height()

    def inside() -> Spot:
        edge = outline.pointAtPercent(rng.random())
        return between(centre, (edge.x(), edge.y()), sqrt(rng.random()) * 0.8)

    if not pen.ink:
        blotch = shard(between(centre, inside(), 0.5), min(box.width(), box.height()) * 0.3, 6, rng, 1.3)
        pen.fill(blotch, rng.choice((WARM, COOL)), 0.06)
        pits = QPainterPath()
        for _ in range(min(6, int(area * 22))):
            size = rng.uniform(0.008, 0.022)
            pits.addEllipse(*inside(), size, size)
        pen.fill(pits, OUTLINE, 0.3)
    if rng.random() < 0.14:
        edge = outline.pointAtPercent(rng.random())
        crack = [between((edge.x(), edge.y()), centre, part) for part in (0, 0.3, 0.6, 0.9, 1.2)]
        pen.taper([anywhere(rng, 0.022, spot) for spot in crack], OUTLINE, 1.2, 0.65)
