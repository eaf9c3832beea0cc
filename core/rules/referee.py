"""A board under a rule set: the one object that rulings are asked of."""

from masume.core.model.grid import Rect
from masume.core.model.map import Diagonal, Map
from masume.core.model.tokens import Token
from masume.core.placement.board import Board
from masume.core.placement.sight import sight
from masume.core.placement.travel import Travel, Traveller
from masume.core.placement.view import View, shown, view
from masume.core.rules.ruleset import RuleSet, load_ruleset
from masume.core.rules.status import Status

SIGHT_RADIUS = 60
"""How far, in squares, the party's sight lifts the fog."""
_MOST_VIEWS = 64


def diagonal_of(map_: Map) -> Diagonal:
    return map_.options.diagonal or load_ruleset(map_.rules).diagonal


class Referee:
    def __init__(self, map_: Map) -> None:
        self.board = Board(map_, diagonal_of(map_))
        self._statuses: dict[str, Status] = {}
        self._views: dict[tuple[int, Rect], View] = {}

    @property
    def map(self) -> Map:
        return self.board.map

    @property
    def rules(self) -> RuleSet:
        return load_ruleset(self.map.rules)

    def at(self, map_: Map) -> "Referee":
        """Turn to another state of the map. It costs only as much as the two differ."""
        if map_ is not self.map:
            if map_.rules != self.map.rules:
                self._statuses = {}
            self.board.update(map_, diagonal_of(map_))
        return self

    def status(self, token: Token) -> Status:
        known = self._statuses.get(token.id)
        if known is None or known.token is not token:
            known = self._statuses[token.id] = Status(token, self.rules)
        return known

    def travel(self, token: Token, *, drops: bool = False) -> Travel:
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
        )
        return Travel(self.board, traveller)

    def sees(self, viewer: Token, target: Token) -> bool:
        """Sight, once conditions and the GM's word are counted."""
        if self.status(viewer).having("blind") or self.status(target).having("unseen"):
            return False
        if overrule := self.map.overrule(viewer.id, target.id):
            return overrule.cover != "total"
        return sight(self.board, viewer, target, "melee").visible

    def view_for_drawing(self, footprint: Rect) -> View:
        key = (self.board.revision, footprint)
        if key not in self._views:
            if len(self._views) >= _MOST_VIEWS:
                del self._views[next(iter(self._views))]
            self._views[key] = shown(self.board, view(self.board, footprint, SIGHT_RADIUS))
        return self._views[key]
