"""Every square that a footprint sees, at once.

The targets are sorted by angle, and the walls, nearest first, strike out those behind them. Only a
line that brushes ends on both of its sides needs the one-line test.
"""

import math
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

from masume.core.model.grid import UNIT, Rect, Square
from masume.core.model.layers import Mask, dilated
from masume.core.model.map import COVERS
from masume.core.placement.board import Board
from masume.core.placement.line import Line
from masume.core.placement.wall_index import Ends, as_lines

_Indexes = NDArray[np.int64]
_SLACK = 1e-9
"""Angles only choose which pairs to test exactly, so they err on the wide side."""
_FIRST_BATCH = 48
_MOST_PAIRS = 2_000_000


class View(NamedTuple):
    area: Rect
    seen: Mask

    def squares(self) -> list[Square]:
        return [(x + self.area.x, y + self.area.y) for y, x in np.argwhere(self.seen).tolist()]


def _opaque(board: Board) -> Mask:
    """By obstacle: whether it would hide a medium creature."""
    return np.asarray(board.tables.cover["medium"] == COVERS.index("total"))


def view(board: Board, footprint: Rect, radius: float | None = None) -> View:
    """The squares where a medium creature would be in sight, within `radius` squares, centre to centre."""
    bounds = board.map.bounds
    radius = min(math.inf if radius is None else radius, bounds.width + bounds.height)
    area = footprint.grown(math.ceil(radius)).clip(bounds)
    eye = footprint.centre
    ys, xs = np.indices((area.height, area.width)).reshape(2, -1)
    dx, dy = (xs + area.x) * UNIT + UNIT // 2 - eye[0], (ys + area.y) * UNIT + UNIT // 2 - eye[1]
    targets = np.flatnonzero(dx * dx + dy * dy <= (radius * UNIT) ** 2)
    ends = np.concatenate([board.walls.sight_blockers(area), _square_diagonals(board, area, footprint)])
    survivors, pinched = _sweep(dx[targets], dy[targets], ends - (*eye, *eye))
    seen = np.zeros((area.height, area.width), bool)
    seen.flat[targets[survivors]] = True
    opaque = _opaque(board)
    for index in targets[pinched].tolist():
        target = Rect(area.x + int(xs[index]), area.y + int(ys[index]), 1, 1)
        line = Line(eye, target.centre)
        squares = line.obstacle_contacts(board.map.terrain.obstacle, footprint, target)
        walls = line.wall_contacts(board.walls.touching(eye, target.centre))
        seen.flat[index] = not line.block(walls + [contact for contact, value in squares if opaque[value]])
    return View(area, seen)


def _square_diagonals(board: Board, area: Rect, footprint: Rect) -> Ends:
    """A line passes through a square if it crosses a diagonal, and one that ends there crosses neither."""
    solid = _opaque(board)[board.map.terrain.obstacle[area.slices]]
    solid[footprint.clip(area).moved(-area.x, -area.y).slices] = False
    ys, xs = np.nonzero(solid & dilated(~solid))
    left, top = (xs + area.x) * UNIT, (ys + area.y) * UNIT
    right, bottom = left + UNIT, top + UNIT
    return np.stack([left, top, right, bottom, right, top, left, bottom], axis=1).reshape(-1, 4)


def _sweep(dx: _Indexes, dy: _Indexes, ends: Ends) -> tuple[_Indexes, _Indexes]:
    """The targets that no segment crosses, and those of them that are brushed on both sides."""
    turn = ends[:, 0] * ends[:, 3] - ends[:, 1] * ends[:, 2]
    # A segment in line with the eye lies on neither side of any line that it touches elsewhere.
    ends = np.where((turn < 0)[:, None], ends[:, [2, 3, 0, 1]], ends)[turn != 0]
    ends = ends[np.argsort(np.abs(ends).sum(axis=1))]
    first = np.arctan2(ends[:, 1], ends[:, 0]) - _SLACK
    last = np.arctan2(ends[:, 3], ends[:, 2]) + _SLACK
    first[first < -np.pi] += 2 * np.pi
    last[last < first] += 2 * np.pi
    angles = np.arctan2(dy, dx)
    alive = np.argsort(angles)
    hidden, left, right = (np.zeros(len(dx), bool) for _ in range(3))
    done, batch = 0, _FIRST_BATCH
    while done < len(ends) and len(alive):
        twice_round = np.concatenate([angles[alive], angles[alive] + 2 * np.pi])
        low = np.searchsorted(twice_round, first[done : done + batch])
        counts = np.searchsorted(twice_round, last[done : done + batch]) - low
        taken = max(1, int(np.searchsorted(np.cumsum(counts), _MOST_PAIRS)))
        low, counts = low[:taken], counts[:taken]
        places = np.arange(counts.sum()) + np.repeat(low - np.cumsum(counts) + counts, counts)
        target = alive[places % len(alive)]
        ax, ay, bx, by = np.repeat(ends[done : done + taken].T, counts, axis=1)
        x, y = dx[target], dy[target]
        beyond = (bx - ax) * (y - ay) - (by - ay) * (x - ax) < 0
        side_a, side_b = x * ay - y * ax, x * by - y * bx
        hidden[target[beyond & (side_a < 0) & (side_b > 0)]] = True
        right[target[beyond & (side_a == 0)]] = True
        left[target[beyond & (side_b == 0)]] = True
        alive = alive[~hidden[alive]]
        done, batch = done + taken, batch * 3
    return alive, alive[left[alive] & right[alive]]


def shown(board: Board, seen: View) -> View:
    """A view for drawing: with each blocking square beside a seen, open one, unless a wall parts them."""
    area = seen.area
    solid = _opaque(board)[board.map.terrain.obstacle[area.slices]]
    floor = np.pad(seen.seen & ~solid, 1)
    ys, xs = np.nonzero(dilated(floor)[1:-1, 1:-1] & solid & ~seen.seen)
    across, down = np.indices((3, 3)).reshape(2, -1) - 1
    which, step = np.nonzero(floor[ys[:, None] + down + 1, xs[:, None] + across + 1])
    xs, ys = xs[which], ys[which]
    links = (np.stack([xs, ys, xs + across[step], ys + down[step]], axis=1) + area[:2] * 2) * UNIT + UNIT // 2
    clear = np.ones(len(links), bool)
    walls = shapely.STRtree(as_lines(board.walls.sight_blockers(area)))
    clear[walls.query(as_lines(links), predicate="intersects")[0]] = False
    mask = seen.seen.copy()
    mask[ys[clear], xs[clear]] = True
    return View(area, mask)
