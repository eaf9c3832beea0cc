"""Nothing that the GM typed into a sheet or kept in the library is lost without the GM meaning it."""

from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTabWidget

from masume.core.formats.native.library import open_library
from masume.core.formats.opening import open_map
from masume.core.model.map import Map
from masume.core.model.sheet import Health
from masume.core.model.tokens import Token
from masume.core.model.weapons import weapon
from masume.gui.settings import user_folder
from masume.gui.tokens.edit_token import edit_token
from masume.gui.tokens.library_store import save_to_library
from support.driver import Answer, answer_boxes

THING = Token("a", (1, 1), "Thing", abilities=(weapon("Bite"),))


def open_sheet(gm):
    edit_token(gm.open(Map.blank(4, 4).put(THING)).workspace, "a")
    return gm.dialog()


def escape(gm):
    QTest.keyClick(gm.dialog(), Qt.Key.Key_Escape)
    QApplication.processEvents()


def stored_points():
    library = open_library(user_folder() / "library.json")[0]
    return {entry.name: entry.health.max_hp for entry in library.own.values()}


@pytest.mark.parametrize(("answer", "notes"), [("Keep changes", "Flees"), ("Discard changes", "")])
def test_esc_asks_before_it_drops_an_edited_sheet(gm, answer, notes):
    sheet = open_sheet(gm)
    sheet.notes.insertPlainText("Flees")
    for _press in range(3):
        escape(gm)
    gm.push(answer, gm.dialog())
    assert (gm.map.tokens["a"].notes, QApplication.activeModalWidget()) == (notes, None)


def test_esc_closes_an_untouched_sheet_but_a_removed_attack_is_an_edit(gm):
    open_sheet(gm)
    escape(gm)
    assert not QApplication.activeModalWidget()
    abilities = open_sheet(gm).abilities
    abilities.list.setCurrentIndex(abilities.list.texts.index(0))
    gm.push("Remove the ability", abilities)
    escape(gm)
    gm.push("Keep changes", gm.dialog())
    assert gm.map.tokens["a"].abilities == ()


def test_looking_at_another_tab_is_no_edit(gm):
    edit_token(gm.open(replace(Map.blank(4, 4), rules="arianrhod").put(THING)).workspace, "a")
    gm.dialog().findChild(QTabWidget).setCurrentIndex(3)
    escape(gm)
    assert not QApplication.activeModalWidget()


def test_the_two_guards_are_two_entries(gm):
    gm.open(open_map(Path(__file__).parents[1] / "inputs" / "library-levels.masume").map)
    save_to_library(gm.workspace, gm.map.tokens)
    assert stored_points() == {"Guard Level 1": 10, "Guard Level 5": 50}


@pytest.mark.parametrize(
    ("answer", "points"),
    [
        (Answer.No, {"Thing": 1, "Thing (2)": 2, "Thing (3)": 3}),
        (Answer.Yes, {"Thing": 2, "Thing (2)": 3}),
        (Answer.Cancel, {"Thing": 1}),
    ],
)
def test_an_entry_is_replaced_only_when_the_gm_says_so(gm, monkeypatch, answer, points):
    gm.open(Map.blank(4, 4).put(*(replace(THING, id=str(hp), health=Health(hp, hp)) for hp in (1, 2, 3))))
    asked = answer_boxes(monkeypatch, answer)
    for names in ("1", "1", "23"):
        save_to_library(gm.workspace, names)
    assert (stored_points(), asked) == (points, ["The library already has “Thing”."])


def test_a_short_question_does_not_cut_the_words_on_its_buttons(gm):
    open_sheet(gm).name.setText("Other")
    escape(gm)
    assert all(each.width() >= each.sizeHint().width() for each in gm.dialog().buttons())
    gm.push("Discard changes", gm.dialog())
