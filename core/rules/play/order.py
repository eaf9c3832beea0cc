"""Who is in the fight, and in what order."""

from collections.abc import Container, Sequence
from dataclasses import replace

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.fight import Fight, Place
from masume.core.model.map import Map, fresh_ids, in_order
from masume.core.model.message import Phrase
from masume.core.model.sheet import Spent
from masume.core.model.tokens import Token
from masume.core.rules.play.places import (
    change_place,
    fight_of,
    members,
    place_named,
    put_before,
    set_order,
    sort_by_fixed_initiative,
)
from masume.core.rules.play.state import Play
from masume.core.rules.play.throws import BOARD_ROLLS, Answer, settle
from masume.core.rules.play.turns import hand_over

__all__ = [
    "hidden_groups",
    "in_the_fray",
    "join",
    "leave",
    "likely_fighters",
    "members",
    "move_place",
    "reveal",
    "roll_initiative",
    "set_surprised",
]

STARTS = Phrase("fight.starts", "A fight begins")
INITIATIVE = Phrase("fight.initiative", "Initiative: {who:token}")
REVEALED = Phrase("fight.revealed", "{who:token} appears")
LEAVES = Phrase("fight.leaves", "{who:token} leaves the fight")

_EARSHOT = 6
"""In squares."""


def likely_fighters(map_: Map) -> list[str]:
    """Who joins when the GM has chosen nobody: the party, and the enemies that are out in the open."""
    return [t.id for t in in_order(map_.tokens) if t.side != "neutral" and not t.hidden and not t.health.dead]


def in_the_fray(map_: Map, names: Sequence[str], seen: Container[str]) -> list[str]:
    """Of these, the party and the enemies that are seen, near one that is, or of its group.

    Where no enemy is seen there is nothing to go by, and it gives them all.
    """
    tokens = [map_.tokens[name] for name in names]
    met = [token for token in tokens if token.side != "party" and token.id in seen]

    def joins(token: Token) -> bool:
        near = token.footprint.grown(_EARSHOT)
        return any(near.overlaps(t.footprint) or (t.group and t.group == token.group) for t in met)

    return [token.id for token in tokens if token.side == "party" or not met or joins(token)]


def hidden_groups(map_: Map) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for token in in_order(map_.tokens):
        if token.hidden and token.group:
            groups.setdefault(token.group, []).append(token.id)
    return groups


def join(play: Play, names: Sequence[str]) -> None:
    """Starts a fight if there is none. Initiative is rolled only where the bonus is known."""
    living = [name for name in names if not play.token(name).health.dead]
    if not living:
        raise Refusal(_("Select the tokens that fight."))
    if play.map.fight is None:
        play.map = replace(play.map, fight=Fight())
        play.log(STARTS())
    for name in living:
        if fight_of(play).place_of(name):
            continue
        token, order = play.change(name, spent=Spent()), fight_of(play).order
        mates = (
            p
            for p in order
            if token.group
            and any((token.group, token.side) == (t.group, t.side) for t in members(play.map, p))
        )
        if place := next(mates, None):
            change_place(play, place.id, tokens=(*place.tokens, name))
            continue
        place = Place(next(fresh_ids("p", {each.id: each for each in order})), (name,))
        set_order(play, (*order, place))
        if play.engine.fixed_initiative(token) is not None:
            sort_by_fixed_initiative(play)
        elif play.engine.initiative(play.referee, token).bonus is not None and play.automates("rolls"):
            roll_initiative(play, place.id, BOARD_ROLLS)


def reveal(play: Play, names: Sequence[str]) -> None:
    """They appear, and join any fight that is under way."""
    for name in names:
        play.log(REVEALED(who=play.change(name, hidden=False)))
    if play.map.fight and not all(play.token(name).health.dead for name in names):
        join(play, names)


def roll_initiative(play: Play, place_id: str, answer: Answer) -> None:
    """Asked to roll for a token with no bonus, the board gives the bare die, and says so."""
    if not (living := members(play.map, place_named(play, place_id))):
        raise Refusal(_("That turn is no longer in the order."))
    if (fixed := play.engine.fixed_initiative(living[0])) is not None and answer.total is None:
        answer = Answer(total=fixed)
    elif fixed is not None and answer.total is not None:
        # Every round sorts by the sheets again, so that is where a typed figure has to go.
        play.put(*(replace(token, action_value=answer.total) for token in living))
    result = settle(play, play.engine.initiative(play.referee, living[0]), answer)
    total, earlier = result.natural if result.total is None else result.total, fight_of(play)
    play.log(INITIATIVE(who=living[0]), *result.details[answer.total is not None :], figure=total)
    change_place(play, place_id, initiative=total)
    set_order(play, sorted(fight_of(play).order, key=lambda p: (p.initiative is None, -(p.initiative or 0))))
    _skip_nobody(play, place_id, earlier)


def move_place(play: Play, place_id: str, before: str | None) -> None:
    """Put it before another, or last."""
    earlier = fight_of(play)
    put_before(play, place_id, before)
    _skip_nobody(play, place_id, earlier)


def _skip_nobody(play: Play, moved: str, earlier: Fight) -> None:
    """If the turn under way was moved down, those that it passed go first, and it is taken up after them."""
    was, now = ([place.id for place in fight.order] for fight in (earlier, fight_of(play)))
    if moved == earlier.active and now.index(moved) > was.index(moved):
        hand_over(play, was.index(moved))


def set_surprised(play: Play, names: Sequence[str], surprised: bool) -> None:
    for place in fight_of(play).order:
        if set(place.tokens) & set(names) and place.surprised != surprised:
            change_place(play, place.id, surprised=surprised)
            if place.begun and not surprised:
                play.put(*(replace(token, spent=Spent()) for token in members(play.map, place)))


def leave(play: Play, names: Sequence[str]) -> None:
    """The place whose turn it is stays even when it empties, so that the order goes on from there."""
    fight = fight_of(play)
    for name in filter(fight.place_of, names):
        play.log(LEAVES(who=play.change(name, spent=Spent())))
    kept = (replace(p, tokens=tuple(name for name in p.tokens if name not in names)) for p in fight.order)
    set_order(play, (place for place in kept if place.tokens or place.id == fight.active))
