"""Players whose every message is delivered by hand, in a game with no rules to speak of."""

from dataclasses import dataclass, replace
from random import Random

from lanplay_protocol.chain import Chain
from lanplay_protocol.crypto import Identity
from lanplay_protocol.genesis import Genesis
from lanplay_protocol.messages import sign_message
from lanplay_protocol.roster import Roster, Seat
from lanplay_protocol.script import DRAW, Spoiled, Task
from lanplay_protocol.signer import Choice, Signer


@dataclass(frozen=True)
class Rounds:
    """Asks everyone present for each of `whats` in turn, and keeps the outcomes."""

    whats: tuple
    roster: Roster
    late: bytes | None = None
    outcomes: tuple = ()
    time_limit_s = focus = None

    @property
    def over(self):
        return not self.whats

    @property
    def task(self):
        present = self.roster.present
        if self.over:
            return None
        if self.whats[0] == DRAW:
            return Task(DRAW, present, waits=False)
        return Task(self.whats[0], present, b"\1\2\3", 1, self.late, present)

    def has_room(self, roster, seat):
        return True

    def regrouped(self, roster, locked):
        return replace(self, roster=roster)

    def noted(self, incident):
        return self

    def after(self, outcome):
        whats = self.whats if isinstance(outcome, Spoiled) else self.whats[1:]
        return replace(self, whats=whats, outcomes=(*self.outcomes, outcome))


class Hand:
    def __init__(self, identity, genesis, script):
        self.identity, self.key = identity, identity.key
        self.signer = Signer(identity, Random(identity.key).randbytes)
        self.chain = Chain(genesis, script, lambda fork: self.key in fork.roster.keys)

    @property
    def head(self):
        return self.chain.head

    @property
    def outcomes(self):
        return self.head.play.script.outcomes

    def choose(self, number):
        self.signer.choice = Choice(self.head.play.deal, "pick", bytes([number]))

    def sign(self, wish=None):
        """The next honest message, or None."""
        signed = self.signer.next(self.head, wish, False)
        return signed and self._adopt(signed)

    def forge(self, kind, *payload):
        """Anything at all, for the next place."""
        head = self.head
        return sign_message(self.identity, kind, head.game, head.next_rank, head.hash, *payload)

    def regroup(self, number, members, head=None, seats=None, fork=False):
        seats = self.head.roster.seats if seats is None else tuple(seat_of(h) for h in seats)
        roster = Roster.of(seats, frozenset(member.key for member in members), fork)
        seen = self.chain.loose()
        return self._adopt(
            self.signer.regroup(head or self.head, roster, roster.epoch(number), seen)
        )

    def hear(self, *messages):
        for message in messages:
            self.chain.add(message)

    def catch_up(self, other):
        for position in other.chain.line[1:]:
            self.chain.add_wave(position.wave)

    def _adopt(self, signed):
        self.signer.note(signed)
        self.chain.add(signed.message)
        return signed.message


def seat_of(hand):
    return Seat(hand.key, "Someone")


def seated(players, *whats, late=None, latecomers=0, owners=None):
    """Past the start. `late` is the index of the player who opens last.

    `owners` gives, for each guest's index, that of its laptop's owner.
    """
    identities = [Identity(bytes([n]) * 32) for n in range(players + latecomers)]
    seats = list(map(seat_of, identities[:players]))
    for guest, owner in (owners or {}).items():
        seats[guest] = replace(seats[guest], owner=seats[owner].key)
    roster = Roster.of(seats, frozenset(seat.key for seat in seats))
    genesis = Genesis.make(roster, [bytes(32)] * players, {}, bytes(32), 2**100 - 1)
    script = Rounds(whats, roster, None if late is None else identities[late].key)
    hands = [Hand(identity, genesis, script) for identity in identities]
    wave(*hands[:players], to=hands)
    for number, hand in enumerate(hands):
        hand.choose(number % 3 + 1)
    return hands


def wave(*hands, to=None):
    return spread([hand.sign() for hand in hands], to or hands)


def regroup(number, *members, to=None, **terms):
    return spread([member.regroup(number, members, **terms) for member in members], to or members)


def spread(messages, hands):
    for hand in hands:
        hand.hear(*messages)
    return messages
