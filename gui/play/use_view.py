"""The card of one use of an ability: its rolls, verdicts and reactions, and the button that applies it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QPushButton, QWidget

from masume.core.game.use_actions import AnswerUse, ApplyUse, PickChoice, React, RollUse
from masume.core.i18n import _
from masume.core.model.questions import UseQuestion
from masume.core.play.action_option import ForQuestion
from masume.core.play.options import options_in
from masume.core.play.upcasting import gains_from_a_higher_slot
from masume.core.play.use_card import (
    CardAmount,
    CardChoice,
    CardPart,
    CardRoll,
    CardTarget,
    UseCard,
    use_card,
)
from masume.core.play.use_offers import Offer
from masume.core.play.uses import reactions_to
from masume.core.play.wording import choice_name
from masume.core.rules.ability_text import ability_name, describe_ability
from masume.gui import theme
from masume.gui.play.answers import entry, step_button, typed_roll
from masume.gui.play.controller import PlayController
from masume.gui.play.question_cards import CONTENT_WIDTH, CardContent, check_content, choice_buttons
from masume.gui.play.stat_delegate import REMINDER_ICON
from masume.gui.play.use_lines import (
    AmountLine,
    AmountLineShape,
    TargetLine,
    TargetLineShape,
    current_card,
    field_name,
    give_amount,
    needs_verdict,
)
from masume.gui.widgets import (
    button,
    column,
    configured,
    discard,
    flow,
    label,
    lay_out_now,
    row,
    separator,
    show_new_children,
    tip,
)

_DAMAGE_OF_A_HIT = "damage of a hit"


class _Line(NamedTuple):
    key: str
    shows: object
    """The line is left alone while this stays the same."""
    build: Callable[[], QBoxLayout | QWidget]
    shape: object = None
    """If it has a shape, its widget is kept for as long as that stays the same, from one use to the next."""
    fill: Callable[[Any], None] | None = None
    """This gives such a widget what it is to show."""


def _rolls(card: UseCard) -> list[CardRoll]:
    targets = (
        target for part in card.parts if not part.is_blocked for target in part.targets if not target.dropped
    )
    return [roll for target in targets for roll in target.rolls]


def _has_one_die(card: UseCard) -> bool:
    return any(roll.waiting and len(roll.dice) == 1 for roll in _rolls(card))


def _holding(layout: QBoxLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _without_waiting_rolls(target: CardTarget) -> CardTarget:
    return replace(target, rolls=tuple(roll for roll in target.rolls if not roll.waiting))


class UseView(QWidget):
    """The card outlives changes to its use, and the use itself, since its widgets are slow to make."""

    def __init__(self, controller: PlayController, question: UseQuestion) -> None:
        super().__init__()
        self._controller, self._id = controller, question.id
        self._lines: dict[str, tuple[_Line, QWidget]] = {}
        self._column = column(spacing=4)
        self.setLayout(self._column)
        self.follow(question)

    def _widget_for(
        self, line: _Line, old: _Line | None, widget: QWidget | None, is_same_use: bool
    ) -> QWidget:
        if widget and old and is_same_use and (old.shows, old.shape) == (line.shows, line.shape):
            return widget
        is_kept = bool(old and line.shape is not None and old.shape == line.shape)
        if not (widget and is_kept):
            built = line.build()
            widget = built if isinstance(built, QWidget) else _holding(built)
        if line.fill:
            line.fill(widget)
        if is_kept:
            lay_out_now(widget)
        return widget

    def follow(self, question: UseQuestion, is_same_use: bool = True) -> None:
        """Shows the use as it now is."""
        self._id, self.card = question.id, use_card(self._controller.referee, question)
        before, self._lines = self._lines, {}
        for number, line in enumerate(self._wanted_lines()):
            old, old_widget = before.get(line.key, (None, None))
            widget = self._widget_for(line, old, old_widget, is_same_use)
            if widget is old_widget:
                del before[line.key]
            self._lines[line.key] = line, widget
            if self._column.indexOf(widget) != number:
                self._column.insertWidget(number, widget)
        for _line, widget in before.values():
            self._column.removeWidget(widget)
            discard(widget)
        if self.parentWidget():
            show_new_children(self)
            lay_out_now(self)
        self._mark_next_field()

    def _wanted_lines(self) -> Iterator[_Line]:
        controller, card = self._controller, self.card
        if check := card.check:
            labels = [option.label for option in options_in(controller.referee, ForQuestion(check))]
            shown = check, labels, [controller.map.tokens[roll.token] for roll in check.rolls]
            yield _Line("check", shown, lambda: check_content(controller, check)[1])
        else:
            undecided = self._undecided_attack()
            is_held = bool(reactions_to(controller.referee, card.question))
            step = card.waiting, card.can_roll, card.is_empty, _has_one_die(card), undecided, is_held
            yield _Line("step", step, self._step_line, None if undecided else step)
        if card.offers:
            yield _Line("offers", card.offers, self._offer_buttons)
        if card.warnings:
            text = "\n".join(map(controller.workspace.say, card.warnings))
            yield _Line("warnings", text, lambda: row(label(text, "warning", wrap=True)), text)
        for part in card.parts:
            yield from self._part_lines(part)
        if options := options_in(controller.referee, ForQuestion(card.question)):
            shown_options = [(option.key, option.label, option.ticked) for option in options]
            yield _Line("options", shown_options, lambda: choice_buttons(controller, card.question, False))

    def _part_lines(self, part: CardPart) -> Iterator[_Line]:
        controller, say = self._controller, self._controller.workspace.say
        if self.card.check:
            # The check above takes these rolls, so they are not asked for twice.
            part = replace(part, targets=tuple(map(_without_waiting_rolls, part.targets)))
        brief = len(part.targets) > 1 or len(self.card.parts) > 1
        first_rolls = dict.fromkeys(say(target.rolls[0].label) for target in part.targets if target.rolls)
        headings = (
            []
            if part.ability.name == self.card.question.ability.name
            else [ability_name(part.ability, controller.rules)]
        )
        if brief and len(first_rolls) == 1:
            headings += first_rolls
        if part is not self.card.parts[0]:
            yield _Line(f"{part.key} rule", None, lambda: row(separator()))
        if heading := " · ".join(headings):
            yield _Line(f"{part.key} heading", heading, lambda: row(label(heading, "secondary", wrap=True)))
        if part.is_blocked:
            return
        for choice in part.choices:
            yield _Line(f"{part.key} choice {choice.key}", choice, partial(self._choice_chips, choice))
        amounts = [self._amount_line(part, amount) for amount in part.amounts]
        targets = [self._target_line(part, number, brief) for number in range(len(part.targets))]
        # A crowd's one damage roll comes first, where it cannot be scrolled out of sight.
        yield from amounts + targets if len(targets) > 1 else targets + amounts
        for number, reminder in enumerate(map(say, part.reminders)):
            yield _Line(f"{part.key} reminder {number}", reminder, partial(_reminder_line, reminder))

    def _amount_line(self, part: CardPart, amount: CardAmount) -> _Line:
        shape = AmountLineShape.of(self._controller, amount)
        return _Line(
            f"{part.key} amount {amount.key}",
            amount,
            partial(AmountLine, self._controller, shape),
            # The list of damage types is the rule set's.
            (shape, self._controller.rules),
            lambda line: line.follow(self._id, amount),
        )

    def _target_line(self, part: CardPart, number: int, brief: bool) -> _Line:
        target = part.targets[number]
        shape = TargetLineShape.of(part, target, brief)
        return _Line(
            f"{part.key} target {number}",
            (target, self._controller.map.tokens[target.token].label),
            partial(TargetLine, self._controller, shape),
            shape,
            lambda line: line.follow(self._id, part, target),
        )

    def _undecided_attack(self) -> CardRoll | None:
        """Returns the attack roll that is in, if it is the first that waits and its defence is not known."""
        roll = next((roll for roll in _rolls(self.card) if roll.waiting), None)
        return roll if roll and roll.purpose == "attack" and needs_verdict(roll) else None

    def _step_line(self) -> QBoxLayout:
        """Returns the likely next step, which is always in the same place and is what Enter does."""
        controller, card = self._controller, self.card
        if roll := self._undecided_attack():
            hit = controller.submitter(AnswerUse(question=self._id, roll=roll.key, verdict=True))
            tooltip = _("The total that was called out. Press Enter.")
            damage = entry(
                controller, _DAMAGE_OF_A_HIT, _("Or type the damage"), tooltip, partial(self._hit_for, roll)
            )
            return row(step_button(_("It hits"), hit), damage, spacing=4)
        if not card.waiting:
            text = _("Done") if card.is_empty else _("Apply")
            return row(step_button(text, lambda: controller.submit(ApplyUse(question=self._id))))
        if reactions_to(controller.referee, card.question):
            return row(label(_("Settle the reaction first."), "secondary", wrap=True))
        if not card.can_roll:
            return row(
                label(_("Type the figure that is called out, and press Enter."), "secondary", wrap=True)
            )
        hint = label(_("Or type the total that was rolled."), "secondary", wrap=True)
        text = _("To give the dice themselves, type them like this: {example}")
        hint.setToolTip(text.format(example="d14" if _has_one_die(card) else "3 5"))
        line = row(step_button(_("Roll"), lambda: controller.submit(RollUse(question=self._id))), hint)
        line.setStretch(1, 1)
        return line

    def _hit_for(self, roll: CardRoll, text: str) -> None:
        """Takes the damage that is typed as the word that the attack has hit."""
        answer = typed_roll(text)
        self._controller.submit(AnswerUse(question=self._id, roll=roll.key, verdict=True))
        card = current_card(self._controller, self._id)
        parts = card.parts if card else ()
        own = (part for part in parts for target in part.targets if roll.key in (r.key for r in target.rolls))
        if amount := next((each for part in own for each in part.amounts if each.purpose == "damage"), None):
            give_amount(self._controller, self._id, amount.key, answer)

    def _offer_buttons(self) -> QBoxLayout:
        buttons = [made for offer in self.card.offers for made in self._buttons_of(offer)]
        notes = dict.fromkeys(
            self._controller.workspace.say(each.note) for each in self.card.offers if each.note
        )
        return column(
            flow(buttons, CONTENT_WIDTH), *(label(note, "warning", wrap=True) for note in notes), spacing=2
        )

    def _buttons_of(self, offer: Offer) -> Iterator[QPushButton]:
        """Yields a reaction's button and, if a higher slot would do more, one for each such slot."""
        controller, token = self._controller, self._controller.map.tokens[offer.token]
        text = describe_ability(offer.ability, controller.rules, token)
        react = partial(React, question=self._id, offer=offer.key)
        made = button(
            _("{name}: {what}").format(name=token.label, what=text.name),
            controller.submitter(react(level=next(iter(offer.levels), None))),
            "offer",
            small=True,
        )
        made.setIcon(theme.icon("mdi6.flash", "accent_text"))
        made.setIconSize(QSize(13, 13))
        note = controller.workspace.say(offer.note) if offer.note else ""
        yield configured(made, toolTip=tip(f"{text.text}\n{note}".strip()), maximumWidth=CONTENT_WIDTH)
        for level in offer.levels[1:] if gains_from_a_higher_slot(offer.ability) else ():
            higher = button(str(level), controller.submitter(react(level=level)), "offer", small=True)
            name = _("{ability}, level {level}").format(ability=text.name, level=level)
            yield configured(higher, toolTip=tip(name), accessibleName=name)

    def _choice_chips(self, choice: CardChoice) -> QBoxLayout:
        controller, chips = self._controller, []
        user = controller.map.tokens[self.card.question.user]
        for number, option in enumerate(choice.options):
            pick = PickChoice(question=self._id, key=choice.key, index=number)
            chip = button(choice_name(option, controller.rules, user), controller.submitter(pick), "chip")
            chip.setCheckable(True)
            chip.setChecked(number == choice.picked)
            chip.setEnabled(number != choice.picked)
            chips.append(configured(chip, maximumWidth=CONTENT_WIDTH))
        return flow(chips, CONTENT_WIDTH)

    def _next_field_name(self) -> str | None:
        """Names the field for the next number that the table calls out.

        That is whatever waits; else a save of the party's that the board made; else the damage.
        """
        card, tokens = self.card, self._controller.map.tokens
        if card.check:
            return "total"
        if self._undecided_attack():
            return _DAMAGE_OF_A_HIT
        rolls, amounts = (
            _rolls(card),
            [amount for part in card.parts if not part.is_blocked for amount in part.amounts],
        )
        keys = [roll.key for roll in rolls if roll.waiting and not needs_verdict(roll)]
        keys += [amount.key for amount in amounts if amount.waiting]
        keys += [
            roll.key
            for roll in rolls
            if roll.purpose != "attack" and tokens[roll.token].side == "party" and not roll.by_hand
        ]
        keys += [amount.key for amount in amounts if not amount.by_hand]
        keys += [each.key for each in amounts] + [each.key for each in rolls]
        return field_name(keys[0]) if keys else None

    def _fields(self) -> list[QLineEdit]:
        return [field for _line, widget in self._lines.values() for field in widget.findChildren(QLineEdit)]

    def next_field(self) -> QLineEdit | None:
        name = self._next_field_name()
        return next((field for field in self._fields() if field.objectName() == name), None)

    def _mark_next_field(self) -> None:
        following = self.next_field()
        for field in self._fields():
            if bool(field.property("next")) != (field is following):
                field.setProperty("next", field is following)
                field.style().polish(field)


def _reminder_line(text: str) -> QBoxLayout:
    icon = label()
    icon.setPixmap(theme.icon(REMINDER_ICON, "secondary").pixmap(14, 14))
    line = row(icon, label(text, "reminder", wrap=True), spacing=4)
    line.setStretch(1, 1)
    return line


def use_content(controller: PlayController, question: UseQuestion) -> CardContent:
    view = UseView(controller, question)
    return controller.workspace.say(view.card.title), column(view)
