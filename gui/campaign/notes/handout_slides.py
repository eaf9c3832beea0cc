"""Puts a handout on the players' board, turns its pages, and puts it away."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QImage

from masume.core.i18n import _
from masume.gui.campaign.notes.notebook import Notebook
from masume.gui.player_view.controller import BoardController
from masume.gui.player_view.wording import SHOW_KEY

if TYPE_CHECKING:
    from masume.gui.campaign.notes.handout_pages import HandoutPages


class HandoutSlides:
    """This is the one way from a campaign's files to the board."""

    def __init__(self, notebook: Notebook, board: BoardController) -> None:
        self._notebook, self._board = notebook, board
        self.changed = board.changed
        self._pages: HandoutPages | None = None
        self._number = 0
        self._image: QImage | None = None

    def _showing(self, file: str) -> "HandoutPages | None":
        is_up = self._image is not None and self._board.scene_so_far.handout is self._image
        return self._pages if is_up and self._pages and self._pages.file == file else None

    def is_showing(self, file: str) -> bool:
        return self._showing(file) is not None

    def next_step(self, file: str) -> str:
        """Returns the words for what `step` would do."""
        if not (pages := self._showing(file)):
            return _("Show the players")
        if self._number + 1 < pages.count:
            return _("Page {number} of {count} next").format(number=self._number + 2, count=pages.count)
        return _("Put away")

    def step(self, file: str) -> None:
        """Shows a handout, or else its next page, or else the map again."""
        notebook, board = self._notebook, self._board
        if not board.is_open:
            text = _("The players' board is closed. Open it first, with {key} on a map.")
            notebook.workspace.notify(text.format(key=SHOW_KEY))
            return
        with notebook.telling():
            if pages := self._showing(file):
                self._number += 1
            else:
                from masume.gui.campaign.notes.handout_pages import HandoutPages

                notebook.save()
                pages = HandoutPages(notebook.campaign.folder, file, notebook.targets)
                self._pages, self._number = pages, 0
            self._image = pages.page(self._number) if self._number < pages.count else None
            board.scene.hand_out(self._image)
            if self._image and board.scene.blackout:
                notebook.workspace.notify(_("The board is blacked out."))
            board.changed.emit()
