"""This module keeps the tiles of one size of a picture, in memory or in a temporary file."""

import tempfile
import threading
import weakref
from collections.abc import Iterator
from typing import IO, NamedTuple

from PySide6.QtGui import QImage

TilePlace = tuple[int, int]
"""A tile's place is its column and its row."""


class _OnDisk(NamedTuple):
    """This holds no Qt value: one that outlives its tile keeps the allocator from reusing the room."""

    file: IO[bytes]
    offset: int
    length: int
    width: int
    height: int
    layout: QImage.Format


class TileStore:
    """This store is filled by one thread, and may then be read by any."""

    def __init__(self, on_disk: bool) -> None:
        self._tiles: dict[TilePlace, QImage | _OnDisk] = {}
        self._on_disk = on_disk
        self._file: IO[bytes] | None = None
        self._reading = threading.Lock()

    def __len__(self) -> int:
        return len(self._tiles)

    def __iter__(self) -> Iterator[TilePlace]:
        return iter(self._tiles)

    def __contains__(self, place: TilePlace) -> bool:
        return place in self._tiles

    def bytes_in_memory(self) -> int:
        return sum(tile.sizeInBytes() for tile in self._tiles.values() if isinstance(tile, QImage))

    def put(self, place: TilePlace, tile: QImage) -> None:
        """Keeps a tile. Once the disk is full, the rest stay in memory."""
        if self._on_disk:
            try:
                self._tiles[place] = self._written(tile)
                return
            except OSError:
                self._on_disk = False
        self._tiles[place] = _ready_to_paint(tile)

    def get(self, place: TilePlace) -> QImage:
        tile = self._tiles[place]
        if isinstance(tile, QImage):
            return tile
        image = QImage(tile.width, tile.height, tile.layout)
        with self._reading:
            tile.file.seek(tile.offset)
            image.bits()[:] = tile.file.read(tile.length)  # type: ignore[index]
        return _ready_to_paint(image)

    def _written(self, tile: QImage) -> _OnDisk:
        if self._file is None:
            self._file = tempfile.TemporaryFile(prefix="masume-", buffering=0)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        if not tile.hasAlphaChannel():
            tile = tile.convertToFormat(QImage.Format.Format_RGB888)
        offset = self._file.tell()
        if self._file.write(tile.constBits()) != tile.sizeInBytes():
            raise OSError("The disk is full.")
        return _OnDisk(self._file, offset, tile.sizeInBytes(), tile.width(), tile.height(), tile.format())


def _ready_to_paint(tile: QImage) -> QImage:
    formats = QImage.Format
    return tile.convertToFormat(
        formats.Format_ARGB32_Premultiplied if tile.hasAlphaChannel() else formats.Format_RGB32
    )
