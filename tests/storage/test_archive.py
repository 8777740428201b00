from pathlib import Path

import pytest

from lanplay.storage.archive import Archive
from lanplay.storage.journal import FileJournals

GAME, FACTS = b"g" * 32, {"verdict": "fair"}


@pytest.fixture
def archive(home):
    return Archive(home)


def test_a_game_that_goes_on_replaces_its_transcript(archive):
    path = Path(archive.save(GAME, b"half", {"verdict": "unfinished"}))
    archive.save(GAME, b"whole", FACTS)
    assert (archive.games(), path.read_bytes(), archive.summary(path)) == ([path], b"whole", FACTS)


def test_a_full_disk_keeps_the_earlier_transcript(archive, full_disk):
    path = Path(archive.save(GAME, b"half", FACTS))
    with full_disk(4), pytest.raises(OSError, match="too large"):
        archive.save(GAME, b"whole", {})
    assert (path.read_bytes(), archive.summary(path)) == (b"half", FACTS)


def test_a_summary_does_not_vouch_for_a_damaged_transcript(archive):
    path = Path(archive.save(GAME, b"whole", FACTS))
    path.write_bytes(b"whale")
    assert archive.summary(path) is None


def test_an_edited_summary_is_not_believed(archive):
    path = Path(archive.save(GAME, b"whole", {"verdict": "cheated"}))
    beside = path.with_suffix(".json")
    beside.write_bytes(beside.read_bytes().replace(b"cheated", b"fair"))
    assert archive.summary(path) is None


@pytest.mark.parametrize("data", [b"", b"[]", b'{"format": 2}', b"[" * 50_000], ids=range(4))
def test_a_damaged_summary_counts_as_none(archive, data):
    path = Path(archive.save(GAME, b"whole", FACTS))
    path.with_suffix(".json").write_bytes(data)
    assert archive.summary(path) is None


def test_the_files_that_macos_adds_are_no_games(archive):
    path = Path(archive.save(GAME, b"whole", FACTS))
    path.with_name(f"._{path.name}").write_bytes(b"\0\5\x16\7")
    assert archive.games() == [path]


def test_deleting_a_game_leaves_none_of_its_picks(archive, home):
    journals = FileJournals(home, b"key")
    for game in (GAME, b"o" * 32):
        journals.append(game, [game])
        journals.shelve(game)
    archive.delete(Path(archive.save(GAME, b"whole", FACTS)))
    assert [path.read_bytes()[-1:] for path in home.rglob("*") if path.is_file()] == [b"o"]
