import base64
import io
import json
import zipfile
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from masume.core.errors import Refusal
from masume.core.formats.exporters import pictures
from masume.core.formats.exporters.options import FORMATS, Export
from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.model.features import Background, Picture
from masume.core.model.floors import floor_alone
from masume.core.model.grid import Rect
from masume.core.model.map import Map
from masume.core.model.tokens import Token
from masume.core.progress import Cancelled, Progress, watching
from masume.core.rules.referee import Referee
from masume.core.vision.explored import with_revealed
from masume.gui.cli import masume
from masume.gui.exporting.export_files import export_map
from masume.gui.file_dialogs import sample_paths
from masume.gui.render import export as drawing
from masume.gui.render.export import ExportRenderer, draw_export, to_pillow
from support.any_place import any_place
from support.exports import ODD_AS_WRITTEN, SECRET, open_vault, vault
from support.pictures import decoded, encoded

pytestmark = pytest.mark.usefixtures("themed")
FILES = [name for name in FORMATS if FORMATS[name].family != "paper"]
SVG = "{http://www.w3.org/2000/svg}"


def exported(map_, folder, target, **choices):
    """The bytes of each file, a zip's members being files."""
    folder.mkdir(exist_ok=True)
    done = export_map(map_, Export.to(target, **{"pixels": 24} | choices), folder / "out")
    if target != "udonarium":
        return [path.read_bytes() for path in done.paths]
    with zipfile.ZipFile(done.paths[0]) as archive:
        return [archive.read(name) for name in archive.namelist()]


def painted(map_, image):
    picture = Picture.of(encoded(image), image.size)
    return replace(map_, background=Background(picture.id, (0, 0), map_.bounds[2:])).put(picture)


def convert(map_, folder, name, *flags):
    save_map(map_, folder / "in.masume")
    return CliRunner().invoke(masume, ["convert", str(folder / "in.masume"), str(folder / name), *flags])


@pytest.mark.parametrize("fog", ["off", "sight"])
@pytest.mark.parametrize("target", FILES)
def test_the_players_file_is_the_same_with_the_secrets_as_without(target, fog, tmp_path):
    files = exported(vault(fog), tmp_path / "a", target, for_players=True, legend=True)
    assert files == exported(open_vault(fog), tmp_path / "b", target, for_players=True, legend=True)
    assert SECRET.encode() not in b"".join(files)
    assert files != exported(
        vault(fog), tmp_path / "c", target, for_players=False, legend=True, secret_doors=True
    )


@pytest.mark.parametrize("target", ["png", "svg", "uvtt", "foundry", "udonarium", "roll20"])
def test_what_a_picture_shows_under_the_fog_is_in_no_file(target, tmp_path):
    def files(name, east):
        image = Image.new("RGB", (320, 160), "tan")
        image.paste(east, (200, 0, 320, 160))
        map_ = with_revealed(painted(open_vault("manual"), image), Rect(0, 0, 4, 4), True)
        return [
            exported(map_, tmp_path / f"{name}{fog}", target, for_players=True, fog=fog)
            for fog in (True, False)
        ]

    (fogged, clear), (other_fogged, other_clear) = files("a", "red"), files("b", "blue")
    assert fogged == other_fogged and clear != other_clear


def test_the_gms_scene_has_its_secrets_in_the_data_and_not_in_the_picture(tmp_path):
    scene, picture = exported(vault("sight"), tmp_path / "a", "foundry")
    assert SECRET.encode() in scene and json.loads(scene)["background"]["src"] == "out.png"
    assert picture == exported(open_vault(), tmp_path / "b", "foundry")[1]


@pytest.mark.parametrize(("name", "kind"), [("a.png", "PNG"), ("a.JPG", "JPEG"), ("a.webp", "WEBP")])
def test_a_picture_is_exactly_the_map(name, kind, tmp_path):
    assert convert(vault(), tmp_path, name, "--pixels", "21").exit_code == 0
    with Image.open(tmp_path / name) as image:
        assert (image.format, image.size) == (kind, (168, 84))


@pytest.mark.parametrize("on_picture", [False, True])
def test_each_switch_changes_the_picture(on_picture, tmp_path):
    map_ = vault().with_layer("height", np.eye(4, 8))
    map_ = painted(map_, Image.new("RGB", (80, 40), "tan")) if on_picture else map_
    switches = [{}, {"grid": False}, {"tokens": False}, {"marks": False}, {"marks": False, "grid": False}]
    switches += [{"legend": True}, {"style": "ink"}]
    assert len({exported(map_, tmp_path, "png", **each)[0] for each in switches}) == len(switches)


def test_a_picture_drawn_in_pieces_has_no_seams(monkeypatch):
    still = ExportRenderer(vault(), Export.to("png", style="illustrated"))
    monkeypatch.setattr(drawing, "_PIECE", 3 * 32)
    whole = to_pillow(still.draw(still.map.bounds, 32))
    assert np.abs(np.asarray(draw_export(still, 32), int) - np.asarray(whole)).max() <= 2


@pytest.mark.parametrize("style", ["ink", "symbols"])
@pytest.mark.parametrize("source", [*sample_paths(), 1, 2], ids=lambda each: getattr(each, "stem", each))
def test_an_svg_of_lines_holds_no_pixels_and_looks_like_the_png(source, style, tmp_path):
    map_ = any_place(source) if isinstance(source, int) else floor_alone(open_map(source).map, 0)
    (svg,), (png,) = (exported(map_, tmp_path, kind, style=style, pixels=30) for kind in ("svg", "png"))
    assert not list(ElementTree.fromstring(svg).iter(f"{SVG}image"))
    reader = QSvgRenderer(svg)
    image = QImage(reader.defaultSize(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        reader.render(painter)
    ours, theirs = (
        np.asarray(each.convert("L").reduce(15), int) for each in (to_pillow(image), decoded(png))
    )
    assert np.abs(ours - theirs).mean() < 6 and np.percentile(np.abs(ours - theirs), 99.5) < 40


def test_an_illustrated_svg_is_one_picture_beneath_lines_and_keeps_names_as_text(tmp_path):
    root = ElementTree.fromstring(exported(vault(), tmp_path, "svg", style="illustrated")[0])
    (ground,) = root.iter(f"{SVG}image")
    data = ground.get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
    assert (
        decoded(base64.b64decode(data)).size == (192, 96) == (int(root.get("width")), int(root.get("height")))
    )
    assert ODD_AS_WRITTEN in [title.text for title in root.iter(f"{SVG}title")]


@pytest.mark.parametrize(
    ("name", "pixels", "typed"),
    [("roll20", 70, "8 × 4 units"), ("owlbear", 150, "8 columns and 4 rows"), ("ccfolia", 96, "width of 16")],
)
def test_a_preset_gives_its_size_and_says_what_to_type(name, pixels, typed, tmp_path):
    result = convert(vault(), tmp_path, "a.png", "--to", name, "--view", "gm")
    with Image.open(tmp_path / "a.png") as image:
        assert (image.format, image.size) == ("PNG", (8 * pixels, 4 * pixels))
    assert typed in result.stdout and "gives away secrets" in result.stderr


def test_a_picture_shrinks_until_the_program_would_take_it(tmp_path, monkeypatch):
    monkeypatch.setitem(pictures._PROFILES, "roll20", pictures.ExportProfile(70, 10**9, 20_000))
    noise = Image.fromarray(np.random.default_rng(1).integers(0, 255, (280, 560, 3), np.uint8))
    done = export_map(painted(Map.blank(8, 4), noise), Export.to("roll20"), tmp_path / "a.jpg")
    width, height = decoded(data := done.paths[0].read_bytes()).size
    assert len(data) <= 20_000 and width == 2 * height and f"{width // 8} pixels" in done.report.losses[0]


@pytest.mark.parametrize("target", ["png", "webp", "svg", "uvtt", "foundry", "udonarium"])
def test_a_size_beyond_the_format_is_refused_before_anything_is_drawn(target, tmp_path, monkeypatch):
    monkeypatch.setattr(ExportRenderer, "__init__", None)
    with pytest.raises(Refusal, match="too big"):
        exported(Map.blank(500, 500), tmp_path, target, pixels=512)


@pytest.mark.parametrize("target", ["png", "svg", "pdf", "foundry", "udonarium"])
def test_cancelling_at_any_moment_leaves_the_old_file_and_no_other(target, tmp_path):
    class Impatient(Progress):
        patience = looks = 0

        def __getattribute__(self, name):
            if name == "cancelled":
                self.looks += 1
                return self.looks == self.patience
            return super().__getattribute__(name)

    # The first export of a process also draws what later ones find ready.
    for _export in range(2):
        with watching(whole := Impatient()):
            exported(vault(), tmp_path / "whole", target)
    (folder := tmp_path / "cut").mkdir()
    (folder / "out").write_bytes(b"old")
    for patience in (1, whole.looks // 2, whole.looks - 1, whole.looks):
        (progress := Impatient()).patience = patience
        with watching(progress), pytest.raises(Cancelled):
            exported(vault(), folder, target)
        assert list(folder.iterdir()) == [folder / "out"] and (folder / "out").read_bytes() == b"old"


def test_convert_names_the_picture_of_a_scene_and_spares_one_that_is_there(tmp_path):
    (tmp_path / "a.png").write_bytes(b"mine")
    result = convert(vault(), tmp_path, "a.json", "--to", "foundry", "--pixels", "20")
    assert "a-2.png" in result.stdout and (tmp_path / "a.png").read_bytes() == b"mine"
    assert json.loads((tmp_path / "a.json").read_bytes())["background"]["src"] == "a-2.png"


def test_convert_says_when_a_flag_means_nothing(tmp_path):
    result = convert(open_vault(), tmp_path, "a.png", "--paper", "A3", "--pixels", "10")
    assert (result.exit_code, result.stderr) == (0, "masume: warning: --paper means nothing for png.\n")


@pytest.mark.parametrize("name", ["a.dd2vtt", "a.json"])
def test_a_sample_map_comes_back_with_its_picture_doors_and_sight(name, tmp_path):
    first = open_map(sample_paths()[0]).map
    assert convert(first, tmp_path, name, "--pixels", "12").exit_code == 0
    second = open_map(tmp_path / name).map
    assert (second.bounds, second.background.size) == (first.bounds, first.bounds[2:])
    doors = [{wall.points for wall in each.walls.values() if wall.opens} for each in (first, second)]
    assert doors[0] == doors[1]
    clear = [Token("t", at) for at in first.bounds.squares() if not first.terrain.obstacle[at[::-1]]][::9]
    before, after = (
        [referee.sight(a, b).visible for a, b in combinations(clear, 2)]
        for referee in (Referee(first), Referee(second))
    )
    assert before == after and any(before)


@pytest.mark.parametrize("flags", [[], ["--room"]])
def test_a_udonarium_zip_comes_back_with_its_heights_and_characters(flags, tmp_path):
    first = vault().with_layer("height", np.eye(4, 8, 3) * 3)
    assert convert(first, tmp_path, "a.zip", "--view", "gm", *flags).exit_code == 0
    second = open_map(tmp_path / "a.zip").map
    assert (second.terrain.height == first.terrain.height).all() and second.background
    (hero,) = (token for token in second.tokens.values() if token.name == ODD_AS_WRITTEN)
    assert (hero.at, hero.health.hp, hero.health.max_hp, hero.stats["mp"]) == ((1, 1), 7, 12, 3)


def test_a_ccfolia_character_comes_back(tmp_path):
    assert convert(open_vault(), tmp_path, "a.txt", "--to", "ccfolia-characters").exit_code == 0
    (hero,) = open_map(tmp_path / "a.txt").map.tokens.values()
    assert (hero.name, hero.size, hero.health.hp) == (ODD_AS_WRITTEN, "medium", 7)


@pytest.mark.parametrize(
    ("target", "choices", "lit"),
    [("png", {}, False), ("png", {"darkness": False}, True), ("roll20", {}, True)],
)
def test_ground_explored_in_the_dark_can_be_exported_evenly_lit(tmp_path, target, choices, lit):
    map_ = open_vault("sight")
    map_ = with_revealed(replace(map_, options=replace(map_.options, light="dark")), Rect(0, 0, 4, 4), True)
    (data,) = exported(map_, tmp_path, target, for_players=True, **choices)
    west, _middle, east = np.array_split(np.asarray(Image.open(io.BytesIO(data)).convert("L")), 3, axis=1)
    assert (np.median(west) > 150) == lit and east.max() < 20
