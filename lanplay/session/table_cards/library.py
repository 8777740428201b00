"""The decks and geneses that this laptop holds, by hash, and the cards that it has seen."""

from functools import cache

from lanplay.decks.builtin import BUILTIN_DECKS, builtin_deck
from lanplay.decks.cards import Deck
from lanplay.decks.wire import pack_deck, unpack_deck
from lanplay.errors import LanplayError
from lanplay.session.table_cards.additions import Additions
from lanplay_protocol.genesis import blob_hash

_KEPT = 4


@cache
def _builtin(name: str) -> tuple[bytes, bytes]:
    packed = pack_deck(builtin_deck(name))
    return blob_hash(packed), packed


class Library:
    """Always holds the built-in decks, and the few other blobs that were used last."""

    def __init__(self) -> None:
        self.builtin = {name: _builtin(name)[0] for name in BUILTIN_DECKS}
        # For each deck, as a pool.
        self.seen: dict[bytes, int] = {}
        # The last deck in a lobby that we don't ship, and who brought it.
        self.brought = b"", "Someone"
        self.additions = Additions()
        self._blobs = dict(map(_builtin, BUILTIN_DECKS))
        self._decks: dict[bytes, Deck | str] = {
            digest: builtin_deck(name) for name, digest in self.builtin.items()
        }

    @property
    def holds(self) -> tuple[bytes, ...]:
        return tuple(self._blobs)

    def add(self, blob: bytes) -> bytes:
        digest = blob_hash(blob)
        if digest not in self.builtin.values():
            self._blobs.pop(digest, None)
            self._blobs[digest] = blob
            for old in self.holds[len(self.builtin) : -_KEPT]:
                del self._blobs[old]
                self._decks.pop(old, None)
        return digest

    def add_own(self, deck: Deck) -> bytes:
        """It passed the checks when it was read."""
        digest = self.add(pack_deck(deck))
        self._decks[digest] = deck
        return digest

    def forget_all_but(self, deck: bytes) -> None:
        """After a game. Whoever enters a lobby could otherwise name its deck, and be sent it."""
        for digest in set(self._blobs) - {deck, *self.builtin.values()}:
            del self._blobs[digest]
            self._decks.pop(digest, None)
        self.additions.forget_the_others()

    def blob(self, digest: bytes) -> bytes | None:
        return self._blobs.get(digest) or self.additions.blob(digest)

    def deck(self, digest: bytes) -> Deck | str | None:
        """The deck, or why it was refused, or None if we don't hold it."""
        if digest not in self._decks and (blob := self.blob(digest)):
            # Someone may have passed it off as their added cards, and so it arrived as those.
            self.add(blob)
            try:
                self._decks[digest] = unpack_deck(blob)
            except LanplayError as error:
                self._decks[digest] = str(error)
        return self._decks.get(digest)
