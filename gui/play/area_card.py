"""The card of an area's question: what the area does, and how each caught creature's save went."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSizePolicy, QSpacerItem, QWidget

from masume.core.errors import Refusal
from masume.core.game.action import Action, answer_fields
from masume.core.game.area_actions import AnswerArea, ApplyArea, DescribeArea, RollArea, SpareFromArea
from masume.core.game.question_actions import RollDamage
from masume.core.i18n import _
from masume.core.model.map import Cover
from masume.core.model.names import name_of
from masume.core.model.questions import AreaQuestion, AreaTarget
from masume.core.model.sheet import Damage
from masume.core.play import areas
from masume.core.play.damage import can_roll
from masume.core.play.rolls import RollAnswer
from masume.core.play.wording import damage_text
from masume.core.rules.ability_text.terms import in_language
from masume.core.rules.typed_damage import read_damage
from masume.gui.play.answers import entry, faces_entry, total_entry, typed_in, typed_roll
from masume.gui.play.cards import press_likely_button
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
    ElidedLabel,
    button,
    choose,
    clear,
    column,
    configured,
    icon_button,
    label,
    literal,
    mark_wrong,
    row,
    separator,
    show_new_children,
    tip,
)

_AT_ONCE, _AT_A_TIME = 6, 3
_PAUSE_MS = 10
_ROW_HEIGHT = 28


class CaughtRows(QWidget):
    """This lists the caught creatures. Rows are slow to make, so they are kept and come a few at a time."""

    def __init__(self, controller: PlayController, question: AreaQuestion) -> None:
        super().__init__()
        self._controller, self._question, self._shape = controller, question, _shape_of(controller, question)
        self._rows: list[_Row] = []
        self._covers: Mapping[str, Cover] = {}
        self._more = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._more.timeout.connect(self._add_more)
        nobody = [] if question.targets else [label(_("Nobody is caught."), "secondary")]
        self._column = column(*nobody, spacing=4)
        self._room = QSpacerItem(0, 0, QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
        self._column.addSpacerItem(self._room)
        self.setStyleSheet("" if nobody else 'QLabel[role="secondary"] { font-size: 11px }')
        self.setLayout(self._column)

    def fits(self, question: AreaQuestion) -> bool:
        return self._shape == _shape_of(self._controller, question)

    def follow(self, question: AreaQuestion) -> None:
        self._question, self._covers = question, areas.covers(self._controller.referee, question)
        self._fill(0, max(len(self._rows), _AT_ONCE))

    def _add_more(self) -> None:
        """If the map has moved on, `follow` is about to be called, or the card to go."""
        map_, question = self._controller.map, self._question
        if map_.questions.get(question.id) == question and all(
            c.token in map_.tokens for c in question.targets
        ):
            with _laid_out_once(self):
                self._fill(len(self._rows), len(self._rows) + _AT_A_TIME)

    def _fill(self, start: int, end: int) -> None:
        question = self._question
        for index, target in enumerate(question.targets[start:end], start):
            if index == len(self._rows):
                self._rows.append(_Row(self._controller, question, target.token))
                self._column.insertLayout(index, self._rows[index].layout)
            self._rows[index].follow(question, target, self._covers.get(target.token, "none"))
        if to_come := len(question.targets) - len(self._rows):
            self._more.start()
        self._room.changeSize(0, to_come * _ROW_HEIGHT, vData=QSizePolicy.Policy.Fixed)
        self._column.invalidate()


@contextmanager
def _laid_out_once(widget: QWidget) -> Iterator[None]:
    """Shows the children that a block adds. Each would otherwise have the whole card laid out again."""
    layouts = [layout for each in _and_parents(widget) if (layout := each.layout())]
    for layout in layouts:
        layout.setEnabled(False)
    try:
        yield
        if widget.isVisible():
            show_new_children(widget)
    finally:
        for layout in layouts:
            layout.setEnabled(True)
            layout.invalidate()


def _and_parents(widget: QWidget | None) -> Iterator[QWidget]:
    while widget and not widget.isWindow():
        yield widget
        widget = widget.parentWidget()


def _shape_of(controller: PlayController, question: AreaQuestion) -> object:
    return controller.rules.areas, bool(question.ability), [c.token for c in question.targets]


class _Row:
    def __init__(self, controller: PlayController, question: AreaQuestion, token_id: str) -> None:
        self._controller = controller
        self._caught: AreaTarget | None = None

        def give(answer: RollAnswer) -> None:
            controller.submit(AnswerArea(question=question.id, token=token_id, **answer_fields(answer)))

        self._included = configured(QCheckBox(), toolTip=tip(_("Untick to spare it.")))
        self._included.clicked.connect(
            lambda on: controller.submit(SpareFromArea(question=question.id, token=token_id, spared=not on))
        )
        self._name, self._notes = ElidedLabel(), label(role="secondary", wrap=True)
        self._due = label(role="secondary")
        named = row(self._name, self._due, spacing=3)
        named.setStretch(0, 1)
        self.layout = row(self._included, column(named, self._notes, spacing=0), spacing=3)
        self.layout.setStretch(1, 1)
        self._total, self._verdicts = None, {}
        if question.ability:
            tooltip = _("The total of the roll, or d14 for a die that was thrown. Press Enter.")
            self._total = entry(
                controller, f"save {token_id}", "", tooltip, lambda text: give(typed_roll(text))
            )
            self._total.setFixedWidth(40)
            self.layout.addWidget(self._total)
            attacked = (("mdi6.sword", _("Hit"), False), ("mdi6.shield-outline", _("Miss"), True))
            saving = (("mdi6.check", _("Success"), True), ("mdi6.close", _("Failure"), False))
            for icon, text, saved in saving if controller.rules.areas == "save" else attacked:
                # Where the area attacks, the roll that succeeds is the attacker's.
                succeeds = not saved if question.attack else saved
                verdict = icon_button(icon, text, partial(give, RollAnswer(verdict=succeeds)))
                self._verdicts[saved] = verdict
                verdict.setCheckable(True)
                self.layout.addWidget(verdict)

    def follow(self, question: AreaQuestion, target: AreaTarget, cover: Cover) -> None:
        earlier, self._caught = self._caught, target
        name = self._controller.map.tokens[target.token].label
        self._included.setAccessibleName(name)
        self._included.setChecked(not target.spared)
        self._name.setText(name)
        self._due.clear()
        if question.amounts and not target.spared and areas.is_decided(question, target):
            amount = areas.due_from_area(self._controller.referee, question, target)[0]
            self._due.setText(_("takes {amount}").format(amount=amount))
        self._notes.setText(name_of("cover", cover))
        self._notes.setVisible(cover != "none")
        for saved, verdict in self._verdicts.items():
            verdict.setChecked(target.saved is saved)
        if self._total and target != earlier:
            self._total.clear()
            shown = "" if target.total is None else str(target.total)
            self._total.setPlaceholderText(shown)
            self._total.setAccessibleName(shown)
            for control in (self._total, *self._verdicts.values()):
                control.setEnabled(not target.spared)


class AreaCard(QWidget):
    """This card outlives changes to its question, so that nothing is pulled from under the GM's typing."""

    def __init__(self, controller: PlayController, question: AreaQuestion) -> None:
        super().__init__()
        self._controller, self._question = controller, question
        rules = controller.rules
        self.ability = ability_choice(rules, "", _("No save") if rules.areas == "save" else _("No roll"))
        self.dc = dc_box(None)
        if question.attack:
            self._reword_dc(_("To hit +"), _("The attack bonus."))
        elif rules.areas != "save":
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
        self._choices, self._lower, self._lowest = column(), column(spacing=4), column()
        self._hint = column()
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
        )
        self.setLayout(
            column(
                self._choices,
                *(row(*line, spacing=4) for line in lines),
                self._lower,
                self._lowest,
                self._hint,
                spacing=4,
            )
        )
        self.follow(question)

    def _reword_dc(self, prefix: str, tooltip: str) -> None:
        self.dc.setPrefix(prefix)
        self.dc.setSpecialValueText(f"{prefix}?")
        self.dc.setToolTip(tip(tooltip))

    def follow(self, question: AreaQuestion) -> None:
        """Shows the question as it now is."""
        self._question = question
        with _laid_out_once(self):
            self._show_fields(question)
            self._show_buttons(question)
            if not (self._rows and self._rows.fits(question)):
                clear(self._lowest)
                self._rows = CaughtRows(self._controller, question)
                self._lowest.addWidget(self._rows)
            self._rows.follow(question)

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
        roll_all = partial(self._submit_after_typed, RollArea(question=question.id))
        roll = button(_("Roll"), roll_all, "primary" if unrolled else "", small=True)
        roll.setEnabled(unrolled or can_roll_saves)
        apply_all = partial(self._submit_after_typed, ApplyArea(question=question.id))
        apply = button(_("Apply to all"), apply_all, "primary" if is_ready else "", small=True)
        stay = button(
            _("Stays…"),
            lambda: edit_area(controller, controller.map.areas[question.area], question.attacker),
            small=True,
        )
        for layout in (self._choices, self._lower, self._hint):
            clear(layout)
        self._choices.addLayout(choice_buttons(controller, question, primary=False))
        self._lower.addLayout(row(roll, apply, stay, spacing=4))
        self._lower.addWidget(separator())
        if waiting and not unrolled:
            self._hint.addWidget(label(self._what_is_missing(can_roll_saves), "secondary", wrap=True))

    def _what_is_missing(self, can_roll_saves: bool) -> str:
        if not self.dc.value():
            return _("Type the figure above, or tick each result.")
        if can_roll_saves:
            return _("Type the saves that are called out, or Roll for the players too.")
        return _("Some bonuses are not known: type each total, or tick its result.")

    def next_save(self) -> QLineEdit | None:
        """Returns the field of the first save that only the table can give, once the board has rolled."""
        question = self._question
        if self._unrolled():
            return None
        waiting = (each.token for each in question.targets if not areas.is_decided(question, each))
        fields = (field for token_id in waiting for field in self.findChildren(QLineEdit, f"save {token_id}"))
        return next((field for field in fields if field.isVisible()), None)

    def _unrolled(self) -> bool:
        return areas.awaits_the_board(self._controller.referee, self._question)

    def _enter_damage(self) -> None:
        if not self.dice.property("wrong"):
            self._controller.canvas.setFocus()
        press_likely_button(self)

    def keeps(self, widget: QWidget | None) -> bool:
        """Returns whether a control is one that `follow` leaves in place."""
        return widget in (self.ability, self.dc, self.dice, self.kind, self.half, self.total, self.faces)

    def _submit_after_typed(self, action: Action) -> None:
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
        self._controller.submit(action)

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


def area_content(controller: PlayController, question: AreaQuestion) -> CardContent:
    area = controller.map.areas[question.area]
    size = controller.rules.length(area.size)
    return in_language(area.name, area.name_ja) or f"{name_of('shape', area.shape)} {size}", column(
        AreaCard(controller, question)
    )
