"""Carries a game's messages to its table: at once, by relay, and by repair after a loss.

- At once: a player sends each message of their own to all neighbours at the table.
- By relay: whoever receives a new one passes it to the neighbours who have no link to its author.
- By repair: now and then, each laptop tells its neighbours what it has, and they answer with what
  it lacks. That is also how a latecomer, or a laptop that has restarted, catches up.

Such a *have* names the sender's head and some *landmarks*: hashes of earlier waves, at distances
that double. From those, a neighbour finds a wave that both hold, even if their branches differ, and
sends what follows it.
"""

from collections.abc import Iterable, Iterator, Set

from lanplay_protocol.chain import Chain
from lanplay_protocol.codec import HASH_BYTES, MAX_ITEMS, Fields
from lanplay_protocol.crypto import SIGNATURE_BYTES
from lanplay_protocol.frames import Backoff, Frame, Outbox, read_tags, tag
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.messages import MAX_MESSAGE_BYTES, Message, parse_message, read_wave
from lanplay_protocol.notes import Board, Note
from lanplay_protocol.position import last_height_for
from lanplay_protocol.proofs import Proof
from lanplay_protocol.roster import EPOCH_BYTES, MAX_SEATS
from lanplay_protocol.stance import Stance

BATCH_BYTES = 100 * 1024
MAX_STANCE_BYTES = 4096
MAX_LANDMARKS = 32


class Relay:
    """Writes and reads a game's frames. New waves go only to the seated and the admitted."""

    def __init__(
        self, chain: Chain, stances: Board[Stance], mesh: Mesh, outbox: Outbox, game: bytes
    ) -> None:
        # Only these get what happens from now on: the seated and the admitted.
        self.audience: Set[bytes] = chain.head.roster.keys
        self.neighbours: list[bytes] = []
        self.repair = Backoff()
        self._chain = chain
        self._stances = stances
        self._mesh = mesh
        self._outbox = outbox
        self._game = game
        self._caught_up_to = game

    def address(self, audience: Set[bytes]) -> None:
        self.audience = audience
        self.neighbours = sorted(audience & self._mesh.links)

    def send_messages(self, messages: Iterable[Message], keys: Iterable[bytes]) -> None:
        self._send(keys, Frame.MESSAGES, [message.raw for message in messages])

    def send_stance(self, note: Note[Stance], keys: Iterable[bytes]) -> None:
        self._send(keys, Frame.STANCE, note.raw)

    def send_proof(self, proof: Proof, keys: Iterable[bytes]) -> None:
        self._send(keys, Frame.PROOF, proof.raws())

    def send_have(self, keys: Iterable[bytes]) -> None:
        """Tells what we hold. The answer is whatever we lack."""
        line = self._chain.line
        head = self._chain.head
        steps_back = (0, *(2**n for n in range(len(line).bit_length())))
        landmarks = [line[max(head.height - n, 0)].hash for n in steps_back]
        tags = b"".join(map(tag, self._held()))
        self._send(keys, Frame.HAVE, head.game, *head.rank, [self._caught_up_to, *landmarks], tags)

    def receive_messages(self, sender: bytes, fields: Fields) -> list[Message]:
        news = []
        for raw in fields.blobs(MAX_SEATS, SIGNATURE_BYTES, MAX_MESSAGE_BYTES):
            message = parse_message(raw)
            if self._chain.add(message):
                news.append(message)
                if lacking := self._mesh.lacking(message.author, self.neighbours, sender):
                    self.send_messages([message], lacking)
        return news

    def receive_stance(self, sender: bytes, fields: Fields) -> None:
        raw = fields.blob(SIGNATURE_BYTES, MAX_STANCE_BYTES)
        note = self._stances.accept(raw, lambda key: key in self.audience or key == self._mesh.key)
        if note is None:
            return
        if note.author == self._mesh.key:
            self.send_stance(note, self.neighbours)
        else:
            self.send_stance(note, self._mesh.lacking(note.author, self.neighbours, sender))

    def receive_waves(self, sender: bytes, fields: Fields) -> None:
        before = len(self._chain.new_positions)
        waves = fields.array(MAX_ITEMS)
        while len(waves) and (position := self._chain.add_wave(read_wave(waves))):
            self._caught_up_to = position.hash
        # Every neighbour answers a first request; only the quickest is asked for more.
        if len(self._chain.new_positions) > before:
            self.send_have([sender, *self._mesh.lacking(sender, self.neighbours, sender)])

    def receive_have(self, sender: bytes, fields: Fields) -> None:
        branch = fields.blob(HASH_BYTES)
        rank = (fields.blob(EPOCH_BYTES), fields.number())
        landmarks = fields.blobs(MAX_LANDMARKS, HASH_BYTES)
        tags = read_tags(fields)
        if sender not in self.audience:
            self._tell_how_the_seat_was_lost(sender, landmarks)
            return
        chain = self._chain
        head = self._chain.head
        if branch == head.game and rank > head.rank and not head.closed:
            self.send_have([sender])
        elif head.hash not in landmarks and chain.position(branch) is not None:
            end = len(chain.line)
            if self._send_waves(sender, self._first_lacking(landmarks), end) < end:
                return
        for item_hash, item in self._held().items():
            if tag(item_hash) in tags:
                continue
            if isinstance(item, Proof):
                self.send_proof(item, [sender])
            elif isinstance(item, Note):
                self.send_stance(item, [sender])
            elif item.rank > rank:
                self.send_messages([item], [sender])

    def _tell_how_the_seat_was_lost(self, key: bytes, landmarks: Iterable[bytes]) -> None:
        """Sends a former player the waves up to the loss of their seat.

        If those drop a wave that the player holds, the two together are a proof.
        """
        start = self._first_lacking(landmarks)
        end = last_height_for(key, self._chain.line) + 1
        if start < end:
            self._send_waves(key, start, end)

    def _first_lacking(self, landmarks: Iterable[bytes]) -> int:
        """The height of the first wave of our line that the holder of these may lack."""
        shared = filter(None, map(self._chain.position, landmarks))
        return 1 + max((at.height for at in shared if self._chain.is_on_line(at)), default=0)

    def _held(self) -> dict[bytes, Proof | Note[Stance] | Message]:
        return {
            **self._chain.proofs,
            **{note.hash: note for note in self._stances.notes.values()},
            **{message.hash: message for message in self._chain.loose()},
        }

    def _send_waves(self, key: bytes, start: int, end: int) -> int:
        """One batch of the waves between these heights. Gives the height after it."""
        positions = self._chain.line[start : min(start + MAX_ITEMS, end)]
        batch = _batch(position.raws for position in positions)
        self._send([key], Frame.WAVES, batch)
        return start + len(batch)

    def _send(self, keys: Iterable[bytes], kind: Frame, *fields: object) -> None:
        frame = kind.of(self._game, *fields)
        self._outbox.extend([(key, frame) for key in keys])


def frames_of_waves(game: bytes, waves: Iterable[list[bytes]]) -> Iterator[bytes]:
    rest = iter(waves)
    while batch := _batch(rest):
        yield Frame.WAVES.of(game, batch)


def _batch(waves: Iterable[list[bytes]]) -> list[list[bytes]]:
    """Takes as many as go into one frame."""
    batch = []
    size = 0
    for wave in waves:
        batch.append(wave)
        size += sum(map(len, wave))
        if size > BATCH_BYTES or len(batch) == MAX_ITEMS:
            break
    return batch
