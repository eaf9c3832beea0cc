"""Collects the height of everything in a scene, from which its light is worked out."""

import numpy as np
from PySide6.QtGui import QImage, QPainter

from masume.core.model.grid import Rect
from masume.gui.render.art.drawing import FORMAT, HEIGHT_STEPS, Glimmer, bytes_of
from masume.gui.render.art.fields import FloatField, Samples

LEVEL_HEIGHT = 0.95
"""Each level of the ground rises this many squares."""
NO_DECK = -1000.0
NOOK_REACH = 0.75
"""Towards the sun, nothing shades what is further than this many squares from it."""


def _coarseness(pixels: int) -> int:
    """Returns how many pixels across share one point of light. Light is soft, so few points will do."""
    fewest = 24 if pixels <= 64 else 32
    return next((step for step in (8, 7, 6, 5, 4, 3, 2) if not pixels % step and pixels // step >= fewest), 1)


class HeightSheet:
    """Holds heights in squares. Its fields have a number for each of `samples`, and may be changed."""

    def __init__(self, area: Rect, pixels: int) -> None:
        self.coarseness = _coarseness(pixels)
        self.samples = Samples(area, pixels // self.coarseness)
        self.ground: FloatField = np.zeros(self.samples.shape, np.float32)
        self.decks: FloatField = np.full(self.samples.shape, NO_DECK, np.float32)
        """These are the heights of bridges and piers: things stand on them, and their shadow is detached."""
        self.indoors: FloatField = np.zeros(self.samples.shape, np.float32)
        """This is 1 where daylight is dimmed."""
        self.glimmers: list[Glimmer] = []
        self._size = area.width * pixels, area.height * pixels
        self._added: list[tuple[int, int, QImage]] = []

    def add(self, left: int, top: int, heights: QImage) -> None:
        """Lays an image of heights on the sheet. Where two things overlap, the higher counts."""
        self._added.append((left, top, heights))

    def things(self) -> tuple[FloatField, FloatField, FloatField]:
        """Returns how far above the ground or a deck the solid, the glowing and the hanging things are."""
        from PIL import Image

        sheet = QImage(*self._size, FORMAT)
        sheet.fill(0xFF000000)
        with QPainter(sheet) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Lighten)
            for left, top, heights in self._added:
                painter.drawImage(left, top, heights)
        image = Image.frombuffer("RGBX", self._size, sheet.constBits(), "raw", "RGBX", 0, 1)  # type: ignore[arg-type]
        small, step = image.reduce(self.coarseness), self.coarseness
        solid, glowing = (np.asarray(small.getchannel(band)) for band in (2, 1))
        # The mean of a rope and the air beside it would be a lower rope, with a shadow of its own.
        hanging = bytes_of(sheet)[step // 2 :: step, step // 2 :: step, 0]
        unit = np.float32(1 / HEIGHT_STEPS)
        return solid * unit, glowing * unit, hanging * unit
