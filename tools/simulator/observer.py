"""Stands outside the table, sees every frame and every head, and checks the promises.

It looks in three places. Each message that an honest laptop sends is checked as it leaves. After
each step of a laptop, so is every wave that is new to it. When the game is over, every honest
transcript is audited. The promises are numbered as in PROTOCOL.md.
"""

from collections.abc import Mapping
from functools import partial
from hashlib import sha256
from itertools import takewhile

from lanplay.games.base import Result
from lanplay.record.audit import Report, audit, dealer_at
from lanplay.session.seat.local_seat import LocalSeat
from lanplay_protocol.codec import HASH_BYTES, unpack
from lanplay_protocol.crypto import SECRET_BYTES, commitment
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.frames import MAX_FRAME_BYTES, Frame
from lanplay_protocol.genesis import cards_in
from lanplay_protocol.match import Match
from lanplay_protocol.messages import MAX_MESSAGE_BYTES, Kind, Message, Rank, parse_message
from lanplay_protocol.position import Position
from lanplay_protocol.roster import MAX_SEATS
from lanplay_protocol.rounds import Round
from lanplay_protocol.script import DRAW
from tools.simulator.edges import Edges
from tools.simulator.machine import Node
from tools.simulator.people import Players
from tools.simulator.positions import kind_of, openings_in, opens_an_epoch
from tools.simulator.promises import require
from tools.simulator.standing import StandingPicks
from tools.simulator.world import World


class Observer:
    """Raises BrokenPromise at the first step that breaks one."""

    def __init__(self, world: World, honest: Mapping[Node, Players]) -> None:
        self._world = world
        self._honest = honest
        # The latest frame and its messages, since one frame goes to many players.
        self._frame = b""
        self._messages: list[Message] = []
        # For each game, honest author and rank: the hash of what was signed.
        self._signed: dict[tuple[bytes, bytes, Rank], bytes] = {}
        # For each game and honest author: their message of the highest rank.
        self._highest: dict[tuple[bytes, bytes], Message] = {}
        # For each honest player: the secret that they last opened.
        self._secrets: dict[bytes, bytes] = {}
        # For each honest player and deal: the commit wave under which they first opened.
        self._opened: dict[tuple[bytes, bytes], bytes] = {}
        self._heads: dict[bytes, Position] = {}
        # Waves that an honest laptop has held, and that any has.
        self._checked: set[bytes] = set()
        self._completed: set[bytes] = set()
        # For each game and height: the first wave that became final, and who held it.
        self._final: dict[tuple[bytes, int], tuple[bytes, Node]] = {}
        self._disputes: list[tuple[Node, Node]] = []
        self._caught: dict[Node, set[bytes]] = {node: set() for node in honest}
        self._edges = Edges(world, honest.keys())
        self._standing = StandingPicks(world)
        world.taps.append(self._overhear)
        world.on_bad_frame = self._bad_frame
        for node in world.nodes:
            node.after_step.append(partial(self._inspect, node))

    def conclude(self) -> None:
        for one, other in self._disputes:
            both_hold_a_proof = self._caught[one] and self._caught[other]
            require(both_hold_a_proof, "P3: final waves differ, with no proof")
        for node in self._honest:
            for transcript in node.transcripts.values():
                self._check_report(node, audit(transcript))

    def _check_report(self, node: Node, report: Report) -> None:
        require(not report.problem, f"P7: an honest transcript is altered: {report.problem}")
        blamed = any(map(self._honest_holder, report.caught))
        require(not blamed, "P8: the audit blames an honest player")
        for key, live in self._heads.items():
            if node.has_held(key) and live.hash == report.line[-1].hash:
                require(report.dealer.log == dealer_at(live).log, "P7: another story")
        self._edges.check_transcript(report)
        if self._world.is_calm and self._all_are_honest:
            require(not report.caveats, "P9: an ordinary game has a caveat")
        self._world.counts[f"verdict: {report.verdict}"] += 1

    @property
    def _all_are_honest(self) -> bool:
        return len(self._honest) == len(self._world.nodes)

    def _honest_holder(self, key: bytes) -> Node | None:
        return next((node for node in self._honest if node.has_held(key)), None)

    def _bad_frame(self, sender: Node, error: ProtocolError) -> None:
        require(sender not in self._honest, f"P8: an honest frame was refused: {error}")
        self._world.counts["recovery: link closed on a bad frame"] += 1

    def _overhear(self, sender: Node, receiver: Node, frame: bytes) -> None:
        if sender not in self._honest:
            return
        if frame is not self._frame:
            self._frame = frame
            self._messages = self._read(sender, frame)
        for message in self._messages:
            self._edges.overhear(message, receiver)

    def _read(self, sender: Node, frame: bytes) -> list[Message]:
        fields = unpack(frame, MAX_FRAME_BYTES)
        kind = fields.number()
        self._world.counts["recovery: catch-up by whole waves"] += kind == Frame.WAVES
        if kind != Frame.MESSAGES:
            return []
        fields.blob(HASH_BYTES)
        messages = list(map(parse_message, fields.blobs(MAX_SEATS, 0, MAX_MESSAGE_BYTES)))
        for message in messages:
            if sender.has_held(message.author):
                self._own_message(sender, message)
            else:
                self._world.counts["recovery: message relayed or repaired"] += 1
        return messages

    def _own_message(self, node: Node, message: Message) -> None:
        place = message.game, message.author, message.rank
        if place in self._signed:
            require(self._signed[place] == message.hash, "P8: an honest player signed twice")
            return
        self._signed[place] = message.hash
        self._check_named_head(message)
        before = _signed_on(node.seats.get(message.author), message)
        if before is None or before.play.round is None:
            return
        current = before.play.round
        if message.commitment is not None:
            self._try_to_guess(message, current)
        if message.opening is not None:
            commits = _locked_commits(before)
            require(commits, "P1: an opening left before everyone had locked")
            self._secrets[message.author] = message.opening[:SECRET_BYTES]
            if commits and current.task.what != DRAW:
                self._opened.setdefault((message.author, current.deal), commits.hash)
                self._standing.opened(message.author, before)

    def _check_named_head(self, message: Message) -> None:
        signer = message.game, message.author
        highest = self._highest.setdefault(signer, message)
        if message.rank > highest.rank:
            keeps_its_head = message.head_rank >= highest.head_rank
            require(keeps_its_head, "P8: an honest player named an older head")
            self._highest[signer] = message

    def _try_to_guess(self, message: Message, current: Round) -> None:
        """Tries every pick, with a secret of zeros and with the author's last one."""
        task = current.task
        picks = [bytes([choice]) * task.size for choice in task.choices] or [b""]
        for secret in (bytes(SECRET_BYTES), self._secrets.get(message.author, b"")):
            for pick in picks:
                guess = commitment(current.game, current.deal, message.author, secret + pick)
                require(guess != message.commitment, "P1: a commitment can be guessed")

    def _inspect(self, node: Node) -> None:
        for seat in node.seats.values():
            if seat.active is None:
                continue
            match = seat.active.match
            self._edges.watch(match)
            self._note_new_waves(match)
            if node in self._honest:
                self._check_proofs(node, match)
                self._check_head(node, match)
                self._standing.check_victim(match)

    def _note_new_waves(self, match: Match) -> None:
        new = takewhile(lambda position: position.hash not in self._completed, reversed(match.line))
        for position in reversed(list(new)):
            self._completed.add(position.hash)
            self._standing.completed(position)

    def _check_proofs(self, node: Node, match: Match) -> None:
        for cheat in match.proofs.keys() - self._caught[node]:
            require(not self._honest_holder(cheat), "P8: an honest player was proved a cheat")
            self._world.counts[f"recovery: proof of {match.proofs[cheat].offence}"] += 1
            self._caught[node].add(cheat)

    def _check_head(self, node: Node, match: Match) -> None:
        old = self._heads.get(match.key)
        if old is match.head or match.head.height == 0:
            return
        self._heads[match.key] = match.head
        line = match.line
        first_new = 1
        if old is not None:
            is_kept = old.height < len(line) and line[old.height].hash == old.hash
            if is_kept:
                first_new = old.height + 1
            else:
                self._world.counts["recovery: a wave that wasn't final was lost"] += 1
        for position in line[first_new:]:
            if position.hash not in self._checked:
                self._checked.add(position.hash)
                self._check_wave(node, position)

    def _check_wave(self, node: Node, position: Position) -> None:
        parent = position.parent
        if parent is None:
            return
        kind = kind_of(position)
        if kind is Kind.REGROUP:
            self._check_regroup(parent, position)
            return
        # A close may overtake the regroups that were made to replace it: the ending is the same.
        is_regrouped_ending = parent.play.script.over and parent.hash != parent.play.deal
        if not is_regrouped_ending:
            self._check_final(node, parent)
        counts = self._world.counts
        counts["play: pick changed"] += any(message.redo for message in position.wave)
        counts["play: card swapped"] += any(message.wish for message in position.wave)
        ends_the_round = position.play.deal == position.hash and kind in (Kind.REVEAL, Kind.SHOW)
        if ends_the_round and parent.play.round is not None:
            self._check_round(parent, position, parent.play.round)

    def _check_final(self, node: Node, final: Position) -> None:
        """Compares a final wave with other laptops'. A regroup makes the wave before it final."""
        held, holder = self._final.setdefault((final.game, final.height), (final.hash, node))
        if held != final.hash:
            require(not self._all_are_honest, "P3: final waves differ")
            self._disputes.append((holder, node))
        if final.parent is not None and opens_an_epoch(final) and not final.roster.fork:
            self._check_final(node, final.parent)

    def _check_regroup(self, parent: Position, position: Position) -> None:
        old = parent.roster
        new = position.roster
        laptops = {old.laptops[key] for key in old.voters}
        staying = {new.laptops[key] for key in new.present} & laptops
        majority = 2 * len(staying) > len(laptops)
        require(new.fork or majority, "P6: a minority went on without choosing a fork")
        self._edges.check_regroup(parent, position)
        self._count_regroup(parent, position)

    def _count_regroup(self, parent: Position, position: Position) -> None:
        old = parent.roster
        new = position.roster
        counts = self._world.counts
        counts["recovery: fork"] += new.fork
        is_handover = new.present >= old.present and not new.voters >= old.voters
        counts["recovery: a vote was handed over"] += is_handover
        counts["recovery: player skipped"] += bool((old.present - new.present) & new.keys)
        counts["recovery: player came back"] += bool((new.present - old.present) & old.keys)
        counts["recovery: latecomer seated"] += bool(new.keys - old.keys)
        counts["recovery: seat freed"] += bool(old.keys - new.keys) and not new.fork
        before = parent.play.round
        after = position.play.round
        if before and after and len(after.openings) > len(before.openings):
            counts["recovery: opening carried by a regroup"] += 1

    def _check_round(self, parent: Position, position: Position, ended: Round) -> None:
        openings = {**ended.openings, **openings_in(position)}
        missing = ended.commitments.keys() - openings.keys()
        secrets = [openings[key][:SECRET_BYTES] for key in sorted(openings)]
        for key, opening in openings.items():
            is_copied = secrets.count(opening[:SECRET_BYTES]) > 1
            require(not (is_copied and self._honest_holder(key)), "P2: a pick was copied")
        if ended.task.what == DRAW:
            self._check_draw(parent, position, secrets, is_spoiled=bool(missing))
        else:
            self._check_honest_picks(parent, ended, openings)
            self._check_withheld_picks(parent, position, missing)

    def _check_draw(
        self, parent: Position, position: Position, secrets: list[bytes], is_spoiled: bool
    ) -> None:
        if is_spoiled:
            self._world.counts["recovery: spoiled draw ran again"] += 1
            expected = []
        else:
            expected = [_card_from(secrets, parent)]
        drawn = list(cards_in(parent.play.pool ^ position.play.pool))
        require(drawn == expected, "P4: a draw was steered")

    def _check_honest_picks(
        self, parent: Position, ended: Round, openings: Mapping[bytes, bytes]
    ) -> None:
        commits = _locked_commits(parent)
        for key, opening in openings.items():
            node = self._honest_holder(key)
            if node is None:
                continue
            first = self._opened.get((key, ended.deal))
            was_secret = commits is not None and first in (None, commits.hash)
            require(was_secret, "P1: a pick counts that was known")
            pick = key, ended.deal, opening[SECRET_BYTES:]
            require(pick in self._honest[node].chosen, "P2: a pick was changed")

    def _check_withheld_picks(
        self, parent: Position, position: Position, withholders: set[bytes]
    ) -> None:
        dealer = dealer_at(position)
        new_entries = dealer.log[len(dealer_at(parent).log) :]
        results = [entry for entry in new_entries if isinstance(entry, Result)]
        for key in withholders:
            self._world.counts["recovery: pick scored as withheld"] += 1
            has_no_pick = all(result.picks.get(dealer.name(key)) is None for result in results)
            require(has_no_pick, "P5: a withheld pick was scored as if shown")


def _signed_on(seat: LocalSeat | None, message: Message) -> Position | None:
    """The position that the message follows, if its author's seat still holds it."""
    if seat is None:
        return None
    game = seat.active or seat.previous
    if game is None:
        return None
    return game.match._chain.position(message.previous)


def _locked_commits(position: Position) -> Position | None:
    """The last commit wave, if all have since stood by it: in a lock, or in a settled regroup."""
    later: list[Position] = []
    commits = position
    while commits.parent is not None and kind_of(commits) is not Kind.COMMIT:
        later.insert(0, commits)
        commits = commits.parent
    if later and _all_stood_by(commits, later):
        return commits
    return None


def _all_stood_by(commits: Position, later: list[Position]) -> bool:
    following = later[0]
    if kind_of(following) is Kind.LOCK:
        assents = {message.author for message in following.wave if not message.objects}
        return assents == commits.roster.present
    owners = {message.author for message in commits.wave if message.commitment}
    drops_a_pick = not owners <= following.roster.present
    is_settled = any(kind_of(each) is Kind.SETTLE for each in later)
    return drops_a_pick and is_settled


def _card_from(secrets: list[bytes], before: Position) -> int:
    """The card that these secrets draw, worked out apart from the code under test.

    The real draw throws away a first value that would bias it, which is too rare ever to occur.
    """
    seed = sha256(b"lanplay/1/seed\n" + b"".join(secrets)).digest()
    genesis = before.genesis
    cards = genesis.mix.candidates(cards_in(genesis.pool), cards_in(before.play.pool), seed)
    value = int.from_bytes(sha256(b"lanplay/1/card\n" + seed + bytes(4)).digest())
    return cards[value % len(cards)]
