"""The parts of a sum, and how each is worked out. `str` of a term is its normal spelling."""

from dataclasses import dataclass
from typing import NamedTuple

from masume.core.rules.dice.limits import bounded
from masume.core.rules.dice.sources import Dice

D66 = 66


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


def listed(total: int, faces: list[int] | list[str]) -> Worked:
    return Worked(total, f"{total}[{','.join(map(str, faces))}]")


@dataclass(frozen=True)
class Number:
    value: int

    def __str__(self) -> str:
        return str(self.value)

    def work(self, tray: Tray) -> Worked:
        return Worked(self.value, str(self))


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
            return listed(sum(faces), sorted(faces) if tray.sort else faces)
        ranked = sorted(faces, reverse=self.selection.endswith("H"))
        kept = ranked[: self.selected] if self.selection.startswith("K") else ranked[self.selected :]
        return listed(sum(kept), sorted(faces))


@dataclass(frozen=True)
class Negative:
    term: "Term"

    def __str__(self) -> str:
        return f"-{self.term}"

    def work(self, tray: Tray) -> Worked:
        value, detail = self.term.work(tray)
        return Worked(-value, f"-{detail}")


@dataclass(frozen=True)
class Brackets:
    term: "Term"

    def __str__(self) -> str:
        return f"({self.term})"

    def work(self, tray: Tray) -> Worked:
        value, detail = self.term.work(tray)
        return Worked(value, f"({detail})")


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


@dataclass(frozen=True)
class Chain:
    """Operators of one rank, left to right. It is flat so that a long sum needs no deep recursion."""

    first: "Term"
    steps: tuple[Step, ...]

    def __str__(self) -> str:
        return str(self.first) + "".join(f"{step.operator}{step.term}{step.rounding}" for step in self.steps)

    def work(self, tray: Tray) -> Worked:
        value, detail = self.first.work(tray)
        for step in self.steps:
            right = step.term.work(tray)
            value = bounded(step.apply(value, right.value))
            detail += f"{step.operator}{right.detail}{step.rounding}"
        return Worked(value, detail)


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
