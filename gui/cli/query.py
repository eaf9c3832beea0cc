"""`masume query`."""

import codecs
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from masume.core.errors import Refusal
from masume.core.formats.queries import answer
from masume.core.formats.reading import decode, parse_json
from masume.core.i18n import N_
from masume.core.rules.referee import Referee
from masume.gui.cli.common import FILE, open_with_warnings, print_json


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Each line as soon as it is whole. UTF-16, as PowerShell writes it, cannot be split as bytes."""
    first = stream.readline()
    if b"\0" not in first[:4]:
        yield from first.splitlines()
        yield from stream
        return
    big_endian = first.startswith((codecs.BOM_UTF16_BE, b"\0"))
    text = (first + stream.read()).decode("utf-16-be" if big_endian else "utf-16-le", "replace")
    yield from text.encode().splitlines()


@click.command(help=N_("Answer JSON queries about a map, one a line, from standard input."))
@click.argument("file", type=FILE)
def query(file: Path) -> None:
    referee = Referee(open_with_warnings(file).map)
    for line in _lines(sys.stdin.buffer):
        try:
            if (text := decode(line)).strip(" \t\r\n\u3000\x1a"):
                print_json(answer(referee, parse_json(text)))
        except Refusal as refusal:
            print_json({"error": str(refusal)})
