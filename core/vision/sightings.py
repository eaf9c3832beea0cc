"""This module is the one place where a step's vision is worked out, as the document commits the step.

`vision_after` explores along the routes that were walked, records on the tokens what the party has seen of
them, and keeps from the players each new log line that they did not witness.
"""

from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from masume.core.model.edited import changed_ids, matching
from masume.core.model.floors import all_floors, with_ground
from masume.core.model.map import Map
from masume.core.model.message import LogEntry, Message
from masume.core.model.step_result import StepResult, Walk
from masume.core.model.tokens import LastSeen, Token, is_mounted
from masume.core.rules.loading import rules_of
from masume.core.rules.referee import Referee
from masume.core.rules.secret_conditions import names_secret_condition
from masume.core.rules.status import Status, is_beaten
from masume.core.vision.copy_numbers import with_copy_numbers
from masume.core.vision.explored import Exploration, explore
from masume.core.vision.party_vision import PartyVision
from masume.core.vision.players_log import named_in

_STRIDE = 3
_MOST_LOOKS = 12
"""On a route the party looks round every third square, or less often on a long one."""


@dataclass(frozen=True)
class Vision:
    """A vision is a map whose memory and sightings are up to date, with what the party sees on it."""

    party: PartyVision
    shown: frozenset[str]
    """The ids of the tokens that the players see."""
    exploration: Exploration

    @property
    def referee(self) -> Referee:
        return self.party.referee

    @property
    def map(self) -> Map:
        return self.party.referee.map


def vision_of(referee: Referee) -> Vision:
    """Works out the vision of a map that no step has led to, such as one that has just been opened."""
    party = PartyVision(referee)
    exploration = explore(party)
    party = party.at(exploration.map)
    shown = party.shown_ids()
    return Vision(party.at(with_copy_numbers(exploration.map, shown)), shown, exploration)


def vision_restored(before: Vision, map_: Map) -> Vision:
    """Works out the vision of a map from the history, whose memory and sightings are already up to date."""
    party = before.party.at(map_)
    return Vision(party, party.shown_ids_since(before.party, before.shown), before.exploration)


def vision_after(before: Vision, step: StepResult, on_board: bool) -> Vision:
    """Works out what the party saw of a step from `before`. Its map is the one to commit.

    While the GM prepares a map, what is in view has not really been seen. It counts once the map is
    `on_board` or a fight is under way.
    """
    pieces = working_out_vision(before, step, on_board)
    while True:
        try:
            next(pieces)
        except StopIteration as finished:
            vision: Vision = finished.value
            return vision


def working_out_vision(before: Vision, step: StepResult, on_board: bool) -> Generator[None, None, Vision]:
    """This is `vision_after` in short pieces, for a window that must answer between them."""
    map_, exploration = step.map, before.exploration
    entries, party = _lines_as_witnessed(before, step)
    on_the_way = party
    for moment in _moments_on_the_way(step):
        yield
        on_the_way = on_the_way.at(_with_memory_of(map_, moment))
        exploration = explore(on_the_way, exploration, passing=True)
        map_ = _with_memory_of(exploration.map, map_)
    yield
    party = party.at(map_)
    exploration = explore(party, exploration)
    party = party.at(exploration.map)
    shown = party.shown_ids_since(before.party, before.shown)
    map_ = _with_sightings(before, exploration.map, shown, on_board)
    return Vision(party.at(map_.put(*entries) if entries else map_), shown, exploration)


def _with_memory_of(source: Map, map_: Map) -> Map:
    for number, floor in enumerate(all_floors(source)):
        map_ = with_ground(map_, number, memory=floor.memory)
    return map_


def _moments_on_the_way(step: StepResult) -> Iterator[Map]:
    """Yields the map at each place where the party looks round. The creatures there are never shown."""
    if step.map.options.fog == "sight":
        for walk in step.walks:
            if walk.map.options.fog == "sight" and walk.map.bounds == step.map.bounds:
                yield from _moments_of(walk)


def _moments_of(walk: Walk) -> Iterator[Map]:
    map_, path = walk.map, walk.path
    walker = map_.tokens[walk.token_id]
    movers = [walker, *(rider for rider in matching(map_.tokens, is_mounted) if rider.mount == walker.id)]
    if not any(token.side == "party" for token in movers):
        return
    stride = max(_STRIDE, len(path) // _MOST_LOOKS + 1)
    floors = walk.floors or (walker.floor,) * len(path)
    for index in range(1, len(path) - 1):
        # It also looks round on reaching a floor, which it may leave again within a stride.
        if index % stride and floors[index] == floors[index - 1]:
            continue
        dx, dy = path[index][0] - walker.at[0], path[index][1] - walker.at[1]
        moved = [replace(t, at=(t.at[0] + dx, t.at[1] + dy), floor=floors[index]) for t in movers]
        if all(map_.bounds.encloses(token.footprint) for token in moved):
            yield map_.put(*moved)


def _lines_as_witnessed(before: Vision, step: StepResult) -> tuple[list[LogEntry], PartyVision]:
    """Returns the step's new log entries that must be changed, and the party's vision at its end."""
    log, party, entries = step.map.log, before.party, {}
    for line in step.lines:
        if line.entry_id in log:
            party = party.at(line.map)
            entries[line.entry_id] = _as_witnessed(log[line.entry_id], [party], line.about)
    party = party.at(step.map)
    for entry_id in changed_ids(before.map.log, log):
        if entry_id not in before.map.log and entry_id not in entries:
            # Nothing says when this line was written, so the players must have seen both ends of the step.
            entries[entry_id] = _as_witnessed(log[entry_id], [before.party, party])
    return [entry for entry in entries.values() if entry != log[entry.id]], party


def _as_witnessed(entry: LogEntry, moments: Sequence[PartyVision], about: Iterable[str] = ()) -> LogEntry:
    """Makes each message about an unseen creature or a secret condition the GM's alone, for good."""

    def judged(message: Message, unnamed: Iterable[str] = ()) -> Message:
        if message.audience == "gm":
            return message
        token_ids = {*named_in(message), *unnamed}
        seen = all(_sees_all(party, token_ids) for party in moments)
        secret = all(names_secret_condition(message, party.referee.map) for party in moments)
        return message if seen and not secret else replace(message, audience="gm")

    return replace(entry, message=judged(entry.message, about), details=tuple(map(judged, entry.details)))


def _sees_all(party: PartyVision, token_ids: Iterable[str]) -> bool:
    """Says whether the players see each of these tokens that is on the map and is not one of their own."""
    tokens = party.referee.map.tokens
    named = (tokens[token_id] for token_id in token_ids if token_id in tokens)
    return all(token.side == "party" or party.shows(token) for token in named)


def _with_sightings(before: Vision, map_: Map, shown: frozenset[str], on_board: bool) -> Map:
    """Records on the tokens which of them the party has met and lost sight of, and numbers the copies."""
    old = before.map
    in_play = on_board or bool(old.fight and old.fight.round and map_.options.fog == old.options.fog)
    came_or_went = frozenset() if shown is before.shown else shown ^ before.shown
    edited_ids = changed_ids(old.tokens, map_.tokens)
    remembered = [token.id for token in matching(map_.tokens, _has_last_seen)]
    changed, names = [], set[str]()
    for token_id in dict.fromkeys([*edited_ids, *sorted(came_or_went), *remembered]):
        earlier, token = old.tokens.get(token_id), map_.tokens.get(token_id)
        if token:
            now = _as_known(token, earlier, token_id in shown)
            if earlier and in_play and token_id in before.shown and token_id not in shown:
                met = bool(token.name) and token.name == earlier.name
                now = replace(now, met=met, last_seen=_last_seen(earlier, old))
            if now.last_seen and (token_id in shown or not (map_.fight and map_.fight.slot_of(token_id))):
                now = replace(now, last_seen=None)
            if now is not token and now != token:
                changed.append(now)
            token = now
        if token_id in came_or_went or _numbering(earlier) != _numbering(token):
            names.update(each.name for each in (earlier, token) if each)
    if changed:
        map_ = map_.put(*changed)
    if names:
        map_ = with_copy_numbers(map_, shown, names)
    # A number that has been on the board stays, even if its token is hidden after the board has closed.
    if on_board and (numbered := matching(map_.tokens, _is_numbered_but_unmet)):
        map_ = map_.put(*(replace(token, met=True) for token in numbered))
    return map_


def _has_last_seen(token: Token) -> bool:
    return token.last_seen is not None


def _is_numbered_but_unmet(token: Token) -> bool:
    return bool(token.number) and not token.met


def _numbering(token: Token | None) -> tuple[object, ...]:
    """Returns the fields of a token on which the numbers of its copies depend."""
    return (token.name, token.number, token.letter, token.met) if token else ()


def _as_known(token: Token, earlier: Token | None, shown: bool) -> Token:
    """Takes off the sightings that a pasted token had from its original, or a renamed one by its old name."""
    if earlier is None:
        return replace(token.as_new(), number=token.number if shown else None)
    if earlier.name != token.name:
        return replace(token.as_new(), last_seen=token.last_seen)
    return token


def _last_seen(token: Token, map_: Map) -> LastSeen | None:
    """Returns how a creature was last seen. Only one with a row in the players' turn order keeps that."""
    if map_.fight and map_.fight.slot_of(token.id) and not is_beaten(Status(token, rules_of(map_))):
        return LastSeen(token.name, token.number, token.side)
    return None
