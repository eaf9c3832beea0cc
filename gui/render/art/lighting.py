"""Lights a scene's colours from its heights: the sun's shadows, shade in nooks, firelight and paper.

Light is worked out at the few points of the height sheet, and enlarged only to multiply the colours.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage, QPainter

from masume.core.model.grid import Rect
from masume.core.model.laid_rules import squares_of
from masume.core.model.layers import extent
from masume.core.model.map import Setting
from masume.gui.render.art.drawing import FORMAT, bytes_of
from masume.gui.render.art.fields import FloatField, Samples, blurred, blurred_inside, smoothstep
from masume.gui.render.art.firelight import FIRE_HEIGHT, firelight
from masume.gui.render.art.height_sheet import NO_DECK, HeightSheet
from masume.gui.render.art.paper import mottling_over, tremble
from masume.gui.render.art.pen import SUN
from masume.gui.render.art.props.footing import FROZEN
from masume.gui.render.caches import ArtCache
from masume.gui.render.scene import LIGHT_REACH, MARGIN, TerrainScene

_SHADOW_LENGTH, _WINTER_SHADOW_LENGTH = 0.55, 0.8
"""A shadow is this long for each square of height."""
_PENUMBRA = 0.48
_LONGEST_SHADOW = LIGHT_REACH - 0.1
_NOOKS = ((0.025, 0.06, 0.18), (0.0875, 0.16, 0.2), (0.25, 0.35, 0.29))
"""Each size of nook has a radius, the depth at which it is nearly at its darkest, and how dark that is."""
_HANGING_STEP = 0.125
"""Things that hang within this much of one height share a shadow."""
_CARRIED = 1.0
"""What hangs higher than this is on a mast or a crane, and does not dip where it juts over the sea."""

# Each of these gives blue, green and red.
_IN_SHADOW = (0.25, 0.36, 0.4)
_IN_SHADOW_ON_SNOW = (0.19, 0.34, 0.4)
_IN_NOOKS = (0.86, 0.98, 1.0)
_INDOORS = (0.12, 0.11, 0.08)
_DAYLIGHT: dict[Setting, float] = {"wilderness": 1.04, "dungeon": 0.96, "cave": 0.98}

_WHITE = 128
"""In the image of the light, this value leaves a colour as it is."""
_BAND = 1 << 16
"""This many values are multiplied at a time, which stay in the processor's cache."""


def light_scene(image: QImage, scene: TerrainScene, sheet: HeightSheet, art_cache: ArtCache) -> None:
    """Lights the opaque image of a scene's area."""
    per_square = sheet.samples.per_square
    # One more point all round lets the light be enlarged without a seam, and a second lets it be softened.
    rim = LIGHT_REACH * per_square - 1
    shown, wider = ((slice(skip, -skip),) * 2 for skip in (rim, rim - 1))
    solid, glowing, hanging = sheet.things()
    art_cache.parts.give_way()
    shadow, nook = _shade(sheet, solid, hanging, rim - 1, _SHADOW_LENGTH)
    snow: FloatField | float = 0.0
    if (snowy := _snow(scene.surroundings(), sheet.samples)) is not None:
        # A winter sun is low, and snow throws its light back into every nook.
        shadow += (_shade(sheet, solid, hanging, rim - 1, _WINTER_SHADOW_LENGTH)[0] - shadow) * snowy[wider]
        nook *= 1 - 0.44 * snowy[wider]
        snow = snowy[shown]
    shadow, nook = _softened(shadow), nook[1:-1, 1:-1]
    glow = _softened((glowing[wider] > np.maximum(solid[wider] - 0.5, 0.04)).astype(np.float32))
    indoors = blurred(sheet.indoors, max(1, per_square // 26))[shown] if sheet.indoors.any() else 0
    fires = firelight(scene, sheet.glimmers, Samples(scene.area.grown(1), per_square), art_cache)
    if fires is not None:
        around = slice(per_square - 1, 1 - per_square)
        fires = fires[:, around, around] * smoothstep(FIRE_HEIGHT + 0.4, FIRE_HEIGHT + 0.1, solid[shown])
        fires *= 1 - 0.75 * snow
    # Snow is so pale that full daylight, or a fire, would leave nothing of its drifts.
    paper = (1 - 0.035 * snow + mottling_over(scene.area, per_square, art_cache) * (1 - 0.5 * snow)) * _WHITE
    light = np.empty((*shadow.shape, 4), np.uint8)
    light[..., 3] = 255
    for channel in range(3):
        dark = _IN_SHADOW[channel] + (_IN_SHADOW_ON_SNOW[channel] - _IN_SHADOW[channel]) * snow
        part = (1 - shadow * dark) * (_DAYLIGHT[scene.look.setting] - indoors * _INDOORS[channel])
        if fires is not None:
            part += fires[channel]
        part *= 1 - nook * _IN_NOOKS[channel]
        part += (1 - part) * glow
        light[..., channel] = np.minimum(part * paper + 0.5, 255)
    art_cache.parts.give_way()
    tremble(image, scene.area, art_cache)
    _multiply(image, light)


def _snow(scene: TerrainScene, samples: Samples) -> FloatField | None:
    """Returns 1 on snow and ice, fading over a square, or None if a scene has neither."""
    area = scene.area.grown(MARGIN)
    frozen = np.isin(scene.terrain.material, FROZEN)
    if not (frozen.any() or any(shape.material in FROZEN for shape in scene.shapes)):
        return None
    for shape in scene.shapes:
        if shape.material and shape.kind in ("room", "patch", "plateau"):
            frozen[squares_of(shape, area)] = shape.material in FROZEN
    return Samples(area, 1).onto(samples, frozen)


def _shade(
    sheet: HeightSheet, solid: FloatField, hanging: FloatField, rim: int, length: float
) -> tuple[FloatField, FloatField]:
    """Returns the sun's shadow and the shade of nooks, without the rim."""
    per_square, shown = sheet.samples.per_square, (slice(rim, -rim),) * 2
    aloft = sheet.decks > sheet.ground
    floor = np.maximum(sheet.decks, sheet.ground)
    standing = floor + solid
    shadow, nook = _sun_shadow(standing, per_square, rim, length), _nooks(standing, per_square, rim)
    if aloft.any():
        # That holds on a deck. The ground is shaded as if the deck were not there, and then by it from afar.
        beneath, on_deck = np.where(aloft, sheet.ground, standing), aloft[shown]
        decks = _detached_shadow(np.where(aloft, floor, NO_DECK), standing, per_square, rim, length)
        shadow = np.where(on_deck, shadow, np.maximum(_sun_shadow(beneath, per_square, rim, length), decks))
        nook = np.where(on_deck, nook, _nooks(beneath, per_square, rim))
    if (hung := hanging > np.maximum(solid, 0.02)).any():
        tops = floor + hanging + (hanging > _CARRIED) * np.clip(-floor, 0, 1)
        hung_from = _detached_shadow(np.where(hung, tops, NO_DECK), standing, per_square, rim, length)
        shadow, nook = np.maximum(shadow, hung_from) * ~hung[shown], nook * ~hung[shown]
    return shadow, nook


def _horizon(heights: FloatField, per_square: int, fall: float) -> FloatField:
    """Returns the height below which each point is shaded, by rays that drop `fall` for each square.

    Each pass doubles the distance that has been searched.
    """
    horizon, step, left = heights.copy(), 1, int(_LONGEST_SHADOW * per_square / 1.42)
    while (step := min(step, left)) > 0:
        across = round(step * SUN[0] / SUN[1])
        drop = np.float32(fall * np.hypot(across, step) / per_square)
        np.maximum(horizon[step:, across:], horizon[:-step, :-across] - drop, out=horizon[step:, across:])
        left, step = left - step, step * 2
    return horizon


def _sun_shadow(heights: FloatField, per_square: int, rim: int, length: float) -> FloatField:
    """Returns 1 in full shadow, without the rim. A longer shadow has a softer end."""
    sunward = np.ascontiguousarray(heights[:-rim, :-rim])
    outer, inner = (
        _horizon(sunward, per_square, fall)[rim:, rim:] for fall in (1 / length, 1 / length + _PENUMBRA)
    )
    return np.asarray(np.minimum((outer - sunward[rim:, rim:]) / (outer - inner + 0.09), 1))


def _detached_shadow(
    tops: FloatField, heights: FloatField, per_square: int, rim: int, length: float
) -> FloatField:
    """Returns the shadows, without the rim, of things that have air beneath them and these `tops`."""
    shadow = np.zeros(heights.shape, np.float32)
    steps, longest = np.rint(tops / _HANGING_STEP), int(_LONGEST_SHADOW * per_square)
    inner = Rect(rim, rim, heights.shape[1] - 2 * rim, heights.shape[0] - 2 * rim)
    for step in np.unique(steps[tops > NO_DECK]).tolist():
        above = steps == step
        x, y, width, height = extent(above) or inner
        if (area := Rect(x, y, width + longest, height + longest).clip(inner)).empty:
            continue
        fall = np.clip((step * _HANGING_STEP - heights[area.slices]) * length * per_square, 0, longest)
        rows = np.arange(area.y, area.bottom)[:, None] - (fall * SUN[1] + 0.5).astype(np.intp)
        columns = np.arange(area.x, area.right) - (fall * SUN[0] + 0.5).astype(np.intp)
        # The sky lights the ground far beneath a thing, so that its shadow is fainter there.
        strength = (above[rows, columns] & (fall > 1)) * (1 - 0.42 * (fall / longest) ** 8)
        np.maximum(shadow[area.slices], strength, out=shadow[area.slices])
    return shadow[inner.slices]


def _nooks(heights: FloatField, per_square: int, rim: int) -> FloatField:
    """Returns, without the rim, how much darker each point is for lying lower than what is round it."""
    shade = np.zeros((heights.shape[0] - 2 * rim, heights.shape[1] - 2 * rim), np.float32)
    for radius, depth, darkest in _NOOKS:
        points = max(1, round(radius * per_square))
        skip = rim - 2 * points
        mean = blurred_inside(heights[skip:-skip, skip:-skip], points)
        sunk = np.maximum(mean - heights[rim:-rim, rim:-rim], 0)
        # Where the points are too few for the smallest nook, it spreads, and so must be fainter.
        shade += min(1.0, radius * per_square / points + 0.25) * darkest * np.tanh(sunk / depth)
    return shade


def _softened(field: FloatField) -> FloatField:
    """Returns a field blurred by about a point, and one point smaller all round."""
    rows = field[:-2] + field[2:] + 2 * field[1:-1]
    return np.asarray((rows[:, :-2] + rows[:, 2:] + 2 * rows[:, 1:-1]) * np.float32(1 / 16))


@cache
def _lit_values() -> NDArray[np.uint8]:
    """Returns what each value of a colour becomes, at `light * 256 + value`.

    Pale things, such as snow, throw light back into their own shadows, and a fire does not bleach them.
    """
    light, value = np.arange(256)[:, None] / _WHITE, np.arange(256) / 255
    lit = value * (light + np.maximum(1 - light, 0) * 0.1 * smoothstep(0.68, 0.92, value))
    lit -= value * np.maximum(light - 1.1, 0) * 0.4 * smoothstep(0.4, 0.85, value)
    eased = np.where(lit > 0.9, 0.9 + 0.1 * np.tanh((lit - 0.9) / 0.1), lit)
    return np.asarray(eased * 255 + 0.5, np.uint8).ravel()


def _multiply(image: QImage, light: NDArray[np.uint8]) -> None:
    """Multiplies an image by the light, which is smaller and has one more point all round."""
    rows, columns = light.shape[:2]
    large, scale = QImage(image.size(), FORMAT), image.width() // (columns - 2)
    with QPainter(large) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(scale, scale)
        painter.drawImage(-1, -1, QImage(light.data, columns, rows, FORMAT))
    colours, lights = bytes_of(image).reshape(-1), bytes_of(large).reshape(-1)
    for start in range(0, len(colours), _BAND):
        band = colours[start : start + _BAND]
        index = np.left_shift(lights[start : start + _BAND], 8, dtype=np.uint16)
        _lit_values().take(np.bitwise_or(index, band, out=index), out=band, mode="wrap")
    colours[3::4] = 255
