"""The editions of the built-in decks, and the geneses, that a seat holds. None is private."""

from functools import cache

from lanplay.decks.builtin import BUILTIN_DECKS, builtin_deck
from lanplay.decks.cards import Deck
from lanplay.decks.wire import pack_deck, unpack_deck
from lanplay.errors import LanplayError
from lanplay_protocol.genesis import MAX_DECK_BYTES, blob_hash

_MOST_KEPT = 4


@cache
def _packed_builtin(name: str) -> tuple[bytes, bytes]:
    packed = pack_deck(builtin_deck(name))
    return blob_hash(packed), packed


class Shelf:
    """Always holds the built-in decks, and the few other blobs that were used last."""

    def __init__(self) -> None:
        # For each built-in deck's name, its hash.
        self.builtin: dict[str, bytes] = {}
        self._blobs: dict[bytes, bytes] = {}
        # Those that have been read as a deck, or why that failed.
        self._decks: dict[bytes, Deck | str] = {}
        for name in BUILTIN_DECKS:
            digest, packed = _packed_builtin(name)
            self.builtin[name] = digest
            self._blobs[digest] = packed
            self._decks[digest] = builtin_deck(name)

    @property
    def hashes(self) -> tuple[bytes, ...]:
        """Those of the built-in decks first, and the rest from the oldest."""
        return tuple(self._blobs)

    def put(self, blob: bytes) -> bytes:
        """Gives its hash."""
        digest = blob_hash(blob)
        if digest in self.builtin.values():
            return digest
        self._blobs.pop(digest, None)
        self._blobs[digest] = blob
        for old in self._others()[:-_MOST_KEPT]:
            self._forget(old)
        return digest

    def blob(self, digest: bytes) -> bytes | None:
        return self._blobs.get(digest)

    def deck(self, digest: bytes) -> Deck | str | None:
        """The deck, or why it was refused, or None if we don't hold it."""
        if digest in self._blobs and digest not in self._decks:
            try:
                # No journal or transcript holds a larger one.
                self._decks[digest] = unpack_deck(self._blobs[digest], MAX_DECK_BYTES)
            except LanplayError as error:
                self._decks[digest] = str(error)
        return self._decks.get(digest)

    def _others(self) -> tuple[bytes, ...]:
        return self.hashes[len(self.builtin) :]

    def _forget(self, digest: bytes) -> None:
        del self._blobs[digest]
        self._decks.pop(digest, None)
