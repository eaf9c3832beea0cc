"""Gives the tokens of the players' map to their devices, from a row of the dialog or from a token's menu."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QMenu

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.model.map import Map, in_order
from masume.core.model.tokens import Token
from masume.core.spelling import shortened
from masume.core.table.seats import Seat
from masume.gui.player_view.controller import BoardController
from masume.gui.render.tokens import face_of, paint_face
from masume.gui.table.host import TableHost
from masume.gui.widgets import literal

_ICON_PIXELS = 64


class GivableCharacters:
    """This class says which tokens a player can be given, and gives them."""

    def __init__(self, host: TableHost, board: BoardController) -> None:
        self._host, self._board = host, board

    @property
    def map(self) -> Map:
        tab = self._board.shown_tab
        return tab.document.settled if tab else Map.blank(1, 1)

    @property
    def party(self) -> list[Token]:
        return [token for token in in_order(self.map.tokens) if _is_playable(token)]

    def free_for(self, seat: Seat) -> list[Token]:
        """Returns the party's tokens that no connected device has, those with the player's name first.

        A sleeping phone's token is among them, since its player may have come back in another browser.
        """
        owners = {token.id: self._host.seats.owner_of(token.id) for token in self.party}
        free = (token for token in self.party if not ((owner := owners[token.id]) and owner.connected))
        return sorted(free, key=lambda token: (not has_name_of(token, seat), owners[token.id] is not None))

    def of(self, seat: Seat) -> list[Token]:
        return [self.map.tokens[token_id] for token_id in seat.token_ids if token_id in self.map.tokens]

    def icon(self, token: Token) -> QIcon:
        pixmap = QPixmap(_ICON_PIXELS, _ICON_PIXELS)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            paint_face(painter, face_of(self.map, token, plain=True), QRectF(pixmap.rect()), 1)
        return QIcon(pixmap)

    def admit(self, seat: Seat, token_ids: Iterable[str] = ()) -> None:
        """Admits a device with these tokens, or changes the tokens of one that is in already."""
        try:
            self._host.admit(seat.id, token_ids)
        except Refusal as refusal:
            self._board.workspace.notify(str(refusal))

    def flip(self, seat: Seat, token: Token) -> None:
        others = [token_id for token_id in seat.token_ids if token_id != token.id]
        self.admit(seat, others if token.id in seat.token_ids else [*others, token.id])

    def fill_seat_menu(self, menu: QMenu, seat: Seat) -> None:
        # A token that has since left the party is listed too, so that it can be taken back.
        for token in {each.id: each for each in (*self.party, *self.of(seat))}.values():
            owner, text = self._host.seats.owner_of(token.id), shortened(token.label)
            if owner and owner is not seat:
                text = _("{character} ({player} has it)").format(character=text, player=owner.name)
            self._add_tick(menu, text, seat, token)
        if menu.isEmpty():
            menu.addAction(_("The party has no token on this map")).setEnabled(False)

    def fill_token_menu(self, menu: QMenu, token: Token) -> None:
        players = [seat for seat in self._host.seats.admitted if seat.role == "player"]
        if players and _is_playable(token):
            submenu = menu.addMenu(_("Played by"))
            for seat in players:
                self._add_tick(submenu, seat.name, seat, token)

    def _add_tick(self, menu: QMenu, text: str, seat: Seat, token: Token) -> None:
        action = menu.addAction(literal(text), partial(self.flip, seat, token))
        action.setCheckable(True)
        action.setChecked(token.id in seat.token_ids)


def _is_playable(token: Token) -> bool:
    return token.side == "party"


def has_name_of(token: Token, seat: Seat) -> bool:
    """Says whether a player has typed this character's name, or one word of it."""
    name = token.name.casefold()
    return seat.name.casefold() in (name, *name.split())
