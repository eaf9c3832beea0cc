"""The stat block, aiming and a use's card, through real mouse and key events."""

import pytest
from PySide6.QtCore import QEvent, QObject, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QLabel, QPushButton

from masume.core.game.token_actions import Add
from masume.core.game.turn_actions import StartFight
from masume.gui.play.aim_bar import AimBar
from masume.gui.play.attack_card import AttackCard
from masume.gui.play.stat_delegate import counter_box
from masume.gui.play.use_view import UseView
from support.clipping import clipped
from support.driver import LEFT, mid
from support.scenes import fighter, scene, token, under_way

FIREBALL = {
    "name": "Fireball",
    "level": 3,
    "action": "action",
    "spend": {"slot": 3},
    "target": {"shape": "sphere", "size": 20, "range": 150},
    "do": [
        {
            "save": "dex",
            "dc": 40,
            "fail": [{"damage": "8d1", "type": "fire", "scale": {"dice": "1d1"}}],
            "pass": [{"damage": "half"}],
        }
    ],
}
DARTS = {
    "name": "Darts",
    "level": 1,
    "action": "action",
    "spend": {"slot": 1},
    "target": {"range": 120, "count": 3, "repeats": True},
    "do": [{"damage": "1d1+1", "type": "force"}],
}
WARD = {
    "name": "Ward",
    "level": 1,
    "action": "reaction",
    "spend": {"slot": 1},
    "trigger": {"at": "hit", "to": "self"},
    "target": "self",
    "do": [{"apply": "Warded", "end": "turn-start", "effects": [{"type": "stat", "stat": "ac", "plus": 5}]}],
}


def wizard(x=1, y=4, **more):
    stats = {"ac": 12, "dex": 2, "max-slot-1": 4, "max-slot-3": 2, "max-slot-4": 1, "max-ki": 30}
    health = {"hp": 200, "max_hp": 200}
    return token("w", x, y, health=health, stats=stats, abilities=[FIREBALL, DARTS, WARD], **more)


def five_foes():
    foes = [fighter(f"e{n}", 9 + n % 3, 4 + n // 3, "enemy", hp=50) for n in range(5)]
    return scene(wizard(), *foes, fight=under_way("w", "e0"), options={"seed": 1})


def monster_against(gm, entry, at, *heroes):
    """Opens a fight in which one of the shipped monsters has the first turn."""
    gm.open(scene(*heroes, options={"seed": 1}))
    gm.workspace.submit(Add(entry=entry, id="m", at=at, side="enemy"))
    gm.workspace.submit(StartFight(order=("m", *(hero["id"] for hero in heroes))))


def lost(gm, *names):
    return [gm.map.tokens[name].health.max_hp - gm.map.tokens[name].health.hp for name in names]


def use_view(gm):
    QApplication.processEvents()
    return next(view for view in gm.canvas.findChildren(UseView) if view.isVisible())


def shown(within, kind):
    QApplication.processEvents()
    found = [each for each in within.findChildren(kind) if each.isVisible()]
    return sorted(found, key=lambda each: each.mapTo(within, QPoint()).toTuple()[::-1])


class Effort(QObject):
    """Counts the clicks and the keys that reach the window."""

    def __init__(self):
        super().__init__()
        self.clicks = self.keys = 0

    def eventFilter(self, watched, event):
        if watched.isWidgetType():
            self.clicks += event.type() == QEvent.Type.MouseButtonPress
            self.keys += event.type() == QEvent.Type.KeyPress
        return False

    def __enter__(self):
        QApplication.instance().installEventFilter(self)
        return self

    def __exit__(self, *_error):
        QApplication.instance().removeEventFilter(self)


def test_a_fireball_on_five_creatures_takes_three_clicks_and_is_one_undo(gm):
    start = gm.open(five_foes()).map
    with Effort() as effort:
        gm.use("Fireball")
        gm.click((10, 5))
        assert not clipped()
        gm.push("Apply")
    assert (effort.clicks, effort.keys) == (3, 0)
    assert lost(gm, "w", "e0", "e1", "e2", "e3", "e4") == [0, 8, 8, 8, 8, 8]
    assert (gm.map.tokens["w"].stats["slot-3"], gm.map.questions, gm.map.areas) == (1, {}, {})
    gm.keys("Ctrl+Z")
    assert gm.map == start


def test_a_dragons_breath_takes_three_clicks_and_then_looks_spent(gm):
    monster_against(gm, "Young Red Dragon", (2, 4), fighter("a", 6, 4, hp=200), fighter("b", 7, 5, hp=200))
    with Effort() as effort:
        gm.use("Fire Breath")
        gm.click((8, 5))
        gm.push("Apply")
    assert (effort.clicks, effort.keys) == (3, 0)
    assert all(lost(gm, "a", "b")) and not gm.map.questions
    _view, breath, _cell = gm.stat_item(lambda item: item.title == "Fire Breath")
    assert (breath.ready, breath.counter.left) == (False, 0)


@pytest.mark.parametrize(("entry", "attack", "knocked"), [("Wolf", "Bite", ["prone"]), ("Rat", "Bite", [])])
def test_a_bite_with_a_save_takes_two_clicks_as_a_plain_one_does(gm, entry, attack, knocked):
    weakling = token("a", 6, 4, health={"hp": 30, "max_hp": 30}, stats={"ac": 1, "str": -30})
    monster_against(gm, entry, (2, 4), weakling)
    with Effort() as effort:
        gm.hover(mid(6, 4))
        gm.push(attack, gm.canvas.findChild(AttackCard))
        gm.push("Apply")
    assert (effort.clicks, effort.keys) == (2, 0)
    assert gm.map.tokens["m"].at == (5, 4), "it first moves into reach"
    assert lost(gm, "a") > [0] and [each.name for each in gm.map.tokens["a"].conditions] == knocked


def test_a_digit_raises_the_slot_and_one_click_flips_a_verdict_or_drops_a_target(gm):
    gm.open(five_foes()).use("Fireball")
    gm.type("4")
    gm.click((10, 5))
    gm.click_widget(next(each for each in shown(use_view(gm), QPushButton) if each.text() == "Failure"))
    gm.click_widget(shown(use_view(gm), QCheckBox)[1])
    gm.canvas.setFocus()
    gm.keys("Return")
    assert lost(gm, "e0", "e1", "e2") == [4, 0, 9]
    assert gm.map.tokens["w"].stats["slot-4"] == 0


def test_esc_ends_an_aim_and_keeps_the_selection(gm):
    start = gm.open(five_foes()).map
    gm.use("Fireball")
    gm.hover((10, 5))
    assert gm.workspace.focus.area
    gm.keys("Esc")
    assert (gm.workspace.focus.area, gm.workspace.tab.selection, gm.map) == (None, ("w",), start)


def test_the_partys_saves_are_typed_one_after_another_and_then_the_damage(gm):
    heroes = fighter("a", 9, 4, hp=50), fighter("b", 10, 4, hp=50)
    gm.open(scene(wizard(side="enemy"), *heroes, fight=under_way("w", "a"))).use("Fireball")
    gm.click((10, 5))
    for text in ("41", "d3", "20", ""):
        gm.type(text)
        gm.keys("Return")
    assert lost(gm, "a", "b") == [10, 20]


def test_a_card_names_what_spared_an_ally_and_questions_a_total_that_the_dice_cannot_give(gm):
    trigger = {"at": "declared", "by": "self", "to": "ally", "forced": True}
    sculpt = {"name": "Sculpt", "trigger": trigger, "do": [{"alter": "spare"}]}
    caster = wizard() | {"abilities": [FIREBALL, sculpt]}
    others = fighter("a", 9, 4, hp=50), fighter("e", 10, 4, "enemy", hp=50)
    gm.open(scene(caster, *others, fight=under_way("w", "a"))).use("Fireball")
    gm.click((10, 5))
    assert "Spared by Sculpt" in [
        each.text() for each in use_view(gm).findChildren(QLabel) if each.isVisible()
    ]
    gm.type("20")
    gm.keys("Return")
    assert gm.window.notice.text.text() == "20 is taken, but that roll can only come to between 8 and 8"
    gm.keys("Return")
    assert lost(gm, "a", "e") == [0, 20]


def test_quick_clicks_share_out_darts_and_open_no_sheet(gm):
    gm.open(five_foes()).use("Darts")
    gm.click(mid(10, 4))
    gm.double_click(mid(9, 4))
    gm.press(mid(9, 4), double=True)
    gm.release(mid(9, 4))
    assert QApplication.activeModalWidget() is None
    gm.keys("Return")
    assert lost(gm, "e0", "e1") == [4, 2]


def test_a_reaction_is_a_button_that_turns_the_hit_into_a_miss(gm):
    gm.open(scene(wizard(), fighter("e", 2, 4, "enemy"), fight=under_way("e", "w"))).hover(mid(1, 4))
    for text in ("14", "5"):
        gm.type(text)
        gm.keys("Return")
    assert lost(gm, "w") == [0], "the typed damage waits while a reaction is on offer"
    gm.push("w: Ward")
    gm.keys("Return")
    assert (lost(gm, "w"), gm.map.tokens["w"].stats["slot-1"], gm.map.questions) == ([0], 3, {})


def test_counters_are_edited_beside_what_they_pay_for(gm):
    gm.open(five_foes())
    for expected in (1, 0, 1):
        view, item, cell = gm.stat_item(lambda item: item.counter and item.counter.key == "slot-3")
        assert view.items[view.items.index(item) + 1].title == "Fireball"
        QTest.mouseClick(view.viewport(), LEFT, pos=counter_box(item, cell).topLeft() + QPoint(7, 10))
        assert gm.map.tokens["w"].stats["slot-3"] == expected
    for text, expected in (("12", 12), ("-5", 7), ("+1", 8), ("x", 8)):
        gm.set_counter("ki", text)
        assert gm.map.tokens["w"].stats["ki"] == expected


def test_a_legendary_action_is_taken_from_the_row_between_turns(gm):
    monster_against(gm, "Adult Red Dragon", (2, 3), fighter("a", 6, 4, hp=200), fighter("b", 7, 5, hp=200))
    offers = gm.window.modes["play"].panel.offers
    gm.keys("N", "N")
    gm.push("Tail Attack", offers)
    gm.click(mid(6, 4))
    gm.keys("Return")
    assert (gm.map.tokens["m"].stats["legendary"], gm.workspace.tab.selection) == (2, ("b",))


def test_a_check_is_made_from_the_menu_of_other_actions(gm):
    gm.open(scene(fighter("a", 1, 1), fight=under_way("a"))).push("Other actions")
    gm.choose("Ability check", "Athletics")
    assert any("Athletics" in each.text() for each in shown(use_view(gm), QLabel))


def test_a_zone_whose_only_question_was_chosen_while_aiming_needs_no_card(gm):
    monster_against(gm, "Level 5 Cleric", (2, 4), fighter("a", 12, 4))
    gm.use("Spirit Guardians")
    gm.push("Necrotic")
    gm.keys("Return")
    assert ([area.stays for area in gm.map.areas.values()], gm.map.questions) == ([True], {})


def test_a_caster_is_told_which_spell_a_second_concentration_would_end(gm):
    monster_against(gm, "Level 5 Cleric", (2, 4), fighter("a", 12, 4))
    gm.use("Spirit Guardians")
    gm.keys("Return")
    bar = gm.window.findChild(AimBar)
    for spell, warns in (("Healing Word", False), ("Shield of Faith", True)):
        gm.use(spell)
        assert ("This ends concentration on Spirit Guardians" in bar.warnings.text()) == warns
        gm.keys("Escape")


def test_each_routine_of_a_multiattack_is_named_whole(gm):
    monster_against(gm, "Bandit Captain", (2, 4), fighter("a", 3, 4))
    gm.use("Multiattack")
    chips = {each.text() for each in gm.window.findChild(AimBar).findChildren(QPushButton)}
    assert {"Scimitar ×2 and Dagger", "Dagger ×2"} <= chips


def test_the_board_shows_nothing_of_an_enemys_aim_or_counters(gm):
    gm.open(scene(wizard(side="enemy"), fighter("a", 9, 4), fight=under_way("w", "a"))).keys("F5")
    gm.window.activateWindow()
    gm.use("Fireball")
    gm.hover((10, 5))
    assert gm.workspace.focus.area and gm.window.board.scene._public_focus.area is None
    enemy = gm.window.board.scene.map.tokens["w"]
    assert (enemy.abilities, dict(enemy.stats), dict(enemy.used)) == ((), {}, {})


def test_the_boards_controls_give_way_to_the_map_once(gm):
    gm.open(five_foes()).keys("F5")
    gm.window.activateWindow()
    gm.push("End turn")
    assert not gm.window.board_controls.panel_shown
    gm.window.board_controls.flip_panel()
    gm.push("End turn")
    assert gm.window.board_controls.panel_shown
