"""This module builds a seat's state of the log."""

from dataclasses import replace

from masume.core.game.player.known_map import KnownMap
from masume.core.game.player.log import latest_lines
from masume.core.model.message import LogEntry
from masume.core.rules.narrator import Narrator
from masume.core.table.protocol import SeatLogLine

MOST_LINES = 30


def _without_total(narrator: Narrator, entry: LogEntry) -> str:
    """Returns the words that stand beside a line's total. A working that is only that total is left out."""
    details = tuple(each for each in entry.details if narrator.say(each).strip() != str(entry.total))
    return narrator.recount(replace(entry, total=None, details=details))


class SeatLog:
    """This class numbers the lines that one seat may read, since their own ids count the secret ones."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def lines(self, known: KnownMap) -> list[SeatLogLine]:
        """Returns the latest lines. One keeps its number while it is listed, even through an undo."""
        entries, narrator = latest_lines(known, MOST_LINES), Narrator(known.map)
        kept = (
            self._numbers[each.id] - place for place, each in enumerate(entries) if each.id in self._numbers
        )
        first = next(kept, max(self._numbers.values(), default=0) + 1)
        self._numbers = {entry.id: number for number, entry in enumerate(entries, first)}
        return [
            SeatLogLine(number=number, text=_without_total(narrator, entry), total=entry.total)
            for number, entry in enumerate(entries, first)
        ]
