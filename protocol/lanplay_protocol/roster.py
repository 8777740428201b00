"""Who has a seat, on which laptop, who is present, and whose signature is a laptop's vote.

One laptop can hold many seats, so every majority counts laptops. A laptop counts through one seat,
its *voter*, and never through whichever of its seats happens to sign. Two majorities then share
not just a laptop but a key, and that key can't back both without signing a proof of cheating.
"""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lanplay_protocol.codec import KEY_BYTES, Fields, pack, unpack
from lanplay_protocol.crypto import digest
from lanplay_protocol.errors import ProtocolError

MAX_SEATS = 16
MAX_NAME_CHARS = 32
MAX_ROSTER_BYTES = 6144
EPOCH_BYTES = 40
MAX_EPOCH_NUMBER = 2**48
# In games stored with a genesis of version 1 or 2, a seat has no laptop and no vote flag.
_FIELDS_WITHOUT_A_LAPTOP = 5


class Claim(NamedTuple):
    """What a seat says of itself that decides whether it brings a vote."""

    laptop: bytes
    bot: bool


@dataclass(frozen=True)
class Seat:
    """A key, with the name, team, bot flag and laptop that it claims."""

    key: bytes
    name: str
    team: str = ""
    bot: bool = False
    # For a guest, or a bot on someone's laptop: the key of that laptop's owner.
    owner: bytes | None = None

    @property
    def laptop(self) -> bytes:
        """A laptop goes by its owner's key."""
        return self.owner or self.key

    @property
    def claim(self) -> Claim:
        return Claim(self.laptop, self.bot)

    def details(self) -> tuple[str, str, bool, bytes]:
        return self.name, self.team, self.bot, self.laptop

    @staticmethod
    def read(key: bytes, fields: Fields, has_laptop: bool = True) -> "Seat":
        name = fields.text(MAX_NAME_CHARS)
        team = fields.text(MAX_NAME_CHARS)
        bot = fields.flag()
        if not has_laptop:
            return Seat(key, name, team, bot)
        laptop = fields.blob(KEY_BYTES)
        if laptop == key:
            return Seat(key, name, team, bot)
        return Seat(key, name, team, bot, owner=laptop)


@dataclass(frozen=True)
class Roster:
    """The seats in order, who of them must sign each wave, and who of them votes."""

    seats: tuple[Seat, ...]
    # Seated, and neither skipped nor excused. A present seat may be out of reach.
    present: frozenset[bytes]
    # At most one seat of each laptop.
    voters: frozenset[bytes]
    fork: bool = False
    # False in a game stored with a genesis of version 1 or 2, where every seat is a voter.
    names_laptops: bool = True

    @staticmethod
    def of(seats: Iterable[Seat], present: Set[bytes], fork: bool = False) -> "Roster":
        """With the usual voters."""
        seats = tuple(seats)
        return Roster(seats, frozenset(present), usual_voters(seats, present), fork)

    @cached_property
    def keys(self) -> frozenset[bytes]:
        return frozenset(seat.key for seat in self.seats)

    @cached_property
    def unforked(self) -> "Roster":
        """The same seats and votes, as the roster of an ordinary regroup."""
        return Roster(self.seats, self.present, self.voters)

    @cached_property
    def laptops(self) -> dict[bytes, bytes]:
        """For each seat's key, its laptop."""
        return {seat.key: seat.laptop for seat in self.seats}

    @cached_property
    def signers(self) -> tuple[bytes, ...]:
        """The order of a wave's messages."""
        return tuple(sorted(self.present))

    @property
    def has_majority(self) -> bool:
        return is_majority(self.present, self.voters)

    def with_housemates(self, keys: Iterable[bytes]) -> frozenset[bytes]:
        """Every seat that is on the laptop of one of these seats."""
        laptops = {self.laptops[key] for key in keys if key in self.keys}
        return frozenset(seat.key for seat in self.seats if seat.laptop in laptops)

    def voter_for(self, key: bytes) -> bytes | None:
        """The voter on that seat's laptop. None if the laptop has no vote."""
        return self._voter_of_each_seat.get(key)

    @cached_property
    def _voter_of_each_seat(self) -> dict[bytes, bytes]:
        by_laptop = {self.laptops[voter]: voter for voter in self.voters}
        return {key: by_laptop[at] for key, at in self.laptops.items() if at in by_laptop}

    def speaker_for(self, key: bytes) -> bytes:
        """Whose stance says how that seat's laptop votes: its owner's, or else its first seat's."""
        laptop = self.laptops[key]
        if self.laptops.get(laptop) == laptop:
            return laptop
        return next(seat.key for seat in self.seats if seat.laptop == laptop)

    @cached_property
    def packed(self) -> bytes:
        return pack([self._row(seat) for seat in self.seats], self.fork)

    def _row(self, seat: Seat) -> tuple[object, ...]:
        is_present = seat.key in self.present
        if self.names_laptops:
            return seat.key, *seat.details(), is_present, seat.key in self.voters
        return seat.key, seat.name, seat.team, seat.bot, is_present

    def epoch(self, number: int) -> bytes:
        """Epochs compare as bytes: by number, and ties by the roster's hash."""
        return number.to_bytes(8) + digest("roster", self.packed)

    @staticmethod
    def parse(data: bytes) -> "Roster":
        roster = _read(unpack(data, MAX_ROSTER_BYTES))
        if roster.packed != data or len(roster.keys) != len(roster.seats):
            raise ProtocolError("a roster repeats a key or isn't in its shortest form")
        if len({roster.laptops[voter] for voter in roster.voters}) < len(roster.voters):
            raise ProtocolError("a roster gives a laptop two votes")
        if not roster.has_majority:
            raise ProtocolError("a roster has no majority present")
        if roster.fork and roster.present != roster.keys:
            raise ProtocolError("a fork has an absent seat")
        return roster


def _read(fields: Fields) -> Roster:
    rows = fields.rows(MAX_SEATS)
    names_laptops = any(len(row) > _FIELDS_WITHOUT_A_LAPTOP for row in rows)
    seats = []
    present = set()
    voters = set()
    for row in rows:
        seat = Seat.read(row.blob(KEY_BYTES), row, names_laptops)
        seats.append(seat)
        if row.flag():
            present.add(seat.key)
        if not names_laptops or row.flag():
            voters.add(seat.key)
    return Roster(tuple(seats), frozenset(present), frozenset(voters), fields.flag(), names_laptops)


def usual_voters(seats: Sequence[Seat], present: Set[bytes]) -> frozenset[bytes]:
    """One seat of each laptop that seats a person, or of every laptop if none does.

    It is a present one if there is any, and among those the owner's, or else the first.
    """
    people = [seat for seat in seats if not seat.bot]
    candidates = people or list(seats)
    owners = [seat for seat in candidates if seat.owner is None]
    owners_first = [*owners, *candidates]
    here = [seat for seat in owners_first if seat.key in present]
    voters: dict[bytes, bytes] = {}
    for seat in (*here, *owners_first):
        voters.setdefault(seat.laptop, seat.key)
    return frozenset(voters.values())


def is_majority(some: Set[bytes], everyone: Set[bytes]) -> bool:
    return 2 * len(some & everyone) > len(everyone)


def epoch_number(epoch: bytes) -> int:
    return int.from_bytes(epoch[:8])
