"""A table on a sheet, with a row for each attack, skill or item."""

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtWidgets import QBoxLayout, QScrollArea, QWidget

from masume.core.i18n import _
from masume.gui import widgets
from masume.gui.widgets import ElidedLabel, column, row

EntryT = TypeVar("EntryT")

_BUTTON = 30
_MOST_SHARE = 9


class Cell(NamedTuple):
    field: QWidget
    """Its accessible name heads the column."""
    width: int
    """In pixels; or, if it is less than ten, a share of what is left."""


def _in_columns(cells: Sequence[Cell]) -> QBoxLayout:
    layout = row(*(cell.field for cell in cells), spacing=4)
    for index, (field, width) in enumerate(cells):
        if width > _MOST_SHARE:
            field.setFixedWidth(width)
        else:
            field.setSizePolicy(field.sizePolicy().Policy.Ignored, field.sizePolicy().verticalPolicy())
            layout.setStretch(index, width)
    return layout


class EntryRow(QWidget, Generic[EntryT]):
    def lay_out(self, first: Sequence[Cell], optional: dict[str, Cell], wanted: Sequence[str]) -> None:
        """The fields that the rule set has no use for are kept out of sight, with what they hold."""
        remove = widgets.icon_button("mdi6.close", _("Remove"), self.hide)
        self.cells = [*first, *(optional[name] for name in wanted), Cell(remove, _BUTTON)]
        self.setLayout(_in_columns(self.cells))

    def entry(self) -> EntryT:
        raise NotImplementedError


class EntryTable(QWidget, Generic[EntryT]):
    def __init__(
        self,
        entries: Sequence[EntryT],
        blank: EntryT,
        make: Callable[[EntryT], EntryRow[EntryT]],
        adding: str,
    ) -> None:
        super().__init__()
        self._blank, self._make = blank, make
        self.rows: list[EntryRow[EntryT]] = []
        self._body, holder = column(None, spacing=3), QWidget()
        holder.setLayout(self._body)
        self._scroll = QScrollArea(widgetResizable=True)
        self._scroll.setWidget(holder)
        self._scroll.setFocusPolicy(self.focusPolicy())
        self._scroll.setMinimumHeight(104)
        for entry in entries or [blank]:
            self._append(entry)
        heads = []
        for field, width in self.rows[0].cells[:-1]:
            heads.append(Cell(head := ElidedLabel("secondary"), width))
            head.setText(field.accessibleName())
        self._add = widgets.icon_button("mdi6.plus", adding, self._add_blank)
        self.setLayout(column(_in_columns([*heads, Cell(self._add, _BUTTON)]), self._scroll, spacing=2))

    def _append(self, entry: EntryT) -> EntryRow[EntryT]:
        self.rows.append(made := self._make(entry))
        self._body.insertWidget(len(self.rows) - 1, made)
        return made

    def _add_blank(self) -> None:
        last = self.rows[-1].cells[-1].field
        made = self._append(self._blank)
        for cell in made.cells:
            self.setTabOrder(last, last := cell.field)
        made.show()
        self._body.activate()
        if holder := self._scroll.widget():
            holder.resize(holder.width(), max(holder.height(), holder.sizeHint().height()))
        self._scroll.ensureWidgetVisible(made)
        made.cells[0].field.setFocus()

    def entries(self) -> tuple[EntryT, ...]:
        """Rows that were removed or left blank are passed over."""
        found = (each.entry() for each in self.rows if not each.isHidden())
        return tuple(entry for entry in found if entry != self._blank)
