"""Defines the rows of a dialog in which a map's rule set is picked."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QSpinBox, QWidget

from masume.core.formats.native.house_file import kept_in
from masume.core.game.map_actions import check_options
from masume.core.i18n import _
from masume.core.model.map import DIAGONALS, Map, Options
from masume.core.model.names import name_of
from masume.core.rules.loading import load_ruleset, rules_of
from masume.core.rules.rule_presets import PRESET_OPTIONS, RULE_PRESETS, RulePreset, has_presets, preset_of
from masume.core.rules.ruleset import RULESETS, RuleSet
from masume.core.spelling import shortened
from masume.gui.house_rules.kept_rules import rules_folder
from masume.gui.house_rules.preset_question import preset_difference
from masume.gui.widgets import choice, choose, configured, label, tip

_MOST_PROBLEMS = 2


class RulesPicker(QObject):
    """The picker offers the built-in and kept rule sets, with the options that the chosen one reads."""

    changed = Signal()

    def __init__(self, parent: QWidget, map_: Map, new_preset: RulePreset | None = None) -> None:
        """Starts at the rule set of `map_`.

        For a new map the options start from `new_preset`. Without one they are the map's own.
        """
        super().__init__(parent)
        options, self._new_preset = map_.options, new_preset
        self._sets: list[tuple[str, str]] = []
        self._form: QFormLayout | None = None
        self.box = configured(QComboBox(maxVisibleItems=20), accessibleName=_("Rule set"))
        self.problems = label(role="warning", wrap=True)
        self.diagonal = choice([(None, ""), *((each, name_of("diagonal", each)) for each in DIAGONALS)])
        self._diagonals = {rules_of(map_).based_on: options.diagonal}
        """The map's own way of counting diagonals stays with its game, under any house rules."""
        self._game = ""
        self.preset = choice([(each, name_of("preset", each)) for each in RULE_PRESETS])
        self.preset.setPlaceholderText(_("Neither: this map's own mix"))
        self.difference = label(preset_difference(), "secondary", wrap=True)
        self.difference.setParent(parent)
        self.preset.setToolTip(tip(preset_difference()))
        self.hostiles_block = QCheckBox(_("A hostile creature bars its square"))
        self.hostiles_block.setChecked(options.hostiles_block)
        self.hard_cover_damage = QCheckBox(_("Hard cover lessens the damage of a hit"))
        self.hard_cover_damage.setChecked(options.hard_cover_damage)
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
        from masume.core.rules.house.reader import name_for  # The window starts without tomlkit.

        for path, text in kept.items():
            self._offer(name_for(text), text, path.name)
        self.pick(map_.rules, map_.house_rules)
        self.box.currentIndexChanged.connect(self._follow)
        self.preset.activated.connect(lambda index: self._use_preset(RULE_PRESETS[index]))
        self.diagonal.currentIndexChanged.connect(self._show_preset)
        self.hostiles_block.toggled.connect(self._show_preset)
        self.hard_cover_damage.toggled.connect(self._show_preset)
        self._follow()

    def _offer(self, name: str, house_rules: str, file: str = "") -> None:
        if (name, house_rules) not in self._sets:
            rules = load_ruleset(name, house_rules)
            self._sets.append((name, house_rules))
            text = shortened(rules.word(rules.label), 40)
            if self.box.findText(text) >= 0:
                text = f"{text} ({file})" if file else _("{name} (for this map)").format(name=text)
            self.box.addItem(text)

    def pick(self, name: str, house_rules: str) -> None:
        self._offer(name, house_rules)
        self.box.setCurrentIndex(self._sets.index((name, house_rules)))

    @property
    def chosen(self) -> tuple[str, str]:
        """Returns the chosen rule set as a map's `rules` and `house_rules`."""
        return self._sets[self.box.currentIndex()]

    @property
    def rules(self) -> RuleSet:
        return load_ruleset(*self.chosen)

    @property
    def chosen_preset(self) -> RulePreset | None:
        """Returns the preset that the options amount to, if the rule set has presets."""
        return (
            preset_of(self._with_preset_options(Options()), self.rules) if has_presets(self.rules) else None
        )

    def add_options_to(self, form: QFormLayout, row: int, with_difference: bool = True) -> None:
        """Inserts the rows. A narrow form leaves out how the presets differ, for its dialog to place."""
        self._form = form
        for text, field in reversed(self._options.values()):
            form.insertRow(row, text, field)
        if not self._new_preset:
            form.insertRow(row, "", self.hard_cover_damage)
            form.insertRow(row, "", self.hostiles_block)
        form.insertRow(row, _("A diagonal step is"), self.diagonal)
        if with_difference:
            form.insertRow(row, self.difference)
        form.insertRow(row, _("Preset"), self.preset)
        form.insertRow(row, self.problems)
        self._follow()

    def _use_preset(self, preset: RulePreset) -> None:
        diagonal, hostiles_block, hard_cover_damage = PRESET_OPTIONS[preset]
        choose(self.diagonal, diagonal)
        self.hostiles_block.setChecked(hostiles_block)
        self.hard_cover_damage.setChecked(hard_cover_damage)

    def _show_preset(self) -> None:
        preset = self.chosen_preset
        self.preset.setCurrentIndex(RULE_PRESETS.index(preset) if preset else -1)
        self.difference.setVisible(has_presets(self.rules) and preset == "placement")

    def _follow(self) -> None:
        rules = self.rules
        usual = _("As the rule set says: {rule}").format(rule=name_of("diagonal", rules.diagonal))
        self.diagonal.setItemText(0, usual)
        if rules.based_on != self._game:
            self._game = rules.based_on
            self._start_options()
        self._show_preset()
        lines = [*rules.problems[:_MOST_PROBLEMS], *self._refusals[:_MOST_PROBLEMS]]
        self.problems.setText("\n".join(lines))
        shown = {field: name in rules.options for name, (_text, field) in self._options.items()}
        shown |= {self.preset: has_presets(rules), self.problems: bool(lines)}
        if self._new_preset:
            shown[self.diagonal] = self.chosen_preset is None
        else:
            shown[self.hard_cover_damage] = bool(rules.tables.hard_cover_damage)
        if self._form:
            for field, visible in shown.items():
                self._form.setRowVisible(field, visible)
        self.changed.emit()

    def _start_options(self) -> None:
        """Sets the options with which the chosen game starts."""
        diagonal = self._diagonals.get(self._game)
        if self._new_preset:
            self._use_preset(self._new_preset if has_presets(self.rules) else "placement")
            # A way of counting that no preset offers is the table's own, so it carries over to the next map.
            if has_presets(self.rules) and diagonal != "alternating":
                return
        choose(self.diagonal, diagonal)

    def _with_preset_options(self, options: Options) -> Options:
        return replace(
            options,
            diagonal=self.diagonal.currentData(),
            hostiles_block=self.hostiles_block.isChecked(),
            hard_cover_damage=self.hard_cover_damage.isChecked(),
        )

    def applied_to(self, options: Options) -> Options:
        """Returns the options with the picker's choices. Those of other rule sets stay as they were."""
        values: dict[str, Any] = {
            "penalty": self.penalty.currentData(),
            "great_success": self.great_success.value(),
            "great_failure": self.great_failure.value(),
        }
        chosen = {name: values[name] for name in self.rules.options}
        options = replace(self._with_preset_options(options), **chosen)
        check_options(options, self.rules)
        return options
