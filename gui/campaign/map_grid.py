"""Shows a campaign's maps as pictures. Only those in view are drawn, so that their number costs nothing."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRect, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QImage, QPainter, QPainterPath, QPen, QResizeEvent
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from masume.core.campaign.index import MapSummary
from masume.core.i18n import _, ngettext
from masume.gui import theme
from masume.gui.campaign.thumbnails import THUMBNAIL, ThumbnailJob, UnsavedThumbnailJob
from masume.gui.lists import ListIndex, RowModel
from masume.gui.render.glyphs import paint_glyph
from masume.gui.render.render_queue import RenderJob, RenderQueues
from masume.gui.render.sprites import Face
from masume.gui.render.tokens import paint_face

_NARROWEST = 215
_GAP, _PADDING, _FACE, _MOST_FACES = 6, 7, 26, 6
_SCROLL_BAR = 12


class MapTile(NamedTuple):
    """This is one map as Home shows it."""

    file: str
    summary: MapSummary
    job: ThumbnailJob | UnsavedThumbnailJob | None
    """A map that is damaged or yet to be read has no picture."""
    party: tuple[Face, ...] | None = None
    """Only the map on which the party is has this."""
    damaged: bool = False
    unsaved: bool = False

    @property
    def caption(self) -> str:
        if self.damaged:
            return _("Cannot be read")
        if self.party is not None:
            return _("The party is here")
        count = len(self.summary.creatures)
        creatures = ngettext("{count} creature", "{count} creatures", count).format(count=count)
        return creatures if count else ""


class _TileModel(RowModel[MapTile]):
    def text_of(self, row: MapTile) -> str:
        return row.summary.name


class MapGrid(QListView):
    """This view lays the maps out in as many columns as fit."""

    def __init__(self, queues: RenderQueues) -> None:
        super().__init__()
        self.queues, self.tiles = queues, _TileModel(self)
        self.tile_size = QSize(_NARROWEST, _NARROWEST)
        self._last_shown: dict[str, ThumbnailJob | UnsavedThumbnailJob] = {}
        self.setModel(self.tiles)
        self.setItemDelegate(_TileDelegate(self))
        self.setAccessibleName(_("Maps"))
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setUniformItemSizes(True)
        self.setMouseTracking(True)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().setSingleStep(24)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._asking = QTimer(self, singleShot=True, interval=0)
        self._asking.timeout.connect(self._ask_for_pictures)
        queues.art.finished.connect(self.viewport().update)

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = max(_NARROWEST, self.width() - 2 * _SCROLL_BAR)
        width = room // (room // _NARROWEST)
        picture = (width - 2 * (_GAP + _PADDING)) * THUMBNAIL.height() // THUMBNAIL.width()
        self.tile_size = QSize(width, picture + 2 * (_GAP + _PADDING + self.fontMetrics().height()) + 6)
        self.setGridSize(self.tile_size)
        super().resizeEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.queues.art.request(self, {})

    def picture_of(self, tile: MapTile) -> QImage | None:
        """Returns the map's picture. Until that is drawn it asks for it, and returns any earlier one."""
        if tile.job is None:
            return None
        if self.queues.art.get(tile.job) is None:
            self._asking.start()
        else:
            self._last_shown[tile.file] = tile.job
        image: QImage | None = self.queues.art.get(self._last_shown.get(tile.file))
        return image

    def _ask_for_pictures(self) -> None:
        jobs: dict[Hashable, RenderJob] = {}
        for number, tile in enumerate(self.tiles.rows):
            in_view = self.visualRect(self.tiles.index(number)).intersects(self.viewport().rect())
            if in_view and tile.job and self.queues.art.get(tile.job) is None:
                jobs[tile.job] = partial(tile.job.run, self.queues.art_cache)
        self.queues.art.request(self, jobs if self.isVisible() else {})


class _TileDelegate(QStyledItemDelegate):
    def __init__(self, view: MapGrid) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: ListIndex) -> QSize:
        return self._view.tile_size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ListIndex) -> None:
        view, tile = self._view, self._view.tiles.rows[index.row()]
        card = QRect(view.visualRect(index).topLeft(), view.tile_size).adjusted(0, _GAP, -2 * _GAP, -_GAP)
        marked = option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_HasFocus)
        edge = "accent" if marked else "party" if tile.party is not None else "control"
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(QPen(theme.colour(edge), 1.5))
        painter.setBrush(theme.colour("control"))
        painter.drawRoundedRect(QRectF(card).adjusted(1, 1, -1, -1), 8, 8)
        inner = card.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        picture = QRect(
            inner.x(), inner.y(), inner.width(), inner.width() * THUMBNAIL.height() // THUMBNAIL.width()
        )
        self._paint_picture(painter, tile, QRectF(picture))
        words, metrics = inner.adjusted(2, picture.height() + 5, -2, 0), view.fontMetrics()
        caption_colour = "enemy" if tile.damaged else "secondary" if tile.party is None else "party"
        for text, colour, place in (
            (tile.summary.name + (" •" if tile.unsaved else ""), "text", Qt.AlignmentFlag.AlignTop),
            (tile.caption, caption_colour, Qt.AlignmentFlag.AlignBottom),
        ):
            painter.setPen(theme.colour(colour))
            elided = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, words.width())
            painter.drawText(words, place | Qt.TextFlag.TextSingleLine, elided)
        painter.restore()

    def _paint_picture(self, painter: QPainter, tile: MapTile, box: QRectF) -> None:
        view, outline = self._view, QPainterPath()
        outline.addRoundedRect(box, 5, 5)
        image = view.picture_of(tile)
        painter.save()
        painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        if image is None or image.isNull():
            painter.fillRect(box, theme.colour("hover"))
            glyph = QRectF(box.center().x() - 18, box.center().y() - 18, 36, 36)
            paint_glyph(
                painter, "mdi6.alert" if tile.damaged else "mdi6.map-outline", glyph, theme.colour("disabled")
            )
        else:
            painter.drawImage(box, image)
        for number, face in enumerate((tile.party or ())[:_MOST_FACES]):
            disc = QRectF(box.x() + 6 + number * (_FACE + 3), box.bottom() - _FACE - 6, _FACE, _FACE)
            paint_face(painter, face, disc, view.devicePixelRatioF())
        painter.restore()
