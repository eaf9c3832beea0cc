"""This module reads Universal VTT: `.dd2vtt`, `.df2vtt` and `.uvtt`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from masume.core.editing.pictures import Oversized
from masume.core.errors import Refusal
from masume.core.formats.importers.map_builder import ImportedMapBuilder
from masume.core.formats.limits import check_segments
from masume.core.formats.loaded import LoadedMap
from masume.core.formats.parsing import TextOrNumber, validate
from masume.core.formats.part import Distance, LongList, Numeric, Part
from masume.core.formats.picture import from_base64, sound_picture
from masume.core.i18n import _
from masume.core.model.features import Picture
from masume.core.model.grid import Spot
from masume.core.progress import steps

_FAR = 1e6


class _Place(Part):
    x: Annotated[float, Field(ge=-_FAR, le=_FAR), Numeric]
    y: Annotated[float, Field(ge=-_FAR, le=_FAR), Numeric]

    @property
    def spot(self) -> Spot:
        return self.x, self.y


class _Size(Part):
    x: Annotated[float, Field(ge=0.01, le=1e6), Numeric]
    y: Annotated[float, Field(ge=0.01, le=1e6), Numeric]


class _Resolution(Part):
    map_origin: _Place | None = None
    map_size: _Size | None = None
    pixels_per_grid: Annotated[float, Field(ge=0, le=1e6), Numeric] = 0


def _unwrapped(value: Any) -> Any:
    """A converter for Dungeon Scrawl writes `[true]`."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


_Flag = Annotated[bool, BeforeValidator(_unwrapped)]


class _Portal(Part):
    bounds: tuple[_Place, _Place]
    closed: _Flag = True
    masume_open: bool = False


class _Light(Part):
    position: _Place
    range: Distance = 0
    color: str = "ffffffff"
    shadows: _Flag = True
    intensity: TextOrNumber = "1"


class _Environment(Part):
    ambient_light: str = "ffffffff"
    baked_lighting: _Flag = False


class _File(Part):
    resolution: _Resolution
    line_of_sight: LongList[list[_Place]] = []
    objects_line_of_sight: LongList[list[_Place]] = []
    portals: LongList[_Portal] = []
    lights: list[_Light] = []
    image: str = ""
    software: str = ""
    creator: str = ""
    environment: _Environment = Field(default_factory=_Environment)

    def spots(self, line: Iterable[Spot]) -> list[Spot]:
        left, top = self.resolution.map_origin.spot if self.resolution.map_origin else (0, 0)
        return [(x - left, y - top) for x, y in line]


def recognises(data: dict[str, Any]) -> bool:
    return "resolution" in data or "line_of_sight" in data


def read(data: dict[str, Any], name: str) -> LoadedMap:
    check_segments(data.get("line_of_sight"), data.get("objects_line_of_sight"), _bounds(data.get("portals")))
    file = validate(_File, data)
    picture, cause = _picture(file.image)
    size = _size(file.resolution, picture)
    builder = ImportedMapBuilder(*size, name)
    for line in steps(file.line_of_sight + file.objects_line_of_sight):
        builder.wall(file.spots(place.spot for place in line))
    builder.report.count(_("Outlines of objects became walls: {count}."), len(file.objects_line_of_sight))
    _put_portals(builder, file)
    _light(builder, file)
    if picture:
        builder.picture_over(picture, size)
    else:
        builder.report.add(_("{cause} The map is drawn without one.").format(cause=cause))
        builder.options = replace(builder.options, setting="dungeon")
    if any(abs(at - round(at)) > 0.01 for at in file.spots([(0, 0)])[0]):
        builder.report.add(_("The picture was cropped within a square, so its own grid lies off ours."))
    return builder.finish("Universal VTT")


def _picture(encoded: str) -> tuple[Picture | None, str]:
    """Returns the picture, or else why there is none."""
    try:
        return sound_picture(from_base64(encoded)), ""
    except Oversized:
        raise
    except Refusal as refusal:
        return None, str(refusal) if encoded else _("The file holds no picture.")


def _size(resolution: _Resolution, picture: Picture | None) -> tuple[float, float]:
    stated, pitch = resolution.map_size, resolution.pixels_per_grid
    if picture and pitch >= 1:
        width, height = (side / pitch for side in picture.pixels)
        # A size may have been rounded up, and stretching the picture would move it off its walls.
        if not stated or (0 <= stated.x - width < 1 and 0 <= stated.y - height < 1):
            return width, height
    if not stated:
        raise Refusal(_("{place} is missing.").format(place="resolution.map_size"))
    return stated.x, stated.y


def _put_portals(builder: ImportedMapBuilder, file: _File) -> None:
    """Arkenforge's unclosed portal is an open door; everyone else's is a window."""
    opens = bool(re.search("arkenforge|master.?s toolkit", f"{file.software} {file.creator}".lower()))
    for portal in file.portals:
        ends = file.spots(place.spot for place in portal.bounds)
        is_open = portal.masume_open or (opens and not portal.closed)
        builder.wall(ends, "door" if portal.closed or opens else "window", is_open)
    text = _("The file does not tell a window from an open door. These became windows: {count}.")
    builder.report.count(text, 0 if opens else sum(not portal.closed for portal in file.portals))


def _bounds(portals: Any) -> list[Any]:
    return (
        [each.get("bounds") for each in portals if isinstance(each, dict)]
        if isinstance(portals, list)
        else []
    )


def _colour(text: str) -> str:
    found = re.fullmatch("#?(?:[0-9a-f]{2})?([0-9a-f]{6})", text.strip().lower())
    return f"#{found[1] if found else 'ffffff'}"


def _light(builder: ImportedMapBuilder, file: _File) -> None:
    for light in file.lights:
        builder.light(
            file.spots([light.position.spot])[0], light.range / 2, light.range, _colour(light.color)
        )
    shadowless = sum(not light.shadows for light in file.lights)
    builder.report.count(_("Lights that shone through walls are now stopped by them: {count}."), shadowless)
    graded = sum(light.intensity not in ("1", "1.0") for light in file.lights)
    builder.report.count(_("Lights keep their range and colour, but not their intensity: {count}."), graded)
    builder.darken(1 - max(bytes.fromhex(_colour(file.environment.ambient_light)[1:])) / 255)
    if file.environment.baked_lighting and file.lights and builder.options.light != "bright":
        builder.report.add(_("The picture has its lights painted in, so putting one out leaves its glow."))
