"""Lists this computer's addresses, the likeliest for phones first. It asks the system, and sends nothing."""

import re
from collections.abc import Iterable, Iterator
from ipaddress import IPv4Address, IPv4Network
from typing import Literal, NamedTuple

from PySide6.QtNetwork import QAbstractSocket, QNetworkInterface

from masume.core.i18n import _

AdapterKind = Literal["wifi", "wired", "other", "virtual", "loopback"]
_LIKELIEST_FIRST: tuple[AdapterKind, ...] = ("wifi", "wired", "other", "virtual", "loopback")
_HOME_NETWORKS = tuple(map(IPv4Network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16")))
_VIRTUAL_NAME = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vbox|tun|tap|utun|wg|zt|lxc|lxd)|virtual|vmware|vpn|tailscale|zerotier|hamachi",
    re.IGNORECASE,
)
"""Most virtual adapters say that they are Ethernet, so only their names tell."""


class LocalAddress(NamedTuple):
    """This is one IPv4 address at which the table could be served."""

    ip: str
    kind: AdapterKind
    adapter: str = ""

    @property
    def is_home_network(self) -> bool:
        """Says whether it is a private address of a real adapter. Only such a one is chosen unasked."""
        private = any(IPv4Address(self.ip) in network for network in _HOME_NETWORKS)
        return private and self.kind != "virtual"

    @property
    def label(self) -> str:
        if self.kind == "loopback":
            return _("This computer only")
        name = {"wifi": _("Wi-Fi"), "wired": _("Wired network")}.get(self.kind, self.adapter)
        return f"{name} · {self.ip}"


LOOPBACK = LocalAddress("127.0.0.1", "loopback")


def adapter_kind(name: str, kind: QNetworkInterface.InterfaceType, point_to_point: bool) -> AdapterKind:
    kinds = QNetworkInterface.InterfaceType
    if point_to_point or kind == kinds.Virtual or _VIRTUAL_NAME.search(name):
        return "virtual"
    return "wifi" if kind == kinds.Wifi else "wired" if kind == kinds.Ethernet else "other"


def network_addresses() -> Iterator[LocalAddress]:
    """Yields the addresses of the adapters that are running, without loopback."""
    flag = QNetworkInterface.InterfaceFlag
    for adapter in QNetworkInterface.allInterfaces():
        flags, name = adapter.flags(), adapter.humanReadableName()
        if flags & flag.IsUp and flags & flag.IsRunning and not flags & flag.IsLoopBack:
            kind = adapter_kind(name, adapter.type(), bool(flags & flag.IsPointToPoint))
            for entry in adapter.addressEntries():
                if entry.ip().protocol() == QAbstractSocket.NetworkLayerProtocol.IPv4Protocol:
                    yield LocalAddress(entry.ip().toString(), kind, name)


def ranked(addresses: Iterable[LocalAddress]) -> list[LocalAddress]:
    """Returns these addresses in the order in which they are offered, and loopback last."""
    by_likelihood = sorted(
        addresses, key=lambda each: (not each.is_home_network, _LIKELIEST_FIRST.index(each.kind))
    )
    return [*by_likelihood, LOOPBACK]


def offered_addresses() -> list[LocalAddress]:
    return ranked(network_addresses())


def usual_address(offered: list[LocalAddress], remembered: str) -> LocalAddress:
    """Returns the address that the GM last chose, or else the likeliest one that is safe to open unasked."""
    chosen = (each for each in offered if each.ip == remembered)
    return next(chosen, None) or next((each for each in offered if each.is_home_network), LOOPBACK)
