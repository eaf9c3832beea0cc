"""A line as it was typed, split into its repeat count, command and comment."""

import re
import string
from dataclasses import dataclass

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.rules.dice.limits import MAX_CHARACTERS, MAX_REPEATS, excerpt

# Not NFKC, which would read "2D6²" as 2D62. "ー" is what the minus key gives in a Japanese input method.
_PLAIN = {
    **{chr(code): chr(code - 0xFEE0).upper() for code in range(0xFF01, 0xFF5F)},
    **{letter: letter.upper() for letter in string.ascii_lowercase},
    **dict.fromkeys("−‐‑–—ーｰ", "-"),
    **dict.fromkeys("≥≧", ">="),
    **dict.fromkeys("≤≦", "<="),
    **dict.fromkeys("、､", ","),
    **dict.fromkeys("\ufeff\u200b", ""),
    "≠": "<>",
    "×": "*",
    "÷": "/",
}

_REPEAT = re.compile(r"(S?)(?:X|REP|REPEAT)([0-9]+)(?: +|$)")
_WORD = re.compile(r"[^ ]+")
_UNFINISHED = tuple("+-*/<>=@([")
_CONTINUATION = re.compile(
    r"""
      [-+*/<>=!@] [-+*/<>=(\ ]* (?: [0-9] | D[0-9] )    # + 3
    | [<>=!]+ \ * \?                                    # >= ?
    | [-+*/<>=]+ \ * $                                  # an operator left hanging, to be refused
    | [)\]]
    | (?: [KD][HL] [0-9]+ | K[HL] ) (?![A-Z])           # KH3
    """,
    re.VERBOSE,
)
_SIDES = re.compile(r"[DB][0-9]")
_COUNT = re.compile(r"(?:^S?|[-+*/(])[0-9]+$")


@dataclass(frozen=True)
class Line:
    typed: str
    command: str
    """In upper-case ASCII, without spaces."""
    places: tuple[int, ...]
    """For each character of the command, its index in what was typed."""
    comment: str
    times: int | None
    secret: bool


def plain(text: str) -> str:
    """Full-width and typographic characters as upper-case ASCII, and every kind of space as a space."""
    return "".join(" " if letter.isspace() else _PLAIN.get(letter, letter) for letter in text)


def split_line(typed: str) -> Line:
    if len(typed) > MAX_CHARACTERS:
        message = _("A roll can be at most {limit} characters long; this one has {count}.")
        raise Refusal(message.format(limit=f"{MAX_CHARACTERS:,}", count=f"{len(typed):,}"))
    text = plain(typed)
    origins = [index for index, letter in enumerate(typed) for _part in plain(letter)]
    start = len(text) - len(text.lstrip())

    times, secret = None, False
    if repeat := _REPEAT.match(text, start):
        times, secret, start = _times(repeat[2]), bool(repeat[1]), repeat.end()
        if _REPEAT.match(text, start):
            message = _("“{roll}” repeats a repeat. Give one count, as in x3 2D6.")
            raise Refusal(message.format(roll=excerpt(typed)))
    if text.startswith("S", start):
        secret, start = True, start + 1

    command, comment = "", ""
    places: list[int] = []
    for word in _WORD.finditer(text, start):
        if command and not _goes_on(command, text[word.start() :]):
            comment = typed[origins[word.start()] :]
            break
        command += word[0]
        places += origins[word.start() : word.end()]
    if not command:
        raise Refusal(_("There is nothing to roll. Type dice, such as 2D6+3."))
    return Line(typed, command, tuple(places), _one_line(comment), times, secret)


def _times(digits: str) -> int:
    if not 1 <= int(digits) <= MAX_REPEATS:
        message = _("A roll can be repeated from 1 to {limit} times, not {count}.")
        raise Refusal(message.format(limit=MAX_REPEATS, count=excerpt(digits)))
    return int(digits)


def _goes_on(command: str, rest: str) -> bool:
    """Whether the space between the two is inside the command.

    BCDice starts the comment at any space, so that "2D6 + 3" loses its 3 without a word.
    """
    return bool(
        command.endswith(_UNFINISHED)
        or _CONTINUATION.match(rest)
        or (_SIDES.match(rest) and _COUNT.search(command))
    )


def _one_line(comment: str) -> str:
    # Undecodable bytes in an argument arrive as lone surrogates, which no file or terminal takes.
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]+", " ", comment).strip()
