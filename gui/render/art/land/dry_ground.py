"""Paints the natural grounds in colour, one over another, with frayed edges."""

import numpy as np

from masume.core.model.layers import dilated
from masume.gui.render.art.colours import COOL, WARM
from masume.gui.render.art.fields import FloatField, point_noise, smoothstep
from masume.gui.render.art.land import tones
from masume.gui.render.art.land.grounds import EARTH, LAVA, SNOW, NaturalGround
from masume.gui.render.art.land.layout import GroundLayout
from masume.gui.render.art.land.litter import LITTER_SIDE
from masume.gui.render.art.land.relief import Relief
from masume.gui.render.art.land.roads import paint_ruts, paint_snow_trails
from masume.gui.render.art.land.survey import FAR, chosen_places, luck_of, scattered
from masume.gui.render.art.land.washes import Washes
from masume.gui.render.art.pen import Pen
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.art.shapes import oval

_WIDEST_EDGE = 0.9
"""Nothing of a frayed edge shows further than this from its line."""
_THAWED = "#38363a"
_SPRIG_VARIANTS = 12


def paint_dry_ground(canvas: SceneCanvas, layout: GroundLayout, relief: Relief) -> None:
    """Paints every ground of a layout, so that the whole canvas is covered."""
    grounds = sorted(layout.edges, key=lambda ground: ground.rank)
    edges = [
        layout.survey.filled(-FAR),
        *(layout.contest(each, grounds[:n]) for n, each in enumerate(grounds) if n),
    ]
    for index, ground in enumerate(grounds):
        above = np.minimum.reduce([layout.survey.filled(FAR), *edges[index + 1 :]])
        seen = (above > -_WIDEST_EDGE) & (layout.bank > -_WIDEST_EDGE)
        if washes := Washes.over(
            canvas, layout.survey, (edges[index] < _WIDEST_EDGE) & seen, soft=not ground.rim
        ):
            paint_one_ground(washes, layout, ground, edges[index], relief)
    paint_snow_trails(canvas, layout)
    for ground in grounds if canvas.fine else ():
        paint_sprigs(
            canvas, layout, ground, layout.contest(ground, [each for each in grounds if each is not ground])
        )


def _tones(washes: Washes, ground: NaturalGround, edge: FloatField, relief: Relief | None) -> FloatField:
    # Broad patches that never repeat hide the pattern that does.
    shift = (washes.survey.cloud(5, ground.rank, 2) - 0.5) * (0.1 if ground is SNOW else 0.25)
    if relief and ground is SNOW:
        shift += 0.33 * np.tanh(relief.levels / 2.1)
    elif ground is EARTH:
        shift += np.clip(-edge, 0, 1) * 0.2 - 0.1
    values = washes.repeated(ground.tones)
    if relief and relief.sloping.any():
        sloping = washes.enlarged(relief.sloping)
        contour = washes.enlarged(relief.bowed - relief.levels * 3 + washes.survey.cloud(1, 29, 3) * 1.2)
        contour -= np.floor(contour)
        values += sloping * ((0.52 - values) * 0.6 - 0.3 * smoothstep(0, 0.05, contour) * (1 - contour) ** 2)
    return values + washes.enlarged(shift)


def paint_one_ground(
    washes: Washes, layout: GroundLayout, ground: NaturalGround, edge: FloatField, relief: Relief | None
) -> None:
    canvas = washes.canvas
    rivals = [
        other for each, other in layout.edges.items() if each.rank > ground.rank and each.softness > 0.2
    ]
    with washes.layer():
        washes.add_ramp(_tones(washes, ground, edge, relief), ground.colours)
        if ground.worn and rivals and (nearest := washes.enlarged(np.minimum.reduce(rivals))).min() < 1.3:
            worn = 1 - (nearest + washes.repeated(tones.fray)).clip(0, 0.8) / 0.8
            washes.add(
                ground.worn, smoothstep(0.1, 0.35, worn) * 0.35 + worn * 0.3 if ground is SNOW else worn * 0.5
            )
        washes.lay()
        if ground.squares:
            canvas.stamp_squares(ground.squares, dilated(~canvas.solid), 24)
        if ground.litter and ground is not SNOW:
            canvas.lay(ground.litter, (LITTER_SIDE, LITTER_SIDE), None)
        paint_ruts(canvas, layout, ground)
        if ground is EARTH and SNOW in layout.edges:
            thawed = washes.enlarged(smoothstep(FAR, 0.9, layout.edges[SNOW]))
            washes.add(_THAWED, thawed * (0.66 + washes.repeated(tones.fray) * 0.5))
        if relief and ground is not SNOW and relief.levels.any():
            washes.add(WARM, washes.enlarged(1 - 0.955 ** relief.levels.clip(0, 6)))
            washes.add(COOL, washes.enlarged(1 - 0.87 ** -relief.levels.clip(-4, 0)))
        washes.lay()
        if fringe := washes.part(edge > -_WIDEST_EDGE):
            _fray(fringe, layout, ground, edge)


def _fray(washes: Washes, layout: GroundLayout, ground: NaturalGround, edge: FloatField) -> None:
    """Thins a ground out at its edge."""
    strays = washes.repeated(tones.fray if ground.softness else tones.wander) * ground.fray
    frayed = washes.enlarged(edge - 0.1 * ground.softness) + strays
    if SNOW in layout.edges and ground is not SNOW:
        # Snow melts back to a sharper and a smoother line than grass wears to.
        melting = washes.enlarged(smoothstep(FAR, 0.8, layout.edges[SNOW]))
        frayed = (frayed - strays * melting * 0.5) * (1 + melting * 1.5)
    if ground.rim:
        washes.add(
            ground.rim, smoothstep(-0.16, 0, frayed) * 0.5 + washes.samples.ridge(frayed + 0.015, 0.015)
        )
    soft = max(ground.softness, 0.1)
    washes.keep(
        smoothstep(0.1 * soft, -0.04 * soft, frayed) * 0.55 + (frayed / (-0.35 * soft)).clip(0, 1) * 0.45
    )


def paint_sprigs(canvas: SceneCanvas, layout: GroundLayout, ground: NaturalGround, edge: FloatField) -> None:
    if not canvas.fine or edge.min() > 0.3:
        return
    barren = [each for other, each in layout.edges.items() if other.rim]
    clear = np.minimum.reduce([layout.trodden, layout.bank, *barren])
    for index, sprigs in enumerate(ground.sprigs):
        salt = ground.rank * 3 + index
        xs, ys, numbers = scattered(canvas.shown, 0.42, salt, 0.45)
        away, clumps = layout.survey.at(edge, xs, ys), point_noise(xs, ys, 1.4, salt) ** 3
        chances = np.where(away < -0.25, sprigs.inside * clumps, sprigs.at_edge * (away < 0.2))
        chosen = (luck_of(numbers) + 0.002 < chances) & (layout.survey.at(clear, xs, ys) > 0.2)
        for x, y, number in chosen_places(chosen, xs, ys, numbers):
            canvas.place(sprigs.draw, (x, y), number % _SPRIG_VARIANTS)


def paint_lava_glow(canvas: SceneCanvas, layout: GroundLayout) -> None:
    """Keeps lava out of the shade, and lets it light its banks."""
    xs, ys, numbers = scattered(canvas.area, 0.5, 92, 0, 0)
    inside = -layout.survey.at(layout.edges[LAVA], xs, ys)
    shines = (inside < 0.7) & (luck_of(numbers) < 0.22)
    for x, y, light in chosen_places(inside > 0.2, xs, ys, shines):
        canvas.place(_glow, (x, y), light)


def _glow(pen: Pen, shines: bool) -> None:
    pen.lift(oval((0, 0), 0.37), 0, glow=True)
    if shines:
        pen.light(0, 0, 1.7, 0.55, "#ff7028", 0.5)
