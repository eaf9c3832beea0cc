"""The card of one use of an ability: its rolls, verdicts and reactions, and the button that applies it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QBoxLayout, QLineEdit, QPushButton, QWidget

from masume.core.game.use_actions import AnswerUse, ApplyUse, PickChoice, React, RollUse
from masume.core.i18n import _
from masume.core.model.questions import UseQuestion
from masume.core.play.action_option import ForQuestion
from masume.core.play.options import options_in
from masume.core.play.upcasting import gains_from_a_higher_slot
from masume.core.play.use_card import CardChoice, CardPart, CardRoll, CardTarget, UseCard, use_card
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
    TargetLine,
    amount_line,
    current_card,
    field_name,
    give_amount,
    needs_verdict,
)
from masume.gui.widgets import button, column, configured, flow, label, row, separator, show_new_children, tip

_DAMAGE_OF_A_HIT = "damage of a hit"


class _Line(NamedTuple):
    key: str
    shows: object
    """The line is built again only when this changes."""
    build: Callable[[], QBoxLayout]


def _rolls(card: UseCard) -> list[CardRoll]:
    targets = (
        target for part in card.parts if not part.is_blocked for target in part.targets if not target.dropped
    )
    return [roll for target in targets for roll in target.rolls]


def _without_waiting_rolls(target: CardTarget) -> CardTarget:
    return replace(target, rolls=tuple(roll for roll in target.rolls if not roll.waiting))


class UseView(QWidget):
    """The card outlives changes to its use, and builds again only the lines that have changed."""

    def __init__(self, controller: PlayController, question: UseQuestion) -> None:
        super().__init__()
        self._controller, self._id = controller, question.id
        self._lines: dict[str, tuple[object, QWidget]] = {}
        self._column = column(spacing=4)
        self.setLayout(self._column)
        self.follow(question)

    def follow(self, question: UseQuestion) -> None:
        """Shows the use as it now is."""
        self.card = use_card(self._controller.referee, question)
        before, self._lines = self._lines, {}
        for number, line in enumerate(self._wanted_lines()):
            if line.key in before and before[line.key][0] == line.shows:
                widget = before.pop(line.key)[1]
            else:
                widget = QWidget()
                widget.setLayout(line.build())
            self._lines[line.key] = line.shows, widget
            if self._column.indexOf(widget) != number:
                self._column.insertWidget(number, widget)
        for _shows, widget in before.values():
            self._column.removeWidget(widget)
            widget.hide()
            widget.deleteLater()
        if self.isVisible():
            show_new_children(self)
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
            yield _Line(
                "step", (card.waiting, card.can_roll, card.is_empty, undecided, is_held), self._step_line
            )
        if card.offers:
            yield _Line("offers", card.offers, self._offer_buttons)
        if card.warnings:
            text = "\n".join(map(controller.workspace.say, card.warnings))
            yield _Line("warnings", text, lambda: row(label(text, "warning", wrap=True)))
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
        amounts = [
            _Line(f"{part.key} amount {each.key}", each, partial(amount_line, controller, self._id, each))
            for each in part.amounts
        ]
        targets = [
            _Line(
                f"{part.key} target {number}",
                (target, brief, bool(part.amounts), controller.map.tokens[target.token].label),
                partial(TargetLine(controller, self._id, part, target).layout, brief),
            )
            for number, target in enumerate(part.targets)
        ]
        # A crowd's one damage roll comes first, where it cannot be scrolled out of sight.
        yield from amounts + targets if len(targets) > 1 else targets + amounts
        for number, reminder in enumerate(map(say, part.reminders)):
            yield _Line(f"{part.key} reminder {number}", reminder, partial(_reminder_line, reminder))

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
            apply = controller.submitter(ApplyUse(question=self._id))
            return row(step_button(_("Done") if card.is_empty else _("Apply"), apply))
        if reactions_to(controller.referee, card.question):
            return row(label(_("Settle the reaction first."), "secondary", wrap=True))
        if not card.can_roll:
            return row(
                label(_("Type the figure that is called out, and press Enter."), "secondary", wrap=True)
            )
        is_one_die = any(roll.waiting and len(roll.dice) == 1 for roll in _rolls(card))
        text = _("Or type a total, or dice as {example}.").format(example="d14" if is_one_die else "3 5")
        hint = label(text, "secondary", wrap=True)
        line = row(step_button(_("Roll"), controller.submitter(RollUse(question=self._id))), hint)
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
        return [field for _shows, widget in self._lines.values() for field in widget.findChildren(QLineEdit)]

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
