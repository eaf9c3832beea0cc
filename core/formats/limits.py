"""The limits on a map, checked as early as each can be."""

import contextlib
import math
from typing import Any

from masume.core.errors import Refusal
from masume.core.formats.outline import Outline
from masume.core.formats.reading import number
from masume.core.i18n import _
from masume.core.model.grid import BLOCK, MAX_SIDE
from masume.core.model.tokens import MAX_TOKENS
from masume.core.model.walls import MAX_SEGMENTS
from masume.core.spelling import slug

QUICK_TO_PARSE = 4_000_000
"""Characters. A shorter text is parsed first, so that its refusal can give exact counts."""
_SLACK = 1e-6


def check_size(width: float, height: float) -> tuple[int, int]:
    """The whole squares that hold that much."""
    across, down = (max(1, math.ceil(side - _SLACK)) for side in (width, height))
    if max(across, down) > MAX_SIDE:
        text = _("It is {width} × {height} squares; the limit is {limit} a side.")
        raise Refusal(text.format(width=across, height=down, limit=MAX_SIDE))
    return across, down


def check_segment_count(count: int) -> None:
    if count > MAX_SEGMENTS:
        text = _("It has {count} wall segments; the limit is {limit}.")
        raise Refusal(text.format(count=count, limit=MAX_SEGMENTS))


def check_segments(*lists: Any) -> None:
    """Takes lists of polylines as they came, so that too many are refused before time is spent on them."""
    lines = (line for each in lists if isinstance(each, list) for line in each)
    check_segment_count(sum(len(line) - 1 for line in lines if isinstance(line, list) and line))


def check_token_count(count: int) -> None:
    if count > MAX_TOKENS:
        raise Refusal(_("It has {count} tokens; the limit is {limit}.").format(count=count, limit=MAX_TOKENS))


def check_unparsed(text: str) -> None:
    """Refuses a long JSON text of any of our formats, if its outline shows it to be over a limit.

    It counts low where it is unsure, and each reader counts exactly.
    """
    if len(text) <= QUICK_TO_PARSE:
        return
    # In Tiled's, whatever has an x and no id is a point of a line, and there are two at most to a segment.
    if '"tilewidth"' in text and text.count('"x"') - text.count('"id"') > 2.5 * MAX_SEGMENTS:
        raise _too_many_segments()
    outline, is_list = Outline(text), text[:1000].lstrip("\ufeff \t\r\n").startswith("[")
    for _piece in outline.scan():
        # Characters and monsters come as a bare list.
        if (outline.items if is_list else outline.commas("tokens") + 1) > MAX_TOKENS:
            raise Refusal(_("It has more than the limit of {limit} tokens.").format(limit=MAX_TOKENS))
        if _segments(outline) > MAX_SEGMENTS:
            raise _too_many_segments()
        if _side(outline) > MAX_SIDE + _SLACK:
            raise Refusal(_("It is more than the limit of {limit} squares a side.").format(limit=MAX_SIDE))


def _too_many_segments() -> Refusal:
    return Refusal(_("It has more than the limit of {limit} wall segments.").format(limit=MAX_SEGMENTS))


def _is_ours(outline: Outline) -> bool:
    return bool(slug(outline.short.get("format")) == "masume")


def _segments(outline: Outline) -> int:
    commas = outline.commas
    if _is_ours(outline):
        # A field that we do not know may spoil the count of the commas between points, or of those in them.
        walls = commas("walls") + 1
        return max(walls, min(commas("walls", 3), commas("walls", 4) - walls))
    universal = commas("line_of_sight", 2) + commas("objects_line_of_sight", 2) + commas("portals")
    return max(commas("walls") + 1, universal, 4 * commas("rects") + commas("doors"))


def _side(outline: Outline) -> float:
    short, rows = outline.short, outline.commas("cells") + 1
    # Tiled writes its height and whether it is infinite before its layers, and its width after them.
    if _is_ours(outline) or short.get("infinite") is False:
        return max(_figure(short, "width"), _figure(short, "height"))
    sides = [_figure(short, "resolution", "map_size", axis) for axis in "xy"]
    sides += [BLOCK * rows, BLOCK * (outline.commas("cells", 2) // rows)]
    if "grid" in short:
        # One of Foundry's cells is half a square at the least.
        pixels = 2 * max(1, _figure(short, "grid", "size") or _figure(short, "grid") or math.inf)
        sides += [_figure(short, "width") / pixels, _figure(short, "height") / pixels]
    return max(sides)


def _figure(value: Any, *keys: str) -> float:
    with contextlib.suppress(LookupError, TypeError, ValueError, OverflowError):
        for key in keys:
            value = value[key]
        return float(number(value))
    return 0
