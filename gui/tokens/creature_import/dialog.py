"""Defines the preview through which creatures go onto the map or into the library."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QDialogButtonBox,
    QListWidgetItem,
    QPlainTextEdit,
    QWidget,
)

from masume.core.editing.updated_sheet import as_imported, same_character, with_new_sheet
from masume.core.encounters.spreading import square_with_room
from masume.core.errors import Refusal
from masume.core.formats.creatures.imported import ImportedCreature, ImportedCreatures
from masume.core.formats.creatures.reading import open_creatures, read_creatures
from masume.core.formats.creatures.stat_block_token import TYPE_ICONS
from masume.core.formats.exporters.secret_rooms import public_squares_near
from masume.core.formats.native.library import Library
from masume.core.game.game import Refused
from masume.core.game.token_actions import ImportCharacters
from masume.core.i18n import _
from masume.core.model.features import Picture
from masume.core.model.grid import Rect, Square, square_at
from masume.core.model.tokens import SIDES, Side, Token
from masume.core.progress import Cancelled
from masume.core.rules.ability_text import ability_name
from masume.core.rules.loading import load_ruleset
from masume.core.rules.ruleset import RuleSet
from masume.core.spelling import shortened
from masume.gui import widgets
from masume.gui.file_dialogs import accept_copy, ask_open_paths, last_folder
from masume.gui.progress import run_with_progress
from masume.gui.tokens.creature_import.reading_view import ReadingView
from masume.gui.tokens.library_store import LibraryStore
from masume.gui.widgets import button, column, configured, label, list_widget, literal, row
from masume.gui.workspace import Workspace

_MOST_FOR_A_MAP = 20
"""More creatures than this are taken to be meant for the library."""
_LONGEST_NAMES = 120
_LONGEST_SOURCE = 100_000


@dataclass
class _Arrival:
    """This is a creature in the preview, with what the GM has chosen for it."""

    creature: ImportedCreature
    origin: str
    rules: str
    """This names the rule set that it is made for."""
    side: Side
    updates: bool = True

    @property
    def sheet(self) -> Token:
        creature = self.creature
        token = replace(
            creature.token, side=self.side, picture=creature.portrait.id if creature.portrait else None
        )
        if token.side == "party" and token.icon == TYPE_ICONS["humanoid"]:
            # Heroes are told apart by their initials, where this icon would make them all alike.
            token = replace(token, icon="")
        return as_imported(token, creature.source_id)


def _changes(token: Token, sheet: Token, rules: RuleSet) -> str:
    """Says what a new sheet does to a token's hit points and to its list of abilities."""
    updated = with_new_sheet(token, sheet)
    before, after = (
        [ability_name(ability, rules) for ability in each.abilities] for each in (token, updated)
    )
    points = [f"{each.health.hp}/{each.health.max_hp}" for each in (token, updated) if each.health.max_hp]
    changes = (
        (_("HP"), " → ".join(dict.fromkeys(points))),
        (_("New abilities"), _(", ").join(name for name in after if name not in before)),
        (_("Abilities that it loses"), _(", ").join(name for name in before if name not in after)),
    )
    told = (
        _("{name}: {what}").format(name=name, what=shortened(what, _LONGEST_NAMES))
        for name, what in changes
        if what
    )
    return " · ".join(told)


class CreatureImportDialog(widgets.Dialog):
    """This dialog shows each creature beside its source. Further pastes and drops join its list."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.dialog_parent, _("Import creatures"))
        self._workspace = workspace
        self._arrivals: list[_Arrival] = []
        self._told: dict[str, None] = {}
        self._folder = last_folder(workspace)
        self.at: Square | None = None
        """The creatures go round this square, or else round the middle of the view."""
        self.creatures = configured(list_widget(), accessibleName=_("Creatures"), uniformItemSizes=True)
        self.source = configured(QPlainTextEdit(), readOnly=True, accessibleName=_("Source"))
        self.reading, self._origin = ReadingView(), label(role="secondary")
        self.side = configured(widgets.named_choice("side", SIDES), accessibleName=_("Side"))
        self.updates, self.changes = QCheckBox(), label(role="secondary", wrap=True)
        self.remarks = configured(QPlainTextEdit(), readOnly=True, accessibleName=_("Account of the import"))
        self._place = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self._keep = button(_("Add to the library"), self._add_to_library)
        self._preview, self._invitation = QWidget(), QWidget()
        self._lay_out()
        self.setAcceptDrops(True)
        QShortcut(QKeySequence.StandardKey.Paste, self, self.paste)
        self.creatures.currentRowChanged.connect(self._show_creature)
        self.creatures.itemChanged.connect(self._show_choices)
        self.side.activated.connect(self._take_choices)
        self.updates.clicked.connect(self._take_choices)
        self._show_all()

    @staticmethod
    def of(workspace: Workspace) -> "CreatureImportDialog":
        parent = workspace.dialog_parent
        shown = (
            each for each in (parent.findChildren(CreatureImportDialog) if parent else []) if each.isVisible()
        )
        if (dialog := next(shown, None)) is None:
            dialog = CreatureImportDialog(workspace)
            dialog.open()
        return dialog

    def _lay_out(self) -> None:
        self.creatures.setFixedWidth(190)
        self.creatures.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._origin.setMinimumHeight(self.side.sizeHint().height())
        panes = row(self.creatures, spacing=10)
        panes.addLayout(
            column(row(label(_("Source"), "heading"), self._origin, None, spacing=10), self.source), 2
        )
        panes.addLayout(
            column(row(label(_("What was understood"), "heading"), None, self.side), self.reading), 3
        )
        self._preview.setLayout(panes)
        formats = _(
            "A stat block as text or Markdown, or a file from 5e-bits, Open5e, 5etools, Foundry, "
            "Improved Initiative, Fight Club, D&D Beyond, ゆとシート, CCFOLIA or Udonarium."
        )
        lines = [label(_("Paste or drop creatures here"), "title"), label(formats, "secondary", wrap=True)]
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._invitation.setLayout(column(None, *lines, None, margin=24))
        sources = (button(_("Paste"), self.paste), button(_("Choose files…"), self._choose_files))
        for each in (*sources, self._keep):
            each.setAutoDefault(False)
        self.buttons.addButton(self._keep, QDialogButtonBox.ButtonRole.ActionRole)
        layout = column(margin=16, spacing=10)
        layout.addWidget(self._invitation, 1)
        layout.addWidget(self._preview, 1)
        layout.addLayout(
            column(
                self.updates,
                self.changes,
                self.remarks,
                self.problem,
                row(*sources, None, self.buttons),
                spacing=10,
            )
        )
        self.setLayout(layout)
        self.resize(560, 300)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasText() or event.mimeData().hasUrls():
            accept_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_copy(event)
        self.take(event.mimeData())

    def paste(self) -> None:
        self.take(QGuiApplication.clipboard().mimeData())

    def take(self, data: QMimeData | None) -> None:
        """Reads the files, or else the text, of a paste or a drop. A link is never followed."""
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()] if data else []
        text = data.text() if data else ""
        if paths:
            self._read_files(paths)
        elif not text.strip():
            self.show_problem(_("The clipboard holds no text. Copy a stat block or a character first."))
        elif text.lstrip().startswith(("http://", "https://")) and not text.split()[1:]:
            self.show_problem(
                _("That is a link, and Masume stays offline. Save the sheet as a file, and drop that.")
            )
        else:
            self._read(partial(read_creatures, text, self._workspace.referee.rules), is_file=False)

    def _choose_files(self) -> None:
        kinds = f"{_('Creatures')} (*.json *.xml *.zip *.txt *.md);;{_('All files')} (*)"
        if paths := ask_open_paths(self, _("Import creatures"), self._folder, kinds, several=True):
            self._folder = paths[0].parent
            self._read_files(paths)

    def _read_files(self, paths: Sequence[Path]) -> None:
        for path in paths:
            self._read(partial(open_creatures, path, self._workspace.referee.rules), is_file=True)

    def _read(self, read: Callable[[], ImportedCreatures], is_file: bool) -> None:
        try:
            self.add(run_with_progress(self, _("Import creatures"), read))
        except Refusal as refusal:
            if is_file:
                self.leave_out(str(refusal))
            else:
                self.show_problem(str(refusal))
        except Cancelled:
            self.problem.hide()

    def leave_out(self, cause: str) -> None:
        """Names a file or an entry that could not be read, above the other remarks."""
        self._told = {_("Left out: {cause}").format(cause=cause): None} | self._told
        self._show_all()

    def add(self, found: ImportedCreatures) -> None:
        own_rules, first = self._workspace.referee.rules, len(self._arrivals)
        rules = found.rules or own_rules.based_on
        self.problem.hide()
        for creature in found.creatures:
            self._arrivals.append(_Arrival(creature, found.origin, rules, creature.token.side))
            mark = f"  ✎{len(creature.not_understood)}" if creature.not_understood else ""
            item = QListWidgetItem(shortened(" ".join(creature.token.name.split()) or "?", 24) + mark)
            item.setCheckState(Qt.CheckState.Checked)
            self.creatures.addItem(item)
        if rules != own_rules.based_on:
            text = _(
                "This is made for {game}, and the map plays by other rules. It goes to the library of {game}."
            )
            other = load_ruleset(rules)
            self._told[text.format(game=other.word(other.label))] = None
        left_out = (_("Left out: {cause}").format(cause=cause) for cause in found.refused)
        remarks = (_("{name}: {what}").format(name=found.origin, what=each) for each in found.remarks)
        self._told = dict.fromkeys([*left_out, *self._told, *remarks])
        self.creatures.setCurrentRow(first)
        self._show_all()
        if not first:
            self._grow()

    def _grow(self) -> None:
        window = (self.parentWidget() or self).window().geometry()
        self.resize(min(1100, window.width() - 60), min(760, window.height() - 80))
        self.move(window.center() - self.rect().center())
        self.reading.setFocus()

    def _show_all(self) -> None:
        self._invitation.setVisible(not self._arrivals)
        self._preview.setVisible(bool(self._arrivals))
        self._place.setVisible(bool(self._arrivals))
        self._keep.setVisible(bool(self._arrivals))
        self.creatures.setVisible(len(self._arrivals) > 1)
        self.remarks.setPlainText("\n".join(self._told))
        self.remarks.setVisible(bool(self._told))
        self.remarks.setFixedHeight(self.fontMetrics().lineSpacing() * min(len(self._told) + 1, 4) + 16)
        self._show_choices()

    @property
    def _current(self) -> _Arrival | None:
        return self._arrivals[self.creatures.currentRow()] if self.creatures.currentRow() >= 0 else None

    def _show_creature(self) -> None:
        if (arrival := self._current) is None:
            return
        creature, map_ = arrival.creature, self._workspace.map
        self._origin.setText(arrival.origin)
        self.source.setPlainText(shortened(creature.source_text, _LONGEST_SOURCE))
        rules = (map_.rules, map_.house_rules) if self._fits(arrival) else (arrival.rules, "")
        self.reading.show_creature(creature, *rules)
        widgets.choose(self.side, arrival.side)
        self._show_choices()

    def _fits(self, arrival: _Arrival) -> bool:
        return arrival.rules == self._workspace.referee.rules.based_on

    def _take_choices(self) -> None:
        if arrival := self._current:
            arrival.side, arrival.updates = self.side.currentData(), self.updates.isChecked()
            self._show_choices()

    @property
    def _ticked(self) -> list[_Arrival]:
        is_ticked = Qt.CheckState.Checked
        return [
            each for i, each in enumerate(self._arrivals) if self.creatures.item(i).checkState() == is_ticked
        ]

    def _on_the_map(self, arrival: _Arrival) -> Token | None:
        return (
            None
            if arrival.side == "enemy"
            else same_character(self._workspace.map.tokens.values(), arrival.sheet)
        )

    def _show_choices(self) -> None:
        arrival, ticked = self._current, self._ticked
        token = self._on_the_map(arrival) if arrival else None
        self.updates.setVisible(token is not None)
        self.updates.setChecked(arrival is None or arrival.updates)
        self.changes.setVisible(token is not None and self.updates.isChecked())
        if token and arrival:
            self.changes.setText(_changes(token, arrival.sheet, self._workspace.referee.rules))
            text = _("Update {name} on this map, keeping its place and its wounds")
            self.updates.setText(literal(text.format(name=shortened(token.label, 30))))
        only_updates = bool(ticked) and all(each.updates and self._on_the_map(each) for each in ticked)
        self._place.setText(_("Update on the map") if only_updates else _("Place on the map"))
        fit = all(map(self._fits, ticked))
        self._place.setEnabled(bool(ticked))
        self._keep.setEnabled(bool(ticked))
        (self._place if fit and len(ticked) <= _MOST_FOR_A_MAP else self._keep).setDefault(True)

    def _portraits(self) -> tuple[Picture, ...]:
        return tuple(each.creature.portrait for each in self._ticked if each.creature.portrait)

    def _square(self, sheets: Sequence[Token]) -> Square:
        workspace = self._workspace
        camera, bounds = workspace.tab.camera, workspace.map.bounds
        view = camera.visible.clip(bounds) if camera else bounds
        middle = square_at((view.x + view.width / 2, view.y + view.height / 2))
        square = Rect(*(self.at or middle), 1, 1).kept_within(bounds)
        if self.at:
            return square
        # A hero who landed in a secret room would show it to the players.
        public = public_squares_near(workspace.floor_map, square)
        return square_with_room(workspace.referee, sheets, public, workspace.floor) or square

    def on_accept(self) -> None:
        """Places the new creatures and updates the known ones, in one step."""
        workspace, new = self._workspace, []
        updates: dict[str, Token] = {}
        if "tokens" in workspace.viewing.locked:
            raise Refusal(_("The tokens are locked. Unlock them under Layers in Draw mode."))
        for arrival in self._ticked:
            token = self._on_the_map(arrival) if arrival.updates else None
            if token and token.id not in updates:
                updates[token.id] = replace(arrival.sheet, id=token.id)
            else:
                new.append(arrival.sheet)
        action = ImportCharacters(
            sheets=tuple(new),
            updates=tuple(updates.values()),
            at=self._square(new),
            portraits=self._portraits(),
            floor=workspace.floor,
        )
        result = workspace.submit_quietly(action)
        if isinstance(result, Refused):
            raise Refusal(result.reason)
        workspace.select([*updates, *result.new_token_ids])
        told = (
            (_("Added to this map: {names}"), result.new_token_ids),
            (_("Updated: {names}"), list(updates)),
        )
        workspace.notify("\n".join(text.format(names=self._names(ids)) for text, ids in told if ids))

    def _names(self, token_ids: Sequence[str]) -> str:
        return shortened(
            _(", ").join(self._workspace.map.tokens[each].label for each in token_ids), _LONGEST_NAMES
        )

    def _add_to_library(self) -> None:
        ticked, changed = self._ticked, 0

        def merge(library: Library) -> Library:
            nonlocal changed
            shown = library.rules
            for rules in dict.fromkeys(each.rules for each in ticked):
                sheets = (each.sheet for each in ticked if each.rules == rules)
                library, count = library.under(rules).merged(sheets, self._portraits())
                changed += count
            return library.under(shown)

        try:
            LibraryStore.of(self._workspace).change(merge)
        except Refusal as refusal:
            self.show_problem(str(refusal))
            return
        counts = (
            (_("Added to the library, or updated there: {count}."), changed),
            (_("Already in the library, and left as they were: {count}."), len(ticked) - changed),
        )
        self._workspace.notify("\n".join(text.format(count=count) for text, count in counts if count))
        self.accept()
