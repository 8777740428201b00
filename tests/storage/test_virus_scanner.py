"""On Windows, a virus scanner opens each new file, which then can't be removed."""

import errno
import os
import tempfile
from collections import Counter
from functools import partial
from types import SimpleNamespace

import pytest

from lanplay import scratch
from lanplay.cli import main
from lanplay.decks.readers.xls import xls_sheets
from lanplay.net.tls import Credentials
from lanplay.storage.archive import Archive
from lanplay.storage.home import Home
from lanplay.storage.journal import FileJournals
from tests.decks.readers.test_workbooks import XLS


class Scanner:
    """Refuses so many tries at removing each file. It leaves the empty lock files alone."""

    def __init__(self):
        self.refusals, self.tries, self.at_exit = 0, Counter(), []
        self._unlink = os.unlink

    def register(self, *call, **options):
        self.at_exit.append(partial(*call, **options))

    def unlink(self, path, **options):
        name = os.path.basename(path)
        self.tries[name] += 1
        if self.tries[name] <= self.refusals and not name.endswith("lock"):
            raise PermissionError(errno.EACCES, "it is being used by another process", path)
        self._unlink(path, **options)


@pytest.fixture
def scanner(monkeypatch, tmp_path):
    scanner = Scanner()
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.setattr(os, "unlink", scanner.unlink)
    monkeypatch.setattr(scratch, "_PAUSES_S", (0, 0))
    monkeypatch.setattr(scratch, "atexit", SimpleNamespace(register=scanner.register))
    yield scanner
    scanner.refusals = 0


def hand_the_key_to_openssl():
    Credentials(bytes(32)).load()


def read_an_xls_file():
    assert len(list(xls_sheets(XLS))) == 1


USES = [hand_the_key_to_openssl, pytest.param(read_an_xls_file, marks=pytest.mark.slow)]


@pytest.mark.parametrize("use", USES)
def test_a_temporary_file_goes_once_the_scanner_lets_go(scanner, tmp_path, use):
    scanner.refusals = 2
    use()
    assert scanner.tries and not any((tmp_path / "temporary").iterdir())


@pytest.mark.parametrize("use", USES)
def test_one_that_is_held_for_long_stops_nothing_and_goes_at_the_exit(scanner, tmp_path, use):
    scanner.refusals = 1000
    use()
    assert any((tmp_path / "temporary").iterdir())
    scanner.refusals = 0
    for call in scanner.at_exit:
        call()
    assert not any((tmp_path / "temporary").iterdir())


def test_the_data_folder_is_still_used_and_its_games_can_be_deleted(scanner, home):
    scanner.refusals = 1000
    assert not Home().is_temporary
    Archive(home).save(b"game", b"transcript", {})
    scanner.refusals = 2
    assert main(["history", "delete", "all"]) == 0
    assert not any((home / "transcripts").iterdir()) and not any(home.glob(".*"))


def test_the_cards_of_a_game_still_go_when_it_ends(scanner, home):
    journals = FileJournals(home, b"key")
    journals.keep_parcel(b"game", b"undrawn")
    journals.append(b"game", [b"record"])
    scanner.refusals = 2
    journals.shelve(b"game")
    assert [path.suffix for path in (home / "journals").iterdir()] == [".shelved"]
