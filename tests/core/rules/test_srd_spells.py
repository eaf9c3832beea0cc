"""The shipped spells, played. Each die shows 1, so that an amount counts its dice."""

import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from masume.core.editing.journeys.reset import reset_for_play
from masume.core.editing.journeys.travellers import arrive, travel_group
from masume.core.game.question_actions import AnswerSave
from masume.core.game.script import answer_line
from masume.core.model.grid import Rect
from masume.core.play.context import ActionContext
from masume.core.rules.ability_text import describe_ability
from masume.core.rules.loading import load_ruleset
from masume.core.rules.srd.spells import class_features, find_spell, spells, weapons
from support.ability_sweep import Duel
from support.srd_table import CASTER, SrdTable, shipped
from support.table import NO, YES, die_shows, hero

IN_FIGHTS = Path(__file__).parents[3] / "packaging" / "srd" / "spells_in_fights.toml"
FAR = (8, 4)
ON_FAR = (8.5, 4.5)


def test_every_spell_has_both_names_and_half_of_those_for_fights_run_whole():
    assert len({each.ability.name_ja for each in spells()} - {""}) == len(spells()) == 319
    japanese = {row["ja"] for row in tomllib.loads(IN_FIGHTS.read_text("utf-8")).values()}
    runs = [each.ability.runs for each in spells() if each.ability.name_ja in japanese]
    assert len(runs) == 200 and runs.count("full") >= 0.5 * len(runs)


@pytest.mark.parametrize(
    ("spell", "level", "saves", "lost"),
    [
        ("Fire Bolt", None, False, 2),
        ("Eldritch Blast", None, False, 2),
        ("Sacred Flame", None, True, 0),
        ("Magic Missile", 1, False, 6),
        ("Magic Missile", 3, False, 10),
        ("Scorching Ray", 3, False, 8),
        ("Inflict Wounds", 2, False, 4),
        ("Spiritual Weapon", 3, False, 5),
        ("Spiritual Weapon", 4, False, 6),
        ("Disintegrate", 7, False, 53),
        ("Blight", 4, True, 4),
    ],
)
def test_damage_grows_with_the_slot_or_the_caster(spell, level, saves, lost):
    assert SrdTable(spell).play("a", spell, "b", level=level, saves=saves).lost("b") == lost


@pytest.mark.parametrize(
    ("spell", "level", "saves", "lost"),
    [
        ("Fireball", 3, False, 8),
        ("Fireball", 5, True, 5),
        ("Flame Strike", 6, False, 9),
        ("Ice Storm", 4, False, 6),
    ],
)
def test_an_area_deals_its_damage_and_takes_its_slot(spell, level, saves, lost):
    table = SrdTable(spell, foe_at=FAR).play("a", spell, at=ON_FAR, level=level, saves=saves)
    assert (table.lost("b"), table.lost("a"), table.stat("a", f"slot-{level}")) == (lost, 0, 1)


@pytest.mark.parametrize(
    ("spell", "level", "stat", "value"),
    [
        ("Shield of Faith", 1, "ac", 14),
        ("Barkskin", 2, "ac", 16),
        ("Mage Armor", 1, "ac", 15),
        ("Haste", 3, "ac", 14),
    ],
)
def test_a_spell_changes_a_stat(spell, level, stat, value):
    assert SrdTable(spell).play("a", spell, "c", level=level).stat("c", stat) == value


@pytest.mark.parametrize(("spell", "points"), [("Longstrider", 8), ("Haste", 12)])
def test_a_spell_changes_a_speed(spell, points):
    table = SrdTable(spell).play("a", spell, "c")
    assert answer_line(table.game, {"ask": "status", "token": "c"})["points"] == points


def test_fly_gives_a_flying_speed_and_true_seeing_shows_the_invisible():
    table = SrdTable("Fly", "True Seeing").give("b", "invisible").play("a", "True Seeing", "c")
    assert (table.edge("c", "b"), table.edge("a", "b")) == ("normal", "disadvantage")
    table.play("a", "Fly", "c")
    assert answer_line(table.game, {"do": "set-mode", "token": "c", "mode": "fly"})["ok"]
    assert answer_line(table.game, {"ask": "status", "token": "c"})["points"] == 12


@pytest.mark.parametrize(
    "each", [*spells(), *class_features(), *weapons()], ids=lambda each: each.ability.name
)
def test_a_shipped_ability_is_used_and_undone(each):
    abilities = (each.ability, shipped("Mace"), shipped("Martial Arts"))
    Duel(hero(hp=100, stats=CASTER, abilities=abilities)).use_and_undo(each.ability)


def test_healing_adds_the_modifier_and_aid_raises_hit_points():
    table = SrdTable("Cure Wounds", "Aid").type("c", "-50").play("a", "Cure Wounds", "c", level=2)
    assert table.hp("c") == 56
    assert table.play("a", "Aid", "a", "c", level=3).hp("a") == 110


def test_bless_adds_its_die_until_another_spell_takes_the_concentration():
    table = SrdTable("Bless", "Shield of Faith").play("a", "Bless", "a", "c").use("c", "Mace", "b")
    assert table.card.rolls[0].dice == (20, 4)
    table.settle().play("a", "Shield of Faith", "a").use("c", "Mace", "b")
    assert table.card.rolls[0].dice == (20,)


def test_shield_turns_a_hit_into_a_miss_and_stops_magic_missile():
    table = SrdTable("Shield").next().use("b", "Mace", "a").roll(die_shows(10)).react("Shield").settle()
    assert (table.lost("a"), table.stat("a", "ac")) == (0, 17)
    assert table.next(2).stat("a", "ac") == 12
    table = SrdTable("Shield", foe_has=["Magic Missile"]).next().use("b", "Magic Missile", "a")
    assert table.react("Shield").settle().lost("a") == 0
    table = SrdTable("Shield", foe_has=["Magic Missile"]).next().use("b", "Magic Missile", "a").rolled()
    assert table.react("Shield").settle().lost("a") == 0


@pytest.mark.parametrize(("level", "passes", "lost"), [(3, False, 0), (5, False, 10), (5, True, 0)])
def test_counterspell_needs_a_check_only_against_a_higher_slot(level, passes, lost):
    table = SrdTable("Counterspell", foe_has=["Fireball"], foe_at=(10, 4)).next()
    table.use("b", "Fireball", at=(1, 1), level=level).react("Counterspell").settle(hits=passes)
    assert (table.lost("c"), table.stat("b", f"slot-{level}"), table.stat("a", "slot-3")) == (lost, 1, 1)


def test_hold_person_lasts_until_a_save_against_the_casters_dc():
    table = SrdTable("Hold Person").play("a", "Hold Person", "b").next(2)
    assert (table.question.ability, table.question.dc) == ("wis", 15)
    assert table.answer(AnswerSave, NO).has("b", "paralyzed")
    assert not table.next(3).answer(AnswerSave, YES).has("b", "paralyzed")


def test_spirit_guardians_slow_and_hurt_only_enemies():
    table = SrdTable("Spirit Guardians").play("a", "Spirit Guardians", level=4)
    assert table.lost("b") == 0
    assert table.next().settle().lost("b") == 4
    assert answer_line(table.game, {"ask": "status", "token": "b"})["points"] == 3
    assert table.next().settle().lost("c") == 0


@pytest.mark.parametrize(("wounds", "strikes"), [(0, True), (99, False)])
def test_a_zone_hurts_one_who_walks_in_before_it_can_strike(wounds, strikes):
    table = SrdTable("Spirit Guardians", foe_at=(6, 1)).play("a", "Spirit Guardians").next()
    table.type("b", f"={100 - wounds}")
    table.edit(lambda map_: replace(map_, options=replace(map_.options, manual=frozenset())))
    table.use("b", "Mace", "a", via=((2, 1),), by_hand=True)
    assert table.lost("b") > wounds
    assert [use.ability.name for use in table.uses] == ["Mace"] * strikes
    assert [line.count("radiant") for line in table.lines if "radiant" in line][-1:] == [1]


def test_a_walk_to_strike_stops_for_a_zones_save_that_waits_for_real_dice():
    table = SrdTable("Spirit Guardians", foe_at=(6, 1)).play("a", "Spirit Guardians").next()
    table.use("b", "Mace", "a", via=((2, 1),))
    assert [use.ability.name for use in table.uses] == ["Spirit Guardians"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Lesser Restoration", "Ends poisoned, paralyzed, blinded, deafened or diseased."),
        ("Lay on Hands", "Lay on Hands −5"),
    ],
)
def test_a_shipped_ability_reads_as_plain_english(name, words):
    assert words in describe_ability(shipped(name), load_ruleset("dnd5e")).text


def test_web_restrains_whoever_starts_there_and_ends_with_the_concentration():
    table = SrdTable("Web", foe_at=FAR).play("a", "Web", at=ON_FAR)
    assert not table.has("b", "restrained")
    assert table.next().settle().has("b", "restrained")
    assert not table.take("a", "concentrating").has("b", "restrained") and not table.map.areas


def test_black_tentacles_hurt_a_captive_once_a_turn():
    table = SrdTable("Black Tentacles", foe_at=FAR).play("a", "Black Tentacles", at=ON_FAR).next().settle()
    assert (table.lost("b"), table.has("b", "restrained")) == (3, True)
    table.next(3)
    assert not table.uses and (table.lost("b") > 3 or len(table.asked) == 1)


def test_acid_arrow_burns_again_after_the_targets_turn():
    table = SrdTable("Acid Arrow").play("a", "Acid Arrow", "b", level=3)
    assert table.lost("b") == 5
    table.next(2)
    assert table.question.damage[0].dice == "3d4" and not table.has("b", "Acid Arrow")


def test_guidance_waits_for_the_check_that_its_bearer_chooses():
    table = SrdTable("Guidance").play("a", "Guidance", "c").use("c", "First aid", "a").roll(die_shows(7))
    assert table.offers == [("c", "Guidance")] and table.settle().has("c", "Guidance")
    table.use("c", "First aid", "a").roll(die_shows(7)).react("Guidance").settle()
    assert not table.has("c", "Guidance")


def test_guiding_bolt_gives_one_attack_advantage():
    table = SrdTable("Guiding Bolt").play("a", "Guiding Bolt", "b")
    assert table.edge("c", "b") == "advantage"
    assert table.play("c", "Mace", "b").edge("c", "b") == "normal"


@pytest.mark.parametrize(
    ("spell", "target", "level", "mine", "friends"),
    [
        ("Hunter's Mark", "b", 1, 4, 3),
        ("Divine Favor", "a", 1, 4, 3),
        ("Magic Weapon", "a", 4, 5, 3),
        ("Branding Smite", "a", 3, 6, 3),
    ],
)
def test_a_spell_adds_to_the_casters_weapon_alone(spell, target, level, mine, friends):
    table = SrdTable(spell, "Mace").play("a", spell, target, level=level)
    assert table.play("a", "Mace", "b").lost("b") == mine
    assert table.play("c", "Mace", "b").lost("b") == mine + friends


def test_a_spell_that_can_be_repeated_keeps_its_slots_damage_and_costs_no_other():
    table = SrdTable("Vampiric Touch").type("a", "-50").play("a", "Vampiric Touch", "b", level=4)
    table.play("a", "Vampiric Touch (in effect)", "b")
    assert (table.lost("b"), table.hp("a"), table.stat("a", "slot-4"), table.stat("a", "slot-3")) == (
        8,
        54,
        1,
        2,
    )


def test_haste_gives_an_attack_and_leaves_lethargy():
    table = SrdTable("Haste").play("a", "Haste", "c").next(2).play("c", "Hasted attack", "b")
    assert (table.lost("b"), table["c"].spent.actions) == (3, ())
    assert table.take("a", "concentrating").has("c", "Lethargic")


def test_invisibility_ends_with_an_attack():
    table = SrdTable("Invisibility").play("a", "Invisibility", "a")
    assert table.has("a", "invisible")
    table.play("a", "Invisibility", "c")
    assert not table.play("c", "Mace", "b").has("c", "invisible")


def test_fire_shield_and_hellish_rebuke_strike_back():
    table = SrdTable("Fire Shield").play("a", "Fire Shield").next().play("b", "Mace", "a")
    assert (table.lost("a"), table.lost("b")) == (3, 2)
    table = SrdTable("Hellish Rebuke").next().play("b", "Mace", "a")
    assert "Hellish Rebuke" in table.reminders


def test_a_phantasm_hurts_against_the_casters_dc_until_a_save():
    table = SrdTable("Phantasmal Killer").play("a", "Phantasmal Killer", "b", level=5).next()
    assert "15" in table.say(table.card.rolls[0].label)
    assert (table.settle().lost("b"), table.has("b", "frightened")) == (5, True)
    assert not table.next(3).settle(saves=True).has("b", "frightened")


def test_hit_points_decide_the_words_of_power_and_disintegration():
    table = SrdTable("Power Word Kill").type("b", "101/101").play("a", "Power Word Kill", "b")
    assert not table["b"].health.dead
    assert table.type("b", "-1").play("a", "Power Word Kill", "b")["b"].health.dead
    table = SrdTable(foe_has=["Disintegrate"]).type("a", "-50").play("b", "Disintegrate", "a")
    assert table["a"].health.dead


def test_the_fallen_are_steadied_and_revived():
    table = SrdTable("Spare the Dying", "Revivify").type("c", "-100").play("a", "Spare the Dying", "c")
    assert table["c"].health.stable
    table.type("c", "-200").play("a", "Revivify", "c")
    assert (table.hp("c"), table["c"].health.dead) == (1, False)


@pytest.mark.parametrize(("kind", "lost"), [("plant", 64), ("undead", 0), ("beast", 8)])
def test_blight_goes_by_creature_type(kind, lost):
    assert SrdTable("Blight", foe_type=kind).play("a", "Blight", "b").lost("b") == lost


@pytest.mark.parametrize(("kind", "held"), [("dragon", False), ("", True), ("humanoid (orc)", True)])
def test_hold_person_holds_only_humanoids_and_tokens_without_a_type(kind, held):
    assert SrdTable("Hold Person", foe_type=kind).play("a", "Hold Person", "b").has("b", "paralyzed") == held


def test_a_sleeper_in_a_pattern_is_shaken_awake():
    table = SrdTable("Hypnotic Pattern", foe_at=FAR).play("a", "Hypnotic Pattern", at=ON_FAR)
    assert table.has("b", "incapacitated")
    assert table.play("c", "Wake a sleeper", "b").held("b") == []


def test_faerie_fire_shows_the_invisible_and_fog_hides():
    table = SrdTable("Faerie Fire", foe_at=FAR).give("b", "invisible").play("a", "Faerie Fire", at=ON_FAR)
    assert table.edge("a", "b") == "advantage"
    table = SrdTable("Fog Cloud", foe_at=FAR).play("a", "Fog Cloud", at=ON_FAR)
    assert not table.referee.sees(table["a"], table["b"])


def test_stoneskin_halves_only_mundane_blows():
    table = SrdTable("Stoneskin", foe_has=["Magic Weapon"]).play("a", "Stoneskin", "c").play("b", "Mace", "c")
    assert table.lost("c") == 1
    assert table.play("b", "Magic Weapon", "b").play("b", "Mace", "c").lost("c") == 5


def test_a_spell_is_found_whatever_its_case():
    assert find_spell("hold person").name == "Hold Person" and find_spell("Hold Music") is None


def test_a_reset_that_heals_gives_back_slots_and_uses():
    table = SrdTable("Bless", "Second Wind").play("a", "Bless", "c").play("a", "Second Wind")
    table.edit(lambda map_: reset_for_play(map_, heal=True))
    assert (table.stat("a", "slot-1"), table["a"].used) == (2, {})


def test_spirit_guardians_travel_with_their_caster_under_its_new_id():
    origin = SrdTable("Spirit Guardians").play("a", "Spirit Guardians")
    destination = SrdTable()
    context = ActionContext(destination.referee, destination.map)
    arrive(context, travel_group(origin.referee, ["a"]), Rect(9, 4, 1, 1), False)
    [zone] = context.map.areas.values()
    assert zone.owner == zone.follows != "a" and zone.triggers
