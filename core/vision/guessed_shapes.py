"""This module redraws a half-explored shape from what shows of it, so that the rest can change no pixel.

Each edge that shows on explored ground is kept, and runs straight on into the fog, where the shape is cut
off too far away to draw a false end.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import degrees
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from masume.core.model.curves import Spots
from masume.core.model.grid import Rect
from masume.core.model.layers import Grid, Mask, dilated, extent, polygons_of
from masume.core.model.shapes import Shape, ShapeKind
from masume.core.vision.seen_shapes import cut_down
from masume.core.vision.shown_stretches import (
    HAIR,
    SHORTEST,
    ExploredGround,
    between,
    is_ring,
    shown_stretches,
)

_RUNS_ON = 3
"""A shape is drawn at least this many squares into the fog, since no shadow or bank reaches so far."""
_BLOCK = 4
"""The cut falls between blocks of this many squares, so that most steps leave a shape's art as it is."""
_WIDEST_HIP = 8
_BOXED: tuple[ShapeKind, ...] = ("hull", "deck", "pier", "bridge", "counter", "roof")
"""The art of these follows their whole outline, so they are cut off by a plain rectangle."""
_LEAST_GAP = 0.35
"""A shorter gap in what shows of a line could hide nothing, and counts as seen."""
_SPECK = 0.05
"""An island of fewer squares than this is not worth keeping open."""
_DECIMALS = 3
_KEEL_STEP = 15
_FAR = 1000
_ENDS = ((1, 0), (-2, -1))
"""These index a line's last point but one, and its last, at each end."""


class _Clues(NamedTuple):
    """These are points in or beside the fog, of which it is known whether the shape covers them."""

    points: shapely.STRtree
    covered: Mask


def guessed(parts: Sequence[Shape], explored: Mask, area: Rect, beyond: float) -> list[Shape]:
    """Returns the parts of one shape as the explored squares of an area tell of them.

    The shape is drawn up to `beyond` squares outside its outline. If all its edge shows, it stays as it is.
    """
    ground = ExploredGround(explored, area)
    if parts[0].closed:
        return _guessed_areas(parts, ground, beyond)
    return [piece for part in parts for piece in _guessed_bands(part, ground, beyond)]


def _distinct(line: BaseGeometry) -> Spots:
    return shapely.get_coordinates(shapely.remove_repeated_points(line))


def _heading(before: Spots, tip: Spots) -> Spots:
    return np.asarray((tip - before) / np.hypot(*(tip - before)))


def _guessed_bands(shape: Shape, ground: ExploredGround, beyond: float) -> Iterator[Shape]:
    """Yields a piece for each stretch of an open shape that shows."""
    points, length = _distinct(shape.line), shape.line.length
    if length < SHORTEST:
        yield shape
        return
    half = beyond + (0 if shape.outline.is_empty else shape.width / 2)
    # A round end shows from beyond the line's last point.
    cap = half if shape.has_round_ends else 0
    padded = points
    if cap:
        first, last = (points[end] + _heading(points[near], points[end]) * cap for near, end in _ENDS)
        padded = np.vstack([first, points, last])
    for stretch in shown_stretches(padded, ground, (-half, half), max(half, _LEAST_GAP)):
        start = max(0, min(stretch.start - cap, length - SHORTEST))
        end = min(length, max(stretch.end - cap, SHORTEST))
        starts, ends = start < HAIR / 10, end > length - HAIR / 10
        if starts and ends:
            yield shape
            return
        kept = between(points, start, end)
        before = 0 if starts else _run_on(shape, kept[1], kept[0], half, ground)
        after = 0 if ends else _run_on(shape, kept[-2], kept[-1], half, ground)
        piece = _band_along(shape, kept, before, after)
        if shape.level is not None and shape.end_level is not None:
            piece = _sloping(piece, shape.level, (shape.end_level - shape.level) / length, start, end, before)
        yield piece


def _run_on(shape: Shape, before: Spots, tip: Spots, half: float, ground: ExploredGround) -> float:
    """Returns how far a band may run straight on from a tip, without showing where it is not."""
    heading = _heading(before, tip)
    axis = int(abs(heading[1]) > 1.07 * abs(heading[0]))
    way = np.sign(heading[axis])
    cut = np.ceil(round(way * tip[axis] + _RUNS_ON, _DECIMALS) / _BLOCK) * _BLOCK
    wanted = float((cut - way * tip[axis]) / abs(heading[axis]))
    ahead = shapely.LineString([tip + heading * HAIR, tip + heading * (wanted + half)])
    met, _owners = ground.within(np.array([ahead.buffer(max(half - HAIR, HAIR), cap_style="flat")]))
    if not len(met):
        return wanted
    spots, numbers = shapely.get_coordinates(met, return_index=True)
    along = (spots - tip) @ heading
    gap, nearest = float(along.min()), met[numbers[along.argmin()]]
    # Where it comes out again behind a pillar's shadow, its two pieces meet in the middle of that.
    if shape.has_round_ends and not shape.outline.contains(nearest.centroid):
        return max(0, min(gap / 2, gap - half))
    return gap / 2


def _band_along(shape: Shape, kept: Spots, before: float, after: float) -> Shape:
    first = kept[0] + _heading(kept[1], kept[0]) * before
    last = kept[-1] + _heading(kept[-2], kept[-1]) * after
    line = shapely.LineString(np.vstack([first, kept[1:-1], last])).simplify(HAIR**2)
    points = tuple((x, y) for x, y in np.round(shapely.get_coordinates(line), _DECIMALS).tolist())
    if shape.form == "straight" or shape.has_round_ends or len(points) == 2:
        return replace(shape, points=points, form="straight", corners=())
    # Planks follow a curve, and are mitred at the corners of a straight shape.
    return replace(shape, points=points, form="curved", corners=tuple(range(len(points))))


def _sloping(piece: Shape, level: int, slope: float, start: float, end: float, before: float) -> Shape:
    """Gives a ramp's piece the slope that the whole levels of its first and last explored squares tell."""
    after = piece.line.length - before - (end - start)
    inset = min(0.5, (end - start) / 3)
    near, far = start + inset * (before > HAIR), end - inset * (after > HAIR)
    low, high = (np.floor(level + slope * along + 0.5) for along in (near, far))
    seen = (high - low) / (far - near)
    return replace(
        piece,
        level=round(low - seen * (before + near - start)),
        end_level=round(high + seen * (after + end - far)),
    )


def _guessed_areas(parts: Sequence[Shape], ground: ExploredGround, beyond: float) -> list[Shape]:
    outline = shapely.orient_polygons(shapely.union_all([part.outline for part in parts]))
    if outline.is_empty:
        return []
    shapely.prepare(outline)
    rings = [_ring_edges(ring, ground, beyond) for ring in shapely.get_rings(shapely.get_parts(outline))]
    edges = sorted((edge for ring in rings for edge in ring), key=lambda edge: edge[0].tolist())
    # Any bend of a circle tells the whole of it.
    is_circle = parts[0].form == "round" and any(len(edge) > 2 for edge in edges)
    if is_circle or all(len(ring) == 1 and is_ring(ring[0]) for ring in rings):
        return list(parts)
    explored, area = ground.squares, ground.area
    if (frame := _frame(parts[0].kind, outline, edges, explored, area)).is_empty:
        return []
    seen = polygons_of(explored, area)
    fog, clues = frame - seen, _clues(outline, edges, explored, area)
    # Each line reaches a little beyond the fog, so that it is sure to divide it.
    wider = fog.buffer(HAIR, join_style="mitre")
    lines = [frame.boundary, fog.boundary, *(shapely.LineString(_run_into(edge, wider)) for edge in edges)]
    faces = _faces(lines)
    if dividers := list(_dividers(faces[shapely.contains(fog, shapely.point_on_surface(faces))], clues)):
        faces = _faces([*lines, *dividers])
    middles = shapely.point_on_surface(faces)
    in_fog = ~shapely.contains(seen, middles)
    inside = np.where(in_fog, _are_covered(faces, clues), shapely.contains(outline, middles))
    inside &= shapely.contains(frame, middles)
    pieces = shapely.get_parts(_without_false_islands(faces, inside, in_fog))
    whole = shapely.MultiPolygon([*pieces[shapely.dwithin(seen, pieces, beyond + HAIR)]])
    shape = parts[0]
    if shape.kind == "hull" and not shape.angle:
        shape = replace(shape, angle=_keel(edges))
    return list(cut_down(shape, shapely.normalize(whole), _DECIMALS))


def _ring_edges(ring: shapely.LinearRing, ground: ExploredGround, beyond: float) -> list[Spots]:
    """Returns the stretches of an outline that show. They do not tell where the outline starts."""
    points = _distinct(ring)
    stretches = shown_stretches(points, ground, (-beyond, HAIR), _LEAST_GAP)
    edges = [between(points, *stretch) for stretch in stretches]
    if stretches and stretches[0].start + ring.length - stretches[-1].end < _LEAST_GAP:
        if len(stretches) == 1:
            return [points]
        ends = [(stretches[-1].start, ring.length), (0, stretches[0].end)]
        last, first = (between(points, *each) for each in ends)
        edges = [np.vstack([last, first[1:]]), *edges[1:-1]]
    simple = (shapely.LineString(edge).simplify(HAIR**2) for edge in edges)
    rounded = (np.round(shapely.get_coordinates(line), _DECIMALS + 2) for line in simple)
    return [edge for edge in rounded if not is_ring(edge)]


def _frame(
    kind: ShapeKind, outline: BaseGeometry, edges: Sequence[Spots], explored: Mask, area: Rect
) -> BaseGeometry:
    """Returns the ground on which the guessed shape may lie: all that is near what shows of it."""
    wide = area.grown(_RUNS_ON + 1)
    rows, columns = np.nonzero(explored)
    centres = np.c_[columns + area.x, rows + area.y] + 0.5
    along = (shapely.get_coordinates(shapely.LineString(edge).segmentize(0.5)) for edge in edges)
    spots = np.vstack([centres[shapely.contains_xy(outline, *centres.T)], *along])
    showing = np.zeros((wide.height, wide.width), bool)
    xs, ys = (np.floor(spots).astype(np.intp) - wide[:2]).clip(0, (wide.width - 1, wide.height - 1)).T
    showing[ys, xs] = True
    if not (used := extent(showing)):
        return shapely.Polygon()
    if kind in _BOXED:
        # The hips of a roof's false end reach in by half its width.
        hips = min(_WIDEST_HIP, min(used.width, used.height) // 2) if kind == "roof" else 0
        box = in_blocks(used.moved(wide.x, wide.y).grown(_RUNS_ON + hips))
        return shapely.box(box.x, box.y, box.right, box.bottom)
    for _step in range(_RUNS_ON):
        showing = dilated(showing)
    return polygons_of(showing, wide)


def in_blocks(area: Rect) -> Rect:
    """Returns the smallest rectangle of whole blocks round an area."""
    left, top = area.x - area.x % _BLOCK, area.y - area.y % _BLOCK
    return Rect(
        left, top, area.right + -area.right % _BLOCK - left, area.bottom + -area.bottom % _BLOCK - top
    )


def _run_into(edge: Spots, fog: BaseGeometry) -> Spots:
    """Returns an edge that runs straight on from each end, until it leaves the fog."""
    if is_ring(edge):
        return edge
    tips = []
    for near, tip in ((edge[1], edge[0]), (edge[-2], edge[-1])):
        heading = _heading(near, tip)
        parts = shapely.get_parts(shapely.LineString([tip, tip + heading * _FAR]) & fog)
        spans = [(shapely.get_coordinates(part) - tip) @ heading for part in parts if not part.is_empty]
        tips.append(tip + heading * max((span.max() for span in spans if span.min() < HAIR), default=0))
    return np.vstack([tips[0], edge[1:-1], tips[1]])


def _clues(outline: BaseGeometry, edges: Sequence[Spots], explored: Mask, area: Rect) -> _Clues:
    """Returns points just beyond the explored ground, and on both sides of each edge that shows."""
    padded, borders, steps = np.pad(explored, 1), [], []
    for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        beside = padded[1 + dy : len(padded) - 1 + dy, 1 + dx : len(padded.T) - 1 + dx]
        rows, columns = np.nonzero(explored & ~beside)
        borders.append(np.c_[columns + area.x + dx / 2, rows + area.y + dy / 2] + 0.5)
        steps.append(np.tile((dx * HAIR, dy * HAIR), (len(rows), 1)))
    border, step = np.vstack(borders), np.vstack(steps)
    # Where an edge lies on the fog's very border, the ground before it says nothing of what is behind.
    clear = ~shapely.dwithin(shapely.MultiLineString(list(edges)), shapely.points(border), 2 * HAIR)
    spots, covered = [(border + step)[clear]], [shapely.contains_xy(outline, *(border - step)[clear].T)]
    for edge in edges:
        points = shapely.get_coordinates(shapely.LineString(edge).segmentize(1))
        first, last = (edge[end] + _heading(edge[near], edge[end]) * _LEAST_GAP for near, end in _ENDS)
        points = points if is_ring(edge) else np.vstack([first, points, last])
        along = np.diff(points, axis=0)
        inward = along[:, ::-1] * (-1, 1) / np.hypot(*along.T)[:, None] * HAIR
        for side in (1, -1):
            spots.append(points[:-1] + along / 2 + inward * side)
            covered.append(np.full(len(along), side > 0))
    return _Clues(shapely.STRtree(np.asarray(shapely.points(np.vstack(spots)))), np.concatenate(covered))


def _faces(lines: Sequence[BaseGeometry]) -> Grid:
    return shapely.get_parts(shapely.polygonize(shapely.get_parts(shapely.union_all(lines))))


def _dividers(faces: Grid, clues: _Clues) -> Iterator[BaseGeometry]:
    """Yields a line midway between the clues that disagree, for each face of the fog that has such."""
    for face in faces:
        held = np.sort(clues.points.query(face, predicate="contains"))
        if 0 < clues.covered[held].sum() < len(held):
            spots = shapely.get_coordinates(clues.points.geometries[held])
            # Four far corners, which nothing covers, close the line round the clues.
            far = spots[0] + np.multiply([(1, 1), (1, -1), (-1, 1), (-1, -1)], _FAR)
            triangles = shapely.delaunay_triangles(shapely.multipoints(np.vstack([spots, far])))
            corners = shapely.get_coordinates(triangles).reshape(-1, 4, 2)
            covered = np.isin(corners @ (1, 1j), spots[clues.covered[held]] @ (1, 1j))
            middles = (corners[:, :-1] + corners[:, 1:])[covered[:, :-1] != covered[:, 1:]] / 2
            line = shapely.MultiLineString(list(middles.reshape(-1, 2, 2)))
            yield line & face.buffer(HAIR, join_style="mitre")


def _are_covered(faces: Grid, clues: _Clues) -> Mask:
    """Says of each face of the fog whether most of its clues, or else the nearest, have the shape over it."""
    votes = np.where(clues.covered, 1, -1)
    face, point = clues.points.query(faces, predicate="contains")
    sums = np.bincount(face, votes[point], len(faces))
    undecided = sums == 0
    sums[undecided] = votes[clues.points.nearest(shapely.point_on_surface(faces[undecided]))]
    return np.asarray(sums > 0)


def _without_false_islands(faces: Grid, inside: Mask, in_fog: Mask) -> BaseGeometry:
    """Joins the faces that are inside. A shape has no holes, so none may close round explored ground."""
    outside = shapely.point_on_surface(faces[~inside & ~in_fog & (shapely.area(faces) > _SPECK)])
    while True:
        whole = shapely.union_all([shapely.Polygon(), *faces[inside]])
        holes = [shapely.Polygon(ring) for part in shapely.get_parts(whole) for ring in part.interiors]
        islands = shapely.MultiPolygon([hole for hole in holes if shapely.contains(hole, outside).any()])
        closing = inside & in_fog & shapely.intersects(faces, islands)
        if not closing.any():
            return whole
        inside = inside & (np.arange(len(faces)) != np.where(closing, shapely.area(faces), np.inf).argmin())


def _keel(edges: Sequence[Spots]) -> float:
    """Returns the way that the seen sides of a hull mostly run, in degrees. 0 would mean no way at all."""
    steps = np.concatenate([np.zeros(0), *(np.diff(edge @ (1, 1j)) for edge in edges)])
    doubled = (steps**2 / np.abs(steps)).sum()
    return round(degrees(np.angle(doubled)) / 2 / _KEEL_STEP) * _KEEL_STEP % 180 or 180
