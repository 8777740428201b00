"""Every complete wave that we hold, the best of them, and the messages still waiting for one.

A signed message arrives alone, and is *loose* until the rest of its wave is here. The wave is then
folded onto the position that it names, which gives a new position. Regroups can race, so the
positions form a tree. The *head* is the one of highest rank, and the *line* is the path to it from
the start. A closed game's head never moves again.

A fork is a branch with a game id of its own. The chain takes one up only if its owner says that it
follows that fork.

This module decides nothing about what to sign or send. It tells of what is new through
`new_positions` and `new_proofs`.
"""

from collections.abc import Callable, Iterator

from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.genesis import Genesis
from lanplay_protocol.messages import Message, Rank, Wave, wave_hash
from lanplay_protocol.position import Position, best_head
from lanplay_protocol.proofs import Proof, Witness, prove
from lanplay_protocol.script import Script

MAX_WAVES = 100_000
# For each player, and for all who were never seated together. The oldest gives way.
MAX_LOOSE_MESSAGES = 32
_STRANGERS = b""


class Chain:
    """Assembles loose messages into waves, folds them, and keeps the best as the head.

    Every message that it keeps has a valid signature, and is held against its author's others.
    """

    def __init__(
        self, genesis: Genesis, script: Script, follows_fork: Callable[[Position], bool]
    ) -> None:
        self.head = Position.before(genesis, script)
        # The head and its ancestors, by height.
        self.line = [self.head]
        self.proofs: dict[bytes, Proof] = {}
        # Filled here, emptied by whoever stores and announces them.
        self.new_positions: list[Position] = []
        self.new_proofs: list[Proof] = []
        # The highest epoch that all signed and that still can't be a wave.
        self.failed_epoch = b""
        self._follows_fork = follows_fork
        self._known = {self.head.hash: self.head}
        self._loose: dict[tuple[bytes, Rank], dict[bytes, Message]] = {}
        self._queues: dict[bytes, list[Message]] = {}
        self._witness = Witness()

    @property
    def halted(self) -> bool:
        """Whether a proved cheat's laptop still has a seat. Then only a fork without it goes on.

        A laptop that has gone can't stop the game by signing a proof against itself.
        """
        if not self.proofs:
            return False
        return not self.head.seating.with_housemates(self.proofs).isdisjoint(self.head.roster.keys)

    def position(self, digest: bytes) -> Position | None:
        return self._known.get(digest)

    def is_on_line(self, position: Position) -> bool:
        return position.height < len(self.line) and self.line[position.height] is position

    def regrouped(self, rank: Rank) -> set[bytes]:
        """Who has signed that regroup.

        A signer doesn't count if the game would go on from the head that they name, and we haven't
        been sent that wave.
        """
        heard = self.heard(rank).values()
        shown = [m for m in heard if (at := self._known.get(m.previous)) and at.rank == m.head_rank]
        best = max((message.head_rank for message in shown), default=(b"", 0))
        return {message.author for message in heard if message.head_rank < best or message in shown}

    def loose(self) -> Iterator[Message]:
        for slot in self._loose.values():
            yield from slot.values()

    def heard(self, rank: Rank) -> dict[bytes, Message]:
        return self._loose.get((self.head.game, rank), {})

    def add(self, message: Message, verified: bool = False) -> bool:
        """True if the message is news that others may need."""
        slot = self._loose.get((message.game, message.rank), {})
        earlier = slot.get(message.author) or self._witness.recall(message)
        if earlier is not None and earlier.hash == message.hash:
            return False
        if not verified:
            message.verify()
        if earlier is not None:
            self.accuse(prove(earlier, message))
            return False
        # The very next wave is examined once it is complete.
        if message.head_rank != self.head.rank or message.roster is not None:
            self.accuse(self._witness.examine(message))
        if not self._is_ahead(message.game, message.rank):
            return False
        self._keep(message)
        if position := self._assemble(message.game, message.rank):
            self._attach(position)
        return True

    def add_wave(self, wave: Wave) -> Position | None:
        """A complete wave, from a peer or the journal. None if it leads nowhere for us."""
        if known := self._known.get(wave_hash(wave)):
            self._consider(known)
            return known
        parent = self._known.get(best_head(wave).previous)
        if parent is None:
            return None
        position = parent.then(tuple(message.verify() for message in wave))
        for message in wave:
            if rival := self._loose.get((message.game, message.rank), {}).get(message.author):
                self.accuse(prove(rival, message))
        if not self._is_ours(position):
            # A fork that we don't follow can still prove that its signers wound the game back.
            for message in wave:
                self.accuse(self._witness.examine(message))
            return None
        self._attach(position)
        return position

    def accuse(self, proof: Proof | None) -> None:
        if (
            proof is None
            or proof.cheat in self.proofs
            or proof.cheat not in self.head.seating.since
        ):
            return
        # A game's id is the hash of its genesis or fork, so only ids of this table are known.
        origin = self._known.get(proof.first.game)
        if origin is not None and origin.game == origin.hash and self.is_on_line(origin):
            self.proofs[proof.cheat] = proof
            self.new_proofs.append(proof)

    def _is_ahead(self, game: bytes, rank: Rank) -> bool:
        # An unknown id may be that of a fork which is about to complete here.
        return rank > self.head.rank and (game == self.head.game or game not in self._known)

    def _keep(self, message: Message) -> None:
        self._loose.setdefault((message.game, message.rank), {})[message.author] = message
        owner = message.author
        if owner not in self.head.seating.since:
            owner = _STRANGERS
        queue = self._queues.setdefault(owner, [])
        queue.append(message)
        if len(queue) > MAX_LOOSE_MESSAGES:
            oldest = queue.pop(0)
            slot = self._loose[oldest.game, oldest.rank]
            del slot[oldest.author]
            if not slot:
                del self._loose[oldest.game, oldest.rank]

    def _assemble(self, game: bytes, rank: Rank) -> Position | None:
        slot = self._loose.get((game, rank))
        if not slot:
            return None
        signers = (next(iter(slot.values())).roster or self.head.roster).signers
        if len(slot) < len(signers) or not all(map(slot.__contains__, signers)):
            return None
        wave = tuple(map(slot.__getitem__, signers))
        parent = self._known.get(best_head(wave).previous)
        if parent is None or wave_hash(wave) in self._known:
            return None
        try:
            position = parent.then(wave)
        except ProtocolError:
            # A message that breaks the rules counts as not sent.
            if rank[1] == 0:
                self.failed_epoch = max(self.failed_epoch, rank[0])
            return None
        if not self._is_ours(position):
            return None
        return position

    def _is_ours(self, position: Position) -> bool:
        """Whether it is on our branch, or starts a fork that we follow.

        Anyone can fork alone, so there would be no limit to the others, if we held them.
        """
        if position.wave[0].game != self.head.game:
            return False
        return position.game == self.head.game or self._follows_fork(position)

    def _attach(self, position: Position) -> None:
        pending = [position]
        while pending and len(self._known) <= MAX_WAVES:
            position = pending.pop()
            self._known[position.hash] = position
            self.new_positions.append(position)
            self._consider(position)
            for proof in self._witness.take(position):
                self.accuse(proof)
            following = (self._assemble(*place) for place in list(self._loose))
            if found := next(filter(None, following), None):
                pending.append(found)

    def _consider(self, position: Position) -> None:
        head = self.head
        if head.closed:
            return
        if position.game == head.game:
            # An ending wins even over a higher epoch, which could only reach the same ending.
            better = position.rank > head.rank or position.closed
        else:
            better = self._is_ours(position)
        if not better:
            return
        path = []
        step = position
        while not self.is_on_line(step) and step.parent is not None:
            path.append(step)
            step = step.parent
        self.line[step.height + 1 :] = reversed(path)
        self.head = position
        self._loose = {at: slot for at, slot in self._loose.items() if self._is_ahead(*at)}
        if not self._loose:
            self._queues.clear()
        for queue in self._queues.values():
            queue[:] = [m for m in queue if (m.game, m.rank) in self._loose]
