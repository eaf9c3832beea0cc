"""This module keeps the party's memory of the ground up to date with what it sees and is shown."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import compress
from operator import or_
from typing import TypeVar

import numpy as np

from masume.core.model.cells import VisibilityMask, whole
from masume.core.model.edited import edited
from masume.core.model.features import Feature
from masume.core.model.floors import floor_numbers, with_ground
from masume.core.model.fog import explored
from masume.core.model.grid import Rect
from masume.core.model.item_index import features_near
from masume.core.model.layers import LAYERS, Grid, Terrain, extent
from masume.core.model.map import Map, Memory, changed_ids
from masume.core.model.shapes import Shape
from masume.core.model.walls import Wall
from masume.core.placement.spatial_index import features_in, shapes_in
from masume.core.rules.referee import Referee
from masume.core.vision.party_vision import PartyVision
from masume.core.vision.seen_roofs import with_roofs_seen
from masume.core.vision.seen_shapes import (
    SHAPE_REACH,
    features_seen,
    pieces_of,
    remembered,
    sees_feature,
    shows_nothing_new,
    source_id,
    squares_showing,
)
from masume.core.vision.seen_walls import WallPieces, beside, renamed, walls_seen
from masume.core.vision.shared_walls import with_faces_seen

_Remembered = TypeVar("_Remembered", Wall, Feature, Shape)

_MOST_AREAS = 8
"""More changed areas than this are looked at as one."""


def public_feature(feature: Feature) -> Feature:
    """Returns a feature without its link, since where it leads is a secret."""
    if not (feature.link or feature.extra):
        return feature
    return replace(feature, link=None, extra={})


@dataclass(frozen=True)
class _FloorExploration:
    """This is the view of one floor, with its memory up to date."""

    map: Map
    views: Sequence[VisibilityMask] = ()
    """The ground that the party sees on that map."""
    pieces: WallPieces = field(default_factory=WallPieces)
    passed: Sequence[VisibilityMask] = ()
    """The party saw this ground on its way. What lies there is read once, when it has arrived."""
    referee: Referee | None = None
    """This is the floor as the party passed it."""


@dataclass(frozen=True)
class Exploration:
    """An exploration is a map whose memory is up to date, so that the next looks only at what has changed."""

    map: Map
    floors: Mapping[str, _FloorExploration] = field(default_factory=dict)
    """These go by the floor's id."""


def explore(vision: PartyVision, earlier: Exploration | None = None, passing: bool = False) -> Exploration:
    """Brings the memory of the vision's map up to date, wherever the party sees or the fog is lifted.

    Whoever stands on stairs sees their other end, unless the party is only `passing`.
    """
    whole_map = map_ = vision.referee.map
    floors = {}
    for number in floor_numbers(map_) if map_.options.fog != "off" else ():
        referee, views = vision.referee.on(number), [view.ground for view in vision.views_on(number)]
        landings, floor_id = [] if passing else vision.landings_on(number), referee.map.floor_id
        if number and not (views or landings or referee.map.memory):
            continue
        glimpses = [*landings, *vision.openings_on(number)]
        last = earlier.floors.get(floor_id) if earlier else None
        found = _explore_floor(referee, views, glimpses, last, passing)
        floors[floor_id] = found
        if memory := found.map.memory:
            if map_.options.fog == "manual":
                views = [VisibilityMask(map_.bounds, memory.known, memory.edges)]
            map_ = with_ground(map_, number, memory=with_roofs_seen(whole_map, number, memory, views))
    return Exploration(map_, floors)


def _explore_floor(
    referee: Referee,
    views: list[VisibilityMask],
    glimpses: list[VisibilityMask],
    earlier: _FloorExploration | None,
    passing: bool,
) -> _FloorExploration:
    map_ = referee.map
    memory = map_.memory or Memory.blank(map_.width, map_.height)
    last = earlier.map if earlier else None
    if (
        earlier
        and last
        and last.memory
        and (last.bounds, last.options.fog) == (map_.bounds, map_.options.fog)
    ):
        edits = list(_differences(last, map_))
        changed = [*edits, *_differences(last.memory, memory)]
        if edits and earlier.referee:
            # What was passed is remembered as it was then.
            memory = _with_all_refreshed(earlier.referee, memory, earlier.passed, earlier.pieces)
            earlier = replace(earlier, passed=())
        if len(changed) > _MOST_AREAS:
            changed = [reduce(Rect.union, changed)]
    else:
        earlier = _FloorExploration(map_)
        changed = [extent(memory.known) or Rect(0, 0, 0, 0)]
        memory = _with(memory, walls=renamed(memory.walls))
    changed = [area.grown(1).clip(map_.bounds) for area in changed]
    stale = list(glimpses)
    if map_.options.fog == "manual":
        stale = [explored(memory.known, memory.edges, area) for area in changed]
    for view in views:
        if view in earlier.views:
            stale += [view.over(area.clip(view.area)) for area in changed]
        else:
            stale.append(view)
    stale = [mask for mask in stale if not mask.area.empty]
    passed = _joined_if_near([*earlier.passed, *stale])
    if passing:
        memory = with_ground_explored(memory, stale)
        return _FloorExploration(_with_memory(map_, memory), views, earlier.pieces, passed, referee)
    memory = _with_all_refreshed(referee, memory, passed, earlier.pieces)
    return _FloorExploration(_with_memory(map_, memory), views, earlier.pieces)


def _joined_if_near(masks: list[VisibilityMask]) -> list[VisibilityMask]:
    """Returns one mask in place of several, unless it would be larger than they are together."""
    if len(masks) > 1:
        around = reduce(Rect.union, (mask.area for mask in masks))
        if around.width * around.height <= sum(mask.squares.size for mask in masks):
            return [reduce(or_, masks)]
    return masks


def _with_all_refreshed(
    referee: Referee, memory: Memory, masks: Sequence[VisibilityMask], pieces: WallPieces
) -> Memory:
    """Returns the memory with all that lies under these masks as it now is."""
    for mask in masks:
        memory = _refreshed(referee, memory, mask, pieces)
    return _with_shapes_refreshed(referee.map.shapes, memory, masks)


def update_explored(referee: Referee) -> Map:
    """Returns the referee's map with its memory up to date. This is `explore` for a map with no history."""
    return explore(PartyVision(referee)).map


def reveal(referee: Referee, *places: Rect | VisibilityMask) -> Map:
    """Returns the referee's map with some ground remembered as it now is, even if it is out of sight."""
    map_ = referee.map
    memory = map_.memory or Memory.blank(map_.width, map_.height)
    masks = [mask for place in places if not (mask := _as_mask(place, map_)).area.empty]
    return _with_memory(map_, _with_all_refreshed(referee, memory, masks, WallPieces()))


def with_ground_explored(memory: Memory, masks: Sequence[VisibilityMask]) -> Memory:
    """Returns the memory with the fog lifted from these masks, though it holds nothing of what lies there."""
    for mask in masks:
        memory = _with_explored(memory, explored(memory.known, memory.edges, mask.area) | mask)
    return memory


def _with_memory(map_: Map, memory: Memory) -> Map:
    return map_ if memory is map_.memory else replace(map_, memory=memory)


def with_revealed(map_: Map, where: Rect | VisibilityMask, revealed: bool) -> Map:
    """Lifts the fog from some ground, or has the party forget it. `explore` fills it in."""
    memory, mask = map_.memory or Memory.blank(map_.width, map_.height), _as_mask(where, map_)
    area = mask.area
    if area.empty:
        return map_
    before = explored(memory.known, memory.edges, area)
    if revealed:
        return replace(map_, memory=_with_explored(memory, before | mask))
    left = VisibilityMask(area, before.squares & ~mask.squares, before.cells & ~mask.cells)
    memory = _with_explored(memory, left)
    terrain = Terrain(
        *(_put(memory.terrain[k], area, memory.terrain[k][area.slices] * left.squares) for k in LAYERS)
    )
    near = [wall for wall in memory.walls.values() if wall.area.overlaps(area)]
    props = list(features_in(memory.features, area).values())
    wide = reduce(Rect.union, [*(wall.area for wall in near), *(prop.footprint for prop in props)], area)
    still = explored(memory.known, memory.edges, wide.clip(map_.bounds))
    walls = _changed(memory.walls, [], list(compress(near, ~beside(near, still))))
    features = _changed(memory.features, [], [prop for prop in props if not sees_feature(still, prop)])
    shapes = memory.shapes
    for key in {source_id(piece) for piece in shapes_in(shapes, area.grown(SHAPE_REACH))}:
        held = pieces_of(shapes, key)
        shapes = _changed(shapes, remembered(held, shapes, key, memory), held)
    return replace(
        map_, memory=replace(memory, terrain=terrain, walls=walls, features=features, shapes=shapes)
    )


def _as_mask(where: Rect | VisibilityMask, map_: Map) -> VisibilityMask:
    if isinstance(where, Rect):
        return VisibilityMask.of(where.clip(map_.bounds))
    return where.over(where.area.clip(map_.bounds))


def _differences(old: Map | Memory, new: Map | Memory) -> Iterator[Rect]:
    before, after = (side.painted if isinstance(side, Map) else side.terrain for side in (old, new))
    if area := before.changed_area(after):
        yield area
    for key in changed_ids(old.shapes, new.shapes) if isinstance(old, Map) else ():
        yield from (side.shapes[key].area.grown(SHAPE_REACH) for side in (old, new) if key in side.shapes)
    for wall_id in changed_ids(old.walls, new.walls):
        yield from (side.walls[wall_id].area for side in (old, new) if wall_id in side.walls)
    for feature_id in changed_ids(old.features, new.features):
        yield from (side.features[feature_id].footprint for side in (old, new) if feature_id in side.features)
    if isinstance(old, Memory) and isinstance(new, Memory):
        for one, other in ((old.known, new.known), (old.edges, new.edges)):
            if one is not other and (area := extent(one != other)):
                yield area


def _refreshed(referee: Referee, memory: Memory, mask: VisibilityMask, pieces: WallPieces) -> Memory:
    """Returns the memory with all that lies under the mask as it now is, but for the shapes."""
    map_, area, terrain = referee.map, mask.area, memory.terrain
    for layer in LAYERS:
        held = terrain[layer]
        now = _put(held, area, np.where(mask.squares, map_.painted[layer][area.slices], held[area.slices]))
        terrain = terrain if now is held else terrain.with_layer(layer, now)
    memory = with_ground_explored(memory, [mask])
    seen, gone = walls_seen(referee.map_index.walls, memory.walls, mask, pieces)
    known = explored(memory.known, memory.edges, area.grown(2).clip(map_.bounds))
    return _with(
        memory,
        terrain=terrain,
        walls=_changed(memory.walls, with_faces_seen(seen, map_.shapes, area, known), gone),
        features=_features_refreshed(map_.features, memory.features, mask),
    )


def _features_refreshed(
    true: Mapping[str, Feature], held: Mapping[str, Feature], mask: VisibilityMask
) -> Mapping[str, Feature]:
    """Returns the remembered features with those in view as they now are."""
    near = (each for each in features_near(true, mask).values() if not each.gm_only)
    public = {each.id: public_feature(each) for each in near}
    outdated = [each for key, each in features_near(held, mask).items() if not _same(public.get(key), each)]
    unknown = [each for key, each in public.items() if not _same(held.get(key), each)]
    return _changed(held, features_seen(mask, unknown), features_seen(mask, outdated))


def _same(one: Feature | None, other: Feature) -> bool:
    return one is other or one == other


def _with_shapes_refreshed(
    true: Mapping[str, Shape], memory: Memory, masks: Sequence[VisibilityMask]
) -> Memory:
    """Returns the memory with the shapes in view as they now are, and without any seen to be gone."""
    shapes, areas = memory.shapes, [mask.area.grown(SHAPE_REACH) for mask in masks]
    near = {each.id for area in areas for each in shapes_in(true, area) if not each.overhead}
    near |= {source_id(piece) for area in areas for piece in shapes_in(shapes, area) if not piece.overhead}

    def in_view(parts: list[Shape], among: Mapping[str, Shape]) -> bool:
        return any(squares_showing(part, among, mask).any() for part in parts for mask in masks)

    for key in sorted(near):
        held = pieces_of(memory.shapes, key)
        whole_shape = [true[key]] if key in true and not true[key].overhead else []
        if held and held[:1] == [replace(each, id=f"{key}/0", extra={}) for each in whole_shape]:
            continue
        if in_view(whole_shape, true):
            shapes = _changed(shapes, remembered(whole_shape, true, key, memory), held)
        elif in_view(held, memory.shapes):
            # The shape is not where it was thought to be. If it was only reshaped in the fog, it stays.
            stays = any(shows_nothing_new(each, true, held[0], memory) for each in whole_shape)
            kept = [each.with_paint(held[0].painted_over) for each in whole_shape if stays]
            shapes = _changed(shapes, remembered(kept, true, key, memory), held)
    return _with(memory, shapes=shapes)


def _with_explored(memory: Memory, now: VisibilityMask) -> Memory:
    edges = _put(memory.edges, now.area, now.cells ^ whole(now.squares))
    return _with(memory, known=_put(memory.known, now.area, now.squares), edges=edges)


def _with(memory: Memory, **parts: object) -> Memory:
    """Replaces some parts. It returns the same object if none is new, so that `is` tells a change."""
    same = all(getattr(memory, name) is part for name, part in parts.items())
    return memory if same else replace(memory, **parts)  # type: ignore[arg-type]


def _put(grid: Grid, area: Rect, values: Grid) -> Grid:
    if np.array_equal(grid[area.slices], values):
        return grid
    grid = grid.copy()
    grid[area.slices] = values
    return grid


def _changed(
    held: Mapping[str, _Remembered], seen: list[_Remembered], gone: list[_Remembered]
) -> Mapping[str, _Remembered]:
    now = {item.id: item for item in seen}
    added = {key: item for key, item in now.items() if (old := held.get(key)) is not item and old != item}
    removed = {item.id for item in gone} - now.keys()
    return edited(held, added, removed) if added or removed else held
