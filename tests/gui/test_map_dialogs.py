"""The presets, and what the dialogs about a whole map must not lose."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from masume.core.model.features import Feature
from masume.core.model.map import Map, Options
from masume.gui.settings import Settings
from support.clipping import clipped
from support.house import HOUSE

FIELD = Map.blank(16, 10)
BY_THE_BOOK = ("1", True, False)


def rulings(map_):
    return map_.options.diagonal, map_.options.hostiles_block, map_.options.hard_cover_damage


def pick_preset(gm, text):
    box = gm.dialog().picker.preset
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def test_the_answer_is_kept_and_applies_to_later_dnd_maps_only(gm):
    gm.open(FIELD).keys("Ctrl+N")
    pick_preset(gm, "By the book")
    gm.accept()
    assert rulings(gm.map) == BY_THE_BOOK and Settings.load().rule_preset == "by-the-book"
    assert gm.workspace.tabs[0].document.map == FIELD
    gm.open(FIELD).keys("Ctrl+G")
    gm.accept()
    assert rulings(gm.map) == BY_THE_BOOK
    gm.keys("Ctrl+N")
    gm.dialog().picker.pick("kijin", "")
    assert not gm.dialog().picker.preset.isVisible()
    gm.accept()
    assert gm.map.options == Options() and gm.workspace.settings.rule_preset == "by-the-book"


def test_the_question_is_asked_once_and_its_answer_applies_to_the_maps_that_raised_it(gm):
    from masume.gui.house_rules.preset_question import ask_preset_once

    gm.open(FIELD).workspace.settings.rule_preset = None
    ask_preset_once(gm.workspace)
    gm.workspace.add_new(FIELD)
    ask_preset_once(gm.workspace)
    gm.push("By the book", gm.dialog())
    ask_preset_once(gm.workspace)
    assert [rulings(tab.document.map) for tab in gm.workspace.tabs] == [BY_THE_BOOK] * 2
    assert not QApplication.activeModalWidget()


def test_map_settings_change_the_usual_preset_only_when_told_to(gm):
    gm.open(FIELD).workspace.settings.rule_preset = "placement"
    gm.keys("Ctrl+,")
    pick_preset(gm, "By the book")
    gm.accept()
    assert rulings(gm.map) == BY_THE_BOOK and gm.workspace.settings.rule_preset == "placement"
    gm.keys("Ctrl+,")
    gm.dialog().as_usual.click()
    gm.accept()
    assert Settings.load().rule_preset == "by-the-book"


def test_house_rules_keep_the_maps_diagonal_and_outlive_a_switch(gm):
    gm.open(replace(FIELD, options=Options(diagonal="1"))).keys("Ctrl+,")
    gm.dialog().picker.pick("friday-table", HOUSE)
    gm.accept()
    assert gm.map.options.diagonal == "1"
    gm.keys("Ctrl+,")
    gm.dialog().picker.pick("kijin", "")
    gm.accept()
    gm.keys("Ctrl+,")
    assert gm.dialog().picker.box.findText("Friday table") >= 0


@pytest.mark.parametrize("keys", ["Ctrl+N", "Ctrl+,"])
def test_esc_does_not_discard_a_typed_name(gm, keys):
    gm.open(FIELD).keys(keys)
    gm.dialog().name.setText("The long stair")
    gm.keys("Esc")
    gm.push("Keep changes", gm.dialog())
    assert gm.map.name == "The long stair"


def test_esc_does_not_discard_a_note(gm):
    gm.open(FIELD, "draw").keys("N")
    gm.click((2.5, 2.5))
    gm.dialog().field.setPlainText("The key is under the mat.")
    gm.keys("Esc")
    gm.push("Keep changes", gm.dialog())
    assert [each.text for each in gm.map.features.values()] == ["The key is under the mat."]


def test_esc_does_not_discard_a_house_condition_that_is_only_named(gm):
    from masume.gui.house_rules.editor import edit_house_rules

    edit_house_rules(gm.open(FIELD).workspace)
    editor = gm.dialog()
    editor.conditions.new_name.setText("Cursed")
    gm.keys("Esc")
    assert isinstance(gm.dialog(), QMessageBox) and editor.isVisible()
    gm.push("&Yes", gm.dialog())


def test_resizing_counts_the_notes_that_it_would_remove(gm):
    from masume.gui.draw.resize_dialog import ResizeDialog

    dialog = ResizeDialog(gm.open(FIELD.put(Feature("n", "note", (15, 2), "Gold")), "draw").workspace)
    dialog.sides["right"].setValue(-2)
    assert "GM notes ×1" in dialog.outcome.text()


@pytest.mark.parametrize("language", ["en", "ja"], indirect=True)
@pytest.mark.parametrize("rules", ["dnd4e-house", "kijin"])
def test_no_label_of_these_dialogs_is_clipped(gm, rules):
    gm.open(replace(FIELD, rules=rules))
    for keys in ("Ctrl+N", "Ctrl+G", "Ctrl+,"):
        gm.keys(keys)
        assert gm.dialog().height() < 700 and not clipped()
        gm.dialog().reject()


@pytest.mark.parametrize("keys", ["Ctrl+N", "Ctrl+G"])
def test_a_first_dnd_map_is_played_by_the_book(gm, keys):
    gm.open(FIELD).workspace.settings.rule_preset = None
    gm.keys(keys)
    assert not gm.dialog().picker.diagonal.isVisible()
    gm.accept()
    assert rulings(gm.map) == BY_THE_BOOK
