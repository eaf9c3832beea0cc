"""Watabou's and donjon's dungeons."""

import ast
import json
from dataclasses import replace

import pytest
import shapely

from masume.core.editing.check import walkable_parts
from masume.core.errors import Refusal
from masume.core.formats.loaded import ImportChoices
from masume.core.formats.opening import open_map
from masume.core.model.layers import Obstacle, Surface
from masume.core.placement.ground import Mover
from masume.core.placement.map_index import MapIndex
from support.imports import TSV, donjon, facts_of, imported, notes, sees, told, walls, watabou
from support.samples import sample

WATABOU = (
    "desert_catacombs_of_the_golden_witch",
    "halls_of_pain",
    "ragerock_fortress",
    "underspear_palace",
    "hold_of_the_scarlet_beast",
    "temple_of_the_cursed_witch",
)
DONJON = ("example", "fantasy_test_file", "5e_cave_test_file", "5e_multi_egress_test_file")


def floor_of(map_):
    return map_.terrain.obstacle != Obstacle.IMPASSABLE


def opened(map_):
    return map_.put(*(replace(wall, open=True) for wall in map_.walls.values() if wall.opens))


def counts(map_):
    locked = sum(wall.locked for wall in map_.walls.values())
    return len(walls(map_, "door")), locked, len(walls(map_, "secret-door")), len(walls(map_, "window"))


def props(map_):
    return [(f.prop, tuple(f.footprint), f.turn) for f in map_.features.values() if f.prop]


@pytest.mark.parametrize(("cell", "scale"), [("square", 1), ("block", 2)])
@pytest.mark.parametrize("name", WATABOU)
def test_a_real_watabou_dungeon_agrees_with_what_was_measured_and_can_all_be_walked(name, cell, scale):
    facts, map_ = (
        facts_of(f"watabou/{name}.json"),
        open_map(sample(f"watabou/{name}.json"), ImportChoices(cell)).map,
    )
    assert [map_.width, map_.height] == [int(side) * scale for side in facts["squares"].split("x")]
    types = [ast.literal_eval(facts["door_types"]).get(code, 0) for code in range(10)]
    assert counts(map_) == (types[1] + types[5] + types[7], types[5] + types[7], types[6], types[4])
    assert sum(text[0].isdigit() for text in (f.text for f in map_.features.values() if f.text)) == int(
        facts["notes"]
    )
    if facts["rotundas"] == "0":
        assert floor_of(map_).sum() == int(facts["floor_cells"]) * scale**2
        assert (map_.terrain.surface == Surface.WATER_1).sum() == int(facts["water_on_floor"]) * scale**2
    parts = walkable_parts(MapIndex(opened(map_)), Mover())[: map_.height, : map_.width]
    assert len(set(parts[floor_of(map_)].tolist())) == 1


@pytest.mark.parametrize("name", DONJON)
def test_a_real_donjon_dungeon_agrees_with_what_was_measured(name):
    facts, map_ = facts_of(f"donjon/{name}.json"), open_map(path := sample(f"donjon/{name}.json")).map
    figures = {key: int(value) for key, value in facts.items() if value.isdigit()}
    assert [map_.width, map_.height] == [2 * int(side) for side in facts["cells"].split("x")]
    assert floor_of(map_).sum() == 4 * figures["open_cells"]
    doors = figures["door"] + figures["locked"] + figures["trapped"]
    assert counts(map_) == (doors, figures["locked"], figures["secret"], figures["portcullis"])
    assert len(props(map_)) == figures["stair_up"] + figures["stair_down"]
    assert map_.options.setting == ("cave" if facts["layout"] == "Cavernous" else "dungeon")
    cells = json.loads(path.read_bytes())["cells"]
    labels = [feature for feature in map_.features.values() if feature.kind == "label" and feature.secret]
    assert len(labels) == figures["rooms"]
    assert all((cells[f.at[1] // 2][f.at[0] // 2] & 0xFFC0) >> 6 == int(f.text) for f in labels)


def test_a_watabou_dungeon_has_its_floor_water_notes_and_stairs(tmp_path):
    map_ = imported(tmp_path, watabou()).map
    assert (map_.name, map_.width, map_.height, floor_of(map_).sum()) == ("地下の <b>墓", 8, 3, 20)
    assert (map_.terrain.surface == Surface.WATER_1).nonzero() == ([2], [7])
    assert notes(map_) == {(1, 1): "Long ago.", (6, 1): "1. A chest."}
    assert props(map_) == [("pillar", (2, 2, 1, 1), 0), ("stairs-up", (0, 1, 1, 1), 3)]
    assert not sees(map_, (1, 1), (2, 2)), "the column stands between them"


@pytest.mark.parametrize(
    ("code", "expected", "visible"),
    [
        (0, (0, 0, 0, 0), True),
        (1, (1, 0, 0, 0), False),
        (2, (0, 0, 0, 0), True),
        (4, (0, 0, 0, 1), True),
        (5, (1, 1, 0, 0), False),
        (6, (0, 0, 1, 0), False),
        (7, (1, 1, 0, 0), False),
        (9, (0, 0, 0, 0), True),
        (12, (1, 0, 0, 0), False),
    ],
)
def test_each_type_of_watabou_door(tmp_path, code, expected, visible):
    loaded = imported(tmp_path, watabou(code))
    assert (counts(loaded.map), sees(loaded.map, (3, 1), (6, 1))) == (expected, visible)
    assert sees(opened(loaded.map), (3, 1), (6, 1))
    assert bool(loaded.warnings) == (code in (2, 4, 7, 9, 12))


def test_a_rotunda_is_round_and_open_to_its_passage(tmp_path):
    data = watabou(0) | {"columns": []}
    data["rects"][3] = {"x": 5, "y": -3, "w": 7, "h": 7, "rotunda": True}
    map_ = imported(tmp_path, data).map
    assert not floor_of(map_)[0, 5] and floor_of(map_)[0, 8] and sees(map_, (1, 3), (11, 3))


def test_a_donjon_dungeon_has_its_notes_where_the_bleed_puts_them(tmp_path):
    map_ = imported(tmp_path, donjon()).map
    assert notes(map_) == {
        (0, 0): "Floor: Stone\n\nWandering monsters\n1: Rats",
        (6, 4): "1. Orc\nMonster: Orc\nTreasure: 5 gp",
        (8, 4): "Stuck Door\nNeedle",
        (10, 4): "A pit",
    }
    assert walls(map_, "door") == [[(9, 4), (9, 6)]] and props(map_) == [("stairs-down", (12, 4, 2, 2), 1)]
    assert not sees(map_, (5, 4), (11, 4)) and sees(opened(map_), (5, 4), (11, 4))


def test_a_secret_door_leaves_no_recess_in_its_room(tmp_path):
    assert walls(imported(tmp_path, donjon(0x100000)).map, "secret-door") == [[(8, 4), (8, 6)]]


def test_donjon_masks_are_the_files_own(tmp_path):
    data = donjon(0x8)
    data["cell_bit"]["locked"] = 0x8
    assert counts(imported(tmp_path, data).map) == (1, 1, 0, 0)


def test_a_donjon_table(tmp_path):
    loaded = imported(tmp_path, TSV, "The Pit 01 (tsv).txt")
    map_ = loaded.map
    assert (map_.name, map_.width, map_.height, floor_of(map_).sum()) == ("The Pit 01", 16, 12, 64)
    assert [walls(map_, kind) for kind in ("door", "secret-door", "window")] == [
        [[(7, 2), (7, 4)]],
        [[(2, 6), (4, 6)]],
        [[(8, 7), (10, 7)]],
    ]
    assert props(map_) == [("stairs-up", (10, 2, 4, 2), 1), ("stairs-down", (10, 8, 2, 2), 1)]
    assert told(loaded, "Portcullises became windows") and told(loaded, "(I7)")


ROWS = [row.split("\t") for row in TSV.split("\n")]
RESAVED = {
    "commas": TSV.replace("\t", ",") + "\r\n",
    "semicolons": "sep=;\r\n" + TSV.replace("\t", ";").replace("\n", "\r\n"),
    "quoted": "\n".join("\t".join(f'"{cell}"' for cell in row) for row in ROWS),
    "trimmed": "\n".join(row.rstrip() for row in TSV.split("\n")).rstrip(),
    "used range": "\n".join("\t".join(row[1:-1]) for row in ROWS[1:-1]),
    "padded": "\n".join("\t".join([*row, "", ""]) for row in [*ROWS, [""] * 8]),
    "lower case and spaces": TSV.lower().replace("f", " f "),
    "double spaced": TSV.replace("\n", "\n \n"),
    "old Mac": TSV.replace("\n", "\r"),
}


@pytest.mark.parametrize("way", RESAVED)
def test_a_table_that_a_spreadsheet_saved_again_is_the_same_map(tmp_path, way):
    assert imported(tmp_path, RESAVED[way]) == imported(tmp_path, TSV)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TSV.replace("DL", "DQ"), "map.dat: Row 2, column 4: “DQ” is not one of donjon's codes"),
        (donjon() | {"cells": [[2, 2], [2]]}, "cells row 2 has 1 cells, the first has 2"),
        (donjon() | {"cells": [[2, "x"]]}, r"cells\[0\]\[1\] must be a whole number"),
        (donjon() | {"cells": [[0]]}, "no floor"),
        (watabou() | {"rects": [{"x": 0, "y": 0, "w": 1}]}, r"rects\[0\].h is missing"),
    ],
)
def test_a_wrong_dungeon_is_refused_with_the_place(tmp_path, content, message):
    with pytest.raises(Refusal, match=message):
        imported(tmp_path, content)


def test_watabous_steps_between_rooms_are_no_way_to_another_map(tmp_path):
    data = watabou()
    data["doors"].append({"x": 1, "y": 0, "dir": {"x": 1, "y": 0}, "type": 9})
    features = imported(tmp_path, data).map.features.values()
    assert [each.prop for each in features if each.is_destination] == ["stairs-up"]
    assert "stone-steps" in [each.prop for each in features]


def test_watabou_rooms_may_overlap_and_have_two_entrances_and_a_column_off_the_grid(tmp_path):
    data = watabou()
    data["rects"] += [{"x": 2, "y": -1, "w": 2, "h": 2, "ending": True}, {"x": 8, "y": 0, "w": 1, "h": 1}]
    data["doors"].append({"x": 8, "y": 0, "dir": {"x": -1, "y": 0}, "type": 3})
    data["columns"] = [{"x": 6.25, "y": -0.5}]
    map_ = imported(tmp_path, data).map
    outline, column = walls(map_, "wall")
    assert shapely.Polygon(outline).area == 21
    assert shapely.Polygon(column).centroid.distance(shapely.Point(6.25, 0.5)) < 0.01
    assert [each.turn for each in map_.features.values() if each.prop == "stairs-up"] == [3, 1]
