"""A short cut for walls as Masume itself writes them, of which a map may have hundreds of thousands."""

from typing import Any

from masume.core.model.grid import MAX_SIDE, UNIT
from masume.core.model.map import fresh_ids
from masume.core.model.walls import WALL_KINDS, Wall

_KEYS = frozenset({"id", "kind", "points", "open", "locked"})
_NUMBERS = frozenset({int, float})
_LOW, _HIGH = -MAX_SIDE, 2 * MAX_SIDE


def plain_walls(listed: Any) -> dict[str, Wall] | None:
    """What `WallPart` would give, or None if anything needs forgiving, keeping or refusing."""
    if type(listed) is not list or not all(map(_is_plain, listed)):
        return None
    fresh = fresh_ids("w", {wall["id"]: None for wall in listed if "id" in wall})
    walls = {}
    for wall in listed:
        name = wall.get("id") or next(fresh)
        points = tuple([(round(x * UNIT), round(y * UNIT)) for x, y in wall["points"]])
        walls[name] = Wall(
            name, points, wall.get("kind", "wall"), wall.get("open", False), wall.get("locked", False)
        )
    return walls if len(walls) == len(listed) else None


def _is_plain(wall: Any) -> bool:
    if not (
        type(wall) is dict
        and _KEYS.issuperset(wall)
        and type(name := wall.get("id", "w")) is str
        and name
        and name.isascii()
        and wall.get("kind", "wall") in WALL_KINDS
        and type(wall.get("open", False)) is type(wall.get("locked", False)) is bool
        and type(points := wall.get("points")) is list
        and len(points) > 1
    ):
        return False
    for point in points:
        if type(point) is not list or len(point) != 2:
            return False
        x, y = point
        if not (type(x) in _NUMBERS and type(y) in _NUMBERS and _LOW <= x <= _HIGH and _LOW <= y <= _HIGH):
            return False
    return True
