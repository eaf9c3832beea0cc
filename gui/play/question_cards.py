"""The content of each kind of question, but for areas."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QBoxLayout

from masume.core.i18n import _
from masume.core.model.fight import Question
from masume.core.model.sheet import Attack, Damage
from masume.core.rules.attack import HARD_COVER, rule_on
from masume.core.rules.play import attacks, damage, saves
from masume.core.rules.play.state import Play
from masume.core.rules.play.throws import BOARD_ROLLS, Answer
from masume.gui.play.answers import answer_rows, faces_entry, total_entry
from masume.gui.play.condition_dialog import damage_type_choice
from masume.gui.play.table import Table
from masume.gui.play.wording import attack_name, roll_text
from masume.gui.widgets import button, column, label, row

Content = tuple[str, QBoxLayout]
"""A title, and what goes beneath it."""


def _names(table: Table, question: Question) -> dict[str, str]:
    tokens = table.map.tokens
    return {
        "name": tokens[question.token].label if question.token else "",
        "other": tokens[question.other].label if question.other else "",
    }


def _answering(
    table: Table, label_: str, answer: Callable[[Play, str, Answer], None], question: Question
) -> Callable[[Answer], bool]:
    return lambda given: table.act(label_, lambda play: answer(play, question.id, given))


def _lines(*texts: str) -> QBoxLayout:
    return column(*(label(text, "secondary", wrap=True) for text in texts if text), spacing=1)


def _result(table: Table, question: Question) -> str:
    return table.workspace.say(question.result) if question.result else ""


def _awaiting_verdict(
    table: Table,
    question: Question,
    text: str,
    give: Callable[[Answer], bool],
    verdicts: list[tuple[str, Answer]],
) -> QBoxLayout:
    """The roll is in, but the figure that would decide it is not known."""
    calls = (
        button(name, partial(give, answer), "primary" * (not n), True)
        for n, (name, answer) in enumerate(verdicts)
    )
    return column(label(f"{_result(table, question)}\n{text}", wrap=True), row(*calls, spacing=4), spacing=4)


def attack_content(table: Table, question: Question) -> Content:
    tokens, weapon = table.map.tokens, question.attack or Attack()
    target = tokens[question.token or ""]
    test = rule_on(
        table.workspace.referee,
        tokens[question.other or ""],
        replace(target, at=question.at or target.at),
        weapon,
    ).test
    verdicts = [
        (_("Hit"), Answer(verdict=True)),
        (_("Critical"), Answer(verdict=True, critical=True)),
        (_("Miss"), Answer(verdict=False)),
    ]
    give = _answering(table, _("Attack roll"), attacks.answer_attack, question)
    figures = " · ".join(filter(None, [attack_name(weapon), roll_text(test, table.workspace.referee.rules)]))
    lines = _lines(figures, *map(table.workspace.say, test.odds.reasons))
    title = _("{other} attacks {name}").format(**_names(table, question))
    if not question.result:
        return title, column(lines, answer_rows(table, give, verdicts, test.bonus is not None))
    total = total_entry(table, _answering(table, _("Attack roll"), attacks.hit_for, question))
    total.setPlaceholderText(_("Or type the damage"))
    return title, column(
        lines, _awaiting_verdict(table, question, _("Does it hit?"), give, verdicts), total, spacing=4
    )


def miss_content(table: Table, question: Question) -> Content:
    give = _answering(table, _("Overrule a miss"), attacks.answer_attack, question)
    overrule = button(_("Make it a hit"), lambda: give(Answer(verdict=True)), small=True)
    return _("{other} misses {name}").format(**_names(table, question)), row(
        _lines(_result(table, question)), None, overrule
    )


def opportunity_content(table: Table, question: Question) -> Content:
    text = _("Opportunity attack")
    take = button(
        _("Attack"),
        lambda: table.act(text, lambda p: attacks.take_opportunity(p, question.id)),
        "primary",
        True,
    )
    return text, column(
        _lines(_("{name} left the reach of {other}").format(**_names(table, question))), row(take, None)
    )


def save_content(table: Table, question: Question) -> Content:
    referee = table.workspace.referee
    test = saves.save_test(referee, table.map.tokens[question.token or ""], question)
    if question.kind == "death-save":
        title = _("{name}: death save")
    elif question.kind == "concentration":
        title = _("{name}: keep concentration")
    else:
        title = _("{name}: save against {condition}") if question.condition else _("{name}: save")
    condition = referee.rules.term(question.condition.name) if question.condition else ""
    figures = " · ".join(
        filter(None, [referee.rules.term(question.ability), roll_text(test, table.workspace.referee.rules)])
    )
    verdicts = [(_("Success"), Answer(verdict=True)), (_("Failure"), Answer(verdict=False))]
    give = _answering(table, _("Save"), saves.answer_save, question)
    if question.result:
        rows = _awaiting_verdict(table, question, _("Is that enough?"), give, verdicts)
    else:
        rows = answer_rows(table, give, verdicts, test.bonus is not None)
    lines = _lines(figures, *map(table.workspace.say, test.odds.reasons))
    return title.format(condition=condition, **_names(table, question)), column(lines, rows)


def damage_content(table: Table, question: Question) -> Content:
    """A total that is typed is applied at once, since the GM has just said it."""
    workspace, names = table.workspace, _names(table, question)
    rules, step = workspace.referee.rules, _("Damage to {name}").format(**names)

    def apply(halved: bool) -> None:
        table.act(step, lambda play: damage.apply_damage(play, question.id, halved))

    give = _answering(table, _("Damage roll"), damage.give_amount, question)
    entries, calls = (
        row(total_entry(table, _answering(table, step, damage.deal, question)), spacing=4),
        row(spacing=4),
    )
    if damage.can_roll(question):
        entries.addWidget(faces_entry(table, give))
    else:
        kinds = damage_type_choice(rules, question.damage[0].type if question.damage else "")
        kinds.activated.connect(
            lambda: table.act(
                step, lambda play: play.put(replace(question, damage=(Damage("", kinds.currentData()),)))
            )
        )
        entries.addWidget(kinds)
    if question.amounts:
        amount, reasons = damage.due(workspace.referee, question, table.map.tokens[question.token or ""])
        lines = _lines(
            _result(table, question), " · ".join(workspace.say(reason).strip() for reason in reasons)
        )
        calls.addWidget(
            button(_("Apply {amount}").format(amount=amount), partial(apply, False), "primary", True), 2
        )
        calls.addWidget(button(_("Half"), partial(apply, True), small=True), 1)
    else:
        dice = " + ".join(
            f"{part.dice} {rules.term(part.type)}".strip() for part in question.damage if part.dice
        )
        lines = _lines(
            _result(table, question),
            dice,
            workspace.say(HARD_COVER(change=question.flat)) if question.flat else "",
        )
        if dice:
            calls.addWidget(button(_("Roll"), lambda: give(BOARD_ROLLS), "primary", True), 2)
    if question.attack:
        miss = _answering(table, _("Overrule a hit"), attacks.answer_attack, question)
        calls.addWidget(button(_("Make it a miss"), lambda: miss(Answer(verdict=False)), small=True), 1)
        title = _("{other} hits {name} critically") if question.critical else _("{other} hits {name}")
    else:
        title = {"fall": _("{name} falls"), "ongoing": _("{name}: {condition}")}.get(
            question.cause, _("Damage to {name}")
        )
    condition = rules.term(question.condition.name) if question.condition else ""
    return title.format(condition=condition, **names), column(lines, calls, entries, spacing=4)
