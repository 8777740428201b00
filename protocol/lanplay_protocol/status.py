"""What a `Match` tells its caller about the open round, as values that never change."""

from dataclasses import dataclass, field

from lanplay_protocol.chain import Chain
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.messages import Kind, Message, Rank
from lanplay_protocol.position import Position
from lanplay_protocol.regrouper import Regrouper
from lanplay_protocol.rounds import MAX_REDOS
from lanplay_protocol.signer import Signer


@dataclass(frozen=True)
class OwnPart:
    """Where this seat stands in the open round. With no round open, all is None or false."""

    # What we will seal, or have sealed.
    pick: bytes | None = field(default=None, repr=False)
    can_choose: bool = False
    can_swap: bool = False
    # Someone has asked for another card, so this round will end unopened.
    is_swapping: bool = False
    has_opened: bool = False
    # As the late player, we have said to show our pick.
    has_shown: bool = False
    # We owe an opening that the journal has lost, and can only step out.
    cannot_open: bool = False


@dataclass(frozen=True)
class Holdup:
    """Who keeps the next wave from being complete."""

    # Those from whom it lacks a valid message.
    missing: frozenset[bytes]
    # Whether that wave is a regroup that we have signed.
    is_regroup: bool
    # Those who keep causing regroups that change nothing.
    restless: frozenset[bytes]
    # Whether we are pausing before another such regroup, and when we signed the last.
    is_braking: bool
    regrouped_s: float


def own_part_in(head: Position, signer: Signer, is_swapping: bool) -> OwnPart:
    current = head.play.round
    if current is None:
        return OwnPart()
    has_locked = signer.has_locked(head)
    has_opened = signer.has_revealed(current)
    has_committed = current.phase is Kind.LOCK or signer.mark == head.next_rank
    # The last redo is kept for a commitment whose secret a crash has lost.
    can_redo = current.redos.count(signer.key) < MAX_REDOS - 1
    is_too_late = has_locked or has_opened
    return OwnPart(
        pick=signer.pick_for(current),
        can_choose=not is_too_late and (can_redo or not has_committed),
        can_swap=signer.key in current.task.swappers and not has_locked,
        is_swapping=is_swapping,
        has_opened=has_opened,
        has_shown=has_opened or signer.shown == current.deal,
        cannot_open=signer.cannot_open(current),
    )


def holdup_of(chain: Chain, regrouper: Regrouper, mark: Rank) -> Holdup:
    """`mark` is the highest rank that we have signed."""
    head = chain.head
    wanted = regrouper.wanted
    is_regroup = False
    missing: frozenset[bytes] = frozenset()
    if wanted is not None and mark > head.next_rank:
        is_regroup = True
        missing = wanted.present - chain.regrouped(mark)
    elif head.expects is not None:
        heard = chain.heard(head.next_rank)
        missing = head.roster.present - {key for key, m in heard.items() if _fits(head, m)}
    pace = regrouper.pace
    return Holdup(missing, is_regroup, pace.restless(head), pace.is_braking, pace.signed_s)


def _fits(head: Position, message: Message) -> bool:
    try:
        head.check(message)
    except ProtocolError:
        return False
    return True
