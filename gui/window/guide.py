"""Shows the guide in a window of its own, in the window's language. It needs no network and no browser."""

import re
from importlib import resources
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from PySide6.QtCore import QSize, Qt, QUrl, Signal
from PySide6.QtGui import QImage, QKeySequence, QResizeEvent, QShortcut, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QTreeWidget, QTreeWidgetItem, QWidget

from masume.core.i18n import _, language
from masume.gui import theme
from masume.gui.campaign.notes.note_view import fitted, style_sheet
from masume.gui.widgets import column, configured, icon_button, row

_FOLDERS = {"en": "guide", "ja": "ja"}
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_SIZE = QSize(1040, 820)
_CONTENTS_WIDTH, _TALLEST_PICTURE, _PAGE_MARGIN = 270, 560, 20
_PLACE = Qt.ItemDataRole.UserRole
_READING_STYLE = """
    p, li { line-height: 130%; } li { margin-bottom: 4px; } p.picture { line-height: 100%; }
    h2 { margin-top: 22px; } td, th { padding: 5px; }
"""


class ManualHeading(NamedTuple):
    """A heading has its words, and the anchor by which links name it."""

    text: str
    anchor: str


class ManualPage(NamedTuple):
    """This is one Markdown file of the manual, ready to show."""

    html: str
    headings: list[ManualHeading]
    links: list[str]
    pictures: list[str]


def guide_contents() -> Path:
    """Returns the guide's first page in the current language. It links to each chapter in turn."""
    return Path(str(resources.files("masume.docs"))).resolve() / _FOLDERS[language()] / "README.md"


def read_page(path: Path) -> ManualPage:
    """Reads a page, and gives its headings the anchors that they have on a code host."""
    tokens = _MARKDOWN.parse(path.read_text("utf-8"))
    headings, links, pictures = [], [], []
    for opening, inline in pairwise(tokens):
        parts = inline.children or []
        links += [str(part.attrs["href"]) for part in parts if part.type == "link_open"]
        if shown := [str(part.attrs["src"]) for part in parts if part.type == "image"]:
            pictures += shown
            opening.attrSet("class", "picture")
        if opening.type == "heading_open":
            text = "".join(part.content for part in parts)
            headings.append(ManualHeading(text, re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")))
            opening.attrSet("id", headings[-1].anchor)
    return ManualPage(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}), headings, links, pictures)


class ManualView(QTextBrowser):
    """The view shows one page with its pictures fitted to the width, and follows links within the manual."""

    turned = Signal()

    def __init__(self, first_page: Path) -> None:
        super().__init__(openLinks=False)
        self._manual = first_page.parent.parent
        self.path, self._page = first_page, read_page(first_page)
        self.history: list[tuple[Path, int]] = []
        """These are the pages that were left, each with how far it was scrolled."""
        self.setAccessibleName(_("Guide"))
        self.setStyleSheet("QTextBrowser { font-size: 15px; }")
        self.anchorClicked.connect(self._follow)
        self._lay_out()

    def turn_to(self, path: Path, anchor: str = "") -> None:
        self.history.append((self.path, self.verticalScrollBar().value()))
        self._show(path)
        if anchor:
            self.scrollToAnchor(anchor)

    def go_back(self) -> None:
        if self.history:
            path, scrolled = self.history.pop()
            self._show(path)
            self.verticalScrollBar().setValue(scrolled)

    def _follow(self, link: QUrl) -> None:
        path = (self.path.parent / link.path()).resolve() if link.path() else self.path
        if link.isRelative() and path.is_relative_to(self._manual):
            self.turn_to(path, link.fragment())

    def _show(self, path: Path) -> None:
        self.path, self._page = path, read_page(path)
        self._lay_out()
        self.turned.emit()

    def _lay_out(self) -> None:
        document = self.document()
        document.clear()
        document.setDocumentMargin(_PAGE_MARGIN)
        document.setIndentWidth(24)
        colours = (theme.colour(name).name() for name in ("accent_text", "secondary", "control"))
        document.setDefaultStyleSheet(style_sheet(*colours) + _READING_STYLE)
        room = QSize(max(40, self.width() - 3 * _PAGE_MARGIN), _TALLEST_PICTURE)
        for name in self._page.pictures:
            picture = fitted(QImage(str(self.path.parent / name)), room, self.devicePixelRatioF())
            document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)
        document.setHtml(self._page.html)
        # Asking for the size finishes the layout, without which the page cannot be scrolled yet.
        document.size()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.verticalScrollBar().setValue(0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # The scroll bar's coming and going is too small a change to fit the pictures again.
        if self._page.pictures and abs(event.size().width() - event.oldSize().width()) > _PAGE_MARGIN:
            self.refresh()

    def refresh(self) -> None:
        """Lays the page out for the present width and theme, and keeps the reader's place."""
        scrolled = self.verticalScrollBar().value()
        self._lay_out()
        self.verticalScrollBar().setValue(scrolled)


class GuideWindow(QDialog):
    """The window has the contents on its left and a page on its right.

    It has no parent, so that the map can come in front of it while the GM follows its steps.
    """

    def __init__(self, gms_window: QWidget) -> None:
        super().__init__(None, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setScreen(gms_window.screen())
        gms_window.destroyed.connect(self.deleteLater)
        self.setWindowTitle(_("Guide"))
        first_page = guide_contents()
        self.view = ManualView(first_page)
        self.contents = configured(
            QTreeWidget(), headerHidden=True, rootIsDecorated=False, accessibleName=_("Contents")
        )
        self.contents.setFixedWidth(_CONTENTS_WIDTH)
        self.contents.ensurePolished()
        chapters = [first_page.with_name(link) for link in read_page(first_page).links]
        self._chapters = {path: self._list_chapter(path) for path in (first_page, *chapters)}
        self.back = icon_button("mdi6.arrow-left", _("Back"), self.view.go_back)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Back), self).activated.connect(self.view.go_back)
        side = column(row(self.back, None), self.contents)
        self.setLayout(layout := row(side, self.view, margin=10, spacing=10))
        layout.setStretch(1, 1)
        self.resize(_SIZE.boundedTo(self.screen().availableSize() - QSize(40, 70)))
        self.contents.itemClicked.connect(self._turn_to_entry)
        self.contents.itemActivated.connect(self._turn_to_entry)
        self.view.turned.connect(self._mark_chapter)
        self._mark_chapter()
        self.view.setFocus()

    def _list_chapter(self, path: Path) -> QTreeWidgetItem:
        title, *sections = read_page(path).headings
        chapter = QTreeWidgetItem(self.contents, [title.text])
        chapter.setData(0, _PLACE, [str(path), ""])
        for section in sections:
            QTreeWidgetItem(chapter, [section.text]).setData(0, _PLACE, [str(path), section.anchor])
        return chapter

    def _turn_to_entry(self, entry: QTreeWidgetItem) -> None:
        path, anchor = entry.data(0, _PLACE)
        self.view.turn_to(Path(path), anchor)
        self.contents.setCurrentItem(entry)

    def _mark_chapter(self) -> None:
        """Unfolds the sections of the chapter that is shown, and of no other."""
        self.contents.clearSelection()
        for path, chapter in self._chapters.items():
            chapter.setExpanded(path == self.view.path)
            if path == self.view.path:
                self.contents.setCurrentItem(chapter)
        self.back.setEnabled(bool(self.view.history))

    def bring_to_front(self) -> None:
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
