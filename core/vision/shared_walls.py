"""This module keeps a wall between two rooms from betraying the one that the party has not seen."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

import numpy as np
import shapely

from masume.core.model.cells import FINE, VisibilityMask
from masume.core.model.grid import UNIT, Rect
from masume.core.model.item_index import shapes_in
from masume.core.model.shapes import Shape
from masume.core.model.walls import Wall

_ON_EDGE = 0.02
"""A wall this many squares or less from a room's edge runs along it."""
_ASIDE = np.array([-1.5, -0.5, 0.5, 1.5]) / FINE
"""A wall's two sides are looked at this many squares from it."""


def with_faces_seen(
    pieces: list[Wall], shapes: Mapping[str, Shape], area: Rect, explored: VisibilityMask
) -> list[Wall]:
    """Returns these pieces of wall in the area, each in the material of a room that it was seen from.

    A shared wall is built of the upper room's material. Until that room is seen, it shows the lower one's.
    """
    if not pieces:
        return pieces
    rooms = [shape for shape in shapes_in(shapes, area.grown(1)) if shape.kind == "room" and shape.wall]
    pairs = [
        (lower, upper)
        for lower, upper in combinations(rooms, 2)
        if lower.wall != upper.wall and lower.area.grown(1).overlaps(upper.area)
    ]
    if not pairs:
        return pieces
    ends = np.array([(piece.points[0], piece.points[-1]) for piece in pieces]) / UNIT
    middles, along = ends.mean(axis=1), ends[:, 1] - ends[:, 0]
    normals = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None]
    index, faced = shapely.STRtree(shapely.points(middles)), list(pieces)
    for lower, upper in reversed(pairs):
        on_lower, on_upper = (index.query(room.line, "dwithin", _ON_EDGE) for room in (lower, upper))
        for number in np.intersect1d(on_lower, on_upper).tolist():
            beside = middles[number] + normals[number] * _ASIDE[:, None]
            within = beside[shapely.contains_xy(upper.outline, *beside.T)]
            if faced[number].material == upper.wall and not any(_holds(explored, *spot) for spot in within):
                faced[number] = replace(faced[number], material=lower.wall)
    return faced


def _holds(mask: VisibilityMask, x: float, y: float) -> bool:
    (column, across), (row, down) = divmod(int(x * FINE // 1), FINE), divmod(int(y * FINE // 1), FINE)
    if not mask.area.holds((column, row)):
        return False
    return bool(int(mask.cells[row - mask.area.y, column - mask.area.x]) >> (down * FINE + across) & 1)
