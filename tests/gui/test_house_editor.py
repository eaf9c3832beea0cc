import json
from dataclasses import replace

import pytest
from click.testing import CliRunner
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QToolButton, QWidget

from masume.core.formats.native.saving import save_map
from masume.core.model.map import Map
from masume.core.model.sheet import Attack, Damage
from masume.core.rules.loading import load_ruleset, rules_of
from masume.core.rules.ruleset import RULESETS
from masume.gui.cli import masume
from masume.gui.house_rules.editor import edit_house_rules
from masume.gui.tokens.edit_token import edit_token
from masume.gui.tokens.panel import TokenPanel
from masume.gui.window.map_dialogs import LegendWindow
from support.driver import LEFT, Answer
from support.house import HOUSE
from support.table import hero

ROOM = Map.blank(8, 6).put(hero("a", (1, 1), "prone", "charmed", stats={"ac": 15}))
HOUSED = replace(ROOM, rules="friday-table", house_rules=HOUSE)


def field(within, name):
    QApplication.processEvents()
    (found,) = [w for w in within.findChildren(QWidget) if w.accessibleName() == name and w.isVisible()]
    return found


def click_item(view, index):
    view.scrollTo(index)
    QApplication.processEvents()
    at = view.visualRect(index).center()
    QTest.mouseMove(view.viewport(), at)
    QTest.mouseClick(view.viewport(), LEFT, pos=at)
    QApplication.processEvents()


def pick(box, text):
    assert box.findText(text) >= 0, [box.itemText(index) for index in range(box.count())]
    QTest.mouseClick(box, LEFT)
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    QApplication.processEvents()


def tick(gm, box, text):
    gm.click_widget(box)
    gm.choose(text)


def retype(line, text):
    line.selectAll()
    QTest.keyClicks(line, text)


def turn_to(editor, page):
    bar = editor.tabs.tabBar()
    QTest.mouseClick(bar, LEFT, pos=bar.tabRect(editor.tabs.indexOf(page)).center())
    QApplication.processEvents()


def choose_condition(editor, text):
    view = editor.conditions.list
    click_item(view, view.indexFromItem(view.findItems(text, Qt.MatchFlag.MatchStartsWith)[0]))


def editor_of(gm, map_):
    edit_house_rules(gm.open(map_).workspace)
    return gm.dialog()


def test_a_new_map_takes_a_rule_set_and_only_its_options(gm):
    gm.keys("Ctrl+N")
    picker = gm.dialog().picker
    shown = {}
    for name in RULESETS:
        pick(picker.box, load_ruleset(name).label)
        shown[name] = [
            each.isVisible() for each in (picker.penalty, picker.great_success, picker.great_failure)
        ]
    assert list(shown.values()) == [[False] * 3, [True, False, False], [False] * 3, [False, True, True]]
    retype(picker.great_success, "2")
    gm.accept()
    assert "must take more" in gm.dialog().problem.text()
    retype(picker.great_success, "11")
    gm.accept()
    assert (gm.map.rules, gm.map.options.great_success) == ("kijin", 11)


def test_switching_warns_first_changes_the_library_and_is_one_step(gm):
    gm.open(ROOM).keys("T", "Ctrl+,")
    panel = gm.window.findChild(TokenPanel)
    assert not gm.dialog().forecast.isVisible()
    pick(gm.dialog().picker.box, "Arianrhod")
    assert "kept as free text: Charmed" in gm.dialog().forecast.text()
    gm.accept()
    assert [each.name for each in gm.map.tokens["a"].conditions] == ["knocked-down", "Charmed"]
    names = [row.name for row in panel.entries.found.rows]
    assert "Acolyte" in names and "Goblin" not in names
    gm.canvas.setFocus()
    gm.keys("Ctrl+Z")
    assert gm.map == ROOM and "Goblin" in [row.name for row in panel.entries.found.rows]


@pytest.mark.parametrize("name", RULESETS[1:])
def test_a_sheet_saved_under_another_set_keeps_the_figures_that_it_does_not_show(gm, name):
    bow = Attack("Bow", "ranged", 4, (Damage("1d6", "piercing"),), range_ft=80, long_range_ft=320)
    token = hero(
        name="a",
        stats={"ac": 15, "dex": 2},
        attacks=(bow,),
        immunities=("poisoned",),
        senses_ft={"truesight": 30},
    )
    edit_token(gm.open(replace(ROOM, rules=name).put(token)).workspace, "a")
    gm.accept()
    saved = gm.map.tokens["a"]
    assert [ability.name for ability in saved.abilities] == ["Bow"]
    assert (saved.stats, saved.abilities, saved.immunities, saved.senses_ft) == (
        token.stats,
        token.abilities,
        ("poisoned",),
        token.senses_ft,
    )


def test_a_condition_is_made_without_any_toml_and_applied_in_one_step(gm):
    editor = editor_of(gm, ROOM)
    page = editor.conditions
    retype(editor.name, "Ours")
    retype(page.new_name, "Burning")
    QTest.keyClick(page.new_name, Qt.Key.Key_Return)
    retype(field(page, "Japanese name"), "Enjou")
    gm.push("Icon", page)
    retype(QApplication.activePopupWidget().findChildren(type(page.new_name))[0], "campf")
    gm.push("campfire", QApplication.activePopupWidget())
    tick(gm, field(page, "Implies"), "Blinded")
    pick(field(page, "Usually ends"), "After some rounds")
    retype(field(page, "Rounds"), "3")
    gm.push("Add an effect", page)
    pick(field(page, "Gives"), "Disadvantage")
    tick(gm, field(page, "Only if"), "Melee")
    gm.push("Add an effect", page)
    pick(field(page.form.rows[1], "Effect"), "Takes damage")
    retype(field(page.form.rows[1], "Dice"), "lots")
    gm.accept()
    assert "effect that is marked" in editor.problem.text() and gm.map == ROOM
    retype(field(page.form.rows[1], "Dice"), "2d6")
    choose_condition(editor, "Charmed")
    gm.push("Remove", page)
    assert "Charmed ×1" in editor.notice.text()
    assert editor.minimumSizeHint().width() <= editor.width() <= 1280 and editor.height() <= 680
    gm.accept()
    rules = rules_of(gm.map)
    assert (gm.map.rules, rules.problems, "charmed" in rules.conditions) == ("ours", (), False)
    assert rules.conditions["burning"].model_dump(mode="json", exclude_defaults=True) == {
        "label": "Burning",
        "label_ja": "Enjou",
        "icon": "mdi6.campfire",
        "implies": ["blinded"],
        "end": "rounds",
        "rounds": 3,
        "effects": [
            {"type": "roll", "on": ["attack"], "gives": "disadvantage", "plus": -1, "when": ["melee"]},
            {"type": "harm", "at": "turn-start", "dice": "2d6"},
        ],
    }
    gm.keys("Ctrl+Z")
    assert gm.map == ROOM


def test_a_condition_gets_a_rolled_bonus_a_stat_and_a_resistance_by_its_form(gm):
    editor = editor_of(gm, ROOM)
    page = editor.conditions
    choose_condition(editor, "Deafened")
    gm.push("Add an effect", page)
    retype(field(page.form.rows[0], "Modifier"), "1d4")
    for row, kind in enumerate(("Changes a stat", "Resists damage"), 1):
        gm.push("Add an effect", page)
        pick(field(page.form.rows[row], "Effect"), kind)
    pick(field(page.form.rows[2], "Halved"), "Halved")
    assert page.form.minimumSizeHint().width() <= page.form.parentWidget().width()
    gm.accept()
    effects = rules_of(gm.map).conditions["deafened"].effects
    assert [effect.model_dump(mode="json", exclude_defaults=True) for effect in effects] == [
        {"type": "roll", "on": ["attack"], "plus": "1d4"},
        {"type": "stat", "stat": "ac", "plus": 1},
        {"type": "resist", "amount": 5, "half": True},
    ]


@pytest.mark.parametrize("name", RULESETS)
def test_the_form_of_every_type_of_effect_fits_and_holds_it_as_it_is(gm, name):
    editor = editor_of(gm, replace(Map.blank(2, 2), rules=name))
    rules = list(enumerate(load_ruleset(name).conditions.values()))
    examples = {effect.type: (index, rule) for index, rule in rules for effect in rule.effects}
    for index, rule in examples.values():
        editor.conditions.list.setCurrentRow(index)
        form = editor.conditions.form
        assert (tuple(each.effect for each in form.rows), form.problem) == (rule.effects, "")
        assert form.minimumSizeHint().width() <= form.parentWidget().width()


def test_an_editor_that_was_only_looked_at_leaves_the_rule_set_as_it_was(gm):
    assert editor_of(gm, ROOM).conditions.form.isEnabled()
    gm.accept()
    assert (gm.map.rules, gm.map.house_rules) == ("dnd5e", "")


def test_the_grids_change_the_tables_and_the_palette_and_legend_follow(gm):
    gm.open(ROOM, "draw").keys("Ctrl+,")
    gm.push("House rules", gm.dialog())
    editor = gm.dialog()
    turn_to(editor, editor.costs)
    pick(field(editor, "Paved, Medium"), "Barred")
    turn_to(editor, editor.cover)
    pick(field(editor, "Narrow, Tiny"), "3/4")
    retype(field(editor, "Half cover: defence"), "3")
    gm.accept()
    assert gm.dialog().picker.box.currentText() == "D&D 5e (house rules)"
    gm.accept()
    paved = next(each for each in gm.window.findChildren(QToolButton) if each.accessibleName() == "Paved")
    assert "Barred" in paved.toolTip()
    lines = LegendWindow(gm.workspace).house_rules.text().split("\n")[1:]
    assert [line.split(" · ")[0] for line in lines] == [
        "Paved — Barred: Medium",
        "Narrow — Difficult ×2: Large",
        "Half cover: defence +3",
    ]
    assert "Three-quarters cover: Tiny" in lines[1]
    gm.workspace.document.undo()
    assert "Barred" not in paved.toolTip()


def test_the_toml_and_the_forms_keep_in_step_and_comments_stay(gm, qtbot):
    editor = editor_of(gm, HOUSED)
    toml = editor.toml
    turn_to(editor, toml)
    toml.text.moveCursor(toml.text.textCursor().MoveOperation.End)
    QTest.keyClicks(toml.text, "half = ")
    qtbot.waitUntil(lambda: toml.problems.count() == 1)
    assert toml.problems.item(0).text().startswith("Line 32: This is not valid TOML")
    turn_to(editor, editor.cover)
    assert not field(editor, "Half cover: defence").isEnabled()
    turn_to(editor, toml)
    QTest.keyClicks(toml.text, "7  # mine")
    turn_to(editor, editor.cover)
    assert field(editor, "Half cover: defence").value() == 7
    retype(field(editor, "Half cover: defence"), "6")
    assert toml.text.toPlainText() == HOUSE + "half = 6  # mine\n"
    gm.keys("Esc")
    assert isinstance(gm.dialog(), QMessageBox)
    gm.click_widget(gm.dialog().button(Answer.Yes))
    assert not QApplication.activeModalWidget() and gm.map == HOUSED


def test_a_set_is_saved_loaded_and_kept_for_other_maps(gm, tmp_path, monkeypatch):
    gm.answer_file_dialogs(monkeypatch, path := tmp_path / "卓.toml")
    editor = editor_of(gm, HOUSED)
    gm.push("Load from a file", editor)
    assert "Cannot open" in editor.problem.text() and editor.draft.text == HOUSE
    gm.push("Save to a file", editor)
    assert path.read_text("utf-8") == HOUSE
    gm.accept()
    editor = editor_of(gm, ROOM)
    gm.push("Load from a file", editor)
    gm.push("Keep for other maps", editor)
    gm.accept()
    assert gm.map == HOUSED
    gm.open(ROOM).keys("Ctrl+N")
    pick(gm.dialog().picker.box, "Friday table")
    gm.accept()
    assert (gm.map.house_rules, gm.map.tokens) == (HOUSE, {})


def test_the_commands_follow_a_house_set_and_tell_of_its_mistakes(tmp_path):
    text = HOUSE.replace("mdi6.fire", "fyre")
    save_map(
        replace(HOUSED, house_rules=text).put(hero("a", (1, 1), "burning")), path := tmp_path / "a.masume"
    )
    (file := tmp_path / "rules.toml").write_text(text.replace("dnd5e", "arianrhod"), "utf-16")

    def run(*arguments, **given):
        result = CliRunner().invoke(masume, list(map(str, arguments)), **given)
        assert result.exit_code == 0 and "Line 8, conditions.burning.icon" in result.stderr
        return result.stdout

    run("check", path)
    assert len(json.loads(run("info", path, "--json"))["warnings"]) == 1
    status = json.loads(run("query", path, input='{"ask": "status", "token": "a"}'))
    assert (status["conditions"], status["points"]) == (["burning", "poisoned"], 3)
    assert json.loads(run("roll", "2D6>=20", "--faces", "6,6", "--rules", file, "--json"))["critical"]
