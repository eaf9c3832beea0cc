"""A chip is a small button, described as a value so that one which looks the same need not be made again."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLayout, QMenu, QPushButton, QWidget

from masume.gui import theme
from masume.gui.widgets import column, configured, discard, flow, literal, open_beneath, tip


class ChipLook(NamedTuple):
    """This is all that can be seen of a chip."""

    text: str
    role: str = "chip"
    checked: bool | None = None
    """None is for a chip that cannot be checked."""
    enabled: bool = True
    tooltip: str = ""
    icon: str = ""
    faint_icon: bool = False
    icon_side: int | None = None
    widest: int | None = None
    struck_out: bool = False


class Chip(NamedTuple):
    """A chip has a look, and either runs something or opens a menu."""

    look: ChipLook
    run: Callable[[], object] | None = None
    fill_menu: Callable[[QMenu], None] | None = None


def menu_chip(title: str, fill: Callable[[QMenu], None]) -> Chip:
    return Chip(ChipLook(f"{title} ▾"), fill_menu=fill)


class ChipButton(QPushButton):
    """This button shows a chip. It can be given any other `chip` of the same look."""

    def __init__(self, chip: Chip) -> None:
        look = chip.look
        super().__init__(literal(look.text), autoDefault=False)
        self.chip = chip
        configured(self, role=look.role, small=look.role != "chip", toolTip=tip(look.tooltip))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCheckable(look.checked is not None)
        self.setChecked(bool(look.checked))
        self.setEnabled(look.enabled)
        if look.icon:
            self.setIcon(theme.icon(look.icon, "secondary") if look.faint_icon else theme.icon(look.icon))
        if look.icon_side:
            self.setIconSize(QSize(look.icon_side, look.icon_side))
        if look.widest:
            self.setMaximumWidth(look.widest)
        if look.struck_out:
            self.setStyleSheet(f"color: {theme.colour('secondary').name()}; text-decoration: line-through")
        self.clicked.connect(self._act)

    def _act(self) -> None:
        if self.chip.fill_menu:
            open_beneath(self, self.chip.fill_menu)
        elif self.chip.run:
            self.chip.run()


class ChipRows(QWidget):
    """This shows groups of chips, each from a new row. Buttons are slow to make, so it keeps what it can."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self._width = width
        self._groups: list[list[ChipButton]] = []
        self._column = column(spacing=3)
        self.setLayout(self._column)
        self.hide()

    def show_chips(self, *groups: Sequence[Chip]) -> None:
        spare = [made for group in self._groups for made in group]

        def button_for(chip: Chip) -> ChipButton:
            made = next((each for each in spare if each.chip.look == chip.look), None)
            if made is None:
                return ChipButton(chip)
            spare.remove(made)
            made.chip = chip
            made.setChecked(bool(chip.look.checked))
            return made

        buttons = [[button_for(chip) for chip in group] for group in groups if group]
        if buttons == self._groups:
            return
        self._groups = buttons
        for made in spare:
            discard(made)
        _empty(self._column)
        for group in buttons:
            self._column.addLayout(flow(group, self._width, spacing=3))
        self.setVisible(bool(buttons))


def _empty(layout: QLayout) -> None:
    """Takes everything out of a layout, and leaves its widgets where they are."""
    while item := layout.takeAt(0):
        if inner := item.layout():
            _empty(inner)
