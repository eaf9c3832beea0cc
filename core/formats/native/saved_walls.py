"""This module reads walls that are exactly as Masume saves them, which a large map has by the ten thousand.

It takes a quarter of the time of `WallPart`, which reads any others and words what is wrong with them.
"""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any

from pydantic import (
    ConfigDict,
    FailFast,
    Field,
    StrictBool,
    StrictStr,
    TypeAdapter,
    ValidationError,
    with_config,
)

from masume.core.model.grid import MAX_SIDE, to_point
from masume.core.model.walls import Wall, WallKind, WallMaterial
from masume.core.progress import report

_Coordinate = Annotated[float, Field(ge=-MAX_SIDE, le=2 * MAX_SIDE, strict=True)]


@with_config(ConfigDict(extra="forbid"))
@dataclass
class _SavedWall:
    id: Annotated[StrictStr, Field(min_length=1)]
    points: Annotated[list[tuple[_Coordinate, _Coordinate]], Field(min_length=2)]
    kind: WallKind = "wall"
    open: StrictBool = False
    locked: StrictBool = False
    material: WallMaterial | None = None
    owner: StrictStr = ""


@cache
def _adapter() -> TypeAdapter[list[_SavedWall]]:
    return TypeAdapter(Annotated[list[_SavedWall], FailFast()])


def walls_as_saved(listed: list[Any]) -> dict[str, Wall]:
    """Returns the walls by id, or none at all if any of them is in another form or shares its id."""
    try:
        saved = _adapter().validate_python(listed)
    except ValidationError:
        return {}
    report()
    walls = {
        each.id: Wall(
            each.id,
            tuple(map(to_point, each.points)),
            each.kind,
            each.open,
            each.locked,
            each.material,
            each.owner,
        )
        for each in saved
    }
    return walls if len(walls) == len(saved) else {}
