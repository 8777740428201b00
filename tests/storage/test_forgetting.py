"""`lanplay history delete` leaves no pick behind, or says where one remains."""

import pytest

from lanplay.cli import main
from lanplay.storage.archive import Archive
from lanplay.storage.journal import FileJournals
from lanplay.storage.lock import hold
from tests.record.vectors import stored

OLD, UNDER_WAY, KILLED = b"o" * 32, b"u" * 32, b"k" * 32


@pytest.fixture
def games(home):
    """One that is over, one whose window was closed, and one that was killed before any save."""
    journals = FileJournals(home, b"key")
    for game in (OLD, KILLED, UNDER_WAY):
        journals.append(game, [b"picks"])
    journals.shelve(OLD)
    for game, name in ((OLD, "plain"), (OLD, "two messages"), (UNDER_WAY, "plain")):
        Archive(home).save(game, stored(name), {})


def left(home):
    files = [path.name for path in home.rglob("*") if path.is_file() and path.stat().st_size]
    return {game for game in (OLD, UNDER_WAY, KILLED) if any(game.hex()[:12] in f for f in files)}


def test_deleting_all_takes_the_journals_of_games_under_way_too(games, home, capsys):
    assert main(["history", "delete", "all"]) == 0
    assert left(home) == set()
    assert "Deleted 3 games" in (said := capsys.readouterr().out) and "as a new player" in said


def test_deleting_one_game_takes_every_copy_of_it_and_nothing_else(games, home, capsys):
    assert main(["history", "delete", OLD.hex()[:12]]) == 0
    assert left(home) == {UNDER_WAY, KILLED}
    assert "under way" not in capsys.readouterr().out


def test_a_journal_that_is_in_use_stays_and_is_named(games, home, capsys):
    with hold(home):
        assert main(["history", "delete", "all"]) == 0
    assert left(home) == {UNDER_WAY, KILLED}
    assert "journal of a game under way remains" in capsys.readouterr().out


def test_a_number_deletes_only_its_own_row_of_a_game_that_has_two(games, home):
    rows = Archive(home).games()
    first, second = (path for path in rows if OLD.hex()[:12] in path.name)
    assert main(["history", "delete", str(rows.index(first) + 1)]) == 0
    assert (first.exists(), second.exists()) == (False, True)
