"""This module tells at a glance which parts of a map a change has replaced."""

from dataclasses import fields

from masume.core.model.map import Map

MAP_PARTS = tuple(each.name for each in fields(Map) if each.compare)


def replaced_parts(old: Map, new: Map) -> set[str]:
    """Returns the names of the fields that are other objects. They may still be equal."""
    return {name for name in MAP_PARTS if getattr(old, name) is not getattr(new, name)}
