"""This module shows an import's report, with the choices that the file leaves open."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QComboBox, QFrame, QMainWindow, QScrollArea, QWidget

from masume.core.formats.loaded import CELL_SIZES, ImportChoices, OfferedChoices
from masume.core.formats.opening import PICTURE_SUFFIXES
from masume.core.i18n import _
from masume.core.model.map import Map
from masume.core.spelling import shortened
from masume.gui.file_dialogs import ask_open_paths
from masume.gui.widgets import (
    Child,
    ElidedLabel,
    button,
    choice,
    clear,
    column,
    icon_button,
    label,
    row,
    separator,
    show_new_children,
)
from masume.gui.workspace import Tab, Workspace

_WIDTH, _TALLEST, _MARGIN = 380, 420, 12
_BELOW_RULER = 28


@dataclass
class ImportCardContent:
    """This is what the card shows for one tab."""

    title: str
    summary: str
    remarks: tuple[str, ...]
    offered: OfferedChoices
    choices: ImportChoices
    map: Map
    """This is the map as it was when the card was last brought up."""
    shown: bool = True
    beneath: "ImportCardContent | None" = None
    """This is the map's own report, where this one is of characters that joined it."""


def ask_for_picture(parent: QWidget | None, folder: Path) -> Path | None:
    kinds = f"{_('Pictures')} ({' '.join(f'*{suffix}' for suffix in PICTURE_SUFFIXES)})"
    return next(iter(ask_open_paths(parent, _("Choose a picture"), folder, kinds)), None)


def _holder(workspace: Workspace) -> QWidget | None:
    window = workspace.dialog_parent
    return window.centralWidget() if isinstance(window, QMainWindow) else window


def found_card(workspace: Workspace) -> "ImportReportCard | None":
    holder, direct = _holder(workspace), Qt.FindChildOption.FindDirectChildrenOnly
    return holder.findChild(ImportReportCard, options=direct) if holder else None


class ImportReportCard(QFrame):
    """This card shows the report of the map in front, until the GM works on that map. A window has one."""

    def __init__(self, workspace: Workspace, read_again: Callable[[ImportChoices], None]) -> None:
        super().__init__(_holder(workspace))
        self._workspace, self._read_again = workspace, read_again
        self.reports: WeakKeyDictionary[Tab, ImportCardContent] = WeakKeyDictionary()
        self.setProperty("role", "card")
        # A click on the card is not meant for the map beneath it.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.title, self.summary = ElidedLabel("title"), label(role="secondary", wrap=True)
        self._asked, self._remarks, self._page = column(), column(), QWidget()
        self._page.setLayout(self._remarks)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setFrameShape(QFrame.Shape.NoFrame)
        self._scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroll.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._scroll.setWidget(self._page)
        self._page.setAutoFillBackground(False)
        self._scroll.viewport().setAutoFillBackground(False)
        top = row(
            self.title, icon_button("mdi6.close", _("Close the account"), lambda: self.set_shown(False))
        )
        top.setStretch(0, 1)
        self._layout = column(top, self.summary, self._asked, separator(), self._scroll, margin=_MARGIN)
        self.setLayout(self._layout)
        workspace.switched.connect(self.refresh)
        workspace.changed.connect(self._make_way)
        if parent := self.parentWidget():
            parent.installEventFilter(self)

    @property
    def report(self) -> ImportCardContent | None:
        return self.reports.get(self._workspace.tab)

    def show_report(self, report: ImportCardContent) -> None:
        earlier = self.report
        report.beneath = earlier and (earlier.beneath or earlier)
        self.reports[self._workspace.tab] = report
        self.refresh()

    def set_shown(self, shown: bool) -> None:
        if report := self.report:
            if report.beneath and not shown:
                report = self.reports[self._workspace.tab] = report.beneath
            report.shown, report.map = shown, self._workspace.map
        self.refresh()

    def _make_way(self) -> None:
        report, now = self.report, self._workspace.map
        # Answering the question of the preset changes only the options, and is no work on the map.
        if report and report.shown and replace(report.map, options=now.options) != now:
            self.set_shown(False)

    def refresh(self) -> None:
        if not (report := self.report) or not report.shown:
            self.hide()
            return
        self.title.setText(report.title)
        self.summary.setText(report.summary)
        clear(self._asked)
        self._asked.addLayout(column(*self._questions(report)))
        clear(self._remarks)
        for text in report.remarks or (_("Everything in the file was carried over."),):
            bullet, words = label("•", "secondary"), label(text, wrap=True)
            bullet.setAlignment(Qt.AlignmentFlag.AlignTop)
            self._remarks.addLayout(line := row(bullet, words))
            line.setStretch(1, 1)
        self._remarks.addStretch(1)
        self.show()
        show_new_children(self)
        self._place()
        self.raise_()

    def _questions(self, report: ImportCardContent) -> list[Child]:
        offered, choices, asked = report.offered, report.choices, []

        def question(text: str, box: QComboBox, answer: Callable[[int], ImportChoices]) -> Child:
            box.setAccessibleName(text)
            box.activated.connect(lambda index: self._answer(answer(index)))
            line = row(label(text), box)
            line.setStretch(1, 1)
            return line

        if offered.cell:
            box = choice(
                zip(CELL_SIZES, (_("A square (5 ft)"), _("A block (10 ft)")), strict=True),
                choices.cell or offered.usual_cell,
            )
            asked.append(
                question(_("One cell is"), box, lambda index: choices._replace(cell=CELL_SIZES[index]))
            )
        if len(offered.parts) > 1:
            parts = [(0, _("All, as floors"))] if offered.as_floors else []
            parts += [(number, shortened(name, 24)) for number, name in enumerate(offered.parts, 1)]
            box = choice(parts, offered.part)
            text = _("Page") if offered.pages else _("Table or level")
            # Another level has another picture.
            asked.append(
                question(
                    text, box, lambda index: choices._replace(picture=None, part=parts[index][0] or None)
                )
            )
        if offered.picture:
            asked.append(
                button(_("Choose its picture…"), self._choose_picture, "" if choices.picture else "primary")
            )
        return asked

    def _choose_picture(self) -> None:
        report, source = self.report, self._workspace.tab.source
        if report and source and (path := ask_for_picture(self._workspace.dialog_parent, source.parent)):
            self._answer(report.choices._replace(picture=path))

    def _answer(self, choices: ImportChoices) -> None:
        if self.report and choices != self.report.choices:
            self._read_again(choices)
            self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and not self.isHidden():
            self._place()
        return False

    def _place(self) -> None:
        if not (parent := self.parentWidget()):
            return
        width = min(_WIDTH, parent.width() - 2 * _MARGIN)
        self._scroll.setFixedHeight(0)
        rest = self._layout.totalHeightForWidth(width)
        # Measured as if the scroll bar showed: once it does, the text wraps further and keeps it there.
        bar = self._scroll.verticalScrollBar().sizeHint().width()
        wanted = self._remarks.totalHeightForWidth(width - 2 * (_MARGIN + self.frameWidth()) - bar)
        room = min(_TALLEST, parent.height() - _BELOW_RULER - _MARGIN) - rest
        self._scroll.setFixedHeight(max(0, min(wanted, room)))
        self.setGeometry(parent.width() - width - _MARGIN, _BELOW_RULER, width, rest + self._scroll.height())
