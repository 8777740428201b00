"""The bytes of a link: the preamble in the clear, then a hello and frames inside TLS. Pure."""

import struct
from typing import NamedTuple

from lanplay.net.errors import BadFrame
from lanplay.net.limits import MAX_PAYLOAD_BYTES

# Laptops link only if theirs are equal. Raise it whenever they could no longer share a table.
LINK_VERSION = 2
MAGIC = b"LANPLAY\n"
MAX_PREAMBLE_BODY_BYTES = 1024
TOKEN_BYTES = 8

_PREAMBLE_HEAD = struct.Struct(">8sHH")
_HELLO = struct.Struct(f">H{TOKEN_BYTES}s")
_LENGTH = struct.Struct(">I")

HELLO_BYTES = _HELLO.size


class Preamble(NamedTuple):
    """The same in every version, so that any two clients can tell which is the older."""

    version: int
    body: bytes

    def encode(self) -> bytes:
        return _PREAMBLE_HEAD.pack(MAGIC, self.version, len(self.body)) + self.body


def preamble_length(data: bytes) -> int:
    """How long the preamble that starts with `data` is, at least."""
    if len(data) < _PREAMBLE_HEAD.size:
        return _PREAMBLE_HEAD.size
    return _PREAMBLE_HEAD.size + int(_PREAMBLE_HEAD.unpack_from(data)[2])


def split_preamble(data: bytes) -> tuple[Preamble, bytes] | None:
    """The preamble and what follows it, or None while it is incomplete."""
    if not MAGIC.startswith(data[: len(MAGIC)]):
        raise BadFrame("not lanplay")
    if len(data) < _PREAMBLE_HEAD.size:
        return None
    _, version, body_bytes = _PREAMBLE_HEAD.unpack_from(data)
    if body_bytes > MAX_PREAMBLE_BODY_BYTES:
        raise BadFrame(f"a preamble of {body_bytes} bytes")
    end = _PREAMBLE_HEAD.size + body_bytes
    if len(data) < end:
        return None
    return Preamble(version, data[_PREAMBLE_HEAD.size : end]), data[end:]


class Hello(NamedTuple):
    """The first bytes inside TLS, with which both ends agree on which connection to keep."""

    port: int  # Where the sender listens; 0 for nowhere.
    token: bytes  # Equal on two connections of which one is a mere duplicate.

    def encode(self) -> bytes:
        return _HELLO.pack(self.port, self.token)


def parse_hello(data: bytes) -> Hello:
    if len(data) != HELLO_BYTES:
        raise BadFrame(f"a hello of {len(data)} bytes")
    return Hello(*_HELLO.unpack(data))


def encode_frame(payload: bytes) -> bytes:
    return _LENGTH.pack(len(payload)) + payload


class FrameReader:
    """Cuts a stream into payloads, keeping at most one unfinished frame."""

    def __init__(self) -> None:
        self._unfinished = bytearray()

    def feed(self, data: bytes) -> list[bytes]:
        """The payloads that `data` completes. An empty one is a heartbeat."""
        buffer = self._unfinished
        buffer += data
        payloads = []
        start = 0
        while (body := start + _LENGTH.size) <= len(buffer):
            (length,) = _LENGTH.unpack_from(buffer, start)
            if length > MAX_PAYLOAD_BYTES:
                raise BadFrame(f"a frame of {length} bytes")
            if body + length > len(buffer):
                break
            start = body + length
            payloads.append(bytes(buffer[body:start]))
        del buffer[:start]
        return payloads
