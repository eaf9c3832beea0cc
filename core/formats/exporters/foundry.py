"""This module writes a Foundry VTT scene, as version 12 writes one.

Later versions bring it up to date as they import it.
"""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from masume.core.formats.exporters.outlines import Outlines, pieces_of
from masume.core.formats.exporters.text import SOFTWARE, brief, json_bytes, one_line, plain
from masume.core.model.features import Feature
from masume.core.model.grid import FEET_PER_SQUARE, UNIT, Point
from masume.core.model.map import Map, in_order
from masume.core.model.names import name_of
from masume.core.model.tokens import Token
from masume.core.model.walls import Wall
from masume.core.rules.loading import rules_of

_SMALLEST_GRID = 50
_NONE, _LIMITED, _NORMAL = 0, 10, 20
_SHUT, _OPEN, _LOCKED = 0, 1, 2
_DOORS = {"door": 1, "secret-door": 2, "window": 1}
_DISPOSITIONS = {"enemy": -1, "neutral": 0, "party": 1}
_DARKNESS = {"bright": 0, "dim": 0.5, "dark": 1}
_DIM_OR_DARK = {"min": 0.25, "max": 1}
_MOVE_AND_SIGHT = {"curtain": (_NONE, _NORMAL), "terrain": (_NORMAL, _LIMITED), "low": (_NORMAL, _NONE)}
_LOW_WALL_SQUARES = 0.6
_UNITS = {"feet": "ft", "metres": "m", "squares": "sq"}
_ON_HOVER = 30
_SENSES_IN_THE_DARK = ("darkvision", "blindsight", "truesight")
_OLDEST_VERSION = "12.325"
"""Foundry refuses a file of a newer version than its own. Version 12's scenes last changed in this one."""
_AUTHOR = "MasumeExport0000"
"""A drawing must have the id of a user, who need not exist in the world."""


def write(map_: Map, outlines: Outlines, name: str, picture: str, pixels: int, tokens: bool) -> bytes:
    """Returns the scene's JSON.

    `picture` is a file's name. Foundry stretches it over the scene, so the grid may be finer than it.
    """
    size, rules = max(pixels, _SMALLEST_GRID), rules_of(map_)
    per_square, light = rules.per_square, map_.options.light
    lights = [
        {
            "x": round(each.at[0] * size),
            "y": round(each.at[1] * size),
            "walls": True,
            "hidden": not each.on,
            "config": _glow(each.bright * per_square, each.dim * per_square, each.colour)
            | ({"darkness": _DIM_OR_DARK} if each.only_in_dark else {}),
        }
        for each in in_order(map_.lights)
    ]
    return json_bytes(
        {
            "flags": {"masume": {"software": SOFTWARE}},
            "name": one_line(name) or SOFTWARE,
            "width": map_.width * size,
            "height": map_.height * size,
            "padding": 0,
            "background": {"src": quote(plain(picture)), "offsetX": 0, "offsetY": 0},
            "grid": {"type": 1, "size": size, "distance": per_square, "units": _UNITS[rules.unit]},
            "tokenVision": True,
            "fog": {"exploration": True},
            "environment": {
                "darknessLevel": _DARKNESS[light],
                "globalLight": {"enabled": light != "dark", "bright": light == "bright"},
            },
            "walls": list(_walls(outlines, size, per_square)),
            "lights": lights,
            "tokens": [_token(token, size, per_square) for token in in_order(map_.tokens) if tokens],
            "drawings": [_drawing(each, size) for each in in_order(map_.features) if each.gm_only],
            "notes": [],
            "tiles": [],
            "sounds": [],
            "regions": [],
            "templates": [],
            "_stats": {"coreVersion": _OLDEST_VERSION},
        }
    )


def _walls(outlines: Outlines, size: int, per_square: float) -> Iterator[dict[str, Any]]:
    def wall(a: Point, b: Point, move: int, sight: int, door: int = 0, state: int = 0) -> dict[str, Any]:
        ends = [round(units * size / UNIT) for units in (*a, *b)]
        senses = {"sight": sight, "light": sight, "sound": move}
        return {"c": ends, "move": move, **senses, "dir": 0, "door": door, "ds": state}

    walls = [wall(a, b, _NORMAL, _NORMAL) for a, b in pieces_of(outlines.walls)]
    # Limited sight goes into a thicket and out of it, but not through.
    walls += [wall(a, b, _NONE, _LIMITED) for a, b in pieces_of(outlines.cover)]
    for a, b, partial in outlines.partial:
        walls.append(wall(a, b, *_MOVE_AND_SIGHT[partial.kind]))
        if partial.kind == "low":
            # The Wall Height module reads this.
            top = brief(round(_LOW_WALL_SQUARES * per_square, 3))
            walls[-1]["flags"] = {"wall-height": {"bottom": 0, "top": top}}
    for a, b, opening in outlines.openings:
        sight = _NONE if opening.kind == "window" else _NORMAL
        state = _door_state(opening)
        walls.append(wall(a, b, _NORMAL, sight, _DOORS[opening.kind], state))
    return (each for each in walls if each["c"][:2] != each["c"][2:])


def _door_state(door: Wall) -> int:
    if door.open:
        return _OPEN
    return _LOCKED if door.locked else _SHUT


def _glow(bright: float, dim: float, colour: str) -> dict[str, Any]:
    tint = None if colour.lower() == "#ffffff" else colour.lower()
    return {"bright": brief(round(bright, 3)), "dim": brief(round(dim, 3)), "color": tint}


def _token(token: Token, size: int, per_square: float) -> dict[str, Any]:
    per_foot = per_square / FEET_PER_SQUARE
    made = {
        "name": one_line(token.label),
        "displayName": _ON_HOVER if token.side == "party" else _NONE,
        "x": token.at[0] * size,
        "y": token.at[1] * size,
        "width": token.span,
        "height": token.span,
        "elevation": brief(token.elevation * per_square / 2),
        "rotation": 0 if token.facing is None else (token.facing + 180) % 360,
        "hidden": token.hidden,
        "disposition": _DISPOSITIONS[token.side],
        "texture": {"src": "icons/svg/mystery-man.svg"},
        "sight": _sight(token, per_foot),
    }
    if glow := token.light:
        made["light"] = _glow(glow.bright_ft * per_foot, glow.dim_ft * per_foot, glow.colour)
    return made


def _sight(token: Token, per_foot: float) -> dict[str, Any]:
    """Foundry's `range` is how far a token sees with no light."""
    feet = max(token.senses_ft.get(sense, 0) for sense in _SENSES_IN_THE_DARK)
    return {
        "enabled": token.side == "party",
        "range": brief(round(feet * per_foot, 3)),
        "visionMode": "darkvision" if feet else "basic",
        # A vision mode's own colouring is copied in only when it is picked in Foundry's dialog.
        "saturation": -1 if feet else 0,
    }


def _drawing(feature: Feature, size: int) -> dict[str, Any]:
    """Writes a secret feature as text that only the GM sees. A map note would need a journal."""
    text = plain(feature.text).strip()
    named = name_of("prop", feature.prop) if feature.prop else name_of("feature", feature.kind)
    width, height = (3, 1) if feature.kind == "note" else feature.size
    return {
        "author": _AUTHOR,
        "x": round((feature.at[0] + (feature.size[0] - width) / 2) * size),
        "y": feature.at[1] * size,
        "shape": {"type": "r", "width": width * size, "height": height * size},
        "text": text or named,
        "fontSize": size // 5,
        "strokeWidth": 2 if feature.prop else 0,
        "hidden": True,
    }
