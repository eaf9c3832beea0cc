"""Keeps finished chunks and decoded pictures on the disk, so that a map opened before shows at once.

Any of these files may be deleted at any time. A file that cannot be read or written only costs drawing.
"""

import hashlib
import struct
import sys
import threading
from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

import zstandard
from cachetools import LRUCache
from PySide6.QtCore import qVersion
from PySide6.QtGui import QImage

from masume.core import model
from masume.gui.render.caches import MIB

MOST_BYTES = 256 * MIB
_MOST_UNWRITTEN = 32 * MIB
_SUFFIX = ".chunk"
_HEADER = struct.Struct("<HH?")
"""The pixels of a file follow their width, their height and whether they are all opaque."""
_FORMATS = {True: QImage.Format.Format_RGB32, False: QImage.Format.Format_ARGB32_Premultiplied}

ChunkKey = tuple[bytes, int]
"""A chunk is known by its scene's key and its level, and a picture's tile by its name and its level."""


@cache
def _code_digest() -> bytes:
    """Returns a digest of the code that draws. A desktop build has no sources, but has a date."""
    release = metadata.version("masume"), qVersion(), Path(sys.executable).stat().st_mtime
    digest = hashlib.blake2b(repr(release).encode())
    for folder in (Path(__file__).parent, Path(model.__file__).parent):
        for source in sorted(folder.rglob("*.py")):
            digest.update(source.read_bytes())
    return digest.digest()


def _unpacked(packed: bytes) -> QImage | None:
    """Returns the image in a file's bytes, or None if they are damaged or were only partly written."""
    try:
        if not _HEADER.size < zstandard.frame_content_size(packed) <= _MOST_UNWRITTEN:
            return None
        content = zstandard.decompress(packed)
    except zstandard.ZstdError:
        return None
    (width, height, opaque), pixels = _HEADER.unpack_from(content), content[_HEADER.size :]
    return (
        QImage(pixels, width, height, _FORMATS[opaque]).copy() if len(pixels) == 4 * width * height else None
    )


class ChunkStore:
    """Reads and writes the chunks in a folder, and deletes those used least lately. Threads may share one."""

    def __init__(self, folder: Path, most_bytes: int = MOST_BYTES) -> None:
        self._folder, self._most_bytes = folder, most_bytes
        self._unwritten: LRUCache[Hashable, tuple[ChunkKey, QImage]] = LRUCache(
            _MOST_UNWRITTEN, lambda entry: entry[1].sizeInBytes()
        )
        self._unwritten_tiles: dict[ChunkKey, QImage] = {}
        self._lock, self._writing = threading.Lock(), threading.Lock()

    def _path(self, key: ChunkKey) -> Path:
        name = hashlib.blake2b(repr(key).encode(), digest_size=16, key=_code_digest()).hexdigest()
        return self._folder / f"{name}{_SUFFIX}"

    def read(self, key: ChunkKey) -> QImage | None:
        """Returns a chunk, or None if it has no file or a damaged one."""
        path = self._path(key)
        try:
            packed = path.read_bytes()
            path.touch()
        except OSError:
            return None
        if (image := _unpacked(packed)) is None:
            with suppress(OSError):
                path.unlink()
        return image

    def add(self, place: Hashable, key: ChunkKey, image: QImage) -> None:
        """Notes a chunk for the next `write`, in place of any that an edit has outdated at that `place`."""
        with self._lock:
            self._unwritten[place] = key, image

    def add_tiles(self, tiles: Mapping[ChunkKey, QImage]) -> None:
        """Notes a picture's tiles for the next `write`. They are of use only together, so none is dropped."""
        with self._lock:
            self._unwritten_tiles.update(tiles)

    def write(self) -> None:
        """Writes the chunks that were added, and then makes the folder fit its limit."""
        with self._writing, suppress(OSError):
            with self._lock:
                chunks = [*self._unwritten.values(), *self._unwritten_tiles.items()]
                self._unwritten.clear()
                self._unwritten_tiles.clear()
            if not chunks:
                return
            self._folder.mkdir(parents=True, exist_ok=True)
            compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
            for key, image in chunks:
                header = _HEADER.pack(image.width(), image.height(), not image.hasAlphaChannel())
                if not (path := self._path(key)).exists():
                    path.write_bytes(compressor.compress(header + image.constBits()))
            self._delete_oldest()

    def _delete_oldest(self) -> None:
        files = [(path.stat(), path) for path in self._folder.glob(f"*{_SUFFIX}")]
        total = 0
        for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
            total += status.st_size
            if total > self._most_bytes:
                path.unlink(missing_ok=True)
