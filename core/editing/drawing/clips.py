"""Copying, clearing and pasting a rectangle across all layers. A clip is a small map."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from masume.core.editing.drawing.paint import paint
from masume.core.editing.drawing.region import Region
from masume.core.editing.drawing.stretches import along, cut, inside, outline, split, stretches_of, walls_near
from masume.core.editing.drawing.transform import shifted
from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.grid import Rect, Square, square_at
from masume.core.model.layers import LAYERS, Obstacle, window
from masume.core.model.map import Item, Map, fresh_ids, in_order
from masume.core.model.tokens import MAX_TOKENS

ALL_LAYERS = (*LAYERS, "walls", "features", "tokens")
"""What can be shown, hidden and locked. Lights go with the features."""


def copy(map_: Map, area: Rect, layers: Collection[str] = ALL_LAYERS) -> Map:
    """The area as a map of its own: with the walls in it or on its outline, and what lies wholly in it."""
    clip = Map(map_.terrain.window(area, outside=0), rules=map_.rules)
    for layer in LAYERS:
        if layer not in layers:
            clip = clip.with_layer(layer, np.zeros_like(clip.terrain[layer]))
    ids, within = fresh_ids("w", map_.walls), inside(outline(area))
    walls = [
        replace(wall, id=next(ids) if index else wall.id, points=piece)
        for wall in (walls_near(map_, area) if "walls" in layers else ())
        for index, piece in enumerate(split(wall.points, within)[0])
    ]
    return shifted(clip.put(*walls, *_lying_in(map_, area, layers)), -area.x, -area.y)


def clear(map_: Map, area: Rect, layers: Collection[str] = ALL_LAYERS) -> Map:
    """Take out what `copy` takes. Rock closes over an area that lies mostly within rock."""
    area = area.clip(map_.bounds)
    ring = window(map_.terrain.obstacle, area.grown(1)) == Obstacle.IMPASSABLE
    ring[1:-1, 1:-1] = False
    buried = int(ring.sum()) > area.width + area.height + 2
    for layer in LAYERS:
        if layer in layers:
            map_ = paint(map_, Region.of(area), layer, Obstacle.IMPASSABLE * (buried and layer == "obstacle"))
    if "walls" in layers:
        map_ = cut(map_, walls_near(map_, area), inside(outline(area)))
    return map_.with_items(remove=_lying_in(map_, area, layers))


def paste(map_: Map, clip: Map, at: Square, layers: Collection[str] = ALL_LAYERS) -> Map:
    """Lay the clip's ground and walls in place of the map's, and add the rest. What overhangs is left out.

    An item keeps its id if the map has no other by it, so a token that is cleared and pasted is the same one.
    """
    area = Rect(*at, clip.width, clip.height).clip(map_.bounds)
    if area.empty:
        return map_
    clip = shifted(copy(clip, area.moved(-at[0], -at[1]), layers), area.x, area.y)
    if len(map_.tokens) + len(clip.tokens) > MAX_TOKENS:
        raise Refusal(_("A map holds at most {limit} tokens.").format(limit=MAX_TOKENS))
    for layer in LAYERS:
        if layer in layers:
            grid = map_.terrain[layer].copy()
            grid[area.slices] = clip.terrain[layer]
            map_ = map_.with_layer(layer, grid)
    if "walls" in layers:
        map_ = cut(map_, walls_near(map_, area), inside(outline(area, 0.25)))
        map_ = cut(map_, walls_near(map_, area), along(stretches_of(clip.walls.values())))
    return map_.put(*_renamed(clip, map_))


def without_strays(map_: Map) -> Map:
    """Drop the mounts, the sources of conditions and the overrules that name tokens which are gone."""

    def known(name: str | None) -> str | None:
        return name if name in map_.tokens else None

    tokens = [
        replace(
            t,
            mount=known(t.mount),
            conditions=tuple(replace(c, source=known(c.source)) for c in t.conditions),
        )
        for t in map_.tokens.values()
    ]
    lapsed = [rule for rule in map_.overrules.values() if not (known(rule.viewer) and known(rule.target))]
    return map_.with_items(add=[t for t in tokens if t != map_.tokens[t.id]], remove=lapsed)


def _lying_in(map_: Map, area: Rect, layers: Collection[str]) -> list[Item]:
    found: list[Item] = []
    if "features" in layers:
        found += [feature for feature in map_.features.values() if area.encloses(feature.footprint)]
        found += [light for light in map_.lights.values() if area.holds(square_at(light.at))]
    if "tokens" in layers:
        found += [token for token in map_.tokens.values() if area.encloses(token.footprint)]
    return found


def _renamed(clip: Map, map_: Map) -> list[Item]:
    found: list[Any] = []
    for collection in ("walls", "features", "lights", "tokens"):
        own, taken = getattr(clip, collection), getattr(map_, collection)
        ids = fresh_ids(collection[0], {**taken, **own})
        names = {item.id: next(ids) if item.id in taken else item.id for item in in_order(own)}
        for item in in_order(own):
            item = replace(item, id=names[item.id])
            if collection == "tokens":
                conditions = tuple(replace(c, source=names.get(c.source, c.source)) for c in item.conditions)
                item = replace(item, mount=names.get(item.mount, item.mount), conditions=conditions)
            found.append(item)
    return found
