"""Finds the walls near an area on any map. A drag asks at each move, of maps that hardly differ."""

from collections.abc import Iterable, Mapping

import numpy as np

from masume.core.model.grid import UNIT, Rect
from masume.core.model.map import Map, changed_ids, in_order
from masume.core.model.walls import Wall

MANY = 2000
"""Fewer walls than this are simply read one by one."""
_MOST_CHANGES = 500


class _Boxes:
    def __init__(self, walls: Mapping[str, Wall]) -> None:
        self.walls, self._names = walls, list(walls)
        lines = [wall.points for wall in walls.values()]
        points = np.array([value for line in lines for point in line for value in point]).reshape(-1, 2)
        starts = np.cumsum([0, *map(len, lines[:-1])])
        self._low, self._high = (pick.reduceat(points, starts).T.copy() for pick in (np.minimum, np.maximum))

    def touching(self, area: Rect) -> list[str]:
        (left, top), (right, bottom) = self._low, self._high
        across = (right >= area.x * UNIT) & (left <= area.right * UNIT)
        found = np.flatnonzero(across & (bottom >= area.y * UNIT) & (top <= area.bottom * UNIT))
        return [self._names[index] for index in found.tolist()]


_latest: _Boxes | None = None


def walls_near(map_: Map, area: Rect) -> list[Wall]:
    """The walls whose bounding boxes touch the area."""
    global _latest
    walls, boxes = map_.walls, _latest
    if len(walls) < MANY:
        return _touching(walls.values(), area)
    changed = changed_ids(boxes.walls, walls) if boxes else []
    if boxes is None or len(changed) > _MOST_CHANGES:
        boxes = _latest = _Boxes(walls)
        changed = []
    likely = {name: walls[name] for name in (*boxes.touching(area), *changed) if name in walls}
    return _touching(in_order(likely), area)


def _touching(walls: Iterable[Wall], area: Rect) -> list[Wall]:
    x, y, right, bottom = (value * UNIT for value in (area.x, area.y, area.right, area.bottom))
    found = []
    for wall in walls:
        # The sides of the area that every point so far lies beyond. It is quicker than a box.
        beyond = 0b1111
        for at_x, at_y in wall.points:
            beyond &= (1 if at_x < x else 2 if at_x > right else 0) | (
                4 if at_y < y else 8 if at_y > bottom else 0
            )
        if not beyond:
            found.append(wall)
    return found
