"""Reads damage as a GM types or pastes it, such as "1d8+2 slashing + 1d6 fire"."""

import re
import unicodedata
from collections.abc import Iterator

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.sheet import Damage
from masume.core.rules.dice import is_roll
from masume.core.rules.dice.limits import excerpt
from masume.core.rules.dice.line import DiceLine, split_line
from masume.core.rules.ruleset import RuleSet
from masume.core.spelling import folded

_SEPARATOR = re.compile(r"[,、;]\s*(?:plus\s|and\s)?", re.IGNORECASE)
_WORD_DAMAGE = re.compile(r"\s*(?:\bdamage|ダメージ)?[.。]?$", re.IGNORECASE)
_LEADING_NUMBERS = re.compile(r"(?:[-+][0-9]+)+(?=\+[0-9]*[dD])")


def read_damage(rules: RuleSet, text: str, any_type: bool = False) -> tuple[Damage, ...]:
    """Gives a part for each type. With `any_type`, a type that the rule set lacks is kept and not refused."""
    parts = []
    for piece in _SEPARATOR.split(unicodedata.normalize("NFKC", text)):
        if piece.strip():
            parts += _typed_parts(rules, piece.strip())
    return tuple(Damage(dice, damage_type(rules, word, any_type)) for dice, word in parts)


def damage_type(rules: RuleSet, word: str, any_type: bool = False) -> str:
    """Gives the key of a type that was typed in English or in the user's language."""
    typed = folded(_WORD_DAMAGE.sub("", word))
    for kind in rules.damage_types:
        if typed in (kind, folded(rules.term(kind)).strip("[]")):
            return kind
    if typed and rules.damage_types and not any_type:
        raise Refusal(_("“{name}” is not a type of damage.").format(name=word), "bad-dice")
    return typed


def _typed_parts(rules: RuleSet, text: str) -> list[tuple[str, str]]:
    """Gives the dice and the words of each part. A type alone is a part whose amount the table will say."""
    if not re.search(r"\d|d%", text, re.IGNORECASE):
        return [("", text)]
    parts = list(_labelled_terms(split_line(text)))
    for dice, word in parts:
        if re.search(r"\d", word) or not is_roll(dice, rules.dice, constant=True):
            message = _("“{text}” is not dice and a type, such as 1d8+3 slashing.")
            raise Refusal(message.format(text=excerpt(text)), "bad-dice")
    return parts


def _labelled_terms(line: DiceLine) -> Iterator[tuple[str, str]]:
    """Cuts the sum after each label. Terms with no label of their own go with the label before them."""
    cased = zip(line.command, line.places, strict=True)
    command = "".join(letter.lower() if line.typed[place].islower() else letter for letter, place in cased)
    if line.times:
        command = f"x{line.times} {command}"
    if len(line.labels) < 2:
        yield command, line.comment
        return
    start = 0
    for label in line.labels[:-1]:
        numbers = _LEADING_NUMBERS.match(command, label.after)
        end = numbers.end() if numbers else label.after
        yield command[start:end].removeprefix("+"), label.text
        start = end
    yield command[start:].removeprefix("+"), line.labels[-1].text
