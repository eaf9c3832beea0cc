"""This module holds what reading a file takes and gives: the GM's choices, the map, and its report."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Literal, NamedTuple, get_args

from masume.core.errors import Refusal
from masume.core.formats.parsing import LONGEST_MESSAGE
from masume.core.i18n import _
from masume.core.model.grid import BLOCK, Square, square_name
from masume.core.model.map import Map
from masume.core.spelling import shortened

CellSize = Literal["square", "block"]

CELL_SIZES: tuple[CellSize, ...] = get_args(CellSize)


class ImportChoices(NamedTuple):
    """This says what a file leaves to the GM. A format ignores those that it does not ask."""

    cell: CellSize | None = None
    """This is what one cell is, where the format gives no real size. None leaves it to the format."""
    picture: Path | None = None
    """This is the picture for a file that only names its own."""
    part: int | None = None
    """This says which of a file's tables, levels or pages, counted from 1. None leaves it to the file."""
    rules: str = Map.rules
    """This is the rule set that an imported map takes. A `.masume` file keeps its own."""
    house_rules: str = ""
    """This is the TOML of the custom rule set that `rules` names, as in `Map`."""
    keeps_rules: bool = False
    """This tells whether `rules` holds even for creatures that are made for another rule set."""
    margin: bool = False
    """This adds a cell of rock round a dungeon whose walls would lie on the map's edge, half cut off."""

    @property
    def squares_a_cell(self) -> int:
        return BLOCK if self.cell == "block" else 1

    def among(self, names: list[str], usual: int) -> int:
        """Returns the index of the chosen part, or else `usual`."""
        if self.part is not None and not 1 <= self.part <= len(names):
            text = _("It has no table, level or page {number}; it has {count}.")
            raise Refusal(text.format(number=self.part, count=len(names)))
        return usual if self.part is None else self.part - 1


class OfferedChoices(NamedTuple):
    """This says which of the `ImportChoices` would make a difference to a file."""

    cell: bool = False
    picture: bool = False
    parts: tuple[str, ...] = ()
    """These are the names of its tables, levels or pages."""
    part: int = 1
    """This is the one that was read, or 0 if all were read as floors."""
    pages: bool = False
    """This tells whether the parts are the pages of a document."""
    as_floors: bool = False
    """This tells whether the parts can all be read together, as floors."""
    usual_cell: CellSize = "square"


class LoadedMap(NamedTuple):
    """This is a map that has been read from a file, with what the GM should be told and asked."""

    map: Map
    warnings: tuple[str, ...] = ()
    """This says what the file held that was changed, left out or not understood."""
    native: bool = False
    """This tells whether it came from a `.masume` file, which Save may write over."""
    needs_grid: bool = False
    """This tells whether it is a bare picture, whose grid is only a guess."""
    origin: str = ""
    """This is the format's name, for the GM. Empty for a `.masume` file."""
    offered: OfferedChoices = OfferedChoices()
    only_tokens: bool = False
    """This tells whether the file held characters and no map, so that the map is just somewhere for them to
    stand.
    """
    files_read: tuple[Path, ...] = ()
    """These are the file itself, and every picture, tileset and template of its own that was found."""


_MOST_PLACES = 4
_MOST_LINES = 40


class ImportReport:
    """The report keeps each of its lines once, in the order in which they first came up."""

    def __init__(self) -> None:
        self._lines: dict[str, None] = {}
        self._counts: Counter[str] = Counter()
        self._places: dict[str, dict[Square, None]] = defaultdict(dict)

    def add(self, text: str) -> None:
        self._lines[text] = None

    def count(self, text: str, count: int = 1, at: Square | None = None) -> None:
        """Adds to a counted line.

        `text` holds `{count}`, and never a file's own words. The first few places are named after it.
        """
        if count:
            self.add(text)
            self._counts[text] += count
            if at is not None and len(self._places[text]) <= _MOST_PLACES:
                self._places[text][at] = None

    def lines(self) -> tuple[str, ...]:
        # Counts are few, so it is only a long run of names that can be cut short.
        cut = set([text for text in self._lines if text not in self._counts][_MOST_LINES:])
        lines = [shortened(self._worded(text), LONGEST_MESSAGE) for text in self._lines if text not in cut]
        return (*lines, *([_("More remarks like those: {count}.").format(count=len(cut))] if cut else ()))

    def _worded(self, text: str) -> str:
        if text not in self._counts:
            return text
        counted, names = text.format(count=self._counts[text]), [*map(square_name, self._places[text])]
        places = ", ".join(names[:_MOST_PLACES]) + (", …" if names[_MOST_PLACES:] else "")
        return _("{remark} ({squares})").format(remark=counted, squares=places) if places else counted
