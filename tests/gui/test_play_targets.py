"""Who gets hit points that are typed over the map, and the cards that offer a choice."""

from PySide6.QtCore import QPointF

from masume.core.game.move_actions import Move
from masume.gui.play.attack_card import AttackCard
from support.driver import mid
from support.scenes import fighter, scene, token, under_way


def duel():
    return scene(fighter("a", 1, 4), fighter("b", 2, 4, "enemy"), fight=under_way("a", "b"))


def lost(gm):
    return [each.health.max_hp - each.health.hp for each in gm.map.tokens.values()]


def attack(gm):
    gm.open(duel()).hover(mid(2, 4))
    gm.keys("Return")
    gm.canvas.setFocus()
    gm.hover(mid(12, 9))


def test_damage_typed_after_an_attack_goes_to_the_target(gm):
    attack(gm)
    gm.type("-9")
    gm.keys("Return")
    assert (lost(gm), gm.workspace.tab.selection) == ([0, 9], ("a",))


def test_the_card_names_who_gets_it_and_tab_chooses_the_attacker(gm):
    attack(gm)
    gm.type("-9")
    entry = gm.canvas.tool.hp_entry
    assert entry.title.text() == f"Hit points of {gm.map.tokens['b'].label}"
    gm.keys("Tab")
    assert entry.title.text() == f"Hit points of {gm.map.tokens['a'].label}"
    gm.keys("Return")
    assert (lost(gm), entry.isVisible()) == ([9, 0], False)


def test_damage_goes_to_the_token_pointed_at_but_healing_never_to_a_foe(gm):
    gm.open(duel()).hover(mid(2, 4))
    for text in ("-9", "+5"):
        gm.type(text)
        gm.keys("Return")
    assert lost(gm) == [0, 9]


def test_the_opportunity_card_offers_each_melee_weapon(gm):
    attacks = [{"name": "Bite"}, {"name": "Claw"}, {"name": "Spit", "kind": "ranged"}]
    armed = token("b", 2, 4, "enemy", attacks=attacks)
    gm.open(scene(fighter("a", 1, 4), armed, fight=under_way("a", "b"))).drag(mid(1, 4), mid(1, 8))
    gm.push("Claw")
    assert [question.ability.name for question in gm.map.questions.values()] == ["Claw"]


def test_elevation_is_typed_in_feet_and_rounded_to_a_level(gm):
    box = gm.open(duel()).window.modes["play"].panel.token.elevation
    box.setValue(11)
    assert (gm.map.tokens["a"].elevation, box.text()) == (4, "10 ft")


def test_the_attack_card_goes_when_its_target_leaves_a_resting_pointer(gm):
    gm.open(duel()).hover(mid(2, 4))
    card = gm.window.findChild(AttackCard)
    assert card.isVisible()
    gm.workspace.submit(Move(token="b", to=(2, 5)))
    assert not card.isVisible()
    gm.hover(mid(2, 5))
    assert card.isVisible()
    gm.canvas.aim(gm.canvas.camera.panned(QPointF(160, 0)))
    assert not card.isVisible() and gm.workspace.focus.target is None


def test_the_attack_card_goes_when_the_pointer_rests_just_beside_its_target(gm):
    gm.open(duel()).hover(mid(2, 4))
    card = gm.window.findChild(AttackCard)
    assert card.isVisible()
    gm.hover((3.05, 4.05))
    gm.qtbot.waitUntil(card.isHidden, timeout=60_000)


def test_the_attack_card_stays_away_while_the_result_is_open_and_the_pointer_has_not_left(gm):
    gm.open(duel()).hover(mid(2, 4))
    card = gm.window.findChild(AttackCard)
    gm.keys("Return")
    gm.hover((2.55, 4.5))
    assert gm.map.questions and not card.isVisible()
    gm.keys("Return")
    gm.hover(mid(2, 4))
    assert card.isVisible()
