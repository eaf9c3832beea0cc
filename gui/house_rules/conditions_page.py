"""Defines the editor's page of conditions."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QLayout, QLineEdit, QListWidgetItem, QWidget

from masume.core.i18n import _
from masume.core.model.effects import Effect
from masume.core.rules.house import writer
from masume.core.rules.house.conditions import MAX_EFFECTS, leading_to
from masume.core.rules.house.vocabulary import Vocabulary
from masume.core.rules.ruleset import RuleSet
from masume.gui import theme
from masume.gui.house_rules import fields
from masume.gui.house_rules.draft import HouseRulesDraft
from masume.gui.house_rules.effect_row import EffectRow
from masume.gui.house_rules.fields import scrolling
from masume.gui.widgets import button, column, configured, form, label, list_widget, row

_NAME = Qt.ItemDataRole.UserRole


class ConditionsPage(QWidget):
    """This page lists the conditions, beside the form of the chosen one."""

    def __init__(self, draft: HouseRulesDraft) -> None:
        super().__init__()
        self._draft, self._stale = draft, True
        self.chosen = next((name for name in draft.rules.conditions if name not in draft.base.conditions), "")
        self.form: ConditionForm | None = None
        self.list = configured(list_widget(), accessibleName=_("Conditions"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.new_name = QLineEdit(placeholderText=_("A new condition's name"), maxLength=60)
        self._add = button(_("Add"), self._add_condition, small=True)
        self._remove = button(_("Remove"), self._remove_condition, small=True)
        self._restore = button(_("Restore"), self._restore_condition, small=True)
        self._area = scrolling(QWidget())
        side = QWidget()
        side.setFixedWidth(250)
        side.setLayout(column(row(self.new_name, self._add), self.list, row(self._remove, self._restore)))
        self.setLayout(row(side, self._area, margin=6))
        self.new_name.returnPressed.connect(self._add_condition)
        self.list.currentItemChanged.connect(self._choose)
        draft.changed.connect(self._fill_list)
        draft.replaced.connect(self._fill_form)
        self._fill_form()
        self._fill_list()

    @property
    def has_unfinished_edit(self) -> bool:
        """Says whether the page holds a typed name or a half-made effect, which the draft lacks."""
        return bool(self.new_name.text().strip() or (self.form and self.form.problem))

    def _caption(self, name: str, rules: RuleSet, base: RuleSet) -> tuple[str, str]:
        """Returns a condition's text in the list, and the colour of that text."""
        if name not in rules.conditions:
            return _("{name} (removed)").format(name=base.term(name)), "disabled"
        if name not in base.conditions:
            return _("{name} (new)").format(name=rules.term(name)), "accent_text"
        if rules.conditions[name] != base.conditions[name]:
            return _("{name} (changed)").format(name=rules.term(name)), "accent_text"
        return rules.term(name), "text"

    def _fill_list(self) -> None:
        rules, base, editable = self._draft.rules, self._draft.base, self._draft.editable
        own = [name for name in rules.conditions if name not in base.conditions]
        place = self.list.verticalScrollBar().value()
        self.list.blockSignals(True)
        self.list.clear()
        for name in (*own, *base.conditions):
            text, tone = self._caption(name, rules, base)
            icon = (rules.conditions.get(name) or base.conditions[name]).icon
            item = QListWidgetItem(theme.icon(icon, tone), text, self.list)
            item.setData(_NAME, name)
            item.setForeground(theme.colour(tone))
            if name == self.chosen:
                self.list.setCurrentItem(item)
        self.list.blockSignals(False)
        self.list.doItemsLayout()
        self.list.verticalScrollBar().setValue(place)
        self.list.scrollTo(self.list.currentIndex())
        self.new_name.setEnabled(editable)
        self._add.setEnabled(editable)
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        now, usual = (each.conditions.get(self.chosen) for each in (self._draft.rules, self._draft.base))
        self._remove.setEnabled(self._draft.editable and now is not None)
        self._restore.setEnabled(self._draft.editable and usual is not None and now != usual)

    def _choose(self, item: QListWidgetItem | None) -> None:
        if item:
            self.chosen = item.data(_NAME)
            self._fill_form()
            self._enable_buttons()

    def showEvent(self, event: object) -> None:
        if self._stale:
            self._fill_form()

    def _fill_form(self) -> None:
        """Builds the form, but not out of sight, where each key typed on the TOML tab would do so again."""
        draft, self.form, self._stale = self._draft, None, not self.isVisible()
        if self.chosen not in (*draft.rules.conditions, *draft.base.conditions):
            self.chosen = next(iter(draft.base.conditions))
        if self._stale:
            return
        page: QWidget = label(_("This condition is removed. Restore brings it back."), "secondary")
        page.setProperty("alignment", Qt.AlignmentFlag.AlignCenter)
        if self.chosen in draft.rules.conditions:
            page = self.form = ConditionForm(draft, self.chosen)
            page.setEnabled(draft.editable)
            self.form.added.connect(lambda: QTimer.singleShot(30, self, self._scroll_down))
        # The old form may be in the middle of one of its own signals.
        self._area.takeWidget().deleteLater()
        self._area.setWidget(page)

    def _scroll_down(self) -> None:
        self._area.verticalScrollBar().setValue(self._area.verticalScrollBar().maximum())

    def _add_condition(self) -> None:
        def add(text: str) -> str:
            text, self.chosen = writer.add_condition(text, self.new_name.text().strip() or _("New condition"))
            return text

        self._draft.edit(add, refill=True)
        self.new_name.clear()

    def _remove_condition(self) -> None:
        self._draft.edit(partial(writer.remove_condition, name=self.chosen), refill=True)

    def _restore_condition(self) -> None:
        self._draft.edit(partial(writer.restore_condition, name=self.chosen), refill=True)


class ConditionForm(QWidget):
    """This form edits one condition.

    It is made for one showing: it writes to the draft, and never rereads it.
    """

    added = Signal()
    """This is emitted when a new effect's row has been put at the bottom."""

    def __init__(self, draft: HouseRulesDraft, name: str) -> None:
        super().__init__()
        self._draft, self._name = draft, name
        rules = draft.rules
        rule = rules.conditions[name]
        self._words = Vocabulary(rules, rule.switches)
        self.rows: list[EffectRow] = []
        self._effects = column(spacing=4)
        self._add = button(_("Add an effect"), self._add_effect, small=True)
        # Masume's own Japanese is in the catalogue, and applies while the English is unchanged.
        translated = rules.word(rule.label) if rules.word(rule.label) != rule.label else ""
        names = form(
            (_("English name"), fields.text_field(_("English name"), rule.label, self._rename)),
            (
                _("Japanese name"),
                fields.text_field(_("Japanese name"), rule.label_ja, self._setter("label_ja"), translated),
            ),
        )
        circular = leading_to(name, rules.conditions)
        others = {
            other: text
            for other, text in (self._words.for_condition("implies") or {}).items()
            if other not in circular
        }
        sourced = QCheckBox(_("It has a source: ask who caused it"))
        sourced.setChecked(rule.sourced)
        sourced.clicked.connect(lambda: self._setter("sourced")(sourced.isChecked()))
        levels = fields.integer_field(_("Levels"), 1, 99, rule.levels, self._set_levels)
        details = form(
            (
                _("Description"),
                fields.text_field(_("Description"), rules.word(rule.text), self._setter("text")),
            ),
            (
                _("Implies"),
                fields.MultiChoiceBox(_("Implies"), others, rule.implies, self._setter("implies")),
            ),
            (_("Usually ends"), self._end()),
            (_("Also ends"), self._several("ends_on", _("Also ends"))),
            (_("Ended by spending"), self._several("shaken_off", _("Ended by spending"))),
            (_("Levels"), row(levels, sourced, None, spacing=16)),
        )
        self.setLayout(
            column(
                row(fields.IconPicker(rule.icon, self._setter("icon")), names, spacing=12),
                details,
                row(label(_("Effects"), "heading"), None, self._add),
                self._effects,
                None,
                margin=8,
                spacing=8,
            )
        )
        self._fill_effects()
        self._show_end()

    @property
    def problem(self) -> str:
        """Returns why an effect that is shown is not in the draft, or empty text."""
        return next(filter(None, (each.problem.text() for each in self.rows)), "")

    def _setter(self, field: str) -> fields.OnChange:
        return lambda value: self._draft.edit(lambda text: writer.set_field(text, self._name, field, value))

    def _rename(self, text: str) -> None:
        usual = self._draft.base.conditions.get(self._name)
        self._setter("label")(text or (usual.label if usual else ""))

    def _set_levels(self, levels: int) -> None:
        self._setter("levels")(levels)
        self._fill_effects()

    def _one(self, field: str, name: str) -> QWidget:
        def take(value: str) -> None:
            self._setter(field)(value)
            self._show_end()

        current = getattr(self._draft.rules.conditions[self._name], field)
        return fields.choice_field(name, self._words.for_condition(field) or {}, current, take)

    def _several(self, field: str, name: str) -> QWidget:
        ticked = getattr(self._draft.rules.conditions[self._name], field)
        return fields.MultiChoiceBox(
            name, self._words.for_condition(field) or {}, ticked, self._setter(field)
        )

    def _end(self) -> QLayout:
        rules = self._draft.rules
        rule = rules.conditions[self._name]
        self._end_parts: dict[str, list[QWidget]] = {
            "rounds": [fields.integer_field(_("Rounds"), 1, 999, rule.rounds, self._setter("rounds"))],
            "save": [self._one("save_ability", _("Saving throw"))] if rules.save_dc is None else [],
        }
        self._end_parts["save"] += [
            label(_("DC"), "secondary"),
            fields.integer_field(
                _("DC"), 0, 99, rule.save_dc, self._setter("save_dc"), str(rules.save_dc or "—")
            ),
        ]
        return row(
            self._one("end", _("Usually ends")), *self._end_parts["rounds"], *self._end_parts["save"], None
        )

    def _show_end(self) -> None:
        for kind, widgets in self._end_parts.items():
            for widget in widgets:
                widget.setVisible(kind == self._draft.rules.conditions[self._name].end)

    def _fill_effects(self) -> None:
        for each in list(self.rows):
            self._drop(each)
        for effect in self._draft.rules.conditions[self._name].effects:
            self._append(effect)

    def _append(self, effect: Effect | None) -> None:
        rules = self._draft.rules
        made = EffectRow(rules, rules.conditions[self._name], effect, self._remove)
        self.rows.append(made)
        made.changed.connect(self._write_effects)
        self._effects.addWidget(made)
        self._add.setEnabled(len(self.rows) < MAX_EFFECTS)

    def _drop(self, effect_row: EffectRow) -> None:
        self.rows.remove(effect_row)
        effect_row.hide()
        effect_row.deleteLater()
        self._add.setEnabled(True)

    def _add_effect(self) -> None:
        self._append(None)
        self._write_effects()
        self.added.emit()

    def _remove(self, effect_row: EffectRow) -> None:
        self._drop(effect_row)
        self._write_effects()

    def _write_effects(self) -> None:
        effects = [each.effect for each in self.rows if each.effect]
        self._draft.edit(partial(writer.set_effects, name=self._name, effects=effects))
