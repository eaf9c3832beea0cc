"""Places labels, notes, props and arrival points."""

import zlib
from collections.abc import Collection
from dataclasses import replace

import shapely

from masume.core.editing.drawing.links import lasting_id, without_loose_links
from masume.core.model.features import (
    MAX_PROP_SIDE,
    SECRET_PROPS,
    Feature,
    FeatureKind,
    Pose,
    Prop,
    usual_extent,
)
from masume.core.model.grid import Rect, Spot, Square, square_at
from masume.core.model.map import Map, fresh_ids, in_order
from masume.core.model.prop_catalogue import CATALOGUE
from masume.core.placement.spatial_index import features_in, features_reaching

_SMALLEST = 0.05


def usual_size(prop: Prop, turn: int = 0) -> tuple[int, int]:
    """Returns the whole squares that a prop takes when it is put on the grid."""
    width, height = (max(1, round(side)) for side in CATALOGUE[prop].size)
    return (height, width) if turn % 2 else (width, height)


def variant_at(spot: Spot) -> int:
    """Returns the seed for the look of a prop that is first put at a spot."""
    return zlib.crc32(f"{spot[0]:.2f} {spot[1]:.2f}".encode()) % 1000


def new_prop(prop: Prop, centre: Spot, angle: float = 0, scale: float = 1) -> Feature:
    """Returns a prop, still without an id, that has its usual size and rule."""
    kind = CATALOGUE[prop]
    feature = Feature(
        "", "prop", (0, 0), prop=prop, secret=prop in SECRET_PROPS, variant=variant_at(centre), rule=kind.rule
    )
    return posed(feature, centre, (kind.size[0] * scale, kind.size[1] * scale), angle)


def new_marking(
    kind: FeatureKind, centre: Spot, text: str = "", text_size: float = 0, angle: float = 0
) -> Feature:
    """Returns a label, a title, a compass or a scale bar, still without an id."""
    return posed(Feature("", kind, (0, 0), text, text_size=text_size), centre, usual_extent(kind), angle)


def posed(
    feature: Feature,
    centre: Spot | None = None,
    size: tuple[float, float] | None = None,
    angle: float | None = None,
    mirrored: bool | None = None,
) -> Feature:
    """Returns the feature lying freely, with whatever is given in place of its own."""
    old = feature.pose
    x, y = (round(float(value), 3) for value in centre or old.centre)
    width, depth = (round(min(max(float(side), _SMALLEST), MAX_PROP_SIDE), 3) for side in size or old.size)
    angle = round(old.angle if angle is None else angle, 2) % 360
    return replace(
        feature, free=Pose((x, y), (width, depth), angle, old.mirrored if mirrored is None else mirrored)
    )


def scaled(feature: Feature, factor: float) -> Feature:
    """Returns the feature larger or smaller about its centre, and its letters too if they have a size."""
    width, depth = feature.pose.size
    text_size = round(min(feature.text_size * factor, MAX_PROP_SIDE), 3)
    return posed(replace(feature, text_size=text_size), size=(width * factor, depth * factor))


def feature_under(map_: Map, spot: Spot, kinds: Collection[FeatureKind]) -> Feature | None:
    """Returns the smallest such feature that is drawn at a spot, so that a mug is picked off its table."""
    point = shapely.Point(spot)
    near = in_order(features_reaching(map_.features, Rect(*square_at(spot), 1, 1)))
    here = [
        feature for feature in near if feature.kind in kinds and feature.body.distance(point) <= _SMALLEST
    ]
    return min(reversed(here), key=lambda feature: feature.body.area, default=None)


def features_near(map_: Map, area: Rect) -> list[Feature]:
    """Returns, in order, the features that overlap the area."""
    return in_order(features_in(map_.features, area))


def feature_at(map_: Map, square: Square, kinds: Collection[FeatureKind]) -> Feature | None:
    """Returns the smallest such feature on the square, so that a chest can be picked off its rug."""
    here = [feature for feature in features_near(map_, Rect(*square, 1, 1)) if feature.kind in kinds]
    return min(reversed(here), key=lambda feature: feature.size[0] * feature.size[1], default=None)


def place(map_: Map, feature: Feature) -> Map:
    """Adds a feature that has no id, or replaces the one that has its id, and keeps it on the map.

    A label, a title or a note with no text is removed. A piece of furniture becomes the GM's own.
    """
    if feature.kind in ("label", "note", "title") and not feature.text.strip():
        return map_.with_items(remove=[feature])
    area, feature = kept_within(feature.footprint, map_.bounds), replace(feature, furnished=False)
    feature_id = feature.id
    if not feature_id:
        feature_id = lasting_id() if feature.kind == "arrival" else next(fresh_ids("f", map_.features))
    if feature.free:
        x, y = feature.free.centre
        centre = min(max(x, 0), map_.width - 0.001), min(max(y, 0), map_.height - 0.001)
        return map_.put(posed(replace(feature, id=feature_id), centre))
    return map_.put(replace(feature, id=feature_id, at=(area.x, area.y), size=(area.width, area.height)))


def without_feature(map_: Map, feature: Feature) -> Map:
    """Removes the feature, and the links that led to it from this map."""
    return without_loose_links(map_.with_items(remove=[feature]))


def kept_within(area: Rect, bounds: Rect) -> Rect:
    """Returns the area pushed back onto the map, and cut down only if it is larger than the map."""
    width, height = min(area.width, bounds.width), min(area.height, bounds.height)
    return Rect(
        min(max(area.x, 0), bounds.width - width), min(max(area.y, 0), bounds.height - height), width, height
    )
