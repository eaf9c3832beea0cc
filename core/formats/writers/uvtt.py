"""Universal VTT 0.3, in the shape that the most importers take: origin 0, whole sizes, every key present."""

import base64
import math
from typing import Any

from masume.core.formats.writers.outlines import Outlines
from masume.core.formats.writers.text import brief, json_bytes
from masume.core.model.features import Light
from masume.core.model.grid import Spot, to_spot
from masume.core.model.map import Map, in_order
from masume.core.model.walls import Segment

_AMBIENT = {"bright": "ffffffff", "dim": "ff808080", "dark": "ff000000"}


def write(map_: Map, outlines: Outlines, picture: bytes, pixels: int) -> bytes:
    return json_bytes(
        {
            "format": 0.3,
            "resolution": {
                "map_origin": _place((0, 0)),
                "map_size": _place((map_.width, map_.height)),
                "pixels_per_grid": pixels,
            },
            "line_of_sight": [[_place(to_spot(point)) for point in line] for line in outlines.walls],
            "objects_line_of_sight": [[_place(to_spot(point)) for point in line] for line in outlines.cover],
            "portals": [_portal(segment) for segment in outlines.openings],
            "environment": {"baked_lighting": False, "ambient_light": _AMBIENT[map_.options.light]},
            "lights": [_light(light) for light in in_order(map_.lights) if light.on],
            "image": base64.b64encode(picture).decode("ascii"),
        }
    )


def _place(spot: Spot) -> dict[str, float]:
    return {"x": brief(spot[0]), "y": brief(spot[1])}


def _portal(segment: Segment) -> dict[str, Any]:
    """The format knows only whether a portal stops sight."""
    (ax, ay), (bx, by) = a, b = to_spot(segment.a), to_spot(segment.b)
    return {
        "position": _place(((ax + bx) / 2, (ay + by) / 2)),
        "bounds": [_place(a), _place(b)],
        "rotation": round(math.atan2(by - ay, bx - ax), 6),
        "closed": segment.wall.stops_sight,
        "freestanding": False,
    }


def _light(light: Light) -> dict[str, Any]:
    return {
        "position": _place(light.at),
        "range": brief(max(light.bright, light.dim)),
        "intensity": 1,
        "color": f"ff{light.colour[1:].lower()}",
        "shadows": True,
    }
