"""Serves the page, the pictures and the sockets on one thread of its own. It never sees a map."""

import asyncio
import errno
import logging
import socket
from collections import Counter
from collections.abc import Callable, Collection
from concurrent.futures import Future
from typing import Any

from aiohttp import web
from aiohttp.http import HttpProcessingError
from cachetools import LRUCache

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.table.invitation import USUAL_PORTS, authority, one_address
from masume.gui.jobs import start_job
from masume.gui.table.connection import Connection
from masume.gui.table.guards import RateLimit, ServerLimits, check_origin, check_request, safety_headers
from masume.gui.table.page_files import read_page_files
from masume.gui.table.picture_store import PictureStore

_PICTURES = "/pictures/"
_FAREWELL_S = 0.25
"""Sockets get this long to say goodbye when the table closes."""


def _is_our_fault(record: logging.LogRecord) -> bool:
    """Leaves malformed requests out of the log, which anyone on the network could otherwise fill."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


_log = logging.getLogger(__name__)
_log.addFilter(_is_our_fault)


def listen(host: str, port: int | None) -> socket.socket:
    """Opens a port on one address, or raises a `Refusal`. With no port, it takes the first usual one."""
    host = one_address(host)
    for candidate in USUAL_PORTS if port is None else (port,):
        try:
            return socket.create_server((host, candidate))
        except OSError as error:
            failure = error
    if failure.errno == errno.EADDRNOTAVAIL:
        reason = _("This computer does not have the address {host}. Is it on that network?")
    elif failure.errno == errno.EADDRINUSE:
        reason = _("Another program is using port {port} of {host}.")
    else:
        reason = _("The system does not let Masume use port {port} of {host}.")
    raise Refusal(reason.format(host=host, port=candidate), "cannot-listen") from failure


class _CountingServer(web.Server):
    """This server drops a connection at once if its address, or everyone together, has too many."""

    def __init__(self, handler: Any, limits: ServerLimits) -> None:
        super().__init__(
            handler,
            logger=_log,
            access_log=None,
            keepalive_timeout=limits.idle_seconds,
            lingering_time=0,
            auto_decompress=False,
        )
        self._limits = limits
        self._peers: dict[web.RequestHandler, str] = {}

    def connection_made(self, handler: web.RequestHandler, transport: asyncio.Transport) -> None:
        super().connection_made(handler, transport)
        self._peers[handler] = peer = (transport.get_extra_info("peername") or ("",))[0]
        crowded = Counter(self._peers.values())[peer] > self._limits.connections_of_one_address
        if crowded or len(self._peers) > self._limits.connections:
            # aiohttp's handler must have started before it loses its connection.
            self._loop.call_soon(transport.abort)

    def connection_lost(self, handler: web.RequestHandler, exc: BaseException | None = None) -> None:
        self._peers.pop(handler, None)
        super().connection_lost(handler, exc)

    def drop_all(self) -> None:
        for handler in self.connections:
            if handler.transport:
                handler.transport.abort()


class TableServer:
    """The server answers on a listening socket until it is stopped."""

    def __init__(
        self,
        listening: socket.socket,
        pictures: PictureStore,
        wake: Callable[[Connection], None],
        limits: ServerLimits,
        other_names: Collection[str] = (),
    ) -> None:
        """`wake` is called on the server's thread when a connection has a message, or has ended."""
        self.host, self.port = listening.getsockname()
        self._authorities = [authority(name, self.port) for name in (self.host, *other_names)]
        self._listening, self._pictures, self._wake, self._limits = listening, pictures, wake, limits
        self._files = read_page_files()
        self._rates: LRUCache[str | None, RateLimit] = LRUCache(limits.connections)
        self._connections: set[Connection] = set()
        self._stopping = asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._job: Future[None] = start_job(self._run)

    def stop(self) -> None:
        """Tells every device that the table has closed, frees the port, and waits for the thread to end."""
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._job.result()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        http = _CountingServer(self._respond, self._limits)
        accepting = await self._loop.create_server(http, sock=self._listening)
        await self._stopping.wait()
        accepting.close()
        for connection in self._connections:
            connection.close("ended")
        if self._connections:
            endings = [asyncio.create_task(each.finished.wait()) for each in self._connections]
            await asyncio.wait(endings, timeout=_FAREWELL_S)
        http.drop_all()
        await http.shutdown(_FAREWELL_S)

    async def _respond(self, request: web.BaseRequest) -> web.StreamResponse:
        try:
            rate = self._rates.setdefault(request.remote, RateLimit(self._limits.requests_a_second))
            if not rate.allows_one():
                raise web.HTTPTooManyRequests(headers={"Retry-After": "1"})
            check_request(request, self._authorities)
            if request.path == "/socket":
                return await self._converse(request)
            response = self._file(request)
        except web.HTTPError as refusal:
            response = web.Response(status=refusal.status, text=refusal.text, headers=_advice(refusal))
            response.force_close()
        named = request.host if request.host in self._authorities else self._authorities[0]
        response.headers.update(safety_headers(named))
        return response

    def _file(self, request: web.BaseRequest) -> web.Response:
        if file := self._files.get(request.path):
            return file.response(request)
        name = request.path.removeprefix(_PICTURES)
        if name != request.path and (picture := self._pictures.get(name)):
            headers = {"Cache-Control": "private, max-age=86400, immutable"}
            return web.Response(body=picture.data, content_type=picture.media_type, headers=headers)
        raise web.HTTPNotFound

    async def _converse(self, request: web.BaseRequest) -> web.StreamResponse:
        check_origin(request)
        connection = Connection(self._loop, self._wake, self._limits)
        self._connections.add(connection)
        try:
            return await connection.run(request)
        finally:
            self._connections.remove(connection)


def _advice(refusal: web.HTTPError) -> dict[str, str]:
    return {name: refusal.headers[name] for name in ("Allow", "Retry-After") if name in refusal.headers}
