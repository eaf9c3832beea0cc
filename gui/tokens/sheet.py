"""Edits a sheet, for a token on the map and for an entry of the library alike."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from PySide6.QtWidgets import QBoxLayout, QCheckBox, QGridLayout, QLayout, QPlainTextEdit, QTabWidget, QWidget

from masume.core.editing.tokens import hp_under_maximum, with_typed_hp
from masume.core.i18n import _
from masume.core.model.features import Picture
from masume.core.model.names import name_of
from masume.core.model.sheet import Health
from masume.core.model.tokens import MODES, SIDES, SIZES, Speeds, Token
from masume.core.rules.ability_catalogue import CatalogueEntry, creature_abilities, shipped_abilities
from masume.core.rules.ruleset import RuleSet, dice_key
from masume.gui.edit_dialog import EditDialog
from masume.gui.file_dialogs import last_folder
from masume.gui.house_rules.fields import scrolling
from masume.gui.render.sprites import Face
from masume.gui.rule_text import hp_name
from masume.gui.tokens.abilities_page import AbilitiesPage
from masume.gui.tokens.appearance import AppearancePicker
from masume.gui.tokens.fields import (
    CreatureTypeField,
    ElevationField,
    LengthField,
    NumberField,
    TermsField,
    TextField,
    adopt_unshown,
    titled,
)
from masume.gui.tokens.habitats_field import HabitatsField
from masume.gui.tokens.item_table import ItemTable
from masume.gui.tokens.library_store import LibraryStore
from masume.gui.tokens.portraits import PortraitOriginals
from masume.gui.tokens.stat_fields import StatFields, in_rows, more_stats_page, skills_page
from masume.gui.widgets import choice, column, label, named_choice, row
from masume.gui.workspace import Workspace

NumberT = TypeVar("NumberT", int, float)
SaveSheet = Callable[[Token, Picture | None], None]
"""This function takes the edited token and its portrait. A `Refusal` keeps the sheet open."""

_ARROWS = dict(zip(range(0, 360, 45), "↑↗→↘↓↙←↖", strict=True))


class SheetDialog(EditDialog):
    """This dialog edits a sheet. What it has no field for, such as another set's stats, stays as it was."""

    def __init__(
        self,
        workspace: Workspace,
        token: Token,
        picture: Picture | None,
        save: SaveSheet,
        on_map: bool = True,
    ) -> None:
        super().__init__(workspace.dialog_parent, _("Token sheet") if on_map else _("Library entry"))
        self._token, self._save, self._rules = token, save, workspace.referee.rules
        self._workspace, self.stats = workspace, StatFields(token, self._rules)
        self.appearance = AppearancePicker(
            token.icon, picture, last_folder(workspace), PortraitOriginals.of(workspace)
        )
        self.name = TextField(_("Name"), token.name)
        self.side = named_choice("side", SIDES, token.side)
        self.size_box = named_choice("size", SIZES, token.size)
        self.notes = QPlainTextEdit(token.notes, tabChangesFocus=True)
        self.creature_type = CreatureTypeField(token.creature_type, self._rules)
        kind = row(titled(self.side, _("Side")), titled(self.size_box, _("Size")), titled(self.creature_type))
        hint = _("Only the name is needed. A figure that is left blank is not known.")
        who = row(self.appearance, column(titled(self.name), kind), spacing=12)
        who.setStretch(1, 1)
        figures = QWidget()
        figures.setLayout(
            column(
                who,
                *self._stat_fields(),
                *self._movement_fields(on_map),
                *self._defence_fields(),
                label(hint, "secondary", wrap=True),
                None,
            )
        )
        both = row(scrolling(figures), self._pages(), spacing=20)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        self.lay_out(both)
        adopt_unshown(self, [*vars(self).values(), *self.speeds.values()])
        self.resize(1180, 640)
        self.abilities.refused.connect(self.show_problem)
        for signal in (self.appearance.changed, self.name.textChanged, self.side.currentIndexChanged):
            signal.connect(self._show_face)
        self.appearance.refused.connect(self.show_problem)
        self._show_face()
        self.name.setFocus()
        self.name.selectAll()

    def _movement_fields(self, on_map: bool) -> list[QBoxLayout]:
        token = self._token
        rules, parts = self._rules, self._rules.sheet.parts
        self.speeds = {
            way: LengthField(
                name_of("mode", way), getattr(token.speed_ft, way) or (0 if way == "walk" else None), rules
            )
            for way in ("walk", "swim", "climb", "fly")
        }
        self.reach = LengthField(_("Reach"), token.reach_ft, rules)
        for field, usual in ((self.speeds["walk"], Speeds.walk), (self.reach, Token.reach_ft)):
            field.setPlaceholderText(f"{field.shown(usual):g}")
        self.mode = named_choice("mode", MODES, token.mode)
        self.hovers, self.vehicle = QCheckBox(_("Hovers")), QCheckBox(_("Cart or ridden mount"))
        self.hovers.setChecked(token.hovers)
        self.vehicle.setChecked(token.vehicle)
        turns = sorted({*_ARROWS, token.facing or 0})
        arrows = [(turn, f"{_ARROWS.get(turn, '')} {turn}°".strip()) for turn in turns]
        self.facing = choice([(None, _("None")), *arrows], token.facing)
        self.elevation = ElevationField(token.elevation, rules)
        self.group = TextField(_("Group"), token.group)
        state = [titled(self.mode, _("Moves by")), titled(self.facing, _("Facing"))]
        if on_map and "elevation" in parts:
            state.append(titled(self.elevation))
        self.habitats = HabitatsField(token.habitats)
        state.append(titled(self.group if on_map else self.habitats))
        lengths = [*self.speeds.values(), self.reach] if "speeds" in parts else []
        return [
            row(*map(titled, lengths)),
            row(*state),
            row(self.hovers, self.vehicle, None, spacing=16),
        ]

    def _stat_fields(self) -> list[QLayout]:
        rules, health = self._rules, self._token.health
        hp = hp_name(rules)
        self.max_hp, self.hp = (
            NumberField(_("Max {name}").format(name=hp), health.max_hp),
            NumberField(hp, health.hp),
        )
        self.temp_hp = NumberField(_("Temp HP"), health.temp_hp or None)
        self.max_hp.textEdited.connect(self._follow_max)
        pools = [self.max_hp, self.hp]
        if "temp-hp" in rules.sheet.parts:
            pools.append(self.temp_hp)
        lines = in_rows([*pools, *(self.stats[key] for key in rules.stats)])
        abilities = in_rows([self.stats[key] for key in rules.sheet.scores or rules.abilities])
        return [
            lines,
            column(label(rules.word(rules.sheet.abilities_title), "heading"), abilities, spacing=2),
        ]

    def _defence_fields(self) -> list[QBoxLayout]:
        token, rules, types = self._token, self._rules, list(self._rules.damage_types)
        kinds = dict.fromkeys(
            tag for rule in rules.conditions.values() for tag in rule.tags if tag in rules.tags
        )
        amounts = [*types, "all"] if "all" in rules.tags else types
        self.resistances = TermsField(_("Resistances"), token.resistances, rules, amounts)
        self.vulnerabilities = TermsField(_("Vulnerabilities"), token.vulnerabilities, rules, amounts)
        self.immunities = TermsField(
            _("Immunities"), token.immunities, rules, [*types, *kinds, *rules.conditions]
        )
        self.senses = {
            key: LengthField(rules.term(key), token.senses_ft.get(key), rules) for key in rules.senses
        }
        self.element = TextField(rules.word(rules.sheet.element), token.element)
        fields = {
            "element": self.element,
            "resistances": self.resistances,
            "vulnerabilities": self.vulnerabilities,
        }
        shown = [field for name, field in fields.items() if name in rules.sheet.parts]
        senses: list[TextField] = list(self.senses.values())
        groups = [[*senses, *shown]] if len(senses) < 3 else [senses, shown]
        lines = [row(*map(titled, group)) for group in groups]
        return [*lines, titled(self.immunities)] if "immunities" in rules.sheet.parts else lines

    def _pages(self) -> QTabWidget:
        token, rules = self._token, self._rules
        self.abilities = AbilitiesPage(token, rules, self.stats, self._catalogue)
        self.items = ItemTable(token.items, rules)
        self.check_dice = CheckDicePage(token, rules)
        tabs = QTabWidget(documentMode=True)
        tabs.addTab(self.abilities, _("Abilities"))
        if rules.more_stats:
            tabs.addTab(scrolling(more_stats_page(self.stats, rules)), _("More figures"))
        if rules.listed_skills:
            tabs.addTab(scrolling(skills_page(self.stats, rules)), _("Skills"))
        if rules.sheet.item:
            tabs.addTab(self.items, rules.term("items"))
        if rules.check_dice:
            tabs.addTab(self.check_dice, _("Dice of checks"))
        tabs.addTab(self.notes, _("Notes"))
        return tabs

    def _catalogue(self) -> list[CatalogueEntry]:
        """Returns the shipped abilities, and then those of the library's creatures."""
        store = LibraryStore.of(self._workspace)
        store.load()
        shipped = shipped_abilities(self._rules)
        by_name = {entry.ability.name: entry.ability for entry in shipped}
        held = creature_abilities(store.library.entries.values())
        return [*shipped, *(entry for entry in held if by_name.get(entry.ability.name) != entry.ability)]

    def contents(self) -> list[object]:
        removed = [each.isHidden() for each in self.items.rows]
        appearance = self.appearance
        return [*super().contents(), appearance.icon, appearance.picture, self.abilities.abilities, *removed]

    def _follow_max(self, text: str) -> None:
        """Fills in the hit points of an unhurt or uncounted creature as its maximum is typed."""
        health = self._token.health
        if health.hp in (None, health.max_hp) and not self.hp.isModified():
            is_number = text.isdecimal() and len(text) < 9
            self.hp.setText(str(hp_under_maximum(health, int(text))) if is_number else "")

    def _show_face(self) -> None:
        appearance = self.appearance
        face = Face(self.side.currentData(), self.name.text(), appearance.icon, appearance.picture)
        renamed = self.name.text().strip() != self._token.name
        appearance.view.show_face(face._replace(mark="" if renamed else self._token.copy_mark))

    def _health(self) -> Health:
        health, hp, most = self._token.health, self.hp.whole(), self.max_hp.whole()
        if (hp, most) != (health.hp, health.max_hp) and hp is not None and most is not None and hp > most:
            self.hp.refuse(_("It is more than the maximum."))
        return with_typed_hp(health, hp, most, self.temp_hp.whole() or 0)

    def on_accept(self) -> None:
        token, reach, walk = self._token, self.reach.feet(), self.speeds["walk"].feet()
        swim, climb, fly = (self.speeds[way].feet() or 0 for way in ("swim", "climb", "fly"))
        edited = replace(
            token,
            name=self.name.text().strip(),
            side=self.side.currentData(),
            size=self.size_box.currentData(),
            icon=self.appearance.icon,
            picture=None,
            speed_ft=Speeds(Speeds.walk if walk is None else walk, swim, climb, fly, token.speed_ft.extra),
            mode=self.mode.currentData(),
            reach_ft=Token.reach_ft if reach is None else reach,
            hovers=self.hovers.isChecked(),
            vehicle=self.vehicle.isChecked(),
            facing=self.facing.currentData(),
            elevation=self.elevation.levels(),
            group=self.group.text().strip(),
            health=self._health(),
            element=self.element.text().strip(),
            senses_ft=_merged(token.senses_ft, {key: field.feet() for key, field in self.senses.items()}),
            resistances=self.resistances.terms(),
            vulnerabilities=self.vulnerabilities.terms(),
            immunities=self.immunities.terms(),
            creature_type=self.creature_type.creature_type(),
            habitats=self.habitats.habitats,
            abilities=self.abilities.all_abilities(),
            items=self.items.entries(),
            notes=self.notes.toPlainText() if self.notes.document().isModified() else token.notes,
        )
        stats = self.stats.typed() | self.check_dice.stats()
        self._save(edited.with_stats(stats), self.appearance.picture)


def _merged(held: Mapping[str, NumberT], typed: Mapping[str, NumberT | None]) -> dict[str, NumberT]:
    return {key: value for key, value in {**held, **typed}.items() if value is not None}


_ACROSS = 5
_MOST_DICE = 99


class CheckDicePage(QWidget):
    """This page of a sheet says how many dice each of its checks throws."""

    def __init__(self, token: Token, rules: RuleSet) -> None:
        super().__init__()
        self.fields = {
            check: NumberField(rules.term(check), token.stats.get(dice_key(check)), 1, _MOST_DICE)
            for check in rules.check_dice
        }
        grid = QGridLayout()
        for index, field in enumerate(self.fields.values()):
            grid.addLayout(titled(field), *divmod(index, _ACROSS))
            grid.setColumnStretch(index % _ACROSS, 1)
        hint = _("How many D6 each check throws. A blank is 2, or for a special check its ability's number.")
        self.setLayout(column(grid, label(hint, "secondary", wrap=True), None))

    def stats(self) -> dict[str, int | None]:
        """Returns the typed numbers, by their keys in `Token.stats`."""
        return {dice_key(check): field.whole() for check, field in self.fields.items()}
