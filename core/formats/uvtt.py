"""Universal VTT: `.dd2vtt`, `.df2vtt` and `.uvtt`."""

import re
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from masume.core.editing.pictures import Oversized
from masume.core.errors import Refusal
from masume.core.formats.draft import Draft
from masume.core.formats.masume_file import check_segments
from masume.core.formats.part import Length, Numeric, Part
from masume.core.formats.picture import from_base64, sound_picture
from masume.core.formats.reading import Loaded, validate
from masume.core.i18n import _
from masume.core.model.grid import Spot


class _Place(Part):
    x: Annotated[float, Field(ge=-1e6, le=1e6), Numeric]
    y: Annotated[float, Field(ge=-1e6, le=1e6), Numeric]


class _Size(Part):
    x: Annotated[float, Field(ge=0.01, le=1e6), Numeric]
    y: Annotated[float, Field(ge=0.01, le=1e6), Numeric]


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
    shadows: bool = True
    intensity: Any = 1


class _Environment(Part):
    ambient_light: str = "ffffffff"


class _File(Part):
    resolution: _Resolution
    line_of_sight: list[list[_Place]] = []
    objects_line_of_sight: list[list[_Place]] = []
    portals: list[_Portal] = []
    lights: list[_Light] = []
    image: str = ""
    software: str = ""
    environment: _Environment = Field(default_factory=_Environment)

    def spot(self, place: _Place) -> Spot:
        origin = self.resolution.map_origin
        return (place.x - origin.x, place.y - origin.y) if origin else (place.x, place.y)


def recognises(data: dict[str, Any]) -> bool:
    return "resolution" in data or "line_of_sight" in data


def read(data: dict[str, Any], name: str) -> Loaded:
    check_segments(data.get("line_of_sight"), data.get("objects_line_of_sight"), _bounds(data.get("portals")))
    file = validate(_File, data)
    size = (file.resolution.map_size.x, file.resolution.map_size.y)
    draft = Draft(*size, name)
    for line in file.line_of_sight + file.objects_line_of_sight:
        draft.wall(map(file.spot, line))
    draft.account.count(_("Outlines of objects became walls: {count}."), len(file.objects_line_of_sight))
    # Arkenforge's unclosed portal is an open door; everyone else's is a window.
    opens = "arkenforge" in file.software.lower()
    for portal in file.portals:
        is_door = portal.closed or opens
        draft.wall(
            map(file.spot, portal.bounds), "door" if is_door else "window", opens and not portal.closed
        )
    _light(draft, file)
    try:
        draft.background(sound_picture(from_base64(file.image)), size)
    except Oversized:
        raise
    except Refusal as refusal:
        cause = str(refusal) if file.image else _("The file holds no picture.")
        draft.account.tell(_("{cause} The map is drawn without one.").format(cause=cause))
        draft.options = replace(draft.options, setting="dungeon")
    return draft.finish("Universal VTT")


def _bounds(portals: Any) -> list[Any]:
    return (
        [each.get("bounds") for each in portals if isinstance(each, dict)]
        if isinstance(portals, list)
        else []
    )


def _colour(text: str) -> str:
    found = re.fullmatch("#?(?:[0-9a-f]{2})?([0-9a-f]{6})", text.strip().lower())
    return f"#{found[1] if found else 'ffffff'}"


def _light(draft: Draft, file: _File) -> None:
    for light in file.lights:
        draft.light(file.spot(light.position), light.range / 2, light.range, _colour(light.color))
    shadowless = sum(not light.shadows for light in file.lights)
    draft.account.count(_("Lights that shone through walls are now stopped by them: {count}."), shadowless)
    graded = sum(light.intensity not in (1, "1") for light in file.lights)
    draft.account.count(_("Lights keep their range and colour, but not their intensity: {count}."), graded)
    draft.darken(1 - max(bytes.fromhex(_colour(file.environment.ambient_light)[1:])) / 255)
