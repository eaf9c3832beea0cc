"""Starts a table on loopback, and plays browsers against it over real sockets."""

import asyncio
import contextlib
import json
import threading
import time
from random import Random
from typing import NamedTuple

import aiohttp
from PySide6.QtCore import QCoreApplication, QEvent

from masume.core.editing.document import Document
from masume.core.game.game import Game
from masume.core.table.protocol import PROTOCOL_VERSION
from masume.gui.render.render_queue import RenderQueues
from masume.gui.table.guards import ServerLimits
from masume.gui.table.host import TableHost
from masume.gui.table.script_board import ScriptBoard

LOOPBACK = "127.0.0.1"
ROOMY = ServerLimits(
    messages_a_second=10_000, requests_a_second=10_000, pings_a_second=100, greeting_seconds=60
)
"""A test is quicker than any thumb, and a busy machine slower than any phone."""
_PATIENCE_S = 60
_REPLIES = ("planned", "targeted", "pending", "done", "refused")


class Fetched(NamedTuple):
    status: int
    headers: dict
    data: bytes


class Phone:
    """A phone is one socket to the table. It keeps all that it is sent, as the page does."""

    def __init__(self, table, socket):
        self.table, self.socket = table, socket
        self.traffic, self.messages, self.state = [], [], {}
        self.heartbeats, self.on_message = 0, lambda: None
        self.name, self.role, self.language, self.device_pass = "", "player", "en", ""
        self.ended = False
        self._pongs = self._intents = 0

    async def listen(self):
        async for frame in self.socket:
            if frame.type == aiohttp.WSMsgType.TEXT:
                self._take(frame.data)
            elif frame.type == aiohttp.WSMsgType.PONG:
                self._pongs += 1
            elif frame.type == aiohttp.WSMsgType.PING:
                await self.socket.pong()
        self.ended = True

    def _take(self, text):
        message = json.loads(text)
        if message["type"] == "heartbeat":
            self.heartbeats += 1
            return
        if message["type"] == "waiting":
            self.device_pass = message["device_pass"]
        elif message["type"] == "snapshot":
            self.state = message["state"]
        elif message["type"] == "patch":
            kept = {key: value for key, value in self.state.items() if key not in message["drop"]}
            self.state = kept | message["put"]
        self.traffic.append(text)
        self.messages.append(message)
        self.on_message()

    def send(self, message):
        """Sends a dict as JSON, text as it is, and bytes as a binary frame."""
        if isinstance(message, bytes):
            self.table.run(self.socket.send_bytes(message))
        else:
            self.table.run(self.socket.send_str(message if isinstance(message, str) else json.dumps(message)))

    def greet(self, name="", role="player", language="en", **fields):
        self.name, self.role, self.language = name, role, language
        secret = self.table.host.invitation.secret if role == "player" else ""
        hello = {"type": "hello", "version": PROTOCOL_VERSION, "name": name, "role": role}
        self.send({**hello, "language": language, "secret": secret, **fields})
        self.table.settle()
        return self

    def ask(self, intent_type, **fields):
        """Sends an intent with an id, lets the table settle, and returns the latest reply to it, or None."""
        self._intents += 1
        intent = {"type": intent_type, "id": f"i{self.table.phones.index(self)}-{self._intents}", **fields}
        self.send(intent)
        self.table.settle()
        return self.reply_to(intent["id"])

    def reply_to(self, intent_id):
        replies = (each for each in reversed(self.messages) if each["type"] in _REPLIES)
        return next((each for each in replies if each["id"] == intent_id), None)

    def look(self, at=(0, 0), width=16, height=24, pixels=64):
        self.send({"type": "look", "at": list(at), "width": width, "height": height, "pixels": pixels})
        self.table.settle()

    def of_type(self, message_type):
        return [message for message in self.messages if message["type"] == message_type]

    def values(self, kind):
        return [value for value in self.state.values() if value["kind"] == kind]

    def token(self, name):
        """Returns the state's value for the creature with this name."""
        (found,) = (token for token in self.values("token") if token["name"] == name)
        return found

    @property
    def seat(self):
        return self.table.host.seats.with_pass(self.device_pass, self.role)

    @property
    def closed_with(self):
        return next((message["code"] for message in self.of_type("closed")), None)

    def fetch(self, path):
        return self.table.fetch(path)

    def close(self):
        self.table.run(self.socket.close())
        self.table.settle()

    def come_back(self):
        """Returns a new connection of the same device. It has its pass, and no longer the secret."""
        phone = self.table.connect()
        phone.device_pass = self.device_pass
        return phone.greet(self.name, self.role, self.language, secret="", device_pass=self.device_pass)

    async def catch_up(self):
        """Returns once the server has read all that was sent. It answers a ping only after that."""
        before = self._pongs
        with contextlib.suppress(ConnectionError):
            await self.socket.ping()
        while self._pongs == before and not self.ended:
            await asyncio.sleep(0.001)


class ServedTable:
    """This joins clients to an open host. They run on a thread of their own, as other devices would."""

    def __init__(self, host, game=None, hostname=LOOPBACK):
        self.host, self.game, self.hostname, self.phones = host, game, hostname, []
        assert host.invitation.host == LOOPBACK
        self.port = host.invitation.port
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._listening = []
        self._session = self.run(self._open_session())

    async def _open_session(self):
        return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))

    @property
    def origin(self):
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def url(self):
        return self.host.invitation.url.replace(LOOPBACK, self.hostname)

    @property
    def board_url(self):
        return self.host.invitation.board_url.replace(LOOPBACK, self.hostname)

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result(_PATIENCE_S)

    def fetch(self, path, method="GET", **options):
        async def request():
            async with self._session.request(method, self.origin + path, **options) as response:
                return Fetched(response.status, dict(response.headers), await response.read())

        return self.run(request())

    def connect(self, **options):
        """Opens a socket, and says nothing yet."""

        async def open_socket():
            settings = {"origin": self.origin, "autoping": False, "max_msg_size": 0, **options}
            phone = Phone(self, await self._session.ws_connect(f"{self.origin}/socket", **settings))
            self._listening.append(asyncio.create_task(phone.listen()))
            return phone

        self.phones.append(phone := self.run(open_socket()))
        return phone

    def join(self, name, token_ids=(), language="en", role="player"):
        phone = self.connect().greet(name, role, language)
        self.host.admit(phone.seat.id, token_ids)
        self.settle()
        return phone

    def join_board(self):
        return self.join("", role="board")

    @contextlib.contextmanager
    def clients_stalled(self):
        """Stops every client from reading or answering, as if all had gone to sleep."""
        asleep, woken = threading.Event(), threading.Event()
        self._loop.call_soon_threadsafe(lambda: (asleep.set(), woken.wait(_PATIENCE_S)))
        asleep.wait(_PATIENCE_S)
        try:
            yield
        finally:
            woken.set()

    def wait_until(self, done):
        deadline = time.monotonic() + _PATIENCE_S
        while QCoreApplication.processEvents() or not done():
            assert time.monotonic() < deadline, "The table waited in vain."
            time.sleep(0.002)

    def settle(self):
        """Runs Qt until nothing is queued, being drawn or on its way. An intent that is held stays held."""

        async def catch_up():
            await asyncio.gather(*(phone.catch_up() for phone in self.phones if not phone.ended))

        self.run(catch_up())
        self.wait_until(lambda: not self.host.busy)
        # The first answer may overtake messages that the server's thread has only just been handed.
        self.run(catch_up())
        self.run(catch_up())

    def close(self):
        async def hang_up():
            await asyncio.gather(*(phone.socket.close() for phone in self.phones))
            await asyncio.gather(*self._listening)
            await self._session.close()

        self.run(hang_up())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


@contextlib.contextmanager
def serving(map_or_game, real_dice=False, hostname=LOOPBACK, limits=ROOMY, ask_for_fog=False):
    """Serves a map as `masume play --invite` does. Tables draw the same secrets, so they can be compared."""
    game = map_or_game if isinstance(map_or_game, Game) else Game(Document(map_or_game), real_dice)
    queues = RenderQueues()
    host = TableHost(queues, random=Random(0), limits=limits, other_names=[hostname])
    board = ScriptBoard(host, queues, game)
    if not ask_for_fog:
        board.show_anyway()
    host.open(LOOPBACK, 0)
    table = ServedTable(host, game, hostname)
    table.board = board
    try:
        yield table
    finally:
        table.close()
        host.close()
        queues.stop()
        # Left to the collector, their timers could be destroyed on another table's thread.
        host.deleteLater()
        queues.deleteLater()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
