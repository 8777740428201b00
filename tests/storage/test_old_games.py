"""A journal of version 1, on a disk that is full, damaged or in use."""

import os
import shutil
from pathlib import Path

import pytest

from lanplay.record.audit import audit_file
from lanplay.session.old_games import Retired, retire_old_games, retire_unless_running
from lanplay.storage.archive import Archive
from lanplay.storage.home import Home
from lanplay.storage.journal import HEADER, pack_batch, read_journal
from lanplay.storage.lock import hold
from lanplay.storage.seats import LastingSeats
from tests.released import FIRST_GAME

SAMPLE = Path(__file__).parent / "version_1/game.journal"
GAME, KEY = bytes.fromhex(FIRST_GAME), bytes(range(32))
LAST_YEAR_S = 1_700_000_000


@pytest.fixture
def journal(home):
    path = home / "journals" / f"{GAME.hex()}-{KEY.hex()[:16]}.journal"
    path.parent.mkdir(parents=True)
    shutil.copy(SAMPLE, path)
    return path


def rewrite(journal, records):
    journal.write_bytes(HEADER + pack_batch(records))


def test_it_keeps_its_waves_its_proof_and_its_date(home, journal):
    os.utime(journal, (LAST_YEAR_S, LAST_YEAR_S))
    assert "as unfinished" in retire_old_games(home).notice
    (transcript,) = Archive(home).games()
    report = audit_file(transcript)
    assert (report.line[-1].height, list(report.cheats)) == (4, ["Cy"])
    assert Archive(home).times()[transcript].played.timestamp() == LAST_YEAR_S
    assert transcript.name.startswith("2023-11")
    assert journal.with_suffix(".shelved").read_bytes() == SAMPLE.read_bytes()
    assert retire_old_games(home) == Retired()


def test_a_full_disk_loses_nothing_and_resumes_nothing(home, journal, full_disk):
    with full_disk(100):
        retired = retire_old_games(home)
    assert "tries again" in retired.notice and Archive(home).games() == []
    assert journal.read_bytes() == SAMPLE.read_bytes()
    assert LastingSeats(Home(), Archive(home)).journals(KEY).active() == GAME
    assert LastingSeats(Home(), Archive(home), retired.games).journals(KEY).active() is None
    assert "as unfinished" in retire_old_games(home).notice
    assert len(Archive(home).games()) == 1


def test_a_running_lanplay_keeps_its_journal(home, journal):
    with hold(home):
        assert retire_unless_running(home) == Retired()
    assert journal.exists()
    assert retire_unless_running(home).notice


def test_no_data_folder_is_made(home):
    assert retire_unless_running(home) == Retired() and not home.exists()


def test_a_torn_last_write_costs_only_itself(home, journal):
    rewrite(journal, read_journal(SAMPLE).records)
    journal.write_bytes(journal.read_bytes() + pack_batch([b"cut short"])[:-2])
    retire_old_games(home)
    assert audit_file(Archive(home).games()[0]).line[-1].height == 4


def test_a_game_that_never_started_is_shelved_without_a_word(home, journal):
    rewrite(journal, read_journal(SAMPLE).records[:1])
    assert retire_old_games(home).notice is None
    assert not journal.exists() and Archive(home).games() == []


@pytest.mark.parametrize("damage", ["file", "header", "record"])
def test_a_damaged_journal_is_left_to_its_seat(home, journal, damage):
    header, *records = read_journal(SAMPLE).records
    if damage == "file":
        journal.write_bytes(b"no journal")
    elif damage == "header":
        rewrite(journal, [header[:-9], *records])
    else:
        rewrite(journal, [header, b"no record", *records])
    before = journal.read_bytes()
    assert retire_old_games(home) == Retired()
    assert journal.read_bytes() == before
