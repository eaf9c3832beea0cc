"""The creatures that an area caught, and how each one's save went."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QCheckBox, QWidget

from masume.core.i18n import _
from masume.core.model.fight import Caught, Question
from masume.core.model.map import Cover
from masume.core.model.names import name_of
from masume.core.rules.play import areas
from masume.core.rules.play.throws import Answer
from masume.gui.play.answers import entry, typed_roll
from masume.gui.play.table import Table
from masume.gui.widgets import ElidedLabel, column, configured, icon_button, label, row, tip


class CaughtRows(QWidget):
    """Making and showing widgets is slow, so the rows are kept for as long as the question `fits`."""

    def __init__(self, table: Table, question: Question) -> None:
        super().__init__()
        self._table, self._shape = table, _shape_of(table, question)
        self._rows = [_Row(table, question, each.token) for each in question.caught]
        nobody = [] if self._rows else [label(_("Nobody is caught."), "secondary")]
        self.setStyleSheet('QLabel[role="secondary"] { font-size: 11px }' * bool(self._rows))
        self.setLayout(column(*(each.layout for each in self._rows), *nobody, spacing=4))

    def fits(self, question: Question) -> bool:
        return self._shape == _shape_of(self._table, question)

    def follow(self, question: Question) -> None:
        covers = areas.covers(self._table.workspace.referee, question)
        # Each widget that comes into sight would have the whole card laid out again.
        layouts = [layout for widget in _and_parents(self) if (layout := widget.layout())]
        for layout in layouts:
            layout.setEnabled(False)
        try:
            for line, caught in zip(self._rows, question.caught, strict=True):
                line.follow(question, caught, covers.get(caught.token, "none"))
        finally:
            for layout in layouts:
                layout.setEnabled(True)
                layout.invalidate()


def _and_parents(widget: QWidget | None) -> Iterator[QWidget]:
    while widget and not widget.isWindow():
        yield widget
        widget = widget.parentWidget()


def _shape_of(table: Table, question: Question) -> object:
    return table.workspace.referee.rules.areas, bool(question.ability), [c.token for c in question.caught]


class _Row:
    def __init__(self, table: Table, question: Question, name: str) -> None:
        self._table, step = table, _("Save")
        self._caught: Caught | None = None
        self._cover: Cover = "none"

        def give(answer: Answer) -> None:
            table.act(step, lambda play: areas.save_against(play, question.id, name, answer, self._cover))

        self._included = configured(QCheckBox(), toolTip=tip(_("Untick to spare it.")))
        self._included.clicked.connect(
            lambda on: table.act(step, lambda play: areas.spare(play, question.id, name, not on))
        )
        self._name, self._notes = ElidedLabel(), label(role="secondary", wrap=True)
        self.layout = row(self._included, column(self._name, self._notes, spacing=0), spacing=3)
        self.layout.setStretch(1, 1)
        self._total, self._verdicts = None, {}
        if question.ability:
            advice = _("The total of the roll, or d14 for a die that was thrown. Press Enter.")
            self._total = entry(table, f"save {name}", "", advice, lambda text: give(typed_roll(text)))
            self._total.setFixedWidth(40)
            self.layout.addWidget(self._total)
            attacked = (("mdi6.sword", _("Hit"), False), ("mdi6.shield-outline", _("Miss"), True))
            saving = (("mdi6.check", _("Success"), True), ("mdi6.close", _("Failure"), False))
            for icon, text, saved in saving if table.workspace.referee.rules.areas == "save" else attacked:
                verdict = self._verdicts[saved] = icon_button(
                    icon, text, partial(give, Answer(verdict=saved))
                )
                verdict.setCheckable(True)
                self.layout.addWidget(verdict)

    def follow(self, question: Question, caught: Caught, cover: Cover) -> None:
        earlier, self._caught, self._cover = self._caught, caught, cover
        name = self._table.map.tokens[caught.token].label
        self._included.setAccessibleName(name)
        self._included.setChecked(not caught.spared)
        self._name.setText(name)
        notes = [name_of("cover", cover)] * (cover != "none")
        if question.amounts and not caught.spared and areas.is_decided(question, caught):
            amount = areas.due_from_area(self._table.workspace.referee, question, caught)[0]
            notes.append(_("takes {amount}").format(amount=amount))
        self._notes.setText(" · ".join(notes))
        self._notes.setVisible(bool(notes))
        for saved, verdict in self._verdicts.items():
            verdict.setChecked(caught.saved is saved)
        if self._total and caught != earlier:
            self._total.clear()
            self._total.setPlaceholderText(shown := "" if caught.total is None else str(caught.total))
            self._total.setAccessibleName(shown)
            for control in (self._total, *self._verdicts.values()):
                control.setVisible(not caught.spared)
