"""The memory file: it keeps what it is given, within limits, and survives any damage."""

import json

import pytest

from lanplay.storage.memory import MOST_BESTS, MOST_DECKS, Memory

DECK, TABLE = bytes(32), bytes([1]) * 32
# As version 1 wrote it. Never write this again: players have files like it.
VERSION_1 = f'{{"format": 1, "seen": {{"{DECK.hex()}": "1a"}}, "bests": {{"{TABLE.hex()}": 7}}}}'


def holding(folder, data, notify=pytest.fail):
    (folder / "memory.json").write_bytes(data)
    return Memory(folder, notify)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_version_1_opens_however_an_editor_saved_it(tmp_path, encoding):
    memory = holding(tmp_path, VERSION_1.encode(encoding))
    assert (memory.seen, memory.bests) == ({DECK: 0b11010}, {TABLE: 7})


def test_the_latest_entries_are_kept_at_their_largest(tmp_path):
    memory, keys = Memory(tmp_path, pytest.fail), [n.to_bytes(32) for n in range(300)]
    memory.seen.update(dict.fromkeys(keys, 2**10_000 - 1))
    memory.bests.update(dict.fromkeys(keys, 1000))
    memory.save()
    again = Memory(tmp_path, pytest.fail)
    assert again.seen == dict.fromkeys(keys[-MOST_DECKS:], 2**10_000 - 1)
    assert again.bests == dict.fromkeys(keys[-MOST_BESTS:], 1000)


@pytest.mark.parametrize(
    "junk", [None, True, -1, 1.5, "-1", "f" * 2501, [], {"x": "1"}], ids=lambda j: str(j)[:9]
)
def test_a_wrong_value_is_forgotten(tmp_path, junk):
    for section in (junk, {DECK.hex(): junk}):
        notices, data = [], json.dumps({"seen": section, "bests": section}).encode()
        memory = holding(tmp_path, data, notices.append)
        assert (memory.seen, memory.bests) == ({}, {})
        assert "memory.json is damaged" in notices[0]
