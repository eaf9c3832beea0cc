"""These are the parts of a token that a fight reads and changes. A stat that nobody gave is None."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

from masume.core.model.abilities import ATTACK_KINDS as ATTACK_KINDS
from masume.core.model.abilities import AttackKind as AttackKind
from masume.core.model.abilities import EndKind as EndKind
from masume.core.model.abilities import LastingEffect

END_KINDS: tuple[EndKind, ...] = get_args(EndKind)
GENERAL_ENDS: tuple[EndKind, ...] = ("never", "turn-start", "turn-end", "rounds", "encounter")
"""These run out under any rule set, whether or not it offers them."""


@dataclass(frozen=True)
class Damage:
    """This is one part of an attack's or a condition's damage."""

    dice: str = ""
    """Dice notation or a plain number. Empty where the table will say how much."""
    type: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Attack:
    """An attack is a weapon or a power on a token's sheet."""

    name: str = ""
    kind: AttackKind = "melee"
    bonus: int | None = None
    damage: tuple[Damage, ...] = ()
    reach_ft: float | None = None
    """None is the token's own reach."""
    range_ft: float | None = None
    long_range_ft: float | None = None
    defence: str = ""
    """Which of the rule set's defences it goes against. Empty is the first."""
    dice: int = 0
    """Added to the dice of its roll."""
    cost: int = 0
    """In the points that the rule set's skills cost."""
    weight: float = 0
    tags: tuple[str, ...] = ()
    """Of those that the rule set lists."""
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Skill:
    """A skill is a named roll, or an ability that needs none."""

    name: str = ""
    timing: str = ""
    """The kind of action that it takes, or one of the rule set's other timings."""
    ability: str = ""
    """What it checks. Empty where nothing is rolled."""
    bonus: int = 0
    dice: int = 0
    cost: int = 0
    tags: tuple[str, ...] = ()
    text: str = ""
    """What it does, which the board can only remind the GM of."""
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Belonging:
    """A belonging is an item that a token carries."""

    name: str = ""
    count: int = 1
    price: int = 0
    weight: float = 0
    tags: tuple[str, ...] = ()
    text: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class End:
    """An end says when a condition or an area ends."""

    kind: EndKind = "never"
    token: str | None = None
    """Whose turn counts, or who concentrates."""
    rounds: int = 1
    """Those that are left."""
    ability: str = ""
    dc: int | None = None
    armed: bool = False
    """The turn at whose end it ends has begun."""
    limit: int | None = None
    """It ends after this many more rounds at the latest, whatever its kind is."""
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Condition:
    """This is a condition that was put on a token. Those that it implies are derived, never stored.

    A name that the rule set does not know is free text.
    """

    name: str
    source: str | None = None
    level: int = 1
    end: End = field(default_factory=End)
    ongoing: Damage | None = None
    """Due as each of the bearer's turns starts."""
    switches: tuple[str, ...] = ()
    """What the GM has said of it, among the things that its rule offers."""
    attention: str | None = None
    """The token that its bearer is fixed on."""
    shown: bool = False
    """Whether the players see it, where it is free text. They always see the rule set's own conditions."""
    ability: str = ""
    """It came from the ability of this name. Concentration holds here the name of what it keeps up."""
    name_ja: str = ""
    effects: tuple[LastingEffect, ...] = ()
    """It has these beside any that the rule set gives to its name."""
    ends_on: tuple[str, ...] = ()
    """These events end it. `save` and `damaged-save` ask for the save of its `end`."""
    once: bool = False
    """It ends when one of its effects has changed a roll."""
    escape: int | None = None
    """A check of this DC ends it."""
    escape_with: str = ""
    """These are the checks that can end it, parted by `|`."""
    tags: tuple[str, ...] = ()
    """A save against it has these tags, such as `magical`."""
    then: "Condition | None" = None
    """It gives way to this when its save is failed, or when it runs out."""
    immune: bool = False
    """When it ends, its bearer is immune to the ability that it came from."""
    along_with: str = ""
    """It ends with the condition of this name from the same source."""
    extra: Mapping[str, Any] = field(default_factory=dict)

    @property
    def has_ability_name(self) -> bool:
        """Returns whether it is named after its ability, as Bless is, and not by an adjective."""
        return bool(self.ability) and self.name.casefold() in self.ability.casefold()


@dataclass(frozen=True)
class Health:
    """Health is a token's hit points, and how near it is to death."""

    hp: int | None = None
    max_hp: int | None = None
    temp_hp: int = 0
    wounds: int = 0
    """The damage that it has taken, where its hit points are not known; or how far below 0 they are."""
    dead: bool = False
    stable: bool = False
    successes: int = 0
    failures: int = 0
    extra: Mapping[str, Any] = field(default_factory=dict)

    @property
    def fraction(self) -> float | None:
        return max(0, min(1, self.hp / self.max_hp)) if self.hp is not None and self.max_hp else None


@dataclass(frozen=True)
class Spent:
    """This is what a token has used since its turn last began."""

    movement: float = 0
    """In movement points, before alternating diagonals round them down."""
    actions: tuple[str, ...] = ()
    """The rule set's kinds of action, and the manoeuvres that they were spent on."""
    spare: tuple[str, ...] = ()
    """It has gained these kinds of action beside its usual ones, and spends them first."""
    attacks_left: int = 0
    """The action of its last attack pays for this many more, as with Extra Attack."""
    granted: float = 0
    """Movement points that a power gave it, beside those of its moves."""
    trail: tuple[tuple[int, int, float], ...] = ()
    """Of a move that provoked an attack: each square, and the turn's movement on getting there."""
    trail_floors: tuple[int, ...] = ()
    """The floor of each square of that trail, unless all are on floor 0."""
    struck_at: tuple[int, int] | None = None
    """Where on that trail it was attacked."""
    struck_floor: int = 0
    skills: tuple[str, ...] = ()
    """The names of those that it has used."""
    harm_from_inside: int = 0
    """The damage that those it has swallowed have dealt it in the turn under way."""
    came_from: tuple[int, int] | None = None
    """It stood here before the first move of this turn."""
    came_from_floor: int = 0
    damage_types: tuple[str, ...] = ()
    """It has taken damage of these types."""
    legendary_left: int = 0
    """It had this many legendary actions left as this turn began."""
    spell: str = ""
    """It began to concentrate on the spell of this name."""
    extra: Mapping[str, Any] = field(default_factory=dict)
