"""Defines the dialogs about a whole map: a new one, its settings and its legend."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QCheckBox, QDialog, QLabel, QLayout, QLineEdit, QScrollArea, QSpinBox, QWidget

from masume.core.editing.document import Document
from masume.core.game.map_actions import ChangeMapSettings
from masume.core.i18n import _
from masume.core.model.grid import MAX_SIDE
from masume.core.model.layers import Obstacle
from masume.core.model.map import FOG_MODES, SETTINGS, Map, Options
from masume.core.play.switching import forecast, switch_rules
from masume.gui.edit_dialog import EditDialog, submit_or_refuse
from masume.gui.house_rules.kept_rules import keep_house_rules
from masume.gui.house_rules.picker import RulesPicker
from masume.gui.house_rules.preset_question import offered_preset, remember_preset
from masume.gui.render.legend import draw_legend
from masume.gui.rule_text import house_changes
from masume.gui.widgets import Dialog, button, column, form, label, named_choice, row
from masume.gui.workspace import Tab, Workspace


def _fit_to_content(dialog: Dialog) -> None:
    """Keeps the dialog as large as its rows, which come and go with the rule set."""
    if layout := dialog.layout():
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)


class NewMapDialog(EditDialog):
    """This dialog makes a blank map, of a chosen size, rule set and setting."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.dialog_parent, _("New map"))
        self._workspace = workspace
        self.name = QLineEdit(placeholderText=_("Untitled map"))
        self.name.setMinimumWidth(220)
        self.across = QSpinBox(minimum=1, maximum=MAX_SIDE, singleStep=2, value=32)
        self.down = QSpinBox(minimum=1, maximum=MAX_SIDE, singleStep=2, value=20)
        self.setting = named_choice("setting", SETTINGS)
        self.solid = QCheckBox(_("Start as solid rock, to carve rooms from"))
        self.setting.currentIndexChanged.connect(lambda index: self.solid.setChecked(index > 0))
        # The next map is most likely for the same game as the one in front.
        self.picker = RulesPicker(self, workspace.map, offered_preset(workspace))
        rows = form(
            (_("Name"), self.name),
            (_("Rule set"), self.picker.box),
            (_("Width in squares"), self.across),
            (_("Height in squares"), self.down),
            (_("Setting"), self.setting),
        )
        self.picker.add_options_to(rows, 2)
        self.lay_out(rows, self.solid)
        _fit_to_content(self)

    def on_accept(self) -> None:
        map_ = Map.blank(self.across.value(), self.down.value(), self.name.text().strip())
        if self.solid.isChecked():
            map_ = map_.with_layer("obstacle", np.full_like(map_.terrain.obstacle, Obstacle.IMPASSABLE))
        options = self.picker.applied_to(Options(setting=self.setting.currentData()))
        self._workspace.add(Tab(Document(switch_rules(replace(map_, options=options), *self.picker.chosen))))
        remember_preset(self._workspace, self.picker.chosen_preset)
        self._workspace.use_tool("draw")


class MapSettingsDialog(EditDialog):
    """This dialog changes a map's name, rule set and options, and says first what a switch would do."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.dialog_parent, _("Map settings"))
        self._workspace = workspace
        options = workspace.map.options
        self.name = QLineEdit(workspace.map.name)
        self.name.setMinimumWidth(300)
        self.picker = RulesPicker(self, workspace.map)
        self.forecast = label(wrap=True)
        self.fog = named_choice("fog", FOG_MODES, options.fog)
        self.height_sight = QCheckBox(_("High ground blocks the line of sight"))
        self.height_sight.setChecked(options.height_sight)
        self.as_usual = QCheckBox(_("Use this preset for new and imported maps too"))
        self._edited_rules: tuple[str, str] | None = None
        rows = form(
            (_("Name"), self.name),
            (_("Rule set"), row(self.picker.box, button(_("House rules…"), self._edit_house_rules))),
            (_("Fog for the players"), self.fog),
        )
        self.picker.add_options_to(rows, 2)
        self.lay_out(rows, self.height_sight, self.as_usual, self.forecast)
        _fit_to_content(self)
        self.picker.changed.connect(self._follow_rules)
        self.picker.preset.currentIndexChanged.connect(self._follow_rules)
        self._follow_rules()

    @property
    def _gives_up_house_rules(self) -> bool:
        map_ = self._workspace.map
        own = ((map_.rules, map_.house_rules), self._edited_rules)
        return bool(map_.house_rules) and self.picker.chosen not in own

    def _follow_rules(self) -> None:
        self.as_usual.setVisible(
            self.picker.chosen_preset not in (None, self._workspace.settings.rule_preset)
        )
        lines = forecast(self._workspace.map, self.picker.rules)
        if self._gives_up_house_rules:
            lines.append(_("The map's house rules stay in the list of rule sets."))
        self.forecast.setText("\n".join([_("When you press OK:"), *(f"• {line}" for line in lines)]))
        self.forecast.setVisible(bool(lines))

    def _edit_house_rules(self) -> None:
        # The editor is loaded only when it is opened, to keep the start-up short.
        from masume.gui.house_rules.editor import HouseEditor

        is_the_maps_own = not self._gives_up_house_rules

        def apply(name: str, text: str) -> None:
            if is_the_maps_own:
                self._edited_rules = name, text
            self.picker.pick(name, text)

        HouseEditor(self, self._workspace, self.picker.chosen, apply).open()

    def on_accept(self) -> None:
        old, fog = self._workspace.map.options, self.fog.currentData()
        options = replace(
            self.picker.applied_to(old),
            height_sight=self.height_sight.isChecked(),
            fog=fog,
            fog_chosen=old.fog_chosen or fog != old.fog,
        )
        if self._gives_up_house_rules:
            keep_house_rules(self._workspace.map)
        name, (rules, house_rules) = self.name.text().strip(), self.picker.chosen
        action = ChangeMapSettings(name=name, rules=rules, house_rules=house_rules, options=options)
        submit_or_refuse(self._workspace, action)
        if self.as_usual.isChecked():
            remember_preset(self._workspace, self.picker.chosen_preset)


class LegendWindow(QDialog):
    """This window shows every value of every layer as the map in front draws it.

    It stays open beside the work.
    """

    _WIDTH = 740

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.dialog_parent)
        self._workspace = workspace
        self.setWindowTitle(_("Legend"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.picture, scroll = QLabel(), QScrollArea(widgetResizable=True)
        page, self.house_rules = QWidget(), label(wrap=True)
        self.house_rules.setMargin(10)
        page.setLayout(column(self.house_rules, self.picture, spacing=0))
        scroll.setWidget(page)
        self.setLayout(column(scroll))
        self.resize(self._WIDTH + 12, 600)
        self._drawn: object = None
        self._draw()
        workspace.changed.connect(self._draw)
        workspace.switched.connect(self._draw)

    def _draw(self) -> None:
        rules = self._workspace.referee.rules
        changes = house_changes(rules, self._workspace.map.options)
        self.house_rules.setText("\n".join([_("Under this map's house rules:"), *changes]))
        self.house_rules.setVisible(bool(changes))
        look, density = (
            replace(self._workspace.look, hidden=frozenset(), marks=True),
            self.devicePixelRatioF(),
        )
        look = replace(look, style="overlay") if look.style == "doors" else look
        if (look, rules.unit) != self._drawn:
            self._drawn = look, rules.unit
            image = draw_legend(
                None,
                look,
                round(self._WIDTH * density),
                density,
                rules,
                cache=self._workspace.render_queues.art_cache,
            )
            image.setDevicePixelRatio(density)
            self.picture.setPixmap(QPixmap.fromImage(image))
