"""The content of each question's card, but for a use's and an area's."""

import re
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QComboBox, QPushButton

from masume.core.game.action import answer_fields
from masume.core.game.question_actions import (
    AddDice,
    AnswerCheck,
    AnswerSave,
    ApplyDamage,
    BuyDie,
    ChangeDamage,
    DecideCheck,
    Dismiss,
    GiveNumber,
    KeepDie,
    QuestionAction,
    RollAgain,
    RollDamage,
    RollRestOfCheck,
    SetCheckDc,
    SetDamageType,
    TakeOpportunity,
)
from masume.core.i18n import N_, _
from masume.core.model.names import signed
from masume.core.model.questions import (
    CheckQuestion,
    DamageQuestion,
    OpportunityQuestion,
    PromptQuestion,
    Question,
    Roll,
    SaveQuestion,
)
from masume.core.play import checks
from masume.core.play.action_option import ForQuestion
from masume.core.play.attack_ruling import HARD_COVER
from masume.core.play.damage import can_roll
from masume.core.play.damage_ruling import damage_due
from masume.core.play.engine import engine_of
from masume.core.play.opportunity import opportunity_weapons
from masume.core.play.options import options_in
from masume.core.play.rolls import BOARD_ROLLS, RollAnswer, read_roll
from masume.core.play.saves import is_check, save_spec
from masume.core.play.wording import attack_name, condition_name, damage_text, roll_text
from masume.core.rules.dice import parse_faces
from masume.gui.play.answers import (
    TakeRoll,
    answer_rows,
    entry,
    faces_entry,
    shift_is_held,
    step_button,
    total_entry,
    whole_number,
)
from masume.gui.play.chips import ChipButton
from masume.gui.play.condition_dialog import damage_type_choice
from masume.gui.play.controller import PlayController
from masume.gui.play.option_buttons import group_chips, option_chip
from masume.gui.widgets import (
    ElidedLabel,
    button,
    column,
    configured,
    flow,
    icon_button,
    label,
    row,
    tip,
)

CONTENT_WIDTH = 280
_MOST_DICE_SHOWN = 24
CardContent = tuple[str, QBoxLayout]
"""A card has a title, and a layout that goes beneath it."""


def _names(controller: PlayController, question: OpportunityQuestion | DamageQuestion) -> dict[str, str]:
    tokens = controller.map.tokens
    return {
        "name": tokens[question.target].label,
        "other": tokens[question.attacker].label if question.attacker else "",
    }


def _answering(
    controller: PlayController, action_type: Callable[..., QuestionAction], question: Question
) -> TakeRoll:
    """Returns the call that submits a roll for this question, as an action of this type."""
    return lambda answer: controller.submit(action_type(question=question.id, **answer_fields(answer)))


def _lines(*texts: str) -> QBoxLayout:
    return column(*(label(text, "secondary", wrap=True) for text in texts if text), spacing=1)


def _dotted(*texts: str) -> str:
    return " · ".join(text for text in texts if text)


def choice_buttons(controller: PlayController, question: Question, primary: bool) -> QBoxLayout:
    """Returns the rule set's own answers, beneath any that are only ticked. `primary` marks the first."""
    scope = ForQuestion(question)
    options = options_in(controller.referee, scope)
    ticks: list[QPushButton] = []
    answers: list[QPushButton] = []
    for option in options:
        if not option.group:
            role = "primary" if primary and not answers else ""
            made = ChipButton(option_chip(controller, scope, option, role, CONTENT_WIDTH))
            (answers if option.ticked is None else ticks).append(made)
    answers += map(ChipButton, group_chips(controller, scope, options))
    return column(*(flow(each, CONTENT_WIDTH) for each in (ticks, answers) if each))


def _result(controller: PlayController, question: DamageQuestion | SaveQuestion) -> str:
    return controller.workspace.say(question.result) if question.result else ""


def _verdict_rows(
    result: str, text: str, give: TakeRoll, verdicts: list[tuple[str, RollAnswer]]
) -> QBoxLayout:
    """Returns the rows for a roll that is in, where the stat that would decide it is not known."""
    calls = [
        button(name, partial(give, answer), "" if index else "primary", small=True)
        for index, (name, answer) in enumerate(verdicts)
    ]
    return column(label(f"{result}\n{text}", wrap=True), row(*calls, spacing=4), spacing=4)


def opportunity_content(controller: PlayController, question: OpportunityQuestion) -> CardContent:
    """Enter lets the attack pass, so that no reaction is spent by a key that was meant for another card."""

    def take(weapon: int) -> None:
        controller.submit(TakeOpportunity(question=question.id, weapon=weapon, by_hand=shift_is_held()))

    buttons = []
    for index, weapon in enumerate(
        opportunity_weapons(controller.referee, controller.map.tokens[question.attacker])
    ):
        name = attack_name(weapon, controller.rules) if weapon.name else _("Attack")
        made = button(name, partial(take, index), small=True)
        made.setMaximumWidth(CONTENT_WIDTH)
        made.setToolTip(tip(_("Hold Shift to give dice that were really thrown.")))
        buttons.append(made)
    let_pass = controller.submitter(Dismiss(question=question.id))
    buttons.append(button(_("Let it pass"), let_pass, "primary", small=True))
    leaving = controller.rules.opportunity == "leaving-reach"
    why = _("{name} left the reach of {other}") if leaving else _("{name} provokes {other}")
    body = column(_lines(why.format(**_names(controller, question))), flow(buttons, CONTENT_WIDTH))
    return _("Opportunity attack"), body


def _save_title(controller: PlayController, question: SaveQuestion) -> str:
    rules, name = controller.rules, controller.map.tokens[question.token].label
    if question.kind == "death-save":
        return _("{name}: death save").format(name=name)
    if question.kind == "concentration":
        return _("{name}: keep concentration").format(name=name)
    if question.cause in rules.tags:
        return _("{name}: {cause}").format(name=name, cause=rules.term(question.cause))
    if is_check(controller.referee, question):
        return _("{name}: check").format(name=name)
    if question.condition:
        condition = condition_name(question.condition, rules)
        return _("{name}: save against {condition}").format(name=name, condition=condition)
    return _("{name}: save").format(name=name)


def save_content(controller: PlayController, question: SaveQuestion) -> CardContent:
    spec, rules = save_spec(controller.referee, question), controller.rules
    verdicts = [(_("Success"), RollAnswer(verdict=True)), (_("Failure"), RollAnswer(verdict=False))]
    give = _answering(controller, AnswerSave, question)
    if question.result:
        rows = _verdict_rows(_result(controller, question), _("Is that enough?"), give, verdicts)
    else:
        rows = answer_rows(controller, give, verdicts, spec.bonus is not None)
    numbers = _dotted(rules.term(question.ability), roll_text(spec, rules))
    details = _lines(numbers, *map(controller.workspace.say, spec.odds.reasons))
    return _save_title(controller, question), column(details, rows)


def _damage_title(controller: PlayController, question: DamageQuestion) -> str:
    names = _names(controller, question)
    if question.cause == "fall":
        return _("{name} falls").format(**names)
    if question.cause in ("ongoing", "harm") and question.condition:
        return _("{name}: {condition}").format(
            condition=condition_name(question.condition, controller.rules), **names
        )
    return _("Damage to {name}").format(**names)


def _damage_type_box(controller: PlayController, question: DamageQuestion) -> QComboBox:
    box = damage_type_choice(controller.rules, question.damage[0].type if question.damage else "")
    box.activated.connect(
        lambda: controller.submit(SetDamageType(question=question.id, type=box.currentData()))
    )
    return box


def damage_content(controller: PlayController, question: DamageQuestion) -> CardContent:
    """A total that is typed is applied at once, since the GM has just said it."""
    say, rules = controller.workspace.say, controller.rules
    total = total_entry(controller, _answering(controller, ApplyDamage, question))
    entries, calls = row(total, spacing=4), row(spacing=4)
    if can_roll(question):
        entries.addWidget(faces_entry(controller, _answering(controller, RollDamage, question)))
    elif rules.damage_types:
        entries.addWidget(_damage_type_box(controller, question))
    dice = damage_text([part for part in question.damage if part.dice], rules)
    if question.amounts:

        def change(text: str) -> None:
            controller.submit(ChangeDamage(question=question.id, text=text))

        tooltip = _("Adds to the damage or takes from it, as a skill does: +2D6, or -3. Press Enter.")
        entries.addWidget(entry(controller, "extra", "±2D6", tooltip, change))
        amount, reasons = damage_due(controller.referee, question)
        working = _dotted(*(say(reason).strip() for reason in reasons))
        details = _lines(_result(controller, question), "" if working == str(amount) else working)
        apply = controller.submitter(ApplyDamage(question=question.id))
        half = controller.submitter(ApplyDamage(question=question.id, half=True))
        calls.addWidget(step_button(_("Apply {amount}").format(amount=amount), apply), 2)
        calls.addWidget(button(_("Half"), half, small=True), 1)
    else:
        total.setPlaceholderText(_("Total damage"))
        cover = say(HARD_COVER(change=question.flat)) if question.flat else ""
        details = _lines(_result(controller, question), dice, cover)
        if dice:
            calls.addWidget(step_button(_("Roll"), controller.submitter(RollDamage(question=question.id))), 2)
    # The likely next step comes first, where the last card had it. With no dice, that is to type the damage.
    rows = (calls, details, entries) if question.amounts or dice else (entries, details, calls)
    body = column(*rows, choice_buttons(controller, question, primary=False), spacing=4)
    return _damage_title(controller, question), body


def _total_or_faces(text: str, roll: Roll) -> RollAnswer:
    """Takes several numbers as dice, whichever field they were typed in."""
    if not roll.made and re.search(r"\d[\s,，]+\d", text):
        return RollAnswer(faces=tuple(parse_faces(text)))
    return RollAnswer(total=whole_number(text))


def _roll_heading(
    controller: PlayController, question: CheckQuestion, index: int, outcome: str
) -> QBoxLayout:
    roll = question.rolls[index]
    bonus = "+?" if roll.bonus is None else signed(roll.bonus).removeprefix("0")
    dice = f"{roll.dice + roll.bought}D6{bonus}"
    if roll.modifier:
        # It stands apart from the bonus, because a total that is called out holds the one and not the other.
        dice += f" ({signed(roll.modifier)})"
    name = ElidedLabel()
    name.setText(f"{controller.map.tokens[roll.token].label} · {controller.rules.term(roll.ability)} {dice}")
    total = read_roll(controller.referee, roll).total
    shown = configured(
        label("" if total is None else str(total)), styleSheet="font-weight: 600; font-size: 15px"
    )
    heading = row(name, label(outcome, "secondary"), shown)
    heading.setStretch(0, 1)
    if not roll.made:
        heading.addLayout(_dice_count_buttons(controller, question, index))
    return heading


def _roll_rows(controller: PlayController, question: CheckQuestion, index: int, outcome: str) -> QBoxLayout:
    referee, say, roll = controller.referee, controller.workspace.say, question.rolls[index]
    result = read_roll(referee, roll)
    give = _answering(controller, partial(AnswerCheck, roll=index), question)
    controls = row(spacing=4)
    if roll.faces or (roll.made and roll.modifier):
        controls.addWidget(label(say(checks.in_words(result)), "secondary", wrap=True), 1)
    elif roll.made:
        controls.addStretch()
    if result.total is None:
        tooltip = _("The total that was called out. Press Enter.")
        if roll.modifier:
            tooltip = _("The total that was called out. The board adds the {modifier}.")
            tooltip = tooltip.format(modifier=signed(roll.modifier))
        # The stack hands the keyboard to the field named "total", so totals are typed one after another.
        is_next = all(read_roll(referee, each).total is not None for each in question.rolls[:index])
        name = "total" if is_next else f"total {index}"
        field = entry(controller, name, _("Total"), tooltip, lambda text: give(_total_or_faces(text, roll)))
        controls.addWidget(field, 1)
    if not roll.made:
        controls.addWidget(configured(faces_entry(controller, give), objectName=f"faces {index}"), 1)
    if point := _point_button(controller, question, index):
        controls.addWidget(point)
    return column(
        _roll_heading(controller, question, index, outcome),
        _lines(*map(say, roll.reasons)),
        *_kept_dice(controller, question, index),
        controls,
        spacing=2,
    )


def _dice_count_buttons(controller: PlayController, question: CheckQuestion, index: int) -> QBoxLayout:
    buttons = row(spacing=0)
    for icon, count in (("mdi6.minus", -1), ("mdi6.plus", 1)):
        add = AddDice(question=question.id, roll=index, count=count)
        made = icon_button(icon, add.label(controller.map), controller.submitter(add))
        made.setEnabled(question.rolls[index].dice + count > 0)
        made.setFixedSize(24, 20)
        buttons.addWidget(configured(made, styleSheet="padding: 0"))
    return buttons


def _point_button(controller: PlayController, question: CheckQuestion, index: int) -> QPushButton | None:
    roll = question.rolls[index]
    points = checks.spendable(controller.referee, roll.token)
    spend: RollAgain | BuyDie
    if points and roll.made:
        spend, text = RollAgain(question=question.id, roll=index), _("Reroll ({points}: {left} left)")
        tooltip = _("Spend one point to roll again, without any dice that points added.")
    elif checks.may_buy(controller.referee, roll):
        spend, text = BuyDie(question=question.id, roll=index), _("+1D6 ({points}: {left} left)")
        tooltip = _("Spend one point to add a die.")
    else:
        return None
    text = text.format(points=spend.label(controller.map), left=points)
    return configured(button(text, controller.submitter(spend), small=True), toolTip=tip(tooltip))


def _kept_dice(controller: PlayController, question: CheckQuestion, index: int) -> list[QBoxLayout]:
    """Returns the row in which the dice that count are chosen, if only some do."""
    roll = question.rolls[index]
    if not roll.kept:
        return []
    chips = []
    for die, face in enumerate(roll.faces[:_MOST_DICE_SHOWN]):
        chip = button(
            str(face), controller.submitter(KeepDie(question=question.id, roll=index, die=die)), "chip"
        )
        chip.setCheckable(True)
        chip.setChecked(die in roll.kept)
        chip.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, die in roll.kept)
        chips.append(chip)
    return [flow([label(_("Keep"), "secondary"), *chips], CONTENT_WIDTH)]


def _check_heading(controller: PlayController, question: CheckQuestion) -> tuple[str, str]:
    """Returns a check's title, and the line beneath it."""
    rules, tokens = controller.rules, controller.map.tokens
    first, weapon = question.rolls[0], question.attack
    name = tokens[first.token].label
    if question.area and weapon:
        return _("{name} attacks an area").format(name=name), weapon.name
    if question.area:
        return rules.shared(N_("Reactions to an area")), ""
    if weapon and question.token:
        title = _("{other} attacks {name}").format(other=name, name=tokens[question.token].label)
        return title, attack_name(weapon, rules)
    if question.cause == "skill":
        return _("{name}: {what}").format(name=name, what=question.subject), ""
    what = rules.term(first.ability if question.cause == "check" else question.cause)
    other = tokens[question.other].label if question.other else ""
    return _("{name}: {what}").format(name=name, what=what), question.subject or other


def _check_buttons(controller: PlayController, question: CheckQuestion) -> QBoxLayout:
    """Puts the likely next step first, so that rolling and accepting the roll are two clicks on one spot."""

    def set_dc(text: str) -> None:
        controller.submit(SetCheckDc(question=question.id, dc=whole_number(text)))

    buttons, verdict = row(spacing=4), checks.verdict(controller.referee, question)
    if not all(roll.made for roll in question.rolls):
        buttons.addWidget(
            step_button(_("Roll"), controller.submitter(RollRestOfCheck(question=question.id))), 2
        )
    if checks.is_against_each(question):
        words = {True: _("Accept the rolls")} if verdict else {}
    elif question.attack:
        words = {True: _("Hit"), False: _("Miss")}
    else:
        words = {True: _("Success"), False: _("Failure")}
    if verdict is not None:
        accept = controller.submitter(DecideCheck(question=question.id))
        buttons.addWidget(button(words.pop(verdict), accept, "primary", small=True), 2)
    for success, text in words.items():
        overrule = controller.submitter(DecideCheck(question=question.id, verdict=success))
        buttons.addWidget(button(text, overrule, small=True), 1)
    if len(question.rolls) == 1 and not (question.attack or checks.is_against_each(question)):
        hint = _("DC {dc}").format(dc=question.dc) if question.dc else _("DC ?")
        field = entry(controller, "dc", hint, _("The difficulty. Press Enter."), set_dc)
        buttons.addWidget(configured(field, maximumWidth=72))
    return buttons


def check_content(controller: PlayController, question: CheckQuestion) -> CardContent:
    title, about = _check_heading(controller, question)
    referee = controller.referee
    hints = engine_of(referee.rules).hints(referee, question)
    reacting = checks.reactions(referee, question) if checks.is_against_each(question) else []
    outcomes = [{True: _("Is hit"), False: _("Evades"), None: ""}[beaten] for _roll, beaten in reacting]
    outcomes = [""] * (len(question.rolls) - len(outcomes)) + outcomes
    bought = _("Damage +{dice}D6").format(dice=len(question.damage)) if question.damage else ""
    return title, column(
        _check_buttons(controller, question),
        _lines(_dotted("" if question.use else about, bought), *map(controller.workspace.say, hints)),
        *(_roll_rows(controller, question, index, outcome) for index, outcome in enumerate(outcomes)),
        choice_buttons(controller, question, primary=False),
        spacing=5,
    )


def prompt_content(controller: PlayController, question: PromptQuestion) -> CardContent:
    say = controller.workspace.say
    body = column(
        _lines(*map(say, question.notes)),
        choice_buttons(controller, question, primary=question.number is None),
        spacing=4,
    )
    if question.number is not None:
        give = _answering(controller, GiveNumber, question)
        total = configured(total_entry(controller, give), placeholderText=question.number or _("Number"))
        fields = row(total, spacing=4)
        if question.number:
            fields.addWidget(button(_("Roll"), partial(give, BOARD_ROLLS), "primary", small=True))
        body.addLayout(fields)
    return say(question.title), body
