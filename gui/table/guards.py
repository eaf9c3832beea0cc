"""Holds the limits on what a browser may ask of the server, and the checks on each request."""

import time
from collections.abc import Collection
from dataclasses import dataclass

from aiohttp import hdrs, web


@dataclass(frozen=True)
class ServerLimits:
    """These limits keep a broken or greedy client from costing the table anything."""

    message_bytes: int = 4096
    messages_a_second: float = 20
    """Twice as many may come at once, as they do when Wi-Fi has stalled."""
    pings_a_second: float = 2
    waiting_intents: int = 32
    unsent_bytes: int = 4 * 2**20
    greeting_seconds: float = 5
    heartbeat_seconds: float = 5
    idle_seconds: float = 10
    """A connection that is no socket is closed after this long without a whole request."""
    requests_a_second: float = 200
    connections_of_one_address: int = 48
    connections: int = 192


USUAL_LIMITS = ServerLimits()


class RateLimit:
    """A rate limit allows so many events a second, and saves up for two seconds at most."""

    def __init__(self, events_a_second: float) -> None:
        self._rate = events_a_second
        self._allowance = self._most = 2 * events_a_second
        self._counted_at = time.monotonic()

    def allows_one(self) -> bool:
        now = time.monotonic()
        self._allowance = min(self._most, self._allowance + (now - self._counted_at) * self._rate)
        self._counted_at = now
        if self._allowance < 1:
            return False
        self._allowance -= 1
        return True


def check_request(request: web.BaseRequest, authorities: Collection[str]) -> None:
    """Refuses all but a plain GET of our own address. Another name may be a web page's, pointed at us."""
    hosts = request.headers.getall(hdrs.HOST, [])
    if len(hosts) != 1 or hosts[0] not in authorities:
        raise web.HTTPMisdirectedRequest(text="Use the address that Masume shows.")
    if request.method not in (hdrs.METH_GET, hdrs.METH_HEAD):
        raise web.HTTPMethodNotAllowed(request.method, [hdrs.METH_GET, hdrs.METH_HEAD])
    if request.body_exists:
        raise web.HTTPBadRequest(text="Masume takes no uploads.")


def check_origin(request: web.BaseRequest) -> None:
    """Refuses a socket that any page but our own has opened."""
    if request.headers.getall(hdrs.ORIGIN, []) != [f"http://{request.host}"]:
        raise web.HTTPForbidden(text="Only Masume's own page may connect.")


def safety_headers(authority: str) -> dict[str, str]:
    """Returns the headers of every response. The socket is named since older Safari omits it from 'self'."""
    policy = (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob: data:; "
        f"connect-src 'self' ws://{authority}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
    return {
        "Content-Security-Policy": policy,
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
        "Server": "Masume",
    }
