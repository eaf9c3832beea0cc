"""This module finds the pieces of wall that the party sees. No piece tells how its wall runs on unseen."""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import chain, compress, pairwise

import numpy as np
import shapely
from cachetools import FIFOCache

from masume.core.model.cells import FINE, VisibilityMask
from masume.core.model.grid import UNIT, Point, Rect
from masume.core.model.item_index import segments_near
from masume.core.model.layers import Mask
from masume.core.model.walls import OPENING_KINDS, Wall, WallKind, WallMaterial
from masume.core.placement.wall_index import SegmentEnds, WallIndex, as_lines, is_terrain_wall

_CELL = UNIT // FINE
_ASIDE = np.array([-1.5, -0.5, 0.5, 1.5]) * _CELL
"""Where to look for a seen cell beside a wall. The cells that a wall cuts are never seen."""
_MOST_CUT = 50_000
_TOUCH = 3
"""In units. Nearer than this, rounding has parted two things that meet."""


def as_players_see(wall: Wall) -> Wall:
    """Returns a wall as it looks: a secret door is a wall until it is opened, and no lock shows."""
    if wall.kind == "secret-door":
        return Wall(wall.id, wall.points, "door" if wall.open else "wall", wall.open, material=wall.material)
    if wall.locked or wall.owner or wall.extra:
        return Wall(wall.id, wall.points, wall.kind, wall.open, material=wall.material)
    return wall


def public_walls(wall: Wall) -> tuple[Wall, ...]:
    """Returns a wall as it is shown without fog. A shape's is cut up, so that no secret door tells."""
    seen = as_players_see(wall)
    if not wall.owner or seen.opens:
        return (seen,)
    return tuple(
        piece for a, b, _wall in seen.segments() for piece in _pieces(a, b, seen.kind, False, seen.material)
    )


def renamed(held: Mapping[str, Wall]) -> Mapping[str, Wall]:
    """Returns the pieces with the ids of their places, which move when a map is resized."""
    pieces = (
        _piece(a, b, w.kind, w.open, w.material) for wall in held.values() for a, b, w in wall.segments()
    )
    named = {piece.id: piece for piece in pieces}
    return held if named == held else named


class WallPieces:
    """This cache keeps the pieces into which segments have been cut, since each step sees most again."""

    def __init__(self) -> None:
        self._pieces: FIFOCache[
            tuple[Point, Point, WallKind, bool, WallMaterial | None], tuple[Wall, ...]
        ] = FIFOCache(_MOST_CUT)

    def of(self, a: Point, b: Point, wall: Wall) -> tuple[Wall, ...]:
        """Returns the pieces of one of a wall's segments, as the players see them."""
        key = a, b, wall.kind, wall.open, wall.material
        try:
            return self._pieces[key]
        except KeyError:
            look = as_players_see(wall)
            pieces = self._pieces[key] = _pieces(a, b, look.kind, look.open, look.material)
            return pieces


def walls_seen(
    true: WallIndex, held: Mapping[str, Wall], mask: VisibilityMask, cache: WallPieces | None = None
) -> tuple[list[Wall], list[Wall]]:
    """Returns the pieces of the `true` walls that are in view, and the `held` ones there that are gone.

    A piece that is already held as it is needs no look, and is not among them.
    """
    cache, area = cache or WallPieces(), mask.area.grown(1)
    now = {piece.id: piece for a, b, wall in true.segments_near(mask) for piece in cache.of(a, b, wall)}
    unknown = [piece for key, piece in now.items() if _differ(held.get(key), piece)]
    near = (wall for wall, n in segments_near(held, mask) if wall.points[n] != wall.points[n + 1])
    strays = [wall for wall in near if _differ(now.get(wall.id), wall)]
    if not (unknown or strays):
        return [], []
    # Blockers only take away, so most pieces are settled without them.
    doubtful = beside([*unknown, *strays], mask)
    if not doubtful.any():
        return [], []
    hiding = np.concatenate([true.sight_blockers(area), true.ends_of(is_terrain_wall, area)])
    blockers = shapely.STRtree(as_lines(hiding))

    def in_view(pieces: list[Wall]) -> list[Wall]:
        return list(compress(pieces, beside(pieces, mask, blockers))) if pieces else []

    seen = in_view(list(compress(unknown, doubtful)))
    if seen and any(x % UNIT or y % UNIT for piece in now.values() for x, y in piece.points):
        extent = reduce(Rect.union, (piece.area for piece in seen))
        known = [p for key, p in now.items() if not _differ(held.get(key), p) and p.area.overlaps(extent)]
        seen = _trimmed(seen, in_view(known), mask, blockers)
    strays = in_view(list(compress(strays, doubtful[len(unknown) :])))
    return seen, list(compress(strays, ~_lie_on(strays, list(now.values()))))


def _differ(one: Wall | None, other: Wall) -> bool:
    return one is not other and one != other


def beside(pieces: Sequence[Wall], mask: VisibilityMask, blockers: shapely.STRtree | None = None) -> Mask:
    """Says of each piece whether a cell of the mask lies against it, with none of the blockers between."""
    ends, area = _ends(pieces), mask.area
    along = ends[:, 2:] - ends[:, :2]
    length = np.hypot(*along.T)
    counts = np.maximum(3, np.ceil(length * 2 / UNIT)).astype(np.intp)
    piece = np.repeat(np.arange(len(ends)), counts)
    share = (np.arange(len(piece)) - (np.cumsum(counts) - counts)[piece] + 0.5) / counts[piece]
    spots = ends[piece, :2] + along[piece] * share[:, None]
    normals = (along[:, ::-1] * (1, -1) / length[:, None])[piece]
    probes = spots[:, None] + normals[:, None] * _ASIDE[:, None]
    x, y = np.moveaxis(np.floor(probes / _CELL).astype(np.intp) - (area.x * FINE, area.y * FINE), 2, 0)
    hit = (x >= 0) & (x < area.width * FINE) & (y >= 0) & (y < area.height * FINE)
    x, y = x[hit], y[hit]
    hit[hit] = mask.cells[y // FINE, x // FINE] >> (y % FINE * FINE + x % FINE).astype(np.uint64) & 1 != 0
    hit[:, [0, 3]] &= ~hit[:, [1, 2]]
    spot, side = np.nonzero(hit)
    clear = np.ones(len(spot), bool)
    if blockers is not None:
        starts = spots[spot] + normals[spot] * np.sign(_ASIDE[side])[:, None] * _TOUCH
        links = shapely.linestrings(np.stack([starts, probes[spot, side]], axis=1))
        clear[blockers.query(links, predicate="intersects")[0]] = False
    found = np.zeros(len(ends), bool)
    found[piece[spot[clear]]] = True
    return found


def _trimmed(
    seen: list[Wall], known: list[Wall], mask: VisibilityMask, blockers: shapely.STRtree
) -> list[Wall]:
    """Keeps only the seen part of a piece that runs on behind another that meets it between grid lines.

    The `known` pieces are in view too, and stay whole.
    """
    ends = _ends([*seen, *known])
    if not (ends % UNIT).any():
        return seen
    lines = as_lines(ends)
    piece, other = shapely.STRtree(lines).query(lines[: len(seen)], predicate="dwithin", distance=_TOUCH)
    start, along, across = (
        ends[piece, :2],
        ends[piece, 2:] - ends[piece, :2],
        ends[other, 2:] - ends[other, :2],
    )
    turn = _cross(along, across)
    skew = np.where(turn, turn, 1)
    mine, theirs = (
        _cross(ends[other, :2] - start, across) / skew,
        _cross(ends[other, :2] - start, along) / skew,
    )
    inside = (0.5 - np.abs(mine - 0.5)) * np.hypot(*along.T) > 4 * _TOUCH
    met = (turn != 0) & inside & ((np.abs(theirs - 0.5) - 0.5) * np.hypot(*across.T) <= _TOUCH)
    shares: dict[int, set[float]] = {}
    for index, share in zip(piece[met].tolist(), mine[met].tolist(), strict=True):
        if not seen[index].opens:
            shares.setdefault(index, {0.0, 1.0}).add(share)
    parts = [
        (index, _piece(a, b, seen[index].kind, False, seen[index].material))
        for index, cuts in shares.items()
        for a, b in pairwise(_points_at(seen[index].points[0], seen[index].points[1], cuts))
    ]
    shown = beside([part for _index, part in parts], mask, blockers)
    cut = {index for index, _part in compress(parts, ~shown)}
    kept = [wall for index, wall in enumerate(seen) if index not in cut]
    return kept + [part for index, part in compress(parts, shown) if index in cut]


def _cross(one: SegmentEnds, other: SegmentEnds) -> SegmentEnds:
    return one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]


def _lie_on(strays: list[Wall], pieces: list[Wall]) -> Mask:
    """Say whether each is a part of a piece of its own kind, as `_trimmed` leaves."""
    found = np.zeros(len(strays), bool)
    if strays:
        plain = [piece for piece in pieces if not piece.opens]
        tree = shapely.STRtree(as_lines(_ends(plain)))
        ends = shapely.points(_ends(strays).reshape(-1, 2))
        pairs = set(map(tuple, tree.query(ends, predicate="dwithin", distance=_TOUCH).T.tolist()))
        for end, piece in pairs:
            if (end ^ 1, piece) in pairs and _look(strays[end // 2]) == _look(plain[piece]):
                found[end // 2] = True
    return found


def _look(wall: Wall) -> tuple[WallKind, WallMaterial | None]:
    return wall.kind, wall.material


def _ends(pieces: Sequence[Wall]) -> SegmentEnds:
    numbers = chain.from_iterable(piece.points[0] + piece.points[-1] for piece in pieces)
    return np.fromiter(numbers, np.int64).reshape(-1, 4)


def _piece(a: Point, b: Point, kind: WallKind, is_open: bool, material: WallMaterial | None) -> Wall:
    """Returns a piece whose id is its place. A curtain may hang at a window, so such kinds add their own."""
    place = "{}:{}:{}:{}".format(*a, *b)
    piece_id = place if kind == "wall" or kind in OPENING_KINDS else f"{place}:{kind}"
    return Wall(piece_id, (a, b), kind, is_open, material=material)


def _pieces(
    a: Point, b: Point, kind: WallKind, is_open: bool, material: WallMaterial | None
) -> tuple[Wall, ...]:
    """Cuts a segment into pieces. Whatever does not open is remembered square by square."""
    a, b = sorted((a, b))
    shares = {0.0, 1.0}
    for start, end in zip(a, b, strict=True) if kind not in OPENING_KINDS else ():
        lines = range(min(start, end) // UNIT * UNIT + UNIT, max(start, end), UNIT)
        shares |= {(line - start) / (end - start) for line in lines}
    return tuple(_piece(p, q, kind, is_open, material) for p, q in pairwise(_points_at(a, b, shares)))


def _points_at(a: Point, b: Point, shares: set[float]) -> list[Point]:
    cuts = ((round(a[0] + (b[0] - a[0]) * t), round(a[1] + (b[1] - a[1]) * t)) for t in sorted(shares))
    return list(dict.fromkeys(cuts))
