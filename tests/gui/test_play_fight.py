"""Turns, attacks, conditions, areas and the log, through real mouse and key events."""

import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QLineF, QPoint, QPointF, QRectF
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit

from masume.core.editing.drawing.features import new_prop
from masume.core.formats.opening import open_map
from masume.core.model.abilities import Ability
from masume.core.model.grid import Rect
from masume.core.model.map import in_order
from masume.core.model.questions import DamageQuestion, SaveQuestion
from masume.core.model.sheet import Damage
from masume.core.rules.narrator import Narrator
from masume.core.rules.srd.monsters import find_monster
from masume.gui.play.area_card import AreaCard
from masume.gui.play.attack_card import AttackCard
from masume.gui.play.condition_dialog import ConditionDialog
from masume.gui.play.ground_menu import AreaDialog
from masume.gui.play.order_list import ROW
from masume.gui.play.questions import Questions
from masume.gui.widgets import choose
from support.driver import LEFT, RIGHT, SHIFT, mid
from support.scenes import fighter, layer, scene, token, under_way


def panel(gm):
    QApplication.processEvents()
    return gm.window.modes["play"].panel


def card(gm):
    return gm.canvas.findChild(AttackCard)


def hp(gm, name):
    return gm.map.tokens[name].health.hp


def conditions(gm, name):
    return [condition.name for condition in gm.map.tokens[name].conditions]


def order(gm):
    return [row.token.id for row in panel(gm).order.rows]


def log(gm):
    return [Narrator(gm.map).recount(entry) for entry in in_order(gm.map.log)]


def log_as_drawn(gm):
    return {row.entry.id: row.document.toPlainText() for row in panel(gm).log.model().rows}


def texts_on_cards(gm):
    QApplication.processEvents()
    return [each.text() for each in gm.canvas.findChild(Questions).findChildren(QLabel) if each.isVisible()]


def duel(**more):
    stones = layer(16, 10, "small-hard", {(5, 4)})
    tokens = (fighter("a", 1, 4, bonus=6), fighter("b", 8, 4, "enemy", ac=13))
    return scene(*tokens, layers={"obstacle": stones}, fight=under_way("a", "b"), **more)


def test_the_card_explains_and_hides_neither_attacker_cover_nor_target(gm):
    gm.open(duel()).hover(mid(8, 4))
    shown = card(gm)
    assert (shown.distance.text(), shown.cover.text(), shown.chance.text()) == ("35 ft", "Half cover", "60%")
    assert shown.numbers.text() == "+6 against AC 15 (13 + 2)"
    assert "Small hard cover at F5" in shown.reasons.text()
    assert not any(
        gm.canvas.camera.rect(Rect(x, 4, 1, 1)).intersects(QRectF(shown.geometry())) for x in (1, 5, 8)
    )
    gm.hover(mid(14, 0))
    assert not shown.isVisible()


def test_an_attack_from_a_place_not_yet_moved_to_moves_there_in_the_same_step(gm):
    gm.open(duel()).click(mid(6, 6))
    gm.hover(mid(8, 4))
    assert (card(gm).cover.text(), gm.map.tokens["a"].at) == ("No cover", (1, 4))
    gm.push("Bow")
    assert gm.map.tokens["a"].at == (6, 6)
    gm.keys("Ctrl+Z")
    assert gm.map == duel()


def test_thrown_dice_and_hard_cover(gm):
    gm.open(duel(options={"manual": ["rolls"]})).hover(mid(8, 4))
    gm.push("Bow")
    for faces in ("d9", "d5"):
        gm.type(faces)
        gm.keys("Return")
    assert "4 damage" in texts_on_cards(gm)
    gm.push("Apply")
    assert hp(gm, "b") == 16


@pytest.mark.parametrize("stats", [{}, {"ac": 15}])
def test_tokens_with_only_names_take_what_the_table_calls_out(gm, stats):
    gm.open(scene(token("a", 1, 4), token("b", 2, 4, "enemy", stats=stats), fight=under_way("a", "b")))
    gm.hover(mid(2, 4))
    assert card(gm).chance.text() == ""
    gm.push("Melee")
    gm.type("17")
    gm.keys("Return")
    gm.type("9")
    gm.keys("Return")
    assert (hp(gm, "b"), gm.map.tokens["b"].health.wounds, gm.map.questions) == (None, 9, {})
    assert gm.canvas.hasFocus()


def test_the_gm_overrules_a_miss_and_the_cover(gm):
    gm.open(duel(options={"manual": ["rolls"]}))
    gm.click(mid(8, 4), button=RIGHT)
    gm.choose("a → b", "Cover from a", "Rule: No cover")
    gm.hover(mid(8, 4))
    assert (card(gm).cover.text(), card(gm).numbers.text()) == ("No cover", "+6 against AC 13")
    gm.push("Bow")
    gm.push("Miss")
    assert "Damage" not in texts_on_cards(gm)
    gm.push("Miss")
    assert gm.find_button("Hit") and "Damage" in texts_on_cards(gm)


def test_a_condition_shows_its_effect_and_its_implied_ones(gm):
    gm.open(duel()).click(mid(8, 4), button=RIGHT)
    gm.choose("Add a condition", "Stunned")
    gm.hover(mid(8, 4))
    assert "Advantage: b is Stunned" in card(gm).reasons.text()
    gm.click(mid(8, 4))
    assert not gm.find_button("Incapacitated").isEnabled()
    assert panel(gm).token.speed.text() == "0 ft"
    gm.push("Stunned")
    gm.choose("Remove")
    assert conditions(gm, "b") == []


def test_a_free_text_condition_burns_until_it_is_saved_against(gm):
    gm.open(duel()).click(mid(8, 4))
    gm.keys("C")
    gm.choose("With an end")
    dialog = gm.window.findChild(ConditionDialog)
    assert not dialog.isModal()
    dialog.name.setEditText("<b>On fire</b>")
    dialog.dice.setText("3")
    choose(dialog.end.kind, "save")
    gm.push("OK", dialog)
    gm.push("End turn")
    gm.push("Apply 3")
    gm.push("End turn")
    assert (hp(gm, "b"), conditions(gm, "b")) == (17, ["<b>On fire</b>"])
    gm.push("Success")
    assert conditions(gm, "b") == []
    assert any("<b>On fire</b>" in text for text in log_as_drawn(gm).values())


def test_typing_over_the_map_hurts_all_the_selected_and_a_log_line_reverses_one(gm):
    gm.open(duel()).click(mid(1, 4))
    gm.click(mid(8, 4), SHIFT)
    gm.type("-7")
    gm.keys("Return")
    assert (hp(gm, "a"), hp(gm, "b")) == (13, 13)
    view = panel(gm).log
    box = next(box for entry, box in view.shown() if entry.outcome and entry.outcome.token == "a")
    QTest.mouseClick(view.viewport(), LEFT, pos=QPoint(int(box.right()) - 10, int(box.top()) + 8))
    assert (hp(gm, "a"), hp(gm, "b")) == (20, 13)


def test_letters_typed_in_a_field_are_not_shortcuts(gm):
    gm.open(duel()).click(mid(1, 4))
    gm.keys("R")
    gm.type("2d6+1 man:3,4")
    gm.keys("Return")
    assert (gm.canvas.tool.name, gm.map.fight.active) == ("select", "a")
    assert log(gm) == ["2D6+1: man [8] (2d6 (3, 4) + 1 = 8)"]


def test_initiative_is_typed_where_it_is_not_known_and_rows_are_dragged(gm):
    gm.open(
        scene(
            token("a", 1, 1),
            token("b", 2, 2),
            fighter("c", 8, 8, "enemy", initiative=-30),
            token("d", 9, 9, "neutral"),
        )
    )
    gm.push("Start fight")
    for total in ("5", "12"):
        gm.type(total)
        gm.keys("Return")
    assert order(gm) == ["b", "a", "c"]
    rows = panel(gm).order.viewport()
    QTest.mousePress(rows, LEFT, pos=QPoint(120, ROW * 5 // 2))
    QTest.mouseMove(rows, QPoint(120, 3))
    QTest.mouseRelease(rows, LEFT, pos=QPoint(120, 3))
    assert order(gm) == ["c", "b", "a"]
    gm.push("Begin")
    assert gm.workspace.tab.selection == ("c",)


def test_a_hidden_group_appears_and_joins_in_one_action(gm):
    lurkers = [fighter(name, 12, y, "enemy", hidden=True, group="Ambush") for y, name in enumerate("xy")]
    gm.open(scene(fighter("a", 1, 1), *lurkers, fight=under_way("a")))
    gm.push("More for the fight")
    gm.choose("Reveal the group")
    assert set(gm.workspace.document.players_map.tokens) == set(order(gm)) == {"a", "x", "y"}
    assert len(gm.map.fight.order) == 2


def test_a_delayed_turn_steps_in(gm):
    gm.open(duel()).push("Delay")
    assert gm.map.fight.active == "b"
    gm.click(mid(1, 4))
    gm.push("Act now")
    assert gm.map.fight.active == "a"


def test_a_fireball(gm):
    tokens = [
        fighter("a", 1, 4),
        fighter("b", 9, 4, "enemy", hp=50),
        token("c", 10, 5),
        fighter("d", 13, 4, "enemy"),
    ]
    gm.open(scene(*tokens, walls=[{"points": [[12, 0], [12, 10]]}], fight=under_way("a", "b"))).keys("A")
    gm.click((10, 5))
    form = gm.canvas.findChild(AreaCard)
    assert [each.token for q in gm.map.questions.values() for each in q.targets] == ["b", "c"]
    form.ability.setFocus()
    gm.type("Dex")
    assert QApplication.activeModalWidget() is None, "E is a shortcut, but not while typing"
    form.dc.setValue(40)
    form.dice.setFocus()
    gm.type("8d1+2")
    gm.push("Roll", form)
    QApplication.processEvents()
    gm.canvas.setFocus()
    gm.type("41")
    gm.keys("Return")
    gm.push("Apply to all")
    assert (hp(gm, "b"), gm.map.tokens["c"].health.wounds, hp(gm, "d")) == (40, 5, 20)
    assert (gm.map.areas, gm.map.questions) == ({}, {})


def test_an_area_stays_follows_and_is_ended(gm):
    gm.open(duel()).keys("A")
    gm.click((3, 4))
    gm.push("Stays")
    dialog = gm.window.findChild(AreaDialog)
    dialog.name.setText("Aura")
    choose(dialog.follows, "a")
    gm.push("OK", dialog)
    gm.push("Dismiss")
    gm.drag(mid(1, 4), mid(6, 1))
    gm.click(mid(9, 1), button=RIGHT)
    gm.choose("Aura", "End the area")
    assert gm.map.areas == {}


def test_an_automation_is_switched_off_from_its_menu(gm):
    gm.open(duel()).window.commands["automate-spending"].trigger()
    gm.drag(mid(1, 4), mid(3, 4))
    assert (gm.map.tokens["a"].at, gm.map.tokens["a"].spent.movement) == ((3, 4), 0)


def test_a_fight_saved_in_mid_turn_reopens_there_and_the_log_exports(gm, monkeypatch, tmp_path):
    gm.open(duel(options={"manual": ["rolls"]})).drag(mid(1, 4), mid(3, 4))
    gm.hover(mid(8, 4))
    gm.push("Bow")
    gm.answer_file_dialogs(monkeypatch, tmp_path / "fight.masume")
    gm.keys("Ctrl+S")
    saved = gm.map
    gm.keys("Ctrl+W", "Ctrl+O")
    assert gm.map == saved == open_map(tmp_path / "fight.masume").map
    assert (gm.workspace.tab.selection, panel(gm).token.speed.text()) == (("a",), "20 ft left")
    gm.push("Hit")
    gm.answer_file_dialogs(monkeypatch, tmp_path / "log.txt")
    gm.window.commands["fight-log"].trigger()
    assert (tmp_path / "log.txt").read_text("utf-8").splitlines() == ["a moves to D5", "a hits b"]


def test_three_rounds_four_against_six_undo_to_an_identical_map(gm):
    party = [fighter(f"p{n}", 2, 2 * n + 1, hp=30, initiative=n) for n in range(4)]
    enemies = [fighter(f"e{n}", 12, n + 2, "enemy", hp=7, bonus=3) for n in range(6)]
    start = scene(*party, *enemies, options={"seed": 7, "fog": "sight"})
    start = gm.open(start).map
    gm.push("Start fight")
    gm.push("Begin")
    turns = 0
    while gm.map.fight.round <= 3:
        (me,) = gm.workspace.selected
        foes = [t for t in in_order(gm.map.tokens) if t.is_hostile_to(me) and t.health.hp]
        goal = (me.at[0] + (1 if me.side == "party" else -1), me.at[1])
        gm.drag(mid(*me.at), mid(*goal))
        assert gm.map.tokens[me.id].at == goal
        if foes:
            gm.hover(mid(*foes[0].at))
            gm.push("Bow", card(gm))
            gm.keys("Return")
        assert not any(question.kind == "use" for question in gm.map.questions.values())
        assert QApplication.activeModalWidget() is None
        gm.push("End turn")
        turns += 1
    end = gm.map
    dead = {token.id for token in end.tokens.values() if token.health.dead}
    assert dead
    assert not dead & set(order(gm))
    assert turns == 22
    gm.canvas.setFocus()
    while gm.workspace.document.undo_label:
        gm.keys("Ctrl+Z")
    assert gm.map == start
    assert not gm.workspace.document.unsaved
    while gm.workspace.document.redo():
        pass
    assert gm.map == end


def test_twenty_combatants_at_1280x720_leave_end_turn_the_active_token_and_the_last_line_in_view(gm):
    held = [{"name": name} for name in ("poisoned", "unconscious", "deafened")]
    tokens = [fighter(f"t{n}", n % 10, n // 10, conditions=held) for n in range(20)]
    gm.open(scene(*tokens, fight=under_way(*(each["id"] for each in tokens))))
    for _turn in range(21):
        gm.push("End turn")
        side = panel(gm)
        row = side.order.row_rect(gm.map.fight.active)
        assert side.order.visibleRegion().boundingRect().contains(row.center())
        assert all(not part.visibleRegion().isEmpty() for part in (side.next, side.token.name, side.dice))
        entry, box = next(side.log.shown())
        assert entry == in_order(gm.map.log)[-1]
        assert 0 <= box.top() < box.bottom() <= side.log.viewport().height()
    assert gm.window.size().toTuple() == (1280, 720)
    assert gm.canvas.width() > 640 and side.token.stat_list.height() > 300


def test_the_fog_tool_lifts_and_restores(gm):
    gm.open(replace(duel(), fight=None)).keys("F")
    gm.drag(mid(0, 0), mid(4, 9))
    assert set(gm.workspace.document.players_map.tokens) == {"a"}
    gm.drag(mid(7, 3), mid(9, 5))
    assert set(gm.workspace.document.players_map.tokens) == {"a", "b"}
    gm.drag(mid(7, 3), mid(9, 5), modifiers=SHIFT)
    assert set(gm.workspace.document.players_map.tokens) == {"a"}


def test_hit_points_typed_on_the_sheet_wake_the_dying(gm):
    gm.open(duel()).click(mid(1, 4))
    gm.type("-20")
    gm.keys("Return")
    assert conditions(gm, "a") == ["unconscious"]
    gm.keys("E")
    gm.dialog().hp.setText("4")
    gm.accept()
    assert (hp(gm, "a"), conditions(gm, "a")) == (4, ["prone"])


def test_a_roll_against_an_unknown_defence_shows_on_its_card_and_the_keys_still_work(gm):
    gm.open(
        scene(fighter("a", 1, 4, "enemy"), token("b", 2, 4), fight=under_way("a", "b"), options={"seed": 2})
    )
    gm.hover(mid(2, 4))
    assert card(gm).numbers.text() == "+5 against AC ?"
    gm.push("Sword")
    total = in_order(gm.map.log)[-1].total
    assert any(text.endswith(f"= {total}") for text in texts_on_cards(gm)) and gm.find_button("It hits")
    gm.keys("N")
    assert gm.map.fight.active == "b"
    gm.push("Hit")
    gm.push("Apply")
    gm.keys("Right")
    assert gm.map.tokens["b"].at == (3, 4)


def test_the_partys_initiatives_start_blank_and_the_field_goes_down_one_row_at_a_time(gm):
    heroes = (fighter(name, x, 1) for x, name in enumerate("abc"))
    gm.open(scene(*heroes, fighter("e", 8, 8, "enemy"))).push("Start fight")
    assert [slot.initiative is None for slot in gm.map.fight.order] == [False, True, True, True]
    rows = []
    for typed in ("44", "", "45"):
        rows.append(panel(gm).order.editor.y() // ROW)
        gm.type(typed)
        gm.keys("Return")
    a, b, c = (gm.map.fight.slot_of(name).initiative for name in "abc")
    assert rows == [1, 2, 3] and (a, c) == (44, 45) and 1 <= b <= 20 and gm.canvas.hasFocus()
    assert sum(line.startswith("Initiative") for line in log(gm)) == 4


def test_the_active_row_stays_in_view_when_others_join_above_it(gm):
    lurkers = [fighter(f"x{n}", n, 8, "enemy", initiative=40, hidden=True, group="G") for n in range(14)]
    gm.open(scene(fighter("a", 1, 1, group="G"), *lurkers, fight=under_way("a")))
    gm.push("More for the fight")
    gm.choose("Reveal the group")
    rows = panel(gm).order
    assert order(gm)[-1] == "a", "a group shares a turn only with its own side"
    assert rows.visibleRegion().boundingRect().contains(rows.row_rect("a").center())


def test_a_sphere_beside_a_wall_keeps_to_the_side_that_was_clicked(gm):
    gm.open(scene(token("a", 4, 4), token("b", 7, 4), walls=[{"points": [[6, 0], [6, 10]]}])).keys("A")
    gm.click((6.3, 4.2))
    assert [each.token for q in gm.map.questions.values() for each in q.targets] == ["b"]


def test_one_who_cannot_act_is_offered_no_actions(gm):
    gm.open(scene(fighter("a", 1, 1, conditions=["stunned"]), fight=under_way("a")))
    assert not gm.find_button("Action").isEnabled()
    gm.push("Other actions")
    assert "Dash" not in [item.text() for item in QApplication.activePopupWidget().actions()]


def test_surprise_end_fight_and_rest_from_the_panels_menu(gm):
    timed = [{"name": "poisoned", "end": {"kind": "encounter"}}, {"name": "exhaustion", "level": 2}]
    tokens = fighter("a", 1, 1, initiative=40, conditions=timed), fighter("b", 8, 8, "enemy")
    gm.open(scene(*tokens)).push("Start fight")
    gm.push("More for the fight")
    gm.choose("The party is surprised")
    gm.push("Begin")
    assert panel(gm).token.speed.text() == "0 ft left"
    gm.type("-5")
    gm.keys("Return")
    gm.push("More for the fight")
    gm.choose("End fight")
    assert (gm.map.fight, conditions(gm, "a"), hp(gm, "a")) == (None, ["exhaustion"], 15)
    gm.push("More for the fight")
    gm.choose("Long rest")
    assert (hp(gm, "a"), gm.map.tokens["a"].conditions[0].level) == (20, 1)


def test_an_attack_from_the_sky_obeys_the_ceiling(gm):
    layers = {"ceiling": layer(16, 10, "partial", {(8, 4)})}
    gm.open(scene(token("a", 1, 4), token("b", 8, 4, "enemy"), layers=layers)).click(mid(1, 4))
    gm.hover(mid(8, 4))
    gm.push("More ways to attack")
    gm.choose("From the sky")
    assert any("a partial ceiling" in text for text in texts_on_cards(gm))


@pytest.mark.parametrize(
    ("shape", "caught"), [("Cone", "bc"), ("Line", "bd"), ("Cube", "bc"), ("Blast", "bc"), ("Burst", "d")]
)
def test_each_shape_is_aimed_with_the_pointer(gm, shape, caught):
    others = token("b", 4, 4), token("c", 5, 5), token("d", 11, 4)
    gm.open(scene(token("a", 2, 4), *others)).click(mid(2, 4))
    gm.keys("A")
    gm.push(shape)
    gm.click(mid(10, 4))
    assert "".join(each.token for q in gm.map.questions.values() for each in q.targets) == caught


def test_a_flyer_that_is_knocked_prone_falls(gm):
    gm.open(scene(fighter("a", 1, 1, speed={"fly": 60}))).click(mid(1, 1))
    gm.click_widget(panel(gm).token.speed)
    gm.choose("Fly")
    panel(gm).token.elevation.setValue(30)
    gm.push("Add a condition")
    gm.choose("Prone")
    assert [question.damage[0].dice for question in gm.map.questions.values()] == ["3d6"]
    assert (gm.map.tokens["a"].mode, panel(gm).token.elevation.value()) == ("walk", 0)


def test_the_card_keeps_its_target_on_the_way_to_its_button_until_the_pointer_rests(gm, qtbot):
    crowd = [token(f"e{x}{y}", x, y, "enemy") for x in range(7, 12) for y in range(3, 8)]
    gm.open(scene(token("a", 1, 5), *crowd)).click(mid(1, 5))
    gm.hover(mid(9, 5))
    camera, goal = gm.canvas.camera, gm.find_button("Ranged")
    way = QLineF(camera.point(mid(9, 5)), goal.mapTo(gm.canvas, QPointF(goal.rect().center())))
    points = [way.pointAt(n / 60) for n in range(60)]
    spots = [camera.spot(point) for point in points if not card(gm).geometry().contains(point.toPoint())]
    spots = [spot for spot in spots if gm.canvas.tool.controller.token_at(spot)]
    gm.canvas.tool._pointing._rest.setInterval(10**6)  # However slow the machine, the pointer has not rested.
    for spot in spots:
        gm.hover(spot)
    assert gm.workspace.focus.target == "e95"
    resting_on = f"e{int(spots[-1][0])}{int(spots[-1][1])}"
    assert resting_on != "e95"
    gm.canvas.tool._pointing._rest.start(0)
    qtbot.waitUntil(lambda: gm.workspace.focus.target == resting_on)


def sure_duel(hp=50):
    tokens = fighter("a", 1, 4, bonus=30), fighter("b", 8, 4, "enemy", hp=hp)
    return scene(*tokens, fight=under_way("a", "b"), options={"seed": 2})


def test_enter_attacks_and_enter_applies_and_the_log_shows_one_wound(gm):
    gm.open(sure_duel()).hover(mid(8, 4))
    gm.keys("Return")
    gm.hover((8.4, 4.4))
    gm.keys("Return")
    assert hp(gm, "b") < 50 and not gm.map.questions
    view = panel(gm).log
    wound, hit = (log_as_drawn(gm)[entry.id] for entry, _box in view.shown())
    assert re.fullmatch(r"b takes damage\nd6 \(\d\) \+ 2 = \d+ \w+", wound)
    assert re.fullmatch(r"a hits b\nBow: d20 \(\d+\) \+ 30 = \d+ against AC \d+", hit)


def test_a_total_typed_over_the_roll_leaves_both_in_the_log(gm):
    gm.open(sure_duel()).hover(mid(8, 4))
    gm.keys("Return")
    gm.type("30")
    gm.keys("Return")
    codes = [entry.message.code for entry, _box in panel(gm).log.shown()]
    assert codes == ["health.hurt", "damage.rolled-for", "attack.hits"]


def test_the_last_enemys_death_offers_the_end_of_the_fight(gm):
    gm.open(sure_duel(hp=1)).hover(mid(8, 4))
    assert not panel(gm).ending.isVisible()
    gm.keys("Return", "Return")
    assert panel(gm).ending.text.text() == "No enemy is left."
    gm.push("End fight", panel(gm))
    assert gm.map.fight is None and not panel(gm).ending.isVisible()
    gm.push("More for the fight")
    gm.choose("Remove the beaten enemies")
    assert list(gm.map.tokens) == ["a"]


def test_a_fallen_party_is_told_of_with_those_who_still_make_death_saves(gm):
    gm.open(duel()).click(mid(1, 4))
    gm.type("-20")
    gm.keys("Return")
    assert panel(gm).ending.text.text() == "The party is down.\nStill dying: a"


def test_the_token_card_stays_put_as_chips_come_and_go(gm):
    tokens = [fighter(f"t{n}", n, 1, "enemy" if n % 2 else "party") for n in range(12)]
    gm.open(scene(*tokens, fight=under_way(*(each["id"] for each in tokens))))

    def places():
        side = panel(gm)
        return [each.mapTo(side, QPoint()) for each in (side.token.hp, gm.find_button("Action"))]

    before = places()
    assert panel(gm).log.height() > 150
    gm.push("Other actions")
    gm.choose("Dodge")
    assert conditions(gm, "t0") == ["dodging"] and places() == before
    gm.click(mid(5, 1))
    assert places() == before


def test_the_attack_card_steps_back_from_a_crowd(gm):
    crowd = [token(f"e{x}{y}", x, y, "enemy") for x in range(7, 10) for y in range(4, 7)]
    gm.open(scene(token("a", 1, 5), *crowd)).click(mid(1, 5))
    gm.hover(mid(8, 5))
    assert not gm.canvas.camera.rect(Rect(7, 4, 3, 3)).intersects(QRectF(card(gm).geometry()))


def test_an_area_card_in_a_low_corner_keeps_its_buttons_still(gm):
    gm.open(scene(*(token(f"t{x}", x, 1) for x in (1, 7, 8, 14)))).keys("A")
    gm.click((8, 1))
    QApplication.processEvents()
    (question,), stack = gm.map.questions.values(), gm.canvas.findChild(Questions)
    before = gm.find_button("Apply to all").mapTo(gm.canvas, QPoint()).y()
    assert stack.y() > gm.canvas.height() // 3
    gm.workspace.document.do("Describe", lambda map_: map_.put(replace(question, ability="dex", dc=12)))
    QApplication.processEvents()
    assert gm.find_button("Apply to all").mapTo(gm.canvas, QPoint()).y() == before


def test_a_fight_starts_without_monsters_that_are_far_off_and_unseen(gm):
    tokens = [fighter(name, x, 4, "enemy") for name, x in (("seen", 3), ("near", 7), ("far", 15))]
    walls = [{"points": [[5, 0], [5, 10]]}]
    gm.open(scene(fighter("a", 1, 4), *tokens, walls=walls, options={"fog": "sight"})).push("Start fight")
    assert set(order(gm)) == {"a", "seen", "near"}


def test_a_death_save_that_is_called_out_is_typed_over_the_map(gm):
    gm.open(duel()).click(mid(1, 4))
    gm.type("-20")
    gm.keys("Return", "N", "N")
    gm.type("1")
    gm.keys("Return")
    assert (gm.map.tokens["a"].health.failures, gm.map.questions) == (2, {})


def test_a_condition_that_a_hit_brings_is_on_its_card_and_is_applied_with_the_damage(gm):
    start, steps = sure_duel(), [{"attack": 30, "hit": [{"damage": 9}, {"apply": "prone"}]}]
    bolas = Ability.model_validate({"name": "Bolas", "target": {"range": 60}, "do": steps})
    gm.open(start.put(replace(start.tokens["a"], abilities=(bolas,)))).hover(mid(8, 4))
    gm.keys("Return")
    assert "9 damage · Prone" in texts_on_cards(gm) and conditions(gm, "b") == []
    gm.keys("Return")
    assert (hp(gm, "b"), conditions(gm, "b")) == (41, ["prone"])


def test_the_gm_gives_one_attack_advantage(gm):
    gm.open(duel()).hover(mid(8, 4))
    place = card(gm).geometry()
    gm.push("Adv.")
    assert (card(gm).chance.text(), card(gm).geometry()) == ("84%", place)
    gm.push("Bow")
    assert "2d20 (" in log(gm)[0] and "Advantage: the GM's call" in log(gm)[0]
    gm.hover(mid(12, 9))
    gm.hover(mid(8, 4))
    assert card(gm).chance.text() == "60%"


def test_the_dying_make_death_saves_outside_a_fight(gm):
    gm.open(replace(duel(), fight=None)).click(mid(1, 4))
    gm.type("-20")
    gm.keys("Return")
    gm.click(mid(1, 4), button=RIGHT)
    gm.choose("Death save")
    gm.push("Success")
    assert gm.map.tokens["a"].health.successes == 1


def test_the_stat_block_shows_a_tokens_notes_whole(gm):
    notes = "Dragon, challenge 10\n\nMultiattack. It makes three.\n\nFire Breath (recharge 5+). It exhales."
    gm.open(scene(token("a", 1, 1, notes=notes))).click(mid(1, 1))
    assert panel(gm).token.stat_list.items[-1].text == notes


def test_an_areas_damage_is_typed_with_its_type_and_a_misspelt_one_is_refused(gm):
    gm.open(scene(fighter("b", 9, 4, "enemy", resistances=["fire"]))).keys("A")
    gm.click((10, 5))
    gm.canvas.findChild(AreaCard).dice.setFocus()
    gm.type("8d1 fir")
    gm.keys("Return")
    assert not any(question.amounts for question in gm.map.questions.values())
    gm.type("e")
    gm.keys("Return", "Return")
    assert hp(gm, "b") == 16


def test_the_players_saves_against_an_area_are_typed_one_after_another(gm):
    gm.open(scene(token("a", 9, 4), token("b", 10, 4))).keys("A")
    gm.click((10, 5))
    (question,) = gm.map.questions.values()
    gm.workspace.document.do("Describe", lambda map_: map_.put(replace(question, ability="dex", dc=12)))
    gm.canvas.findChild(AreaCard).dice.setFocus()
    for text in ("8d1", "15", "3", ""):
        gm.type(text)
        gm.keys("Return")
    assert [gm.map.tokens[name].health.wounds for name in "ab"] == [4, 8]


def test_action_values_that_are_typed_for_bare_tokens_last_into_the_rounds(gm):
    gm.open(scene(token("a", 1, 1), token("b", 5, 5, "enemy"), rules="arianrhod")).push("Start fight")
    for total in ("5", "12"):
        gm.type(total)
        gm.keys("Return")
    gm.push("Begin")
    assert [(place.tokens, place.initiative) for place in gm.map.fight.order] == [(("b",), 12), (("a",), 5)]


def test_a_name_is_typed_straight_after_t_and_esc_gives_the_keys_back(gm):
    gm.open(scene()).keys("T")
    gm.type("Orc fan")
    gm.keys("Esc")
    assert gm.canvas.hasFocus()
    gm.click(mid(2, 2))
    assert [each.name for each in gm.map.tokens.values()] == ["Orc fan"]


def test_one_backspace_too_many_in_a_total_removes_no_token(gm):
    gm.open(sure_duel()).hover(mid(8, 4))
    gm.keys("Return")
    gm.type("3")
    gm.keys("Backspace", "Backspace", "Del")
    assert set(gm.map.tokens) == {"a", "b"}


def test_a_heros_save_waits_for_its_player_and_then_a_number_is_the_damage(gm):
    gm.open(scene(*(fighter(name, x, 4) for name, x in (("a", 9), ("b", 10))))).keys("A")
    gm.workspace.document.do(
        "", lambda map_: map_.put(*(replace(t, stats={"dex": 2}) for t in map_.tokens.values()))
    )
    gm.click((10, 5))
    (question,) = gm.map.questions.values()
    gm.workspace.document.do(
        "", lambda map_: map_.put(replace(question, ability="dex", dc=12, damage=(Damage("8"),)))
    )

    def roll():
        QApplication.processEvents()
        gm.push("Roll", gm.canvas.findChild(AreaCard))
        return [each.total for each in gm.map.questions[question.id].targets]

    assert roll() == [None, None]
    gm.type("15")
    gm.keys("Return")
    typed, rolled = roll()
    assert typed == 15 and rolled is not None
    gm.canvas.setFocus()
    gm.type("14")
    gm.keys("Return", "Return")
    assert hp(gm, "a") == gm.map.tokens["a"].health.max_hp - 7


def test_an_area_placed_on_an_enemy_opens_no_attack_card_until_it_is_pointed_at_anew(gm):
    gm.open(duel()).keys("A")
    gm.click(mid(8, 4))
    gm.hover((8.6, 4.6))
    assert gm.workspace.focus.target is None
    gm.hover(mid(8, 7))
    gm.hover(mid(8, 4))
    assert gm.workspace.focus.target == "b"


@pytest.mark.parametrize(("called", "lost"), [(("17", "9"), 9 - 3), (("3",), 0)])
def test_a_total_typed_at_a_target_is_the_attack_roll(gm, called, lost):
    """The hard cover between them takes 3 off the damage."""
    before = hp(gm.open(duel()), "b")
    gm.canvas.setFocus()
    gm.hover(mid(8, 4))
    for figure in called:
        gm.type(figure)
        gm.keys("Return")
    assert hp(gm, "b") == before - lost
    assert int(called[0]) in [entry.total for entry in gm.map.log.values()]


def test_enter_answers_the_card_that_waits_though_the_pointer_rests_on_a_target(gm):
    gm.open(duel())
    gm.workspace.document.do(
        "", lambda map_: map_.put(DamageQuestion(id="q", target="a", damage=(Damage(),), amounts=(3,)))
    )
    gm.canvas.setFocus()
    gm.hover(mid(8, 4))
    gm.keys("Return")
    assert "q" not in gm.map.questions and not gm.map.tokens["a"].spent.actions


def test_the_three_newest_cards_are_shown_whole(gm):
    asked = (SaveQuestion(id=f"q{number}", token="a", ability="dex", dc=10) for number in range(5))
    gm.open(duel().put(*asked))
    QApplication.processEvents()
    stack = gm.canvas.findChild(Questions)
    whole = [name for name, card in stack.cards.items() if card.visibleRegion().boundingRect() == card.rect()]
    assert sorted(whole) == ["q2", "q3", "q4"]


@pytest.mark.parametrize(("typed", "lost"), [("12", 12), ("1x", 0)])
def test_an_areas_total_counts_though_enter_was_not_pressed(gm, typed, lost):
    gm.open(scene(fighter("b", 9, 4, "enemy"))).keys("A")
    gm.click((10, 5))
    card = gm.canvas.findChild(AreaCard)
    card.dice.setFocus()
    gm.type("2d1")
    card.total.setText(typed)
    gm.push("Apply to all")
    assert hp(gm, "b") == 20 - lost


def test_a_typed_total_is_taken_in_place_of_the_gold_buttons_own(gm):
    gm.open(duel().put(DamageQuestion(id="q", target="a", damage=(Damage(),), amounts=(3,))))
    QApplication.processEvents()
    gm.canvas.findChild(Questions).findChild(QLineEdit, "total").setText("9")
    gm.push("Apply 3")
    assert hp(gm, "a") == 11


def test_a_second_total_is_a_second_attack_and_escape_drops_what_was_typed(gm):
    gm.open(scene(token("a", 1, 4), token("b", 2, 4, "enemy", stats={"ac": 12}), fight=under_way("a", "b")))
    gm.canvas.setFocus()
    gm.hover(mid(2, 4))
    for figure in ("17", "9", "15"):
        gm.type(figure)
        gm.keys("Return")
    gm.type("7")
    gm.keys("Escape")
    gm.type("4")
    gm.keys("Return")
    assert (gm.map.tokens["b"].health.wounds, gm.map.questions) == (13, {})


@pytest.mark.parametrize(
    ("selected", "fighters"), [("ab", "abcd"), ("cd", "abcd"), ("ac", "ac")], ids=["party", "foes", "both"]
)
def test_only_a_selection_of_both_sides_chooses_who_fights(gm, selected, fighters):
    foes = fighter("c", 5, 1, "enemy"), fighter("d", 5, 2, "enemy")
    gm.open(scene(fighter("a", 1, 1), fighter("b", 1, 2), *foes)).workspace.select(selected)
    gm.push("Start fight", panel(gm))
    assert sorted(order(gm)) == list(fighters)


def test_ending_a_turn_goes_through_those_of_a_group_who_have_yet_to_act(gm):
    fight = under_way("b", "a")
    fight["order"][0]["tokens"] = ["b", "c", "d"]
    foes = (fighter(name, 5, y, "enemy", group="pack") for y, name in enumerate("bcd"))
    gm.open(scene(fighter("a", 1, 8), *foes, fight=fight))
    gm.drag(mid(5, 1), mid(7, 1))
    turns = []
    for _each in range(3):
        gm.keys("N")
        turns.append((gm.map.fight.active, *gm.workspace.tab.selection))
    assert turns == [("b", "b"), ("b", "d"), ("a", "a")]


def test_a_fight_that_is_opened_in_a_groups_turn_goes_on_with_one_who_has_yet_to_act(gm):
    fight = under_way("b", "a")
    fight["order"][0]["tokens"] = ["b", "c"]
    foes = (fighter(name, 5, y, "enemy", group="pack") for y, name in enumerate("bc"))
    gm.open(scene(fighter("a", 1, 8), *foes, fight=fight)).drag(mid(5, 0), mid(7, 0))
    assert list(gm.open(gm.map).workspace.tab.selection) == ["c"]


@pytest.mark.parametrize(
    ("monster", "x", "first"),
    [
        ("Bandit Captain", 2, "Multiattack"),
        ("Bandit Captain", 5, "Multiattack"),
        ("Owlbear", 2, "Multiattack"),
        ("Knight", 14, "Heavy Crossbow"),
    ],
)
def test_a_monster_leads_with_its_multiattack_where_that_can_reach(gm, monster, x, first):
    attacker = replace(find_monster(monster), id="b", at=(x, 4), side="enemy")
    map_ = scene(fighter("a", 1, 4), fighter("b", x, 4, "enemy"), fight=under_way("b", "a"))
    gm.open(map_.put(attacker)).hover(mid(1, 4))
    assert card(gm).explained.name == first


def test_begin_keeps_an_initiative_that_is_typed_and_rolls_one_that_is_blank(gm):
    gm.open(scene(token("a", 0, 0), token("b", 1, 0), fighter("c", 3, 0, "enemy")))
    gm.push("Start fight")
    gm.type("31")
    gm.push("Begin")
    initiatives = {slot.tokens[0]: slot.initiative for slot in gm.map.fight.order}
    assert gm.map.fight.round == 1 and initiatives["a"] == 31 and 1 <= initiatives["b"] <= 20


def test_a_fight_whose_enemies_all_lie_in_ambush_offers_to_reveal_them(gm):
    hidden = fighter("b", 3, 0, "enemy", hidden=True, group="Bones")
    gm.open(scene(fighter("a", 0, 0), hidden, fight=under_way("a")))
    gm.push("Reveal a hidden group…", panel(gm))
    gm.choose("Reveal the group “Bones”")
    assert gm.map.fight.slot_of("b") and not panel(gm).ending.isVisible()


def test_cover_goes_by_the_name_of_the_prop_that_gives_it(gm):
    barrel = replace(new_prop("barrel", mid(3, 0)), id="f1")
    gm.open(scene(fighter("a", 0, 0), fighter("b", 6, 0, "enemy"), fight=under_way("a", "b")).put(barrel))
    gm.workspace.select(["a"])
    gm.hover(mid(6, 0))
    gm.qtbot.waitUntil(lambda: "Barrel at D1 lies between" in card(gm).reasons.text())
    gm.keys("Return")
    assert any("Barrel at D1 lies between" in Narrator(gm.map).recount(each) for each in gm.map.log.values())


def test_the_set_up_does_not_end_over_a_skill_that_could_still_change_the_order(gm):
    haste = {"name": "Haste", "trigger": {"at": "round-start"}, "target": "self", "do": [{"heal": "1D6"}]}
    gm.open(scene(token("a", 1, 1, abilities=[haste], action_value=5), rules="arianrhod"))
    for text in ("Start fight", "Begin", "Haste", "End the set-up"):
        gm.push(text)
    assert gm.map.fight.phase == "set-up" and "Haste" in gm.window.notice.text.text()
    assert "End the set-up" in [action.text() for action in gm.window.findChildren(QAction)]
    gm.push("Apply")
    gm.push("End the set-up")
    assert gm.map.fight.phase is None


def test_a_flyers_move_is_not_logged_as_a_walk(gm):
    bat = token("a", 1, 1, speed={"walk": 10, "fly": 30}, mode="fly")
    gm.open(scene(bat, rules="dnd4e-house", fight=under_way("a"))).drag(mid(1, 1), mid(4, 1))
    assert "Takes: Fly (Move" in log(gm)[-1]


def test_a_hero_who_comes_late_is_asked_for_an_initiative(gm):
    gm.open(scene(fighter("a", 1, 1), fighter("b", 5, 5, "enemy"), fight=under_way("b")))
    gm.workspace.select(["a"])
    gm.keys("J")
    gm.type("31")
    gm.keys("Return")
    assert gm.map.fight.slot_of("a").initiative == 31
