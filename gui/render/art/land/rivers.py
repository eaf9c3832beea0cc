"""Draws what shows that water moves or freezes: strokes of the current, wakes, and ice along the shore."""

import numpy as np
import shapely

from masume.core.model.features import Feature
from masume.core.model.grid import Rect
from masume.core.model.shapes import Shape
from masume.gui.render.art.colours import BLACK, mix, vary
from masume.gui.render.art.fields import FloatField, point_noise
from masume.gui.render.art.land.courses import Course, place_along, tapered
from masume.gui.render.art.land.layout import GroundLayout
from masume.gui.render.art.land.litter import LITTER_SIDE, Strokes, plates, shrunk
from masume.gui.render.art.land.survey import chosen_places, luck_of
from masume.gui.render.art.noise import Chance, place_hashes
from masume.gui.render.art.pen import Pen, path_of
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.art.shapes import cloud, shard

_ICE_SIDE, _ICE_PLATES = 7, 16
_STREAKS = (("#0f2e4c", 7, 0.2), ("#6fb8cc", 8, 0.15), ("#a8dce4", 2, 0.4), ("#f0fafa", 1.4, 0.55))
_FOAM = "#f0fafa"


def river_bed(pen: Pen) -> None:
    rng, strokes = Chance(36), Strokes()
    for _stone in range(12 * LITTER_SIDE**2):
        place = rng.random() * LITTER_SIDE, rng.random() * LITTER_SIDE
        strokes.add(
            path_of(shard(place, rng.uniform(0.04, 0.1), 7, rng)), rng.choice(("#12303f", "#b4d8cc")), 0.34
        )
    strokes.draw(pen)


def current(pen: Pen, shape: Shape, block: Rect) -> None:
    course, strokes = Course(shape), Strokes()
    along, side, numbers = course.places(block, 0.27 if pen.fine and not pen.ink else 0.7, 37, 0.8)
    runs = along[:, None] + np.linspace(-1, 1, 12) * (0.25 + 0.75 * luck_of(numbers))[:, None]
    straight = course.beside(runs, side[:, None])
    sway = (point_noise(straight.real, straight.imag, 0.8, 37) - 0.5) * min(0.32, course.half * 0.3)
    styles = [(BLACK, 1.2, 1) if pen.ink else _STREAKS[number % 4] for number in numbers.tolist()]
    outlines = tapered(
        course.beside(runs, side[:, None] + sway), [weight for _colour, weight, _alpha in styles]
    )
    for outline, (colour, _weight, alpha), number in zip(outlines, styles, numbers.tolist(), strict=True):
        strokes.add(outline, colour, alpha * (0.6 if number % 3 else 1.15))
    strokes.draw(pen)


def _wake(pen: Pen, radius: float, variant: int) -> None:
    """Draws foam round a rock at the origin, streaming away to the right."""
    rng = Chance(radius, variant)
    for _streak in range(26):
        side, back = rng.choice((-1, 1)), rng.random()
        start = radius * (back * 1.6 - 1.3), side * radius * rng.uniform(0.5, 1.2)
        end = radius * 0.6 + min(radius, 0.45) * back * 3, side * radius * rng.uniform(0.4, 1.5)
        pen.flick(start, end, _FOAM, rng.uniform(1, 3), 0.5, side * 0.1)
    pen.fill(cloud((-0.03, 0), radius * 1.25, 11, rng), _FOAM, 0.7)


def paint_currents(canvas: SceneCanvas, layout: GroundLayout, props: list[Feature]) -> None:
    for river in layout.rivers if canvas.detail.traces else ():
        place_along(canvas, current, river, 1.3)
        for prop in props:
            centre = shapely.Point(prop.pose.centre)
            if max(prop.pose.size) < 2 and river.line.distance(centre) < river.width / 2:
                heading = Course(river).heading(np.array(river.line.project(centre)))
                radius = round(min(prop.pose.size) * 0.44, 2)
                canvas.place(
                    _wake, prop.pose.centre, radius, prop.variant, angle=float(np.angle(heading, deg=True))
                )


def _floe(pen: Pen, index: int, out: float) -> None:
    """Draws a plate of ice about its own centre. The further `out` it lies, the smaller and bluer it is."""
    centre, corners = plates(_ICE_SIDE, _ICE_PLATES)[index]
    plate, rng = shrunk(corners - centre, max(0, out * 0.24 + 0.025)), Chance(38, index)
    if plate.isEmpty():
        return
    pen.fill(plate, vary(mix("#dce8f2", "#9cc4d8", min(1, max(0, 0.7 + out))), rng, 0.03), 0.92)
    pen.bevel(plate, 0.016, 0.6, 0.1)
    pen.line(plate, "#2e6084", 0.9, max(0.08, 0.55 + out * 0.9))
    if out < 0.1 and index % 3 == 0:
        pen.flick((-0.07, 0.05), (0.06, -0.05), "#ffffff", 1.6, 0.7)


def paint_shore_ice(canvas: SceneCanvas, layout: GroundLayout, frozen: FloatField) -> None:
    """Paints a shelf of ice along frozen banks, which breaks into floes."""
    if not frozen.any():
        return
    centres = np.array([centre for centre, _corners in plates(_ICE_SIDE, _ICE_PLATES)])
    near = canvas.shown.grown(1)
    for column, row in near.tiles(_ICE_SIDE):
        xs, ys = (centres + np.multiply((column, row), _ICE_SIDE)).T
        inward = -layout.survey.at(layout.bank, xs, ys)
        out = inward - point_noise(xs, ys, 1.6, 38) * 0.55 * layout.survey.at(frozen, xs, ys) + 0.04
        drifting = (out < 0.5) & (luck_of(place_hashes(xs * 9, ys * 9, 38)) < 0.25)
        chosen = (inward > -0.5) & ((out < 0.08) | drifting) & (layout.survey.at(frozen, xs, ys) > 0.5)
        chosen &= (
            (xs > near.x + 0.4) & (xs < near.right - 0.4) & (ys > near.y + 0.4) & (ys < near.bottom - 0.4)
        )
        for x, y, index, far in chosen_places(chosen, xs, ys, np.arange(len(xs)), out.clip(-0.6)):
            canvas.place(_floe, (x, y), index, round(far, 1))
