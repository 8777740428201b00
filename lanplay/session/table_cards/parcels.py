"""The parcels of private cards that a seat has fetched. They are kept in memory alone."""

from collections.abc import Set

from lanplay_protocol.genesis import blob_hash


class Parcels:
    """Holds those that are expected now, and forgets all others."""

    def __init__(self) -> None:
        self._of_the_lobby: Set[bytes] = frozenset()
        self._of_the_game: bytes | None = None
        self._held: dict[bytes, bytes] = {}

    def expect(self, hashes: Set[bytes]) -> None:
        """Those of the players in our lobby."""
        self._of_the_lobby = hashes
        self._held = {digest: held for digest, held in self._held.items() if self._wants(digest)}

    def of_the_game(self, digest: bytes) -> bytes | None:
        """That of a game which we are joining. If it isn't here, it is expected from now on."""
        self._of_the_game = digest
        return self.blob(digest)

    def forget_all(self) -> None:
        self._of_the_game = None
        self.expect(frozenset())

    def receive(self, blob: bytes) -> bool:
        """False if it is no parcel that we expect."""
        digest = blob_hash(blob)
        if self._wants(digest):
            self._held[digest] = blob
        return self._wants(digest)

    def blob(self, digest: bytes) -> bytes | None:
        return self._held.get(digest)

    def _wants(self, digest: bytes) -> bool:
        return digest in self._of_the_lobby or digest == self._of_the_game
