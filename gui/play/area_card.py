"""The card of an area's question: what the area does, and how each caught creature's save went."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from masume.core.errors import Refusal
from masume.core.game.action import answer_fields
from masume.core.game.area_actions import ApplyArea, DescribeArea, RollArea
from masume.core.game.question_actions import RollDamage
from masume.core.i18n import _
from masume.core.model.names import name_of
from masume.core.model.questions import AreaQuestion
from masume.core.model.sheet import Damage
from masume.core.play import areas
from masume.core.play.damage import can_roll
from masume.core.play.rolls import RollAnswer
from masume.core.play.wording import damage_text
from masume.core.rules.ability_text.terms import english_or_japanese
from masume.core.rules.typed_damage import read_damage
from masume.gui.play.answers import faces_entry, total_entry, typed_in
from masume.gui.play.cards import press_likely_button
from masume.gui.play.caught_rows import CaughtRows
from masume.gui.play.condition_dialog import (
    ConditionDialog,
    ability_choice,
    damage_type_choice,
    dc_box,
)
from masume.gui.play.controller import PlayController
from masume.gui.play.ground_menu import edit_area
from masume.gui.play.question_cards import CardContent, choice_buttons
from masume.gui.widgets import (
    button,
    choose,
    clear,
    column,
    configured,
    icon_button,
    label,
    literal,
    mark_wrong,
    restyle,
    row,
    separator,
    show_new_children,
    tip,
)


class AreaCard(QWidget):
    """This card outlives changes to its question, so that nothing is pulled from under the GM's typing."""

    _question: AreaQuestion

    def __init__(self, controller: PlayController) -> None:
        """Makes the controls for the map's rule set. They are filled once it `follow`s a question."""
        super().__init__()
        self._controller = controller
        self.rules = rules = controller.rules
        self.ability = ability_choice(rules, "", _("No save") if rules.areas == "save" else _("No roll"))
        self.dc = dc_box(None)
        if rules.areas != "save":
            self._reword_dc(_("Result "), _("The attacker's result, which each reaction must reach."))
        example = "2D6+5" if rules.checks else "8d6"
        self.dice = QLineEdit(placeholderText=_("Damage, such as {dice}").format(dice=example))
        self.kind = damage_type_choice(rules, "")
        self.half = QCheckBox(_("Half on a save") if rules.areas == "save" else _("Half on a miss"))
        self.condition = configured(button("", self._pick_condition, "chip"), maximumWidth=130)
        self._no_condition = icon_button(
            "mdi6.close", _("No condition"), lambda: self._change(no_condition=True)
        )
        self.total, self.faces = (
            total_entry(controller, self._give_amount),
            faces_entry(controller, self._give_amount),
        )
        self._roll, self._apply = (
            button(text, partial(self._submit_after_typed, action), small=True)
            for text, action in ((_("Roll"), RollArea), (_("Apply to all"), ApplyArea))
        )
        stay = button(_("Stays…"), self._edit_area, small=True)
        self._choices, self._lowest = column(), column()
        self._nobody, self._hint = (
            label(_("Nobody is caught."), "secondary"),
            label(role="secondary", wrap=True),
        )
        self._rows: CaughtRows | None = None
        self.ability.activated.connect(lambda: self._change(ability=self.ability.currentData()))
        self.dc.valueChanged.connect(lambda value: self._change(dc=value))
        self.dice.textEdited.connect(self._take_damage)
        self.dice.returnPressed.connect(self._enter_damage)
        self.kind.activated.connect(self._take_damage)
        self.half.clicked.connect(lambda checked: self._change(half=checked))
        lines = (
            (self.ability, self.dc),
            (self.dice, self.kind) if rules.damage_types else (self.dice,),
            (self.half, None, self.condition, self._no_condition),
            (self.total, self.faces),
            (self._roll, self._apply, stay),
        )
        self.setLayout(
            column(
                self._choices,
                *(row(*line, spacing=4) for line in lines),
                separator(),
                self._nobody,
                self._lowest,
                self._hint,
                spacing=4,
            )
        )

    def _reword_dc(self, prefix: str, tooltip: str) -> None:
        self.dc.setPrefix(prefix)
        self.dc.setSpecialValueText(f"{prefix}?")
        self.dc.setToolTip(tip(tooltip))

    def follow(self, question: AreaQuestion) -> None:
        """Shows the question as it now is."""
        self._question = question
        if question.attack and self._rows is None:
            self._reword_dc(_("To hit +"), _("The attack bonus."))
        self._show_fields(question)
        self._show_buttons(question)
        if not (self._rows and self._rows.fits(question)):
            clear(self._lowest)
            self._rows = CaughtRows(self._controller, question)
            self._lowest.addWidget(self._rows)
        self._rows.follow(question)
        self._nobody.setVisible(not question.targets)
        if self.isVisible():
            show_new_children(self)

    def _show_fields(self, question: AreaQuestion) -> None:
        rules, first = self._controller.rules, question.damage[0] if question.damage else Damage()
        choose(self.ability, question.ability)
        choose(self.kind, first.type)
        number = (question.attack.bonus if question.attack else question.dc) or 0
        if self.dc.value() != number:
            with QSignalBlocker(self.dc):
                self.dc.setValue(number)
        if not self.dice.hasFocus() and not self.dice.property("wrong"):
            self.dice.setText(damage_text(question.damage, rules) if len(question.damage) > 1 else first.dice)
        self.half.setChecked(question.half)
        condition = question.condition
        self.condition.setText(literal(rules.term(condition.name)) if condition else _("Condition…"))
        self._no_condition.setVisible(condition is not None)
        rolled = _("Damage {amount}").format(amount=sum(question.amounts))
        self.total.setPlaceholderText(rolled if question.amounts else _("Total damage"))
        self.faces.setEnabled(can_roll(question))

    def _show_buttons(self, question: AreaQuestion) -> None:
        controller, unrolled = self._controller, self._unrolled()
        waiting = any(not areas.is_decided(question, each) for each in question.targets)
        does_something = bool(question.amounts or question.condition or question.ability)
        is_ready = does_something and not unrolled and not waiting
        can_roll_saves = bool(areas.rollable(controller.referee, question))
        self._roll.setEnabled(unrolled or can_roll_saves)
        for step, is_likely in ((self._roll, unrolled), (self._apply, is_ready)):
            restyle(step, "role", "primary" if is_likely else "")
        clear(self._choices)
        self._choices.addLayout(choice_buttons(controller, question, primary=False))
        self._hint.setText(self._what_is_missing(can_roll_saves))
        self._hint.setVisible(waiting and not unrolled)

    def _edit_area(self) -> None:
        question = self._question
        edit_area(self._controller, self._controller.map.areas[question.area], question.attacker)

    def _what_is_missing(self, can_roll_saves: bool) -> str:
        if not self.dc.value():
            return _("Type the figure above, or tick each result.")
        if can_roll_saves:
            return _("Type the saves that are called out, or Roll for the players too.")
        return _("Some bonuses are not known: type each total, or tick its result.")

    def next_save(self) -> QLineEdit | None:
        """Returns the field of the first save that only the table can give, once the board has rolled."""
        question = self._question
        if self._unrolled() or not (self._rows and self._rows.isVisible()):
            return None
        waiting = next((each for each in question.targets if not areas.is_decided(question, each)), None)
        return self._rows.save_field(waiting.token) if waiting else None

    def _unrolled(self) -> bool:
        return areas.awaits_the_board(self._controller.referee, self._question)

    def _enter_damage(self) -> None:
        if not self.dice.property("wrong"):
            self._controller.canvas.setFocus()
        press_likely_button(self)

    def keeps(self, widget: QWidget | None) -> bool:
        """Returns whether a control is one that `follow` leaves in place."""
        return widget in (self.ability, self.dc, self.dice, self.kind, self.half, self.total, self.faces)

    def _submit_after_typed(self, action: type[RollArea | ApplyArea]) -> None:
        """Takes the numbers that were typed without Enter first. If one is refused, nothing is rolled."""
        for field in typed_in(self):
            before = self._controller.map
            field.returnPressed.emit()
            if self._controller.map is before:
                return
        try:
            self._typed_damage()
        except Refusal as refusal:
            self._controller.workspace.notify(str(refusal))
            return
        self._controller.submit(action(question=self._question.id))

    def _change(self, **fields: Any) -> None:
        # A field can still report a change as its card goes.
        if self._question.id in self._controller.map.questions:
            self._controller.submit(DescribeArea(question=self._question.id, **fields))

    def _take_damage(self) -> None:
        """Marks dice that are only half typed, and lets them wait."""
        try:
            parts = self._typed_damage()
        except Refusal:
            mark_wrong(self.dice, True)
            return
        mark_wrong(self.dice, False)
        self._change(damage=parts)

    def _typed_damage(self) -> tuple[Damage, ...]:
        """Types may follow the dice, as in 4d6 fire + 4d6 radiant. The box gives any that is left out."""
        parts = read_damage(self._controller.rules, self.dice.text()) or (Damage(),)
        return tuple(replace(part, type=part.type or self.kind.currentData()) for part in parts)

    def _give_amount(self, answer: RollAnswer) -> None:
        if self._controller.submit(RollDamage(question=self._question.id, **answer_fields(answer))):
            self.total.clear()
            self.faces.clear()

    def _pick_condition(self) -> None:
        attacker = self._question.attacker
        caster = self._controller.map.tokens.get(attacker) if attacker else None
        dialog = ConditionDialog(
            self._controller,
            caster,
            self._question.condition,
            lambda held: self._change(condition=held),
            casts=True,
        )
        self.destroyed.connect(dialog.reject)
        dialog.show()


def area_title(controller: PlayController, question: AreaQuestion) -> str:
    area = controller.map.areas[question.area]
    size = controller.rules.length(area.size)
    return english_or_japanese(area.name, area.name_ja) or f"{name_of('shape', area.shape)} {size}"


def area_content(controller: PlayController, question: AreaQuestion) -> CardContent:
    card = AreaCard(controller)
    card.follow(question)
    return area_title(controller, question), column(card)
