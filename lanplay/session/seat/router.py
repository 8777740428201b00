"""Which part of a seat each frame is for."""

from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass

from lanplay.session.table_cards.cards import TableCards
from lanplay_protocol.blobs import Fetcher, read_want, serve
from lanplay_protocol.codec import HASH_BYTES, Fields, unpack
from lanplay_protocol.frames import FRAMES, MAX_FRAME_BYTES, Frame, Outbox
from lanplay_protocol.match import Match
from lanplay_protocol.mesh import Mesh


@dataclass(frozen=True)
class Router:
    """Presences go to the mesh, fetched bytes to the cards, and a game's frames to its match."""

    mesh: Mesh
    cards: TableCards
    fetcher: Fetcher
    outbox: Outbox
    # The hashes of the deck and genesis that the seat with a key may fetch from us.
    shared_with: Callable[[bytes], Set[bytes]]

    def route(
        self,
        sender: bytes,
        payload: bytes,
        current: Match | None,
        previous: Match | None,
        now_s: float,
    ) -> None:
        """Raises ProtocolError if no honest laptop would send it. Unknown frames are ignored."""
        fields = unpack(payload, MAX_FRAME_BYTES)
        number = fields.number()
        kind = FRAMES[number] if number < len(FRAMES) else None
        if kind in (Frame.PRESENCE, Frame.CENSUS):
            self.mesh.receive(sender, kind, fields)
        elif kind is Frame.WANT:
            self._serve(sender, fields)
        elif kind is Frame.CHUNK:
            if blob := self.fetcher.receive(sender, fields, now_s):
                self.cards.receive(blob)
        elif kind is not None:
            # The last game still answers those who missed its end.
            matches = (current, previous) if kind is Frame.HAVE else (current,)
            if match := _with_id(fields.blob(HASH_BYTES), matches):
                match.receive(sender, kind, fields)

    def _serve(self, sender: bytes, fields: Fields) -> None:
        digest, offset, most = read_want(fields)
        if digest in self.shared_with(sender) and (blob := self.cards.blob(digest)):
            self.outbox.append((sender, serve(blob, offset, most)))


def _with_id(game: bytes, matches: Iterable[Match | None]) -> Match | None:
    return next((match for match in matches if match and match.game == game), None)
