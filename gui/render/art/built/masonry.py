"""Draws walls of stone, brick and ice, whole or in ruins."""

from itertools import pairwise
from math import radians, tan
from typing import NamedTuple

import shapely

from masume.core.model.grid import Spot
from masume.gui.render.art.built.stonework import MORTAR, chipped, dressed_stone, rectangle
from masume.gui.render.art.built.wall_sections import WallSection, turn_between
from masume.gui.render.art.built.woodwork import (
    snow_cap,
)
from masume.gui.render.art.colours import OUTLINE, Ramp, ramp_colour, tone, vary
from masume.gui.render.art.noise import Chance
from masume.gui.render.art.pen import Pen
from masume.gui.render.art.shapes import cloud, polar

_STONE: Ramp = ("#94949a", "#a39d92", "#ada290", "#b4a48a")
_RUIN_STONE = "#9c9286"


class Masonry(NamedTuple):
    """Describes a wall of blocks in mortar."""

    half: float
    courses: int
    block: float
    """A block is about this long, give or take the part `slack`."""
    slack: float
    colours: Ramp
    mortar: str = MORTAR
    weight: float = 1.4
    rim: float = 0.034
    """The dark line round it is this wide."""

    def lay_block(self, pen: Pen, rng: Chance, corners: list[Spot], height: float) -> None:
        colour = vary(ramp_colour(self.colours, rng.random()), rng, 0.12)
        outline = chipped(rng, corners, 0.002 + 0.025 * self.slack, 0.015 + 0.095 * self.slack)
        dressed_stone(pen, rng, outline, colour, 0.012 + 0.035 * self.slack, self.weight, self.mortar)
        if pen.fine and self.courses < 3:
            pen.lift(outline, height + rng.off(0.03))

    def lay_bed(self, pen: Pen, outline: list[Spot] | shapely.Geometry, height: float) -> None:
        pen.fill(outline, OUTLINE if pen.ink else self.mortar)
        pen.lift(outline, height - 0.04)

    def _blocks(self, rng: Chance, section: WallSection, course: int) -> list[tuple[float, float, int]]:
        """Returns the start, the end and the number of each block of a course that shows."""
        # Each course ends further on than the last, which bonds one section into the next.
        shift = (course - (self.courses - 1) / 2) * self.block * 0.42
        count = max(1, round(section.length / self.block + rng.off(self.slack)))
        parts = [0, *((step + rng.off(self.slack * 0.75)) / count for step in range(1, count)), 1]
        joints = [shift + section.length * part for part in parts]
        first, last = (
            joint if end == "joint" else shown
            for joint, shown, end in zip((joints[0], joints[-1]), section.shown, section.ends, strict=True)
        )
        scrap = self.block * 0.3
        kept = [index for index in range(1, count) if first + scrap < joints[index] < last - scrap]
        cuts = [first, *(joints[index] for index in kept), last]
        number = sum(joint <= first + scrap for joint in joints[1:-1])
        return [(start, end, number + step) for step, (start, end) in enumerate(pairwise(cuts))]

    def draw(self, pen: Pen, rng: Chance, section: WallSection) -> None:
        line, depth, seed = section.line, 2 * self.half / self.courses, rng.random() * 1000
        courses = [self._blocks(rng, section, course) for course in range(self.courses)]
        lap, gap = 0.012 if pen.fine else 0.04, 0.002 + 0.004 * self.weight
        before, after = (self.rim if end == "loose" else lap for end in section.ends)
        for course, blocks in enumerate(courses):
            left = course * depth - self.half
            sides = (
                left - self.rim * (course == 0),
                left + depth + (self.rim if blocks is courses[-1] else lap),
            )
            self.lay_bed(pen, line.band(blocks[0][0] - before, blocks[-1][1] + after, *sides), section.height)
        for course, blocks in enumerate(courses):
            for start, end, number in blocks:
                own, left = Chance(seed, course, number), course * depth - self.half
                left, right = (
                    side + own.off(0.025 * self.slack) for side in (left + gap / 2, left + depth - gap / 2)
                )
                self.lay_block(pen, own, line.band(start + gap, end - gap, left, right), section.height)

    def trim(self, headings: tuple[int, int], thickness: float) -> float:
        """Returns how far along each wall a corner's block reaches."""
        half = self.half * thickness
        return min(max(half * tan(radians(min(turn_between(*headings), 120)) / 2), half * 0.8), half * 1.75)

    def draw_corner(
        self, pen: Pen, rng: Chance, headings: tuple[int, int], height: float, thickness: float
    ) -> None:
        reach = self.trim(headings, thickness)

        def block(longer: float, wider: float) -> shapely.Geometry:
            first, second = (polar(radians(heading), reach + longer) for heading in headings)
            arms = shapely.LineString([first, (0, 0), second])
            half = (self.half + wider) * thickness
            return arms.buffer(half, cap_style="flat", join_style="mitre", mitre_limit=1.6).simplify(0.02)

        self.lay_bed(pen, block(0.012 if pen.fine else 0.04, self.rim), height)
        self.lay_block(pen, rng, shapely.get_coordinates(block(-0.01, -0.004))[:-1].tolist(), height)

    def draw_post(self, pen: Pen, rng: Chance, height: float) -> None:
        half = self.half + 0.015
        self.lay_bed(pen, rectangle(-0.125, -half - 0.03, 0.125, half + 0.03), height)
        self.lay_block(pen, rng, rectangle(-0.1, -half, 0.1, half), height)


STONEWORK = Masonry(0.21, 2, 0.42, 0.4, _STONE)
CASTLE_WALL = Masonry(0.27, 2, 0.48, 0.4, ("#8a8e98", "#94969a", "#a0a09c"))
BRICKWORK = Masonry(0.18, 3, 0.3, 0.08, ("#8a4c3a", "#a85c40", "#b4704c"), "#40302a", 0.7)
ICE_BLOCKS = Masonry(0.2, 1, 0.5, 0.45, ("#9cc8dc", "#bfe0ec", "#dceff4"), "#3c6484")
KERB = Masonry(0.23, 1, 0.8, 0.4, ("#a8a498", "#b4a890"), weight=1)
GUTTER = Masonry(0.095, 1, 0.48, 0.5, ("#747068", "#88847a"), "#302c26", 1.2, 0.008)
PARAPET = Masonry(0.12, 1, 0.5, 0.4, _STONE)


def ruin(pen: Pen, rng: Chance, section: WallSection) -> None:
    """Draws layers of stones that stop short of one another, so that the wall steps down to its breaks."""
    line, length = section.line, section.length
    broken = [end == "loose" for end in section.ends]
    for tip, way in [(0, -1)] * broken[0] + [(length, 1)] * broken[1] + [(length / 2, 0)]:
        # Stones fall in a heap beyond a break, and only the odd one beside the wall.
        for size in (0.3, 0.45, 0.6, 0.95) if way else rng.choice(((), (0.4,), (0.3, 0.55))):
            along = tip + (way * rng.uniform(0.08, 0.5 - size * 0.25) if way else rng.off(length / 4))
            side = rng.off(0.3) if way else rng.choice((-1, 1)) * rng.uniform(0.36, 0.42)
            with pen.at(*line.at(along, side), rng.off(90)):
                _fallen_stone(pen, rng, (0.18 * size, 0.12 * size), vary(_RUIN_STONE, rng, 0.14), 0.18 * size)
    for layer in range(3):
        half, colour = 0.29 - layer * 0.012, tone(_RUIN_STONE, layer * 0.17 - 0.22)
        short = [
            layer * rng.uniform(0.2, 0.38) if end else -0.2 * (kind == "corner")
            for end, kind in zip(broken, section.ends, strict=True)
        ]
        start, end = short[0], length - short[1]
        if end - start < 0.2 or (layer == 2 and rng.random() < 0.3):
            return
        for left in (-half, 0):
            count = max(1, round((end - start) / 0.4))
            parts = [0, *((step + rng.off(0.3)) / count for step in range(1, count)), 1]
            for near, far in pairwise(start + (end - start) * part for part in parts):
                if not layer or rng.random() < 0.88:
                    corners = line.band(
                        near + 0.005, far - 0.005, left + rng.off(0.02), left + half + rng.off(0.02)
                    )
                    outline = chipped(rng, corners, 0.014, 0.045)
                    dressed_stone(pen, rng, outline, vary(colour, rng, 0.13), 0.028, 1.4)
                    pen.lift(outline, section.height * (0.3 + 0.35 * layer) + rng.off(0.03))
        steps = range(round((end - start - 0.3) / 0.13) if layer == 2 else 0)
        centres = [line.at(start + 0.2 + step * 0.13, rng.off(0.06)) for step in steps]
        if section.snowy and centres:
            snow_cap(pen, rng, centres, 0.11)
        for centre in () if section.snowy else centres[::3]:
            pen.fill(cloud(centre, rng.uniform(0.05, 0.13), 6, rng), "#66803c", 0.5)


def _fallen_stone(pen: Pen, rng: Chance, half: Spot, colour: str, height: float) -> None:
    outline = chipped(rng, rectangle(-half[0], -half[1], *half), half[1] / 4, half[1] / 4)
    dressed_stone(pen, rng, outline, colour, half[1] / 5)
    pen.lift(outline, height)


def ruin_post(pen: Pen, rng: Chance, height: float) -> None:
    _fallen_stone(pen, rng, (0.16, 0.25), tone(_RUIN_STONE, 0.1), height)
