"""This module splits a stat block's text into sentences, and evens out their spelling.

In an evened sentence all is in lower case but `SELF`, which stands for the creature. An amount such as
"7 (2d6)" is its dice alone, a saving throw is a "save", and "ft." is "feet". Where 2024 has a
creature "have the Prone condition", it "is prone", as in 2014.
"""

import re
import unicodedata
from typing import NamedTuple

from masume.core.rules.stat_blocks.entry import Creature

SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
DAMAGE_TYPES = (
    "acid|bludgeoning|cold|fire|force|lightning|necrotic|piercing|poison|psychic|radiant|slashing|thunder"
)
CONDITIONS = (
    "blinded|charmed|deafened|frightened|incapacitated|paralyzed|petrified|poisoned|restrained|stunned"
    "|unconscious"
)
CREATURE_TYPES = (
    "aberration|beast|celestial|construct|dragon|elemental|fey|fiend|giant|humanoid|monstrosity|ooze|plant"
    "|undead|demon|devil|elf"
)
COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7}
COUNTS |= {"eight": 8, "nine": 9, "ten": 10}

NUMBER = r"\d{1,3}"
COUNT = f"(?:{'|'.join(COUNTS)})"
DICE = r"(?:[1-9]\d?d[1-9]\d?(?:[+-]\d{1,3})?|\d{1,3})"
SCORE = f"(?:{'|'.join(SCORES)})"
SIZE = "(?:tiny|small|medium|large|huge|gargantuan)"
DAMAGE_TYPE = f"(?:{DAMAGE_TYPES})"
CONDITION = f"(?:{CONDITIONS})"
CREATURE_TYPE = f"(?:{CREATURE_TYPES})"
DAMAGES = rf"{DICE} {DAMAGE_TYPE} damage(?:,? plus {DICE} {DAMAGE_TYPE} damage)*"
"""This matches one or more amounts of typed damage."""
IT = "(?:SELF|it)"
"""This matches the creature itself, where no other could be meant."""
TARGET = f"(?:(?:the|a|that|each) (?:(?:{CONDITIONS}|cursed|swallowed) )?(?:target|creature)|it)"
"""This matches the creature that an earlier sentence has aimed at."""

_RULE_WORDS = (
    "and|or|but|if|when|while|unless|until|then|that|which|each|can|must|is|are|takes?|damage|save|hit|"
    f"advantage|disadvantage|prone|grappled|dies|killing|{CONDITIONS}"
)
THING = rf"(?:(?!(?:{_RULE_WORDS})\b)[a-z-]+,? ?){{1,6}}?"
"""This matches a few words of description, such as "an icy blast", among which is no word of the rules."""

_NOT_NAMES = frozenset({"target", "creature", "attack", "save", "of", "the", *DAMAGE_TYPES.split("|")})
_VERBS = "adds|can|casts|deals|exhales|has|is|makes|moves|must|regains|takes|uses"
_SHORTEST_NAME = 3
_LONGEST_SENTENCE = 500
_HAD = f"(?:{CONDITIONS}|grappled|prone)(?:,? (?:and )?(?:{CONDITIONS}|grappled|prone))*"
_SENTENCE_END = r"(?<=[.!?]) (?=[*_]*[A-Z]|- \*\*)|(?<=\.) (?=\d+ (?:\(\d+d|[A-Za-z]+ damage))"
"""Some sources leave out "Hit:", so that a sentence begins with its damage."""
_SPELLINGS = (
    (r"\bft\b\.?", "feet"),
    (r"\d+ ?\((\d+d\d+)(?: ?([+-]) ?(\d+))?\)", r"\1\2\3"),
    (r"\b(\d+d\d+) ?([+-]) ?(\d+)\b", r"\1\2\3"),
    (r"saving throw", "save"),
    (rf"\balso has the ({_HAD}) conditions?", r"is also \1"),
    (rf"\bhas the ({_HAD}) conditions?", r"is \1"),
    (rf"\bdoesn't have the ({_HAD}) condition", r"isn't \1"),
    (r"^response(?::|-+|—) ?", ""),
    (r" ?— ?", ", "),
    (r"\bmagically | against this magic", ""),
    (r"\b(?:she|he)\b", "it"),
    (r"\bof (?:her|him)\b", "of it"),
    (r"\b(?:her|him)(?=[.,]|$)", "it"),
    (r"\b(?:her|his)\b", "its"),
    (r"\bcannot\b", "can't"),
    (r"^(?:in addition|additionally), ", ""),
    (r"[ .]+$", ""),
)
_PUNCTUATION = str.maketrans({"’": "'", "−": "-", "–": "-", "*": None, "_": None})


class StatBlockSentence(NamedTuple):
    """This is a sentence as it was written, and as the patterns read it."""

    written: str
    evened: str


def split_sentences(text: str, creature: Creature) -> list[StatBlockSentence]:
    """Returns a text's sentences. One that is too long to be a rule has no evened form."""
    itself = _names_pattern(creature, plain(text))
    sentences = []
    for part in re.split(_SENTENCE_END, " ".join(text.split())):
        if part:
            sentences.append(StatBlockSentence(part, _evened(part, itself)))
    return sentences


def plain(text: str) -> str:
    """Returns a text in lower case, with plain letters and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PUNCTUATION).lower().split())


def _evened(sentence: str, itself: re.Pattern[str]) -> str:
    if len(sentence) > _LONGEST_SENTENCE:
        return ""
    evened = itself.sub("SELF", plain(sentence))
    for pattern, replacement in _SPELLINGS:
        evened = re.sub(pattern, replacement, evened)
    return evened


def _names_pattern(creature: Creature, text: str) -> re.Pattern[str]:
    """A text may use any run of the name's words, or the end of one word: a warhorse is "the horse".

    Somebody with a proper name has no article: Sergeant Maud is "Maud", as the subject of a clause.
    """
    words = re.findall(r"[\w'-]+", plain(creature.name))[:8]
    names = {" ".join(words[start:end]) for end in range(len(words) + 1) for start in range(end)}
    names |= {word[-length:] for word in words for length in range(4, min(len(word), 12))}
    if words and f"the {words[-1]}" in text:
        # Where a chain devil is "the devil", "the chain" is something else.
        names = {name for name in names if name.endswith(words[-1])}
    names |= set(plain(creature.type).split()[:1])
    usable = (name for name in names - _NOT_NAMES if len(name) >= _SHORTEST_NAME)
    choices = "|".join(map(re.escape, sorted(usable, key=len, reverse=True))) or "monster"
    proper_name = re.escape(" ".join(words)) if set(words) - _NOT_NAMES else "the monster"
    short_names = "|".join(re.escape(word) for word in words if word not in _NOT_NAMES) or proper_name
    subject = rf"(?:^|(?<=, ))(?:{proper_name}|{short_names})(?= (?:{_VERBS})\b)"
    return re.compile(rf"\b(?:the|this) (?:{choices})\b|^{proper_name}\b|{subject}")
