"""This module finds the squares that an area of effect covers, how high it reaches, and who is caught."""

import math
from collections.abc import Container

import numpy as np

from masume.core.model.edited import matching
from masume.core.model.fight import Area
from masume.core.model.grid import UNIT, Point, Rect, Square, to_point, to_spot
from masume.core.model.item_index import tokens_in
from masume.core.model.layers import Grid, Mask, Obstacle
from masume.core.model.map import in_order
from masume.core.model.tokens import Size, Token, is_mounted
from masume.core.placement.distance import (
    Body,
    apart,
    body_of,
    carrier_of,
    diagonal_for,
    distances,
    height_apart,
    heights_apart,
)
from masume.core.placement.floor_lines import FloorLine, LineEnd, end_over
from masume.core.placement.floor_stack import FloorStack
from masume.core.placement.floor_sweep import unblocked_across
from masume.core.placement.floor_views import reached_on
from masume.core.placement.heights import ground_levels, level_under
from masume.core.placement.map_index import MapIndex
from masume.core.placement.openings import head_of
from masume.core.placement.sight import Sight, sight_from
from masume.core.placement.sweep import Eye, unblocked
from masume.core.placement.view import View
from masume.core.placement.wall_index import stops_areas

_ROCK = np.array([obstacle is Obstacle.IMPASSABLE for obstacle in Obstacle])
_DIGITS = 9
"""Sines are inexact, so measures are rounded to this before a square on the very outline is judged."""


def _owner(map_index: MapIndex, area: Area) -> Token | None:
    """Return the token that the area comes from or follows. A sphere is thrown, so its source is none."""
    token_ids = (area.follows, None if area.shape == "sphere" else area.source)
    for token_id in token_ids:
        if token_id and token_id in map_index.whole.tokens:
            return map_index.whole.tokens[token_id]
    return None


def floor_of(map_index: MapIndex, area: Area) -> int:
    """Returns the floor that an area starts on, from whose base its `level` counts."""
    return (_owner(map_index, area) or area).floor


def _home(map_index: MapIndex, area: Area) -> MapIndex:
    return map_index.on(floor_of(map_index, area)) if map_index.stack else map_index


def _anchor(map_index: MapIndex, area: Area) -> Token | None:
    """Return the token whose footprint the area is laid out from: its owner, or that one's mount."""
    owner = _owner(map_index, area)
    return carrier_of(map_index, owner) if owner else None


def _is_aura(map_index: MapIndex, area: Area) -> bool:
    """An aura is a sphere that follows a token. It is measured as any other distance from that token is."""
    return area.shape == "sphere" and area.follows in map_index.whole.tokens


def _is_centred(map_index: MapIndex, area: Area) -> bool:
    return area.shape in ("sphere", "burst") or (
        area.shape == "cube" and area.follows in map_index.whole.tokens
    )


def _origin_square(area: Area) -> Rect:
    return Rect(area.origin[0] // UNIT, area.origin[1] // UNIT, 1, 1)


def _heading(area: Area) -> tuple[float, float]:
    """Returns where it points, scaled so that the longer part is 1. A cube points one of eight ways."""
    angle = math.radians(math.floor(area.angle / 45 + 0.5) * 45 if area.shape == "cube" else area.angle)
    longer = max(abs(math.cos(angle)), abs(math.sin(angle)))
    return round(math.cos(angle) / longer, _DIGITS + 3), round(math.sin(angle) / longer, _DIGITS + 3)


def _start(map_index: MapIndex, area: Area) -> Point:
    """Returns the point that the shape is measured from."""
    anchor = _anchor(map_index, area)
    if not anchor:
        return _origin_square(area).centre if area.shape in ("burst", "blast") else area.origin
    if area.shape == "blast" or _is_centred(map_index, area):
        return anchor.footprint.centre
    (x, y), (dx, dy) = to_spot(anchor.footprint.centre), _heading(area)
    return to_point((x + dx * anchor.span / 2, y + dy * anchor.span / 2))


def _squares_touching(point: Point) -> Rect:
    return Rect.around([((point[0] - back) // UNIT, (point[1] - back) // UNIT) for back in (0, 1)])


def point_of_origin(map_index: MapIndex, area: Area) -> Point:
    """Returns where the lines that decide its spread, and the cover from it, set out."""
    map_index = _home(map_index, area)
    start, anchor = _start(map_index, area), _anchor(map_index, area)
    if not anchor:
        return start
    # The side test ignores what touches a line only at its end, so from a point on a wall, or between
    # two corners of rock, the area would leak through.
    centre = anchor.footprint.centre
    walled = any(segment.wall.stops_movement for segment in map_index.walls.touching(centre, start))
    touched = _squares_touching(start).clip(map_index.map.bounds)
    return centre if walled or _ROCK[map_index.map.terrain.obstacle[touched.slices]].any() else start


def origin_level(map_index: MapIndex, area: Area) -> int:
    """Return the level of the creature that the area is centred on or aimed at, or else of the ground."""
    return _origin(map_index, area, ()).feet - _home(map_index, area).base


def _origin(map_index: MapIndex, area: Area, prone: Container[str]) -> Body:
    """Return the body that the area's height is measured from."""
    map_index = _home(map_index, area)
    if owner := _owner(map_index, area):
        body = body_of(map_index, owner, prone)
        return (
            Body(body.footprint, map_index.base + area.level, 1)
            if area.level is not None and _is_aimed(map_index, area)
            else body
        )
    ground = level_under(map_index, _squares_touching(_start(map_index, area)))
    return Body(_origin_square(area), map_index.base + (ground if area.level is None else area.level), 1)


def _is_aimed(map_index: MapIndex, area: Area) -> bool:
    """Say whether a creature points its own area at the height of another."""
    return area.level is not None and not (
        area.follows in map_index.whole.tokens or _is_centred(map_index, area)
    )


def _eye(map_index: MapIndex, area: Area) -> Eye:
    x, y = point = point_of_origin(map_index, area)
    if anchor := _anchor(map_index, area):
        return Eye(point, anchor.footprint)
    inside = int(x % UNIT > 0 and y % UNIT > 0)
    return Eye(point, Rect(x // UNIT, y // UNIT, inside, inside))


def _line_start(map_index: MapIndex, stack: FloorStack, area: Area) -> LineEnd:
    """Returns where its lines to other floors set out: at its owner's head, or just off the ground."""
    eye = _eye(map_index, area)
    if anchor := _anchor(map_index, area):
        return head_of(map_index, stack, anchor)._replace(point=eye.point)
    square = _origin_square(area).kept_within(stack.bounds)
    end = end_over(stack, area.floor, Rect(*square, 1, 1), origin_level(map_index, area) + 1)
    return LineEnd(eye.point, end.height, eye.spared)


def _box(map_index: MapIndex, area: Area) -> Rect:
    """Returns the squares of a burst, a blast or a cube."""
    anchor, side = _anchor(map_index, area), int(area.size)
    home = anchor.footprint if anchor else _origin_square(area)
    if area.shape == "burst":
        return home.grown(side)
    gap = home.width if area.shape == "blast" else 0
    reach = 0 if _is_centred(map_index, area) else (side + gap) / 2

    def first(start: float, heading: float) -> int:
        edge = round(start + heading * reach - side / 2, _DIGITS)
        return math.ceil(edge - 0.5) if heading < 0 else math.floor(edge + 0.5)

    x, y = map(first, to_spot(_start(map_index, area)), _heading(area))
    return Rect(x, y, side, side)


def _holds(area: Area, dx: Grid, dy: Grid) -> Mask:
    """Says whether a sphere, a cone or a line holds the points this many squares from its start."""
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


def covered(map_index: MapIndex, area: Area, floor: int | None = None) -> View:
    """Return its squares, seen from above: those of its shape that no wall or rock cuts off.

    Of another `floor` than its own, they are those where it would catch a medium creature.
    """
    map_index, stack = _home(map_index, area), map_index.stack
    eye = _eye(map_index, area)
    window, wanted = _shape(map_index, area, eye)
    if window.empty:
        return View(window, wanted)
    if stack and floor is not None and floor != map_index.floor:
        there = map_index.on(floor)
        wanted &= ~(_ROCK[there.map.terrain.obstacle[window.slices]] | stack.void_in(floor, window))
        ys, xs = np.nonzero(wanted)
        wanted[ys, xs] = _reaches_ground(there, area, xs + window.x, ys + window.y)
        start = _line_start(map_index, stack, area)
        return reached_on(map_index, stack, start, {floor: View(window, wanted)}, _ROCK, stops_areas)[floor]
    wanted &= ~_ROCK[map_index.map.terrain.obstacle[window.slices]]
    if (owner := _owner(map_index, area)) and owner.id == area.source and area.shape != "sphere":
        wanted[eye.spared.clip(window).moved(-window.x, -window.y).slices] = False
    return View(window, unblocked(map_index, eye, window, wanted, _ROCK, stops=stops_areas))


def _shape(map_index: MapIndex, area: Area, eye: Eye) -> View:
    """Returns the squares of its shape, whatever stands in the way."""
    x, y = to_spot(_start(map_index, area))
    boxed, aura = area.shape in ("burst", "blast", "cube"), _is_aura(map_index, area)
    home = Rect(eye.point[0] // UNIT, eye.point[1] // UNIT, 1, 1)
    if boxed:
        outline = _box(map_index, area)
    elif aura:
        outline = eye.spared.grown(int(area.size))
    else:
        outline = Rect(math.floor(x), math.floor(y), 1, 1).grown(
            math.ceil(math.hypot(area.size, (area.width if area.shape == "line" else area.size) / 2))
        )
    window = outline.union(home.grown(1)).clip(map_index.map.bounds)
    if window.empty:
        return View(Rect(0, 0, 0, 0), np.zeros((0, 0), bool))
    ys, xs = np.mgrid[window.slices]
    if boxed:
        wanted = (xs >= outline.x) & (xs < outline.right) & (ys >= outline.y) & (ys < outline.bottom)
    elif aura:
        rule = diagonal_for(area.size, map_index.diagonal)
        wanted = distances(Body(eye.spared, 0, 1), xs, ys, np.zeros_like(xs), rule) <= area.size
    else:
        wanted = _holds(area, xs + 0.5 - x, ys + 0.5 - y)
    return View(window, wanted)


def _squares_for(map_index: MapIndex, area: Area, squares: View, token: Token, prone: bool) -> View:
    """Returns the area's `squares` or, for a token on another floor, those of the token's that it gets to."""
    if token.floor == map_index.floor or not (stack := map_index.stack):
        return squares
    window, shape = _shape(map_index, area, _eye(map_index, area))
    carrier = carrier_of(map_index, token)
    place = carrier.footprint.clip(window)
    rock = _ROCK[stack.terrains[token.floor].obstacle[place.slices]]
    wanted = shape[place.moved(-window.x, -window.y).slices] & ~rock
    (ys, xs), start = np.nonzero(wanted), _line_start(map_index, stack, area)
    heights = np.full(len(xs), head_of(map_index, stack, token, prone).height)
    wanted[ys, xs] = unblocked_across(
        map_index, stack, start, xs + place.x, ys + place.y, heights, _ROCK, stops_areas
    )
    return View(place, wanted)


def _is_tall_enough(map_index: MapIndex, area: Area, xs: Grid, ys: Grid, heights: Grid) -> Mask:
    """Say whether, over each of these squares of its own, the area reaches so many squares up or down."""
    x, y = to_spot(_start(map_index, area))
    away = np.hypot(xs + 0.5 - x, ys + 0.5 - y)
    match area.shape:
        case "sphere":
            fits = np.hypot(away, heights).round(_DIGITS) <= area.size
        case "cone":
            fits = heights <= np.minimum(np.ceil(away), area.size)
        case "line":
            fits = heights <= area.width
        case _:
            fits = heights <= area.size
    return np.asarray(fits | (heights == 0))


def _catches(
    map_index: MapIndex, area: Area, squares: View, origin: Body, body: Body, prone: Container[str]
) -> bool:
    place = body.footprint.clip(squares.area)
    ys, xs = np.nonzero(squares.seen[place.moved(-squares.area.x, -squares.area.y).slices])
    if not len(xs):
        return False
    if _is_aura(map_index, area):
        return apart(origin, body, diagonal_for(area.size, map_index.diagonal)) <= area.size
    if (owner := _owner(map_index, area)) and _is_aimed(map_index, area):
        # To aim upward or downward makes it no longer.
        caster = body_of(map_index, owner, prone)
        rule = map_index.diagonal if area.shape in ("cone", "line") else "1"
        if height_apart(caster, body) and apart(caster, body, diagonal_for(area.size, rule)) > area.size:
            return False
    height = height_apart(origin, body)
    return not height or bool(
        _is_tall_enough(map_index, area, xs + place.x, ys + place.y, np.array(height)).any()
    )


def caught(map_index: MapIndex, area: Area, prone: Container[str] = ()) -> list[tuple[Token, Sight]]:
    """Return each token in it, with its cover from the point of origin as from a ranged attack.

    `prone` holds the ids of the prone tokens.
    """
    map_index, stack = _home(map_index, area), map_index.stack
    squares, eye, origin = covered(map_index, area), _eye(map_index, area), _origin(map_index, area, prone)
    # Every step of resolving an area asks again from the same point.
    sights: dict[tuple[Rect, Size, Body], Sight] = map_index.revision_caches.areas.get((eye, origin), dict)
    found = []
    tokens = map_index.whole.tokens
    near = tokens_in(tokens, squares.area) | {token.id: token for token in matching(tokens, is_mounted)}
    for token in in_order(near):
        if not carrier_of(map_index, token).footprint.overlaps(squares.area):
            continue
        body = body_of(map_index, token, prone)
        lying = token.id in prone
        if not _catches(
            map_index, area, _squares_for(map_index, area, squares, token, lying), origin, body, prone
        ):
            continue
        if stack and token.floor != map_index.floor:
            start, end = _line_start(map_index, stack, area), head_of(map_index, stack, token, lying)
            line, away = FloorLine(map_index, stack, start, end), apart(origin, body, map_index.diagonal)
            found.append((token, sight_from(map_index, eye, token, away, across=line)))
            continue
        if (key := (token.footprint, token.size, body)) not in sights:
            sights[key] = sight_from(map_index, eye, token, apart(origin, body, map_index.diagonal))
        found.append((token, sights[key]))
    return found


def is_inside(map_index: MapIndex, area: Area, token: Token) -> bool:
    """Says whether an area catches a token, which may be as it would stand somewhere else."""
    map_index = _home(map_index, area)
    squares = _remembered_squares(map_index, area)
    if not carrier_of(map_index, token).footprint.overlaps(squares.area):
        return False
    squares = _squares_for(map_index, area, squares, token, False)
    return _catches(map_index, area, squares, _origin(map_index, area, ()), body_of(map_index, token), ())


def lies_between(map_index: MapIndex, area: Area, one: Token, other: Token) -> bool:
    """Says whether the straight way between two tokens crosses the area, as seen from above.

    Only that part of the way counts which is in the area's own storey.
    """
    map_index, stack = _home(map_index, area), map_index.stack
    if stack and one.floor == other.floor != map_index.floor:
        return False
    window, mask = _remembered_squares(map_index, area)
    (x0, y0), (x1, y1) = to_spot(one.footprint.centre), to_spot(other.footprint.centre)
    shares = np.linspace(0, 1, 4 * math.ceil(math.hypot(x1 - x0, y1 - y0)) + 2)
    if stack and one.floor != other.floor:
        start, end = (head_of(map_index, stack, each).height / 2 for each in (one, other))
        shares = shares[
            [stack.storey_of(level) == map_index.floor for level in start + (end - start) * shares]
        ]
    xs = np.floor(x0 + (x1 - x0) * shares).astype(int) - window.x
    ys = np.floor(y0 + (y1 - y0) * shares).astype(int) - window.y
    within = (xs >= 0) & (xs < window.width) & (ys >= 0) & (ys < window.height)
    return bool(mask[ys[within], xs[within]].any())


def _remembered_squares(map_index: MapIndex, area: Area) -> View:
    anchor = _anchor(map_index, area)
    shape = (area.shape, area.origin, area.size, area.angle, area.width, area.source, area.follows)
    key = ("squares", shape, anchor.footprint if anchor else None)
    return map_index.revision_caches.areas.get(key, lambda: covered(map_index, area))


def ground_covered(map_index: MapIndex, area: Area) -> list[Square]:
    """Return those of its squares in which it reaches down, or up, to the ground of the index's floor."""
    window, mask = covered(map_index, area, map_index.floor)
    ys, xs = np.nonzero(mask)
    xs, ys = xs + window.x, ys + window.y
    reached = _reaches_ground(map_index, area, xs, ys)
    return list(zip(xs[reached].tolist(), ys[reached].tolist(), strict=True))


def _reaches_ground(map_index: MapIndex, area: Area, xs: Grid, ys: Grid) -> Mask:
    """Says whether the area is tall enough to reach each of these squares of the index's floor."""
    origin, feet = _origin(map_index, area, ()), map_index.base + ground_levels(map_index.map.terrain, xs, ys)
    if _is_aura(map_index, area):
        rule = diagonal_for(area.size, map_index.diagonal)
        return np.asarray(distances(origin, xs, ys, feet, rule) <= area.size)
    return _is_tall_enough(map_index, area, xs, ys, heights_apart(origin, feet))


def difficult_squares(map_index: MapIndex) -> dict[Square, Area]:
    """Returns the squares that lasting areas make difficult, each with one such area, open if one is."""
    areas = [area for area in in_order(map_index.whole.areas) if area.difficult and area.stays]
    if not areas:
        return {}
    owners = [_owner(map_index, area) for area in areas]
    bodies = tuple((owner.id, owner.floor, body_of(map_index, owner)) for owner in owners if owner)

    def work_out() -> dict[Square, Area]:
        open_last = sorted(areas, key=lambda area: not area.secret)
        return {at: area for area in open_last for at in ground_covered(map_index, area)}

    # An area holds dictionaries, so it cannot be a key itself.
    return map_index.whole_caches.areas.get((repr(areas), bodies, map_index.floor), work_out)
