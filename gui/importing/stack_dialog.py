"""This module has the dialog that puts files in order as floors."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialogButtonBox, QListWidgetItem, QWidget

from masume.core.formats.stacking import FloorFile, floor_names, guessed_order
from masume.core.i18n import _
from masume.core.model.floors import bottom_up, floor_title
from masume.core.model.map import Map
from masume.gui import theme
from masume.gui.widgets import Dialog, choose, column, form, icon_button, label, list_widget, row

SEPARATELY = 2
"""The dialog ends with this if the files are to be opened as maps of their own."""


class StackDialog(Dialog):
    """Shows the floors as they will lie, the highest at the top, and lets each file be moved up or down.

    Given a map, it puts the files among that map's floors. Otherwise it asks which is the ground floor.
    """

    def __init__(self, parent: QWidget | None, paths: Sequence[Path], map_: Map | None = None) -> None:
        super().__init__(parent, _("Add files as floors") if map_ else _("Open as floors"))
        lowest_first, cellars = guessed_order(paths, has_ground=map_ is not None)
        names = dict(zip(paths, floor_names(paths), strict=True))
        files = [FloorFile(path, names[path]) for path in lowest_first]
        self._map = map_
        self.order: list[int | FloorFile] = [
            *files[:cellars],
            *(bottom_up(map_) if map_ else ()),
            *files[cellars:],
        ]
        """This has the files, and the numbers of the map's own floors, the lowest first."""
        self.floors, self._ground = list_widget(), QComboBox()
        self.floors.setAccessibleName(_("Floors, the highest first"))
        self.floors.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.floors.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.up = icon_button("mdi6.arrow-up", _("Move it up"), lambda: self._move(1))
        self.down = icon_button("mdi6.arrow-down", _("Move it down"), lambda: self._move(-1))
        ok = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        heading = label(_("Floors, the highest first"), "heading")
        listing = row(self.floors, column(self.up, self.down, None))
        if map_:
            ok.setText(_("Add"))
            self.lay_out(heading, listing)
        else:
            ok.setText(_("Open as one map"))
            apart = self.buttons.addButton(_("Open separately"), QDialogButtonBox.ButtonRole.ActionRole)
            apart.clicked.connect(lambda: self.done(SEPARATELY))
            self.lay_out(heading, listing, form((_("Ground floor"), self._ground)))
        self.floors.currentRowChanged.connect(self._enable_arrows)
        self._show(self.order.index(files[-1]), str(lowest_first[min(cellars, len(files) - 1)]))
        self.resize(480, 320)

    @property
    def paths(self) -> list[Path]:
        return [each.path for each in self.order if isinstance(each, FloorFile)]

    @property
    def ground(self) -> int:
        """Gives the index in `paths` of the ground floor."""
        return len(self.paths) - 1 - self._ground.currentIndex()

    @property
    def _current(self) -> int:
        return len(self.order) - 1 - self.floors.currentRow()

    def _show(self, current: int, ground: str) -> None:
        self.floors.clear()
        self._ground.clear()
        for each in reversed(self.order):
            if isinstance(each, FloorFile):
                QListWidgetItem(theme.icon("mdi6.file-image-outline"), each.path.name, self.floors)
                self._ground.addItem(each.name, str(each.path))
            elif self._map:
                item = QListWidgetItem(
                    theme.icon("mdi6.layers-outline"), floor_title(self._map, each), self.floors
                )
                item.setFlags(Qt.ItemFlag.NoItemFlags)
        choose(self._ground, ground)
        self.floors.setCurrentRow(len(self.order) - 1 - current)

    def _enable_arrows(self) -> None:
        self.up.setEnabled(self._current < len(self.order) - 1)
        self.down.setEnabled(0 < self._current < len(self.order))

    def _move(self, step: int) -> None:
        """Moves the chosen file. The ground floor stays at its height, whichever file comes to lie there."""
        index, ground = self._current, self.ground
        self.order.insert(index + step, self.order.pop(index))
        self._show(index + step, str(self.paths[ground]))

    def ask(self) -> int:
        """Shows the dialog until it is answered. Its order can still be read afterwards."""
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        answer = self.exec()
        self.deleteLater()
        return answer

    def on_accept(self) -> None:
        """Leaves the work to the caller, who reads the files once the dialog has gone."""
