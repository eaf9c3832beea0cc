"""This module lists the ready-made abilities that a GM can give to a token, and searches lists by name."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from masume.core.i18n import _
from masume.core.model.abilities import Ability
from masume.core.model.tokens import Token
from masume.core.rules.ability_text import describe_ability
from masume.core.rules.built_in_creatures import SRD_RULES
from masume.core.rules.likenesses import likenesses
from masume.core.rules.ruleset import RuleSet
from masume.core.rules.srd.spells import ShippedAbility, class_features, spells, weapons
from masume.core.spelling import folded

FoundT = TypeVar("FoundT")

_HIRAGANA_AS_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_PUNCTUATION = re.compile(r"[\W_]+")


class CatalogueEntry(NamedTuple):
    """This is a ready-made ability, and where it comes from."""

    ability: Ability
    origin: str
    """This says, in the user's language, what it is or whose it is: "Level 3 spell", "Wolf"."""
    owner: Token | None = None
    feature: ShippedAbility | None = None

    def for_token(self, token: Token) -> Ability:
        """Returns the ability as this token would have it: a feature's uses may follow its level."""
        return self.feature.for_stats(token.stats) if self.feature else self.ability


def shipped_abilities(rules: RuleSet) -> list[CatalogueEntry]:
    """Returns the spells, features, weapons and powers that Masume ships for a rule set."""
    # An invented name says little, so such an ability is listed, and found, by what it does.
    entries = [CatalogueEntry(each, describe_ability(each, rules).text) for each in likenesses(rules)]
    if rules.based_on == SRD_RULES:
        entries += [CatalogueEntry(each.ability, _("Weapon")) for each in weapons()]
        entries += [
            CatalogueEntry(each.ability, _("Class feature"), feature=each) for each in class_features()
        ]
        entries += [CatalogueEntry(each.ability, _spell_origin(each.level)) for each in spells()]
    return entries


def _spell_origin(level: int) -> str:
    return _("Level {level} spell").format(level=level) if level else _("Cantrip")


def creature_abilities(creatures: Iterable[Token]) -> list[CatalogueEntry]:
    """Returns the abilities of these creatures, but for their spells."""
    return [
        CatalogueEntry(ability, creature.label, creature)
        for creature in creatures
        for ability in creature.abilities
        if ability.listed_kind != "spell"
    ]


def search_key(text: str) -> str:
    """Returns text without the differences that a search ignores: case, width, punctuation and kana."""
    return _PUNCTUATION.sub("", folded(text).translate(_HIRAGANA_AS_KATAKANA))


class Searchable(NamedTuple):
    """These are the search keys of one thing in a list."""

    names: tuple[str, ...]
    """These are its names in each language."""
    description: str

    @staticmethod
    def of(names: Iterable[str], description: str = "") -> "Searchable":
        return Searchable(tuple(search_key(name) for name in names if name), search_key(description))


def search(things: Sequence[FoundT], keys_of: Callable[[FoundT], Searchable], typed: str) -> list[FoundT]:
    """Returns the things that have every typed word, the best first: "wolf" gives the wolf, then the rest."""
    words, whole = [search_key(word) for word in typed.split()], search_key(typed)

    def has_every_word(thing: FoundT) -> bool:
        names, description = keys_of(thing)
        return all(any(word in text for text in (*names, description)) for word in words)

    def rank(thing: FoundT) -> tuple[bool, bool, bool]:
        names = keys_of(thing).names
        begins = any(name.startswith(whole) for name in names)
        return whole not in names, not begins, not any(whole in name for name in names)

    return sorted(filter(has_every_word, things), key=rank) if whole else list(things)
