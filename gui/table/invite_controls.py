"""Puts Invite in the window. The server and its dialog are imported only when the GM first asks for them."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu

from masume.core.errors import Refusal
from masume.core.i18n import _, pgettext
from masume.core.model.tokens import Token
from masume.gui.menu_actions import MenuAction, WindowExtension
from masume.gui.player_view.controller import BoardController

if TYPE_CHECKING:
    from masume.gui.table.hosting import Hosting


class InviteControls(QObject):
    """This object declares the commands for phones, and holds the table while there is one."""

    changed = Signal()
    card_made = Signal(object)
    """This widget will show the players' requests over the map."""

    def __init__(self, board: BoardController) -> None:
        super().__init__(board)
        self._board = board
        self.hosting: Hosting | None = None
        self.invite_action = MenuAction(
            "invite",
            "players",
            _("Invite phones…"),
            self.invite,
            "F9",
            "mdi6.cellphone",
            group="board",
            enabled=lambda: board.workspace.has_map or self.hosting is not None,
            needs_map=False,
        )

    @property
    def status(self) -> str:
        """Says in a word or two how the table stands. It is empty while Masume is not listening."""
        if self.hosting is None:
            return ""
        seats = self.hosting.host.seats.admitted
        connected = sum(seat.connected for seat in seats)
        if self.hosting.host.paused:
            return pgettext("phones", "Paused")
        return str(connected) if connected == len(seats) else f"{connected}/{len(seats)}"

    def extension(self) -> WindowExtension:
        actions = [
            self.invite_action,
            MenuAction(
                "phones-pause",
                "players",
                _("Pause the phones"),
                self._flip_pause,
                "Shift+F9",
                group="board",
                checked=lambda: self.hosting is not None and self.hosting.host.paused,
                needs_map=False,
                worded=lambda: _("Pause the phones") if self.hosting else "",
            ),
        ]
        return WindowExtension(actions, fill_token_menu=self._fill_token_menu)

    def invite(self) -> None:
        if self.hosting is None:
            from masume.gui.table.hosting import Hosting

            try:
                self.hosting = Hosting(self._board, self.stop)
            except Refusal as refusal:
                self._board.workspace.notify(str(refusal))
                return
            self.hosting.host.changed.connect(self.changed)
            self.card_made.emit(self.hosting.card)
        self.hosting.show_dialog()
        self.changed.emit()

    def stop(self) -> None:
        """Closes the server. The next invitation starts afresh, with no device admitted."""
        if hosting := self.hosting:
            self.hosting = None
            hosting.stop()
            self.changed.emit()

    def _flip_pause(self) -> None:
        if self.hosting:
            self.hosting.host.pause(not self.hosting.host.paused)

    def _fill_token_menu(self, menu: QMenu, token: Token) -> None:
        if self.hosting and self._board.shown_tab is self._board.workspace.tab:
            self.hosting.characters.fill_token_menu(menu, token)
