"""This module works out the conditions in force on a token, implied ones included, and their effects."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

from masume.core.model.abilities import Ability, GrantEffect, LastingEffect
from masume.core.model.effects import (
    BarEffect,
    ImmunityEffect,
    ReminderEffect,
    ResistEffect,
    RollEffect,
    SpeedEffect,
    StatEffect,
    Trait,
    TraitEffect,
)
from masume.core.model.grid import FEET_PER_SQUARE
from masume.core.model.sheet import Condition
from masume.core.model.tokens import Speeds, Token
from masume.core.rules.creature_tags import creature_has
from masume.core.rules.effects import Fact
from masume.core.rules.figures import whole_number, with_figures
from masume.core.rules.ruleset import METRES_PER_SQUARE, RuleSet

EffectT = TypeVar("EffectT", bound=LastingEffect)

_SITUATIONAL = (RollEffect, ResistEffect, ImmunityEffect, ReminderEffect)
"""The tags of these effects are judged at a roll or at damage. Those of the others ask about the bearer."""
_METRES_BESIDE = 5


@dataclass(frozen=True)
class InForce:
    """A condition in force counts once, however many sources apply or imply it."""

    name: str
    level: int = 1
    sources: tuple[str, ...] = ()
    implied_by: str | None = None
    switches: tuple[str, ...] = ()
    name_ja: str = ""
    passive: bool = False
    """It is a trait of the token's sheet, or an aura or a zone, and so no condition to be listed."""
    has_ability_name: bool = False

    @property
    def cause(self) -> str:
        """Returns the condition that was put on, for a reason to name."""
        return self.implied_by or self.name


class NearbyEffects(NamedTuple):
    """An aura or a zone of this name gives a token these effects."""

    name: str
    source: str | None
    effects: tuple[LastingEffect, ...]
    name_ja: str = ""


class StatusInputs(NamedTuple):
    """These are what a token's status depends on beside the token."""

    surprised: bool = False
    mount: Token | None = None
    dead_sources: frozenset[str] = frozenset()
    lapsed: tuple[Condition, ...] = ()
    """Those that their source can no longer keep up, though no step of play has yet taken them off."""
    nearby: tuple[NearbyEffects, ...] = ()


ALONE = StatusInputs()


class Status:
    """A status holds the conditions in force on one token, and answers what follows from them."""

    def __init__(self, token: Token, rules: RuleSet, setting: StatusInputs = ALONE) -> None:
        self.token, self.rules, self.setting = token, rules, setting
        self.conditions: dict[str, InForce] = {}
        for condition in token.conditions:
            if condition not in setting.lapsed:
                self._hold(condition)
        for name, rule in rules.conditions.items():
            if rule.follows and self._is(rule.follows):
                self.conditions.setdefault(name, InForce(name))
        self._add_implied()
        self._effects = [
            (held, effect)
            for held, effects in self._all_effects()
            for effect in effects
            if effect.level <= held.level
            and (isinstance(effect, _SITUATIONAL) or self._applies(held, effect))
        ]
        granted = (effect for held, effect in self.effects(ImmunityEffect) if self._applies(held, effect))
        self.immunities = {name for effect in granted for name in effect.to if not self._is_partial(effect)}
        # An immunity that a condition grants suspends what was there before; it does not end it.
        self._effects = [(held, effect) for held, effect in self._effects if held.name not in self.immunities]

    def _all_effects(self) -> Iterator[tuple[InForce, Iterable[LastingEffect]]]:
        """Effects of one name never stack: of several, the strongest counts."""
        for held in self.conditions.values():
            if held.name in self.rules.conditions:
                yield held, self.rules.conditions[held.name].effects
        found: list[tuple[InForce, tuple[LastingEffect, ...]]] = []
        for ability in self.token.abilities:
            if ability.effects:
                trait = InForce(ability.name, name_ja=ability.name_ja, passive=True)
                found.append((trait, ability.in_unit(self.rules.unit).effects))
        for name, source, effects, name_ja in self.setting.nearby:
            sources = (source,) if source else ()
            found.append((InForce(name, sources=sources, name_ja=name_ja, passive=True), effects))
        for condition in self.token.conditions:
            if condition.effects and condition not in self.setting.lapsed:
                found.append((self.conditions[condition.name], condition.effects))
        strongest: dict[str, tuple[InForce, tuple[LastingEffect, ...]]] = {}
        for held, effects in found:
            effects = tuple(self._with_own_stats(effect) for effect in effects)
            if held.name not in strongest or _strength(effects) >= _strength(strongest[held.name][1]):
                strongest[held.name] = (held, effects)
        yield from strongest.values()

    def _with_own_stats(self, effect: LastingEffect) -> LastingEffect:
        """A stat that the sheet lacks counts as 0. A granted ability is filled in only as it is used."""
        if isinstance(effect, GrantEffect):
            return effect
        return with_figures(effect, self._own_stat)

    def _own_stat(self, key: str) -> int:
        key = key.removeprefix("bearer-")
        return int(self.token.speed_ft.walk) if key == "speed" else self.rules.stat(self.token, key) or 0

    def _applies(self, held: InForce, effect: LastingEffect) -> bool:
        def has(tag: str) -> bool:
            alternatives = tag.split("|")
            return any(each in held.switches or self._has(each) for each in alternatives)

        return all(map(has, effect.when)) and not any(map(has, effect.unless))

    def _has(self, tag: str) -> bool | None:
        return creature_has(self.token, self.conditions, tag)

    def _is_partial(self, immunity: ImmunityEffect) -> bool:
        """Says whether an immunity has exceptions that only the damage itself can tell, such as `magical`."""
        return any(self._has(tag) is None for tag in immunity.unless)

    def _hold(self, condition: Condition) -> None:
        rule, held = self.rules.conditions.get(condition.name), self.conditions.get(condition.name)
        held = None if rule and rule.single else held
        level = min(condition.level + (held.level if held else 0), rule.levels if rule else 1)
        sources = (held.sources if held else ()) + ((condition.source,) if condition.source else ())
        switches = tuple(each for each in condition.switches if not held or each in held.switches)
        self.conditions[condition.name] = InForce(
            condition.name,
            level,
            sources,
            switches=switches,
            name_ja=condition.name_ja,
            has_ability_name=rule is None and condition.has_ability_name,
        )

    def _is(self, fact: Fact) -> bool:
        token = self.token
        match fact:
            case "squeezing":
                return token.squeezing
            case "flying":
                return token.mode == "fly"
            case "mounted":
                return self.setting.mount is not None
            case "surprised":
                return self.setting.surprised
            case "ongoing-poison":
                dosed = any(each.ongoing and each.ongoing.type == "poison" for each in token.conditions)
                return dosed and not {"poison", "poisoned"}.intersection(token.immunities)
        return token.health.hp == 0 or (fact == "no-hp-or-mp" and token.stats.get("mp", 1) <= 0)

    def _add_implied(self) -> None:
        waiting = list(self.conditions.values())
        for held in waiting:
            rule = self.rules.conditions.get(held.name)
            if not rule or (rule.lapses and self.setting.dead_sources.intersection(held.sources)):
                continue
            for name in rule.implies:
                # The unconscious fall prone only if they can.
                if name not in self.conditions and not (
                    name in rule.leaves and name in self.token.immunities
                ):
                    self.conditions[name] = replace(
                        held, name=name, level=1, name_ja="", implied_by=held.cause
                    )
                    waiting.append(self.conditions[name])

    def effects(self, kind: type[EffectT]) -> Iterator[tuple[InForce, EffectT]]:
        return ((held, effect) for held, effect in self._effects if isinstance(effect, kind))

    @cached_property
    def abilities(self) -> tuple[Ability, ...]:
        """Returns the token's own abilities and then the granted ones, in the rule set's unit."""
        granted = (effect.ability for _held, effect in self.effects(GrantEffect))
        return tuple(each.in_unit(self.rules.unit) for each in (*self.token.abilities, *granted))

    def stat(self, key: str) -> int | None:
        """Returns a stat with its lasting effects. One that the sheet lacks stays unknown."""
        own = self.rules.stat(self.token, key)
        return None if own is None else int(self.changed(key, own))

    def changed(self, key: str, value: float) -> float:
        """Returns a value after the effects on the stat of this key."""
        effects = [effect for _held, effect in self.effects(StatEffect) if effect.stat == key]
        floors = (_number(effect.at_least) for effect in effects if effect.at_least is not None)
        return max([value, *floors]) + sum(_number(effect.plus) for effect in effects)

    def sense_ft(self, name: str) -> float:
        return self.changed(name, self.token.senses_ft.get(name, 0))

    def having(self, trait: Trait) -> list[InForce]:
        """Returns the conditions that give it this trait."""
        if not self._effects:
            return []
        return [held for held, effect in self.effects(TraitEffect) if effect.trait == trait]

    def sources(self, trait: Trait) -> list[str]:
        return [source for held in self.having(trait) for source in held.sources]

    def barring(self, *names: str) -> InForce | None:
        """Returns the condition that keeps it from any of these kinds of action, manoeuvres or tags."""
        return next((held for held, effect in self.effects(BarEffect) if set(names) & set(effect.bars)), None)

    def is_paused(self, condition: Condition) -> bool:
        """Says whether one of its conditions neither harms it nor runs out, for now."""
        if stopped := self.having("timeless"):
            return all(held.cause != condition.name for held in stopped)
        return bool(self.immunities & {condition.name, condition.ongoing.type if condition.ongoing else None})

    @property
    def unplaced(self) -> bool:
        """Says whether the token takes up no space on the map."""
        return bool(self.having("absent") or self.having("inside-source"))

    @property
    def flying(self) -> bool:
        return self.token.mode == "fly" or bool(self.having("flies"))

    @property
    def halted(self) -> bool:
        """Says whether something has brought its speed to 0."""
        return self.dead or any(not effect.times for _held, effect in self.effects(SpeedEffect))

    @property
    def dead(self) -> bool:
        return self.token.health.dead or bool(self.having("dead"))

    @property
    def down(self) -> bool:
        """Says whether the token is out of the fight, so that it gets no turn, though it may be alive."""
        return bool(self.having("no-turn"))

    @property
    def can_act(self) -> bool:
        return not self.dead and not self.having("no-actions")

    @property
    def max_hp(self) -> int | None:
        most = self.token.health.max_hp
        if most is None:
            return None
        most = max(0, int(self.changed("max-hp", most)))
        return most // 2 if self.having("half-max-hp") else most

    def hindered(self, squares: float) -> float:
        """Returns what is left of any movement of its own, once its conditions are counted."""
        effects = [effect for _held, effect in self.effects(SpeedEffect)]
        squares = min([squares, *(effect.at_most for effect in effects if effect.at_most is not None)])
        for effect in effects:
            squares *= effect.times
        return 0 if self.dead else squares * 2 // 1 / 2

    @property
    def speeds(self) -> Speeds:
        """Returns its speeds with the effects on them. `speed` changes each one that it has."""
        own = self.token.speed_ft
        if not any(self.effects(StatEffect)):
            return own
        by_mode = {mode: self.changed(mode, getattr(own, mode)) for mode in ("walk", "swim", "climb", "fly")}
        walk, swim, climb, fly = (
            max(0, self.changed("speed", ft)) if ft > 0 else 0 for ft in by_mode.values()
        )
        return replace(own, walk=walk, swim=swim, climb=climb, fly=fly)

    @property
    def _own_squares(self) -> float:
        """Returns its speed in squares, in the mode that it is using."""
        if self.rules.speed_from:
            metres = self.stat("movement")
            if metres is None:
                metres = (self.stat(self.rules.speed_from) or 0) + _METRES_BESIDE
            return max(0.0, metres / METRES_PER_SQUARE + self.changed("speed", 0) / FEET_PER_SQUARE)
        mover = (self.having("rides") and self.setting.mount) or self.token
        speed_ft: float = getattr(mover.speed_ft, mover.mode)
        if mover is self.token:
            speed_ft = getattr(self.speeds, mover.mode)
        if self.having("flies") or mover is not self.token:
            speed_ft = speed_ft or mover.speed_ft.walk
        return speed_ft / FEET_PER_SQUARE

    @property
    def points(self) -> float:
        """Returns the movement points of one move, down to a half; 0 if it has no action to move with."""
        if self.unplaced:
            return 0
        if self.rules.moves_take_actions:
            paying = (kind for each in self.rules.manoeuvres.values() if each.moves for kind in each.spends)
            if not self.can_act or all(self.barring(kind) for kind in paying):
                return 0
        return self.hindered(self._own_squares)


def _number(figure: int | str) -> int:
    """Dice cannot change a stat, so they count as 0."""
    return whole_number(figure, lambda _key: 0) or 0


def _strength(effects: Iterable[LastingEffect]) -> int:
    pluses = (_number(effect.plus) for effect in effects if isinstance(effect, RollEffect | StatEffect))
    amounts = (effect.amount for effect in effects if isinstance(effect, ResistEffect))
    return sum(map(abs, pluses)) + sum(amounts)


def is_down(status: Status) -> bool:
    """A creature is down when it is dead, has no hit points left, or is in a state that gives it no turn."""
    return status.dead or status.down or status.token.health.hp == 0


def is_beaten(status: Status) -> bool:
    """One of the party is never beaten while it lives, since help may come."""
    return status.token.health.dead or (status.token.side != "party" and is_down(status))
