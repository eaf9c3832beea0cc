import json
import subprocess
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from PySide6.QtWidgets import QMessageBox

from masume.core.editing.drawing.region import Region
from masume.core.editing.drawing.resize import resized
from masume.core.editing.floors.arrange import add_floor, rename_floor
from masume.core.editing.floors.openings import make_opening
from masume.core.editing.floors.roofs import roof_over
from masume.core.editing.floors.stair_ends import edit_floor
from masume.core.errors import Refusal
from masume.core.formats.exporters.options import FORMATS, Export, recalled, remembering
from masume.core.formats.exporters.output import floor_paths
from masume.core.formats.exporters.secret_floors import public_floors
from masume.core.formats.exporters.views import views_of
from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.model.features import Feature, Light
from masume.core.model.grid import Rect
from masume.core.model.tokens import Token
from masume.gui.cli import masume
from masume.gui.exporting.export_files import export_map
from masume.gui.exporting.pages import pages_of
from masume.gui.widgets import choose
from support.pictures import decoded
from support.sketch import wall
from support.storeys import house, with_prop

pytestmark = pytest.mark.usefixtures("qapp")
QUICK = {"pixels": 10, "style": "ink", "legend": False}
HERO = Token("hero", (5, 3), "Ansa", side="party")


def exported(folder, map_, target, **choices):
    """Returns the files that an export leaves in a new folder, and its losses."""
    folder.mkdir()
    export = Export.to(target, **QUICK | choices)
    done = export_map(map_, export, folder / f"out{export.suffix}")
    return {path.name: path.read_bytes() for path in folder.iterdir()}, "\n".join(done.report.losses)


def with_loft(map_):
    map_ = edit_floor(rename_floor(map_, 1, "Loft"), 1, lambda view: view.put(Light("l", (6, 6), 1, 2)))
    return map_.put(HERO, Token("owl", (6, 6), "Owl", side="party", floor=1))


def with_hidden_cellar(map_, secret):
    map_, cellar = add_floor(map_, 0, below=True, name="hush vault")
    map_ = with_prop(map_, 0, "trapdoor", (7, 6), secret=secret)
    map_ = edit_floor(
        map_, cellar, lambda view: view.put(Light("l", (6, 6), 3, 6), Feature("x", "label", (6, 4), "hush"))
    )
    return map_.put(Token("ghoul", (6, 5), "hush ghoul", floor=cellar))


def test_each_floor_is_a_file_with_its_own_walls_lights_and_tokens(tmp_path):
    map_ = with_loft(house(2))
    files, losses = exported(tmp_path / "a", map_, "uvtt")
    lights = {name: len(json.loads(data)["lights"]) for name, data in files.items()}
    assert lights == {"out-Ground floor.dd2vtt": 0, "out-Loft.dd2vtt": 1}
    assert "Tokens: 2." in losses and "Stairs and openings are only drawn" in losses
    files, losses = exported(tmp_path / "b", map_, "foundry", floor=1)
    scene = json.loads(files["out.json"])
    assert scene["name"] == "out · Loft" and [token["name"] for token in scene["tokens"]] == ["Owl"]
    assert sorted(files) == ["out.json", "out.png"] and "The other floors: 1." in losses


def test_a_pdf_and_the_characters_hold_all_floors(tmp_path):
    map_ = with_loft(house(2))
    exported(tmp_path / "a", map_, "pdf")
    pages = subprocess.run(
        ["pdftotext", tmp_path / "a/out.pdf", "-"], capture_output=True, text=True, check=True
    )
    assert [("Ground floor" in page, "Loft" in page) for page in pages.stdout.split("\f")[:-1]] == [
        (True, False),
        (False, True),
    ]
    for floor, names in ((None, ["Ansa", "Owl"]), (1, ["Owl"])):
        (data,) = exported(tmp_path / str(floor), map_, "ccfolia-characters", floor=floor)[0].values()
        assert [json.loads(line)["data"]["name"] for line in data.splitlines()] == names


def test_roofs_are_drawn_only_when_asked_for(tmp_path):
    bare = house(2)
    roofed = edit_floor(bare, 1, lambda view: roof_over(view, (6, 4)))
    for name, view in (("gm", {}), ("whole", {"for_players": True, "fog": False})):
        plain, lifted, shown = (
            decoded(
                exported(tmp_path / f"{name}{n}", map_, "png", floor=0, roofs=roofs, **view)[0]["out.png"]
            ).tobytes()
            for n, (map_, roofs) in enumerate(((bare, False), (roofed, False), (roofed, True)))
        )
        assert plain == lifted != shown


@pytest.mark.parametrize("target", ["png", "svg", "uvtt", "foundry", "ccfolia-characters"])
@pytest.mark.parametrize(
    ("fog", "whole", "secret"), [("off", True, True), ("sight", True, False), ("sight", False, False)]
)
def test_a_secret_or_unseen_storey_changes_nothing_that_the_players_get(tmp_path, target, fog, whole, secret):
    plain = with_prop(house(1, fog), 0, "trapdoor", (7, 6), secret=secret).put(HERO)
    hiding = with_hidden_cellar(house(1, fog), secret).put(HERO)
    view = {"for_players": True, "fog": not whole}
    files, losses = exported(tmp_path / "hiding", hiding, target, **view)
    assert files == exported(tmp_path / "plain", plain, target, **view)[0]
    assert ("only a secret way leads to: 1" if secret else "has not seen: 1") in losses


def test_the_players_get_no_floors_name_and_an_unseen_floor_only_if_it_is_chosen(tmp_path):
    view = {"for_players": True, "fog": False}
    map_ = with_hidden_cellar(with_loft(house(2)), secret=True)
    assert sorted(exported(tmp_path / "a", map_, "png", **view)[0]) == [
        "out-Ground floor.png",
        "out-Upper floor 1.png",
    ]
    with pytest.raises(Refusal, match="Only a secret way leads to “hush vault”"):
        exported(tmp_path / "b", map_, "png", floor=2, **view)
    unseen = house(2, "sight").put(HERO)
    assert list(exported(tmp_path / "c", unseen, "png", floor=1, **view)[0]) == ["out.png"]
    with pytest.raises(Refusal, match="seen nothing of “Upper floor 1”"):
        exported(tmp_path / "d", unseen, "png", floor=1, for_players=True)


def test_a_secret_cellar_does_not_show_through_an_opening(tmp_path):
    def pit(view):
        return make_opening(view, Region(Rect(5, 4, 3, 2), np.ones((2, 3), bool)))

    plain, hiding = (edit_floor(each, 0, pit) for each in (house(1), with_hidden_cellar(house(1), True)))
    view = {"for_players": True, "fog": False}
    assert (
        exported(tmp_path / "a", plain, "png", **view)[0]
        == exported(tmp_path / "b", hiding, "png", **view)[0]
    )


def test_stairs_say_which_side_of_a_secret_door_is_public():
    door = (wall("a", (9, 2), (9, 7)), wall("b", (9, 7), (9, 8), kind="secret-door"))
    upstairs = public_floors(edit_floor(house(2), 1, lambda view: view.put(*door)))
    assert upstairs[1][4, 5] and not upstairs[1][4, 10]
    assert list(public_floors(edit_floor(house(3), 0, lambda view: view.put(*door)).put(HERO))) == [0]


def test_floors_of_one_name_get_files_of_their_own():
    names = [path.name for path in floor_paths(Path("a/inn.png"), ["Up/stairs", "up stairs", "地下"])]
    assert names == ["inn-Up stairs.png", "inn-up stairs-2.png", "inn-地下.png"]


def test_the_floor_is_not_remembered():
    assert all(recalled(remembering({}, Export.to(name, floor=1)), name).floor is None for name in FORMATS)


def run(*args):
    return CliRunner().invoke(masume, [str(arg) for arg in args])


def test_the_command_line_takes_a_floor_and_says_what_it_left_out(tmp_path):
    save_map(with_loft(house(2)), source := tmp_path / "inn.masume")
    convert = ("convert", source, out := tmp_path / "o.uvtt", "--pixels", 4, "--style", "ink")
    assert "Only “Ground floor” was exported" in run(*convert).stderr and not open_map(out).map.lights
    for given in ("1", "loft"):
        out.unlink()
        assert run(*convert, "--floor", given).exit_code == 0 and open_map(out).map.lights
    assert "0 Ground floor, 1 Loft" in run(*convert, "--floor", "2").stderr
    (tmp_path / "o-Loft.uvtt").write_text('{"resolution": {"map_size": {"x": 2, "y": 2}}}')
    assert "o-Loft.uvtt is another map" in run(*convert, "--floor", "all").stderr
    assert "o-Ground floor.uvtt" in run(*convert, "--floor", "all", "--force").stdout
    run(
        "convert",
        tmp_path / "o-Ground floor.uvtt",
        back := tmp_path / "b.masume",
        "--above",
        tmp_path / "o-Loft.uvtt",
    )
    facts = json.loads(run("info", back, "--json").stdout)
    assert [(each["name"], each["base"]) for each in facts["floors"]] == [("Ground floor", 0), ("Loft", 4)]
    assert facts["lights"] == 1 and "Floor 1: Loft, at level 4" in run("info", back).stdout
    findings = json.loads(run("check", back, "--json").stdout)["findings"]
    assert [each["floor"] for each in findings if each["code"] == "check.floor-cut-off"] == [1]


def test_the_dialog_offers_floors_only_where_there_are_some(gm, monkeypatch, tmp_path):
    gm.open(house(1)).keys("Ctrl+E")
    assert not gm.dialog().choices.fields["floor"].isVisible()
    gm.dialog().reject()
    gm.open(with_loft(house(2))).keys("Ctrl+E")
    dialog = gm.dialog()
    choose(dialog.choices.fields["style"], "ink")
    dialog.choices.fields["pixels"].setValue(6)
    gm.qtbot.waitUntil(lambda: not dialog.preview.busy)
    assert dialog.choices.fields["floor"].isVisible() and dialog.preview.pages.count() == 2
    (tmp_path / "inn-Loft.png").write_bytes(b"mine")
    gm.answer_file_dialogs(monkeypatch, tmp_path / "inn.png")
    monkeypatch.setattr(QMessageBox, "exec", lambda _box: QMessageBox.StandardButton.Cancel)
    dialog.go.click()
    assert [path.read_bytes() for path in tmp_path.glob("inn*")] == [b"mine"]
    monkeypatch.setattr(QMessageBox, "exec", lambda _box: QMessageBox.StandardButton.Yes)
    dialog.go.click()
    assert [decoded(path.read_bytes()).size for path in tmp_path.glob("inn*")] == [(96, 60)] * 2
    gm.dialog().close()


def test_open_air_takes_no_sheets():
    map_, export = (
        resized(house(2), Rect(0, 0, 30, 10)),
        Export.to("pdf", scale="inch", orientation="portrait"),
    )
    sheets = {
        pages.title: len(pages.layout.tiles) for pages, _page in pages_of(views_of(map_, export), export)
    }
    assert sheets["Upper floor 1"] == 2 < sheets["Ground floor"]


@pytest.mark.parametrize("target", ["svg", "roll20", "udonarium"])
def test_the_other_formats_write_a_file_for_each_floor(tmp_path, target):
    files, _losses = exported(tmp_path / "a", with_loft(house(2)), target, for_players=False)
    assert sorted(Path(name).stem for name in files) == ["out-Ground floor", "out-Loft"]
    assert len(set(files.values())) == 2


def test_a_party_that_has_seen_only_the_loft_gets_that_by_default(tmp_path):
    save_map(
        house(2, "manual").put(Token("owl", (6, 6), side="party", floor=1)), source := tmp_path / "a.masume"
    )
    done = run("convert", source, tmp_path / "o.png", "--view", "player", "--pixels", 4, "--style", "ink")
    assert "Only “Upper floor 1” was exported" in done.stderr and (tmp_path / "o.png").exists()
