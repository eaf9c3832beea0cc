"""Mixes colours, and lists the palette of each style and setting.

Colours are strings, `#rrggbb` or `#aarrggbb`, so that they can be part of a cache's key.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import NamedTuple

from masume.core.model.map import SETTINGS, Setting
from masume.gui.render.scene import Look

Ramp = tuple[str, ...]
"""A ramp lists opaque colours from dark to light."""

BLACK = "#000000"
WHITE = "#ffffff"
INK = "#2a221c"
SHADOW = "#16202e"
CREAM = "#f8f0d8"
OUTLINE = "#221b17"
WARM, COOL = "#fff3d2", "#1d1a2e"
"""Highlights lean towards the first and shade towards the second, never to plain white or black."""


WOOD: Ramp = ("#3f2a1c", "#6d4c31", "#a27a4e", "#d3b283")
IRON: Ramp = ("#23242a", "#4b4e58", "#858a94", "#c9cdd2")
BRASS = "#e2b84e"


@lru_cache(maxsize=4096)
def channels(colour: str) -> tuple[int, int, int, int]:
    """Returns red, green, blue and alpha, from 0 to 255."""
    value = int(colour[1:], 16)
    return value >> 16 & 255, value >> 8 & 255, value & 255, value >> 24 if len(colour) == 9 else 255


def faded(colour: str, opacity: float) -> str:
    return f"#{round(255 * opacity):02x}{colour[-6:]}"


def mix(first: str, second: str, part: float) -> str:
    """Returns the opaque colour `part` of the way from `first` to `second`."""
    (red, green, blue, _alpha), (to_red, to_green, to_blue, _alpha) = channels(first), channels(second)
    return _spelled(
        red + (to_red - red) * part, green + (to_green - green) * part, blue + (to_blue - blue) * part
    )


def _spelled(red: float, green: float, blue: float) -> str:
    return f"#{round(red) << 16 | round(green) << 8 | round(blue):06x}"


def tone(colour: str, light: float) -> str:
    """Returns the colour made lighter and warmer, or, if `light` is negative, darker and cooler."""
    return mix(colour, WARM if light > 0 else COOL, min(1.0, abs(light)))


def vary(colour: str, rng: Random, amount: float = 0.08) -> str:
    """Returns the colour with its value changed by up to `amount`, and its hue by a little."""
    value, hue = 1 + rng.uniform(-amount, amount), rng.uniform(-amount, amount) / 4
    red, green, blue, _alpha = channels(colour)
    return _spelled(min(255, red * (value + hue)), min(255, green * value), min(255, blue * (value - hue)))


def ramp_colour(ramp: Ramp, light: float) -> str:
    """Returns the ramp's colour for `light` between 0 and 1, and its ends beyond those."""
    place = min(max(light, 0.0), 0.9999) * (len(ramp) - 1)
    return mix(ramp[int(place)], ramp[int(place) + 1], place % 1)


class GroundTexture(NamedTuple):
    """Gives the two colours of a mottled ground."""

    dark: str
    light: str

    @property
    def mean(self) -> str:
        return mix(self.dark, self.light, 0.5)


@dataclass(frozen=True, eq=False)
class Palette:
    """Holds the colours of one style and setting. There is one of each, so caches go by its identity."""

    setting: Setting
    flat: GroundTexture
    uneven: GroundTexture
    rough: GroundTexture
    mortar: GroundTexture
    bank: GroundTexture
    waters: tuple[GroundTexture, GroundTexture, GroundTexture]
    bedrock: GroundTexture
    void: str
    moss: str
    paving: Ramp
    stone: Ramp
    rock: Ramp
    cliff: Ramp
    masonry: Ramp
    canopy: str
    paper: str = "#efe6cf"
    line: str = INK
    ink: bool = False
    """This means black lines on white, without any texture or shadow."""
    over_picture: bool = False
    """This means that the art is drawn over a map's picture."""


_WILDERNESS = Palette(
    "wilderness",
    flat=GroundTexture("#5a7840", "#98a458"),
    uneven=GroundTexture("#8e7e4e", "#b49e6a"),
    rough=GroundTexture("#776b5a", "#9c8e76"),
    mortar=GroundTexture("#7b7858", "#a09474"),
    bank=GroundTexture("#c8b480", "#e8d9a8"),
    waters=(
        GroundTexture("#5c9ca0", "#8cb8a4"),
        GroundTexture("#336f8a", "#488ca0"),
        GroundTexture("#1c4264", "#285878"),
    ),
    bedrock=GroundTexture("#302d30", "#4c4644"),
    void="#0b0c14",
    moss="#6f8a40",
    paving=("#a59d8c", "#c2b8a0", "#d9ceb3"),
    stone=("#4b4a52", "#85807a", "#b5ad9c", "#e0d8c2"),
    rock=("#27242a", "#4c4746", "#786f65", "#aea28c"),
    cliff=("#34302f", "#6a6054", "#a2947a", "#d8caa4"),
    masonry=("#968f86", "#b8b09f", "#d8cfba"),
    canopy="#143a34",
)
_DUNGEON = Palette(
    "dungeon",
    flat=GroundTexture("#958b79", "#c4b79b"),
    uneven=GroundTexture("#93774f", "#bb9f70"),
    rough=GroundTexture("#5d564f", "#837969"),
    mortar=GroundTexture("#5f5a55", "#7c746a"),
    bank=GroundTexture("#66695a", "#8b8a72"),
    waters=(
        GroundTexture("#5c9a8e", "#86b8a0"),
        GroundTexture("#357479", "#4b908c"),
        GroundTexture("#1a4558", "#265d6b"),
    ),
    bedrock=GroundTexture("#1b1c24", "#2c2d37"),
    void="#07070d",
    moss="#66803f",
    paving=("#858d94", "#aeafa8", "#d6ceba"),
    stone=("#42434e", "#7a7a7e", "#aeaaa2", "#ddd8ca"),
    rock=("#1a1b23", "#383a46", "#5f616d", "#9c9ba0"),
    cliff=("#2f2d36", "#625c5c", "#978d7e", "#d2c6aa"),
    masonry=("#8c8a8a", "#b0aca3", "#d4cfc0"),
    canopy="#1d2236",
)
_CAVE = Palette(
    "cave",
    flat=GroundTexture("#7c6e64", "#bca684"),
    uneven=GroundTexture("#a0865c", "#c4a878"),
    rough=GroundTexture("#5a504c", "#7f7164"),
    mortar=GroundTexture("#655b52", "#857868"),
    bank=GroundTexture("#a8a08a", "#d0c7ab"),
    waters=(
        GroundTexture("#4a9fa6", "#7cc4ba"),
        GroundTexture("#2a7b9a", "#409cb0"),
        GroundTexture("#173f72", "#235c8a"),
    ),
    bedrock=GroundTexture("#201a22", "#372d33"),
    void="#08060e",
    moss="#4f8f7c",
    paving=("#989289", "#b7afa0", "#d2c9b5"),
    stone=("#463d48", "#817470", "#b6a692", "#e6d9bd"),
    rock=("#1d1720", "#41353b", "#6e5c57", "#ad967e"),
    cliff=("#33282f", "#6d5850", "#a58b70", "#dcc6a0"),
    masonry=("#8e857e", "#b1a696", "#d2c7b1"),
    canopy="#1f1c3a",
)
_ILLUSTRATED = {palette.setting: palette for palette in (_WILDERNESS, _DUNGEON, _CAVE)}
_INKED = {name: replace(_ILLUSTRATED[name], ink=True, line=BLACK, paper=WHITE) for name in SETTINGS}
_SYMBOLS = replace(_INKED["wilderness"], paper="#fbf9f3")
_OVER_PICTURE = replace(_WILDERNESS, over_picture=True)


def palette_of(look: Look) -> Palette:
    match look.style:
        case "illustrated":
            return _ILLUSTRATED[look.setting]
        case "ink":
            return _INKED[look.setting]
        case "symbols":
            return _SYMBOLS
        case _:
            return _OVER_PICTURE
