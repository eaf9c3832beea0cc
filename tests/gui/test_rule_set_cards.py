"""The token's card, the sheet and the question cards under the three Japanese rule sets."""

from dataclasses import replace
from functools import partial

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import (
    QApplication,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QTabWidget,
    QToolButton,
)

from masume.core.formats.opening import open_map
from masume.core.model.grid import Rect
from masume.core.model.questions import DamageQuestion
from masume.core.model.sheet import Condition, Damage, Health, Skill
from masume.core.model.tokens import Token
from masume.core.model.weapons import from_skill, weapon
from masume.core.play.conditions import add_condition
from masume.core.play.prompts import TEXT, remind
from masume.core.play.resolution import command
from masume.core.play.uses import start_use
from masume.core.rules.ruleset import RULESETS, RuleSet
from masume.gui.file_dialogs import sample_paths
from masume.gui.play.attack_card import AttackCard
from masume.gui.play.questions import Questions
from masume.gui.tokens.edit_token import edit_token
from support.driver import mid
from support.scenes import scene, token


def pair(rules, b=None, **fields):
    map_ = scene(token("a", 1, 4), token("b", 2, 4, "enemy"), rules=rules)
    return map_.put(replace(map_.tokens["a"], **fields), replace(map_.tokens["b"], **(b or {})))


def duel(gm, **figures):
    map_ = pair("kijin")
    gm.open(map_.put(map_.tokens["a"].with_stats({"melee": 5, "reaction": 3, **figures}))).click(mid(1, 4))
    return gm


def attack(gm):
    gm.hover(mid(2, 4))
    gm.push("Melee")
    QApplication.processEvents()
    return gm.canvas.findChild(Questions)


def test_dice_typed_where_the_total_goes_count_as_dice(gm):
    gm.click_widget(attack(duel(gm)).findChild(QLineEdit, "total"))
    gm.type("6 5")
    gm.keys("Return")
    (question,) = (each for each in gm.map.questions.values() if each.kind == "check")
    assert question.rolls[0].faces == (6, 5)


def test_after_a_roll_with_an_unknown_bonus_its_total_is_typed_at_once(gm):
    gm.push("Roll", attack(duel(gm)))
    QApplication.processEvents()
    gm.type("13")
    gm.keys("Return")
    (question,) = (each for each in gm.map.questions.values() if each.kind == "check")
    assert question.rolls[1].total == 13


def test_the_sheet_calls_items_as_the_rule_set_does(gm, monkeypatch):
    monkeypatch.setattr(RuleSet, "word", lambda rules, text: f"{rules.name} {text}")
    edit_token(duel(gm).workspace, "a")
    tabs = gm.dialog().findChild(QTabWidget)
    assert "kijin Items" in map(tabs.tabText, range(tabs.count()))
    gm.dialog().reject()


@pytest.mark.parametrize("most", [12, 120])
def test_a_counter_is_typed_over_on_the_stat_block(gm, most):
    duel(gm, **{"mp": 3, "max-mp": most}).set_counter("mp", most)
    assert gm.map.tokens["a"].stats["mp"] == most


def test_a_token_outside_the_fight_joins_it_from_its_card(gm):
    gm.push("Start fight", panel := duel(gm).window.modes["play"].panel)
    gm.workspace.document.do("Place", lambda map_: map_.put(Token("c", (6, 6))))
    gm.click(mid(6, 6))
    gm.push("Join the fight", panel)
    assert gm.map.fight.slot_of("c")


def test_the_card_of_an_area_lies_clear_of_it(gm):
    gm.open(pair("kijin", {"at": (1, 5)})).keys("A")
    canvas = gm.canvas
    canvas.aim(canvas.camera.panned(QPointF(canvas.width() - 150, 120) - canvas.camera.point(mid(9, 1))))
    gm.click(mid(9, 1))
    QApplication.processEvents()
    card = canvas.findChild(Questions)
    assert card.isVisible() and not canvas.camera.rect(Rect(9, 1, 1, 1)).intersects(card.geometry())


def test_an_area_placed_on_a_token_brings_up_no_attack_card(gm):
    duel(gm).keys("A")
    gm.click(mid(2, 4))
    QApplication.processEvents()
    assert gm.map.areas and not gm.canvas.findChild(AttackCard).isVisible()


def test_the_next_scene_wakes_the_party_and_leaves_beaten_enemies_down(gm):
    down = Health(hp=0, max_hp=9)
    gm.open(pair("kijin", {"health": down}, health=down))
    gm.push("More for the fight")
    gm.choose("Next scene")
    QApplication.processEvents()
    gm.push("Change the scene")
    assert [gm.map.tokens[name].health.hp for name in "ab"] == [1, 0]


def test_a_sheet_keeps_the_abilities_of_another_rule_set(gm):
    kept = (weapon("Sword", tags=("main-hand", "lucky")), from_skill(Skill("Lullaby", "standard")))
    gm.open(pair("arianrhod", abilities=kept))
    edit_token(gm.workspace, "a")
    gm.accept()
    assert gm.map.tokens["a"].abilities == kept


def test_a_reminder_goes_with_its_condition(gm):
    gm.open(pair("dnd4e-house"))
    stopped = Condition("time-stopped")
    gm.workspace.document.do(
        "Stop", command(gm.workspace.referee, lambda play: add_condition(play, "a", stopped))
    )
    assert len(gm.map.questions) == 1
    gm.workspace.document.do(
        "End", command(gm.workspace.referee, lambda play: play.change("a", conditions=()))
    )
    QApplication.processEvents()
    assert not gm.canvas.findChild(Questions).cards


def test_a_lone_card_is_shown_whole_wherever_its_title_wraps(gm):
    gm.open(pair("kijin"))

    def show(words):
        gm.workspace.document.do("Clear", lambda map_: replace(map_, questions={}))
        ask = partial(remind, token=None, title=TEXT(text="i " * words))
        gm.workspace.document.do("Ask", command(gm.workspace.referee, ask))
        for _step in range(3):
            QApplication.processEvents()
        return gm.canvas.findChild(Questions).findChild(QScrollArea).verticalScrollBar()

    for words in range(56, 80, 2):
        assert show(2000).isVisible()
        assert not show(words).isVisible(), words


def play(gm, act):
    gm.workspace.document.do("Play", command(gm.workspace.referee, act))
    QApplication.processEvents()
    return gm.canvas.findChild(Questions)


def test_an_older_skill_that_follows_damage_is_a_reminder_and_no_more(gm):
    fumes = from_skill(Skill("Fumes", "passive", tags=("on-hit",), text="One whom it damages is poisoned."))
    gm.open(pair("arianrhod", abilities=(weapon("Claw", 4, (Damage("3"),)), fumes)))
    gm.push("Hit", play(gm, lambda context: start_use(context, "a", context.token("a").abilities[0], ["b"])))
    gm.push("Apply")
    QApplication.processEvents()
    words = [each.text() for each in gm.canvas.findChild(Questions).findChildren(QLabel)]
    assert any("is poisoned" in each for each in words) and not gm.map.tokens["b"].conditions


def test_a_die_for_a_skill_is_added_without_a_point(gm):
    card = attack(duel(gm))
    gm.click_widget(next(w for w in card.findChildren(QToolButton) if w.accessibleName() == "One die more"))
    QApplication.processEvents()
    gm.push("Roll", card)
    (question,) = (each for each in gm.map.questions.values() if each.kind == "check")
    assert len(question.rolls[0].faces) == 3 and not question.rolls[0].pushed


@pytest.mark.parametrize("rules", RULESETS)
def test_the_menu_of_conditions_fits_a_small_screen(gm, rules):
    gm.open(pair(rules)).click(mid(1, 4))
    gm.push("Start fight")
    gm.push("Begin")
    gm.push("Add a condition")
    menu = QApplication.activePopupWidget()
    assert menu.sizeHint().height() < 600
    menu.close()


@pytest.mark.parametrize(
    ("text", "amounts"), [("+3", (8, 4)), ("2d1", (7, 4)), ("−7", (0, 2)), ("-", (5, 4))]
)
def test_rolled_damage_is_raised_or_lowered_before_it_is_applied(gm, text, amounts):
    gm.open(pair("dnd4e-house"))
    parts = (Damage("1d8", "cold"), Damage("1d6", "fire"))
    card = play(gm, lambda p: p.ask(DamageQuestion(target="b", attacker="a", damage=parts, amounts=(5, 4))))
    (field := card.findChild(QLineEdit, "extra")).setText(text)
    field.returnPressed.emit()
    assert [each.amounts for each in gm.map.questions.values()] == [amounts]


def test_a_hit_offers_the_older_reactions_of_the_target_and_of_its_allies(gm):
    ward, parry = from_skill(Skill("Ward", "reaction", cost=3)), from_skill(Skill("Parry", "reaction"))
    healer = Token("c", (6, 6), name="Maud", side="enemy", abilities=(ward,), stats={"mp": 5})
    claw = weapon("Claw", 4, (Damage("3"),))
    gm.open(pair("arianrhod", {"abilities": (parry,)}, abilities=(claw,)).put(healer))
    gm.push("Hit", card := play(gm, lambda context: start_use(context, "a", claw, ["b"])))
    QApplication.processEvents()
    assert "b: Parry" in [each.text() for each in card.findChildren(QPushButton)]
    gm.push("Maud: Ward", card)
    assert gm.map.tokens["c"].stats["mp"] == 2


def test_damage_typed_at_a_check_that_fate_could_change_goes_to_the_same_attack(gm):
    map_ = open_map(next(path for path in sample_paths() if path.stem == "bell-foundry")).map
    hero, foe = (
        next(each for each in map_.tokens.values() if each.side == side) for side in ("party", "enemy")
    )
    gm.open(scene(rules="arianrhod").put(replace(hero, at=(1, 4)), replace(foe, at=(2, 4)))).click(mid(2, 4))
    gm.hover(mid(1, 4))
    for total in ("14", "7", "15"):
        gm.type(total)
        gm.keys("Return")
    assert not gm.map.questions and gm.map.tokens[hero.id].health.hp < hero.health.hp
