"""Stands outside the table, sees every frame and every head, and checks the promises."""

from collections.abc import Mapping
from functools import partial
from hashlib import sha256
from itertools import takewhile

from lanplay.games.base import Result
from lanplay.record.audit import audit, dealer_at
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
from tools.simulator.promises import require
from tools.simulator.standing import StandingPicks
from tools.simulator.world import World


class Observer:
    """Raises BrokenPromise at the first step that breaks one."""

    def __init__(self, world: World, honest: Mapping[Node, Players]) -> None:
        self._world, self._honest = world, honest
        self._frame = b""
        self._signed: dict[tuple[bytes, bytes, Rank], bytes] = {}
        self._named: dict[tuple[bytes, bytes], Message] = {}
        self._secrets: dict[bytes, bytes] = {}
        # For each honest player and deal: the commit wave under which they first opened.
        self._opened: dict[tuple[bytes, bytes], bytes] = {}
        self._heads: dict[bytes, Position] = {}
        # Waves that an honest laptop has held, and that any has.
        self._checked: set[bytes] = set()
        self._completed: set[bytes] = set()
        self._final: dict[tuple[bytes, int], tuple[bytes, Node]] = {}
        self._disputes: list[tuple[Node, Node]] = []
        self._caught: dict[Node, set[bytes]] = {node: set() for node in honest}
        self._edges = Edges(world, honest.keys())
        self._standing = StandingPicks(world)
        self._messages: list[Message] = []
        world.taps.append(self._overhear)
        world.on_bad_frame = self._bad_frame
        for node in world.nodes:
            node.after_step.append(partial(self._inspect, node))

    def conclude(self) -> None:
        for pair in self._disputes:
            require(all(map(self._caught.get, pair)), "P3: final waves differ, with no proof")
        for node in self._honest:
            for transcript in node.transcripts.values():
                report = audit(transcript)
                require(
                    not report.problem, f"P7: an honest transcript is altered: {report.problem}"
                )
                blamed = any(map(self._honest_holder, report.caught))
                require(not blamed, "P8: the audit blames an honest player")
                for key, live in self._heads.items():
                    if node.has_held(key) and live.hash == report.line[-1].hash:
                        require(report.dealer.log == dealer_at(live).log, "P7: another story")
                self._edges.check_transcript(report)
                if self._world.is_calm and len(self._honest) == len(self._world.nodes):
                    require(not report.caveats, "P9: an ordinary game has a caveat")
                self._world.counts[f"verdict: {report.verdict}"] += 1

    def _honest_holder(self, key: bytes) -> Node | None:
        return next((node for node in self._honest if node.has_held(key)), None)

    def _bad_frame(self, sender: Node, error: ProtocolError) -> None:
        require(sender not in self._honest, f"P8: an honest frame was refused: {error}")
        self._world.counts["recovery: link closed on a bad frame"] += 1

    def _overhear(self, sender: Node, receiver: Node, frame: bytes) -> None:
        if sender not in self._honest:
            return
        if frame is not self._frame:
            self._frame, self._messages = frame, self._read(sender, frame)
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
        last = self._named.setdefault(place[:2], message)
        if message.rank > last.rank:
            require(message.head >= last.head, "P8: an honest player named an older head")
            self._named[place[:2]] = message
        seat = node.seats.get(message.author)
        active = seat and (seat.active or seat.previous)
        before = active.match._chain.position(message.previous) if active else None
        current = before.play.round if before else None
        if before is None or current is None:
            return
        if message.commitment is not None:
            self._try_to_guess(message, current)
        if message.opening is not None:
            commits = _locked_commits(before)
            require(commits, "P1: an opening left before everyone had locked")
            self._secrets[message.author] = message.opening[:SECRET_BYTES]
            if commits and current.task.what != DRAW:
                self._opened.setdefault((message.author, current.deal), commits.hash)
                self._standing.opened(message.author, before)

    def _try_to_guess(self, message: Message, current: Round) -> None:
        task = current.task
        picks = [bytes([choice]) * task.size for choice in task.choices] or [b""]
        for secret in (bytes(SECRET_BYTES), self._secrets.get(message.author, b"")):
            guesses = (
                commitment(current.game, current.deal, message.author, secret + p) for p in picks
            )
            require(message.commitment not in set(guesses), "P1: a commitment can be guessed")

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
        old, line = self._heads.get(match.key), match.line
        if old is match.head or match.head.height == 0:
            return
        self._heads[match.key] = match.head
        kept = old is None or (old.height < len(line) and line[old.height].hash == old.hash)
        self._world.counts["recovery: a wave that wasn't final was lost"] += not kept
        for position in line[old.height + 1 if old and kept else 1 :]:
            if position.hash not in self._checked:
                self._checked.add(position.hash)
                self._check_wave(node, position)

    def _check_wave(self, node: Node, position: Position) -> None:
        parent, kind, counts = position.parent, position.wave[0].kind, self._world.counts
        if parent is None:
            return
        if kind is Kind.REGROUP:
            self._check_regroup(parent, position)
            return
        # A close may overtake the regroups that were made to replace it: the ending is the same.
        final: Position | None = (
            None if parent.play.script.over and parent.hash != parent.play.deal else parent
        )
        while final is not None:
            held, holder = self._final.setdefault((final.game, final.height), (final.hash, node))
            if held != final.hash:
                require(len(self._honest) < len(self._world.nodes), "P3: final waves differ")
                self._disputes.append((holder, node))
            final = final.parent if final.rank[1] == 0 and not final.roster.fork else None
        counts["play: pick changed"] += any(message.redo for message in position.wave)
        counts["play: card swapped"] += any(message.wish for message in position.wave)
        ended = parent.play.round if position.play.deal == position.hash else None
        if ended is not None and kind in (Kind.REVEAL, Kind.SHOW):
            self._check_round(parent, position, ended)

    def _check_regroup(self, parent: Position, position: Position) -> None:
        old, new, counts = parent.roster, position.roster, self._world.counts
        laptops = {old.laptops[key] for key in old.voters}
        staying = {new.laptops[key] for key in new.present} & laptops
        majority = 2 * len(staying) > len(laptops)
        require(new.fork or majority, "P6: a minority went on without choosing a fork")
        self._edges.check_regroup(parent, position)
        counts["recovery: fork"] += new.fork
        is_handover = new.present >= old.present and not new.voters >= old.voters
        counts["recovery: a vote was handed over"] += is_handover
        counts["recovery: player skipped"] += bool((old.present - new.present) & new.keys)
        counts["recovery: player came back"] += bool((new.present - old.present) & old.keys)
        counts["recovery: latecomer seated"] += bool(new.keys - old.keys)
        counts["recovery: seat freed"] += bool(old.keys - new.keys) and not new.fork
        before, after = parent.play.round, position.play.round
        carried = before and after and len(after.openings) > len(before.openings)
        counts["recovery: opening carried by a regroup"] += bool(carried)

    def _check_round(self, parent: Position, position: Position, ended: Round) -> None:
        sent = {m.author: m.opening for m in position.wave if m.opening is not None}
        openings, counts = {**ended.openings, **sent}, self._world.counts
        missing = ended.commitments.keys() - openings.keys()
        secrets = [openings[key][:SECRET_BYTES] for key in sorted(openings)]
        copied = [k for k in openings if secrets.count(openings[k][:SECRET_BYTES]) > 1]
        require(not any(map(self._honest_holder, copied)), "P2: a pick was copied")
        if ended.task.what == DRAW:
            counts["recovery: spoiled draw ran again"] += bool(missing)
            expected = 0 if missing else 1 << _card_from(secrets, parent)
            require(parent.play.pool ^ position.play.pool == expected, "P4: a draw was steered")
            return
        commits = _locked_commits(parent)
        for key in openings:
            if (node := self._honest_holder(key)) is None:
                continue
            first = self._opened.get((key, ended.deal))
            require(commits and first in (None, commits.hash), "P1: a pick counts that was known")
            pick = key, ended.deal, openings[key][SECRET_BYTES:]
            require(pick in self._honest[node].chosen, "P2: a pick was changed")
        dealer = dealer_at(position)
        results = [e for e in dealer.log[len(dealer_at(parent).log) :] if isinstance(e, Result)]
        for key in missing:
            counts["recovery: pick scored as withheld"] += 1
            named = all(result.picks.get(dealer.name(key)) is None for result in results)
            require(named, "P5: a withheld pick was scored as if shown")


def _locked_commits(position: Position) -> Position | None:
    """The last commit wave, if all have since stood by it: in a lock, or in a settled regroup."""
    later: list[Position] = []
    commits = position
    while commits.parent is not None and commits.wave[0].kind is not Kind.COMMIT:
        later.insert(0, commits)
        commits = commits.parent
    if not later:
        return None
    if later[0].wave[0].kind is Kind.LOCK:
        assents = {m.author for m in later[0].wave if not m.objects}
        return commits if assents == commits.roster.present else None
    owners = {message.author for message in commits.wave if message.commitment}
    is_settled = any(each.wave[0].kind is Kind.SETTLE for each in later)
    return commits if is_settled and not owners <= later[0].roster.present else None


def _card_from(secrets: list[bytes], before: Position) -> int:
    """The draw, worked out here again. A first value that has to be thrown away never occurs."""
    seed = sha256(b"lanplay/1/seed\n" + b"".join(secrets)).digest()
    genesis = before.genesis
    cards = genesis.mix.candidates(cards_in(genesis.pool), cards_in(before.play.pool), seed)
    value = int.from_bytes(sha256(b"lanplay/1/card\n" + seed + bytes(4)).digest())
    return cards[value % len(cards)]
