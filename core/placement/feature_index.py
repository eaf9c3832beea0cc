"""Finds the features in an area without reading them all. Any thread may ask."""

from collections import deque
from collections.abc import Mapping

import numpy as np

from masume.core.model.edited import origin
from masume.core.model.features import Feature
from masume.core.model.grid import Rect

_FEW = 40


class _Boxes:
    def __init__(self, features: Mapping[str, Feature]) -> None:
        self.features, self._names = features, list(features)
        numbers = (number for each in features.values() for number in each.at + each.size)
        self._x, self._y, width, height = np.fromiter(numbers, np.int32).reshape(-1, 4).T.copy()
        self._right, self._bottom = self._x + width, self._y + height

    def overlapping(self, area: Rect) -> list[str]:
        across = (self._x < area.right) & (self._right > area.x)
        found = np.flatnonzero(across & (self._y < area.bottom) & (self._bottom > area.y))
        return [self._names[index] for index in found.tolist()]


_recent: deque[_Boxes] = deque(maxlen=8)


def _boxes_of(features: Mapping[str, Feature]) -> _Boxes:
    boxes = next((each for each in list(_recent) if each.features is features), None)
    if boxes is None:
        _recent.append(boxes := _Boxes(features))
    return boxes


def features_in(features: Mapping[str, Feature], area: Rect) -> dict[str, Feature]:
    """Those whose footprints overlap the area."""
    base, touched = origin(features)
    if len(base) < _FEW or area.empty:
        return {name: each for name, each in features.items() if each.footprint.overlaps(area)}
    found = {name: base[name] for name in _boxes_of(base).overlapping(area) if name not in touched}
    edits = (features[name] for name in touched if name in features)
    return found | {each.id: each for each in edits if each.footprint.overlaps(area)}
