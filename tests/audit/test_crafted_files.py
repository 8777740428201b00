"""Files that no laptop would write."""

import tracemalloc

import msgpack

from lanplay.audit import audit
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


def test_an_audit_keeps_only_the_first_and_the_last_state():
    table = Table()
    for number in range(200):
        table.add(table.regroups(roster_of(TRIO, absent=[TRIO[number % 2]])))
    line = audit(table.transcript()).line
    assert [p for p in line if p._play is not None] == [line[0], line[-1]]
