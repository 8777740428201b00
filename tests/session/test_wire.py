"""One peer in this process, on real sockets, with a record of all that reaches it after TLS."""

import pytest
import trio

from lanplay.net.network import Status
from lanplay.session.config import LaunchConfig
from lanplay.session.door import Door, Wiring
from lanplay.session.runtime import BotFace, Session
from lanplay.storage.journal import MemoryJournals
from lanplay.storage.seats import PassingSeats
from lanplay_protocol.messages import Kind
from lanplay_protocol.records import read_record
from lanplay_protocol.signer import Signed
from tests.players import PATIENCE_S, open_party
from tests.session.table import messages_in
from tools.simulator.machine import Shelf


class TappedJournals(MemoryJournals):
    def append(self, game, records):
        stored = [read_record(record) for record in records[game not in self.games :]]
        self.record += [each.message for each in stored if isinstance(each, Signed)]
        super().append(game, records)


@pytest.mark.slow
async def test_no_opening_reaches_a_peer_before_it_has_signed_the_lock(tmp_path, monkeypatch):
    journals, record, take_frame = TappedJournals(), [], Door.frame
    journals.record = record
    monkeypatch.setattr(Door, "frame", lambda *given: (record.append(given[2]), take_frame(*given)))
    monkeypatch.setattr(PassingSeats, "journals", lambda *_: journals)
    async with open_party(tmp_path) as party:
        others = [await party.launch(name, "--players", 3, "--cards", 5) for name in ("Ada", "Bo")]
        config = LaunchConfig("Tap", table=party.table, players=3, once=True)
        session = Session(config, Wiring("127.0.0.1"), PassingSeats(Shelf()))
        with trio.fail_after(PATIENCE_S):
            await session.run(BotFace(think_s=0.02))
        await party.finish(*others)

    frames = [(at, item) for at, item in enumerate(record) if isinstance(item, bytes)]
    signed = {
        item.rank: (at, item) for at, item in enumerate(record) if not isinstance(item, bytes)
    }
    openings = {
        message.opening[:32]: message.rank
        for _, frame in frames
        for message in messages_in(frame)
        if message.opening and message.author != session.laptop.owner.key
    }
    # Two other players, and for each of five cards a draw and a pick.
    assert len(openings) >= 2 * 5 * 2
    for secret, (epoch, index) in openings.items():
        locked_at, lock = signed[epoch, index - 1]
        assert (lock.kind, lock.redo) == (Kind.LOCK, False)
        assert min(at for at, frame in frames if secret in frame) > locked_at


async def test_a_peer_of_another_version_is_listed_with_who_should_upgrade():
    door = Door(bytes(32), None, Wiring("127.0.0.1"), (), None, None)
    door.network.status = Status(other_versions=(("10.0.0.7:1", 1), ("10.0.0.8:1", 3)))
    assert tuple(door.problems()) == (
        "The laptop at 10.0.0.7:1 has an older lanplay: they should upgrade.",
        "The laptop at 10.0.0.8:1 has a newer lanplay: you should upgrade.",
    )
