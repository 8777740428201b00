"""Files that no laptop would write."""

import tracemalloc
from itertools import combinations

import msgpack
import pytest

from lanplay.errors import LanplayError
from lanplay.record.audit import audit, audit_file
from lanplay_protocol import position
from lanplay_protocol.codec import pack
from lanplay_protocol.messages import Kind
from protocol.verify import verify
from tools.vectors.table import TRIO, Table, identity, key_of, pack_transcript, roster_of


def test_a_file_of_nested_arrays_is_refused_in_little_memory():
    data = Table().transcript() + msgpack.packb([1, [[[]] * 256] * 256]) * 16
    tracemalloc.start()
    try:
        assert audit(data).verdict == "altered"
        assert tracemalloc.get_traced_memory()[1] < 16 << 20
    finally:
        tracemalloc.stop()


def test_a_proof_whose_fork_has_an_absent_seat_is_malformed():
    table, roster = Table(), roster_of(TRIO, absent=["Ada"], fork=True)
    head = table.head
    place = int(Kind.REGROUP), head.game, key_of("Cy"), roster.epoch(1), 0, head.hash
    bodies = [pack(*place, roster.packed, *head.rank, carried) for carried in ([], [bytes(64)])]
    proof = [identity("Cy").sign("message", body) + body for body in bodies]
    start = [message.raw for message in table.waves[0]]
    data = pack_transcript(table.genesis.packed, table.deck, [start], [proof])
    assert audit(data).verdict == verify(data)["verdict"] == "altered"


@pytest.mark.slow
def test_endless_regroups_take_memory_in_proportion():
    def peak_per_byte(regroups):
        table = Table()
        for number in range(regroups):
            table.add(table.regroups(roster_of(TRIO, absent=[TRIO[number % 2]])))
        data = table.transcript()
        tracemalloc.start()
        try:
            assert audit(data).verdict == "unfinished"
            return tracemalloc.get_traced_memory()[1] / len(data)
        finally:
            tracemalloc.stop()

    assert peak_per_byte(1500) < 1.2 * peak_per_byte(300)


def with_a_new_key_in_each_regroup(ever_seated):
    table = Table()
    for number in range(ever_seated - len(TRIO)):
        table.regroup(roster_of([*TRIO, f"Guest {number}"]))
    return table.transcript()


def with_other_seats_in_each_regroup(unsettled):
    table, core = Table(), [*TRIO, "Di"]
    table.regroup(roster_of(core))
    for pair in list(combinations(range(20), 2))[:unsettled]:
        table.add(table.regroups(roster_of([*core, *(f"Guest {n}" for n in pair)])))
    return table.transcript()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("craft", "reason"),
    [
        (with_a_new_key_in_each_regroup, "more than 128 different players"),
        (with_other_seats_in_each_regroup, "more than 128 times in a row"),
    ],
)
def test_a_game_beyond_a_limit_is_refused_and_not_judged(craft, reason, tmp_path, monkeypatch):
    with monkeypatch.context() as cheat:
        cheat.setattr(position, "MAX_EVER_SEATED", 1000)
        cheat.setattr(position, "MAX_UNSETTLED", 1000)
        largest, too_large = craft(128), craft(129)
    assert audit(largest).verdict == verify(largest)["verdict"] == "unfinished"
    assert verify(too_large)["verdict"] == "unreadable"
    (path := tmp_path / "large.lanplay").write_bytes(too_large)
    with pytest.raises(LanplayError, match=reason):
        audit_file(path)
