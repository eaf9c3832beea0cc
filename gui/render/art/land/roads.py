"""Paints what traffic leaves on a road: ruts, hoofprints, and the trough that feet tread in snow."""

import numpy as np

from masume.core.model.grid import Rect
from masume.core.model.shapes import Shape
from masume.gui.render.art.colours import ramp_colour, tone
from masume.gui.render.art.fields import FloatField, point_noise, smoothstep
from masume.gui.render.art.land import tones
from masume.gui.render.art.land.courses import Course, paths_of, place_along, tapered
from masume.gui.render.art.land.grounds import EARTH, GRASS, NATURAL_GROUNDS, NaturalGround
from masume.gui.render.art.land.layout import GroundLayout, material_of
from masume.gui.render.art.land.litter import Strokes
from masume.gui.render.art.land.survey import chosen_places, luck_of
from masume.gui.render.art.land.washes import Washes, WashSamples, pattern
from masume.gui.render.art.pen import Pen
from masume.gui.render.art.scene_canvas import SceneCanvas

_PRINTS_IN_SNOW = "#8490b8"


def _gauge(shape: Shape) -> float:
    """Returns how far each rut is from the middle."""
    return min(0.55, shape.width * 0.26)


@pattern(7)
def _patchy(samples: WashSamples) -> FloatField:
    return samples.noise(1.1, 22, 3) * 0.6 + samples.noise(0.05, 27, 2) * 0.32


def paint_ruts(canvas: SceneCanvas, layout: GroundLayout, ground: NaturalGround) -> None:
    """Paints the ruts of the roads of one ground. What strays beyond that ground is the caller's to cut."""
    if not canvas.detail.traces:
        return
    roads = [road for road in layout.roads if NATURAL_GROUNDS[material_of(road)] is ground]
    survey, colour = layout.survey, ramp_colour(ground.colours, 0.67)
    for road in roads:
        if road.look != "ruts":
            continue
        middle = survey.distance_to(road.line)
        if not (washes := Washes.over(canvas, survey, middle < _gauge(road) + 0.3, sloped=True)):
            continue
        ends = np.minimum.reduce(
            [np.hypot(survey.xs - x, survey.ys - y) for x, y in (road.points[0], road.points[-1])]
        )
        whole = smoothstep(0.3, 1.9, ends)
        if (
            ground is EARTH
            and road.width >= 2
            and not layout.snowy.all()
            and canvas.palette.setting == "wilderness"
        ):
            crown = washes.enlarged(smoothstep(0.27, 0, middle) * whole * (1 - layout.snowy) * 0.8)
            washes.add(
                ramp_colour(GRASS.colours, 0.47), crown * smoothstep(-0.03, 0.02, washes.repeated(_patchy))
            )
        aside = washes.enlarged(middle - _gauge(road) + (survey.cloud(1.2, 15, 3) - 0.5) * 0.24)
        aside += washes.repeated(tones.wander) * 0.07
        deep = washes.enlarged((0.3 + 0.7 * smoothstep(0.28, 0.58, survey.cloud(1.3, 16, 3))) * whole)
        # A rut has a flat bed and steep sides, and is narrower where it is shallow.
        groove = smoothstep(0.045, -0.045, np.abs(aside) - deep * 0.09) * deep
        lit = washes.hillshade(groove * -0.07)
        washes.add(tone(colour, -0.52), groove * 0.55 - np.minimum(lit, 0) * 0.55)
        washes.add(tone(colour, 0.58), lit * 0.9)
        washes.lay()
    for road in roads if canvas.fine else ():
        place_along(canvas, wheel_marks if road.look == "ruts" else footprints, road, 1, colour)


def wheel_marks(pen: Pen, shape: Shape, block: Rect, colour: str) -> None:
    """Draws broken lines along the ruts, and scuffs and hoofprints between them."""
    course, strokes, gauge = Course(shape), Strokes(), _gauge(shape)
    along, side, numbers = course.places(block, 0.3, 15, 0.85)
    in_rut = np.abs(np.abs(side) - gauge) < 0.17
    side = np.where(in_rut, np.sign(side) * gauge + np.where(numbers % 2, -0.08, 0.09), side)
    runs = along[:, None] + np.linspace(0, 1, 6) * (0.3 + 0.6 * luck_of(numbers))[:, None]
    curves = course.beside(runs, side[:, None])
    curves += (point_noise(curves.real, curves.imag, 0.3, 15) - 0.5) * 0.05 * (1 + 1j)
    shades = np.where(in_rut, -0.7, np.where(numbers % 2, -0.45, 0.4))
    shown = (along > 0.8) & (along < course.length - 1.6) & (in_rut | (not pen.ink))
    outlines = tapered(curves[shown], 1.5 + shades[shown].clip(0))
    for outline, (shade, number) in zip(outlines, chosen_places(shown, shades, numbers), strict=True):
        strokes.add(outline, tone(colour, shade), 0.2 if number % 3 else 0.5)
    shod = shown & (np.abs(side) < 0.25) & (numbers % 5 < 2)
    shoes = course.heading(along)[:, None] * np.exp(1j * np.linspace(-2.2, 2.2, 7)) * 0.042 + curves[:, :1]
    for outline in tapered(shoes[shod], 1.8):
        strokes.add(outline, tone(colour, -0.55), 0.35)
    strokes.draw(pen)


def footprints(pen: Pen, shape: Shape, block: Rect, colour: str) -> None:
    course, strokes = Course(shape), Strokes()
    along, side, numbers = course.places(block, 0.36 if pen.ink else 0.21, 40, 0.85)
    turns = np.linspace(0, 2 * np.pi, 10, endpoint=False)
    sole = np.cos(turns) * 0.062 + 1j * np.sin(turns) * (0.018 if pen.ink else 0.029)
    headings = course.heading(along) * np.exp(0.6j * (luck_of(numbers) - 0.5))
    feet = paths_of(course.beside(along, side)[:, None] + headings[:, None] * sole)
    for foot, number in zip(feet, numbers.tolist(), strict=True):
        if not pen.ink:
            strokes.add(
                foot.translated(0.012, 0.012), tone(colour, 0.9), 0.5 if colour == _PRINTS_IN_SNOW else 0.18
            )
        strokes.add(foot, tone(colour, -0.5), 0.4 if number % 2 else 0.6)
    strokes.draw(pen)


def paint_snow_trails(canvas: SceneCanvas, layout: GroundLayout) -> None:
    survey = layout.survey
    if not (washes := Washes.over(canvas, survey, (layout.trodden < 0.3) & (layout.snowy > 0), sloped=True)):
        return
    edge = washes.enlarged(layout.trodden + 0.08) + washes.repeated(tones.wander) * 0.33
    trough, mud = smoothstep(0.04, -0.04, edge), washes.repeated(_patchy) * 0.95 + 0.15 - edge.clip(-0.3)
    lit = washes.hillshade(trough * -0.05)
    with washes.layer():
        washes.add("#a4aec4", trough * 0.45)
        washes.add("#948a88", smoothstep(0.15, 0.4, mud) * trough * 0.55)
        washes.add("#6e5c4c", smoothstep(0.36, 0.52, mud) * 0.42)
        washes.add("#56709c", -lit * 0.75)
        washes.add("#ffffff", lit * 1.2)
        washes.lay()
        for road in layout.roads if canvas.fine else ():
            if road.look == "trail":
                place_along(canvas, footprints, road, 0.2, _PRINTS_IN_SNOW)
        washes.keep(washes.enlarged(layout.snowy * (layout.trodden < 0.3)))
