import pytest

from masume.core.rules.play.riders import conditions_named
from masume.core.rules.ruleset import load_ruleset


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
