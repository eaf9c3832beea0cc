"""Decodes a map's picture into tiles at halving sizes."""

import hashlib
import math
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QImage, QImageReader, QPainter

from masume.core.model.features import Picture
from masume.core.model.grid import Rect
from masume.gui.render.chunk_store import ChunkKey, ChunkStore
from masume.gui.render.tile_store import TilePlace, TileStore

_TILE = 512
_CRISP_FROM = 2
"""A PNG may be pixel art, so from this magnification on its pixels are left square."""
_MOST_PIXELS_IN_MEMORY = 8_000_000
"""The tiles of a larger size wait on the disk."""


def decode(picture: Picture) -> QImage:
    """Returns the decoded picture, or a null image if its bytes are damaged."""
    QImageReader.setAllocationLimit(0)
    # Reading from memory holds the GIL for the whole decoding; reading from a file does not.
    try:
        with tempfile.TemporaryDirectory(prefix="masume-") as folder:
            path = Path(folder, "picture")
            path.write_bytes(picture.data)
            reader = QImageReader(str(path))
            reader.setAutoTransform(False)
            image = reader.read()
            del reader
    except OSError:
        # The disk is full.
        return QImage.fromData(picture.data)
    return image


class PictureTiles:
    """Holds a picture as tiles at halving sizes, though perhaps not the largest."""

    def __init__(self, picture: Picture) -> None:
        self._lossless = picture.data.startswith(b"\x89PNG")
        self._width, self._height = picture.pixels
        self._levels: dict[int, TileStore] = {}
        """Level 0 is the whole size, and each later one is half as wide."""
        self._transparent = False

    def _is_large(self, level: int) -> bool:
        return bool(self._width * self._height / 4**level > _MOST_PIXELS_IN_MEMORY)

    def _kept_tiles(self, picture: Picture) -> dict[tuple[int, TilePlace], ChunkKey]:
        """Returns, by level and place, the keys in a `ChunkStore` of the tiles of all but the large sizes."""
        name = hashlib.sha256(picture.data).hexdigest()
        keys: dict[tuple[int, TilePlace], ChunkKey] = {}
        for level in range((math.ceil(max(self._width, self._height) / _TILE) - 1).bit_length() + 1):
            places = () if self._is_large(level) else Rect(0, 0, *picture.pixels).tiles(_TILE << level)
            keys |= {(level, place): (f"{name} {place}".encode(), level) for place in places}
        return keys

    def sizeInBytes(self) -> int:
        return sum(level.bytes_in_memory() for level in self._levels.values())

    def _level_for(self, width: float) -> int:
        return int(max(0, math.log2(self._width / width)))

    def is_sharp_at(self, width: float) -> bool:
        """Says whether it has all the detail that shows when the picture is so many pixels wide."""
        return self._level_for(width) >= min(self._levels, default=math.inf)

    def paint(self, painter: QPainter, target: QRectF, visible: QRect) -> None:
        """Paints the `visible` part of the picture, stretched to `target`. Both are in device pixels."""
        if not self._levels:
            return
        level = min(max(self._level_for(target.width()), min(self._levels)), max(self._levels))
        across, down, side = target.width() / self._width, target.height() / self._height, _TILE << level
        crisp = self._lossless and across >= _CRISP_FROM
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not crisp)
        for column, row in self._levels[level]:
            left, right = (
                round(target.x() + min(c * side, self._width) * across) for c in (column, column + 1)
            )
            top, bottom = (round(target.y() + min(r * side, self._height) * down) for r in (row, row + 1))
            if (place := QRect(left, top, right - left, bottom - top)).intersects(visible):
                if self._transparent:
                    # Black line art would vanish on the dark background, so it lies on white paper.
                    painter.fillRect(place, Qt.GlobalColor.white)
                painter.drawImage(place, self._levels[level].get((column, row)))


class ImagePyramid(PictureTiles):
    """Decodes a picture into tiles at all its sizes, and adds the smaller ones to any `store`.

    Every call in building it is short, so that it can be built on a worker without stalling the window.
    """

    def __init__(
        self, picture: Picture, store: ChunkStore | None = None, stored: PictureTiles | None = None
    ) -> None:
        """It shares the sizes that are in `stored`."""
        super().__init__(picture)
        larger, self.damaged = TileStore(on_disk=self._is_large(0)), False
        try:
            for place, tile in _decoded_tiles(picture):
                larger.put(place, tile)
                self._transparent = tile.hasAlphaChannel()
        except ValueError:
            self.damaged = True
            return
        self._levels[0], shared = larger, stored._levels if stored else {}
        while len(larger) > 1 and len(self._levels) not in shared:
            smaller = TileStore(on_disk=self._is_large(len(self._levels)))
            for place in sorted({(column // 2, row // 2) for column, row in larger}):
                smaller.put(place, _halved(larger, place))
            larger = self._levels[len(self._levels)] = smaller
        self._levels |= shared
        if store and not shared:
            kept = self._kept_tiles(picture).items()
            store.add_tiles(
                {
                    key: self._levels[level].get(at)
                    for (level, at), key in kept
                    if at in self._levels.get(level, ())
                }
            )


class StoredPyramid(PictureTiles):
    """Reads the smaller sizes of a picture that was decoded before. If any tile is gone, it has none."""

    def __init__(self, picture: Picture, store: ChunkStore) -> None:
        super().__init__(picture)
        for (level, place), key in self._kept_tiles(picture).items():
            if (tile := store.read(key)) is None:
                self._levels.clear()
                return
            self._levels.setdefault(level, TileStore(on_disk=False)).put(place, tile)
            self._transparent |= tile.hasAlphaChannel()


def _decoded_tiles(picture: Picture) -> Iterator[tuple[TilePlace, QImage]]:
    """Yields the tiles of the full size. It raises `ValueError` if the picture is damaged."""
    return _webp_tiles(picture) if picture.data.startswith(b"RIFF") else _streamed_tiles(picture)


def _webp_tiles(picture: Picture) -> Iterator[tuple[TilePlace, QImage]]:
    """A WebP can only be decoded whole. Qt holds one copy of it, where libvips holds two or three."""
    whole = decode(picture)
    if whole.isNull():
        raise ValueError("The WebP is damaged.")
    for y in range(0, whole.height(), _TILE):
        for x in range(0, whole.width(), _TILE):
            yield (x // _TILE, y // _TILE), whole.copy(QRect(x, y, _TILE, _TILE) & whole.rect())


def _streamed_tiles(picture: Picture) -> Iterator[tuple[TilePlace, QImage]]:
    """Goes row by row, so that the picture is never whole in memory. A JPEG that ends early shows in part."""
    import pyvips  # Most maps have no picture.

    pyvips.cache_set_max(0)
    fail_on = "none" if picture.data.startswith(b"\xff\xd8") else "error"
    try:
        image = pyvips.Image.new_from_buffer(picture.data, "", access="sequential", fail_on=fail_on)
        image = image.colourspace("srgb")
        layout = QImage.Format.Format_RGBA8888 if image.hasalpha() else QImage.Format.Format_RGB888
        rows = pyvips.Region.new(image)
        for y in range(0, image.height, _TILE):
            height = min(_TILE, image.height - y)
            pixels = rows.fetch(0, y, image.width, height)
            strip = QImage(memoryview(pixels), image.width, height, image.width * image.bands, layout)
            for x in range(0, image.width, _TILE):
                yield (x // _TILE, y // _TILE), strip.copy(QRect(x, 0, _TILE, _TILE) & strip.rect())
    except pyvips.Error as error:
        raise ValueError(str(error)) from error


def _halved(larger: TileStore, place: TilePlace) -> QImage:
    """Returns a tile of the next size, from the four that it covers."""
    column, row = place
    four = {
        (i, j): larger.get(key)
        for i in (0, 1)
        for j in (0, 1)
        if (key := (2 * column + i, 2 * row + j)) in larger
    }
    width = sum(tile.width() for (_i, j), tile in four.items() if j == 0)
    height = sum(tile.height() for (i, _j), tile in four.items() if i == 0)
    joined = QImage(width, height, four[0, 0].format())
    joined.fill(0)
    with QPainter(joined) as painter:
        for (i, j), tile in four.items():
            painter.drawImage(QPoint(i * _TILE, j * _TILE), tile)
    return joined.scaled(
        (width + 1) // 2,
        (height + 1) // 2,
        Qt.AspectRatioMode.IgnoreAspectRatio,
        Qt.TransformationMode.SmoothTransformation,
    )
