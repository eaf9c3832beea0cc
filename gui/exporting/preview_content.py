"""Works out what an export will look like, quickly and off the GUI thread."""

from collections.abc import Mapping
from typing import NamedTuple

from PySide6.QtCore import QPointF, QSize, QSizeF
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath

from masume.core.errors import Refusal
from masume.core.formats.exporters.characters import character_of
from masume.core.formats.exporters.export_report import ExportReport, report_on
from masume.core.formats.exporters.options import Export
from masume.core.formats.exporters.outlines import OutlinePath
from masume.core.formats.exporters.paper import MM_AN_INCH
from masume.core.formats.exporters.pictures import pixels_for
from masume.core.formats.exporters.text import one_line
from masume.core.formats.exporters.udonarium import check_table
from masume.core.formats.exporters.views import ExportedFloor, views_of
from masume.core.i18n import _, ngettext
from masume.core.model.grid import UNIT
from masume.core.model.map import Map, in_order
from masume.gui.exporting.export_files import checked_outlines
from masume.gui.exporting.pages import PrintPage, PrintPages, pages_of
from masume.gui.render import marks
from masume.gui.render.art import paper_colour
from masume.gui.render.art.built.wall_lines import BARRIER_COLOURS, SECRET_COLOUR
from masume.gui.render.caches import ArtCache
from masume.gui.render.export import ExportRenderer, legend_for, picture_size
from masume.gui.render.pyramid import ImagePyramid
from masume.gui.render.tokens import TokenPainter, token_places
from masume.gui.render.vectors.document import check_svg, is_all_lines

_OPENINGS = {"door": marks.AMBER, "secret-door": QColor(SECRET_COLOUR).lighter(150), "window": marks.RANGE}
_FINEST = 48
"""A preview has at most this many pixels a square."""


class PreviewContent(NamedTuple):
    """Holds what the preview of an export shows."""

    shown: QImage | str
    summary: str
    report: ExportReport
    page_names: tuple[tuple[str, str], ...] = ()
    """These are the key and the name of each page, floor or character."""
    page_key: str = ""
    """This is the key of the one that is shown."""


def preview_content(
    map_: Map,
    export: Export,
    page_key: str,
    room: QSize,
    pyramids: Mapping[str, ImagePyramid | None],
    cache: ArtCache,
) -> PreviewContent:
    """Returns an export's preview, and refuses what the export itself would refuse at its start."""
    views = views_of(map_, export)
    floors = {f"floor {floor.number}": floor for floor in views.floors()}
    floor = floors.get(page_key) or min(floors.values(), key=lambda each: each.number)
    pixels = pixels_for(floor.pictured, export)
    export_report = report_on(views, export, pixels)
    if export.format.family == "characters":
        return _character(views.characters, export, page_key, export_report)
    if export.format.family == "paper":
        return _page(
            pages_of(views, export, pyramids=pyramids, art_cache=cache), page_key, room, export_report
        )
    if export.target == "udonarium":
        check_table(floor.data)
    if export.target == "svg":
        check_svg(floor.pictured, export, pixels)
    if export.target == "svg" and is_all_lines(floor.pictured, export):
        summary = _("Lines and shapes, sharp at any size")
    else:
        width, height = picture_size(floor.pictured, export, pixels)
        if export.target == "svg":
            text = _(
                "{width} × {height} pixels, {pixels} a square · only Ink and Symbols draw the ground as lines"
            )
        else:
            text = _("{width} × {height} pixels, {pixels} a square")
        summary = text.format(width=width, height=height, pixels=pixels)
    image, shown = _picture(floor, export, pixels, room, pyramids, cache)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if export.target in ("uvtt", "foundry"):
            summary += "\n" + _paint_walls(painter, floor.data, shown)
        if export.format.family == "tabletop" and export.tokens:
            camera = ExportRenderer.camera(map_.bounds, shown)
            TokenPainter().paint(painter, floor.data, token_places(floor.data), camera)
    titles = tuple((key, one_line(each.title)) for key, each in floors.items())
    return PreviewContent(
        image, summary, export_report, titles, f"floor {floor.number}" if titles[1:] else ""
    )


def _picture(
    floor: ExportedFloor,
    export: Export,
    pixels: int,
    room: QSize,
    pyramids: Mapping[str, ImagePyramid | None],
    cache: ArtCache,
) -> tuple[QImage, int]:
    map_ = floor.pictured
    pyramid = pyramids.get(map_.background.picture) if map_.background else None
    fitting = min(room.width() / map_.width, room.height() / map_.height)
    shown = max(1, min(pixels, _FINEST, round(1.5 * fitting)))
    renderer = ExportRenderer(floor.whole, export, pyramid, cache, floor.number)
    image = renderer.draw(map_.bounds, shown)
    if not (legend := legend_for(map_, export, pixels)):
        return image, shown
    whole = QImage(image.size() + QSize(0, legend.height * shown // pixels), image.format())
    whole.fill(paper_colour(renderer.look))
    with QPainter(whole) as painter:
        painter.drawImage(0, 0, image)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.translate(0, image.height())
        painter.scale(shown / pixels, shown / pixels)
        legend.paint(painter, cache)
    return whole, shown


def _paint_walls(painter: QPainter, map_: Map, pixels: int) -> str:
    """Draws what will block sight over there, and counts it."""
    outlines = checked_outlines(map_)

    def trace(lines: list[OutlinePath], colour: QColor, width: float) -> None:
        # One long path of thousands of lines is far slower to stroke than each alone.
        for line in lines:
            path = marks.polyline([QPointF(x, y) * pixels / UNIT for x, y in line])
            marks.cased(painter, path, colour, max(1, width * pixels))

    trace(outlines.cover, marks.CREAM, 0.06)
    for a, b, wall in outlines.partial:
        trace([[a, b]], QColor(BARRIER_COLOURS[wall.kind]), 0.1)
    trace(outlines.walls, marks.DANGER, 0.1)
    for a, b, wall in outlines.openings:
        trace([[a, b]], _OPENINGS[wall.kind], 0.2)
    for light in map_.lights.values():
        ring = QPainterPath()
        ring.addEllipse(QPointF(*light.at) * pixels, 0.25 * pixels, 0.25 * pixels)
        marks.cased(painter, ring, marks.WHITE, max(1, 0.1 * pixels))
    doors = len(outlines.openings)
    text = _("As data, not in the picture: walls {walls}, doors and windows {doors}, lights {lights}")
    return text.format(walls=outlines.segments - doors, doors=doors, lights=len(map_.lights))


def _page(
    all_pages: list[tuple[PrintPages, PrintPage]], page_key: str, room: QSize, export_report: ExportReport
) -> PreviewContent:
    count = len(all_pages)
    page_names = {
        f"page {n}": _("Page {number} of {count}").format(number=n + 1, count=count) for n in range(count)
    }
    index = list(page_names).index(page_key) if page_key in page_names else 0
    pages, page = all_pages[index]
    layout = pages.layout
    paper = QSizeF(*layout.page_mm) / MM_AN_INCH
    dpi = 1.5 * min(room.width() / paper.width(), room.height() / paper.height())
    image = QImage((paper * dpi).toSize(), QImage.Format.Format_RGB32)
    image.fill(marks.WHITE)
    picture = pages.picture(page, dpi)
    with QPainter(image) as painter:
        pages.paint(painter, page, picture, dpi)
    text = ngettext(
        "{count} page · a square is {length} mm", "{count} pages · a square is {length} mm", count
    )
    summary = text.format(count=count, length=f"{layout.square_mm:.3g}")
    return PreviewContent(image, summary, export_report, tuple(page_names.items()), list(page_names)[index])


def _character(map_: Map, export: Export, page_key: str, export_report: ExportReport) -> PreviewContent:
    if not (tokens := sorted(in_order(map_.tokens), key=lambda each: each.side != "party")):
        raise Refusal(_("There is no token in this view."))
    token = map_.tokens.get(page_key, tokens[0])
    character = character_of(map_, token, export.for_players)
    parts = (
        [character.name],
        [f"{pool.label}  {pool.value} / {pool.most}" for pool in character.resources],
        [f"{label}  {value}" for label, value in character.stats],
        character.commands,
        character.memo.splitlines(),
    )
    text = "\n\n".join("\n".join(part) for part in parts if part)
    return PreviewContent(
        text, "", export_report, tuple((each.id, one_line(each.label)) for each in tokens), token.id
    )
