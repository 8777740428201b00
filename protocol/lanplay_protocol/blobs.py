"""Fetching a deck, a genesis or a parcel by its hash, in chunks, from a neighbour that holds it.

A *blob* is named by its hash, so it doesn't matter who sends it. The one who lacks it asks for one
chunk at a time, and the holder keeps no state. Chunks grow while they come quickly, and start small
again when one is late. Knowing a hash gives no right to its blob: the holder decides whom to serve.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from lanplay_protocol.codec import HASH_BYTES, Fields
from lanplay_protocol.frames import Frame, Outbox
from lanplay_protocol.genesis import blob_hash
from lanplay_protocol.private import MAX_PARCEL_BYTES

MAX_CHUNK_BYTES = 128 * 1024
# A chunk holds up every frame behind it, so it is kept to what the link carries in a moment.
MIN_CHUNK_BYTES = 16 * 1024
_QUICK_S = 0.25
PATIENCE_S = 2.0
_MOST_PATIENCE_S = 16.0


def serve(blob: bytes, offset: int, most: int) -> bytes:
    return Frame.CHUNK.of(len(blob), offset, blob[offset : offset + most])


def read_want(fields: Fields) -> tuple[bytes, int, int]:
    """The hash, the offset, and the size of the chunk."""
    digest = fields.blob(HASH_BYTES)
    offset = fields.number(MAX_PARCEL_BYTES)
    most = fields.number()
    return digest, offset, min(max(most, MIN_CHUNK_BYTES), MAX_CHUNK_BYTES)


@dataclass(frozen=True)
class Arrival:
    """How much of a blob is here, and when the last of it came."""

    digest: bytes = b""
    received_bytes: int = 0
    total_bytes: int = 0
    moved_s: float = 0.0


class Fetcher:
    """One blob at a time. A source that stalls gives way to the next, which goes on from there.

    Only the whole can be checked. So once one has been wrong, each source must give all of it.
    """

    def __init__(self, outbox: Outbox) -> None:
        self.arrival = Arrival()
        self._outbox = outbox
        self._source = b""
        self._data = bytearray()
        self._asked_s = 0.0
        self._patience_s = PATIENCE_S
        self._chunk_bytes = MIN_CHUNK_BYTES
        self._tries = 0
        self._was_wrong = False

    def fetch(self, wanted: bytes, sources: Sequence[bytes], now_s: float) -> None:
        """Call it for as long as the blob is wanted. It asks again only if no answer has come."""
        if wanted != self.arrival.digest:
            self.arrival = Arrival(wanted, moved_s=now_s)
            self._source = b""
            self._patience_s = PATIENCE_S
            self._was_wrong = False
            self._data.clear()
        if self._source in sources:
            if now_s - self._asked_s < self._patience_s:
                return
            # The link may only be slow, and then every needless chunk makes it slower.
            self._patience_s = min(2 * self._patience_s, _MOST_PATIENCE_S)
            self._chunk_bytes = MIN_CHUNK_BYTES
        if sources:
            self._tries += 1
            last = self._source
            self._source = sources[self._tries % len(sources)]
            if self._was_wrong and self._source != last:
                self._data.clear()
            self._ask(now_s)

    def stop(self) -> None:
        """Whatever was on its way is no longer wanted."""
        self.arrival = Arrival()
        self._source = b""
        self._data.clear()

    def receive(self, sender: bytes, fields: Fields, now_s: float) -> bytes | None:
        """The blob, once it is whole and matches its hash."""
        total = fields.number(MAX_PARCEL_BYTES)
        offset = fields.number(MAX_PARCEL_BYTES)
        chunk = fields.blob(0, MAX_CHUNK_BYTES)
        is_next = (sender, offset) == (self._source, len(self._data))
        if not is_next or len(chunk) < min(MIN_CHUNK_BYTES, total - offset):
            return None
        self._data += chunk
        self.arrival = Arrival(self.arrival.digest, len(self._data), total, now_s)
        if len(self._data) < total:
            if now_s - self._asked_s < _QUICK_S:
                self._chunk_bytes = min(2 * self._chunk_bytes, MAX_CHUNK_BYTES)
            self._ask(now_s)
            return None
        blob = bytes(self._data)
        self._source = b""
        self._data.clear()
        self._was_wrong = blob_hash(blob) != self.arrival.digest
        if self._was_wrong:
            return None
        self.arrival = Arrival()
        return blob

    def _ask(self, now_s: float) -> None:
        self._asked_s = now_s
        want = Frame.WANT.of(self.arrival.digest, len(self._data), self._chunk_bytes)
        self._outbox.append((self._source, want))
