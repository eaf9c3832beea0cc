"""Defines the editor's page of TOML."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QFontDatabase, QTextCursor, QTextFormat
from PySide6.QtWidgets import QListWidgetItem, QPlainTextEdit, QTextEdit, QWidget

from masume.core.i18n import _
from masume.gui import theme
from masume.gui.house_rules.draft import HouseRulesDraft
from masume.gui.widgets import column, configured, label, list_widget, row

_PAUSE_MS = 250


class TomlPage(QWidget):
    """This page edits the house rules as TOML, and lists their problems by line."""

    def __init__(self, draft: HouseRulesDraft) -> None:
        super().__init__()
        self._draft = draft
        self.text = configured(QPlainTextEdit(), accessibleName="TOML")
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.problems = configured(list_widget(), accessibleName=_("Problems"), wordWrap=True)
        self.problems.setFixedHeight(110)
        self._verdict, self._place = label(role="secondary"), label(role="secondary")
        self.setLayout(column(self.text, row(self._verdict, None, self._place), self.problems, margin=6))
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self.flush)
        self.text.textChanged.connect(self._pause.start)
        self.text.cursorPositionChanged.connect(self._show_place)
        self.problems.itemClicked.connect(self._go_to)
        self.problems.itemActivated.connect(self._go_to)
        draft.changed.connect(self._follow)
        self._follow()
        self._show_place()

    def flush(self) -> None:
        """Hands what has been typed to the draft."""
        self._pause.stop()
        if self.text.document().isModified():
            self.text.document().setModified(False)
            # An empty text would mean no house rules, with nowhere left to type.
            self._draft.replace(self._typed() or "\n")

    def _typed(self) -> str:
        # `toPlainText` would turn no-break spaces into plain ones.
        return self.text.document().toRawText().replace("\u2029", "\n")

    def _follow(self) -> None:
        draft = self._draft
        if draft.text not in (self._typed(), "\n"):
            self.text.setPlainText(draft.text)
        self.text.setReadOnly(not draft.text)
        self.problems.clear()
        marks, wash = [], QColor(theme.colour("enemy"))
        wash.setAlpha(50)
        for problem in draft.problems:
            item = QListWidgetItem(
                theme.icon("mdi6.alert-circle-outline", "enemy"), problem.text, self.problems
            )
            item.setData(Qt.ItemDataRole.UserRole, problem.line)
            mark = QTextEdit.ExtraSelection()
            marks.append(mark)
            mark.cursor = self._cursor(problem.line)
            mark.format.setBackground(wash)
            mark.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.text.setExtraSelections(marks)
        self.problems.setVisible(bool(marks))
        self._verdict.setText(
            _("These are left out, and the rest is in force:") if marks else _("No problems.")
        )

    def _cursor(self, line: int) -> QTextCursor:
        document = self.text.document()
        return QTextCursor(document.findBlockByNumber(min(line, document.blockCount()) - 1))

    def _go_to(self, item: QListWidgetItem) -> None:
        self.text.setTextCursor(self._cursor(item.data(Qt.ItemDataRole.UserRole)))
        self.text.setFocus()

    def _show_place(self) -> None:
        self._place.setText(_("Line {line}").format(line=self.text.textCursor().blockNumber() + 1))
