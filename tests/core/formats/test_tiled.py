import base64
import gzip
import os
import shutil
import subprocess
import zlib
from xml.etree import ElementTree

import numpy as np
import pytest
import zstandard
from PIL import Image

from masume.core.errors import Refusal
from masume.core.formats.importers import compositing
from masume.core.formats.opening import open_map
from masume.core.model.layers import Ceiling, GroundMaterial, Obstacle, Surface
from support.imports import facts_of, imported, layer, notes, sees, tiles_picture, tmx, told, walls, written
from support.pictures import decoded
from support.samples import sample

TWINS = [
    *(f"layer_tests/{name}" for name in ("all_layer_types", "b64", "b64_gzip", "b64_zlib", "b64_zstd")),
    *("layer_tests/infinite_map", "layer_tests/infinite_map_b64", "map_tests/external_tileset_dif_dir"),
]
EXAMPLES = [
    *(f"mapeditor/{name}.tmx" for name in ("desert", "sewers", "orthogonal-outside", "perspective_walls")),
    "mapeditor/sticker-knight/map/sandbox.tmx",
    *(f"pytiled_parser/{name}/map.tmx" for name in TWINS),
]
GIDS = [[1, 2, 3, 4], [5, 6, 7, 8], [0, 1, 0, 2]]
needs_tiled = pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="Tiled is not installed")


@pytest.fixture
def folder(tmp_path):
    return written(tmp_path / "tiles.png", tiles_picture()).parent


def pixels(map_):
    return decoded(map_.pictures[map_.background.picture].data)


def differences(path, scratch, corner=(0, 0)):
    """Of each pixel from Tiled's, out of 255. Tiled's editing outlines are taken out of the map first."""
    ours, tree = pixels(open_map(path).map), ElementTree.parse(path)
    # tmxrasterizer 1.8 does not load templates. The example's use the map's own tileset.
    for each in tree.iterfind(".//object[@template]"):
        each.attrib = (
            ElementTree.parse(path.parent / each.attrib.pop("template")).find("object").attrib | each.attrib
        )
    for group in tree.iter("objectgroup"):
        group[:] = [each for each in group if each.tag != "object" or "gid" in each.attrib]
    for each in tree.iterfind(".//*[@source]"):
        each.set("source", str(path.parent / each.get("source")))
    tree.write(scratch / "copy.tmx")
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_RUNTIME_DIR": str(scratch)}
    subprocess.run(
        ["tmxrasterizer", scratch / "copy.tmx", scratch / "out.png"],
        env=environment,
        check=True,
        capture_output=True,
    )
    theirs = decoded((scratch / "out.png").read_bytes()).crop(
        (*corner, corner[0] + ours.width, corner[1] + ours.height)
    )
    # tmxrasterizer leaves out the map's background colour.
    ground = Image.new("RGBA", ours.size, tree.getroot().get("backgroundcolor", "gray"))
    one, other = (np.asarray(Image.alpha_composite(ground, image), np.int16) for image in (ours, theirs))
    return abs(one - other).max(axis=2)


@needs_tiled
@pytest.mark.parametrize("name", EXAMPLES)
def test_our_picture_of_an_example_is_tileds(name, tmp_path):
    path, facts = sample(f"tiled/{name}"), facts_of(f"tiled/{name}")
    map_ = open_map(path).map
    assert f"{map_.width}x{map_.height}" == facts["tiles"]
    corner = {"infinite_map": (163, 116), "infinite_map_b64": (1, 3)}.get(path.parent.name, (0, 0))
    found = differences(path, tmp_path, corner)
    # Qt and Pillow smooth a stretched or turned tile object differently along its edges.
    assert (
        (found > 24).mean() < 0.0006 if path.stem in ("sandbox", "orthogonal-outside") else found.max() <= 1
    )


FLIPPED = [[1 + (flags << 29) for flags in range(start, start + 4)] for start in (0, 4)] + GIDS[2:]
TALL = """<tileset firstgid="9" name="b" tilewidth="12" tileheight="14" margin="1" spacing="2">
<tileoffset x="-2" y="3"/><image source="tiles.png"/></tileset>"""
DRAWINGS = {
    "flips": tmx(layer("a", FLIPPED)),
    "groups": tmx(
        layer("a", GIDS),
        '<group opacity="0.5" offsetx="2" tintcolor="#80ff40">',
        layer("b", GIDS[::-1], 'offsety="3"'),
        "</group>",
        f'<group visible="0">{layer("c", FLIPPED)}</group>',
    ),
    **{
        order: tmx(
            TALL,
            layer("a", [[9, 10, 0, 0], [10, 9 + (1 << 29), 0, 9], [0, 9, 1, 0]]),
            attributes=f'width="4" height="3" renderorder="{order}"',
        )
        for order in ("right-down", "left-up")
    },
    "objects": tmx(
        '<objectgroup><object gid="2" x="4" y="16" width="8" height="8"/>'
        '<object gid="2147483651" x="8" y="12"/>'
        '<object gid="4" x="20" y="8" width="8" height="8" rotation="90"/>'
        '<object gid="5" x="0" y="8" visible="0"/></objectgroup>'
    ),
    "negative chunks": tmx(
        '<layer name="a"><data encoding="csv"><chunk x="-16" y="-16" width="2" height="1">1,2</chunk>'
        '<chunk x="0" y="0" width="1" height="1">3</chunk></data></layer>',
        attributes='width="4" height="3" infinite="1"',
    ),
}


@needs_tiled
@pytest.mark.parametrize("name", DRAWINGS)
def test_our_picture_of_what_the_examples_lack_is_tileds(name, folder):
    assert differences(written(folder / "map.tmx", DRAWINGS[name]), folder).max() <= 3


@pytest.mark.parametrize("name", TWINS)
def test_json_gives_the_same_map_as_tmx(name):
    json, xml = (open_map(sample(f"tiled/pytiled_parser/{name}/map.{kind}")) for kind in ("json", "tmx"))
    assert (json.map, json.warnings) == (xml.map, xml.warnings)


def test_the_hexagonal_example_is_refused():
    with pytest.raises(Refusal, match="hexagonal"):
        open_map(sample("tiled/mapeditor/hexagonal-mini.tmx"))


def data_layer(data):
    return tmx(f'<layer name="a" width="4" height="3">{data}</layer>')


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("", bytes),
        ("gzip", gzip.compress),
        ("zlib", zlib.compress),
        ("zstd", zstandard.compress),
        ("tiles", None),
    ],
)
def test_every_encoding_gives_the_same_map(folder, name, pack):
    if pack:
        text = base64.b64encode(pack(np.array(GIDS, "<u4").tobytes())).decode()
        data = f'<data encoding="base64" compression="{name}">\n {text}\n</data>'
    else:
        data = (
            "<data>"
            + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for row in GIDS for gid in row)
            + "</data>"
        )
    assert imported(folder, data_layer(data)) == imported(folder, tmx(layer("a", GIDS)))


def properties(**values):
    return (
        "<properties>"
        + "".join(f'<property name="{k}" value="{v}"/>' for k, v in values.items())
        + "</properties>"
    )


def test_a_named_material_is_kept_and_changes_no_rule(folder):
    layers = [
        layer("Snow", [[1, 1, 0, 0], [0] * 4, [0] * 4]),
        layer("hut", [[0, 1, 0, 0], [0] * 4, [0] * 4], inner=properties(material="Planks")),
    ]
    terrain = imported(folder, tmx(*layers)).map.terrain
    assert terrain.material[0, :3].tolist() == [GroundMaterial.SNOW, GroundMaterial.PLANKS, 0]
    assert not terrain.surface.any()


def test_the_names_and_properties_of_layers_and_tiles_become_rules(folder):
    layers = [
        layer("Water 2", [[1, 1, 0, 0], [0] * 4, [0] * 4], 'visible="0"'),
        layer("Walls", [[0, 0, 1, 0], [0, 0, 2, 0], [0, 0, 1, 0]]),
        layer("roof", [[0] * 4, [0] * 4, [1, 3, 0, 0]], inner=properties(ceiling="Partial", height="-2")),
    ]
    tiles = f'<tile id="1">{properties(door="true", locked="true")}</tile><tile id="2" class="small_hard"/>'
    loaded = imported(folder, tmx(*layers, tileset=tiles))
    terrain, (door,) = loaded.map.terrain, loaded.map.walls.values()
    assert terrain.surface[0].tolist() == [Surface.WATER_2, Surface.WATER_2, 0, 0]
    assert terrain.obstacle[:, 2].tolist() == [Obstacle.IMPASSABLE, 0, Obstacle.IMPASSABLE]
    assert (terrain.ceiling[2, 1], terrain.height[2, 1], terrain.obstacle[2, 1]) == (
        Ceiling.PARTIAL,
        -2,
        Obstacle.SMALL_HARD,
    )
    assert walls(loaded.map, "door") == [[(2, 1), (2, 2)]] and door.locked
    assert not sees(loaded.map, (1, 1), (3, 1)) and not sees(loaded.map, (1, 0), (3, 0))
    assert not told(loaded, "nothing blocks")
    doubled = imported(folder, tmx(*layers, tileset=tiles), cell="block").map
    assert (doubled.terrain.surface == terrain.surface.repeat(2, 0).repeat(2, 1)).all()


def test_objects_become_walls_ground_tokens_and_notes(folder):
    objects = f"""<objectgroup name="walls" offsetx="8">
      <object x="0" y="0"><polyline points="0,0 0,16"/></object>
      <object type="secret-door" x="-1" y="16" width="2" height="8"/></objectgroup>
      <objectgroup><object name="荒地" x="16" y="0" width="16" height="8"/>
      <object name="Orc" class="Enemy" x="16" y="8" width="16" height="16" visible="0"/>
      <object name="Pit" type="Trigger" x="4" y="4">{properties(dc=15)}<point/></object>
      <object x="0" y="8" width="8" height="8"><text>Hall</text></object>
      <object name="x" x="0" y="16" width="8" height="8">{properties(surface="lava")}</object>
      </objectgroup>"""
    loaded = imported(folder, tmx(objects))
    map_, (orc,) = loaded.map, loaded.map.tokens.values()
    assert (walls(map_, "wall"), walls(map_, "secret-door")) == ([[(1, 0), (1, 2)]], [[(1, 3), (1, 2)]])
    assert map_.terrain.surface[0].tolist() == [0, 0, Surface.ROUGH, Surface.ROUGH]
    assert (orc.name, orc.at, orc.size, orc.side, orc.hidden) == ("Orc", (2, 1), "large", "enemy", True)
    assert notes(map_)[0, 0] == "Pit (Trigger)\ndc: 15" and told(loaded, "surface cannot be “lava”")
    assert [f.text for f in map_.features.values() if f.kind == "label"] == ["Hall"] and not map_.background


def test_a_tileset_is_found_although_the_map_came_from_another_machine(folder):
    tileset = {
        "tilewidth": 8,
        "tileheight": 8,
        "image": "..\\TILES.png",
        "tileproperties": {"0": {"void": True}},
        "tiles": {},
    }
    written(folder / "sets/地形 1.tsj", tileset)
    text = tmx(layer("a", GIDS))
    moved = (
        text[: text.index("<tileset")]
        + '<tileset firstgid="1" source="C:/maps/sets/地形 1.tsj"/>'
        + text.split("</tileset>")[1]
    )
    map_ = imported(folder, moved).map
    assert pixels(map_) == pixels(imported(folder, text).map) and map_.terrain.surface[0, 0] == Surface.VOID


def test_a_missing_picture_is_told_and_the_rules_still_come(tmp_path):
    loaded = imported(tmp_path, tmx(layer("rough", GIDS)))
    assert told(loaded, "“tiles.png” was left out") and told(loaded, "left blank: 10")
    assert (loaded.map.terrain.surface == Surface.ROUGH).sum() == 10 and not loaded.map.background


def test_a_picture_that_would_be_huge_is_made_smaller(folder, monkeypatch):
    whole = pixels(imported(folder, tmx(layer("a", GIDS))).map)
    monkeypatch.setattr(compositing, "_MOST_PIXELS", 16 * 12)
    loaded = imported(folder, tmx(layer("a", GIDS)))
    assert pixels(loaded.map) == whole.resize((16, 12), Image.Resampling.BOX) and told(
        loaded, "reduced to 4 pixels"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (data_layer('<data encoding="csv">1,2</data>'), "Layer “a”: It has 2 tiles; its size calls for 12"),
        (tmx(layer("a", [[1, "x"]])), "Layer “a”: Tile 2 must be a tile's number; found “x”"),
        (
            data_layer('<data encoding="base64" compression="zlib">AAAA</data>'),
            "Layer “a”: Its tiles are damaged",
        ),
        (tmx().replace("orthogonal", "isometric"), "orientation is “isometric”"),
        (tmx('<objectgroup><object x="inf"/></objectgroup>'), r"layers\[0\].objects\[0\].x must be a number"),
        ('<tileset tilewidth="8"/>', "Open the map that uses it"),
    ],
    ids=["count", "number", "damaged", "isometric", "infinite", "tileset"],
)
def test_a_wrong_map_is_refused_with_the_place(folder, text, message):
    with pytest.raises(Refusal, match=message):
        imported(folder, text)


def test_a_tile_that_becomes_a_token_leaves_the_picture_and_one_named_door_fills_its_gap(folder):
    ground = layer("walls", [[0, 1, 0, 0], [0] * 4, [0, 1, 0, 0]])
    objects = (
        '<objectgroup><object gid="2" type="enemy" x="24" y="8"/><object type="door" x="8" y="8" width="8" '
    )
    map_ = imported(folder, tmx(ground, objects + 'height="8"/></objectgroup>')).map
    assert pixels(map_) == pixels(imported(folder, tmx(ground)).map)
    assert map_.tokens["t1"].at == (3, 0) and map_.tokens["t1"].picture in map_.pictures
    assert walls(map_, "door") == [[(1, 1), (1, 2)]]


@pytest.mark.parametrize(("mode", "box"), [("stretch", (0, 0, 8, 8)), ("preserve-aspect-fit", (0, 2, 8, 6))])
@pytest.mark.parametrize(
    "drawn",
    [layer("a", [[9]]), '<objectgroup><object gid="9" x="0" y="8" width="8" height="8"/></objectgroup>'],
)
def test_a_tilesets_fill_mode_says_whether_a_tile_keeps_its_shape(folder, drawn, mode, box):
    wide = (
        f'<tileset firstgid="9" tilewidth="16" tileheight="8" tilerendersize="grid" fillmode="{mode}">'
        '<image source="tiles.png"/></tileset>'
    )
    image = pixels(imported(folder, tmx(wide, drawn)).map)
    assert image.getchannel("A").point(lambda alpha: alpha > 127).getbbox() == box


def test_a_capsule_has_round_ends(folder):
    capsule = (
        '<objectgroup><object class="impassable" width="96" height="48"><capsule/></object></objectgroup>'
    )
    map_ = imported(folder, tmx(capsule, attributes='width="12" height="6"')).map
    rock = map_.terrain.obstacle == Obstacle.IMPASSABLE
    assert rock[0, 3:9].all() and rock[2:4].all() and not rock[[0, 0, -1, -1], [0, -1, 0, -1]].any()
