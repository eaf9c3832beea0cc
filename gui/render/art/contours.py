"""Draws the rounded, wobbling edges of regions, as tiles.

A tile is centred on a grid point and reaches the centres of the four squares round it. Which of those
lie in the region is its *case*: 1 top left, 2 top right, 4 bottom left, 8 bottom right. The wobble repeats
every `PERIOD` squares, so there are few tiles, and they join exactly. Each is coloured by its pixels'
distance from the edge, which is negative inside the region and known up to half a square.
"""

from dataclasses import dataclass
from functools import cache
from math import atan2, cos, pi, sin, tau
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from masume.core.model.layers import Grid, Mask
from masume.gui.render.art.colours import channels
from masume.gui.render.art.drawing import FORMAT
from masume.gui.render.art.noise import white_noise
from masume.gui.render.art.sprite_pen import WEIGHT
from masume.gui.render.caches import ResultCache

FloatGrid = NDArray[np.float32]

PERIOD = 6
FULL = 15
HEADINGS = 24
"""A sprite that follows an edge is drawn in this many directions."""
STEPS = 2048
"""A colour table has this many entries for each square of distance."""

_HARMONICS = np.arange(1, 25)
_CORNERS = {1: (-1, -1), 2: (1, -1), 4: (-1, 1), 8: (1, 1)}
_SIDES = {3: (0, -1), 12: (0, 1), 5: (-1, 0), 10: (1, 0)}


@dataclass(frozen=True, eq=False)
class EdgeStyle:
    """Says how round and how rough a region's edge is."""

    radius: float
    wobble: float = 0.0
    """The edge strays at most this far from the grid."""
    jag: float = 0.0
    """This runs from 0 for slow curves to 1 for a ragged line."""
    salt: int = 0


class ColourBand(NamedTuple):
    """Gives a colour between two distances from an edge, with each end fading over its own width."""

    colour: str
    start: float = -9.0
    end: float = 0.0
    fade_in: float = 0.0
    fade_out: float = 0.0


ColourBands = tuple[ColourBand, ...]
"""These bands are painted in order."""


def edge_line(colour: str, weight: float, at: float = 0.0) -> ColourBand:
    """Returns the band that draws a line `at` outside an edge."""
    return ColourBand(colour, at - weight * WEIGHT / 2, at + weight * WEIGHT / 2)


def soft_fill(colour: str, at: float, fade: float) -> ColourBand:
    """Returns the band that fills a region, fading out round `at`."""
    return ColourBand(colour, end=at, fade_out=fade)


def corners_of(grid: Grid) -> Grid:
    """Returns the four squares round each inner grid point, along the first axis."""
    return np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, 1:]])


def cases_of(corners: Mask) -> Grid:
    bits = corners.view(np.uint8)
    return np.asarray(bits[0] + 2 * bits[1] + 4 * bits[2] + 8 * bits[3])


def image_of(argb: NDArray[np.uint32]) -> QImage:
    """Returns an image that holds a copy of premultiplied pixels."""
    height, width = argb.shape
    return QImage(np.ascontiguousarray(argb).data, width, height, 4 * width, FORMAT).copy()


def packed(rgba: Grid) -> NDArray[np.uint32]:
    """Returns pixels from premultiplied channels between 0 and 255, which lie along the last axis."""
    parts = (rgba + 0.5).astype(np.uint32)
    return np.asarray(parts[..., 3] << 24 | parts[..., 0] << 16 | parts[..., 1] << 8 | parts[..., 2])


def colour_table(bands: ColourBands, pixels: int) -> NDArray[np.uint32]:
    """Returns the pixel for each distance from -0.5 to 0.5, smoothed over one pixel."""
    distance = np.linspace(-0.5, 0.5, STEPS + 1)

    def beyond(place: float, fade: float) -> Grid:
        part = np.clip((distance - place) / max(fade, 1 / pixels) + 0.5, 0, 1)
        return np.asarray(part * part * (3 - 2 * part) if fade else part)

    table = np.zeros((STEPS + 1, 4))
    for band in bands:
        *rgb, alpha = channels(band.colour)
        cover = (beyond(band.start, band.fade_in) - beyond(band.end, band.fade_out)).clip(0, 1) * alpha / 255
        table += (np.array([*rgb, 255]) - table) * cover[:, None]
    return packed(table)


def _basis(places: Grid) -> FloatGrid:
    angles = np.outer(places, _HARMONICS * tau / PERIOD)
    return np.hstack([np.cos(angles), np.sin(angles)]).astype(np.float32)


@cache
def _spectrum(edge: EdgeStyle) -> FloatGrid:
    waves = np.tile(_HARMONICS, 2) / PERIOD
    frequency = np.hypot(waves[:, None], waves[None, :])
    weights = white_noise(len(waves), edge.salt) / (1 + (frequency / 0.7) ** 2) ** (1.5 - 0.65 * edge.jag)
    return np.asarray(weights * 1.5 / np.linalg.norm(weights), np.float32)


def _across(pixels: int) -> FloatGrid:
    return ((np.arange(pixels) + 0.5 - pixels // 2) / pixels).astype(np.float32)


def _tile_basis(phase: int, pixels: int) -> FloatGrid:
    return _basis(phase + _across(pixels))


def _rounded(case: int) -> tuple[int, list[tuple[int, int]]]:
    """Returns 1 if the rounded corners are the region's own or else -1, and the squares that have them.

    Squares that touch only at a corner are thus joined, as they are for sight and movement.
    """
    sign, odd = (1, case) if case in _CORNERS else (-1, FULL - case)
    return sign, [corner for bit, corner in _CORNERS.items() if odd & bit]


def _distances(radius: float, case: int, pixels: int) -> FloatGrid:
    x, y = np.meshgrid(_across(pixels), _across(pixels))
    found: Grid
    if case == 0:
        found = np.full_like(x, 0.5)
    elif case in _SIDES:
        found = -(x * _SIDES[case][0] + y * _SIDES[case][1])
    else:
        sign, corners = _rounded(case)
        found = np.full_like(x, 0.5)
        for sx, sy in corners:
            u, v = radius - sx * x, radius - sy * y
            outside = np.hypot(np.maximum(u, 0), np.maximum(v, 0))
            found = np.minimum(found, outside + np.minimum(np.maximum(u, v), 0) - radius)
        found = sign * found
    return np.asarray(found.clip(-0.5, 0.5), np.float32)


def _steps(edge: EdgeStyle, case: int, pixels: int, arrays: ResultCache) -> FloatGrid:
    """Returns each pixel's place in a colour table, and how far the wobble may move it."""
    distance = arrays.get(_distances, edge.radius, case, pixels)
    # The wobble dies away towards the squares' centres, where plain tiles take over.
    sway = edge.wobble * STEPS * (1 - 4 * distance * distance)
    return np.array([(distance + 0.5) * STEPS + 0.5, sway], np.float32)


def _noise(edge: EdgeStyle, x: int, y: int, pixels: int, arrays: ResultCache) -> FloatGrid:
    """Returns a tile's wobble, between -1 and 1."""
    down, across = arrays.get(_tile_basis, y, pixels), arrays.get(_tile_basis, x, pixels).T
    # numpy shares a larger product among threads, which is ten times slower when the cores are busy.
    rows = max(1, 200_000 // (len(across) * max(pixels, len(across))))
    strips = [down[top : top + rows] @ _spectrum(edge) @ across for top in range(0, pixels, rows)]
    return np.asarray(np.tanh(np.concatenate(strips)), np.float32)


def _wobbled_steps(edge: EdgeStyle, case: int, x: int, y: int, pixels: int, arrays: ResultCache) -> Grid:
    """Returns each pixel's place in a colour table, which all the bands along one edge share."""
    steps, sway = arrays.get(_steps, edge, case, pixels, arrays=arrays)
    if edge.wobble:
        steps = _noise(edge, x, y, pixels, arrays) * sway + steps
    return np.asarray(steps, np.int16)


def edge_tile(
    edge: EdgeStyle, table: NDArray[np.uint32], case: int, x: int, y: int, pixels: int, arrays: ResultCache
) -> QImage:
    """Draws a grid point's tile from a `colour_table`. `x` and `y` are taken modulo `PERIOD`."""
    steps = arrays.get(_wobbled_steps, edge, case, x, y, pixels, arrays=arrays)
    return image_of(table.take(steps, mode="clip"))


def _course(radius: float, case: int, count: int) -> list[tuple[float, float, float, float]]:
    """Returns even steps along a tile's edge before it wobbles: x, y, and the outward direction."""
    parts = [(step + 0.5) / count for step in range(count)]
    if case in _SIDES:
        sx, sy = _SIDES[case]
        return [((part - 0.5) * abs(sy), (part - 0.5) * abs(sx), -sx, -sy) for part in parts]
    sign, corners = _rounded(case)
    straight, bend = 0.5 - radius, radius * pi / 2
    found = []
    for part in parts:
        gone = part * (2 * straight + bend)
        angle = min(max((gone - straight) / max(radius, 1e-6), 0), pi / 2)
        c, s = cos(angle), sin(angle)
        x = radius * (1 - c) + max(gone - straight - bend, 0)
        y = radius * (1 - s) + max(straight - gone, 0)
        found += [(sx * x, sy * y, -sign * sx * c, -sign * sy * s) for sx, sy in corners]
    return found


def points_on_edge(
    edge: EdgeStyle, case: int, x: int, y: int, count: int, at: float
) -> tuple[tuple[float, float, int], ...]:
    """Returns places `at` outside a tile's edge, from its grid point, each with its outward heading."""
    course = np.array(_course(edge.radius, case, count))
    outward = course[:, 2:]
    places = start = course[:, :2] + at * outward
    for _attempt in range(2):
        noise = ((_basis(y + places[:, 1]) @ _spectrum(edge)) * _basis(x + places[:, 0])).sum(axis=1)
        places = start - outward * (np.tanh(noise) * edge.wobble * max(0.0, 1 - 4 * at * at))[:, None]
    return tuple(
        (px, py, round(atan2(dy, dx) / tau * HEADINGS) % HEADINGS)
        for px, py, dx, dy in np.hstack([places, outward]).tolist()
    )
