"""This module takes the rooms that only a secret door reaches out of the players' whole map."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

import numpy as np
import shapely

from masume.core.editing.drawing.fill import open_links
from masume.core.editing.drawing.links import destination
from masume.core.editing.drawing.parts import EAST, SOUTH, label_parts
from masume.core.model.cells import FINE, VisibilityMask, packed, whole
from masume.core.model.grid import UNIT, Rect, Square, square_at
from masume.core.model.laid_rules import squares_of
from masume.core.model.layers import LAYERS, Grid, Mask, Obstacle, Terrain, dilated, window
from masume.core.model.map import Map
from masume.core.model.shapes import Shape
from masume.core.model.walls import Wall
from masume.core.placement.wall_index import WallIndex
from masume.core.vision.seen_shapes import squares_showing
from masume.core.vision.seen_walls import walls_seen
from masume.core.vision.shared_walls import with_faces_seen

_SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_AROUND = (*_SIDES, (1, 1), (1, -1), (-1, 1), (-1, -1))


def secret_squares(
    map_: Map, entrances: Collection[Square] = (), hidden_entrances: Collection[Square] = ()
) -> Mask:
    """Returns a mask of the open ground that the players' whole map leaves out.

    A part is a stretch of ground that walls, rock and shut secret doors close off; other doors join ground.
    Among the parts that secret doors join, the players get those in which the party stands or has explored.
    If there is none, they get the largest. On one floor of several, they also get the parts with `entrances`,
    where stairs in plain view arrive, and never a part that has only `hidden_entrances`.
    """
    ground = ~_rock(map_)
    if not (hidden_entrances or any(map(_is_shut_secret_door, map_.walls.values()))):
        return np.zeros_like(ground)
    parts = label_parts(ground, _links(map_, _barriers(map_)))
    complexes = label_parts(ground, _links(map_, _plain_walls(map_)))
    names, firsts, sizes = np.unique(parts, return_index=True, return_counts=True)
    parts_of: dict[int, list[int]] = defaultdict(list)
    for index in np.argsort(-sizes, kind="stable"):
        parts_of[int(complexes.flat[firsts[index]])].append(int(names[index]))
    visited = _visited(map_, parts) | {_part_at(map_, parts, at) for at in entrances} - {0}
    entered = visited | {_part_at(map_, parts, at) for at in hidden_entrances}
    public = visited | {joined[0] for joined in parts_of.values() if entered.isdisjoint(joined)}
    secret = ground & ~np.isin(parts, list(_with_stairs_followed(map_, parts, public)))
    if not secret.any():
        return secret
    sealed = [joined[0] for joined in parts_of.values() if len(joined) == 1 and joined[0] not in visited]
    secret |= _outlining(parts, secret, set(sealed) - {0})
    return np.asarray(secret | _doorways(map_, secret))


def public_squares_near(map_: Map, square: Square) -> Iterator[Square]:
    """Yields the open ground that is in no secret room, beginning with the nearest to a square."""
    public = np.argwhere(~secret_squares(map_) & ~_rock(map_))[:, ::-1]
    for x, y in public[np.square(public - square).sum(axis=1).argsort(kind="stable")]:
        yield int(x), int(y)


def public_ground(map_: Map, secret: Mask) -> VisibilityMask:
    """Returns the rest of the open ground. It follows a wall that runs through a square."""
    public = ~secret & ~_rock(map_)
    cells, barriers = whole(public), shapely.STRtree(_lines(_barriers(map_)))
    border = np.argwhere(dilated(secret) & dilated(public) & ~_rock(map_))[:, ::-1]
    insides = shapely.box(*(border + 0.01).T, *(border + 0.99).T)
    offsets = (np.indices((FINE, FINE))[::-1].reshape(2, -1).T + 0.5) / FINE
    for x, y in border[np.unique(barriers.query(insides, "intersects")[0])].tolist():
        seen = np.zeros(FINE * FINE, bool)
        for dx, dy in ((0, 0), *_SIDES):
            if map_.bounds.holds((x + dx, y + dy)) and public[y + dy, x + dx]:
                centres = np.broadcast_to((x + dx + 0.5, y + dy + 0.5), offsets.shape)
                looks = shapely.linestrings(np.stack([centres, np.add(offsets, (x, y))], axis=1))
                seen |= ~np.isin(np.arange(len(seen)), barriers.query(looks, "intersects")[0])
        cells[y, x] = packed(seen.reshape(FINE, FINE))
    return VisibilityMask(map_.bounds, public, cells)


def without_secret_rooms(map_: Map, secret: Mask, public: VisibilityMask, as_rock: bool) -> Map:
    """Returns the map without the secret rooms.

    What stands in the rooms is hidden or gone. Their ground is rock, or blank for a picture to veil.
    """

    def is_inside(at: Square) -> bool:
        x, y = Rect(*at, 1, 1).kept_within(map_.bounds)
        return bool(secret[y, x])

    walls = walls_seen(WallIndex(map_.walls), {}, public)[0]
    walls = with_faces_seen(walls, map_.shapes, map_.bounds, public)
    if as_rock and _has_bare_rock(map_, public.squares):
        # A wall along the new rock alone would mark the place.
        walls = [wall for wall in walls if not _lies_against(wall, secret)]
    features = [
        each
        for each in map_.features.values()
        if (
            is_inside(square_at(each.free.centre))
            if each.free
            else secret[each.footprint.clip(map_.bounds).slices].any()
        )
    ]
    lights = [light for light in map_.lights.values() if is_inside(square_at(light.at))]
    areas = [a for a in map_.areas.values() if is_inside((a.origin[0] // UNIT, a.origin[1] // UNIT))]
    tokens = [replace(t, hidden=True, light=None) for t in map_.tokens.values() if is_inside(t.at)]
    emptied = map_.with_items(add=tokens, remove=[*features, *lights, *areas])
    shapes = {shape.id: shape for shape in _public_shapes(map_, secret, public)}
    return replace(
        emptied,
        shapes=shapes,
        painted=_filled(map_, secret, as_rock),
        walls={wall.id: wall for wall in walls},
    )


def _public_shapes(map_: Map, secret: Mask, public: VisibilityMask) -> Iterator[Shape]:
    """Yields the shapes that show on public ground. Each gives way to whatever fills the secret squares."""
    for shape in map_.shapes.values():
        area = shape.area.clip(map_.bounds)
        hidden = np.argwhere(secret[area.slices]).tolist()
        if not hidden:
            yield shape
        elif squares_showing(shape, map_.shapes, public.over(area)).any():
            ruled = squares_of(shape, area)
            filled = {(layer, area.x + x, area.y + y) for y, x in hidden if ruled[y, x] for layer in LAYERS}
            yield replace(shape, painted_over=shape.painted_over | filled)


def _rock(map_: Map) -> Mask:
    """Returns the painted rock that no shape has cleared. A pillar belongs to its room."""
    painted, ruled = map_.painted.obstacle, map_.terrain.obstacle
    return np.asarray((painted == Obstacle.IMPASSABLE) & (ruled == Obstacle.IMPASSABLE))


def _is_shut_secret_door(wall: Wall) -> bool:
    return wall.kind == "secret-door" and not wall.open


def _plain_walls(map_: Map) -> list[Wall]:
    return [wall for wall in map_.walls.values() if wall.kind == "wall"]


def _barriers(map_: Map) -> list[Wall]:
    return [*_plain_walls(map_), *filter(_is_shut_secret_door, map_.walls.values())]


def _links(map_: Map, walls: Iterable[Wall]) -> dict[Square, Mask]:
    return open_links(WallIndex({wall.id: wall for wall in walls}), map_.bounds)


def _lines(walls: Iterable[Wall]) -> list[shapely.LineString]:
    """Returns the walls' segments, measured in squares."""
    return [shapely.LineString(np.array((a, b)) / UNIT) for wall in walls for a, b, _wall in wall.segments()]


def _shifted(grid: Grid, step: Square) -> Grid:
    """Each square gets the value of its neighbour at `step`, or 0 where that is off the map."""
    return window(grid, Rect(*step, grid.shape[1], grid.shape[0]), outside=0)


def _part_at(map_: Map, parts: Grid, at: Square) -> int:
    return int(parts[at[1], at[0]]) if map_.bounds.holds(at) else 0


def _visited(map_: Map, parts: Grid) -> set[int]:
    """Returns the parts in which the party stands or has explored."""
    party = [token for token in map_.tokens.values() if token.side == "party" and not token.hidden]
    visited = {_part_at(map_, parts, token.at) for token in party}
    if map_.options.fog != "off" and map_.memory:
        known = map_.memory.known
        # Fog that is lifted up to a wall may overlap the squares just behind it.
        beside = [_shifted(parts, step) for step in _AROUND]
        rim = np.logical_or.reduce([(other > 0) & (other != parts) for other in beside])
        visited |= set(np.unique(parts[known & ~rim]).tolist())
        visited |= set(np.setdiff1d(parts[known], parts[~known]).tolist())
    return visited - {0}


def _with_stairs_followed(map_: Map, parts: Grid, public: set[int]) -> set[int]:
    """Adds the parts that stairs in plain view lead to."""
    stairs = [
        (_part_at(map_, parts, way.at), _part_at(map_, parts, end.at))
        for way in map_.features.values()
        if way.link and not (way.link.map or way.gm_only) and (end := destination(map_, way.link))
    ]
    while further := {end for start, end in stairs if start in public} - public:
        public = public | further
    return public


def _outlining(parts: Grid, secret: Mask, sealed: set[int]) -> Mask:
    """Returns the unreachable ground that would outline the rooms: pillars, and a dungeon's outside."""
    beside_secret = set(np.unique(parts[dilated(secret)]).tolist())
    beside_public: set[int] = set()
    for step in _SIDES:
        other = _shifted(np.where(secret, 0, parts), step)
        beside_public |= set(np.unique(parts[(other > 0) & (other != parts)]).tolist())
    edges = [set(edge.tolist()) for edge in (parts[0], parts[-1], parts[:, 0], parts[:, -1])]
    outlining = [
        part
        for part in sealed & beside_secret
        if part not in beside_public or sum(part in edge for edge in edges) >= 3
    ]
    return np.isin(parts, outlining)


def _doorways(map_: Map, secret: Mask) -> Mask:
    """Returns the gaps in the rock that a secret door crosses, which would be left as telltale alcoves."""
    flanks = sum(_shifted(_rock(map_), step).astype(int) for step in _SIDES)
    gaps = np.argwhere(dilated(secret) & ~_rock(map_) & (flanks >= 2))
    doors = shapely.STRtree(_lines(filter(_is_shut_secret_door, map_.walls.values())))
    crossed = gaps[doors.query(shapely.points(gaps[:, ::-1] + 0.5), "dwithin", 0.25)[0]]
    doorways = np.zeros_like(secret)
    doorways[crossed[:, 0], crossed[:, 1]] = True
    return doorways


def _has_bare_rock(map_: Map, public: Mask) -> bool:
    """This tells whether most of the rock's edge is drawn without a wall along it."""
    rock, links = _rock(map_), _links(map_, _plain_walls(map_))
    bare = walled = 0
    for step in (EAST, SOUTH):
        edge = (rock & _shifted(public, step)) | (public & _shifted(rock, step))
        bare += int((edge & links[step]).sum())
        walled += int((edge & ~links[step]).sum())
    return bare > walled


def _lies_against(wall: Wall, squares: Mask) -> bool:
    """This tells whether a piece of plain wall runs along a side of one of the squares."""
    (ax, ay), (bx, by) = wall.points[0], wall.points[-1]
    x, y = (ax + bx) // 2 // UNIT, (ay + by) // 2 // UNIT
    if ax == bx and ax % UNIT == 0:
        sides = Rect(x - 1, y, 2, 1)
    elif ay == by and ay % UNIT == 0:
        sides = Rect(x, y - 1, 1, 2)
    else:
        return False
    return wall.kind == "wall" and bool(window(squares, sides, outside=0).any())


def _filled(map_: Map, secret: Mask, as_rock: bool) -> Terrain:
    """Fills the secret squares.

    New rock takes the surface, ceiling and height that most of the map's rock has.
    """
    terrain, rock = map_.painted, _rock(map_)
    for layer in LAYERS:
        filling = Obstacle.IMPASSABLE if as_rock and layer == "obstacle" else 0
        if as_rock and rock.any():
            values, counts = np.unique(terrain[layer][rock], return_counts=True)
            filling = values[counts.argmax()]
        terrain = terrain.with_layer(layer, np.where(secret, filling, terrain[layer]))
    return terrain
