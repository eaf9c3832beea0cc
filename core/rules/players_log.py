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
_ABOUT_DICE = ("check.versus", "check.great", "check.dire")
_HURT, _HEALED = "health.hurt", "health.healed"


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
            if name in map_.log and (roll := _as_roll(map_.log[name], map_.tokens)):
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


def _as_roll(entry: LogEntry, tokens: Mapping[str, Token]) -> LogEntry | None:
    """Of the details only the dice are kept: the rest tell of defences, resistances and hit points."""
    message, details = entry.message, [each for each in entry.details if each.audience == "all"]
    if message.audience == "gm" or any("code" in value for value in list(_values(message.args))[1:]):
        return None
    if message.code not in _FREE:
        details = [
            Message(**dice) for each in details for dice in _dice_in({"code": each.code, "args": each.args})
        ]
        # A change of health is no roll, but damage and the party's healing are there for all to see.
        ours = all(name in tokens and tokens[name].side == "party" for name in named_in(message))
        plain = message.code == _HURT or (message.code == _HEALED and ours)
        if not details and (entry.figure is None or (entry.outcome and not plain)):
            return None
    return LogEntry("", message, tuple(details), entry.figure, reversed=entry.reversed)


def _dice_in(value: Any) -> list[dict[str, Any]]:
    """The dice in a message, with the words that only set two rolls against each other or call one great."""
    if not (isinstance(value, Mapping) and "code" in value):
        return []
    code, args = value["code"], value.get("args", {})
    if code in _DICE:
        return [{"code": code, "args": args}]
    inner = {key: _dice_in(each) for key, each in args.items() if isinstance(each, Mapping)}
    if code in _ABOUT_DICE and all(len(dice) == 1 for dice in inner.values()):
        return [{"code": code, "args": {**args, **{key: dice[0] for key, dice in inner.items()}}}]
    return [each for dice in inner.values() for each in dice]


def _masked(value: Any, shown: Mapping[str, Token]) -> Any:
    if isinstance(value, list):
        return [_masked(each, shown) for each in value]
    if not (isinstance(value, Mapping) and "id" in value):
        return value
    token = shown.get(str(value["id"]))
    return {"id": token.id, "name": token.label} if token else {"id": "", "name": ""}
