"""Universal VTT: `.dd2vtt`, `.df2vtt` and `.uvtt`."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Annotated, Any

import shapely
from pydantic import Field

from masume.core.errors import Refusal
from masume.core.formats.masume_file import check_segments
from masume.core.formats.part import Length, Numeric, Part
from masume.core.formats.picture import read_base64
from masume.core.formats.reading import Loaded, validate
from masume.core.formats.weld import weld
from masume.core.i18n import _
from masume.core.model.features import Background, Light
from masume.core.model.grid import MAX_SIDE, Point, Spot, to_point
from masume.core.model.map import Map, fresh_ids
from masume.core.model.walls import Wall, WallKind


class _Place(Part):
    x: Annotated[float, Field(ge=-1e6, le=1e6), Numeric]
    y: Annotated[float, Field(ge=-1e6, le=1e6), Numeric]


class _Size(Part):
    x: Annotated[float, Field(gt=0, le=MAX_SIDE), Numeric]
    y: Annotated[float, Field(gt=0, le=MAX_SIDE), Numeric]


class _Resolution(Part):
    map_origin: _Place | None = None
    map_size: _Size


class _Portal(Part):
    bounds: tuple[_Place, _Place]
    closed: bool = True


class _Light(Part):
    position: _Place
    range: Length = 0
    color: str = "ffffffff"


class _File(Part):
    resolution: _Resolution
    line_of_sight: list[list[_Place]] = []
    objects_line_of_sight: list[list[_Place]] = []
    portals: list[_Portal] = []
    lights: list[_Light] = []
    image: str = ""
    software: str = ""

    def spot(self, place: _Place) -> Spot:
        origin = self.resolution.map_origin
        return (place.x - origin.x, place.y - origin.y) if origin else (place.x, place.y)


def recognises(data: dict[str, Any]) -> bool:
    return "resolution" in data or "line_of_sight" in data


def read(data: dict[str, Any], name: str) -> Loaded:
    check_segments(data.get("line_of_sight"), data.get("objects_line_of_sight"))
    file = validate(_File, data)
    size = (file.resolution.map_size.x, file.resolution.map_size.y)
    map_ = Map.blank(math.ceil(size[0]), math.ceil(size[1]), name)
    warnings: list[str] = []
    map_ = map_.put(*_walls(file, map_, warnings), *_lights(file, map_, warnings))
    # Doors and welds add segments, and a map that is over the limit could be saved but never opened.
    check_segments([list(wall.points) for wall in map_.walls.values()])
    if file.objects_line_of_sight:
        text = _("Outlines of objects became walls: {count}.")
        warnings.append(text.format(count=len(file.objects_line_of_sight)))
    try:
        picture = read_base64(file.image)
    except Refusal as refusal:
        cause = str(refusal) if file.image else _("The file holds no picture.")
        warnings.append(_("{cause} The map is drawn without one.").format(cause=cause))
    else:
        map_ = replace(map_, background=Background(picture.id, (0, 0), size)).put(picture)
    return Loaded(map_, tuple(warnings))


def _walls(file: _File, map_: Map, warnings: list[str]) -> Iterator[Wall]:
    # Arkenforge's unclosed portal is an open door; everyone else's is a window.
    unclosed: tuple[WallKind, bool] = (
        ("door", True) if "arkenforge" in file.software.lower() else ("window", False)
    )
    outlines = [line for line in file.line_of_sight + file.objects_line_of_sight if len(line) > 1]
    kinds: list[tuple[WallKind, bool]] = [("wall", False)] * len(outlines)
    kinds += [("door", False) if portal.closed else unclosed for portal in file.portals]
    lines = [[file.spot(place) for place in line] for line in (*outlines, *(p.bounds for p in file.portals))]
    frame, ids = shapely.box(0, 0, map_.width, map_.height), fresh_ids("w", {})
    portals: set[frozenset[Point]] = set()
    clipped = doubled = 0
    for line, (kind, is_open) in zip(weld(lines, set(range(len(outlines), len(lines)))), kinds, strict=True):
        pieces = [line]
        if not all(0 <= x <= map_.width and 0 <= y <= map_.height for x, y in line):
            clipped += 1
            inside = [p for p in shapely.get_parts(shapely.LineString(line).intersection(frame)) if p.length]
            merged = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(inside)))
            pieces = [list(piece.coords) for piece in merged]
        for piece in pieces:
            points = tuple(point for point, _same in groupby(map(to_point, piece)))
            if kind != "wall" and frozenset(points) in portals:
                doubled += 1
            elif len(points) > 1:
                portals |= {frozenset(points)} if kind != "wall" else set()
                yield Wall(next(ids), points, kind, is_open)
    if clipped:
        text = _("Walls and doors that leave the picture were cut at its edge or left out: {count}.")
        warnings.append(text.format(count=clipped))
    if doubled:
        warnings.append(_("Doors that were listed twice count once: {count}.").format(count=doubled))


def _lights(file: _File, map_: Map, warnings: list[str]) -> Iterator[Light]:
    ids, dropped = fresh_ids("l", {}), 0
    for light in file.lights:
        x, y = file.spot(light.position)
        reach = min(light.range, MAX_SIDE)
        if not (-reach <= x <= map_.width + reach and -reach <= y <= map_.height + reach):
            dropped += 1
            continue
        colour = re.fullmatch("#?(?:[0-9a-f]{2})?([0-9a-f]{6})", light.color.strip().lower())
        yield Light(next(ids), (x, y), light.range / 2, light.range, f"#{colour[1] if colour else 'ffffff'}")
    if dropped:
        warnings.append(
            _("Lights that do not reach the picture were left out: {count}.").format(count=dropped)
        )
