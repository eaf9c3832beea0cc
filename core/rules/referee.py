"""A board under a rule set: the one object that rulings are asked of."""

from typing import Literal

from masume.core.model.grid import FEET_PER_SQUARE
from masume.core.model.map import Diagonal, Map, Overrule, in_order
from masume.core.model.sheet import AttackKind
from masume.core.model.tokens import Token
from masume.core.placement.board import Board
from masume.core.placement.sight import Sight, apart, in_reach, sight
from masume.core.placement.travel import Travel, Traveller
from masume.core.placement.view import View, shown, view
from masume.core.rules.ruleset import RuleSet, rules_of
from masume.core.rules.status import Status

SIGHT_RADIUS = 60
"""How far, in squares, the party's sight lifts the fog."""
_MOST_VIEWS = 64


def diagonal_of(map_: Map) -> Diagonal:
    return map_.options.diagonal or rules_of(map_).diagonal


class Referee:
    def __init__(self, map_: Map) -> None:
        self.board = Board(map_, diagonal_of(map_))
        self._statuses: dict[str, Status] = {}
        self._views: dict[tuple[object, ...], View] = {}

    @property
    def map(self) -> Map:
        return self.board.map

    @property
    def rules(self) -> RuleSet:
        return rules_of(self.map)

    def at(self, map_: Map) -> "Referee":
        """Turn to another state of the map. It costs only as much as the two differ."""
        if map_ is not self.map:
            if rules_of(map_) is not self.rules:
                self._statuses = {}
            self.board.update(map_, diagonal_of(map_))
        return self

    def status(self, token: Token) -> Status:
        known = self._statuses.get(token.id)
        if known is None or known.token is not token:
            known = self._statuses[token.id] = Status(token, self.rules)
        return known

    def travel(self, token: Token, *, drops: bool = False, spent: float = 0) -> Travel:
        status, tokens = self.status(token), self.map.tokens
        afflicted = (other for other in (token, *tokens.values()) if other.conditions or other.health.dead)
        traveller = Traveller(
            token,
            crawling=bool(status.having("crawls")),
            shuns=tuple(tokens[name] for name in status.sources("shuns-source") if name in tokens),
            yielding=frozenset(
                other.id
                for other in afflicted
                if other.health.dead or self.status(other).having("shares-square")
            ),
            drops=drops,
            spent=spent,
        )
        return Travel(self.board, traveller)

    def is_surprised(self, token: Token) -> bool:
        place = self.map.fight and self.map.fight.place_of(token.id)
        return bool(place and place.surprised)

    def overrule(self, viewer: Token, target: Token) -> Overrule | None:
        """The GM's word holds where the two stand, and not at a place that one might move to."""
        found, tokens = self.map.overrule(viewer.id, target.id), self.map.tokens
        return found if found and all(tokens[each.id].at == each.at for each in (viewer, target)) else None

    def sees(self, viewer: Token, target: Token) -> bool:
        """Sight, once conditions and the GM's word are counted."""
        if self.hinders("blind", viewer, target) or self.hinders("unseen", viewer, target):
            return False
        if overrule := self.overrule(viewer, target):
            return overrule.cover != "total"
        return self.sight(viewer, target, "melee").visible

    def hinders(self, trait: Literal["blind", "unseen"], viewer: Token, target: Token) -> bool:
        """Whether the viewer is blind, or the target unseen, and no special sense makes up for it."""
        if not self.status(viewer if trait == "blind" else target).having(trait):
            return False
        senses = (name for name, sense in self.rules.senses.items() if trait in sense.pierces)
        reach_ft = max((viewer.senses_ft.get(name, 0) for name in senses), default=0)
        return not reach_ft or self.apart(viewer, target) * FEET_PER_SQUARE > reach_ft

    def prone(self, *tokens: Token) -> set[str]:
        return {token.id for token in tokens if token.conditions and self.status(token).having("crawls")}

    def sight(self, viewer: Token, target: Token, attack: AttackKind = "ranged") -> Sight:
        return sight(self.board, viewer, target, attack, self.prone(viewer, target))

    def apart(self, one: Token, other: Token) -> float:
        return apart(self.board, one, other, self.prone(one, other))

    def in_reach(self, one: Token, other: Token, reach_ft: float = FEET_PER_SQUARE) -> bool:
        return in_reach(self.board, one, other, reach_ft, self.prone(one, other))

    def foes(self, token: Token) -> list[Token]:
        """The hostiles that are able to act."""
        hostile = {name: other for name, other in self.map.tokens.items() if other.is_hostile_to(token)}
        return [other for other in in_order(hostile) if self.status(other).can_act]

    def view_for_drawing(self, token: Token) -> View:
        prone = bool(self.prone(token))
        key = (self.board.revision, token.footprint, token.size, token.elevation, token.beneath, prone)
        if key not in self._views:
            if len(self._views) >= _MOST_VIEWS:
                del self._views[next(iter(self._views))]
            self._views[key] = shown(
                self.board, view(self.board, token.footprint, SIGHT_RADIUS, token, prone)
            )
        return self._views[key]
