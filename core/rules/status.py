"""The conditions in force on a token, implied ones included, and the effects that follow."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from masume.core.model.grid import FEET_PER_SQUARE
from masume.core.model.tokens import Token
from masume.core.rules.ruleset import Effect, ImmunityEffect, RuleSet, SpeedEffect, Trait, TraitEffect

EffectT = TypeVar("EffectT", bound=Effect)


@dataclass(frozen=True)
class InForce:
    """One condition counts once, however many sources apply or imply it."""

    name: str
    level: int = 1
    sources: tuple[str, ...] = ()
    implied_by: str | None = None


class Status:
    def __init__(self, token: Token, rules: RuleSet) -> None:
        self.token = token
        self.conditions: dict[str, InForce] = {}
        for condition in token.conditions:
            rule, held = rules.conditions.get(condition.name), self.conditions.get(condition.name)
            level = min(condition.level + (held.level if held else 0), rule.levels if rule else 1)
            sources = (held.sources if held else ()) + ((condition.source,) if condition.source else ())
            self.conditions[condition.name] = InForce(condition.name, level, sources)
        for name, rule in rules.conditions.items():
            if rule.follows and getattr(token, rule.follows):
                self.conditions[name] = InForce(name)
        waiting = list(self.conditions.values())
        for held in waiting:
            for name in rules.conditions[held.name].implies if held.name in rules.conditions else ():
                if name not in self.conditions:
                    self.conditions[name] = replace(held, name=name, level=1, implied_by=held.name)
                    waiting.append(self.conditions[name])
        self._effects = [
            (held, effect)
            for held in self.conditions.values()
            if held.name in rules.conditions
            for effect in rules.conditions[held.name].effects
            if effect.level <= held.level
        ]
        self.immunities = {name for _held, effect in self.effects(ImmunityEffect) for name in effect.to}
        # An immunity that a condition grants suspends what was there before; it does not end it.
        self._effects = [(held, effect) for held, effect in self._effects if held.name not in self.immunities]

    def effects(self, kind: type[EffectT]) -> Iterator[tuple[InForce, EffectT]]:
        return ((held, effect) for held, effect in self._effects if isinstance(effect, kind))

    def having(self, trait: Trait) -> list[InForce]:
        """The conditions that give it this trait."""
        return [held for held, effect in self.effects(TraitEffect) if effect.trait == trait]

    def sources(self, trait: Trait) -> list[str]:
        return [source for held in self.having(trait) for source in held.sources]

    @property
    def halted(self) -> bool:
        """Whether something has brought its speed to 0."""
        return self.dead or any(not effect.times for _held, effect in self.effects(SpeedEffect))

    @property
    def dead(self) -> bool:
        return self.token.health.dead or bool(self.having("dead"))

    @property
    def can_act(self) -> bool:
        return not self.dead and not self.having("no-actions")

    @property
    def max_hp(self) -> int | None:
        most = self.token.health.max_hp
        return most // 2 if most and self.having("half-max-hp") else most

    @property
    def speed_ft(self) -> float:
        """In the mode that it is using."""
        speed: float = 0 if self.dead else getattr(self.token.speed_ft, self.token.mode)
        for _held, effect in self.effects(SpeedEffect):
            speed *= effect.times
        return speed

    @property
    def points(self) -> float:
        """The movement points of one move, rounded down to a half."""
        return self.speed_ft * 2 // FEET_PER_SQUARE / 2
