"""A map's collections remember how they were edited, so that work on one costs only as much as the edit."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")
Result = TypeVar("Result")

_FEW = 200
"""So few items are as quickly compared one by one."""
_MOST_TOUCHED = 300
"""A collection with more edited keys than this becomes the base of those that follow it."""
_MOST_UNTESTED = 20
"""The answers to a test that has not been asked for so many edited keys are no longer handed on."""


class _Tracked(dict[str, T]):
    """A collection that equals `base` but for the `touched` keys. It is never changed once it is made."""

    base: Mapping[str, T] | None = None
    touched: Mapping[str, None] = {}

    @cached_property
    def derived(self) -> dict[Hashable, Any]:
        """Holds what has been worked out from its items. They never change, so nothing here goes stale."""
        return {}

    @cached_property
    def matches(self) -> dict[Hashable, tuple[Mapping[str, T], Mapping[str, None]]]:
        """Holds, by test, the items that passed it in an earlier collection, and the keys edited since."""
        return {}


def tracked(items: Mapping[str, T]) -> Mapping[str, T]:
    """Returns the same items as a collection that can keep what is `derived` from it."""
    return items if isinstance(items, _Tracked) else _Tracked(items)


def origin(items: Mapping[str, T]) -> tuple[Mapping[str, T], Mapping[str, None]]:
    """Returns the collection that this one was edited from, or itself, and the keys that may differ."""
    if isinstance(items, _Tracked) and items.base is not None:
        return items.base, items.touched
    return items, {}


def edited(items: Mapping[str, T], put: Mapping[str, T], removed: Iterable[str] = ()) -> Mapping[str, T]:
    """Returns a copy without the `removed` keys, and then with `put`."""
    gone = dict.fromkeys(removed)
    result = _Tracked(items) if isinstance(items, _Tracked) or len(items) > _FEW else dict(items)
    for key in gone:
        result.pop(key, None)
    result.update(put)
    base, touched = origin(items)
    keys = {**gone, **dict.fromkeys(put)}
    if isinstance(result, _Tracked) and len(touched := {**touched, **keys}) <= _MOST_TOUCHED:
        result.base, result.touched = base, touched
    if isinstance(result, _Tracked) and isinstance(items, _Tracked):
        for test, (passed, since) in items.matches.copy().items():
            if len(since) < _MOST_UNTESTED:
                result.matches[test] = passed, {**since, **keys}
    return result


def changed_ids(before: Mapping[str, T], after: Mapping[str, T]) -> list[str]:
    """Returns the ids that were added, removed or changed."""
    if before is after:
        return []
    (base, touched), (other_base, also_touched) = origin(before), origin(after)
    if base is other_base:
        keys = {**touched, **also_touched}
        return [key for key in keys if (old := before.get(key)) is not (new := after.get(key)) and old != new]
    if not (before and after):
        return [*before, *after]
    changed = [key for key, item in after.items() if (old := before.get(key)) is not item and old != item]
    return changed + [key for key in before if key not in after]


def derived(items: Mapping[str, T], key: Hashable, work_out: Callable[[], Result]) -> Result:
    """Returns what `work_out` makes of these items alone. A tracked collection keeps it under `key`."""
    if not isinstance(items, _Tracked):
        return work_out()
    if key not in items.derived:
        items.derived[key] = work_out()
    result: Result = items.derived[key]
    return result


def matching(items: Mapping[str, T], test: Callable[[T], object]) -> tuple[T, ...]:
    """Returns the items that pass a test, in no particular order. Only the edited ones are tested again.

    The answers are kept by the test's identity, so it must be a pure, module-level function.
    """
    if not isinstance(items, _Tracked):
        return tuple(filter(test, items.values()))

    def passing(some: Mapping[str, T]) -> dict[str, T]:
        return {key: item for key, item in some.items() if test(item)}

    def work_out() -> tuple[T, ...]:
        base, touched = origin(items)
        passed, since = items.matches.get(test) or (
            derived(base, ("passing", test), lambda: passing(base)),
            touched,
        )
        found = dict(passed)
        for key in since:
            if key in items and test(items[key]):
                found[key] = items[key]
            else:
                found.pop(key, None)
        items.matches[test] = found, {}
        return tuple(found.values())

    return derived(items, ("items", test), work_out)
