"""Walls, coloured by each pixel's distance from the nearest one.

That makes clean joints at any angle, and draws a straight wall the same however it is split.
"""

from collections.abc import Iterator, Sequence
from math import atan2, ceil, dist, floor, pi
from random import Random

import numpy as np
from PySide6.QtGui import QImage, QPainter

from masume.core.model.grid import Rect, Spot
from masume.core.model.layers import Grid
from masume.gui.render.art.chance import roll, share
from masume.gui.render.art.colours import BLACK, CREAM, SHADOW, WHITE, faded
from masume.gui.render.art.contours import STEPS, Band, colour_table, haze
from masume.gui.render.art.doors import paint_opening
from masume.gui.render.art.pad import FORMAT, Pad, figure
from masume.gui.render.art.shapes import anywhere, between, box, oval
from masume.gui.render.art.sheet import Sheet
from masume.gui.render.scene import Stroke

_HALF = 0.178
_FACE = 0.118
_REACH = 0.3
_SHADOW_SHIFT = (0.07, 0.1)
_STONES = 2.5
"""To a square of wall."""
_ANGLES = 48


def _is_masonry(stroke: Stroke) -> bool:
    return stroke.kind == "wall" or (stroke.kind == "secret-door" and not stroke.open)


def paint_walls(sheet: Sheet) -> None:
    """Walls, and then the doors and windows in them."""
    strokes = sheet.scene.strokes
    if sheet.scene.look.style != "doors":
        _paint_masonry(sheet, [stroke for stroke in strokes if _is_masonry(stroke)])
    for stroke in strokes:
        if stroke.kind != "wall":
            paint_opening(sheet, stroke)


def _paint_masonry(sheet: Sheet, strokes: list[Stroke]) -> None:
    pieces = [(stroke, *ends) for stroke in strokes if (ends := _part_within(stroke, sheet.area.grown(1)))]
    if not pieces:
        return
    palette, pixels = sheet.palette, sheet.pixels
    dx, dy = (round(shift * pixels) for shift in _SHADOW_SHIFT)
    frame = Rect(sheet.left - dx, sheet.top - dy, sheet.width + dx, sheet.height + dy)
    frame = frame.clip(_pixels_near([end for piece in pieces for end in piece[1:]], pixels))
    if frame.empty:
        return
    slanted = {end for stroke in strokes if not _on_axis(stroke) for end in stroke[:2]}
    field = np.full((frame.height, frame.width), STEPS, np.intp)
    for stroke, start, end in pieces:
        _measure(field, frame, pixels, stroke, (start, end), slanted)
    canvas = np.empty(field.shape, np.uint32)

    def lay(*coat: Band, shift: tuple[int, int] = (0, 0)) -> None:
        colour_table(coat, pixels).take(field, mode="clip", out=canvas)
        image = QImage(canvas.data, frame.width, frame.height, 4 * frame.width, FORMAT)
        sheet.painter.drawImage(frame.x - sheet.left + shift[0], frame.y - sheet.top + shift[1], image)

    if palette.sheer:
        lay(Band(faded(palette.line, 0.85), end=0.062), Band(CREAM, end=0.03))
        return
    if palette.ink:
        lay(Band(BLACK, end=0.09 if sheet.scene.look.style == "symbols" else 0.14))
        return
    lay(haze(faded(SHADOW, 0.45), 0.19, 0.2), shift=(dx, dy))
    lay(Band(palette.line, end=_HALF))
    with sheet.layer():
        lay(Band(palette.masonry[0], end=_FACE), haze(palette.masonry[1], _FACE - 0.025, 0.03))
        sheet.painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        for x, y, angle, variant in sorted({joint for piece in pieces for joint in _joints(*piece)}):
            sheet.put(_stone, x, y, angle, variant)


def _on_axis(stroke: Stroke) -> bool:
    return stroke.a[0] == stroke.b[0] or stroke.a[1] == stroke.b[1]


def _part_within(stroke: Stroke, area: Rect) -> tuple[Spot, Spot] | None:
    first, last = 0.0, 1.0
    for a, b, low, high in zip(stroke.a, stroke.b, area[:2], (area.right, area.bottom), strict=True):
        if a != b:
            enter, leave = sorted(((low - a) / (b - a), (high - a) / (b - a)))
            first, last = max(first, enter), min(last, leave)
        elif not low <= a <= high:
            return None
    if first >= last or stroke.a == stroke.b:
        return None
    return between(stroke.a, stroke.b, first), between(stroke.a, stroke.b, last)


def _pixels_near(spots: Sequence[Spot], pixels: int) -> Rect:
    xs, ys = zip(*spots, strict=True)
    left, top = floor((min(xs) - _REACH) * pixels), floor((min(ys) - _REACH) * pixels)
    return Rect(left, top, ceil((max(xs) + _REACH) * pixels) - left, ceil((max(ys) + _REACH) * pixels) - top)


def _measure(
    field: Grid, frame: Rect, pixels: int, stroke: Stroke, part: Sequence[Spot], slanted: set[Spot]
) -> None:
    """Lower `field`, which indexes a colour table, to the distance from a stroke, near the given part of it.

    A stroke on an axis ends square, so that rooms have sharp corners, unless a `slanted` one ends there too.
    """
    (ax, ay), (bx, by) = sorted(stroke[:2])
    length = dist(stroke.a, stroke.b)
    ux, uy = (bx - ax) / length, (by - ay) / length
    on_axis = _on_axis(stroke)
    count = 1 if on_axis else max(1, ceil(dist(*part) / 1.5))
    for step in range(count):
        ends = [between(part[0], part[1], (step + end) / count) for end in (0, 1)]
        window = _pixels_near(ends, pixels).clip(frame)
        if window.empty:
            continue
        x = (np.arange(window.x, window.right) + 0.5) / pixels - ax
        y = (np.arange(window.y, window.bottom)[:, None] + 0.5) / pixels - ay
        if on_axis:
            across, down = np.maximum(-x, x - (bx - ax)), np.maximum(-y, y - (by - ay))
            found = np.maximum(across, down)
            for end, past in (
                (((ax, ay), -x * ux - y * uy), ((bx, by), x * ux + y * uy - length)) if slanted else ()
            ):
                if end in slanted:
                    found = np.where(past > 0, np.hypot(across, down), found)
        else:
            along, aside = x * ux + y * uy, x * uy - y * ux
            beyond = np.maximum(np.maximum(-along, along - length), 0)
            found = np.sqrt(beyond * beyond + aside * aside)
        seen = field[window.moved(-frame.x, -frame.y).slices]
        np.minimum(seen, (found * STEPS + (STEPS / 2 + 0.5)).astype(np.intp), out=seen)


def _joints(stroke: Stroke, start: Spot, end: Spot) -> Iterator[tuple[float, float, int, int]]:
    """Where a wall crosses lines that are fixed in the world, with its angle and a variant of stone."""
    (ax, ay), (bx, by) = stroke.a, stroke.b
    # The odd factor keeps diagonals, which are common, away from the point where the choice flips.
    steep = abs(by - ay) > 1.07 * abs(bx - ax)
    (u0, v0), (u1, v1) = sorted(((ay, ax), (by, bx)) if steep else ((ax, ay), (bx, by)))
    slope = (v1 - v0) / (u1 - u0)
    angle = round((atan2(1, slope) if steep else atan2(slope, 1)) / pi * _ANGLES)
    low, high = sorted((start[steep], end[steep]))
    for index in range(floor(low * _STONES) - 1, ceil(high * _STONES) + 1):
        u = (index + 0.5 + 0.3 * share(roll(index, steep, 40), 0)) / _STONES
        if u0 <= u < u1:
            v = v0 + (u - u0) * slope
            variant = roll(index, floor(v + 0.37), 41) % 6
            yield (v, u, angle, variant) if steep else (u, v, angle, variant)


@figure(0.5)
def _stone(pad: Pad, angle: int, variant: int) -> None:
    """A joint, and the tint of the stone that follows it."""
    dice = Random(variant)
    with pad.frame(angle=angle * pi / _ANGLES):
        cast = (WHITE, "#fff0c8", "#4a4650", WHITE, "#fff0c8", "#6a7480")[variant]
        pad.tint(box(0, -0.13, 0.38, 0.26), faded(cast, dice.uniform(0.1, 0.34)))
        for _ in range(3):
            pad.tint(oval(anywhere(dice, 0.07, (0.18, 0)), dice.uniform(0.008, 0.018)), "#302a221c")
        pad.line([(0.028, -0.12), (0.028, 0.12)], "#70fffaf0", 1.2)
        pad.line([(0, -0.13), (0, 0.13)], faded(pad.palette.line, 0.9), 1.5)
