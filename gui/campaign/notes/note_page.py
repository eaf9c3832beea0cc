"""Shows one note, handout or place of a room key, to read or to edit."""

from pathlib import PurePosixPath

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QMenu, QSizePolicy, QWidget

from masume.core.campaign.notes.files import NoteFile, is_note, stem_of
from masume.core.campaign.notes.kinds import NoteKind, kind_of_note, title_of_note
from masume.core.campaign.notes.markup import as_markdown, picture_markdown
from masume.core.campaign.notes.room_key import heading_for, name_of_place, section_for, with_section
from masume.core.errors import Refusal
from masume.core.formats.files import is_file
from masume.core.i18n import _
from masume.gui import theme
from masume.gui.campaign.notes.handout_slides import HandoutSlides
from masume.gui.campaign.notes.note_editor import NoteEditor
from masume.gui.campaign.notes.note_view import NoteView
from masume.gui.campaign.notes.notebook import Notebook, PageAddress
from masume.gui.widgets import button, column, configured, icon_button, label, open_beneath, row

_PREVIEW_MS = 200
_NAME_STYLE = """
    QLineEdit { font-size: 16px; font-weight: 600; padding: 2px 1px; }
    QLineEdit:!focus, QLineEdit:read-only { background: transparent; border-color: transparent; }
"""


class NotePage(QWidget):
    """A wide page shows the note as it will read beside the text that is being typed."""

    wanted = Signal(object)
    """The page asks to be turned to this `PageAddress`."""

    def __init__(self, notebook: Notebook, slides: HandoutSlides, narrow: bool) -> None:
        super().__init__()
        self._notebook, self._slides, self._narrow = notebook, slides, narrow
        self.address, self.editing = PageAddress(), False
        self._note: NoteFile | None = None
        self.name = configured(QLineEdit(), accessibleName=_("Name"), styleSheet=_NAME_STYLE)
        self.view, self.editor = NoteView(notebook), NoteEditor(notebook)
        self._remark = label(role="secondary", wrap=True)
        self._edit = button("", lambda: self.edit(not self.editing), small=narrow)
        self._link = button(_("Link…"), self.editor.begin_link, small=narrow)
        self._link.setIcon(theme.icon("mdi6.link-variant"))
        self._show = button("", lambda: slides.step(self.address.file), "primary", narrow)
        self._copy = button(_("Copy the text"), self._copy_text, small=narrow)
        self._restore = button(_("Restore"), self._restore_file, "primary", narrow)
        self._whole = button(_("Whole key"), self._show_whole_key, small=narrow)
        self._more = icon_button(
            "mdi6.dots-vertical", _("More"), lambda: open_beneath(self._more, self._fill_menu)
        )
        self._preview = QTimer(self, singleShot=True, interval=_PREVIEW_MS)
        self._preview.timeout.connect(self.refresh)
        self._lay_out()
        self.name.editingFinished.connect(self._rename)
        self.name.returnPressed.connect(lambda: (self.editor if self.editing else self.view).setFocus())
        self.editor.typed.connect(self._take_typing)
        self.editor.escaped.connect(lambda: self.edit(False))

    def _lay_out(self) -> None:
        buttons = self._restore, self._show, self._copy, self._whole, self._link, self._edit
        for part in (self.editor, self.view):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        text = row(self.editor, self.view, spacing=16)
        if self._narrow:
            self.setLayout(column(self.name, text, self._remark, row(*buttons, None, self._more, spacing=4)))
        else:
            self.setLayout(column(row(self.name, *buttons, self._more), self._remark, text))

    @property
    def _kind(self) -> NoteKind:
        return kind_of_note(self.address.file, self._notebook.targets) if self.address.file else "note"

    def turn_to(self, address: PageAddress, editing: bool = False) -> None:
        self._rename()
        self._notebook.save()
        self.address, self.editing = address, editing
        self.refresh()
        self.view.scroll_to(address.heading)
        if editing:
            self.editor.setFocus()

    def clear(self) -> None:
        self.address, self.editing, self._note = PageAddress(), False, None
        self.name.setModified(False)
        self.editor.show_text("", "")

    def refresh(self) -> None:
        """Shows the file as it now is."""
        file, _heading, place_text = self.address
        self._note, remark, kind = None, "", self._kind
        try:
            if is_note(file) and not (place_text and not is_file(self._notebook.campaign.folder / file)):
                self._note = self._notebook.note(file)
        except Refusal as refusal:
            remark = str(refusal)
        text = self._note.text if self._note else ""
        self.editing = self.editing and self._note is not None
        if self.editing:
            self.editor.show_text(text, file)
        name = title_of_note(file, self._notebook.targets) if file else ""
        if place_text:
            name, text, remark = self._place(text, remark)
        elif file and not is_note(file):
            text = picture_markdown(PurePosixPath(file).name)
        elif kind != "handout" and text.partition("\n")[0] == f"# {name}":
            text = text.partition("\n")[2]  # The name stands above it already.
        if not (self._narrow and self.editing):
            self.view.show_text(text, file)
        if not self.name.isModified() and self.name.text() != name:
            self.name.setText(name)
            self.name.setCursorPosition(0)
        self._show_controls(kind, remark)

    def _place(self, key_text: str, remark: str) -> tuple[str, str, str]:
        """Returns a place's name, its own text with its part of the key, and a remark."""
        own = self.address.place_text.strip()
        name, heading = name_of_place(own), heading_for(key_text, own)
        first, *lines = own.split("\n")
        if name != " ".join(first.split()):
            name, lines = _("GM note"), [first, *lines]
        section = section_for(key_text, own).partition("\n")[2].strip()
        if self.address.file and not (lines or section or remark):
            remark = _("The room key says nothing of this place yet.")
        parts = "\n".join(map(as_markdown, lines)), section
        return heading.text if heading else name, "\n\n---\n\n".join(filter(None, parts)), remark

    def _show_controls(self, kind: NoteKind, remark: str) -> None:
        file, _heading, place_text = self.address
        is_own = bool(file) and not place_text and kind != "deleted"
        self.name.setReadOnly(not (is_own and kind in ("note", "handout")))
        self._remark.setText(remark)
        self._edit.setText(_("Done") if self.editing else _("Write in the key") if place_text else _("Edit"))
        self._edit.setIcon(theme.icon("mdi6.check" if self.editing else "mdi6.pencil-outline"))
        self._show.setText(self._slides.next_step(file))
        for part, shown in (
            (self.editor, self.editing),
            (self.view, not (self._narrow and self.editing)),
            (self._remark, bool(remark)),
            (self._edit, bool(file and place_text) or (is_own and self._note is not None)),
            (self._link, self.editing),
            (self._show, kind == "handout" and not (self._narrow and self.editing)),
            (self._copy, kind == "players-log" and not self.editing),
            (self._restore, kind == "deleted"),
            (self._whole, bool(place_text and self._note)),
            (self._more, is_own),
        ):
            part.setVisible(shown)

    def _take_typing(self, text: str) -> None:
        if self._note:
            self._notebook.type_into(self._note, text)
            self._preview.start()

    def edit(self, editing: bool) -> None:
        """Begins or ends editing. A place is edited in its map's key, which gains a heading for it."""
        file, _heading, place_text = self.address
        if place_text:
            with self._notebook.telling():
                self._edit_place(file, place_text)
            return
        self._notebook.save()
        self.editing = editing
        self.refresh()
        if editing:
            self.editor.mark_links_again()
            self.editor.setFocus()
        elif self._narrow:
            self._notebook.workspace.focus_map()

    def _edit_place(self, file: str, place_text: str) -> None:
        notebook = self._notebook
        title = title_of_note(file, notebook.targets)
        notebook.create_if_missing(file, f"# {as_markdown(title)}\n")
        note = notebook.note(file)
        notebook.type_into(note, with_section(note.text, place_text))
        heading = heading_for(note.text, place_text)
        self.wanted.emit(PageAddress(file, heading.text if heading else ""))
        self.edit(True)
        self.editor.go_to_line(max(heading.first_line + 1, heading.end_line - 2) if heading else 0)

    def _show_whole_key(self) -> None:
        heading = heading_for(self._note.text, self.address.place_text) if self._note else None
        self.wanted.emit(PageAddress(self.address.file, heading.text if heading else ""))

    def begin_renaming(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _rename(self) -> None:
        if not self.name.isModified():
            return
        self.name.setModified(False)
        with self._notebook.telling():
            self.address = PageAddress(self._notebook.rename(self.address.file, self.name.text().strip()))
        self._notebook.refresh()

    def _fill_menu(self, menu: QMenu) -> None:
        if not self.name.isReadOnly():
            menu.addAction(_("Rename"), self.begin_renaming)
        menu.addAction(_("Delete"), self._delete)

    def _delete(self) -> None:
        file = self.address.file
        with self._notebook.telling():
            self._notebook.delete(file)
            self.wanted.emit(PageAddress())
            text = _("“{name}” is now under Deleted, from where you can restore it.")
            self._notebook.workspace.notify(text.format(name=stem_of(file)))

    def _restore_file(self) -> None:
        with self._notebook.telling():
            self.wanted.emit(PageAddress(self._notebook.restore(self.address.file)))

    def _copy_text(self) -> None:
        QGuiApplication.clipboard().setText(self._note.text if self._note else "")
        self._notebook.workspace.notify(_("The text is on the clipboard."))
