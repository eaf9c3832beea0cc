"""The question that an area asks: what it does, and how each creature's save went."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QBoxLayout, QCheckBox, QLineEdit

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.fight import Caught, Question
from masume.core.model.map import Cover
from masume.core.model.names import name_of
from masume.core.model.sheet import Condition, Damage
from masume.core.rules.play import areas, damage
from masume.core.rules.play.state import Play
from masume.core.rules.play.throws import Answer
from masume.gui.play.answers import entry, faces_entry, total_entry, typed_roll
from masume.gui.play.area_menu import edit_area
from masume.gui.play.condition_dialog import (
    ConditionDialog,
    ability_choice,
    checked_dice,
    damage_type_choice,
    dc_box,
)
from masume.gui.play.question_cards import Content
from masume.gui.play.table import Table
from masume.gui.widgets import ElidedLabel, button, column, configured, icon_button, label, row, rule, tip


def _change(table: Table, question: Question, **fields: Any) -> None:
    def act(play: Play) -> None:
        if current := play.map.questions.get(question.id):
            play.put(replace(current, **fields))

    table.act(_("Describe the area"), act, merge=f"area {question.id}")


def _effect(table: Table, question: Question) -> QBoxLayout:
    rules, change = table.workspace.referee.rules, partial(_change, table, question)
    part = question.damage[0] if question.damage else Damage()
    ability, dc = ability_choice(rules, question.ability, _("No save")), dc_box(question.dc)
    dice = configured(QLineEdit(part.dice, placeholderText=_("Damage, such as 8d6")), objectName="dice")
    kind, half = damage_type_choice(rules, part.type), QCheckBox(_("Half on a save"))
    half.setChecked(question.half)
    dc.setKeyboardTracking(False)
    dc.setObjectName("dc")

    def take_damage() -> None:
        try:
            typed = Damage(checked_dice(rules, dice.text()), kind.currentData())
        except Refusal as refusal:
            table.workspace.notify(str(refusal))
            return
        if typed != part:
            change(damage=(typed,), amounts=question.amounts if typed.dice == part.dice else ())

    def take_condition(condition: Condition) -> None:
        change(condition=condition)

    ability.activated.connect(lambda: change(ability=ability.currentData()))
    dc.valueChanged.connect(lambda value: change(dc=value or None))
    dice.editingFinished.connect(take_damage)
    kind.activated.connect(take_damage)
    half.clicked.connect(lambda checked: change(half=checked))
    caster = table.map.tokens.get(question.other or "")
    text = rules.term(question.condition.name) if question.condition else _("Condition…")
    extras = row(
        half,
        None,
        button(
            text, lambda: ConditionDialog(table, caster, question.condition, take_condition).show(), "chip"
        ),
    )
    if question.condition:
        extras.addWidget(icon_button("mdi6.close", _("No condition"), lambda: change(condition=None)))
    return column(row(ability, dc, spacing=4), row(dice, kind, spacing=4), extras, spacing=4)


def _creature(table: Table, question: Question, caught: Caught, cover: Cover) -> QBoxLayout:
    token, step = table.map.tokens[caught.token], _("Save")

    def give(answer: Answer) -> None:
        table.act(step, lambda play: areas.save_against(play, question.id, token.id, answer, cover))

    included, name = configured(QCheckBox(), accessibleName=token.label), ElidedLabel()
    included.setChecked(not caught.spared)
    included.setToolTip(tip(_("Untick to spare it.")))
    included.clicked.connect(
        lambda on: table.act(step, lambda play: areas.spare(play, question.id, token.id, not on))
    )
    name.setText(token.label)
    words = column(name, spacing=0)
    notes = [name_of("cover", cover)] * (cover != "none")
    if question.amounts and not caught.spared and areas.is_decided(question, caught):
        amount = damage.due(table.workspace.referee, question, token, bool(caught.saved))[0]
        notes.append(_("takes {amount}").format(amount=amount if question.half or not caught.saved else 0))
    if notes:
        words.addWidget(configured(label(" · ".join(notes), "secondary"), styleSheet="font-size: 11px"))
    line = row(included, words, spacing=3)
    line.setStretch(1, 1)
    if question.ability and not caught.spared:
        advice = _("The total of its save, or d14 for a die that was thrown. Press Enter.")
        total = entry(
            table,
            f"save {token.id}",
            "" if caught.total is None else str(caught.total),
            advice,
            lambda text: give(typed_roll(text)),
        )
        total.setFixedWidth(40)
        line.addWidget(total)
        for icon, text, saved in (("mdi6.check", _("Success"), True), ("mdi6.close", _("Failure"), False)):
            verdict = icon_button(icon, text, partial(give, Answer(verdict=saved)))
            verdict.setCheckable(True)
            verdict.setChecked(caught.saved is saved)
            line.addWidget(verdict)
    return line


def area_content(table: Table, question: Question) -> Content:
    referee, area = table.workspace.referee, table.map.areas[question.area or ""]
    covers, title = (
        areas.covers(referee, question),
        area.name or f"{name_of('shape', area.shape)} {referee.rules.length(area.size)}",
    )

    def give(answer: Answer) -> None:
        table.act(_("Damage roll"), lambda play: damage.give_amount(play, question.id, answer))

    creatures = [_creature(table, question, each, covers.get(each.token, "none")) for each in question.caught]
    total = total_entry(table, give)
    total.setPlaceholderText(
        _("Damage {amount}").format(amount=question.amounts[0]) if question.amounts else _("Total damage")
    )
    amounts = row(total, *([faces_entry(table, give)] if damage.can_roll(question) else []), spacing=4)
    ready = any(areas.is_decided(question, each) and not each.spared for each in question.caught)
    roll = button(
        _("Roll"),
        lambda: table.act(_("Roll saves"), lambda p: areas.roll_all(p, question.id)),
        "" if ready else "primary",
        True,
    )
    apply = button(
        _("Apply to all"),
        lambda: table.act(title, lambda p: areas.apply_area(p, question.id)),
        "primary" if ready else "",
        True,
    )
    stay = button(_("Stays…"), lambda: edit_area(table, table.map.areas[area.id], question.other), small=True)
    nobody = [] if creatures else [label(_("Nobody is caught."), "secondary")]
    return title, column(
        _effect(table, question),
        amounts,
        row(roll, apply, stay, spacing=4),
        rule(),
        *creatures,
        *nobody,
        spacing=4,
    )
