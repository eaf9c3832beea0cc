"""This module gives the log as one player reads it, on a phone or in `masume play --as`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from masume.core.engines.arianrhod import covering
from masume.core.game.player.known_map import KnownMap
from masume.core.model.message import LogEntry, Message
from masume.core.model.message_squares import line_with_squares
from masume.core.play import budget, moves, turns, use_records, uses
from masume.core.play.initiative_slots import TURN
from masume.core.vision.players_log import for_players, named_in

_TURN_CODES = (turns.ROUND.code, TURN.code)
"""The true lines of these codes come late where an unseen creature takes a turn first."""
_PARTY_PHRASES = (
    uses.USES,
    budget.MANOEUVRE,
    moves.ELEVATION,
    moves.MOUNTS,
    moves.DISMOUNTS,
    moves.STOPS_SHORT,
    use_records.COVERS,
    covering.COVERS,
)
_PARTY_CODES = tuple(phrase.code for phrase in (*_PARTY_PHRASES, moves.FORCED["teleport"]))
"""A player also reads these lines, without their details, where they are about the party."""
_DOOR_CODES = (moves.OPENS.code, moves.CLOSES.code)


def latest_lines(known: KnownMap, count: int) -> list[LogEntry]:
    """Returns the last lines that the player may read, the oldest first. Their ids are the true ones."""
    log = known.true_referee.map.log
    newest_first = sorted(log, key=lambda entry_id: (len(entry_id), entry_id), reverse=True)
    told = (line for entry_id in newest_first if (line := _as_told(known, log[entry_id])))
    return list(islice(told, count))[::-1]


def own_action_lines(before: KnownMap, after: KnownMap, entries: Iterable[LogEntry]) -> list[LogEntry]:
    """Returns what a player reads of the lines of their own action, and of any turn that it has begun."""
    told = (
        _plain(entry, after) if entry.message.code in _DOOR_CODES else _as_told(after, entry)
        for entry in entries
    )
    return [*filter(None, told), *(LogEntry("", message) for message in _turn_messages(before, after))]


def _turn_messages(before: KnownMap, after: KnownMap) -> Iterator[Message]:
    old, new = before.map.fight, after.map.fight
    if not (old and new) or (old.round, old.active) == (new.round, new.active):
        return
    if new.round != old.round:
        yield turns.ROUND(round=new.round)
    for token_id in new.current.tokens[:1] if new.current else ():
        yield TURN(who=after.map.tokens[token_id])


def _as_told(known: KnownMap, entry: LogEntry) -> LogEntry | None:
    message, tokens = entry.message, known.map.tokens
    if message.code in _TURN_CODES:
        return None
    if message.code in _PARTY_CODES:
        is_ours = all(each in tokens and tokens[each].side == "party" for each in named_in(message))
        return _plain(entry, known) if is_ours else None
    told = for_players(entry, known.true_referee.map, tokens)
    if told is None:
        return None
    args = {key: _with_id(known, value, message.args[key]) for key, value in told.message.args.items()}
    return replace(told, message=Message(message.code, args))


def _plain(entry: LogEntry, known: KnownMap) -> LogEntry | None:
    """Returns a line without its details and its floors."""
    message = entry.message
    if message.audience == "gm":
        return None
    args = {key: _with_id(known, value, value) for key, value in message.args.items()}
    line = LogEntry(entry.id, Message(message.code, args), reversed=entry.reversed)
    return line_with_squares(line, lambda square: square[:2])


def _with_id(known: KnownMap, told: Any, true: Any) -> Any:
    """Gives a creature that is in sight its id and its present name."""
    token = known.map.tokens.get(str(true.get("id"))) if isinstance(true, Mapping) else None
    return {"id": token.id, "name": token.label} if token else told
