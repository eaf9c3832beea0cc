"""The field in which an attack's damage is typed."""

import re

from masume.core.i18n import _
from masume.core.model.sheet import Damage
from masume.core.rules.dice import is_roll
from masume.core.rules.play.health import type_apart
from masume.core.rules.ruleset import RuleSet
from masume.gui.tokens.fields import COMMAS, Field, term_key

_NEXT_PART = re.compile(rf"{COMMAS}|\splus\s|(?<=[^\W\d]{{2}})\s+\+\s*|(?<=[^\x00-\x7f])\s*\+\s*", re.I)
_PART = re.compile(r"(.*?)\s*(?:(?<!\S)([^\W\d][^\d]*))?")


class DamageField(Field):
    """Such as "1d8+3 slashing, 2d6 fire"."""

    def __init__(self, damage: tuple[Damage, ...], rules: RuleSet) -> None:
        text = ", ".join(f"{part.dice} {rules.term(part.type)}".strip() for part in damage)
        super().__init__(_("Damage"), text)
        self._given, self._rules = (text, damage), rules

    def damage(self) -> tuple[Damage, ...]:
        if self.text() == self._given[0]:
            return self._given[1]
        parts = _NEXT_PART.split(type_apart(self.text()))
        return tuple(self._part(" ".join(part.split())) for part in parts if part.strip())

    def _part(self, text: str) -> Damage:
        found = _PART.fullmatch(text)
        dice, type_ = found.groups("") if found else (text, "")
        dice = re.sub(r" ?([-+*/()−×÷]) ?", r"\1", dice)
        # To the dice reader, whatever follows a space is a comment, which would hide a slip.
        if dice and (" " in dice or not is_roll(dice, self._rules.dice, constant=True)):
            self.refuse(_("“{text}” is not dice and a type, such as 1d8+3 slashing.").format(text=text))
        return Damage(dice, term_key(self._rules, self._rules.damage_types, type_))
