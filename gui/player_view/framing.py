"""These pure functions decide what part of the players' copy the board shows."""

import math
from dataclasses import replace
from functools import reduce
from typing import Literal, NamedTuple

from masume.core.model.floors import all_floors
from masume.core.model.grid import Rect, Spot, to_spot
from masume.core.model.layers import extent
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.play.initiative_slots import members
from masume.gui.render.camera import LARGEST, SMALLEST, Camera

CameraAim = Literal["fit", "gm", "active", "free"]
USUAL_ACROSS = 14.0
_STEP = 4
"""The explored ground is fitted to whole steps of so many squares, so that not every move zooms."""


class CameraPreset(NamedTuple):
    """A preset describes a camera in a way that suits a screen of any size."""

    aim: CameraAim = "fit"
    centre: Spot | None = None
    across: float = USUAL_ACROSS
    """The squares on the screen's shorter side."""


class ScreenMetrics(NamedTuple):
    """The metrics describe the screen as the players read it: after any rotation, in logical pixels."""

    width: int = 960
    height: int = 600
    density: float = 1
    square: float | None = None
    """The pixels of a square at true scale, if that is on."""


FRAME_METRICS = ScreenMetrics(1920, 1080)
"""The board has this shape when only browsers show it."""


def explored(copy: Map) -> Rect:
    """Returns the area that the party knows. The map's own size would tell how much is left to find."""
    if not copy.fog:
        return copy.bounds
    grounds = all_floors(copy)
    parts = [known for each in grounds if each.fog and (known := extent(each.fog.known))]
    parts += [roof.shape.area.clip(copy.bounds) for each in grounds for roof in each.roofs]
    parts += [token.footprint for token in copy.tokens.values()]
    if not parts:
        return copy.bounds
    area = reduce(Rect.union, parts)
    x, y = (side // _STEP * _STEP for side in area[:2])
    right, bottom = (math.ceil(side / _STEP) * _STEP for side in (area.right, area.bottom))
    # The walls and doors that bound the known ground stand half outside it.
    return Rect(x, y, right - x, bottom - y).grown(1).clip(copy.bounds)


def middle(area: Rect) -> Spot:
    return to_spot(area.centre)


def camera_of(preset: CameraPreset, metrics: ScreenMetrics, copy: Map, top: float = 0) -> Camera:
    """Returns the camera for a preset. A fitted map keeps clear of `top` pixels at the screen's top."""
    camera, shorter = Camera((0, 0), 1, metrics.width, metrics.height, metrics.density), min(metrics[:2])
    if metrics.square:
        # With a whole square at the centre, the grid keeps its place on the screen wherever it is panned.
        x, y = preset.centre or middle(explored(copy))
        return replace(camera, centre=(math.floor(x + 0.5), math.floor(y + 0.5)), scale=metrics.square)
    if preset.aim == "fit" or preset.centre is None:
        largest = shorter / 10 if copy.fog else LARGEST
        fitted = replace(camera, height=round(metrics.height - top)).fitted(explored(copy), 0, largest)
        x, y = fitted.centre
        return replace(camera, centre=(x, y - top / 2 / fitted.scale), scale=fitted.scale)
    return replace(camera, centre=preset.centre, scale=min(LARGEST, max(SMALLEST, shorter / preset.across)))


def preset_of(camera: Camera, aim: CameraAim = "free") -> CameraPreset:
    return CameraPreset(aim, camera.centre, min(camera.width, camera.height) / camera.scale)


def like_gms(gms: Camera, metrics: ScreenMetrics) -> CameraPreset:
    """Returns a preset that shows all that the GM's view holds."""
    scale = gms.scale * min(metrics.width / gms.width, metrics.height / gms.height)
    return CameraPreset("gm", gms.centre, min(metrics[:2]) / scale)


def active_tokens(copy: Map) -> list[Token]:
    """Returns the tokens whose turn it is."""
    slot = copy.fight.current if copy.fight else None
    return members(copy, slot) if slot else []


def keeping_in_view(preset: CameraPreset, metrics: ScreenMetrics, copy: Map, token: Token) -> CameraPreset:
    """Moves the preset if the token nears an edge. At true scale it waits longer, as miniatures must move."""
    camera = camera_of(preset, metrics, copy)
    margin = 2 if metrics.square else int(min(camera.visible[2:]) * 0.28)
    if preset.centre and camera.visible.grown(-margin).encloses(token.footprint):
        return preset
    return preset._replace(centre=middle(token.footprint))
