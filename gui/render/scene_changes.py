"""Works out which squares of a scene's art must be drawn again after an edit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from operator import is_
from typing import TypeVar

import numpy as np

from masume.core.model.features import Feature
from masume.core.model.grid import Rect, Square, square_at
from masume.core.model.layers import GroundMaterial, Layer, Obstacle, Surface
from masume.core.model.shapes import Shape
from masume.gui.render.art.firelight import changed_sight
from masume.gui.render.fires import Fire
from masume.gui.render.scene import MARGIN, TerrainScene

_NEAR = 3
"""Ordinary ground, cover and rock change the art, with its shadows, no further than this many squares."""
_FAR_REACHING = {GroundMaterial.SNOW, GroundMaterial.ICE, GroundMaterial.SEA, GroundMaterial.LAVA}
"""These shine, or change the look of whole props and cliffs that stand on them."""
_DRY_SURFACES = {surface for surface in Surface if not surface.is_water}
_WATERS = {GroundMaterial.WATER, GroundMaterial.SEA}
_LOW_CLIFF = 2
"""A cliff of up to so many levels has short slabs and a short shadow."""
_FLAT_KINDS = ("room", "patch", "road")
_Item = TypeVar("_Item", Feature, Shape)


def reach_of(change: Rect, margin: int = MARGIN) -> Rect:
    """Returns the squares whose art any change can alter, unless it is near a fire.

    What has a height reaches less far than the `margin`, and its shadow only one square beyond that.
    """
    x, y, width, height = change.grown(margin)
    return Rect(x, y, width + 1, height + 1)


def reach_of_changes(old: TerrainScene, new: TerrainScene) -> Rect:
    """Returns the squares that may look different in two scenes of one area and look, if any."""
    changed = [] if old.fires == new.fires else list(_relit_areas(old.fires, new.fires))
    changed += _reaches(old.surround or old, new.surround or new)
    changed = [area.clip(old.area) for area in changed if area.overlaps(old.area)]
    return reduce(Rect.union, changed or [Rect(0, 0, 0, 0)])


def _relit_areas(old: tuple[Fire, ...], new: tuple[Fire, ...]) -> Iterator[Rect]:
    """Yields where firelight differs. A change in what blocks a fire shows only on its far side."""
    versions: dict[tuple[object, ...], list[Fire]] = defaultdict(list)
    for fire in {*old} ^ {*new}:
        versions[fire[:4]].append(fire)
    for fire, *others in versions.values():
        lit, (x, y) = fire.area.grown(1), fire.at
        is_same_fire = len(others) == 1 and (fire in old) != (others[0] in old)
        if is_same_fire and (squares := _changed_blockers(fire, others[0])):
            near = Rect.around(squares).grown(1)
            left, right = near.x if near.x > x else lit.x, near.right if near.right < x else lit.right
            top, bottom = near.y if near.y > y else lit.y, near.bottom if near.bottom < y else lit.bottom
            lit = lit.clip(Rect(left, top, right - left, bottom - top))
            # Most rock is hidden from a fire by other rock.
            if fire.rock != others[0].rock and fire.furniture == others[0].furniture:
                lit = lit.clip(changed_sight(*sorted([fire, others[0]])))
        if not lit.empty:
            yield lit


def _changed_blockers(old: Fire, new: Fire) -> list[Square]:
    """Returns squares that enclose the walls, furniture and rock in which two versions of a fire differ."""
    spots = [end for wall in {*old.walls} ^ {*new.walls} for end in wall]
    spots += [corner for prop in {*old.furniture} ^ {*new.furniture} for corner in prop.corners]
    x, y, width, height = old.area
    before, after = (np.frombuffer(fire.rock.ljust(width * height, b"\0"), bool) for fire in (old, new))
    rock = [(x + index % width, y + index // width) for index in np.flatnonzero(before != after).tolist()]
    return [*map(square_at, spots), *rock]


def _reaches(old: TerrainScene, new: TerrainScene) -> Iterator[Rect]:
    if old.inside != new.inside or old.grounds != new.grounds:
        yield old.area
        return
    if ground := old.terrain.changed_area(new.terrain):
        yield _reach_of_paint(old, new, ground.moved(old.area.x - MARGIN, old.area.y - MARGIN))
    for stroke in () if old.strokes == new.strokes else {*old.strokes} ^ {*new.strokes}:
        yield reach_of(Rect.around(map(square_at, (stroke.a, stroke.b))))
    yield from (reach_of(prop.area) for prop in _changed_or_reordered(old.props, new.props))
    for versions in _by_id(_changed_or_reordered(old.shapes, new.shapes)):
        if (painted := _painted_between(versions)) and _is_ordinary(versions[0]):
            yield _reach_of_paint(old, new, painted)
        else:
            yield from map(reach_of, changed_shape_areas(versions))


def _is_ordinary(shape: Shape) -> bool:
    flat = shape.kind in _FLAT_KINDS and shape.level is None and shape.surface != Surface.VOID
    return flat and shape.material not in (*_FAR_REACHING, GroundMaterial.WATER)


def _reach_of_paint(old: TerrainScene, new: TerrainScene, painted: Rect) -> Rect:
    """Returns how far paint on some squares shows, which is less far than usual for most of it."""
    if not (known := old.area.grown(MARGIN)).encloses(painted):
        return reach_of(painted)
    squares = painted.moved(-known.x, -known.y).slices
    if any(
        (old.terrain[layer][squares] != new.terrain[layer][squares]).any() for layer in ("height", "ceiling")
    ):
        return reach_of(painted)

    def values(layer: Layer) -> set[int]:
        return {value for scene in (old, new) for value in scene.terrain[layer][squares].ravel().tolist()}

    obstacles, materials = values("obstacle"), values("material")
    if Surface.VOID in values("surface") or materials & _FAR_REACHING or max(obstacles) > Obstacle.IMPASSABLE:
        return reach_of(painted)
    if Obstacle.IMPASSABLE in obstacles and (reaches := [*_reaches_through_land(old, new, painted)]):
        return reduce(Rect.union, reaches)
    # Four squares of full soft cover become one great tree, whose shadow is longer.
    return reach_of(painted, _NEAR) if Obstacle.FULL_SOFT in obstacles else painted.grown(_NEAR)


def _reaches_through_land(old: TerrainScene, new: TerrainScene, rock: Rect) -> Iterator[Rect]:
    """Yields how far a change of rock shows, if it may move a cliff, a bank or a chasm that runs under it."""
    known = old.area.grown(MARGIN)
    beside, near = (rock.grown(reach).clip(known).moved(-known.x, -known.y).slices for reach in (1, _NEAR))
    for terrain in (old.terrain, new.terrain):
        surface, material, heights = terrain.surface[beside], terrain.material[beside], terrain.height[near]
        drop = int(heights.max()) - int(heights.min())
        if drop > _LOW_CLIFF or Surface.VOID in surface:
            yield reach_of(rock)
        elif drop or not (_DRY_SURFACES.issuperset(surface.flat) and _WATERS.isdisjoint(material.flat)):
            yield rock.grown(MARGIN)


def _changed_or_reordered(old: tuple[_Item, ...], new: tuple[_Item, ...]) -> list[_Item]:
    if len(old) == len(new) and all(map(is_, old, new)):
        return []
    before, after = ({item.id: item for item in items} for items in (old, new))
    same = {key for key, item in before.items() if item is after.get(key) or item == after.get(key)}
    if [key for key in before if key in same] != [key for key in after if key in same]:
        same = set()
    return [item for item in old + new if item.id not in same]


def _by_id(versions: Iterable[Shape]) -> Iterable[list[Shape]]:
    by_id: dict[str, list[Shape]] = defaultdict(list)
    for shape in versions:
        by_id[shape.id].append(shape)
    return by_id.values()


def _painted_between(versions: list[Shape]) -> Rect | None:
    """Returns where a brush went over a shape, if that is all in which its two versions differ."""
    old, new = versions[0], versions[-1]
    painted = old.painted_over ^ new.painted_over
    # A round room loses its rings of flagstones at the first stroke.
    if old.form == "round" and not (old.painted_over and new.painted_over):
        return None
    if painted and replace(old, painted_over=new.painted_over) == new:
        return Rect.around((x, y) for _layer, x, y in painted)
    return None


def changed_shape_areas(versions: Iterable[Shape]) -> list[Rect]:
    """Returns where some shapes have changed, given each as it was and as it is.

    A brush stroke over a shape changes only the squares that it painted.
    """
    areas = []
    for shapes in _by_id(versions):
        areas += [painted] if (painted := _painted_between(shapes)) else [shape.area for shape in shapes]
    return areas
