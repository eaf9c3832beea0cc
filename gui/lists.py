"""Holds the model and the view on which the turn order and the log are built."""

from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListView

RowT = TypeVar("RowT")
ListIndex = QModelIndex | QPersistentModelIndex


class RowModel(QAbstractListModel, Generic[RowT]):
    """The model holds a list of values. A delegate paints them, and `text_of` words them."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[RowT] = []

    def text_of(self, row: RowT) -> str:
        """Returns the plain text that a screen reader says for the row."""
        raise NotImplementedError

    def look_alike(self, old: RowT, new: RowT) -> bool:
        """Says whether two rows that differ are painted the same."""
        return False

    def reset_rows(self, rows: list[RowT]) -> None:
        """Replaces the rows, and has the view measure them all again."""
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def set_rows(self, rows: list[RowT]) -> None:
        """Replaces the rows. If their number stays the same, only those that differ are painted again."""
        if len(rows) != len(self.rows):
            self.reset_rows(rows)
            return
        before, self.rows = self.rows, rows
        for number, (old, new) in enumerate(zip(before, rows, strict=True)):
            if old != new and not self.look_alike(old, new):
                self.dataChanged.emit(self.index(number), self.index(number))

    def rowCount(self, parent: ListIndex | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.rows)

    def data(self, index: ListIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if index.isValid() and role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return self.text_of(self.rows[index.row()])
        return None


class PlainListView(QListView):
    """This view has no selection of its own and never takes the keyboard, which stays with the map."""

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QListView.SelectionMode.NoSelection)
        self.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setAutoScroll(False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Takes a quick second click as a click like the first."""
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Passes on the keys that a field inside the view did not use."""
        event.ignore()
