"""Mottled ground colours, which repeat every `SPAN` squares and are anchored to the world."""

from functools import cache

import numpy as np
from PySide6.QtGui import QBrush, QImage, QPainter, QTransform

from masume.core.model.layers import Grid
from masume.gui.render.art.chance import static
from masume.gui.render.art.colours import channels
from masume.gui.render.art.contours import image_of, packed
from masume.gui.render.art.pad import blank_image
from masume.gui.render.art.palette import Wash
from masume.gui.render.art.store import STORE

SPAN = 16
_SAMPLES = 24
_SIDE = SPAN * _SAMPLES
_GLINTS = 16


def _clouds(size: float, salt: int, falloff: float = 1.15) -> Grid:
    """Noise of unit spread that tiles, with blotches about `size` squares wide."""
    frequency = np.hypot(np.fft.fftfreq(_SIDE)[:, None], np.fft.rfftfreq(_SIDE)[None, :]) * _SAMPLES
    spectrum = np.fft.rfft2(static(_SIDE, salt)) / (1 + (frequency * size) ** 2) ** falloff
    spectrum[0, 0] = 0
    noise = np.fft.irfft2(spectrum)
    return np.asarray(noise / noise.std())


@cache
def _mottle() -> Grid:
    """From 0 to 255. Its terraces look like the dried edges of watercolour."""
    noise = _clouds(3.6, 1)
    terraces = np.floor(noise) + np.clip(noise % 1 * 7, 0, 1) - 0.4
    return np.asarray(np.clip(128 + 30 * noise + 23 * terraces + 7 * static(_SIDE, 2), 0, 255), np.uint8)


@cache
def _glints() -> Grid:
    """Thin winding lines, from 0 to just under `_GLINTS`."""
    noise = _clouds(0.8, 3, 2.4)
    return np.asarray(np.exp(-((noise * 5.5) ** 2)) * _mottle() / 256 * _GLINTS, np.intp)


def _texture(wash: Wash) -> QImage:
    table = np.linspace(channels(wash.dark), channels(wash.light), 256)
    if not wash.glint:
        return image_of(packed(table).take(_mottle()))
    bright = table + np.linspace(0, 1.5 * wash.glint, _GLINTS)[:, None, None]
    return image_of(packed(bright.clip(0, 255)).take(_glints() * 256 + _mottle()))


def wash_block(wash: Wash, x: int, y: int, pixels: int) -> QImage:
    """The two by two squares from (x, y), taken modulo `SPAN`."""
    brush = QBrush(STORE.get(_texture, wash))
    scale = pixels / _SAMPLES
    brush.setTransform(QTransform(scale, 0, 0, scale, -x * pixels, -y * pixels))
    image = blank_image(2 * pixels, 2 * pixels)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.fillRect(image.rect(), brush)
    return image
