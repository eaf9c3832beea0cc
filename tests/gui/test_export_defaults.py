"""A GM who changes no setting gives the players no secret."""

import json
import subprocess
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image, ImageDraw
from PySide6.QtGui import QFont, QFontDatabase

from masume.core.formats.exporters.options import Export, recalled, remembering
from masume.core.formats.exporters.views import views_of
from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.model.features import Background, Feature, Light, Picture
from masume.core.model.map import Map
from masume.core.model.sheet import Condition
from masume.core.model.tokens import Token
from masume.gui.cli import masume
from masume.gui.exporting.printing import pdf_of
from masume.gui.widgets import choose
from support.exports import SECRET, open_vault, vault
from support.pictures import decoded, encoded
from support.sketch import wall

pytestmark = pytest.mark.usefixtures("themed")
TESTS = Path(__file__).parents[1]
ONLINE = ["roll20", "owlbear", "ccfolia", "udonarium", "ccfolia-characters"]


@pytest.fixture
def converted(tmp_path_factory):
    def convert(map_, *flags, name="out"):
        """The result has the bytes of each file that was written, a zip's members being files."""
        source, folder = tmp_path_factory.mktemp("in") / f"{name}.masume", tmp_path_factory.mktemp("out")
        save_map(map_, source)
        result = CliRunner().invoke(masume, ["convert", str(source), str(folder / name), *flags])
        assert result.exit_code == 0, result.output
        if not zipfile.is_zipfile(folder / name):
            return {path.name: path.read_bytes() for path in folder.iterdir()}
        with zipfile.ZipFile(folder / name) as archive:
            return {member: archive.read(member) for member in archive.namelist()}

    return convert


@pytest.mark.parametrize("target", ONLINE)
def test_an_online_table_gets_the_players_whole_map(converted, target):
    whole = converted(open_vault("sight"), "--to", target, "--view", "player", "--no-fog")
    assert converted(vault("sight"), "--to", target) == whole
    assert converted(vault("sight"), "--to", target, "--view", "gm") != whole


def test_asking_for_the_players_view_still_gives_their_fog(converted):
    map_ = open_vault("sight")
    assert converted(map_, "--to", "roll20", "--view", "player") != converted(map_, "--to", "roll20")


@pytest.mark.parametrize("target", ONLINE)
def test_no_stored_view_of_the_gms_carries_over_to_an_online_table(target):
    stored = json.loads((TESTS / "frozen/version-1/home/settings.json").read_bytes())["export"]
    for settings in ({}, stored, remembering(stored, Export.to(target, for_players=False))):
        export = recalled(settings, target)
        assert (export.for_players, export.fog) == (True, False)
    seen_only = remembering(stored, Export.to(target, for_players=True, fog=True))
    assert recalled(seen_only, target).fog and not recalled(seen_only, "png").for_players


def test_sheets_at_true_scale_are_the_players(converted):
    def text(*flags):
        pdf = converted(vault(), "--to", "pdf", *flags)["out"]
        return subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout

    assert SECRET.encode() not in text("--scale", "inch")
    assert SECRET.encode() in text("--scale", "inch", "--view", "gm") and SECRET.encode() in text()


def test_the_dialog_turns_to_the_players_whole_map_for_what_they_will_see(gm):
    gm.open(vault("sight")).keys("Ctrl+E")
    dialog = gm.dialog()

    def view():
        return dialog.choices.export.for_players, dialog.choices.export.fog

    dialog.formats.pick("roll20")
    assert view() == (True, False)
    dialog.formats.pick("pdf")
    assert view() == (False, True)
    choose(dialog.choices.fields["scale"], "inch")
    assert view() == (True, False)
    choose(dialog.choices.fields["for_players"], False)
    assert view() == (False, False)


@pytest.mark.parametrize("flags", ["udonarium", "udonarium --room", "ccfolia-characters", "ccfolia --tokens"])
def test_hidden_and_invisible_tokens_stay_out_even_in_the_gms_view(converted, flags):
    ghost = Token("ghost", (3, 1), "Ghost", side="enemy", conditions=(Condition("invisible"),))
    haunted = open_vault().put(ghost, Token("spy", (2, 2), "Spy", side="enemy", hidden=True))
    flags = ["--view", "gm", "--to", *flags.split()]
    assert converted(haunted, *flags) == converted(open_vault(), *flags)


@pytest.mark.parametrize("flags", ["udonarium", "ccfolia-characters", "ccfolia --tokens"])
def test_a_token_that_refers_to_a_hidden_one_is_still_exported(converted, flags):
    rider = Token("rider", (2, 2), mount="steed", conditions=(Condition("frightened", "steed"),))
    map_ = open_vault().put(rider, Token("steed", (2, 2), "Nightmare", "large", hidden=True))
    assert b"Nightmare" not in b"".join(converted(map_, "--view", "gm", "--to", *flags.split()).values())


def test_a_secret_door_is_wall_in_universal_vtt_unless_the_gm_asks(converted):
    usual, asked = (
        json.loads(converted(vault(), "--to", "uvtt", "--pixels", "8", *flags)["out"])
        for flags in ([], ["--secret-doors"])
    )
    assert usual["line_of_sight"] == [[{"x": 4, "y": 0}, {"x": 4, "y": 3}]]
    assert (len(usual["portals"]), len(asked["portals"])) == (1, 2)


@pytest.mark.parametrize(
    "target", ["foundry", "udonarium", "uvtt", "svg", "pdf", "png", "ccfolia-characters"]
)
def test_nothing_inside_a_players_export_holds_the_name_of_the_map_or_its_file(converted, target):
    files = converted(vault(), "--to", target, "--view", "player", name=f"{SECRET}-tomb")
    inside = b"".join(files.values())
    assert not any(SECRET.encode(encoding) in inside for encoding in ("utf-8", "utf-16-be"))
    if target == "foundry":
        assert json.loads(files[f"{SECRET}-tomb"])["background"]["src"] in files


@pytest.mark.parametrize("target", ["png", "svg", "uvtt"])
def test_no_pixel_of_a_pictures_secret_room_is_in_the_players_whole_map(converted, target):
    def exported(colour):
        image = Image.new("RGB", (400, 200), "tan")
        ImageDraw.Draw(image).polygon([(225, 0), (400, 0), (400, 200), (310, 200)], colour)
        picture = Picture.of(encoded(image), image.size)
        map_ = replace(Map.blank(8, 4), background=Background(picture.id, (0, 0), (8, 4)))
        map_ = map_.put(picture, wall("door", (4.5, 0), (6.2, 4), kind="secret-door"))
        return converted(map_, "--to", target, "--view", "player", "--no-fog", "--pixels", "40")["out"]

    assert exported("red") == exported("blue")
    if target == "png":
        assert decoded(exported("red")).convert("RGB").getpixel((205, 145)) == (210, 180, 140)


def test_the_new_walls_and_a_light_for_the_dark_come_back_from_foundry(converted, tmp_path):
    kinds = ["curtain", "terrain", "low"]
    map_ = Map.blank(5, 2).put(
        *(wall(kind, (x, 0), (x, 2), kind=kind) for x, kind in enumerate(kinds, 1)),
        Light("night", (0.5, 0.5), 1, 2, only_in_dark=True),
    )
    for view in ("gm", "player"):
        scene = converted(map_, "--to", "foundry", "--pixels", "8", "--view", view)["out"]
        (tmp_path / "scene.json").write_bytes(scene)
        again = open_map(tmp_path / "scene.json").map
        assert {w.kind: w.points for w in again.walls.values()} == {k: map_.walls[k].points for k in kinds}
        assert [light.only_in_dark for light in again.lights.values()] == [True]
    file = json.loads(converted(map_, "--to", "uvtt", "--pixels", "8")["out"])
    assert [(each["position"]["x"], each["closed"]) for each in file["portals"]] == [(1, True)]
    assert file["line_of_sight"] == [[{"x": 2, "y": 0}, {"x": 2, "y": 2}]]
    assert file["objects_line_of_sight"] == file["lights"] == []


def test_each_new_wall_has_its_own_look_in_an_svg(converted):
    maps = (
        Map.blank(2, 2).put(wall("w", (1, 0), (1, 2), kind=k)) for k in ("wall", "curtain", "terrain", "low")
    )
    assert len({converted(map_, "--to", "svg", "--style", "ink")["out"] for map_ in maps}) == 4


def test_text_copied_from_a_pdf_keeps_its_digits_and_ideographs(qapp):
    if "Noto Sans CJK JP" not in QFontDatabase.families():
        pytest.skip("this system lacks Noto Sans CJK")
    map_ = open_map(TESTS / "inputs/pdf-digits.masume").map.put(Feature("n", "note", (0, 3), "長い竜の一人"))
    usual = qapp.font()
    qapp.setFont(QFont("Noto Sans CJK JP"))
    try:
        export = Export.to("pdf", style="ink")
        pdf = pdf_of(views_of(map_, export), export)
    finally:
        qapp.setFont(usual)
    text = subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True, check=True).stdout.decode()
    for words in ("Level 2", "DC 15, 2d6 damage, 120 gp", "落とし穴 難易度15 2D6", "長い竜の一人"):
        assert words in text
