"""The players' copy is a map of its own, which holds nothing that they may not know.

Whatever is shown to players is drawn from it, and their routes are found on it.
"""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import is_
from typing import Any, Generic, TypeVar

import numpy as np

from masume.core.i18n import pgettext
from masume.core.model.abilities import LastingEffect
from masume.core.model.cells import VisibilityMask
from masume.core.model.edited import changed_ids, edited, matching, tracked
from masume.core.model.effects import SpeedEffect, StatEffect
from masume.core.model.features import Feature, Light
from masume.core.model.fight import PHASE_MOMENTS, Area, Fight, InitiativeSlot, Phase
from masume.core.model.floors import as_floor, base_of, floor_view
from masume.core.model.fog import Fog, Pool, ShownRoof, explored
from masume.core.model.grid import UNIT, Rect, square_at
from masume.core.model.ink import InkStroke
from masume.core.model.laid_rules import LaidRules, laid_rules
from masume.core.model.layers import LAYERS, Mask
from masume.core.model.map import Map, Memory, Options, in_order, own_materials_in_use, pictures_in_use
from masume.core.model.map_parts import MAP_PARTS
from masume.core.model.prop_lights import light_of
from masume.core.model.shapes import Shape
from masume.core.model.sheet import Condition, Health, Spent
from masume.core.model.tokens import LastSeen, Speeds, Token, is_counted_id
from masume.core.model.walls import Wall
from masume.core.placement.visibility_masks import with_lit_rock
from masume.core.rules.engagements import ALONE
from masume.core.rules.referee import Referee
from masume.core.rules.secret_conditions import is_secret
from masume.core.rules.status import Status
from masume.core.vision.explored import public_feature, reveal, with_ground_explored
from masume.core.vision.explored_shapes import ExploredShapes
from masume.core.vision.party_vision import GroupView
from masume.core.vision.players_log import PublicRolls
from masume.core.vision.seen_floors import seen_floors, shown_floor, token_on_seen_floor, with_known_links
from masume.core.vision.seen_roofs import is_overhead, public_roofs, roofs_over, shown_roofs
from masume.core.vision.seen_shapes import public_shape
from masume.core.vision.seen_walls import public_walls
from masume.core.vision.sightings import Vision, vision_of

_Item = TypeVar("_Item", Wall, Feature, Shape)
_LARGE_PARTS = ("painted", "walls", "features", "shapes")
"""These stay the same objects for as long as they do not change, and would be slow to compare."""


class _PublicItems(Generic[_Item]):
    """This class follows one collection. `public` gives what the players may know of an item, if anything."""

    def __init__(self, public: Callable[[_Item], Sequence[_Item]]) -> None:
        self._public: Callable[[_Item], Sequence[_Item]] = public
        self._true: Mapping[str, _Item] = {}
        self._shown: Mapping[str, _Item] = tracked({})
        self._sources: Counter[str] = Counter()
        """How many true items give each shown one."""

    def of(self, true: Mapping[str, _Item]) -> Mapping[str, _Item]:
        if changed := changed_ids(self._true, true):
            old, new = (
                [each for key in changed if key in side for each in self._public(side[key])]
                for side in (self._true, true)
            )
            self._sources.subtract(each.id for each in old)
            self._sources.update(each.id for each in new)
            gone = [each.id for each in old if not self._sources[each.id]]
            self._shown = edited(self._shown, {each.id: each for each in new}, gone)
        self._true = true
        return self._shown


class PlayersCopy:
    """This class makes the copies of one map. Each shares what it can with the last, so that caches hold."""

    def __init__(self) -> None:
        self._floors: dict[str, _PublicFloor] = {}
        self._rolls, self._tokens = PublicRolls(), _PublicTokens()
        self._last: Map | None = None

    def of(self, referee: Referee) -> Map:
        """Returns the players' copy of a map that is not in a document."""
        return self.of_vision(vision_of(referee))

    def of_vision(self, vision: Vision) -> Map:
        """Builds the copy from what may be shown, never by taking secrets out, so a new field is a secret."""
        referee, map_, shown = vision.referee, vision.map, vision.shown
        seen = seen_floors(map_)
        copy = replace(
            self._seen_floors(vision, seen),
            rules=map_.rules,
            house_rules=map_.house_rules,
            options=_public_options(map_.options),
        )
        tokens, (fight, early) = self._tokens.of(referee, shown), public_fight(referee, shown)
        tokens |= {token_id: replace(tokens[token_id], spent=Spent()) for token_id in early}
        if map_.floors:
            tokens = {key: token_on_seen_floor(map_, seen, token) for key, token in tokens.items()}
        copy = replace(copy, tokens=tokens, fight=fight, log=self._rolls.of(map_, tokens))
        copy = copy.put(
            *(map_.pictures[key] for key in sorted(pictures_in_use(copy)) if key in map_.pictures)
        )
        copy = copy.put(*_public_areas(vision, seen), *_public_ink(map_, seen))
        self._last = _sharing_parts(self._last, copy) if self._last else copy
        return self._last

    def fog_of(self, vision: Vision, number: int) -> Fog | None:
        """Returns the fog that the copy has on a floor that the party has seen, without making the rest."""
        floor_id = floor_view(vision.map, number).floor_id
        self._floors[floor_id] = self._floors.get(floor_id) or _PublicFloor()
        return self._floors[floor_id].fog_of(vision, number)

    def _seen_floors(self, vision: Vision, seen: tuple[int, ...]) -> Map:
        """Returns the ground of these floors. They have no names, and count from the first of them."""
        map_ = vision.map
        ids = [floor_view(map_, number).floor_id for number in seen]
        self._floors = {key: self._floors.get(key) or _PublicFloor() for key in ids}
        views = [self._floors[key].of(vision, number) for key, number in zip(ids, seen, strict=True)]
        if len(views) == 1:
            return views[0]
        views = with_known_links(map_, seen, views)
        floors = (
            as_floor(view, f"floor-{index}", "", base_of(map_, seen[index]) - base_of(map_, seen[0]))
            for index, view in enumerate(views[1:], 1)
        )
        grounds = {key: ground for view in views for key, ground in view.grounds.items()}
        return replace(views[0], floors=tuple(floors), grounds=grounds)


def _sharing_parts(earlier: Map, copy: Map) -> Map:
    """Returns a copy with the very parts of an earlier one that are equal, or that one if all are."""
    shared: dict[str, Any] = {}
    for name in MAP_PARTS:
        old, new = getattr(earlier, name), getattr(copy, name)
        if old is new or (name not in _LARGE_PARTS and old == new):
            shared[name] = old
    return earlier if len(shared) == len(MAP_PARTS) else replace(copy, **shared)


class _PublicFloor:
    """This class follows one floor, and gives its ground as the players know it."""

    def __init__(self) -> None:
        self._walls = _PublicItems(public_walls)
        self._features = _PublicItems[Feature](lambda each: () if each.gm_only else (public_feature(each),))
        self._shapes = _PublicItems[Shape](
            lambda each: () if each.kind == "wall" or each.overhead else (public_shape(each),)
        )
        self._explored_shapes = ExploredShapes()
        self._laid: LaidRules | None = None
        self._rules: tuple[Sequence[object], LaidRules] | None = None
        self._revealed_from: Sequence[object] = ()
        self._revealed: Memory | None = None
        self._everywhere: Mask = np.ones((0, 0), bool)
        self._latest_fog: tuple[Vision, Fog | None] | None = None

    def of(self, vision: Vision, number: int) -> Map:
        map_, fog = self._as_known(vision, number), self.fog_of(vision, number)
        copy = replace(self._ground(map_), background=map_.background, fog=fog)
        return replace(copy, lights=_public_lights(map_, copy), roofs=_public_roofs(vision, number, copy))

    def fog_of(self, vision: Vision, number: int) -> Fog | None:
        """Returns the copy's fog. The GM's window waits for this, so it reads none of the drawing."""
        earlier = self._latest_fog
        if earlier and earlier[0] is vision:
            return earlier[1]
        referee, underfoot = vision.referee.on(number), vision.party.missing_ground(vision.shown, number)
        map_, memory = referee.map, None
        if map_.options.fog != "off":
            memory = with_ground_explored(map_.memory or Memory.blank(map_.width, map_.height), underfoot)
        fog = self._fog(referee, memory, vision.party.views_on(number), underfoot)
        self._latest_fog = vision, earlier[1] if earlier and earlier[1] == fog else fog
        return self._latest_fog[1]

    def _as_known(self, vision: Vision, number: int) -> Map:
        """Returns the true floor with the memory that the copy is made from."""
        referee = vision.referee.on(number)
        # Only the copy holds this ground, so that a hero leaves no trail through fog that the GM controls.
        underfoot = vision.party.missing_ground(vision.shown, number)
        map_ = referee.map
        if underfoot or (map_.options.fog != "off" and not map_.memory):
            return replace(map_, memory=self._memory_with(referee, underfoot))
        return map_

    def _memory_with(self, referee: Referee, underfoot: list[VisibilityMask]) -> Memory | None:
        """Returns the memory with this ground revealed. It is the same object until any of that changes."""
        map_ = referee.map
        inputs = [map_.memory, map_.painted, map_.walls, map_.features, map_.shapes, *underfoot]
        if len(inputs) != len(self._revealed_from) or not all(map(is_, inputs, self._revealed_from)):
            self._revealed_from, self._revealed = inputs, reveal(referee, *underfoot).memory
        return self._revealed

    def _ground(self, map_: Map) -> Map:
        """Returns the drawing as the players know it. Its rules follow from that, and from nothing unseen."""
        known = map_.memory if map_.options.fog != "off" else None
        ground = Map(
            known.terrain if known else map_.painted,
            walls=known.walls if known else self._walls.of(map_.walls),
            features=self._features.of((known or map_).features),
            shapes=self._shapes.of((known or map_).shapes),
            grounds=map_.grounds,
        )
        slugs = {material.slug for material in own_materials_in_use(ground)}
        grounds = {
            key: replace(each, name="", extra={}) for key, each in map_.grounds.items() if key in slugs
        }
        ground = replace(ground, grounds=grounds)
        self._laid = laid_rules(ground, self._laid)
        if not (known and ground.shapes):
            return replace(ground, laid=self._laid)
        ground = replace(
            ground, shapes=self._explored_shapes.of(ground.shapes, known.known | (known.edges != 0))
        )
        return replace(ground, laid=self._explored_rules(self._laid, ground, known.known))

    def _explored_rules(self, remembered: LaidRules, ground: Map, known: Mask) -> LaidRules:
        """Returns the true rules of explored squares, which no guessed shape would give, and of no others."""
        inputs, earlier = (remembered, ground.shapes, known), self._rules
        if earlier and all(map(is_, inputs, earlier[0])):
            return earlier[1]
        terrain = (
            earlier[1].terrain if earlier and earlier[1].terrain.bounds == ground.bounds else ground.painted
        )
        for layer in LAYERS:
            grid = np.where(known, remembered.terrain[layer], ground.painted[layer])
            if not np.array_equal(grid, terrain[layer]):
                terrain = terrain.with_layer(layer, grid)
        self._rules = inputs, replace(remembered, shapes=ground.shapes, terrain=terrain)
        return self._rules[1]

    def _fog(
        self, referee: Referee, memory: Memory | None, seen: list[GroupView], underfoot: list[VisibilityMask]
    ) -> Fog | None:
        """Returns the copy's fog. Darkness hides things only where sight lifts the fog; else it is a mood."""
        map_ = referee.map
        mode, light = map_.options.fog, map_.options.light
        if mode == "sight" and memory:
            return Fog(
                memory.known,
                (*(view.ground for view in seen), *underfoot),
                memory.edges,
                light,
                tuple(pool for view in seen for pool in view.pools),
                tuple(view.grey for view in seen if view.grey),
            )
        if mode == "manual" and memory:
            known, edges = memory.known, memory.edges
        elif light == "bright":
            return None
        else:
            if self._everywhere.shape != (map_.height, map_.width):
                self._everywhere = np.broadcast_to(True, (map_.height, map_.width))
            known, edges = self._everywhere, None
        pools = []
        for lamp, mask in [] if light == "bright" else referee.pools_in(map_.bounds):
            revealed = explored(known, edges, mask.area)
            if (falling := mask & revealed).cells.any():
                pools.append(Pool(lamp, with_lit_rock(referee.map_index, falling, revealed)))
        return Fog(known, None, edges, light, tuple(pools))


def _public_roofs(vision: Vision, number: int, copy: Map) -> tuple[ShownRoof, ...]:
    """Returns the roofs over one floor. They lift over what is in view, or over what the GM has revealed."""
    map_, fog = vision.map, copy.fog
    memory = floor_view(map_, number).memory
    if map_.options.fog == "off":
        roofs: Sequence[Shape] = public_roofs(roofs_over(map_, number))
    else:
        roofs = matching(memory.shapes, is_overhead) if memory else ()
    if not roofs:
        return ()
    if map_.options.fog == "off" or not fog:
        in_view: Sequence[VisibilityMask] = vision.party.sight_lines_on(number)
    else:
        in_view = [explored(fog.known, fog.edges, map_.bounds)] if fog.views is None else fog.views
    party = [map_.tokens[key] for key in vision.shown if map_.tokens[key].side == "party"]
    return shown_roofs(roofs, party, in_view, None if map_.options.fog == "off" else memory)


def _public_lights(map_: Map, copy: Map) -> dict[str, Light]:
    """Returns the lights of the props that the players know, and the placed ones that they see."""

    def is_seen(light: Light) -> bool:
        fog, square = copy.fog, square_at(light.at)
        if fog and fog.views is not None:
            return any(mask.touches(Rect(*square, 1, 1)) for mask in fog.views)
        return not fog or (map_.bounds.holds(square) and bool(fog.known[square[::-1]]))

    placed = filter(is_seen, matching(map_.lights, _is_placed_and_on))
    own = [light for prop in matching(copy.features, _gives_light) if (light := light_of(prop))]
    return {light.id: replace(light, extra={}) if light.extra else light for light in (*placed, *own)}


def _is_placed_and_on(light: Light) -> bool:
    return light.on and not light.owner


def _gives_light(feature: Feature) -> bool:
    return feature.light is not None


def _public_options(options: Options) -> Options:
    """Returns all but the seed, which would foretell the dice, and the fog, which has done its work."""
    return replace(options, seed=None, fog="off", extra={})


def _public_areas(vision: Vision, seen: tuple[int, ...]) -> Iterator[Area]:
    map_, shown, in_view = vision.map, vision.shown, vision.party.in_view
    for area in map_.areas.values():
        origin = Rect(area.origin[0] // UNIT, area.origin[1] // UNIT, 1, 1).kept_within(map_.bounds)
        anchors = {area.source, area.follows} - {None}
        if area.secret or not (area.floor in seen or area.follows):
            continue
        if anchors <= shown and (anchors or in_view(Rect(*origin, 1, 1), area.floor)):
            yield Area(
                area.id,
                area.shape,
                area.origin,
                area.size,
                area.angle,
                area.width,
                area.source,
                stays=area.stays,
                follows=area.follows,
                difficult=area.difficult,
                obscured=area.obscured,
                level=area.level,
                floor=seen.index(shown_floor(map_, seen, area.floor)),
            )


def _public_ink(map_: Map, seen: tuple[int, ...]) -> Iterator[InkStroke]:
    """Yields the ink on the floors that they have seen, with ids that count no stroke elsewhere."""
    strokes = (stroke for stroke in in_order(map_.ink) if stroke.floor in seen)
    for number, stroke in enumerate(strokes, 1):
        yield InkStroke(f"i{number}", stroke.spots, stroke.colour, seen.index(stroke.floor))


_SPEEDS = ("speed", "walk", "swim", "climb", "fly")
ROUGH_STEPS = 4
"""Rough hit points are quarters, rounded up: `hp` of this `max_hp`."""


def shows_moves(token: Token) -> bool:
    """Says whether the players may see a token's range and its routes."""
    return token.side != "enemy"


class _PublicTokens:
    """This class follows the tokens that are shown. One that has not changed stays the same object."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[object, Token]] = {}

    def of(self, referee: Referee, shown: Collection[str]) -> dict[str, Token]:
        map_, earlier, self._known = referee.map, self._known, {}
        # What the GM called an engagement may be a secret, so it is named after its first member.
        engagements = {"": "", ALONE: ALONE}
        for token in (map_.tokens[token_id] for token_id in sorted(shown)):
            engagement, status = (
                engagements.setdefault(token.engagement, f"e:{token.id}"),
                referee.status(token),
            )
            names_others = token.mount or token.conditions
            inputs = (
                status,
                map_.options,
                engagement,
                public_name(token, map_.options),
                names_others and shown,
            )
            known = earlier.get(token.id)
            if known is None or known[0] != inputs:
                known = inputs, _with_what_follows(_public_token(referee, token, shown, engagement), status)
            self._known[token.id] = known
        return {token_id: public for token_id, (_inputs, public) in self._known.items()}


def _with_what_follows(public: Token, true: Status) -> Token:
    """Spells out each condition that follows from something withheld, as being down does from hit points."""
    rules = true.rules.conditions
    following = [name for name in true.conditions if name in rules and rules[name].follows]
    if not following:
        return public
    plain = Status(public, true.rules, true.setting).conditions
    return replace(
        public, conditions=(*public.conditions, *(Condition(n) for n in following if n not in plain))
    )


def _public_token(referee: Referee, token: Token, shown: Collection[str], engagement: str) -> Token:
    options = referee.map.options
    return Token(
        token.id,
        token.at,
        public_name(token, options),
        token.size,
        token.side,
        number=token.number,
        speed_ft=token.speed_ft if shows_moves(token) else Speeds(),
        spent=_public_spent(token.spent) if shows_moves(token) else Spent(),
        mode=token.mode,
        elevation=token.elevation,
        floor=token.floor,
        vehicle=token.vehicle,
        beneath=token.beneath,
        squeezing=token.squeezing,
        mount=token.mount if token.mount in shown else None,
        facing=token.facing,
        icon=token.icon,
        picture=token.picture,
        miniature=token.miniature,
        health=_public_health(token, options),
        action_value=token.action_value if shows_moves(token) else 0,
        conditions=tuple(
            Condition(
                each.name,
                each.source if each.source in shown else None,
                each.level,
                switches=each.switches,
                shown=each.shown,
                name_ja=each.name_ja,
                effects=effects_on_moves(each) if token.side == "party" else (),
            )
            for each in token.conditions
            if not is_secret(each, referee.rules)
        ),
        engagement=engagement,
    )


def _public_spent(spent: Spent) -> Spent:
    return replace(
        spent, came_from=None, came_from_floor=0, damage_types=(), legendary_left=0, attacks_left=0, spell=""
    )


def effects_on_moves(condition: Condition) -> tuple[LastingEffect, ...]:
    """Returns the effects that a hero's range is drawn by. All other numbers are secret."""
    return tuple(
        effect
        for effect in condition.effects
        if isinstance(effect, SpeedEffect) or (isinstance(effect, StatEffect) and effect.stat in _SPEEDS)
    )


def public_name(token: Token, options: Options) -> str:
    """Returns what the players call a token. A nameless one goes by its id, unless that counts the others."""
    is_named = bool(token.name) or not is_counted_id(token.id)
    if is_named and (token.side == "party" or token.identified or not options.mask_names):
        return token.name
    if token.side == "party":
        return pgettext("masked name", "Hero")
    return pgettext("masked name", "Enemy") if token.side == "enemy" else pgettext("masked name", "Stranger")


def _public_health(token: Token, options: Options) -> Health:
    health = token.health
    if token.side == "party":
        return health
    if options.enemy_hp == "exact":
        return Health(health.hp, health.max_hp, health.temp_hp, health.wounds, health.dead)
    if options.enemy_hp == "rough" and health.fraction is not None:
        return Health(math.ceil(health.fraction * ROUGH_STEPS), ROUGH_STEPS, dead=health.dead)
    return Health(dead=health.dead)


def public_fight(referee: Referee, shown: Collection[str]) -> tuple[Fight | None, tuple[str, ...]]:
    """Returns the turn order as it would be without the creatures that the party has not met in this fight.

    An unmet creature's turn is passed over, so the next one that they know of is active, even if that is
    in the next round. It also returns the ids of the tokens that are thus shown to have begun a turn early.
    """
    fight = referee.map.fight
    order = [slot for each in (fight.order if fight else ()) if (slot := _public_slot(referee, each, shown))]
    if not (fight and order):
        return None, ()
    ambush = fight.ambush and any(_is_surprised(referee, slot) for slot in order)
    public = Fight(tuple(order), fight.round, ambush=ambush)
    if current := fight.current:
        now = _public_slot(referee, current, shown)
        if now and (now.tokens == current.tokens or _takes_turn(referee, now, ambush=False)):
            return replace(public, active=now.id), ()
        rest = () if current.waited else fight.order[fight.order.index(current) + 1 :]
    elif fight.phase and not _party_acts_in(referee, fight.phase):
        # A round that stopped for an enemy's ability would tell that it has one.
        rest = fight.order if fight.phase == "set-up" else ()
    else:
        return public, ()
    later = [slot for each in rest if (slot := _public_slot(referee, each, shown))]
    following = next((slot for slot in later if _takes_turn(referee, slot, fight.ambush)), None)
    waiting = [slot for slot in order if slot.delayed and referee.rules.delay == "wait"]
    if waiting and not following:
        waiter = min(reversed(waiting), key=lambda slot: slot.initiative or 0)
        return _with_active(public, replace(waiter, waited=True)), ()
    if not following:
        order = [
            replace(slot, waited=False, acted=False, surprised=slot.surprised and not fight.ambush)
            for slot in order
        ]
        public = Fight(tuple(order), fight.round if fight.ambush else fight.round + 1)
        following = next((slot for slot in order if _takes_turn(referee, slot, ambush=False)), None)
    if not following:
        return replace(public, round=fight.round), ()
    early = following.tokens if following.delayed or not following.begun else ()
    return _with_active(public, following), early


def _party_acts_in(referee: Referee, phase: Phase) -> bool:
    party = (token for token in referee.map.tokens.values() if token.side == "party")
    triggers = (ability.trigger for token in party for ability in token.abilities)
    return any(trigger and trigger.at == PHASE_MOMENTS[phase] for trigger in triggers)


def _with_active(fight: Fight, slot: InitiativeSlot) -> Fight:
    now = replace(slot, delayed=False, begun=True)
    return replace(fight, order=tuple(now if p.id == now.id else p for p in fight.order), active=now.id)


def _is_surprised(referee: Referee, slot: InitiativeSlot) -> bool:
    statuses = [referee.status(referee.map.tokens[token_id]) for token_id in slot.tokens]
    return slot.surprised or (bool(statuses) and all(status.having("surprised") for status in statuses))


def _takes_turn(referee: Referee, slot: InitiativeSlot, ambush: bool) -> bool:
    statuses = (referee.status(referee.map.tokens[token_id]) for token_id in slot.tokens)
    # Whatever has happened to one that is out of sight, the players expect it to act.
    able = bool(slot.out_of_sight) or any(
        not (s.token.health.dead or s.down or s.having("timeless")) for s in statuses
    )
    return able and not (ambush and _is_surprised(referee, slot))


def _public_slot(referee: Referee, slot: InitiativeSlot, shown: Collection[str]) -> InitiativeSlot | None:
    """Returns a slot with the id of the first token that they know of, since its own id counts the others."""
    map_ = referee.map
    members = [map_.tokens[token_id] for token_id in slot.tokens if token_id in map_.tokens]
    known = [token for token in members if token.id in shown or token.last_seen]
    if not known:
        return None
    tokens = tuple(token.id for token in known if token.id in shown)
    out_of_sight = tuple(
        _as_last_seen(token, token.last_seen, map_.options)
        for token in known
        if token.last_seen and token.id not in shown
    )
    if not tokens:
        slot = InitiativeSlot(slot.id, (), slot.initiative, slot.surprised)
    return replace(slot, id=f"p:{known[0].id}", tokens=tokens, out_of_sight=out_of_sight, extra={})


def _as_last_seen(token: Token, seen: LastSeen, options: Options) -> LastSeen:
    """Returns the row of one that is out of sight. It gets its number even there, when a second appears."""
    number = token.number if token.name == seen.name else seen.number
    name = public_name(replace(token, name=seen.name, side=seen.side), options)
    return LastSeen(name or token.id, number, seen.side)
