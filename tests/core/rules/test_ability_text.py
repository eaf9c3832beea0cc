import re
from typing import get_args

import pytest

from masume.core import i18n
from masume.core.model.abilities import Ability, Moment
from masume.core.model.effects import Trait
from masume.core.model.tokens import Token
from masume.core.rules.ability_catalogue import Searchable, search
from masume.core.rules.ability_text import describe_ability
from masume.core.rules.loading import load_ruleset
from masume.core.rules.ruleset import RULESETS
from support.shipped_abilities import every_ability

BITE = {
    "name": "Bite",
    "target": {"range": 5},
    "do": [
        {
            "attack": 4,
            "hit": [
                {"damage": "2d4+2", "type": "piercing"},
                {"save": "str", "dc": 11, "fail": [{"apply": "prone"}, {"remind": "It drops its weapon"}]},
            ],
        }
    ],
}


@pytest.fixture
def japanese():
    i18n.set_language("ja")
    yield
    i18n.set_language("en")


def worded(data, rules="dnd5e", **stats):
    owner = Token("a", (0, 0), stats={key.replace("_", "-"): value for key, value in stats.items()})
    return describe_ability(Ability.model_validate(data), load_ruleset(rules), owner)


def test_what_runs_is_told_apart_from_a_reminder_that_keeps_its_outcome():
    text = worded(BITE)
    assert text.sentences == (
        ("Melee attack +4, reach 5 ft.", False),
        ("Hit: 2d4+2 piercing damage; Str save 11, or prone.", False),
        ("Failure: It drops its weapon.", True),
    )
    assert text.summary == "+4, 2d4+2 piercing, Str 11, prone"


def test_japanese_has_its_own_order_and_the_games_terms(japanese):
    assert worded(BITE).sentences[1].text == "命中：2d4+2［刺突］ダメージ、【筋力】セーヴ11、失敗で伏せ。"


@pytest.mark.parametrize(
    ("rules", "expected"),
    [("dnd5e", "30 ft cone."), ("dnd4e-house", "6 sq cone."), ("kijin", "9 m cone.")],
)
def test_distances_are_in_the_unit_of_the_game_being_played(rules, expected):
    assert worded({"unit": "feet", "target": {"shape": "cone", "size": 30}}, rules).text == expected


@pytest.mark.parametrize(
    ("stats", "expected"),
    [
        ({"str_modifier": -1, "proficiency": 3}, "+2, 1d8−1"),
        ({"str_modifier": 0, "proficiency": 10}, "+10, 1d8"),
        ({}, "+[proficiency bonus]+[strength modifier], 1d8+[strength modifier]"),
    ],
)
def test_a_stat_shows_as_the_owners_figure_or_else_by_its_name(stats, expected):
    steps = [{"attack": "{proficiency}+{str-modifier}", "hit": [{"damage": "1d8+{str-modifier}"}]}]
    assert worded({"do": steps}, **stats).summary == expected


def test_only_the_part_for_the_owners_level_is_shown():
    def bonus(plus, key):
        return {"type": "roll", "on": ["damage"], "plus": plus, key: ["stat:level>=9"]}

    rage = {"effects": [bonus(2, "unless"), bonus(3, "when")]}
    assert [worded(rage, level=level).text for level in (8, 9)] == ["+2 to its damage.", "+3 to its damage."]


def test_options_are_joined_only_if_nothing_but_their_damage_type_differs():
    def either(dice):
        return {"do": [{"choose": [{"damage": "3d8", "type": "fire"}, {"damage": dice, "type": "cold"}]}]}

    assert worded(either("3d8")).text == "3d8 fire or cold damage."
    assert worded(either("2d8")).text == "3d8 fire damage, or 2d8 cold damage."


def test_the_gms_own_words_are_never_read_as_a_template():
    data = {"name": "{0}", "do": [{"attack": 1, "hit": [{"remind": "{x} <b>"}, {"apply": "{y}"}]}]}
    assert worded(data).text == "Melee attack +1. Hit: {y}. Hit: {x} <b>."


def test_every_moment_and_trait_has_japanese(japanese):
    parties = ({}, {"by": "enemy"}, {"to": "ally"}, {"by": "any", "to": "self", "within": 5})
    abilities = [{"trigger": {"at": at, **who}} for at in get_args(Moment) for who in parties]
    abilities += [{"effects": [{"type": "trait", "trait": trait}]} for trait in get_args(Trait)]
    assert [text for data in abilities if re.search("[a-z]{3}|{", text := worded(data).text)] == []


@pytest.mark.parametrize("rules_name", RULESETS)
def test_every_shipped_ability_is_worded_with_no_slot_or_key_left_raw(rules_name):
    rules, abilities = every_ability(rules_name)
    assert len(abilities) >= 12
    raw = {"en": r"[{}|_]|[a-z]:[a-z]|[<>]=|\(\)|  ", "ja": r"[{}|_]|[a-z]{3}|[<>]=|（）"}
    faults = set()
    try:
        for language, pattern in raw.items():
            i18n.set_language(language)
            for ability, owner in abilities:
                text = describe_ability(ability, rules, owner)
                if not text.sentences or re.search(pattern, f"{text.name}/{text.summary}/{text.text}"):
                    faults.add((ability.name, text.text))
    finally:
        i18n.set_language("en")
    assert not faults, "\n".join(map(str, sorted(faults)))


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("WOLF", ["Wolf", "Dire Wolf"]),
        ("wolf dire", ["Dire Wolf"]),
        ("うるふ", ["Wolf", "Dire Wolf"]),
        ("ﾀﾞｲｱｳﾙﾌ", ["Dire Wolf"]),
        ("beast", ["Dire Wolf", "Wolf"]),
        ("cat", []),
    ],
)
def test_a_search_takes_either_language_and_puts_the_very_name_first(typed, expected):
    names = {"Dire Wolf": "ダイア・ウルフ", "Wolf": "ウルフ"}
    assert search(list(names), lambda name: Searchable.of([name, names[name]], "beast"), typed) == expected


def test_an_extra_action_is_named_only_if_it_is_of_another_kind():
    said = [worded({"name": "Surge", "do": [{"gain": kind}]}).sentences for kind in ("action", "reaction")]
    assert said == [(("Gains an extra action.", False),), (("Gains an extra action: reaction.", False),)]
