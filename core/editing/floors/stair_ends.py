"""This module keeps the two ends of stairs, ladders and trapdoors together while one floor is edited."""

from collections.abc import Callable
from dataclasses import replace

from masume.core.editing.drawing.links import other_end
from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.edited import changed_ids
from masume.core.model.features import EITHER_WAY, GOING_DOWN, Feature, Link
from masume.core.model.floors import base_of, floor_above, floor_below, floor_numbers, floor_view, with_floor
from masume.core.model.item_index import features_in
from masume.core.model.layers import Obstacle, Surface
from masume.core.model.map import Map, fresh_ids
from masume.core.model.stairs import other_end_of


def edit_floor(map_: Map, number: int, edit: Callable[[Map], Map]) -> Map:
    """Runs an edit on the view of one floor, and brings the other ends of its stairs into step."""
    if not map_.floors:
        return edit(map_)
    before = floor_view(map_, number)
    after = edit(before)
    result = with_floor(map_, number, after)
    changes = [
        (before.features.get(key), after.features.get(key))
        for key in changed_ids(before.features, after.features)
    ]
    # The old ends all go first, since a prop that is moved with a selection comes back under another id.
    ends = {}
    for old, _new in changes:
        if old and old.leads_to is not None and (end := other_end_of(map_, number, old)):
            ends[old.id] = end
            result = _with_props(result, old.leads_to, remove=end)
    for old, new in changes:
        if new is None:
            continue
        end = ends.get(new.id) if old and old.leads_to == new.leads_to else None
        if end and new.leads_to is not None:
            result = _with_props(result, new.leads_to, put=_following(end, new))
        elif old is None and new.is_way and (new.leads_to is not None or not new.link):
            # Pasted stairs may come from another floor, and then lead on from this one.
            is_fitting = new.leads_to is not None and new.leads_to in _next_floors(result, number, new)
            there = new.leads_to if is_fitting else usual_destination(result, number, new)
            result = _joined_or_unlinked(result, number, new, there)
        elif new.leads_to is not None and not (old and old.leads_to == new.leads_to):
            result = _joined_or_unlinked(result, number, new, new.leads_to)
    return result


def usual_destination(map_: Map, number: int, prop: Feature) -> int | None:
    """Returns the floor that these stairs would lead to: the next that way, if it has ground beside them."""
    area = prop.footprint.grown(1).clip(map_.bounds)
    for there in _next_floors(map_, number, prop):
        terrain = floor_view(map_, there).terrain
        ground = terrain.surface[area.slices] != Surface.VOID
        if (ground & (terrain.obstacle[area.slices] != Obstacle.IMPASSABLE)).any():
            return there
    return None


def _next_floors(map_: Map, number: int, prop: Feature) -> list[int]:
    up, down = floor_above(map_, number), floor_below(map_, number)
    choices = [down] if prop.prop in GOING_DOWN else [up, down] if prop.prop in EITHER_WAY else [up]
    return [there for there in choices if there is not None]


def link_floors(map_: Map, number: int, prop_id: str, there: int | None) -> Map:
    """Has a prop lead to another floor and makes its other end there. With None it leads nowhere."""
    if there is not None and (there == number or there not in floor_numbers(map_)):
        raise Refusal(_("Stairs must lead to another floor of this map."))
    link = None if there is None else Link(floor=there)
    return edit_floor(map_, number, lambda view: view.put(replace(view.features[prop_id], link=link)))


def with_loose_stairs_joined(map_: Map, number: int, there: int) -> Map:
    """Joins to the floor `there` each of one floor's stairs that lead nowhere yet, and would lead to it."""
    for prop in list(floor_view(map_, number).features.values()):
        if prop.is_way and not prop.link and usual_destination(map_, number, prop) == there:
            map_ = _joined_or_unlinked(map_, number, prop, there)
    return map_


def _joined_or_unlinked(map_: Map, number: int, prop: Feature, there: int | None) -> Map:
    if there is None or there == number or there not in floor_numbers(map_):
        return _with_props(map_, number, put=replace(prop, link=None)) if prop.link else map_
    if prop.leads_to != there:
        prop = replace(prop, link=Link(floor=there))
    features = floor_view(map_, there).features
    near = features_in(features, prop.footprint).values()
    waiting = (each for each in near if each.is_way and each.footprint == prop.footprint)
    end = next((each for each in waiting if not each.link or each.leads_to == number), None)
    if end is None:
        end = replace(other_end(prop), id=next(fresh_ids("f", features)))
        if end.prop in ("stairs-up", "stairs-down"):
            is_higher = base_of(map_, there) > base_of(map_, number)
            end = replace(end, prop="stairs-down" if is_higher else "stairs-up")
    end = replace(end, link=Link(floor=number), secret=prop.secret)
    return _with_props(_with_props(map_, number, put=prop), there, put=end)


def _following(end: Feature, prop: Feature) -> Feature:
    return replace(end, at=prop.at, size=prop.size, turn=prop.turn, free=prop.free, secret=prop.secret)


def _with_props(map_: Map, number: int, put: Feature | None = None, remove: Feature | None = None) -> Map:
    view = floor_view(map_, number).with_items([put] if put else [], [remove] if remove else [])
    return with_floor(map_, number, view)
