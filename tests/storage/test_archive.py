from pathlib import Path

import msgpack
import pytest

from lanplay.storage.archive import Archive
from tests.record.vectors import records_of, stored

GAME, FACTS = b"g" * 32, {"verdict": "fair"}


@pytest.fixture
def archive(home):
    return Archive(home)


def cut(transcript, waves, then=()):
    header, (opening, *rest) = transcript.partition(b"\n")[0], records_of(transcript)
    return header + b"\n" + b"".join(map(msgpack.packb, [opening, *rest[:waves], *then]))


WHOLE = stored("plain")
HALF = cut(WHOLE, 3)


def contents(archive):
    return sorted(path.read_bytes() for path in archive.games())


def test_a_game_that_goes_on_replaces_its_transcript(archive):
    path = Path(archive.save(GAME, HALF, {"verdict": "unfinished"}))
    archive.save(GAME, WHOLE, FACTS)
    assert (archive.games(), path.read_bytes(), archive.summary(path)) == ([path], WHOLE, FACTS)


def test_a_shorter_transcript_changes_nothing(archive):
    path = archive.save(GAME, WHOLE, FACTS)
    assert archive.save(GAME, HALF, {"verdict": "unfinished"}) == path
    assert (contents(archive), archive.summary(Path(path))) == ([WHOLE], FACTS)


@pytest.mark.parametrize(
    "first",
    [cut(WHOLE, 3, [[1, [b"another wave"]]]), cut(WHOLE, 3, [[2, [b"a", b"proof"]]]), WHOLE[:-9]],
    ids=["another branch", "a proof", "a damaged file"],
)
def test_anything_else_is_kept_beside_it(archive, first):
    archive.save(GAME, first, {})
    archive.save(GAME, HALF, {})
    path = Path(archive.save(GAME, WHOLE, FACTS))
    assert (contents(archive), archive.summary(path)) == (sorted([first, WHOLE]), FACTS)


def test_a_full_disk_keeps_the_earlier_transcript(archive, full_disk):
    path = Path(archive.save(GAME, HALF, FACTS))
    with full_disk(4), pytest.raises(OSError, match="too large"):
        archive.save(GAME, WHOLE, {})
    assert (path.read_bytes(), archive.summary(path)) == (HALF, FACTS)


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
