"""This module rolls a line of dice notation."""

from dataclasses import replace
from functools import lru_cache

from masume.core.errors import Refusal
from masume.core.rules.dice.commands import DiceCommand
from masume.core.rules.dice.limits import bounded
from masume.core.rules.dice.line import DiceLine, split_line
from masume.core.rules.dice.reading import GREAT, read_command
from masume.core.rules.dice.result import Dialect, DiceResult
from masume.core.rules.dice.sources import Dice
from masume.core.rules.dice.terms import Tray


@lru_cache(maxsize=64)
def _read(
    text: str, dialect: Dialect, double_dice: bool, constant: bool, great: tuple[int, int]
) -> tuple[DiceLine, DiceCommand]:
    """Keeps the latest readings, since a crowd makes the same roll many times."""
    line = split_line(text)
    return line, read_command(line, dialect, double_dice=double_dice, constant=constant, great=great)


def roll(
    text: str,
    dice: Dice,
    dialect: Dialect = "plain",
    *,
    double_dice: bool = False,
    constant: bool = False,
    great: tuple[int, int] = GREAT,
) -> DiceResult:
    """Rolls `text`, or raises `Refusal`.

    `double_dice` is for a critical hit's damage: every term has twice its dice, and keeps or drops twice
    as many. The d20 of `AT` and `AR` and a lone `D66` are not damage, and stay as they are.
    `constant` also takes a sum without dice, such as "7".
    `great` holds the map's bounds for Kijin's great success and great failure.
    """
    line, command = _read(text, dialect, double_dice, constant, great)

    def once() -> DiceResult:
        tray = Tray(dice, sort=dialect == "arianrhod")
        result = command.roll(tray)
        return replace(result, comment=line.comment, secret=line.secret, faces=tuple(tray.faces))

    if line.times is None:
        return once()
    repeats = tuple(once() for _time in range(line.times))
    return DiceResult(
        command=f"x{line.times} {repeats[0].command}",
        total=bounded(sum(each.total for each in repeats)),
        detail=", ".join(each.detail for each in repeats),
        spelt=", ".join(each.spelt for each in repeats),
        comment=line.comment,
        secret=line.secret,
        faces=tuple(face for each in repeats for face in each.faces),
        repeats=repeats,
    )


class _HighestFaces:
    def throw(self, sides: int) -> int:
        return sides


def highest_total(text: str, dialect: Dialect = "plain") -> int:
    """Gives the total with every die at its highest face. No die explodes."""
    line = split_line(text)
    command = read_command(line, dialect, double_dice=False, constant=True)
    return command.roll(Tray(_HighestFaces(), explodes=False)).total * (line.times or 1)


def is_roll(text: str, dialect: Dialect = "plain", *, constant: bool = False) -> bool:
    """Returns whether `text` is in the notation and within the limits on dice. No die is thrown."""
    try:
        read_command(split_line(text), dialect, double_dice=False, constant=constant)
    except Refusal:
        return False
    return True
