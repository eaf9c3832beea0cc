"""A referee is a map under its rule set: the one object that rulings are asked of."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from typing import Literal

from masume.core.model.edited import matching
from masume.core.model.fight import Area
from masume.core.model.floors import floor_numbers, with_floor
from masume.core.model.fog import Lamp, Pool
from masume.core.model.grid import FEET_PER_SQUARE, Rect
from masume.core.model.layers import Obstacle
from masume.core.model.map import Diagonal, Map, Overrule, in_order
from masume.core.model.sheet import AttackKind, Condition
from masume.core.model.tokens import Token
from masume.core.placement.areas import caught, is_inside, lies_between
from masume.core.placement.distance import Body, apart, body_of, diagonal_for, level_distance, within
from masume.core.placement.floor_views import lamp_on, light_on
from masume.core.placement.heights import BODY_LEVELS, contacts_between, level_under, top_level
from masume.core.placement.line import SightLine
from masume.core.placement.map_index import MapIndex
from masume.core.placement.openings import is_floor_between, line_between
from masume.core.placement.positions import position_of
from masume.core.placement.sight import Sight, sight
from masume.core.placement.travel import Travel, Traveller
from masume.core.placement.visibility_masks import around, has_been_traced, light_mask
from masume.core.placement.wall_index import stops_movement
from masume.core.rules.auras import Auras
from masume.core.rules.lamps import carried_lamp, carries_light, placed_lamps
from masume.core.rules.loading import rules_of
from masume.core.rules.status import ALONE, InForce, Status, StatusInputs


def diagonal_of(map_: Map) -> Diagonal:
    return map_.options.diagonal or rules_of(map_).diagonal


def _has_conditions(token: Token) -> bool:
    return bool(token.conditions)


def _may_yield(token: Token) -> bool:
    """Says whether anything on a token's sheet could keep it from acting, or let it share its square."""
    health = token.health
    return bool(
        token.conditions or token.abilities or health.dead or health.hp == 0 or token.stats.get("mp", 1) <= 0
    )


class Referee:
    """A referee answers for one map, for ever. `at` gives the referee of another, and shares what it can."""

    def __init__(self, map_: Map) -> None:
        self.rules = rules_of(map_)
        self.map_index = MapIndex(map_, diagonal_of(map_), self.rules.tables)
        self._statuses: dict[str, Status] = {}
        """The latest status of each token. Referees share these, and check one before they use it."""
        self._alone: dict[str, Status] = {}
        """The same for the sources of conditions, each taken alone, since two can be each other's source."""
        self._is_on_one_floor = False
        self._auras: Auras | None = None
        self._lit: dict[tuple[int, Rect], bool] = {}
        """One ruling asks many times whether light falls on a footprint of a floor."""
        self.map_index = self.map_index.leaving_out(self._unplaced())

    def __copy__(self) -> "Referee":
        """Play makes a referee for every change, and this is five times as quick as the default."""
        referee = object.__new__(Referee)
        vars(referee).update(vars(self))
        return referee

    @property
    def map(self) -> Map:
        """Returns the whole map or, for a referee from `on`, the view of its floor."""
        return self.map_index.map if self._is_on_one_floor else self.map_index.whole

    @property
    def whole(self) -> Map:
        return self.map_index.whole

    def on(self, floor: int) -> "Referee":
        """Returns a referee for code that draws or edits one floor. Its rulings still know of the others."""
        if not self.whole.floors:
            return self
        referee = copy(self)
        referee.map_index, referee._is_on_one_floor = self.map_index.on(floor), True
        return referee

    def at(self, map_: Map) -> "Referee":
        """Returns the referee of another map. It costs only as much as the two differ."""
        old = self.whole
        if map_ is self.map:
            return self
        if self._is_on_one_floor and map_.view_of == self.map_index.floor:
            return self.at(with_floor(old, map_.view_of, map_)).on(map_.view_of)
        referee = copy(self)
        referee._is_on_one_floor, referee._lit = False, {}
        referee.rules = rules = rules_of(map_)
        referee.map_index = self.map_index.at(map_, map_.options.diagonal or rules.diagonal, rules.tables)
        same_places = (
            map_.tokens is old.tokens and referee.map_index.whole_caches is self.map_index.whole_caches
        )
        if not (same_places and map_.areas is old.areas and rules is self.rules):
            referee._auras = None
        if rules is not self.rules:
            referee._statuses, referee._alone = {}, {}
        same_statuses = (
            rules is self.rules
            and map_.tokens is old.tokens
            and map_.options is old.options
            and map_.fight is old.fight
        )
        if not same_statuses:
            referee.map_index = referee.map_index.leaving_out(referee._unplaced())
        return referee

    def _unplaced(self) -> frozenset[str]:
        afflicted = matching(self.whole.tokens, _has_conditions)
        return frozenset(token.id for token in afflicted if self.status(token).unplaced)

    def status(self, token: Token) -> Status:
        known, setting = self._statuses.get(token.id), self._setting(token)
        if known is None or known.token is not token or known.setting != setting:
            known = self._statuses[token.id] = Status(token, self.rules, setting)
        return known

    def stat(self, token: Token, key: str) -> int | None:
        """Returns one of a token's stats with the lasting effects on it."""
        return self.status(token).stat(key)

    @property
    def auras(self) -> Auras:
        if self._auras is None:
            self._auras = Auras(self.map_index, self.rules)
        return self._auras

    def _setting(self, token: Token) -> StatusInputs:
        nearby = self.auras.around(token)
        surprised = self.rules.surprise == "round" and self.is_surprised(token)
        if not (surprised or token.mount or token.conditions or nearby):
            return ALONE
        tokens = self.whole.tokens
        sources = (tokens.get(condition.source) for condition in token.conditions if condition.source)
        return StatusInputs(
            surprised,
            tokens.get(token.mount) if token.mount else None,
            frozenset(source.id for source in sources if source and source.health.dead),
            tuple(filter(self.has_lapsed, token.conditions)),
            nearby,
        )

    def has_lapsed(self, condition: Condition) -> bool:
        """Says whether the state of its source has ended a condition, such as a grab by the stunned."""
        source = self.whole.tokens.get(condition.source) if condition.source else None
        if not (source and (source.conditions or source.health.dead)):
            return False
        rule, manual = self.rules.conditions.get(condition.name), self.whole.options.manual
        holds = self.rules.gives(condition, "held-by-source") and "grapples" not in manual
        ends = (
            rule.ends_with_source
            if rule
            else ("dead",)
            if self.rules.gives(condition, "inside-source")
            else ()
        )
        ends = () if "expiry" in manual else ends
        if not (holds or ends):
            return False
        status = self._alone.get(source.id)
        if status is None or status.token is not source:
            status = self._alone[source.id] = Status(source, self.rules)
        states = {*status.conditions, "dead"} if source.health.dead else set(status.conditions)
        return bool((holds and not status.can_act) or states.intersection(ends))

    def mover(self, token: Token) -> Token:
        """Returns what goes when a token moves: its mount, where the rider does the steering."""
        status = self.status(token)
        mount = status.setting.mount
        return mount if mount and status.having("rides") else token

    def travel(self, token: Token, *, drops: bool = False, spent: float = 0) -> Travel:
        status, tokens, mover = self.status(token), self.whole.tokens, self.mover(token)
        soaring = bool(status.having("flies"))
        feared = filter(None, map(tokens.get, status.sources("shuns-source")))
        shuns = tuple(other for other in feared if not self.status(other).having("absent"))
        if mover is token and status.speeds != token.speed_ft:
            mover = replace(token, speed_ft=status.speeds)
        traveller = Traveller(
            replace(mover, mode="fly") if soaring else mover,
            crawling=bool(status.having("crawls")),
            shuns=shuns,
            prone=frozenset(self.prone(mover, *shuns)),
            yielding=self._yielding(token),
            passes=frozenset(o.id for o in (tokens.values() if soaring else ()) if not self.status(o).flying),
            drops=drops,
            spent=spent,
        )
        return Travel(self.map_index, traveller)

    def _yielding(self, mover: Token) -> frozenset[str]:
        """Return the ids of those whose squares can be shared: the prone, and all who can take no action."""
        if self.status(mover).having("enters-squares"):
            return frozenset(self.whole.tokens)
        order = self.whole.fight.order if self.whole.fight else ()
        surprised = {token_id for slot in order if slot.surprised for token_id in slot.tokens}
        statuses = map(self.status, (*filter(_may_yield, [mover]), *matching(self.whole.tokens, _may_yield)))
        return frozenset(
            surprised
            | {each.token.id for each in statuses if not each.can_act or each.having("shares-square")}
        )

    def is_surprised(self, token: Token) -> bool:
        slot = self.whole.fight.slot_of(token.id) if self.whole.fight else None
        return bool(slot and slot.surprised)

    def overrule(self, viewer: Token, target: Token) -> Overrule | None:
        """Returns the GM's word on cover. It holds where the two stand, not where one might move to."""
        found, tokens = self.whole.overrule(viewer.id, target.id), self.whole.tokens
        return (
            found
            if found and all(position_of(tokens[each.id]) == position_of(each) for each in (viewer, target))
            else None
        )

    def swallower(self, token: Token) -> Token | None:
        return next(
            filter(None, map(self.whole.tokens.get, self.status(token).sources("inside-source"))), None
        )

    def swallowers(self, token: Token) -> list[Token]:
        """Returns what a token is inside, and what that is inside, and so on."""
        found: list[Token] = []
        while (outer := self.swallower(found[-1] if found else token)) and outer not in found:
            found.append(outer)
        return found

    def swallowed_by(self, swallower: Token) -> list[Token]:
        afflicted = (token for token in in_order(self.whole.tokens) if token.conditions)
        return [token for token in afflicted if swallower.id in self.status(token).sources("inside-source")]

    def is_within(self, viewer: Token, target: Token) -> bool:
        """Says whether the viewer is inside the target, or both are inside one creature."""
        outer = self.swallower(viewer) if viewer.conditions else None
        return outer is not None and (outer.id == target.id or outer is self.swallower(target))

    def cut_off(self, viewer: Token, target: Token) -> tuple[Token, InForce] | None:
        """Returns who has the condition that leaves no sight or line of effect from the one to the other."""
        for token in (viewer, target):
            status = self.status(token) if token.conditions else None
            if status and (held := status.having("absent")):
                return token, held[0]
            if status and (held := status.having("inside-source")) and not self.is_within(viewer, target):
                return token, held[0]
        return None

    def perceives(self, viewer: Token, target: Token) -> bool:
        """Says whether the viewer would see the target if nothing stood between them."""
        hindered = self.hinders("blind", viewer, target) or self.hinders("unseen", viewer, target)
        return not (hindered or self.in_the_dark(viewer, target))

    def in_the_dark(self, viewer: Token, target: Token) -> bool:
        """Says whether no light falls on the target, and no sense of the viewer's makes up for that.

        Walls and conditions are another matter. Dim light hides nothing.
        """
        if self._is_obscured(viewer, target):
            return True
        if self.whole.options.light != "dark" or self.whole.fog:
            return False
        range_ft = self.unlit_range_ft(viewer)
        if range_ft and self.in_range(viewer, target, range_ft):
            return False
        floor, footprint = place = target.floor, target.footprint
        if place not in self._lit:
            self._lit[place] = any(
                pool.mask.touches(footprint) for pool in self.on(floor).pools_in(footprint)
            )
        return not self._lit[place]

    def _is_obscured(self, viewer: Token, target: Token) -> bool:
        """Says whether a zone such as fog is in the way, and the viewer needs its eyes."""
        index = self.map_index
        in_the_way = any(
            is_inside(index, zone, viewer)
            or is_inside(index, zone, target)
            or lies_between(index, zone, viewer, target)
            for zone in self.whole.areas.values()
            if zone.obscured and zone.stays
        )
        if not in_the_way or viewer.id == target.id:
            return False
        range_ft = self.unlit_range_ft(viewer, blind=True)
        return not (range_ft and self.in_range(viewer, target, range_ft))

    def unlit_range_ft(self, viewer: Token, blind: bool = False) -> float:
        """Returns how far a token senses without light or, if it is `blind`, without eyes."""
        if blind:
            senses = [name for name, sense in self.rules.senses.items() if "blind" in sense.pierces]
        else:
            senses = [name for name, sense in self.rules.senses.items() if sense.in_darkness]
        return max(map(self.status(viewer).sense_ft, senses), default=0)

    def pools_in(self, area: Rect) -> list[Pool]:
        """Returns each lamp that may shine on a rectangle of its floor, with all that it lights there."""
        pools = [Pool(lamp, light_mask(self.map_index, lamp)) for lamp in self._lamps_near(area)]
        return [*pools, *self._pools_from_other_floors(area)]

    def drawn_pools_in(self, area: Rect) -> list[Pool]:
        """Returns the same pools as they are drawn, with the face of the rock that they light."""
        pools = [
            Pool(lamp, light_mask(self.map_index, lamp, with_rock=True)) for lamp in self._lamps_near(area)
        ]
        return [*pools, *self._pools_from_other_floors(area)]

    def drawn_pools_so_far(self, area: Rect, most_new: int) -> tuple[list[Pool], bool]:
        """Returns the drawn pools, tracing at most so many new lamps, and says whether that is all."""
        index, lamps, pools = self.map_index, self._lamps_near(area), []
        for lamp in lamps:
            is_new = not has_been_traced(index, lamp)
            if most_new or not is_new:
                pools.append(Pool(lamp, light_mask(index, lamp, with_rock=True)))
                most_new -= is_new
        return [*pools, *self._pools_from_other_floors(area)], len(pools) == len(lamps)

    def _pools_from_other_floors(self, area: Rect) -> Iterator[Pool]:
        index = self.map_index
        if not (stack := index.stack):
            return
        for floor in floor_numbers(self.whole):
            for own, level in self._hung_lamps(index.on(floor), area) if floor != index.floor else ():
                lamp = lamp_on(stack, own, floor, index.floor)
                is_near = lamp.dim > 0 and around(lamp.at, lamp.dim).overlaps(area)
                if is_near and not (mask := light_on(index, stack, lamp, floor, level)).area.empty:
                    yield Pool(lamp, mask)

    def _lamps_near(self, area: Rect) -> list[Lamp]:
        carried = [lamp for lamp, _bearer in self._carried_lamps(self.map_index, area)]
        return sorted(self._placed_lamps(self.map_index, area) + carried)

    def _hung_lamps(self, index: MapIndex, area: Rect) -> list[tuple[Lamp, int]]:
        """Returns a floor's lamps near an area, each with the level from which it shines on the others."""
        placed = [
            (lamp, level_under(index, around(lamp.at, 0)) + BODY_LEVELS["medium"])
            for lamp in self._placed_lamps(index, area)
        ]
        carried = [
            (lamp, top_level(index, bearer, False)) for lamp, bearer in self._carried_lamps(index, area)
        ]
        return sorted(placed + carried)

    def _placed_lamps(self, index: MapIndex, area: Rect) -> list[Lamp]:
        return placed_lamps(index.map.lights, self.whole.options.light == "bright", area)

    def _carried_lamps(self, index: MapIndex, area: Rect) -> Iterator[tuple[Lamp, Token]]:
        for token in matching(index.map.tokens, carries_light):
            if token.light and not self.status(token).unplaced:
                lamp = carried_lamp(token, token.light)
                if lamp.dim > 0 and around(lamp.at, lamp.dim).overlaps(area):
                    yield lamp, token

    def sees(self, viewer: Token, target: Token) -> bool:
        """Says whether the viewer sees the target, once conditions and the GM's word are counted."""
        if self.cut_off(viewer, target) or not self.perceives(viewer, target):
            return False
        if self.is_within(viewer, target):
            return True
        if overrule := self.overrule(viewer, target):
            return overrule.cover != "total"
        return self.sight(viewer, target, "melee").visible

    def hinders(self, trait: Literal["blind", "unseen"], viewer: Token, target: Token) -> bool:
        """Says whether the viewer is blind, or the target unseen, and no special sense makes up for it."""
        if not self.status(viewer if trait == "blind" else target).having(trait):
            return False
        if trait == "unseen" and self.status(viewer).having("sees-unseen"):
            return False
        senses = (name for name, sense in self.rules.senses.items() if trait in sense.pierces)
        reach_ft = max(map(self.status(viewer).sense_ft, senses), default=0)
        return not (reach_ft and self.in_range(viewer, target, reach_ft))

    def prone(self, *tokens: Token) -> set[str]:
        return {token.id for token in tokens if token.conditions and self.status(token).having("lies")}

    def sight(self, viewer: Token, target: Token, attack: AttackKind = "ranged") -> Sight:
        prone = self.prone(viewer, target)
        return sight(
            self.map_index, self._as_it_would_be(viewer), self._as_it_would_be(target), attack, prone
        )

    def _as_it_would_be(self, token: Token) -> Token:
        """Returns the token, dismounted if it is asked about elsewhere and does not steer its mount."""
        if not token.mount:
            return token
        if (
            position_of(self.whole.tokens.get(token.id, token)) != position_of(token)
            and self.mover(token) is token
        ):
            return replace(token, mount=None)
        return token

    def body(self, token: Token) -> Body:
        """Return the space that it is measured from and to. A rider has its mount's footprint."""
        return body_of(self.map_index, self._as_it_would_be(token), self.prone(token))

    def apart(self, one: Token, other: Token) -> float:
        """Return the distance in squares, height included."""
        return apart(self.body(one), self.body(other), self.map_index.diagonal)

    def in_range(self, one: Token, other: Token, range_ft: float) -> bool:
        """Say whether the two are within the range of a sense or the like. Walls play no part."""
        squares = range_ft / FEET_PER_SQUARE
        return (
            apart(self.body(one), self.body(other), diagonal_for(squares, self.map_index.diagonal)) <= squares
        )

    def in_reach(self, one: Token, other: Token, reach_ft: float = FEET_PER_SQUARE) -> bool:
        if self.cut_off(one, other):
            return False
        if self.is_within(one, other):
            return True
        # Most pairs are far apart, and then their heights need not be looked up.
        level_ft = level_distance(one.footprint, other.footprint, "1") * FEET_PER_SQUARE
        if level_ft > reach_ft and not (one.mount or other.mount):
            return False
        return within(self.body(one), self.body(other), reach_ft) and not self.is_floor_between(one, other)

    def is_floor_between(self, one: Token, other: Token) -> bool:
        return is_floor_between(self.map_index, self._as_it_would_be(one), self._as_it_would_be(other))

    def is_walled_off(self, one: Token, other: Token) -> bool:
        """Say whether rock, a floor, or a wall that stops movement, lies on the straight way between them."""
        line, index = SightLine(one.footprint.centre, other.footprint.centre), self.map_index.on(one.floor)
        if across := line_between(index, one, other):
            if across.closed_floor():
                return True
            contacts, squares = across.wall_contacts(stops_movement), across.obstacle_contacts()
        else:
            contacts = line.wall_contacts(index.walls.touching(line.start, line.end), stops_movement)
            squares = contacts_between(index.map.terrain, line, None, one.footprint, other.footprint)
        return bool(line.block(contacts + [each for each, value in squares if value == Obstacle.IMPASSABLE]))

    def caught(self, area: Area) -> list[tuple[Token, Sight]]:
        """Return the living creatures in an area, each with its cover from the point of origin."""
        found = caught(self.map_index, area, self.prone(*matching(self.whole.tokens, _has_conditions)))
        return [each for each in found if not (self.status(each[0]).unplaced or each[0].health.dead)]

    def foes(self, token: Token) -> list[Token]:
        """Returns the hostiles that are able to act."""
        hostile = {
            token_id: other for token_id, other in self.whole.tokens.items() if other.is_hostile_to(token)
        }
        return [other for other in in_order(hostile) if self.status(other).can_act]
