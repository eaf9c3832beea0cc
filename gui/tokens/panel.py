"""Defines the Token tool's panel: the token that the next click places, and the library."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from masume.core.editing.abilities import needed_stats, with_ability
from masume.core.errors import Refusal
from masume.core.game.sheet_actions import EditSheet
from masume.core.i18n import _
from masume.core.model.features import Picture
from masume.core.model.names import name_of
from masume.core.model.tokens import SIDES, SIZES, Token
from masume.core.play.stat_block import kind_and_challenge
from masume.core.rules.ability_catalogue import CatalogueEntry, Searchable, shipped_abilities
from masume.core.rules.ability_text import ability_name, describe_ability
from masume.core.spelling import shortened, slug
from masume.gui import widgets
from masume.gui.render.sprites import Face
from masume.gui.tokens.ability_views import AbilityPreview
from masume.gui.tokens.appearance import FaceView, stats_summary
from masume.gui.tokens.creature_import import import_dialog
from masume.gui.tokens.library_store import LibraryStore
from masume.gui.tokens.portraits import portrait_of, refuses_locked
from masume.gui.tokens.search_list import SearchList, SearchRow, ability_rows
from masume.gui.tokens.sheet import SheetDialog
from masume.gui.widgets import column, configured, icon_button, label, literal, row, tip
from masume.gui.workspace import Workspace

_LONGEST_NAMES = 80


def _begins_words(typed: str, name: str) -> bool:
    """Says whether each typed word begins one of the name, so that Aria is not taken for a barbarian."""
    words = slug(name).split("-")
    is_spaced = typed.isascii() and name.isascii()
    return not is_spaced or all(
        any(word.startswith(each) for word in words) for each in slug(typed).split("-")
    )


class TokenPanel(QWidget):
    """This panel describes the token that the next click places, above the library."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.library_store = workspace, LibraryStore.of(workspace)
        self._entry: Token | None = None
        """The next token takes the sheet of this entry of the library."""
        self.face = FaceView(58)
        self.name = configured(QLineEdit(placeholderText=_("Name")), accessibleName=_("Name"))
        self.side = configured(widgets.named_choice("side", SIDES, "enemy"), accessibleName=_("Side"))
        self.size_box = configured(widgets.named_choice("size", SIZES, "medium"), accessibleName=_("Size"))
        self.basis = widgets.ElidedLabel("secondary")
        self.basis.setMinimumHeight(28)
        self._forget = icon_button("mdi6.close", _("Start from a blank token"), self._start_blank)
        self.hide_it = configured(QCheckBox(_("Hidden")), toolTip=tip(_("The players do not see it.")))
        self.group = configured(
            QLineEdit(placeholderText=_("Group")),
            accessibleName=_("Group"),
            toolTip=tip(_("Tokens of one group are revealed together and share a turn.")),
        )
        self.entries = SearchList(_("Library"), _("Search the library"))
        self.entries.setSelectionMode(SearchList.SelectionMode.ExtendedSelection)
        self.search, self.problem = self.entries.field, label(role="warning", wrap=True)
        self.preview, self._give = AbilityPreview(), widgets.button("", self._give_chosen, "primary")
        self.preview.setFixedHeight(110)
        self._nothing = label(_("No entry has such a name."), "secondary")
        self._edit = icon_button("mdi6.pencil-outline", _("Edit the entry"), self._edit_entry)
        self._delete = icon_button("mdi6.delete-outline", _("Delete from the library"), self._delete_chosen)
        self._undo = icon_button("mdi6.undo", _("Undo the last change to the library"), self._undo_change)
        self._import = icon_button(
            "mdi6.file-import-outline", _("Import creatures…"), lambda: import_dialog(workspace)
        )
        self._lay_out()
        self.name.textChanged.connect(self._show_template)
        self.name.textEdited.connect(self._look_up)
        self.name.returnPressed.connect(self._take_match)
        self.side.currentIndexChanged.connect(self._show_template)
        self.search.textChanged.connect(self._follow_search)
        self.search.returnPressed.connect(self.entries.choose_first)
        self.entries.chosen_changed.connect(self._take_chosen)
        self.entries.doubleClicked.connect(self._edit_entry)
        workspace.selection_changed.connect(self._show_ability)
        self.library_store.changed.connect(self._follow_library)
        self._fill()

    def _lay_out(self) -> None:
        new = icon_button("mdi6.plus", _("New entry"), self._new_entry)
        tools = (self._undo, self._import, new, self._edit, self._delete)
        top = column(
            label(_("New token"), "heading"),
            row(self.face, column(self.name, row(self.side, self.size_box))),
            row(self.basis, self._forget),
            row(self.hide_it, self.group, spacing=12),
            margin=12,
        )
        library = column(
            row(label(_("Library"), "heading"), None, *tools, spacing=0),
            self.search,
            self.problem,
            self._nothing,
            self.entries,
            self.preview,
            self._give,
            margin=12,
        )
        self.setLayout(column(top, widgets.separator(), library, spacing=0))

    def showEvent(self, event: QShowEvent) -> None:
        """Gives the name the keyboard, so that its letters are not taken for shortcuts."""
        if not event.spontaneous():
            self.name.setFocus()
            self.name.selectAll()

    def await_next_name(self) -> None:
        """Takes the keyboard back after a hero is placed, since the next one has another name."""
        # This empties the field's own history, so that Undo takes back the hero.
        self.name.setText(self.name.text())
        self.name.setFocus()
        self.name.selectAll()

    def with_choices(self, name: str, basis: Token | None = None) -> Token:
        """Returns a token with the panel's side, size and hiding. Unnamed, it is called after its side."""
        return replace(
            basis or Token("", (0, 0)),
            name=name or name_of("side", self.side.currentData()),
            side=self.side.currentData(),
            size=self.size_box.currentData(),
            hidden=self.hide_it.isChecked(),
            group=self.group.text().strip(),
        )

    def template(self) -> tuple[Token, Picture | None]:
        """Returns the token that the next click places, and its portrait."""
        token = self.with_choices(
            self.name.text().strip() or (self._entry.name if self._entry else ""), self._entry
        )
        return token, portrait_of(token, self.library_store.library.pictures)

    def _show_template(self) -> None:
        (token, picture), entry = self.template(), self._entry
        self.face.show_face(Face(token.side, token.name, token.icon, picture))
        stats = (entry.label, stats_summary(entry, self._workspace.referee.rules)) if entry else ()
        hint = _("A name is enough. Click the map.")
        if match := self._match:
            hint = _("Enter takes the library's “{name}”.").format(name=match.label)
        self.basis.setText(" · ".join(filter(None, stats)) or hint)
        self._forget.setVisible(entry is not None)
        self._edit.setEnabled(len(self._chosen_creatures) == 1)
        self._undo.setEnabled(self.library_store.can_undo)
        self._delete.setEnabled(bool(self._chosen_creatures))
        self._show_ability()
        self._workspace.repaint()

    def _look_up(self, name: str) -> None:
        """Shows the entries that match a blank token's name. A name of the GM's own leaves the list whole."""
        if self._entry is None:
            self.search.setText(name)
            if not self._match:
                self.search.clear()

    @property
    def _match(self) -> Token | None:
        """Returns the creature of the library that best matches the name of a blank token."""
        if self._entry or not self.name.text().strip() or self.name.text() != self.search.text():
            return None
        rows = (row for row in self.entries.found.rows if _begins_words(self.name.text(), row.name))
        return next((row.entry for row in rows if isinstance(row.entry, Token)), None)

    def _take_match(self) -> None:
        if match := self._match:
            self.entries.mark(match)
            self._take(match)

    @property
    def _chosen_creatures(self) -> list[Token]:
        return [entry for entry in self.entries.chosen if isinstance(entry, Token)]

    @property
    def _chosen_ability(self) -> CatalogueEntry | None:
        return next((entry for entry in self.entries.chosen if isinstance(entry, CatalogueEntry)), None)

    @property
    def _receiver(self) -> Token | None:
        """Returns the token to which a chosen ability would be given."""
        selected = self._workspace.selected
        return selected[0] if len(selected) == 1 else None

    def _show_ability(self) -> None:
        entry = self._chosen_ability
        self.preview.setVisible(entry is not None)
        self._give.setVisible(entry is not None)
        if entry is None:
            return
        token = self._receiver
        self.preview.show_text(describe_ability(entry.ability, self._workspace.referee.rules, token))
        self._give.setEnabled(token is not None)
        if token:
            self._give.setText(literal(_("Give it to {name}").format(name=shortened(token.label, 20))))
        else:
            self._give.setText(_("Click the token that gets it"))

    def _give_chosen(self) -> None:
        workspace, entry, token = self._workspace, self._chosen_ability, self._receiver
        if entry is None or token is None or refuses_locked(workspace):
            return
        rules = workspace.referee.rules
        try:
            sheet = replace(token, abilities=with_ability(token.abilities, entry.for_token(token), rules))
        except Refusal as refusal:
            workspace.notify(str(refusal))
            return
        if workspace.submit(EditSheet(token=token.id, sheet=sheet)):
            text = _("{token} now has “{name}”.")
            if any(rules.stat(token, key) is None for key in needed_stats([entry.ability], rules)):
                text = _("{token} now has “{name}”. Its sheet lacks figures that this uses.")
            workspace.notify(text.format(token=token.label, name=ability_name(entry.ability, rules)))

    def _creature_row(self, entry: Token) -> SearchRow:
        library = self.library_store.library
        summary = stats_summary(entry, self._workspace.referee.rules)
        aside = (
            (summary or _("A sheet to fill in"))
            if entry.side == "party"
            else kind_and_challenge(entry) or summary
        )
        face = Face(entry.side, entry.label, entry.icon, portrait_of(entry, library.pictures))
        return SearchRow(entry, entry.label, aside, Searchable.of(library.names_of(entry), aside), face)

    def _follow_search(self) -> None:
        self._nothing.setVisible(not self.entries.found.rows and bool(self.search.text()))
        self._show_template()

    def _fill(self) -> None:
        rules, creatures = self._workspace.referee.rules, self.library_store.library.entries
        self.entries.set_rows(
            [*map(self._creature_row, creatures.values()), *ability_rows(shipped_abilities(rules), rules)]
        )
        if self._entry and self._entry.id in creatures:
            self.entries.mark(creatures[self._entry.id])
        self.problem.setText(self.library_store.problem)
        self.problem.setVisible(bool(self.library_store.problem))
        self._follow_search()

    def _follow_library(self) -> None:
        if self._entry and (now := self.library_store.library.entries.get(self._entry.id)) != self._entry:
            self._take(now)
        self._fill()

    def _take(self, entry: Token | None) -> None:
        self._entry = entry
        self.name.setText(entry.name if entry else "")
        widgets.choose(self.size_box, entry.size if entry else "medium")
        if entry:
            widgets.choose(self.side, entry.side)
        self._show_template()

    def _take_chosen(self) -> None:
        self._take(next(reversed(self._chosen_creatures), None))

    def _start_blank(self) -> None:
        self._take(None)
        self._fill()
        self.name.setFocus()

    def _new_entry(self) -> None:
        blank = Token("", (0, 0), side=self.side.currentData(), size=self.size_box.currentData())
        self._open_sheet(blank)

    def _edit_entry(self) -> None:
        for entry in self._chosen_creatures[:1]:
            self._open_sheet(entry)

    def _open_sheet(self, entry: Token) -> None:
        def save(edited: Token, picture: Picture | None) -> None:
            if not edited.name:
                raise Refusal(_("An entry needs a name."))
            is_renamed = slug(edited.name) != slug(entry.name)
            if is_renamed and (namesake := self.library_store.library.named(edited.name)):
                raise Refusal(_("The library already has “{name}”.").format(name=namesake.name))
            self.library_store.change(lambda library: library.put(edited, picture))
            library = self.library_store.library
            if is_renamed:
                self.search.clear()
            self._take(library.entries.get(edited.id) or library.named(edited.name))
            self._fill()

        picture = portrait_of(entry, self.library_store.library.pictures)
        SheetDialog(self._workspace, entry, picture, save, on_map=False).open()

    def _delete_chosen(self) -> None:
        chosen = self._chosen_creatures
        text = _("Deleted from the library: {names}. The arrow above the list undoes it.")
        names = shortened(_(", ").join(entry.label for entry in chosen), _LONGEST_NAMES)
        self._attempt(
            lambda: self.library_store.change(lambda library: library.without(entry.id for entry in chosen)),
            text.format(names=names),
        )

    def _undo_change(self) -> None:
        self._attempt(self.library_store.undo, _("The last change to the library is undone."))

    def _attempt(self, change: Callable[[], None], done: str) -> None:
        try:
            change()
        except Refusal as refusal:
            self._workspace.notify(str(refusal))
        else:
            self._workspace.notify(done)
