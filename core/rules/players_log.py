"""The rolls that were made in the open, as the players are told them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from masume.core.model.map import Map, changed_ids
from masume.core.model.message import LogEntry, Message
from masume.core.model.tokens import Token

MOST_ROLLS = 20
_FREE = ("roll.free", "roll.free-comment")
_DICE = ("roll.working", "roll.total", "roll.no-bonus")
_HURT, _VERSUS = "health.hurt", "check.versus"


def named_in(message: Message) -> set[str]:
    """The ids of the tokens that a message names, however deep."""
    return {str(value["id"]) for value in _values(message.args) if "id" in value}


def _values(value: Any) -> Iterator[Mapping[str, Any]]:
    if isinstance(value, Mapping):
        yield value
        value = list(value.values())
    for each in value if isinstance(value, list) else ():
        yield from _values(each)


class PublicRolls:
    """Follows one map's log, and reads each line once."""

    def __init__(self) -> None:
        self._log: Mapping[str, LogEntry] = {}
        self._rolls: dict[str, LogEntry] = {}

    def of(self, map_: Map, shown: Mapping[str, Token]) -> dict[str, LogEntry]:
        """The latest, numbered among themselves. A token has the name that the players know it by now."""
        for name in changed_ids(self._log, map_.log):
            self._rolls.pop(name, None)
            if name in map_.log and (roll := _as_roll(map_.log[name])):
                self._rolls[name] = roll
        self._log = map_.log
        names = sorted(self._rolls, key=lambda name: (len(name), name))
        told = {}
        for number in range(max(0, len(names) - MOST_ROLLS), len(names)):
            roll = self._rolls[names[number]]
            args = {key: _masked(value, shown) for key, value in roll.message.args.items()}
            told[str(number + 1)] = replace(
                roll, id=str(number + 1), message=Message(roll.message.code, args)
            )
        return told


def _as_roll(entry: LogEntry) -> LogEntry | None:
    """Of the details only the dice are kept: the rest tell of defences, resistances and hit points."""
    message, details = entry.message, [each for each in entry.details if each.audience == "all"]
    if message.audience == "gm" or any("code" in value for value in list(_values(message.args))[1:]):
        return None
    if message.code not in _FREE:
        details = [dice for each in details for dice in _dice_in(each)]
        # A line that changes a token's health is no roll, and only damage is there for all to see.
        if not details and (entry.figure is None or (entry.outcome and message.code != _HURT)):
            return None
    return LogEntry("", message, tuple(details), entry.figure, reversed=entry.reversed)


def _dice_in(detail: Message) -> list[Message]:
    """The two sides of an opposed roll stay set against each other."""
    values = list(_values({"code": detail.code, "args": detail.args}))
    dice = [Message(each["code"], each.get("args", {})) for each in values if each.get("code") in _DICE]
    if len(dice) == 2 and any(each.get("code") == _VERSUS for each in values):
        sides = ({"code": side.code, "args": side.args} for side in dice)
        return [Message(_VERSUS, dict(zip(("roll", "other"), sides, strict=True)))]
    return dice


def _masked(value: Any, shown: Mapping[str, Token]) -> Any:
    if isinstance(value, list):
        return [_masked(each, shown) for each in value]
    if not (isinstance(value, Mapping) and "id" in value):
        return value
    token = shown.get(str(value["id"]))
    return {"id": token.id, "name": token.label} if token else {"id": "", "name": ""}
