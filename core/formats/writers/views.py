"""The maps that an export is made from. The players' are made from their copy."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from masume.core.formats.writers.options import Export
from masume.core.model.features import Light
from masume.core.model.fog import Fog
from masume.core.model.grid import Rect, square_at
from masume.core.model.map import Map
from masume.core.rules.players import PlayersCopy
from masume.core.rules.referee import Referee


class Views(NamedTuple):
    data: Map
    """Gives the walls, the tokens and the text."""
    pictured: Map
    """Gives the picture."""


def _players_copy(map_: Map, fog: bool) -> Map:
    if not fog:
        map_ = replace(map_, options=replace(map_.options, fog="off"))
    return PlayersCopy().of(Referee(map_))


def _evenly_lit(copy: Map) -> Map:
    """All that the players know, as if it were in view by day."""
    if not (fog := copy.fog) or (fog.edges is None and fog.known.all()):
        return replace(copy, fog=None)
    return replace(copy, fog=Fog(fog.known, edges=fog.edges))


def _lights_found(map_: Map, copy: Map) -> Iterator[Light]:
    """The copy holds only what light falls in view. Another program needs the lights that the party found."""
    shining = sorted(
        (each.at, each.bright, each.dim, each.colour) for each in map_.lights.values() if each.on
    )
    for number, (at, bright, dim, colour) in enumerate(shining):
        x, y = Rect(*square_at(at), 1, 1).kept_within(map_.bounds)
        if not copy.fog or copy.fog.known[y, x]:
            yield Light(f"l{number}", at, bright, dim, colour)


def views_of(map_: Map, export: Export) -> Views:
    """A virtual tabletop shows its picture to everybody, so there even the GM's has no secret drawn in."""
    family = export.format.family
    if not export.for_players:
        return Views(map_, _evenly_lit(_players_copy(map_, fog=False)) if family == "tabletop" else map_)
    copy = _players_copy(map_, export.fog)
    if not (export.fog and export.darkness and "darkness" in export.format.takes):
        copy = _evenly_lit(copy)
    return Views(copy.put(*_lights_found(map_, copy)) if family == "tabletop" else copy, copy)
