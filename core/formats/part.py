"""This module holds what all the models of a file share."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, FailFast, Field, model_validator
from pydantic_core import PydanticCustomError

from masume.core.formats.parsing import number, without_point
from masume.core.model.grid import MAX_SIDE
from masume.core.model.layers import MAX_LEVEL
from masume.core.progress import report
from masume.core.spelling import slug

MAX_INTEGER = 1_000_000
MAX_ANGLE = 3600
Slug = BeforeValidator(slug)
Numeric = BeforeValidator(number)
Integer = Annotated[int, Field(ge=-MAX_INTEGER, le=MAX_INTEGER), Numeric]
# Wide enough for sums of anything that the dice can give, so that whatever was saved opens again.
LargeInteger = Annotated[int, Field(ge=-(10**18), le=10**18), Numeric]
NonNegativeInteger = Annotated[int, Field(ge=0, le=10**18), Numeric]
SideLength = Annotated[int, Field(ge=1, le=MAX_SIDE), Numeric]
FloorNumber = Annotated[int, Field(ge=0, le=10**6), Numeric]
Level = Annotated[int, Field(ge=-MAX_LEVEL, le=MAX_LEVEL), Numeric]
Distance = Annotated[float, Field(ge=0, le=100_000), Numeric]
Extent = Annotated[float, Field(gt=0, le=2 * MAX_SIDE), Numeric]
Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=2 * MAX_SIDE), Numeric]
Angle = Annotated[float, Field(ge=-MAX_ANGLE, le=MAX_ANGLE), Numeric]
Id = Annotated[str, Field(min_length=1), BeforeValidator(without_point)]
HexColour = Annotated[str, Field(pattern="^#[0-9a-fA-F]{6}$")]
Word = Annotated[str, Slug]
_Item = TypeVar("_Item")
LongList = Annotated[list[_Item], FailFast()]
"""This is a list that can be so long that looking for more faults after the first would keep the GM waiting.
"""


def unusable(cause: str) -> PydanticCustomError:
    """Returns the error for a part whose fields do not fit together. The refusal names its place."""
    return PydanticCustomError("unusable", "{cause}", {"cause": cause})


class Part(BaseModel):
    """This is the base of every pydantic model of a file. Unknown fields are allowed, and are saved again."""

    model_config = ConfigDict(
        extra="allow", coerce_numbers_to_str=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _null_means_default(cls, data: Any) -> Any:
        # Validating a big file is one long call, in which this is the chance to notice Cancel.
        report()
        if isinstance(data, dict) and None in data.values():
            known = {field.alias or name for name, field in cls.__pydantic_fields__.items()}
            return {key: value for key, value in data.items() if value is not None or key not in known}
        return data
