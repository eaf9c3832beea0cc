import base64
import hashlib
import io
import json
import random
import re
import zipfile
from dataclasses import replace
from itertools import permutations
from xml.etree import ElementTree

import numpy as np
import pytest

from masume.core.errors import Refusal
from masume.core.formats.creatures.reading import read_creatures
from masume.core.formats.exporters import foundry, udonarium, uvtt
from masume.core.formats.exporters.characters import for_ccfolia
from masume.core.formats.exporters.export_report import report_on
from masume.core.formats.exporters.options import FORMATS, Export, recalled, remembering
from masume.core.formats.exporters.outlines import outlines_of
from masume.core.formats.exporters.output import check_target, companion_path, write_files
from masume.core.formats.exporters.paper import lay_out
from masume.core.formats.exporters.pictures import check_size, pixels_for
from masume.core.formats.exporters.views import Views, views_of
from masume.core.formats.opening import open_map
from masume.core.model.features import Light
from masume.core.model.grid import UNIT, Rect
from masume.core.model.layers import Obstacle
from masume.core.model.map import Map
from masume.core.model.sheet import Health, Skill
from masume.core.model.tokens import SIZES, Token
from masume.core.model.walls import WALL_KINDS
from masume.core.model.weapons import from_skill
from masume.core.rules.dice import ThrownDice, is_roll, roll
from masume.core.rules.loading import rules_of
from masume.core.rules.referee import Referee
from masume.core.rules.srd.heroes import heroes
from masume.core.vision.explored import with_revealed
from masume.gui.file_dialogs import sample_paths
from support.exports import ODD_AS_WRITTEN, SECRET, lit, open_vault, vault
from support.pictures import decoded, picture
from support.samples import sample
from support.sketch import sketch, wall

PNG = picture().data


def as_uvtt(map_):
    return uvtt.write(map_, outlines_of(map_), PNG, 100)


def as_foundry(map_, pixels=100):
    return foundry.write(map_, outlines_of(map_), "Scene", "a b&.png", pixels, tokens=True)


def sight_table(map_, squares):
    referee = Referee(map_)
    pairs = permutations([Token(str(at), at) for at in squares], 2)
    return {(a.at, b.at): referee.sight(a, b).visible for a, b in pairs}


def reopened(data, folder):
    (path := folder / "again").write_bytes(data)
    return open_map(path).map


@pytest.mark.parametrize("seed", range(12))
def test_a_uvtt_round_trip_keeps_every_answer_about_sight(seed, tmp_path):
    dice = random.Random(seed)
    kinds = [Obstacle.NONE] * 16 + [Obstacle.IMPASSABLE] * 2 + [Obstacle.FULL_SOFT, Obstacle.SMALL_HARD]
    obstacles = np.array([dice.choices(kinds, k=9) for _row in range(7)])
    map_ = Map.blank(9, 7).with_layer("obstacle", obstacles)
    for number in range(10):
        x, y = dice.randint(2, 7), dice.randint(2, 5)
        end = x + dice.choice([-2, -1, 0, 0.5, 1]), y + dice.choice([-1, 0, 0, 1, 2])
        state = {
            "kind": dice.choice([kind for kind in WALL_KINDS if kind != "terrain"]),
            "open": dice.random() < 0.3,
        }
        if all({(x, y), end} != {tuple(n / UNIT for n in p) for p in w.points} for w in map_.walls.values()):
            map_ = map_.put(wall(f"w{number}", (x, y), end, **state))
    squares = dice.sample([(x, y) for x, y in map_.bounds.squares() if not obstacles[y, x]], 20)
    before = sight_table(map_, squares)
    assert set(before.values()) == {True, False}
    assert sight_table(reopened(as_uvtt(map_), tmp_path), squares) == before


@pytest.mark.parametrize("name", ["headmasters-quarters-v02", "litch-tomb-webp"])
def test_a_real_file_comes_back_with_its_doors_lights_and_sight(name, tmp_path):
    first = open_map(sample(f"uvtt/{name}.dd2vtt")).map
    second = reopened(as_uvtt(first), tmp_path)
    squares = random.Random(1).sample(list(first.bounds.squares()), 40)
    assert sight_table(second, squares) == sight_table(first, squares)
    doors = [{(w.kind, w.points) for w in each.walls.values() if w.opens} for each in (first, second)]
    assert doors[0] == doors[1] and second.lights == first.lights


def test_uvtt_has_every_key_that_importers_need_and_a_gap_at_each_door():
    file = json.loads(as_uvtt(lit(vault())))
    assert (file["format"], base64.b64decode(file["image"])) == (0.3, PNG)
    assert file["resolution"] == {
        "map_origin": {"x": 0, "y": 0},
        "map_size": {"x": 8, "y": 4},
        "pixels_per_grid": 100,
    }
    assert [[p["y"] for p in line] for line in file["line_of_sight"]] == [[0, 1], [2, 3]]
    (door, _plain), (light,) = file["portals"], file["lights"]
    assert (door["position"], door["closed"], door["rotation"]) == ({"x": 4, "y": 1.5}, True, 1.570796)
    assert (light["range"], light["color"], light["shadows"]) == (4, "ffffcc88", True)


def test_rock_is_walled_round_with_closed_loops():
    (outer, hole) = outlines_of(sketch("###.", "#.#.", "###.")).walls
    corners = [sorted({(x // UNIT, y // UNIT) for x, y in line}) for line in (outer, hole)]
    assert corners == [[(0, 0), (0, 3), (3, 0), (3, 3)], [(1, 1), (1, 2), (2, 1), (2, 2)]]
    assert outer[0] == outer[-1] and hole[0] == hole[-1]


def test_a_foundry_scene_keeps_doors_lights_tokens_and_the_gms_notes():
    map_ = lit(vault()).put(wall("pane", (0, 2), (1, 2), kind="window"))
    thicket = np.zeros((4, 8))
    thicket[1, 6] = Obstacle.FULL_SOFT
    scene = json.loads(as_foundry(map_.with_layer("obstacle", thicket), pixels=20))
    assert (scene["width"], scene["height"], scene["padding"], scene["grid"]["size"]) == (400, 200, 0, 50)
    assert scene["background"]["src"] == "a%20b%26.png"
    walls = {tuple(w["c"]): (w["move"], w["sight"], w["door"], w["ds"]) for w in scene["walls"]}
    assert walls[200, 50, 200, 100] == (20, 20, 2, 2) and walls[0, 100, 50, 100] == (20, 0, 1, 0)
    assert list(walls.values()).count((0, 10, 0, 0)) == 4
    assert scene["lights"][0]["config"] == {"bright": 10, "dim": 20, "color": "#ffcc88"}
    tokens = [(t["name"], t["x"], t["hidden"], t["disposition"]) for t in scene["tokens"]]
    assert tokens == [(ODD_AS_WRITTEN, 50, False, 1), ("hush spy", 100, True, -1)]
    assert [each["hidden"] for each in scene["drawings"]] == [True] * 3


def udonarium_members(map_, **choices):
    boxes = dict.fromkeys(udonarium.boxes_of(map_), b"top")
    pictures = udonarium.UdonariumPictures(b"table", boxes, dict.fromkeys(map_.tokens, b"face"))
    data = udonarium.write(map_, Export.to("udonarium", for_players=False, **choices), "A&B", pictures)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_udonarium_zip_adds_a_table_and_clears_no_room_unless_asked():
    members = udonarium_members(vault())
    table, hero = (ElementTree.fromstring(members[name]) for name in ("data.xml", "character-1.xml"))
    assert (table.tag, table.get("name"), table.get("width")) == ("game-table", "A&B", "8")
    assert members[table.get("imageIdentifier") + ".jpg"] == b"table"
    assert table.get("imageIdentifier") == hashlib.sha256(b"table").hexdigest()
    assert (
        hero.find(".//data[@name='name']").text == ODD_AS_WRITTEN and b"&#" not in members["character-1.xml"]
    )
    pools = [(e.get("currentValue"), e.text) for e in hero.iterfind(".//data[@type='numberResource']")]
    assert pools == [("7", "12"), ("3", "9")]
    room = ElementTree.fromstring(udonarium_members(vault(), room=True)["data.xml"])
    places = [(e.tag, e.get("location.name"), e.get("location.x")) for e in room]
    assert places == [
        ("game-table", None, None),
        ("character", "table", "50"),
        ("character", "table", "100"),
    ]


def test_raised_ground_becomes_boxes_until_there_are_too_many():
    map_ = sketch("22.1", "22.1", "2...")
    assert udonarium.boxes_of(map_) == [(Rect(0, 0, 2, 2), 2), (Rect(3, 0, 1, 2), 1), (Rect(0, 2, 1, 1), 2)]
    table = ElementTree.fromstring(udonarium_members(map_)["data.xml"])
    assert [e.text for e in table[1].find(".//data[@name='common']")][1:] == ["1", "0.5", "2"]
    rough = sketch(*["12" * 20, "34" * 20] * 10)
    assert "over 300 boxes" in " ".join(report_on(Views(rough, rough), Export.to("udonarium"), 100).losses)


def test_a_ccfolia_character_has_numbers_in_status_and_strings_in_params():
    map_ = vault()
    hero, spy = (json.loads(for_ccfolia(map_, token, False))["data"] for token in map_.tokens.values())
    assert hero["name"] == ODD_AS_WRITTEN and hero["params"] == [{"label": "AC", "value": "15"}]
    assert [(each["value"], each["max"]) for each in hero["status"]] == [(7, 12), (3, 9)]
    assert spy["commands"] == "AT+4 hush sword\n1d8+2 hush sword damage" and spy["secret"]


def test_a_casters_palette_has_its_own_figures_and_its_slots_are_resources():
    cleric = heroes()["Level 5 Cleric"].with_stats({"slot-1": 1})
    data = json.loads(for_ccfolia(Map.blank(2, 2).put(cleric), cleric, False))["data"]
    assert {
        "AT+5 Mace",
        "1d6+2 Mace damage",
        "2d8 Sacred Flame damage",
        "1d8+4 Cure Wounds healing",
        "AT+7 Guiding Bolt",
        "3d8 Spirit Guardians damage",
    } <= set(data["commands"].split("\n"))
    assert "half" not in data["commands"] and "{" not in data["commands"]
    assert [(each["value"], each["max"]) for each in data["status"]] == [(38, 38), (1, 4), (3, 3), (2, 2)]


def test_the_players_export_of_a_caster_holds_no_stat_block():
    wizard = replace(heroes()["Level 5 Wizard"], side="enemy")
    copy = views_of(Map.blank(2, 2).put(wizard), Export.to("ccfolia-characters", for_players=True)).data
    data = json.loads(for_ccfolia(copy, copy.tokens[wizard.id], True))["data"]
    assert (data["commands"], data["memo"], data["status"], data["params"]) == ("", "", [], [])


def test_a_characters_figures_are_in_the_order_of_its_sheet():
    rules = rules_of(map_ := Map.blank(2, 2))
    token = Token("a", (0, 0), stats=dict.fromkeys(sorted(rules.abilities), 1))
    params = json.loads(for_ccfolia(map_, token, False))["data"]["params"]
    assert [each["label"][:3] for each in params] == ["Str", "Dex", "Con", "Int", "Wis", "Cha"]


@pytest.mark.parametrize("size", SIZES)
def test_a_ccfolia_character_returns_at_its_size(size):
    map_ = Map.blank(4, 4)
    clip = for_ccfolia(map_, Token("a", (0, 0), size=size), False)
    (token,) = read_creatures(clip, rules_of(map_)).tokens
    assert (token.size, token.notes) == (size, "")


@pytest.mark.parametrize(
    ("choices", "warned"),
    [({"scale": "inch", "for_players": False}, True), ({"scale": "fit"}, False), ({"scale": "inch"}, False)],
)
def test_sheets_for_the_table_warn_of_the_secrets_on_them(choices, warned):
    export = Export.to("pdf", **choices)
    instructions = report_on(views_of(vault(), export), export, 0).instructions
    assert any("show your secrets" in line for line in instructions) == warned


@pytest.mark.parametrize(("rules", "roll"), [("arianrhod", "3D6+5>=?"), ("kijin", "3D6KH2+5")])
def test_a_character_follows_its_rule_set(rules, roll):
    map_ = replace(Map.blank(2, 2), rules=rules)
    ability = next(iter(rules_of(map_).abilities))
    skill = Skill("Bash", ability=ability, bonus=1, dice=1, text="Hits hard")
    token = Token(
        "a", (0, 0), stats={ability: 4, "mp": 2, "max-mp": 8}, action_value=9, abilities=(from_skill(skill),)
    )
    data = json.loads(for_ccfolia(map_, token, False))["data"]
    assert (data["commands"].splitlines()[0], data["memo"], data["initiative"]) == (
        f"{roll} Bash",
        "Bash: Hits hard",
        9,
    )
    assert data["status"] == [{"label": rules_of(map_).term("mp"), "value": 2, "max": 8}]
    assert {"label": rules_of(map_).term(ability), "value": "4"} in data["params"] and is_roll(roll)


@pytest.mark.parametrize(("shown", "status"), [("none", []), ("rough", []), ("exact", [31])])
def test_the_players_get_an_enemys_hit_points_only_if_they_know_them(shown, status):
    map_ = Map.blank(2, 2).put(Token("orc", (0, 0), side="enemy", health=Health(31, 40)))
    map_ = replace(map_, options=replace(map_.options, enemy_hp=shown))
    copy = views_of(map_, Export.to("ccfolia-characters", for_players=True)).data
    data = json.loads(for_ccfolia(copy, copy.tokens["orc"], True))["data"]
    assert [each["value"] for each in data["status"]] == status


@pytest.mark.parametrize("write", [as_uvtt, as_foundry])
def test_the_cuts_in_a_wall_do_not_betray_a_secret_door(write):
    export = Export.to("uvtt", for_players=True)
    assert write(views_of(vault(), export).data) == write(views_of(open_vault(), export).data)


@pytest.mark.parametrize(("fog", "places"), [(True, [1.5]), (False, [1.5, 6.5])])
def test_the_players_get_the_lights_that_they_found_and_a_picture_without_darkness(fog, places):
    map_ = lit(vault("sight")).put(Light("far", (6.5, 1), 1, 2), Light("out", (1, 1), 1, 2, on=False))
    map_ = replace(map_, options=replace(map_.options, light="dark"))
    data, pictured, *_rest = views_of(map_, Export.to("uvtt", for_players=True, fog=fog))
    file = json.loads(as_uvtt(data))
    assert [light["position"]["x"] for light in file["lights"]] == places
    assert file["environment"]["ambient_light"] == "ff000000"
    assert (pictured.fog and pictured.fog.daylight) == ("bright" if fog else None)


def test_the_account_counts_what_is_lost_and_no_secret_for_the_players():
    export = Export.to("uvtt", secret_doors=True)
    losses = report_on(views_of(vault(), export), export, 100).losses
    assert {"Tokens: 2.", "Secret doors become ordinary doors: 1.", "Locks: 1."} <= set(losses)
    export = Export.to("uvtt", for_players=True)
    assert report_on(views_of(vault(), export), export, 100).losses == ("Tokens: 1.",)
    assert SECRET not in str(losses)


@pytest.mark.parametrize(("paper", "scale"), [("a4", "inch"), ("a3", "25mm"), ("letter", "inch")])
@pytest.mark.parametrize("overlap", [0, 10, 25])
def test_tiles_cover_the_map_once_and_fit_the_page(paper, scale, overlap):
    map_ = Map.blank(37, 21)
    layout = lay_out(map_, Export.to("pdf", paper=paper, scale=scale, overlap_mm=overlap))
    covered = np.zeros((21, 37), int)
    for tile in layout.tiles:
        covered[tile.area.slices] += 1
        more = tile.area.right < 37, tile.area.bottom < 21
        for squares, runs_on, page in zip(tile.area[2:], more, layout.page_mm, strict=True):
            assert 0 < squares * layout.square_mm + overlap * runs_on <= page - 20 + 1e-6
    assert (covered == 1).all()


def test_the_paper_is_turned_to_save_sheets_and_too_many_are_refused():
    export = Export.to("pdf", scale="inch")
    layouts = [lay_out(Map.blank(*size), export) for size in ((10, 7), (7, 10))]
    assert [(each.landscape, len(each.tiles)) for each in layouts] == [(True, 1), (False, 1)]
    with pytest.raises(Refusal, match="sheets"):
        lay_out(Map.blank(300, 300), export)


def test_one_page_for_the_players_is_filled_by_what_they_know():
    map_ = Map.blank(60, 60)
    map_ = replace(map_, options=replace(map_.options, fog="manual"))
    export = Export.to("pdf", for_players=True)
    known = views_of(with_revealed(map_, Rect(10, 20, 4, 3), True), export).data
    assert lay_out(known, export).area == Rect(9, 19, 6, 5)
    with pytest.raises(Refusal, match="seen nothing"):
        lay_out(views_of(map_, export).data, export)


def test_sizes_follow_the_program_and_are_refused_beyond_the_format():
    small, large = Map.blank(30, 20), Map.blank(200, 200)
    assert [pixels_for(small, Export.to(name)) for name in ("roll20", "owlbear", "png")] == [70, 150, 64]
    assert pixels_for(large, Export.to("owlbear")) == 40
    check_size(20000, 100, Export.to("png"))
    with pytest.raises(Refusal, match="16383 on a side"):
        check_size(20000, 100, Export.to("webp"))


def test_choices_are_remembered_by_format_and_the_view_for_all_pictures():
    stored = remembering({}, Export.to("pdf", paper="a3", grid=False))
    stored = json.loads(json.dumps(remembering(stored, Export.to("jpeg", pixels=30, for_players=True))))
    assert recalled(stored) == Export.to("jpeg", pixels=30, for_players=True)
    assert recalled(stored, "print") == Export.to("print", paper="a3", grid=False, for_players=True)
    assert not recalled(stored, "foundry").for_players
    stored = remembering(remembering(stored, Export.to("uvtt", for_players=True)), Export.to("foundry"))
    assert recalled(stored, "uvtt").for_players and recalled(stored, "png").for_players


@pytest.mark.parametrize("nonsense", [None, -1, 1e9, "x", [], [1], {"pixels": "a", "target": "png", "x": 1}])
def test_nonsense_in_the_settings_gives_the_defaults(nonsense):
    # For the marks, None is a real choice.
    fields = dict.fromkeys(Export.model_fields, nonsense) | ({"marks": "x"} if nonsense is None else {})
    for own in (nonsense, fields):
        stored = fields | dict.fromkeys(["picture", "paper", *FORMATS], own)
        assert [recalled(stored, name) for name in FORMATS] == [Export.to(name) for name in FORMATS]
        assert recalled(stored) == Export.to("png")


def test_a_companion_never_takes_the_place_of_another_file(tmp_path):
    (tmp_path / "a.png").write_bytes(b"old")
    assert companion_path(tmp_path / "a.json", ".png", b"new").name == "a-2.png"
    assert companion_path(tmp_path / "a.json", ".png", b"old").name == "a.png"
    assert companion_path(tmp_path / "b.png", ".png", b"new").name == "b-2.png"


def test_a_companion_is_taken_back_if_its_file_cannot_be_written(tmp_path):
    (tmp_path / "a.json").mkdir()
    with pytest.raises(Refusal):
        write_files({tmp_path / "a.png": b"new", tmp_path / "a.json": b"{}"})
    assert [path.name for path in tmp_path.iterdir()] == ["a.json"]


def test_a_maps_own_file_is_known_under_another_name(tmp_path):
    (own := tmp_path / "a.png").write_bytes(b"map")
    (tmp_path / "b.png").hardlink_to(own)
    check_target(tmp_path / "c.png", [None, own])
    with pytest.raises(Refusal, match="own file"):
        check_target(tmp_path / "b.png", [None, tmp_path / "gone", own])


def test_a_foundry_token_keeps_its_darkvision(tmp_path):
    dwarf, human = Token("a", (0, 0), side="party", senses_ft={"darkvision": 60}), Token("b", (1, 0))
    scene = as_foundry(Map.blank(3, 3).put(dwarf, human))
    sights = [each["sight"] for each in json.loads(scene)["tokens"]]
    assert [(each["range"], each["visionMode"], each["saturation"]) for each in sights] == [
        (60, "darkvision", -1),
        (0, "basic", 0),
    ]
    (tmp_path / "scene.json").write_bytes(scene)
    tokens = open_map(tmp_path / "scene.json").map.tokens.values()
    assert [dict(token.senses_ft) for token in tokens] == [{"darkvision": 60}, {}]


@pytest.mark.parametrize(
    ("light", "enabled", "bright"), [("bright", True, True), ("dim", True, False), ("dark", False, False)]
)
def test_foundrys_global_light_is_as_bright_as_the_map(light, enabled, bright):
    map_ = Map.blank(3, 3)
    scene = json.loads(as_foundry(replace(map_, options=replace(map_.options, light=light))))
    assert scene["environment"]["globalLight"] == {"enabled": enabled, "bright": bright}


def test_a_foundry_scene_has_what_a_strict_import_into_version_12_requires():
    scene = json.loads(foundry.write(vault(), outlines_of(vault()), " ", "a.png", 100, tokens=True))
    assert scene["name"].strip() and float(scene["_stats"]["coreVersion"]) <= 12.325
    assert {bool(re.fullmatch("[A-Za-z0-9]{16}", each["author"])) for each in scene["drawings"]} == {True}


def test_an_open_door_is_no_window_in_universal_vtt_and_comes_back_open(tmp_path):
    map_ = Map.blank(3, 3).put(wall("door", (1, 1), (1, 2), kind="door", open=True))
    assert [portal["closed"] for portal in json.loads(as_uvtt(map_))["portals"]] == [True]
    (door,) = reopened(as_uvtt(map_), tmp_path).walls.values()
    assert (door.kind, door.open) == ("door", True)


def test_the_gm_is_told_that_open_doors_arrive_shut_from_universal_vtt():
    map_ = Map.blank(3, 3).put(wall("door", (1, 1), (1, 2), kind="door", open=True))
    losses = report_on(Views(map_, map_), Export.to("uvtt", for_players=False), 100).losses
    assert "Open doors arrive shut: 1." in losses


def test_every_picture_that_udonariums_terrain_names_is_in_the_zip():
    members = udonarium_members(sketch("22.1"))
    faces = ElementTree.fromstring(members["data.xml"]).iterfind(".//data[@type='image']")
    named = {face.get("name"): face.text for face in faces if face.text}
    assert named.keys() == {"wall", "floor"} and all(f"{key}.jpg" in members for key in named.values())
    assert decoded(members[f"{named['wall']}.jpg"]).size == (256, 256)


@pytest.mark.parametrize("path", sample_paths(), ids=lambda path: path.stem)
def test_a_samples_palettes_are_rolls_that_announce_criticals(path):
    map_ = open_map(path).map
    dice, members = rules_of(map_).dice, udonarium_members(map_)
    sheets = (ElementTree.fromstring(data) for name, data in members.items() if name.startswith("character"))
    lines = [line for sheet in sheets for line in sheet.findtext("chat-palette").splitlines()]
    assert lines and all(is_roll(line, dice) for line in lines)
    if dice in ("dnd5e", "arianrhod"):
        command, faces = ("AT", [20]) if dice == "dnd5e" else ("2D6+", [6, 6])
        attack = next(line for line in lines if line.startswith(command))
        assert roll(attack, ThrownDice(faces), dice).critical
