import pytest

from masume.core.model.fight import Question
from masume.core.rules.play.riders import conditions_named, riders
from masume.core.rules.ruleset import load_ruleset
from support.table import SWORD, Table, foe, hero


@pytest.mark.parametrize(
    ("rules", "text", "names"),
    [
        ("dnd4e-house", "Tongue: pulls the target 2 squares and grabs it.", ["grabbed"]),
        ("dnd4e-house", "It marks the target, or dazes it.", ["dazed", "marked"]),
        ("dnd4e-house", "Fang: 1d6 poison damage, from its landmarks.", []),
        ("arianrhod", "One whom it damages is KNOCKED DOWN.", ["knocked-down"]),
        ("kijin", "The arrow rebounds.", []),
    ],
)
def test_a_text_names_conditions_in_whole_words_or_by_their_verbs(rules, text, names):
    assert conditions_named(load_ruleset(rules), text) == names


def test_an_srd_action_gives_what_follows_its_figures():
    notes = (
        "Multiattack. It makes two sword attacks.\n\n"
        "Sword. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. Hit: 6 (1d8 + 2) slashing damage. "
        "The target is pushed 5 ft. away and knocked prone."
    )
    hit = Question("q1", "damage", token="b", other="a", attack=SWORD)
    found = riders(Table(hero(notes=notes), foe()).referee, hit)
    assert found == ["The target is pushed 5 ft. away and knocked prone."]
