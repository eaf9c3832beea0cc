"""This module writes a Udonarium zip: a table with its picture and raised ground, and characters."""

import hashlib
import io
import zipfile
from collections.abc import Mapping
from typing import NamedTuple
from xml.sax.saxutils import escape

import numpy as np

from masume.core.errors import Refusal
from masume.core.formats.exporters.characters import character_of
from masume.core.formats.exporters.cliff_texture import cliff_texture
from masume.core.formats.exporters.options import Export
from masume.core.formats.exporters.text import SOFTWARE, brief, one_line, plain
from masume.core.i18n import _
from masume.core.model.grid import Rect, Square
from masume.core.model.layers import Obstacle
from masume.core.model.map import Map, in_order
from masume.core.model.names import signed
from masume.core.model.tokens import Token
from masume.core.rules.loading import rules_of

MOST_BOXES = 300
"""Each is a piece that the browser draws in three dimensions."""
USUAL_SIDE = 100
"""This is the most that Udonarium's own table settings offer."""
_LONGEST_SIDE = 320
"""Its grid is one canvas, which browsers limit to about 16,000 pixels a side."""
_CELL = 50
_LEVELS_A_CELL = 2
_DICE_BOTS = {"dnd5e": "DungeonsAndDragons5", "arianrhod": "Arianrhod"}
"""Any other game gets BCDice's plain dice."""


class Box(NamedTuple):
    """This is a rectangle of raised ground, all at one level."""

    area: Rect
    level: int


class UdonariumPictures(NamedTuple):
    """The table and the boxes' tops are JPEG, and the faces PNG."""

    table: bytes
    tops: Mapping[Box, bytes]
    faces: Mapping[str, bytes]
    """These are keyed by token id."""


def check_table(map_: Map) -> None:
    if max(map_.width, map_.height) > _LONGEST_SIDE:
        text = _("The map is too big for Udonarium: a table may be {most} squares a side.")
        raise Refusal(text.format(most=_LONGEST_SIDE))


def boxes_of(map_: Map) -> list[Box] | None:
    """Returns the ground above level 0 as rectangles; None if it would take too many."""
    left = np.where(map_.terrain.obstacle == Obstacle.IMPASSABLE, 0, map_.terrain.height.clip(0))
    boxes: list[Box] = []
    while left.any():
        if len(boxes) == MOST_BOXES:
            return None
        y, x = divmod(int((left > 0).argmax()), map_.width)
        level = int(left[y, x])
        width = int(np.append(left[y, x:] == level, False).argmin())
        height = int(np.append((left[y:, x : x + width] == level).all(axis=1), False).argmin())
        boxes.append(Box(Rect(x, y, width, height), level))
        left[boxes[-1].area.slices] = 0
    return boxes


def write(map_: Map, export: Export, name: str, pictures: UdonariumPictures) -> bytes:
    """Returns the zip.

    Loading a `room` clears the one that is open, so unless that is asked for, each thing stands alone.
    """
    members: dict[str, bytes] = {}

    def kept(picture: bytes, suffix: str) -> str:
        digest = hashlib.sha256(picture).hexdigest()
        members[digest + suffix] = picture
        return digest

    settings = {
        "name": one_line(name),
        "width": map_.width,
        "height": map_.height,
        "gridSize": _CELL,
        "imageIdentifier": kept(pictures.table, ".jpg"),
        "backgroundImageIdentifier": "imageIdentifier",
        "backgroundFilterType": "",
        "selected": "true",
        "gridType": 0,
        "gridColor": "#000000e6",
    }
    side = kept(cliff_texture(), ".jpg") if pictures.tops else ""
    boxes = [_terrain(box, kept(top, ".jpg"), side) for box, top in pictures.tops.items()]
    table = _element("game-table", settings, *boxes)
    characters = [
        _character(map_, token, export, kept(pictures.faces[token.id], ".png"), pictures)
        for token in in_order(map_.tokens)
        if export.tokens
    ]
    documents = {"data.xml": _element("room", {}, table, *characters) if export.room else table}
    if not export.room:
        documents |= {f"character-{number}.xml": text for number, text in enumerate(characters, 1)}
    members |= {
        key: f'<?xml version="1.0" encoding="UTF-8"?>\n{xml}\n'.encode() for key, xml in documents.items()
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.comment = SOFTWARE.encode()
        for key, data in members.items():
            archive.writestr(zipfile.ZipInfo(key), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _escaped(value: object) -> str:
    """Escapes only the five named entities, which are all that Udonarium's own decoder knows."""
    return escape(plain(str(value)), {'"': "&quot;", "'": "&apos;"})


def _element(tag: str, attributes: Mapping[str, object], *inner: str) -> str:
    written = "".join(f' {key}="{_escaped(value)}"' for key, value in attributes.items())
    return f"<{tag}{written}>{''.join(inner)}</{tag}>"


def _value(name: str, value: object, **attributes: object) -> str:
    return _element("data", attributes | {"name": name}, _escaped(value))


def _group(name: str, *inner: str) -> str:
    return _element("data", {"name": name}, *inner)


def _place(at: Square, level: int) -> dict[str, object]:
    x, y, z = at[0] * _CELL, at[1] * _CELL, level * _CELL // _LEVELS_A_CELL
    return {"location.name": "table", "location.x": x, "location.y": y, "posZ": z, "rotate": 0}


def _terrain(box: Box, top: str, side: str) -> str:
    faces = {"imageIdentifier": "", "wall": side, "floor": top}
    common = {
        "name": _("Level {level}").format(level=signed(box.level)),
        "width": box.area.width,
        "height": brief(box.level / _LEVELS_A_CELL),
        "depth": box.area.height,
    }
    data = _group(
        "terrain",
        _group("image", *(_value(name, picture, type="image") for name, picture in faces.items())),
        _group("common", *(_value(name, value) for name, value in common.items())),
        _group("detail"),
    )
    return _element("terrain", {"isLocked": "true", "mode": 3} | _place(box.area[:2], 0), data)


def _character(map_: Map, token: Token, export: Export, face: str, pictures: UdonariumPictures) -> str:
    sheet = character_of(map_, token, export.for_players)
    groups = {
        _("Resources"): [
            _value(resource.label, resource.most, type="numberResource", currentValue=resource.value)
            for resource in sheet.resources
        ],
        _("Figures"): [_value(label, value) for label, value in sheet.stats],
        _("Notes"): [_value(_("Notes"), sheet.memo, type="note")] if sheet.memo else [],
    }
    data = _group(
        "character",
        _group("image", _value("imageIdentifier", face, type="image")),
        _group("common", _value("name", sheet.name), _value("size", token.span)),
        _group("detail", *(_group(title, *values) for title, values in groups.items() if values)),
    )
    bot = {"dicebot": _DICE_BOTS.get(rules_of(map_).dice, "DiceBot")}
    palette = _element("chat-palette", bot, _escaped("\n".join(sheet.commands)))
    ground = max((box.level for box in pictures.tops if box.area.overlaps(token.footprint)), default=0)
    place = _place(token.at, max(0, ground + token.elevation))
    return _element("character", place | {"roll": 0}, data, palette)
