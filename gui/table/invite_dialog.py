"""Shows the invitation to the GM, with who has joined and what they may do. It never blocks."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QScrollArea, QWidget

from masume.core.i18n import _
from masume.gui.player_view.invitation_slide import QrModules, paint_qr_code
from masume.gui.table.addresses import LOOPBACK, LocalAddress
from masume.gui.table.host import TableHost
from masume.gui.table.seat_rows import RowList, SeatRows
from masume.gui.widgets import button, choice, choose, column, configured, label, row, separator, tip

_CODE_SIDE, _LIST_WIDTH, _LIST_HEIGHT = 287, 400, 330
_SCROLL_BAR = 10
_COPIED_MS = 2000


class QrCodeView(QWidget):
    """This widget shows a QR code."""

    def __init__(self) -> None:
        super().__init__()
        self.modules: QrModules = ()
        self.setFixedSize(_CODE_SIDE, _CODE_SIDE)
        self.setAccessibleName(_("The invitation's QR code"))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_qr_code(painter, self.modules, QRectF(self.rect()), self.devicePixelRatioF())


class InviteDialog(QDialog):
    """The dialog has the code on its left, and the devices on its right."""

    address_chosen = Signal(str)
    board_chosen = Signal(bool)
    """The GM wants the code on the board, or off it."""

    def __init__(self, parent: QWidget, host: TableHost, rows: SeatRows, stop: Callable[[], None]) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Invite phones"))
        self._host, self._rows = host, rows
        self._offered: list[LocalAddress] = []
        self.code = QrCodeView()
        self.address = configured(choice([]), accessibleName=_("Network"))
        self.address.activated.connect(lambda: self.address_chosen.emit(self.address.currentData()))
        self._copy = button(_("Copy the link"), self._copy_link, small=True)
        self._renew = button(_("New code"), host.renew_invitation, small=True)
        self._renew.setToolTip(tip(_("The old code stops working. Those who have joined stay.")))
        self.board_address = label(wrap=True, role="secondary")
        self.board_address.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.guidance, self.problem = label(wrap=True), label(role="warning", wrap=True)
        self._knocks, self._seats = RowList(6), RowList(4)
        self._seats_heading = label(_("At the table"), "heading")
        self._on_board = QCheckBox(_("Show the code on the board"))
        self._on_board.clicked.connect(self.board_chosen)
        self._pause = QCheckBox(_("Pause the phones"))
        self._pause.setToolTip(tip(_("Players still see the map, but cannot act.")))
        self._pause.clicked.connect(host.pause)
        self._approve = QCheckBox(_("Ask me before each move"))
        self._approve.clicked.connect(host.approve_moves)
        self._lay_out(stop)

    def _lay_out(self, stop: Callable[[], None]) -> None:
        left = QWidget()
        left.setFixedWidth(_CODE_SIDE)
        left.setLayout(column(self.code, self._on_board, self.address, row(self._copy, self._renew), None))
        page = QWidget()
        page.setLayout(
            column(
                self.problem, self.guidance, self._knocks, self._seats_heading, self._seats, None, spacing=8
            )
        )
        scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(page)
        scroll.setMinimumSize(_LIST_WIDTH + _SCROLL_BAR, _LIST_HEIGHT)
        right = column(scroll, separator(), self._approve, self._pause)
        stop_button = button(_("Disconnect everyone"), stop)
        stop_button.setToolTip(tip(_("Masume stops listening to the network. Players must then join again.")))
        done = button(_("Done"), self.hide, "primary")
        done.setToolTip(tip(_("The code is put away, and the phones play on.")))
        foot = row(stop_button, None, done)
        self.setLayout(column(row(left, right, spacing=18), self.board_address, foot, margin=16, spacing=10))
        done.setDefault(True)
        done.setFocus()

    def offer_addresses(self, offered: list[LocalAddress]) -> None:
        self._offered = offered
        self.address.clear()
        for each in offered:
            self.address.addItem(each.label, each.ip)

    def refresh(self, ip: str, modules: QrModules, on_board: bool, overdue: bool, problem: str) -> None:
        """Shows the table as it is. `overdue` says that nobody has arrived for a good while."""
        host = self._host
        if modules != self.code.modules:
            self.code.modules = modules
            self.code.update()
        choose(self.address, ip)
        if host.invitation:
            text = _("To make a TV or a tablet the board, type {address} in its browser.")
            self.board_address.setText(text.format(address=host.invitation.board_url.removeprefix("http://")))
        knocks, seats = self._rows.knocks(_LIST_WIDTH), self._rows.seats()
        self._knocks.show_rows(knocks)
        self._seats.show_rows(seats)
        self._seats_heading.setVisible(bool(seats))
        problem = problem or (self._why_only_here() if ip == LOOPBACK.ip else "")
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        self.guidance.setText(_things_to_check() if overdue else _first_steps())
        self.guidance.setVisible(overdue or not (knocks or seats))
        self._on_board.setChecked(on_board)
        self._pause.setChecked(host.paused)
        self._approve.setChecked(host.approving_moves)

    def _why_only_here(self) -> str:
        if self._offered == [LOOPBACK]:
            return _("This computer is on no network, so phones cannot reach it. Join the players' Wi-Fi.")
        return _("Only browsers on this computer can join. For phones, choose a network under the code.")

    def _copy_link(self) -> None:
        if invitation := self._host.invitation:
            QGuiApplication.clipboard().setText(invitation.url)
            self._copy.setText(_("Copied"))
            QTimer.singleShot(_COPIED_MS, self, lambda: self._copy.setText(_("Copy the link")))


def _first_steps() -> str:
    return "\n\n".join(
        [
            _("1. Players join the same Wi-Fi as this computer."),
            _("2. They scan the code with the phone's camera, and type a name."),
            _("3. They appear here. Click a character to admit each one."),
            _("The connection is not encrypted, so use a network that you trust."),
        ]
    )


def _things_to_check() -> str:
    checks = [
        _("Is the phone on the same Wi-Fi as this computer, and not on mobile data?"),
        _("Does the firewall let Masume accept connections? Its question may be behind this window."),
        _("Is a VPN running, here or on the phone? Turn it off."),
        _("Guest, hotel and café Wi-Fi keep devices apart. Have everyone join one phone's hotspot instead."),
        _("If the list under the code has another network, try that."),
    ]
    return "\n\n".join(
        [_("Nobody has arrived yet. If a phone cannot open the page:"), *(f"• {each}" for each in checks)]
    )
