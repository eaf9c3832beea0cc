"""The table of a token's attacks."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QBoxLayout, QScrollArea, QWidget

from masume.core.i18n import _
from masume.core.model.sheet import ATTACK_KINDS, Attack, Damage
from masume.core.rules.dice import is_roll
from masume.core.rules.ruleset import RuleSet
from masume.gui import widgets
from masume.gui.tokens.fields import COMMAS, Field, Figure, term_key
from masume.gui.widgets import column, row

_WIDTHS = (0, 112, 56, 0, 76, 76, 76, 30)
"""Of the columns; 0 takes a share of what is left."""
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
        parts = _NEXT_PART.split(unicodedata.normalize("NFKC", self.text()))
        return tuple(self._part(" ".join(part.split())) for part in parts if part.strip())

    def _part(self, text: str) -> Damage:
        found = _PART.fullmatch(text)
        dice, type_ = found.groups("") if found else (text, "")
        dice = re.sub(r" ?([-+*/()−×÷]) ?", r"\1", dice)
        # To the dice reader, whatever follows a space is a comment, which would hide a slip.
        if dice and (" " in dice or not is_roll(dice, self._rules.dice, constant=True)):
            self.refuse(_("“{text}” is not dice and a type, such as 1d8+3 slashing.").format(text=text))
        return Damage(dice, term_key(self._rules, self._rules.damage_types, type_))


def _in_columns(cells: Sequence[QWidget]) -> QBoxLayout:
    layout = row(*cells, spacing=4)
    for index, (cell, width) in enumerate(zip(cells, _WIDTHS, strict=True)):
        if width:
            cell.setFixedWidth(width)
        else:
            layout.setStretch(index, 3 if index else 2)
    return layout


class AttackRow(QWidget):
    def __init__(self, attack: Attack, rules: RuleSet) -> None:
        super().__init__()
        self._attack = attack
        self.name, self.damage = Field(_("Attack"), attack.name), DamageField(attack.damage, rules)
        self.damage.setPlaceholderText(_("Dice and type"))
        self.kind = widgets.named_choice("attack", ATTACK_KINDS, attack.kind)
        self.kind.setAccessibleName(_("Kind"))
        self.bonus = Figure(_("To hit"), attack.bonus, -999, 999)
        self.reach = Figure(_("Reach (ft)"), attack.reach_ft)
        self.near = Figure(_("Range (ft)"), attack.range_ft)
        self.far = Figure(_("Long (ft)"), attack.long_range_ft)
        remove = widgets.icon_button("mdi6.close", _("Remove the attack"), self.hide)
        self.cells = (self.name, self.kind, self.bonus, self.damage, self.reach, self.near, self.far, remove)
        self.setLayout(_in_columns(self.cells))
        self.kind.currentIndexChanged.connect(self._follow_kind)
        self._follow_kind()

    def _follow_kind(self) -> None:
        for field in (self.reach, self.near, self.far):
            policy = field.sizePolicy()
            policy.setRetainSizeWhenHidden(True)
            field.setSizePolicy(policy)
            field.setVisible((field is self.reach) == (self.kind.currentData() == "melee"))

    def attack(self) -> Attack:
        near, far = self.near.length(), self.far.length()
        if not self.far.isHidden() and near is not None and far is not None and far < near:
            self.far.refuse(_("The long range cannot be less than the range."))
        return replace(
            self._attack,
            name=self.name.text().strip(),
            kind=self.kind.currentData(),
            bonus=self.bonus.whole(),
            damage=self.damage.damage(),
            reach_ft=self.reach.length(),
            range_ft=near,
            long_range_ft=far,
        )


class AttackTable(QWidget):
    def __init__(self, attacks: Sequence[Attack], rules: RuleSet) -> None:
        super().__init__()
        self._rules = rules
        self.rows: list[AttackRow] = []
        self._body, holder = column(None, spacing=3), QWidget()
        holder.setLayout(self._body)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(holder)
        self._scroll.setFocusPolicy(self.focusPolicy())
        self._scroll.setMinimumHeight(130)
        titles = (_("Attack"), _("Kind"), _("To hit"), _("Damage"), _("Reach (ft)"), _("Range (ft)"))
        heads: list[QWidget] = [widgets.label(text, "secondary") for text in (*titles, _("Long (ft)"))]
        self._add = widgets.icon_button("mdi6.plus", _("Add an attack"), self._add_blank)
        self.setLayout(column(_in_columns([*heads, self._add]), self._scroll, spacing=2))
        for attack in attacks or [Attack()]:
            self._append(attack)

    def _append(self, attack: Attack) -> AttackRow:
        self.rows.append(made := AttackRow(attack, self._rules))
        self._body.insertWidget(len(self.rows) - 1, made)
        return made

    def _add_blank(self) -> None:
        last: QWidget = self.rows[-1].cells[-1]
        made = self._append(Attack())
        for cell in made.cells:
            self.setTabOrder(last, last := cell)
        made.show()
        self._body.activate()
        if holder := self._scroll.widget():
            holder.resize(holder.width(), max(holder.height(), holder.sizeHint().height()))
        self._scroll.ensureWidgetVisible(made)
        made.name.setFocus()

    def attacks(self) -> tuple[Attack, ...]:
        """Rows that were removed or left blank are passed over."""
        found = (each.attack() for each in self.rows if not each.isHidden())
        return tuple(attack for attack in found if attack != Attack())
