"""Signed notes outside the chain. Each player has one of a sort, and the newest counts.

Some things that a player says are no part of the game's record, and may change at any time: a
presence, or a stance. Each is a *note*, with a serial number. A note with a higher serial replaces
the author's last one whole, so notes may be lost, repeated or reordered, and all laptops still end
up with the same.

Serials aren't stored. After a restart, a laptop is sent its own old note by a neighbour, and signs
its present one again with a higher serial.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from lanplay_protocol.codec import KEY_BYTES, MAX_NUMBER, Fields, pack, unpack
from lanplay_protocol.crypto import SIGNATURE_BYTES, Identity, digest, is_signed
from lanplay_protocol.errors import ProtocolError

MAX_NOTE_BYTES = 48 * 1024


class Content(Protocol):
    """What a note says: a presence or a stance."""

    def fields(self) -> tuple[object, ...]: ...


C = TypeVar("C", bound=Content)


@dataclass(frozen=True)
class Note(Generic[C]):
    """Content with its author's signature, in the bytes that can be passed on."""

    raw: bytes
    hash: bytes
    author: bytes
    serial: int
    content: C


class Board(Generic[C]):
    """The newest valid note of each author, ours included."""

    def __init__(
        self, identity: Identity, purpose: str, scope: bytes, read: Callable[[bytes, Fields], C]
    ) -> None:
        """Signatures cover `scope`, so a note can't be carried into another game."""
        self.notes: dict[bytes, Note[C]] = {}
        # Rises with every note that is taken in.
        self.version = 0
        # The last note in our name that we didn't sign in this run.
        self.echo: C | None = None
        self._identity = identity
        self._purpose = purpose
        self._scope = scope
        self._read = read

    def get(self, key: bytes) -> C | None:
        note = self.notes.get(key)
        if note is None:
            return None
        return note.content

    def post(self, content: C) -> Note[C] | None:
        """Our own note. None if it says nothing new."""
        own = self.notes.get(self._identity.key)
        if own is None:
            return self._sign(content, 0)
        if own.content == content:
            return None
        return self._sign(content, own.serial + 1)

    def accept(self, raw: bytes, welcome: Callable[[bytes], bool]) -> Note[C] | None:
        """The note to pass on, if this one changed anything."""
        body = raw[SIGNATURE_BYTES:]
        fields = unpack(body, MAX_NOTE_BYTES)
        author = fields.blob(KEY_BYTES)
        serial = fields.number(MAX_NUMBER)
        note_hash = digest(self._purpose, body)
        held = self.notes.get(author)
        is_stale = held is not None and (held.serial, held.hash) >= (serial, note_hash)
        if is_stale or not welcome(author):
            return None
        if not is_signed(author, self._purpose, self._scope + body, raw[:SIGNATURE_BYTES]):
            raise ProtocolError("a note's signature is wrong")
        self.version += 1
        if author == self._identity.key:
            # Ours, from before a restart. Outbidding it needs neither a clock nor a disk.
            self.echo = self._read(author, fields)
            if held is None:
                return None
            return self._sign(held.content, serial + 1)
        self.notes[author] = Note(raw, note_hash, author, serial, self._read(author, fields))
        return self.notes[author]

    def _sign(self, content: C, serial: int) -> Note[C]:
        key = self._identity.key
        body = pack(key, serial, *content.fields())
        raw = self._identity.sign(self._purpose, self._scope + body) + body
        self.notes[key] = Note(raw, digest(self._purpose, body), key, serial, content)
        return self.notes[key]
