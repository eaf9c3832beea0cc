"""The preview through which pasted and dropped creatures reach the map or the library."""

import json
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt
from PySide6.QtGui import QDropEvent, QGuiApplication

from masume.core.game.health_actions import DealDamage
from masume.core.model.grid import Rect
from masume.core.model.map import Map
from masume.gui import widgets
from masume.gui.tokens.library_store import LibraryStore
from support.driver import LEFT, NONE
from support.imports import INPUTS, ccfolia, written
from support.scenes import scene
from support.sheets import SKILLS, beyond, ytsheet

ARIANRHOD = replace(Map.blank(9, 9), rules="arianrhod")


def paste(gm, content):
    QGuiApplication.clipboard().setText(content if isinstance(content, str) else json.dumps(content))
    gm.keys("Ctrl+V")
    return gm.dialog()


def test_the_preview_shows_what_was_understood_beside_the_source_and_text_stays_text(gm):
    dialog = paste(gm.open(ARIANRHOD), ytsheet(*SKILLS, characterName="&lt;i&gt;楓"))
    reading = dialog.reading.toPlainText()
    assert all(each in reading for each in ("<i>楓", "4D6+9", "影から影へ移る", "<b>二行目", "3D+4"))
    assert "《兜割り》 2 / メジャーアクション" in dialog.source.toPlainText() and not gm.map.tokens


def test_a_stat_block_that_is_dropped_as_text_stands_on_that_square(gm):
    gm.open(Map.blank(9, 9))
    data = QMimeData()
    data.setText((INPUTS / "statblock.txt").read_text("utf-8"))
    place = QPointF(gm.canvas.mapTo(gm.window, gm.canvas.rect().center()))
    square = gm.canvas.pointer_at(QPointF(gm.canvas.rect().center()), NONE).square
    gm.window.dropEvent(QDropEvent(place, Qt.DropAction.CopyAction, data, LEFT, NONE))
    assert gm.dialog().reading.toPlainText().count("fire damage") == 1 and gm.dialog().at == square
    gm.accept()
    assert [(each.name, each.side, each.at) for each in gm.map.tokens.values()] == [
        ("Bog Lantern", "enemy", square)
    ]


def test_a_character_that_comes_again_is_updated_in_one_step(gm):
    paste(gm.open(ARIANRHOD), ytsheet())
    gm.push("Place on the map", gm.dialog())
    gm.workspace.submit(DealDamage(token="t1", amount=8, type="penetrating"))
    before = gm.map.tokens["t1"]
    paste(gm, ytsheet(SKILLS[0], hpTotal="45", characterName="椛"))
    assert gm.dialog().changes.text() == "HP: 30/38 → 37/45 · New abilities: 兜割り"
    gm.push("Update on the map", gm.dialog())
    (token,) = gm.map.tokens.values()
    assert (token.name, token.at, token.health.hp, token.health.max_hp) == ("椛", before.at, 37, 45)
    gm.keys("Ctrl+Z")
    assert gm.map.tokens["t1"] == before


def test_files_that_come_together_share_a_preview_and_one_step(gm, tmp_path):
    gm.open(Map.blank(9, 9))
    party = written(
        tmp_path / "a.json", [beyond(), beyond(name="Odd", classes=[]), beyond(id=2, name="Left")]
    )
    gm.window.files.open(party, (1, 1))
    gm.window.files.open(INPUTS / "jp5e-sheet-a.xml")
    dialog = gm.dialog()
    assert "Creature 2 (Odd): classes needs" in dialog.remarks.toPlainText()
    dialog.creatures.item(1).setCheckState(Qt.CheckState.Unchecked)
    widgets.choose(dialog.side, "enemy")
    dialog.side.activated.emit(0)
    gm.accept()
    assert [(each.name, each.side) for each in gm.map.tokens.values()] == [
        ("Brannoch", "party"),
        ("コデマリ", "enemy"),
    ]
    assert gm.map.tokens["t1"].at == (1, 1)
    gm.keys("Ctrl+Z")
    assert not gm.map.tokens


def test_a_creature_goes_to_the_library_of_its_own_game(gm):
    dialog = paste(gm.open(Map.blank(9, 9)), ytsheet())
    assert "made for Arianrhod" in dialog.remarks.toPlainText()
    assert gm.find_button("Add to the library", dialog).isDefault()
    gm.push("Add to the library", dialog)
    library = LibraryStore.of(gm.workspace).library
    assert library.under("arianrhod").named("楓") and not library.named("楓") and not gm.map.tokens


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("hello", "not a stat block"),
        ("", "holds no text"),
        ("https://example.org/ytsheet/ar2e/?id=a", "stays offline"),
        ('{"kind": "character", "data": 1}', "data must be an object"),
    ],
)
def test_anything_else_on_the_clipboard_is_refused_with_its_cause(gm, text, problem):
    dialog = paste(gm.open(Map.blank(5, 5)), text)
    assert problem in dialog.problem.text()
    QGuiApplication.clipboard().setText(json.dumps(ccfolia()))
    gm.push("Paste", dialog)
    assert dialog.problem.isHidden() and "アル" in dialog.reading.toPlainText()


@pytest.mark.parametrize(("side", "icon"), [("party", ""), ("enemy", "mdi6.account")])
def test_a_pasted_hero_wears_initials_instead_of_the_icon_of_every_humanoid(gm, side, icon):
    text = "Mira\nMedium humanoid (elf), neutral\nArmor Class 12\nHit Points 17 (3d6 + 3)\nSpeed 30 ft."
    dialog = paste(gm.open(Map.blank(9, 9)), text)
    widgets.choose(dialog.side, side)
    dialog.side.activated.emit(0)
    gm.accept()
    assert [each.icon for each in gm.map.tokens.values()] == [icon]


def test_nobody_lands_in_a_secret_room_that_is_in_the_middle_of_the_view(gm):
    vault = {"kind": "secret-door", "points": [[6, 3], [10, 3], [10, 7], [6, 7], [6, 3]]}
    paste(gm.open(scene(walls=[vault])), beyond())
    gm.accept()
    (hero,) = gm.map.tokens.values()
    assert Rect(5, 2, 6, 6).holds(hero.at) and not Rect(6, 3, 4, 4).holds(hero.at)


def test_a_party_is_not_split_by_the_door_of_a_closet_in_the_middle_of_the_view(gm):
    closet = {"kind": "door", "points": [[7, 4], [9, 4], [9, 6], [7, 6], [7, 4]]}
    paste(gm.open(scene(walls=[closet])), beyond())
    for _more in range(4):
        gm.push("Paste", gm.dialog())
    gm.accept()
    assert [Rect(7, 4, 2, 2).holds(each.at) for each in gm.map.tokens.values()] == [False] * 5
