"""The parts of the `.masume` file that hold a fight."""

from typing import Annotated, Any

from pydantic import Field, model_validator

from masume.core.formats.part import (
    Coordinate,
    Count,
    Extent,
    Id,
    Length,
    Numeric,
    Part,
    Slug,
    Total,
    Whole,
    Word,
)
from masume.core.model.fight import Area, Caught, Fight, Place, Question, QuestionKind, Shape
from masume.core.model.message import Audience, Message, Outcome
from masume.core.model.sheet import Attack, AttackKind, Condition, Damage, End, EndKind, Health, Spent


class DamagePart(Part):
    dice: str = Field(default="", description="Dice notation, or a plain number.")
    type: Word = ""


class AttackPart(Part):
    name: str = ""
    kind: Annotated[AttackKind, Slug] = "melee"
    bonus: Total | None = None
    damage: list[DamagePart] = []
    reach_ft: Length | None = Field(default=None, alias="reach", description="In feet; else the token's.")
    range_ft: Length | None = Field(default=None, alias="range", description="In feet.")
    long_range_ft: Length | None = Field(default=None, alias="long_range", description="In feet.")


class EndPart(Part):
    kind: Annotated[EndKind, Slug] = "never"
    token: Id | None = Field(default=None, description="Whose turn counts, or who concentrates.")
    rounds: Count = Field(default=1, description="Those that are left.")
    ability: Word = ""
    dc: Total | None = None
    armed: bool = Field(default=False, description="The turn at whose end it ends has begun.")


class ConditionPart(Part):
    name: Id = Field(description="One of the rule set's, or free text.")
    source: Id | None = Field(default=None, description="The id of the token that caused it.")
    level: Annotated[int, Field(ge=1, le=99), Numeric] = 1
    end: EndPart = Field(default_factory=EndPart)
    ongoing: DamagePart | None = Field(default=None, description="Due as each of the bearer's turns starts.")

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


class HealthPart(Part):
    hp: Count | None = None
    max_hp: Count | None = None
    temp_hp: Count = 0
    wounds: Count = Field(default=0, description="Damage taken, where the hit points are not known.")
    dead: bool = False
    stable: bool = False
    successes: Count = Field(default=0, description="Death saves.")
    failures: Count = Field(default=0, description="Death saves.")


class SpentPart(Part):
    """What a token has used since its turn last began."""

    movement: Length = Field(default=0, description="In movement points.")
    actions: list[Word] = []


class OutcomePart(Part):
    """What a log line did, so that it can be reversed."""

    token: Id
    before: HealthPart | None = None
    after: HealthPart | None = None
    added: list[ConditionPart] = []
    removed: list[ConditionPart] = []


class PlacePart(Part):
    """One turn in the order."""

    id: Id
    tokens: list[Id]
    initiative: Annotated[float, Numeric] | None = None
    surprised: bool = False
    delayed: bool = False
    begun: bool = Field(default=False, description="Its turn has started and has not ended.")


class FightPart(Part):
    order: list[PlacePart] = []
    round: Count = Field(default=0, description="0 while initiative is being settled.")
    active: Id | None = Field(default=None, description="The id of the place whose turn it is.")


class AreaPart(Part):
    id: Id | None = None
    shape: Annotated[Shape, Slug]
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


class CaughtPart(Part):
    token: Id
    total: Total | None = None
    saved: bool | None = None
    spared: bool = False


class MessagePart(Part):
    code: str
    args: dict[str, Any] = {}
    audience: Audience = "all"


class QuestionPart(Part):
    """An action that has paused for the GM's answer."""

    id: Id | None = None
    kind: QuestionKind
    token: Id | None = None
    other: Id | None = None
    attack: AttackPart | None = None
    at: tuple[Whole, Whole] | None = None
    result: MessagePart | None = Field(default=None, description="The roll that has been made.")
    ability: Word = ""
    dc: Total | None = None
    condition: ConditionPart | None = None
    damage: list[DamagePart] = []
    amounts: list[Total] = []
    flat: Total = 0
    critical: bool = False
    cause: str = ""
    line: Id | None = Field(default=None, description="The id of the log line that brought it up.")
    area: Id | None = None
    caught: list[CaughtPart] = []
    half: bool = True


PARTS: dict[type, type[Part]] = {
    Area: AreaPart,
    Attack: AttackPart,
    Caught: CaughtPart,
    Condition: ConditionPart,
    Damage: DamagePart,
    End: EndPart,
    Fight: FightPart,
    Health: HealthPart,
    Message: MessagePart,
    Outcome: OutcomePart,
    Place: PlacePart,
    Question: QuestionPart,
    Spent: SpentPart,
}
