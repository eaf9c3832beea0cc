"""A seat knows things by aliases, since the map's own ids count what the players have not seen."""

from collections.abc import Hashable, Iterable
from typing import Generic, TypeVar

_Key = TypeVar("_Key", bound=Hashable)


class Aliases(Generic[_Key]):
    """This class names the things of one kind for one seat. It never gives out an alias twice."""

    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._given = 0
        self._numbers: dict[_Key, int] = {}

    def keep_only(self, keys: Iterable[_Key]) -> None:
        """Forgets all else, and names the new ones in the order given, which must not depend on a secret."""
        self._numbers = {key: self.number(key) for key in keys}

    def number(self, key: _Key) -> int:
        if key not in self._numbers:
            self._given += 1
            self._numbers[key] = self._given
        return self._numbers[key]

    def alias(self, key: _Key) -> str:
        """Returns the alias of something that the seat is being told of."""
        return f"{self._prefix}{self.number(key)}"

    def find(self, alias: str) -> _Key | None:
        """Returns what an alias stands for, or None if the seat does not know it now."""
        return next((key for key in self._numbers if self.alias(key) == alias), None)

    def __contains__(self, key: object) -> bool:
        return key in self._numbers


class SeatAliases:
    """These are all the aliases of one seat."""

    def __init__(self) -> None:
        self.tokens = Aliases[str]("t")
        self.abilities = Aliases[tuple[str, str]]("a")
        """A key is the id of a token and the key of its `Deed`."""
        self.questions = Aliases[str]("q")
        """A key is the id of a `PlayerQuestion`."""
        self.options = Aliases[str]("o")
        """A key is that of a `Deed`, or the code of a question's option."""

    def forget(self) -> None:
        for aliases in (self.tokens, self.abilities, self.questions, self.options):
            aliases.keep_only(())
