"""The lines of a use's card: an amount, and a target with its rolls and verdicts."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import (
    QApplication,
    QBoxLayout,
    QCheckBox,
    QLabel,
    QLineEdit,
    QMenu,
    QPushButton,
    QWidget,
)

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
from masume.core.model.message import Message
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
    choose,
    column,
    configured,
    label,
    literal,
    open_beneath,
    restyle,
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


def _small() -> QLabel:
    return configured(label(role="secondary", wrap=True), styleSheet="font-size: 11px")


def _number_field(controller: PlayController, take: Callable[[str], object]) -> QLineEdit:
    field = configured(entry(controller, "", "", "", take), role="figure")
    field.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return field


def _show_figure(field: QLineEdit, key: str, shown: int | None, name: str, tooltip: str) -> None:
    """Makes a field show its present figure, which whatever is typed replaces."""
    figure = "" if shown is None else str(shown)
    field.clear()
    configured(
        field, objectName=field_name(key), placeholderText=figure, accessibleName=name, toolTip=tip(tooltip)
    )
    field.setFixedWidth(max(_FIELD_WIDTH, field.fontMetrics().horizontalAdvance(figure) + 16))


class AmountLineShape(NamedTuple):
    """Amounts of one shape have the same widgets, so one line can show any of them."""

    has_working: bool
    asks_for_type: bool

    @staticmethod
    def of(controller: PlayController, amount: CardAmount) -> "AmountLineShape":
        is_unknown = amount.purpose == "damage" and not any(part.dice for part in amount.damage)
        asks_for_type = is_unknown and amount.waiting and bool(controller.rules.damage_types)
        return AmountLineShape(bool(_working_of(controller, amount)), asks_for_type)


def _working_of(controller: PlayController, amount: CardAmount) -> str:
    working = " · ".join(controller.workspace.say(each).strip() for each in amount.working)
    working = working or damage_text([part for part in amount.damage if part.dice], controller.rules)
    return "" if working == str(amount.total) else working


class AmountLine(QWidget):
    """This is the line of one damage or healing roll."""

    def __init__(self, controller: PlayController, shape: AmountLineShape) -> None:
        super().__init__()
        self._controller = controller
        self._name, self._field = label(wrap=True), _number_field(controller, self._take)
        self._working = _small() if shape.has_working else None
        self._types = damage_type_choice(controller.rules, "") if shape.asks_for_type else None
        words = column(self._name, *filter(None, [self._working]), spacing=0)
        line = row(words, *filter(None, [self._types]), self._field, spacing=4)
        line.setStretch(0, 1)
        self.setLayout(line)
        if types := self._types:
            types.activated.connect(lambda: self._take_type(types.currentData()))

    def follow(self, question_id: str, amount: CardAmount) -> None:
        self._question_id, self._amount = question_id, amount
        name = self._controller.workspace.say(amount.label)
        self._name.setText(name)
        tooltip = _(
            "Type the total, or the dice that were thrown, as 3 5. +2d6 adds to damage and -3 takes from it."
        )
        _show_figure(self._field, amount.key, amount.total, name, tooltip)
        if self._working:
            self._working.setText(_working_of(self._controller, amount))
        if self._types:
            choose(self._types, amount.damage[0].type if amount.damage else "")

    def _take(self, text: str) -> None:
        text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
        if self._amount.purpose == "damage" and re.match(r"[+-]", text):
            self._controller.submit(AdjustDamage(question=self._question_id, text=text))
        else:
            give_amount(self._controller, self._question_id, self._amount.key, typed_roll(text))

    def _take_type(self, damage_type: str) -> None:
        self._controller.submit(
            AnswerUse(question=self._question_id, roll=self._amount.key, type=damage_type)
        )


def needs_verdict(roll: CardRoll) -> bool:
    """Returns whether a roll is in, but the figure that would decide it is not known."""
    return roll.waiting and (roll.working is not None or roll.total is not None)


class RollShape(NamedTuple):
    """Rolls of one shape have the same widgets."""

    is_decided: bool
    is_waiting: bool
    has_working: bool


class TargetLineShape(NamedTuple):
    """Targets of one shape have the same widgets, so one line can show any of them."""

    brief: bool
    rolls: tuple[RollShape, ...] = ()
    has_damage: bool = False
    """A brief line ends in the damage that its target takes."""
    has_outcomes: bool = False
    has_details: bool = False

    @staticmethod
    def of(part: CardPart, target: CardTarget, brief: bool) -> "TargetLineShape":
        if target.dropped:
            return TargetLineShape(brief, has_outcomes=bool(target.outcomes))
        rolls = tuple(
            RollShape(roll.verdict is not None, roll.waiting, not brief and bool(_reasons(roll)))
            for roll in target.rolls
        )
        has_damage = brief and (bool(part.amounts) or target.damage is not None)
        has_details = len(target.details) > 1 and not brief
        return TargetLineShape(brief, rolls, has_damage, bool(_outcomes(target, has_damage)), has_details)


def _reasons(roll: CardRoll) -> list[Message]:
    reasons = [modifier.reason for modifier in roll.modifiers if not modifier.ignored]
    return [each for each in (roll.working, *reasons) if each]


def _outcomes(target: CardTarget, shows_damage: bool) -> list[Message]:
    """Damage that somebody else takes in the target's place keeps its words."""
    return [each for each in target.outcomes if not (shows_damage and each.code == TAKES.code)]


class _RollControls:
    """These are a roll's field, and its verdict, which a click flips, or else both verdicts."""

    def __init__(
        self,
        controller: PlayController,
        shape: RollShape,
        answer: Callable[[CardRoll, RollAnswer], None],
        named: bool,
    ) -> None:
        self._controller = controller
        self._field = _number_field(controller, lambda text: answer(self._roll, typed_roll(text)))
        self._name, self._working = ElidedLabel() if named else None, _small() if shape.has_working else None
        self._flip, self._verdicts = None, {}
        if shape.is_decided:
            flip = button(
                "", lambda: answer(self._roll, RollAnswer(verdict=not self._roll.verdict)), "verdict"
            )
            self._flip = configured(flip, toolTip=tip(_("Click to overrule it.")))
        elif shape.is_waiting:

            def decide(verdict: bool) -> None:
                answer(self._roll, RollAnswer(verdict=verdict))

            self._verdicts = {each: button("", partial(decide, each), "verdict") for each in (True, False)}

    def add_to(self, line: QBoxLayout) -> None:
        for widget in filter(None, (self._name, self._field, self._flip, *self._verdicts.values())):
            line.addWidget(widget, int(widget is self._name))

    def own_line(self) -> QBoxLayout:
        self.add_to(line := row(spacing=3))
        return column(line, self._working, spacing=0) if self._working else line

    def follow(self, roll: CardRoll) -> None:
        self._roll, say = roll, self._controller.workspace.say
        name, working = say(roll.label), [say(each) for each in _reasons(roll)]
        how = _("Type the total, or d14 for a die that was thrown.")
        _show_figure(self._field, roll.key, roll.total, name, "\n".join([name, *working, how]))
        if self._name:
            self._name.setText(name)
        if self._working:
            self._working.setText(" · ".join(working))
        words = {True: _("Success"), False: _("Failure")}
        if roll.purpose == "attack":
            words = {True: _("Critical") if roll.critical else _("Hit"), False: _("Miss")}
        for verdict, made in self._verdicts.items():
            made.setText(literal(words[verdict]))
        if self._flip:
            self._flip.setText(literal(words[bool(roll.verdict)]))
            restyle(self._flip, "passed", roll.verdict)


class TargetLine(QWidget):
    """This is the line of one target. In a crowd it is one row, and the working is in its tooltip."""

    def __init__(self, controller: PlayController, shape: TargetLineShape) -> None:
        super().__init__()
        self._controller, self._shape = controller, shape
        self._tick = configured(QCheckBox(), toolTip=tip(_("Untick to spare it.")))
        self._tick.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._tick.clicked.connect(lambda: controller.submit(self._drop()))
        self._name: QPushButton = button("", lambda: open_beneath(self._name, self._fill_menu), "link")
        top, below = row(self._tick, self._name, None, spacing=3), column(spacing=2)
        below.setContentsMargins(_INDENT, 0, 0, 0)
        self._rolls = []
        for number, roll in enumerate(shape.rolls):
            is_beneath = bool(number) or not shape.brief
            self._rolls.append(controls := _RollControls(controller, roll, self._answer, is_beneath))
            if is_beneath:
                below.addLayout(controls.own_line())
            else:
                controls.add_to(top)
        self._damage, self._outcomes, self._details = None, None, None
        if shape.has_damage:
            self._damage = configured(label(), styleSheet="font-weight: 600", minimumWidth=24)
            self._damage.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            top.addWidget(self._damage)
        if shape.has_outcomes:
            self._outcomes = configured(label(wrap=True), styleSheet="font-weight: 600")
            below.addWidget(self._outcomes)
        if shape.has_details:
            self._details = _small()
            below.addWidget(self._details)
        self.setLayout(column(top, below, spacing=1))

    def follow(self, question_id: str, part: CardPart, target: CardTarget) -> None:
        self._question_id, self._part, self._target = question_id, part, target
        say = self._controller.workspace.say
        self._show_name()
        for controls, roll in zip(self._rolls, target.rolls, strict=False):
            controls.follow(roll)
        if self._damage:
            self._damage.setText("" if target.damage is None else str(target.damage))
            self._damage.setToolTip(tip("\n".join(map(say, (*target.outcomes[:1], *target.details)))))
        if self._outcomes:
            self._outcomes.setText(" · ".join(map(say, _outcomes(target, self._shape.has_damage))))
        if self._details:
            self._details.setText(" · ".join(say(each).strip() for each in target.details))

    def _show_name(self) -> None:
        target = self._target
        token = self._controller.map.tokens[target.token]
        self._tick.setAccessibleName(token.label)
        self._tick.setChecked(not target.dropped)
        room = 92 if any(roll.waiting for roll in target.rolls) else 108
        metrics = QFontMetrics(QApplication.font())
        if any(roll.critical for roll in target.rolls):
            room -= metrics.horizontalAdvance(_("Critical")) - metrics.horizontalAdvance(_("Miss"))
        shown = metrics.elidedText(
            token.label, Qt.TextElideMode.ElideMiddle, room if self._shape.brief else _WIDEST_NAME
        )
        self._name.setText(literal(f"{shown} ▾"))
        self._name.setToolTip(tip(token.label))
        style = f"color: {theme.colour('disabled' if target.dropped else token.side).name()}"
        if style != self._name.styleSheet():
            self._name.setStyleSheet(style)

    def _drop(self) -> DropTarget:
        target = self._target
        return DropTarget(
            question=self._question_id, token=target.token, dropped=not target.dropped, part=self._part.key
        )

    def _answer(self, roll: CardRoll, answer: RollAnswer) -> None:
        self._controller.submit(AnswerUse(question=self._question_id, roll=roll.key, **answer_fields(answer)))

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
        drop = self._drop()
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
