"""Collects the height of everything in a scene, from which its light is worked out."""

import numpy as np

from masume.core.model.grid import Rect
from masume.gui.render.art.detail import FINISHED_DETAIL, ArtDetail
from masume.gui.render.art.drawing import HEIGHT_STEPS, Glimmer, HeightPlanes
from masume.gui.render.art.fields import FloatField, Samples

LEVEL_HEIGHT = 0.95
"""Each level of the ground rises this many squares."""
NO_DECK = -1000.0
NOOK_REACH = 0.75
"""Towards the sun, nothing shades what is further than this many squares from it."""


def _coarseness(pixels: int, detail: ArtDetail) -> int:
    """Returns how many pixels across share one point of light. Light is soft, so few points will do."""
    fewest = detail.light_points[pixels > 64]
    return next((step for step in (8, 7, 6, 5, 4, 3, 2) if not pixels % step and pixels // step >= fewest), 1)


class HeightSheet:
    """Holds heights in squares. Its fields have a number for each of `samples`, and may be changed."""

    def __init__(self, area: Rect, pixels: int, detail: ArtDetail = FINISHED_DETAIL) -> None:
        self.coarseness = _coarseness(pixels, detail)
        self.samples = Samples(area, pixels // self.coarseness)
        self.ground: FloatField = np.zeros(self.samples.shape, np.float32)
        self.decks: FloatField = np.full(self.samples.shape, NO_DECK, np.float32)
        """These are the heights of bridges and piers: things stand on them, and their shadow is detached."""
        self.indoors: FloatField = np.zeros(self.samples.shape, np.float32)
        """This is 1 where daylight is dimmed."""
        self.glimmers: list[Glimmer] = []
        self._planes = np.zeros((3, area.height * pixels, area.width * pixels), np.uint8)
        self._used_planes = 0

    def add(self, left: int, top: int, heights: HeightPlanes) -> None:
        """Lays a stamp's heights on the sheet. Where two things overlap, the higher counts."""
        count, rows, columns = heights.shape
        if top + rows <= 0 or left + columns <= 0:
            return
        sheet = self._planes[:count, max(0, top) : top + rows, max(0, left) : left + columns]
        shown = heights[:, max(0, -top) :, max(0, -left) :][:, : sheet.shape[1], : sheet.shape[2]]
        np.maximum(sheet, shown, out=sheet)
        self._used_planes = max(self._used_planes, count)

    def things(self) -> tuple[FloatField, FloatField, FloatField]:
        """Returns how far above the ground or a deck the solid, the glowing and the hanging things are."""
        from PIL import Image

        step, unit = self.coarseness, np.float32(1 / HEIGHT_STEPS)
        solid, glowing = (
            np.asarray(Image.fromarray(plane).reduce(step)) * unit
            if index < self._used_planes
            else np.zeros(self.samples.shape, np.float32)
            for index, plane in enumerate(self._planes[:2])
        )
        # The mean of a rope and the air beside it would be a lower rope, with a shadow of its own.
        return solid, glowing, self._planes[2, step // 2 :: step, step // 2 :: step] * unit
