"""Who is in the fight, and in what order."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.fight import Fight, Place
from masume.core.model.map import Map, fresh_ids, in_order
from masume.core.model.message import Phrase
from masume.core.model.sheet import Spent
from masume.core.model.tokens import Token
from masume.core.rules.play.state import Play
from masume.core.rules.play.throws import BOARD_ROLLS, Answer, settle

STARTS = Phrase("fight.starts", "A fight begins")
INITIATIVE = Phrase("fight.initiative", "Initiative: {who:token}")
REVEALED = Phrase("fight.revealed", "{who:token} appears")
LEAVES = Phrase("fight.leaves", "{who:token} leaves the fight")


def members(map_: Map, place: Place) -> list[Token]:
    """The dead leave the order, but their place is kept for whatever ends on their turn."""
    return [
        map_.tokens[name]
        for name in place.tokens
        if name in map_.tokens and not map_.tokens[name].health.dead
    ]


def likely_fighters(map_: Map) -> list[str]:
    """Who joins when the GM has chosen nobody: the party, and the enemies that are out in the open."""
    return [t.id for t in in_order(map_.tokens) if t.side != "neutral" and not t.hidden and not t.health.dead]


def hidden_groups(map_: Map) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for token in in_order(map_.tokens):
        if token.hidden and token.group:
            groups.setdefault(token.group, []).append(token.id)
    return groups


def set_order(play: Play, order: Iterable[Place]) -> None:
    play.map = replace(play.map, fight=replace(play.map.fight or Fight(), order=tuple(order)))


def places(play: Play) -> tuple[Place, ...]:
    return play.map.fight.order if play.map.fight else ()


def change_place(play: Play, place_id: str, **fields: Any) -> None:
    set_order(play, (replace(place, **fields) if place.id == place_id else place for place in places(play)))


def join(play: Play, names: Sequence[str]) -> None:
    """Starts a fight if there is none. Initiative is rolled only where the bonus is known."""
    if not names:
        raise Refusal(_("Select the tokens that fight."))
    if play.map.fight is None:
        play.log(STARTS())
    for name in names:
        if any(name in place.tokens for place in places(play)):
            continue
        token = play.change(name, spent=Spent())
        mates = (
            p for p in places(play) if any(token.group == each.group != "" for each in members(play.map, p))
        )
        if place := next(mates, None):
            change_place(play, place.id, tokens=(*place.tokens, name))
            continue
        place = Place(next(fresh_ids("p", {each.id: each for each in places(play)})), (name,))
        set_order(play, (*places(play), place))
        if play.engine.initiative(play.referee, token).bonus is not None and play.automates("rolls"):
            roll_initiative(play, place.id, BOARD_ROLLS)


def reveal(play: Play, names: Sequence[str]) -> None:
    """They appear, and join any fight that is under way."""
    for name in names:
        play.log(REVEALED(who=play.change(name, hidden=False)))
    if play.map.fight:
        join(play, names)


def roll_initiative(play: Play, place_id: str, answer: Answer) -> None:
    """Asked to roll for a token with no bonus, the board gives the bare die, and says so."""
    token = members(play.map, next(place for place in places(play) if place.id == place_id))[0]
    result = settle(play, play.engine.initiative(play.referee, token), answer)
    total = result.natural if result.total is None else result.total
    play.log(INITIATIVE(who=token), *result.details[answer.total is not None :], figure=total)
    change_place(play, place_id, initiative=total)
    set_order(
        play, sorted(places(play), key=lambda place: (place.initiative is None, -(place.initiative or 0)))
    )


def move_place(play: Play, place_id: str, before: str | None) -> None:
    """Put it before another, or last. It takes its neighbour's initiative, so that it stays there."""
    moving = next(place for place in places(play) if place.id == place_id)
    rest = [place for place in places(play) if place is not moving]
    index = next((index for index, place in enumerate(rest) if place.id == before), len(rest))
    if before == place_id or not rest:
        return
    above, below = (rest[i].initiative if 0 <= i < len(rest) else None for i in (index - 1, index))
    initiative = moving.initiative
    if below is not None and (initiative is None or initiative < below):
        initiative = below
    if index and (above is None or (initiative is not None and initiative > above)):
        initiative = above
    set_order(play, [*rest[:index], replace(moving, initiative=initiative), *rest[index:]])


def set_surprised(play: Play, names: Sequence[str], surprised: bool) -> None:
    set_order(
        play, (replace(p, surprised=surprised) if set(p.tokens) & set(names) else p for p in places(play))
    )


def leave(play: Play, names: Sequence[str]) -> None:
    for name in names:
        play.log(LEAVES(who=play.change(name, spent=Spent())))
    set_order(play, (replace(p, tokens=tuple(n for n in p.tokens if n not in names)) for p in places(play)))
