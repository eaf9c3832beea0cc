"""The shape of a JSON text, told from its brackets and commas many times faster than it can be parsed."""

import contextlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from masume.core.errors import Refusal
from masume.core.formats.reading import MAX_DEPTH
from masume.core.i18n import _
from masume.core.model.layers import Grid
from masume.core.progress import report

_PIECE = 1 << 20
_SHORT = 400
_MOST_MEMBERS = 200
_KEY = re.compile(r'\s*"([^"]{0,100})"\s*:')
_QUOTE, _COMMA = b'",'
_IS_MARK = bytes(byte in b'",[]{}' for byte in range(256))
_STEPS = np.array([(byte in b"[{") - (byte in b"]}") for byte in range(256)], np.int8)


class Outline:
    """What has been scanned so far. It never finds fault with the syntax, which is left to the parser."""

    def __init__(self, text: str) -> None:
        self.short: dict[str, Any] = {}
        """The outermost object's members, of those that are short enough to parse."""
        self.items = 0
        """How many the outermost list or object has, at least."""
        self._commas: dict[str, Grid] = defaultdict(lambda: np.zeros(MAX_DEPTH + 1, np.int64))
        self._text, self._key, self._start = text, "", 0
        self._depth, self._quoted, self._escaped = 0, False, False

    def commas(self, key: str, depth: int = 1) -> int:
        """In a member: at depth 1 between its items, at 2 between theirs, and so on."""
        return int(self._commas[key][depth + 1])

    def scan(self) -> Iterator[None]:
        """Stops after each piece, so that a text can be refused as soon as enough of it is known."""
        for start in range(0, len(self._text), _PIECE):
            report()
            self._count(*self._marks(start))
            yield

    def _marks(self, start: int) -> tuple[Grid, Grid]:
        """The places of a piece's brackets and commas that are not in quotes, and which they are."""
        piece = self._text[start : start + _PIECE].encode("ascii", "replace")
        if self._escaped:
            piece = b"_" + piece[1:]
        if b"\\" in piece:
            piece = piece.replace(b"\\\\", b"__").replace(b'\\"', b"__")
        self._escaped = piece.endswith(b"\\")
        if self._quoted and b'"' not in piece:
            piece = b""
        places = np.flatnonzero(np.frombuffer(piece.translate(_IS_MARK), bool))
        marks = np.frombuffer(piece, np.uint8)[places]
        quotes = marks == _QUOTE
        quoted = np.logical_xor.accumulate(quotes) ^ self._quoted
        self._quoted = bool(quoted[-1]) if len(quoted) else self._quoted
        outside = ~(quotes | quoted)
        return places[outside] + start, marks[outside]

    def _count(self, places: Grid, marks: Grid) -> None:
        if not len(marks):
            return
        steps, commas = _STEPS[marks], marks == _COMMA
        depths = np.cumsum(steps, dtype=np.int32) + self._depth
        if depths.max() > MAX_DEPTH:
            raise Refusal(_("It is nested too deeply."))
        self._depth = int(depths[-1])
        borders = np.flatnonzero((depths < 1) | ((depths == 1) & (steps >= 0)))
        begun, before, self.items = 0, self.items, self.items + int((depths[borders] == 1).sum())
        for border in borders[: max(0, _MOST_MEMBERS - before)].tolist():
            self._add(depths[begun:border][commas[begun:border]])
            self._turn(int(places[border]))
            begun = border
        if self.items <= _MOST_MEMBERS:
            self._add(depths[begun:][commas[begun:]])

    def _add(self, depths: Grid) -> None:
        self._commas[self._key] += np.bincount(depths[depths > 1], minlength=MAX_DEPTH + 1)

    def _turn(self, place: int) -> None:
        """One member ends here, and the next begins."""
        if place - self._start < _SHORT:
            with contextlib.suppress(ValueError):
                self.short |= json.loads(f"{{{self._text[self._start : place]}}}")
        self._start = place + 1
        found = _KEY.match(self._text, self._start)
        self._key = found[1] if found else ""
