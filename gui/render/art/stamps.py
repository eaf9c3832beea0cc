"""Turns drawings into cached stamps of colour and height, at any angle and size."""

from collections.abc import Callable, Hashable, Iterator
from itertools import product
from typing import Any, NamedTuple, TypeVar

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter, QTransform

from masume.core.model.grid import Rect, Spot
from masume.gui.render.art.colours import Palette
from masume.gui.render.art.drawing import Drawing, Glimmer, HeightPlanes, blank_image, bytes_of
from masume.gui.render.art.pen import PenFunction, record
from masume.gui.render.caches import ArtCache

FINE = 28
"""From this many pixels a square, the smallest details show."""
_PIECE = 512
_HEADING = 45
"""A drawing is lit for the nearest multiple of this angle, so that eight of it serve for all."""
_TRANSPOSE = QTransform(0, 1, 1, 0, 0, 0)


class Placing(NamedTuple):
    """Says what is drawn, and at what angle and size, but not where."""

    draw: PenFunction
    arguments: tuple[Hashable, ...]
    palette: Palette
    pixels: int
    angle: float
    scale: float
    transposed: bool = False
    """This swaps x and y last of all. Shadows fall along that mirror, so the light stays right."""

    @property
    def frame(self) -> QTransform:
        """Returns what takes the drawing's squares to pixels."""
        frame = QTransform().rotate(self.angle).scale(self.pixels * self.scale, self.pixels * self.scale)
        return frame * _TRANSPOSE if self.transposed else frame

    def drawing(self, cache: ArtCache) -> Drawing:
        heading = 0 if self.palette.ink else round(self.angle / _HEADING) * _HEADING % 360
        return cache.drawings.get(
            record, self.draw, self.arguments, self.palette, self.pixels >= FINE, heading
        )


_Pixels = TypeVar("_Pixels", QImage, HeightPlanes)


def _outline(placing: Placing, cache: ArtCache) -> tuple[Rect, bool, list[Glimmer]]:
    if placing.transposed:
        whole, raised, glimmers = cache.extents.get(_outline, placing._replace(transposed=False), cache=cache)
        return _transposed(whole), raised, glimmers
    drawing = placing.drawing(cache)
    return drawing.extent(placing.frame), bool(drawing.solids or drawing.hanging), drawing.glimmers


def _untransposed(placing: Placing, piece: Rect) -> tuple[Placing, Rect]:
    return placing._replace(transposed=False), _transposed(piece)


def _transposed(area: Rect) -> Rect:
    return Rect(area.y, area.x, area.height, area.width)


def _colours(placing: Placing, piece: Rect, cache: ArtCache) -> QImage | None:
    if placing.transposed:
        colours = cache.parts.get(_colours, *_untransposed(placing, piece), cache=cache)
        return None if colours is None else colours.transformed(_TRANSPOSE)
    return placing.drawing(cache).colours_in(placing.frame, piece)


def _heights(placing: Placing, piece: Rect, cache: ArtCache) -> HeightPlanes | None:
    if placing.transposed:
        heights = cache.parts.get(_heights, *_untransposed(placing, piece), cache=cache)
        return None if heights is None else np.ascontiguousarray(heights.swapaxes(1, 2))
    return placing.drawing(cache).heights_in(placing.frame, piece, placing.scale)


def silhouette(heights: HeightPlanes) -> QImage:
    """Returns a faint dark copy of what has a height, to stand for its shadow over a picture."""
    shade = blank_image(heights.shape[2], heights.shape[1])
    bytes_of(shade)[..., 3] = np.minimum(heights[0], 12) * 3
    return shade


class StampSet:
    """Finds the stamps of one placing. Pixels are counted from the drawing's origin.

    Qt draws a line differently where it clips it, so a large drawing is always cut at the same places.
    """

    def __init__(self, placing: Placing, cache: ArtCache) -> None:
        self._placing, self._cache = placing, cache
        self._whole, self._raised, self.glimmers = cache.extents.get(_outline, placing, cache=cache)
        self._found: dict[tuple[object, Rect], Any] = {}

    def colours(self, wanted: Rect) -> list[tuple[Rect, QImage]]:
        """Returns the pieces that give some pixels their colours."""
        return self._pieces(_colours, wanted)

    def heights(self, wanted: Rect) -> list[tuple[Rect, HeightPlanes]]:
        """Returns the pieces that give some pixels their heights."""
        return self._pieces(_heights, wanted) if self._raised else []

    def _pieces(self, paint: Callable[..., _Pixels | None], wanted: Rect) -> list[tuple[Rect, _Pixels]]:
        whole = self._whole
        if not whole.overlaps(wanted):
            return []
        pieces = [whole]
        if whole.width > _PIECE or whole.height > _PIECE:
            pieces = [
                whole.clip(Rect(whole.x + column * _PIECE, whole.y + row * _PIECE, _PIECE, _PIECE))
                for column, row in whole.clip(wanted).moved(-whole.x, -whole.y).tiles(_PIECE)
            ]
        return [(piece, image) for piece in pieces if (image := self._image(paint, piece)) is not None]

    def _image(self, paint: Callable[..., _Pixels | None], piece: Rect) -> _Pixels | None:
        if (paint, piece) not in self._found:
            self._found[paint, piece] = self._cache.parts.get(paint, self._placing, piece, cache=self._cache)
        found: _Pixels | None = self._found[paint, piece]
        return found

    def glimmers_at(self, at: Spot) -> Iterator[Glimmer]:
        """Yields the drawing's glimmers at their places in the world."""
        for glimmer in self.glimmers:
            offset = self._placing.frame.map(QPointF(*glimmer.at)) / self._placing.pixels
            yield glimmer._replace(at=(at[0] + offset.x(), at[1] + offset.y()))


def repeating_tile(placing: Placing, period: tuple[int, int], cache: ArtCache) -> QImage:
    """Returns one unturned period of a drawing's colours, with what juts out brought in at the other side."""
    width, height = (side * placing.pixels for side in period)
    drawing, frame = placing.drawing(cache), placing._replace(angle=0).frame
    whole, tile = drawing.extent(frame), blank_image(width, height)
    if (colours := drawing.colours_in(frame, whole)) is not None:
        with QPainter(tile) as painter:
            for across, down in product((0, -width, width), (0, -height, height)):
                painter.drawImage(whole.x + across, whole.y + down, colours)
    return tile
