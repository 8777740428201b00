import gc
import tracemalloc

import pytest

from tests.session.table import results

# With three players a card takes about 30 KiB.
MOST_BYTES_FOR_A_CARD = 48 * 1024


def play(table, nodes, cards):
    for _ in range(cards):
        table.answer(*nodes)
        table.answer(*nodes)


def held_bytes():
    """Apart from the journals, which here are in memory."""
    gc.collect()
    journals = tracemalloc.Filter(False, "*/records.py", all_frames=True)
    return sum(each.size for each in tracemalloc.take_snapshot().filter_traces([journals]).traces)


@pytest.mark.slow
def test_a_card_that_is_over_takes_little_memory(table):
    nodes = table.start(cards=40)
    tracemalloc.start(4)
    try:
        play(table, nodes, 10)
        before = held_bytes()
        play(table, nodes, 20)
        grown = held_bytes() - before
    finally:
        tracemalloc.stop()
    assert len(results(nodes[0])) == 30
    assert grown / 20 / len(nodes) < MOST_BYTES_FOR_A_CARD


@pytest.mark.slow
def test_a_latecomer_catches_up_on_a_long_game_and_all_audit_it_alike(table):
    nodes = table.start(cards=30)
    play(table, nodes, 25)
    late = table.launch("Di")
    table.until(lambda: all(node.view.play.admit for node in nodes))
    for node in nodes:
        if question := node.view.play.admit:
            node.do("answer", True, question.id)
    table.until(lambda: late.view.play and len(results(late)) == 25)
    assert results(late) == results(nodes[0])
    assert table.finish(*nodes, late).verdict == "fair"
