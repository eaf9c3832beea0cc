"""Rule sets as data: TOML over a small, closed set of effects."""

import tomllib
from functools import cache
from importlib import resources
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.grid import FEET_PER_SQUARE
from masume.core.model.map import Cover, Diagonal, Map

RULESETS = ("dnd5e", "dnd4e-house", "arianrhod", "kijin")
METRES_PER_SQUARE = 1.5

Trait = Literal[
    "absent",
    "blind",
    "concentrates",
    "crawls",
    "dead",
    "falls",
    "half-max-hp",
    "held-by-source",
    "inside-source",
    "no-actions",
    "resists-all",
    "shares-square",
    "shuns-source",
    "spares-source",
    "unseen",
]
Occasion = Literal["attack", "attacked", "save", "check"]


class _Data(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class _Effect(_Data):
    level: int = 1
    """It applies from this level of the condition."""


class RollEffect(_Effect):
    type: Literal["roll"]
    on: tuple[Occasion, ...]
    gives: Literal["advantage", "disadvantage", "failure", "critical"]
    when: frozenset[str] = frozenset()
    """Tags that must all hold. `core/rules/factors.py` says which there are."""


class SpeedEffect(_Effect):
    type: Literal["speed"]
    times: float


class TraitEffect(_Effect):
    type: Literal["trait"]
    trait: Trait


class ImmunityEffect(_Effect):
    type: Literal["immunity"]
    to: tuple[str, ...]


Effect = RollEffect | SpeedEffect | TraitEffect | ImmunityEffect


class ConditionRule(_Data):
    label: str
    text: str
    icon: str
    implies: tuple[str, ...] = ()
    leaves: tuple[str, ...] = ()
    """Conditions that stay behind when this one ends."""
    follows: Literal["squeezing"] | None = None
    """It is in force exactly while this is true of the token, and is never put on by hand."""
    levels: int = 1
    sourced: bool = False
    """Whether its effects depend on who caused it."""
    effects: tuple[Annotated[Effect, Field(discriminator="type")], ...] = ()


class Manoeuvre(_Data):
    """Something that a kind of action is spent on, beside attacking."""

    label: str
    spends: str
    moves: int = 0
    """How many more moves it gives."""
    safe: bool = False
    """Whether moving then provokes nothing."""
    condition: str | None = None
    """Held until the start of the token's next turn."""


class Sense(_Data):
    label: str
    pierces: frozenset[Trait] = frozenset()
    """Within its range, these traits hide nothing."""


class RuleSet(_Data):
    name: str
    label: str
    unit: Literal["feet", "metres", "squares"]
    diagonal: Diagonal
    dice: Literal["plain", "dnd5e", "arianrhod"]
    engine: str | None = None
    """The module for what data cannot say. A set without one has movement, sight and cover only."""
    cover_defence: dict[Cover, int] = Field(default_factory=dict)
    stats: dict[str, str] = Field(default_factory=dict)
    """The figures on a token's sheet beside its saves: keys of `Token.stats`, and their labels."""
    abilities: dict[str, str] = Field(default_factory=dict)
    """The saves. These too are keys of `Token.stats`."""
    damage_types: dict[str, str] = Field(default_factory=dict)
    senses: dict[str, Sense] = Field(default_factory=dict)
    actions: dict[str, str] = Field(default_factory=dict)
    """The kinds of action that a turn has one of."""
    manoeuvres: dict[str, Manoeuvre] = Field(default_factory=dict)
    conditions: dict[str, ConditionRule] = Field(default_factory=dict)

    @property
    def per_square(self) -> float:
        """How many of its units a square is."""
        return {"feet": FEET_PER_SQUARE, "metres": METRES_PER_SQUARE, "squares": 1}[self.unit]

    def length(self, squares: float) -> str:
        """A distance or a movement cost, in this set's unit."""
        text = {"feet": _("{number} ft"), "metres": _("{number} m"), "squares": _("{number} sq")}[self.unit]
        return text.format(number=f"{squares * self.per_square:g}")

    def length_ft(self, feet: float) -> str:
        return self.length(feet / FEET_PER_SQUARE)

    def condition_with(self, trait: Trait) -> str | None:
        """The first condition that itself gives this trait, so that code need not know its name."""
        for name, rule in self.conditions.items():
            if any(isinstance(effect, TraitEffect) and effect.trait == trait for effect in rule.effects):
                return name
        return None

    def term(self, name: str) -> str:
        """What a condition, an ability, a type of damage or the like is called. Free text stays as it is."""
        for table in (self.conditions, self.manoeuvres, self.senses):
            if name in table:
                return _(table[name].label)
        labels = self.stats | self.abilities | self.damage_types | self.actions
        return _(labels[name]) if name in labels else name


@cache
def load_ruleset(name: str, house_rules: str = "") -> RuleSet:
    if name not in RULESETS:
        text = _("There is no rule set “{name}”. The rule sets are {known}.")
        raise Refusal(text.format(name=name, known=", ".join(RULESETS)))
    text = resources.files("masume.assets").joinpath(f"rules/{name}.toml").read_text("utf-8")
    return RuleSet.model_validate({"name": name, **tomllib.loads(text)})


def rules_of(map_: Map) -> RuleSet:
    return load_ruleset(map_.rules, map_.house_rules)
