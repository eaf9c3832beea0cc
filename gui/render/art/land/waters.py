"""Paints rivers, lakes and the sea in colour: their depth, their shores, and foam round what is in them."""

from math import ceil, radians

import numpy as np
import shapely

from masume.core.model.features import Feature
from masume.core.model.layers import Obstacle
from masume.core.model.prop_catalogue import CATALOGUE
from masume.gui.render.art.colours import Ramp
from masume.gui.render.art.fields import FloatField, banded, blurred, point_noise, smoothstep
from masume.gui.render.art.land import tones
from masume.gui.render.art.land.courses import tapered
from masume.gui.render.art.land.layout import DEEPEST, GroundLayout
from masume.gui.render.art.land.litter import LITTER_SIDE, reed_sprig
from masume.gui.render.art.land.rivers import paint_currents, paint_shore_ice, river_bed
from masume.gui.render.art.land.survey import FAR, chosen_places, luck_of, scattered
from masume.gui.render.art.land.washes import Washes, WashSamples, pattern
from masume.gui.render.art.noise import Chance
from masume.gui.render.art.pen import Pen
from masume.gui.render.art.scene_canvas import SceneCanvas

SEA_COLOURS: Ramp = ("#0e1e2e", "#173446", "#224e5c", "#386e72", "#60968c")
_COLD: Ramp = ("#86b4c4", "#5492aa", "#346e90", "#224e74", "#1a3c5e")
_WIDEST_BANK = 0.75
"""Nothing of the water or its shore shows further than this from its edge."""
_HALF_LINE = 0.08
"""The line of the shore reaches less far than this from it, even where squares are small."""
_SOLID_KINDS = ("hull", "quay", "pier", "room")
_TURNS = np.linspace(0, 2 * np.pi, 12, endpoint=False)


@pattern(14)
def _swell(samples: WashSamples) -> FloatField:
    lit = samples.hillshade(samples.noise(1.1, 60, 4, 2) * 0.16 + samples.noise(0.3, 59, 2, 2.5) * 0.03)
    return samples.noise(4, 61, 3) * 0.4 + lit


@pattern(11)
def _glints(samples: WashSamples) -> FloatField:
    """Returns the net of light between wavelets."""
    nets = (
        smoothstep(0.035, 0.008, np.abs(samples.noise(size, seed, 2, 2.6)))
        * smoothstep(-0.15, 0.2, samples.noise(1.6, seed + 9, 3))
        * strength
        for size, seed, strength in ((0.27, 62, 1), (0.17, 63, 0.55))
    )
    return np.asarray(np.maximum(*nets))


@pattern(5)
def _lace(samples: WashSamples) -> FloatField:
    return np.asarray(smoothstep(0.05, 0.015, np.abs(samples.noise(0.11, 66, 2))))


def _standing_props(canvas: SceneCanvas) -> list[Feature]:
    return [
        prop
        for prop in canvas.scene.props
        if not prop.secret
        and prop.prop in CATALOGUE
        and CATALOGUE[prop.prop].layer == "standing"
        and CATALOGUE[prop.prop].group != "wild"
    ]


def _obstructions(canvas: SceneCanvas, layout: GroundLayout, props: list[Feature]) -> FloatField:
    """Returns the distance to whatever stands in the water."""
    survey = layout.survey
    near, wet = survey.filled(FAR), layout.bank < _WIDEST_BANK

    for shape in canvas.scene.shapes:
        reach = shape.area.grown(ceil(FAR))
        if shape.kind in _SOLID_KINDS and shape.outline.area and wet[survey.part(reach)[1]].any():
            rim = {"hull": 0.36, "pier": -0.08}.get(shape.kind, 0)
            np.minimum(near, survey.distance_to(shape.outline, FAR + rim) - rim, out=near)
    for prop in props:
        (x, y), (width, depth), angle = prop.pose.centre, prop.pose.size, radians(prop.pose.angle)
        if not wet[survey.points_near((x, y), max(width, depth) / 2 + FAR)].any():
            continue
        # An outcrop fills less of its size than a single rock or a boat does.
        share = 0.34 if prop.prop == "rocks" else 0.46
        rim_points = (np.cos(_TURNS) * width + 1j * np.sin(_TURNS) * depth) * share * np.exp(1j * angle)
        corners = np.column_stack([x + rim_points.real, y + rim_points.imag])
        np.minimum(near, survey.distance_to(shapely.Polygon(corners)), out=near)
    # The survey covers the surroundings, and so must the squares that it measures from.
    if (rock := canvas.scene.surroundings().terrain.obstacle == Obstacle.IMPASSABLE).any():
        np.minimum(near, survey.distance_to_squares(rock), out=near)
    return near


def paint_waters(canvas: SceneCanvas, layout: GroundLayout) -> None:
    survey = layout.survey
    if not (washes := Washes.over(canvas, survey, layout.bank < _WIDEST_BANK)):
        return
    frozen = np.maximum(layout.snowy, layout.icy)
    sway = frozen * 0.5 + (0.08 if canvas.palette.setting == "dungeon" else 0.3)
    stray = sway * tones.WIDEST_WANDER + _HALF_LINE
    if shore := washes.part(layout.bank > -stray):
        bank = shore.enlarged(layout.bank) + shore.repeated(tones.wander) * shore.enlarged(sway)
        _paint_banks(shore, layout, bank)
    if water := washes.part(layout.bank < stray):
        with water.layer():
            _paint_water(water, layout, frozen)
            if shore:
                shore.keep(shore.samples.within(bank))
    if shore:
        line = shore.samples.ridge(bank, 0.011)
        shore.add("#26362e", line * shore.enlarged((1 - frozen) * (0.65 - 0.5 * layout.salt)))
        if frozen.any():
            shore.add("#3e5c88", shore.samples.ridge(bank, 0.015) * shore.enlarged(frozen * 0.65))
        shore.lay()
    if canvas.fine and canvas.palette.setting == "wilderness":
        xs, ys, numbers = scattered(canvas.shown, 0.3, 67, 0.4)
        shore = (np.abs(survey.at(layout.bank, xs, ys)) < 0.14) & (
            survey.at(frozen + layout.salt, xs, ys) < 0.1
        )
        for x, y, number in chosen_places(
            shore & (luck_of(numbers) < point_noise(xs, ys, 1.2, 67) ** 4), xs, ys, numbers
        ):
            canvas.place(reed_sprig, (x, y), number % 9)


def _paint_water(washes: Washes, layout: GroundLayout, frozen: FloatField) -> None:
    """Paints the water and all that is on it, which the caller cuts off at the bank."""
    canvas = washes.canvas
    props = _standing_props(canvas)
    near = _obstructions(canvas, layout, props) if canvas.fine else layout.survey.filled(FAR)
    if layout.salt[layout.bank < 0.4].min(initial=1) < 0.999:
        _paint_fresh(washes, layout, frozen)
    if layout.salt.any():
        _paint_sea(washes, layout, near)
    washes.lay()
    if canvas.fine:
        _paint_still_surface(washes, layout)
        _paint_foam(washes, layout, near, frozen)
    paint_currents(canvas, layout, props)
    paint_shore_ice(canvas, layout, frozen)


def _paint_banks(washes: Washes, layout: GroundLayout, bank: FloatField) -> None:
    """Paints a strip of sand along the water, dark where it is wet, or a bright lip of snow."""
    texture, bare = washes.canvas.palette.bank, washes.enlarged(1 - layout.snowy)
    if not layout.snowy.all():
        strip = smoothstep(0.3, 0.16, bank + washes.repeated(tones.fray) * 0.45)
        washes.add_ramp(washes.repeated(tones.earth), (texture.dark, texture.light), strip * bare * 0.85)
        washes.add("#3c3420", smoothstep(0.16, 0, bank) * bare * 0.4)
    if layout.snowy.any():
        washes.add("#ffffff", smoothstep(0.3, 0, bank) * (1 - bare) * 0.45)
    washes.lay()


def _paint_fresh(washes: Washes, layout: GroundLayout, frozen: FloatField) -> None:
    shallow, middle, deep = washes.canvas.palette.waters
    depth = (
        washes.enlarged(layout.depth.clip(0, 1.05) + (layout.survey.cloud(0.9, 34, 2) - 0.5) * 0.2)
        + washes.repeated(tones.wander) * 0.1
    )
    # Still water has no strokes to show its form, so its depths are laid as separate washes.
    depth += (banded(depth, 6, 1) - depth) * washes.enlarged(0.55 - 0.45 * layout.flowing)
    if frozen.min() < 1:
        washes.add_ramp(depth, (shallow.light, shallow.dark, middle.mean, middle.dark, deep.mean, deep.dark))
    if frozen.any():
        washes.add_ramp(depth, _COLD, washes.enlarged(frozen))
    washes.lay()
    if washes.canvas.fine:
        with washes.layer():
            washes.canvas.lay(river_bed, (LITTER_SIDE, LITTER_SIDE), None)
            washes.keep(1 - depth * 1.1)


def _paint_sea(washes: Washes, layout: GroundLayout, near: FloatField) -> None:
    quay = layout.survey.filled(DEEPEST)
    for shape in washes.canvas.scene.shapes:
        if shape.kind == "quay" and shape.outline.area:
            quay = np.minimum(quay, layout.survey.distance_to(shape.outline, DEEPEST))
    shallows = smoothstep(1.05, 0.2, layout.depth) * 0.3 + smoothstep(1.2, 0, -layout.bank) * 0.25
    quays = smoothstep(DEEPEST, 0, quay) * 0.24
    values = washes.enlarged(0.29 + np.maximum(shallows, quays) + smoothstep(1.2, 0, near) * 0.13)
    values = banded(values + washes.repeated(_swell), 11, 0.6)
    washes.add_ramp(values, SEA_COLOURS, washes.enlarged(layout.salt))


def _paint_still_surface(water: Washes, layout: GroundLayout) -> None:
    canvas, survey, still = water.canvas, layout.survey, 1 - layout.flowing
    if not (washes := water.part(still > 0.01)):
        return
    # In fresh water, lines that follow the banks and the deeps suggest a current.
    lanes = blurred(layout.depth.clip(0, 1.2) - layout.bank.clip(-FAR) * 0.4, 3)
    steep = np.hypot(*np.gradient(lanes, 1 / survey.per_square))
    moving = smoothstep(0.08, 0.25, steep) * (1 - layout.salt) * (canvas.palette.setting != "dungeon")
    washes.add(
        "#9cd4d0",
        washes.repeated(_glints) * washes.enlarged(still * (1 - moving) * (0.3 - 0.11 * layout.salt)),
    )
    if moving.any():
        lane = washes.enlarged(lanes * 13 + survey.cloud(0.7, 68, 2) * 0.9)
        aside = (lane - np.floor(lane) - 0.5) / washes.enlarged(steep * 13 + 0.5)
        # Each lane is broken in places of its own, so that it becomes separate strokes.
        stroke = (
            np.sin(washes.enlarged(survey.cloud(1.5, 69, 2) * 11) + np.floor(lane) * 2.4).clip(0.15) - 0.15
        )
        shown = washes.enlarged(moving * still)
        washes.add(
            "#0f2e4c", washes.samples.within(np.abs(aside - 0.05) - 0.04 * stroke) * shown * stroke * 0.2
        )
        washes.add(
            "#d4f0f0", washes.samples.within(np.abs(aside) - 0.012 * stroke) * shown * stroke.clip(0, 0.45)
        )
    washes.lay()
    xs, ys, numbers = scattered(canvas.shown, 0.5, 64, 0.7)
    open_water = survey.at(still * (0.07 * layout.depth + 0.72 * layout.salt) * (layout.bank < -0.7), xs, ys)
    chosen = luck_of(numbers) < (0.08 + 1.1 * point_noise(xs, ys, 2.2, 64) ** 2) * open_water
    for x, y, number in chosen_places(chosen, xs, ys, numbers):
        canvas.place(_crest, (x, y), number % 24)


def _crest(pen: Pen, variant: int) -> None:
    rng = Chance(64, variant)
    half, phase = rng.uniform(0.25, 0.6), rng.random() * 6
    part = np.linspace(-1, 1, 15)
    crest = part * half + 1j * (
        0.025 * np.sin(part * 7 + phase) - 0.09 * (1 - np.abs(part)) ** 2 - part * half * 0.14
    )
    trough, back, top = tapered(crest + np.array([[0.06j], [-0.03j], [0]]), (7, 7, 1.5))
    pen.fill(trough, "#081826", 0.25)
    pen.fill(back, "#4c98a0", 0.16)
    pen.fill(top, "#a8d4d0", rng.uniform(0.2, 0.6))


def _paint_foam(water: Washes, layout: GroundLayout, near: FloatField, frozen: FloatField) -> None:
    """Paints broken rings round the shore and what stands in still water, and lace close to them."""
    survey = layout.survey
    strength = (1 - frozen * (1 - layout.salt)) * (1 - 0.6 * layout.flowing) * (0.6 + 0.4 * layout.salt)
    away = np.minimum(near + layout.flowing * FAR, -layout.bank * (1.7 - 0.7 * layout.salt))
    # Between the planks of a pier the water is dark.
    strength *= smoothstep(-0.14, 0, away)
    if not (washes := water.part((away < 1.1) & (strength > 0))):
        return
    shaken = washes.enlarged(away) + washes.repeated(tones.wander) * 0.32
    foam = np.maximum(
        smoothstep(0.08, 0.04, shaken) * 0.5, washes.repeated(_lace) * smoothstep(0.36, 0.05, shaken) * 0.68
    )
    for seed, (distance, alpha) in enumerate(((0.26, 0.62), (0.5, 0.38), (0.85, 0.17))):
        broken = smoothstep(0.4, 0.55, survey.cloud(0.7, seed, 2)) * alpha
        np.maximum(foam, washes.samples.ridge(shaken - distance, 0.019) * washes.enlarged(broken), out=foam)
    washes.add("#c8e8e2", foam * washes.enlarged(strength))
    washes.lay()
