"""The maps that an export is made from. Nothing for the players is made from anything but their copy."""

from dataclasses import replace
from typing import NamedTuple

from masume.core.formats.writers.options import Export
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


def _in_daylight(map_: Map) -> Map:
    return replace(map_, options=replace(map_.options, light="bright"))


def views_of(map_: Map, export: Export) -> Views:
    """A virtual tabletop shows its picture to everybody, so there even the GM's has no secret drawn in."""
    data = _players_copy(map_, export.fog) if export.for_players else map_
    if export.format.family == "tabletop" and not export.for_players:
        return Views(data, _players_copy(_in_daylight(map_), fog=False))
    return Views(data, data)
