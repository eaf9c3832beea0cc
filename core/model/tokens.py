"""A token is a creature on the map."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, get_args

from masume.core.model.abilities import Ability
from masume.core.model.grid import Rect, Square
from masume.core.model.sheet import Belonging, Condition, Health, Spent

Size = Literal["tiny", "small", "medium", "large", "huge", "gargantuan"]
Side = Literal["party", "enemy", "neutral"]
Mode = Literal["walk", "swim", "fly"]
SIZES: tuple[Size, ...] = get_args(Size)
SIDES: tuple[Side, ...] = get_args(Side)
MODES: tuple[Mode, ...] = get_args(Mode)
SPANS: dict[Size, int] = dict(zip(SIZES, (1, 1, 1, 2, 3, 4), strict=True))
MAX_TOKENS = 5000
ACTION_VALUE = "action-value"


def is_counted_id(text: str) -> bool:
    """Says whether this is an id that Masume gave out, such as `t9`, which tells how many came before."""
    return re.fullmatch(r"t\d+", text) is not None


@dataclass(frozen=True)
class Speeds:
    """These are a token's speeds, in feet."""

    walk: float = 30
    swim: float = 0
    climb: float = 0
    fly: float = 0
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Glow:
    """A glow is a light that a token carries. Both radii are in feet from its centre."""

    bright_ft: float = 20
    dim_ft: float = 40
    colour: str = "#ffffff"
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class LastSeen:
    """This is a creature as the party knew it when it went out of sight in a fight."""

    name: str = ""
    number: int | None = None
    side: Side = "neutral"
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Token:
    """A token is a creature or a vehicle: where it stands, its sheet, and what the party has seen of it."""

    id: str
    at: Square
    name: str = ""
    size: Size = "medium"
    side: Side = "neutral"
    speed_ft: Speeds = field(default_factory=Speeds)
    mode: Mode = "walk"
    reach_ft: float = 5
    elevation: int = 0
    floor: int = 0
    vehicle: bool = False
    hidden: bool = False
    beneath: bool = False
    """Beneath any bridge on its squares, not on it."""
    squeezing: bool = False
    mount: str | None = None
    """The token that this one rides."""
    facing: int | None = None
    """A marker, in degrees clockwise from north. It changes no rule."""
    icon: str = ""
    picture: str | None = None
    miniature: bool = False
    """A real miniature stands for it, so the players' board leaves it undrawn."""
    light: Glow | None = None
    identified: bool = False
    """The players know its name, even where names are masked."""
    hovers: bool = False
    group: str = ""
    """Tokens of one group are revealed together and share a turn."""
    health: Health = field(default_factory=Health)
    stats: Mapping[str, int] = field(default_factory=dict)
    """Defences, saves and the like, by the keys that the rule set names."""
    action_value: int = 0
    element: str = ""
    creature_type: str = ""
    """This is its type and any subtypes, as in `humanoid (elf)`. Each word of it is a tag."""
    abilities: tuple[Ability, ...] = ()
    used: Mapping[str, int] = field(default_factory=dict)
    """By an ability's `used_key`, this many of its uses are gone. One that must recharge has 1."""
    immune_to: tuple[tuple[str, str], ...] = ()
    """Until it rests, it is immune to these abilities. Each is a token's id and the ability's name."""
    switches: tuple[str, ...] = ()
    """The GM has said these of it, such as `sunlight`. Each is a tag."""
    items: tuple[Belonging, ...] = ()
    senses_ft: Mapping[str, float] = field(default_factory=dict)
    resistances: tuple[str, ...] = ()
    vulnerabilities: tuple[str, ...] = ()
    immunities: tuple[str, ...] = ()
    """Types of damage, and conditions."""
    notes: str = ""
    conditions: tuple[Condition, ...] = ()
    engagement: str = ""
    """Tokens that the GM gave the same name here are one engagement, apart from all others."""
    tried: tuple[str, ...] = ()
    """The checks that it may not make again."""
    spent: Spent = field(default_factory=Spent)
    number: int | None = None
    """Its number among the copies of its name. It is given when the party first sees it."""
    letter: str = ""
    """The GM tells copies apart by this until they have a number."""
    met: bool = False
    """The players have seen it, so it keeps its number while it is out of sight."""
    last_seen: LastSeen | None = None
    """The players' turn order shows this while it is out of sight."""
    character: str = ""
    """Tokens with the same lasting id here are one character, on whatever maps they stand."""
    habitats: tuple[str, ...] = ()
    """The encounter builder offers it for these places."""
    rewarded: bool = False
    """The party has had its experience and its loot."""
    extra: Mapping[str, Any] = field(default_factory=dict)

    @property
    def label(self) -> str:
        """Returns the name that is shown everywhere, with the copy's number or letter."""
        name = self.name or self.id
        if self.number and name[-1:].isdigit():
            return f"{name} #{self.number}"
        return f"{name} {self.copy_mark}" if self.copy_mark else name

    @property
    def copy_mark(self) -> str:
        return str(self.number) if self.number else self.letter

    def as_new(self) -> "Token":
        """Gives the same creature as one that nobody has seen or numbered."""
        return replace(self, number=None, letter="", met=False, last_seen=None)

    @property
    def span(self) -> int:
        """Returns the side of its footprint in squares: one less while it squeezes."""
        return max(1, SPANS[self.size] - 1) if self.squeezing else SPANS[self.size]

    @cached_property
    def footprint(self) -> Rect:
        return Rect(*self.at, self.span, self.span)

    @property
    def all_stats(self) -> Mapping[str, int]:
        """Returns its `stats`, with the one stat that has a field of its own."""
        return {**self.stats, ACTION_VALUE: self.action_value}

    def with_stats(self, changes: Mapping[str, int | None]) -> "Token":
        """Returns the token with these stats. None takes a stat off the sheet."""
        stats = {key: value for key, value in {**self.all_stats, **changes}.items() if value is not None}
        return replace(self, action_value=stats.pop(ACTION_VALUE, 0), stats=stats)

    def is_hostile_to(self, other: "Token") -> bool:
        return {self.side, other.side} == {"party", "enemy"}


def is_mounted(token: Token) -> bool:
    return token.mount is not None
