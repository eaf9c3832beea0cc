"""Describes the part of a map that a view shows."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QPointF, QRect, QRectF

from masume.core.model.grid import Rect, Spot

SMALLEST, LARGEST = 0.25, 256.0
FULL_SIZE = 64.0
"""A square is this many pixels wide at a zoom of 100%."""


@dataclass(frozen=True)
class Camera:
    """Converts between the map's squares and a view's logical pixels."""

    centre: Spot = (0, 0)
    scale: float = 48
    """A square is this many pixels wide."""
    width: int = 1
    height: int = 1
    density: float = 1
    """A logical pixel is this many device pixels wide."""
    emphasis: float = 1
    """Words and lines are this much larger than usual, for a view that is read from afar."""

    @cached_property
    def origin(self) -> tuple[int, int]:
        """Returns where the map's corner lies, in whole device pixels, so that chunks are never smeared."""
        (x, y), scale, density = self.centre, self.scale, self.density
        return round((self.width / 2 - x * scale) * density), round((self.height / 2 - y * scale) * density)

    def point(self, spot: Spot) -> QPointF:
        x, y = self.origin
        return QPointF(x / self.density + spot[0] * self.scale, y / self.density + spot[1] * self.scale)

    def spot(self, point: QPointF) -> Spot:
        x, y = self.origin
        return (point.x() - x / self.density) / self.scale, (point.y() - y / self.density) / self.scale

    def rect(self, area: Rect) -> QRectF:
        return QRectF(self.point((area.x, area.y)), self.point((area.right, area.bottom)))

    def pixel_rect(self, area: Rect) -> QRect:
        """Returns an area's device pixels. Neighbours round their shared edge alike, so no seam opens."""
        pixels, (x, y) = self.scale * self.density, self.origin
        left, top = round(area.x * pixels), round(area.y * pixels)
        return QRect(x + left, y + top, round(area.right * pixels) - left, round(area.bottom * pixels) - top)

    @property
    def device_rect(self) -> QRect:
        """Returns all of the view, in device pixels."""
        return QRect(0, 0, round(self.width * self.density), round(self.height * self.density))

    def part(self, pixels: QRect) -> "Camera":
        """Returns the camera of a view that begins at these device pixels, and is just large enough."""
        width, height = (math.ceil(side / self.density) for side in (pixels.width(), pixels.height()))
        corner = QPointF(pixels.topLeft()) / self.density
        return replace(
            self, centre=self.spot(corner + QPointF(width, height) / 2), width=width, height=height
        )

    @cached_property
    def visible(self) -> Rect:
        (left, top), (right, bottom) = self.spot(QPointF(0, 0)), self.spot(QPointF(self.width, self.height))
        x, y = math.floor(left), math.floor(top)
        return Rect(x, y, math.ceil(right) - x, math.ceil(bottom) - y)

    def panned(self, pixels: QPointF) -> "Camera":
        x, y = self.centre
        return replace(self, centre=(x - pixels.x() / self.scale, y - pixels.y() / self.scale))

    def zoomed(self, factor: float, about: QPointF) -> "Camera":
        """Returns the camera zoomed so that the spot under `about` stays there."""
        scale = min(LARGEST, max(SMALLEST, self.scale * factor))
        dx, dy, shift = about.x() - self.width / 2, about.y() - self.height / 2, 1 / self.scale - 1 / scale
        return replace(self, scale=scale, centre=(self.centre[0] + dx * shift, self.centre[1] + dy * shift))

    def fitted(self, area: Rect, margin: float = 0, largest: float = LARGEST) -> "Camera":
        scale = min((self.width - 2 * margin) / area.width, (self.height - 2 * margin) / area.height)
        centre = (area.x + area.width / 2, area.y + area.height / 2)
        return replace(self, centre=centre, scale=min(largest, max(SMALLEST, scale)))

    def kept_on(self, bounds: Rect) -> "Camera":
        """Returns the camera with its centre on the map, so the map cannot be panned out of reach."""
        x, y = self.centre
        return replace(self, centre=(min(max(x, 0), bounds.width), min(max(y, 0), bounds.height)))
