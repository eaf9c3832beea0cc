"""Gives the light and dark of each natural ground, from 0 to 1 along its colours."""

from math import tau

import numpy as np

from masume.gui.render.art.fields import FloatField, banded, smoothstep
from masume.gui.render.art.land.washes import WashSamples, pattern

FURROW = 0.5
"""Furrows are this far apart."""
WIDEST_WANDER = 0.65
"""No value of `wander` is further from 0 than this."""


def _fraction(values: FloatField) -> FloatField:
    return values - np.floor(values)


@pattern(9)
def fray(samples: WashSamples) -> FloatField:
    """Returns how far the edge between two grounds strays."""
    return np.clip(samples.noise(0.8, 20, 4) * 1.1 + samples.noise(0.09, 25, 2) * 0.6, -0.5, 0.5)


@pattern(7)
def wander(samples: WashSamples) -> FloatField:
    """Returns noise for lines that wander but stay whole, such as a shore."""
    return samples.noise(0.45, 65, 4)


@pattern(16)
def meadow(samples: WashSamples) -> FloatField:
    return banded(samples.noise(3.2, 10, 6) * 1.25 + 0.56, 7, 0.45)


@pattern(10)
def earth(samples: WashSamples) -> FloatField:
    clods = samples.hillshade(samples.noise(0.16, 26, 3) * 0.025)
    return banded(samples.noise(1.4, 21, 5) + 0.5 + clods, 8, 0.6)


@pattern(11)
def lumps(samples: WashSamples) -> FloatField:
    lit = samples.hillshade(samples.noise(0.36, 18, 3, 1.3) * 0.1)
    return banded(samples.noise(1.6, 19, 4) * 1.0 + 0.58 + lit, 8, 0.65)


@pattern(12)
def mud(samples: WashSamples) -> FloatField:
    """Returns churned ground, with puddles in the first fifth of its colours."""
    wet = samples.noise(0.45, 70, 3, 1.7)
    churned = samples.hillshade(wet * 0.06 + samples.noise(0.14, 71, 2, 2) * 0.03)
    dry = np.clip(banded(0.68 + wet * 0.9 + churned * 0.8, 9, 0.6), 0.36, 1)
    return np.asarray(dry + smoothstep(-0.21, -0.24, wet) * (0.42 + wet * 1.1 - dry))


@pattern(16)
def sand(samples: WashSamples) -> FloatField:
    ripple = _fraction(samples.slanted(1.1, 3.4) + samples.noise(1.1, 72, 3) * 4.5)
    ripples = (smoothstep(0, 0.18, ripple) * (1 - ripple) ** 2 - 0.25) * smoothstep(
        -0.2, 0.15, samples.noise(2, 73, 2)
    )
    dunes = samples.noise(3, 74, 5)
    return np.asarray(
        banded(0.58 + dunes * 0.75, 8, 0.5) - ripples * 0.42 + samples.noise(0.035, 75, 1) * 0.22
    )


@pattern(12)
def bedrock(samples: WashSamples) -> FloatField:
    """Returns layers of stone, each a low step above the last."""
    layers = samples.noise(1.9, 76, 5, 1.4) * 6
    steps = np.floor(layers) + smoothstep(0, 0.16, _fraction(layers))
    lit = samples.hillshade(steps * 0.011 + samples.noise(0.13, 77, 2) * 0.012)
    return np.asarray(0.58 + steps * 0.055 + lit.clip(-0.4, 0.22) + samples.noise(0.5, 78, 3) * 0.2)


@pattern(16)
def mottle(samples: WashSamples) -> FloatField:
    return banded(samples.noise(2.4, 79, 6) * 1.2 + 0.5, 6, 0.55)


@pattern(20)
def snow(samples: WashSamples) -> FloatField:
    """Returns drifts, with a sharp crest here and there."""
    dunes = _fraction(samples.noise(2.6, 32, 3, 1.6) * 5 + samples.slanted(0.2, 0.55))
    lee = (1 - dunes) * (1 - dunes)
    crests = smoothstep(0, 0.03, dunes) * lee * lee * smoothstep(-0.16, 0.06, samples.noise(1.3, 30, 2))
    lit = samples.hillshade(samples.noise(1.3, 31, 3, 1.7) * 0.3 + samples.noise(0.12, 33, 2) * 0.005)
    return np.asarray(banded(0.5 + lit, 12) - crests * 0.27)


@pattern(12)
def ice(samples: WashSamples) -> FloatField:
    frost = smoothstep(0.06, 0.2, samples.noise(1.2, 81, 5, 2.4))
    return np.asarray(banded(0.45 + samples.noise(2, 80, 5) * 1.1, 8, 0.6) + frost * 0.3)


@pattern(12)
def marsh(samples: WashSamples) -> FloatField:
    """Returns pools in the first third of its colours, and tussocks above them."""
    land = 0.03 + samples.noise(0.55, 82, 3, 1.3) + samples.noise(0.08, 83, 1) * 0.1
    tussocks = banded(0.56 + land * 1.3 + samples.noise(0.2, 84, 2) * 0.3, 9, 0.5).clip(0.44, 1)
    pools = (0.3 + land * 1.1).clip(0, 0.3)
    return np.asarray(pools + smoothstep(-0.035, 0.0, land) * (tussocks - pools))


@pattern(10)
def moss(samples: WashSamples) -> FloatField:
    cushions: FloatField = np.abs(samples.noise(0.3, 85, 2))
    lit = samples.hillshade(cushions * 0.06)
    return np.asarray(
        banded(0.42 + samples.noise(1.6, 86, 4) + cushions * 0.9 + lit + samples.noise(0.04, 87, 1) * 0.3, 8)
    )


@pattern(4)
def furrows(samples: WashSamples) -> FloatField:
    across = samples.slanted(1 / FURROW, 0) + samples.noise(0.9, 28, 2) * 0.25 - 0.5
    rows = (np.cos(across * tau) * 0.033 + samples.noise(0.08, 29, 2) * 0.05).astype(np.float32)
    return np.asarray(0.55 + samples.hillshade(rows) * 0.5 + rows * 3)


@pattern(12)
def ash(samples: WashSamples) -> FloatField:
    drifts = samples.noise(1.5, 88, 5, 1.6)
    return banded(
        0.52 + drifts * 0.9 + samples.hillshade(drifts * 0.2) + samples.noise(0.04, 89, 1) * 0.2, 9, 0.5
    )


@pattern(12)
def lava(samples: WashSamples) -> FloatField:
    swirls: FloatField = np.abs(np.sin(samples.noise(1.1, 90, 3) * 16))
    return banded(0.82 + samples.noise(1.8, 91, 4) * 0.9 - swirls * 0.38, 8, 0.5)
