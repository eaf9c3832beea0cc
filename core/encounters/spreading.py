"""This module finds each creature of a group a place to stand, in or around an area."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.floors import floor_view
from masume.core.model.grid import Rect, Spot, Square, to_spot
from masume.core.model.layers import Obstacle, Surface
from masume.core.model.tokens import Token
from masume.core.placement.spatial_index import features_reaching
from masume.core.placement.steps import DIRECTIONS
from masume.core.placement.travel import Travel
from masume.core.rules.referee import Referee

MAX_GROUP = 100
_OVERFLOW = 8
"""A group that its area cannot hold stands up to this many squares beyond it."""
_WIDEST = 40
"""A group spreads over at most this many squares each way."""
_MOST_TRIED = 40
"""Room for a group is looked for around this many squares."""
_PARTY = 8
"""Room is looked for only for this many of a group."""
_DEEP_WATER = (Surface.WATER_2, Surface.WATER_3)


def spread(referee: Referee, creatures: Sequence[Token], area: Rect, floor: int) -> list[Token]:
    """Returns the creatures, spread evenly over the area, or refuses if one has nowhere to stand.

    Each stands where it could get to from the middle of the area, so none lands beyond a wall or a shut door.
    """
    ground = floor_view(referee.map, floor)
    area = area.clip(ground.bounds)
    area = area.clip(Rect(area.x + area.width // 2, area.y + area.height // 2, 0, 0).grown(_WIDEST // 2))
    near = area.grown(_OVERFLOW).clip(ground.bounds)
    taken = {square for token in ground.tokens.values() for square in token.footprint.squares()}
    arriving = [replace(each, id="", at=(area.x, area.y), floor=floor, mount=None) for each in creatures]
    largest_first = sorted(range(len(arriving)), key=lambda index: -arriving[index].span)
    places: dict[object, list[tuple[Square, bool]]] = {}
    for index, goal in zip(largest_first, _goals(area, len(arriving)), strict=True):
        creature = arriving[index]
        kind = creature.size, creature.mode, creature.vehicle, creature.speed_ft.swim, creature.speed_ft.climb
        if kind not in places:
            places[kind] = _places_for(referee, creature, area, near)
        arriving[index] = placed = replace(creature, at=_best(creature, places[kind], goal, area, taken))
        taken.update(placed.footprint.squares())
    return arriving


def square_with_room(
    referee: Referee, creatures: Sequence[Token], squares: Iterable[Square], floor: int
) -> Square | None:
    """Returns the first of the squares around which a group fits on one side of every wall and shut door.

    If it fits around none, that is the first square. Without a square, it is None.
    """
    tried = list(islice(squares, _MOST_TRIED))
    for at in tried if creatures else ():
        with suppress(Refusal):
            placed = spread(referee, creatures[:_PARTY], Rect(*at, 1, 1), floor)
            if any(each.footprint.holds(at) for each in placed):
                return at
    return tried[0] if tried else None


def _goals(area: Rect, count: int) -> list[Spot]:
    """Returns spots in even rows over the area, those nearest to its middle first."""
    rows = min(max(1, round(math.sqrt(count * area.height / max(1, area.width)))), max(1, count))
    spots = []
    for row in range(rows):
        across = (count * (row + 1)) // rows - (count * row) // rows
        y = area.y + area.height * (row + 0.5) / rows
        spots += [(area.x + area.width * (place + 0.5) / across, y) for place in range(across)]
    return sorted(spots, key=lambda spot: math.dist(spot, to_spot(area.centre)))


def _places_for(referee: Referee, creature: Token, area: Rect, near: Rect) -> list[tuple[Square, bool]]:
    """Returns each place where it fits, and whether it is ill suited: cover, a trap or deep water."""
    travel, scout = referee.travel(creature), referee.travel(replace(creature, size="medium"))
    room = set(_connected(scout, area, near))
    ground = floor_view(referee.map, creature.floor)
    props = features_reaching(ground.features, near).values()
    traps = {square for prop in props if prop.prop == "trap" for square in prop.footprint.squares()}

    def is_ill_suited(at: Square) -> bool:
        under = travel.footprint(at)
        obstacles = {Obstacle(each) for each in ground.terrain.obstacle[under.slices].flat}
        bridges = {each for each in obstacles if each.is_bridge}
        if obstacles - bridges - {Obstacle.NONE} or not traps.isdisjoint(under.squares()):
            return True
        is_deep = not bridges and any(
            each in _DEEP_WATER for each in ground.terrain.surface[under.slices].flat
        )
        return not is_deep if creature.mode == "swim" else is_deep and not creature.speed_ft.swim

    fitting = (
        at for at in sorted(room) if room.issuperset(travel.footprint(at).squares()) and travel.fits(at)
    )
    return [(at, is_ill_suited(at)) for at in fitting]


def _connected(travel: Travel, area: Rect, near: Rect) -> Iterator[Square]:
    """Yields the squares within `near` that can be reached from the open ground nearest the area's middle."""
    starts = filter(travel.fits, area.grown(1).clip(near).squares())
    start = min(
        starts, key=lambda at: math.dist((at[0] + 0.5, at[1] + 0.5), to_spot(area.centre)), default=None
    )
    waiting = deque([start] if start else [])
    found = set(waiting)
    while waiting:
        yield (at := waiting.popleft())
        for direction, (dx, dy) in enumerate(DIRECTIONS):
            to = at[0] + dx, at[1] + dy
            if to not in found and near.holds(to) and travel.ground_allows(at, direction):
                found.add(to)
                waiting.append(to)


def _best(
    creature: Token, places: Sequence[tuple[Square, bool]], goal: Spot, area: Rect, taken: set[Square]
) -> Square:
    """Returns the free place nearest to the goal. One in the area comes first, and then one that suits."""

    def rank(place: tuple[Square, bool]) -> tuple[bool, bool, float]:
        (x, y), is_ill_suited = place
        footprint = Rect(x, y, creature.span, creature.span)
        return not area.overlaps(footprint), is_ill_suited, math.dist(to_spot(footprint.centre), goal)

    for at, _is_ill_suited in sorted(places, key=rank):
        if taken.isdisjoint(Rect(*at, creature.span, creature.span).squares()):
            return at
    raise Refusal(_("There is no room there for {name}.").format(name=creature.name), "no-room")
