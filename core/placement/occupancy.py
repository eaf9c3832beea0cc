"""This module says where a footprint would lie on tokens. A change costs only as much as it has moved."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

from masume.core.model.edited import changed_ids
from masume.core.model.grid import Square
from masume.core.model.tokens import Token
from masume.core.placement.steps import DIRECTIONS


class Occupancy(NamedTuple):
    """This holds the places where a footprint of one width meets tokens. `at` gives that of other tokens."""

    span: int
    tokens: Mapping[str, Token] = {}
    unplaced: frozenset[str] = frozenset()
    """The tokens with these ids take up no space."""
    overlaps: Mapping[Square, list[Token]] = {}
    """This gives the tokens that the footprint would lie on, for each place that has any."""
    beside: Mapping[Square, list[int]] = {}
    """This gives, by place, the directions in which a step brings the footprint onto a token."""

    def at(self, tokens: Mapping[str, Token], unplaced: frozenset[str]) -> "Occupancy":
        if tokens is self.tokens and unplaced == self.unplaced:
            return self
        changed = {*changed_ids(self.tokens, tokens), *(unplaced ^ self.unplaced)}
        met: dict[Square, list[Token]] = {}
        for token_id in changed:
            for place in (
                *self._places_on(self.tokens.get(token_id)),
                *self._places_on(tokens.get(token_id)),
            ):
                met[place] = [each for each in self.overlaps.get(place, ()) if each.id not in changed]
        for token_id in changed - unplaced:
            for place in self._places_on(tokens.get(token_id)):
                met[place].append(tokens[token_id])
        are_stacked = any(len(found) > 1 for found in met.values())
        order = dict(zip(tokens, count())) if are_stacked else {}
        overlaps, beside = {**self.overlaps}, {**self.beside}
        for (x, y), found in met.items():
            if found:
                overlaps[x, y] = sorted(found, key=lambda token: order.get(token.id, 0))
            else:
                overlaps.pop((x, y), None)
            if bool(found) != ((x, y) in self.overlaps):
                for direction, (dx, dy) in enumerate(DIRECTIONS):
                    others = [each for each in beside.pop((x - dx, y - dy), ()) if each != direction]
                    if found or others:
                        beside[x - dx, y - dy] = [*others, direction] if found else others
        return Occupancy(self.span, tokens, unplaced, overlaps, beside)

    def _places_on(self, token: Token | None) -> Iterator[Square]:
        if token:
            (x, y), side = token.at, token.span
            for row in range(y - self.span + 1, y + side):
                for column in range(x - self.span + 1, x + side):
                    yield column, row
