"""Lays out and paints the pages of a printed map, for a PDF, a printer and the preview alike."""

from collections.abc import Callable, Mapping
from functools import partial
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from masume.core.formats.exporters.options import MOST_PIXELS_A_SQUARE, Export
from masume.core.formats.exporters.paper import (
    HEADING_MM,
    MARGIN_MM,
    MM_AN_INCH,
    PaperLayout,
    PaperTile,
    SizeMm,
    lay_out,
)
from masume.core.formats.exporters.views import ExportedFloor, Views
from masume.core.i18n import _
from masume.core.model.floors import on_every_floor
from masume.core.model.grid import Rect, square_name
from masume.core.model.map import Map
from masume.gui.exporting import page_text
from masume.gui.exporting.key_pages import key_pages, keyed_notes, legend_within
from masume.gui.exporting.page_rulers import paint_rulers
from masume.gui.exporting.page_text import DOTS
from masume.gui.render.caches import ArtCache
from masume.gui.render.export import ExportRenderer
from masume.gui.render.fog import NIGHT, paint_players_fog
from masume.gui.render.legend import paper_font
from masume.gui.render.painter_state import state_restored
from masume.gui.render.pyramid import ImagePyramid

_NIGHT_TO_WHITE = QColor(255 - NIGHT.red(), 255 - NIGHT.green(), 255 - NIGHT.blue())


_PAINTED_DPI, _LINE_DPI = 200, 300
_LABEL = 4.5 * DOTS
_MARK = (1 * DOTS, 5 * DOTS)
"""A cut mark begins and ends this far from the map."""
_RULER_MM = 100


class PaperRenderer(ExportRenderer):
    """Draws an evenly lit map with its fog as bare paper, since black fog would be mostly toner.

    Light is only added over the finished fog, so nothing beneath it comes back.
    """

    def paint_fog_and_labels(self, painter: QPainter, area: Rect, pixels: int) -> None:
        super().paint_fog_and_labels(painter, area, pixels)
        if not self.map.fog:
            return
        veil = QImage(area.width * pixels, area.height * pixels, QImage.Format.Format_ARGB32_Premultiplied)
        veil.fill(0)
        with QPainter(veil) as tinting:
            paint_players_fog(tinting, self.map, self.map.fog, self.camera(area, pixels))
            tinting.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceIn)
            tinting.fillRect(veil.rect(), _NIGHT_TO_WHITE)
        with state_restored(painter):
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
            painter.drawImage(0, 0, veil)


class PrintPage(NamedTuple):
    """Describes one printed page."""

    paint: Callable[[QPainter], None]
    """This paints all but the map, in dots."""
    area: Rect | None = None
    """The page shows these squares, with their top-left corner at that of `place`."""
    place: QRectF = QRectF()
    square: float = 0
    """A square is this many dots wide."""


class PrintPages:
    """Holds the pages of one floor.

    The map is pixels with the fog in them, so nothing can be lifted off to see beneath.
    """

    def __init__(
        self,
        floor: ExportedFloor,
        export: Export,
        layout: PaperLayout,
        pyramid: ImagePyramid | None = None,
        art_cache: ArtCache | None = None,
    ) -> None:
        map_, whole = floor.data, floor.whole
        self.layout, self.title, self._map = layout, floor.named(map_.name), map_
        self._notes = keyed_notes(map_) if export.notes else []
        if self._notes:
            map_ = _without_notes(map_)
        if export.notes:
            whole = on_every_floor(whole, _without_notes)
        self._renderer = PaperRenderer(whole, export, pyramid, art_cache, floor.number)
        self.is_line_art = self._renderer.look.style in ("ink", "symbols")
        margin = layout.margin_mm * DOTS
        self._room = room = QRectF(0, 0, *(side * DOTS for side in layout.page_mm)).adjusted(
            margin, margin, -margin, -margin
        )
        self.pages = [self._sheet(tile) for tile in layout.tiles] or [self._fitted()]
        if len(layout.tiles) > 1:
            self.pages.insert(0, self._assembly())
        legend = legend_within(map_, self._renderer.look, room) if export.legend else None
        self.pages += [
            PrintPage(paint) for paint in key_pages(legend, self._notes, room, self._renderer.art_cache)
        ]

    def picture(self, page: PrintPage, dpi: float | None = None) -> QImage | None:
        """Draws the map on a page, which is the slow part."""
        if not page.area:
            return None
        dpi = dpi or (_LINE_DPI if self.is_line_art else _PAINTED_DPI)
        pixels = min(MOST_PIXELS_A_SQUARE, ceil(page.square / DOTS / MM_AN_INCH * dpi - 1e-6))
        return self._renderer.draw(page.area, pixels)

    def paint(self, painter: QPainter, page: PrintPage, picture: QImage | None, dpi: float) -> None:
        """Paints a page from the corner of the paper, on a device of `dpi`."""
        with state_restored(painter):
            painter.scale(dpi / MM_AN_INCH / DOTS, dpi / MM_AN_INCH / DOTS)
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            if picture and page.area:
                whole = QRectF(
                    page.place.x(), page.place.y(), *(side * page.square for side in page.area[2:])
                )
                with state_restored(painter):
                    painter.setClipRect(page.place)
                    painter.drawImage(whole, picture)
            page.paint(painter)

    def _whole(
        self, room: QRectF, square: float, paint: Callable[[QRectF, float, QPainter], None]
    ) -> PrintPage:
        area = self.layout.area
        place = QRectF(0, 0, area.width * square, area.height * square)
        place.moveTopLeft(QPointF(room.center().x() - place.width() / 2, room.top()))
        return PrintPage(partial(paint, place, square), area, place, square)

    def _heading(self, painter: QPainter, aside: str) -> None:
        box = QRectF(self._room.x(), self._room.y(), self._room.width(), HEADING_MM * DOTS * 0.8)
        page_text.write(
            painter, box.adjusted(0, 0, -box.width() * 0.32, 0), self.title, paper_font(page_text.TITLE, True)
        )
        page_text.write(painter, box, aside, paper_font(page_text.SMALL), page_text.RIGHT, page_text.GREY)

    def _keys(self, painter: QPainter, area: Rect, corner: QPointF, square: float) -> None:
        for note in self._notes:
            if area.holds(note.place[:2]):
                x, y, width, height = note.place.moved(-area.x, -area.y)
                at = (
                    QPointF(x + width - 0.15, y + 0.15)
                    if note.on_token
                    else QPointF(x + width / 2, y + height / 2)
                )
                page_text.badge(painter, corner + at * square, note.key, max(18, square * 0.4))

    def _fitted(self) -> PrintPage:
        def paint(place: QRectF, square: float, painter: QPainter) -> None:
            self._heading(painter, _("{width} × {height} squares").format(width=size[0], height=size[1]))
            _frame(painter, place)
            paint_rulers(painter, self.layout.area, place, square)
            self._keys(painter, self.layout.area, place.topLeft(), square)

        size = self.layout.area[2:]
        return self._whole(
            self._room.adjusted(0, HEADING_MM * DOTS, 0, 0), self.layout.square_mm * DOTS, paint
        )

    def _sheet(self, tile: PaperTile) -> PrintPage:
        square, overlap = self.layout.square_mm * DOTS, self.layout.overlap_mm * DOTS
        bounds, area = self._map.bounds, tile.area
        more_across = 1 if overlap and area.right < bounds.right else 0
        more_down = 1 if overlap and area.bottom < bounds.bottom else 0
        kept = QRectF(self._room.x(), self._room.y(), area.width * square, area.height * square)
        place = kept.adjusted(0, 0, overlap * more_across, overlap * more_down)
        shown = Rect(area.x, area.y, area.width + more_across, area.height + more_down)
        return PrintPage(partial(self._paint_sheet, tile, kept, place), shown, place, square)

    def _paint_sheet(self, tile: PaperTile, kept: QRectF, place: QRectF, painter: QPainter) -> None:
        layout, area, (near, far) = self.layout, tile.area, _MARK
        self._keys(painter, area, kept.topLeft(), layout.square_mm * DOTS)
        painter.setPen(QPen(page_text.BLACK, 1, c=Qt.PenCapStyle.FlatCap))
        for x in (kept.left(), kept.right()):
            painter.drawLine(QLineF(x, place.top() - near, x, place.top() - far))
            painter.drawLine(QLineF(x, place.bottom() + near, x, place.bottom() + far))
        for y in (kept.top(), kept.bottom()):
            painter.drawLine(QLineF(place.left() - near, y, place.left() - far, y))
            painter.drawLine(QLineF(place.right() + near, y, place.right() + far, y))
        room, small = self._room, paper_font(page_text.SMALL)
        paint_rulers(painter, area, kept, layout.square_mm * DOTS, far_sides=False)
        label = _("Sheet {number} of {count}").format(number=tile.number, count=len(layout.tiles))
        squares = f"{square_name(area[:2])}–{square_name((area.right - 1, area.bottom - 1))}"
        steps = {"←": (-1, 0), "↑": (0, -1), "→": (1, 0), "↓": (0, 1)}
        beside = {arrow: layout.tile_at(tile.column + x, tile.row + y) for arrow, (x, y) in steps.items()}
        neighbours = [f"{arrow} {other.number}" for arrow, other in beside.items() if other]
        below = QRectF(room.x() + DOTS, place.bottom() + 2, room.width() - 2 * DOTS, _LABEL)
        words = (label, squares, *neighbours, _scale_text(layout), self.title)
        page_text.write(painter, below, " · ".join(filter(None, words)), small)

    def _assembly(self) -> PrintPage:
        room, layout, body = self._room, self.layout, paper_font(page_text.BODY)
        steps = [
            _("Print at 100% or “actual size”, never “fit to page”."),
            _("Cut each sheet along its left and top edges, from mark to mark."),
            _("Lay it on the sheets to its left and above it, up to their marks, and tape or glue it.")
            if layout.overlap_mm
            else _("Lay it against the map on the sheets to its left and above it, and tape it."),
        ]
        lines = [
            line
            for n, step in enumerate(steps, 1)
            for line in page_text.wrapped(f"{n}. {step}", body, room.width())
        ]
        top = room.bottom() - (len(lines) + 2) * 26

        def paint(place: QRectF, square: float, painter: QPainter) -> None:
            self._heading(painter, f"{_('Assembly sheet')} · {_scale_text(layout)}")
            paint_rulers(painter, layout.area, place, square)
            for tile in layout.tiles:
                squares = tile.area.moved(-layout.area.x, -layout.area.y)
                box = QRectF(*(side * square for side in squares)).translated(place.topLeft())
                _frame(painter, box, cased=True)
                size = min(56, 0.6 * square * min(layout.tiles[0].area[2:]))
                page_text.badge(painter, box.center(), str(tile.number), max(size, 14))
            for index, line in enumerate(lines):
                page_text.write(painter, QRectF(room.x(), top + index * 26, room.width(), 26), line, body)
            _test_line(painter, QPointF(room.x(), room.bottom() - 8), room.width())

        above = QRectF(room.topLeft(), QPointF(room.right(), top - 20)).adjusted(0, HEADING_MM * DOTS, 0, 0)
        return self._whole(
            above, min(above.width() / layout.area.width, above.height() / layout.area.height), paint
        )


def pages_of(
    views: Views,
    export: Export,
    page_mm: SizeMm | None = None,
    margin_mm: float = MARGIN_MM,
    pyramids: Mapping[str, ImagePyramid | None] | None = None,
    art_cache: ArtCache | None = None,
) -> list[tuple[PrintPages, PrintPage]]:
    """Returns the pages of each floor in turn, each with the set that paints it. All are turned alike."""
    pages, art_cache = [], art_cache or ArtCache()
    for floor in views.floors():
        layout, background = (
            lay_out(floor.data, export, page_mm, margin_mm, floor.built),
            floor.data.background,
        )
        pyramid = pyramids.get(background.picture) if pyramids and background else None
        of_floor, page_mm = PrintPages(floor, export, layout, pyramid, art_cache), layout.page_mm
        pages += [(of_floor, page) for page in of_floor.pages]
    return pages


def _without_notes(map_: Map) -> Map:
    return map_.with_items(remove=[each for each in map_.features.values() if each.kind == "note"])


def _scale_text(layout: PaperLayout) -> str:
    return _("A square is 1 inch") if layout.square_mm == MM_AN_INCH else _("A square is 25 mm")


def _frame(painter: QPainter, box: QRectF, cased: bool = False) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(page_text.WHITE, 5), QPen(page_text.BLACK, 2)) if cased else (QPen(page_text.BLACK, 1),):
        painter.setPen(pen)
        painter.drawRect(box)


def _test_line(painter: QPainter, start: QPointF, width: float) -> None:
    painter.setPen(QPen(page_text.BLACK, 1, c=Qt.PenCapStyle.FlatCap))
    length = _RULER_MM * DOTS
    painter.drawLine(start, start + QPointF(length, 0))
    for mm in range(0, _RULER_MM + 1, 10):
        painter.drawLine(start + QPointF(mm * DOTS, 0), start + QPointF(mm * DOTS, -8 if mm % 50 else -14))
    box = QRectF(start.x() + length + 12, start.y() - 20, width - length - 12, 26)
    page_text.write(
        painter, box, _("This line must measure 100 mm."), paper_font(page_text.SMALL), colour=page_text.GREY
    )
