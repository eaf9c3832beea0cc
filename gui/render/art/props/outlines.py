"""Makes the outlines of props, and gathers their many small strokes so that they are quick to paint."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import cos, dist, sin, tau

import numpy as np
import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath

from masume.core.model.grid import Spot
from masume.gui.render.art.built.stonework import rounded
from masume.gui.render.art.colours import OUTLINE, WHITE
from masume.gui.render.art.pen import Pen, flick_outline, path_of
from masume.gui.render.art.props.variation import PropChance
from masume.gui.render.art.shapes import GatheredPaths, between, oval, polar, spokes, winding_path

SIDES = (-1, 1)
CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


def evenly(first: float, last: float, count: int) -> list[float]:
    """Returns `count` numbers from `first` to `last`. A single one lies half way."""
    if count == 1:
        return [(first + last) / 2]
    return [first + (last - first) * index / (count - 1) for index in range(count)]


def spaced(length: float, gap: float) -> list[float]:
    """Returns the middles of equal parts, each about `gap` long, of a length that is centred on 0."""
    count = max(1, round(length / gap))
    return [length * ((index + 0.5) / count - 0.5) for index in range(count)]


def disc(x: float, y: float, radius: float, down: float | None = None) -> QPainterPath:
    return oval((x, y), radius, down)


def ring(outer: float, inner: float) -> QPainterPath:
    path = disc(0, 0, outer)
    path.addPath(disc(0, 0, inner))
    return path


def rect(width: float, depth: float, x: float = 0, y: float = 0, radius: float = 0) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(QRectF(x - width / 2, y - depth / 2, width, depth), radius, radius)
    return path


def corners_of_rect(width: float, depth: float, x: float = 0, y: float = 0) -> list[Spot]:
    return [(x + across * width / 2, y + down * depth / 2) for across, down in CORNERS]


def regular(count: int, radius: float, centre: Spot = (0, 0)) -> list[Spot]:
    return [polar((corner + 0.5) * tau / count, radius, centre) for corner in range(count)]


def arc(radius: float, first: float, last: float, count: int = 8, centre: Spot = (0, 0)) -> list[Spot]:
    return [polar(angle, radius, centre) for angle in evenly(first, last, count)]


def symmetric(right_half: Sequence[Spot]) -> list[Spot]:
    """Returns an outline's right half, and then its reflection."""
    return [*right_half, *((-x, y) for x, y in reversed(right_half) if x)]


def spline(points: Sequence[Spot], closed: bool = False, steps: int = 6) -> list[Spot]:
    """Returns a smooth curve through the points."""
    knots = np.array(
        [points[-1], *points, *points[:2]] if closed else [points[0], *points, points[-1]], float
    )
    a, b, c, d = (knots[start : len(knots) - 3 + start, None] for start in range(4))
    part = (np.arange(steps) / steps)[:, None]
    curve = b + part / 2 * (c - a + part * (2 * a - 5 * b + 4 * c - d + part * (3 * (b - c) + d - a)))
    return [*map(tuple, curve.reshape(-1, 2).tolist()), points[0 if closed else -1]]


def band(points: Sequence[Spot], width: float, blunt: bool = False) -> QPainterPath:
    """Returns the outline of a strip along the points. Its ends are round, unless it is `blunt`."""
    line = shapely.LineString(points)
    return path_of(line.buffer(width / 2, quad_segs=3, cap_style="flat" if blunt else "round"))


def chipped(rng: PropChance, width: float, depth: float, x: float = 0, y: float = 0) -> QPainterPath:
    """Returns a rectangle as it would be cut by hand."""
    slack = min(0.012, width / 10, depth / 10)
    corners, edge = rng.shaken(corners_of_rect(width, depth, x, y), slack), []
    for before, corner in pairwise([corners[-1], *corners]):
        count = int(dist(before, corner) / 0.35) + 1
        edge += [
            *rng.shaken([between(before, corner, step / count) for step in range(1, count)], 0.007),
            corner,
        ]
    return rounded(edge, slack * 3)


def lump(
    rng: PropChance, x: float, y: float, radius: float, rough: float = 0.2, count: int = 7, flat: float = 1
) -> QPainterPath:
    """Returns a smooth, uneven disc, whose depth is `flat` times its width."""
    reaches = [(angle, radius * (1.07 + rng.off(rough))) for angle in spokes(count, rng)]
    return rounded(
        [(x + cos(angle) * reach, y + sin(angle) * reach * flat) for angle, reach in reaches], radius
    )


def merged(outlines: Iterable[QPainterPath | Sequence[Spot]]) -> QPainterPath:
    """Returns one path that fills wherever any of the outlines does. They must all run the same way round."""
    path = winding_path()
    for outline in outlines:
        path.addPath(path_of(outline))
    return path


def lines(runs: Iterable[Sequence[Spot]]) -> QPainterPath:
    """Returns several open lines as one path."""
    path = QPainterPath()
    for first, *rest in runs:
        path.moveTo(*first)
        for point in rest:
            path.lineTo(*point)
    return path


class StrokeBatch:
    """Gathers small strokes and dots, and paints those of one colour together when its block ends.

    Ink keeps only the strong ones that are white or have the colour of an outline.
    """

    def __init__(self, pen: Pen) -> None:
        self._pen = pen
        self._paths = GatheredPaths()

    def __enter__(self) -> "StrokeBatch":
        return self

    def __exit__(self, *_error: object) -> None:
        for path, colour, alpha in self._paths.take():
            if not self._pen.ink:
                self._pen.fill(path, colour, alpha)
            elif colour in (OUTLINE, WHITE) and alpha >= 0.5:
                self._pen.fill(path, colour)

    def flick(
        self, a: Spot, b: Spot, colour: str = OUTLINE, weight: float = 1.2, alpha: float = 1, bend: float = 0
    ) -> None:
        flick_outline(a, b, weight, bend, self._paths.path_for(colour, alpha))

    def dot(self, x: float, y: float, radius: float, colour: str = OUTLINE, alpha: float = 1) -> None:
        self._paths.path_for(colour, alpha).addEllipse(QRectF(x - radius, y - radius, 2 * radius, 2 * radius))
