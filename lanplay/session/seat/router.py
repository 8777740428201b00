"""Which part of a seat each frame is for."""

from collections.abc import Callable
from dataclasses import dataclass, field

from lanplay.session.table_cards.cards import TableCards
from lanplay_protocol.blobs import Fetcher, read_want, serve
from lanplay_protocol.codec import HASH_BYTES, unpack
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
    # Takes a seat's key and a hash, and gives that blob if the seat may have it.
    blob_for: Callable[[bytes, bytes], bytes | None]
    # Each neighbour's last request: a hash, an offset and a size.
    _wants: dict[bytes, tuple[bytes, int, int]] = field(default_factory=dict)

    def route(
        self,
        sender: bytes,
        payload: bytes,
        current: Match | None,
        previous: Match | None,
        now_s: float,
    ) -> bool:
        """False if it calls for nothing. Unknown frames are ignored.

        Raises ProtocolError if no honest laptop would send it.
        """
        fields = unpack(payload, MAX_FRAME_BYTES)
        number = fields.number()
        if number >= len(FRAMES):
            return True
        kind = FRAMES[number]
        if kind in (Frame.PRESENCE, Frame.CENSUS):
            return self.mesh.receive(sender, kind, fields)
        if kind is Frame.WANT:
            self._wants[sender] = read_want(fields)
        elif kind is Frame.CHUNK:
            if blob := self.fetcher.receive(sender, fields, now_s):
                self.cards.receive(blob)
        else:
            game = fields.blob(HASH_BYTES)
            if current and current.game == game:
                return current.receive(sender, kind, fields)
            # The last game still answers those who missed its end.
            if previous and previous.game == game and kind is Frame.HAVE:
                return previous.receive(sender, kind, fields)
        return True

    def serve(self) -> None:
        """Answers the requests that may be answered. One can overtake the news that allows it."""
        for sender, (digest, offset, most) in list(self._wants.items()):
            blob = self.blob_for(sender, digest)
            if blob:
                self.outbox.append((sender, serve(blob, offset, most)))
            if blob or sender not in self.mesh.links:
                del self._wants[sender]
