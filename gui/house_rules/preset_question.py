"""Asks once which preset the GM's table plays by, and applies the answer to maps that are new to Masume."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from masume.core.game.action import GM
from masume.core.game.map_actions import UsePreset
from masume.core.i18n import _
from masume.core.model.map import Map
from masume.core.model.names import name_of
from masume.core.rules.loading import rules_of
from masume.core.rules.rule_presets import RULE_PRESETS, RulePreset, has_presets, with_preset
from masume.gui.workspace import Tab, Workspace


def preset_difference() -> str:
    return _(
        "Under Placement rules you can push past enemies, hard cover takes 3 off damage, "
        "and 5e's diagonals cost more."
    )


def offered_preset(workspace: Workspace) -> RulePreset:
    """Returns the preset at which a new map starts: the GM's own, or else the one that most tables expect."""
    return workspace.settings.rule_preset or "by-the-book"


def remember_preset(workspace: Workspace, preset: RulePreset | None) -> None:
    """Stores the answer. None, which stands for options that match neither preset, leaves the earlier one."""
    if preset and preset != workspace.settings.rule_preset:
        workspace.settings.rule_preset = preset
        workspace.save_settings()


def with_usual_preset(workspace: Workspace, map_: Map) -> Map:
    """Returns the map under the GM's preset, or as it is if they have not been asked yet."""
    preset = workspace.settings.rule_preset
    return with_preset(map_, preset) if preset else map_


class _PresetQuestion(QMessageBox):
    """This box asks for the preset. The answer is remembered, and applied to each of `tabs`."""

    def __init__(self, workspace: Workspace) -> None:
        question = _("Which rules does your table play by? Map settings can change this later.")
        super().__init__(QMessageBox.Icon.Question, "Masume", question, parent=workspace.dialog_parent)
        self._workspace = workspace
        self.tabs: list[Tab] = []
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setInformativeText(preset_difference())
        for preset in RULE_PRESETS:
            choice = self.addButton(name_of("preset", preset), QMessageBox.ButtonRole.AcceptRole)
            choice.clicked.connect(lambda _checked=False, preset=preset: self._answer(preset))
        self.addButton(_("Not now"), QMessageBox.ButtonRole.RejectRole)

    def _answer(self, preset: RulePreset) -> None:
        remember_preset(self._workspace, preset)
        for tab in self.tabs:
            tab.game.submit(GM, UsePreset(preset=preset))


def ask_preset_once(workspace: Workspace) -> None:
    """Asks for the preset of the map in front. Maps that arrive together share one question."""
    if workspace.settings.rule_preset or not has_presets(rules_of(workspace.map)):
        return
    asked = workspace.dialog_parent.findChildren(_PresetQuestion) if workspace.dialog_parent else []
    question = next((each for each in asked if each.isVisible()), None) or _PresetQuestion(workspace)
    question.tabs.append(workspace.tab)
    if not question.isVisible():
        question.open()
