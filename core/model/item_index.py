"""This module finds the walls, shapes, features and tokens in an area without reading them all.

A collection owns its index, and an edited one indexes only its edits. Any thread may ask.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from masume.core.model.cells import VisibilityMask
from masume.core.model.edited import derived, origin
from masume.core.model.features import Feature
from masume.core.model.grid import UNIT, Rect
from masume.core.model.shapes import Shape, stacked
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall

REGION = 32
"""The side, in squares, of the regions into which many boxes are sorted."""
_FEW_BOXES = 4000
_MANY_REGIONS = 36
"""With so few boxes, or an area of so many regions, it is as quick to test every box."""
_NEAR = UNIT // 4
"""A box is near a mask if it comes within this many units of one of its squares."""

_Numbers = NDArray[np.int64]
_Boxes = tuple[_Numbers, _Numbers, _Numbers]
"""For each box: the number of its item, its number within that item, and its four sides in units."""


class Item(Protocol):
    """An item is anything that one of a map's collections holds by its id."""

    @property
    def id(self) -> str: ...


_Item = TypeVar("_Item", bound=Item)


class _OnSquares(Protocol):
    @property
    def footprint(self) -> Rect: ...


class _SpatialIndex(Generic[_Item]):
    """This index finds the boxes that touch an area. An item may have several, as a wall's segments do."""

    def __init__(self, items: list[_Item], boxes_of: Callable[[Sequence[_Item]], _Boxes]) -> None:
        self._items = items
        self._owners, self._parts, self._sides = boxes_of(items)

    def touching(self, area: Rect, near: VisibilityMask | None) -> list[tuple[_Item, int]]:
        """Returns the item and the number of each box that touches the area, and comes `near` any mask."""
        if not self._items:
            return []
        rows = self._candidates(area)
        left, top, right, bottom = self._sides[:, rows]
        across = (right >= area.x * UNIT) & (left <= area.right * UNIT)
        found = across & (bottom >= area.y * UNIT) & (top <= area.bottom * UNIT)
        if near:
            sides = np.stack([left - _NEAR, top - _NEAR, right + _NEAR + UNIT, bottom + _NEAR + UNIT])
            found[found] = near.reaches_each(sides[:, found] // UNIT)
        owners, parts = self._owners[rows][found].tolist(), self._parts[rows][found].tolist()
        return [(self._items[owner], part) for owner, part in zip(owners, parts, strict=True)]

    def _candidates(self, area: Rect) -> _Numbers | slice:
        if (
            len(self._owners) <= _FEW_BOXES
            or area.empty
            or area.width * area.height > _MANY_REGIONS * REGION**2
        ):
            return slice(None)
        found = [self._by_region[key] for key in area.tiles(REGION) if key in self._by_region]
        if len(found) == 1:
            return found[0]
        return np.unique(np.concatenate([np.empty(0, np.int64), *found]))

    @cached_property
    def _by_region(self) -> dict[tuple[int, int], _Numbers]:
        """Holds the boxes in each region. One on a border between regions is in both."""
        first = (self._sides[:2] - 1) // (UNIT * REGION)
        spans = self._sides[2:] // (UNIT * REGION) - first + 1
        counts = spans.prod(axis=0)
        boxes = np.repeat(np.arange(len(counts)), counts)
        down, across = np.divmod(np.arange(len(boxes)) - (counts.cumsum() - counts)[boxes], spans[0, boxes])
        keys = np.stack([first[0, boxes] + across, first[1, boxes] + down])
        order = np.lexsort(keys)
        keys = keys[:, order]
        starts = np.flatnonzero(np.diff(keys, prepend=keys[:, :1] - 1).any(axis=0))
        regions = [(column, row) for column, row in keys.T[starts].tolist()]
        return dict(zip(regions, np.split(boxes[order], starts)[1:], strict=True))


def _touching(
    items: Mapping[str, _Item],
    boxes_of: Callable[[Sequence[_Item]], _Boxes],
    area: Rect,
    near: VisibilityMask | None = None,
) -> list[tuple[_Item, int]]:
    base, touched = origin(items)
    found = derived(
        base, ("spatial index", boxes_of), lambda: _SpatialIndex(list(base.values()), boxes_of)
    ).touching(area, near)
    if not touched:
        return found
    edits = derived(
        items,
        ("spatial index of edits", boxes_of),
        lambda: _SpatialIndex([items[key] for key in touched if key in items], boxes_of),
    )
    return [(item, part) for item, part in found if item.id not in touched] + edits.touching(area, near)


def _segment_boxes(walls: Sequence[Wall]) -> _Boxes:
    lines = [wall.points for wall in walls]
    counts = np.fromiter(map(len, lines), np.int64, len(lines))
    points = np.fromiter(chain.from_iterable(chain.from_iterable(lines)), np.int64).reshape(-1, 2)
    owners = np.repeat(np.arange(len(lines)), counts)
    first = np.flatnonzero(owners[:-1] == owners[1:])
    a, b = points[first].T, points[first + 1].T
    parts = first - (counts.cumsum() - counts)[owners[first]]
    return owners[first], parts, np.concatenate([np.minimum(a, b), np.maximum(a, b)])


def _footprint_boxes(items: Sequence[_OnSquares]) -> _Boxes:
    return _boxes([item.footprint for item in items])


def _area_boxes(items: Sequence[Feature | Shape]) -> _Boxes:
    return _boxes([item.area for item in items])


def _boxes(areas: Sequence[Rect]) -> _Boxes:
    """Makes each box a unit smaller than its area, so that it does not touch the squares beside it."""
    numbers = chain.from_iterable(areas)
    x, y, width, height = np.fromiter(numbers, np.int64).reshape(-1, 4).T * UNIT
    sides = np.stack([x + 1, y + 1, x + width - 1, y + height - 1])
    return np.arange(len(areas)), np.zeros(len(areas), np.int64), sides


def segments_touching(walls: Mapping[str, Wall], area: Rect) -> list[tuple[Wall, int]]:
    """Returns each segment whose bounding box touches the area, as its wall and its first point's number."""
    return _touching(walls, _segment_boxes, area)


def segments_near(walls: Mapping[str, Wall], mask: VisibilityMask) -> list[tuple[Wall, int]]:
    """Returns each segment whose bounding box comes within a quarter of a square of the mask's squares."""
    return _touching(walls, _segment_boxes, mask.area.grown(1), mask)


def features_near(features: Mapping[str, Feature], mask: VisibilityMask) -> dict[str, Feature]:
    """Returns the features in a mask's area whose footprints are on or beside its squares."""
    if mask.area.empty:
        return {}
    return {
        feature.id: feature for feature, _number in _touching(features, _footprint_boxes, mask.area, mask)
    }


def features_in(features: Mapping[str, Feature], area: Rect) -> dict[str, Feature]:
    """Returns the features whose footprints overlap the area."""
    if area.empty:
        return {}
    return {feature.id: feature for feature, _number in _touching(features, _footprint_boxes, area)}


def features_reaching(features: Mapping[str, Feature], area: Rect) -> dict[str, Feature]:
    """Returns the features that are drawn on any part of the area."""
    if area.empty:
        return {}
    return {feature.id: feature for feature, _number in _touching(features, _area_boxes, area)}


def shapes_in(shapes: Mapping[str, Shape], area: Rect) -> list[Shape]:
    """Returns, from the bottom up, the shapes whose bounding squares overlap the area."""
    if area.empty or not shapes:
        return []
    return stacked(shape for shape, _number in _touching(shapes, _area_boxes, area))


def tokens_in(tokens: Mapping[str, Token], area: Rect) -> dict[str, Token]:
    """Returns the tokens whose footprints overlap the area."""
    if area.empty:
        return {}
    return {token.id: token for token, _number in _touching(tokens, _footprint_boxes, area)}
