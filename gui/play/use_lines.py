"""The lines of a use's card: an amount, and a target with its rolls and verdicts."""

import re
import unicodedata
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QLineEdit, QMenu, QPushButton, QWidget

from masume.core.game.action import answer_fields
from masume.core.game.use_actions import (
    AdjustDamage,
    AnswerUse,
    ApplyUse,
    DropTarget,
    IgnoreModifier,
    Retarget,
)
from masume.core.i18n import _
from masume.core.model.questions import UseQuestion
from masume.core.play.rolls import RollAnswer
from masume.core.play.use_card import TAKES, CardAmount, CardPart, CardRoll, CardTarget, UseCard, use_card
from masume.core.play.wording import damage_text
from masume.gui import theme
from masume.gui.play.answers import entry, typed_roll
from masume.gui.play.condition_dialog import damage_type_choice
from masume.gui.play.controller import PlayController
from masume.gui.widgets import (
    ElidedLabel,
    button,
    column,
    configured,
    label,
    literal,
    open_beneath,
    row,
    tip,
)

_FIELD_WIDTH, _INDENT = 44, 20
_WIDEST_NAME = 210
_MOST_OTHER_TARGETS = 12


def field_name(key: str) -> str:
    """Returns the object name of the field of the roll or the amount with this key."""
    return f"roll {key}"


def current_card(controller: PlayController, question_id: str) -> UseCard | None:
    question = controller.map.questions.get(question_id)
    return use_card(controller.referee, question) if isinstance(question, UseQuestion) else None


def give_amount(controller: PlayController, question_id: str, key: str, answer: RollAnswer) -> None:
    """Submits an amount. A plain hit's total is applied at once, since the GM has just said it."""
    if not controller.submit(AnswerUse(question=question_id, roll=key, **answer_fields(answer))):
        return
    card = current_card(controller, question_id)
    if card and answer.total is not None and _is_plain(card):
        controller.submit(ApplyUse(question=question_id))


def _is_plain(card: UseCard) -> bool:
    """Returns whether a card has one target and one amount, and nothing more for the GM to decide."""
    if card.waiting or card.offers or len(card.parts) != 1:
        return False
    part = card.parts[0]
    is_single = len(part.targets) == 1 and len(part.targets[0].rolls) <= 1 and len(part.amounts) == 1
    return is_single and not (part.choices or part.reminders)


def _small(text: str, role: str = "secondary") -> QWidget:
    return configured(label(text, role, wrap=True), styleSheet="font-size: 11px")


def _number_field(field: QLineEdit, shown: int | None, name: str) -> QLineEdit:
    """Makes a field show its present figure, which whatever is typed replaces."""
    field.setPlaceholderText("" if shown is None else str(shown))
    field.setAccessibleName(name)
    field.setAlignment(Qt.AlignmentFlag.AlignCenter)
    field.setProperty("role", "figure")
    field.setFixedWidth(
        max(_FIELD_WIDTH, field.fontMetrics().horizontalAdvance(field.placeholderText()) + 16)
    )
    return field


def amount_line(controller: PlayController, question_id: str, amount: CardAmount) -> QBoxLayout:
    """Returns the line of one damage or healing roll."""
    say = controller.workspace.say

    def take(text: str) -> None:
        text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
        if amount.purpose == "damage" and re.match(r"[+-]", text):
            controller.submit(AdjustDamage(question=question_id, text=text))
        else:
            give_amount(controller, question_id, amount.key, typed_roll(text))

    tooltip = _(
        "Type the total, or the dice that were thrown, as 3 5. +2d6 adds to damage and -3 takes from it."
    )
    field = entry(controller, field_name(amount.key), "", tooltip, take)
    dice = damage_text([part for part in amount.damage if part.dice], controller.rules)
    working = " · ".join(say(each).strip() for each in amount.working) or dice
    words = column(label(say(amount.label), wrap=True), spacing=0)
    if working and working != str(amount.total):
        words.addWidget(_small(working))
    line = row(words, _number_field(field, amount.total, say(amount.label)), spacing=4)
    line.setStretch(0, 1)
    is_unknown = amount.purpose == "damage" and not any(part.dice for part in amount.damage)
    if is_unknown and amount.waiting and controller.rules.damage_types:
        types = damage_type_choice(controller.rules, amount.damage[0].type if amount.damage else "")
        types.activated.connect(
            lambda: controller.submit(
                AnswerUse(question=question_id, roll=amount.key, type=types.currentData())
            )
        )
        line.insertWidget(1, types)
    return line


def needs_verdict(roll: CardRoll) -> bool:
    """Returns whether a roll is in, but the figure that would decide it is not known."""
    return roll.waiting and (roll.working is not None or roll.total is not None)


class TargetLine:
    """This builds the line of one target. In a crowd it is one row, and the working is in its tooltip."""

    def __init__(
        self, controller: PlayController, question_id: str, part: CardPart, target: CardTarget
    ) -> None:
        self._controller, self._question_id = controller, question_id
        self._part, self._target = part, target

    def layout(self, brief: bool) -> QBoxLayout:
        say, target = self._controller.workspace.say, self._target
        top = row(self._tick(), self._name(brief), None, spacing=3)
        below = column(spacing=2)
        below.setContentsMargins(_INDENT, 0, 0, 0)
        if target.dropped:
            return top
        rolls, outcomes = list(target.rolls), [say(each) for each in target.outcomes]
        if brief and rolls:
            self._add_controls(top, rolls.pop(0))
        if brief and (self._part.amounts or target.damage is not None):
            top.addWidget(self._damage())
            # Damage that somebody else takes in its place keeps its words.
            outcomes = [say(each) for each in target.outcomes if each.code != TAKES.code]
        for roll in rolls:
            below.addLayout(self._roll_line(roll, brief))
        if outcomes:
            below.addWidget(configured(label(" · ".join(outcomes), wrap=True), styleSheet="font-weight: 600"))
        if len(target.details) > 1 and not brief:
            below.addWidget(_small(" · ".join(say(each).strip() for each in target.details)))
        return column(top, below, spacing=1)

    def _tick(self) -> QCheckBox:
        controller, target = self._controller, self._target
        tick = configured(QCheckBox(), toolTip=tip(_("Untick to spare it.")))
        tick.setAccessibleName(controller.map.tokens[target.token].label)
        tick.setChecked(not target.dropped)
        tick.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        drop = DropTarget(
            question=self._question_id, token=target.token, dropped=not target.dropped, part=self._part.key
        )
        tick.clicked.connect(lambda: controller.submit(drop))
        return tick

    def _name(self, brief: bool) -> QPushButton:
        token = self._controller.map.tokens[self._target.token]
        made: QPushButton = button("", lambda: open_beneath(made, self._fill_menu), "link")
        room = 92 if any(roll.waiting for roll in self._target.rolls) else 108
        shown = made.fontMetrics().elidedText(
            token.label, Qt.TextElideMode.ElideMiddle, room if brief else _WIDEST_NAME
        )
        made.setText(literal(f"{shown} ▾"))
        made.setToolTip(tip(token.label))
        made.setStyleSheet(
            f"color: {theme.colour('disabled' if self._target.dropped else token.side).name()}"
        )
        return made

    def _damage(self) -> QWidget:
        say, target = self._controller.workspace.say, self._target
        shown = configured(
            label("" if target.damage is None else str(target.damage)),
            styleSheet="font-weight: 600",
            minimumWidth=24,
        )
        shown.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        shown.setToolTip(tip("\n".join(map(say, (*target.outcomes[:1], *target.details)))))
        return shown

    def _roll_line(self, roll: CardRoll, brief: bool) -> QBoxLayout:
        say = self._controller.workspace.say
        name = ElidedLabel()
        name.setText(say(roll.label))
        line = row(name, spacing=3)
        line.setStretch(0, 1)
        self._add_controls(line, roll)
        working = " · ".join(self._working(roll))
        return column(line, _small(working), spacing=0) if working and not brief else line

    def _working(self, roll: CardRoll) -> list[str]:
        reasons = [modifier.reason for modifier in roll.modifiers if not modifier.ignored]
        return [self._controller.workspace.say(each) for each in (roll.working, *reasons) if each]

    def _answer(self, roll: CardRoll, answer: RollAnswer) -> None:
        self._controller.submit(AnswerUse(question=self._question_id, roll=roll.key, **answer_fields(answer)))

    def _add_controls(self, line: QBoxLayout, roll: CardRoll) -> None:
        """Adds the roll's field, and its verdict, which a click flips, or else both verdicts."""
        name = self._controller.workspace.say(roll.label)
        how = _("Type the total, or d14 for a die that was thrown.")
        field = entry(
            self._controller,
            field_name(roll.key),
            "",
            "\n".join([name, *self._working(roll), how]),
            lambda text: self._answer(roll, typed_roll(text)),
        )
        line.addWidget(_number_field(field, roll.total, name))
        words = {True: _("Success"), False: _("Failure")}
        if roll.purpose == "attack":
            words = {True: _("Critical") if roll.critical else _("Hit"), False: _("Miss")}
        if roll.verdict is not None:
            flip = partial(self._answer, roll, RollAnswer(verdict=not roll.verdict))
            chip = configured(button(words[roll.verdict], flip, "verdict"), passed=roll.verdict)
            line.addWidget(configured(chip, toolTip=tip(_("Click to overrule it."))))
        elif roll.waiting:
            for verdict, text in words.items():
                line.addWidget(
                    button(text, partial(self._answer, roll, RollAnswer(verdict=verdict)), "verdict")
                )

    def _fill_menu(self, menu: QMenu) -> None:
        controller, question_id, target = self._controller, self._question_id, self._target
        if target.damage is not None:
            half = AdjustDamage(question=question_id, half=True, token=target.token)
            menu.addAction(_("Halve its damage, or stop halving it"), controller.submitter(half))
        for roll in target.rolls:
            if roll.purpose == "attack":
                critical = RollAnswer(verdict=True, critical=not roll.critical)
                item = menu.addAction(_("Critical"), partial(self._answer, roll, critical))
                item.setCheckable(True)
                item.setChecked(roll.critical)
            for modifier in roll.modifiers:
                flip = IgnoreModifier(
                    question=question_id, roll=roll.key, modifier=modifier.key, ignored=not modifier.ignored
                )
                item = menu.addAction(
                    literal(controller.workspace.say(modifier.reason)), controller.submitter(flip)
                )
                item.setCheckable(True)
                item.setChecked(not modifier.ignored)
        drop = DropTarget(
            question=question_id, token=target.token, dropped=not target.dropped, part=self._part.key
        )
        menu.addAction(_("Take it in again") if target.dropped else _("Spare it"), controller.submitter(drop))
        if self._part.can_retarget and (card := current_card(controller, question_id)):
            menu.addSeparator()
            user = controller.map.tokens[card.question.user]
            others = [each for each in controller.nearest_tokens(user) if not each.health.dead]
            others.sort(key=lambda each: not user.is_hostile_to(each))
            for other in [each for each in others if each.id != target.token][:_MOST_OTHER_TARGETS]:
                retarget = Retarget(question=question_id, part=self._part.key, token=other.id)
                text = _("Aim it at {name}").format(name=other.label)
                menu.addAction(literal(text), controller.submitter(retarget))
