"""This module puts messages into words, in the user's language and the map's units."""

from string import Formatter
from typing import Any, NamedTuple

from masume.core.i18n import _, language
from masume.core.model.floors import floor_numbers, floor_title
from masume.core.model.grid import square_name
from masume.core.model.map import Map
from masume.core.model.message import LogEntry, Message
from masume.core.model.names import KINDS, name_of, signed
from masume.core.placement.heights import LEVELS_PER_SQUARE
from masume.core.rules.loading import rules_of
from masume.core.rules.ruleset import RuleSet
from masume.core.rules.secret_conditions import names_secret_condition


class TextRun(NamedTuple):
    """This is a run of a message's text, which may name a token."""

    text: str
    token: str | None = None
    """The id of the token that the text names."""


def height_text(levels: int, rules: RuleSet, with_sign: bool = False) -> str:
    """Words a height in the rule set's unit: 4 levels are "10 ft", or "+10 ft" with the sign."""
    length = rules.length(abs(levels) / LEVELS_PER_SQUARE)
    if levels < 0:
        return f"−{length}"
    return f"+{length}" if with_sign and levels else length


class Narrator:
    """A narrator words messages. For the players, give it their copy: a token not on it goes unnamed."""

    def __init__(self, map_: Map, for_players: bool = False) -> None:
        self._map, self._for_players = map_, for_players
        self._rules = rules_of(map_)

    def say(self, message: Message) -> str:
        return "".join(words.text for words in self.words(message))

    def recount(self, entry: LogEntry) -> str:
        """Returns a line of the log as plain text; empty if it is kept from the players."""
        if not (text := self.say(entry.message)):
            return ""
        text += "" if entry.total is None else f" [{entry.total}]"
        said = (self.say(detail).strip() for detail in entry.details)
        if details := [words for words in said if words and words != str(entry.total)]:
            text += f" ({'; '.join(details)})"
        return _("{line} (reversed)").format(line=text) if entry.reversed else text

    def words(self, message: Message) -> list[TextRun]:
        if self._for_players and (message.audience == "gm" or names_secret_condition(message, self._map)):
            return []
        if template := self._rules.template(message):
            try:
                return [
                    words
                    for literal, name, kind, _conversion in Formatter().parse(template)
                    for words in (TextRun(literal), *(self._argument(message, name, kind) if name else ()))
                    if words.text
                ]
            except (KeyError, TypeError, ValueError, IndexError, OverflowError):
                pass  # A log line from a file may hold anything.
        return [TextRun(" ".join([message.code, *(f"{key}={value}" for key, value in message.args.items())]))]

    def _argument(self, message: Message, name: str, kind: str | None) -> list[TextRun]:
        """A name that no catalogue translates, such as an ability's, may have its Japanese beside it."""
        japanese = message.args.get(f"{name}_ja")
        if language() == "ja" and japanese and isinstance(japanese, str):
            return [TextRun(japanese)]
        if kind in ("obstacle", "surface") and "prop" in message.args:
            return self._field(message.args["prop"], "prop")
        return self._field(message.args[name], kind)

    def _field(self, value: Any, kind: str | None) -> list[TextRun]:
        if kind == "token":
            # A copy gets its number after lines about it were written, so its present label is used.
            if token := self._map.tokens.get(value["id"]):
                return [TextRun(token.label, token.id)]
            if self._for_players:
                return [TextRun(_("Someone"))]
            return [TextRun(str(value["name"]), str(value["id"]))]
        if kind == "message":
            return self.words(Message(value["code"], dict(value["args"])))
        return [TextRun(self._text(value, kind))]

    def _text(self, value: Any, kind: str | None) -> str:
        match kind:
            case "square" if min(value[0], value[1]) < 0:
                return _("a square now off the map")
            case "square" if value[2:] and self._map.floors and value[2] in floor_numbers(self._map):
                square, floor = self._text(value[:2], kind), floor_title(self._map, int(value[2]))
                return _("{square} ({floor})").format(square=square, floor=floor)
            case "square":
                return square_name((int(value[0]), int(value[1])))
            case "distance":
                return self._rules.length(value)
            case "height":
                return height_text(value, self._rules)
            case "rise":
                return height_text(value, self._rules, with_sign=True)
            case "signed":
                return signed(value)
            case "term":
                return self._rules.term(str(value))
            case "word":
                return self._rules.word(str(value))
            case str() if kind in KINDS:
                return name_of(kind, str(value))
        return f"{value:g}" if isinstance(value, float) else str(value)
