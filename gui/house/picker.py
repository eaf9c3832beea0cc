"""The rows of a dialog in which a map's rule set is picked, with the options that only that set reads."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QSpinBox, QWidget

from masume.core.errors import Refusal
from masume.core.formats.house_file import kept_in
from masume.core.i18n import _
from masume.core.model.map import DIAGONALS, Map, Options
from masume.core.model.names import name_of
from masume.core.rules.house.reader import name_for
from masume.core.rules.ruleset import RULESETS, RuleSet, load_ruleset
from masume.core.spelling import shortened
from masume.gui.house.folder import rules_folder
from masume.gui.widgets import choice, choose, configured, label

_MOST_PROBLEMS = 2


class RulesPicker(QObject):
    changed = Signal()

    def __init__(self, parent: QWidget, map_: Map) -> None:
        """It starts at the rule set of `map_`."""
        super().__init__(parent)
        options = map_.options
        self._sets: list[tuple[str, str]] = []
        self._form: QFormLayout | None = None
        self.box = configured(QComboBox(maxVisibleItems=20), accessibleName=_("Rule set"))
        self.problems = label(role="warning", wrap=True)
        self.diagonal = choice([(None, ""), *((each, name_of("diagonal", each)) for each in DIAGONALS)])
        self._diagonals = {map_.rules: options.diagonal}
        """The map's own stays with its rule set."""
        self.penalty = choice([("minus-2", "−2"), ("disadvantage", _("Disadvantage"))], options.penalty)
        self.great_success = QSpinBox(minimum=2, maximum=13, value=options.great_success)
        self.great_failure = QSpinBox(minimum=1, maximum=12, value=options.great_failure)
        self._options: dict[str, tuple[str, QWidget]] = {
            "penalty": (_("A penalty is"), self.penalty),
            "great_success": (_("Great success from"), self.great_success),
            "great_failure": (_("Great failure up to"), self.great_failure),
        }
        for name in RULESETS:
            self._offer(name, "")
        kept, self._refusals = kept_in(rules_folder())
        for path, text in kept.items():
            self._offer(name_for(text), text, path.name)
        self.pick(map_.rules, map_.house_rules)
        self.box.currentIndexChanged.connect(self._follow)
        self._follow()

    def _offer(self, name: str, house_rules: str, file: str = "") -> None:
        if (name, house_rules) not in self._sets:
            rules = load_ruleset(name, house_rules)
            self._sets.append((name, house_rules))
            text = shortened(rules.word(rules.label), 40)
            if self.box.findText(text) >= 0:
                text = f"{text} ({file or _('for this map')})"
            self.box.addItem(text)

    def pick(self, name: str, house_rules: str) -> None:
        self._offer(name, house_rules)
        self.box.setCurrentIndex(self._sets.index((name, house_rules)))

    @property
    def chosen(self) -> tuple[str, str]:
        """As a map's `rules` and `house_rules`."""
        return self._sets[self.box.currentIndex()]

    @property
    def rules(self) -> RuleSet:
        return load_ruleset(*self.chosen)

    def add_options_to(self, form: QFormLayout, row: int) -> None:
        self._form = form
        for text, field in reversed(self._options.values()):
            form.insertRow(row, text, field)
        form.insertRow(row, _("A diagonal step is"), self.diagonal)
        form.insertRow(row, self.problems)
        self._follow()

    def _follow(self) -> None:
        usual = _("As the rule set says: {rule}").format(rule=name_of("diagonal", self.rules.diagonal))
        self.diagonal.setItemText(0, usual)
        choose(self.diagonal, self._diagonals.get(self.chosen[0]))
        for name, (_text, field) in self._options.items():
            if self._form:
                self._form.setRowVisible(field, name in self.rules.options)
        lines = [*self.rules.problems[:_MOST_PROBLEMS], *self._refusals[:_MOST_PROBLEMS]]
        self.problems.setText("\n".join(lines))
        if self._form:
            self._form.setRowVisible(self.problems, bool(lines))
        self.changed.emit()

    def applied_to(self, options: Options) -> Options:
        """The options of other sets stay as they were."""
        values: dict[str, Any] = {
            "penalty": self.penalty.currentData(),
            "great_success": self.great_success.value(),
            "great_failure": self.great_failure.value(),
        }
        if "great_success" in self.rules.options and values["great_failure"] >= values["great_success"]:
            raise Refusal(_("A great success must take more than a great failure."))
        chosen = {name: values[name] for name in self.rules.options}
        return replace(options, diagonal=self.diagonal.currentData(), **chosen)
