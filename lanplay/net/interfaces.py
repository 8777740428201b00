"""This laptop's addresses, as they are now."""

import ipaddress
import re
import socket

import ifaddr
import trio

from lanplay.net.addresses import IP, Local, Reach, is_stand_in, parse_ip
from lanplay.net.pacing import log

SocketAddress = tuple[str, int] | tuple[str, int, int, int]

_VIRTUAL_ADAPTER = re.compile(
    r"^(docker|br-|bridge|veth|virbr|lxc|lxd|cni|podman|vmnet|vbox|u?tun|tap|wg|zt|ppp|ipsec"
    r"|awdl|llw|anpi)|vpn|virtual|vmware|wireguard|wintun|tailscale|zerotier|nordlynx|bluetooth",
    re.IGNORECASE,
)
# Every Mac with a T2 chip has this address, on an adapter that leads only to the chip.
_T2_CHIP_LINK = ipaddress.ip_address("fe80::aede:48ff:fe00:1122")


def family_of(ip: IP) -> socket.AddressFamily:
    return socket.AF_INET6 if ip.version == 6 else socket.AF_INET


def socket_address(ip: IP, port: int, scope: int = 0) -> SocketAddress:
    return (str(ip), port, 0, scope) if ip.version == 6 else (str(ip), port)


def scan(only: IP | None) -> Reach:
    """With no network, falls back to loopback: two players on one laptop still meet."""
    if only is not None and only.is_loopback:
        return Reach((_loopback(only),), only)
    found = [
        local
        for local in _listed()
        if not local.ip.is_loopback and only in (None, local.ip) and _can_bind(local)
    ]
    found.sort(key=_rank)
    if only is not None:
        return Reach(tuple(found[:1]), only)
    found = [local for local in found if not is_stand_in(local.ip)]
    leading_out = {local.adapter for local in found if _may_lead_out(local)}
    usable = tuple(local for local in found if local.adapter in leading_out)
    return Reach(usable or (_loopback(parse_ip("127.0.0.1")),))


async def scan_without_blocking(only: IP | None) -> Reach:
    """Listing the adapters can be slow, above all on Windows. Loopback needs no list."""
    if only is not None and only.is_loopback:
        return scan(only)
    return await trio.to_thread.run_sync(scan, only, abandon_on_cancel=True)


def _loopback(ip: IP) -> Local:
    return Local(ipaddress.ip_interface(ip), "loopback", 0)


def _listed() -> list[Local]:
    try:
        adapters = ifaddr.get_adapters()
    except (OSError, ValueError) as error:
        log("can't list the interfaces: %s", error)
        return []
    return [
        _local(
            address.ip if isinstance(address.ip, str) else address.ip[0],
            address.network_prefix,
            adapter.nice_name,
            adapter.index or 0,
        )
        for adapter in adapters
        # macOS gives its loopback adapter a link-local address too.
        if adapter.name != "lo0"
        for address in adapter.ips
    ]


def _local(host: str, prefix: int, adapter: str, index: int) -> Local:
    # Windows reports an unknown prefix as 255.
    prefix = min(prefix, ipaddress.ip_address(host).max_prefixlen)
    subnet = ipaddress.ip_interface(f"{host}/{prefix}")
    return Local(subnet, adapter, index, virtual=bool(_VIRTUAL_ADAPTER.search(adapter)))


def _can_bind(local: Local) -> bool:
    """An address is listed before it is usable, and on Windows while its cable is out."""
    try:
        with socket.socket(family_of(local.ip), socket.SOCK_DGRAM) as probe:
            probe.bind(socket_address(local.ip, 0, local.scope))
    except OSError:
        return False
    return True


def _may_lead_out(local: Local) -> bool:
    """Even with no Wi-Fi and no VPN, a Mac has tunnels of its own, with only `fe80::` addresses."""
    if local.ip.version == 6 and local.ip.is_link_local:
        return not local.virtual and local.ip != _T2_CHIP_LINK
    return True


def _rank(local: Local) -> tuple[bool, bool, int]:
    return local.virtual, local.ip.is_link_local, local.ip.version
