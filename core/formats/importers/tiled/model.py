"""This module models Tiled's JSON. A TMX file is put into the same shape first."""

import re
from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BeforeValidator, Field, model_validator

from masume.core.formats.part import Integer, Numeric, Part, Slug, Word
from masume.core.spelling import slug

Rgba = tuple[int, int, int, int]
WHITE: Rgba = (255, 255, 255, 255)


def _colour(value: Any) -> Any:
    """Reads `#RRGGBB` or `#AARRGGBB`. Tiled too takes anything else for no colour."""
    found = re.fullmatch("#?([0-9a-f]{2})?([0-9a-f]{6})", str(value).strip().lower())
    return (*bytes.fromhex(found[2]), int(found[1] or "ff", 16)) if found else None


def _properties(value: Any) -> Any:
    """Reads properties, which are a list since Tiled 1.2, and were a table before."""
    if isinstance(value, list):
        value = {str(each.get("name")): each.get("value") for each in value if isinstance(each, dict)}
    return {slug(key): each for key, each in value.items()} if isinstance(value, dict) else value


_Real = Annotated[float, Field(ge=-1e8, le=1e8), Numeric]
_Natural = Annotated[int, Field(ge=0, lt=2**32), Numeric]
_Pixels = Annotated[int, Field(ge=1, le=100_000), Numeric]
_Colour = Annotated[Rgba | None, BeforeValidator(_colour)]


class Named(Part):
    """This is anything whose name, class or properties may have a meaning in the rules."""

    name: str = ""
    kind: str = Field(default="", validation_alias="class")
    properties: Annotated[dict[str, Any], BeforeValidator(_properties)] = {}


class Typed(Named):
    """What is `class` elsewhere is `type` on these, except in Tiled 1.9."""

    kind: str = Field(default="", validation_alias=AliasChoices("class", "type"))


class TiledPoint(Part):
    """This is a point or an offset, in pixels."""

    x: _Real = 0
    y: _Real = 0


class TiledText(Part):
    """This is the text of a text object."""

    text: str = ""


class TiledObject(Typed):
    """This is a shape, a text or a tile on an object layer."""

    x: _Real = 0
    y: _Real = 0
    width: _Real = 0
    height: _Real = 0
    rotation: _Real = 0
    opacity: _Real = 1
    gid: _Natural = 0
    visible: bool = True
    template: str = ""
    ellipse: bool = False
    capsule: bool = False
    polygon: list[TiledPoint] = []
    polyline: list[TiledPoint] = []
    text: TiledText | None = None


class TiledChunk(Part):
    """This is a rectangle of a tile layer's data."""

    x: Integer = 0
    y: Integer = 0
    width: _Natural = 0
    height: _Natural = 0
    data: Any = None


class TiledLayer(Named):
    """This is a layer of tiles or objects, a picture, or a group of layers."""

    type: Annotated[Literal["tilelayer", "objectgroup", "imagelayer", "group"], Slug]
    visible: bool = True
    opacity: _Real = 1
    offsetx: _Real = 0
    offsety: _Real = 0
    tintcolor: _Colour = None
    mode: Word = "normal"
    width: _Natural = 0
    height: _Natural = 0
    data: Any = None
    chunks: list[TiledChunk] = []
    compression: Annotated[Literal["", "gzip", "zlib", "zstd"], Slug] = ""
    objects: list[TiledObject] = []
    draworder: Word = "topdown"
    image: str = ""
    transparentcolor: _Colour = None
    repeatx: bool = False
    repeaty: bool = False
    layers: list["TiledLayer"] = []


class AnimationFrame(Part):
    """This is one frame of an animated tile."""

    tileid: _Natural


class TiledTile(Typed):
    """This holds what a tileset says of one of its tiles."""

    id: _Natural
    image: str = ""
    x: _Natural = 0
    y: _Natural = 0
    width: _Natural = 0
    height: _Natural = 0
    animation: list[AnimationFrame] = []
    objectgroup: Any = None
    """These are its collision shapes."""


class Tileset(Named):
    """This is a tileset, or a reference to the file that holds it."""

    firstgid: _Natural = 1
    source: str = ""
    tilewidth: _Natural = 0
    tileheight: _Natural = 0
    margin: _Natural = 0
    spacing: _Natural = 0
    image: str = ""
    transparentcolor: _Colour = None
    tileoffset: TiledPoint = Field(default_factory=TiledPoint)
    objectalignment: Word = "unspecified"
    tilerendersize: Word = "tile"
    fillmode: Word = "stretch"
    tiles: list[TiledTile] = []

    @model_validator(mode="before")
    @classmethod
    def _with_tiles_listed(cls, data: Any) -> Any:
        """Before Tiled 1.2, tiles and their properties were two tables by id."""
        if not isinstance(data, dict):
            return data
        tiles, properties = (
            each if isinstance(each := data.get(key), dict) else {} for key in ("tiles", "tileproperties")
        )
        if not properties and not isinstance(data.get("tiles"), dict):
            return data
        own = {key: tile for key, tile in tiles.items() if isinstance(tile, dict)}
        return data | {
            "tiles": [
                own.get(key, {}) | {"id": key, "properties": properties.get(key)} for key in own | properties
            ]
        }


class TiledTemplate(Part):
    """This is an object in a file of its own, on which a map's objects are based."""

    object: TiledObject
    tileset: Tileset | None = None


class TiledMap(Named):
    """This is a whole map."""

    width: _Natural = 0
    height: _Natural = 0
    tilewidth: _Pixels
    tileheight: _Pixels
    infinite: bool = False
    renderorder: Word = "right-down"
    backgroundcolor: _Colour = None
    tilesets: list[Tileset] = []
    layers: list[TiledLayer] = []
