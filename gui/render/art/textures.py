"""Makes mottled ground textures, which repeat every `_SPAN` squares and are anchored to the world."""

from functools import cache

import numpy as np
from PySide6.QtGui import QImage, QPainter

from masume.core.model.layers import Grid
from masume.gui.render.art.colours import GroundTexture, channels
from masume.gui.render.art.contours import image_of, packed
from masume.gui.render.art.drawing import blank_image
from masume.gui.render.art.noise import white_noise
from masume.gui.render.caches import ArtCache, ResultCache

_SPAN = 16
_SAMPLES = 24
_SIDE = _SPAN * _SAMPLES
_FINEST = 64
_BORDER = 2
"""This many samples are repeated round a texture, so that it is smoothed across its own edge."""


def _clouds(size: float, salt: int, falloff: float = 1.15) -> Grid:
    """Returns noise of unit spread that tiles, with blotches about `size` squares wide."""
    frequency = np.hypot(np.fft.fftfreq(_SIDE)[:, None], np.fft.rfftfreq(_SIDE)[None, :]) * _SAMPLES
    spectrum = np.fft.rfft2(white_noise(_SIDE, salt)) / (1 + (frequency * size) ** 2) ** falloff
    spectrum[0, 0] = 0
    noise = np.fft.irfft2(spectrum)
    return np.asarray(noise / noise.std())


@cache
def _mottle() -> Grid:
    """Returns noise from 0 to 255, whose terraces look like the dried edges of watercolour."""
    noise = _clouds(3.6, 1)
    terraces = np.floor(noise) + np.clip(noise % 1 * 7, 0, 1) - 0.4
    return np.asarray(np.clip(128 + 30 * noise + 23 * terraces + 7 * white_noise(_SIDE, 2), 0, 255), np.uint8)


def _draw_texture(texture: GroundTexture) -> QImage:
    table = np.linspace(channels(texture.dark), channels(texture.light), 256)
    return image_of(packed(table).take(np.pad(_mottle(), _BORDER, mode="wrap")))


def texture_block(texture: GroundTexture, x: int, y: int, pixels: int, cache: ArtCache) -> QImage:
    """Returns the texture of the two-by-two block whose top-left square is (x, y)."""
    # A texture is so smooth that, close up, plain enlargement shows no steps.
    block = cache.parts.get(
        _smoothed, texture, x % _SPAN, y % _SPAN, min(pixels, _FINEST), textures=cache.parts
    )
    return block if pixels <= _FINEST else block.scaled(2 * pixels, 2 * pixels)


def _smoothed(texture: GroundTexture, x: int, y: int, pixels: int, textures: ResultCache) -> QImage:
    image = blank_image(2 * pixels, 2 * pixels)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.translate(-x * pixels, -y * pixels)
        painter.scale(pixels / _SAMPLES, pixels / _SAMPLES)
        painter.drawImage(-_BORDER, -_BORDER, textures.get(_draw_texture, texture))
    return image
