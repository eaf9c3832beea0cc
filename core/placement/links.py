"""A link is the line from a square's centre to a neighbour's. This module finds those that walls touch."""

from functools import cache

import numpy as np
import shapely

from masume.core.model.grid import UNIT, Rect
from masume.core.model.layers import Grid, Mask

LINK_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (-1, 1))
"""A square's other four links belong to its neighbours."""
LINKS_SIDE = 37
"""Links are worked out for so many squares each way at a time."""


def links_touched(ends: Grid, area: Rect) -> Mask:
    """Says, by direction and then by square, whether a segment touches a link of a `LINKS_SIDE` square."""
    touched = np.zeros((len(LINK_DIRECTIONS), LINKS_SIDE, LINKS_SIDE), bool)
    if len(ends):
        ends = ends - np.array(area[:2] * 2) * UNIT
        lines, tree = _links()
        segment, link = tree.query(shapely.linestrings(ends.reshape(-1, 2, 2).astype(float)))
        # Their boxes meet, so this is the tree's own `intersects`, at a fraction of the time.
        meet = _astride(lines[link], ends[segment]) & _astride(ends[segment], lines[link])
        touched.flat[link[meet]] = True
    return touched


def linked_to(squares: Mask, cut: Mask) -> Mask:
    """Marks the squares that have a link to one of these. The `cut` links, by direction, do not count."""
    found, (height, width) = np.zeros_like(squares), squares.shape
    for (dx, dy), is_cut in zip(LINK_DIRECTIONS, cut, strict=True):
        starts = Rect(max(0, -dx), 0, width - abs(dx), height - dy)
        here, there = starts.slices, starts.moved(dx, dy).slices
        uncut = ~is_cut[here]
        found[here] |= squares[there] & uncut
        found[there] |= squares[here] & uncut
    return found


@cache
def _links() -> tuple[Grid, shapely.STRtree]:
    """Returns the links of the squares at the origin, and their tree."""
    ys, xs = np.indices((LINKS_SIDE, LINKS_SIDE))
    squares = np.stack([np.stack([xs, ys, xs + dx, ys + dy], axis=-1) for dx, dy in LINK_DIRECTIONS])
    ends = squares.reshape(-1, 4) * UNIT + UNIT // 2
    return ends, shapely.STRtree(shapely.linestrings(ends.reshape(-1, 2, 2).astype(float)))


def _astride(lines: Grid, segments: Grid) -> Mask:
    """Says, row by row, whether the segment has a point on the endless line."""
    x, y, to_x, to_y = lines.T
    one, other = (
        np.sign((to_x - x) * (v - y) - (to_y - y) * (u - x)) for u, v in segments.T.reshape(2, 2, -1)
    )
    return np.asarray(one * other <= 0)
