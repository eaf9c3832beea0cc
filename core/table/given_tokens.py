"""Follows the tokens that the GM has given to players, from step to step and from map to map.

An id alone will not do. It means another creature on another map, and a new token may take that of one
which has gone. Either would hand a player a stranger's sheet.
"""

import weakref
from collections.abc import Iterable
from dataclasses import dataclass

from masume.core.editing.document import Document
from masume.core.model.map import in_order
from masume.core.model.tokens import Token


@dataclass(eq=False)
class GivenToken:
    """A given token is one creature that a player runs, wherever it now stands."""

    token: Token
    """This is how it was last seen."""
    document: weakref.ref[Document]
    """It was last seen there."""
    present: bool = True
    """This says whether it stands on the map that is being followed."""


def follow_tokens(given: Iterable[GivenToken], document: Document | None) -> None:
    """Finds each creature on the document's map. It must be called after every step of that map."""
    taken: set[str] = set()
    lost = list(dict.fromkeys(given))
    if document:
        for find in (_unchanged, _namesake, _renamed):
            # Arrivals have the highest ids, so a group with one name is matched from its end.
            for each in lost[::-1]:
                free = [token for token in find(each, document) if token.id not in taken]
                if free:
                    each.token, each.document, each.present = free[-1], weakref.ref(document), True
                    taken.add(each.token.id)
                    lost.remove(each)
    for each in lost:
        each.present = False


def _in_its_place(given: GivenToken, document: Document) -> list[Token]:
    token = document.settled.tokens.get(given.token.id)
    return [token] if token and given.document() is document else []


def _unchanged(given: GivenToken, document: Document) -> list[Token]:
    was = given.token
    return [
        token
        for token in _in_its_place(given, document)
        if (token.label, token.side) == (was.label, was.side)
        and (given.present or was.side == "party" or token == was)
    ]


def _namesake(given: GivenToken, document: Document) -> list[Token]:
    """Returns the tokens that stand for it. One that the GM hides may be a double, so it is left out."""
    was = given.token
    if given.present and given.document() is document and was.id in document.settled.tokens:
        return []
    tokens = in_order(document.settled.tokens)
    return [token for token in tokens if _stands_for(token, was) and not token.hidden]


def _stands_for(token: Token, was: Token) -> bool:
    """Characters are matched by their lasting ids. Without them, only a member of the party is, by name."""
    if token.side != was.side:
        return False
    if token.character and was.character:
        return token.character == was.character
    # A creature has a number only on a map where another of its name stands.
    same_name = token.name == was.name and (token.number == was.number or not (token.number and was.number))
    return was.side == "party" and bool(was.name) and same_name


def _renamed(given: GivenToken, document: Document) -> list[Token]:
    return _in_its_place(given, document) if given.present else []
