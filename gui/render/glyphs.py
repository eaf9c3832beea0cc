"""Icons by their QtAwesome names, which may come from a user's file.

Only QtAwesome's fonts are read. Importing the package itself would take a third of the start-up.
"""

import json
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QByteArray, QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QRawFont, QTransform

FONTS = {"mdi6": "materialdesignicons6", "fa6s": "fontawesome6-solid"}
"""By the prefix of an icon's name."""
_EM = 100


def font_file(prefix: str, suffix: str) -> Path | None:
    package = find_spec("qtawesome")
    folders = (package and package.submodule_search_locations) or ()
    found = (path for folder in folders for path in Path(folder, "fonts").glob(f"{FONTS[prefix]}-*{suffix}"))
    return next(found, None) if prefix in FONTS else None


@cache
def characters(prefix: str) -> dict[str, str]:
    """The icons of one font by name, each with its code point in hexadecimal."""
    path = font_file(prefix, ".json")
    found: dict[str, str] = json.loads(path.read_text("utf-8")) if path else {}
    return found


@lru_cache(maxsize=512)
def glyph(name: str) -> QPainterPath | None:
    """The icon's outline, about one unit wide and centred on the origin; None if there is no such icon."""
    prefix, _dot, rest = name.partition(".")
    if prefix not in FONTS or rest not in characters(prefix):
        return None
    # A QRawFont belongs to the thread that made it, and icons are drawn on several.
    font = QRawFont(_font_data(prefix), _EM)
    path = font.pathForGlyph(font.glyphIndexesForString(chr(int(characters(prefix)[rest], 16)))[0])
    centre = path.boundingRect().center()
    return (QTransform.fromTranslate(-centre.x(), -centre.y()) * QTransform.fromScale(1 / _EM, 1 / _EM)).map(
        path
    )


@cache
def _font_data(prefix: str) -> QByteArray:
    path = font_file(prefix, ".ttf")
    return QByteArray(path.read_bytes() if path else b"")


def paint_glyph(painter: QPainter, name: str, box: QRectF, colour: QColor) -> bool:
    if (path := glyph(name)) is None:
        return False
    centre = box.center()
    painter.fillPath(QTransform(box.width(), 0, 0, box.height(), centre.x(), centre.y()).map(path), colour)
    return True
