"""Putting tokens on a map, copying and changing them, and taking them off without leaving loose ends."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from itertools import chain
from typing import Any

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.features import Picture
from masume.core.model.fight import Area, Fight
from masume.core.model.grid import Rect, Square
from masume.core.model.layers import Obstacle
from masume.core.model.map import Map, fresh_ids, in_order
from masume.core.model.sheet import Condition, End, Spent
from masume.core.model.tokens import MAX_TOKENS, Token
from masume.core.placement.movement import reachable
from masume.core.rules.referee import Referee

_NEARBY = 8
"""How far a copy looks for a free place: in movement points on foot, and failing that in squares."""


def add_token(map_: Map, template: Token, at: Square, picture: Picture | None = None) -> tuple[Map, Token]:
    """Gives the map and the token as it stands there. A second "Goblin" makes "Goblin 1" and "Goblin 2"."""
    if len(map_.tokens) >= MAX_TOKENS:
        raise Refusal(_("A map holds at most {limit} tokens.").format(limit=MAX_TOKENS))
    # A log line that is reversed later must not befall a newcomer.
    logged = set(_logged_ids(map_))
    token_id = next(name for name in fresh_ids("t", map_.tokens) if name not in logged)
    map_, name = _numbered(map_, template)
    token = replace(template, id=token_id, at=at, name=name, mount=None, spent=Spent())
    map_ = put_token(map_, token, picture)
    return map_, map_.tokens[token_id]


def put_token(map_: Map, token: Token, picture: Picture | None = None) -> Map:
    """Stores a token under its id, moved onto the map if need be, with `picture` as its portrait if given."""
    if picture:
        map_, token = map_.put(picture), replace(token, picture=picture.id)
    elif token.picture not in map_.pictures:
        token = replace(token, picture=None)
    return _without_unused_pictures(map_.put(replace(token, at=token.footprint.kept_within(map_.bounds))))


def name_and_number(name: str) -> tuple[str, int | None]:
    """Parts a copy's number, if it has one, from its name."""
    found = re.fullmatch(r"(.*\S)\s(\d{1,6})", name)
    return (found[1], int(found[2])) if found else (name, None)


def _numbered(map_: Map, template: Token) -> tuple[Map, str]:
    stem, own = name_and_number(template.name)
    kin = [(t, parts[1]) for t in in_order(map_.tokens) if (parts := name_and_number(t.name))[0] == stem]
    numbers = {number for _token, number in kin if number is not None}
    if not stem or not kin or (own is not None and own not in numbers):
        return map_, template.name
    first = next((token for token, number in kin if number is None), None)
    # Numbering one that the players see would tell them that another lies hidden.
    if first and 1 not in numbers and (first.hidden or not template.hidden):
        map_ = map_.put(replace(first, name=f"{stem} 1"))
    return map_, f"{stem} {max(numbers | {1}) + 1}"


def _logged_ids(map_: Map) -> Iterator[str]:
    def within(value: Any) -> Iterator[str]:
        if isinstance(value, Mapping):
            if isinstance(value.get("id"), str):
                yield value["id"]
            value = list(value.values())
        if isinstance(value, list):
            for each in value:
                yield from within(each)

    for entry in map_.log.values():
        yield from within([message.args for message in (entry.message, *entry.details)])
        if entry.outcome:
            yield entry.outcome.token


def duplicate_tokens(map_: Map, ids: Iterable[str]) -> tuple[Map, list[str]]:
    """Gives the map and the copies' ids. Each copy stands on the nearest free place."""
    referee, made = Referee(map_), []
    for original in [map_.tokens[name] for name in ids]:
        map_, copy = add_token(map_, original, _free_place(referee.at(map_), original))
        made.append(copy.id)
    return map_, made


def _free_place(referee: Referee, token: Token) -> Square:
    map_, near = referee.map, Rect(*token.at, 1, 1).grown(_NEARBY)
    taken = [other.footprint for other in map_.tokens.values() if other.footprint.overlaps(near.grown(4))]
    # Places that it could walk to come first, so that a copy does not land beyond a wall.
    on_foot = reachable(referee.travel(replace(token, conditions=())), _NEARBY)
    for at in chain.from_iterable(
        sorted(places, key=lambda at: (on_foot.get(at, 0), math.dist(at, token.at), at[1], -at[0]))
        for places in (on_foot, near.squares())
    ):
        footprint = Rect(*at, token.span, token.span)
        if (
            map_.bounds.encloses(footprint)
            and not any(footprint.overlaps(other) for other in taken)
            and not (map_.terrain.obstacle[footprint.slices] == Obstacle.IMPASSABLE).any()
        ):
            return at
    raise Refusal(_("There is no free place near {name}.").format(name=token.label))


def remove_tokens(map_: Map, ids: Iterable[str]) -> Map:
    """Whatever named them is cleared too, and what they concentrated on ends. The log stays as it is."""
    gone = {name for name in ids if name in map_.tokens}
    tokens = {name: _token_without(token, gone) for name, token in map_.tokens.items() if name not in gone}
    areas = {
        name: _area_without(area, gone) for name, area in map_.areas.items() if not _lapses(area.end, gone)
    }
    questions = {
        name: replace(question, caught=tuple(each for each in question.caught if each.token not in gone))
        for name, question in map_.questions.items()
        if not gone & {question.token, question.other} and question.area not in map_.areas.keys() - areas
    }
    overrules = {name: o for name, o in map_.overrules.items() if not gone & {o.viewer, o.target}}
    fight = map_.fight and _fight_without(map_.fight, gone)
    return _without_unused_pictures(
        replace(map_, tokens=tokens, areas=areas, questions=questions, overrules=overrules, fight=fight)
    )


def _lapses(end: End, gone: Set[str]) -> bool:
    return end.kind == "concentration" and end.token in gone


def _token_without(token: Token, gone: Set[str]) -> Token:
    def cleared(condition: Condition) -> Condition:
        # The turn that it was waiting for will never come, so it waits for its bearer's.
        end = replace(condition.end, token=token.id) if condition.end.token in gone else condition.end
        return replace(condition, source=None if condition.source in gone else condition.source, end=end)

    conditions = tuple(cleared(each) for each in token.conditions if not _lapses(each.end, gone))
    changed = replace(token, mount=None if token.mount in gone else token.mount, conditions=conditions)
    return token if changed == token else changed


def _area_without(area: Area, gone: Set[str]) -> Area:
    end = area.end
    if end.token in gone:
        end = replace(end, token=None) if end.kind == "rounds" else End("rounds")
    source, follows = (None if name in gone else name for name in (area.source, area.follows))
    return replace(area, source=source, follows=follows, end=end)


def _fight_without(fight: Fight, gone: Set[str]) -> Fight:
    """The place whose turn it is stays even when it empties, so that the order goes on from there."""
    places = (replace(p, tokens=tuple(name for name in p.tokens if name not in gone)) for p in fight.order)
    return replace(fight, order=tuple(place for place in places if place.tokens or place.id == fight.active))


def _without_unused_pictures(map_: Map) -> Map:
    used = {token.picture for token in map_.tokens.values()} | {map_.background and map_.background.picture}
    return map_.with_items(remove=[picture for key, picture in map_.pictures.items() if key not in used])
