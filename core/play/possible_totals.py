"""This module says what a roll can come to, so that a total which is out of that range can be questioned."""

import re
from collections.abc import Iterable

from masume.core.model.questions import Roll
from masume.core.play.engine import engine_of
from masume.core.rules.referee import Referee

TotalRange = tuple[int, int]
"""These are the lowest total and the highest."""
_TERM = re.compile(r"([+-]+)(?:(\d{0,3})d(\d{0,4})|(\d{1,7}))", re.IGNORECASE)
_UNSPOKEN_SIDES = 6


def range_of_amount(notations: Iterable[str], doubled: bool = False) -> TotalRange | None:
    """Returns the range of a plain sum of dice and numbers. Any other notation gives None."""
    text = "".join(f"+{notation}" for notation in notations).replace(" ", "")
    if not text or _TERM.sub("", text):
        return None
    lowest = highest = 0
    for signs, count, sides, number in _TERM.findall(text):
        dice = int(count or 1) * (2 if doubled else 1)
        least, most = (int(number),) * 2 if number else (dice, dice * int(sides or _UNSPOKEN_SIDES))
        if signs.count("-") % 2:
            least, most = -most, -least
        lowest, highest = lowest + least, highest + most
    return lowest, highest


def range_of_damage(notations: Iterable[str], doubled: bool = False) -> TotalRange | None:
    """Returns the range of damage or healing, which is never less than 0."""
    found = range_of_amount(notations, doubled)
    return found and (max(0, found[0]), max(0, found[1]))


def range_of_roll(referee: Referee, roll: Roll) -> TotalRange | None:
    """Returns the range of the total that is called out for a roll, or None while its bonus is not known."""
    if roll.bonus is None:
        return None
    checks, thrown = referee.rules.checks, roll.dice + roll.bought
    kept = min(thrown, checks.keep or thrown) if checks else 1
    return range_of_amount(
        [f"{kept}d{engine_of(referee.rules).die_sides}", str(roll.bonus), *roll.added_dice]
    )
