"""What travels over a link: one msgpack array, whose first field says what it is.

A frame is only an envelope, and isn't signed: what needs proof carries its own signature, so any
laptop can pass it on. Laptops repair losses by telling each other what they hold, as short `tag`s,
at the times that a `Backoff` gives.
"""

from enum import IntEnum

from lanplay_protocol.codec import Fields, pack

MAX_FRAME_BYTES = 256 * 1024

# Frames that wait to be sent, each with the key of its link.
Outbox = list[tuple[bytes, bytes]]

_TAG_BYTES = 8
_MAX_TAGS = 4096


class Frame(IntEnum):
    """A frame's type. protocol-reference.md gives the fields of each."""

    PRESENCE = 0
    CENSUS = 1
    WANT = 2
    CHUNK = 3
    # From here on, the second field is the id of the genesis.
    MESSAGES = 4
    STANCE = 5
    HAVE = 6
    WAVES = 7
    PROOF = 8

    def of(self, *fields: object) -> bytes:
        return pack(int(self), *fields)


FRAMES = tuple(Frame)


def tag(digest: bytes) -> bytes:
    """Enough of a hash to tell a neighbour "I have this one"."""
    return digest[:_TAG_BYTES]


def read_tags(fields: Fields) -> set[bytes]:
    joined = fields.blob(0, _TAG_BYTES * _MAX_TAGS)
    return {joined[at : at + _TAG_BYTES] for at in range(0, len(joined), _TAG_BYTES)}


class Backoff:
    """Fires half a second after the last change, then ever less often."""

    FIRST_S = 0.5
    # TCP loses a frame only with its link, and any change of links starts the gaps afresh.
    LONGEST_S = 8.0

    def __init__(self) -> None:
        self._due_s: float | None = None
        self._wait_s = self.FIRST_S

    def reset(self) -> None:
        self._due_s = None
        self._wait_s = self.FIRST_S

    def soon(self) -> None:
        """Like `reset`, but never postpones, so that endless small changes can't hold it off."""
        if self._wait_s > self.FIRST_S:
            self.reset()

    def fires(self, now_s: float) -> bool:
        if self._due_s is None:
            self._due_s = now_s + self._wait_s
        if now_s < self._due_s:
            return False
        self._wait_s = min(2 * self._wait_s, self.LONGEST_S)
        self._due_s = now_s + self._wait_s
        return True
