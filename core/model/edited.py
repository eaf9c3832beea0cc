"""Collections that know how they came about, so that comparing two costs only as much as they differ."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

T = TypeVar("T")

_FEW = 200
"""So few items are as quickly compared one by one."""
_MOST_TOUCHED = 300


class _Edited(dict[str, T]):
    """Equal to `base` but for the `touched` keys. Like every collection of a map, it is never changed."""

    __slots__ = ("base", "touched")
    base: Mapping[str, T]
    touched: dict[str, None]


def origin(items: Mapping[str, T]) -> tuple[Mapping[str, T], Mapping[str, None]]:
    """The collection that it was edited from, which may be itself, and the keys that may differ from that."""
    return (items.base, items.touched) if isinstance(items, _Edited) else (items, {})


def edited(items: Mapping[str, T], put: Mapping[str, T], removed: Iterable[str] = ()) -> Mapping[str, T]:
    """A copy without the `removed` keys, and then with `put`."""
    gone, (base, touched) = dict.fromkeys(removed), origin(items)
    touched = {**touched, **gone, **dict.fromkeys(put)}
    result = _Edited(items) if len(items) > _FEW and len(touched) <= _MOST_TOUCHED else dict(items)
    if isinstance(result, _Edited):
        result.base, result.touched = base, touched
    for key in gone:
        result.pop(key, None)
    result.update(put)
    return result


def changed_ids(before: Mapping[str, T], after: Mapping[str, T]) -> list[str]:
    """The ids that were added, removed or changed."""
    if before is after:
        return []
    (base, touched), (other_base, also_touched) = origin(before), origin(after)
    if base is other_base:
        keys = {**touched, **also_touched}
        return [key for key in keys if (old := before.get(key)) is not (new := after.get(key)) and old != new]
    changed = [key for key, item in after.items() if (old := before.get(key)) is not item and old != item]
    return changed + [key for key in before if key not in after]
