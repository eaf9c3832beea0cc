"""The `.masume` file as pydantic models. The JSON Schema is generated from them."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from masume.core.formats.reading import number, slug
from masume.core.model.features import FeatureKind, Prop
from masume.core.model.grid import MAX_SIDE
from masume.core.model.layers import MAX_LEVEL, Ceiling, Obstacle, Surface, Value
from masume.core.model.map import Cover, Diagonal, FogMode, Setting, Style
from masume.core.model.message import Audience
from masume.core.model.tokens import MAX_TOKENS, Mode, Side, Size
from masume.core.model.walls import WallKind

VERSION = 1

Slug = BeforeValidator(slug)
Numeric = BeforeValidator(number)
Whole = Annotated[int, Field(ge=-1_000_000, le=1_000_000), Numeric]
Count = Annotated[int, Field(ge=0, le=1_000_000), Numeric]
Span = Annotated[int, Field(ge=1, le=MAX_SIDE), Numeric]
Level = Annotated[int, Field(ge=-MAX_LEVEL, le=MAX_LEVEL), Numeric]
Length = Annotated[float, Field(ge=0, le=100_000), Numeric]
Extent = Annotated[float, Field(gt=0, le=2 * MAX_SIDE), Numeric]
Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=2 * MAX_SIDE), Numeric]
Id = Annotated[str, Field(min_length=1)]
Word = Annotated[str, Slug]


def _diagonal(value: Any) -> Any:
    return f"{value:g}" if isinstance(value, int | float) and abs(value) < 10 else slug(value)


class Part(BaseModel):
    """Unknown fields are allowed everywhere, and are written back on saving."""

    model_config = ConfigDict(
        extra="allow", coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_means_default(cls, data: Any) -> Any:
        if isinstance(data, dict) and None in data.values():
            known = {field.alias or name for name, field in cls.__pydantic_fields__.items()}
            return {key: value for key, value in data.items() if value is not None or key not in known}
        return data


class OptionsPart(Part):
    diagonal: Annotated[Diagonal | None, BeforeValidator(_diagonal)] = Field(
        None, description="What a diagonal step costs. Left out, the rule set decides."
    )
    hostiles_block: bool = Field(False, description="A hostile bars its square unless two sizes apart.")
    fog: Annotated[FogMode, Slug] = Field("off", description="What the players are shown.")
    style: Annotated[Style, Slug] = "illustrated"
    setting: Annotated[Setting, Slug] = Field("wilderness", description="Changes only the art.")


def _legend(values: type[Value]) -> Any:
    names = {"additionalProperties": {"enum": [value.slug for value in values]}}
    return Field(description="One character, and the value that it stands for.", json_schema_extra=names)  # type: ignore[call-overload]


class SurfacePart(Part):
    legend: dict[str, Word] = _legend(Surface)
    rows: list[str]


class ObstaclePart(Part):
    legend: dict[str, Word] = _legend(Obstacle)
    rows: list[str]


class CeilingPart(Part):
    legend: dict[str, Word] = _legend(Ceiling)
    rows: list[str]


class HeightPart(Part):
    legend: dict[str, Level] = Field(description="One character, and the level that it stands for.")
    rows: list[str]


class LayersPart(Part):
    """A missing layer is flat, none, none, 0."""

    surface: SurfacePart | None = None
    obstacle: ObstaclePart | None = None
    ceiling: CeilingPart | None = None
    height: HeightPart | None = None


class WallPart(Part):
    id: Id | None = None
    kind: Annotated[WallKind, Slug] = "wall"
    points: list[tuple[Coordinate, Coordinate]] = Field(
        min_length=2, description="A polyline in squares, kept to the nearest 1/1024."
    )
    open: bool = False
    locked: bool = False


class SpeedsPart(Part):
    """In feet."""

    walk: Length = 30
    swim: Length = 0
    climb: Length = 0
    fly: Length = 0


class ConditionPart(Part):
    name: Word
    source: Id | None = Field(None, description="The id of the token that caused it.")
    level: Annotated[int, Field(ge=1, le=99), Numeric] = 1

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, data: Any) -> Any:
        return {"name": data} if isinstance(data, str) else data


class TokenPart(Part):
    id: Id | None = None
    name: str = ""
    at: tuple[Whole, Whole] = Field(description="The top-left square of its footprint.")
    size: Annotated[Size, Slug] = "medium"
    side: Annotated[Side, Slug] = "neutral"
    speed_ft: SpeedsPart = Field(default_factory=SpeedsPart, alias="speed")
    mode: Annotated[Mode, Slug] = "walk"
    reach_ft: Length = Field(5, alias="reach", description="In feet.")
    elevation: Level = Field(0, description="Levels above its square.")
    vehicle: bool = Field(False, description="A cart or a ridden mount.")
    hidden: bool = Field(False, description="Kept from the players.")
    beneath: bool = Field(False, description="Beneath any bridge on its squares.")
    squeezing: bool = Field(False, description="It has the next smaller footprint.")
    mount: Id | None = Field(None, description="The id of the token that it rides.")
    facing: Whole | None = Field(None, description="A marker, in degrees clockwise from north.")
    icon: str = ""
    conditions: list[ConditionPart] = []


class FeaturePart(Part):
    id: Id | None = None
    kind: Annotated[FeatureKind, Slug]
    at: tuple[Whole, Whole]
    text: str = ""
    prop: Annotated[Prop | None, Slug] = None
    size: tuple[Span, Span] = (1, 1)
    turn: Annotated[int, Field(ge=0, le=3), Numeric] = Field(0, description="Quarter turns clockwise.")
    secret: bool = False


class LightPart(Part):
    id: Id | None = None
    at: tuple[Coordinate, Coordinate]
    bright: Length = Field(description="A radius in squares.")
    dim: Length = Field(description="A radius in squares.")
    colour: str = Field("#ffffff", pattern="^#[0-9a-fA-F]{6}$")


class OverrulePart(Part):
    """The GM's word on one token's cover from another."""

    id: Id | None = None
    viewer: Id
    target: Id
    cover: Annotated[Cover, Slug]


class MessagePart(Part):
    code: str
    args: dict[str, Any] = {}
    audience: Audience = "all"


class LogPart(Part):
    id: Id | None = None
    message: MessagePart
    details: list[MessagePart] = []


class BackgroundPart(Part):
    picture: Id = Field(description="A key of `pictures`.")
    at: tuple[Coordinate, Coordinate] = Field(description="Its top-left corner, in squares.")
    size: tuple[Extent, Extent] = Field(description="In squares.")


class MemoryPart(Part):
    """The ground as the party last saw it."""

    known: list[str] = Field(description="One row a line: # for a square that it has seen, . for the rest.")
    layers: LayersPart = Field(default_factory=LayersPart)
    walls: list[WallPart] = []
    features: list[FeaturePart] = []


class MapFile(Part):
    """A Masume map, and the state of the fight on it. x runs right and y down, in squares, from 0."""

    model_config = ConfigDict(title="Masume map")

    format: Annotated[Literal["masume"], Slug]
    version: Annotated[int, Field(ge=1, le=VERSION), Numeric]
    name: str = ""
    rules: Word = "dnd5e"
    options: OptionsPart = Field(default_factory=OptionsPart)
    width: Span
    height: Span
    layers: LayersPart = Field(default_factory=LayersPart)
    walls: list[WallPart] = []
    tokens: list[TokenPart] = Field([], max_length=MAX_TOKENS)
    features: list[FeaturePart] = []
    lights: list[LightPart] = []
    overrules: list[OverrulePart] = []
    log: list[LogPart] = []
    memory: MemoryPart | None = None
    background: BackgroundPart | None = None
    pictures: dict[str, str] = Field({}, description="PNG, JPEG or WebP in base64, by SHA-256 of the bytes.")
