"""Puts the list of notes and the page together: side by side on Home, and in turn beside the map."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from masume.core.campaign.folder import NOTE_SUFFIXES, NOTES
from masume.core.campaign.notes.handouts import HANDOUTS
from masume.core.campaign.notes.markup import NoteLink
from masume.core.formats.files import is_file
from masume.core.formats.opening import PICTURE_SUFFIXES
from masume.core.i18n import _, pgettext
from masume.gui import theme
from masume.gui.campaign.notes.following_links import open_target
from masume.gui.campaign.notes.handout_slides import HandoutSlides
from masume.gui.campaign.notes.note_list import NoteList
from masume.gui.campaign.notes.note_page import NotePage
from masume.gui.campaign.notes.notebook import Notebook, PageAddress
from masume.gui.file_dialogs import accept_copy, ask_open_paths, last_folder
from masume.gui.widgets import button, column, icon_button, label, open_beneath, row

_LIST_WIDTH = 290


class NotesPanel(QFrame):
    """The panel is narrow if it is given a way to `close`, since it then stands beside the map."""

    left_for_map = Signal(object)
    """A link on the page of this `PageAddress` has brought a map to the front."""

    def __init__(
        self, notebook: Notebook, slides: HandoutSlides, close: Callable[[], None] | None = None
    ) -> None:
        super().__init__()
        self._notebook, self._narrow = notebook, close is not None
        self._earlier: list[PageAddress] = []
        self._campaign = notebook.store.campaign
        self.list, self.page = NoteList(notebook, slides), NotePage(notebook, slides, self._narrow)
        self._side = QWidget()
        self._back = icon_button("mdi6.arrow-left", _("Back"), self.go_back)
        self._all = icon_button("mdi6.format-list-bulleted", _("All notes"), lambda: self.open(PageAddress()))
        self._heading = label(pgettext("notebook", "Notes"), "heading")
        self._advice = label(role="secondary", wrap=True)
        self._new_handout = button(
            _("New handout"), lambda: open_beneath(self._new_handout, self._offer_handouts)
        )
        self._lay_out(close)
        self.setAcceptDrops(True)
        self.list.chosen.connect(lambda file: self.open(PageAddress(file)))
        self.page.wanted.connect(self.open)
        self.page.view.link_clicked.connect(self.follow)
        notebook.changed.connect(self._follow_files)
        slides.changed.connect(self.refresh)

    def _lay_out(self, close: Callable[[], None] | None) -> None:
        new_note = button(_("New note"), self.new_note)
        new_note.setIcon(theme.icon("mdi6.plus"))
        self._new_handout.setIcon(theme.icon("mdi6.plus"))
        self._side.setLayout(column(row(new_note, self._new_handout, None), self._advice, self.list))
        if close:
            self.setObjectName("panel")
            # Until it has a note, the page shows every button, which would make the dock too wide.
            self.page.hide()
            closer = icon_button("mdi6.close", _("Close"), close)
            header = row(self._heading, self._back, self._all, None, closer, spacing=0)
            self.setLayout(column(header, self._side, self.page, margin=8, spacing=4))
        else:
            self._side.setFixedWidth(_LIST_WIDTH)
            layout = row(self._side, column(self._back, None), spacing=8)
            layout.addWidget(self.page, 100)
            layout.addStretch(1)
            self.setLayout(layout)
            self.setContentsMargins(0, 12, 0, 0)
            for each in (self._all, self._heading):
                each.setParent(self)
                each.hide()

    def open(self, address: PageAddress, editing: bool = False) -> None:
        self._follow_campaign()
        if address != self.page.address:
            self._earlier.append(self.page.address)
        self._turn_to(address, editing)

    def go_back(self) -> None:
        """Turns to the page before, but passes over a file that has since been deleted or renamed."""
        campaign = self._notebook.store.campaign
        while self._earlier:
            address = self._earlier.pop()
            if (
                not address.file
                or address.place_text
                or (campaign and is_file(campaign.folder / address.file))
            ):
                self._turn_to(address)
                return

    def _turn_to(self, address: PageAddress, editing: bool = False) -> None:
        self._show_parts(address)
        self.page.turn_to(address, editing)
        self.refresh()

    def _follow_campaign(self) -> None:
        if self._campaign is not self._notebook.store.campaign:
            self._campaign, self._earlier = self._notebook.store.campaign, []
            self.page.clear()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _follow_files(self) -> None:
        self.refresh()
        if self.isVisible() and self.page.editing:
            self.page.editor.mark_links_again()

    def refresh(self) -> None:
        self._follow_campaign()
        if self.isVisible():
            self._show_parts(self.page.address)
            self.page.refresh()

    def _show_parts(self, address: PageAddress) -> None:
        has_page, in_campaign = any(address), self._notebook.store.campaign is not None
        listing = in_campaign and not (self._narrow and has_page)
        self.page.setVisible(has_page)
        self._side.setVisible(listing)
        self._back.setVisible(has_page)
        self._back.setEnabled(any(each for each in self._earlier if in_campaign or any(each)))
        if self._narrow:
            self._heading.setVisible(not has_page)
            self._all.setVisible(has_page and in_campaign)
        if listing:
            self.list.refresh(address.file)
            self._advice.setText(
                _(
                    "Notes are Markdown files in the campaign's folder. Room keys, handouts and the log of "
                    "each game night are listed here too."
                )
            )
            self._advice.setVisible(not self.list.rows)

    def follow(self, link: NoteLink) -> None:
        notebook, address = self._notebook, self.page.address
        target = notebook.targets.find(link, address.file)
        if target is None:
            notebook.workspace.notify(
                _("Nothing in the campaign is named “{name}”.").format(name=link.target)
            )
        elif target.kind in ("note", "picture"):
            self.open(PageAddress(target.file, target.part))
        else:
            open_target(notebook, target)
            if notebook.workspace.has_map:
                self.left_for_map.emit(address)

    def new_note(self) -> None:
        self._create(NOTES, _("New note"))

    def _create(self, subfolder: str, name: str) -> None:
        with self._notebook.telling():
            self.open(PageAddress(self._notebook.create(subfolder, name)), editing=True)
            self.page.begin_renaming()

    def _offer_handouts(self, menu: QMenu) -> None:
        menu.addAction(
            _("Write a text"), lambda: self._create(HANDOUTS, pgettext("file name", "New handout"))
        )
        menu.addAction(_("Add pictures or texts…"), self.choose_handouts)

    def choose_handouts(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (*PICTURE_SUFFIXES, *NOTE_SUFFIXES, ".txt"))
        start, kinds = last_folder(self._notebook.workspace), f"{_('Handouts')} ({patterns})"
        self._add_handouts(ask_open_paths(self.window(), _("Add handouts"), start, kinds, several=True))

    def _add_handouts(self, paths: list[Path]) -> None:
        with self._notebook.telling():
            if added := self._notebook.add_handouts(paths):
                self.open(PageAddress(added[-1]))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls()]
        if (
            paths
            and self._notebook.store.campaign
            and all(each.suffix.lower() in PICTURE_SUFFIXES for each in paths)
        ):
            accept_copy(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        accept_copy(event)

    def dropEvent(self, event: QDropEvent) -> None:
        accept_copy(event)
        self._add_handouts([Path(url.toLocalFile()) for url in event.mimeData().urls()])
