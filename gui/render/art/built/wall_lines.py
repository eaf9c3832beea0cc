"""Paints walls as bare lines and symbols: over a picture, and in ink where they have no material.

A line is coloured by each pixel's distance from the nearest wall. That makes clean joints at any angle, and
draws a wall the same however it is split.
"""

from collections.abc import Iterator, Sequence
from math import atan2, ceil, dist, floor, hypot, sin, tau
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage

from masume.core.model.grid import Rect, Spot
from masume.core.model.layers import Grid
from masume.core.model.walls import WallKind
from masume.gui.render.art.colours import (
    BLACK,
    CREAM,
    faded,
)
from masume.gui.render.art.contours import STEPS, ColourBand, colour_table
from masume.gui.render.art.drawing import FORMAT
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.art.shapes import between, centred_box, oval
from masume.gui.render.art.sprite_pen import SpritePen, sprite
from masume.gui.render.scene import WallStroke

_MEASURED_REACH = 0.3
"""Distances from walls are true up to this."""
_SLANTED_BIT = 0.25
"""Slanted walls are measured in bits no longer than this, many at once."""
_BATCH_PIXELS = 60_000
"""At most this many pixels are measured at once."""


BARRIER_COLOURS: dict[WallKind, str] = {"curtain": "#e0607a", "terrain": "#8fcf6a", "low": "#e6b566"}
"""These colours tell curtains, terrain walls and low walls apart over a picture and from afar."""

_SECTION_PRECISION = 64
"""A section's extent is rounded to this many parts of a square, so that like sections share a sprite."""


DOOR_COLOUR = "#b9773a"
WINDOW_COLOUR = "#bfe8f2"
SECRET_COLOUR = "#7a4ab0"


class StrokePart(NamedTuple):
    """Holds the part of a stroke that is near enough to matter."""

    stroke: WallStroke
    start: Spot
    end: Spot


def piece_within(stroke: WallStroke, area: Rect) -> StrokePart | None:
    a, b = stroke.a, stroke.b
    if a == b:
        return None
    x, y, right, bottom = area.x, area.y, area.right, area.bottom
    if x <= a[0] <= right and x <= b[0] <= right and y <= a[1] <= bottom and y <= b[1] <= bottom:
        return StrokePart(stroke, a, b)
    first, last = 0.0, 1.0
    for start, end, low, high in ((a[0], b[0], x, right), (a[1], b[1], y, bottom)):
        if max(start, end) < low or min(start, end) > high:
            return None
        if start != end:
            enter, leave = sorted(((low - start) / (end - start), (high - start) / (end - start)))
            first, last = max(first, enter), min(last, leave)
    return StrokePart(stroke, between(a, b, first), between(a, b, last)) if first < last else None


def pixels_near(pieces: Sequence[StrokePart], pixels: int) -> Rect:
    """Returns the pixels of the world that these walls can colour."""
    xs, ys = zip(*(end for piece in pieces for end in piece[1:]), strict=True)
    left, top = floor((min(xs) - _MEASURED_REACH) * pixels), floor((min(ys) - _MEASURED_REACH) * pixels)
    return Rect(
        left,
        top,
        ceil((max(xs) + _MEASURED_REACH) * pixels) - left,
        ceil((max(ys) + _MEASURED_REACH) * pixels) - top,
    )


def measure(pieces: Sequence[StrokePart], frame: Rect, pixels: int) -> Grid:
    """Returns each pixel's distance from the walls, as a place in a colour table."""
    field = np.full((frame.height, frame.width), STEPS, np.int16)
    slanted = [piece for piece in pieces if not _on_axis(piece.stroke)]
    rounded = {end for piece in slanted for end in piece.stroke[:2]}
    for piece in pieces:
        if _on_axis(piece.stroke) and not (window := pixels_near([piece], pixels).clip(frame)).empty:
            seen = field[window.moved(-frame.x, -frame.y).slices]
            np.minimum(seen, _straight(piece.stroke, window, pixels, rounded), out=seen)
    if slanted:
        _add_slanted(field, frame, pixels, slanted)
    return field.astype(np.intp)


def _on_axis(stroke: WallStroke) -> bool:
    return stroke.a[0] == stroke.b[0] or stroke.a[1] == stroke.b[1]


def _steps(distance: Grid) -> Grid:
    return np.asarray(distance * STEPS + (STEPS / 2 + 0.5), np.int16)


def _straight(stroke: WallStroke, window: Rect, pixels: int, rounded: set[Spot]) -> Grid:
    """Measures a stroke on an axis. It ends square, for sharp corners, except at the `rounded` places."""
    a, b = sorted(stroke[:2])
    x = (np.arange(window.x, window.right) + 0.5) / pixels
    y = (np.arange(window.y, window.bottom)[:, None] + 0.5) / pixels
    across, down = np.maximum(a[0] - x, x - b[0]), np.maximum(a[1] - y, y - b[1])
    found = np.maximum(_steps(across), _steps(down))
    vertical = a[0] == b[0]
    past_a, past_b = (y < a[1], y > b[1]) if vertical else (x < a[0], x > b[0])
    for end, past in ((a, past_a), (b, past_b)):
        if end in rounded:
            found = np.where(past, _steps(np.hypot(across, down)), found)
    return found


def _add_slanted(field: Grid, frame: Rect, pixels: int, pieces: list[StrokePart]) -> None:
    rows = []
    for stroke, start, end in pieces:
        count = ceil(dist(start, end) / _SLANTED_BIT)
        a, b = sorted(stroke[:2])
        rows += [(*between(start, end, (step + 0.5) / count), *a, *b) for step in range(count)]
    side = ceil((_SLANTED_BIT + 2 * _MEASURED_REACH) * pixels) + 2
    offsets, batch = np.arange(side) + 0.5, max(1, _BATCH_PIXELS // side**2)
    for first in range(0, len(rows), batch):
        cx, cy, ax, ay, bx, by = np.array(rows[first : first + batch]).T[:, :, None, None]
        lefts, tops = np.floor(cx * pixels - side / 2), np.floor(cy * pixels - side / 2)
        x = (lefts + offsets) / pixels - (ax + bx) / 2
        y = (tops + offsets[:, None]) / pixels - (ay + by) / 2
        length = np.hypot(bx - ax, by - ay)
        ux, uy = (bx - ax) / length, (by - ay) / length
        beyond = np.maximum(np.abs(x * ux + y * uy) - length / 2, 0)
        found = _steps(np.sqrt(beyond * beyond + np.square(x * uy - y * ux)))
        corners = np.hstack([lefts[:, 0] - frame.x, tops[:, 0] - frame.y]).astype(int).tolist()
        for patch, (left, top) in zip(found, corners, strict=True):
            if -side < left < frame.width and -side < top < frame.height:
                seen = field[max(top, 0) : top + side, max(left, 0) : left + side]
                part = patch[max(-top, 0) : frame.height - top, max(-left, 0) : frame.width - left]
                np.minimum(seen, part, out=seen)


class _Section(NamedTuple):
    start: Spot
    end: Spot
    kind: WallKind


def paint_barrier_symbols(canvas: SceneCanvas, strokes: list[WallStroke]) -> None:
    """Paints those that are curtains, terrain walls and low walls, in sections about a square long."""
    barriers = (stroke for stroke in strokes if stroke.kind in BARRIER_COLOURS)
    sections = sorted(section for stroke in barriers for section in _sections(canvas, stroke))
    for start, end, kind in sections:
        dx, dy = (
            round((end[axis] - start[axis]) * _SECTION_PRECISION) / _SECTION_PRECISION for axis in (0, 1)
        )
        canvas.stamp(_symbol, *between(start, end, 0.5), atan2(dy, dx), hypot(dx, dy), kind)
    for x, y in sorted({end for section in sections if section.kind == "low" for end in section[:2]}):
        canvas.stamp(_post, x, y)


def _sections(canvas: SceneCanvas, stroke: WallStroke) -> Iterator[_Section]:
    """Yields a stroke's sections near the canvas. The stroke is divided as a whole, so that chunks agree."""
    if not (piece := piece_within(stroke, canvas.area.grown(2))):
        return
    a, b = sorted(stroke[:2])
    length = dist(a, b)
    count = max(1, round(length))
    first, last = sorted(dist(a, end) / length * count for end in (piece.start, piece.end))
    for index in range(floor(first), min(count, ceil(last))):
        yield _Section(between(a, b, index / count), between(a, b, (index + 1) / count), stroke.kind)


def _ripple(length: float, folds: int, depth: float, offset: float = 0) -> list[Spot]:
    """Returns a wavy line along x, centred on the origin, that ends level with its start."""
    steps = folds * 10
    return [
        (length * (step / steps - 0.5), offset + depth * sin(step * tau / 10)) for step in range(steps + 1)
    ]


@sprite(0.3)
def _post(pen: SpritePen) -> None:
    pen.shape(centred_box(0.14, 0.14), BARRIER_COLOURS["low"], 1.6)


@sprite(0.9)
def _symbol(pen: SpritePen, angle: float, length: float, kind: WallKind) -> None:
    """Draws a curtain as a wavy line, a terrain wall as beads, and a low wall as a thin line."""
    colour = BARRIER_COLOURS[kind]
    straight = [(-length / 2, 0), (length / 2, 0)]
    line = _ripple(length, max(1, round(length * 3)), 0.06) if kind == "curtain" else straight
    with pen.frame(angle=angle):
        if pen.ink:
            pen.line(line, weight=3.5)
        else:
            pen.cased(line, colour, 2.6)
        if kind == "terrain":
            count = max(1, round(length * 3))
            for step in range(count):
                bead = oval((length * ((step + 0.5) / count - 0.5), 0), 0.075)
                pen.fill(bead, pen.palette.line if pen.ink else colour)
                pen.line(bead, weight=1.2)


def paint_wall_lines(canvas: SceneCanvas, strokes: list[WallStroke]) -> None:
    near = canvas.area.grown(1)
    pieces = [piece for stroke in strokes if (piece := piece_within(stroke, near))]
    if not pieces:
        return
    palette, pixels = canvas.palette, canvas.pixels
    inked = 0.09 if canvas.scene.look.style == "symbols" else 0.14
    if palette.ink and canvas.trace_walls([piece.stroke for piece in pieces], inked):
        return
    frame = Rect(canvas.left, canvas.top, canvas.width, canvas.height).clip(pixels_near(pieces, pixels))
    if frame.empty:
        return
    cased = ColourBand(faded(palette.line, 0.85), end=0.062), ColourBand(CREAM, end=0.03)
    bands = (ColourBand(BLACK, end=inked),) if palette.ink else cased
    colours = canvas.cache.parts.get(colour_table, bands, pixels).take(
        measure(pieces, frame, pixels), mode="clip"
    )
    image = QImage(colours.data, frame.width, frame.height, 4 * frame.width, FORMAT)
    canvas.painter.drawImage(frame.x - canvas.left, frame.y - canvas.top, image)
