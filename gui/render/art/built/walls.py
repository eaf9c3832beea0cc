"""Paints walls of every kind and material, with their doors and windows."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from math import atan2, degrees, dist, floor
from typing import NamedTuple

import shapely

from masume.core.model.grid import Point, Rect, Spot, square_at, to_point
from masume.core.model.materials import usual_wall_kind
from masume.core.model.walls import OPENING_KINDS, WallKind, WallMaterial
from masume.gui.render.art.built.openings import curtain, paint_opening, paint_signs
from masume.gui.render.art.built.surroundings import is_snowy
from masume.gui.render.art.built.wall_lines import paint_barrier_symbols, paint_wall_lines
from masume.gui.render.art.built.wall_materials import WALL_LOOKS, Edging, overgrow
from masume.gui.render.art.built.wall_sections import (
    SectionEnd,
    SectionLine,
    WallRun,
    WallSection,
    placed,
    runs_of,
    stretches_of,
    turn_between,
    variant_of,
)
from masume.gui.render.art.noise import Chance, place_hash
from masume.gui.render.art.pen import Pen, PenFunction
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.scene import MARGIN, WallStroke

_VARIANTS = 4
_SHORTEST_OPENING = 0.55
_LONGEST_WHOLE_RUN = 24
_FURTHEST_PART = 3
"""No section, corner or post reaches this many squares from its middle."""
_RANKS = {material: rank for rank, material in enumerate(WALL_LOOKS)}
_KIND_RANKS: dict[WallKind, int] = {"curtain": 0, "low": 1, "terrain": 2, "wall": 3}
_BUTTING, _THROUGH, _POSTS = range(3)
"""A wall that ends against another is drawn beneath it, and posts over both."""


class _Build(NamedTuple):
    """Holds what walls must share in order to be drawn as one."""

    kind: WallKind
    material: WallMaterial | Edging

    @property
    def rank(self) -> tuple[int, int]:
        return _KIND_RANKS[self.kind], _RANKS[self.material]

    @property
    def size(self) -> tuple[float, float]:
        """Returns the height, and what the material's usual thickness is multiplied by."""
        height = WALL_LOOKS[self.material].height
        if WALL_LOOKS[self.material].low:
            return (height, 1) if self.kind == "low" else (height + 0.4, 1.3)
        return {"low": (0.36, 0.66), "terrain": (0.62, 0.85)}.get(self.kind, (height, 1))


class _Part(NamedTuple):
    order: tuple[float, ...]
    draw: PenFunction
    at: Spot
    angle: float
    arguments: tuple[Hashable, ...]
    spare: bool = False


def _material(canvas: SceneCanvas, stroke: WallStroke) -> WallMaterial | None:
    """Returns what a wall is drawn in, or None if it is drawn as a line or a symbol."""
    look = canvas.scene.look
    if not look.pictured:
        return stroke.material if look.style == "symbols" and stroke.kind != "curtain" else None
    if stroke.material:
        return stroke.material
    if stroke.kind == "low":
        return "iron-bars" if look.setting == "dungeon" else "fence"
    if stroke.kind == "terrain":
        return "cave"
    return None if canvas.ink and stroke.kind != "curtain" else "stone"


def _is_gap(stroke: WallStroke) -> bool:
    return stroke.kind == "door" or (stroke.kind == "secret-door" and stroke.open)


def paint_walls(canvas: SceneCanvas) -> None:
    """Paints the walls, and then the doors and windows in them."""
    strokes = [(stroke, _material(canvas, stroke)) for stroke in canvas.scene.strokes if stroke.a != stroke.b]
    if canvas.scene.look.style != "doors":
        _paint_built(canvas, [(stroke, material) for stroke, material in strokes if material])
        plain = [stroke for stroke, material in strokes if not material and not _is_gap(stroke)]
        paint_barrier_symbols(canvas, plain)
        paint_wall_lines(canvas, [stroke for stroke in plain if stroke.kind in ("wall", "secret-door")])
    openings = sorted(_whole_openings(canvas), key=lambda stroke: sorted(stroke[:2]))
    for stroke in openings:
        paint_opening(canvas, stroke, _material(canvas, stroke))
    for stroke in openings:
        paint_signs(canvas, stroke)


def _whole_openings(canvas: SceneCanvas) -> Iterator[WallStroke]:
    """Yields each opening as one stroke. A secret door in a curved wall comes as several short ones."""
    alike: dict[WallStroke, list[tuple[Spot, Spot]]] = defaultdict(list)
    for stroke in canvas.scene.strokes:
        if stroke.kind in OPENING_KINDS and stroke.a != stroke.b:
            alike[stroke._replace(a=(0, 0), b=(0, 0))].append((stroke.a, stroke.b))
    for state, pieces in alike.items():
        lines: list[Sequence[Spot]] = [*pieces]
        if any(dist(*piece) < _SHORTEST_OPENING for piece in pieces):
            lines = [
                [*line.coords]
                for line in shapely.get_parts(shapely.line_merge(shapely.multilinestrings(pieces)))
            ]
        for line in lines:
            lengths = [dist(a, b) for a, b in pairwise(line)]
            whole = min(lengths) < _SHORTEST_OPENING < dist(line[0], line[-1]) and sum(lengths) < MARGIN
            for a, b in [(line[0], line[-1])] if whole else pairwise(line):
                yield state._replace(a=a, b=b)


def _paint_built(canvas: SceneCanvas, strokes: list[tuple[WallStroke, WallMaterial]]) -> None:
    builds: dict[_Build, list[tuple[Point, Point]]] = defaultdict(list)
    headings: dict[Spot, list[float]] = defaultdict(list)
    for stroke, material in strokes:
        for (x, y), (far_x, far_y) in ((stroke.a, stroke.b), (stroke.b, stroke.a)):
            headings[x, y].append(degrees(atan2(far_y - y, far_x - x)))
        if not _is_gap(stroke):
            kind = usual_wall_kind(material) if stroke.kind == "window" else stroke.kind
            build = _Build("wall" if kind == "secret-door" else kind, material)
            builds[build].append((to_point(stroke.a), to_point(stroke.b)))
    _paint_builds(canvas, builds, headings)


def paint_edging(canvas: SceneCanvas, lines: shapely.Geometry, edging: Edging | WallMaterial) -> None:
    """Lays a kerb, a gutter, a parapet or a rail along some lines."""
    area, segments = canvas.area.grown(MARGIN), []
    for line in shapely.get_parts(lines):
        for a, b in pairwise(shapely.get_coordinates(line).tolist()):
            if to_point(a) != to_point(b) and Rect.around(map(square_at, (a, b))).overlaps(area):
                segments.append((to_point(a), to_point(b)))
    _paint_builds(
        canvas, {_Build("low" if WALL_LOOKS[edging].low else "wall", edging): segments}, defaultdict(list)
    )


def _paint_builds(
    canvas: SceneCanvas, builds: dict[_Build, list[tuple[Point, Point]]], headings: dict[Spot, list[float]]
) -> None:
    """Paints walls by their segments. `headings` has the directions in which any wall leaves a place."""
    parts = {
        part
        for build, segments in builds.items()
        for run in runs_of(segments)
        for part in _parts(canvas, build, run, headings)
    }
    windows = [stroke[:2] for stroke in canvas.scene.strokes if stroke.kind == "window"]
    for part in sorted(parts, key=lambda part: (part.order, part.at, part.angle)):
        # A window's frame takes the place of any post that is not needed at a corner.
        if not (
            part.spare and any(dist(a, part.at) + dist(part.at, b) < dist(a, b) + 0.05 for a, b in windows)
        ):
            canvas.place(part.draw, part.at, *part.arguments, angle=part.angle, reach=2.5, glimmers=False)


def _variant(spot: Spot) -> int:
    return place_hash(floor(spot[0] * 2 + 0.37), floor(spot[1] * 2 + 0.37), 41) % _VARIANTS


def _parts(
    canvas: SceneCanvas, build: _Build, run: WallRun, headings: dict[Spot, list[float]]
) -> Iterator[_Part]:
    look, trims = WALL_LOOKS[build.material], [0.0, 0.0]
    if build.kind != "curtain" and (masonry := look.masonry):
        for index, (corner, tip) in enumerate(zip(run.corners, (run.points[0], run.points[-1]), strict=True)):
            if corner:
                trims[index] = masonry.trim(corner.headings, build.size[1])
                arguments = (build, corner.headings, _variant(corner.at))
                yield _Part((*build.rank, _POSTS), _corner, corner.at, 0, arguments)
            elif len(headings[tip]) == 2 and turn_between(*headings[tip]) > 60:
                # It turns into a door or another material here, and fills the corner itself.
                trims[index] = -masonry.half * build.size[1]
    # A short run is cut up whole, so that every scene near it can use the result.
    area = Rect.around(map(square_at, run.points))
    area = area if max(area.width, area.height) <= _LONGEST_WHOLE_RUN else canvas.area
    near = canvas.area.grown(_FURTHEST_PART)
    for part in canvas.cache.wall_runs.get(_sections, build, run, (trims[0], trims[1]), area, canvas.pixels):
        if near.x < part.at[0] < near.right and near.y < part.at[1] < near.bottom:
            gathers_snow = part.draw is _section and build.material in ("ruin", "hedge") and not canvas.ink
            snowy = gathers_snow and is_snowy(canvas, part.at)
            yield part._replace(arguments=(*part.arguments, True)) if snowy else part


def _sections(
    build: _Build, run: WallRun, trims: tuple[float, float], area: Rect, pixels: int
) -> list[_Part]:
    """Returns a run's sections and posts near an area, without any snow."""
    look, hanging, parts = WALL_LOOKS[build.material], build.kind == "curtain", []
    posted = () if hanging else look.posted
    for stretch in stretches_of(run, look.spacing, 0 if "joint" in posted else 0.25, trims, area):
        variant = variant_of(stretch)
        if hanging or not look.in_pieces:
            stretch = stretch._replace(start=stretch.shown[0], end=stretch.shown[1])
        centre, angle, steep, points, length, shown, ends = placed(stretch, pixels)
        heaped = look.in_pieces and not look.masonry
        order = *build.rank, _BUTTING if "loose" in ends and not heaped else _THROUGH, steep
        parts.append(_Part(order, _section, centre, angle, (build, points, length, shown, ends, variant)))
        for along, end in zip(stretch.shown, stretch.ends, strict=True):
            if end in posted:
                x, y = (round(part, 4) for part in stretch.line.at(along))
                heading = round(stretch.line.heading(along) + 0.01) % 180
                arguments = build, _variant((x, y))
                parts.append(_Part((*build.rank, _POSTS), _post, (x, y), heading, arguments, end == "joint"))
    return parts


def _section(
    pen: Pen,
    build: _Build,
    points: tuple[Spot, ...],
    length: float,
    shown: tuple[float, float],
    ends: tuple[SectionEnd, SectionEnd],
    variant: int,
    snowy: bool = False,
) -> None:
    height, thickness = (1, 1) if build.kind == "curtain" else build.size
    section = WallSection(SectionLine(points, thickness), length, shown, ends, height, thickness, snowy)
    rng = Chance(variant)
    if build.kind == "curtain":
        curtain(pen, section, build.material)
        return
    WALL_LOOKS[build.material].draw(pen, rng, section)
    if build.kind == "terrain":
        overgrow(pen, rng, section)


def _corner(pen: Pen, build: _Build, headings: tuple[int, int], variant: int) -> None:
    if masonry := WALL_LOOKS[build.material].masonry:
        masonry.draw_corner(pen, Chance(variant, *headings), headings, *build.size)


def _post(pen: Pen, build: _Build, variant: int) -> None:
    height, thickness = build.size
    with pen.at(scale=(1 + thickness) / 2):
        WALL_LOOKS[build.material].draw_post(pen, Chance(variant, 22), height + 0.05)
