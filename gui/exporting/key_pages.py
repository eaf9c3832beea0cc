"""Lays out the pages that follow the map: its legend and its keyed notes."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from masume.core.i18n import _
from masume.core.model.grid import Rect, square_name
from masume.core.model.map import Map, in_order
from masume.core.progress import report
from masume.gui.exporting import page_text
from masume.gui.render.caches import ArtCache
from masume.gui.render.legend import Legend, paper_font
from masume.gui.render.painter_state import state_restored
from masume.gui.render.scene import Look

PagePainter = Callable[[QPainter], None]

_NUMBERED = re.compile(r"([0-9]{1,3})\.\s+")
_LINE = 26
_HEADING = 50
_INDENT = 46
_MEASURE = 900
"""A note's lines are at most this long, in dots."""
_SWATCH_FINENESS = 3
_LEGEND_SCALES = (1.25, 1.15, 1.05, 0.95, 0.85)


class KeyedNote(NamedTuple):
    """Holds one of the GM's notes, with the number that marks it on the printed map."""

    key: str
    place: Rect
    title: str
    text: str
    on_token: bool = False


def keyed_notes(map_: Map) -> list[KeyedNote]:
    """Numbers the GM's notes in reading order, then those on tokens. One that begins “7. ” keeps that."""
    notes = sorted((f for f in in_order(map_.features) if f.kind == "note"), key=lambda f: f.at[::-1])
    found = [KeyedNote("", note.footprint, square_name(note.at), note.text) for note in notes]
    found += [
        KeyedNote("", token.footprint, f"{square_name(token.at)} · {token.label}", token.notes, True)
        for token in in_order(map_.tokens)
        if token.notes.strip()
    ]
    keyed, others = {}, []
    for note in found:
        if (own := _NUMBERED.match(note.text)) and int(own[1]) not in keyed:
            keyed[int(own[1])] = note._replace(text=note.text[own.end() :])
        else:
            others.append(note)
    free = (number for number in count(1) if number not in keyed)
    keyed |= dict(zip(free, others, strict=False))
    return [keyed[number]._replace(key=str(number)) for number in sorted(keyed)]


class _Block(NamedTuple):
    height: float
    paint: PagePainter
    """This paints from the block's own top-left corner."""
    needs: float = 0
    """This much room must be left after it, so that a heading is not parted from its text."""


def legend_within(map_: Map, look: Look, room: QRectF) -> Legend:
    """Returns the largest legend that one page has room for."""
    for scale in _LEGEND_SCALES:
        legend = Legend(map_, look, round(room.width()), scale)
        if legend.height <= room.height() - _HEADING:
            break
    return legend


def key_pages(
    legend: Legend | None, notes: list[KeyedNote], room: QRectF, cache: ArtCache
) -> list[PagePainter]:
    pages: list[list[tuple[QPointF, PagePainter]]] = []
    y = room.bottom()
    for block in _blocks(legend, notes, room, cache):
        if y + block.height + block.needs > room.bottom() + 0.01:
            pages.append([])
            y = room.top()
        pages[-1].append((QPointF(room.left(), y), block.paint))
        y += block.height
    return [partial(_paint_page, blocks) for blocks in pages]


def _paint_page(blocks: list[tuple[QPointF, PagePainter]], painter: QPainter) -> None:
    for corner, paint in blocks:
        with state_restored(painter):
            painter.translate(corner)
            paint(painter)


def _blocks(legend: Legend | None, notes: list[KeyedNote], room: QRectF, cache: ArtCache) -> Iterator[_Block]:
    def line(text: str, size: int, height: float, left: float = 0) -> PagePainter:
        box = QRectF(left, 0, room.width() - left, height)
        return lambda painter: page_text.write(
            painter, box, text, paper_font(size, bold=size == page_text.TITLE)
        )

    if legend and not legend.empty:
        scale = min(1, (room.height() - _HEADING) / legend.height)
        yield _Block(_HEADING, line(_("Legend"), page_text.TITLE, _HEADING))
        yield _Block(legend.height * scale, partial(_paint_legend, legend, scale, cache))
    if notes:
        yield _Block(_HEADING, line(_("Notes"), page_text.TITLE, _HEADING), 3 * _LINE)
    for note in notes:
        report()
        yield _Block(1.6 * _LINE, partial(_paint_title, note, room.width()), _LINE)
        for text in page_text.wrapped(
            note.text, paper_font(page_text.BODY), min(_MEASURE, room.width() - _INDENT)
        ):
            yield _Block(_LINE, line(text, page_text.BODY, _LINE, _INDENT))


def _paint_legend(legend: Legend, scale: float, cache: ArtCache, painter: QPainter) -> None:
    painter.scale(scale, scale)
    painter.translate(-legend.padding, 0)
    legend.paint(painter, cache, _SWATCH_FINENESS)


def _paint_title(note: KeyedNote, width: float, painter: QPainter) -> None:
    box = QRectF(_INDENT, 0.55 * _LINE, width - _INDENT, _LINE)
    page_text.badge(painter, QPointF(_INDENT * 0.4, box.center().y()), note.key, _LINE)
    page_text.write(painter, box, note.title, paper_font(page_text.BODY, bold=True))
