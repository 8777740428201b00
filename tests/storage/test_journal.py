import contextlib
import errno

import pytest

from lanplay.storage import journal
from lanplay.storage.journal import HEADER, FileJournals, JournalError, pack_batch, parse_journal

KEY, GAME = b"k" * 32, b"g" * 32
FIRST, SECOND, LAST = [b"cover"], [b"one", b"", b"two\0\0"], [b"\0three", b"four"]
EARLIER = HEADER + pack_batch(FIRST) + pack_batch(SECOND)


@pytest.fixture
def journals(home):
    with contextlib.closing(FileJournals(home, KEY)) as journals:
        journals.append(GAME, FIRST)
        journals.append(GAME, SECOND)
        yield journals


def file_in(home):
    (path,) = (home / "journals").iterdir()
    return path


def test_a_restart_finds_the_game_and_adds_to_it(journals, home):
    with contextlib.closing(FileJournals(home, KEY)) as restarted:
        assert restarted.active() == GAME
        restarted.append(GAME, [bytes(range(256)) * 1000])
        restarted.append(GAME, LAST)
    stored = journals.read(GAME)
    assert stored.records == [*FIRST, *SECOND, bytes(range(256)) * 1000, *LAST]
    assert not stored.torn


def test_another_key_finds_nothing(journals, home):
    other = FileJournals(home, b"o" * 32)
    assert (other.active(), other.read(GAME)) == (None, None)


def test_a_batch_is_flushed_once_and_after_it_is_written(journals, home, monkeypatch):
    flushed = []
    monkeypatch.setattr(journal, "sync", lambda _: flushed.append(journals.read(GAME).records))
    size = file_in(home).stat().st_size
    journals.append(GAME, LAST)
    assert flushed == [FIRST + SECOND + LAST]
    assert file_in(home).stat().st_size == size


@pytest.mark.parametrize("room", [b"", bytes(100)], ids=["at the end", "before zeros"])
def test_torn_at_every_byte_of_the_last_batch(journals, home, room):
    batch = pack_batch(LAST)
    for kept in range(len(batch)):
        journals.close()
        file_in(home).write_bytes(EARLIER + batch[:kept] + room)
        stored = journals.read(GAME)
        assert (stored.records, stored.torn) == (FIRST + SECOND, any(batch[:kept]))
        journals.append(GAME, [b"x"])
        mended = journals.read(GAME)
        assert (mended.records, mended.torn) == ([*FIRST, *SECOND, b"x"], False)


def test_damage_to_any_bit_is_noticed_and_only_the_last_batch_can_be_lost():
    whole = EARLIER + pack_batch(LAST)
    for bit in range(8 * len(whole)):
        damaged = bytearray(whole + bytes(100))
        damaged[bit // 8] ^= 1 << bit % 8
        with contextlib.suppress(JournalError):
            stored = parse_journal(bytes(damaged))
            assert (bit // 8 >= len(EARLIER), stored.torn) == (True, True)
            assert stored.records == FIRST + SECOND


@pytest.mark.parametrize(
    "data", [b"", HEADER, EARLIER[:30], b"lanplay journal 2\n", EARLIER.replace(b"cover", b"cower")]
)
def test_a_damaged_journal_is_neither_read_nor_written_over(journals, home, data):
    journals.close()
    file_in(home).write_bytes(data)
    with pytest.raises(JournalError):
        journals.read(GAME)
    with pytest.raises(OSError, match="damaged"):
        journals.append(GAME, LAST)
    assert file_in(home).read_bytes() == data


def test_a_full_disk_at_every_byte_leaves_no_part_of_the_batch(journals, full_disk):
    for room in range(len(pack_batch(LAST))):
        journals.close()
        with full_disk(len(EARLIER) + room), pytest.raises(OSError, match="too large"):
            journals.append(GAME, LAST)
        stored = journals.read(GAME)
        assert (stored.records, stored.torn) == (FIRST + SECOND, False)
    with full_disk(len(EARLIER + pack_batch(LAST))):
        journals.append(GAME, LAST)
    journals.append(GAME, [b"more"])
    assert journals.read(GAME).records == [*FIRST, *SECOND, *LAST, b"more"]


def test_a_full_disk_at_the_start_leaves_no_file(home, full_disk):
    with full_disk(20), pytest.raises(OSError, match="too large"):
        FileJournals(home, KEY).append(GAME, FIRST)
    assert list((home / "journals").iterdir()) == []


def test_a_batch_whose_flush_failed_is_not_read_back(journals, monkeypatch):
    def fail(_):
        raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(journal, "sync", fail)
    with pytest.raises(OSError, match="Input/output"):
        journals.append(GAME, LAST)
    assert journals.read(GAME).records == FIRST + SECOND


def test_a_shelved_game_is_not_resumed_but_can_be_rejoined(journals):
    journals.shelve(GAME)
    assert (journals.active(), journals.read(GAME).records) == (None, FIRST + SECOND)
    journals.append(GAME, LAST)
    assert (journals.active(), journals.read(GAME).records) == (GAME, FIRST + SECOND + LAST)


def test_only_a_few_shelved_games_are_kept(journals, home):
    for number in range(12):
        journals.append(bytes([number]) * 32, FIRST)
        journals.shelve(bytes([number]) * 32)
    assert len(list((home / "journals").glob("*.shelved"))) == 8
    assert journals.active() == GAME
