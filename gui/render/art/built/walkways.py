"""Paints the piers, bridges, gangplanks and ropes that are drawn as shapes."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil, dist, pi, radians, sin, tan

import shapely
from shapely.geometry.base import BaseGeometry

from masume.core.model.grid import Rect, Spot, square_at
from masume.core.model.layers import GroundMaterial
from masume.core.model.shapes import Shape
from masume.gui.render.art.built.centreline import Centreline
from masume.gui.render.art.built.floors import paint_any_floor, paint_grid_over
from masume.gui.render.art.built.surroundings import is_snowy, raise_to
from masume.gui.render.art.built.walls import paint_edging
from masume.gui.render.art.built.woodwork import (
    DRIFTWOOD,
    HEMP,
    OAK,
    WALNUT,
    WROUGHT_IRON,
    beam,
    cross_plank,
    rope,
    round_post,
    timber,
)
from masume.gui.render.art.colours import COOL, OUTLINE, tone, vary
from masume.gui.render.art.height_sheet import LEVEL_HEIGHT
from masume.gui.render.art.noise import Chance, place_hash
from masume.gui.render.art.pen import Pen
from masume.gui.render.art.scene_canvas import SceneCanvas
from masume.gui.render.art.shapes import oval, polar

_PLANK_VARIANTS = 16
_BRIDGE_WOOD = "#a8845a"
_STRINGER = "#4a3a2c"
_PILE_GAP = 2
_LONGEST_DRAWN = 12
"""What runs along a walkway is drawn in lengths of about this, so that a long one costs only what shows."""


def _deck_height(shape: Shape) -> float:
    """Returns the height of a deck. A bridge's is arched, or it would cast no shadow on a shallow river."""
    return (shape.level or 0) * LEVEL_HEIGHT + (
        0.3 if shape.kind == "bridge" and shape.look != "rope" else 0.08
    )


def _near(canvas: SceneCanvas, shape: Shape) -> Rect:
    return canvas.area.grown(ceil(shape.width / 2) + 1)


def _lengths(canvas: SceneCanvas, shape: Shape, line: Centreline) -> Iterator[tuple[Spot, ...]]:
    """Yields the points of each length of a line that comes near the canvas."""
    cuts = line.spaced(_LONGEST_DRAWN)
    for index in line.within(cuts[:-1], _near(canvas, shape).grown(2 * _LONGEST_DRAWN)):
        yield tuple(line.beside(cuts[index], cuts[index + 1]))


def _runs(shape: Shape) -> Iterator[Centreline]:
    """Yields a walkway's straight runs, the last first, made to fill its corners. A curve is one run."""
    if shape.form != "straight":
        yield Centreline(shape.line.coords)
        return
    spans = [Centreline(ends) for ends in pairwise(Centreline(shape.points).points)]
    turns = [0, *(abs((b.heading(0) - a.heading(0) + 180) % 360 - 180) for a, b in pairwise(spans)), 0]
    for span, (before, after) in reversed(list(zip(spans, pairwise(turns), strict=True))):
        back, on = (shape.width / 2 * tan(radians(min(turn, 90)) / 2) for turn in (before, after))
        # After a square corner a run starts at the side of the last, and otherwise beneath it.
        start = min(back, span.length / 2) if abs(before - 90) < 8 else -back
        yield Centreline([span.at(start), span.at(span.length + on)])


def _stringers(pen: Pen, points: tuple[Spot, ...], width: float) -> None:
    """Draws the beams beneath a walkway's planks, and the gloom between them."""
    line = Centreline(points)
    pen.fill(line.band(0, line.length, -width / 2, width / 2), COOL, 0.7)
    for side in (-1, 1):
        middle = side * max(width / 2 - 0.2, width / 4)
        pen.solid(line.band(0, line.length, middle - 0.09, middle + 0.09), _STRINGER, None, 1.2, 0)


def _paint_planked(canvas: SceneCanvas, shape: Shape, colour: str) -> None:
    """Lays planks across a walkway, or, where it is closed or of another material, a floor."""
    if shape.closed or shape.material not in (GroundMaterial.PLANKS, GroundMaterial.NONE):
        paint_any_floor(canvas, shape.material or GroundMaterial.PLANKS, shape.outline, shape.angle)
    else:
        for line in _runs(shape):
            for points in _lengths(canvas, shape, line):
                canvas.place(_stringers, (0, 0), points, shape.width)
            distances = line.spaced(0.25, 0.12)
            for index in line.within(distances, _near(canvas, shape)):
                at, variant = (
                    line.at(distances[index]),
                    place_hash(index, round(line.length), 70) % _PLANK_VARIANTS,
                )
                arguments = (shape.width, 0.228, colour, variant, is_snowy(canvas, at))
                canvas.place(cross_plank, at, *arguments, angle=round(line.heading(distances[index])))
    paint_grid_over(canvas, shape.outline)


def _pile(pen: Pen, variant: int) -> None:
    rng = Chance(variant, 27)
    radius = rng.uniform(0.145, 0.175)
    with pen.at(rng.off(0.025), rng.off(0.025)):
        pen.line(oval((0, 0), radius + 0.028), OUTLINE, 4.4)
        pen.line(oval((0, 0), radius + 0.028), tone(HEMP, -0.12), 2.3)
        with pen.at(rng.off(0.018), rng.off(0.018), rng.off(180)):
            round_post(pen, rng, radius, "#9a8262", 0.5)


def _pile_places(shape: Shape) -> list[Spot]:
    """Returns places along a pier's edges, in pairs. The end at which it starts stands on the shore."""
    places = []
    if shape.closed:
        for ring in shapely.get_rings(shapely.get_parts(shape.outline.simplify(0.12))):
            for edge in map(Centreline, pairwise(Centreline(ring.coords).points)):
                places += [edge.at(distance) for distance in edge.spaced(_PILE_GAP)[:-1]]
        return places
    for line in _runs(shape):
        # A long run leaves its first stretch, by the shore, without piles.
        shore = 0.55 * (line.length > 2 * _PILE_GAP)
        count = max(1, round(line.length / _PILE_GAP - shore))
        gap = line.length / (count + shore)
        sides = (shape.width / 2 + 0.05, -shape.width / 2 - 0.05)
        places += [line.at(line.length - step * gap, side) for step in range(count + 1) for side in sides]
    kept: list[Spot] = []
    for place in places:
        if not shapely.contains_xy(shape.outline, *place) and all(
            dist(place, other) > 0.7 for other in kept[-12:]
        ):
            kept.append(place)
    return kept


def paint_pier(canvas: SceneCanvas, shape: Shape) -> None:
    _paint_planked(canvas, shape, DRIFTWOOD)
    places = canvas.cache.extents.get(_pile_places, shape)
    piles = {at: index for index, at in enumerate(places) if canvas.area.grown(1).holds(square_at(at))}
    # Its piles stand so close that its shadow is a solid's.
    raise_to(canvas, shape.outline | shapely.MultiPoint([*piles]).buffer(0.21), _deck_height(shape))
    for at, index in piles.items():
        canvas.place(_pile, at, index % 9)


def _sides(shape: Shape, inset: float) -> BaseGeometry:
    if shape.closed:
        return shape.outline.buffer(-inset, join_style="mitre").boundary
    offsets = (side * max(shape.width / 2 - inset, 0.05) for side in (-1, 1))
    return shapely.union_all([shape.line.offset_curve(offset, join_style="mitre") for offset in offsets])


def paint_bridge(canvas: SceneCanvas, shape: Shape) -> None:
    if shape.look == "rope" and not shape.closed:
        _paint_rope_bridge(canvas, shape)
    elif shape.look == "stone":
        wooden = shape.material in (GroundMaterial.PLANKS, GroundMaterial.NONE)
        paint_any_floor(
            canvas, GroundMaterial.COBBLES if wooden else shape.material, shape.outline, shape.angle
        )
        paint_grid_over(canvas, shape.outline)
        canvas.suspend(shape.outline.buffer(0.08), _deck_height(shape))
        paint_edging(canvas, _sides(shape, 0.08), "parapet")
    else:
        _paint_planked(canvas, shape, _BRIDGE_WOOD)
        canvas.suspend(shape.outline, _deck_height(shape))
        paint_edging(canvas, _sides(shape, 0.12), "rail")


def _gangplank(pen: Pen, points: tuple[Spot, ...], width: float) -> None:
    line, rng, boards = Centreline(points), Chance(width, 28), max(1, round(width / 0.26))
    for board in range(boards):
        left = width * (board / boards - 0.5)
        timber(
            pen,
            rng,
            line,
            (0, line.length, left, left + width / boards),
            vary(_BRIDGE_WOOD, rng, 0.07),
            weight=0.7,
        )
    pen.outline(line.band(0, line.length, -width / 2, width / 2), 1.8)
    for distance in line.spaced(0.33, 0.2):
        beam(
            pen,
            rng,
            (line.at(distance, 0.03 - width / 2), line.at(distance, width / 2 - 0.03)),
            0.055,
            WALNUT,
            weight=0.9,
        )
    # It is as high as a ship's rail, which it crosses.
    pen.hang(line.band(0, line.length, -width / 2, width / 2), 0.55)


def paint_gangplank(canvas: SceneCanvas, shape: Shape) -> None:
    for points in _lengths(canvas, shape, Centreline(shape.line.coords)):
        canvas.place(_gangplank, (0, 0), points, shape.width)


class _SaggingLine(Centreline):
    """Measures a rope bridge, which seen from above narrows and swings a little aside in its middle."""

    def sag(self, distance: float) -> float:
        return sin(pi * min(1, max(0, distance / self.length)))

    def at(self, distance: float, side: float = 0) -> Spot:
        return super().at(distance, side * (1 - 0.16 * self.sag(distance)) + 0.12 * self.sag(distance))


def _bridge_ropes(pen: Pen, shape: Shape, start: float, end: float, upper: bool) -> None:
    """Draws a length of the ropes beneath a bridge's planks, or of its handrails and their posts."""
    line, half, rng = _SaggingLine(shape.line.coords), shape.width / 2, Chance(start, 29)
    steps = max(2, round((end - start) / 0.42))
    distances = [start + (end - start) * step / steps for step in range(steps + 1)]
    for side in (-half, half):
        run = [line.at(distance, side * (0.95 if upper else 0.47)) for distance in distances]
        for distance, knot in zip(distances[1:-1], run[1:-1], strict=True) if upper else ():
            rope(pen, [knot, line.at(distance + 0.06, side * 0.68)], 1.3)
        rope(pen, run, 3.2 if upper else 2.6)
        if upper:
            pen.hang(shapely.LineString(run).buffer(0.03, quad_segs=1), 0.3)
        for tip, out in ((0, -0.7), (line.length, 0.7)):
            if upper and tip in (start, end):
                post, peg = line.at(tip, side * 0.95), line.at(tip + out, side * 0.95 + 0.3 * side / half)
                rope(pen, [post, peg], 3.2)
                for at, radius, height in ((post, 0.14, 0.6), (peg, 0.06, 0.15)):
                    with pen.at(*at):
                        round_post(pen, rng, radius, OAK, height)


def _paint_rope_bridge(canvas: SceneCanvas, shape: Shape) -> None:
    line = _SaggingLine(shape.line.coords)
    cuts = [*line.spaced(_LONGEST_DRAWN)[:-1], line.length]
    near = line.within(cuts[:-1], _near(canvas, shape).grown(2 * _LONGEST_DRAWN))
    for index in near:
        canvas.place(_bridge_ropes, (0, 0), shape, *cuts[index : index + 2], False)
    distances, width, planks = line.spaced(0.205, 0.05), shape.width * 0.76, []
    for index in line.within(distances, _near(canvas, shape)):
        distance, number = distances[index], place_hash(index, round(line.length), 30)
        # In the middle, a few planks are gone or broken.
        wear = (index + round(line.length)) % 11 if line.sag(distance) > 0.6 else 1
        if wear:
            own = round(
                width * (1 - 0.16 * line.sag(distance)) * (0.55 if wear == 6 and number % 3 else 1), 2
            )
            at = line.at(distance, 0 if own > 0.6 * width else -0.23 * width)
            colour = tone(_BRIDGE_WOOD, -0.16 * round(line.sag(distance), 1))
            arguments = (own, 0.175, colour, number % _PLANK_VARIANTS, is_snowy(canvas, at))
            canvas.place(cross_plank, at, *arguments, angle=round(line.heading(distance)) + number % 5 - 2)
            planks.append(shapely.Polygon(line.band(distance - 0.11, distance + 0.11, -width / 2, width / 2)))
    canvas.suspend(shapely.union_all([shapely.Polygon(), *shapely.make_valid(planks)]), _deck_height(shape))
    for index in near:
        canvas.place(_bridge_ropes, (0, 0), shape, *cuts[index : index + 2], True)


def _hawser(pen: Pen, points: tuple[Spot, ...]) -> None:
    rope(pen, points)
    pen.hang(shapely.LineString(points).buffer(0.035, quad_segs=1), 0.9)


def _eye(pen: Pen, on_bollard: bool) -> None:
    """Draws the end of a rope, round a bollard or an iron pin of its own."""
    rope(pen, [polar(step * pi / 8, 0.15 if on_bollard else 0.1) for step in range(17)], 2.6)
    if not on_bollard:
        pen.dome(oval((0, 0), 0.07), WROUGHT_IRON)


def paint_rope(canvas: SceneCanvas, shape: Shape) -> None:
    """Paints a rope, made fast at both ends. One between two points hangs a little slack."""
    line = Centreline(shape.line.coords)
    if len(shape.points) == 2 and not shape.closed:
        slack = min(0.05 * line.length, 0.3) * (1 if abs(line.heading(0) + 45) % 360 < 90 else -1)
        start, span = min(0.12, line.length / 4), max(line.length - 0.24, line.length / 2)
        line = Centreline(
            line.at(start + span * step / 16, slack * sin(pi * step / 16)) for step in range(17)
        )
    for points in _lengths(canvas, shape, line):
        canvas.place(_hawser, (0, 0), points)
    for end in () if shape.closed else (shape.points[0], shape.points[-1]):
        bollards = (prop.pose.centre for prop in canvas.scene.props if prop.prop == "bollard")
        bollard = next((centre for centre in bollards if dist(centre, end) < 0.25), None)
        canvas.place(_eye, bollard or end, bool(bollard), reach=1)
