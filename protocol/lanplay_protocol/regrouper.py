"""How a regroup is chosen, with no leader.

Every laptop polls the same stances, and so comes to want the same roster (`poll.py`). A laptop
signs a regroup only for the roster that it wants. If someone has already signed an epoch for that
roster, it signs the same one; otherwise it proposes the next. So those who agree end up in one
epoch, and the wave completes. `pace.py` keeps anyone from repeating this without end.
"""

from collections.abc import Iterable, Set
from dataclasses import replace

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
        self.wanted = poll.fork or (None if self._chain.halted else poll.wanted)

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
        epoch, is_first = step
        # With the votes in it, nobody can use up the repeats of their own skip beforehand.
        change = head.roster, wanted, self.poll.outvoted
        if not self.pace.allows(head, change, is_first, now_s):
            return None
        if wanted == head.roster:
            self._blame(regroups, signer.mark)
        return signer.regroup(head, wanted, epoch, chain.loose())

    def _blame(self, regroups: list[Message], mark: Rank) -> None:
        """For a regroup that changes nothing, which we are about to sign.

        It may undo a change that someone asked one laptop for, and then took back. Others can't
        tell that laptop's word from theirs, so both are suspects.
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
) -> tuple[bytes, bool] | None:
    """The epoch to sign for `wanted`, and whether we'd be the first. None if there is no need.

    Whoever has signed a regroup can never again sign in a lower epoch. So once a member has, we
    must regroup too, even if we want no change. A `spent` epoch can never become a wave.
    """
    promised = [m.rank[0] for m in regroups if m.author in wanted.present and m.game == head.game]
    own = max(mark[0], head.rank[0])
    highest = max((own, *promised))
    if highest == head.rank[0] and wanted == replace(head.roster, fork=False):
        return None
    number = epoch_number(highest)
    furthest = epoch_number(own) + MAX_EPOCH_STEP
    fits = wanted.epoch(number) == highest > head.rank[0] and highest not in spent
    if fits and number <= furthest:
        return None if highest == own else (highest, False)
    number = min(number + 1, furthest)
    return (wanted.epoch(number), True) if number <= MAX_EPOCH_NUMBER else None
