"""Addresses as people and peers write them, and which of them may be dialled. Pure."""

import ipaddress
import re
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Interface, IPv6Address, IPv6Interface
from typing import NamedTuple

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.net.limits import (
    DEFAULT_PORT,
    MAX_ENDPOINTS,
    MAX_MDNS_ADAPTERS,
    MAX_VIRTUAL_MDNS_ADAPTERS,
)

IP = IPv4Address | IPv6Address

_HOST_AND_PORT = re.compile(r"(?:\[(?P<v6>[^\]]+)\]|(?P<host>[^:\[\]]+))(?::(?P<port>[0-9]{1,5}))?")
_NAME = re.compile(r"(?:[\w-]{1,63}\.)*(?![0-9]|-)[\w-]{1,63}\.?|[0-9]+[a-wyz-][\w-]{0,50}", re.A)
_MAX_TEXT_CHARS = 260
_MAX_SCOPES = 4
_STAND_INS = ipaddress.ip_network("192.0.0.0/29")


class Endpoint(NamedTuple):
    """Never has a zone (`%en0`), which would mean nothing on another laptop."""

    ip: IP
    port: int

    def __str__(self) -> str:
        return f"[{self.ip}]:{self.port}" if self.ip.version == 6 else f"{self.ip}:{self.port}"


def url_of(endpoint: Endpoint) -> str:
    """As short as it can be: with no slash at its end, and no port that goes without saying."""
    return f"http://{endpoint}".removesuffix(":80")


class NamedHost(NamedTuple):
    """A host name that the player typed. Only such a name is ever looked up."""

    name: str
    port: int

    def __str__(self) -> str:
        return f"{self.name}:{self.port}"


def parse_ip(text: str) -> IP:
    """Drops any zone, and unwraps IPv4 written as IPv6. Raises ValueError."""
    ip = ipaddress.ip_address(text.partition("%")[0])
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip


def names_one_host(ip: IP) -> bool:
    return ip.is_loopback or not (ip.is_unspecified or ip.is_multicast or ip.is_reserved)


def is_stand_in(ip: IP) -> bool:
    """On an IPv6-only network, such as a phone's hotspot, each laptop makes up an IPv4 address.

    They all take the same one (RFC 7335), so it leads to no friend.
    """
    return ip in _STAND_INS


def parse_address(text: str) -> Endpoint | NamedHost:
    """`host`, `host:port`, `[v6]:port` or a bare IPv6 address."""
    typed = text.strip()
    if typed.count(":") > 1 and not typed.startswith("["):
        typed = f"[{typed}]"
    match = _HOST_AND_PORT.fullmatch(typed) if len(typed) <= _MAX_TEXT_CHARS else None
    if match and 0 < (port := int(match["port"] or DEFAULT_PORT)) < 65536:
        try:
            if names_one_host(ip := parse_ip(match["v6"] or match["host"])):
                return Endpoint(ip, port)
        except ValueError:
            name = (match["host"] or "").lower()
            if name == "localhost":
                return Endpoint(IPv4Address("127.0.0.1"), port)
            if _NAME.fullmatch(name):
                return NamedHost(name, port)
    raise LanplayError(
        tr(
            "{typed} is not an address. Type the one that a friend's lobby shows, "
            "such as 192.168.1.20:{port}.",
            typed=ascii(text[:60]),
            port=DEFAULT_PORT,
        )
    )


def parse_hints(hints: Iterable[object]) -> list[Endpoint]:
    """The well-formed ones. Names are left out: a peer may not make us look anything up."""
    endpoints = []
    for hint in hints:
        try:
            if isinstance(hint, str) and isinstance(address := parse_address(hint), Endpoint):
                endpoints.append(address)
        except LanplayError:
            continue
    return endpoints


def parse_interface(text: str | None) -> IP | None:
    if text is None:
        return None
    try:
        if names_one_host(ip := parse_ip(text.strip().removeprefix("[").removesuffix("]"))):
            return ip
    except ValueError:
        pass
    raise LanplayError(
        tr(
            "The interface {typed} is not an IP address of a laptop. "
            "Give one such as 192.168.1.20; `lanplay doctor` lists this laptop's.",
            typed=ascii(text[:60]),
        )
    )


def check_port(port: int | None) -> None:
    if port is not None and not 0 <= port < 65536:
        raise LanplayError(tr("There is no port {port}. Give one from 1 to 65535.", port=port))


@dataclass(frozen=True)
class Local:
    """One address of this laptop."""

    subnet: IPv4Interface | IPv6Interface
    adapter: str
    index: int
    virtual: bool = False  # A VPN or a container bridge, to judge by its name.

    @property
    def ip(self) -> IP:
        return self.subnet.ip

    @property
    def scope(self) -> int:
        return self.index if self.ip.version == 6 and self.ip.is_link_local else 0


@dataclass(frozen=True)
class Reach:
    """The addresses in use, best first, and what may be dialled from them."""

    locals: tuple[Local, ...]
    only: IP | None = None  # From --interface.

    @property
    def confined(self) -> bool:
        return self.only is not None and self.only.is_loopback

    @property
    def loopback_only(self) -> bool:
        return all(local.ip.is_loopback for local in self.locals)

    def endpoints(self, port: int) -> tuple[Endpoint, ...]:
        ips = dict.fromkeys(local.ip for local in self.locals)
        return tuple(Endpoint(ip, port) for ip in ips)[:MAX_ENDPOINTS]

    def url(self, port: int) -> str | None:
        """Of a page that we serve. No browser can open a link-local IPv6 address."""
        for local in self.locals:
            if local.ip.version == 4 or not local.ip.is_link_local:
                return url_of(Endpoint(local.ip, port))
        return None

    def adapters(self) -> list[list[Local]]:
        """The addresses of each adapter on which friends may be, best first.

        Containers bring many virtual adapters, and macOS several tunnels with no IPv4 address.
        """
        grouped: dict[str, list[Local]] = {}
        for local in self.locals:
            grouped.setdefault(local.adapter, []).append(local)
        real = [group for group in grouped.values() if not group[0].virtual]
        virtual = [
            group
            for group in grouped.values()
            if group[0].virtual and (self.only or any(local.ip.version == 4 for local in group))
        ]
        return real[:MAX_MDNS_ADAPTERS] + virtual[:MAX_VIRTUAL_MDNS_ADAPTERS]

    def allows(self, ip: IP) -> bool:
        """The rule for every connection, even to an address that the player typed."""
        if self.only is None:
            return True
        return ip.version == self.only.version and ip.is_loopback == self.only.is_loopback

    def believes(self, ip: IP) -> bool:
        """For a peer's word, which may point neither at the internet nor inside this laptop."""
        if not names_one_host(ip) or is_stand_in(ip) or not self.allows(ip):
            return False
        if ip.is_loopback:
            return self.loopback_only
        return not ip.is_global or any(ip in local.subnet.network for local in self.locals)

    def scopes(self, ip: IP) -> tuple[int, ...]:
        """A link-local IPv6 address could be behind any adapter, so each is tried."""
        if ip.version == 4 or not ip.is_link_local:
            return (0,)
        indexes = dict.fromkeys(local.index for local in self.locals if local.ip.version == 6)
        return tuple(indexes)[:_MAX_SCOPES]
