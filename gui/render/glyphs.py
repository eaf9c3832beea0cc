"""Icons by their QtAwesome names, which may come from a user's file."""

from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPainterPath, QTransform


@lru_cache(maxsize=512)
def glyph(name: str) -> QPainterPath | None:
    """The icon's outline, about one unit wide and centred on the origin; None if there is no such icon."""
    import qtawesome

    prefix, dot, _rest = name.partition(".")
    if not dot:
        return None
    try:
        face, character = qtawesome.font(prefix, 100), qtawesome.charmap(name)
    except Exception:  # QtAwesome raises bare exceptions for names that it lacks.
        return None
    path = QPainterPath()
    path.addText(0, 0, face, character)
    centre = path.boundingRect().center()
    return (QTransform.fromTranslate(-centre.x(), -centre.y()) * QTransform.fromScale(0.01, 0.01)).map(path)


def paint_glyph(painter: QPainter, name: str, box: QRectF, colour: QColor) -> bool:
    if (path := glyph(name)) is None:
        return False
    centre = box.center()
    painter.fillPath(QTransform(box.width(), 0, 0, box.height(), centre.x(), centre.y()).map(path), colour)
    return True
