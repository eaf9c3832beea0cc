"""This module prices one token's steps: the cached costs, with creatures and conditions laid over them."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from struct import Struct
from typing import Any

import numpy as np

from masume.core.model.fight import Area
from masume.core.model.grid import Rect, Square
from masume.core.model.tokens import SIZES, SPANS, Token
from masume.core.placement.areas import difficult_squares
from masume.core.placement.distance import Body, apart, body_of
from masume.core.placement.ground import Ground, Mover
from masume.core.placement.heights import body_levels, level_under
from masume.core.placement.map_index import MapIndex
from masume.core.placement.steps import (
    DIRECTIONS,
    DOUBLES,
    FREE_DROP_LEVELS,
    TILE,
    StepFlags,
    StepTile,
    climb_price,
    plain_price,
)

TINY_TO_A_SQUARE = 4

Prices = tuple[int, ...]
"""One for each of `DIRECTIONS`."""
_PRICES = Struct("8h")
_read_prices: Callable[[Any, int], Prices] = _PRICES.unpack_from
"""Reads one place's prices from a tile, in a third of the time that indexing it takes."""
_EVERY_WAY = range(len(DIRECTIONS))
_DOUBLES = DOUBLES.value


@dataclass(frozen=True)
class Traveller:
    """A traveller is a token, and what its rule set or the GM says about how it moves."""

    token: Token
    crawling: bool = False
    shuns: tuple[Token, ...] = ()
    """It takes no step toward these."""
    prone: frozenset[str] = frozenset()
    """The ids of those that are prone, among itself and those that it shuns."""
    yielding: frozenset[str] = frozenset()
    """The ids of the tokens, itself included, that may share a square with any other."""
    passes: frozenset[str] = frozenset()
    """The ids of those that neither slow it nor bar its way."""
    squeezing: bool = False
    drops: bool = False
    spent: float = 0
    """The unrounded points that it has moved this turn. Alternating diagonals carry their odd half."""


def mover_of(map_index: MapIndex, traveller: Traveller) -> Mover:
    token = traveller.token
    ridden = any(other.mount == token.id for other in map_index.overlaps(token.span).get(token.at, ()))
    return Mover(
        size=token.size,
        mode=token.mode,
        swims=token.speed_ft.swim > 0,
        climbs=token.speed_ft.climb > 0,
        vehicle=token.vehicle or ridden,
        beneath=token.beneath,
        squeezing=traveller.squeezing,
        crawling=traveller.crawling,
        drops=traveller.drops,
    )


def elevation_on(map_index: MapIndex, flyer: Token, floor: int) -> int:
    """Returns a flyer's elevation on a floor that it flies to: none, unless it was higher than that."""
    rise = map_index.on(floor).base - map_index.on(flyer.floor).base
    if not rise:
        return flyer.elevation
    return max(0, flyer.elevation - rise) if rise > 0 else 0


class Travel:
    """A travel prices one traveller's steps on one floor, in half-points. `on` gives its other floors."""

    def __init__(self, map_index: MapIndex, traveller: Traveller) -> None:
        map_index = map_index.on(traveller.token.floor)
        self.traveller, self.token = traveller, traveller.token
        self.mover = mover_of(map_index, traveller)
        self._shunned = [(other, body_of(map_index, other, traveller.prone)) for other in traveller.shuns]
        self._enter(map_index, 0 if self.mover.mode == "fly" else self.token.elevation)
        self.starts = self._starts()
        self._floors: dict[int, Travel] = {}
        self.carried = round(traveller.spent * 2) % 2 if map_index.diagonal == "alternating" else 0
        """The half-point that earlier moves of this turn have not yet been charged."""

    def _enter(self, map_index: MapIndex, perch: int) -> None:
        self.map_index, self.floor, flying = map_index, map_index.floor, self.mover.mode == "fly"
        self._aloft = elevation_on(map_index, self.token, self.floor) if flying else 0
        self._tiles = map_index.steps.tiles_of(self.mover)
        occupancy = map_index.occupancy(self.mover.span)
        self._overlaps, self._beside_tokens = occupancy.overlaps, occupancy.beside
        self._crowds: dict[Square, tuple[bool, bool]] = {}
        """For a footprint of one square, which meets the same creatures from whichever side it comes."""
        self._distances: dict[tuple[Square, int], list[float]] = {}
        """From a place and an elevation, to each of the shunned."""
        self._difficult = {} if flying else difficult_squares(map_index)
        self._perch = perch
        self._overlaid_anywhere = bool(self._difficult or perch or self.traveller.shuns)

    def on(self, floor: int) -> "Travel":
        """Returns the same traveller's steps on a floor."""
        if floor == self.floor or not self.map_index.stack:
            return self
        if floor not in self._floors:
            other = self._floors[floor] = copy(self)
            other._enter(self.map_index.on(floor), 0)
            other.starts = []
        return self._floors[floor]

    @property
    def is_on_own_floor(self) -> bool:
        return self.floor == self.token.floor or not self.map_index.stack

    def _starts(self) -> list[Square]:
        """Returns where it sets out from: any corner of its footprint, if it starts or stops squeezing."""
        (x, y), growth = self.token.at, self.mover.span - self.token.span
        corners = [(x - dx * growth, y - dy * growth) for dy in (0, 1) for dx in (0, 1)]
        return [at for at in corners if growth < 0 or self.fits(at)] if growth else [(x, y)]

    def onward(self, at: Square, moved: bool) -> "Travel":
        """Returns the same travel, taken up again at `at`. Once it has `moved`, it is off any cliff face."""
        rest = copy(self)
        rest.starts, rest._perch = [at], 0 if moved else self._perch
        return rest

    def footprint(self, at: Square) -> Rect:
        return Rect(*at, self.mover.span, self.mover.span)

    def _tile(self, at: Square) -> StepTile:
        key = (at[0] // TILE, at[1] // TILE)
        return self._tiles.get(key) or self.map_index.steps.tile(self.mover, *key)

    def fits(self, at: Square) -> bool:
        return bool(self._tile(at).fits[at[1] % TILE, at[0] % TILE])

    def level(self, at: Square) -> int:
        """Returns the level of the ground that it stands on."""
        return int(self._tile(at).level.item(at[1] % TILE, at[0] % TILE))

    def feet(self, at: Square) -> int:
        """Returns the level of its feet, counted from floor 0. The ground's height is nothing to a flyer."""
        return self.map_index.base + self.level(at) + self._aloft

    def ground(self, at: Square) -> Ground:
        """Returns what lies under its footprint."""
        cut = Rect(at[0] % TILE + 1, at[1] % TILE + 1, self.mover.span, self.mover.span).slices
        return Ground(*(grid[cut] for grid in self._tile(at).ground))

    def why(self, at: Square, direction: int) -> StepFlags:
        return StepFlags(self._tile(at).why.item(at[1] % TILE, at[0] % TILE, direction))

    def perch(self, at: Square) -> int:
        """Returns how far up a cliff it has already climbed, when it steps from here."""
        return self._perch if at in self.starts else 0

    def rise(self, at: Square, to: Square) -> int:
        return self.level(to) - self.level(at) - self.perch(at)

    def fall(self, rise: int) -> int:
        """Returns the levels that it falls, rather than climbs or drops unhurt, in this change of level."""
        return -rise if self.mover.drops and self.mover.mode != "fly" and rise < -FREE_DROP_LEVELS else 0

    def climb(self, rise: int) -> int:
        return int(climb_price(self.mover, np.array(rise)))

    def ground_allows(self, at: Square, direction: int) -> bool:
        """Says whether the step could be taken if no creature were about."""
        return bool(self._tile(at).cost[at[1] % TILE, at[0] % TILE, direction])

    def prices_from(self, at: Square) -> Prices:
        """Returns the price of the step in each direction, or 0 where it is barred."""
        x, y = at
        tile = self._tiles.get((x // TILE, y // TILE)) or self._tile(at)
        plain: Prices = _read_prices(tile.cost, (y % TILE * TILE + x % TILE) * _PRICES.size)
        directions = _EVERY_WAY if self._overlaid_anywhere else self._beside_tokens.get(at)
        if not directions:
            return plain
        prices, perch, shuns = list(plain), self._perch and self.perch(at), self.traveller.shuns
        for direction in directions:
            if not prices[direction]:
                continue
            dx, dy = DIRECTIONS[direction]
            to = (x + dx, y + dy)
            slowed, barred = self._crowds.get(to) or self._crowd(at, to)
            if barred or (shuns and self.approached(at, to)):
                prices[direction] = 0
                continue
            slowed = slowed or bool(self._difficult and self.hindrance(at, to))
            if slowed and not tile.why.item(y % TILE, x % TILE, direction) & _DOUBLES:
                prices[direction] += plain_price(direction, self.map_index.diagonal)
            if perch:
                rise = self.rise(at, to)
                prices[direction] += self.climb(rise) - self.climb(rise + perch)
        return tuple(prices)

    def _crowd(self, at: Square, to: Square) -> tuple[bool, bool]:
        """Says whether creatures slow a step, and whether they bar it."""
        met = self.met(at, to)
        effect = bool(met), bool(met and self.blocker(met))
        if self.mover.span == 1:
            self._crowds[to] = effect
        return effect

    def _others(self, at: Square) -> list[Token]:
        """Returns the creatures under its footprint, but for itself, its rider and its mount."""
        me = self.token
        return [
            other
            for other in self._overlaps.get(at, ())
            if other.id not in (me.id, me.mount) and other.mount != me.id
        ]

    def met(self, at: Square, to: Square) -> list[Token]:
        """Returns the creatures on the squares that a step newly occupies."""
        others = self.met_on_arrival(to)
        if self.mover.span == 1 or not others:
            return others
        old, new = self.footprint(at), self.footprint(to)
        return [other for other in others if not old.encloses(new.clip(other.footprint))]

    def met_on_arrival(self, at: Square) -> list[Token]:
        """Returns the creatures that it comes down on, or up to, from another floor."""
        if at not in self._overlaps:
            return []
        return [other for other in self._others(at) if other.id not in self.traveller.passes]

    def hindrance_on_arrival(self, at: Square) -> Area | None:
        squares = self.footprint(at).squares() if self._difficult else ()
        return next(filter(None, map(self._difficult.get, squares)), None)

    def hindrance(self, at: Square, to: Square) -> Area | None:
        """Returns the area that makes difficult a square which this step newly occupies."""
        if self.mover.span == 1:
            return self._difficult.get(to)
        inside = (square for square in self.footprint(to).squares() if square in self._difficult)
        return next((self._difficult[s] for s in inside if not self.footprint(at).holds(s)), None)

    def blocker(self, met: list[Token]) -> Token | None:
        """Returns the hostile that bars its square, where the map has that option."""
        if not self.map_index.map.options.hostiles_block:
            return None
        rank = SIZES.index(self.token.size)
        near_in_size = (other for other in met if abs(SIZES.index(other.size) - rank) < 2)
        return next((other for other in near_in_size if other.is_hostile_to(self.token)), None)

    def approached(self, at: Square, to: Square, there: "Travel | None" = None) -> Token | None:
        """Returns the shunned creature that this step would bring nearer. It may end on another floor."""
        if not self._shunned:
            return None
        there = there or self
        old, new = self._from_shunned(at, self._aloft + self.perch(at)), there._from_shunned(to, there._aloft)
        for (other, _body), before, after in zip(self._shunned, old, new, strict=True):
            if after < before:
                return other
        return None

    def _from_shunned(self, at: Square, elevation: int) -> list[float]:
        if (at, elevation) not in self._distances:
            token, footprint = self.token, self.footprint(at)
            feet = self.map_index.base + level_under(self.map_index, footprint, not token.beneath) + elevation
            body = Body(footprint, feet, body_levels(token.size, token.id in self.traveller.prone))
            self._distances[at, elevation] = [
                apart(body, theirs, self.map_index.diagonal) for _other, theirs in self._shunned
            ]
        return self._distances[at, elevation]

    def occupant(self, at: Square) -> Token | None:
        """Returns the creature that keeps it from ending a move here. It may always stay where it is."""
        if at not in self._overlaps or (self.footprint(at) == self.token.footprint and self.is_on_own_floor):
            return None
        return self.crowded_by(at)

    def crowded_by(self, at: Square) -> Token | None:
        """Returns the creature that keeps it from being put here, wherever it is now."""
        yielding = self.traveller.yielding
        if self.token.id in yielding:
            return None
        others = [other for other in self._others(at) if other.id not in yielding]
        all_tiny = all(token.size == "tiny" for token in (self.token, *others))
        return None if not others or (all_tiny and len(others) < TINY_TO_A_SQUARE) else others[0]

    def squeezed(self) -> "Travel | None":
        """Returns the same creature's travel with the next smaller footprint, if it has one."""
        if SPANS[self.token.size] == 1 or self.mover.squeezing:
            return None
        return Travel(self.map_index, replace(self.traveller, squeezing=True))

    def points(self, half_points: int) -> float:
        """Returns a move's total in movement points. Alternating diagonals round it down."""
        return (
            (self.carried + half_points) // 2 if self.map_index.diagonal == "alternating" else half_points / 2
        )
