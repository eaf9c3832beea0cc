"""Works out the light of fires. Each has a light map of its own, so that chunks agree on it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import dist

import numpy as np
import shapely
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from masume.core.model.grid import Rect, Spot, square_at
from masume.core.model.layers import Grid
from masume.gui.render.art.colours import channels
from masume.gui.render.art.drawing import Glimmer
from masume.gui.render.art.fields import FloatField, Samples, blurred
from masume.gui.render.art.shapes import polyline, winding_path
from masume.gui.render.caches import ArtCache
from masume.gui.render.fires import Fire, Furniture
from masume.gui.render.scene import TerrainScene

FIRE_HEIGHT = 0.7
"""What is much higher than this is not lit."""
_FLAME_HEIGHT = 0.48
_PER_SQUARE = 16
_ANGLES = (np.arange(512) + 0.5) * np.pi / 256
_RAYS = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]
_SOFT_EDGE = 0.4
"""Blurring and enlarging carry the edge of a shadow less far than this."""
_SAME_FIRE = 0.6
"""A glimmer so near to a fire is that fire's own, and adds nothing."""

_Line = tuple[Spot, Spot]


def firelight(
    scene: TerrainScene, glimmers: Iterable[Glimmer], samples: Samples, cache: ArtCache
) -> FloatField | None:
    """Returns the blue, green and red that fires add at each sample, or None if they add nothing."""
    by_colour: dict[str, FloatField] = {}
    coarse = Samples(samples.area, _PER_SQUARE)
    for fire in (*scene.fires, *_small_fires(scene, glimmers)):
        if (shared := fire.area.clip(samples.area)).empty:
            continue
        if fire.colour not in by_colour:
            by_colour[fire.colour] = np.zeros(coarse.shape, np.float32)
        light = cache.parts.get(_light_map, fire)[_samples_of(fire).part(shared)[1]]
        by_colour[fire.colour][coarse.part(shared)[1]] += light
    if not by_colour:
        return None
    return np.asarray(sum(_tint(colour) * coarse.onto(samples, light) for colour, light in by_colour.items()))


def _tint(colour: str) -> FloatField:
    """Returns a colour's blue, green and red. A pale light is made dimmer, or it would bleach the art."""
    tint = np.array(channels(colour)[2::-1], np.float32)[:, None, None] / 255
    # It is deepened, since pale things take less of its strongest part.
    tint += 0.12 * (tint - tint.max())
    return np.asarray(tint / max(1.0, float(tint.sum()) / 1.7) ** 2, np.float32)


def _small_fires(scene: TerrainScene, glimmers: Iterable[Glimmer]) -> Iterator[Fire]:
    opaque = [stroke[:2] for stroke in scene.surroundings().strokes if stroke.stops_light]
    for at, _height, radius, power, colour in glimmers:
        if all(dist(at, fire.at) > _SAME_FIRE for fire in scene.fires):
            fire = Fire(at, radius, power, colour)
            if fire.area.overlaps(scene.area):
                yield fire._replace(walls=tuple(line for line in opaque if _comes_within(line, at, radius)))


def _comes_within(line: _Line, at: Spot, radius: float) -> bool:
    (ax, ay), (bx, by) = line
    across = min(ax, bx) - radius < at[0] < max(ax, bx) + radius
    return across and min(ay, by) - radius < at[1] < max(ay, by) + radius


def _samples_of(fire: Fire) -> Samples:
    return Samples(fire.area, _PER_SQUARE)


def _light_map(fire: Fire) -> FloatField:
    samples = _samples_of(fire)
    across, down = (
        np.square(places - middle).astype(np.float32)
        for places, middle in zip((samples.xs, samples.ys), fire.at, strict=True)
    )
    light = np.square(np.maximum(1 - np.sqrt(across + down) / fire.radius, 0)) * fire.power
    if lines := [*fire.walls, *_rock_faces(fire)]:
        # The edge of a shadow is blurred, but no light at all may cross a wall.
        light *= np.maximum(1.05 * blurred(samples.mask(_in_sight(fire, lines)), 1) - 0.05, 0)
    if fire.furniture:
        shadows, bodies = map(samples.mask, _furniture_shadows(fire))
        light *= 1 - 0.95 * np.maximum(shadows - bodies, 0)
    return np.asarray(light, np.float32)


@lru_cache(maxsize=32)
def changed_sight(old: Fire, new: Fire) -> Rect:
    """Returns the squares, if any, on which one fire shines differently among two layouts of rock."""
    lines = [[*fire.walls, *_rock_faces(fire)] for fire in (old, new)]
    if not all(lines):
        return old.area.grown(1)
    outlines = np.array([_in_sight(old, each) for each in lines])
    moved = (outlines[0] != outlines[1]).any(axis=1)
    if not moved.any():
        return Rect(0, 0, 0, 0)
    corners = outlines[:, moved | np.roll(moved, 1) | np.roll(moved, -1)].reshape(-1, 2)
    (left, top), (right, bottom) = corners.min(axis=0) - _SOFT_EDGE, corners.max(axis=0) + _SOFT_EDGE
    return Rect.over((left, top, right, bottom))


def _rock_faces(fire: Fire) -> Iterator[_Line]:
    """Yields the sides between open and impassable squares. A fire that stands in rock shines out of it."""
    if not fire.rock:
        return
    area = fire.area
    rock = np.frombuffer(fire.rock, bool).reshape(area.height, area.width).copy()
    x, y = square_at(fire.at)
    rock[min(y - area.y, area.height - 1), min(x - area.x, area.width - 1)] = False
    for row, column in np.argwhere(rock[:, 1:] != rock[:, :-1]).tolist():
        yield (area.x + column + 1, area.y + row), (area.x + column + 1, area.y + row + 1)
    for row, column in np.argwhere(rock[1:] != rock[:-1]).tolist():
        yield (area.x + column, area.y + row + 1), (area.x + column + 1, area.y + row + 1)


def _in_sight(fire: Fire, lines: list[_Line]) -> Grid:
    """Returns the outline of what a fire shines on. Its rays are fixed, wherever walls are split."""
    (start_x, start_y), (end_x, end_y) = (np.array(lines) - fire.at).transpose(1, 2, 0)[..., None]
    ray_x, ray_y = _RAYS.T
    start_side, end_side = start_x * ray_y - start_y * ray_x, end_x * ray_y - end_y * ray_x
    crossed = (start_side > 0) != (end_side > 0)
    furthest = np.full(crossed.shape, 2.0 * fire.radius)
    hits = np.divide(start_x * end_y - start_y * end_x, start_side - end_side, furthest.copy(), where=crossed)
    nearest = np.where(hits > 1e-9, hits, furthest).min(axis=0).clip(max=2 * fire.radius)
    return np.asarray(fire.at + _RAYS * nearest.round(6)[:, None])


def _furniture_shadows(fire: Fire) -> tuple[QPainterPath, QPainterPath]:
    """Returns where props shade the floor, and their tops, which are lit. A low one has a short shadow."""
    shadows, bodies = winding_path(), winding_path()
    for prop in fire.furniture:
        body = polyline(prop.corners)
        bodies.addPath(body)
        if not body.contains(QPointF(*fire.at)):
            hull = shapely.convex_hull(shapely.linestrings([*prop.corners, *_shadow_ends(fire, prop)]))
            shadows.addPath(polyline(shapely.get_coordinates(hull).tolist()))
    return shadows, bodies


def _shadow_ends(fire: Fire, prop: Furniture) -> list[Spot]:
    stretch, (x, y) = _FLAME_HEIGHT / max(_FLAME_HEIGHT - prop.height, 0.1), fire.at
    return [(x + (u - x) * stretch, y + (v - y) * stretch) for u, v in prop.corners]
