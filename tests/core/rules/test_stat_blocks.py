"""The reader of stat-block wording, on an invented creature."""

import pytest

from masume.core.rules.ability_text import describe_ability
from masume.core.rules.loading import load_ruleset
from masume.core.rules.srd.known_spells import KnownSpell, spell_ability
from masume.core.rules.stat_blocks import Creature, StatBlockEntry, read_entries
from masume.core.rules.stat_blocks.spellcasting import read_spellcasting

HERON = Creature("Elder Bog Heron", "monstrosity")
OPENING = "Melee Weapon Attack: +6 to hit, reach 10 ft., one target."
BEAK = f"{OPENING} Hit: 9 (2d6 + 2) piercing damage."
TRIP = "The target must succeed on a DC 14 Dexterity saving throw or be knocked prone."
MIST = (
    "The heron exhales marsh gas in a 25-foot cone. Each creature in that area must make a DC 13 "
    "Constitution saving throw, taking 14 (4d6) poison damage on a failed save, or half as much damage on a "
    "successful one."
)
STAB = {"damage": "2d6+2", "type": "piercing"}


def read(text, name="Deed", kind="action", **hints):
    others = [StatBlockEntry("Beak", BEAK), StatBlockEntry("Talons", BEAK)]
    return read_entries(HERON, [StatBlockEntry(name, text, kind, **hints), *others])[0]


def steps(ability):
    return ability.to_data()["do"]


@pytest.mark.parametrize(
    ("more", "reminds"),
    [("", False), ("If the target is killed by this damage, it is absorbed into the heron.", True)],
)
def test_a_plain_attacks_own_text_is_no_reminder_unless_something_was_passed_over(more, reminds):
    ability = read(f"{BEAK} {more}")
    sentences = describe_ability(ability, load_ruleset("dnd5e")).sentences
    assert (ability.runs, any(each.is_reminder for each in sentences)) == ("full", reminds)


def test_a_hit_with_a_save_runs_whole_and_keeps_its_text():
    ability = read(f"{BEAK} {TRIP}")
    trip = {"save": "dex", "dc": 14, "fail": [{"apply": "prone"}]}
    assert steps(ability) == [{"attack": 6, "hit": [STAB, trip]}]
    assert (ability.runs, ability.target.reach, ability.text) == ("full", 10, f"{BEAK} {TRIP}")


@pytest.mark.parametrize(
    "text",
    [
        BEAK.replace("Melee Weapon Attack:", "*Melee Weapon Attack:*").replace("Hit:", "_Hit:_"),
        BEAK.replace(" Hit", "\r\nHit").replace("2d6 + 2", "2d6+2").removesuffix("."),
        BEAK.replace("ft.", "feet").replace("+6", "＋６").replace(" ", "\N{NO-BREAK SPACE}"),
    ],
)
def test_other_ways_of_typing_it_read_the_same(text):
    assert (steps(read(text)), read(text).target) == (steps(read(BEAK)), read(BEAK).target)


def test_a_sentence_that_is_not_understood_is_a_reminder_of_the_hit():
    ability = read(f"{BEAK} The target forgets its name. {TRIP}")
    assert ability.runs == "part" and steps(ability)[0]["hit"][-1] == {
        "remind": "The target forgets its name."
    }


def test_a_hit_that_is_half_understood_still_deals_its_certain_damage():
    hit = "Hit: 9 (2d6 + 2) piercing damage, and the target drops its hat."
    assert steps(read(f"{OPENING} {hit}"))[0]["hit"] == [STAB, {"remind": hit}]


def test_what_follows_an_unread_sentence_does_not_change_what_came_before():
    repeat = "It can repeat the saving throw at the end of each of its turns, ending the effect on a success."
    ability = read(f"{BEAK} {TRIP} It also starts to sneeze. {repeat}")
    assert steps(ability)[0]["hit"][1]["fail"] == [{"apply": "prone"}] and ability.runs == "part"


@pytest.mark.parametrize(
    "text",
    [
        MIST.replace("marsh gas", "gas and is stunned"),
        MIST.replace("marsh gas", "gas while bloodied"),
        MIST.replace("The heron", "The nearest ally"),
        MIST.replace("Each creature", "Each unarmoured creature"),
        MIST.replace("4d6", "9999d6"),
        f"{BEAK} {TRIP}".replace("prone.", "prone and disarmed."),
        f"{BEAK} If it is raining, t{TRIP[1:]}",
        BEAK.replace("one target", "one sleeping target"),
        "The heron makes three attacks: one with its beak and one with its talons.",
        "The heron makes two wing attacks.",
        f"{BEAK} {TRIP * 100}",
    ],
)
def test_a_clause_that_is_not_understood_is_never_called_full(text):
    ability = read(text)
    assert ability.runs != "full" and any(hasattr(step, "remind") for step in ability.steps)


def test_the_name_gives_the_cost():
    breath = read(MIST, "Mist (Recharge 5–6)")
    assert (breath.name, breath.recharge, breath.target.shape, breath.target.size) == ("Mist", 5, "cone", 25)
    peck = read("The heron makes one beak attack.", "Beak (Costs 2 Actions)", "legendary")
    assert (peck.name, peck.spend, steps(peck)) == ("Beak (legendary)", {"legendary": 2}, [{"use": "Beak"}])


def test_several_breaths_share_one_recharge():
    text = f"The heron uses one of the following breaths.\nGas. {MIST}\nFog. {MIST}"
    breaths = read_entries(HERON, [StatBlockEntry("Breaths", text, recharge=6)])
    assert [(each.name, each.used_key, each.recharge) for each in breaths] == [
        ("Gas", "Breaths", 6),
        ("Fog", "Breaths", 6),
    ]


def test_a_multiattack_names_its_actions_in_either_number():
    ability = read("The heron makes three attacks: one with its beak and two with its talon.", "Multiattack")
    assert steps(ability) == [{"use": "Beak"}, {"use": "Talons", "count": 2}]


def test_a_trait_never_becomes_a_button_by_accident():
    ability = read(
        "Each creature within 10 feet of the heron must succeed on a DC 9 Wisdom save or die.", kind="trait"
    )
    assert ability.runs == "reminder"


def test_without_a_text_the_structured_figures_give_the_attack():
    ability = read("", attack_bonus=3, damage=(("1d4", "cold"), ("many", "fire")))
    hit = [{"damage": "1d4", "type": "cold"}, {"damage": "", "type": "fire"}]
    assert steps(ability) == [{"attack": 3, "hit": hit}]


def test_an_attack_in_loose_words_takes_its_damage_from_the_structured_figures():
    ability = read("+4 to hit, and it stings", damage=(("1d4", "cold"), ("3d6", "fire")))
    hit = [{"damage": "1d4", "type": "cold"}, {"remind": "+4 to hit, and it stings"}]
    assert steps(ability) == [{"attack": 4, "hit": hit}]


def test_a_casters_missing_figures_follow_from_its_scores():
    text = (
        "Its spellcasting ability is Wisdom.\nAt will: light\n2/day each: sleep (frogs only), bog song\n"
        "1st level (3 slots): bless*\n* It is cast at dawn."
    )
    casting = read_spellcasting(text, {"wis-modifier": 3, "proficiency": 2})
    assert casting.stats == {"spell-modifier": 3, "spell-dc": 13, "spell-attack": 5, "max-slot-1": 3}
    assert tuple(spell[:3] for spell in casting.spells) == (
        ("light", True, None),
        ("sleep", True, 2),
        ("bog song", True, 2),
        ("bless", False, None),
    )
    sleep = spell_ability(KnownSpell("sleep", innate=True, uses=2))
    assert (sleep.spend, sleep.uses, spell_ability(KnownSpell("bog song")).runs) == ({}, 2, "reminder")


@pytest.mark.parametrize("name", ["Maud", "Sergeant Maud", "Maud the Red", "Maud, Bane of Crows"])
def test_somebody_with_a_proper_name_has_a_multiattack_and_a_parry(name):
    parry = (
        "Maud adds 2 to her AC against one melee attack that would hit her. To do so, she must see the "
        "attacker and be wielding a melee weapon."
    )
    entries = [
        StatBlockEntry("Multiattack", "Maud makes two spear attacks."),
        StatBlockEntry("Spear", BEAK),
        StatBlockEntry("Parry", parry, "reaction"),
    ]
    multiattack, _spear, reaction = read_entries(Creature(name, "humanoid"), entries)
    assert steps(multiattack) == [{"use": "Spear", "count": 2}]
    assert reaction.runs == "full" and "+2 to AC" in describe_ability(reaction, load_ruleset("dnd5e")).text
