"""What bears on a roll. Each factor remembers its source, so that a ruling can explain itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from masume.core.model.message import Message, Phrase
from masume.core.model.tokens import Token
from masume.core.rules.referee import Referee
from masume.core.rules.ruleset import Occasion, RollEffect
from masume.core.rules.status import InForce

RollKind = Literal["normal", "advantage", "disadvantage"]

_GIVES = {
    "advantage": Phrase("factor.advantage", "Advantage: {who:token} is {condition:term}"),
    "disadvantage": Phrase("factor.disadvantage", "Disadvantage: {who:token} is {condition:term}"),
    "failure": Phrase("factor.failure", "Fails at once: {who:token} is {condition:term}"),
    "critical": Phrase("factor.critical", "A hit is critical: {who:token} is {condition:term}"),
}


@dataclass(frozen=True)
class Factor:
    reason: Message
    gives: Literal["advantage", "disadvantage", "failure", "critical", "bar"] | None = None
    to_roll: int = 0
    to_defence: int = 0
    to_damage: int = 0


@dataclass(frozen=True)
class Odds:
    factors: tuple[Factor, ...] = ()

    def gives(self, what: str) -> bool:
        return any(factor.gives == what for factor in self.factors)

    @property
    def allowed(self) -> bool:
        return not self.gives("bar")

    @property
    def roll(self) -> RollKind:
        """Any advantage and any disadvantage cancel."""
        if self.gives("advantage") == self.gives("disadvantage"):
            return "normal"
        return "advantage" if self.gives("advantage") else "disadvantage"

    @property
    def to_roll(self) -> int:
        return sum(factor.to_roll for factor in self.factors)

    @property
    def to_defence(self) -> int:
        return sum(factor.to_defence for factor in self.factors)

    @property
    def to_damage(self) -> int:
        return sum(factor.to_damage for factor in self.factors)

    @property
    def reasons(self) -> tuple[Message, ...]:
        return tuple(factor.reason for factor in self.factors)


def condition_factors(
    referee: Referee, bearer: Token, occasion: Occasion, kind: str, other: Token | None = None
) -> Iterator[Factor]:
    """`kind` is the kind of attack, or the ability. `other` is the attacker or the target."""

    def holds(tag: str, held: InForce) -> bool:
        status, tokens = referee.status(bearer), referee.map.tokens
        match tag:
            case "near" | "far":
                return other is not None and referee.in_reach(bearer, other) == (tag == "near")
            case "blind":
                return other is None or referee.hinders("blind", bearer, other)
            case "unseen":
                return other is None or referee.hinders("unseen", other, bearer)
            case "sees-other":
                return other is not None and referee.sees(bearer, other)
            case "nimble":
                return status.can_act and not status.halted
            case "source-in-sight":
                # The board cannot see a source that is no token, so the GM's word that it applies stands.
                sources = [tokens[name] for name in held.sources if name in tokens]
                return not sources or any(referee.sees(bearer, source) for source in sources)
        return tag == kind

    for held, effect in referee.status(bearer).effects(RollEffect):
        if occasion in effect.on and all(holds(tag, held) for tag in sorted(effect.when)):
            yield Factor(_GIVES[effect.gives](who=bearer, condition=held.name), effect.gives)
