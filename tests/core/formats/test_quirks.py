"""What other programs' files may hold that none of the samples does."""

import base64

import pytest
from PIL import Image

from masume.core.errors import Refusal
from masume.core.formats.creatures.reading import open_creatures
from masume.core.formats.native import library
from masume.core.model.layers import Obstacle
from support import imports
from support.imports import foundry, imported, layer, tmx, told, udonarium, walls, written, zipped
from support.pictures import encoded, picture

DOOR = [{"x": 1, "y": 1}, {"x": 2, "y": 1}]


def uvtt(pixels=(100, 80), **fields):
    resolution = {"map_size": {"x": 10, "y": 8}, "pixels_per_grid": 10}
    return {"resolution": resolution, "image": base64.b64encode(picture(size=pixels).data).decode()} | fields


@pytest.mark.parametrize(
    "fields",
    [
        *({"format": version} for version in (0.2, 1, 1.0, "0.3", "beta", None)),
        {"line_of_sight": [[], DOOR[:1], DOOR[:1] * 2], "objects_line_of_sight": None},
        {"lights": None, "portals": None, "environment": {"baked_lighting": True}},
        {"resolution": {"pixels_per_grid": "10"}},
    ],
    ids=str,
)
def test_what_makes_no_difference_to_a_universal_vtt_file(tmp_path, fields):
    assert imported(tmp_path, uvtt(**fields)) == imported(tmp_path, uvtt())


@pytest.mark.parametrize(
    ("pixels", "size", "stretched"),
    [((95, 80), (9.5, 8), False), ((50, 40), (10, 8), False), ((50, 80), (10, 8), True)],
)
def test_a_picture_that_is_not_the_stated_size(tmp_path, pixels, size, stretched):
    loaded = imported(tmp_path, uvtt(pixels))
    assert (loaded.map.width, loaded.map.background.size, told(loaded, "stretched")) == (10, size, stretched)


def test_a_fractional_origin_is_subtracted_and_told(tmp_path):
    data = uvtt(line_of_sight=[DOOR])
    data["resolution"]["map_origin"] = {"x": 0.5, "y": -2}
    loaded = imported(tmp_path, data)
    assert walls(loaded.map, "wall") == [[(0.5, 3), (1.5, 3)]] and told(loaded, "cropped within a square")


@pytest.mark.parametrize("step", [1, -1])
def test_a_door_outweighs_the_window_that_its_frame_gave(tmp_path, step):
    portals = [{"bounds": DOOR, "closed": False}, {"bounds": DOOR[::-1]}, {"bounds": DOOR[:1] * 2}]
    loaded = imported(tmp_path, uvtt(portals=portals[::step]))
    assert [wall.kind for wall in loaded.map.walls.values()] == ["door"]
    assert told(loaded, "listed twice") and told(loaded, "no width were left out: 1")


def test_arkenforge_has_only_outlines_and_portals_with_no_true_position(tmp_path):
    portal = {"position": {"x": 9, "y": 9}, "rotation": 0, "bounds": DOOR, "closed": False}
    outline = [{"x": 2, "y": 1}, {"x": 5, "y": 1}]
    data = uvtt(format=1.0, creator="Arkenforge", line_of_sight=[], objects_line_of_sight=[outline])
    map_ = imported(tmp_path, data | {"portals": [portal]}).map
    assert [(wall.kind, wall.open) for wall in map_.walls.values()] == [("wall", False), ("door", True)]
    assert walls(map_, "door") == [[(1, 1), (2, 1)]]


@pytest.mark.parametrize("colour", ["ffFFE5BF", "FFE5BF", "#ffe5bf", "#80FFE5BF"])
def test_a_lights_colour_and_a_baked_picture(tmp_path, colour):
    light = {"position": DOOR[0], "range": 0.001, "color": colour, "intensity": 3.0}
    environment = {"baked_lighting": True, "ambient_light": "ff101010"}
    loaded = imported(tmp_path, uvtt(lights=[light], environment=environment))
    assert [each.colour for each in loaded.map.lights.values()] == ["#ffe5bf"]
    assert told(loaded, "intensity: 1") and told(loaded, "painted in")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"walls": [{"c": [300, 100, 300, 300], "sight": 40, "light": 40}]}, "from afar"),
        ({"walls": [{"c": [300, 100, 300, 300], "light": 0}]}, "stop light just where"),
        ({"lights": [{"x": 300, "y": 300, "walls": False}]}, "shone through walls"),
        ({"grid": {"size": 100, "distance": 3, "units": "km"}}, "3 km became one square"),
        ({"background": {"scaleY": -1}}, "rotation and scale"),
    ],
)
def test_what_a_foundry_scene_loses_is_told(tmp_path, fields, words):
    assert told(imported(tmp_path, foundry(**fields)), words)
    assert not told(imported(tmp_path, foundry()), words)


def test_a_hidden_foundry_light_is_off_and_a_token_upstairs_stands_on_its_floor(tmp_path):
    levels = [{"_id": "up", "elevation": {"bottom": 10, "top": None}}]
    map_ = imported(tmp_path, foundry(levels=levels, lights=[{"x": 300, "y": 300, "hidden": True}])).map
    assert [light.on for light in map_.lights.values()] == [False]
    assert [token.elevation for token in map_.tokens.values()] == [0]


def test_tileds_collision_shapes_are_told_and_a_thin_capsule_fills_its_squares(tmp_path):
    capsule = (
        '<objectgroup><object class="impassable" width="16" height="8"><capsule/></object></objectgroup>'
    )
    shapes = '<tile id="0"><objectgroup><object width="4" height="4"/></objectgroup></tile>'
    loaded = imported(tmp_path, tmx(layer("a", [[1]]), capsule, tileset=shapes))
    assert told(loaded, "collision shapes")
    assert (loaded.map.terrain["obstacle"] == Obstacle.IMPASSABLE).sum() == 2


def test_udonariums_files_go_by_their_root_tag(tmp_path):
    clean = imported(tmp_path, zipped({"data.xml": udonarium()}))
    others = {"summary.xml": "<summary-setting/>", "imagetag.xml": "", "chat.xml": "<chat-tab-list/>"}
    assert imported(tmp_path, zipped(others | {"部屋/my config.XML": udonarium()})) == clean
    chat = '<chat-tab-list><chat-tab><chat name="a">\x01</chat></chat-tab></chat-tab-list>'
    loaded = imported(tmp_path, zipped({"data.xml": udonarium(), "log.xml": chat}))
    assert loaded.map == clean.map and {*loaded.warnings} - {*clean.warnings} == {
        "The chat log was left out."
    }


def test_a_ccfolia_character_keeps_its_angle_and_what_it_loses_is_told(tmp_path):
    loaded = imported(tmp_path, imports.ccfolia(angle=-90, color="#888888", faces=[{}], owner=None, x=9))
    assert [token.facing for token in loaded.map.tokens.values()] == [270]
    assert told(loaded, "chat colour") and told(loaded, "Portraits")


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (zipped({"xl/workbook.xml": "<workbook/>"}), "as CSV"),
        (zipped({"mimetype": "", "content.xml": "<a/>"}), "as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1", "as CSV"),
        (b"7z\xbc\xaf\x27\x1c", "Unpack it"),
        (b"\0\0\0\x18ftypheic", "Save it as PNG"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_near_miss_is_told_what_to_do(tmp_path, content, advice):
    with pytest.raises(Refusal, match=advice):
        imported(tmp_path, content)


IMP = """[{"name": "小鬼", "size": "Small", "hit_points": 6, "armor_class": [{"value": 6}],
"speed": {"walk": "30 ft.", "burrow": 6}, "senses": {"passive_perception": 6}, "challenge_rating": 6,
"subtype": "goblinoid", "alignment": "evil", "languages": "Goblin", "xp": 6, "hit_dice": "2d6",
"desc": "Sly.",
"actions": [{"name": "Bite", "attack_bonus": 6, "damage": [{"damage_dice": 6, "damage_type": "fire"}]}]}]"""
KEPT = """{"format": "masume-library", "version": 1,
"tokens": [{"id": "e", "name": "小鬼", "size": "small", "side": "enemy", "reach": 6, "health": {"hp": 6}}]}"""


def variations(text):
    yield from (text.encode(encoding) for encoding in ("utf-8-sig", "utf-16"))
    yield text.replace("\n", "\r\n") + "\r\n\r\n"
    yield from (text.replace(": 6", f": {six}") for six in ("6.0", '"6"', '"６"'))
    yield text.replace("mall", "MALL").replace("fire", "Fire")


@pytest.mark.parametrize(
    ("text", "read"), [(IMP, open_creatures), (KEPT, library.open_library)], ids=["srd", "own"]
)
def test_an_ordinary_file_of_monsters_reads_as_a_clean_one(tmp_path, text, read):
    def kept(found):
        return (found.tokens, found.refused) if read is open_creatures else found

    clean = read(written(tmp_path / "a.json", text))
    assert not kept(clean)[1]
    for variation in variations(text):
        assert kept(read(written(tmp_path / "魔物 一覧.JSON", variation))) == kept(clean), variation


def test_what_a_token_has_no_field_for_is_in_a_monsters_notes(tmp_path):
    (token,) = open_creatures(written(tmp_path / "a.json", IMP)).tokens
    assert all(word in token.notes for word in ("evil", "Goblin", "2d6", "Sly."))
    assert (token.creature_type, token.stats["xp"], token.stats["burrow"]) == ("(goblinoid)", 2300, 6)


def test_a_jpeg_may_have_more_after_its_end_but_not_lack_its_end(tmp_path):
    data = encoded(Image.effect_noise((280, 140), 50), "JPEG")
    assert imported(tmp_path, data + b"\r\n").map.background.size == (4, 2)
    with pytest.raises(Refusal, match="not a readable"):
        imported(tmp_path, data[:-2000])
