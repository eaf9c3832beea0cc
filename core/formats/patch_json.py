"""A patch as JSON values, in the map file's own terms. Pictures go by hash, with their bytes kept apart."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field

from masume.core.editing.patch import Change, Items, Patch, Path, Squares, Whole
from masume.core.errors import Refusal
from masume.core.formats import items, rows
from masume.core.formats.file_model import LayersPart, MemoryPart
from masume.core.formats.masume_file import read_memory, write_memory
from masume.core.formats.part import Count, Part, Span
from masume.core.formats.picture import read_picture
from masume.core.formats.reading import check_version, place_name, validate
from masume.core.i18n import _
from masume.core.model.features import Background, Picture
from masume.core.model.fight import Fight
from masume.core.model.grid import Rect
from masume.core.model.layers import LAYERS, Grid, Layer, Terrain
from masume.core.model.map import COLLECTIONS, Memory, Options

VERSION = 1

_KINDS: dict[str, type] = {name: kind for kind, name in COLLECTIONS.items()}
_KINDS |= {"options": Options, "fight": Fight, "background": Background}
_PLAIN: dict[str, type] = {"name": str, "rules": str, "extra": dict}
_LAYERS: dict[str, Layer] = {layer: layer for layer in LAYERS}
_PATHS: dict[str, set[Path]] = {
    "squares": {("memory", "known")}
    | {(*holder, "terrain", layer) for holder in ((), ("memory",)) for layer in LAYERS},
    "items": {(name,) for name in COLLECTIONS.values()} | {("memory", "walls"), ("memory", "features")},
    "whole": {(name,) for name in (*_PLAIN, "options", "fight", "background", "terrain", "memory")},
}


def to_json(patch: Patch) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Takes a patch of the GM's map. Also gives the bytes of each picture that it adds or removes."""
    pictures = {
        picture.id: picture.data
        for change in patch.changes
        if isinstance(change, Items) and change.path == ("pictures",)
        for picture in (*change.before.values(), *change.after.values())
        if picture
    }
    return {"version": VERSION, "changes": [_write(change) for change in patch.changes]}, pictures


def _write(change: Change) -> dict[str, Any]:
    data: dict[str, Any] = {"kind": type(change).__name__.lower(), "path": list(change.path)}
    if change.path not in _PATHS[data["kind"]]:
        raise ValueError(f"a change to {place_name(change.path)} has no stored form")
    for side in ("before", "after"):
        held = getattr(change, side)
        if isinstance(change, Squares):
            layer = _LAYERS.get(change.path[-1])
            data["area"] = list(change.area)
            data[side] = rows.write_layer(layer, held) if layer else rows.write_mask(held)
        elif isinstance(change, Items):
            data[side] = {key: _write_value(item) for key, item in held.items()}
        else:
            data[side] = _write_value(held)
    return data


def _write_value(value: Any) -> Any:
    if isinstance(value, Picture):
        return value.id
    if isinstance(value, Terrain):
        return {"size": list(value.bounds[2:]), "layers": rows.write_layers(value, {})}
    if isinstance(value, Memory):
        return {"size": list(value.terrain.bounds[2:]), **write_memory(value, {})}
    return items.to_json(value)


class _Change(Part):
    kind: Literal["squares", "items", "whole"]
    path: tuple[str, ...]
    area: tuple[Count, Count, Span, Span] = (0, 0, 1, 1)
    before: Any = None
    after: Any = None


class _Patch(Part):
    version: Annotated[int, Field(ge=1, le=VERSION)]
    changes: list[_Change]


class _Terrain(Part):
    size: tuple[Span, Span]
    layers: LayersPart


class _Memory(MemoryPart):
    size: tuple[Span, Span]


def from_json(data: Any, pictures: Mapping[str, bytes]) -> Patch:
    """Raises `Refusal` if it is malformed, or names a picture that `pictures` does not hold."""
    check_version(data, VERSION)
    return Patch(tuple(_read(change, pictures) for change in validate(_Patch, data).changes))


def _read(change: _Change, pictures: Mapping[str, bytes]) -> Change:
    path, sides = change.path, (change.before, change.after)
    if path not in _PATHS[change.kind]:
        raise _malformed(path)
    if change.kind == "squares":
        area = Rect(*change.area)
        return Squares(path, area, *(_read_grid(path, side, area) for side in sides))
    if change.kind == "whole":
        return Whole(path, *(_read_value(path, side, pictures) for side in sides))
    if not all(isinstance(side, dict) for side in sides):
        raise _malformed(path)
    return Items(path, *({key: _read_value(path, v, pictures) for key, v in side.items()} for side in sides))


def _malformed(path: Path) -> Refusal:
    return Refusal(_("The change to {place} is malformed.").format(place=place_name(path)))


def _read_grid(path: Path, data: Any, area: Rect) -> Grid:
    if not (layer := _LAYERS.get(path[-1])):
        return rows.read_mask(place_name(path), validate(MemoryPart, {"known": data}).known, *area[2:])
    if not (part := getattr(validate(LayersPart, {layer: data}), layer)):
        raise _malformed(path)
    return rows.read_layer(layer, part, *area[2:])


def _read_value(path: Path, data: Any, pictures: Mapping[str, bytes]) -> Any:
    name = path[-1]
    if name in _PLAIN:
        if not isinstance(data, _PLAIN[name]):
            raise _malformed(path)
        return data
    if name == "terrain":
        terrain = validate(_Terrain, data)
        return rows.read_layers(terrain.layers, *terrain.size)
    if data is None and name != "options":
        return None
    if name == "memory":
        memory = validate(_Memory, data)
        return read_memory(memory, *memory.size)
    if name == "pictures":
        if (
            not isinstance(data, str)
            or data not in pictures
            or (found := read_picture(pictures[data])).id != data
        ):
            raise Refusal(_("The picture “{key}” is missing or damaged.").format(key=data))
        return found
    return items.from_part(validate(items.PARTS[_KINDS[name]], data))
