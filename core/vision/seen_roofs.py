"""This module finds the roofs that the party sees from outside, and lifts them where it sees in.

A roof is remembered on the floor from which it was seen, and says nothing of the floor that it lies on.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from hashlib import blake2b

import numpy as np
import shapely

from masume.core.model.cells import FINE, VisibilityMask, packed
from masume.core.model.edited import derived, edited, matching
from masume.core.model.floors import base_of, bottom_up, floor_view
from masume.core.model.fog import ShownRoof
from masume.core.model.grid import Rect, to_spot
from masume.core.model.laid_rules import squares_of
from masume.core.model.layers import Ceiling, Mask, Surface, dilated, extent
from masume.core.model.map import Map, Memory
from masume.core.model.shapes import Shape, stacked
from masume.core.model.tokens import Token
from masume.core.vision.guessed_shapes import guessed, in_blocks

_EAVES = 0.45
"""A square whose centre is no further than this under a roof counts as outside, so the eaves never lift."""
_WALL = 0.1
_SHOWN = 8
"""A roof shows for this many squares round the explored ground beside it, and fades into the fog there."""


def is_overhead(shape: Shape) -> bool:
    return shape.overhead


def roofs_over(map_: Map, number: int) -> list[Shape]:
    """Returns the roofs of a floor and those above, the lowest first. A cellar has only its own."""
    numbers = _from_here_up(map_, number) if base_of(map_, number) >= 0 else [number]
    return [roof for n in numbers for roof in stacked(matching(floor_view(map_, n).shapes, is_overhead))]


def public_roofs(roofs: Sequence[Shape]) -> list[Shape]:
    """Returns these roofs, which go from the lowest up, with only what can be told by looking at them."""
    found: list[Shape] = []
    for roof in roofs:
        lower = (each for each in found if each.area.overlaps(roof.area) and _overlap(each, roof))
        looks = replace(
            Shape("", "roof", roof.points, roof.form, roof.closed, roof.corners, roof.width),
            style=roof.style,
            angle=roof.angle,
            overhead=True,
            order=max((each.order + 1 for each in lower), default=0),
        )
        found.append(replace(looks, id=_roof_id(roof)))
    return found


def with_roofs_seen(map_: Map, number: int, memory: Memory, masks: Sequence[VisibilityMask]) -> Memory:
    """Returns one floor's memory with the roofs that stand beside the open ground in these masks."""
    true, held = roofs_over(map_, number), matching(memory.shapes, is_overhead)
    if not (true or held):
        return memory
    outdoors = [_outdoors(map_, number, mask) for mask in masks]
    beside = [roof for roof in true if _is_beside(roof, outdoors)]
    # A tower is seen with the roof from which it rises.
    seen = [
        roof
        for roof in true
        if any(roof is each or (roof.area.overlaps(each.area) and _overlap(roof, each)) for each in beside)
    ]
    now = {roof.id: roof for roof in public_roofs(seen)}
    gone = [roof.id for roof in held if roof.id not in now and _is_beside(roof, outdoors)]
    added = {key: roof for key, roof in now.items() if memory.shapes.get(key) != roof}
    return replace(memory, shapes=edited(memory.shapes, added, gone)) if added or gone else memory


def shown_roofs(
    roofs: Iterable[Shape], party: Sequence[Token], in_view: Sequence[VisibilityMask], memory: Memory | None
) -> tuple[ShownRoof, ...]:
    """Leaves out each roof that one of the party is under, and lifts the others over what is in view.

    Roofs that come from a `memory` are cut down to the parts near its explored ground.
    """
    heroes = shapely.MultiPoint([to_spot(token.footprint.centre) for token in party])
    roofs = stacked(roofs)
    outside = {roof.id for roof in roofs if not roof.outline.intersects(heroes)}
    if memory is None:
        parts = [ShownRoof(roof) for roof in roofs if roof.id in outside]
    else:
        parts = [
            part
            for roof, reach in _reaches(roofs, memory.known)
            if roof.id in outside
            for part in derived(memory.shapes, ("roof", roof.id, reach), partial(_parts_within, roof, reach))
        ]
    return tuple(_with_view_lifted(part, in_view) for part in parts)


def _reaches(roofs: Sequence[Shape], known: Mask) -> Iterator[tuple[Shape, Rect]]:
    """Yields each roof with the rectangle in which it shows. A tower has that of the roof round it."""
    own = {roof.id: _reach(roof, known) for roof in roofs}
    for roof in roofs:
        if reach := own[roof.id]:
            yield roof, reach
        elif others := [
            reach
            for each in roofs
            if (reach := own[each.id]) and each.area.overlaps(roof.area) and _overlap(each, roof)
        ]:
            yield roof, reduce(Rect.union, others)


def _reach(roof: Shape, known: Mask) -> Rect | None:
    area = roof.area.grown(1).clip(Rect(0, 0, known.shape[1], known.shape[0]))
    beside = None if area.empty else extent(known[area.slices] & dilated(squares_of(roof, area)))
    if beside is None:
        return None
    return in_blocks(beside.moved(area.x, area.y).grown(_SHOWN))


def _parts_within(roof: Shape, reach: Rect) -> list[ShownRoof]:
    """Returns the parts of a roof in a rectangle. Outside it they are only guessed, and are lifted."""
    if reach.encloses(roof.footprint):
        return [ShownRoof(roof)]
    shown = guessed([replace(roof, id="")], np.ones((reach.height, reach.width), bool), reach, 0)
    parts = [replace(part, id=_roof_id(part)) for part in shown]
    return [
        ShownRoof(part, VisibilityMask.of(part.area, ~VisibilityMask.of(reach).over(part.area).squares))
        for part in parts
        if part.footprint.overlaps(reach)
    ]


def _with_view_lifted(roof: ShownRoof, in_view: Sequence[VisibilityMask]) -> ShownRoof:
    if (seen := _lifted(roof.shape, in_view)) is None:
        return roof
    return ShownRoof(roof.shape, seen | roof.lifted if roof.lifted else seen)


def _roof_id(roof: Shape) -> str:
    place = np.array(roof.points, float).tobytes()
    return f"roof-{blake2b(place, digest_size=6).hexdigest()}/0"


def _from_here_up(map_: Map, number: int) -> list[int]:
    order = bottom_up(map_)
    return order[order.index(number) :]


def _overlap(one: Shape, other: Shape) -> bool:
    return bool((one.outline & other.outline).area > 0.01)


def _outdoors(map_: Map, number: int, mask: VisibilityMask) -> VisibilityMask:
    """Returns the squares of a mask that have neither a ceiling nor a floor over them."""
    squares, place = mask.squares, mask.area.slices
    for each in _from_here_up(map_, number):
        terrain = floor_view(map_, each).terrain
        squares = squares & (terrain.ceiling[place] != Ceiling.FULL)
        if each != number:
            squares &= terrain.surface[place] == Surface.VOID
    return VisibilityMask(mask.area, squares, mask.cells)


def _is_beside(roof: Shape, outdoors: Sequence[VisibilityMask]) -> bool:
    area = roof.area.grown(1)
    near = [mask.over(area).squares for mask in outdoors if mask.touches(area)]
    return bool(near) and bool((np.logical_or.reduce(near) & dilated(squares_of(roof, area))).any())


def _lifted(roof: Shape, in_view: Sequence[VisibilityMask]) -> VisibilityMask | None:
    area = roof.area
    masks = [mask.over(area) for mask in in_view if mask.area.overlaps(area)]
    if not masks:
        return None
    seen = reduce(VisibilityMask.__or__, masks)
    indoors = _within(roof, area, _EAVES, seen.cells != 0)
    rows, columns = np.nonzero(indoors)
    down, across = (np.indices((FINE, FINE)) + 0.5) / FINE
    xs, ys = (area.x + columns)[:, None, None] + across, (area.y + rows)[:, None, None] + down
    cells = np.zeros_like(seen.cells)
    if len(rows):
        under = np.asarray(shapely.contains_xy(roof.outline.buffer(-_WALL), xs, ys))
        cells[rows, columns] = seen.cells[rows, columns] & packed(under)
    return VisibilityMask(area, seen.squares & indoors, cells) if cells.any() else None


def _within(roof: Shape, area: Rect, depth: float, wanted: Mask) -> Mask:
    """Marks those of the wanted squares whose centres lie this far under a roof."""
    rows, columns = np.nonzero(wanted)
    found = np.zeros_like(wanted)
    found[rows, columns] = shapely.contains_xy(
        roof.outline.buffer(-depth), area.x + columns + 0.5, area.y + rows + 0.5
    )
    return found
