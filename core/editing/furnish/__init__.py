"""This package fills a room with furniture, and leaves its doors and a way between them clear."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from masume.core.editing.furnish.layout import FurnitureLayout
from masume.core.editing.furnish.recipes import LAMPS, FurnitureGroup
from masume.core.editing.furnish.recipes import ROOM_KINDS as ROOM_KINDS
from masume.core.editing.furnish.room_plan import RoomPlan, clearing_at, props_in, room_at
from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.features import Feature
from masume.core.model.grid import Spot
from masume.core.model.map import Map, fresh_ids


def room_to_furnish(map_: Map, spot: Spot, kind: str) -> RoomPlan | None:
    """Returns the room round the spot or, for a kind that needs no walls, the open ground there."""
    return room_at(map_, spot) or (clearing_at(map_, spot) if ROOM_KINDS[kind].outdoors else None)


def furnish(map_: Map, spot: Spot, kind: str, seed: int) -> Map:
    """Furnishes the room round the spot afresh. What the GM has placed or changed there stays."""
    room = room_to_furnish(map_, spot, kind)
    if room is None:
        raise Refusal(_("There is no room here. Click inside walls."), "no-room")
    furnished = with_furniture(map_, room, kind, Random(seed))
    if not any(_is_furniture(prop) for prop in props_in(furnished, room)):
        raise Refusal(_("There is no space for furniture here."), "no-room")
    return furnished


def with_furniture(map_: Map, room: RoomPlan, kind: str, random: Random) -> Map:
    """Furnishes a room with as much as fits, which may be nothing."""
    map_ = map_.with_items(remove=[prop for prop in props_in(map_, room) if _is_furniture(prop)])
    return _with_groups(map_, room, ROOM_KINDS[kind].groups, random)


def with_lamp(map_: Map, room: RoomPlan, random: Random) -> Map:
    """Gives a room a lantern, unless something in it shines already."""
    if any(prop.light for prop in props_in(map_, room)):
        return map_
    return _with_groups(map_, room, [LAMPS], random)


def _with_groups(map_: Map, room: RoomPlan, groups: Iterable[FurnitureGroup], random: Random) -> Map:
    layout = FurnitureLayout(map_, room, random)
    for group in groups:
        layout.add(group)
    ids = fresh_ids("furniture", map_.features)
    return map_.put(*(replace(prop, id=next(ids), furnished=True) for prop in layout.props))


def _is_furniture(feature: Feature) -> bool:
    """A piece that the GM has made secret or linked is the GM's own from then on."""
    return feature.furnished and not (feature.secret or feature.link)
