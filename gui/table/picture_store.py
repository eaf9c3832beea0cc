"""Encodes the pictures that browsers are sent, and finds them by name."""

import hashlib
import io
import threading
from dataclasses import dataclass, field
from typing import Any, Literal
from weakref import WeakValueDictionary

from PySide6.QtGui import QImage

from masume.gui.render.export import to_pillow

PictureKind = Literal["ground", "shade", "translucent", "frame"]

_ENCODINGS: dict[PictureKind, tuple[str, str, dict[str, Any]]] = {
    "ground": ("RGB", "WEBP", {"quality": 72, "method": 1}),
    "shade": ("RGB", "WEBP", {"quality": 90, "method": 1}),
    "translucent": ("RGBA", "WEBP", {"quality": 85, "method": 0}),
    "frame": ("RGB", "JPEG", {"quality": 84}),
}
"""Each kind has a mode, a format and its settings. A frame is a JPEG, since old televisions lack WebP."""
_ENTRY_BYTES = 400


@dataclass(frozen=True, eq=False)
class ServedPicture:
    """This is a finished picture, as a browser receives it."""

    name: str
    media_type: str
    data: bytes = field(repr=False)


def served_bytes(picture: ServedPicture | None) -> int:
    """Returns what a cache is charged for a picture, or for knowing that there is none."""
    return _ENTRY_BYTES + (len(picture.data) if picture else 0)


class PictureStore:
    """The store finds a picture for as long as a cache or a seat holds it. Threads may share one."""

    def __init__(self, key: bytes) -> None:
        """Names are hashed with `key`, so nobody can work out the name of a picture that they guess at."""
        self._key = key
        self._pictures: WeakValueDictionary[str, ServedPicture] = WeakValueDictionary()
        self._lock = threading.Lock()

    def get(self, name: str) -> ServedPicture | None:
        with self._lock:
            return self._pictures.get(name)

    def encode(self, image: QImage, kind: PictureKind) -> ServedPicture:
        """Returns an image as a picture, whose name follows from its finished bytes and from nothing else."""
        mode, file_format, settings = _ENCODINGS[kind]
        file = io.BytesIO()
        to_pillow(image, mode).save(file, file_format, **settings)
        data = file.getvalue()
        name = hashlib.blake2b(data, key=self._key, digest_size=12).hexdigest()
        with self._lock:
            return self._pictures.setdefault(name, ServedPicture(name, f"image/{file_format.lower()}", data))
