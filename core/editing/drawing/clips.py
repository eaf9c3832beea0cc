"""Copies, clears and pastes a rectangle across all layers. A clip is a small map."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from typing import Literal

import numpy as np

from masume.core.editing.drawing.features import features_near
from masume.core.editing.drawing.links import destination, is_lasting, lasting_id, relinked
from masume.core.editing.drawing.own_pictures import with_own_ground
from masume.core.editing.drawing.paint import blanked, paint_beneath
from masume.core.editing.drawing.region import Region
from masume.core.editing.drawing.shape_walls import own_walls, with_neighbours_fitted, with_walls_fitted
from masume.core.editing.drawing.stretches import along, cut, inside, outline, split, stretches_of
from masume.core.editing.drawing.transform import shifted
from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.features import Feature, Link
from masume.core.model.grid import Rect, Square, square_at
from masume.core.model.layers import LAYERS, GroundMaterial, Layer, Obstacle, Terrain, window
from masume.core.model.map import (
    Item,
    Map,
    fresh_ids,
    in_order,
    own_materials_in_use,
    pictures_in_use,
    without_unused_pictures,
)
from masume.core.model.shapes import MAX_SHAPES, Shape
from masume.core.model.sheet import Condition
from masume.core.model.tokens import MAX_TOKENS, Token
from masume.core.model.walls import Wall
from masume.core.placement.spatial_index import shapes_in, walls_near

EditableLayer = Literal[Layer, "shapes", "walls", "features", "tokens"]
ALL_LAYERS: tuple[EditableLayer, ...] = (*LAYERS, "shapes", "walls", "features", "tokens")
"""These can be shown, hidden and locked. Lights go with the features."""


def copy(map_: Map, area: Rect, layers: Collection[str] = ALL_LAYERS) -> Map:
    """Returns the area as a map of its own, with the walls in it or on its outline and what lies in it.

    A shape is taken whole, with its walls, or not at all.
    """
    shapes = _shapes_lying_in(map_, area, layers)
    clip = Map(map_.painted.window(area, outside=0), rules=map_.rules, house_rules=map_.house_rules)
    for layer in LAYERS:
        if layer not in layers:
            clip = clip.with_layer(layer, np.zeros_like(clip.painted[layer]))
    walls = _pieces_in(map_, _free_walls(map_, area) if "walls" in layers else [], area)
    clip = clip.put(*walls, *_lying_in(map_, area, layers), *map_.grounds.values())
    return shifted(_with_pictures(_with_shapes(clip, map_, shapes), map_), -area.x, -area.y)


def cropped(map_: Map, frame: Rect, layers: Collection[str] = ALL_LAYERS) -> Map:
    """Returns what `copy` does, but with every shape that reaches into the frame, and its walls."""
    shapes = shapes_in(map_.shapes, frame) if "shapes" in layers else []
    owned = [wall for shape in shapes for wall in own_walls(map_, shape)]
    clip = copy(map_, frame, [layer for layer in layers if layer != "shapes"])
    whole = shifted(Map(clip.painted).put(*shapes, *owned), -frame.x, -frame.y)
    return _with_pictures(
        clip.put(*whole.shapes.values(), *whole.walls.values(), *map_.grounds.values()), map_
    )


def _pieces_in(map_: Map, walls: list[Wall], area: Rect) -> list[Wall]:
    ids, within = fresh_ids("w", map_.walls), inside(outline(area))
    return [
        replace(wall, id=next(ids) if index else wall.id, points=piece)
        for wall in walls
        for index, piece in enumerate(split(wall.points, within)[0])
    ]


def _free_walls(map_: Map, area: Rect) -> list[Wall]:
    return [wall for wall in walls_near(map_, area) if wall.owner not in map_.shapes]


def _shapes_lying_in(map_: Map, area: Rect, layers: Collection[str]) -> list[Shape]:
    """Returns the shapes of which all that is on the map lies in the area."""
    return [
        shape
        for shape in (shapes_in(map_.shapes, area) if "shapes" in layers else ())
        if not (part := shape.footprint.clip(map_.bounds)).empty and area.encloses(part)
    ]


def _with_shapes(clip: Map, source: Map, shapes: list[Shape]) -> Map:
    """Adds shapes with their walls, which close again where a shape that stays behind stood over them."""
    if not shapes:
        return clip
    owned = [wall for shape in shapes for wall in own_walls(source, shape)]
    return with_walls_fitted(source, clip.put(*shapes, *owned), shapes)


def _with_pictures(clip: Map, source: Map) -> Map:
    used = pictures_in_use(without_unused_pictures(clip))
    return without_unused_pictures(
        clip.put(*(source.pictures[key] for key in used if key in source.pictures))
    )


def without_shapes(map_: Map, shapes: Collection[Shape]) -> Map:
    """Takes out shapes with their walls, and mends the walls that they stood over."""
    owned = [wall for shape in shapes for wall in own_walls(map_, shape)]
    return with_neighbours_fitted(map_, map_.with_items(remove=[*shapes, *owned]), shapes) if shapes else map_


def clear(map_: Map, area: Rect, layers: Collection[str] = ALL_LAYERS) -> Map:
    """Takes out what `copy` takes. Rock closes over an area that lies mostly within rock."""
    area = area.clip(map_.bounds)
    ring = window(map_.painted.obstacle, area.grown(1)) == Obstacle.IMPASSABLE
    ring[1:-1, 1:-1] = False
    buried = int(ring.sum()) > area.width + area.height + 2
    for layer in LAYERS:
        if layer in layers:
            blank = Obstacle.IMPASSABLE if buried and layer == "obstacle" else blanked(map_, area, layer)
            map_ = paint_beneath(map_, Region.of(area), layer, blank)
    if "walls" in layers:
        map_ = cut(map_, _free_walls(map_, area), inside(outline(area)))
    map_ = without_shapes(map_, _shapes_lying_in(map_, area, layers))
    return map_.with_items(remove=_lying_in(map_, area, layers))


def paste(map_: Map, clip: Map, at: Square, layers: Collection[str] = ALL_LAYERS) -> Map:
    """Lays the clip's ground and walls in place of the map's, and adds the rest. What overhangs is left out.

    An item keeps its id if the map has no other by it, so a token that is cleared and pasted is the same one.
    """
    area = Rect(*at, clip.width, clip.height).clip(map_.bounds)
    if area.empty:
        return map_
    clip = placed(clip, at, area, layers)
    if len(map_.tokens) + len(clip.tokens) > MAX_TOKENS:
        raise Refusal(_("A map holds at most {limit} tokens.").format(limit=MAX_TOKENS))
    if len(map_.shapes) + len(clip.shapes) > MAX_SHAPES:
        raise Refusal(_("A map holds at most {limit} shapes.").format(limit=MAX_SHAPES))
    map_, clip = _with_grounds_shared(map_, clip)
    map_ = with_ground(map_, clip.painted, area, layers)
    if "walls" in layers:
        map_ = with_room_for_walls(map_, clip, area)
    items = list(_with_free_ids(clip, map_))
    after = map_.put(*items, *clip.pictures.values())
    if shapes := [item for item in items if isinstance(item, Shape)]:
        alone = Map(clip.painted).put(*items)
        after = with_neighbours_fitted(map_, with_walls_fitted(alone, after, shapes), shapes)
    return after


def _with_grounds_shared(map_: Map, clip: Map) -> tuple[Map, Map]:
    """Gives the map the clip's own grounds, and has the clip name them as the map does."""
    renamed: dict[GroundMaterial, GroundMaterial] = {}
    for old in sorted(own_materials_in_use(clip)):
        if old.slug in clip.grounds:
            map_, renamed[old] = with_own_ground(map_, clip.grounds[old.slug], tuple(renamed.values()))
    if not renamed:
        return map_, clip
    table = np.array([renamed.get(value, value) for value in range(256)], np.uint8)  # type: ignore[call-overload]
    shapes = [
        replace(shape, material=renamed.get(shape.material, shape.material)) for shape in clip.shapes.values()
    ]
    return map_, clip.with_layer("material", table[clip.painted.material]).put(*shapes)


def placed(clip: Map, at: Square, area: Rect, layers: Collection[str]) -> Map:
    """Returns the part of a clip at `at` that lies in `area`, with its items at their places on the map."""
    part = area.moved(-at[0], -at[1])
    return shifted(
        copy(clip, part, layers) if part == clip.bounds else cropped(clip, part, layers), area.x, area.y
    )


def with_ground(map_: Map, ground: Terrain, area: Rect, layers: Collection[str]) -> Map:
    """Lays `ground`, which has the size of `area`, on those of the layers that are named."""
    for layer in LAYERS:
        if layer in layers:
            grid = map_.painted[layer].copy()
            grid[area.slices] = ground[layer]
            map_ = map_.with_layer(layer, grid)
    return map_


def with_room_for_walls(map_: Map, placed_clip: Map, area: Rect) -> Map:
    """Cuts away the walls inside the area, and those on its outline along which the clip has its own."""
    map_ = cut(map_, _free_walls(map_, area), inside(outline(area, 0.25)))
    return cut(map_, _free_walls(map_, area), along(stretches_of(placed_clip.walls.values())))


def without_dangling_references(map_: Map) -> Map:
    """Drops each mention of a token that is gone, and each picture that nothing shows."""

    def known(token_id: str | None) -> str | None:
        return token_id if token_id in map_.tokens else None

    shown = pictures_in_use(map_)
    return map_.with_items(
        add=[
            *(with_token_ids_mapped(token, known) for token in map_.tokens.values()),
            *(replace(a, source=known(a.source), follows=known(a.follows)) for a in map_.areas.values()),
        ],
        remove=[
            *(rule for rule in map_.overrules.values() if not (known(rule.viewer) and known(rule.target))),
            *(picture for picture in map_.pictures.values() if picture.id not in shown),
        ],
    )


def with_token_ids_mapped(token: Token, rename: Callable[[str | None], str | None]) -> Token:
    """Returns the token with each id of another token passed through `rename`."""

    def mapped(condition: Condition) -> Condition:
        return replace(
            condition,
            source=rename(condition.source),
            attention=rename(condition.attention),
            end=replace(condition.end, token=rename(condition.end.token)),
            then=mapped(condition.then) if condition.then else None,
        )

    immune_to = tuple((new, name) for old, name in token.immune_to if (new := rename(old)))
    conditions = tuple(map(mapped, token.conditions))
    return replace(token, mount=rename(token.mount), conditions=conditions, immune_to=immune_to)


def _lying_in(map_: Map, area: Rect, layers: Collection[str]) -> list[Item]:
    found: list[Item] = []
    if "features" in layers:
        found += [feature for feature in features_near(map_, area) if feature.lies_in(area)]
        found += [
            light for light in map_.lights.values() if not light.owner and area.holds(square_at(light.at))
        ]
    if "tokens" in layers:
        found += [token for token in map_.tokens.values() if area.encloses(token.footprint)]
    return found


def _with_free_ids(clip: Map, map_: Map) -> Iterator[Item]:
    """Yields the clip's items, each under an id that the map does not use."""
    wall_ids = _free_ids("w", clip.walls, map_.walls)
    shape_ids = _free_ids("s", clip.shapes, map_.shapes)
    for key, wall in clip.walls.items():
        yield replace(wall, id=wall_ids[key], owner=shape_ids.get(wall.owner, ""))
    # What is put down lies over what was there.
    beneath = [other.order for shape in clip.shapes.values() for other in shapes_in(map_.shapes, shape.area)]
    rise = max(0, max(beneath) + 1 - min(shape.order for shape in clip.shapes.values())) if beneath else 0
    yield from (
        replace(shape, id=shape_ids[key], order=shape.order + rise) for key, shape in clip.shapes.items()
    )
    light_ids = _free_ids("l", clip.lights, map_.lights)
    yield from (replace(light, id=light_ids[key]) for key, light in clip.lights.items() if not light.owner)
    yield from _features_with_free_ids(clip, map_)
    token_ids = _free_ids("t", clip.tokens, map_.tokens)

    def new_id(token_id: str | None) -> str | None:
        return None if token_id is None else token_ids.get(token_id, token_id)

    for key, token in clip.tokens.items():
        yield with_token_ids_mapped(replace(token, id=token_ids[key], floor=map_.view_of or 0), new_id)


def _features_with_free_ids(clip: Map, map_: Map) -> Iterator[Feature]:
    """Makes copies of linked stairs lead to each other, and drops a link to a place that is on neither."""
    ids = _free_ids("f", clip.features, map_.features)
    ids |= {old: lasting_id() for old, new in ids.items() if new != old and is_lasting(old)}

    def change(link: Link) -> Link | None:
        if link.map or (link.floor is not None and map_.view_of is not None):
            return link
        if link.arrival in ids:
            return replace(link, arrival=ids[link.arrival])
        return link if destination(map_, link) else None

    features = relinked(clip, change).features
    return (replace(feature, id=ids[key], furnished=False) for key, feature in features.items())


def _free_ids(prefix: str, own: Mapping[str, Item], taken: Mapping[str, Item]) -> dict[str, str]:
    ids = fresh_ids(prefix, {**taken, **own})
    return {item.id: next(ids) if item.id in taken else item.id for item in in_order(own)}
