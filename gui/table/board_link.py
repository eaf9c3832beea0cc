"""Makes the phones follow the window's board, so that the GM has one set of controls for both."""

from PySide6.QtCore import QObject

from masume.core.i18n import _
from masume.core.model.grid import Spot
from masume.gui.player_view.controller import BoardController
from masume.gui.table.host import TableHost


class BoardLink(QObject):
    """The link passes on the board's map, its blackout and its freeze, and brings back notices."""

    def __init__(self, host: TableHost, board: BoardController) -> None:
        super().__init__(host)
        self._host, self._board = host, board
        host.use_scene(board.scene)
        host.noticed.connect(board.workspace.notify)
        host.pinged.connect(self._tell_of_ping)
        board.changed.connect(self._follow)
        board.scene.changed.connect(self._follow)
        self._follow()

    def stop(self) -> None:
        """Lets go of the board and of its game, which both outlive the host."""
        self._board.changed.disconnect(self._follow)
        self._board.scene.changed.disconnect(self._follow)
        self._host.present(None)

    def _follow(self) -> None:
        board, host = self._board, self._host
        # While the board is frozen, `shown_tab` is still the map that the players were last shown.
        tab = board.shown_tab if board.is_open else None
        dark = board.scene.blackout or board.shown_dark or (board.withheld is not None and not board.frozen)
        host.present(tab.game if tab else None, blackout=dark, frozen=board.frozen)

    def _tell_of_ping(self, _spot: Spot, floor: int, name: str) -> None:
        """Says who has pinged, where the GM would not see the rings."""
        if floor != self._board.scene.floor or not self._board.shows_this_floor:
            self._board.workspace.notify(
                _("{name} points at a place on another floor or map.").format(name=name)
            )
