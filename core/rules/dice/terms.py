"""The parts of a sum, and how each is worked out. `str` of a term is its normal spelling."""

from dataclasses import dataclass
from typing import NamedTuple

from masume.core.rules.dice.limits import bounded
from masume.core.rules.dice.sources import Dice

D66 = 66
_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


class Tray:
    """The dice of one roll, remembered as they fall."""

    def __init__(self, dice: Dice, *, sort: bool = False) -> None:
        self._dice = dice
        self.sort = sort
        """Whether the working lists dice in ascending order."""
        self.faces: list[int] = []
        self.kinds: set[int] = set()

    def throw(self, count: int, sides: int) -> list[int]:
        faces = [self._dice.throw(sides) for _die in range(count)]
        self.faces += faces
        if faces:
            self.kinds.add(sides)
        return faces

    def throw_d66(self, order: str = "") -> int:
        """Tens, then units; `order` is the suffix of the `D66` command."""
        digits = [self._dice.throw(6), self._dice.throw(6)]
        self.faces += digits
        self.kinds.add(D66)
        if order in ("A", "S", "D"):
            digits.sort(reverse=order == "D")
        return digits[0] * 10 + digits[1]


class Worked(NamedTuple):
    value: int
    detail: str
    spelt: str


def bare(value: int) -> Worked:
    return Worked(value, str(value), str(value))


def listed(total: int, faces: list[int] | list[str], sides: int | None, chosen: bool = False) -> Worked:
    """`sides` is None for dice of several kinds. `chosen` says that only some of the faces count."""
    name = "" if sides is None else f"d{sides} " if len(faces) == 1 else f"{len(faces)}d{sides} "
    shown = ", ".join(map(str, faces)) + (f" → {total}" if chosen else "")
    return Worked(total, f"{total}[{','.join(map(str, faces))}]", f"{name}({shown})")


def plus(worked: Worked, modifier: int) -> Worked:
    if not modifier:
        return worked
    spelt = f"{worked.spelt} {'+' if modifier > 0 else '−'} {abs(modifier)}"
    return Worked(bounded(worked.value + modifier), f"{worked.detail}{modifier:+}", spelt)


@dataclass(frozen=True)
class Number:
    value: int

    def __str__(self) -> str:
        return str(self.value)

    def work(self, tray: Tray) -> Worked:
        return bare(self.value)


@dataclass(frozen=True)
class Handful:
    """`4D6`, or `4D6KH3` with a selection."""

    count: int
    sides: int
    selection: str = ""
    selected: int = 0

    def __str__(self) -> str:
        return f"{self.count}D{self.sides}" + (f"{self.selection}{self.selected}" if self.selection else "")

    def work(self, tray: Tray) -> Worked:
        if self.sides == D66:
            faces = [tray.throw_d66() for _die in range(self.count)]
        else:
            faces = tray.throw(self.count, self.sides)
        if not self.selection:
            return listed(sum(faces), sorted(faces) if tray.sort else faces, self.sides)
        ranked = sorted(faces, reverse=self.selection.endswith("H"))
        kept = ranked[: self.selected] if self.selection.startswith("K") else ranked[self.selected :]
        return listed(sum(kept), sorted(faces), self.sides, chosen=True)


@dataclass(frozen=True)
class Negative:
    term: "Term"

    def __str__(self) -> str:
        return f"-{self.term}"

    def work(self, tray: Tray) -> Worked:
        value, detail, spelt = self.term.work(tray)
        return Worked(-value, f"-{detail}", f"−{spelt}")


@dataclass(frozen=True)
class Brackets:
    term: "Term"

    def __str__(self) -> str:
        return f"({self.term})"

    def work(self, tray: Tray) -> Worked:
        value, detail, spelt = self.term.work(tray)
        return Worked(value, f"({detail})", f"({spelt})")


class Step(NamedTuple):
    operator: str
    term: "Term"
    rounding: str = ""

    def apply(self, left: int, right: int) -> int:
        match self.operator:
            case "+":
                return left + right
            case "-":
                return left - right
            case "*":
                return left * right
        return _divide(left, right, self.rounding)

    def after(self, left: Worked, tray: Tray) -> Worked:
        right = self.term.work(tray)
        return Worked(
            bounded(self.apply(left.value, right.value)),
            f"{left.detail}{self.operator}{right.detail}{self.rounding}",
            f"{left.spelt} {_SIGNS[self.operator]} {right.spelt}{self.rounding}",
        )


@dataclass(frozen=True)
class Chain:
    """Operators of one rank, left to right. It is flat so that a long sum needs no deep recursion."""

    first: "Term"
    steps: tuple[Step, ...]

    def __str__(self) -> str:
        return str(self.first) + "".join(f"{step.operator}{step.term}{step.rounding}" for step in self.steps)

    def work(self, tray: Tray) -> Worked:
        worked = self.first.work(tray)
        for step in self.steps:
            worked = step.after(worked, tray)
        return worked


Term = Number | Handful | Negative | Brackets | Chain


def _divide(left: int, right: int, rounding: str) -> int:
    if right == 0:
        return 1  # As in BCDice.
    if rounding == "U":
        return -(-left // right)
    if rounding == "R":
        # Halves go away from zero, where `round` would take them to the even number.
        size = (2 * abs(left) + abs(right)) // (2 * abs(right))
        return size if (left < 0) == (right < 0) else -size
    return left // right
