"""Takes Qt's regions apart. Their type stubs do not say that they can be iterated."""

from collections.abc import Iterable
from typing import cast

from PySide6.QtCore import QRect
from PySide6.QtGui import QRegion


def rects_of(region: QRegion) -> list[QRect]:
    return list(cast(Iterable[QRect], region))


def rects_outside(whole: QRect, hole: QRect) -> list[QRect]:
    """Returns the rectangles that cover what lies in one rectangle and not in another."""
    return rects_of(QRegion(whole).subtracted(QRegion(hole)))
