import random
import re
import textwrap
from dataclasses import replace

import pytest

from masume.core.errors import Refusal
from masume.core.formats.creatures.reading import read_creatures
from masume.core.model.tokens import Speeds
from support.srd_wording import creatures

PLAIN = """Reed Drake
Large dragon (marsh), neutral evil
Armor Class 15 (natural armor)
Hit Points 75 (10d10 + 20)
Speed 30 ft., fly 60 ft. (hover)
STR DEX CON INT WIS CHA
18 (+4) 10 (+0) 15 (+2) 6 (−2) 12 (+1) 9 (−1)
Saving Throws Con +5
Skills Perception +4, Sleight of Hand +3
Damage Resistances fire; bludgeoning, piercing, and slashing from nonmagical attacks
Condition Immunities frightened
Senses darkvision 60 ft., passive Perception 14
Challenge 5 (1,800 XP)
Speed Burst. The drake is quick off the mark.
Actions
Multiattack. The drake makes two bite attacks.
Bite. Melee Weapon Attack: +7 to hit, reach 10 ft., one target. Hit: 11 (2d6 + 4) bludgeoning damage.
Breath Weapons (Recharges after a Short or Long Rest). The drake uses one of the following breath weapons.
Fire Breath. The drake exhales fire in a 15-foot cone. Each creature in that area must make a DC 13 \
Dexterity saving throw, taking 14 (4d6) fire damage on a failed save, or half as much damage on a \
successful one.
Legendary Actions
The drake can take 2 legendary actions, choosing from the options below.
Snap (Costs 2 Actions). The drake makes one bite attack.
"""
ROWS = "STR DEX CON INT WIS CHA\n18 (+4) 10 (+0) 15 (+2) 6 (−2) 12 (+1) 9 (−1)"
CELLS = list(zip(ROWS.split()[:6], re.findall(r"\d+ \(..\)", ROWS), strict=True))
TABLE = (
    "|STR|DEX|CON|INT|WIS|CHA|\n|:-:|:-:|:-:|:-:|:-:|:-:|\n|" + "|".join(cell for _name, cell in CELLS) + "|"
)
LABEL = (
    r"(?m)^(Armor Class|Hit Points|Speed(?! B)|Saving Throws|Skills|Damage Resistances|Condition "
    r"Immunities|Senses|Challenge) "
)
OF_2024 = """Reed Witch
Medium or Small Humanoid (Druid), Neutral
AC 14 Initiative +5 (15)
HP 44 (8d8 + 8)
Speed 30 ft., Swim 30 ft.
MOD SAVE MOD SAVE MOD SAVE
S tr 8 −1 −1 Dex 14 +2 +5 Con 12 +1 +1
Int 10 +0 +0 WIS 17 +3 +6 Cha 11 +0 +0
Immunities Poison; Charmed, Poisoned
Gear Sickle
Senses Darkvision 60 ft.; Passive Perception 13
CR 5 (XP 1,800; PB +3)
Actions
Sickle. Melee Attack Roll: +5, reach 5 ft. Hit: 4 (1d4 + 2)
Slashing damage. If the target is a Large or smaller
creature, it has the Prone condition.
Spellcasting. The witch casts one of the following spells,
using Wisdom as the spellcasting ability (spell save DC 14):
At Will: Light, Shatter (level 3 version)
1/Day Each: Cone of
Cold, Sleep
Bonus Actions
Aid (2/Day). The witch casts Bless or Healing Word, using the same spellcasting ability as Spellcasting.
"""


def token_of(text):
    (token,) = read_creatures(text).tokens
    return token


def as_from_a_pdf(text, width):
    text = "\n".join(textwrap.fill(line, width) for line in text.splitlines())
    return text.replace("bludgeoning damage", "bludgeon-\ning damage").replace("fi", "ﬁ").replace("fl", "ﬂ")


def as_markdown(label):
    text = re.sub(LABEL, label, PLAIN.replace(ROWS, f"___\n{TABLE}\n___"))
    text = re.sub(r"(?m)^((?:Speed B|Multi|Bite|Breath|Fire|Snap).*?\.) ", r"\n***\1*** ", text)
    text = re.sub(r"(?m)^((?:Legendary )?Actions)$", r"### \1", text)
    return "## " + re.sub(r"(Large dragon.*|Melee Weapon Attack:|Hit:)", r"*\1*", text)


def test_the_layout_of_2014():
    (drake,) = read_creatures(PLAIN).creatures
    token = drake.token
    assert (token.size, token.creature_type, token.speed_ft, token.hovers) == (
        "large",
        "dragon (marsh)",
        Speeds(30, 0, 0, 60),
        True,
    )
    wanted = {
        "ac": 15,
        "con": 5,
        "int": -2,
        "sleight-of-hand": 3,
        "xp": 1800,
        "proficiency": 3,
        "max-legendary": 2,
    }
    assert wanted.items() <= token.stats.items()
    assert (token.resistances, token.immunities) == (("fire",), ("frightened",))
    runs = {each.name: each.runs for each in token.abilities[1:]}
    assert runs == {
        "Speed Burst": "reminder",
        **dict.fromkeys(["Multiattack", "Bite", "Fire Breath", "Snap"], "full"),
    }
    assert (token.abilities[-2].uses, token.abilities[-2].per) == (1, "short-rest")
    assert drake.not_understood == ("Speed Burst: The drake is quick off the mark.",)
    assert drake.source_text == PLAIN.strip()


@pytest.mark.parametrize(
    "text",
    [
        *(as_from_a_pdf(PLAIN, width) for width in (32, 41, 55)),
        PLAIN.replace("Throws Con +5", "Throws Dex +0,\nCon +5"),
        PLAIN.replace(ROWS, "\n".join(f"{name}\n{cell}" for name, cell in CELLS)),
        PLAIN.replace(ROWS, "\n".join(part for column in zip(*CELLS, strict=True) for part in column)),
        PLAIN.replace("\n", "\r\n\r\n")
        .replace("Reed Drake", "REED DRAKE")
        .replace("\nActions", "\nA CTIONS"),
        "___\n" + textwrap.indent(as_markdown(r"- **\1** "), "> ", lambda _line: True),
        "{{monster,frame\n"
        + as_markdown(r"**\1** :: ").replace(TABLE, "{{stats\n" + TABLE.replace("−", "--") + "\n}}")
        + "}}\n",
    ],
    ids=[
        "pdf-32",
        "pdf-41",
        "pdf-55",
        "wrapped-saves",
        "columns",
        "one-a-line",
        "capitals",
        "gm-binder",
        "homebrewery",
    ],
)
def test_another_layout_gives_the_same_creature(text):
    assert token_of(text) == token_of(PLAIN)


def test_the_layout_of_2024():
    token = token_of(OF_2024)
    wanted = {"ac": 14, "initiative": 5, "str": -1, "dex": 5, "dex-modifier": 2, "wis": 6, "spell-dc": 14}
    assert wanted.items() <= token.stats.items()
    assert (token.immunities, token.speed_ft.swim) == (("poison", "charmed", "poisoned"), 30)
    abilities = {each.name: each for each in token.abilities}
    assert abilities["Sickle"].runs == "full" and abilities["Cone of Cold"].uses == 1
    assert abilities["Shatter"].do[0].fail[0].damage == "3d8+1d8"
    costs = {
        (each.action, each.uses, each.shares)
        for each in (abilities["Aid: Bless"], abilities["Aid: Healing Word"])
    }
    assert costs == {("bonus", 2, "Aid")}
    assert "Sickle" in token.notes and "Medium or Small" in token.notes


def test_of_several_at_once_a_faulty_one_is_named_and_the_rest_come_in():
    faulty = PLAIN.replace("Reed", "Mud").replace("75 (", "lots (")
    found = read_creatures(f"Chapter 3\n{PLAIN}{faulty}\n{OF_2024}")
    assert found.tokens == [token_of(PLAIN), token_of(OF_2024)]
    assert (
        re.match(r"Creature 2 \(Mud Drake\): Hit Points .*lots", found.refused[0])
        and "Chapter 3" in found.remarks[0]
    )


def test_what_is_not_understood_is_kept_on_the_token():
    text = PLAIN.replace("9 (−1)", "").replace("Con +5", "Luck +5") + "Lair Actions\nThe reeds close in."
    (drake,) = read_creatures(text).creatures
    assert "str-score" not in drake.token.stats
    for words in ("18 (+4)", "Luck +5", "The reeds close in."):
        assert words in drake.token.notes and any(words in each for each in drake.not_understood)


def test_a_block_without_its_name_and_a_text_that_is_no_block_are_refused():
    with pytest.raises(Refusal, match="no name"):
        read_creatures(PLAIN.partition("\n")[2])
    with pytest.raises(Refusal, match="not a stat block"):
        read_creatures("The door has AC 15 and 20 hit points.")


@pytest.mark.parametrize("edition", [2024, 2014])
def test_the_srds_monsters_read_the_same_from_broken_lines(edition):
    def figures(token):
        rolled = [each for each in token.abilities if each.kind != "trait" and each.runs != "reminder"]
        steps = {
            each.name: re.sub(r"'remind': (['\"]).*?\1[,}]", "", str(each.to_data() | {"text": ""}))
            for each in rolled
        }
        stats = {key: value for key, value in token.stats.items() if key != "xp"}
        return replace(token, abilities=(), notes="", stats=stats), steps

    for place, creature in enumerate(creatures(edition).creatures):
        # These have named paragraphs inside an entry, or a score that cannot be.
        if not re.match("Octopus|Androsphinx", creature.token.name):
            pasted = token_of(as_from_a_pdf(creature.source_text, 40 + place % 25))
            assert figures(pasted) == figures(creature.token), creature.token.name


def test_the_title_of_the_next_block_and_a_style_sheet_are_no_part_of_an_action():
    first, _second = read_creatures(f"<style>p {{}}</style>\n{PLAIN}Witches\n{OF_2024}").tokens
    assert first.abilities == token_of(PLAIN).abilities and "Witches" in first.notes


def test_a_block_with_lines_lost_or_cut_is_read_or_refused():
    draw = random.Random(1)
    for text in (PLAIN, OF_2024, as_markdown(r"**\1** :: ")) * 15:
        lines = [line[: draw.randrange(30)] if draw.random() < 0.2 else line for line in text.splitlines()]
        try:
            found = read_creatures("\n".join(line for line in lines if draw.random() < 0.9))
        except Refusal:
            continue
        assert all(token.name for token in found.tokens)


def test_a_spellcasting_trait_that_was_read_is_left_to_nobody_and_its_wording_is_kept():
    trait = (
        "Spellcasting. The drake's spellcasting ability is Wisdom (spell save DC 12). It hums as it casts.\n"
        "1st level (2 slots): magic missile\nActions"
    )
    (creature,) = read_creatures(PLAIN.replace("Actions", trait, 1)).creatures
    names = [each.name for each in creature.token.abilities]
    assert "Magic Missile" in names and "Spellcasting" not in names
    assert not any("Spellcasting" in each for each in creature.not_understood)
    assert "It hums as it casts." in creature.token.notes
