"""A GM makes a campaign, fills it, finds things in it, and comes back to it."""

import json
import shutil
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from masume.core.campaign.folder import CAMPAIGN_FILE
from masume.core.formats.native.saving import save_map
from masume.core.formats.opening import open_map
from masume.core.model.features import Feature, Link
from masume.gui.settings import Settings
from support.campaigns import map_path, place, three_maps
from support.driver import Answer, answer_boxes
from support.scenes import fighter


@pytest.fixture
def folder(tmp_path):
    return three_maps(tmp_path / "Salt Road")


def home(gm, folder=None):
    if folder:
        gm.window.files.open(folder)
    gm.window.campaigns.show_home()
    gm.window.campaigns.refresh()
    QApplication.processEvents()
    return gm.window.home_page.home.content


def tiles(page):
    return [(tile.summary.name, tile.caption) for tile in page.grid.tiles.rows]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_new_campaign_takes_the_maps_that_are_made_at_home(gm, tmp_path):
    gm.window.startup.done = True
    gm.push("New campaign")
    gm.dialog().name.setText("塩の道")
    gm.dialog().folder.setText(str(folder := tmp_path / "塩の道"))
    gm.accept()
    for _each in range(2):
        gm.push("New map", home(gm))
        gm.dialog().name.setText("Inn: upstairs?")
        gm.accept()
        QApplication.processEvents()
    assert sorted(path.as_posix() for path in contents(folder)) == [
        "maps/Inn upstairs 2.masume",
        "maps/Inn upstairs.masume",
        CAMPAIGN_FILE,
    ]
    assert home(gm).title.text() == "塩の道" and len(tiles(home(gm))) == 2


def test_home_shows_the_party_first_with_pictures_and_writes_nothing_in_the_folder(gm, folder, qtbot):
    before, page = contents(folder), home(gm, folder)
    assert tiles(page) == [("Inn", "The party is here"), ("Crypt", "2 creatures"), ("Road", "1 creature")]
    art = gm.workspace.render_queues.art
    qtbot.waitUntil(lambda: all(art.get(tile.job) for tile in page.grid.tiles.rows))
    gm.push("Continue", page)
    assert gm.workspace.tab.path == map_path(folder, "Inn") and gm.window.mode.name == "play"
    QApplication.processEvents()
    assert contents(folder) == before and not gm.workspace.document.unsaved


def test_the_samples_can_be_reached_while_a_campaign_is_open(gm, folder):
    page, window = home(gm, folder), gm.window
    window.commands["samples"].trigger()
    assert window.start_page.isVisible() and not page.isVisible()
    window.tabs.home.click()
    assert page.isVisible() and window.campaigns.campaign is not None


def test_opening_one_of_its_maps_finds_the_campaign_and_a_lone_map_needs_none(gm, folder, tmp_path):
    gm.window.files.open(shutil.copy(map_path(folder, "Inn"), tmp_path / "alone.masume"))
    assert gm.window.campaigns.campaign is None and len(gm.map.tokens) == 2
    gm.window.files.open(map_path(folder, "Road"))
    assert gm.window.campaigns.campaign.name == "The Salt Road"


def test_the_next_start_comes_back_to_the_campaign(gm, folder, new_window, qtbot):
    home(gm, folder)
    gm.window.close()
    again = new_window(Settings.load())
    again.window.startup.begin([])
    qtbot.waitUntil(lambda: again.window.startup.done)
    assert home(again).whereabouts.text() == "The party is on “Inn”."


def test_files_from_outside_are_noticed_and_a_damaged_one_is_named(gm, folder, qtbot, monkeypatch):
    monkeypatch.setattr("masume.gui.campaign.store._LOOK_MS", 10)
    page = home(gm, folder)
    save_map(place("Tower"), folder / "Tower.masume")
    map_path(folder, "Road").write_text("<<<<<<< HEAD\n{")
    map_path(folder, "Crypt").unlink()
    expected = [("Inn", "The party is here"), ("Road", "Cannot be read"), ("Tower", "")]
    qtbot.waitUntil(lambda: tiles(page) == expected)
    assert "maps/Road.masume" in page.alerts.texts["problems"]


def test_an_open_map_that_was_changed_outside_is_offered_and_unsaved_work_stays(gm, folder):
    gm.window.files.open(path := map_path(folder, "Road"))
    gm.workspace.document.do("Rename", lambda map_: replace(map_, name="Mine"))
    save_map(place("Theirs"), path)
    gm.window.campaigns.refresh()
    gm.push("Open the new version")
    assert [(tab.title, tab.path) for tab in gm.workspace.tabs] == [
        ("Mine (your version)", None),
        ("Theirs", path),
    ]


@pytest.mark.parametrize("typed", ["gob", "ゴブリン", "ごぶ", "ＧＯＢＬＩＮ"])
def test_the_search_opens_a_creature_on_its_map(gm, folder, typed):
    home(gm, folder).search.setText(typed)
    gm.keys("Return")
    assert gm.map.name == "Crypt" and [token.name for token in gm.workspace.selected] == ["Goblin"]


def test_the_search_finds_notes_and_unsaved_creatures_from_a_map(gm, folder):
    (folder / "plot.md").write_text("# The plot\n\n魔女はオーガを飼う。An ogre serves her.", "utf-16")
    home(gm, folder)
    gm.window.files.open(map_path(folder, "Inn"))
    ogre = place("", fighter("Ogre", 5, 5, "enemy")).tokens["Ogre"]
    gm.workspace.document.do("Place", lambda map_: map_.put(ogre))
    gm.keys("Ctrl+Shift+F")
    gm.type("ogre")
    found = [(row.hit.kind, row.hit.title) for row in gm.dialog().field.results.hits.rows]
    assert found == [("creature", "Ogre"), ("note", "The plot")]


def test_maps_that_are_added_together_keep_their_links_and_their_originals(gm, folder, tmp_path):
    (outside := tmp_path / "old").mkdir()
    for name, other in (("Up", "Down"), ("Down", "Up")):
        stairs = Feature("s", "prop", (2, 2), prop="stairs-up", link=Link(f"{other}.masume", "s"))
        save_map(place(name).put(stairs), outside / f"{name}.masume")
    before = contents(outside)
    home(gm, folder)
    gm.window.campaign_files.add_files(sorted(outside.iterdir()))
    links = [open_map(map_path(folder, name)).map.features["s"].link.map for name in ("Up", "Down")]
    assert links == ["Down.masume", "Up.masume"] and contents(outside) == before


def test_closing_asks_about_unsaved_maps_and_cancel_keeps_the_campaign(gm, folder, monkeypatch):
    gm.window.files.open(map_path(folder, "Inn"))
    gm.workspace.document.do("Rename", lambda map_: replace(map_, name="Tavern"))
    answer_boxes(monkeypatch, Answer.Cancel, Answer.Save)
    gm.window.commands["campaign-close"].trigger()
    assert gm.window.campaigns.campaign and gm.workspace.tabs
    gm.window.commands["campaign-close"].trigger()
    assert gm.window.campaigns.campaign is None and gm.window.start_page.isVisible()
    assert open_map(map_path(folder, "Inn")).map.name == "Tavern"


def test_a_moved_campaign_is_whole_and_holds_no_path_of_this_machine(gm, folder, tmp_path):
    gm.window.files.open(map_path(folder, "Inn"))
    gm.keys("Ctrl+S")
    saved = contents(folder)
    gm.keys("Ctrl+S")
    assert contents(folder) == saved and not any(tmp_path.name.encode() in data for data in saved.values())
    assert json.loads((folder / "characters" / "Aria.json").read_bytes())["map"] == "maps/Inn.masume"
    gm.window.commands["campaign-close"].trigger()
    page = home(gm, folder.rename(tmp_path / "moved"))
    assert [(row.hit.title, row.figure, row.hit.detail) for row in page.characters.hits.rows] == [
        ("Aria", "20/20", "Inn"),
        ("Bram", "20/20", "Inn"),
    ]


def test_home_pictures_an_open_map_as_it_is_and_not_as_it_was_saved(gm, folder):
    def picture():
        tile = next(each for each in home(gm).grid.tiles.rows if each.summary.name == "Road")
        return tile.job.run(gm.workspace.render_queues.art_cache)

    gm.window.files.open(map_path(folder, "Road"))
    saved = picture()
    gm.window.files.open(map_path(folder, "Road"))
    gm.keys("Ctrl+1", "M")
    gm.drag((1, 1), (5, 5))
    assert gm.workspace.document.unsaved and picture() != saved
