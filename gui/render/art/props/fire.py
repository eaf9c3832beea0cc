"""Draws flames, and the hearths, fires and lamps that hold them."""

from itertools import pairwise
from math import degrees, tau

import shapely

from masume.gui.render.art.built.stonework import MORTAR
from masume.gui.render.art.built.woodwork import PINE, WALNUT
from masume.gui.render.art.colours import OUTLINE, WHITE, ramp_colour, vary
from masume.gui.render.art.pen import Pen
from masume.gui.render.art.props.materials import (
    BRASS,
    CLAY,
    DARKNESS,
    IRON,
    LINEN,
    SOOT,
    STEEL,
    STONE,
    dressed_stone,
    log,
    masonry,
    nails,
    pole,
    stone_between,
    stone_ring,
)
from masume.gui.render.art.props.outlines import (
    SIDES,
    StrokeBatch,
    chipped,
    disc,
    lump,
    rect,
    regular,
    ring,
    spaced,
    spline,
)
from masume.gui.render.art.props.rocks import faceted_stone
from masume.gui.render.art.props.variation import USUAL, PropChance, PropSituation, put
from masume.gui.render.art.shapes import polar, spokes

_TONGUES = ((1, "#e2481a"), (0.8, "#fb8c24"), (0.56, "#ffce4e"), (0.3, "#fff6cc"))
_EMBERS = ("#2a1c1a", "#7e2414", "#f0501a", "#ffc850")
_SOOTY_ROCK = ("#2a2630", "#4a4248", "#6e6462", "#948882", "#b8aca0")
_HEARTHSTONE = "#8a7e6e"
_JOINTS = (0.1, 0.19, 0.28, 0.37, 0.46, 0.55, 0.63, 0.72, 0.81, 0.9)


def flames(pen: Pen, rng: PropChance, radius: float, height: float = 0.05) -> None:
    if pen.ink:
        for part in (1, 0.5):
            angles = spokes(14, rng, 0.2)
            star = [
                polar(angle, radius * part * (0.45, 0.95)[index % 2]) for index, angle in enumerate(angles)
            ]
            pen.solid(star, WHITE, None, 1.1)
        return
    pen.stain(0, 0, radius * 1.2, "#f0501a", 0.35)
    with StrokeBatch(pen) as strokes:
        for part, colour in _TONGUES:
            for angle in spokes(11, rng, 0.9):
                root, tip = (
                    polar(angle, -radius * part * 0.3),
                    polar(angle, radius * part * rng.uniform(0.6, 1.05)),
                )
                strokes.flick(root, tip, colour, radius * part * 32, 0.85, rng.uniform(-0.12, 0.32))
        for _ in range(int(radius * 70)):
            strokes.dot(
                *rng.within(radius * 1.15), rng.uniform(0.006, 0.014), rng.choice(("#ff7a24", "#ffc850"))
            )
    pen.stain(0, 0, radius * 1.6, "#ffb040", 0.24)
    pen.lift(disc(0, 0, radius * 0.8), height, glow=True)
    pen.light(0, 0, 2, min(0.3, radius), height=height + 0.6)


def log_fire(pen: Pen, rng: PropChance, radius: float, lit: bool) -> None:
    pen.stain(0, 0, radius * 1.9, SOOT, 0.95)
    pen.stain(0, 0, radius * 1.35, "#f0501a" if lit else "#8e8a86", 0.9)
    for angle in spokes(5, rng):
        x, y = polar(angle, radius * 0.6)
        put(
            pen,
            rng,
            log,
            x,
            y,
            degrees(angle) + rng.off(25),
            width=radius * 1.2,
            depth=0.1,
            colour="#33221c",
        )
    if lit:
        flames(pen, rng.fork(), radius)


def coals(pen: Pen, rng: PropChance, radius: float, height: float, lit: bool) -> None:
    pen.fill(disc(0, 0, radius), "#d2401a" if lit else "#4a4644")
    for index in range(int(radius * radius * 330), -1, -1):
        away = 0.053 * index**0.5
        heat = (1 - away / radius) * rng.random() * 1.5 * lit
        coal = lump(rng, *polar(index * 2.4, away * 0.9), 0.04, 0.3, 5)
        pen.solid(coal, ramp_colour(_EMBERS, heat), None, 0.5 * pen.ink, 0)
    pen.lift(disc(0, 0, radius), height, glow=lit)


def wick(pen: Pen, rng: PropChance, height: float, lit: bool) -> None:
    """Draws the top of a candle."""
    pen.solid(lump(rng, 0, 0, 0.036, 0.2, 6), LINEN, None, 0.6, 0)
    if lit and not pen.ink:
        pen.stain(0, 0, 0.17, "#ffe08a", 0.6)
        pen.dot(0, 0, 0.018, WHITE)
        pen.lift(disc(0, 0, 0.04), height, glow=True)
    else:
        pen.dot(0, 0, 0.01, OUTLINE)


def candle(pen: Pen, rng: PropChance, situation: PropSituation = USUAL) -> None:
    pen.solid(disc(*polar(rng.angle(), 0.08), 0.025), BRASS, None, 0.9, 0)
    pen.solid(disc(0, 0, 0.07), BRASS, 0.03, 1.1, 0.015)
    wick(pen, rng, 0.08, situation.lit)
    if situation.lit:
        pen.light(0, 0, 1.8, 0.52, "#ffac62", 0.55)


def lantern(pen: Pen, rng: PropChance, situation: PropSituation) -> None:
    with pen.at(angle=rng.off(25)):
        glass = rect(0.22, 0.22, radius=0.03)
        if situation.lit:
            pen.stain(0, 0, 0.36, "#ffd070", 0.5)
            pen.light(0, 0, 1.6, 0.25, "#ffa646", 0.9)
        pen.solid(glass, "#ffd878" if situation.lit else "#8c9490", None, 1.6, 0)
        pen.lift(glass, 0.6, glow=situation.lit)
        pen.stain(0, 0, 0.13, WHITE, 0.9 * situation.lit)
        pen.dome(rect(0.1, 0.1, radius=0.015), "#9a7030", None, 1)


def candelabra(pen: Pen, rng: PropChance, situation: PropSituation) -> None:
    arms = list(spokes(rng.in_turn(5, 6, 4), rng, 0))
    pen.dome(disc(0, 0, 0.13), IRON, 0.1)
    pole(pen, [*regular(20, 0.21), regular(20, 0.21)[0]], 0.022, BRASS)
    for angle in arms:
        pole(pen, [(0, 0), polar(angle, 0.21)], 0.022, BRASS, 0.6)
    for spot in [*(polar(angle, 0.22) for angle in arms), (0, 0)]:
        with pen.at(*spot):
            pen.solid(disc(0, 0, 0.06), BRASS, 0.6, 1, 0)
            wick(pen, rng, 0.65, situation.lit)


def torch(pen: Pen, rng: PropChance, situation: PropSituation) -> None:
    pen.solid(rect(0.22, 0.06, 0, -0.21, 0.015), IRON, 0.6, 1.2, 0.012)
    pen.dome([(-0.028, -0.2), (0.028, -0.2), (0.05, 0.06), (-0.05, 0.06)], WALNUT, 0.6, 1.2)
    pen.solid(rect(0.12, 0.04, 0, -0.1), STEEL, None, 0.9, 0)
    pen.dome(lump(rng, 0, 0.08, 0.075, 0.1), "#33221c", 0.65)
    if situation.lit:
        put(pen, rng, flames, 0, 0.09, radius=0.16, height=0.7)


def brazier(pen: Pen, rng: PropChance, situation: PropSituation) -> None:
    metal = rng.in_turn(IRON, "#8a6a38")
    for angle in spokes(3, rng, 0):
        pole(pen, [(0, 0), polar(angle, 0.35)], 0.06, metal, 0.2)
    pen.dome(disc(0, 0, 0.3), metal, 0.45, 1.8)
    nails(pen, regular(12, 0.268), 0.011, BRASS)
    coals(pen, rng, 0.225, 0.45, situation.lit)
    pen.line(disc(0, 0, 0.23), OUTLINE, 1.2)
    if situation.lit:
        flames(pen, rng, 0.2, 0.5)


def stewpot(pen: Pen, rng: PropChance, radius: float = 0.23, brew: str = "#b87a2e") -> None:
    pen.dome(disc(0, 0, radius), IRON, radius * 1.3, 1.7)
    pen.line(disc(0, 0, radius * 0.82), STEEL, 1.4)
    pen.solid(disc(0, 0, radius * 0.74), brew, None, 1, 0)
    pen.stain(0, 0, radius * 0.7, "#fff0b0", 0.4)
    for _ in range(10):
        bubble = disc(*rng.within(radius * 0.56), radius * rng.uniform(0.05, 0.11))
        pen.solid(bubble, vary(brew, rng, 0.5), None, 0.4, 0)


def cauldron(pen: Pen, rng: PropChance) -> None:
    for angle in spokes(3, rng, 0):
        pen.dome(disc(*polar(angle, 0.35), 0.06), IRON, 0.1)
    for side in SIDES:
        pole(pen, spline([(side * 0.33, -0.1), (side * 0.42, 0), (side * 0.33, 0.1)]), 0.025, STEEL)
    stewpot(pen, rng, 0.35, rng.in_turn("#6ea440", "#b87a2e", "#8a54a8"))
    pole(pen, [(0.08, 0.04), (0.3, -0.3)], 0.035, PINE)


def _chimney_breast(pen: Pen, rng: PropChance, half: float, lit: bool) -> None:
    """Draws the arch of stones round a fire. They are thin at the back, where they bond into the wall."""
    inner, outer = (
        shapely.LineString(spline([*side, (0, back), *((-x, y) for x, y in reversed(side))]))
        for side, back in (
            ([(0.38 - half, 0.02), (0.41 - half, -0.38), (0.68 - half, -0.57)], -0.61),
            ([(-half, 0.02), (0.03 - half, -0.55), (0.3 - half, -0.9)], -0.92),
        )
    )
    whole = shapely.Polygon([*outer.coords, *inner.coords[::-1]]) & shapely.box(-half - 1, -0.74, half + 1, 1)
    pen.solid(whole, MORTAR, 0.76, 3.4, 0)
    joints = [0, *(part + rng.off(0.01) for part in _JOINTS), 1]
    for start, end in pairwise(joints):
        stone = stone_between(rng, (outer, inner), start + 0.003, end - 0.003, top=-0.735)
        dressed_stone(pen, rng, stone, vary("#90887e", rng, 0.12), 0.8)
    with pen.clip(whole):
        pen.stain(0, -0.2, half * 0.98, "#ffb868" if lit else SOOT, 0.42)


def _fireplace(pen: Pen, rng: PropChance, width: float, pot: bool, lit: bool) -> None:
    for x in spaced(width, width / 5):
        for y in (-0.48, -0.08, 0.32) if abs(x) < width / 3 else (-0.08, 0.32):
            pen.solid(chipped(rng, width / 5, 0.4, x, y), vary("#847a6e", rng, 0.12), 0.04, 1.2, 0.022)
    half = width / 2 - 0.2
    with pen.clip(rect(width - 0.2, 1.2, 0, -0.1)):
        pen.stain(0, -0.35, 0.95, SOOT, 0.85)
    _chimney_breast(pen, rng, width / 2, lit)
    put(pen, rng, log_fire, -0.1 * pot, -0.2, radius=0.3 if pot else 0.38, lit=lit)
    if pot:
        put(pen, rng, stewpot, 0.13, -0.17)
        pen.line([(0.1 - half, -0.17), (half - 0.1, -0.17)], OUTLINE, 2.4)


def hearth(pen: Pen, rng: PropChance, situation: PropSituation) -> None:
    _fireplace(pen, rng, 2.2, False, situation.lit)


def cooking_hearth(pen: Pen, rng: PropChance, situation: PropSituation) -> None:
    _fireplace(pen, rng, 1.9, True, situation.lit)


def oven(pen: Pen, rng: PropChance) -> None:
    dressed_stone(pen, rng, chipped(rng, 0.9, 0.5, 0, 0.48), _HEARTHSTONE, 0.25, 1.6)
    pen.stain(0, 0.52, 0.3, "#f0701a", 0.9)
    pen.light(0, 0.7, 1.3, 0.5)
    with pen.at(0, -0.08):
        pen.solid(disc(0, 0, 0.66), "#5c4034", 0.5, 2.4, 0)
        for outer, count, height in ((0.65, 15, 0.55), (0.48, 11, 0.7), (0.31, 7, 0.8)):
            stone_ring(pen, rng, outer, outer - 0.17, CLAY, height, count)
        pen.bevel(disc(0, 0, 0.65), 0.16, 0.14, 0.2)
        pen.stain(0, 0, 0.4, SOOT, 0.7)
        pen.solid(disc(0, 0, 0.12), DARKNESS, None, 1.4, 0)
    masonry(pen, rng, [(-0.36, 0.47), (0.36, 0.47)], 0.16, STONE, 0.6, 0.2)


def _thaw(pen: Pen, rng: PropChance) -> None:
    """Draws trodden snow, and the bare earth where a fire has melted it."""
    pen.stain(0, 0, 1.45, "#8494b8", 0.42)
    reaches = [(angle, 0.74 + rng.off(0.16)) for angle in spokes(13, rng)]
    edge = spline([polar(angle, reach) for angle, reach in reaches], True)
    for grown, alpha in ((1.14, 0.1), (1.04, 0.3), (1, 0.5), (0.95, 0.6)):
        pen.fill(rng.shaken([(x * grown, y * grown) for x, y in edge], 0.03), "#74665a", alpha)
    for _ in range(60):
        pen.stain(*rng.within(0.62), rng.uniform(0.05, 0.14), rng.choice(("#3e342e", "#94846e")), 0.5)
    for _ in range(34):
        angle = rng.angle()
        with pen.at(*polar(angle, rng.uniform(0.88, 1.2)), degrees(angle) + 90 + rng.off(30)):
            pen.fill(disc(0.012, 0.012, 0.06, 0.028), WHITE, 0.5)
            pen.fill(disc(0, 0, 0.06, 0.028), "#4e5470", rng.uniform(0.25, 0.5))


def campfire(pen: Pen, rng: PropChance, situation: PropSituation) -> None:
    if situation.snowy:
        _thaw(pen, rng)
        pen.stain(0, 0, 1.45, "#ffb040", 0.2 * situation.lit)
    log_fire(pen, rng, 0.29, situation.lit)
    for angle in spokes(11, rng, 0.1):
        put(
            pen, rng, faceted_stone, *polar(angle, 0.41), radius=rng.uniform(0.095, 0.13), colours=_SOOTY_ROCK
        )


def forge(pen: Pen, rng: PropChance, situation: PropSituation) -> None:
    with pen.at(0.66, 0):
        pole(pen, [(-0.4, 0), (0, 0)], 0.06, IRON, 0.3)
        for size, colour in ((1, "#4a3026"), (0.78, PINE)):
            with pen.at(scale=size):
                bellows = spline(
                    [(-0.25, 0), (-0.05, -0.2), (0.18, -0.26), (0.27, 0), (0.18, 0.26), (-0.05, 0.2)], True
                )
                pen.solid(bellows, colour, 0.35)
        pole(pen, [(0.05, 0), (0.27, 0)], 0.05, WALNUT)
    with pen.at(-0.33, 0):
        pen.solid(rect(1.1, 1.1), "#2a2220", 0.4, 1.4, 0)
        coals(pen, rng, 0.35, 0.42, situation.lit)
        if situation.lit:
            flames(pen, rng.fork(), 0.17, 0.45)
        for turn in range(4):
            with pen.at(angle=turn * 90):
                masonry(pen, rng, [(-0.59, -0.47), (0.35, -0.47)], 0.24, _HEARTHSTONE, 0.5, 0.32)
        for side in SIDES:
            pole(pen, [(0.05 - side * 0.02, 0.12), (0.25 + side * 0.05, 0.58)], 0.02, STEEL)


def paper_lantern(pen: Pen, rng: PropChance, situation: PropSituation) -> None:
    paper = rng.in_turn("#f8e8bc", "#e8583c")
    pen.stain(0, 0, 0.4, "#ffd070", 0.4 * situation.lit)
    pen.solid(disc(0, 0, 0.19), paper, None, 1.5, 0)
    pen.stain(0, 0, 0.19, "#fff6cc", 0.9 * situation.lit)
    with StrokeBatch(pen) as strokes:
        for rib in range(12):
            strokes.flick(polar(rib * tau / 12, 0.06), polar(rib * tau / 12, 0.2), WALNUT, 0.9, 0.6)
    pen.solid(ring(0.085, 0.055), "#2a2024", None, 0.8, 0)
    pen.line([(-0.08, 0), (0.08, 0)], OUTLINE, 1.2)
    pen.lift(disc(0, 0, 0.19), 0.45, glow=situation.lit)
