"""Follows the players' own cards by their text: who is sent one, and whose disk keeps one (P11)."""

import re
from collections.abc import Set
from functools import partial

from lanplay.record.audit import audit
from lanplay.session.seat.local_seat import LocalSeat
from lanplay_protocol.blobs import MAX_CHUNK_BYTES
from lanplay_protocol.frames import Frame
from lanplay_protocol.genesis import cards_in
from tools.simulator.machine import Node
from tools.simulator.promises import require
from tools.simulator.world import World

_PRIVATE_TEXT = re.compile(rb"<<(\w+): [^>]*>>")
_ASKS_AFTER_S = (0.0, 0.4, 3.0)


def private_text(owner: str, what: object) -> str:
    """A card's text that can be recognised in any bytes, and names its owner."""
    return f"<<{owner}: {what}>>"


class Privacy:
    """Everyone also asks for every parcel by its hash, whether or not they may have it."""

    def __init__(self, world: World, honest: Set[Node]) -> None:
        self._world = world
        self._honest = honest
        self._owners = {node.name.encode(): node for node in honest}
        # For each laptop, the keys that its lobby listed while it was ready.
        self._listed: dict[Node, set[bytes]] = {node: set() for node in honest}
        self._asked_for: set[bytes] = set()
        world.taps.append(self._overhear)
        for node in honest:
            node.after_step.append(partial(self._inspect, node))

    def conclude(self) -> None:
        for node in self._honest:
            is_playing = any(seat.active for seat in node.seats.values())
            if node.laptop and not is_playing:
                self._search_the_disk(node)

    def _inspect(self, node: Node) -> None:
        self._note_the_company(node)
        for seat in node.seats.values():
            parcels = [seat.lobby.exchange.own_hash]
            if seat.active:
                parcels.append(seat.active.header.genesis.private.parcel)
            for digest in parcels:
                if digest is not None and digest not in self._asked_for:
                    self._asked_for.add(digest)
                    for delay_s in _ASKS_AFTER_S:
                        self._world.after(delay_s, partial(self._let_outsiders_ask, digest))

    def _note_the_company(self, node: Node) -> None:
        """Notes whom its lobby lists once it is ready, which by `--players N` is when N are in."""
        owner = node.owner
        if owner is None or node.config.players is None:
            return
        members = owner.lobby.members
        players = sum(not presence.watching for presence in members.values())
        if players >= node.config.players:
            self._listed[node].update(members)

    def _let_outsiders_ask(self, digest: bytes) -> None:
        want = Frame.WANT.of(digest, 0, MAX_CHUNK_BYTES)
        for asker in self._world.nodes:
            is_seated = asker.active is not None and asker.active.match.has_seat
            if asker.owner is None or is_seated:
                continue
            for holder in self._honest:
                self._world.carry(asker, asker.key, holder.key, want)
            self._world.counts["cheat: ask for a parcel by its hash"] += 1

    def _overhear(self, sender: Node, receiver: Node, frame: bytes) -> None:
        if sender not in self._honest or b"<<" not in frame:
            return
        self._note_the_company(sender)
        for name in set(_PRIVATE_TEXT.findall(frame)):
            owner = self._owners.get(name)
            if owner is None or owner is receiver:
                continue
            was_listed = any(map(receiver.has_held, self._listed[owner]))
            is_admitted = any(_has_admitted(seat, receiver) for seat in sender.seats.values())
            require(was_listed or is_admitted, "P11: a card went to a stranger")
            self._world.counts["play: private cards were sent"] += 1

    def _search_the_disk(self, node: Node) -> None:
        files = list(node.transcripts.values())
        drawn = set()
        for report in map(audit, files):
            places = cards_in(report.line[0].play.pool ^ report.line[-1].play.pool)
            drawn |= {report.dealer.card_at(place).text.encode() for place in places}
        for disk in node.folder.disks.values():
            files += disk.parcels.values()
            files += (record for records in disk.games.values() for record in records)
        kept = {found.group() for data in files for found in _PRIVATE_TEXT.finditer(data)}
        require(kept <= drawn, "P11: an undrawn card is on a disk after the game")


def _has_admitted(seat: LocalSeat, receiver: Node) -> bool:
    if seat.active is None:
        return False
    match = seat.active.match
    return any(map(receiver.has_held, match.seated | match.admitted))
