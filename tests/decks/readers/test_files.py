import os
import subprocess
import sys

import pytest

from lanplay.decks.builtin import builtin_deck
from lanplay.decks.readers.files import Reading, read_deck
from lanplay.decks.wire import MAX_CARDS
from lanplay.errors import LanplayError


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "our cards.txt"
    path.write_text("Tea\n")
    return path


def test_a_built_in_deck_is_found_by_name():
    assert read_deck("Orangino") == Reading(builtin_deck("orangino"))


@pytest.mark.parametrize("form", ["{}", "'{}' ", '"{}"', "& '{}'", "~/our cards.txt"])
def test_a_path_as_typed_or_dragged(file, monkeypatch, form):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(file.parent))
    assert read_deck(form.format(file)).deck.name == "our cards"


@pytest.mark.skipif(sys.platform == "win32", reason="a backslash separates folders there")
def test_a_path_dragged_on_macos(file):
    assert read_deck(str(file).replace(" ", "\\ ") + " ").deck.name == "our cards"


def test_a_path_dragged_as_a_url(file):
    assert read_deck(file.as_uri() + "\r\n").deck.name == "our cards"


def test_a_long_file_name_is_cut_to_fit(file):
    path = file.rename(file.with_name("n" * 100))
    assert read_deck(str(path)).deck.name == "n" * 60


@pytest.mark.parametrize("source", ["missing.csv", "", "a\0b", "~no-such-user/a", "n" * 300])
def test_a_source_that_is_not_there_gets_a_message(source):
    with pytest.raises(LanplayError):
        read_deck(source)


def test_a_mistyped_built_in_deck_is_answered_with_their_names():
    with pytest.raises(LanplayError, match=r"orangina: .* one-of-us or orangino"):
        read_deck("orangina")


def test_a_folder_without_photos_is_refused(tmp_path):
    with pytest.raises(LanplayError, match="a folder"):
        read_deck(str(tmp_path))


@pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes in the file system")
def test_pipes_and_devices_are_refused_unopened(tmp_path):
    os.mkfifo(tmp_path / "pipe.csv")
    for source in (str(tmp_path / "pipe.csv"), os.devnull):
        with pytest.raises(LanplayError, match="a pipe or a device"):
            read_deck(source)


def test_a_huge_file_is_refused_unopened(file, monkeypatch):
    os.truncate(file, 11 << 20)
    monkeypatch.setattr(type(file), "open", None)
    with pytest.raises(LanplayError, match="larger than 10 MiB"):
        read_deck(str(file))


@pytest.mark.slow
def test_a_deck_holds_10_000_cards_and_no_more(file):
    file.write_text("\n".join(map(str, range(MAX_CARDS))))
    assert read_deck(str(file)).deck.cards[-1].id == "own-10000"
    file.write_text("\n".join(map(str, range(MAX_CARDS + 1))))
    with pytest.raises(LanplayError, match="row 10001: it has over 10,000"):
        read_deck(str(file))


def test_a_deck_too_large_to_send_is_refused_on_reading(file, monkeypatch):
    monkeypatch.setattr("lanplay.decks.readers.files.MAX_PACKED_BYTES", 1 << 20)
    file.write_text("\n".join(f"{n}{'🎉' * 290}" for n in range(900)), encoding="utf-8")
    with pytest.raises(LanplayError, match="exceed 1 MiB"):
        read_deck(str(file))


def test_endless_rows_are_refused(file):
    file.write_text("Tea\n" * 100_001)
    with pytest.raises(LanplayError, match="far larger than a deck needs"):
        read_deck(str(file))


def test_a_text_file_loads_no_slow_library(file):
    script = (
        "import sys, lanplay.cli.deck as c; c.check(sys.argv[1], True);"
        "sys.exit(bool({'openpyxl', 'PIL', 'prompt_toolkit'} & {*sys.modules}))"
    )
    subprocess.run([sys.executable, "-c", script, file], check=True, capture_output=True)
