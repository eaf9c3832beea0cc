"""Draws trees and bushes."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from math import cos, hypot, sin, tau
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath, QTransform

from masume.core.model.grid import Spot
from masume.gui.render.art.colours import OUTLINE, WHITE, Ramp, mix, ramp_colour
from masume.gui.render.art.pen import Pen, flick_outline
from masume.gui.render.art.props.materials import SNOW, pole, snow_cap
from masume.gui.render.art.props.outlines import SIDES, StrokeBatch, disc, evenly, lines, lump, merged
from masume.gui.render.art.props.variation import USUAL, PropChance, PropSituation
from masume.gui.render.art.shapes import between, closed, polar, spokes, winding_path

LEAF: Ramp = ("#172c1f", "#2e4e32", "#52763c", "#88a04a", "#c6cc72")
OLIVE: Ramp = ("#22301c", "#46582a", "#738434", "#a5ac48", "#d8d47a")
AUTUMN: Ramp = ("#40221a", "#7e3e1e", "#b86a26", "#dc9c3a", "#f4d070")
BLOSSOM: Ramp = ("#58343e", "#a86c7c", "#daa0aa", "#f2ccd0", "#fff2ee")
MAPLE: Ramp = ("#38141c", "#741e24", "#b03428", "#dc6034", "#f8a858")
_NEEDLES: Ramp = ("#10241f", "#1e4234", "#356648", "#5e905c", "#a4bc74")
_COLD_NEEDLES: Ramp = ("#12262a", "#20423e", "#356252", "#5c8868", "#8cac88")
_SHADES = 16
"""Leaves take this many shades of their ramp, so that many can be painted together."""
_PATCH_STEP, _PATCH_VARIANTS = 0.04, 5
"""Clumps whose sizes differ by less than the first share so many patches of leaves."""


def shades_of(colours: Ramp) -> list[str]:
    return [ramp_colour(colours, light) for light in evenly(0, 1, _SHADES)]


def shade(shades: list[str], light: float) -> str:
    return shades[min(_SHADES - 1, max(0, round(light * (_SHADES - 1))))]


class _Clump(NamedTuple):
    x: float
    y: float
    size: float
    out: float
    """This is 0 at the middle of the crown and 1 at its rim."""
    outline: QPainterPath


def _leafy(rng: PropChance, centre: Spot, size: float) -> QPainterPath:
    """Returns a disc with a rim of leaves."""
    count = max(8, int(size * 52))
    angles, step = list(spokes(count, rng, 0.2)), tau / count
    notches = [polar(angle, size * rng.uniform(0.8, 0.98), centre) for angle in angles]
    path = QPainterPath()
    path.moveTo(*notches[-1])
    for angle, notch in zip(angles, notches, strict=True):
        reach, lean = size + rng.uniform(0.02, 0.11), rng.off(0.25)
        path.cubicTo(
            *polar(angle + step * (lean - 0.85), reach, centre),
            *polar(angle + step * (lean - 0.15), reach, centre),
            *notch,
        )
    return path


def _clumps(rng: PropChance, radius: float) -> Iterator[_Clump]:
    count, start = int(6 + radius * radius * 9), rng.angle()
    for index in range(count - 1, -1, -1):
        out, size = (index / count) ** 0.5, min(radius * 0.52, 0.15 + radius * 0.17) * rng.uniform(0.75, 1.25)
        away = out**0.95 * (radius - size * 0.85) * rng.uniform(0.9, 1.1)
        x, y = polar(start + index * 2.4 + rng.off(0.16), away)
        yield _Clump(x, y, size, out, _leafy(rng, (x, y), size))


def _grown(clump: _Clump, extra: float, dx: float, dy: float) -> QPainterPath:
    """Returns a larger copy of a clump's outline. Beneath it, that is much quicker to paint than a line."""
    scale = 1 + extra / clump.size
    return QTransform(scale, 0, 0, scale, clump.x * (1 - scale) + dx, clump.y * (1 - scale) + dy).map(
        clump.outline
    )


@lru_cache(maxsize=128)
def _leaf_patch(
    size: float, variant: int, sun: Spot, fine: bool, inked_up_to: float | None
) -> tuple[dict[int, QPainterPath], QPainterPath]:
    """Returns a clump's leaves about the origin, by their steps of light, and the dark strokes among them.

    A crown has thousands of leaves, so clumps share these. Ink has only strokes that face away enough.
    """
    random, weight = PropChance(variant * 1000 + round(size * 100)).random, 3.8 if fine else 6
    leaves, strokes = defaultdict[int, QPainterPath](winding_path), winding_path()
    for index in range(int(size**2 * (290 if fine else 60))):
        angle, part = random() * tau, random() ** 0.5 * 0.82
        root, facing = polar(angle, part * size), -(cos(angle) * sun[0] + sin(angle) * sun[1]) * part
        if inked_up_to is None:
            path = leaves[round((facing * 0.38 + random() * 0.32 - 0.1) * 7)]
            flick_outline(root, polar(angle + random() * 1.4 - 0.7, 0.12, root), weight, 0, path)
        if index % 5 == 0 and (inked_up_to is None or facing <= inked_up_to):
            flick_outline(root, polar(angle + 1.5, 0.1, root), 1.3, -0.35, strokes)
    return leaves, strokes


def _leaves(pen: Pen, rng: PropChance, clump: _Clump, shades: list[str], light: float) -> None:
    size, variant = round(clump.size / _PATCH_STEP) * _PATCH_STEP, rng.randrange(_PATCH_VARIANTS)
    sun = round(pen.sun[0], 1), round(pen.sun[1], 1)
    leaves, strokes = _leaf_patch(size, variant, sun, pen.fine, round(0.6 - light, 1) if pen.ink else None)
    for step, path in leaves.items():
        pen.fill(path.translated(clump.x, clump.y), shade(shades, light + step / 7))
    pen.fill(strokes.translated(clump.x, clump.y), *((OUTLINE, 1) if pen.ink else (shades[0], 0.7)))


def crown(
    pen: Pen,
    rng: PropChance,
    radius: float,
    colours: Ramp = LEAF,
    fruit: str = "",
    situation: PropSituation = USUAL,
) -> None:
    """Draws clumps from the rim inwards. Each is a mound of leaves, coloured by how it faces the light."""
    clumps, shades, (sun_x, sun_y) = list(_clumps(rng, radius)), shades_of(colours), pen.sun
    height = radius * 1.25
    pen.stain(sun_x * radius * 0.1, sun_y * radius * 0.1, radius * 1.25, "#101c1c", 0.5)
    pen.fill(disc(0, 0, radius * 0.62), colours[0])
    for clump in clumps:
        if clump.out > 0.45:
            edge = OUTLINE if pen.ink else mix(colours[0], "#16211a", 0.6)
            pen.fill(_grown(clump, 0.028, sun_x * 0.012, sun_y * 0.012), edge)
    for clump in clumps:
        x, y, size, out, outline = clump
        light = 0.59 - (x * sun_x + y * sun_y) / radius * 0.2 - out * 0.16 + rng.off(0.08)
        if hypot(x + sun_x * 0.06, y + sun_y * 0.06) + size < radius * 0.95:
            pen.fill(outline.translated(sun_x * 0.06, sun_y * 0.06), colours[0], 0.45)
        edge, alpha = (OUTLINE, 1) if pen.ink else (colours[0], 0.85)
        pen.fill(_grown(clump, 0.004 if pen.ink else 0.012, sun_x * 0.008, sun_y * 0.008), edge, alpha)
        lit, shaded = (x - sun_x * size, y - sun_y * size), (x + sun_x * size, y + sun_y * size)
        pen.fade(outline, lit, shaded, shade(shades, light + 0.16), shade(shades, light - 0.3))
        pen.lift(outline, height * (0.6 + 0.26 * (1 - out * out)))
        _leaves(pen, rng.fork(), clump, shades, light)
        if situation.snowy:
            snow_cap(
                pen,
                _leafy(rng, (x - sun_x * size * 0.2, y - sun_y * size * 0.2), size * rng.uniform(0.35, 0.6)),
            )
        for _ in range(4 if fruit else 0):
            pen.solid(disc(*rng.within(size * 0.8, (x, y)), 0.026), fruit, None, 0.5, 0)


def _bough(
    rng: PropChance, angle: float, length: float, width: float
) -> tuple[list[Spot], list[tuple[Spot, Spot]]]:
    """Returns a feathered bough's outline, and the root and tip of each of its sprays."""
    stations = evenly(0.4 * length, length - 0.05, max(2, int(length * 0.6 / 0.06)))
    outline, sprays = [], []
    for side in SIDES:
        edge = [polar(angle + side * tau / 4, width)]
        for along in stations:
            root, reach = (
                polar(angle, along),
                width * min(1.5, 0.55 + (length - along) * 3) * rng.uniform(0.8, 1.15),
            )
            tip = polar(angle + side * rng.uniform(0.5, 0.8), reach, root)
            edge += [polar(angle + side * 0.9, reach * 0.35, root), tip]
            sprays.append((root, tip))
        outline += [*edge, polar(angle, length + 0.05)] if side < 0 else edge[::-1]
    return outline, sprays


def _snow_on_boughs(
    pen: Pen, rng: PropChance, boughs: list[tuple[float, float, float]], reach: float
) -> None:
    # Each bough has paths of its own, since Qt fills one path of many discs far more slowly.
    paths, (sun_x, sun_y) = [(merged(()), merged(())) for _each in boughs], pen.sun
    for (angle, length, width), (loads, tops) in zip(boughs, paths, strict=True):
        end = length * rng.uniform(0.72, 0.94)
        for along in evenly(0.3 * length, end, 4 + int(length * 15)) if rng.random() < 0.85 else ():
            x, y = polar(angle + rng.off(0.03) / (along + 0.1), along)
            size = width * rng.uniform(0.5, 0.98) * min(1, (1.04 - along / length) * 2.1) + 0.003
            loads.addEllipse(QRectF(x - size, y - size, 2 * size, 2 * size))
            size = max(0, size - 0.011)
            tops.addEllipse(QRectF(x - size - sun_x * 0.012, y - size - sun_y * 0.012, 2 * size, 2 * size))
    lit, shaded = (-sun_x * reach, -sun_y * reach), (sun_x * reach, sun_y * reach)
    for loads, _tops in paths:
        pen.fade(loads, lit, shaded, "#a4b8d6", "#748cb4")
    for _loads, tops in paths:
        pen.fade(tops, (0, 0), shaded, "#fdfefc", "#c0cee6")


def conifer(pen: Pen, rng: PropChance, radius: float, situation: PropSituation = USUAL) -> None:
    """Draws whorls of feathered boughs. On snow, each carries a ragged load of it."""
    tiers, (sun_x, sun_y), shades = (
        max(3, round(1.1 + radius * 2.2)),
        pen.sun,
        shades_of(_COLD_NEEDLES if situation.snowy else _NEEDLES),
    )
    for tier in range(tiers):
        part = 1 - tier / (tiers - 0.05)
        reach, light = radius * part, 0.44 if situation.snowy else 0.46 + 0.5 * (1 - part)
        lengths = [
            (angle, reach * rng.uniform(0.78, 1.06))
            for angle in spokes(int(6 + reach * (9 if situation.snowy else 13)), rng, 0.3)
        ]
        boughs = [(angle, length, min(0.17, length * 0.3)) for angle, length in lengths]
        detail = rng.fork()
        feathers = [_bough(rng, *bough) for bough in boughs]
        # Qt fills the parts one by one far more quickly than the whole, and all their paints are opaque.
        whorl = [disc(0, 0, reach * 0.5), *(closed(outline) for outline, _sprays in feathers)]
        if tier or situation.snowy:
            pen.stain(
                sun_x * reach * 0.15,
                sun_y * reach * 0.15,
                reach * 1.3,
                "#14264a" if situation.snowy else "#0c1c20",
                0.72 if situation.snowy else 0.95,
            )
        edge = OUTLINE if pen.ink else "#0e1a20"
        grown = QTransform(1 + 0.016 / reach, 0, 0, 1 + 0.016 / reach, sun_x * 0.01, sun_y * 0.01)
        for outline in whorl:
            pen.fill(grown.map(outline), edge)
        if pen.ink:
            pen.line(merged(whorl), OUTLINE, 1.4)
        lit, shaded = (-sun_x * reach, -sun_y * reach), (sun_x * reach, sun_y * reach)
        for outline in whorl:
            pen.fade(outline, lit, shaded, shade(shades, light - 0.1), shade(shades, light - 0.48))
            pen.lift(outline, radius * (0.8 + (0.22 if situation.snowy else 0.5) * (1 - part)))
        with StrokeBatch(pen) as strokes:
            for (angle, length, _width), (_outline, sprays) in zip(boughs, feathers, strict=True):
                facing = light + pen.facing(angle) * 0.2
                for root, tip in sprays if pen.fine and not pen.ink else ():
                    strokes.flick(root, tip, shade(shades, round((facing + detail.off(0.22)) * 7) / 7), 1.8)
                rib = OUTLINE if pen.ink else shade(shades, facing + 0.08)
                strokes.flick(polar(angle, length * 0.3), polar(angle, length), rib, 1.4)
        if situation.snowy and not pen.ink:
            _snow_on_boughs(pen, detail, boughs, reach)


def _branches(
    rng: PropChance, start: Spot, angle: float, length: float, forks: int
) -> Iterator[tuple[int, Spot, Spot]]:
    """Yields the ends of each branch, with how many forks still follow it."""
    end = polar(angle, length, start)
    yield forks, start, end
    for side in SIDES if forks else ():
        yield from _branches(
            rng, end, angle + side * rng.uniform(0.1, 0.8), length * rng.uniform(0.5, 0.9), forks - 1
        )


def bare_shrub(pen: Pen, rng: PropChance, radius: float, situation: PropSituation = USUAL) -> None:
    pen.stain(0, 0, radius * 1.1, "#46567c" if situation.snowy else "#2a2418", 0.5)
    twigs = [
        twig
        for angle in spokes(7 if pen.ink else 13, rng, 0.5)
        for twig in _branches(rng, rng.within(0.06), angle, radius * rng.uniform(0.17, 0.38), 3)
    ]
    for level in range(4):
        colour = OUTLINE if pen.ink else mix("#8a5a40", "#3a2a24", level / 3)
        pen.line(lines(ends for forks, *ends in twigs if forks == level), colour, 0.7 + level * 0.3)
    with StrokeBatch(pen) as strokes:
        for forks, _start, end in twigs:
            if not forks and rng.random() < 0.07:
                strokes.dot(*end, 0.018, "#b8362c")
    for _ in range(5 * situation.snowy):
        pen.fill(lump(rng, *rng.within(radius * 0.45), 0.05, 0.4), SNOW)


def dead_tree(pen: Pen, rng: PropChance, radius: float, situation: PropSituation = USUAL) -> None:
    limbs = [
        limb
        for angle in spokes(6, rng, 0.15)
        for limb in _branches(rng, rng.within(0.05), angle, radius * rng.uniform(0.24, 0.4), 4)
    ]
    weights = [(0.9, 1.6, 3, 5.5, 9.5)[level] * radius**0.6 for level in range(5)]
    levels = [lines(ends for forks, *ends in limbs if forks == level) for level in range(5)]
    for level, weight in zip(levels, weights, strict=True):
        pen.line(level, OUTLINE, weight + (0.4 if pen.ink and weight < 2 else 2))
    for level, weight in zip(levels, weights, strict=True):
        if weight >= 2 or not pen.ink:
            pen.line(level, "#6e5c4c", weight)
        lit = level.translated(-pen.sun[0] * weight / 320, -pen.sun[1] * weight / 320)
        pen.line(lit, SNOW if situation.snowy else "#a8967c", weight * 0.45, 0.85)
    with StrokeBatch(pen) as strokes:
        for _ in range(12):
            angle = rng.angle()
            strokes.flick(polar(angle, 0.03), polar(angle, radius * 0.2), OUTLINE, 1, 0.5)
    for forks, start, end in limbs:
        if forks > 1:
            pen.hang(_limb(start, end, weights[forks]), radius * 0.7)
    pen.lift(disc(0, 0, radius * 0.1), radius * 0.7)


def _limb(start: Spot, end: Spot, weight: float) -> list[Spot]:
    dx, dy = end[0] - start[0], end[1] - start[1]
    half = (weight + 2) / 160 / hypot(dx, dy)
    return [
        (x - side * dy * half, y + side * dx * half)
        for (x, y), side in ((start, -1), (end, -1), (end, 1), (start, 1))
    ]


def frond(
    pen: Pen, rng: PropChance, angle: float, length: float, width: float, colours: Ramp, light: float
) -> list[Spot]:
    """Draws a curved, toothed leaf from the origin, and returns its outline."""
    bend, teeth = rng.off(0.3), max(5, int(length / width * 2.4))
    rib = [polar(angle + bend * part**2, length * part) for part in evenly(0.08, 1, teeth + 1)]
    light += pen.facing(angle) * 0.14 + rng.off(0.06)
    halves = []
    for side in SIDES:
        half = []
        for index, spot in enumerate(rib[:-1]):
            reach = width * sin(0.35 + 2.6 * index / teeth)
            half += [
                polar(angle + side * 1.2, reach * 0.4, spot),
                polar(angle + bend + side * 0.95, reach * 1.25, spot),
            ]
        halves.append(half)
    outline = [*halves[0], rib[-1], *halves[1][::-1]]
    pen.solid(outline, ramp_colour(colours, light), None, 0, 0)
    shaded = halves[pen.facing(angle + tau / 4) < 0]
    pen.fill([*shaded, *rib[::-1]], colours[0], 0.25)
    pen.line([*outline, outline[0]], colours[0], 0.9)
    pen.line(rib, colours[0] if pen.ink else ramp_colour(colours, light + 0.3), 0.8)
    return outline


def palm(pen: Pen, rng: PropChance, radius: float) -> None:
    for count, part, light in ((9, 1, 0.5), (6, 0.66, 0.7)):
        for angle in spokes(count, rng):
            outline = frond(pen, rng, angle, radius * part * rng.uniform(0.85, 1), radius * 0.17, LEAF, light)
            pen.hang(outline, radius * 1.1)
    for angle in spokes(3, rng):
        pen.dome(disc(*polar(angle, radius * 0.06), radius * 0.06), "#7a5a34", radius * 1.1, 1)


def bamboo(pen: Pen, rng: PropChance, radius: float) -> None:
    """Draws canes that lean outwards, with sprays of narrow leaves above them."""
    shades = shades_of(("#16301e", "#2e5c34", "#5c9040", "#9cc058", "#dce890"))
    pen.stain(0, 0, radius * 1.05, "#14281a", 0.9)
    pen.fill(_leafy(rng, (0, 0), radius * 0.5), shades[1])
    for angle in spokes(int(5 + radius * 7), rng, 0.4):
        root, tip = rng.within(radius * 0.3), polar(angle, radius * rng.uniform(0.85, 1))
        pole(pen, [root, tip], 0.055, "#a4b858")
        for part in evenly(0.3, 0.94, 2 + int(radius * 3)):
            node = between(root, tip, part)
            pen.line([polar(angle + side * tau / 4, 0.035, node) for side in SIDES], OUTLINE, 1.1)
    for reach, light in ((0.72, 0.36), (0.5, 0.56), (0.28, 0.76)):
        leaves = []
        for angle in spokes(int(4 + radius * radius * reach * 24), rng, 0.5):
            hub = polar(angle, radius * (reach - 0.34 * rng.random()))
            fan = [angle + rng.off(0.2) + turn * 0.55 for turn in range(-2, 3)]
            leaves += [(hub, polar(heading, rng.uniform(0.2, 0.32), hub)) for heading in fan]
        with StrokeBatch(pen) as strokes:
            for root, tip in leaves:
                strokes.flick(root, between(root, tip, 1.08), OUTLINE, 6.2, 0.85)
        with StrokeBatch(pen) as strokes:
            for root, tip in leaves:
                lit = light - (root[0] * pen.sun[0] + root[1] * pen.sun[1]) / radius * 0.2 + rng.off(0.12)
                strokes.flick(root, tip, WHITE if pen.ink else shade(shades, lit), 4.4)
        for root, tip in leaves[::2]:
            pen.lift(flick_outline(root, tip, 7), radius * (1.2 - reach * 0.6))
