"""This module tells the GM what to do with an export, and what the export could not carry."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from masume.core.formats.exporters.characters import CELLS_A_SQUARE
from masume.core.formats.exporters.options import Export
from masume.core.formats.exporters.pictures import SMALLEST_LETTERED, profile_of
from masume.core.formats.exporters.udonarium import MOST_BOXES, USUAL_SIDE, boxes_of
from masume.core.formats.exporters.uvtt import is_written
from masume.core.formats.exporters.views import Views, Withheld
from masume.core.i18n import N_, _
from masume.core.model.layers import Obstacle
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.model.walls import WallKind

_Counted = tuple[str, int]
"""This is a line, which is told if its count is not 0."""
_CCFOLIA_FIELD = 1000


class ExportReport(NamedTuple):
    """This tells the GM what to do with an export, and what it left out or changed."""

    instructions: tuple[str, ...] = ()
    losses: tuple[str, ...] = ()


def report_on(views: Views, export: Export, pixels: int) -> ExportReport:
    """Returns the report on an export. It is for the GM, and is no part of what is exported."""
    map_, floors = views.data, [floor.data for floor in views.floors()]
    counts: Counter[str] = Counter()
    on_floors = [line for floor in floors for line in _losses(floor, export)]
    for text, count in (*_withheld(views.withheld, export), *on_floors, *_between_floors(views, export)):
        counts[text] += int(count)
    losses = (_(text).format(count=count, most=MOST_BOXES) for text, count in counts.items() if count)
    instructions = [_INSTRUCTIONS.get("udonarium-room" if export.room else export.target, "")]
    if export.format.family == "paper" and export.scale != "fit":
        instructions = [N_("Print at 100% or “actual size”, never “fit to page”.")]
        if any(_secrets(floor, export) for floor in floors):
            instructions.insert(
                0, N_("These sheets show your secrets. For the table, choose the players' view.")
            )
    elif len(floors) > 1 and not export.holds_all_floors:
        instructions.insert(0, N_("Each floor is a file of its own, named after it."))
    slots = {
        "width": map_.width,
        "height": map_.height,
        "cells": CELLS_A_SQUARE,
        "cells_across": map_.width * CELLS_A_SQUARE,
        "cells_down": map_.height * CELLS_A_SQUARE,
    }
    smaller = []
    labels = sum(feature.kind == "label" for floor in floors for feature in floor.features.values())
    if labels and pixels < SMALLEST_LETTERED and export.format.family != "paper" and export.target != "svg":
        smaller.append(_("Labels, for which the squares are too small: {count}.").format(count=labels))
    if profile_of(export).most_bytes and pixels < (usual := profile_of(export).pixels):
        text = _("To fit the program's limits, a square has {pixels} pixels and not the usual {usual}.")
        smaller.append(text.format(pixels=pixels, usual=usual))
    return ExportReport(tuple(_(text).format(**slots) for text in instructions if text), (*smaller, *losses))


_INSTRUCTIONS = {
    "roll20": N_(
        "In Roll20, make the page {width} units wide and {height} high. Put the picture on the map layer, "
        "and set its dimensions to {width} × {height} units."
    ),
    "owlbear": N_("In Owlbear Rodeo, add the picture as a map, with {width} columns and {height} rows."),
    "ccfolia": N_(
        "In CCFOLIA, make the picture the foreground, with a width of {cells_across} and a height of "
        "{cells_down}. A square is then {cells} cells: use {cells} as the size of the grid and of a piece."
    ),
    "foundry": N_(
        "In Foundry, create a scene, right-click it, and choose Import Data. Then upload the picture as "
        "the scene's background. It needs version 12 or later."
    ),
    "udonarium": N_("Drop the zip on Udonarium. It adds a table; characters land at the pointer."),
    "udonarium-room": N_("Drop the zip on Udonarium. It replaces every table and piece in the room."),
    "ccfolia-characters": N_("Click CCFOLIA's board and paste. It takes one character at a time."),
}


def _withheld(withheld: Withheld, export: Export) -> Iterator[_Counted]:
    yield N_("The other floors: {count}."), withheld.other_floors
    if export.fog:
        yield N_("Floors that the party has not seen: {count}."), withheld.unseen_floors
    else:
        text = N_("Floors that the party has not seen: {count}. To export one, choose it as the floor.")
        yield text, withheld.unseen_floors
    yield N_("Floors that only a secret way leads to: {count}."), withheld.secret_floors
    if export.format.family != "characters":
        text = N_(
            "Rooms that only a secret door reaches (squares: {count}). "
            "To include one, open its door or put a party token in it."
        )
        yield text, withheld.secret_squares
    if export.tokens:
        yield N_("Creatures that the party does not see now: {count}."), withheld.unseen_tokens
        yield N_("Hidden tokens, which the players would find there: {count}."), withheld.hidden_tokens
    yield N_("Secret doors become wall: {count}."), withheld.secret_doors


def _between_floors(views: Views, export: Export) -> Iterator[_Counted]:
    if export.format.family in ("preset", "tabletop"):
        text = N_("Stairs and openings are only drawn: nothing moves or sees between floors.")
        yield text, bool(views.data.floors)


def _exported_tokens(map_: Map, export: Export) -> list[Token]:
    return list(map_.tokens.values()) if export.tokens else []


def _walls_of_kind(map_: Map, kind: WallKind) -> int:
    return sum(wall.kind == kind for wall in map_.walls.values())


def _losses(map_: Map, export: Export) -> Iterator[_Counted]:
    family, features = export.format.family, map_.features.values()
    notes = sum(feature.kind == "note" for feature in features)
    tokens = len(_exported_tokens(map_, export))
    if family == "picture":
        if export.target != "svg":
            yield N_("GM notes are marked without their text, which a PDF lists: {count}."), notes
    elif family == "paper":
        if not export.notes:
            yield N_("GM notes are marked without their text: {count}."), notes
    elif family == "preset":
        yield N_("Walls, doors and lights are only drawn: they block and light nothing."), _is_built(map_)
        secrets = _secrets(map_, export)
        yield N_("The picture gives away secrets, which the players' view leaves out: {count}."), secrets
        yield N_("Tokens are part of the picture, and cannot be moved: {count}."), tokens
        too_long = export.target == "ccfolia" and max(map_.bounds[2:]) * CELLS_A_SQUARE > _CCFOLIA_FIELD
        yield N_("The map is larger than CCFOLIA's field of 1000 cells."), too_long
    elif family == "characters":
        yield N_("Pictures and places: CCFOLIA takes neither from the clipboard."), len(map_.tokens)
        yield from _sheets(map_, export)
    else:
        yield from {"uvtt": _uvtt, "foundry": _foundry, "udonarium": _udonarium}[export.target](map_, export)
        yield from _play(map_)


def _secrets(map_: Map, export: Export) -> int:
    """Counts the secrets that a picture of the map would show."""
    return (
        sum(feature.gm_only for feature in map_.features.values())
        + sum(token.hidden for token in _exported_tokens(map_, export))
        + _walls_of_kind(map_, "secret-door")
    )


def _is_built(map_: Map) -> bool:
    return bool(map_.walls or map_.lights)


def _play(map_: Map) -> Iterator[_Counted]:
    terrain = map_.terrain
    obstacles = terrain.obstacle[terrain.obstacle != Obstacle.IMPASSABLE]
    varied = any(grid.any() for grid in (terrain.surface, obstacles, terrain.ceiling, terrain.height))
    yield N_("What the ground does to movement and cover."), varied
    yield N_("High ground does not block sight."), map_.options.height_sight and bool(terrain.height.any())
    yield N_("The order of turns, and areas of effect."), bool(map_.fight or map_.areas)
    yield N_("What the party has explored."), map_.options.fog != "off"
    yield N_("Links to other places: {count}."), sum(bool(f.link) for f in map_.features.values())


def _sheets(map_: Map, export: Export) -> Iterator[_Counted]:
    if export.for_players:
        yield N_("The players' view holds no sheets, only the hit points that they know."), len(map_.tokens)
    else:
        yield N_("Speeds, senses, resistances, and all of an ability but its rolls."), len(map_.tokens)


def _uvtt(map_: Map, export: Export) -> Iterator[_Counted]:
    walls, lights = map_.walls.values(), [light for light in map_.lights.values() if is_written(map_, light)]
    full = (map_.terrain.obstacle == Obstacle.FULL_SOFT) | (map_.terrain.obstacle == Obstacle.FULL_HARD)
    yield N_("Tokens: {count}."), len(map_.tokens)
    yield N_("GM notes and secret things: {count}."), sum(f.gm_only for f in map_.features.values())
    yield N_("Secret doors become ordinary doors: {count}."), _walls_of_kind(map_, "secret-door")
    yield N_("Curtains become shut doors: {count}."), _walls_of_kind(map_, "curtain")
    yield (
        N_("Terrain walls are outlined like a pillar, so nobody sees past one: {count}."),
        _walls_of_kind(map_, "terrain"),
    )
    yield N_("Low walls, which stop nothing there: {count}."), _walls_of_kind(map_, "low")
    yield N_("Locks: {count}."), sum(wall.locked for wall in walls)
    opened = sum(wall.open for wall in walls if wall.kind in ("door", "secret-door"))
    yield N_("Open doors arrive shut: {count}."), opened
    yield N_("Full cover is outlined like a pillar, so nobody sees into it or out of it."), bool(full.any())
    yield N_("Lights that are off: {count}."), len(map_.lights) - len(lights)
    yield (
        N_("Lights for the dark will shine by day too: {count}."),
        sum(light.only_in_dark for light in lights),
    )
    uneven = sum(light.bright * 2 != light.dim for light in lights)
    yield N_("Lights keep only their outer radius: {count}."), uneven


def _foundry(map_: Map, export: Export) -> Iterator[_Counted]:
    secrets = sum(feature.gm_only for feature in map_.features.values())
    yield (
        N_("GM notes and secret things become hidden text, since players see the picture: {count}."),
        secrets,
    )
    yield N_("Low walls stop movement, and give no cover: {count}."), _walls_of_kind(map_, "low")
    yield N_("Tokens go without their pictures and sheets: {count}."), len(_exported_tokens(map_, export))


def _udonarium(map_: Map, export: Export) -> Iterator[_Counted]:
    tokens = _exported_tokens(map_, export)
    yield N_("Walls, doors and lights are only drawn: they block and light nothing."), _is_built(map_)
    secrets = sum(feature.gm_only for feature in map_.features.values())
    yield (
        N_("GM notes and secret things: {count}."),
        secrets + _walls_of_kind(map_, "secret-door"),
    )
    yield N_("Raised ground is flat, since it would take over {most} boxes."), boxes_of(map_) is None
    yield N_("Sunken ground is flat."), bool((map_.terrain.height < 0).any())
    if not export.room:
        yield N_("The characters' places, which only a whole room keeps."), len(tokens)
    yield N_("The table is larger than Udonarium's settings allow."), max(map_.bounds[2:]) > USUAL_SIDE
    if tokens:
        yield from _sheets(map_, export)
