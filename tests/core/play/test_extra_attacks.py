"""The attacks of one action can be made one at a time."""

from masume.core.game.turn_actions import ToggleSpent
from masume.core.play.extra_attacks import attacks_left
from masume.core.rules.action_economy import lacks
from support.lasting import ability
from support.table import BOW, NO, SWORD, Table, foe, hero

SURGE = ability("Surge", target="self", do=[{"gain": "action", "amount": "1"}])


def fighter(use="weapon", count=2):
    several = ability("Extra Attack", action="action", do=[{"use": use, "count": count}])
    return Table(hero(abilities=[several, SURGE], attacks=[SWORD, BOW]), foe(hp=50)).fight("a", "b")


def swing(table, weapon="Sword"):
    """Returns the attacks that are then left, and whether a whole action is."""
    table.use("a", weapon, "b", by_hand=True).roll(NO)
    return attacks_left(table.referee, table["a"]), not lacks(table.referee, table["a"], "action")


def test_an_attack_beyond_the_last_brings_no_more():
    table = fighter(count=3)
    assert [swing(table)[0] for _each in range(4)] == [2, 1, 0, 0]


def test_a_second_action_is_kept_for_after_the_attacks_of_the_first():
    table = fighter().use("a", "Surge")
    assert [swing(table) for _each in range(4)] == [(1, True), (0, True), (1, False), (0, False)]


def test_only_the_attack_that_is_repeated_counts():
    assert swing(fighter("Sword"), "Bow") == (0, False)
    assert swing(fighter("Sword")) == (1, False)


def test_the_attacks_go_with_the_action_and_with_the_turn():
    table = fighter()
    swing(table)
    assert attacks_left(table.submit(ToggleSpent(token="a", action="action")).referee, table["a"]) == 0
    swing(table)
    assert attacks_left(table.next().referee, table["a"]) == 0
    assert attacks_left(table.next().referee, table["a"]) == 0
