"""This module gives the log as the players are told it, on the board and in an exported log.

The party's dice are shown. Of anyone else's roll only the total is, and of damage only what was applied.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from masume.core.i18n import _
from masume.core.model.map import Map, changed_ids
from masume.core.model.message import LogEntry, Message, Phrase
from masume.core.model.message_squares import line_with_squares
from masume.core.model.tokens import Token, is_counted_id
from masume.core.rules.secret_conditions import names_secret_condition

MOST_ROLLS = 20
_FREE = ("roll.free", "roll.free-comment")
_WORKING, _TOTAL = "roll.working", "roll.total"
_DICE = (_WORKING, _TOTAL, "roll.no-bonus")
_VERSUS, _CRITICAL_OR_FUMBLE = "check.versus", ("check.great", "check.dire")
_HURT, _CRITICAL = "health.hurt", "attack.critical"
_USES = "use.uses"
_GAINS = ("health.healed", "health.temporary")
_EVENTS = (
    "fight.starts",
    "fight.ambush",
    "fight.round",
    "fight.turn",
    "fight.revealed",
    "fight.ends",
    "fight.short-rest",
    "fight.long-rest",
    "fight.rest",
    "scene.next",
    "scene.ends",
    "move.moves",
    "attack.hits",
    "attack.critical",
    "attack.misses",
    "condition.gains",
    "condition.loses",
    "condition.under",
    "condition.not-under",
    "health.dies",
    "health.stable",
    "health.revived",
    "dnd5e.down",
    "journey.departs",
    "journey.arrives",
    "reward.experience",
    "reward.gold",
    "reward.item",
)
"""The lines, other than rolls, that the players' log holds. A new kind of line starts as a secret."""
_WITHOUT_TOTAL = Phrase("check.without-total", "{name:term}")


def named_in(message: Message) -> set[str]:
    """Returns the ids of the tokens that a message names, however deep."""
    return {str(value["id"]) for value in _values(message.args) if "id" in value}


def _values(value: Any) -> list[Mapping[str, Any]]:
    """Returns every mapping in a value, however deep, each before those that it holds."""
    if isinstance(value, str | int):
        return []
    if isinstance(value, list):
        return [found for each in value for found in _values(each)]
    return [value, *_values(list(value.values()))] if isinstance(value, Mapping) else []


class PublicRolls:
    """This class follows one map's log, and reads each line once."""

    def __init__(self) -> None:
        self._log: Mapping[str, LogEntry] = {}
        self._rolls: dict[str, LogEntry] = {}

    def of(self, map_: Map, shown: Mapping[str, Token]) -> dict[str, LogEntry]:
        """Returns the latest rolls, numbered among themselves, with the names that the players now know."""
        for entry_id in changed_ids(self._log, map_.log):
            self._rolls.pop(entry_id, None)
            if entry_id in map_.log and (roll := _as_roll(map_.log[entry_id], map_.tokens)):
                self._rolls[entry_id] = _without_floors(roll)
        self._log = map_.log
        entry_ids = sorted(self._rolls, key=lambda entry_id: (len(entry_id), entry_id))
        told = {}
        for number in range(max(0, len(entry_ids) - MOST_ROLLS), len(entry_ids)):
            roll = self._rolls[entry_ids[number]]
            args = {key: _masked(value, shown) for key, value in roll.message.args.items()}
            told[str(number + 1)] = replace(
                roll, id=str(number + 1), message=Message(roll.message.code, args)
            )
        return told


def for_players(entry: LogEntry, map_: Map, shown: Mapping[str, Token]) -> LogEntry | None:
    """Gives a line as the players may read it, or None. `shown` holds the tokens of their copy."""
    if not (told := _as_roll(entry, map_.tokens) or _as_event(entry, map_)):
        return None
    told = _without_floors(told)
    args = {key: _as_known(value, map_, shown) for key, value in told.message.args.items()}
    return replace(told, id=entry.id, message=Message(told.message.code, args))


def _without_floors(entry: LogEntry) -> LogEntry:
    """Names no floor, since its number would count those that the players have not seen."""
    return line_with_squares(entry, lambda square: square[:2])


def _as_event(entry: LogEntry, map_: Map) -> LogEntry | None:
    message = entry.message
    # The name of what an enemy uses is for the GM to give away.
    is_our_use = message.code == _USES and _is_of_the_party(message.args.get("who"), map_.tokens)
    is_told = message.code in _EVENTS or is_our_use
    if message.audience == "all" and is_told and not names_secret_condition(message, map_):
        return LogEntry("", message, reversed=entry.reversed)
    return None


def _as_roll(entry: LogEntry, tokens: Mapping[str, Token]) -> LogEntry | None:
    """Returns a line as a public roll, or None. Details other than dice would betray defences, and go."""
    message, total = entry.message, entry.total
    details = [each for each in entry.details if each.audience == "all"]
    quotes_another_line = any("code" in value for value in _values(message.args)[1:])
    if message.audience == "gm" or quotes_another_line:
        return None
    if message.code in _FREE:
        return LogEntry("", message, tuple(details), total, reversed=entry.reversed)
    ours = _is_of_the_party(message.args.get("who"), tokens)
    if message.code == _HURT:
        return LogEntry("", message, (), total, reversed=entry.reversed) if total or ours else None
    # Damage as it was rolled, beside damage as it was applied, would tell of a resistance.
    if message.code.startswith("damage.") or (message.code in _GAINS and not ours):
        return None
    dice = [found for each in details for found in _dice_in({"code": each.code, "args": each.args}, ours)]
    if not dice and (total is None or (entry.outcome and message.code not in _GAINS)):
        return None
    # Everyone knows what the dice of a critical show, so its total would tell the bonus.
    if not ours and message.code == _CRITICAL:
        dice, total = [], None
    elif not ours and dice and _is_critical_or_fumble(dice[0]):
        total = None
    return LogEntry("", message, tuple(Message(**each) for each in dice), total, reversed=entry.reversed)


def _is_of_the_party(named: Any, tokens: Mapping[str, Token]) -> bool:
    token = tokens.get(str(named.get("id"))) if isinstance(named, Mapping) else None
    return token is not None and token.side == "party"


def _is_critical_or_fumble(dice: Mapping[str, Any]) -> bool:
    """Returns whether a stranger's roll, or the first of two opposed ones, is a critical or a fumble."""
    if dice["code"] == _VERSUS and isinstance(acting := dice["args"].get("roll"), Mapping):
        return _is_critical_or_fumble(acting)
    return str(dice["code"]) == _WITHOUT_TOTAL.code


def _dice_in(value: Any, ours: bool) -> list[dict[str, Any]]:
    """Finds the dice in a message, with the words that set two rolls against each other or call one great.

    Unless the roll is `ours`, the party's, its working is cut down to its total.
    """
    if not (isinstance(value, Mapping) and "code" in value and isinstance(value.get("args", {}), Mapping)):
        return []
    code, args = value["code"], value.get("args", {})
    if code == _WORKING and not ours:
        return [{"code": _TOTAL, "args": {"total": args.get("total")}}]
    if code in _DICE:
        return [{"code": code, "args": args}]
    if code in _CRITICAL_OR_FUMBLE and not ours:
        return [{"code": _WITHOUT_TOTAL.code, "args": {"name": args.get("name")}}]
    # The line does not say whose the `other` roll is. If it is the party's, it has a line of its own.
    inner = {
        key: _dice_in(each, ours and key != "other")
        for key, each in args.items()
        if isinstance(each, Mapping)
    }
    if code in (_VERSUS, *_CRITICAL_OR_FUMBLE) and all(len(dice) == 1 for dice in inner.values()):
        return [{"code": code, "args": {**args, **{key: dice[0] for key, dice in inner.items()}}}]
    return [each for dice in inner.values() for each in dice]


def _as_known(value: Any, map_: Map, shown: Mapping[str, Token]) -> Any:
    """Names tokens for the players. One that is out of view keeps its old name, unless names are masked."""
    if isinstance(value, list):
        return [_as_known(each, map_, shown) for each in value]
    if not (isinstance(value, Mapping) and "id" in value):
        return value
    if token := shown.get(str(value["id"])):
        return {"id": "", "name": token.label}
    token = map_.tokens.get(str(value["id"]))
    known = not map_.options.mask_names or (token and (token.side == "party" or token.identified))
    name = str(value.get("name"))
    return {"id": "", "name": name if known and not is_counted_id(name) else _("Someone")}


def _masked(value: Any, shown: Mapping[str, Token]) -> Any:
    if isinstance(value, list):
        return [_masked(each, shown) for each in value]
    if not (isinstance(value, Mapping) and "id" in value):
        return value
    token = shown.get(str(value["id"]))
    return {"id": token.id, "name": token.label} if token else {"id": "", "name": ""}
