"""What a laptop says about itself over mDNS, and reading another's records. Pure."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lanplay.net.addresses import Endpoint, names_one_host, parse_ip
from lanplay.net.errors import BadFrame
from lanplay.net.limits import MAX_ENDPOINTS
from lanplay.net.wire import LINK_VERSION

SERVICE_TYPE = "_lanplay._tcp.local."
# A DNS header with one question, and that question: the PTR records of our type, by multicast.
QUESTION = bytes(5) + b"\1" + bytes(6) + b"\x08_lanplay\4_tcp\5local\0" + b"\0\x0c\0\1"

_KEY = re.compile(rb"[0-9a-f]{64}")
_VERSION = re.compile(rb"[0-9]{1,5}")


class Advert(NamedTuple):
    """Anyone can send one for any key: it says where to dial, and proves nothing."""

    instance: str
    key: bytes
    version: int
    endpoints: tuple[Endpoint, ...]


def advert_properties(key: bytes) -> dict[str, str]:
    return {"v": str(LINK_VERSION), "k": key.hex()}


def parse_advert(
    instance: str, properties: Mapping[bytes, bytes | None], port: int, addresses: Sequence[str]
) -> Advert:
    """From the entries of a TXT record, the port of an SRV record, and A and AAAA records."""
    # Names match in any case, and the first counts: RFC 6763, section 6.4.
    entries = {name.lower(): value or b"" for name, value in reversed(list(properties.items()))}
    key, version = entries.get(b"k", b""), entries.get(b"v", b"")
    if not _KEY.fullmatch(key) or not _VERSION.fullmatch(version):
        raise BadFrame("an advert with no key or no version")
    ips = dict.fromkeys(map(parse_ip, addresses))
    endpoints = tuple(Endpoint(ip, port) for ip in ips if names_one_host(ip))
    if not endpoints or not 0 < port < 65536:
        raise BadFrame("an advert with no address")
    return Advert(instance, bytes.fromhex(key.decode()), int(version), endpoints[:MAX_ENDPOINTS])
