"""The library: the party and the monsters that are kept between maps, in a file of their own."""

import contextlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from masume.core.editing.tokens import name_and_number
from masume.core.errors import Refusal
from masume.core.formats import items
from masume.core.formats.files import reading, write_json
from masume.core.formats.masume_file import lay_out, with_pictures
from masume.core.formats.part import Id, Numeric, Part, Slug, Word
from masume.core.formats.picture import write_pictures
from masume.core.formats.presets import presets
from masume.core.formats.reading import NewerVersion, check_version, decode, parse_json, validate
from masume.core.formats.token_parts import TokenPart
from masume.core.i18n import _
from masume.core.model.features import Picture
from masume.core.model.map import Map, fresh_ids
from masume.core.model.sheet import Health, Spent
from masume.core.model.tokens import Token
from masume.core.spelling import slug

VERSION = 1


@dataclass(frozen=True)
class Library:
    """Immutable, as a map is. An entry is a token whose place means nothing."""

    own: Mapping[str, Token] = field(default_factory=dict)
    removed: frozenset[str] = frozenset()
    """The presets that were deleted. The others are not stored, so they follow the language."""
    pictures: Mapping[str, Picture] = field(default_factory=dict)
    extra: Mapping[str, Any] = field(default_factory=dict)
    made_for: Mapping[str, str] = field(default_factory=dict)
    """The rule set of each own entry. House rules share the entries of the set that they are based on."""
    rules: str = Map.rules
    """The rule set whose entries are offered, and which new ones are for. It is not stored."""

    def under(self, rules: str) -> "Library":
        return self if rules == self.rules else replace(self, rules=rules)

    @cached_property
    def entries(self) -> Mapping[str, Token]:
        """By id: the party first, then by name."""
        held = {token.id: token for token in presets(self.rules) if token.id not in self.removed}
        held |= {key: entry for key, entry in self.own.items() if self.made_for[key] == self.rules}
        return {t.id: t for t in sorted(held.values(), key=lambda t: (t.side != "party", slug(t.label)))}

    def named(self, name: str) -> Token | None:
        return next((entry for entry in self.entries.values() if slug(entry.name) == slug(name)), None)

    def put(self, entry: Token, picture: Picture | None = None) -> "Library":
        """Replaces the entry with its id. One with an empty id is added."""
        entry = replace(entry, id=entry.id or next(fresh_ids("e", self.own)))
        pictures = dict(self.pictures)
        if picture:
            entry, pictures[picture.id] = replace(entry, picture=picture.id), picture
        return replace(self, own={**self.own, entry.id: entry}, pictures=pictures)._tidied()

    def keep(self, token: Token, picture: Picture | None = None) -> "Library":
        """Takes a token from a map, rested and without a copy's number. It replaces its namesake."""
        name, health = kept_name(token), token.health
        namesake = self.named(name)
        entry = replace(
            token,
            id=namesake.id if namesake else "",
            at=(0, 0),
            name=name,
            elevation=0,
            hidden=False,
            beneath=False,
            squeezing=False,
            mount=None,
            group="",
            health=Health(health.max_hp or health.hp, health.max_hp, extra=health.extra),
            conditions=(),
            spent=Spent(),
        )
        return self.put(entry, picture)

    def merged(self, tokens: Iterable[Token]) -> tuple["Library", int]:
        """Adds those whose names are new, and says how many. Only an untouched preset gives way."""
        own, ids = dict(self.own), fresh_ids("e", self.own)
        by_name = {slug(entry.name): entry.id for entry in self.entries.values()}
        for token in tokens:
            key = by_name.setdefault(slug(token.name), next(ids))
            own.setdefault(key, replace(token, id=key))
        return replace(self, own=own)._tidied(), len(own) - len(self.own)

    def without(self, ids: Iterable[str]) -> "Library":
        gone = set(ids)
        own = {key: entry for key, entry in self.own.items() if key not in gone}
        removed = self.removed | (gone & {token.id for token in presets(self.rules)})
        return replace(self, own=own, removed=removed)._tidied()

    def _tidied(self) -> "Library":
        used = {entry.picture for entry in self.own.values()}
        return replace(
            self,
            pictures={key: each for key, each in self.pictures.items() if key in used},
            made_for={key: self.made_for.get(key, self.rules) for key in self.own},
        )


def kept_name(token: Token) -> str:
    return name_and_number(token.label)[0]


class _Entry(TokenPart):
    at: tuple[int, int] = (0, 0)


class _File(Part):
    format: Annotated[Literal["masume-library"], Slug]
    version: Annotated[int, Field(ge=1, le=VERSION), Numeric]
    removed: list[Id] = []
    made_for: dict[str, Word] = {}
    tokens: list[_Entry] = []
    pictures: dict[str, str] = {}


def loads(text: str) -> Library:
    check_version(data := parse_json(text), VERSION)
    file = validate(_File, data)
    held = with_pictures(
        replace(Map.blank(1, 1), tokens=items.collection("tokens", file.tokens, "e")), file.pictures
    )
    made_for = {key: file.made_for.get(key, Map.rules) for key in held.tokens}
    return Library(held.tokens, frozenset(file.removed), held.pictures, file.model_extra or {}, made_for)


def dumps(library: Library) -> str:
    tokens = [{key: value for key, value in t.items() if key != "at"} for t in items.listed(library.own)]
    data = {"format": "masume-library", "version": VERSION, "removed": sorted(library.removed)}
    data |= {"made_for": dict(sorted(library.made_for.items())), "tokens": tokens}
    return lay_out({**data, **library.extra, "pictures": write_pictures(library.pictures)})


def open_library(path: Path) -> tuple[Library, str]:
    """Gives the library and, if a damaged file had to be set aside, what to tell the GM.

    A file that may be sound (a newer one, or one that another program holds) is refused and left in place.
    """
    if not path.exists():
        return Library(), ""
    try:
        with reading(path) as data:
            return loads(decode(data)), ""
    except Refusal as refusal:
        if isinstance(refusal.__cause__, NewerVersion | OSError):
            raise
        names = (path.with_suffix(f".unreadable-{number}.json") for number in count(1))
        aside = next(name for name in names if not name.exists())
        try:
            path.rename(aside)
        except OSError:
            raise refusal from None
        text = _("{cause} It was set aside as {file}, and the library starts afresh.")
        return Library(), text.format(cause=refusal, file=aside.name)


def save_library(library: Library, path: Path) -> None:
    with contextlib.suppress(OSError):  # Writing then names the cause.
        path.parent.mkdir(parents=True, exist_ok=True)
    write_json(path, dumps(library))
