"""The parcels of private cards that a seat has fetched, until a game takes them over."""

from collections.abc import Iterable

from lanplay_protocol.genesis import blob_hash


class Parcels:
    """Holds those that are expected now, and forgets all others.

    A parcel was given for one plan or one game. It must never count for another, or a stranger
    could name its hash as that of their own cards, and be sent it.
    """

    def __init__(self) -> None:
        self._plan: bytes | None = None
        # Each by its hash, and None until it has come.
        self._of_the_plan: dict[bytes, bytes | None] = {}
        self._of_the_game: dict[bytes, bytes | None] = {}

    def expect(self, plan: bytes | None, hashes: Iterable[bytes]) -> None:
        """From now on, takes and keeps only these parcels, for the plan with that id."""
        if plan != self._plan:
            self._plan = plan
            self._of_the_plan = {}
        self._of_the_plan = {digest: self._of_the_plan.get(digest) for digest in hashes}

    def of_the_plan(self, digest: bytes) -> bytes | None:
        return self._of_the_plan.get(digest)

    def of_the_game(self, digest: bytes) -> bytes | None:
        """The parcel of a game that we are joining. If it hasn't come, it is now expected."""
        self._of_the_game = {digest: self._of_the_game.get(digest)}
        return self._of_the_game[digest]

    def forget_all(self) -> None:
        self._of_the_plan = {}
        self._of_the_game = {}

    def receive(self, blob: bytes) -> bool:
        """False if it is no parcel that we expect."""
        digest = blob_hash(blob)
        places = [held for held in (self._of_the_plan, self._of_the_game) if digest in held]
        for held in places:
            held[digest] = blob
        return bool(places)
