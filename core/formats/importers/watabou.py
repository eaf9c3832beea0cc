"""This module reads Watabou's One Page Dungeon, as JSON."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
import shapely
from pydantic import Field
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from masume.core.errors import Refusal
from masume.core.formats.importers.dungeon_builder import HEADINGS, DungeonBuilder, reverse
from masume.core.formats.limits import check_segment_count
from masume.core.formats.loaded import ImportChoices, LoadedMap, OfferedChoices
from masume.core.formats.parsing import TextOrNumber, validate
from masume.core.formats.part import Integer, Numeric, Part
from masume.core.i18n import _
from masume.core.model.grid import Rect, Spot, Square, square_at
from masume.core.model.layers import Surface
from masume.core.progress import steps

_OPEN, _DOOR, _ARCH, _ENTRANCE, _PORTCULLIS, _LOCKED, _SECRET, _BARRED, _EXIT, _STEPS = range(10)
_COLUMN_RADIUS = 0.14
_COLUMN_SIDES = 8
_WALL_THICKNESS = 0.35
"""A pillar is this much wider than the ring of wall that gives it its rule, and so covers it."""
_Real = Annotated[float, Field(ge=-1e6, le=1e6), Numeric]
_Side = Annotated[int, Field(ge=1, le=1_000_000), Numeric]


class _Cell(Part):
    x: Integer
    y: Integer


class _Place(Part):
    x: _Real
    y: _Real


class _Rect(_Cell):
    w: _Side
    h: _Side
    rotunda: bool = False


class _Door(_Cell):
    dir: _Cell
    type: Integer = _DOOR


class _Note(Part):
    text: str = ""
    ref: TextOrNumber = ""
    pos: _Place


class _File(Part):
    title: str = ""
    story: str = ""
    rects: list[_Rect] = Field(min_length=1)
    doors: list[_Door] = []
    notes: list[_Note] = []
    columns: list[_Place] = []
    water: list[_Cell] = []


def recognises(data: dict[str, Any]) -> bool:
    return "rects" in data


def read(data: dict[str, Any], name: str, choices: ImportChoices) -> LoadedMap:
    sides = {"rects": 4, "doors": 1, "columns": _COLUMN_SIDES}
    check_segment_count(
        sum(len(data[key]) * n for key, n in sides.items() if isinstance(data.get(key), list))
    )
    file = validate(_File, data)
    rooms = Rect.around(c for r in file.rects for c in ((r.x, r.y), (r.x + r.w - 1, r.y + r.h - 1)))
    frame = rooms.grown(1) if choices.margin else rooms
    dungeon = DungeonBuilder(frame.width, frame.height, scale := choices.squares_a_cell, file.title or name)

    def cell(each: _Cell) -> Square:
        return each.x - frame.x, each.y - frame.y

    def spot(x: float, y: float) -> Spot:
        return (x - frame.x) * scale, (y - frame.y) * scale

    shape = shapely.union_all(list(_shapes(file.rects))).simplify(0)
    shape = affinity.affine_transform(shape, (scale, 0, 0, scale, *spot(0, 0)))
    floor = np.zeros((dungeon.bounds.height, dungeon.bounds.width), bool)
    within_shape, covered = dungeon.cover(shape)
    floor[within_shape] = covered
    dungeon.dig(floor)
    for ring in shapely.get_rings(shapely.get_parts(shape)):
        dungeon.wall(ring.coords)
    for each in file.water:
        if frame.holds((each.x, each.y)):
            area = dungeon.area(cell(each)).slices
            dungeon.layers["surface"][area][floor[area]] = Surface.WATER_1
    for column in file.columns:
        round_ = shapely.Point(spot(column.x, column.y)).buffer(_COLUMN_RADIUS * scale, _COLUMN_SIDES // 4)
        dungeon.wall(round_.exterior.coords)
        if dungeon.bounds.holds(square_at(spot(column.x, column.y))):
            dungeon.ornament("pillar", spot(column.x, column.y), 2 * _COLUMN_RADIUS * scale + _WALL_THICKNESS)
    # The story stands just inside the entrance.
    within = ((d.x + d.dir.x - frame.x, d.y + d.dir.y - frame.y) for d in file.doors if d.type == _ENTRANCE)
    dungeon.note(next(within, (rooms.x - frame.x, rooms.y - frame.y)), file.story)
    for note in file.notes:
        dungeon.text(
            "note", spot(note.pos.x, note.pos.y), f"{note.ref}. {note.text}" if note.ref else note.text
        )
    for index, door in enumerate(file.doors):
        if (door.dir.x, door.dir.y) not in HEADINGS.values():
            raise Refusal(_("{place} must be one step along x or y.").format(place=f"doors[{index}].dir"))
        if not rooms.holds((door.x, door.y)):
            raise Refusal(_("{place} lies outside the dungeon.").format(place=f"doors[{index}]"))
        _put_door(dungeon, cell(door), door)
    return dungeon.finish("Watabou", exact=True)._replace(offered=OfferedChoices(cell=True))


def _shapes(rects: list[_Rect]) -> Iterator[BaseGeometry]:
    boxes = [shapely.box(r.x, r.y, r.x + r.w, r.y + r.h) for r in rects]
    index = shapely.STRtree(boxes)
    for rect, box in steps(list(zip(rects, boxes, strict=True))):
        if not rect.rotunda:
            yield box
            continue
        yield affinity.scale(box.centroid.buffer(0.5, 8), rect.w, rect.h)
        # A circle only touches its passages, so each is carried on to the middle.
        for other in index.query(box, "touches"):
            mouth = box.intersection(boxes[other])
            if mouth.length:
                x, y, right, bottom = mouth.bounds
                inner = (box.centroid.x, bottom) if x == right else (right, box.centroid.y)
                yield shapely.MultiPoint([(x, y), inner]).envelope


def _put_door(dungeon: DungeonBuilder, cell: Square, door: _Door) -> None:
    """`dir` leads away from the entrance, so a door faces those who come."""
    onward = (door.dir.x, door.dir.y)
    back, area = reverse(onward), dungeon.area(cell)
    if door.type == _ENTRANCE:
        dungeon.stairs("stairs-up", area, back)
    elif door.type == _EXIT:
        dungeon.stairs("stairs-down", area, onward)
    elif door.type == _STEPS:
        dungeon.stairs("stone-steps", area, back)
        dungeon.report.count(_("Steps between rooms are drawn, but change no height: {count}."))
    elif door.type == _PORTCULLIS:
        dungeon.portcullis(cell, back)
    elif door.type == _ARCH:
        dungeon.report.count(_("Archways became open passages: {count}."))
    elif door.type != _OPEN:
        dungeon.door(
            cell, back, "secret-door" if door.type == _SECRET else "door", door.type in (_LOCKED, _BARRED)
        )
        if door.type == _BARRED:
            dungeon.report.count(_("Barred doors became locked doors: {count}."), at=area[:2])
        elif door.type not in (_DOOR, _LOCKED, _SECRET):
            dungeon.report.count(_("Doors of an unknown type became ordinary doors: {count}."), at=area[:2])
