"""Reads the address that a table is served on, and makes the links that invite devices to it."""

from dataclasses import dataclass, field
from ipaddress import IPv4Address

from masume.core.errors import Refusal
from masume.core.i18n import _
from masume.core.spelling import shortened

USUAL_PORTS = range(8737, 8747)
"""The first of these that is free is used, so that a phone finds its table where it left it."""
_LAST_PORT = 65535
_HTTP_PORT = 80


@dataclass(frozen=True)
class Invitation:
    """An invitation says where the table is, and holds the secret that lets a phone ask to join."""

    host: str
    port: int
    secret: str = field(repr=False)

    @property
    def address(self) -> str:
        return authority(self.host, self.port)

    @property
    def url(self) -> str:
        """Returns the link for phones. A browser keeps the part after `#` out of its requests."""
        return f"http://{self.address}/#{self.secret}"

    @property
    def board_url(self) -> str:
        return f"http://{self.address}/tv"


def authority(host: str, port: int) -> str:
    """Returns a host and a port as a browser writes them."""
    return host if port == _HTTP_PORT else f"{host}:{port}"


def one_address(host: str) -> str:
    """Returns the IPv4 address that this names, or refuses one that stands for many or for none."""
    try:
        address = IPv4Address("127.0.0.1" if host.lower() == "localhost" else host)
    except ValueError:
        reason = _("“{address}” is not an address such as 192.168.1.5 or 192.168.1.5:8737.")
        raise Refusal(reason.format(address=shortened(host)), "bad-address") from None
    if address.is_unspecified or address.is_multicast or address.is_reserved:
        reason = _("{address} is not the address of one network adapter. Give this computer's own.")
        raise Refusal(reason.format(address=address), "bad-address")
    return str(address)


def read_address(text: str) -> tuple[str, int | None]:
    """Reads HOST or HOST:PORT."""
    host, colon, port = text.strip().rpartition(":")
    if not colon:
        return one_address(port), None
    address = one_address(host or text)
    if not (port.isdecimal() and len(port) <= len(str(_LAST_PORT)) and int(port) <= _LAST_PORT):
        reason = _("The port “{port}” must be a number from 0 to 65535.")
        raise Refusal(reason.format(port=shortened(port)), "bad-address")
    return address, int(port)
