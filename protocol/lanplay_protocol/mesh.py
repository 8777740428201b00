"""Who is on the network, who is linked to whom, and who therefore needs a relay.

Laptops try to link to all others, but some pairs can't. So each announces a signed *presence*,
which lists its links, and from those every laptop knows the whole graph. Whoever receives something
passes it on to just the neighbours who have no link to its author. In a full mesh, nothing is
relayed at all.

A presence can still be missed while links change. Now and then each laptop sends its neighbours a
*census* of the presences that it holds, and they answer with those that it lacks.
"""

from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import replace

from lanplay_protocol.codec import Fields
from lanplay_protocol.crypto import SIGNATURE_BYTES, Identity
from lanplay_protocol.frames import Backoff, Frame, Outbox, read_tags, tag
from lanplay_protocol.notes import MAX_NOTE_BYTES, Board, Note
from lanplay_protocol.presence import MAX_KEYS, Presence

MAX_PRESENCES = 128
# What one link can make us pass on between two ticks, so that we don't multiply a flood.
BUDGET_BYTES = 128 * 1024
_CENSUS_COST = BUDGET_BYTES // 4


class Mesh:
    """Keeps everyone's latest presence, and passes each on to those who lack a link to it."""

    def __init__(self, identity: Identity, outbox: Outbox) -> None:
        self.key = identity.key
        self.links: set[bytes] = set()
        # Rises with every change, so that others can tell when to look again.
        self.version = 0
        self._board = Board(identity, "presence", b"", Presence.read)
        self._outbox = outbox
        self._census = Backoff()
        self._announced: object = None
        self._everyone: dict[bytes, Presence] | None = None
        self._unlinked: dict[bytes, set[bytes]] = {}
        self._spent: Counter[bytes] = Counter()

    def presence(self, key: bytes) -> Presence | None:
        return self._board.get(key)

    @property
    def echo(self) -> Presence | None:
        """A presence in our name from before a restart, or from a laptop with a copy of our key."""
        return self._board.echo

    def everyone(self, through: Container[bytes] | None = None) -> dict[bytes, Presence]:
        """Those in reach, ourselves included. A link counts if both ends announce it."""
        if through is not None:
            return self._reach(through)
        if self._everyone is None:
            self._everyone = self._reach(None)
        return self._everyone

    def _reach(self, through: Container[bytes] | None) -> dict[bytes, Presence]:
        own = self._board.get(self.key)
        if own is None:
            return {}
        found = {self.key: own}
        frontier = [self.key]
        for key in frontier:
            if len(found) == len(self._board.notes):
                # In a full mesh, our own links have already led to everyone.
                break
            is_us = key == self.key
            links = self.links if is_us else found[key].links
            for other in sorted(links):
                if other in found or (through is not None and other not in through):
                    continue
                presence = self._board.get(other)
                if presence is not None and (is_us or key in presence.links):
                    found[other] = presence
                    frontier.append(other)
        return found

    def lacking(self, author: bytes, among: Iterable[bytes], sender: bytes) -> list[bytes]:
        """Neighbours that have no link to the author. In a healthy mesh there are none."""
        unlinked = self._unlinked.get(author)
        if unlinked is None:
            unlinked = {key for key in self.links - {author} if not self._lists(key, author)}
            # Anyone can sign a message under a new key, so only a known author is remembered.
            if author in self._board.notes:
                self._unlinked[author] = unlinked
        if not unlinked:
            return []
        return [key for key in among if key in unlinked and key != sender]

    def _lists(self, key: bytes, other: bytes) -> bool:
        """Whether the first announces a link to the second."""
        presence = self._board.get(key)
        return presence is not None and other in presence.links

    def announce(self, presence: Presence) -> None:
        links = frozenset(sorted(self.links)[:MAX_KEYS])
        # This follows every input in a lobby, and mostly has nothing new to say.
        if (presence, links) == self._announced:
            return
        self._announced = presence, links
        if note := self._board.post(replace(presence, links=links)):
            self._spread(note, sorted(self.links))

    def link_up(self, key: bytes) -> None:
        self.links.add(key)
        self._changed()
        self._tell(key, ())

    def link_down(self, key: bytes) -> None:
        self.links.discard(key)
        self._changed()

    def receive(self, sender: bytes, kind: Frame, fields: Fields) -> bool:
        """False if it brings no news, as a census or a presence that we hold already."""
        if kind is Frame.CENSUS:
            tags = read_tags(fields)
            if self._affords(sender, _CENSUS_COST):
                self._tell(sender, tags)
            return False
        note = self._board.accept(fields.blob(SIGNATURE_BYTES, MAX_NOTE_BYTES), self._has_room)
        if note is None:
            return False
        self._unlinked.clear()
        recipients = sorted(self.links)
        if note.author != self.key:
            recipients = self.lacking(note.author, recipients, sender)
        if not self._affords(sender, len(note.raw)):
            recipients = []
        self._spread(note, recipients)
        return True

    def tick(self, now_s: float) -> None:
        """Relays can miss a note while links change; a census repairs that."""
        self._spent.clear()
        if self.links and self._census.fires(now_s):
            frame = Frame.CENSUS.of(b"".join(tag(n.hash) for n in self._board.notes.values()))
            self._outbox.extend((key, frame) for key in sorted(self.links))

    def _tell(self, key: bytes, held: Container[bytes]) -> None:
        """Sends a neighbour the presences that they lack, the nearest first.

        Their own goes ahead of all, since after a restart they must learn its serial to replace it.
        """
        size = 0
        for known in dict.fromkeys((key, *self.everyone())):
            note = self._board.notes.get(known)
            if note is not None and tag(note.hash) not in held and size < BUDGET_BYTES:
                size += len(note.raw)
                self._outbox.append((key, Frame.PRESENCE.of(note.raw)))

    def _affords(self, sender: bytes, cost: int) -> bool:
        self._spent[sender] += cost
        return self._spent[sender] <= BUDGET_BYTES

    def _spread(self, note: Note[Presence], keys: Iterable[bytes]) -> None:
        self._changed()
        frame = Frame.PRESENCE.of(note.raw)
        self._outbox.extend((key, frame) for key in keys)

    def _changed(self) -> None:
        self.version += 1
        self._everyone = None
        self._unlinked.clear()
        self._census.soon()

    def _has_room(self, author: bytes) -> bool:
        notes = self._board.notes
        if author in notes or len(notes) < MAX_PRESENCES:
            return True
        # Those out of reach go first, then the most distant, and only for a neighbour.
        in_reach = self.everyone()
        gone = [key for key in notes if key not in in_reach]
        if not gone and author in self.links:
            gone = [key for key in in_reach if key not in self.links and key != self.key][-1:]
        for key in gone:
            del notes[key]
            self._changed()
        return bool(gone)
