"""This module finds the squares that props cover, and lays their rules there, for many props at once."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from masume.core.model.features import Feature
from masume.core.model.grid import Rect
from masume.core.model.layers import Grid, Layer, Mask, Surface

OFF_CENTRE = (0.5003, 0.5002)
"""This lies just beside a square's centre, so that a square which an edge halves belongs to one side."""
_AT_ONCE = 64
"""No more props than this are worked on together, since each may lie over 20,000 squares."""


class _Footprints(NamedTuple):
    """Each of these arrays has one entry for each square of each prop's footprint within an area."""

    props: Grid
    """This is the number of the prop."""
    rows: Grid
    columns: Grid
    """These two count from the area's corner."""
    under_whole: Mask
    under_share: Mask
    """The square is under the part of the prop that is its obstacle."""


def _footprints(props: Sequence[Feature], area: Rect) -> _Footprints:
    corners, sizes = np.array([prop.at for prop in props]), np.array([prop.size for prop in props])
    first = np.maximum(corners, area[:2])
    spans = (np.minimum(corners + sizes, (area.right, area.bottom)) - first).clip(0)
    counts = spans.prod(axis=1)
    numbers = np.repeat(np.arange(len(props)), counts)
    down, across = np.divmod(np.arange(len(numbers)) - (counts.cumsum() - counts)[numbers], spans[numbers, 0])
    xs, ys = first[numbers, 0] + across, first[numbers, 1] + down

    poses = [(*prop.pose.centre, *prop.pose.size, *prop.pose.direction, prop.rule.share) for prop in props]
    x, y, width, depth, cos, sin, share = np.array(poses, float)[numbers].T
    dx, dy = xs + OFF_CENTRE[0] - x, ys + OFF_CENTRE[1] - y
    sideways, forward = abs(dx * cos + dy * sin), abs(dy * cos - dx * sin)
    holds_centre = (xs == x // 1) & (ys == y // 1)
    under_whole = holds_centre | ((sideways <= width / 2) & (forward <= depth / 2))
    under_share = holds_centre | ((sideways <= width * share / 2) & (forward <= depth * share / 2))
    return _Footprints(numbers, ys - area.y, xs - area.x, under_whole, under_share)


def prop_squares(prop: Feature, area: Rect) -> Mask:
    """Returns the squares of the area on which a prop is an obstacle or makes the ground difficult."""
    covered, squares = np.zeros((area.height, area.width), bool), _footprints([prop], area)
    covered[squares.rows, squares.columns] = squares.under_share
    return covered


def lay_props(props: Sequence[Feature], area: Rect, grids: Mapping[Layer, Grid]) -> set[Layer]:
    """Lays the props' rules on the area's grids, and returns the layers that they wrote to.

    The stronger value holds, so the order does not matter, and no prop dries up water or holes a bridge.
    """
    written: set[Layer] = set()
    for start in range(0, len(props), _AT_ONCE):
        some = props[start : start + _AT_ONCE]
        squares = _footprints(some, area)
        rules: tuple[tuple[Layer, Sequence[int], Mask], ...] = (
            ("obstacle", [prop.rule.obstacle for prop in some], squares.under_share),
            ("surface", [Surface.ROUGH * prop.rule.difficult for prop in some], squares.under_share),
            ("ceiling", [prop.rule.ceiling for prop in some], squares.under_whole),
        )
        for layer, of_props, covered in rules:
            if not any(of_props):
                continue
            grid = grids[layer]
            values = np.array(of_props, grid.dtype)[squares.props]
            holds = covered & (values > 0) & (values >= grid[squares.rows, squares.columns])
            if holds.any():
                np.maximum.at(grid, (squares.rows[holds], squares.columns[holds]), values[holds])
                written.add(layer)
    return written
