import json
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from masume.core.errors import Refusal
from masume.core.formats.native.ability_parts import read_ability
from masume.core.model.map import Map
from masume.core.model.sheet import Health
from masume.core.model.tokens import Token
from masume.core.rules.loading import load_ruleset
from masume.core.rules.ruleset import RULESETS
from masume.core.rules.srd.monsters import find_monster
from masume.gui.tokens.ability_editor.effect_fields import new_effects
from masume.gui.tokens.ability_editor.field_specs import GameWords
from masume.gui.tokens.ability_editor.form import AbilityForm, FormBuilder
from masume.gui.tokens.ability_editor.step_fields import new_steps
from masume.gui.tokens.edit_token import edit_token
from masume.gui.widgets import choose
from support.driver import mid
from support.shipped_abilities import every_ability


def open_ability(gm, monster, name):
    edit_token(gm.open(Map.blank(6, 6).put(replace(find_monster(monster), id="a"))).workspace, "a", name)
    return gm.dialog()


def ability_of(gm, name):
    return next(each for each in gm.map.tokens["a"].abilities if each.name == name)


def steps_in(control):
    return [item.editor for item in control.widget.items]


def pick(box, value):
    choose(box, value)
    box.activated.emit(box.currentIndex())


def test_a_figure_deep_in_a_hit_is_changed_and_the_sentence_follows(gm):
    dialog = open_ability(gm, "Wolf", "Bite")
    (attack,) = steps_in(dialog.form.steps)
    damage, save = steps_in(attack.controls["hit"])
    save.controls["dc"].widget.setText("１４")
    damage.controls["damage"].widget.setText("2d6+")
    gm.accept()
    assert gm.dialog() is dialog and "2d6+" in dialog.problem.text()
    gm.push("Remove", damage)
    gm.push("Add to On a failure", save)
    gm.choose("Movement")
    assert "Hit: Str save 14, or prone; pushed 5 ft." in dialog.preview.toPlainText()
    gm.accept()
    gm.accept()
    assert ability_of(gm, "Bite").do[0].hit[0].dc == 14
    gm.workspace.document.undo()
    assert gm.map.tokens["a"].abilities == find_monster("Wolf").abilities


def test_a_forced_trigger_can_be_switched_off(gm):
    dialog = open_ability(gm, "Troll", "Regeneration")
    mode = dialog.form.trigger.controls["mode"].widget
    assert mode.currentData() == "always"
    pick(mode, "never")
    gm.accept()
    gm.accept()
    assert ability_of(gm, "Regeneration").trigger.setting == "never"


def test_esc_asks_at_the_ability_and_again_at_the_sheet(gm):
    open_ability(gm, "Wolf", "Bite").form.cost.controls["uses"].widget.setText("2")
    for _dialog in range(2):
        QTest.keyClick(gm.dialog(), Qt.Key.Key_Escape)
        gm.push("Keep changes", gm.dialog())
    assert (ability_of(gm, "Bite").uses, QApplication.activeModalWidget()) == (2, None)


def test_spells_are_typed_by_name_and_the_sheet_asks_for_their_figures(gm):
    edit_token(gm.open(Map.blank(4, 4).put(Token("a", (0, 0)))).workspace, "a")
    sheet = gm.dialog()
    gm.push("Add an ability", sheet)
    for name in ("ふぁいあーぼーる", "bless"):
        gm.dialog().entries.field.setText(name)
        QTest.keyClick(gm.dialog().entries.field, Qt.Key.Key_Return)
    gm.push("Close", gm.dialog())
    asked = {field.accessibleName(): field for field in sheet.abilities.findChildren(type(sheet.hp))}
    asked["Spell save DC"].setText("15")
    asked["Level 3 slots"].setText("2")
    gm.accept()
    token = gm.map.tokens["a"]
    assert [each.name for each in token.abilities] == ["Fireball", "Bless"]
    assert token.stats == {"spell-dc": 15, "max-slot-3": 2}


def test_the_library_gives_a_spell_to_the_selected_token(gm):
    gm.open(Map.blank(4, 4).put(Token("a", (1, 1), "Kaede"))).keys("T")
    panel = gm.canvas.tool.panel.content
    panel.search.setText("shield")
    panel.search.returnPressed.emit()
    gm.click(mid(1, 1))
    gm.push("Give it to Kaede", panel)
    assert [each.name for each in gm.map.tokens["a"].abilities] == ["Shield"]


def test_an_ability_is_built_from_nothing_with_a_limit_and_an_effect_of_its_own(gm):
    edit_token(gm.open(Map.blank(4, 4).put(Token("a", (0, 0)))).workspace, "a")
    gm.push("Add an ability", gm.dialog())
    gm.push("Start from nothing", gm.dialog())
    dialog = gm.dialog()
    dialog.form.cost.controls["name"].widget.setText("Hex")
    pick(dialog.form.target.controls["who"].widget, "chosen")
    dialog.form.target.controls["range"].widget.setText("30")
    gm.push("More", dialog.form.target)
    gm.choose("Unless")
    dialog.form.target.controls["unless"].widget.showPopup()
    gm.choose("The other creature", "Creature type", "Undead")
    gm.push("Add to What it does", dialog)
    gm.choose("Condition")
    assert "not filled in" in dialog.problem.text()
    (condition,) = steps_in(dialog.form.steps)
    condition.controls["apply"].widget.setText("Hexed")
    gm.push("More", condition)
    gm.choose("While it lasts")
    gm.push("Add to While it lasts", condition)
    gm.choose("Changes a roll")
    steps_in(condition.controls["effects"])[0].controls["plus"].widget.setText("−1d4")
    assert dialog.preview.toPlainText().endswith("30 ft (except undead). Hexed: −1d4 to attack rolls.")
    gm.accept()
    gm.accept()
    assert ability_of(gm, "Hex").do[0].effects[0].plus == "-1d4"


@pytest.mark.parametrize("rules_name", RULESETS)
def test_every_step_and_effect_that_is_offered_is_sound_or_asks_for_a_field(themed, rules_name):
    words = GameWords(load_ruleset(rules_name), None)
    drafts = [{"do": [step]} for step in new_steps(words).values()]
    drafts += [{"effects": [effect]} for effect in new_effects(words, in_aura=False).values()]
    refusals = set()
    for draft in drafts:
        try:
            read_ability(AbilityForm(draft, FormBuilder(words, lambda: None)).value())
        except Refusal as refusal:
            refusals.add(str(refusal).partition("” ")[2])
    assert refusals == {"is not filled in yet."}


def shapes_in(data, path=""):
    """Yields each key of an ability with the kind of record that has it."""
    if isinstance(data, dict):
        kind = next(iter(data.keys() & {"attack", "save", "check", "apply", "zone", "alter"}), "")
        for key, value in data.items():
            yield (
                path,
                kind,
                key,
                value if key == "end" or (path, key) in (("effects", "type"), ("trigger", "at")) else "",
            )
            yield from shapes_in(value, key)
    elif isinstance(data, list):
        for each in data:
            yield from shapes_in(each, path)


@pytest.mark.parametrize("rules_name", RULESETS[::-1])
def test_the_form_gives_back_every_shape_of_shipped_ability_unchanged(themed, rules_name):
    rules, abilities = every_ability(rules_name)
    seen = set()
    for ability, owner in abilities:
        ability = ability.in_unit(rules.unit)
        data = json.loads(json.dumps(ability.to_data()))
        if shapes := set(shapes_in(data)) - seen:
            seen |= shapes
            form = AbilityForm(data, FormBuilder(GameWords(rules, owner), lambda: None))
            assert read_ability(form.value()).to_data() == data, ability.name
    assert len(seen) > 20


@pytest.mark.parametrize("rules", RULESETS)
def test_a_sheet_leaves_no_widget_for_the_garbage_collector_to_destroy(gm, rules):
    gm.open(replace(Map.blank(6, 6), rules=rules).put(Token("a", (1, 1), "Ash")))
    before = QApplication.topLevelWidgets()
    edit_token(gm.workspace, "a")
    orphans = [each for each in QApplication.topLevelWidgets() if each not in before and not each.parent()]
    assert [(type(each), each.accessibleName()) for each in orphans] == []


@pytest.mark.parametrize("rules", ["arianrhod", "kijin"])
def test_a_limit_that_is_typed_comes_back_each_scene_in_a_game_without_rests(gm, rules):
    form = AbilityForm({"name": "Knack"}, FormBuilder(GameWords(load_ruleset(rules), None), lambda: None))
    form.setParent(gm.window)
    form.cost.controls["uses"].widget.setText("2")
    assert read_ability(form.value()).per == "scene" and form.cost.controls["per"].widget.count() == 4


def test_a_4e_sheet_shows_what_a_blank_surge_value_comes_to(gm):
    hero = Token("a", (1, 1), "Ash", side="party", health=Health(34, 34))
    edit_token(gm.open(replace(Map.blank(6, 6), rules="dnd4e-house").put(hero)).workspace, "a")
    shown = [gm.dialog().stats[key].placeholderText() for key in ("surge-value", "action-points", "ac")]
    assert shown == ["8", "1", ""]
