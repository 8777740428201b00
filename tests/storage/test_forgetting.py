"""`lanplay history delete` leaves no pick behind, or says where one remains."""

import errno
import os
import tempfile
from pathlib import Path

import pytest

from lanplay import scratch
from lanplay.cli import main
from lanplay.storage.archive import Archive
from lanplay.storage.drafts import sweep_drafts
from lanplay.storage.home import Home
from lanplay.storage.journal import FileJournals
from lanplay.storage.lock import hold
from lanplay.storage.photo_edits import PhotoEdit, StoredPhotoEdits
from lanplay.storage.typed_cards import TypedCard, TypedCards
from tests.record.vectors import stored

OLD, UNDER_WAY, KILLED = b"o" * 32, b"u" * 32, b"k" * 32
DRAFT = ".0123456789abcdef.tmp"
SECRET = b"a family photo"


@pytest.fixture(autouse=True)
def temporary(tmp_path, monkeypatch):
    (folder := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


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


def plant(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(SECRET)
    return [folder / name for name in names]


def secrets_in(folder):
    return {path for path in folder.rglob("*") if path.is_file() and SECRET in path.read_bytes()}


def test_deleting_all_leaves_nothing_of_any_game_and_all_that_is_no_games(games, home):
    plant(home, DRAFT, f"transcripts/{DRAFT}", f"journals/{DRAFT}", "journals/ab-cd.cards")
    plant(home, "transcripts/orphan.json", "transcripts/a.when.unreadable", "attendance.json")
    plant(home, "lanplay.log", "lanplay.old.log")
    TypedCards(home, pytest.fail).add(TypedCard(SECRET.decode()))
    kept = [home / "cards.json"]
    kept += plant(home, "key", "packages/lanplay.zip", "transcripts/night.html")
    plant(home, "table.v1.json", "table.json.unreadable-2", "attendance.v1.json.unreadable")
    kept += plant(home, "table.xlsx", "attendance.csv", "journals/my diary.txt")
    assert main(["history", "delete", "all"]) == 0
    assert secrets_in(home) == set(kept)


@pytest.mark.parametrize("is_left_out", [False, True])
def test_ones_own_captions_are_named_and_go_with_the_typed_cards(home, capsys, is_left_out):
    edits, photo = StoredPhotoEdits(home, pytest.fail), "a" * 64
    edits.put(photo, PhotoEdit(SECRET.decode(), is_left_out))
    plant(home, "photos.json.unreadable")
    assert main(["history", "delete", "all"]) == 0
    assert "`lanplay cards delete all`" in capsys.readouterr().out
    assert main(["cards", "delete", "all"]) == 0
    assert "Deleted 1 photo's caption." in capsys.readouterr().out
    assert secrets_in(home) == set()
    assert edits.read() == ({photo: PhotoEdit(is_left_out=True)} if is_left_out else {})


def test_deleting_one_game_takes_its_cards_and_any_draft(games, home):
    plant(home, f"journals/{UNDER_WAY.hex()}-ab.cards", f"transcripts/{DRAFT}")
    kept = plant(home, f"journals/{KILLED.hex()}-ab.cards")
    assert main(["history", "delete", UNDER_WAY.hex()[:12]]) == 0
    assert secrets_in(home) == set(kept)


def test_a_game_that_is_being_played_keeps_its_cards(games, home):
    kept = plant(home, f"journals/{UNDER_WAY.hex()}-ab.cards")
    plant(home, f"journals/{OLD.hex()}-ab.cards")
    with hold(home):
        assert main(["history", "delete", "all"]) == 0
    assert secrets_in(home) == set(kept)


def test_a_sweep_spares_only_a_draft_that_may_be_in_use(home):
    *_, journal = plant(home, DRAFT, f"transcripts/{DRAFT}", f"journals/{DRAFT}")
    with hold(home):
        sweep_drafts(home)
    assert secrets_in(home) == {journal}
    sweep_drafts(home)
    assert secrets_in(home) == set()


def test_a_sweep_takes_a_package_that_was_left_half_written(home):
    old, young = plant(home, "packages/.lanplay-1.tmp", "packages/.lanplay-2.tmp")
    os.utime(old, (1e9, 1e9))
    sweep_drafts(home)
    assert secrets_in(home) == {young}


def test_games_in_the_temporary_folder_go_too_but_not_another_players(
    home, temporary, tmp_path, monkeypatch, capsys
):
    def play_with_no_data_folder(path):
        path.write_text("a file is in the way")
        monkeypatch.setenv("LANPLAY_HOME", str(path))
        return Path(Archive(Home().path).save(os.urandom(32), SECRET, {}))

    anothers = play_with_no_data_folder(tmp_path / "another")
    for _ in range(2):
        play_with_no_data_folder(home)
    plant(temporary, "lanplay-an_old_1/transcripts/old.lanplay")
    assert main(["history", "delete", "all"]) == 0
    assert "Deleted 3 games" in capsys.readouterr().out
    assert secrets_in(temporary) == {anothers}


def test_an_old_temporary_folder_that_may_be_anothers_is_named(temporary, capsys):
    (old,) = plant(temporary, "lanplay-an_old_1/transcripts/old.lanplay")
    assert main(["history", "delete", "all"]) == 0
    assert old.exists() and str(old.parent.parent) in capsys.readouterr().out


def test_a_place_that_cannot_be_cleaned_is_named_and_stops_nothing(
    games, home, monkeypatch, capsys
):
    def unlink_unless_a_journal(path, missing_ok=False):
        if path.parent.name == "journals":
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        unlink(path, missing_ok)

    unlink = Path.unlink
    monkeypatch.setattr(Path, "unlink", unlink_unless_a_journal)
    monkeypatch.setattr(scratch, "_PAUSES_S", ())
    assert main(["history", "delete", "all"]) == 2
    said = capsys.readouterr()
    assert "Deleted 2 games" in said.out and not any((home / "transcripts").iterdir())
    assert f"Couldn't clean {home / 'journals'}: permission denied." in said.err
