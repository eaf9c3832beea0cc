"""Turns the file's parts into the model's items, and back. Fields match by name."""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields
from functools import cache, lru_cache
from typing import Any

from masume.core.errors import Refusal
from masume.core.formats.native import (
    encounter_parts,
    feature_parts,
    fight_parts,
    older_attacks,
    question_parts,
    shape_parts,
    token_parts,
    use_parts,
)
from masume.core.formats.native import file_model as parts
from masume.core.i18n import _
from masume.core.model.effects import RuleData
from masume.core.model.features import Feature
from masume.core.model.fight import Area
from masume.core.model.grid import UNIT, to_point
from masume.core.model.layers import Surface, Value
from masume.core.model.map import fresh_ids, in_order
from masume.core.model.materials import OwnGround
from masume.core.model.questions import (
    AreaQuestion,
    CheckQuestion,
    DamageQuestion,
    OpportunityQuestion,
    PromptQuestion,
    Question,
    SaveQuestion,
    UseQuestion,
)
from masume.core.model.shapes import Shape
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall

PARTS = (
    parts.PARTS
    | encounter_parts.PARTS
    | feature_parts.PARTS
    | fight_parts.PARTS
    | question_parts.PARTS
    | shape_parts.PARTS
    | token_parts.PARTS
    | use_parts.PARTS
)
_ITEMS: dict[type, type] = {part: item for item, part in PARTS.items()}
_ONLY_READ = ("attacks", "skills")
"""Older files hold these on a token. They are read as abilities."""
_SCALARS = frozenset({str, int, float, bool, type(None)})
_QUESTION_KINDS: dict[str, type] = {
    "opportunity": OpportunityQuestion,
    "damage": DamageQuestion,
    "save": SaveQuestion,
    "concentration": SaveQuestion,
    "death-save": SaveQuestion,
    "area": AreaQuestion,
    "check": CheckQuestion,
    "prompt": PromptQuestion,
}
_QUESTION_KEYS = {
    "target": "token",
    "attacker": "other",
    "targets": "caught",
    "rolls": "throws",
    "title": "result",
}


def from_part(value: Any, **given: Any) -> Any:
    """Returns the model's item for a validated part. The `given` fields replace the part's own."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, list):
        return tuple([from_part(each) for each in value])
    part_class: type = type(value)
    kind = _item_class(part_class)
    if kind is None:
        return value
    if isinstance(value, question_parts.QuestionPart):
        return _read_question(value, **given)
    if kind is Shape:
        return shape_parts.read_shape(value, given.get("id") or value.id or "")
    if kind is Feature:
        given |= feature_parts.read_feature(value)
    elif kind is OwnGround:
        given["surface"] = Surface.named(value.surface)
    elif kind is Wall:
        given["points"] = tuple([to_point(spot) for spot in value.points])
    elif kind is Area:
        given["origin"] = to_point(value.origin)
    elif kind is Token:
        older = older_attacks.as_abilities(from_part(value.attacks), from_part(value.skills), value.notes)
        given["abilities"] = (*value.abilities, *older)
    if "extra" in kind.__annotations__:
        given["extra"] = value.model_extra or {}
    for name, _key, _default in _layout(kind):
        if name not in given:
            held = getattr(value, name)
            given[name] = held if type(held) in _SCALARS else from_part(held)
    return kind(**given)


@cache
def _item_class(part: type) -> type | None:
    return next((_ITEMS[each] for each in part.__mro__ if each in _ITEMS), None)


def collection(name: str, listed: Sequence[Any], prefix: str) -> dict[str, Any]:
    """Returns the items by id, and gives an id to any that lacks one."""
    taken: dict[str, None] = {}
    for part in listed:
        if part.id in taken:
            raise Refusal(_("{place} has the id “{id}” twice.").format(place=name, id=part.id))
        if part.id:
            taken[part.id] = None
    fresh = fresh_ids(prefix, taken)
    items = (from_part(part, id=part.id or next(fresh)) for part in listed)
    return {item.id: item for item in items}


@cache
def _layout(kind: type) -> list[tuple[str, str, Any]]:
    """Returns each field's name, its key in the file and its default, in the file's order."""
    defaults = {
        f.name: f.default if f.default_factory is MISSING else f.default_factory() for f in fields(kind)
    }
    stored = PARTS[kind].model_fields.items()
    return [
        (name, part.alias or name, defaults[name])
        for name, part in stored
        if kind is not Feature or (name in defaults and name != "rule")
        if kind is not Token or name not in _ONLY_READ
    ]


def to_json(value: Any) -> Any:
    """Returns an item as the file holds it, without the fields that have their default."""
    kind: type = type(value)
    if kind is str or kind is int or kind is bool:
        return value
    if PARTS.get(kind) is question_parts.QuestionPart:
        return _write_question(value)
    if kind is Shape:
        return to_json(shape_parts.write_shape(value)) | dict(value.extra)
    if kind is Feature:
        return to_json(feature_parts.write_feature(value, _fields_to_json(value, kind))) | dict(value.extra)
    if isinstance(value, Value):
        return value.slug
    if kind in PARTS:
        data = _fields_to_json(value, kind)
        data.update(getattr(value, "extra", {}))
        return data
    if isinstance(value, RuleData):
        return to_json(value.model_dump(mode="json", by_alias=True, exclude_defaults=True))
    if isinstance(value, tuple | list):
        return [to_json(each) for each in value]
    if isinstance(value, dict):
        return {key: to_json(each) for key, each in value.items()}
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def _fields_to_json(item: Any, kind: type) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for name, key, default in _layout(kind):
        held = getattr(item, name)
        if held == default:
            continue
        if type(held) is str:
            data[key] = held
        elif kind is Wall and name == "points":
            data[key] = [[_in_squares(x), _in_squares(y)] for x, y in held]
        elif kind is Area and name == "origin":
            data[key] = [_in_squares(units) for units in held]
        else:
            data[key] = to_json(dict(sorted(held.items())) if isinstance(held, dict) else held)
    return data


def _stored_keys(kind: type) -> dict[str, str]:
    """Returns the file's key for each field of a class of question, but for those that `kind` or `cause`
    holds.
    """
    names = (each.name for each in fields(kind) if each.name not in ("extra", "paid"))
    return {name: _QUESTION_KEYS.get(name, name) for name in names}


def _read_question(part: question_parts.QuestionPart, **given: Any) -> Any:
    """Keeps any stored field that this kind of question does not use, to write it back."""
    stored = {key: from_part(getattr(part, key)) for key in type(part).model_fields} | given
    if part.kind == "use" and part.using:
        using = {key: from_part(getattr(part.using, key)) for key in type(part.using).model_fields}
        unknown = {"using": part.using.model_extra} if part.using.model_extra else {}
        return UseQuestion(id=stored["id"], line=part.line, extra=(part.model_extra or {}) | unknown, **using)
    if older_attacks.is_older_attack(stored):
        return older_attacks.as_use(stored, part.model_extra or {})
    kind = _QUESTION_KINDS[part.kind]
    keys = _stored_keys(kind)
    values = {name: stored[key] for name, key in keys.items()}
    values = {name: value for name, value in values.items() if value is not None}
    used = {"kind", *keys.values()}
    if (part.kind, part.cause) == ("area", "paid"):
        values["paid"] = True
        used.add("cause")
    unused = part.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=used)
    return kind(**(values | given), extra=unused | (part.model_extra or {}))


def _write_use(use: UseQuestion) -> dict[str, Any]:
    blank, keys = UseQuestion(), use_parts.UseQuestionPart.model_fields
    using = {
        key: to_json(getattr(use, key))
        for key in keys
        if key == "ability" or getattr(use, key) != getattr(blank, key)
    }
    line = {"line": use.line} if use.line else {}
    return {"id": use.id, "kind": use.kind, **line, **use.extra, "using": using | use.extra.get("using", {})}


def _write_question(question: Question) -> dict[str, Any]:
    if isinstance(question, UseQuestion):
        return _write_use(question)
    blank = type(question)()
    data: dict[str, Any] = {"kind": question.kind}
    for name, key in _stored_keys(type(question)).items():
        if getattr(question, name) != getattr(blank, name):
            data[key] = to_json(getattr(question, name))
    if isinstance(question, AreaQuestion) and question.paid:
        data["cause"] = "paid"
    in_file_order = {key: data[key] for key in question_parts.QuestionPart.model_fields if key in data}
    return in_file_order | dict(question.extra)


def listed(items: Mapping[str, Any]) -> list[Any]:
    return [to_json(item) for item in in_order(items)]


@lru_cache(maxsize=16_384)
def _in_squares(units: int) -> float:
    """Returns the shortest decimal that reads back as the same number of units."""
    if units % UNIT == 0:
        return units // UNIT
    return next(
        short for digits in (1, 2, 3, 4) if round((short := round(units / UNIT, digits)) * UNIT) == units
    )
