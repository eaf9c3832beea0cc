"""Runs a table from the GM's window: the server, the invitation on both screens, and all requests."""

from collections.abc import Callable

import segno
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QPainter

from masume.core.errors import Refusal
from masume.core.model.grid import Rect
from masume.gui.player_view.controller import BoardController
from masume.gui.player_view.invitation_slide import InvitationSlide, QrModules
from masume.gui.render import marks
from masume.gui.render.camera import Camera
from masume.gui.table import addresses, request_card
from masume.gui.table.board_link import BoardLink
from masume.gui.table.characters import GivableCharacters
from masume.gui.table.host import TableHost
from masume.gui.table.invite_dialog import InviteDialog
from masume.gui.table.request_card import RequestCard
from masume.gui.table.seat_rows import SeatRows

PATIENCE_MS = 30_000
"""If nobody has arrived after this long, the GM is told what to check."""
_NETWORK_CHECK_MS = 3000
_AFTER_STEP_MS = 200
"""The rows follow a step only after this long, by when the window and the phones have shown it."""


def qr_modules(text: str) -> QrModules:
    return tuple(map(bytes, segno.make_qr(text, error="m").matrix))


class Hosting(QObject):
    """This object lasts from Invite until everyone is disconnected."""

    def __init__(self, board: BoardController, stop: Callable[[], None]) -> None:
        """Starts listening, or raises a `Refusal`."""
        workspace = board.workspace
        self._offered = addresses.offered_addresses()
        self._ip = addresses.usual_address(self._offered, workspace.settings.invite_address).ip
        host = TableHost(workspace.render_queues)
        host.open(self._ip)
        super().__init__(board)
        host.setParent(self)
        self._board, self.host = board, host
        self._problem, self._code = "", ("", QrModules())
        self._code_for_board = True
        self._dialog_waits = False
        """The dialog would lie over the question of what the players may see, so it opens after that."""
        board.set_remote(True)
        if board.placer.players_display:
            self._open_board()
        self._link = BoardLink(host, board)
        self.characters = GivableCharacters(host, board)
        self._rows = SeatRows(host, self.characters, workspace.notify)
        self.card = RequestCard(board.canvas)
        self.dialog = InviteDialog(board.gms_window, host, self._rows, stop)
        self.dialog.offer_addresses(self._offered)
        self.dialog.address_chosen.connect(self._choose_address)
        self.dialog.board_chosen.connect(self._choose_board)
        self.dialog.installEventFilter(self)
        self.patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self.patience.timeout.connect(self._refresh)
        self._network_check = QTimer(self, interval=_NETWORK_CHECK_MS)
        self._network_check.timeout.connect(self.check_networks)
        # A row's own button is often what changes the table, so it is replaced only once that has returned.
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._refresh)
        host.changed.connect(self._refresh_soon)
        self._after_board = QTimer(self, singleShot=True, interval=0)
        self._after_board.timeout.connect(self._refresh_unless_stepped)
        board.changed.connect(self._after_board.start)
        self._after_step = QTimer(self, singleShot=True, interval=_AFTER_STEP_MS)
        self._after_step.timeout.connect(self._refresh)
        host.played.connect(self._after_step.start)
        self._routes_shown = False
        board.canvas.overlay = self._paint_requested_routes

    def show_dialog(self) -> None:
        self._dialog_waits = self._board.withheld is not None and not self.host.seats.admitted
        if self._dialog_waits:
            self._board.canvas.setFocus()
            return
        self.check_networks()
        self.dialog.show()
        self.dialog.raise_()
        self.dialog.activateWindow()
        self._refresh()

    def stop(self) -> None:
        self.host.close()
        self._link.stop()
        self.dialog.removeEventFilter(self)
        self.dialog.hide()
        self.card.hide()
        self._board.canvas.overlay = None
        self._board.scene.show_invitation(None)
        self._board.set_remote(False)
        for each in (self.dialog, self.card, self):
            each.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._network_check.start()
            self.patience.start()
        elif event.type() == QEvent.Type.Hide:
            self._network_check.stop()
            self._refresh_soon()
        return False

    def check_networks(self) -> None:
        """Follows the GM to another network, as when they join a hotspot with the dialog open."""
        if (offered := addresses.offered_addresses()) == self._offered:
            return
        self._offered = offered
        self.dialog.offer_addresses(offered)
        is_gone = all(each.ip != self._ip for each in offered)
        if is_gone or (self._ip == addresses.LOOPBACK.ip and not self.host.seats.admitted):
            self._move_to(addresses.usual_address(offered, self._board.workspace.settings.invite_address).ip)
        self._refresh()

    @property
    def _has_board(self) -> bool:
        boards = (seat for seat in self.host.seats.admitted if seat.role == "board" and seat.connected)
        return self._board.window is not None or any(boards)

    def _open_board(self) -> None:
        if tab := self._board.tab:
            self._board.show(tab, with_window=True)

    def _choose_board(self, shown: bool) -> None:
        self._code_for_board = shown
        if shown and not self._has_board:
            self._open_board()
        self._refresh()

    def _choose_address(self, ip: str) -> None:
        self._move_to(ip)
        if self._ip == ip:
            self._board.workspace.settings.invite_address = ip
            self._board.workspace.save_settings()
        self._refresh()

    def _move_to(self, ip: str) -> None:
        if ip == self._ip:
            return
        try:
            self.host.open(ip)
        except Refusal as refusal:
            self._problem = str(refusal)
        else:
            self._ip, self._problem = ip, ""
            self.patience.start()

    def _refresh_soon(self) -> None:
        self._soon.start()

    def _refresh_unless_stepped(self) -> None:
        if not self._after_step.isActive():
            self._refresh()

    def _refresh(self) -> None:
        host, board, invitation = self.host, self._board, self.host.invitation
        if invitation is None:
            return
        if self._dialog_waits and board.withheld is None:
            self.show_dialog()
        if self._code[0] != invitation.url:
            self._code = invitation.url, qr_modules(invitation.url)
        modules, requests = self._code[1], self._rows.moves()
        on_board = self.dialog.isVisible() and self._code_for_board and self._has_board
        if board.shown_tab:
            requests |= self._rows.questions(board.shown_tab.game)
        if self.dialog.isVisible():
            overdue = not (self.patience.isActive() or host.anyone_arrived)
            self.dialog.refresh(self._ip, modules, on_board, overdue, self._problem)
        else:
            requests = self._rows.knocks(request_card.WIDTH) | requests
        self.card.show_rows(requests)
        joined = tuple(seat.name for seat in host.seats.admitted if seat.role == "player")
        slide = InvitationSlide(modules, invitation.address, joined)
        board.scene.show_invitation(slide if on_board else None)
        if self._routes_shown or host.move_requests:
            self._routes_shown = bool(host.move_requests)
            board.canvas.update()

    def _paint_requested_routes(self, painter: QPainter, camera: Camera) -> None:
        """Paints the way of each move that awaits approval, so that the GM sees what it would cross."""
        workspace = self._board.workspace
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for request in self.host.move_requests if self._board.shown_tab is workspace.tab else ():
            span, places = request.route.span, request.route.positions
            boxes = [
                camera.rect(Rect(*place.at, span, span)) for place in places if place.floor == workspace.floor
            ]
            if boxes:
                marks.cased(
                    painter, marks.polyline([box.center() for box in boxes]), marks.AMBER, 3, dashed=True
                )
                painter.setPen(marks.pen(marks.AMBER, 2.5))
                painter.drawRoundedRect(boxes[-1].adjusted(2, 2, -2, -2), 4, 4)
