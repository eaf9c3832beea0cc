"""Rulings on well-known spells and monsters, played by script with every die given."""

import pytest

from masume.core.game.script import answer_line
from masume.core.game.use_actions import AnswerUse
from masume.core.play.opportunity import opportunity_weapons
from masume.core.play.stat_block import stat_block
from support.srd_table import CASTER, SrdTable, shipped
from support.table import Table, foe, hero


def do(table, action, **fields):
    reply = answer_line(table.game, {"do": action, **fields})
    assert reply["ok"], reply
    return reply


def with_monster(name, at, *names):
    table = SrdTable(*names, foe_at=(9, 5))
    do(table, "add", entry=name, id="m", at=at, side="enemy")
    return table


def zones(table):
    return [area for area in table.map.areas.values() if area.stays]


def test_sleep_takes_the_weakest_for_as_long_as_its_roll_lasts():
    foes = [
        foe(key, (6, y), hp=hp) for y, (key, hp) in enumerate({"big": 9, "small": 4, "middle": 6}.items())
    ]
    table = Table(hero("a", (0, 0), stats=CASTER, abilities=[shipped("Sleep")]), *foes, manual=("rolls",))
    table.use("a", "Sleep", at=(7, 1), level=2)
    (pool,) = table.card.amounts
    assert pool.dice == (8,) * 7
    table.on_card(AnswerUse, roll=pool.key, total=18)
    table.apply()
    assert ["Asleep" in table.held(key) for key in ("small", "middle", "big")] == [True, True, False]


def test_magic_does_not_put_a_drow_to_sleep():
    table = with_monster("Drow", [8, 5], "Sleep").use("a", "Sleep", at=(9, 5))
    assert table.uses[-1].targets == ("b",)


def test_a_spiritual_weapon_floats_beside_its_target_and_moves_20_feet():
    table = with_monster("Ogre", [3, 1], "Spiritual Weapon").play("a", "Spiritual Weapon", "m")
    (first,) = zones(table)
    assert not any("reach" in str(line.details) for line in table.map.log.values())
    assert [each.name for each in opportunity_weapons(table.referee, table["a"])] == [""]
    table.use("a", "Spiritual Weapon (in effect)", "b")
    assert [each.code for each in table.card.warnings] == ["use.zone-too-far"]
    (moved,) = zones(table.settle())
    assert moved.id == first.id and moved.origin != first.origin and table.lost("b") == 5


def test_moving_a_hunters_mark_keeps_the_spell():
    table = SrdTable("Hunter's Mark").play("a", "Hunter's Mark", "b")
    table.play("a", "Hunter's Mark (in effect)", "c").play("a", "Hunter's Mark (in effect)", "b")
    assert (table.has("b", "Quarry"), table.has("c", "Quarry")) == (True, False)


@pytest.mark.parametrize(
    ("also", "healed"), [((), 6), (("Disciple of Life",), 10), (("Beacon of Hope",), 20)]
)
def test_what_adds_to_healing(also, healed):
    table = SrdTable("Cure Wounds", *also)
    do(table, "damage", token="c", amount=50)
    if "Beacon of Hope" in also:
        table.play("a", "Beacon of Hope")
    assert table.play("a", "Cure Wounds", "c", level=2).lost("c") == 50 - healed


def test_sculpt_spells_spares_allies_but_not_the_caster():
    table = SrdTable("Fireball", "Sculpt Spells").play("a", "Fireball", at=(2, 2))
    assert [table.lost(key) for key in "abc"] == [8, 8, 0]


def test_sculpt_spells_is_used_once_however_many_it_spares():
    table = SrdTable("Fireball", "Sculpt Spells").put(hero("d", (2, 2), hp=100, stats=CASTER))
    table.play("a", "Fireball", at=(2, 2))
    assert [table.lost(key) for key in "cd"] == [0, 0]
    assert sum("uses Sculpt Spells" in line for line in table.lines) == 1


def test_an_area_with_a_count_leaves_out_the_rest():
    friends = [hero(f"f{x}", (x, 3), hp=10) for x in range(7)]
    caster = hero("a", (0, 0), stats=CASTER, abilities=[shipped("Mass Cure Wounds")])
    table = Table(caster, *friends).use("a", "Mass Cure Wounds", at=(3, 3))
    assert sum(not target.dropped for target in table.card.parts[0].targets) == 6


@pytest.mark.parametrize(("kind", "frightened"), [("fiend", False), ("humanoid", True)])
def test_protection_from_evil_keeps_off_only_the_fear_of_such_creatures(kind, frightened):
    table = SrdTable("Protection from Evil and Good", foe_has=["Fear"], foe_type=kind)
    table.play("a", "Protection from Evil and Good", "a").play("b", "Fear", at=(0.5, 1.5))
    assert table.has("a", "frightened") == frightened


def test_see_invisibility_takes_away_the_disadvantage():
    table = SrdTable("See Invisibility", foe_has=["Invisibility"]).play("b", "Invisibility", "b")
    assert table.edge("a", "b") == "disadvantage"
    assert table.play("a", "See Invisibility").edge("a", "b") == "normal"


def test_harm_from_the_casters_side_ends_a_charm():
    table = SrdTable("Charm Person").play("a", "Charm Person", "b")
    assert table.has("b", "charmed")
    assert not table.play("c", "Mace", "b").has("b", "charmed")


def test_ending_the_turn_declines_a_counterspell_and_the_spell_takes_effect():
    table = SrdTable("Bless", foe_has=["Counterspell"]).use("a", "Bless", "c")
    assert not table.has("c", "Bless")
    do(table, "end-turn")
    assert table.has("c", "Bless") and not table.uses


def test_a_rage_ends_at_0_hp():
    table = SrdTable("Rage").play("a", "Rage")
    do(table, "damage", token="a", amount=100)
    assert not table.has("a", "Rage")


@pytest.mark.parametrize(("at", "weapon"), [([0, 1], "Shortsword"), ([7, 1], "Longbow")])
def test_a_multiattack_takes_the_weapon_that_reaches(at, weapon):
    table = with_monster("Scout", at).use("m", "Multiattack", "a")
    assert [part.ability.name for part in table.card.parts[1:]] == [weapon] * 2


@pytest.mark.parametrize(("target", "condition"), [("b", "Distracted"), ("c", "Helped")])
def test_help_suits_the_side_of_its_target(target, condition):
    assert SrdTable().play("a", "Help", target).has(target, condition)


def test_a_hold_with_an_escape_dc_is_escaped_against_that():
    table = with_monster("Crocodile", [2, 1]).play("m", "Bite", "a").use("a", "escape", "m")
    (roll,) = table.card.rolls
    table.on_card(AnswerUse, roll=roll.key, total=12)
    table.apply()
    assert not table.has("a", "grappled")


def test_a_skill_check_goes_by_its_name():
    (question,) = do(SrdTable(stealth=5), "use", token="a", ability="Stealth")["questions"]
    assert (question["purpose"], question["dice"]) == ("check", [20])


def test_a_spell_that_only_reminds_needs_no_target():
    assert SrdTable("Wall of Force").use("a", "Wall of Force").stat("a", "slot-5") == 1


def test_a_burnt_troll_is_not_said_to_regenerate():
    table = with_monster("Troll", [5, 1])
    do(table, "end-fight")
    do(table, "start", order=["a", "m"])
    do(table, "damage", token="m", amount=7, type="fire")
    assert [line["code"] for line in do(table, "end-turn")["log"]] == ["fight.turn"]


def test_a_players_own_total_can_replace_the_boards_check():
    table = Table(hero("a", (0, 0), stats={"stealth": 5})).use("a", "Hide")
    (roll,) = table.card.rolls
    table.on_card(AnswerUse, roll=roll.key, total=31)
    assert "Hiding" in table.held("a") and 31 in [line.total for line in table.map.log.values()]


def test_what_a_spell_grants_leads_the_stat_block():
    table = SrdTable("Spiritual Weapon", "Mace").play("a", "Spiritual Weapon", "b")
    first = stat_block(table.referee, table["a"]).sections[0]
    assert [entry.ability.name for entry in first.entries] == ["Spiritual Weapon (in effect)"]


def test_a_swarm_gains_no_temporary_hit_points():
    table = with_monster("Swarm of Rats", [2, 1], "Enhance Ability")
    assert table.play("a", "Enhance Ability", "m", choice=2)["m"].health.temp_hp == 0
    assert table.play("a", "Enhance Ability", "c", choice=2)["c"].health.temp_hp == 2


def test_an_aimed_area_has_its_spells_japanese_name():
    (area,) = SrdTable("Fireball").use("a", "Fireball", at=(6, 3)).map.areas.values()
    assert area.name_ja == "ファイアーボール"
