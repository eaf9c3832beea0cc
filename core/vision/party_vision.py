"""This module works out the ground and the creatures that the party sees on one map."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from masume.core.model.cells import FINE, VisibilityMask, moved_to, whole
from masume.core.model.edited import changed_ids, matching
from masume.core.model.floors import all_floors, floor_below, floor_numbers, floor_view
from masume.core.model.fog import Daylight, Pool, explored
from masume.core.model.grid import FEET_PER_SQUARE, Rect
from masume.core.model.layers import Surface, extent
from masume.core.model.map import Map, Memory
from masume.core.model.stairs import stairways
from masume.core.model.tokens import Token
from masume.core.placement.distance import Body
from masume.core.placement.floor_views import sight_mask_on
from masume.core.placement.map_index import MapIndex
from masume.core.placement.spatial_index import tokens_in
from masume.core.placement.view import View, shown
from masume.core.placement.visibility_masks import (
    light_from,
    sensed_from,
    sight_mask,
    solid_in,
    with_lit_rock,
)
from masume.core.rules.lamps import carries_light
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import RuleSet


class _Viewer(NamedTuple):
    sight: VisibilityMask
    footprint: Rect | None
    """One who looks on from another floor has none."""
    eyes: bool
    """Whether light lets it see."""
    unlit: float
    """How far, in squares, it sees without light or eyes."""
    body: Body
    below_flyers: frozenset[Rect]
    """The squares under the flyers that it sees so, which are shown even where the ground is out of range."""


class _Inputs(NamedTuple):
    """These are all that a group's view depends on."""

    floor: int
    revision: object
    daylight: Daylight
    viewers: list[_Viewer]
    pools: list[Pool]


class GroupView:
    """A group's view is what some of the party, whose views lie together, see between them."""

    def __init__(self, map_index: MapIndex, area: Rect, inputs: _Inputs) -> None:
        self.inputs, self._map_index = inputs, map_index
        viewers, solid, dark = inputs.viewers, solid_in(map_index, area), inputs.daylight == "dark"
        lines = _joined(area, [viewer.sight for viewer in viewers])
        with_eyes = [viewer.sight for viewer in viewers if viewer.eyes]
        eyed = lines if len(with_eyes) == len(viewers) else _joined(area, with_eyes)
        sensing = (viewer for viewer in viewers if viewer.unlit and (dark or not viewer.eyes))
        sensed = self._sensed = _joined(area, [_sensed(map_index, viewer) for viewer in sensing])
        # The lit side of a rock, or of a square that a wall halves, may not be the side that is seen.
        self._floor = VisibilityMask(area, eyed.squares & ~solid, eyed.cells & whole(~solid))
        lit = _joined(area, [_trimmed(mask & self._floor) for _lamp, mask in inputs.pools]) if dark else eyed
        seen = sensed | lit
        squares = shown(map_index, View(area, seen.squares)).seen
        self._drawn = VisibilityMask(
            area, squares, seen.cells & whole(~solid) | lines.cells & whole(squares & solid)
        )
        own = [VisibilityMask.of(each.footprint.clip(area)) for each in viewers if each.footprint]
        underfoot = _joined(
            area, [VisibilityMask(each.area, each.squares, (each & lines).cells) for each in own]
        )
        self.ground = self._drawn | underfoot
        self.creatures = VisibilityMask.of(area, squares & (eyed.squares | sensed.squares))
        """This is where a creature would be seen: not on a blocking square that is only drawn."""

    @cached_property
    def pools(self) -> tuple[Pool, ...]:
        """Holds as much of each pool as is seen. Only a view that is drawn needs these."""
        area, found = self._floor.area, []
        for lamp, mask in self.inputs.pools:
            if (mask.cells & moved_to(self._floor.cells, area, mask.area)).any():
                falling = _trimmed(mask.over(mask.area.grown(1).clip(area)) & self._floor)
                found.append(Pool(lamp, with_lit_rock(self._map_index, falling, self._drawn)))
        return tuple(found)

    @cached_property
    def grey(self) -> VisibilityMask | None:
        """Holds what is seen in the dark by a sense that needs no light."""
        is_sensed = self.inputs.daylight == "dark" and self._sensed.cells.any()
        return with_lit_rock(self._map_index, self._sensed, self._drawn) if is_sensed else None


class PartyVision:
    """This object says what the party sees on one map, once light, senses and conditions are counted.

    It takes over each view of an `earlier` one that nothing has changed, as the same object. Given the ids of
    `only` some of the party, it says what those see. If none of them is of the party, all of it looks.
    """

    def __init__(
        self, referee: Referee, earlier: "PartyVision | None" = None, only: Collection[str] = ()
    ) -> None:
        self.referee, self._only = referee, only
        party = matching(referee.map.tokens, _is_of_the_party)
        self._party = tuple(token for token in party if token.id in only) or party
        self._outlook = self._all_that_views_depend_on()
        if earlier and earlier._outlook == self._outlook:
            self.views: list[GroupView] = earlier.views
        else:
            lifts_fog = referee.map.options.fog == "sight"
            self.views = self._group_views(earlier.views if earlier else ()) if lifts_fog else []
        """There are views only where sight lifts the fog."""

    def at(self, map_: Map) -> "PartyVision":
        """Returns what the party sees on another map."""
        return self if map_ is self.referee.map else PartyVision(self.referee.at(map_), self, self._only)

    def _all_that_views_depend_on(self) -> tuple[object, ...]:
        """A status stands for its token, and for all that bears on that. Each is compared by identity."""
        referee, map_ = self.referee, self.referee.map
        statuses = [
            referee.status(token) for token in (*self._party, *matching(map_.tokens, _bears_on_views))
        ]
        lights = [map_.lights, *(floor.lights for floor in map_.floors)]
        return referee.map_index.whole_caches, map_.options, lights, len(self._party), statuses

    def views_on(self, floor: int) -> list[GroupView]:
        return [view for view in self.views if view.inputs.floor == floor]

    def sight_lines_on(self, floor: int) -> list[VisibilityMask]:
        """Returns how far each of the party on a floor could see, whatever the fog and the light."""
        return [_sight_of(self.referee, token) for token in self._placed_party() if token.floor == floor]

    def landings_on(self, floor: int) -> list[VisibilityMask]:
        """Returns the ends, on one floor, of the stairs on whose other ends some of the party stand."""
        map_, found = self.referee.map, []
        for way in stairways(map_) if map_.options.fog == "sight" else ():
            ends, area = {way.floor, way.other_floor}, way.prop.footprint.clip(map_.bounds)
            if floor in ends and not way.secret:
                there = (token for token in self._placed_party() if token.floor in ends - {floor})
                if any(token.footprint.overlaps(area) and _is_aware(self.referee, token) for token in there):
                    found.append(VisibilityMask.of(area))
        return found

    def openings_on(self, floor: int) -> list[VisibilityMask]:
        """Returns the void, not yet known, through which the party looks up at a floor."""
        map_ = self.referee.map
        looks_up = any(not each.footprint for view in self.views_on(floor) for each in view.inputs.viewers)
        if not looks_up or (below := floor_below(map_, floor)) is None:
            return []
        view, found = floor_view(map_, floor), []
        for ground in (each.creatures for each in self.views_on(below)):
            place = ground.area.slices
            squares = ground.squares & (view.terrain.surface[place] == Surface.VOID)
            if used := extent(squares & ~view.memory.known[place] if view.memory else squares):
                found.append(VisibilityMask.of(used.moved(*ground.area[:2]), squares[used.slices]))
        return found

    def in_view(self, area: Rect, floor: int = 0) -> bool:
        """Says whether a creature on any square of a rectangle would be in view."""
        map_ = floor_view(self.referee.map, floor)
        if map_.options.fog == "sight":
            return any(view.creatures.touches(area) for view in self.views_on(floor))
        if map_.options.fog == "manual":
            return bool(map_.memory and map_.memory.known[area.clip(map_.bounds).slices].any())
        return True

    def shows(self, token: Token) -> bool:
        """Says whether the players see a token."""
        if token.hidden:
            return False
        if token.side == "party":
            return True
        referee = self.referee
        status = referee.status(token)
        if status.having("absent"):
            return False
        if not status.unplaced and (
            (self.in_view(token.footprint, token.floor) and not self._is_beyond_senses(token))
            or self._is_seen_from_another_floor(token)
        ):
            return not status.having("unseen") or any(
                _is_aware(referee, viewer) and referee.sees(viewer, token) for viewer in self._party
            )
        # One of the party who has been swallowed sees the swallower, and whatever else is inside it.
        around_it = {token.id, *status.sources("inside-source")}
        return any(
            around_it.intersection(referee.status(viewer).sources("inside-source"))
            and _is_aware(referee, viewer)
            and not referee.hinders("blind", viewer, token)
            and not referee.hinders("unseen", viewer, token)
            for viewer in self._party
            if viewer.conditions
        )

    def shown_ids(self) -> frozenset[str]:
        """Returns the ids of all the tokens that the players see."""
        return frozenset(token.id for token in self.referee.map.tokens.values() if self.shows(token))

    def shown_ids_since(self, earlier: "PartyVision", shown_then: frozenset[str]) -> frozenset[str]:
        """Returns the same as `shown_ids`, but looks only at the tokens that a change may have affected."""
        old, new = earlier.referee.map, self.referee.map
        if (
            earlier.referee.rules is not self.referee.rules
            or (old.options, old.bounds) != (new.options, new.bounds)
            or _floor_plan(old) != _floor_plan(new)
            or _can_vanish_by_itself(self.referee.rules)
        ):
            return self.shown_ids()
        doubtful = set(changed_ids(old.tokens, new.tokens))
        doubtful.update(token.id for token in matching(new.tokens, _depends_on_others))
        if new.floors:
            doubtful.update(token.id for token in matching(new.tokens, _may_stand_out))
        for vision in (earlier, self):
            doubtful.update(vision._swallowers_of_the_party())
        for area in self._areas_changed_since(earlier):
            doubtful.update(tokens_in(new.tokens, area))
        now = {
            token_id for token_id in doubtful if token_id in new.tokens and self.shows(new.tokens[token_id])
        }
        flipped = now ^ (doubtful & shown_then)
        return shown_then ^ flipped if flipped else shown_then

    def _swallowers_of_the_party(self) -> list[str]:
        afflicted = (viewer for viewer in self._party if viewer.conditions)
        return [each for viewer in afflicted for each in self.referee.status(viewer).sources("inside-source")]

    def _areas_changed_since(self, earlier: "PartyVision") -> list[Rect]:
        """Returns rectangles outside which `in_view` answers as it did."""
        if self.referee.map.options.fog == "manual":
            floors = zip(all_floors(earlier.referee.map), all_floors(self.referee.map), strict=True)
            known = [(old.memory.known, new.memory.known) for old, new in floors if old.memory and new.memory]
            return [area for old, new in known if old is not new and (area := extent(old != new))]
        both = {id(view) for view in earlier.views} & {id(view) for view in self.views}
        return [view.creatures.area for view in (*earlier.views, *self.views) if id(view) not in both]

    def missing_ground(self, token_ids: Iterable[str], floor: int = 0) -> list[VisibilityMask]:
        """Returns the ground under each of these creatures that would stand mostly on fog.

        That is one seen through a narrow gap, a large one half round a corner, or a hero on unrevealed
        ground. The ground stops at any wall that runs through the creature's squares.
        """
        map_, found = floor_view(self.referee.map, floor), []
        if map_.options.fog == "off":
            return []
        memory, index = map_.memory or Memory.blank(map_.width, map_.height), self.referee.map_index.on(floor)
        in_view = [view.ground for view in self.views_on(floor)]
        for token_id in sorted(filter(map_.tokens.__contains__, token_ids)):
            footprint = map_.tokens[token_id].footprint
            area = footprint.clip(map_.bounds)
            if area.empty:
                continue
            seen = [explored(memory.known, memory.edges, area)] if map_.options.fog == "manual" else in_view
            if 2 * _cells_within(area, seen) < area.width * area.height * FINE**2:
                work_out = partial(_ground_under, index, footprint)
                found.append(index.revision_caches.lights.get(("underfoot", footprint), work_out))
        return found

    def _is_beyond_senses(self, token: Token) -> bool:
        """Says whether the party sees the ground under a flyer or a climber, but not as far as it is."""
        referee = self.referee
        if not token.elevation or referee.map.options.fog != "sight":
            return False
        return not any(
            not referee.status(viewer).unplaced
            and _is_aware(referee, viewer)
            and not referee.hinders("blind", viewer, token)
            and not referee.in_the_dark(viewer, token)
            and _sight_of(referee, viewer).touches(token.footprint)
            for viewer in self._party
            if viewer.floor == token.floor
        )

    def _is_seen_from_another_floor(self, token: Token) -> bool:
        """Says whether the party sees a flyer or a giant where it would not see a man standing."""
        referee = self.referee
        if not (referee.map.floors and referee.map.options.fog == "sight" and _may_stand_out(token)):
            return False
        return any(
            viewer.floor != token.floor and _is_aware(referee, viewer) and referee.sees(viewer, token)
            for viewer in self._placed_party()
        )

    def _placed_party(self) -> list[Token]:
        party = [token for token in self._party if not self.referee.status(token).unplaced]
        return sorted(party, key=lambda token: (token.at, token.id))

    def _group_views(self, earlier: Sequence[GroupView]) -> list[GroupView]:
        referee, views = self.referee, []
        daylight = referee.map.options.light
        party = self._placed_party()
        for floor in floor_numbers(referee.map):
            on_floor = referee.on(floor)
            looking = [viewer for token in party if (viewer := _viewer(referee, token, floor))]
            for area, viewers in _grouped(looking):
                pools = [] if daylight == "bright" else on_floor.pools_in(area)
                inputs = _Inputs(floor, on_floor.map_index.revision, daylight, viewers, pools)
                unchanged = next((view for view in earlier if view.inputs == inputs), None)
                views.append(unchanged or GroupView(on_floor.map_index, area, inputs))
        return views


def _cells_within(area: Rect, masks: Sequence[VisibilityMask]) -> int:
    """Counts the cells of a small area that are in any of the masks."""
    found = 0
    for x, y in area.squares():
        bits = 0
        for mask in masks:
            if mask.area.holds((x, y)):
                bits |= int(mask.cells.item(y - mask.area.y, x - mask.area.x))
        found += bits.bit_count()
    return found


def _ground_under(map_index: MapIndex, footprint: Rect) -> VisibilityMask:
    ground = light_from(map_index, footprint.centre, footprint.width, both_sides=True)
    return ground.over(footprint.clip(map_index.map.bounds))


def _floor_plan(map_: Map) -> list[tuple[str, int, bool]]:
    return [(floor.id, floor.base, floor.memory is None) for floor in all_floors(map_)]


def _may_stand_out(token: Token) -> bool:
    return bool(token.elevation or token.mount) or token.mode == "fly" or token.span > 1


def _is_of_the_party(token: Token) -> bool:
    return token.side == "party" and not token.hidden


def _is_aloft(token: Token) -> bool:
    return bool(token.elevation) and not token.hidden


def _bears_on_views(token: Token) -> bool:
    return carries_light(token) or _is_aloft(token) or token.mount is not None


def _depends_on_others(token: Token) -> bool:
    """Says whether more than a token itself and the view of its squares may decide if it is shown."""
    return bool(token.conditions or token.mount or token.elevation)


def _can_vanish_by_itself(rules: RuleSet) -> bool:
    """Says whether a condition that nobody puts on, but which follows from a fact, can hide a token."""
    names = [name for name, rule in rules.conditions.items() if rule.follows]
    for name in names:
        rule = rules.conditions[name]
        if rule.gives("unseen") or rule.gives("absent") or rule.gives("inside-source"):
            return True
        names += [implied for implied in rule.implies if implied in rules.conditions and implied not in names]
    return False


def _is_aware(referee: Referee, viewer: Token) -> bool:
    """Says whether a token notices anything. No special sense is of help to one who is out cold."""
    status = referee.status(viewer)
    return not (status.dead or status.having("absent") or (status.having("blind") and not status.can_act))


def _sight_of(referee: Referee, token: Token) -> VisibilityMask:
    return sight_mask(referee.map_index, token, prone=bool(referee.prone(token)))


def _viewer(referee: Referee, token: Token, floor: int) -> _Viewer | None:
    """Returns a token as it looks at one floor, or None if it has no sight of that floor."""
    if token.floor == floor:
        sight, footprint = _sight_of(referee, token), token.footprint
    else:
        sight, footprint = sight_mask_on(referee.map_index, token, bool(referee.prone(token)), floor), None
        if not sight.squares.any():
            return None
    blind, aware = bool(referee.status(token).having("blind")), _is_aware(referee, token)
    unlit_ft = referee.unlit_range_ft(token, blind) if aware else 0
    flyers = matching(referee.map.tokens, _is_aloft) if unlit_ft else ()
    below_flyers = frozenset(
        flyer.footprint
        for flyer in flyers
        if flyer.floor == floor
        and referee.in_range(token, flyer, unlit_ft)
        and not referee.status(flyer).unplaced
        and not referee.hinders("unseen", token, flyer)
    )
    eyes, unlit = aware and not blind, unlit_ft / FEET_PER_SQUARE
    return _Viewer(sight, footprint, eyes, unlit, referee.body(token), below_flyers)


def _sensed(map_index: MapIndex, viewer: _Viewer) -> VisibilityMask:
    area = viewer.sight.area
    in_range = [
        sensed_from(map_index, viewer.body, viewer.unlit, area),
        *map(VisibilityMask.of, viewer.below_flyers),
    ]
    return viewer.sight & _joined(area, in_range)


def _grouped(viewers: list[_Viewer]) -> list[tuple[Rect, list[_Viewer]]]:
    """Returns groups whose rectangles do not overlap, so that a split party costs no more than its parts."""
    groups: list[tuple[Rect, list[_Viewer]]] = []
    for viewer in viewers:
        area, members = viewer.sight.area, [viewer]
        while met := [group for group in groups if group[0].overlaps(area)]:
            groups = [group for group in groups if not group[0].overlaps(area)]
            for other, others in met:
                area, members = area.union(other), others + members
        groups.append((area, members))
    return groups


def _joined(area: Rect, masks: list[VisibilityMask]) -> VisibilityMask:
    squares, cells = np.zeros((area.height, area.width), bool), np.zeros((area.height, area.width), np.uint64)
    for mask in masks:
        if not (both := mask.area.clip(area)).empty:
            part, place = mask.over(both), both.moved(-area.x, -area.y).slices
            squares[place] |= part.squares
            cells[place] |= part.cells
    return VisibilityMask(area, squares, cells)


def _trimmed(mask: VisibilityMask) -> VisibilityMask:
    return VisibilityMask(mask.area, mask.squares & (mask.cells != 0), mask.cells)
