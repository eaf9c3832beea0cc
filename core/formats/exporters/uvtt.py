"""This module writes Universal VTT 0.3, in the shape that the most importers take: origin 0, whole sizes,
every key present.
"""

import base64
import math
from typing import Any

from masume.core.formats.exporters.outlines import Outlines
from masume.core.formats.exporters.text import SOFTWARE, brief, json_bytes
from masume.core.model.features import Light
from masume.core.model.grid import Spot, to_spot
from masume.core.model.map import Map, in_order
from masume.core.model.walls import Segment

_AMBIENT = {"bright": "ffffffff", "dim": "ff808080", "dark": "ff000000"}


def write(map_: Map, outlines: Outlines, picture: bytes, pixels: int) -> bytes:
    """Returns the file.

    A curtain becomes a shut door. A low wall has no counterpart. Full cover and terrain walls go with the
    walls, since some importers never read `objects_line_of_sight`.
    """
    curtains = [segment for segment in outlines.partial if segment.wall.kind == "curtain"]
    terrain_walls = [[a, b] for a, b, wall in outlines.partial if wall.kind == "terrain"]
    lines = [*outlines.walls, *outlines.cover, *terrain_walls]
    return json_bytes(
        {
            "format": 0.3,
            "software": SOFTWARE,
            "resolution": {
                "map_origin": _place((0, 0)),
                "map_size": _place((map_.width, map_.height)),
                "pixels_per_grid": pixels,
            },
            "line_of_sight": [[_place(to_spot(point)) for point in line] for line in lines],
            "objects_line_of_sight": [],
            "portals": [_portal(segment) for segment in (*outlines.openings, *curtains)],
            "environment": {"baked_lighting": False, "ambient_light": _AMBIENT[map_.options.light]},
            "lights": [_light(light) for light in in_order(map_.lights) if is_written(map_, light)],
            "image": base64.b64encode(picture).decode("ascii"),
        }
    )


def is_written(map_: Map, light: Light) -> bool:
    """Tells whether a light shines now. The format's lights are always on, so it gets only those."""
    return light.on and not (light.only_in_dark and map_.options.light == "bright")


def _place(spot: Spot) -> dict[str, float]:
    return {"x": brief(spot[0]), "y": brief(spot[1])}


def _portal(segment: Segment) -> dict[str, Any]:
    """Importers take a portal that is not closed for a window, so an open door has a key of our own."""
    is_open_door = segment.wall.open and segment.wall.kind in ("door", "secret-door")
    (ax, ay), (bx, by) = a, b = to_spot(segment.a), to_spot(segment.b)
    return {
        "position": _place(((ax + bx) / 2, (ay + by) / 2)),
        "bounds": [_place(a), _place(b)],
        "rotation": round(math.atan2(by - ay, bx - ax), 6),
        "closed": segment.wall.stops_sight or is_open_door,
        "freestanding": False,
    } | ({"masume_open": True} if is_open_door else {})


def _light(light: Light) -> dict[str, Any]:
    return {
        "position": _place(light.at),
        "range": brief(max(light.bright, light.dim)),
        "intensity": 1,
        "color": f"ff{light.colour[1:].lower()}",
        "shadows": True,
    }
