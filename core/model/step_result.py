"""A step of play hands these values to the document, which works out from them what the party saw."""

from dataclasses import dataclass
from typing import NamedTuple

from masume.core.model.grid import Square
from masume.core.model.map import Map


class Walk(NamedTuple):
    """A token went along a path, which includes its start. `map` is the map as the token set out."""

    map: Map
    token_id: str
    path: tuple[Square, ...]
    floors: tuple[int, ...] = ()
    """The floor of each square of the path. Without any, all are on the token's."""


class LoggedLine(NamedTuple):
    """A line was written to the log. `map` is the map at that moment, without a copy of the log."""

    map: Map
    entry_id: str
    about: tuple[str, ...] = ()
    """The ids of the tokens that the line tells of without naming them."""


@dataclass(frozen=True)
class StepResult:
    """A step's result is the map that it leaves, and what happened on the way there, in order."""

    map: Map
    walks: tuple[Walk, ...] = ()
    lines: tuple[LoggedLine, ...] = ()
