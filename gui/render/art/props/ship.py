"""Draws the fittings of ships and docks. A ship's bow is to the east."""

from itertools import pairwise
from math import degrees, sin, tau

import shapely

from masume.core.model.grid import Spot
from masume.gui.render.art.built.woodwork import HEMP, OAK, PINE, WALNUT, rope
from masume.gui.render.art.colours import OUTLINE, WARM, tone, vary
from masume.gui.render.art.pen import Pen
from masume.gui.render.art.props.clutter import ball, fish
from masume.gui.render.art.props.materials import (
    BRASS,
    IRON,
    LINEN,
    beam,
    board,
    frame,
    nails,
    pole,
    post,
)
from masume.gui.render.art.props.outlines import (
    SIDES,
    band,
    corners_of_rect,
    disc,
    evenly,
    lines,
    rect,
    regular,
    ring,
    spaced,
    spline,
    symmetric,
)
from masume.gui.render.art.props.stores import GREENS, barrel, crate, sack
from masume.gui.render.art.props.variation import PropChance, put
from masume.gui.render.art.shapes import between, polar, spokes

_SAIL, _SPAR, _PAINT, _GUNMETAL = "#f2e6c8", "#7e5232", "#8e3a2a", "#474a54"
_HOLD = "#0c0806"


def _shrouds(pen: Pen, rng: PropChance, reach: float, rake: float) -> None:
    for side in SIDES:
        feet, head = [(x, side * reach) for x in evenly(-rake, -0.05, 4)], (0, side * 0.15)
        rack = side * (reach - 0.4)
        beam(pen, rng, (-rake, rack), (-0.1, rack), 0.1, OAK, 0.3, 1.1)
        for x in evenly(0.1 - rake, -0.2, 6):
            pen.solid(disc(x, rack, 0.028), LINEN, None, 0.8, 0)
        beam(pen, rng, (-rake - 0.15, side * reach), (0.1, side * reach), 0.16, WALNUT)
        ratlines = [
            [between(foot, head, part) for foot in (feet[0], feet[-1])] for part in evenly(0.12, 0.72, 8)
        ]
        for runs, weight in ((ratlines, 0.6), ([[foot, head] for foot in feet], 1.2)):
            pen.line(lines(runs), OUTLINE, weight + (0 if pen.ink else 1.4))
            if not pen.ink:
                pen.line(lines(runs), "#9a8458", weight)
        for foot in feet:
            pen.solid(disc(*foot, 0.055), OAK, None, 1.1, 0)


def _yard(pen: Pen, rng: PropChance, span: float, height: float) -> None:
    """Draws a yard with its sail furled."""
    ties = evenly(0.25 - span, span - 0.25, max(3, round(span * 2.4)))
    for start, end in pairwise(ties):
        middle = (start + end) / 2
        fat = rng.uniform(0.3, 0.4) * (1 - 0.4 * abs(middle) / span)
        neck = 0.3 + fat * 0.45
        bunch = spline(
            [(0.2, start), (neck, start), (0.3 + fat, middle), (neck, end), (0.2, end), (0.14, middle)], True
        )
        pen.dome(bunch, _SAIL)
        pen.hang([(x + 0.05 * (x > 0.25), y) for x, y in bunch], height)
        for part in (0.35, 0.6):
            x = 0.3 + fat * part * 0.4
            pen.flick((x, start + 0.03), (x, end - 0.03), "#584a38", 1.3, 0.55, -fat * part * 1.3)
    spar = [(0.22, -span), (0.17, 0), (0.22, span), (0.29, span), (0.33, 0), (0.29, -span)]
    pen.solid(spar, _SPAR, None, 1.5)
    pen.hang(spar, height)
    for y in ties:
        rope(pen, [(0.15, y), (0.46, y)], 1.6)


def mast(pen: Pen, rng: PropChance, width: float, depth: float, nest: bool = False) -> None:
    span, height = depth / 2, min(3.2, depth * 0.45)
    _shrouds(pen, rng, span * (0.75 if nest else 0.84), width / 2 - 0.15)
    with pen.at(angle=9):
        pen.solid(regular(8, 0.4), WALNUT, 0.1)
        _yard(pen, rng, span - 0.05, height * 0.62)
        if nest:
            board(pen, rng, disc(0, 0, 0.52), OAK, None, 0.15)
            pen.solid(ring(0.56, 0.47), WALNUT, None, 1.4, 0.02)
            pen.hang(disc(0, 0, 0.57), height * 0.85)
        post(pen, rng, 0.21, PINE, height)
        pen.line(disc(0, 0, 0.2), IRON, 2.2)
        pen.dome(disc(0, 0, 0.08), BRASS)


def bowsprit(pen: Pen, rng: PropChance) -> None:
    spar = [(-1.45, -0.12), (1.7, -0.05), (1.7, 0.05), (-1.45, 0.12)]
    for side in SIDES:
        rope(pen, [(1.45, 0), (-1.7, side * 1.28)], 1.2)
    board(pen, rng, spar, OAK, None, 0.3, 1.6, 0.04)
    jib = spline(
        rng.shaken(
            [(-0.65, 0.03), (-0.25, 0.27), (0.25, 0.17), (0.75, 0.2), (1.4, 0.04), (0.35, 0.02)], 0.015
        ),
        True,
    )
    pen.dome(jib, _SAIL)
    pen.flick((-0.45, 0.1), (1.05, 0.08), "#584a38", 1.2, 0.6, 0.02)
    for outline in (spar, jib):
        pen.hang(outline, 1.2)
    for x, y in ((-0.5, 0.17), (0.25, 0.18), (1.05, 0.13), (-0.95, 0.11), (-0.89, 0.11), (-0.83, 0.11)):
        rope(pen, [(x, -0.1), (x, y)], 1.8)


def ship_wheel(pen: Pen, rng: PropChance) -> None:
    board(pen, rng, rect(0.42, 0.26, 0.08), WALNUT, 0.3)
    for y in evenly(-0.55, 0.55, 7):
        pen.solid(rect(0.05, 0.13, -0.15, y, 0.02), PINE, 0.45, 1, 0)
    pen.dome(rect(0.12, 0.92, -0.15, 0, 0.05), vary(OAK, rng), 0.5, 1.5)
    nails(pen, [(-0.15, y) for y in (-0.37, -0.19, 0.19, 0.37)], 0.022, BRASS)
    pen.dome(disc(-0.15, 0, 0.075), BRASS)


def capstan(pen: Pen, rng: PropChance) -> None:
    board(pen, rng, disc(0, 0, 0.41), WALNUT, 0.06)
    for angle in spokes(6, rng, 0):
        beam(pen, rng, (0, 0), polar(angle, 0.72), 0.06, PINE, None, 1.2)
        pen.hang(band([(0, 0), polar(angle, 0.72)], 0.075, blunt=True), 0.4)
    pen.solid(disc(0, 0, 0.26), _PAINT, 0.45, 1.8, 0.04)
    pen.line(disc(0, 0, 0.2), BRASS, 1.8)
    pen.dome(disc(0, 0, 0.08), BRASS)


def cannon(pen: Pen, rng: PropChance) -> None:
    """Draws a gun that points south."""
    with pen.at(0, -0.05):
        for y in (-0.3, 0.12):
            pen.solid(rect(0.52, 0.2, 0, y, 0.03), WALNUT, 0.12, 1.2)
        with pen.at(angle=90):
            board(pen, rng, rect(0.66, 0.36, -0.1), vary(_PAINT, rng), 0.18, 0.12)
        for side in SIDES:
            rope(pen, spline([(0, -0.44), (side * 0.3, -0.36), (side * 0.4, 0.05), (side * 0.41, 0.4)]), 1.5)
        ball(pen, 0, -0.49, 0.04, _GUNMETAL, 1.3)
        pen.dome(symmetric([(0, -0.465), (0.07, -0.44), (0.115, -0.36), (0.07, 0.62)]), _GUNMETAL, 0.32, 1.5)
        for y, girth in ((-0.25, 0.25), (0.1, 0.21), (0.6, 0.19)):
            pen.solid(rect(girth, 0.045, 0, y), "#686c76", None, 0.9, 0.01)
        pen.flick((-pen.sun[0] * 0.045, -0.35), (-pen.sun[0] * 0.03, 0.56), "#d8dee6", 2, 0.6)


def cannonballs(pen: Pen, rng: PropChance) -> None:
    spots = [(-0.12, 0.08), (0, 0.08), (0.12, 0.08), (-0.06, -0.03), (0.06, -0.03), (0.16, -0.06), (0, 0.03)]
    for x, y in rng.shaken(spots, 0.008):
        ball(pen, x, y, 0.058, "#565a66", 1)
        pen.lift(disc(x, y, 0.058), 0.1)


def hatch(pen: Pen, rng: PropChance, width: float, depth: float) -> None:
    pen.solid(rect(width - 0.1, depth - 0.1), OUTLINE, 0.12, 0, 0)
    for x in spaced(width - 0.3, 0.17):
        pen.solid(rect(0.075, depth - 0.2, x), vary(OAK, rng), None, 0.7, 0)
    for y in spaced(depth - 0.3, 0.17):
        beam(pen, rng, (0.1 - width / 2, y), (width / 2 - 0.1, y), 0.075, PINE, None, 0.7)
    frame(pen, rng, width, depth, 0.14, _SPAR, 0.16)


def open_hatch(pen: Pen, rng: PropChance, width: float, depth: float) -> None:
    hold = rect(width - 0.2, depth - 0.2)
    pen.fill(hold, OUTLINE if pen.ink else _HOLD)
    with pen.clip(hold):
        goods = (barrel, sack, barrel, crate)
        spots = [(x, y) for x in spaced(width - 0.25, 0.62) for y in spaced(depth - 0.25, 0.62)]
        for index, spot in enumerate(rng.shaken(spots, 0.05)):
            put(pen, rng, goods[index % 4], *spot, rng.off(14), rng.uniform(0.8, 0.95), -1)
        corner = -pen.sun[0] * width / 2, -pen.sun[1] * depth / 2
        pen.fade(hold, corner, (-corner[0], -corner[1]), _HOLD, _HOLD, 0.74, 0.24)
        for weight in () if pen.ink else (14, 26):
            pen.line(hold, _HOLD, weight, 0.4)
    frame(pen, rng, width, depth, 0.14, _SPAR, 0.16)


def wooden_steps(pen: Pen, rng: PropChance, width: float, depth: float) -> None:
    """Draws steps that climb to the north."""
    treads = spaced(depth, 0.2)[::-1]
    for index, y in enumerate(treads):
        climbed = (index + 1) / len(treads)
        colour = tone(PINE, -0.38 + 0.46 * climbed)
        beam(
            pen, rng, (0.04 - width / 2, y), (width / 2 - 0.04, y), depth / len(treads), colour, 0.6 * climbed
        )
    for side in SIDES:
        x = side * (width / 2 - 0.035)
        beam(pen, rng, (x, -depth / 2), (x, depth / 2), 0.07)


def _oar(pen: Pen, rng: PropChance) -> None:
    side = [(-0.85, 0.022), (0.45, 0.022), (0.6, 0.06), (1, 0.07)]
    pen.solid([*side, *((x, -y) for x, y in side[::-1])], vary("#d8b884", rng), 0.32, 1.1, 0.01)


def rowing_boat(pen: Pen, rng: PropChance) -> None:
    side = spline([(-1.35, 0.36), (-0.4, 0.58), (0.6, 0.49), (1.13, 0.21), (1.35, 0)])
    hull = [*side, *((x, -y) for x, y in side[-2::-1])]
    pen.solid(hull, "#7e5c3c", 0.1, 2.2, 0)
    for part in evenly(0.85, 0.15, 5):
        strake = [(x * (0.85 + part * 0.15), y * part) for x, y in hull]
        pen.solid(strake, vary(tone(OAK, 0.05 - 0.35 * part), rng), None, 0.6, 0)
    with pen.clip(hull):
        for x in evenly(-1.1, 1, 8):
            pen.line(spline([(x + 0.03, -0.6), (x, 0), (x + 0.03, 0.6)]), WALNUT, 1 if pen.ink else 3.4)
        for x, wide, half in ((-1.17, 0.34, 0.4), (-0.3, 0.24, 0.56), (0.5, 0.22, 0.48)):
            beam(pen, rng, (x, -half), (x, half), wide, PINE, 0.25, 1.2)
    outer = shapely.Polygon(hull)
    pen.solid(outer - outer.buffer(-0.085), rng.in_turn("#a8503a", "#3e6a78", OAK), 0.35, 1.3, 0.02)
    for way in SIDES:
        put(pen, rng, _oar, -0.1, way * 0.24, 180 + way * 7 + rng.off(4))


def anchor(pen: Pen, rng: PropChance) -> None:
    arms = shapely.LineString(spline([(0.28, -0.44), (0.54, -0.28), (0.65, 0), (0.54, 0.28), (0.28, 0.44)]))
    flukes = [
        shapely.Polygon([(0.13, side * 0.51), (0.41, side * 0.49), (0.32, side * 0.29)]) for side in SIDES
    ]
    shank, eye = (
        shapely.LineString([(-0.52, 0), (0.68, 0)]),
        shapely.Point(-0.6, 0).buffer(0.085, quad_segs=4).exterior,
    )
    iron = shapely.union_all([arms.buffer(0.043), shank.buffer(0.043), eye.buffer(0.025), *flukes])
    pen.solid(iron, vary("#5c606a", rng), 0.12, 1.4, 0.02)
    beam(pen, rng, (-0.38, -0.37), (-0.38, 0.37), 0.1, WALNUT, 0.16)


def rope_coil(pen: Pen, rng: PropChance) -> None:
    with pen.at(angle=degrees(rng.angle())):
        laps, stray = 3.3 + rng.off(0.5), rng.off(0.14)
        turns = [polar((3.3 - laps * (1 - part)) * tau, 0.07 + 0.2 * part) for part in evenly(0, 1, 80)]
        end = (-0.4 + stray, 0.38 + rng.off(0.08)) if stray > 0 else (-0.38 + stray, -0.2 + rng.off(0.1))
        tail = spline(
            [turns[-1], (-0.26, 0.24 + stray / 2), (-0.42 + rng.off(0.05), 0.14 + 1.5 * stray), end]
        )
        pen.solid(ring(0.26, 0.05), "#4a3826", 0.14, 2, 0)
        rope(pen, [*turns, *tail[1:]], 3.8, "#e0c890")


def net(pen: Pen, rng: PropChance) -> None:
    corners = [
        (-0.8, -0.35),
        (-0.3, -0.28),
        (0.1, -0.48),
        (0.45, -0.25),
        (0.82, -0.2),
        (0.55, 0.1),
        (0.6, 0.45),
        (0.05, 0.3),
        (-0.5, 0.45),
        (-0.55, 0.05),
    ]
    edge = spline(rng.shaken(corners, 0.04), True)

    def sagged(x: float, y: float) -> Spot:
        return x + 0.045 * sin(y * 11 + x * 4), y + 0.045 * sin(x * 9 - y * 3)

    pen.fill(edge, "#2e3428", 0.35)
    with pen.clip(edge):
        starts = evenly(-1.4, 1.4, 22 if pen.ink else 33)
        mesh = ([sagged(x + side * y, y) for y in evenly(-0.55, 0.55, 10)] for x in starts for side in SIDES)
        pen.line(lines(mesh), OUTLINE if pen.ink else "#cfc49a", 0.6 if pen.ink else 0.9, 0.85)
    for spot in edge[::12]:
        pen.flick(spot, rng.within(0.15), "#2e3428", 4, 0.38, 0.15)
    rope(pen, edge, 1.5)
    pen.lift(edge, 0.03)
    for spot in edge[:-1:6]:
        ball(pen, *spot, 0.048, "#c87a3a", 1)


def loose_fish(pen: Pen, rng: PropChance) -> None:
    put(pen, rng, fish, -0.12, 0.03, 40 + rng.off(25), 1.15)
    put(pen, rng, fish, 0.15, 0, 100 + rng.off(25), 1.15)


def bollard(pen: Pen, rng: PropChance) -> None:
    pen.solid(rect(0.36, 0.36, radius=0.06), vary("#5c5d64", rng), 0.06)
    nails(pen, corners_of_rect(0.26, 0.26), 0.016)
    pen.dome(disc(0, 0, 0.13), IRON, 0.35, 1.5)
    pen.dot(-0.055 * pen.sun[0], -0.055 * pen.sun[1], 0.025, WARM, 0.5)


def crane(pen: Pen, rng: PropChance) -> None:
    """Draws a crane that turns about the origin, with its load to the south."""
    for angle in (tau / 8, tau * 3 / 8):
        beam(pen, rng, polar(angle, -0.75), polar(angle, 0.75), 0.17, WALNUT, 0.15)
    board(pen, rng, disc(0, 0, 0.48), OAK, 0.3, 0.16)
    pen.line(disc(0, 0, 0.43), IRON, 2.5)
    with pen.at(0, 2.15, 24 + rng.off(15)):
        put(pen, rng, crate, z=-1, side=0.66, holds=rng.in_turn(GREENS, ""))
        for side in SIDES:
            rope(pen, [(-0.32, side * 0.32), (0.32, -side * 0.32)], 2)
        pen.hang(rect(0.7, 0.7), 1.1)
    for side in SIDES:
        jib = [(side * 0.25, -0.6), (side * 0.05, 2.15)]
        beam(pen, rng, jib[0], jib[1], 0.11, "#8a6038")
        pen.hang(band(jib, 0.13, blunt=True), 1.1)
    for y in (-0.5, 0.6, 1.2):
        beam(pen, rng, (y * 0.07 - 0.24, y), (0.24 - y * 0.07, y), 0.09, OAK)
    pen.dome(rect(0.36, 0.3, radius=0.04), HEMP, 0.7)
    pen.line(lines([(x, -0.14), (x + 0.02, 0.14)] for x in evenly(-0.14, 0.12, 7)), OUTLINE, 0.7, 0.5)
    rope(pen, [(0, 0), (0, 2.1)], 2.4)
    pole(pen, [(0, 2.08), (0, 2.22)], 0.09, IRON)
