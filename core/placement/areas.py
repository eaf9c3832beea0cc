"""Areas of effect: the squares that one covers, and who is caught. Areas are flat: height plays no part."""

import math
from weakref import WeakKeyDictionary

import numpy as np

from masume.core.model.fight import Area
from masume.core.model.grid import UNIT, Point, Rect, Square, to_point, to_spot
from masume.core.model.layers import Grid, Mask, Obstacle
from masume.core.model.map import in_order
from masume.core.model.tokens import Size, Token
from masume.core.placement.board import Board
from masume.core.placement.distance import distance
from masume.core.placement.sight import Sight, sight_from
from masume.core.placement.sweep import Eye, unblocked
from masume.core.placement.view import View

_ROCK = np.array([obstacle is Obstacle.IMPASSABLE for obstacle in Obstacle])
_DIGITS = 9
"""Sines are inexact, so measures are rounded to this before a square on the very outline is judged."""


def _anchor(board: Board, area: Area) -> Token | None:
    """The token that the area is laid out from. A sphere is thrown, so its source is none."""
    names = (area.follows, None if area.shape == "sphere" else area.source)
    return next((board.map.tokens[name] for name in names if name and name in board.map.tokens), None)


def _is_centred(board: Board, area: Area) -> bool:
    return area.shape in ("sphere", "burst") or (area.shape == "cube" and area.follows in board.map.tokens)


def _origin_square(area: Area) -> Rect:
    return Rect(area.origin[0] // UNIT, area.origin[1] // UNIT, 1, 1)


def _heading(area: Area) -> tuple[float, float]:
    """Where it points, scaled so that the longer part is 1. A cube points one of eight ways."""
    angle = math.radians(math.floor(area.angle / 45 + 0.5) * 45 if area.shape == "cube" else area.angle)
    longer = max(abs(math.cos(angle)), abs(math.sin(angle)))
    return round(math.cos(angle) / longer, _DIGITS + 3), round(math.sin(angle) / longer, _DIGITS + 3)


def _start(board: Board, area: Area) -> Point:
    """The point that the shape is measured from."""
    anchor = _anchor(board, area)
    if not anchor:
        return _origin_square(area).centre if area.shape in ("burst", "blast") else area.origin
    if area.shape == "blast" or _is_centred(board, area):
        return anchor.footprint.centre
    (x, y), (dx, dy) = to_spot(anchor.footprint.centre), _heading(area)
    return to_point((x + dx * anchor.span / 2, y + dy * anchor.span / 2))


def point_of_origin(board: Board, area: Area) -> Point:
    """Where the lines that decide its spread, and the cover from it, set out."""
    start, anchor = _start(board, area), _anchor(board, area)
    if not anchor:
        return start
    # The side test ignores what touches a line only at its end, so from a point on a wall, or between
    # two corners of rock, the area would leak through.
    centre = anchor.footprint.centre
    walled = any(segment.wall.stops_movement for segment in board.walls.touching(centre, start))
    corners = [((start[0] - back) // UNIT, (start[1] - back) // UNIT) for back in (0, 1)]
    touched = Rect.around(corners).clip(board.map.bounds)
    return centre if walled or _ROCK[board.map.terrain.obstacle[touched.slices]].any() else start


def _eye(board: Board, area: Area) -> Eye:
    x, y = point = point_of_origin(board, area)
    if anchor := _anchor(board, area):
        return Eye(point, anchor.footprint)
    inside = int(x % UNIT > 0 and y % UNIT > 0)
    return Eye(point, Rect(x // UNIT, y // UNIT, inside, inside))


def _box(board: Board, area: Area) -> Rect:
    """The squares of a burst, a blast or a cube."""
    anchor, side = _anchor(board, area), int(area.size)
    home = anchor.footprint if anchor else _origin_square(area)
    if area.shape == "burst":
        return home.grown(side)
    reach = 0 if _is_centred(board, area) else (side + home.width * (area.shape == "blast")) / 2

    def first(start: float, heading: float) -> int:
        edge = round(start + heading * reach - side / 2, _DIGITS)
        return math.ceil(edge - 0.5) if heading < 0 else math.floor(edge + 0.5)

    x, y = map(first, to_spot(_start(board, area)), _heading(area))
    return Rect(x, y, side, side)


def _holds(area: Area, dx: Grid, dy: Grid) -> Mask:
    """Whether a sphere, a cone or a line holds the points that lie this many squares from its start."""
    if area.shape == "sphere":
        return np.asarray(dx * dx + dy * dy <= area.size**2)
    cos, sin = math.cos(math.radians(area.angle)), math.sin(math.radians(area.angle))
    along, across = (dx * cos + dy * sin).round(_DIGITS), (dy * cos - dx * sin).round(_DIGITS)
    if area.shape == "cone":
        return np.asarray((along > 0) & (along <= area.size) & (2 * np.abs(across) <= along))
    # Only one of its two edges counts, or a line along a grid line would be a square too wide.
    return np.asarray(
        (along > 0) & (along <= area.size) & (across > -area.width / 2) & (across <= area.width / 2)
    )


def covered(board: Board, area: Area) -> View:
    """The squares in it: those of its shape that no wall, closed door, closed window or rock cuts off."""
    eye, (x, y) = _eye(board, area), to_spot(_start(board, area))
    boxed = area.shape in ("burst", "blast", "cube")
    home = Rect(eye.point[0] // UNIT, eye.point[1] // UNIT, 1, 1)
    if boxed:
        outline = _box(board, area)
    else:
        outline = Rect(math.floor(x), math.floor(y), 1, 1).grown(
            math.ceil(math.hypot(area.size, (area.width if area.shape == "line" else area.size) / 2))
        )
    window = outline.union(home.grown(1)).clip(board.map.bounds)
    if window.empty:
        return View(Rect(0, 0, 0, 0), np.zeros((0, 0), bool))
    ys, xs = np.mgrid[window.slices]

    def inside(rect: Rect) -> Mask:
        return np.asarray((xs >= rect.x) & (xs < rect.right) & (ys >= rect.y) & (ys < rect.bottom))

    wanted = inside(outline) if boxed else _holds(area, xs + 0.5 - x, ys + 0.5 - y)
    wanted &= ~_ROCK[board.map.terrain.obstacle[window.slices]]
    if (anchor := _anchor(board, area)) and anchor.id == area.source and area.shape != "sphere":
        wanted &= ~inside(anchor.footprint)
    return View(window, unblocked(board, eye, window, wanted, _ROCK, windows=True))


_sights: WeakKeyDictionary[Board, tuple[object, dict[tuple[Rect, Size], Sight]]] = WeakKeyDictionary()
"""From the point of origin that was last asked about. Every step of resolving an area asks again."""


def caught(board: Board, area: Area) -> list[tuple[Token, Sight]]:
    """Each token with a square in it, and its cover from the point of origin as from a ranged attack."""
    (window, mask), eye = covered(board, area), _eye(board, area)
    home = Rect(*eye.spared[:2], 1, 1) if eye.spared.empty else eye.spared
    basis = board.revision, board.tables, board.diagonal, eye
    if board not in _sights or _sights[board][0] != basis:
        _sights[board] = basis, {}
    sights, found = _sights[board][1], []
    for token in in_order(board.map.tokens):
        place = token.footprint
        if place.overlaps(window) and mask[place.clip(window).moved(-window.x, -window.y).slices].any():
            if (place, token.size) not in sights:
                sights[place, token.size] = sight_from(
                    board, eye, token, distance(home, place, board.diagonal)
                )
            found.append((token, sights[place, token.size]))
    return found


def difficult_squares(board: Board) -> dict[Square, Area]:
    """The squares that lasting areas make difficult, each with one such area: an open one if there is one."""
    areas = [area for area in in_order(board.map.areas) if area.difficult and area.stays]
    anchors = [anchor and (anchor.id, anchor.footprint) for anchor in (_anchor(board, a) for a in areas)]
    key = (board.revision, areas, anchors)
    if board.difficult[0] != key:
        open_last = sorted(areas, key=lambda area: not area.secret)
        board.difficult = key, {at: area for area in open_last for at in covered(board, area).squares()}
    return board.difficult[1]
