"""Reads JSON from standard input a line at a time, and answers each line at once."""

import codecs
import sys
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from itertools import chain
from typing import Any, cast

from masume.core.errors import Refusal
from masume.core.formats.parsing import decode, parse_json
from masume.core.i18n import _
from masume.gui.cli.output import print_json

MAX_LINE = 1_000_000
"""A line may have this many bytes."""


def _pieces(stream: BufferedIOBase) -> Iterator[bytes]:
    """Yields whatever has arrived, at once. UTF-16, as PowerShell writes it, cannot be split as bytes."""
    pieces, first = iter(stream.read1, b""), b""
    while len(first) < 2 and (piece := next(pieces, b"")):
        first += piece
    pieces = chain([first], pieces)
    if first.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)):
        return (text.encode() for text in codecs.iterdecode(pieces, "utf-16", "replace"))
    return pieces


def input_lines(stream: BufferedIOBase) -> Iterator[bytes]:
    """Yields each line as soon as it is whole. Of one that is too long, only enough is kept to show that."""
    line = b""
    for piece in _pieces(stream):
        *whole, line = (line + piece.replace(b"\r", b"\n")).split(b"\n")
        yield from whole
        line = line[: MAX_LINE + 1]
    yield line


def answer_one_line(
    line: bytes, answer: Callable[[Any], object], refused: Callable[[Refusal], object]
) -> None:
    """Prints the `answer` to a line that is not blank, or what `refused` makes of its refusal."""
    try:
        if len(line) > MAX_LINE:
            raise Refusal(_("The line is longer than the limit of 1 MB."))
        if text := decode(line).strip(" \t\ufeff\u3000\xa0\x1a\0"):
            print_json(answer(parse_json(text)))
    except Refusal as refusal:
        print_json(refused(refusal))


def answer_each_line(answer: Callable[[Any], object], refused: Callable[[Refusal], object]) -> None:
    """Answers each line of standard input."""
    for line in input_lines(cast(BufferedIOBase, sys.stdin.buffer)):
        answer_one_line(line, answer, refused)
