"""This module finds the lamps that shine near an area, without reading every light of the map."""

from collections.abc import Mapping

import numpy as np

from masume.core.model.edited import derived
from masume.core.model.features import Light
from masume.core.model.fog import Lamp
from masume.core.model.grid import FEET_PER_SQUARE, Rect, to_point
from masume.core.model.tokens import Glow, Token
from masume.core.placement.visibility_masks import around


class _PlacedLamps:
    """This index holds the lamps of one collection of lights, with the rectangle that each may shine on."""

    def __init__(self, lights: Mapping[str, Light], by_day: bool) -> None:
        shining = (light for light in lights.values() if light.on and not (light.only_in_dark and by_day))
        lamps = (
            Lamp(to_point(each.at), each.bright, max(each.bright, each.dim), each.colour) for each in shining
        )
        self._lamps = sorted(lamp for lamp in lamps if lamp.dim > 0)
        self._ranges = (
            np.array([around(lamp.at, lamp.dim) for lamp in self._lamps], np.int64).reshape(-1, 4).T
        )

    def near(self, area: Rect) -> list[Lamp]:
        x, y, width, height = self._ranges
        near = (x < area.right) & (x + width > area.x) & (y < area.bottom) & (y + height > area.y)
        return [] if area.empty else [self._lamps[number] for number in np.flatnonzero(near).tolist()]


def placed_lamps(lights: Mapping[str, Light], by_day: bool, area: Rect) -> list[Lamp]:
    """Returns, in order, the lamps of those lights that are on and whose range reaches an area."""
    return derived(lights, ("lamps", by_day), lambda: _PlacedLamps(lights, by_day)).near(area)


def carries_light(token: Token) -> bool:
    """Says whether a token's light counts. A hidden token's does not, since it would give the token away."""
    return token.light is not None and not token.hidden


def carried_lamp(token: Token, glow: Glow) -> Lamp:
    bright, dim = glow.bright_ft / FEET_PER_SQUARE, glow.dim_ft / FEET_PER_SQUARE
    return Lamp(token.footprint.centre, bright, max(bright, dim), glow.colour)
