"""Draws a section, a corner and a door's post of each wall material."""

from collections.abc import Callable
from itertools import pairwise
from math import tau
from typing import Literal, NamedTuple

from PySide6.QtGui import QPainterPath

from masume.core.model.grid import Spot
from masume.core.model.walls import WallMaterial
from masume.gui.render.art.built.masonry import (
    BRICKWORK,
    CASTLE_WALL,
    GUTTER,
    ICE_BLOCKS,
    KERB,
    PARAPET,
    STONEWORK,
    Masonry,
    ruin,
    ruin_post,
)
from masume.gui.render.art.built.stonework import rounded
from masume.gui.render.art.built.wall_sections import SectionEnd, WallSection
from masume.gui.render.art.built.woodwork import (
    WALNUT,
    beam,
    round_post,
    snow_cap,
    square_post,
    timber,
)
from masume.gui.render.art.colours import OUTLINE, Ramp, mix, ramp_colour, tone, vary
from masume.gui.render.art.noise import Chance
from masume.gui.render.art.pen import Pen, flick_outline
from masume.gui.render.art.shapes import (
    anywhere,
    between,
    centred_box,
    cloud,
    leaf,
    oval,
    shard,
    winding_path,
)

_LEAVES: Ramp = ("#16301f", "#2c5230", "#4c7c3a", "#7aa650", "#b4cc78")
_SILL = "#5a3a24"
_WEATHERED = "#a38a64"
_BARS = "#5c606a"


def _timber_frame(pen: Pen, rng: Chance, section: WallSection) -> None:
    line, length = section.line, section.length
    body = line.band(0, length, -0.135, 0.135)
    pen.fade(body, line.at(0), line.at(length), vary("#e2d3ae", rng, 0.03), vary("#e2d3ae", rng, 0.05))
    pen.solid(body, None, section.height, 2.6, 0)
    for left in (-0.138, 0.063):
        stretch = (0, length, left, left + 0.075)
        if pen.ink:
            pen.fill(line.band(*stretch), OUTLINE)
        else:
            timber(pen, rng, line, stretch, vary(_SILL, rng), weight=1)


def _boards(pen: Pen, rng: Chance, section: WallSection) -> None:
    pen.solid(
        section.line.band(0, section.length, -0.125, 0.125), WALNUT, section.height, 7 if pen.ink else 2.8, 0
    )
    for left in (-0.125, 0):
        stretch = (0, section.length, left, left + 0.125)
        timber(pen, rng, section.line, stretch, vary("#8a6842", rng, 0.1), weight=1)


def _frame_post(pen: Pen, rng: Chance, height: float) -> None:
    square_post(pen, rng, (0.28, 0.31), WALNUT, height)


def _log(pen: Pen, rng: Chance, section: WallSection) -> None:
    """Draws the top log of a wall. Logs cross at a corner, and jut out beyond it."""
    line, bark = section.line, "#84603a"
    start, end = (0.3 if end == "corner" else 0.02 for end in section.ends)
    stretch = (-start, section.length + end)
    pen.fill(line.band(*stretch, -0.19, 0.19), OUTLINE)
    pen.lift(line.band(*stretch, -0.18, 0.18), section.height)
    towards_light = 1 if pen.facing(tau / 4) > 0 else -1
    for left, right, light in (
        (-0.16, 0.16, -0.35),
        (-0.1, 0.15, -0.1),
        (-0.03, 0.125, 0.06),
        (0.03, 0.1, 0.2),
    ):
        pen.fill(line.band(*stretch, left * towards_light, right * towards_light), tone(bark, light))
    furrows = winding_path()
    for _ in range(round(section.length * (5 if pen.ink else 14)) if pen.fine else 0):
        along, side = rng.uniform(0, section.length - 0.2), rng.off(0.13)
        far = min(section.length, along + rng.uniform(0.2, 0.5))
        flick_outline(line.at(along, side), line.at(far, side), 1.2, rng.off(0.05), furrows)
    pen.fill(furrows, OUTLINE, 1 if pen.ink else 0.45)
    for along, way, kind in zip(stretch, (1, -1), section.ends, strict=True):
        if kind != "joint":
            pen.solid(
                rounded(line.band(along - way * 0.02, along + way * 0.06, -0.17, 0.17), 0.04),
                "#cfaa72",
                None,
                1.6,
                0,
            )


def _log_post(pen: Pen, rng: Chance, height: float) -> None:
    round_post(pen, rng, 0.15, "#7c5834", height)


def _stake(pen: Pen, rng: Chance, height: float, radius: float = 0.16) -> None:
    """Draws a log that is cut to a point."""
    rim, tip = shard((0, 0), radius * 1.08, 7, rng), anywhere(rng, radius * 0.15)
    pen.solid(rounded(rim, radius), vary("#6c4c2e", rng, 0.12), height - 0.1, 2, 0)
    cut = vary("#c09c68", rng, 0.1)
    for a, b in pairwise([between(tip, corner, 0.76) for corner in (*rim, rim[0])]):
        x, y = between(a, b, 0.5)
        light = -(x * pen.sun[0] + y * pen.sun[1]) / radius
        pen.fill([tip, a, b], tone(cut, light * 0.6 - 0.08))
        if pen.fine:
            pen.line([tip, a], OUTLINE, 0.6, 0.4)
    pen.lift(oval(tip, radius / 2), height)


def _palisade(pen: Pen, rng: Chance, section: WallSection) -> None:
    pen.solid(section.line.band(*section.shown, -0.07, 0.07), "#3a2a1c", section.height - 0.2, 1.4, 0)
    for along, own in section.pieces(rng, 0.25 * section.thickness):
        with pen.at(*section.line.at(along, own.off(0.02))):
            _stake(pen, own, section.height + own.off(0.08), own.uniform(0.13, 0.155) * section.thickness)


def _bush(pen: Pen, stems: list[tuple[Spot, Chance]], radius: float, height: float) -> None:
    """Draws clumps of leaves, paler and smaller towards the top."""
    bodies = [cloud(centre, radius * rng.uniform(1, 1.2), 9, rng) for centre, rng in stems]
    for body in bodies:
        pen.line(body, OUTLINE if pen.ink else "#101e16", 4.5 if pen.ink else 3.2)
    for body in bodies:
        pen.fill(body, ramp_colour(_LEAVES, 0.2))
        pen.lift(body, height - 0.1)
    for layer in (1, 2) if pen.ink else (1, 2, 3):
        for (x, y), rng in stems * (1 if pen.ink else 2):
            rise = radius * 0.1 * layer
            centre = anywhere(rng, radius * 0.5, (x - pen.sun[0] * rise, y - pen.sun[1] * rise))
            clump = cloud(centre, radius * (0.72 - 0.13 * layer), 7, rng)
            pen.fill(clump.translated(pen.sun[0] * 0.025, pen.sun[1] * 0.025), OUTLINE, 1 if pen.ink else 0.3)
            pen.fill(clump, ramp_colour(_LEAVES, 0.17 + 0.15 * layer + rng.off(0.06)))
    for light in (0.15, 0.7, 0.9) if pen.fine and not pen.ink else ():
        leaves = QPainterPath()
        for centre, rng in stems * 5:
            leaves.addPath(leaf(anywhere(rng, radius * 0.65, centre), rng.random() * tau, 0.07))
        pen.fill(leaves, ramp_colour(_LEAVES, light), 0.8)


def _hedge(pen: Pen, rng: Chance, section: WallSection) -> None:
    stems = [(section.line.at(along, own.off(0.03)), own) for along, own in section.pieces(rng, 0.22)]
    _bush(pen, stems, 0.27 * section.thickness, section.height)
    if section.snowy and stems:
        snow_cap(pen, rng, [anywhere(own, 0.06, centre) for centre, own in stems], 0.14)


def overgrow(pen: Pen, rng: Chance, section: WallSection) -> None:
    """Draws tufts of green on a terrain wall, which tell it from a wall that stops sight."""
    for along, own in section.pieces(rng, 0.45):
        _bush(pen, [(section.line.at(along + own.off(0.1), own.off(0.14)), own)], 0.1, section.height + 0.1)


def _hedge_post(pen: Pen, rng: Chance, height: float) -> None:
    _bush(pen, [((0, -0.04), rng), ((0, 0.04), rng)], 0.22, height)


def _rock(pen: Pen, rng: Chance, height: float, radius: float = 0.24) -> None:
    """Draws a rough rock with a flat top."""
    rim, colours, shade = shard((0, 0), radius, 6, rng, 1.1), pen.palette.rock, rng.off(0.07)
    peak = (-pen.sun[0] * radius * 0.3, -pen.sun[1] * radius * 0.3)
    top = [between(peak, corner, rng.uniform(0.5, 0.7)) for corner in rim]
    pen.fill(rim, ramp_colour(colours, 0.5))
    for index, corner in enumerate(rim):
        x, y = between(rim[index - 1], corner, 0.5)
        light = -(x * pen.sun[0] + y * pen.sun[1]) / radius
        pen.fill(
            [rim[index - 1], corner, top[index], top[index - 1]],
            ramp_colour(colours, 0.58 + 0.42 * light + shade),
        )
        if pen.ink and light < 0:
            pen.line([corner, top[index], top[index - 1]], OUTLINE, 0.8)
    pen.fade(
        top,
        peak,
        (-peak[0] * 2, -peak[1] * 2),
        ramp_colour(colours, 0.86 + shade),
        ramp_colour(colours, 0.68 + shade),
    )
    pen.solid(rim, None, height * 0.85, 1.8, 0)
    pen.lift(top, height)


def _rocks(pen: Pen, rng: Chance, section: WallSection) -> None:
    pen.solid(section.line.band(*section.shown, -0.13, 0.13), OUTLINE, section.height * 0.7, 1, 0)
    rocks = sorted(
        (own.uniform(0.85, 1.05), along, own) for along, own in section.pieces(rng, 0.25 * section.thickness)
    )
    for height, along, own in rocks:
        with pen.at(*section.line.at(along, own.off(0.08))):
            _rock(pen, own, section.height * height, own.uniform(0.2, 0.29) * section.thickness)


def _fence(pen: Pen, rng: Chance, section: WallSection) -> None:
    for side in (-0.04, 0.045):
        # Split rails are of unequal girth and weathering, and lie a little askew.
        ends = section.line.at(0, side + rng.off(0.04)), section.line.at(section.length, side + rng.off(0.04))
        girth, colour = rng.uniform(0.06, 0.088) * section.thickness, vary(_WEATHERED, rng, 0.1)
        beam(pen, rng, ends, girth, colour, section.height * 0.6, 1.2)


def _fence_post(pen: Pen, rng: Chance, height: float) -> None:
    round_post(pen, rng, rng.uniform(0.085, 0.115), _WEATHERED, height)


def _rail(pen: Pen, rng: Chance, section: WallSection) -> None:
    stretch = (0, section.length, -0.08, 0.08)
    timber(pen, rng, section.line, stretch, vary("#64402a", rng, 0.04), section.height * 0.85, 1.5)


def _rail_post(pen: Pen, rng: Chance, height: float) -> None:
    pen.solid(centred_box(0.17, 0.22, 0.02), vary("#7e5c42", rng, 0.05), height, 1.2)


def _bars(pen: Pen, rng: Chance, section: WallSection) -> None:
    pen.solid(section.line.band(0, section.length, -0.022, 0.022), _BARS, section.height * 0.15, 1.2, 0.01)
    for along, own in section.pieces(rng, 0.17):
        centre = section.line.at(along)
        colour = mix(_BARS, "#7c4c30", own.random() * 0.4)
        pen.solid(oval(centre, 0.045), OUTLINE if pen.ink else colour, section.height * 0.6, 1.2, 0.02)


def _bars_post(pen: Pen, _rng: Chance, height: float) -> None:
    pen.solid(centred_box(0.16, 0.16, 0.015), "#4a4c54", height * 0.8, 1.6)
    pen.dome(oval((0, 0), 0.04), "#8a8e98", None, 0.8)


def _paper_screen(pen: Pen, rng: Chance, section: WallSection) -> None:
    line, length = section.line, section.length
    pen.solid(line.band(0, length, -0.09, 0.09), OUTLINE if pen.ink else "#7c5634", section.height, 2, 0.015)
    count = max(1, round(length / 0.25))
    for step in range(count):
        pane = line.band(length * step / count + 0.014, length * (step + 1) / count - 0.014, -0.052, 0.052)
        pen.solid(pane, vary("#f4ecd6", rng, 0.02), None, 0.6, 0)


def _screen_post(pen: Pen, rng: Chance, height: float) -> None:
    square_post(pen, rng, (0.2, 0.22), "#4a3020", height)


class WallLook(NamedTuple):
    """Says how one material is drawn."""

    draw: Callable[[Pen, Chance, WallSection], None]
    draw_post: Callable[[Pen, Chance, float], None]
    half: float
    """This is half its width."""
    spacing: float
    """Its sections are about this long."""
    posted: tuple[SectionEnd, ...] = ()
    """It has a post at these ends of its sections. One with posts at its joints has them evenly spaced."""
    masonry: Masonry | None = None
    height: float = 1.0
    threshold: bool = True
    """This says whether its doors have a threshold."""
    in_pieces: bool = False
    """This says that it can draw a part of a section, so that its pieces stay put as a wall grows."""
    low: bool = False
    """This says that it is drawn as a low wall is, and must be made stouter to stand for a full one."""


def _masonry_look(masonry: Masonry, height: float = 1, spacing: float = 1.25) -> WallLook:
    return WallLook(
        masonry.draw, masonry.draw_post, masonry.half, spacing, (), masonry, height, in_pieces=True
    )


_EVERY_END: tuple[SectionEnd, ...] = ("joint", "corner", "loose")
Edging = Literal["gutter", "kerb", "parapet"]
"""These are laid like walls, but are parts of a shape."""
WALL_LOOKS: dict[WallMaterial | Edging, WallLook] = {
    "gutter": _masonry_look(GUTTER, 0),
    "kerb": _masonry_look(KERB, 0.09, 1.75),
    "parapet": _masonry_look(PARAPET, 0.35),
    "iron-bars": WallLook(_bars, _bars_post, 0.08, 2, _EVERY_END, threshold=False),
    "fence": WallLook(_fence, _fence_post, 0.09, 1.25, _EVERY_END, height=0.5, threshold=False, low=True),
    "rail": WallLook(_rail, _rail_post, 0.09, 1, _EVERY_END, height=0.45, threshold=False, low=True),
    "paper": WallLook(_paper_screen, _screen_post, 0.09, 2, _EVERY_END),
    "hedge": WallLook(
        _hedge, _hedge_post, 0.27, 1.25, ("corner",), height=0.85, threshold=False, in_pieces=True
    ),
    "planks": WallLook(_boards, _frame_post, 0.13, 1.5, _EVERY_END, height=0.85),
    "timber": WallLook(_timber_frame, _frame_post, 0.15, 1.5, _EVERY_END),
    "palisade": WallLook(
        _palisade, _stake, 0.15, 1.25, ("corner", "loose"), height=1.15, threshold=False, in_pieces=True
    ),
    "logs": WallLook(_log, _log_post, 0.18, 1.25),
    "ruin": WallLook(ruin, ruin_post, 0.26, 1.25, height=0.9, threshold=False, low=True),
    "ice": _masonry_look(ICE_BLOCKS),
    "brick": _masonry_look(BRICKWORK),
    "stone": _masonry_look(STONEWORK),
    "castle": _masonry_look(CASTLE_WALL, 1.25, 1.5),
    "cave": WallLook(_rocks, _rock, 0.24, 1.25, ("corner", "loose"), threshold=False, in_pieces=True),
}
"""Where two meet, the later lies over the earlier."""
