"""Joins the game, the seats, the pictures and the sockets. All of it runs on the GUI thread."""

import threading
from collections.abc import Collection, Iterable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from random import Random, SystemRandom
from typing import cast

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from masume.core.editing.patch import Patch
from masume.core.errors import Refusal
from masume.core.game.game import Game
from masume.core.game.player.questions import PlayerQuestion
from masume.core.i18n import _, in_language
from masume.core.model.grid import Spot
from masume.core.table.intents import MoveRequest
from masume.core.table.invitation import Invitation
from masume.core.table.protocol import (
    BrowserMessage,
    ClosingCode,
    FocusIntent,
    HelloMessage,
    LanguageMessage,
    LookIntent,
    PingIntent,
    PingMessage,
    RefusedReply,
    RepliedIntent,
    WaitingMessage,
)
from masume.core.table.seats import Seat, Seats
from masume.gui.player_view.player_scene import PlayerScene
from masume.gui.render.render_queue import RenderQueues
from masume.gui.table.board_frames import BoardFrames
from masume.gui.table.connection import Connection
from masume.gui.table.guards import USUAL_LIMITS, RateLimit, ServerLimits
from masume.gui.table.intent_queue import IntentQueue
from masume.gui.table.pictures import TablePictures
from masume.gui.table.seat_feed import SeatFeed
from masume.gui.table.server import TableServer, listen
from masume.gui.table.table_mode import TableMode
from masume.gui.table.table_work import TableWork

_KEY_BYTES = 16
_RETRY_MS = 50
"""Held intents are tried this often, since nothing tells of the end of a drag or of a dialog."""


@dataclass(eq=False)
class _Guest:
    """This is all that the host keeps for one seat."""

    seat: Seat
    feed: SeatFeed
    queue: IntentQueue
    pings: RateLimit


class TableHost(QObject):
    """The host is the table as the GM runs it. It listens to nothing until it is opened."""

    changed = Signal()
    """The invitation, a seat, a setting or a move that awaits approval has changed."""
    played = Signal()
    """The shown map has taken a step, or a player has answered without changing it."""
    knocked = Signal(object)
    """This `Seat` has asked to join."""
    noticed = Signal(str)
    """Only the GM may read this."""
    pinged = Signal(object, int, str)
    """A player of this name has pointed at a spot of a floor, which is numbered as the players know it."""
    _woken = Signal(object)

    def __init__(
        self,
        render_queues: RenderQueues,
        parent: QObject | None = None,
        *,
        random: Random | None = None,
        limits: ServerLimits = USUAL_LIMITS,
        other_names: Collection[str] = (),
    ) -> None:
        """Only tests give the last three. `other_names` are host names to accept besides the address."""
        super().__init__(parent)
        random = random or SystemRandom()
        self.seats = Seats(random)
        self.anyone_arrived = False
        """This says whether any device has reached the present address."""
        self._render_queues, self._limits, self._other_names = render_queues, limits, other_names
        self._mode, self._work = TableMode(), TableWork(self)
        self._server: TableServer | None = None
        self._guests: dict[str, _Guest] = {}
        self._guest_of: dict[Connection, _Guest] = {}
        self._pictures = TablePictures(render_queues, random.randbytes(_KEY_BYTES), self)
        self._pictures.changed.connect(self._pictures_changed)
        self._scene: PlayerScene | None = None
        self._frames: BoardFrames | None = None
        self._pinger: _Guest | None = None
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._retry.timeout.connect(self._retry_held)
        self._wakes_on_the_way, self._wake_lock = 0, threading.Lock()
        self._woken.connect(self._take_wake, Qt.ConnectionType.QueuedConnection)

    # Opening and closing.

    @property
    def invitation(self) -> Invitation | None:
        return self._server and Invitation(self._server.host, self._server.port, self.seats.secret)

    def open(self, host: str, port: int | None = None) -> Invitation:
        """Starts to listen on one address with a new secret, or raises a `Refusal` and changes nothing."""
        old = self._server
        if not (old and old.host == host and port in (None, old.port)):
            self._server = TableServer(
                listen(host, port), self._pictures.store, self._wake, self._limits, self._other_names
            )
            self.anyone_arrived = False
            if old:
                old.stop()
        return self.renew_invitation()

    def renew_invitation(self) -> Invitation:
        """Makes the last code useless to any device that has not scanned it yet."""
        self.seats.renew_secret()
        self.changed.emit()
        assert self.invitation
        return self.invitation

    def close(self) -> None:
        """Says goodbye to every device, forgets every seat, and stops listening."""
        if server := self._server:
            self._server = None
            for guest in list(self._guests.values()):
                self._forget(guest, "ended")
            server.stop()
            self._work.clear()
            self._pictures.stop()
            if self._frames:
                self._frames.stop()
            self._mode.paused = False
            self._seats_changed()

    @property
    def busy(self) -> bool:
        """Says whether anything is queued or being drawn. An intent that is held does not count."""
        drawing = self._pictures.busy or bool(self._frames and self._frames.busy)
        return drawing or self._work.busy or self._wakes_on_the_way > 0

    # What the GM decides.

    def admit(self, seat_id: str, token_ids: Iterable[str] = ()) -> None:
        """Admits a device with these tokens of the shown map, in place of any that it had."""
        guest = self._guests[self.seats.admit(seat_id, token_ids).id]
        request = guest.feed.intents.request
        self._outdate(guest)
        if request and request.token not in guest.seat.token_ids:
            guest.queue.decide_move(False)
        self._seats_changed()

    give = admit

    def remove(self, seat_id: str) -> None:
        """Turns a device away, or takes its seat from it."""
        self._forget(self._guests[self.seats.find(seat_id).id], "removed")
        self._seats_changed()

    @property
    def paused(self) -> bool:
        return self._mode.paused

    def pause(self, paused: bool) -> None:
        self._mode.paused = paused
        self._refresh_all()
        self.changed.emit()

    @property
    def approving_moves(self) -> bool:
        return self._mode.approving_moves

    def approve_moves(self, approving: bool) -> None:
        self._mode.approving_moves = approving
        self._refresh_all()
        self.changed.emit()

    @property
    def move_requests(self) -> list[MoveRequest]:
        return [request for guest in self._guests.values() if (request := guest.feed.intents.request)]

    def decide(self, request_id: str, allow: bool) -> None:
        """Makes or turns down a move that awaits approval."""
        for guest in self._guests.values():
            if (request := guest.feed.intents.request) and request.id == request_id:
                guest.queue.decide_move(allow)
                self.changed.emit()
                return
        raise Refusal(_("That move no longer waits for approval."), "no-such-request")

    def questions_of(self, seat_id: str) -> list[PlayerQuestion]:
        """Returns what a seat's player has yet to answer. Asking uses up none of the seat's ids."""
        guest, game = self._guests[seat_id], self._mode.game
        if not (game and guest.seat.token_ids):
            return []
        return deepcopy(guest.feed.intents.questions).of(game.known_map(guest.seat.token_ids))

    # What the board shows.

    def use_scene(self, scene: PlayerScene) -> None:
        """Takes the scene that browsers show as the board, and on which everybody's pings meet."""
        self._scene, self._frames = scene, BoardFrames(scene, self._pictures.store, self)
        self._frames.changed.connect(self._refresh_boards)
        scene.pinged.connect(self._scene_pinged)

    def present(self, game: Game | None, blackout: bool = False, frozen: bool = False) -> None:
        """Says which game the players are shown, if any, and whether it is blacked out or frozen."""
        mode = self._mode
        if mode == replace(mode, game=game, blackout=blackout, frozen=frozen):
            return
        if frozen and game is mode.game and not blackout:
            # Even a phone that is asleep must wake to the moment of the freeze, and to nothing later.
            for guest in self._guests.values():
                guest.feed.update_view()
        earlier, mode.game, mode.blackout, mode.frozen = mode.game, game, blackout, frozen
        if game is not earlier:
            self._turn_from(earlier)
        self._refresh_all()

    def _turn_from(self, earlier: Game | None) -> None:
        if earlier:
            earlier.document.settled_listeners.remove(self._stepped)
            earlier.own_dice = frozenset()
        if game := self._mode.game:
            game.document.settled_listeners.append(self._stepped)
        self.seats.follow(game and game.document)
        for guest in self._guests.values():
            guest.feed.forget_map()
            guest.queue.decide_move(False)
        self._seats_changed()

    def _stepped(self, _patch: Patch) -> None:
        before = [seat.token_ids for seat in self.seats]
        self.seats.follow(self._mode.game and self._mode.game.document)
        for guest in self._guests.values():
            self._outdate(guest)
        self.played.emit()
        if before != [seat.token_ids for seat in self.seats]:
            self._seats_changed()

    def _seats_changed(self) -> None:
        # A device that had left may have lost its place to a newcomer.
        self._guests = {seat.id: self._guests[seat.id] for seat in self.seats}
        admitted = self.seats.admitted
        if game := self._mode.game:
            # A phone sleeps between its turns, so its rolls wait for it whether or not it is connected.
            game.own_dice = frozenset(token_id for seat in admitted for token_id in seat.token_ids)
        if self._frames:
            self._frames.watch(any(seat.role == "board" and seat.connected for seat in admitted))
        self.changed.emit()

    # Keeping the devices up to date.

    def _outdate(self, guest: _Guest) -> None:
        guest.feed.stale = True
        self._refresh_soon(guest)

    def _refresh_all(self) -> None:
        for guest in self._guests.values():
            self._refresh_soon(guest)

    def _refresh_soon(self, guest: _Guest) -> None:
        if guest.seat.connected and guest.seat.admitted:
            self._work.update(guest, partial(self._refresh, guest))

    def _refresh(self, guest: _Guest) -> None:
        guest.feed.frame = self._frames and self._frames.frame
        with self._render_queues.paused():
            guest.feed.refresh()
        if guest.queue:
            self._work.request(guest, partial(self._run_intent, guest))

    def _refresh_boards(self) -> None:
        for guest in self._guests.values():
            if guest.seat.role == "board":
                self._refresh(guest)

    def _pictures_changed(self, seat_id: str) -> None:
        self._guests[seat_id].feed.send_changes()

    # What the devices send.

    def _wake(self, connection: Connection) -> None:
        """Asks the GUI thread to look at a connection. This alone is called on the server's thread."""
        with self._wake_lock:
            self._wakes_on_the_way += 1
        self._woken.emit(connection)

    def _take_wake(self, connection: Connection) -> None:
        with self._wake_lock:
            self._wakes_on_the_way -= 1
        self._read_soon(connection)

    def _read_soon(self, connection: Connection) -> None:
        self._work.request(connection, partial(self._read, connection))

    def _read(self, connection: Connection) -> None:
        message, guest = connection.take(), self._guest_of.get(connection)
        if message is None:
            if guest and connection.ended:
                self._attach(guest, None)
                self._seats_changed()
            return
        self._read_soon(connection)
        if isinstance(message, HelloMessage):
            self._greet(connection, message)
        elif guest:
            self._receive(guest, message)

    def _greet(self, connection: Connection, hello: HelloMessage) -> None:
        if connection.ended:
            return
        self.anyone_arrived = True
        known = self.seats.with_pass(hello.device_pass, hello.role)
        try:
            seat = known or self.seats.knock(hello.role, hello.name, hello.language, hello.secret)
        except Refusal as refusal:
            connection.close(cast(ClosingCode, refusal.code))
            return
        guest = self._guests[seat.id] if known else self._new_guest(seat)
        if guest.feed.connection:
            guest.feed.connection.close("replaced")
        seat.language = hello.language
        self._attach(guest, connection)
        if seat.admitted:
            self._outdate(guest)
        else:
            connection.send(WaitingMessage(device_pass=seat.device_pass, code=seat.code))
        self._seats_changed()
        if not known:
            self.knocked.emit(seat)

    def _new_guest(self, seat: Seat) -> _Guest:
        feed = SeatFeed(seat, self._mode, self._pictures)
        queue = IntentQueue(feed, self._mode, self.noticed.emit)
        self._guests[seat.id] = _Guest(seat, feed, queue, RateLimit(self._limits.pings_a_second))
        return self._guests[seat.id]

    def _attach(self, guest: _Guest, connection: Connection | None) -> None:
        if guest.feed.connection:
            del self._guest_of[guest.feed.connection]
        if connection:
            self._guest_of[connection] = guest
        guest.queue.clear()
        guest.feed.attach(connection)

    def _forget(self, guest: _Guest, code: ClosingCode) -> None:
        if guest.feed.connection:
            guest.feed.connection.close(code)
        self._attach(guest, None)
        self.seats.remove(guest.seat.id)
        del self._guests[guest.seat.id]

    def _receive(self, guest: _Guest, message: BrowserMessage) -> None:
        seat, feed = guest.seat, guest.feed
        match message:
            case LanguageMessage():
                seat.language = message.language
                self._outdate(guest)
            case RepliedIntent() if not seat.admitted or seat.role == "board":
                with in_language(seat.language):
                    reason = _("This device has no seat as a player.")
                feed.send(RefusedReply(id=message.id, code="not-admitted", reason=reason))
            case _ if not seat.admitted or seat.role == "board":
                pass
            case LookIntent():
                feed.look(message)
            case FocusIntent():
                feed.focus_on(message.token)
                self._outdate(guest)
            case PingIntent():
                self._player_pinged(guest, message.at)
            case RepliedIntent():
                guest.queue.add(message)
                self._run_intent(guest)

    def _run_intent(self, guest: _Guest) -> None:
        request = guest.feed.intents.request
        with self._render_queues.paused():
            ran = guest.queue.run_one()
        if guest.queue and ran:
            self._work.request(guest, partial(self._run_intent, guest))
        elif guest.queue and not self._retry.isActive():
            self._retry.start()
        if ran:
            self.played.emit()
        if guest.feed.intents.request is not request:
            self.changed.emit()

    def _retry_held(self) -> None:
        for guest in self._guests.values():
            if guest.queue:
                self._work.request(guest, partial(self._run_intent, guest))

    # Pings.

    def _player_pinged(self, guest: _Guest, spot: Spot) -> None:
        view = guest.feed.view
        if not (view and self._mode.live_game and guest.pings.allows_one()):
            return
        if self._scene and self._scene.floor == view.floor:
            self._pinger = guest
            self._scene.ping(spot)
        else:
            self._send_ping(spot, view.floor, guest.seat.name)
        self.pinged.emit(spot, view.floor, guest.seat.name)

    def _scene_pinged(self, spot: Spot) -> None:
        guest, self._pinger = self._pinger, None
        if self._scene:
            self._send_ping(spot, self._scene.floor, guest.seat.name if guest else "")

    def _send_ping(self, spot: Spot, floor: int, name: str) -> None:
        if self._mode.name != "dark":
            for guest in self._guests.values():
                if guest.feed.shown_floor == floor:
                    guest.feed.send(PingMessage(at=(round(spot[0], 2), round(spot[1], 2)), name=name))
