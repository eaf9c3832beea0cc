"""Reads what the devices send, and keeps each of them up to date. It runs on the GUI thread."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import cast

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from masume.core.errors import Refusal
from masume.core.i18n import _, in_language
from masume.core.table.protocol import (
    BrowserMessage,
    ClosingCode,
    FocusIntent,
    HelloMessage,
    LanguageMessage,
    LookIntent,
    PingIntent,
    RefusedReply,
    RepliedIntent,
    WaitingMessage,
)
from masume.core.table.seats import Seat, Seats
from masume.gui.render.render_queue import RenderQueues
from masume.gui.table.connection import Connection
from masume.gui.table.guards import RateLimit, ServerLimits
from masume.gui.table.intent_queue import IntentQueue
from masume.gui.table.pictures import TablePictures
from masume.gui.table.seat_feed import SeatFeed
from masume.gui.table.table_mode import TableMode
from masume.gui.table.table_work import TableWork

_RETRY_MS = 50
"""Held intents are tried this often, since nothing tells of the end of a drag or of a dialog."""


@dataclass(eq=False)
class Device:
    """A device is a seat, with what goes out to it and what has come in from it."""

    seat: Seat
    feed: SeatFeed
    queue: IntentQueue
    pings: RateLimit


class Devices(QObject):
    """This object holds a device for each seat, and matches connections with them."""

    greeted = Signal()
    """A device has reached the server, whether or not it may join."""
    changed = Signal()
    """A device has come or gone, or has asked for a move to be approved."""
    knocked = Signal(object)
    noticed = Signal(str)
    intent_answered = Signal()
    pinged = Signal(object, object)
    """This `Device` has pointed at this spot."""
    _woken = Signal(object)

    def __init__(
        self,
        seats: Seats,
        mode: TableMode,
        pictures: TablePictures,
        render_queues: RenderQueues,
        limits: ServerLimits,
        parent: QObject,
    ) -> None:
        super().__init__(parent)
        self._seats, self._mode, self._pictures = seats, mode, pictures
        self._render_queues, self._limits, self._work = render_queues, limits, TableWork(self)
        self._by_seat: dict[str, Device] = {}
        self._by_connection: dict[Connection, Device] = {}
        self._retry = QTimer(self, singleShot=True, interval=_RETRY_MS)
        self._retry.timeout.connect(self._retry_held)
        self._wakes_on_the_way, self._wake_lock = 0, threading.Lock()
        self._woken.connect(self._take_wake, Qt.ConnectionType.QueuedConnection)
        pictures.changed.connect(self._pictures_changed)

    def __iter__(self) -> Iterator[Device]:
        return iter([self._by_seat[seat.id] for seat in self._seats])

    def find(self, seat_id: str) -> Device:
        return self._by_seat[self._seats.find(seat_id).id]

    @property
    def busy(self) -> bool:
        return self._work.busy or self._wakes_on_the_way > 0

    def remove(self, device: Device, code: ClosingCode) -> None:
        """Tells a device why, and forgets it and its seat."""
        if device.feed.connection:
            device.feed.connection.close(code)
        self._attach(device, None)
        del self._by_seat[self._seats.remove(device.seat.id).id]

    def outdate(self, device: Device) -> None:
        """Has a device's view made afresh, soon."""
        device.feed.stale = True
        self.refresh_soon(device)

    def follow_step(self) -> None:
        """Has every device shown the game's latest step: first the map for all, and then the rest."""
        for device in self:
            self.outdate(device)
            self._work.show_step(device, partial(self._send_map_first, device))

    def let_board_paint(self) -> None:
        """Has a step that the devices have yet to be shown wait for the board's paint, too."""
        self._work.begin_lull_again()

    def _send_map_first(self, device: Device) -> None:
        with self._render_queues.paused():
            device.feed.send_map_first()

    def refresh_soon(self, device: Device) -> None:
        if device.seat.connected and device.seat.admitted:
            self._work.update(device, partial(self._refresh, device))

    def _refresh(self, device: Device) -> None:
        with self._render_queues.paused():
            device.feed.refresh()
        self._run_intent_soon(device)

    def _pictures_changed(self, seat_id: str) -> None:
        self._by_seat[seat_id].feed.send_changes()

    def wake(self, connection: Connection) -> None:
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
        message, device = connection.take(), self._by_connection.get(connection)
        if message is None:
            if device and connection.ended:
                self._attach(device, None)
                self.changed.emit()
            return
        self._read_soon(connection)
        if isinstance(message, HelloMessage):
            self._greet(connection, message)
        elif device:
            self._receive(device, message)

    def _greet(self, connection: Connection, hello: HelloMessage) -> None:
        if connection.ended:
            return
        self.greeted.emit()
        known = self._seats.with_pass(hello.device_pass, hello.role)
        try:
            seat = known or self._seats.knock(hello.role, hello.name, hello.language, hello.secret)
        except Refusal as refusal:
            connection.close(cast(ClosingCode, refusal.code))
            return
        device = self._by_seat[seat.id] if known else self._add(seat)
        if device.feed.connection:
            device.feed.connection.close("replaced")
        seat.language = hello.language
        self._attach(device, connection)
        if seat.admitted:
            self.outdate(device)
        else:
            connection.send(WaitingMessage(device_pass=seat.device_pass, code=seat.code))
        self.changed.emit()
        if not known:
            self.knocked.emit(seat)

    def _add(self, seat: Seat) -> Device:
        feed = SeatFeed(seat, self._mode, self._pictures)
        queue = IntentQueue(feed, self._mode, self.noticed.emit)
        self._by_seat[seat.id] = Device(seat, feed, queue, RateLimit(self._limits.pings_a_second))
        # A device that had left may have lost its seat to a newcomer.
        self._by_seat = {device.seat.id: device for device in self}
        return self._by_seat[seat.id]

    def _attach(self, device: Device, connection: Connection | None) -> None:
        if device.feed.connection:
            del self._by_connection[device.feed.connection]
        if connection:
            self._by_connection[connection] = device
        device.queue.clear()
        device.feed.attach(connection)

    def _receive(self, device: Device, message: BrowserMessage) -> None:
        seat, feed = device.seat, device.feed
        plays = seat.admitted and seat.role == "player"
        match message:
            case LanguageMessage():
                seat.language = message.language
                self.outdate(device)
            case RepliedIntent() if plays:
                device.queue.add(message)
                self._run_intent(device)
            case RepliedIntent():
                with in_language(seat.language):
                    reason = _("This device has no seat as a player.")
                feed.send(RefusedReply(id=message.id, code="not-admitted", reason=reason))
            case LookIntent() if plays:
                feed.look(message)
            case FocusIntent() if plays:
                feed.focus_on(message.token)
                self.outdate(device)
            case PingIntent() if plays and device.pings.allows_one():
                self.pinged.emit(device, message.at)

    def _run_intent_soon(self, device: Device) -> None:
        if device.queue:
            self._work.request(device, partial(self._run_intent, device))

    def _run_intent(self, device: Device) -> None:
        request = device.feed.intents.request
        with self._render_queues.paused():
            ran = device.queue.run_one(self._work.show_step_now)
        if ran:
            self._run_intent_soon(device)
            self._work_ahead_soon(device)
            self.intent_answered.emit()
        elif device.queue and not self._retry.isActive():
            self._retry.start()
        if device.feed.intents.request is not request:
            self.changed.emit()

    def _work_ahead_soon(self, device: Device) -> None:
        self._work.request((device, "ahead"), partial(self._work_ahead, device))

    def _work_ahead(self, device: Device) -> None:
        with self._render_queues.paused():
            if device.queue.work_ahead():
                self._work_ahead_soon(device)

    def _retry_held(self) -> None:
        for device in self:
            self._run_intent_soon(device)
