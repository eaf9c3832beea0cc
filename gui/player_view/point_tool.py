"""Lets the GM show the players a place."""

import math

from PySide6.QtCore import QRectF

from masume.core.i18n import N_, _
from masume.core.model.grid import Spot
from masume.gui.player_view.controller import BoardController
from masume.gui.tool import Pointer, Tool

_DRAG_PIXELS = 5


def unseen_because(board: BoardController, spot: Spot) -> str:
    """Says why the players cannot see that spot of the map in front. The text is empty if they can."""
    scene, camera = board.scene, board.scene.camera
    if not board.is_open or board.shown_tab is not board.workspace.tab:
        return _("The players are not looking at this map.")
    if not board.shows_this_floor:
        return _("The players are looking at another floor.")
    if scene.blackout:
        return _("The board is blacked out.")
    if scene.handout is not None:
        return _("A handout covers the board.")
    if not board.remote and not QRectF(0, 0, camera.width, camera.height).contains(camera.point(spot)):
        return _("That is outside the players' view.")
    return ""


def ping(board: BoardController, spot: Spot) -> None:
    if reason := unseen_because(board, spot):
        board.workspace.notify(reason)
    else:
        board.scene.ping(spot)


class PointTool(Tool):
    """With this tool a click pings a place on the board, and a drag points."""

    name, icon, shortcut = "point", "mdi6.hand-pointing-up", "Q"
    label = N_("Point")
    hint = N_("Click to ping a place on the players' board. Drag to point.")

    def __init__(self, board: BoardController) -> None:
        super().__init__(board.workspace)
        self._board = board
        self._start: Spot | None = None
        self._pointing = False

    def press(self, pointer: Pointer) -> None:
        self._start = pointer.spot

    def move(self, pointer: Pointer) -> None:
        if (
            self._start
            and not self._pointing
            and math.dist(self._start, pointer.spot) * pointer.scale > _DRAG_PIXELS
        ):
            self._pointing = True
            if reason := unseen_because(self._board, pointer.spot):
                self.workspace.notify(reason)
        if self._pointing and self._board.shows_this_floor:
            self._board.scene.point(pointer.spot)

    def release(self, pointer: Pointer) -> None:
        if self._start and not self._pointing:
            ping(self._board, pointer.spot)
        self.cancel()

    def cancel(self) -> bool:
        if self._pointing:
            self._board.scene.point(None)
        busy, self._start, self._pointing = self._start is not None, None, False
        return busy
