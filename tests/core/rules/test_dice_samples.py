"""BCDice's own test data."""

import re
import tomllib

import pytest

from masume.core.errors import Refusal
from masume.core.rules.dice import RandomDice, is_roll, roll
from support.samples import sample

DIALECTS = {"DiceBot": "plain", "DungeonsAndDragons5": "dnd5e", "Arianrhod": "arianrhod"}
# The one family in these files that is outside the notation: rerolling dice, nRm.
REROLLING = re.compile(r"S?\d+R\d", re.IGNORECASE)


class RecordedDice:
    def __init__(self, rands):
        self.left = list(rands)

    def throw(self, sides):
        die = self.left.pop(0)
        assert sides == die["sides"]
        return die["value"]


def cases(name):
    return tomllib.loads(sample(f"bcdice/{name}.toml").read_text("utf-8"))["test"]


def printed_totals(output):
    """One for each roll in BCDice's output; none where it is silent or prints an error."""
    totals = []
    for line in output.splitlines():
        numbers = [
            found[1]
            for part in line.split(" ＞ ")[1:]
            if (found := re.fullmatch(r"(?:成功数)?(-?[\d,]+)", part))
        ]
        if numbers:
            # nBm with no comparison prints only its faces.
            totals.append(sum(map(int, numbers[-1].split(","))))
    return totals


def check(case):
    text, dialect = case["input"], DIALECTS[case["game_system"]]
    totals = printed_totals(case["output"])
    assert is_roll(text, dialect) == bool(totals), text
    dice = RecordedDice(case["rands"])
    if not totals:
        with pytest.raises(Refusal):
            roll(text, dice, dialect)
        return
    result = roll(text, dice, dialect)
    assert [each.total for each in result.repeats or [result]] == totals, text
    assert result.faces == tuple(die["value"] for die in case["rands"]), text
    flags = {
        "success": result.success is True,
        "failure": result.success is False,
        "critical": result.critical,
        "fumble": result.fumble,
        "secret": result.secret,
    }
    assert flags == {flag: case.get(flag, False) for flag in flags}, text


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("AddDice", 14),
        ("Arianrhod", 27),
        ("D66Dice", 9),
        ("DungeonsAndDragons5", 74),
        ("Repeat", 12),
        ("calc", 43),
    ],
)
def test_every_case_gives_the_same_total_and_verdict(name, count):
    found = cases(name)
    for case in found:
        check(case)
    assert len(found) == count


def test_plain_dice_in_the_notation_give_the_same_total_and_verdict():
    found = [case for case in cases("None") if not REROLLING.match(case["input"])]
    for case in found:
        check(case)
    assert len(found) == 125


def test_commands_outside_the_notation_are_refused_not_misread():
    rerolling = [case for case in cases("None") if REROLLING.match(case["input"])]
    assert len(rerolling) == 26
    for case in rerolling + cases("UpperDice") + cases("choice"):
        with pytest.raises(Refusal):
            roll(case["input"], RandomDice(1))
