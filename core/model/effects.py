"""This module holds the closed set of lasting effects that a condition, a trait or a zone can have."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer

Trait = Literal[
    "absent",
    "best-healing",
    "blind",
    "blocks-way",
    "cannot-flank",
    "concentrates",
    "crawls",
    "dead",
    "deaf",
    "dying",
    "enters-squares",
    "evasion",
    "falls",
    "falls-instead",
    "flies",
    "half-damage",
    "half-max-hp",
    "held-by-source",
    "helpless",
    "inside-source",
    "lies",
    "magic-weapons",
    "no-actions",
    "no-death-saves",
    "no-healing",
    "no-opportunity",
    "no-temp-hp",
    "no-turn",
    "one-action",
    "resists-all",
    "rides",
    "sees-unseen",
    "shares-square",
    "shuns-source",
    "spares-source",
    "surprised",
    "timeless",
    "unseen",
    "untargetable",
]
Occasion = Literal["attack", "attacked", "save", "check", "checked", "damage", "damaged"]
"""`damage` is the damage that the bearer deals, and `damaged` is that which is dealt to it."""
RollModifier = Literal["advantage", "disadvantage", "failure", "critical", "penalty", "combat-advantage"]
Affected = Literal["any", "ally", "enemy"]
"""An aura or a zone acts on those who are this to its owner."""

# pydantic would parse the signature of `sorted` itself for every field, which slows the start.
Tags = Annotated[frozenset[str], PlainSerializer(lambda tags: sorted(tags), when_used="json")]
"""`core/rules/tags.py` says which tags there are."""
Figure = Annotated[int, Field(ge=-999, le=999)] | Annotated[str, Field(min_length=1, max_length=100)]
"""This is a number, or text that may hold dice and stats in braces, such as `1d4` or `{cha-mod}`."""


class RuleData(BaseModel):
    """This is the base of the rules' data, which is immutable and has no unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


class _Effect(RuleData):
    level: Annotated[int, Field(ge=1, le=99)] = 1
    """It applies from this level of the condition."""
    when: Tags = frozenset()
    """All of these must hold."""
    unless: Tags = frozenset()
    """None of these may hold."""


class RollEffect(_Effect):
    """This effect changes the bearer's rolls, or those made against it."""

    type: Literal["roll"]
    on: tuple[Occasion, ...]
    gives: RollModifier | None = None
    plus: Figure = 0
    """This is added to the roll or to the damage or, where the bearer is attacked, to the defence."""
    dice: Annotated[int, Field(ge=-9, le=9)] = 0
    damage_type: str = ""
    """Added damage is of this type. Without one, it is of the type of the damage that it is added to."""


class StatEffect(_Effect):
    """This effect changes one of the bearer's stats, or its `speed` or `max-hp`."""

    type: Literal["stat"]
    stat: str
    plus: Figure = 0
    at_least: Figure | None = None
    """The stat is raised to this before anything is added."""


class SpeedEffect(_Effect):
    """This effect limits or multiplies the bearer's speed."""

    type: Literal["speed"]
    times: Annotated[float, Field(ge=0, le=100)] = 1
    at_most: Annotated[float, Field(ge=0, le=999)] | None = None
    """This limit is in squares, and applies before any `times`."""


class TraitEffect(_Effect):
    """This effect gives the bearer a trait."""

    type: Literal["trait"]
    trait: Trait


class ImmunityEffect(_Effect):
    """This effect keeps off conditions or types of damage."""

    type: Literal["immunity"]
    to: tuple[str, ...]


class ResistEffect(_Effect):
    """This effect lessens damage to the bearer."""

    type: Literal["resist"]
    amount: Annotated[int, Field(ge=0, le=999)] = 0
    """This is taken off the damage."""
    half: bool = False
    to: tuple[str, ...] = ()
    """It lessens these types of damage. Without any, it lessens all."""


class BarEffect(_Effect):
    """This effect forbids some of the bearer's actions."""

    type: Literal["bar"]
    bars: tuple[str, ...]
    """These are kinds of action, manoeuvres, and the tags and abilities of attacks and skills.

    `skill` is any skill.
    """


class HarmEffect(_Effect):
    """This effect deals damage. Nothing reduces it unless it has a type."""

    type: Literal["harm"]
    at: str
    """This is an event, or a kind of action."""
    dice: str
    damage_type: str = ""


class ReminderEffect(_Effect):
    """What the board cannot know or do is said at the moment when it matters."""

    type: Literal["reminder"]
    at: str
    """This is an event, a kind of action, or an occasion for a roll."""
    text: str


Effect = (
    RollEffect
    | StatEffect
    | SpeedEffect
    | TraitEffect
    | ImmunityEffect
    | ResistEffect
    | BarEffect
    | HarmEffect
    | ReminderEffect
)


class AuraEffect(_Effect):
    """This effect gives its own effects to the creatures near the bearer, who counts as its own ally."""

    type: Literal["aura"]
    within: Annotated[float, Field(gt=0, le=1000)]
    """This is in the rule set's unit."""
    side: Affected = "ally"
    effects: Annotated[tuple[Annotated[Effect, Field(discriminator="type")], ...], Field(max_length=40)]
