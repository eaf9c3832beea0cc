"""This module reads and writes the `.masume` file."""

import difflib
import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, get_args

from masume.core.editing.drawing.shape_edits import with_shapes_built
from masume.core.errors import Refusal
from masume.core.formats.limits import check_segments, check_token_count
from masume.core.formats.loaded import ImportReport, LoadedMap
from masume.core.formats.native import items, rows
from masume.core.formats.native.file_model import VERSION, FloorPart, MapFile, MemoryPart
from masume.core.formats.native.migration import migrated, upgraded
from masume.core.formats.native.saved_features import features_as_saved
from masume.core.formats.native.saved_walls import walls_as_saved
from masume.core.formats.parsing import parse_json, place_name, validate
from masume.core.formats.part import Part
from masume.core.formats.picture import read_pictures, write_pictures
from masume.core.i18n import _
from masume.core.model.features import Picture
from masume.core.model.floors import GROUND_ID, STOREY, as_floor, check_floor_count
from masume.core.model.layers import MAX_LEVEL, GroundMaterial
from masume.core.model.map import Floor, Map, Memory, fresh_ids, in_order
from masume.core.model.materials import OWN_MATERIALS
from masume.core.model.stairs import floor_links
from masume.core.model.tokens import Token
from masume.core.rules.loading import load_ruleset, rules_of
from masume.core.spelling import slug

SUFFIX = ".masume"

_ID_PREFIXES = {
    "grounds": "own-",
    "shapes": "s",
    "walls": "w",
    "tokens": "t",
    "features": "f",
    "lights": "l",
    "overrules": "o",
    "areas": "a",
    "ink": "i",
    "removed_foes": "removed-",
    "questions": "q",
    "log": "",
}
_FLOOR_COLLECTIONS = ("shapes", "walls", "features", "lights")
_NESTED = ("layers", "memory")
"""These are parts whose unknown fields the map keeps in its own `extra`, having no other place for them."""


def recognises(data: dict[str, Any]) -> bool:
    return bool(slug(data.get("format")) == "masume")


def loads(text: str) -> LoadedMap:
    return read(parse_json(text))


def read(data: Any) -> LoadedMap:
    loaded = read_as_stored(data)
    return loaded._replace(map=upgraded(loaded.map, data))


def read_as_stored(data: Any, apart: Mapping[str, Picture] | None = None) -> LoadedMap:
    """Gives the map that patches of the file's own version apply to. It has yet to be `upgraded`.

    `apart` gives the pictures of a map that was written without them.
    """
    data = migrated(data)
    floors = _listed_in(data, "floors")
    check_floor_count(len(floors) + 1)
    walls = [wall for floor in (data, *floors) for wall in _listed_in(floor, "walls")]
    check_segments([wall.get("points") for wall in walls if isinstance(wall, dict)])
    check_token_count(len(_listed_in(data, "tokens")))
    as_saved = _read_as_saved(data)
    file = validate(MapFile, {**data, **{name: [] for name in as_saved}} if as_saved else data)
    check_floor_count(len(floors) + 1, file.width, file.height)
    collections = {name: items.collection(name, getattr(file, name), p) for name, p in _ID_PREFIXES.items()}
    collections |= as_saved
    house_rules = "\n".join(file.house_rules)
    map_ = Map(
        painted=rows.read_layers(file.layers, file.width, file.height),
        name=file.name,
        rules=load_ruleset(file.rules, house_rules).name,
        house_rules=house_rules,
        options=items.from_part(file.options),
        last_question=file.last_question,
        fight=items.from_part(file.fight),
        background=items.from_part(file.background),
        memory=read_memory(file.memory, file.width, file.height) if file.memory else None,
        floor_id=file.floor_id,
        floor_name=file.floor_name,
        extra=_unknown_in(file),
    )
    pictures = {**read_pictures(file.pictures), **(apart or {})}
    map_ = with_pictures(replace(map_, **collections), {}, pictures)  # type: ignore[arg-type]
    map_ = _completed(map_, file)
    map_ = replace(map_, floors=tuple(_read_floors(file, map_, pictures)))
    _check_floor_numbers(map_)
    map_ = map_.put(*_with_known_conditions(map_))
    warnings = [*rules_of(map_).problems, *_token_problems(map_), *_unknown_fields([file], ())]
    report = ImportReport()
    for warning in warnings:
        report.add(warning)
    return LoadedMap(map_, report.lines(), native=True)


def _read_as_saved(data: Any) -> dict[str, dict[str, Any]]:
    """Returns those of the longest collections that are exactly as Masume saves them."""
    found: dict[str, dict[str, Any]] = {}
    for name, read_quickly in (("walls", walls_as_saved), ("features", features_as_saved)):
        if (listed := _listed_in(data, name)) and (collection := read_quickly(listed)):
            found[name] = collection
    return found


def _listed_in(data: Any, key: str) -> list[Any]:
    """Returns a list of the data as it came, before it is validated."""
    found = data.get(key) if isinstance(data, dict) else None
    return found if isinstance(found, list) else []


def _unknown_in(part: MapFile | FloorPart | MemoryPart) -> dict[str, Any]:
    nested = {"layers": rows.unknown_in_layers(part.layers)}
    if not isinstance(part, MemoryPart) and part.memory:
        nested["memory"] = _unknown_in(part.memory)
    return (part.model_extra or {}) | {key: unknown for key, unknown in nested.items() if unknown}


def _read_floors(file: MapFile, map_: Map, pictures: Mapping[str, Picture]) -> Iterator[Floor]:
    free_ids = fresh_ids("floor-", dict.fromkeys([file.floor_id, *(part.id or "" for part in file.floors)]))
    ids, bases = {file.floor_id}, [0]
    for number, part in enumerate(file.floors, 1):
        base = min(max(bases) + STOREY, MAX_LEVEL) if part.base is None else part.base
        if base in bases:
            text = _("Floors {one} and {other} both have the base {base}. Each needs a height of its own.")
            raise Refusal(text.format(one=bases.index(base), other=number, base=base))
        try:
            ground = _read_ground(part, map_, pictures)
        except Refusal as refusal:
            raise Refusal(_("Floor {number}: {problem}").format(number=number, problem=refusal)) from refusal
        # A floor that was copied by hand has its original's id, and nothing in a file refers to one.
        floor_id = part.id if part.id and part.id not in ids else next(free_ids)
        ids.add(floor_id)
        bases.append(base)
        yield replace(as_floor(ground, floor_id, part.name, base), extra=_unknown_in(part))


def _read_ground(part: FloorPart, map_: Map, pictures: Mapping[str, Picture]) -> Map:
    """Reads a further floor as a map of its own."""
    collections: dict[str, Any] = {
        name: items.collection(name, getattr(part, name), _ID_PREFIXES[name]) for name in _FLOOR_COLLECTIONS
    }
    ground = Map(
        rows.read_layers(part.layers, map_.width, map_.height),
        background=items.from_part(part.background),
        memory=read_memory(part.memory, map_.width, map_.height) if part.memory else None,
        **collections,
    )
    return _completed(replace(with_pictures(ground, {}, pictures), grounds=map_.grounds), part)


def _check_floor_numbers(map_: Map) -> None:
    last = len(map_.floors)
    named = [(_("Token “{name}”").format(name=each.label), each.floor) for each in map_.tokens.values()]
    named += [(_("Area “{name}”").format(name=each.id), each.floor) for each in map_.areas.values()]
    named += [(_("Pen stroke"), each.floor) for each in map_.ink.values()]
    floors: list[Map | Floor] = [map_, *map_.floors]
    for number, floor in enumerate(floors):
        for prop in floor_links(floor):
            link = _("The link at {at} on floor {number}").format(at=list(prop.at), number=number)
            named.append((link, prop.leads_to or 0))
    for name, number in named:
        if number > last:
            text = _("{thing} names floor {number}, but the file's last floor is {last}.")
            raise Refusal(text.format(thing=name, number=number, last=last))


def _write_floor(floor: Floor) -> dict[str, Any]:
    data = {
        "layers": rows.write_layers(floor.painted, floor.extra.get("layers", {})),
        **{name: items.listed(getattr(floor, name)) for name in _FLOOR_COLLECTIONS},
        "memory": floor.memory and write_memory(floor.memory, floor.extra.get("memory", {})),
        "background": items.to_json(floor.background),
    }
    return (
        {"id": floor.id, "name": floor.name, "base": floor.base}
        | {key: value for key, value in data.items() if value}
        | {key: value for key, value in floor.extra.items() if key not in _NESTED}
    )


def read_memory(part: MemoryPart, width: int, height: int) -> Memory:
    return Memory(
        rows.read_mask("memory.known", part.known, width, height),
        rows.read_layers(part.layers, width, height),
        items.collection("memory.walls", part.walls, "w"),
        items.collection("memory.features", part.features, "f"),
        rows.read_edges("memory.edges", part.edges, width, height),
        items.collection("memory.shapes", part.shapes, "s"),
    )


def write_memory(memory: Memory, unknown: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "known": rows.write_mask(memory.known),
        **({"edges": edges} if (edges := rows.write_edges(memory.edges)) else {}),
        **unknown,
        "layers": rows.write_layers(memory.terrain, unknown.get("layers", {})),
        "walls": items.listed(memory.walls),
        "features": items.listed(memory.features),
        **({"shapes": items.listed(memory.shapes)} if memory.shapes else {}),
    }


def with_pictures(map_: Map, encoded: Mapping[str, str], apart: Mapping[str, Picture] | None = None) -> Map:
    """Adds the file's pictures.

    A hand-written file may give its pictures any keys; they are known by hash from here on.
    """
    pictures = {**read_pictures(encoded), **(apart or {})}

    def by_hash(key: str) -> str:
        if key not in pictures:
            raise Refusal(_("The picture “{key}” is named but is not in the file.").format(key=key))
        return pictures[key].id

    if map_.background:
        map_ = replace(map_, background=replace(map_.background, picture=by_hash(map_.background.picture)))
    portrayed = (replace(t, picture=by_hash(t.picture)) for t in map_.tokens.values() if t.picture)
    drawn = (replace(each, picture=by_hash(each.picture)) for each in map_.features.values() if each.picture)
    grounds = (replace(each, picture=by_hash(each.picture)) for each in map_.grounds.values())
    return map_.put(*pictures.values(), *portrayed, *drawn, *grounds)


def _completed(map_: Map, file: MapFile | FloorPart) -> Map:
    """Adds what a hand-written file leaves to the reader: props' lights, and shapes' walls and levels.

    Masume gives every shape an id, so one without an id is known to have no walls in the file yet.
    """
    used = [map_.painted.material.max(), *(shape.material for shape in map_.shapes.values())]
    if max(used) >= GroundMaterial.OWN_1:
        for material in OWN_MATERIALS:
            if material.slug not in map_.grounds and (material in used or material in map_.painted.material):
                text = _("The material “{name}” is used, but is not among the file's grounds.")
                raise Refusal(text.format(name=material.slug))
    lit = [feature for feature in map_.features.values() if feature.rule.light]
    lights = {key: light for key, light in map_.lights.items() if not light.owner}
    map_ = replace(map_, lights=lights).put(*lit)
    named = {part.id for part in file.shapes}
    fresh = [shape for shape in in_order(map_.shapes) if shape.id not in named]
    return with_shapes_built(map_, fresh) if fresh else map_


def _with_known_conditions(map_: Map) -> Iterator[Token]:
    """`Prone` means `prone`, but free text stays as it was typed."""
    rules = rules_of(map_)
    for token in map_.tokens.values():
        named = (
            replace(c, name=slug(c.name)) if slug(c.name) in rules.conditions else c for c in token.conditions
        )
        yield replace(token, conditions=tuple(named))


def _token_problems(map_: Map) -> Iterator[str]:
    rules = rules_of(map_)
    sound: set[str] = set()
    for token in in_order(map_.tokens):
        if not map_.bounds.holds(token.at):
            text = _("Token “{name}” is at {at}, outside the {width} × {height} map.")
            raise Refusal(
                text.format(name=token.label, at=list(token.at), width=map_.width, height=map_.height)
            )
        if not map_.bounds.encloses(token.footprint):
            yield _("Token “{name}” reaches over the edge of the map.").format(name=token.label)
        if _rides_itself(map_, token, sound):
            raise Refusal(_("Token “{name}” is its own mount, or its mount's.").format(name=token.label))
        for other in (token.mount, *(condition.source for condition in token.conditions)):
            if other is not None and other not in map_.tokens:
                yield _("Token “{name}” refers to “{id}”, which is no token.").format(
                    name=token.label, id=other
                )
        for condition in token.conditions:
            for meant in difflib.get_close_matches(slug(condition.name), rules.conditions, 1, 0.85):
                if meant != condition.name:
                    text = _(
                        "“{name}” is taken as a free-text condition, with no effect. Was “{meant}” meant?"
                    )
                    yield text.format(name=condition.name, meant=meant)


def _rides_itself(map_: Map, token: Token, sound: set[str]) -> bool:
    """Tells whether a token is beneath itself. `sound` gathers the tokens that are known not to be."""
    beneath: set[str] = set()
    while token.mount and (mount := map_.tokens.get(token.mount)) and token.id not in sound:
        if token.id in beneath:
            return True
        beneath.add(token.id)
        token = mount
    sound |= beneath
    return False


def _unknown_fields(parts: list[Part], path: tuple[str, ...]) -> Iterator[str]:
    """Yields a warning for each unknown field in these parts, which all lie at `path`, or beneath them."""
    for key in dict.fromkeys(key for part in parts for key in part.model_extra or ()):
        if key != "$schema":
            yield _("The field {place} is not understood; it is kept.").format(place=place_name((*path, key)))
    for kind in dict.fromkeys(map(type, parts)):
        for name, key in _fields_with_parts(kind):
            values = [getattr(part, name) for part in parts if type(part) is kind]
            inner = [each for value in values for each in (value if isinstance(value, list) else [value])]
            yield from _unknown_fields([each for each in inner if isinstance(each, Part)], (*path, key))


def _fields_with_parts(kind: type[Part]) -> list[tuple[str, str]]:
    """Returns the name and the file's key of each field that can hold parts."""

    def holds_parts(annotation: Any) -> bool:
        if isinstance(annotation, type) and issubclass(annotation, Part):
            return True
        return any(map(holds_parts, get_args(annotation)))

    fields = kind.model_fields.items()
    return [(name, field.alias or name) for name, field in fields if holds_parts(field.annotation)]


def dumps(map_: Map) -> str:
    data = {
        "format": "masume",
        "version": VERSION,
        "name": map_.name,
        "rules": map_.rules,
        "house_rules": map_.house_rules.split("\n") if map_.house_rules else [],
        "options": items.to_json(map_.options),
        "width": map_.width,
        "height": map_.height,
        "layers": rows.write_layers(map_.painted, map_.extra.get("layers", {})),
        **{name: items.listed(getattr(map_, name)) for name in _ID_PREFIXES},
        "last_question": map_.last_question,
        "fight": map_.fight and {"round": map_.fight.round, **items.to_json(map_.fight)},
        "memory": map_.memory and write_memory(map_.memory, map_.extra.get("memory", {})),
        "background": items.to_json(map_.background),
        "floor_id": map_.floor_id != GROUND_ID and map_.floor_id,
        "floor_name": map_.floor_name,
        "floors": [_write_floor(floor) for floor in map_.floors],
    }
    data = {key: value for key, value in data.items() if value}
    data |= {key: value for key, value in map_.extra.items() if key not in _NESTED}
    if map_.pictures:
        data["pictures"] = write_pictures(map_.pictures)
    return lay_out(data)


def lay_out(data: dict[str, Any]) -> str:
    return _lay_out(data, "") + "\n"


_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_ONE_A_LINE = {
    "",
    "house_rules",
    "layers",
    "surface",
    "obstacle",
    "ceiling",
    "height",
    "material",
    "rows",
    "memory",
    "known",
    "edges",
    "floors",
    "fight",
    "order",
    "pictures",
}


def _lay_out(value: Any, key: str, indent: str = "") -> str:
    """Writes one map row, wall or token a line, so that the file diffs well."""
    if not value or not isinstance(value, dict | list) or not (key in _ONE_A_LINE or key in _ID_PREFIXES):
        return _encode(value)
    inner = indent + "  "
    if isinstance(value, list):
        lines = [inner + (_lay_out(each, "", inner) if key == "floors" else _encode(each)) for each in value]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    lines = [f"{inner}{_encode(k)}: {_lay_out(v, k, inner)}" for k, v in value.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
