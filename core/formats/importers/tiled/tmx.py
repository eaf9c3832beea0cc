"""This module puts Tiled's XML into the shape of its JSON. Values stay text, which the models convert."""

from typing import Any
from xml.etree.ElementTree import Element

from masume.core.formats.limits import check_segment_count

Json = dict[str, Any]
_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}


def as_json(root: Element) -> Json:
    """Converts a map, a tileset or a template."""
    if root.tag == "tileset":
        return _tileset(root)
    if root.tag == "template":
        readers = {"tileset": _tileset, "object": _object}
        return {each.tag: readers[each.tag](each) for each in root if each.tag in readers}
    check_segment_count(
        sum(shape.get("points", ",").count(",") - 1 for shape in root.iterfind(".//object/*"))
    )
    return _common(root) | {"tilesets": [*map(_tileset, root.iterfind("tileset"))], "layers": _layers(root)}


def _common(element: Element) -> Json:
    found: Json = {key: value for key, value in element.attrib.items() if value}
    if listed := element.findall("properties/property"):
        found["properties"] = {each.get("name", ""): each.get("value", each.text or "") for each in listed}
    if (image := element.find("image")) is not None:
        found["image"] = image.get("source") or "data:," + image.findtext("data", "")
        found["transparentcolor"] = image.get("trans")
    return found


def _tileset(element: Element) -> Json:
    offset = element.find("tileoffset")
    tiles = [
        _common(tile)
        | {"animation": [frame.attrib for frame in tile.iterfind("animation/frame")]}
        | {"objectgroup": tile.find("objectgroup/object") is not None}
        for tile in element.iterfind("tile")
    ]
    return _common(element) | {"tiles": tiles, "tileoffset": None if offset is None else offset.attrib}


def _layers(parent: Element) -> list[Json]:
    return [_layer(each) for each in parent if each.tag in _LAYERS]


def _layer(element: Element) -> Json:
    layer = _common(element) | {"type": _LAYERS[element.tag], "layers": _layers(element)}
    layer["objects"] = [*map(_object, element.iterfind("object"))]
    if element.tag == "imagelayer":
        # Until Tiled 0.15 these were its offset.
        layer = {"offsetx": element.get("x"), "offsety": element.get("y")} | layer
    if (data := element.find("data")) is not None:
        encoding = data.get("encoding", "").lower()
        layer["compression"] = data.get("compression")
        layer["chunks"] = [each.attrib | {"data": _gids(each, encoding)} for each in data.iterfind("chunk")]
        layer["data"] = None if layer["chunks"] else _gids(data, encoding)
    return layer


class Csv(str):
    """These are tile numbers between commas, which are counted before they are parted."""


def _gids(element: Element, encoding: str) -> str | list[str] | None:
    if not encoding:
        return [tile.get("gid", "0") for tile in element.iterfind("tile")] or None
    text = (element.text or "").strip()
    return (Csv(text) if encoding == "csv" else text) or None


def _object(element: Element) -> Json:
    found = _common(element)
    for shape in element:
        if shape.tag in ("polygon", "polyline"):
            found[shape.tag] = [
                dict(zip("xy", pair.split(",", 1), strict=False)) for pair in shape.get("points", "").split()
            ]
        elif shape.tag in ("ellipse", "capsule"):
            found[shape.tag] = True
        elif shape.tag == "text":
            found["text"] = {"text": shape.text or ""}
    return found
