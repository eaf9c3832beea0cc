"""Paints cliffs in colour, as rows of slabs from the foot up, with scree below and an angular lip above."""

from functools import cache
from math import atan2, cos, dist, radians
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtGui import QColor, QPainter, QPainterPath

from masume.core.model.grid import Rect, Spot
from masume.core.model.layers import Grid, Mask
from masume.gui.render.art.built.stonework import rounded
from masume.gui.render.art.colours import BLACK, OUTLINE, WARM, mix, ramp_colour
from masume.gui.render.art.fields import FloatField, blurred, point_noise, smoothstep
from masume.gui.render.art.land.layout import GroundLayout
from masume.gui.render.art.land.litter import STONE, Strokes, stone
from masume.gui.render.art.land.relief import CliffFace, Relief
from masume.gui.render.art.land.survey import Survey, chosen_places, luck_of, scattered_over
from masume.gui.render.art.land.washes import Washes, WashSamples, pattern
from masume.gui.render.art.noise import Chance
from masume.gui.render.art.pen import Pen, path_of
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.art.shapes import anywhere, between, cloud, polar, spokes, turned
from masume.gui.render.painter_state import state_restored

_ROW = 0.62
"""A cliff has a row of slabs for each so many squares of its width."""
_NARROW = 0.7
_SLAB_REACH = 1.6
_SCREE_REACH = 0.3
_LIP = -0.09
_BEHIND_LIP = -0.3
"""Nothing of a cliff shows further back on its top than this."""
_SNOW_RIM = "#b4c6e0"
_LIP_INK = "#26222e"


class Slab(NamedTuple):
    """Describes one slab, which hangs to the right from a ledge at the origin."""

    down: float
    """This is how far down the cliff it starts, from 0 at the lip to 1 at the foot."""
    size: float
    hang: float
    variant: int
    tall: bool
    snowy: bool
    sunken: bool = False
    """This says whether it lines a chasm, and so fades into the dark."""

    @property
    def ledge_reach(self) -> float:
        """Returns a distance from the origin that its ledge, with its line and its shade, stays within."""
        return self.size * 1.6 + 0.15


class _PlacedScree(NamedTuple):
    at: Spot
    variant: int
    snowy: bool


class _PlacedSlab(NamedTuple):
    order: tuple[float, int]
    at: Spot
    angle: float
    slab: Slab


class _Stones(NamedTuple):
    """Lists the stones of one cliff, from the bottom up."""

    scree: list[_PlacedScree]
    slabs: list[_PlacedSlab]
    sunken: bool

    def points_under(self, survey: Survey) -> Mask:
        """Returns at least the points that they cover."""
        discs = [(*each.at, _SCREE_REACH) for each in self.scree]
        for _order, at, angle, slab in self.slabs:
            half = slab.hang * 0.55
            discs.append((*polar(radians(angle), half, at), half + slab.ledge_reach))
        return survey.points_near_any(np.reshape(discs, (-1, 3)))

    def place(self, canvas: SceneCanvas) -> None:
        for at, variant, snowy in self.scree:
            canvas.place(_scree, at, variant, snowy)
        for _order, at, angle, slab in self.slabs:
            canvas.place(_draw_slab, at, slab._replace(sunken=self.sunken), angle=angle)


@cache
def _ledge(size: float, variant: int) -> list[Spot]:
    rng = Chance(size, variant)
    points = [polar(angle, size * rng.uniform(0.82, 1.18)) for angle in spokes(6 + variant % 3, rng, 0.3)]
    return turned([(x * 0.62, y * 1.1) for x, y in points], rng.off(0.22))


@cache
def _lip_piece(size: float, variant: int) -> tuple[QPainterPath, QPainterPath]:
    """Returns a ledge, broad enough to meet its neighbours, and the same grown by the lip's line."""
    ledge = [(x, y * 1.2) for x, y in _ledge(size, variant)]
    worn = shapely.Polygon(ledge).convex_hull.buffer(-size * 0.2).buffer(size * 0.2, quad_segs=2)
    return path_of(worn), path_of(worn.buffer(0.026, join_style="bevel"))


def _draw_slab(pen: Pen, slab: Slab) -> None:
    rng, hang = Chance(slab.size, slab.hang, slab.variant), slab.hang
    ledge = _ledge(slab.size, slab.variant)
    feet = [(x + hang * rng.uniform(0.72, 1.1), y) for x, y in ledge]
    body = path_of(shapely.get_coordinates(shapely.convex_hull(shapely.multipoints(ledge + feet))))
    tint = rng.choice(("#a08468", "#76809a", "#8a8078"))
    ramp, shade = (STONE, "#4a5880") if slab.snowy else (pen.palette.cliff, "#3a3846")
    span, own = 0.55 if slab.tall else 0.7, rng.off(0.09)

    def rock(light: float, down: float) -> str:
        lit = light - down * 0.33 + pen.facing(0) * 0.04 - (0 if slab.snowy else 0.06) + own
        shaded = min(1, down) * (0.4 if slab.tall else 0.26) + 0.03 - pen.facing(0) * 0.05
        colour = mix(mix(ramp_colour(ramp, lit), tint, 0.16), shade, shaded)
        return mix(colour, pen.palette.void, min(1, 0.36 + down * 0.5)) if slab.sunken else colour

    # A slab darkens those that it overhangs, in nooks too small for the height sheet.
    for shift in (0.12, 0.08, 0.04) if slab.tall else (0.05, 0.025):
        pen.fill(body.translated(shift * (0.7 + pen.sun[0] * 0.4), shift * pen.sun[1] * 0.5), "#141c48", 0.16)
    pen.fill(body, rock(0.5, slab.down + 0.3))
    strokes = Strokes()
    for index, (end, end_foot) in enumerate(zip(ledge, feet, strict=True)):
        start, start_foot = ledge[index - 1], feet[index - 1]
        normal = atan2(start[0] - end[0], end[1] - start[1])
        if cos(normal) <= 0:
            continue
        light = 0.8 + (pen.facing(normal) - pen.facing(0)) * 0.42 + rng.off(0.13)
        pen.fade(
            [start, end, end_foot, start_foot],
            start,
            start_foot,
            rock(light, slab.down),
            rock(light - 0.12, slab.down + span),
        )
        crack = [
            anywhere(rng, hang * 0.04, between(start, start_foot, part)) for part in (-0.1, 0.2, 0.45, 0.7, 1)
        ]
        pen.taper(crack, OUTLINE, 1.7, 0.7)
        for _streak in range(int(dist(start, end) * 14) if pen.fine else 0):
            x, y = between(start, end, rng.random())
            top = x + hang * rng.uniform(0, 0.5), y
            strokes.flick(
                top,
                polar(rng.off(0.1), hang * rng.uniform(0.15, 0.4), top),
                rng.choice((OUTLINE, OUTLINE, WARM)),
                rng.uniform(1, 2),
                0.25,
            )
        if rng.random() < 0.5:
            part = rng.uniform(0.25, 0.7)
            strokes.flick(
                between(start, start_foot, part),
                between(end, end_foot, part + rng.off(0.15)),
                OUTLINE,
                1.4,
                0.65,
                rng.off(0.15),
            )
    strokes.draw(pen)
    pen.outline(body, 1.45, "#221e26", 0.88)
    if slab.down:
        pen.solid(ledge, rock(0.95, slab.down), None, 0.8, 0)
        pen.slope(body, (0, 0), (hang + slab.size * 0.6, 0), 0.1, 0.3)
        if slab.sunken:
            return
        if slab.snowy and slab.variant % 4:
            _snow_cap(pen, rng, [(x * 0.8 + slab.size * 0.2, y) for x, y in ledge], slab.down)
        elif not slab.snowy and slab.variant % 2:
            pen.fill(cloud((slab.size * 0.3, rng.off(0.1)), slab.size * 0.35, 7, rng), pen.palette.moss, 0.7)
    elif slab.snowy and slab.tall and slab.variant % 4 == 1:
        for _icicle in range(5):
            x, y = slab.size * 0.35, rng.off(0.6) * slab.size
            pen.fill([(x, y - 0.045), (x + rng.uniform(0.15, 0.55), y), (x, y + 0.045)], "#e8f4fc")


def _snow_cap(pen: Pen, rng: Chance, ledge: list[Spot], down: float = 0) -> None:
    """Draws a soft drift on a ledge. It is bluer at the back, and the further `down` a cliff it lies."""
    edge = [
        anywhere(rng, dist(ledge[index - 1], end) * 0.16, between(ledge[index - 1], end, part))
        for index, end in enumerate(ledge)
        for part in (0.5, 1)
    ]
    drift, (back, front) = rounded(edge, 0.1), (pick(x for x, _y in ledge) for pick in (min, max))
    pen.fill(drift.translated(0.018, 0), "#6c7ca4")
    pen.fade(drift, (back, 0), (front, 0), "#b4c0dc", mix("#fafbfc", "#c4d0e8", down * 0.7))


def _scree(pen: Pen, variant: int, snowy: bool) -> None:
    rng = Chance(41, variant)
    radius = rng.uniform(0.035, 0.09) if variant % 7 else rng.uniform(0.12, 0.2)
    top = stone(pen, rng, (0, 0), radius, STONE if snowy else pen.palette.cliff, 0.55)
    pen.lift(top, radius)
    if snowy and radius > 0.14:
        _snow_cap(pen, rng, [(x * 1.1, y * 0.8 - radius * 0.15) for x, y in top])


class RowPoints(NamedTuple):
    """Lists points of a lattice that lie along the rows of a cliff, with what is known at each."""

    xs: Grid
    ys: Grid
    numbers: Grid
    lip: Grid
    width: Grid
    row: Grid
    rows: Grid
    downhill: Grid
    """This holds a complex number for each: the step that takes it one square further from the lip."""

    def moved(self, further: Grid) -> tuple[Grid, Grid]:
        return self.xs + self.downhill.real * further, self.ys + self.downhill.imag * further

    def angles(self, step: float) -> Grid:
        return np.round(np.angle(self.downhill, deg=True) / step) * step


def row_points(
    survey: Survey, face: CliffFace, area: Rect, gap: float, reach: float, blur: int = 2
) -> RowPoints:
    """Finds where a cliff's rows cross a lattice of the world, so that nothing far away matters.

    The way downhill is smoothed over twice `blur` points, for which the survey must have room.
    """
    down, across = map(np.asarray, np.gradient(blurred(face.lip, blur), 1 / survey.per_square))
    xs, ys, numbers = scattered_over(survey, face.width > 0.15, area, gap, 43, reach, 0)
    lip, width, dx, dy = survey.at(np.array([face.lip, face.width, across, down]), xs, ys)
    rows, steep = np.maximum(1, np.round(width / _ROW)), np.hypot(dx, dy) + 1e-6
    row = np.round(lip / width.clip(0.15) * rows)
    chosen = (width > 0.15) & (row >= 0) & (row < rows) & (steep > 0.35)
    chosen &= np.abs(lip - row / rows * width) <= gap / 2 * np.maximum(np.abs(dx), np.abs(dy))
    downhill = (dx + 1j * dy) / steep / np.maximum(steep, 0.8)
    return RowPoints(*(column[chosen] for column in (xs, ys, numbers, lip, width, row, rows, downhill)))


def _find_slabs(
    canvas: SceneCanvas, survey: Survey, face: CliffFace, covered: FloatField, snowy: FloatField
) -> list[_PlacedSlab]:
    slabs = []
    for gap, narrow in ((0.24, True), (0.38, False)):
        if not narrow and face.width.max() < _NARROW:
            continue
        points = row_points(survey, face, canvas.shown, gap, _SLAB_REACH, blur=3)
        _xs, _ys, numbers, lip, width, row, rows, _downhill = points
        # A slab is known by its variant, its row and its cliff's rough width, so that few are ever drawn.
        variants = numbers % (5 if narrow else 7)
        large, low, long = ((variants * stride % 7 + 0.5) / 7 for stride in (3, 2, 5))
        width = np.maximum(np.round(width * 5), 1) / 5 if narrow else np.round(width * 3.3) / 3.3
        size = (0.2 + 0.3 * large) * np.minimum(1, 0.28 + width * 0.75)
        size = np.minimum(size, np.round(survey.at(covered, points.xs, points.ys) * 3.5) / 5 + 0.14)
        part = (row + (low * 0.6 - 0.25) * (row > 0)) / rows
        hang = width * ((row + 1) / rows - part + 0.08) * (0.6 + 0.6 * long) + 0.06 * narrow
        onward = np.where(row, size * 0.12, _LIP + size * (luck_of(numbers, 1) * 0.6 - 0.27))
        xs, ys = points.moved(part * width - lip + onward)
        clear, white = survey.at(np.array([covered, snowy]), xs, ys)
        chosen = ((points.width < _NARROW) == narrow) & (clear > 0.2)
        measures = (*np.round([part, size, hang], 2), variants, width > 1, white > 0.5)
        for x, y, angle, number, *fields in chosen_places(
            chosen, xs, ys, points.angles(22.5), numbers, *measures
        ):
            slab = Slab(*fields)
            slabs.append(_PlacedSlab((-slab.down, number), (x, y), angle, slab))
    return sorted(slabs)


def _find_scree(
    canvas: SceneCanvas, survey: Survey, face: CliffFace, covered: FloatField, snowy: FloatField
) -> list[_PlacedScree]:
    xs, ys, numbers = scattered_over(survey, face.width > 0, canvas.shown, 0.2, 41, 0.8)
    width, lip, clear, white = survey.at(np.array([face.width, face.lip, covered, snowy]), xs, ys)
    beyond = lip - width - 0.25
    chance = (
        width
        * 0.75
        * point_noise(xs, ys, 1, 41)
        * np.exp(-((beyond / 0.3) ** 2))
        * (beyond > -0.1)
        * (beyond < 0.6)
    )
    chosen = (luck_of(numbers) + 0.004 < chance) & (clear > 0.3)
    found = chosen_places(chosen, xs, ys, numbers % 20, white > 0.5)
    return [_PlacedScree((x, y), variant, is_snowy) for x, y, variant, is_snowy in found]


def paint_slab_cliffs(canvas: SceneCanvas, relief: Relief, snowy: FloatField) -> None:
    for face, covered in relief.uncovered_faces():
        _paint_cliff(canvas, relief.survey, face, covered, snowy, chasm=False)


def paint_slab_chasm(canvas: SceneCanvas, layout: GroundLayout) -> None:
    """Paints the void as a cliff that fades into the dark. A crack has room for only a narrow one."""
    survey = layout.survey
    if layout.void.min() > 0.2:
        return
    lip = (survey.cloud(0.8, 65, 2) - 0.5) * 0.3 - layout.void + 0.06
    width = 0.2 + smoothstep(0.3, 0.62, blurred(smoothstep(0.6, -0.6, layout.void), 4)) * 1.05
    covered = np.where(layout.over_void, np.float32(-1), np.float32(1))
    _paint_cliff(canvas, survey, CliffFace(lip, width, None), covered, layout.snowy, chasm=True)


def _paint_cliff(
    canvas: SceneCanvas, survey: Survey, face: CliffFace, covered: FloatField, snowy: FloatField, chasm: bool
) -> None:
    foot = face.width + 0.5 + 0.65 * face.width.clip(0, 1.2)
    cliff = (face.width > 0) & ((face.lip < foot) | chasm) & (covered > -0.6)
    downhill = face.lip > _BEHIND_LIP
    if not (cliff & downhill).any():
        return
    if not canvas.fine:
        if washes := Washes.over(canvas, survey, cliff & downhill):
            _paint_distant_face(washes, face, covered, snowy, chasm)
        return
    scree = [] if chasm else _find_scree(canvas, survey, face, covered, snowy)
    stones = _Stones(scree, _find_slabs(canvas, survey, face, covered, snowy), chasm)
    if washes := Washes.over(canvas, survey, (cliff | stones.points_under(survey)) & downhill):
        with washes.layer():
            _paint_face(washes, face, stones, covered, snowy, chasm)
    else:
        # Even where none of it shows, its stones shade what does.
        with state_restored(canvas.painter):
            canvas.painter.setOpacity(0)
            stones.place(canvas)


@pattern(6)
def _crags(samples: WashSamples) -> FloatField:
    """Returns the tones of rock that is too far away for its slabs to be told apart."""
    blocks = samples.noise(0.3, 44, 2) * 9
    return np.asarray((np.floor(blocks) * 0.37 % 1 - 0.5) * 0.3 - samples.ridge(blocks % 1 / 12, 0.02) * 0.3)


def _paint_distant_face(
    washes: Washes, face: CliffFace, covered: FloatField, snowy: FloatField, chasm: bool
) -> None:
    samples, palette, crags = washes.samples, washes.canvas.palette, washes.repeated(_crags)
    lip, width = washes.enlarged(face.lip) + crags * 0.3, washes.enlarged(face.width) + 0.12
    there = samples.within(washes.enlarged(np.maximum(0.15 - face.width, -covered)))
    down, inside = lip / width, samples.within(_LIP - lip) * there
    values, rock = 0.62 + crags * 0.8 - down * 0.5, inside * samples.within(lip - width)
    washes.add_ramp(values, palette.cliff, rock)
    if snowy.any():
        washes.add_ramp(values, STONE, rock * washes.enlarged(snowy))
    if chasm:
        washes.add(palette.void, inside * smoothstep(-0.3, 0.9, down))
    washes.add(_LIP_INK, samples.ridge(lip - _LIP, 0.03) * there)
    washes.lay()


def _paint_face(
    washes: Washes,
    face: CliffFace,
    stones: _Stones,
    covered: FloatField,
    snowy: FloatField,
    chasm: bool,
) -> None:
    canvas, samples = washes.canvas, washes.samples
    lip, width = washes.enlarged(face.lip), washes.enlarged(face.width)
    there = samples.within(washes.enlarged(np.maximum(0.3 - face.width, 0.15 - covered)))
    if chasm:
        washes.add(canvas.palette.void, samples.within(-lip))
    else:
        # The light's shadows cannot pass a wide face, so the shade at its foot is longer in the lee.
        lee = washes.survey.hillshade(blurred(face.lip, 1)).clip(0, 1)
        beyond = (face.lip - face.width) / (0.5 + lee * face.width.clip(0, 1.2) * 0.65)
        foot = smoothstep(1, 0.2, beyond) * smoothstep(0.1, 1.2, face.width) * smoothstep(0, 0.5, covered)
        shade = foot * (0.2 + 0.2 * lee)
        washes.add("#2e4278", washes.enlarged(shade * snowy))
        washes.add("#141c2c", washes.enlarged(shade * (1 - snowy) * 0.8))
    washes.add("#5c5860", samples.within(lip - width * 0.7) * there)
    washes.lay()
    stones.place(canvas)
    if chasm:
        washes.add(canvas.palette.void, smoothstep(0.55, 1.25, lip / width))
    washes.add(_LIP_INK, samples.ridge(lip - _LIP, 0.022) * there)
    washes.lay()
    near = (placed for placed in stones.slabs if _shows(canvas, placed.at, placed.slab.ledge_reach))
    _cut_lip(canvas, [placed for placed in near if not placed.slab.down])
    washes.keep(samples.within(np.maximum(_LIP - lip, -washes.enlarged(covered)) if chasm else _LIP - lip))


def _shows(canvas: SceneCanvas, at: Spot, reach: float) -> bool:
    x, y, width, height = canvas.shown
    return x - reach < at[0] < x + width + reach and y - reach < at[1] < y + height + reach


def _cut_lip(canvas: SceneCanvas, uppermost: list[_PlacedSlab]) -> None:
    """Clears the uppermost ledges, so that the top shows through them with an angular, outlined lip."""
    outlines, rims, tops = [], [], []
    for _order, (x, y), angle, slab in uppermost:
        ledge, outline = _lip_piece(slab.size, slab.variant)
        frame = canvas.frame.translate(x, y).rotate(angle)
        outlines.append(frame.map(outline))
        if slab.snowy:
            rims.append(frame.map(ledge))
        tops.append(frame.translate(-0.045 * slab.snowy, 0).map(ledge))
    painter = canvas.painter
    with state_restored(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for paths, colour in ((outlines, QColor(_LIP_INK)), (rims, QColor(_SNOW_RIM)), (tops, QColor(BLACK))):
            if paths is tops:
                painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
            for path in paths:
                painter.fillPath(path, colour)
