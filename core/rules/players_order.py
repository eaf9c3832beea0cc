"""The turn order as it would be if the creatures that the players cannot see did not exist."""

from collections.abc import Mapping
from dataclasses import replace

from masume.core.model.fight import Fight, Place
from masume.core.model.tokens import Token


def public_fight(fight: Fight | None, shown: Mapping[str, Token]) -> Fight | None:
    """An unseen creature's turn is passed over, so the next one that they can see is active, even if that
    is in the next round. A place is named after its first token, since its own id counts the others."""
    if fight is None:
        return None
    places = [_public(place, shown) for place in fight.order]
    order = [place for place in places if place]
    if not order:
        return None
    if not fight.current:
        return Fight(tuple(order), fight.round)
    start = fight.order.index(fight.current)
    for index, place in enumerate((places * 2)[start:], start):
        if place and (index == start or any(not shown[name].health.dead for name in place.tokens)):
            now = replace(place, delayed=place.delayed and index == start, begun=True)
            order[order.index(place)] = now
            return Fight(tuple(order), fight.round + index // len(places), now.id)
    return Fight(tuple(order), fight.round)


def starts_early(fight: Fight | None, public: Fight | None) -> tuple[str, ...]:
    """The tokens whose turn the players are shown while it is really an unseen creature's."""
    place = public and public.current
    true = fight.place_of(place.tokens[0]) if fight and place else None
    return place.tokens if place and true and (not true.begun or true.delayed) else ()


def _public(place: Place, shown: Mapping[str, Token]) -> Place | None:
    tokens = tuple(name for name in place.tokens if name in shown)
    if not tokens:
        return None
    return Place(f"p:{tokens[0]}", tokens, place.initiative, place.surprised, place.delayed, place.begun)
