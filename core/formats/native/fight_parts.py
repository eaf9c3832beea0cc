"""This module holds the parts of the `.masume` file that hold a fight."""

from typing import Annotated, Any

from pydantic import Field, model_validator

from masume.core.formats.part import (
    Coordinate,
    Distance,
    Extent,
    FloorNumber,
    Id,
    Integer,
    LargeInteger,
    NonNegativeInteger,
    Numeric,
    Part,
    Slug,
    Word,
)
from masume.core.model.abilities import Ability, LastingEffects
from masume.core.model.effects import Affected
from masume.core.model.fight import Area, AreaShape, Fight, InitiativeSlot, Phase
from masume.core.model.message import Audience, Message, Outcome
from masume.core.model.questions import AreaTarget
from masume.core.model.sheet import (
    Attack,
    AttackKind,
    Belonging,
    Condition,
    Damage,
    End,
    EndKind,
    Health,
    Skill,
    Spent,
)

ExtraDice = Annotated[int, Field(ge=-99, le=99), Numeric]


class DamagePart(Part):
    """This part stores dice of damage, and their type."""

    dice: str = Field(default="", description="Dice notation, or a plain number.")
    type: Word = ""


class AttackPart(Part):
    """This part stores an attack on a token's sheet."""

    name: str = ""
    kind: Annotated[AttackKind, Slug] = "melee"
    bonus: LargeInteger | None = None
    damage: list[DamagePart] = []
    reach_ft: Distance | None = Field(default=None, alias="reach", description="In feet; else the token's.")
    range_ft: Distance | None = Field(default=None, alias="range", description="In feet.")
    long_range_ft: Distance | None = Field(default=None, alias="long_range", description="In feet.")
    defence: Word = Field(default="", description="Which of the rule set's defences it goes against.")
    dice: ExtraDice = Field(default=0, description="Added to the dice of its roll.")
    cost: NonNegativeInteger = Field(default=0, description="In MP or Mana.")
    weight: Distance = 0
    tags: list[Word] = []


class SkillPart(Part):
    """This part stores a named roll, or a knack that needs none."""

    name: str = ""
    timing: Word = Field(default="", description="The kind of action that it takes.")
    ability: Word = Field(default="", description="What it checks, if anything.")
    bonus: LargeInteger = 0
    dice: ExtraDice = Field(default=0, description="Added to the dice of its roll.")
    cost: NonNegativeInteger = Field(default=0, description="In MP or Mana.")
    tags: list[Word] = []
    text: str = ""


class BelongingPart(Part):
    """This part stores an item that a token carries."""

    name: str = ""
    count: NonNegativeInteger = 1
    price: NonNegativeInteger = 0
    weight: Distance = 0
    tags: list[Word] = []
    text: str = ""


class EndPart(Part):
    """This part stores when a condition or an area ends."""

    kind: Annotated[EndKind, Slug] = "never"
    token: Id | None = Field(default=None, description="Whose turn counts, or who concentrates.")
    rounds: NonNegativeInteger = Field(default=1, description="Those that are left.")
    ability: Word = ""
    dc: LargeInteger | None = None
    armed: bool = Field(default=False, description="The turn at whose end it ends has begun.")
    limit: NonNegativeInteger | None = Field(default=None, description="The most rounds that are left.")


class ConditionPart(Part):
    """This part stores a condition that was put on a token."""

    name: Id = Field(description="One of the rule set's, or free text.")
    source: Id | None = Field(default=None, description="The id of the token that caused it.")
    level: Annotated[int, Field(ge=1, le=99), Numeric] = 1
    end: EndPart = Field(default_factory=EndPart)
    ongoing: DamagePart | None = Field(default=None, description="Due as each of the bearer's turns starts.")
    switches: list[Word] = Field(default=[], description="What the GM has said of it.")
    attention: Id | None = Field(default=None, description="The id of the token that its bearer is fixed on.")
    shown: bool = Field(default=False, description="The players see it, although it is free text.")
    ability: str = Field(default="", description="The name of the ability that it came from.")
    name_ja: str = ""
    effects: LastingEffects = Field(default=(), description="Beside any that the rule set gives to its name.")
    ends_on: list[Word] = Field(default=[], description="Events that end it, or that ask for its save.")
    once: bool = Field(default=False, description="It ends when one of its effects has changed a roll.")
    escape: LargeInteger | None = Field(default=None, description="The DC of the check that ends it.")
    escape_with: str = Field(default="", description="The checks that can end it, parted by `|`.")
    tags: list[Word] = Field(default=[], description="Those of a save against it.")
    then: "ConditionPart | None" = Field(default=None, description="It worsens to this.")
    immune: bool = Field(default=False, description="Afterwards its bearer is immune to the ability.")
    along_with: str = Field(default="", description="It ends with this condition from the same source.")

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


class HealthPart(Part):
    """This part stores a token's hit points and death saves."""

    hp: NonNegativeInteger | None = None
    max_hp: NonNegativeInteger | None = None
    temp_hp: NonNegativeInteger = 0
    wounds: NonNegativeInteger = Field(
        default=0, description="Damage taken, where the hit points are not known or 0."
    )
    dead: bool = False
    stable: bool = False
    successes: NonNegativeInteger = Field(default=0, description="Death saves.")
    failures: NonNegativeInteger = Field(default=0, description="Death saves.")


class SpentPart(Part):
    """This part stores what a token has used since its turn last began."""

    movement: Distance = Field(default=0, description="In movement points.")
    actions: list[Word] = []
    spare: list[Word] = Field(default=[], description="Kinds of action that it has one more of.")
    attacks_left: NonNegativeInteger = Field(default=0, description="That its last action still pays for.")
    granted: Distance = Field(default=0, description="Movement points that a power gave it.")
    trail: list[tuple[Integer, Integer, Distance]] = Field(default=[], description="Of a move that provoked.")
    trail_floors: list[FloorNumber] = Field(default=[], description="Of each square of `trail`.")
    struck_at: tuple[Integer, Integer] | None = None
    struck_floor: FloorNumber = 0
    skills: list[str] = []
    harm_from_inside: NonNegativeInteger = 0
    came_from: tuple[Integer, Integer] | None = Field(default=None, description="Before its first move.")
    came_from_floor: FloorNumber = 0
    damage_types: list[Word] = Field(default=[], description="Of the damage that it has taken.")
    legendary_left: NonNegativeInteger = Field(default=0, description="As its turn began.")
    spell: str = Field(default="", description="What it began to concentrate on.")


class OutcomePart(Part):
    """This part stores what a log line did, so that it can be reversed."""

    token: Id
    before: HealthPart | None = None
    after: HealthPart | None = None
    added: list[ConditionPart] = []
    removed: list[ConditionPart] = []


class SlotPart(Part):
    """This part stores one turn in the order."""

    id: Id
    tokens: list[Id]
    initiative: Annotated[float, Numeric] | None = None
    surprised: bool = False
    delayed: bool = False
    begun: bool = Field(default=False, description="Its turn has started and has not ended.")
    waited: bool = Field(default=False, description="It takes this round's turn after everyone else.")
    acted: bool = Field(default=False, description="Its turn of this round is over.")


class FightPart(Part):
    """This part stores the turn order and the round."""

    order: list[SlotPart] = []
    round: NonNegativeInteger = Field(default=0, description="0 while initiative is being settled.")
    active: Id | None = Field(default=None, description="The id of the place whose turn it is.")
    ambush: bool = Field(default=False, description="The round under way is the surprise round.")
    phase: Phase | None = Field(default=None, description="The round has stopped at its start or its end.")
    last_turn: Id | None = Field(default=None, description="The place whose turn ended last.")
    acted_between: list[Id] = Field(default=[], description="Those who have acted since, or in the phase.")
    triggered: list[str] = Field(default=[], description="The zones and auras that have acted in this turn.")


class AreaPart(Part):
    """This part stores an area of effect."""

    id: Id | None = None
    shape: Annotated[AreaShape, Slug]
    origin: tuple[Coordinate, Coordinate]
    size: Extent = Field(description="In squares: a radius, a side or a length.")
    angle: Annotated[float, Numeric] = Field(default=0, description="Degrees clockwise from east.")
    width: Extent = Field(default=1, description="Of a line, in squares.")
    source: Id | None = None
    name: str = ""
    stays: bool = False
    follows: Id | None = None
    difficult: bool = False
    secret: bool = False
    end: EndPart = Field(default_factory=EndPart)
    level: LargeInteger | None = Field(
        default=None, description="The height that it was aimed at, in levels."
    )
    floor: FloorNumber = 0
    owner: Id | None = Field(default=None, description="The id of the token that made the zone.")
    ability: str = Field(default="", description="The name of the ability that it came from.")
    name_ja: str = ""
    side: Annotated[Affected, Slug] = Field(
        default="any", description="What those it acts on are to its owner."
    )
    obscured: bool = False
    effects: LastingEffects = Field(default=(), description="Those inside it have these.")
    triggers: list[Ability] = Field(default=[], description="Each is run on the creature that sets it off.")


class AreaTargetPart(Part):
    """This part stores a creature in an area, and how its save went."""

    token: Id
    total: LargeInteger | None = None
    saved: bool | None = None
    spared: bool = False
    critical: bool = False


class MessagePart(Part):
    """This part stores a reason or a log line as a code and its arguments."""

    code: str
    args: dict[str, Any] = {}
    audience: Audience = "all"


PARTS: dict[type, type[Part]] = {
    Area: AreaPart,
    Attack: AttackPart,
    AreaTarget: AreaTargetPart,
    Condition: ConditionPart,
    Damage: DamagePart,
    End: EndPart,
    Fight: FightPart,
    Health: HealthPart,
    Message: MessagePart,
    Outcome: OutcomePart,
    InitiativeSlot: SlotPart,
    Spent: SpentPart,
    Skill: SkillPart,
    Belonging: BelongingPart,
}
