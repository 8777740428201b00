"""How a regroup is chosen, with no leader.

A regroup changes the roster in the middle of a game. It begins with *stances*, which the caller
gives to `Match.take_stance`: a vote to skip, remove or admit someone, `left`, `away`, or `enters`,
by which a skipped seat or a latecomer asks to come in. Every seat polls the same stances, and so
comes to want the same roster (`poll.py`). A seat signs a regroup only for the roster that it wants,
and only if it is present in it.

A regroup opens an *epoch*, which is a number followed by the hash of its roster. It names no
proposer, so two seats that propose the same change at once have signed for the same epoch. If the
highest epoch signed so far is for our roster, we sign it too; otherwise we propose the next number.
So those who agree end up in one epoch, and the wave completes. `pace.py` keeps anyone from
repeating this without end.

While stances are on their way, two rosters may compete. Epochs compare by number and then by hash,
and a seat never signs below the highest that it has signed. If both waves complete, `Chain` takes
the higher for its head. A *settle* wave then confirms that all of its seats hold it.

The table can't split in two unawares. A regroup needs a majority of the old voters
(`Position.is_quorum`), so any two rivals share a signer. It continues the best head that its
signers name (`best_head`), and to name an older head than before is proof of cheating. With no
majority the game waits, unless the players choose to *fork* it under a new id.
"""

from collections.abc import Iterable, Set
from typing import NamedTuple

from lanplay_protocol.chain import Chain
from lanplay_protocol.messages import Kind, Message, Rank
from lanplay_protocol.pace import Pace
from lanplay_protocol.poll import RosterPoll
from lanplay_protocol.position import Position
from lanplay_protocol.relay import Relay
from lanplay_protocol.roster import MAX_EPOCH_NUMBER, Roster, epoch_number
from lanplay_protocol.signer import Signed, Signer

# No message can move our epoch number further at once, so the numbers can't be used up.
MAX_EPOCH_STEP = 1000


class NextEpoch(NamedTuple):
    """An epoch to sign, and whether we are the first who do."""

    epoch: bytes
    is_proposal: bool


class Regrouper:
    """Holds the latest poll and the roster that follows from it, and signs for that roster."""

    def __init__(self, key: bytes, chain: Chain, relay: Relay) -> None:
        self.poll = RosterPoll(key, chain.head, {}, set(), set(), set())
        self.wanted: Roster | None = None
        self.pace = Pace()
        self._key = key
        self._chain = chain
        self._relay = relay

    def heed(self, poll: RosterPoll) -> None:
        """After a proof of cheating, only a fork can be wanted."""
        self.poll = poll
        self.wanted = poll.fork
        if self.wanted is None and not self._chain.halted:
            self.wanted = poll.wanted

    def sign(self, signer: Signer, now_s: float) -> Signed | None:
        """Our next regroup message, if one is needed and may be sent now."""
        chain = self._chain
        head = self._chain.head
        wanted = self.wanted
        self.pace.is_braking = False
        if wanted is None or self._key not in wanted.present:
            return None
        regroups = [
            m for m in chain.loose() if m.kind is Kind.REGROUP and m.author in wanted.present
        ]
        spent = {chain.failed_epoch}
        if not signer.has_signed_in(head.game):
            # We have come from another branch, and can't sign the same epoch twice.
            spent.add(signer.mark[0])
        step = next_epoch(head, wanted, signer.mark, regroups, spent)
        if step is None:
            return None
        # `Pace` slows the repeats of one change. The votes are part of the change, or a player
        # could step out and in until a later vote to skip them was slow to take effect.
        change = head.roster, wanted, self.poll.outvoted
        if not self.pace.allows(head, change, step.is_proposal, now_s):
            return None
        if wanted == head.roster:
            self._blame(regroups, signer.mark)
        return signer.regroup(head, wanted, step.epoch, chain.loose())

    def _blame(self, regroups: list[Message], mark: Rank) -> None:
        """Notes who made us sign a regroup that changes nothing, so that the screen can name them.

        Usually it is whoever signed first. But a cheat can ask just one laptop for a change, such
        as to step out, and take that back once the laptop has signed for it. The rest can't tell
        that from a lie by the laptop, so both its signer and the one whom it was about are noted.
        """
        head = self._chain.head
        undone = (m for m in regroups if m.rank == mark and m.roster != head.roster)
        cause = next(undone, None) or next((m for m in regroups if m.rank > mark), None)
        if cause is None or cause.roster is None:
            return
        suspects = cause.roster.present ^ head.roster.present
        if cause.rank != mark:
            suspects |= {cause.author}
        self.pace.blame(head, suspects - {self._key})
        # It goes ahead of ours, or whoever its author didn't tell would blame us.
        self._relay.send_messages([cause], self._relay.neighbours)


def next_epoch(
    head: Position, wanted: Roster, mark: Rank, regroups: Iterable[Message], spent: Set[bytes]
) -> NextEpoch | None:
    """The epoch to sign for `wanted`. None if there is nothing to sign.

    Whoever has signed a regroup can never again sign in a lower epoch. So once a member has, we
    must regroup too, even if we want no change. A `spent` epoch can never become a wave.
    """
    head_epoch, _ = head.rank
    signed_epoch, _ = mark
    own_epoch = max(head_epoch, signed_epoch)
    by_members = [m.rank[0] for m in regroups if m.author in wanted.present and m.game == head.game]
    highest_epoch = max([own_epoch, *by_members])

    has_one_begun = highest_epoch > head_epoch
    wants_a_change = wanted != head.roster.unforked
    if not (has_one_begun or wants_a_change):
        return None

    number = epoch_number(highest_epoch)
    furthest = epoch_number(own_epoch) + MAX_EPOCH_STEP
    is_for_our_roster = highest_epoch == wanted.epoch(number)
    can_be_signed = highest_epoch not in spent and number <= furthest
    if has_one_begun and is_for_our_roster and can_be_signed:
        has_joined = highest_epoch == own_epoch
        if has_joined:
            return None
        return NextEpoch(highest_epoch, is_proposal=False)

    number = min(number + 1, furthest)
    if number > MAX_EPOCH_NUMBER:
        return None
    return NextEpoch(wanted.epoch(number), is_proposal=True)
