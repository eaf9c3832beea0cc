"""Carries one browser's messages between its socket, on the server's thread, and the GUI thread."""

import asyncio
import contextlib
import threading
from collections import deque
from collections.abc import Callable

from aiohttp import WSMsgType, web
from pydantic import BaseModel, ValidationError

from masume.core.i18n import N_, _, in_language
from masume.core.table.protocol import (
    BROWSER_MESSAGES,
    PROTOCOL_VERSION,
    Alias,
    BrowserMessage,
    ClosedMessage,
    ClosingCode,
    HeartbeatMessage,
    HelloMessage,
    LanguageMessage,
    LookIntent,
    PlanIntent,
    RefusedReply,
    ServerMessage,
    TargetIntent,
)
from masume.gui.table.guards import RateLimit, ServerLimits

LATEST_ONLY = (LookIntent, PlanIntent, TargetIntent, LanguageMessage)
"""A message of these types makes an earlier one of its type needless."""
_CLOSING_S = 1
_REASONS: dict[ClosingCode, str] = {
    "version": N_("This page is from another version of Masume. Load it again."),
    "bad-invitation": N_("This invitation is out of date. Scan the code again."),
    "removed": N_("The GM has removed this device."),
    "replaced": N_("This seat is now open in another tab."),
    "full": N_("Too many devices are waiting. Try again in a moment."),
    "ended": N_("The GM has closed the table."),
    "too-fast": N_("This device sent too many messages."),
    "too-slow": N_("This device has fallen too far behind."),
    "bad-message": N_("This device sent a message that Masume cannot read."),
    "no-greeting": N_("This device did not say who it is in time."),
}


class _Envelope(BaseModel):
    """This much is read of a message that breaks the protocol, so that the refusal can be a useful one."""

    id: Alias | None = None
    version: int = PROTOCOL_VERSION


def _envelope(text: str) -> _Envelope:
    try:
        return _Envelope.model_validate_json(text)
    except ValidationError:
        return _Envelope()


class Connection:
    """A connection is one socket. `run` belongs to the server's thread, and any thread may call the rest."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, wake: Callable[["Connection"], None], limits: ServerLimits
    ) -> None:
        self._loop, self._wake, self._limits = loop, wake, limits
        self._lock = threading.Lock()
        self._inbox: deque[BrowserMessage] = deque()
        self._outbox: asyncio.Queue[str | None] = asyncio.Queue()
        self._unsent = 0
        self._closing = asyncio.Event()
        self._greeted, self._language = False, "en"
        self.ended = False
        """Once this is true, nothing more is read or sent."""
        self.finished = asyncio.Event()

    def take(self) -> BrowserMessage | None:
        """Returns the oldest message that has not been taken. The first of all is a greeting."""
        with self._lock:
            return self._inbox.popleft() if self._inbox else None

    def send(self, message: ServerMessage) -> None:
        """Queues a message, and never waits. A device that has stopped reading is dropped."""
        text = message.model_dump_json()
        with self._lock:
            if self.ended:
                return
            self._unsent += len(text)
            behind = self._unsent > self._limits.unsent_bytes
            if not behind:
                self._loop.call_soon_threadsafe(self._outbox.put_nowait, text)
        if behind:
            self.close("too-slow")

    def close(self, code: ClosingCode) -> None:
        """Tells the device why, and ends the connection. What it has sent and is still unread is dropped."""
        with in_language(self._language):
            farewell = ClosedMessage(code=code, reason=_(_REASONS[code])).model_dump_json()
        with self._lock:
            if self.ended:
                return
            self.ended = True
            self._inbox.clear()
            self._loop.call_soon_threadsafe(self._queue_last, farewell)

    def _queue_last(self, text: str) -> None:
        self._outbox.put_nowait(text)
        self._outbox.put_nowait(None)
        self._closing.set()

    async def run(self, request: web.BaseRequest) -> web.WebSocketResponse:
        """Opens the socket, and returns when it has ended."""
        socket = web.WebSocketResponse(
            timeout=_CLOSING_S,
            autoping=False,  # Pings then count toward the rate of messages.
            heartbeat=2 * self._limits.heartbeat_seconds,
            compress=False,
            # A message a little too long is told so. One far too long is cut off before it is read.
            max_msg_size=4 * self._limits.message_bytes,
        )
        socket.headers["Server"] = "Masume"
        await socket.prepare(request)
        try:
            await self._converse(socket)
        finally:
            with self._lock:
                self.ended = True
            if request.transport and request.transport.get_write_buffer_size():
                request.transport.abort()
            self.finished.set()
            if self._greeted:
                self._wake(self)
        return socket

    async def _converse(self, socket: web.WebSocketResponse) -> None:
        deadline = self._loop.call_later(self._limits.greeting_seconds, self._require_greeting)
        async with asyncio.TaskGroup() as group:
            writing = group.create_task(self._write(socket))
            others = [
                group.create_task(work) for work in (self._read(socket), self._beat(), self._closing.wait())
            ]
            await asyncio.wait([writing, *others], return_when=asyncio.FIRST_COMPLETED)
            deadline.cancel()
            for task in others:
                task.cancel()
            if self.ended:
                await asyncio.wait([writing], timeout=_CLOSING_S)
            writing.cancel()

    def _require_greeting(self) -> None:
        if not self._greeted:
            self.close("no-greeting")

    async def _beat(self) -> None:
        seconds = self._limits.heartbeat_seconds
        while True:
            await asyncio.sleep(seconds)
            self.send(HeartbeatMessage(seconds=seconds))

    async def _write(self, socket: web.WebSocketResponse) -> None:
        with contextlib.suppress(ConnectionError):
            while (text := await self._outbox.get()) is not None:
                await socket.send_str(text)
                with self._lock:
                    self._unsent -= len(text)
            await socket.close()

    async def _read(self, socket: web.WebSocketResponse) -> None:
        rate = RateLimit(self._limits.messages_a_second)
        with contextlib.suppress(ConnectionError):
            async for frame in socket:
                if frame.type == WSMsgType.ERROR:
                    return
                if not rate.allows_one():
                    self.close("too-fast")
                elif frame.type == WSMsgType.PING:
                    await socket.pong(frame.data)
                elif frame.type == WSMsgType.TEXT and len(frame.data.encode()) <= self._limits.message_bytes:
                    self._receive(frame.data)
                elif frame.type != WSMsgType.PONG:
                    self.close("bad-message")
                if self.ended:
                    return

    def _receive(self, text: str) -> None:
        try:
            message = BROWSER_MESSAGES.validate_json(text)
        except ValidationError:
            self._refuse_unreadable(_envelope(text))
            return
        if isinstance(message, HelloMessage | LanguageMessage):
            self._language = message.language
        if isinstance(message, HelloMessage) == self._greeted:
            self.close("bad-message")
        elif isinstance(message, HelloMessage) and message.version != PROTOCOL_VERSION:
            self.close("version")
        else:
            self._greeted = True
            self._deliver(message)

    def _refuse_unreadable(self, envelope: _Envelope) -> None:
        if self._greeted:
            with in_language(self._language):
                self.send(RefusedReply(id=envelope.id, code="bad-message", reason=_(_REASONS["bad-message"])))
        else:
            self.close("bad-message" if envelope.version == PROTOCOL_VERSION else "version")

    def _deliver(self, message: BrowserMessage) -> None:
        with self._lock:
            if self.ended:
                return
            was_empty = not self._inbox
            if isinstance(message, LATEST_ONLY):
                self._inbox = deque(each for each in self._inbox if type(each) is not type(message))
            self._inbox.append(message)
            overfull = len(self._inbox) > self._limits.waiting_intents
        if overfull:
            self.close("too-fast")
        elif was_empty:
            self._wake(self)
