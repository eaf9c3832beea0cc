"""What the board and the players' log tell of rolls and damage."""

from masume.core.game.token_actions import Hide
from masume.core.model.map import in_order
from masume.core.model.message import LogEntry
from masume.core.play import checks, rolls, saves, use_rolls
from masume.core.rules.narrator import Narrator
from masume.core.vision import players_log
from masume.core.vision.players_copy import PlayersCopy
from support.table import SWORD, Table, die_shows, foe, hero


def on_board(table):
    copy = PlayersCopy().of(table.referee)
    return [Narrator(copy, for_players=True).recount(entry) for entry in in_order(copy.log)]


def exported(table):
    copy = PlayersCopy().of(table.referee)
    told = (players_log.for_players(entry, table.map, copy.tokens) for entry in in_order(table.map.log))
    return [Narrator(copy).recount(entry) for entry in told if entry]


def strike(table, who, target, face):
    return table.attack(SWORD, who, target, by_hand=True).roll(die_shows(face))


def pair(**options):
    return Table(hero(hp=30, stats={"ac": 10}), foe(hp=30, stats={"ac": 10}), **options)


def test_a_monsters_attack_shows_its_total_and_the_damage_that_was_applied():
    table = strike(pair(), "b", "a", 12).damage(die_shows(5)).apply()
    total, lost = 12 + SWORD.bonus, 30 - table.map.tokens["a"].health.hp
    assert on_board(table) == [f"b hits a [{total}]", f"a takes damage [{lost}]"]


def test_the_total_of_a_monsters_critical_would_tell_its_bonus():
    assert on_board(strike(pair(), "b", "a", 20)) == ["b hits a critically"]


def test_the_partys_own_dice_are_shown_but_not_its_damage_before_resistance():
    lines = on_board(strike(pair(), "a", "b", 12).damage(die_shows(5)).apply())
    assert len(lines) == 2 and "(12)" in lines[0] and "(" not in lines[1]


def test_no_damage_and_a_monsters_healing_dice_tell_nothing():
    assert on_board(pair().type("b", "-0", "+2d6", "t1d4")) == []


def test_a_monsters_side_of_a_save_or_a_contest_is_only_a_total():
    table = pair()
    a, b = in_order(table.map.tokens)
    ours, theirs = rolls.WORKING(working="2D6+3", total=9), rolls.WORKING(working="2D6+7", total=11)
    table.put(
        LogEntry("1", saves.SAVE_VERDICTS[True](who=b), (saves.WITH(ability="dex", roll=theirs),), 11),
        LogEntry(
            "2",
            use_rolls.VERDICTS[False](who=a, target=b),
            (checks.VERSUS(roll=ours, other=theirs),),
            9,
        ),
    )
    assert on_board(table) == ["b makes the save [11]", "a misses b [9] (2D6+3 = 9 against 11)"]


def test_the_players_log_tells_what_happened_and_no_secret():
    table = pair().put(foe("spy", (5, 5), hidden=True))
    table.give("b", "prone").give("b", "Is the duke").walk("spy", (5, 6)).type("b", "25", "-4")
    assert exported(table) == ["b is Prone", "b takes damage [4]"]


def test_a_masked_name_stays_masked_in_the_log_after_its_bearer_has_gone():
    table = pair(mask_names=True).edit_sheet("b", name="Duke")
    assert exported(table.type("b", "-4")) == ["Enemy takes damage [4]"]
    assert exported(table.submit(Hide(token="b"))) == ["Someone takes damage [4]"]


def test_the_players_log_names_what_a_hero_uses_and_not_what_an_enemy_does():
    abilities = [{"name": "Sleet", "kind": "spell", "target": "self", "do": [{"apply": "prone"}]}]
    table = Table(hero(abilities=abilities), foe(abilities=abilities)).use("a", "Sleet").use("b", "Sleet")
    assert exported(table) == ["a uses Sleet", "a is Prone", "b is Prone"]
