"""Defines the Encounter tool's panel: the filtered library, the chosen creatures, and their difficulty."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QScrollArea, QWidget

from masume.core.encounters.filters import rank_of
from masume.core.encounters.spreading import MAX_GROUP
from masume.core.i18n import _
from masume.core.model.features import Picture
from masume.core.model.tokens import Token
from masume.core.play.stat_block import kind_and_challenge
from masume.core.rules.ability_catalogue import Searchable
from masume.gui import widgets
from masume.gui.encounters.difficulty_view import DifficultyView
from masume.gui.encounters.filter_bar import FilterBar
from masume.gui.render.sprites import Face
from masume.gui.tokens.appearance import stats_summary
from masume.gui.tokens.library_store import LibraryStore
from masume.gui.tokens.portraits import portrait_of
from masume.gui.tokens.search_list import SearchList, SearchRow
from masume.gui.widgets import ElidedLabel, column, configured, icon_button, label, row, tip
from masume.gui.workspace import Workspace

_ROW_HEIGHT = 24
_MOST_ROWS_SHOWN = 4


class EncounterPanel(QWidget):
    """This panel builds the group that the next drag places."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.library_store = workspace, LibraryStore.of(workspace)
        self.counts: dict[str, int] = {}
        """This says how many are chosen of each entry of the library, by its id."""
        self._was_placed = False
        """The list has been placed as it stands, so the next creature picked begins another."""
        self._rows: list[tuple[Token, SearchRow]] = []
        self._count_labels: dict[str, ElidedLabel] = {}
        self.entries = SearchList(_("Creatures"), _("Search the library"))
        self.filters, self.difficulty = FilterBar(), DifficultyView(workspace)
        self._nothing = label(_("No creature fits."), "secondary")
        self._chosen, holder = column(spacing=0), QWidget()
        holder.setLayout(self._chosen)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(holder)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._empty = icon_button("mdi6.delete-sweep-outline", _("Start a new encounter"), self._start_anew)
        self.hide_them = configured(QCheckBox(_("Hidden")), toolTip=tip(_("The players do not see them.")))
        self.group = configured(
            QLineEdit(placeholderText=_("Group")),
            accessibleName=_("Group"),
            toolTip=tip(_("Tokens of one group are revealed together and share a turn.")),
        )
        library = column(self.entries.field, self.filters, self._nothing, self.entries, margin=10, spacing=4)
        encounter = column(
            row(label(_("Encounter"), "heading"), None, self._empty),
            self._scroll,
            self.difficulty,
            row(self.hide_them, self.group, spacing=12),
            spacing=4,
        )
        encounter.setContentsMargins(10, 2, 10, 8)
        self.setLayout(layout := column(library, widgets.separator(), encounter, spacing=0))
        layout.setStretch(0, 1)
        self.entries.clicked.connect(self._add_row)
        self.entries.doubleClicked.connect(self._add_row)
        self.entries.field.returnPressed.connect(self._add_best)
        self.entries.field.textChanged.connect(self._say_if_nothing)
        self.filters.changed.connect(self._filter)
        self.library_store.changed.connect(self._fill)
        self._fill()

    def showEvent(self, event: QShowEvent) -> None:
        """Gives the search the keyboard, so that its letters are not taken for shortcuts."""
        if not event.spontaneous():
            self.entries.field.setFocus()
            self.entries.field.selectAll()

    def sheets(self) -> list[Token]:
        """Returns one sheet for each token to place."""
        entries, hidden = self.library_store.library.entries, self.hide_them.isChecked()
        return [
            sheet
            for key, count in self.counts.items()
            for sheet in [replace(entries[key], side="enemy", hidden=hidden, group=self.group.text().strip())]
            * count
        ]

    def mark_placed(self) -> None:
        """Keeps the list for a second patrol, but only until another creature is picked."""
        self._was_placed = True
        self.group.setModified(False)

    def portraits(self) -> tuple[Picture, ...]:
        library = self.library_store.library
        return tuple(
            filter(None, (portrait_of(library.entries[key], library.pictures) for key in self.counts))
        )

    def _search_row(self, entry: Token) -> SearchRow:
        library, rules = self.library_store.library, self._workspace.referee.rules
        aside = kind_and_challenge(entry) or stats_summary(entry, rules)
        keys = Searchable.of(library.names_of(entry), aside)
        if rules.xp_budgets and "xp" in entry.stats:
            aside += " · " + _("{xp:,} XP").format(xp=entry.stats["xp"])
        face = Face("enemy", entry.label, entry.icon, portrait_of(entry, library.pictures))
        return SearchRow(entry, entry.label, aside, keys, face)

    def _fill(self) -> None:
        entries = self.library_store.library.entries
        creatures = [entry for entry in entries.values() if entry.side != "party"]
        self._rows = [(entry, self._search_row(entry)) for entry in creatures]
        self.counts = {key: count for key, count in self.counts.items() if key in entries}
        self.filters.offer(creatures, self._workspace.referee.rules)
        self._filter()
        self._list_chosen()

    def _filter(self) -> None:
        """Lists what the filters let through: by name or, under a highest rank, the strongest first."""
        wanted, rules = self.filters.filter, self._workspace.referee.rules
        rows = [(entry, listed) for entry, listed in self._rows if wanted.admits(entry, rules)]
        if wanted.highest is not None:
            rows.sort(key=lambda pair: -(rank_of(pair[0], rules) or 0))
        self.entries.set_rows([listed for _entry, listed in rows])
        self.entries.scrollToTop()
        self._say_if_nothing()

    def _say_if_nothing(self) -> None:
        self._nothing.setVisible(not self.entries.found.rows)

    def _add_row(self, index: QModelIndex) -> None:
        if isinstance(entry := self.entries.found.rows[index.row()].entry, Token):
            if self._was_placed:
                self.counts = {}
                if not self.group.isModified():
                    self.group.clear()
            self._change(entry.id, 1)

    def _add_best(self) -> None:
        self.entries.choose_first()
        for index in self.entries.selectedIndexes():
            self._add_row(index)
        self.entries.field.selectAll()

    def _change(self, key: str, by: int) -> None:
        if sum(self.counts.values()) + by > MAX_GROUP:
            self._workspace.notify(_("An encounter holds at most {limit} creatures.").format(limit=MAX_GROUP))
            return
        self.counts[key], self._was_placed = self.counts.get(key, 0) + by, False
        if not self.counts[key]:
            del self.counts[key]
        if self.counts.keys() == self._count_labels.keys():
            self._show_counts()
        else:
            self._list_chosen()

    def _start_anew(self) -> None:
        self.counts = {}
        self.group.clear()
        self._list_chosen()

    def _list_chosen(self) -> None:
        widgets.clear(self._chosen)
        self._count_labels = {key: ElidedLabel() for key in self.counts}
        for key, text in self._count_labels.items():
            name = self.library_store.library.entries[key].label
            fewer = icon_button(
                "mdi6.minus", _("One {name} fewer").format(name=name), partial(self._change, key, -1)
            )
            more = icon_button(
                "mdi6.plus", _("One {name} more").format(name=name), partial(self._change, key, 1)
            )
            for each in (fewer, more):
                each.setFixedSize(_ROW_HEIGHT + 4, _ROW_HEIGHT)
            self._chosen.addLayout(line := row(text, fewer, more, spacing=0))
            line.setStretch(0, 1)
        if not self.counts:
            self._chosen.addWidget(label(_("Click a creature above to add it."), "secondary"))
        self._scroll.setFixedHeight(_ROW_HEIGHT * min(max(1, len(self.counts)), _MOST_ROWS_SHOWN))
        self._empty.setEnabled(bool(self.counts))
        self._show_counts()

    def _show_counts(self) -> None:
        for key, text in self._count_labels.items():
            text.setText(f"{self.counts[key]} × {self.library_store.library.entries[key].label}")
        self.difficulty.weigh(self.sheets())
        self._workspace.repaint()
