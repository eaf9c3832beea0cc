"""This module translates the sample maps. Their files are in English, and the catalogue has the rest."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from masume.core.i18n import language, pgettext
from masume.core.model.abilities import Ability
from masume.core.model.floors import all_floors, on_every_floor, with_all_floors
from masume.core.model.map import Map, in_order
from masume.core.model.tokens import Token
from masume.core.rules.loading import rules_of

CONTEXT = "sample"


def reworded(map_: Map, reword: Callable[[str], str]) -> Map:
    """Returns the map with every text that a person reads passed through `reword`."""

    def word(text: str) -> str:
        return reword(text) if any(map(str.isalpha, text)) else text

    def kind(text: str) -> str:
        """A set that lists no types of damage takes any word for one."""
        return text if rules_of(map_).damage_types else word(text)

    def part(data: Any) -> Any:
        """An ability holds its own Japanese, but for the types of its damage."""
        if isinstance(data, list):
            return [part(each) for each in data]
        if not isinstance(data, dict):
            return data
        typed = {"type": kind(data["type"])} if "damage" in data and "type" in data else {}
        return {key: part(value) for key, value in data.items()} | typed

    def token(old: Token) -> Token:
        return replace(
            old,
            name=word(old.name),
            group=word(old.group),
            notes=word(old.notes),
            element=word(old.element),
            resistances=tuple(map(kind, old.resistances)),
            abilities=tuple(Ability.model_validate(part(each.to_data())) for each in old.abilities),
            items=tuple(replace(each, name=word(each.name), text=word(each.text)) for each in old.items),
        )

    def floor(view: Map) -> Map:
        return view.put(*(replace(each, text=word(each.text)) for each in in_order(view.features)))

    map_ = on_every_floor(replace(map_, name=word(map_.name)), floor)
    map_ = with_all_floors(map_, [replace(each, name=word(each.name)) for each in all_floors(map_)])
    areas = [replace(each, name=word(each.name)) for each in in_order(map_.areas)]
    return map_.put(*areas, *map(token, in_order(map_.tokens)))


def translated(sample: Map) -> Map:
    return sample if language() == "en" else reworded(sample, lambda text: pgettext(CONTEXT, text))
