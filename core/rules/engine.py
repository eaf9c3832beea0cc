"""What a rule set decides in code. This base leaves every such ruling to the GM."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from masume.core.model.message import Message
from masume.core.model.sheet import Attack, Damage
from masume.core.model.tokens import Token
from masume.core.rules.factors import Factor, Odds
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import RuleSet

if TYPE_CHECKING:
    from masume.core.rules.play.state import Play
    from masume.core.rules.play.throws import Result


@dataclass(frozen=True)
class Test:
    """A roll to be made. The bonus and the target are the sheet's figures, or None if it has none."""

    __test__ = False

    bonus: int | None
    target: int | None
    odds: Odds
    attack: bool = False

    def as_rolled(self, referee: Referee) -> Test:
        """Without its factors, where the GM has switched those off."""
        return replace(self, odds=Odds()) if "modifiers" in referee.map.options.manual else self


class Engine:
    attack_action: str | None = None
    """The kind of action that an attack spends on the attacker's turn, and out of it."""
    reaction: str | None = None
    cover_abilities: frozenset[str] = frozenset()
    """The saves that cover helps."""

    def defence(self, target: Token, attack: Attack) -> int | None:
        return None

    def attack_factors(
        self, referee: Referee, attacker: Token, target: Token, attack: Attack
    ) -> Iterable[Factor]:
        return ()

    def notation(self, test: Test, faces: int | None) -> str | None:
        """The dice of a test, given how many were really thrown; None if the set has no such roll."""
        return None

    def chance(self, test: Test) -> float | None:
        """That an attack hits; None while a figure is missing."""
        return None

    def initiative(self, referee: Referee, token: Token) -> Test:
        return Test(None, None, Odds())

    def adjust_damage(
        self, referee: Referee, target: Token, amount: int, kind: str
    ) -> tuple[int, list[Message]]:
        return amount, []

    def fall_damage(self, levels: int) -> Damage | None:
        """None where a fall of this height does no harm."""
        return Damage()

    def standing_cost(self, points: float) -> float:
        return 0

    def after_damage(self, play: Play, token: Token, amount: int, critical: bool) -> None:
        """`token` is as it was before the damage."""

    def collapse(self, play: Play, name: str) -> None:
        """It has come to be at 0 hit points."""

    def after_recovery(self, play: Play, name: str) -> None:
        """Its hit points rose from 0."""

    def start_turn(self, play: Play, token: Token) -> None:
        """Whatever the set brings up as a turn starts."""

    def death_save(self, play: Play, token: Token, result: Result) -> None:
        """The answer to a question of the kind `death-save`."""

    def rest(self, play: Play, token: Token, long: bool) -> None:
        """What a rest restores."""


def engine_of(rules: RuleSet) -> Engine:
    return _engine(rules.engine)


@cache
def _engine(name: str | None) -> Engine:
    engine: Engine = import_module(f"masume.core.rules.engines.{name}").ENGINE if name else Engine()
    return engine
