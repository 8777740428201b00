"""Fetching a deck or a genesis by its hash, in chunks, from any neighbour that holds it."""

from collections.abc import Sequence

from lanplay_protocol.codec import HASH_BYTES, Fields
from lanplay_protocol.frames import Frame, Outbox
from lanplay_protocol.genesis import MAX_DECK_BYTES, blob_hash

CHUNK_BYTES = 128 * 1024
PATIENCE_S = 2.0


def serve(blob: bytes, offset: int) -> bytes:
    return Frame.CHUNK.of(len(blob), offset, blob[offset : offset + CHUNK_BYTES])


def read_want(fields: Fields) -> tuple[bytes, int]:
    return fields.blob(HASH_BYTES), fields.number(MAX_DECK_BYTES)


class Fetcher:
    """One blob at a time. A source that stalls or lies gives way to the next."""

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._wanted = self._source = b""
        self._data = bytearray()
        self._asked_s = 0.0
        self._tries = 0

    def fetch(self, wanted: bytes, sources: Sequence[bytes], now_s: float) -> None:
        under_way = wanted == self._wanted and now_s - self._asked_s < PATIENCE_S
        if under_way or not sources:
            return
        self._tries += 1
        self._wanted, self._source = wanted, sources[self._tries % len(sources)]
        self._data.clear()
        self._ask(now_s)

    def receive(self, sender: bytes, fields: Fields, now_s: float) -> bytes | None:
        """The blob, once it is whole and matches its hash."""
        total, offset = fields.number(MAX_DECK_BYTES), fields.number(MAX_DECK_BYTES)
        chunk = fields.blob(0, CHUNK_BYTES)
        expected = self._source, len(self._data), min(CHUNK_BYTES, total - offset)
        if (sender, offset, len(chunk)) != expected:
            return None
        self._data += chunk
        if len(self._data) < total:
            self._ask(now_s)
            return None
        blob, self._source = bytes(self._data), b""
        self._data.clear()
        return blob if blob_hash(blob) == self._wanted else None

    def _ask(self, now_s: float) -> None:
        self._asked_s = now_s
        self._outbox.append((self._source, Frame.WANT.of(self._wanted, len(self._data))))
