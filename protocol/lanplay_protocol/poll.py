"""From everyone's stance to the roster that the table wants.

No timer changes the roster. However long a seat is out of reach, the game waits until people
vote to skip it.

Each laptop has one vote, however many seats it holds. It says how it votes in the stance of its
speaker, and is counted under the key of its voter (`roster.py`).
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from functools import cached_property

from lanplay_protocol.position import MAX_EVER_SEATED, Position
from lanplay_protocol.roster import MAX_SEATS, Claim, Roster, Seat, is_majority
from lanplay_protocol.stance import AGAINST, Ballot, Stance, Vote


class RosterPoll:
    """The stances of one moment, counted against one head. It never changes.

    Everyone counts the same signed notes, so they soon want the same roster.
    """

    def __init__(
        self,
        own: bytes,
        head: Position,
        stances: Mapping[bytes, Stance],
        in_reach: Set[bytes],
        cheats: Set[bytes],
        impostors: Set[bytes],
    ) -> None:
        """`impostors` claim to be on a laptop whose owner doesn't say so too."""
        self._own = own
        self._head = head
        self._roster = head.roster
        self._cheats = head.seating.with_housemates(cheats)
        self._impostors = impostors
        self._stances = {k: stance for k, stance in stances.items() if stance.branch == head.game}
        # All are on different branches for a moment after a fork.
        on_another_branch = stances.keys() - self._stances.keys()
        self.in_reach = frozenset(in_reach) - on_another_branch
        self.left = frozenset(k for k, stance in stances.items() if stance.left)
        self.away = frozenset(k for k, stance in self._stances.items() if stance.away)
        self._votes: dict[tuple[bytes, Vote], set[bytes]] = defaultdict(set)
        welcomes: dict[tuple[bytes, Claim], set[bytes]] = defaultdict(set)
        for voter in self._roster.voters:
            for ballot in self._ballots_of(voter):
                self._votes[ballot.about, ballot.vote].add(voter)
                if ballot.claim is not None:
                    welcomes[ballot.about, ballot.claim].add(voter)
        # Those whom a majority votes to remove.
        self.voted_out = self._carried(Vote.REMOVE)
        # The seats that this frees: theirs, and those of their guests and bots.
        self.removed = self._with_their_companions(self.voted_out)
        # The seats that can't stay present: the removed, and those that a majority skips.
        self.outvoted = (self._carried(*AGAINST) | self.removed) & self._roster.keys
        self.admitted = self._carried(Vote.ADMIT, Vote.WATCH) - self._cheats
        # Who may sit down, and as what.
        self.seatable = {
            key: claim
            for (key, claim), voters in welcomes.items()
            if is_majority(voters, self._roster.voters) and key not in self._cheats
        }
        self.declined = self._declined()

    def voters(self, key: bytes, *votes: Vote) -> set[bytes]:
        """The laptops that cast one of these votes on that player, each by its voter."""
        if not self._votes:
            return set()
        found = [self._votes[key, vote] for vote in votes if (key, vote) in self._votes]
        return set().union(*found)

    @cached_property
    def wanted(self) -> Roster | None:
        """The head's roster with each request and majority applied.

        In order: add those who may enter, mark the outvoted and the excused absent, and free the
        seats of leavers and of the removed. If that leaves no majority of the old voters, a
        handover comes first. If there is no majority even so, it is None; but where votes were the
        cause, it is the roster as it stands.
        """
        seats, present = self._with_those_who_enter()
        going = (self.left | self.removed) & self._roster.keys
        excused = set(filter(self._is_excused, self._roster.keys))
        staying = [seat for seat in seats if seat.key not in going]
        goal = Roster.of(staying, present - going - excused - self.outvoted)
        if goal.has_majority:
            for roster in (goal, self._handover(goal, seats)):
                if self._head.is_quorum(roster.present):
                    return roster
        # Votes that would leave no majority come to nothing. A regroup that they began must still
        # be undone, or its signers could never play on.
        if self.outvoted and not self.forkers:
            return Roster(self._roster.seats, self._roster.present, self._roster.voters)
        return None

    @cached_property
    def remnant(self) -> frozenset[bytes]:
        """The seats that we could play on with."""
        return self._willing - self.left

    @cached_property
    def is_stranded(self) -> bool:
        """Whether those with whom we could play are no majority, even once leavers have gone."""
        staying = (seat for seat in self._roster.seats if seat.key not in self.left)
        afterwards = Roster.of(staying, self.remnant)
        return not (afterwards.has_majority and self._head.is_quorum(self._willing))

    @cached_property
    def forkers(self) -> frozenset[bytes]:
        """The speakers of the laptops that would go on with no majority."""
        speakers = map(self._roster.speaker_for, self._roster.voters)
        return frozenset(k for k in speakers if k in self._stances and self._stances[k].forks)

    @cached_property
    def fork(self) -> Roster | None:
        """A fork needs the word of every laptop in it that has a vote."""
        if not self.forkers or self._own not in self.remnant:
            return None
        voting = self.remnant & self._roster.with_housemates(self._roster.voters)
        speakers = set(map(self._roster.speaker_for, voting))
        if not speakers or not speakers <= self.forkers:
            return None
        seats = (seat for seat in self._roster.seats if seat.key in self.remnant)
        return Roster.of(seats, self.remnant, fork=True)

    def _ballots_of(self, voter: bytes) -> Iterator[Ballot]:
        """Those that haven't lapsed. A laptop can't vote itself out, or it could step out at will.

        It may vote to skip some of its seats, as long as one of its people stays.
        """
        stance = self._stances.get(self._roster.speaker_for(voter))
        if stance is None or not stance.ballots:
            return
        since_now = self._head.seating.since
        ballots = [each for each in stance.ballots if each.since == since_now.get(each.about, 0)]
        own_seats = self._roster.with_housemates([voter])
        own_people = own_seats - {seat.key for seat in self._roster.seats if seat.bot}
        skipped = {ballot.about for ballot in ballots if ballot.vote is Vote.SKIP}
        someone_stays = bool(own_people - skipped)
        for ballot in ballots:
            if ballot.about not in own_seats or (ballot.vote is Vote.SKIP and someone_stays):
                yield ballot

    def _carried(self, *votes: Vote) -> frozenset[bytes]:
        """Those on whom a majority of the laptops casts one of these votes."""
        voted_on = {key for key, vote in self._votes if vote in votes}
        voters = self._roster.voters
        return frozenset(key for key in voted_on if is_majority(self.voters(key, *votes), voters))

    def _declined(self) -> frozenset[bytes]:
        """Those whom the laptops in reach can no longer let in, since some have said no."""
        voters = self._roster.voters
        deciders = (voters & self.in_reach) - self.left
        return frozenset(
            key
            for (key, vote), decliners in self._votes.items()
            if vote is Vote.DECLINE and not is_majority(deciders - decliners, voters)
        )

    def _with_their_companions(self, keys: frozenset[bytes]) -> frozenset[bytes]:
        seated = keys & self._roster.keys
        return seated | {seat.key for seat in self._roster.seats if seat.owner in seated}

    def _with_those_who_enter(self) -> tuple[list[Seat], set[bytes]]:
        """The seats, and who is present."""
        seats = list(self._roster.seats)
        present = set(self._roster.present)
        for key, stance in sorted(self._stances.items()):
            asks = stance.enters == self._head.seating.since.get(key, 0) and key in self.in_reach
            if not asks or stance.left or key in present:
                continue
            is_as_admitted = self.seatable.get(key) == stance.seat.claim
            may_sit_down = is_as_admitted and key not in self._impostors
            if key in self._roster.keys:
                present.add(key)
            elif may_sit_down and self._has_room(seats, stance.seat):
                seats.append(stance.seat)
                present.add(key)
        return seats, present

    def _has_room(self, seats: list[Seat], newcomer: Seat) -> bool:
        roster = Roster.of(seats, frozenset())
        ever_seated = self._head.seating.since.keys() | roster.keys | {newcomer.key}
        if len(seats) >= MAX_SEATS or len(ever_seated) > MAX_EVER_SEATED:
            return False
        return self._head.play.script.has_room(roster, newcomer)

    def _is_excused(self, key: bytes) -> bool:
        """Whether a seat that says `away` may be absent with no vote.

        Only the first time, and not as the focus player or with a locked commitment. Either would
        get the card replaced, so a cheat could step out whenever it disliked one.
        """
        head = self._head
        current = self._head.play.round
        if key not in self.away or key not in head.roster.present:
            return key in self.away
        owes = current is not None and current.locked and key in current.commitments
        has_never_moved = head.seating.since[key] == 0
        return has_never_moved and not owes and key != head.play.script.focus

    def _handover(self, goal: Roster, seats: list[Seat]) -> Roster:
        """A first step to `goal`, for when the majority needs voters who are on their way out.

        They stay for one more regroup, which passes their votes on, and go in the next. That is
        for a leaver, and for a laptop whose other players stay.
        """
        may_sign = (self._head.voters_in_force & self._roster.present & self.in_reach) - self.away
        lingering = may_sign & (self.left | self._roster.with_housemates(goal.present))
        kept = tuple(seat for seat in seats if seat.key in goal.keys | lingering)
        return Roster(kept, goal.present | lingering, goal.voters)

    @cached_property
    def _willing(self) -> frozenset[bytes]:
        """The seats that can sign, less the laptops of cheats and of those whom we vote against."""
        roster = self._roster
        # A laptop with no vote goes along with the first that wants to fork.
        decider = self._own
        if roster.voter_for(decider) is None:
            decider = min(self.forkers & self.in_reach, default=decider)
        voter = roster.voter_for(decider)
        others = roster.keys - roster.with_housemates([decider])
        rejected = {key for key in others if voter in self.voters(key, *AGAINST)}
        unwanted_laptops = roster.with_housemates((rejected & roster.present) | self._cheats)
        return (roster.keys & self.in_reach) - self.away - rejected - unwanted_laptops
