"""Shows the log beside the map, with its latest line at the bottom."""

import html
from collections.abc import Iterator, Mapping
from math import ceil
from typing import NamedTuple

from cachetools import LRUCache
from PySide6.QtCore import QEvent, QObject, QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QLinearGradient,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QTextDocument,
)
from PySide6.QtWidgets import QApplication, QStyledItemDelegate, QStyleOptionViewItem

from masume.core.game.health_actions import ReverseLogLine
from masume.core.i18n import _
from masume.core.model.map import Map, changed_ids, in_order
from masume.core.model.message import LogEntry
from masume.core.play.log_folding import upward
from masume.core.play.reversal import can_reverse
from masume.core.rules.narrator import Narrator
from masume.core.vision.players_log import for_players
from masume.gui import theme
from masume.gui.lists import ListIndex, PlainListView, RowModel
from masume.gui.play.controller import PlayController
from masume.gui.render import marks
from masume.gui.render.glyphs import paint_glyph
from masume.gui.widgets import popup_menu

_MARGIN, _GAP, _TOTAL_WIDTH = 9, 4, 28
_LEAST_HEIGHT_WITH_TOTAL = 24
_FADE_HEIGHT = 16
_MOST_DOCUMENTS, _MOST_PICTURES = 200, 120


class _LogRow(NamedTuple):
    entry: LogEntry
    document: QTextDocument
    """This is the entry's text, laid out to the width of the view."""
    height: int


class _LogModel(RowModel[_LogRow]):
    """The model holds only the lines that fill the view, since a `QListView` measures every row it has."""

    def __init__(self, controller: PlayController, parent: QObject) -> None:
        super().__init__(parent)
        self._controller = controller
        self.entries: list[LogEntry] = []
        """This is the whole log, oldest first."""
        self._log: Mapping[str, LogEntry] = {}
        self._documents: LRUCache[tuple[str, int, int], QTextDocument] = LRUCache(_MOST_DOCUMENTS)
        self._wording: object = None
        """A line's words and colours depend on this, besides the line itself."""

    def text_of(self, row: _LogRow) -> str:
        text = Narrator(self._controller.map).recount(row.entry)
        return _("For the GM only: {line}").format(line=text) if row.entry.message.audience == "gm" else text

    def follow_map(self) -> None:
        """Brings `entries` up to date. Lines that were only appended leave the others as they are."""
        map_ = self._controller.map
        if map_.log is not self._log:
            changed = changed_ids(self._log, map_.log)
            added = in_order({key: map_.log[key] for key in changed if key not in self._log})
            if added and len(added) == len(changed) and _comes_last(added[0], self.entries):
                self.entries += added
            else:
                self.entries = in_order(map_.log)
                self._documents.clear()
            self._log = map_.log
        wording = map_.rules, map_.house_rules, [(t.id, t.label, t.side) for t in map_.tokens.values()]
        if wording != self._wording:
            self._wording = wording
            self._documents.clear()

    def show_up_to(self, last: int, size: QSize) -> None:
        """Takes as its rows the lines that fill `size` and end with entry number `last`."""
        rows, height = [], 0
        for entry in upward(self.entries, last):
            rows.append(self._row(entry, size.width()))
            height += rows[-1].height
            if height >= size.height():
                break
        rows.reverse()
        if rows != self.rows:
            self.reset_rows(rows)

    def _row(self, entry: LogEntry, view_width: int) -> _LogRow:
        width = view_width - 2 * _MARGIN
        if entry.total is not None or entry.outcome:
            width -= _TOTAL_WIDTH + 4
        key = (entry.id, width, theme.colour("text").rgb())
        if key not in self._documents:
            document = self._documents[key] = QTextDocument(documentMargin=0)
            document.setDefaultFont(marks.font(12, bold=False))
            document.setHtml(_markup(self._controller.map, entry))
            document.setTextWidth(width)
        document = self._documents[key]
        least = 0 if entry.total is None else _LEAST_HEIGHT_WITH_TOTAL
        return _LogRow(entry, document, max(round(document.size().height()), least) + _GAP)


class _LogDelegate(QStyledItemDelegate):
    def __init__(self, model: _LogModel, view: "LogView") -> None:
        super().__init__(view)
        self._model, self._view = model, view
        self._pictures: LRUCache[tuple[QTextDocument, float], QPixmap] = LRUCache(_MOST_PICTURES)

    def _picture(self, document: QTextDocument) -> QPixmap:
        """Returns a line's text as a picture, since each new line moves all the others up."""
        density = self._view.devicePixelRatioF()
        if (picture := self._pictures.get((document, density))) is None:
            size = document.size() * density
            picture = self._pictures[document, density] = QPixmap(ceil(size.width()), ceil(size.height()))
            picture.setDevicePixelRatio(density)
            picture.fill(theme.colour("panel"))
            with QPainter(picture) as painter:
                document.drawContents(painter)
        return picture

    def sizeHint(self, option: QStyleOptionViewItem, index: ListIndex) -> QSize:
        return QSize(0, self._model.rows[index.row()].height)

    def paint_row(self, painter: QPainter, row: _LogRow, rect: QRect) -> None:
        entry, document, _height = row
        box = _text_box(rect)
        painter.setOpacity(0.5 if entry.reversed else 1)
        start = QPoint(_MARGIN, round(box.center().y() - document.size().height() / 2))
        painter.drawPixmap(start, self._picture(document))
        offers_reversal = self._view.offers_reversal(entry)
        if not offers_reversal and entry.total is None:
            return
        corner = _total_box(box)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour("accent" if offers_reversal else "control"))
        painter.drawRoundedRect(corner, 6, 6)
        if offers_reversal:
            icon_box = QRectF(corner.center().x() - 8, corner.center().y() - 8, 16, 16)
            paint_glyph(painter, "mdi6.undo", icon_box, theme.colour("on_accent"))
        elif entry.total is not None:
            painter.setFont(marks.font(13 if abs(entry.total) < 1000 else 9))
            painter.setPen(theme.colour("text"))
            painter.drawText(corner, Qt.AlignmentFlag.AlignCenter, str(entry.total))


class LogView(PlainListView):
    """The scroll bar counts the lines of the whole log, and its value is the lowest line in view.

    The model is given only the lines from there upward, so a long log costs no more than a short one.
    """

    def __init__(self, controller: PlayController) -> None:
        super().__init__()
        self._controller = controller
        self._model = _LogModel(controller, self)
        self._pointed_id: str | None = None
        self.setModel(self._model)
        self._delegate = _LogDelegate(self._model, self)
        self.setItemDelegate(self._delegate)
        self.setVerticalScrollMode(PlainListView.ScrollMode.ScrollPerPixel)
        self.setMouseTracking(True)
        self.setAccessibleName(_("Log"))
        self.verticalScrollBar().setRange(0, 0)

    @property
    def entries(self) -> list[LogEntry]:
        return self._model.entries

    def refresh(self) -> None:
        count_before = len(self._model.entries)
        self._model.follow_map()
        count = len(self._model.entries)
        bar = self.verticalScrollBar()
        lowest = bar.value()
        if count != count_before:
            bar.setRange(0, max(0, count - 1))
            bar.setValue(count)
        # A bar that has moved has filled the view already.
        if bar.value() == lowest:
            self._fill()
        if self._pointed_id is not None:
            self.viewport().update()

    def _fill(self) -> None:
        self._model.show_up_to(self.verticalScrollBar().value(), self.viewport().size())
        bar, policy = self.verticalScrollBar(), Qt.ScrollBarPolicy
        has_room = sum(row.height for row in self._model.rows) < self.viewport().height()
        shows_all = has_room and bar.value() == bar.maximum()
        wanted = policy.ScrollBarAlwaysOff if shows_all else policy.ScrollBarAsNeeded
        if wanted != self.verticalScrollBarPolicy():
            self.setVerticalScrollBarPolicy(wanted)
        # The view would otherwise wait for a timer, and be painted a second time.
        self.executeDelayedItemsLayout()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill()

    def changeEvent(self, event: QEvent) -> None:
        """Lays the lines out again in the colours of a new theme."""
        super().changeEvent(event)
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange):
            self._fill()

    def updateGeometries(self) -> None:
        """Keeps the scroll bar's range, which `QListView` would set to that of the rows in the model."""

    def verticalOffset(self) -> int:
        """Rests the last row on the bottom edge. A row that is taller than the view shows its beginning."""
        heights = [row.height for row in self._model.rows]
        return sum(heights) - max([self.viewport().height(), *heights[-1:]])

    def shown(self) -> Iterator[tuple[LogEntry, QRectF]]:
        """Yields each line in view with the box of its text, from the lowest up."""
        for number, row in reversed(list(enumerate(self._model.rows))):
            yield row.entry, _text_box(self.visualRect(self._model.index(number)))

    def offers_reversal(self, entry: LogEntry) -> bool:
        return entry.id == self._pointed_id and can_reverse(self._controller.map, entry)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paints the rows, and fades out the one that the top edge cuts.

        A `QListView` would call back several times for each row, which takes longer than painting it.
        """
        offset, width = self.verticalOffset(), self.viewport().width()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            top = -offset
            for row in self._model.rows:
                self._delegate.paint_row(painter, row, QRect(0, top, width, row.height))
                top += row.height
            if offset > 0:
                fade = QLinearGradient(0, 0, 0, _FADE_HEIGHT)
                fade.setColorAt(0, theme.colour("panel"))
                fade.setColorAt(1, marks.faded(theme.colour("panel"), 0))
                painter.setOpacity(1)
                painter.fillRect(QRectF(0, 0, self.width(), _FADE_HEIGHT), fade)

    def _entry_at(self, point: QPoint) -> LogEntry | None:
        index = self.indexAt(point)
        return self._model.rows[index.row()].entry if index.isValid() else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        entry = self._entry_at(event.position().toPoint())
        self._pointed_id = entry.id if entry else None
        offered = entry is not None and self.offers_reversal(entry)
        self.viewport().setToolTip(_("Reverse this, and leave what has happened since") if offered else "")
        self.viewport().update()

    def leaveEvent(self, event: QEvent) -> None:
        self._pointed_id = None
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            for entry, box in list(self.shown()):
                if _total_box(box).contains(event.position()) and can_reverse(self._controller.map, entry):
                    self._reverse(entry)

    def _reverse(self, entry: LogEntry) -> None:
        self._controller.workspace.submit(ReverseLogLine(line=entry.id))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        entry = self._entry_at(event.pos())
        if entry is None:
            return
        map_, players_map = self._controller.map, self._controller.workspace.document.players_map
        menu, clipboard = popup_menu(self), QApplication.clipboard()
        if can_reverse(map_, entry):
            menu.addAction(_("Reverse"), lambda: self._reverse(entry))
        players_entry = for_players(map_.log[entry.id], map_, players_map.tokens)
        players_text = Narrator(players_map).recount(players_entry) if players_entry else ""
        gms_text = Narrator(map_).recount(entry)
        copy = menu.addAction(_("Copy for the players"), lambda: clipboard.setText(players_text))
        copy.setEnabled(players_entry is not None)
        menu.addAction(_("Copy for the GM"), lambda: clipboard.setText(gms_text))
        menu.popup(event.globalPos())


def _comes_last(entry: LogEntry, entries: list[LogEntry]) -> bool:
    pair = [*entries[-1:], entry]
    return in_order({each.id: each for each in pair}) == pair


def _text_box(row_rect: QRect) -> QRectF:
    return QRectF(row_rect.adjusted(_MARGIN, 0, -_MARGIN, -_GAP))


def _total_box(text_box: QRectF) -> QRectF:
    """Returns the corner that shows a line's total, or under the pointer the button that reverses it."""
    height = min(24, max(text_box.height(), 18))
    return QRectF(text_box.right() - _TOTAL_WIDTH, text_box.top(), _TOTAL_WIDTH, height)


def _markup(map_: Map, entry: LogEntry) -> str:
    """Returns the line as rich text. Every word is escaped, since names and comments are the users' text."""
    narrator, line = Narrator(map_), ""
    for text, token_id in narrator.words(entry.message):
        if token_id is not None and token_id in map_.tokens:
            colour = theme.colour(map_.tokens[token_id].side).name()
            line += f"<span style='color:{colour}; font-weight:600'>{html.escape(text)}</span>"
        else:
            line += html.escape(text)
    if entry.reversed:
        line = f"<s>{line}</s>"
    if entry.message.audience == "gm":
        tag = f"background:{theme.colour('hover').name()}; font-size:9px"
        line = f"<span style='{tag}'>&nbsp;GM&nbsp;</span> {line}"
    markup = f"<div style='color:{theme.colour('text').name()}'>{line}</div>"
    if details := html.escape(" · ".join(narrator.say(detail).strip() for detail in entry.details)):
        markup += f"<div style='color:{theme.colour('secondary').name()}; font-size:11px'>{details}</div>"
    return markup
