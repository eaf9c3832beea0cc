"""The encounter builder, the rewards, cropping and the pen, as the GM uses them."""

from dataclasses import replace

import numpy as np
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest

from masume.core.campaign.folder import make_campaign
from masume.core.formats.native.saving import save_map
from masume.core.model.map import Map, Options
from masume.core.model.sheet import Belonging, Health
from masume.gui.tokens.portraits import drop_picture
from masume.gui.tool import Pointer
from support.board import pixels, seen
from support.driver import mid
from support.pictures import decoded
from support.sketch import wall
from support.table import foe, hero

PARTY = (hero("a", (0, 0), name="Ann", stats={"level": 1}), hero("b", (1, 0), name="Bo", stats={"level": 2}))
FIELD = Map.blank(10, 8).put(*PARTY)


def builder(gm, map_=FIELD):
    gm.open(map_)
    gm.keys("Shift+T")
    return gm.window.canvas.tool.panel.content


def test_a_filtered_group_is_weighed_and_placed_hidden_in_one_drag(gm):
    panel = builder(gm)
    gm.set_field("Habitat", "Swamp")
    gm.set_field("Creature type", "Humanoid")
    gm.set_field("Highest", "Up to CR 2")
    assert [row.name for row in panel.entries.found.rows] == ["Druid", "Lizardfolk"]
    QTest.keyClicks(panel.entries.field, "liz\r")
    assert panel.difficulty.summary.text() == "100 XP · Low difficulty"
    gm.push("One Lizardfolk more")
    assert panel.difficulty.summary.text() == "200 XP · Moderate difficulty"
    panel.hide_them.setChecked(True)
    gm.drag(mid(2, 4), mid(7, 4))
    assert [(each.at, each.hidden) for each in gm.window.workspace.selected] == [
        ((3, 4), True),
        ((6, 4), True),
    ]
    gm.keys("Ctrl+Z")
    assert set(gm.map.tokens) == {"a", "b"}


def test_typed_levels_stand_in_for_a_party_that_is_elsewhere(gm):
    panel = builder(gm, Map.blank(6, 6))
    QTest.keyClicks(panel.entries.field, "ogre\r")
    assert panel.difficulty.summary.text() == "450 XP"
    QTest.keyClicks(panel.difficulty.levels, "1, 1 1,1")
    assert panel.difficulty.summary.text() == "450 XP · Beyond high difficulty"
    QTest.keyClicks(panel.difficulty.levels, "x")
    assert panel.difficulty.summary.text() == "450 XP"


def test_a_game_without_levels_shows_no_level_controls(gm):
    panel = builder(gm, replace(FIELD, rules="kijin"))
    QTest.keyClicks(panel.entries.field, "beast\r")
    assert panel.difficulty.summary.text() == "Foes: 1\nParty: 2"
    assert not panel.difficulty.levels.isVisible()


def test_the_banner_gives_edited_shares_and_loot_once(gm):
    fallen = foe(
        "c", (3, 3), health=Health(0, 7, dead=True), stats={"xp": 50, "gold": 5}, items=(Belonging("Key"),)
    )
    gm.open(FIELD.put(fallen, replace(fallen, id="d", at=(4, 4), hidden=True, items=(Belonging("Map"),))))
    gm.push("Experience and loot")
    dialog = gm.dialog()
    dialog.heroes[0].experience.setText("30")
    dialog.loot[0].taker.setCurrentText("Bo")
    gm.accept()
    ann, bo = gm.map.tokens["a"], gm.map.tokens["b"]
    assert (ann.stats, ann.items) == ({"level": 1, "experience": 30, "gold": 3}, ())
    assert (bo.stats, bo.items) == ({"level": 2, "experience": 25, "gold": 2}, (Belonging("Key"),))
    banner = gm.window.modes["play"].panel.rewards
    gm.qtbot.waitUntil(banner.isHidden)
    gm.keys("Ctrl+Z")
    gm.qtbot.waitUntil(banner.isVisible)
    gm.push("Give no rewards")
    gm.qtbot.waitUntil(banner.isHidden)
    assert gm.map.tokens["a"] == PARTY[0]


def test_a_dropped_portrait_is_cropped_from_the_whole_of_its_file(gm, tmp_path):
    tall = Image.new("RGB", (100, 300), "blue")
    tall.paste("red", (0, 0, 100, 100))
    tall.save(path := tmp_path / "tall.png")
    gm.open(FIELD)
    drop_picture(gm.window.workspace, path, Pointer(mid(0, 0)))

    def crop(drag_down):
        gm.click(mid(0, 0), button=Qt.MouseButton.RightButton)
        gm.choose("Crop the portrait")
        view = gm.dialog().view
        QTest.mousePress(view, Qt.MouseButton.LeftButton, pos=QPoint(200, 10))
        QTest.mouseMove(view, QPoint(200, 10 + drag_down))
        QTest.mouseRelease(view, Qt.MouseButton.LeftButton)
        at, none = QPointF(200, 200), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
        zoom = view.crop.zoom
        view.wheelEvent(
            QWheelEvent(at, at, QPoint(), QPoint(0, 120), *none, Qt.ScrollPhase.NoScrollPhase, False)
        )
        assert view.crop.zoom > zoom
        gm.accept()
        red, _green, blue = (
            decoded(gm.map.pictures[gm.map.tokens["a"].picture].data).convert("RGB").getpixel((50, 50))
        )
        return "red" if red > blue else "blue"

    assert crop(0) == "blue"
    crop(380)
    assert crop(380) == "red"
    path.unlink()
    assert crop(0) == "red"
    assert len(gm.map.pictures) == 1


def test_ink_shows_over_the_fog_alone_and_shift_erases_it(gm):
    ground = replace(FIELD, options=Options(fog="sight")).put(wall("w", (3, 0), (3, 8)))
    gm.open(ground.put(foe("c", (6, 4))))
    before = pixels(seen(gm))
    gm.keys("Shift+D")
    gm.push("Green")
    gm.drag(mid(5, 4), mid(6, 4), mid(8, 4))
    (stroke,) = gm.map.ink.values()
    assert np.allclose(stroke.spots, (mid(5, 4), mid(8, 4)), atol=0.05)
    after = pixels(seen(gm))
    changed = after[(after != before).any(axis=2)]
    assert (changed == (0x7A, 0xDC, 0x5F)).all(axis=1).any()
    assert (changed[:, 2] <= changed[:, 1] + 2).all(), "something red, such as the enemy, shows"
    gm.drag(mid(6, 2), mid(6, 6), modifiers=Qt.KeyboardModifier.ShiftModifier)
    assert (pixels(seen(gm)) == before).all()
    gm.keys("Ctrl+Z")
    assert list(gm.map.ink.values()) == [stroke]
    gm.push("Clear the marks")
    assert not gm.map.ink


def test_a_map_of_a_campaign_is_weighed_against_the_party_on_a_closed_map(gm, tmp_path):
    make_campaign(folder := tmp_path / "Salt Road", "Salt Road")
    save_map(FIELD, folder / "Inn.masume")
    save_map(Map.blank(6, 6), folder / "Cave.masume")
    gm.window.files.open(folder / "Inn.masume")
    gm.window.files.save(gm.window.workspace.tab)
    gm.window.workspace.close(gm.window.workspace.tab)
    gm.window.files.open(folder / "Cave.masume")
    gm.push("Play")
    gm.push("Encounter")
    assert gm.window.canvas.tool.panel.content.difficulty.levels.text() == "1, 2"


def test_typed_levels_last_on_a_map_that_lists_the_same_party_in_another_order(gm):
    levels = builder(gm).difficulty.levels
    QTest.keyClicks(levels, ", 3")
    ann, bo = PARTY
    builder(gm, Map.blank(6, 6).put(replace(bo, id="a"), replace(ann, id="b")))
    assert levels.text() == "1, 2, 3"


def test_a_creature_picked_after_a_group_was_placed_begins_another_encounter(gm):
    panel = builder(gm)
    QTest.keyClicks(panel.entries.field, "goblin\r\r")
    QTest.keyClicks(panel.group, "Patrol")
    gm.drag(mid(2, 4), mid(7, 4))
    gm.keys("Shift+T")
    assert len(panel.sheets()) == 2
    gm.type("ogre\r")
    assert [(each.name, each.group) for each in panel.sheets()] == [("Ogre", "")]


def test_heroes_are_named_and_placed_one_after_another_and_undo_takes_one_back(gm):
    gm.open(Map.blank(10, 8)).keys("T")
    gm.set_field("Side", "Party")
    for column, name in enumerate(("Aria\r", "Borin", "Cass")):
        gm.type(name)
        gm.click(mid(column, 0))
    gm.keys("Ctrl+Z")
    assert sorted(each.label for each in gm.map.tokens.values()) == ["Aria", "Borin"]
