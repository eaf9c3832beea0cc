"""This module holds all that the parts of a seat's state are built from."""

from collections.abc import Iterable
from dataclasses import dataclass

from masume.core.game.player.known_map import KnownMap
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.rules.referee import Referee
from masume.core.table.aliases import SeatAliases


@dataclass(frozen=True)
class Viewpoint:
    """A viewpoint is what one seat knows at one moment, and where it is looking."""

    known: KnownMap
    copy: Map
    """This is the known map, without the creatures that the seat does not see now."""
    own: tuple[Token, ...]
    focus: Token | None
    floor: int
    aliases: SeatAliases

    @property
    def referee(self) -> Referee:
        return self.known.referee

    def owns(self, token_id: str) -> bool:
        return token_id in self.known.token_ids

    def aliases_of(self, token_ids: Iterable[str]) -> tuple[str, ...]:
        """Returns the aliases of those of the tokens that the seat sees, in an order that tells nothing."""
        tokens = self.aliases.tokens
        seen = sorted((each for each in token_ids if each in tokens), key=tokens.number)
        return tuple(map(tokens.alias, seen))
