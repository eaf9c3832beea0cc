"""This module reads walls that are exactly as Masume saves them, which a large map has by the ten thousand.

It takes a sixth of the time of `WallPart`, which reads any others and words what is wrong with them.
"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

import numpy as np

from masume.core.model.grid import MAX_SIDE, UNIT, Point
from masume.core.model.walls import WALL_KINDS, WALL_MATERIALS, Wall
from masume.core.progress import report

_TYPES = {"id": str, "points": list, "kind": str, "open": bool, "locked": bool, "material": str, "owner": str}


def walls_as_saved(listed: list[Any]) -> dict[str, Wall]:
    """Returns the walls by id, or none at all if any of them is in another form or shares its id."""
    points = _in_units([spot for wall in listed for spot in wall["points"]]) if _are_sound(listed) else None
    if points is None:
        return {}
    report()
    walls = {
        wall["id"]: Wall(
            wall["id"],
            tuple(islice(points, len(wall["points"]))),
            wall.get("kind", "wall"),
            wall.get("open", False),
            wall.get("locked", False),
            wall.get("material"),
            wall.get("owner", ""),
        )
        for wall in listed
    }
    return walls if len(walls) == len(listed) else {}


def _are_sound(walls: list[Any]) -> bool:
    """Checks everything but the points themselves."""
    if set(map(type, walls)) != {dict}:
        return False
    if not {(key, type(value)) for wall in walls for key, value in wall.items()} <= _TYPES.items():
        return False
    return (
        all(wall.get("id") and len(wall.get("points", ())) > 1 for wall in walls)
        and {wall.get("kind") for wall in walls} <= {None, *WALL_KINDS}
        and {wall.get("material") for wall in walls} <= {None, *WALL_MATERIALS}
    )


def _in_units(spots: list[Any]) -> Iterator[Point] | None:
    """Rounds places as `to_point` does. It returns None unless each is a pair of numbers within range."""
    if set(map(type, spots)) != {list} or set(map(len, spots)) != {2}:
        return None
    numbers = list(chain.from_iterable(spots))
    if not set(map(type, numbers)) <= {int, float}:
        return None
    try:
        squares = np.array(numbers, float)
    except OverflowError:
        return None
    if not ((squares >= -MAX_SIDE) & (squares <= 2 * MAX_SIDE)).all():
        return None
    # Equal numbers become one object, which halves the memory that a large map's points take.
    distinct, places = np.unique(np.rint(squares * UNIT).astype(np.int64), return_inverse=True)
    units = distinct.astype(object)[places].tolist()
    return zip(units[::2], units[1::2], strict=True)
