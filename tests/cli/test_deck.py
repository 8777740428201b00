import io
import json
import os
import re
import select
import subprocess
import sys

import openpyxl
import pyte
import pytest

from lanplay.cli import deck_progress
from lanplay.cli.deck import check, new
from lanplay.decks.readers.files import read_deck
from lanplay.errors import LanplayError


def test_check_shows_the_cards_and_then_the_notes(tmp_path, capsys):
    path = tmp_path / "ours.csv"
    path.write_text("trait,definition,colour\nKind,Helps.,orange\nkind,Helps.,orange\n")
    assert check(str(path), as_json=False) == 0
    assert capsys.readouterr().out.splitlines() == [
        "1. Kind (orange): Helps.",
        "",
        "ours: 1 card for Orangino (orange: 1).",
        "Note: Row 3: a duplicate of an earlier card, so left out.",
    ]


def test_check_prints_one_json_object(tmp_path, capsys):
    path = tmp_path / "ours.txt"
    path.write_text("Tea\n")
    assert check(str(path), as_json=True) == 0
    assert json.loads(capsys.readouterr().out) == {
        "name": "ours",
        "game": "one-of-us",
        "cards": [{"id": "own-1", "kind": "text", "text": "Tea"}],
        "notes": [],
        "choices": [],
    }


@pytest.mark.parametrize("as_json", [False, True])
def test_check_survives_a_terminal_without_unicode(tmp_path, monkeypatch, as_json):
    path = tmp_path / "ours.txt"
    path.write_text("雨", encoding="utf-8")
    out = io.TextIOWrapper(io.BytesIO(), encoding="ascii", write_through=True)
    monkeypatch.setattr("sys.stdout", out)
    check(str(path), as_json)
    assert b"\\u96e8" in out.buffer.getvalue()


@pytest.mark.parametrize("suffix", [".xlsx", ".CSV", ".tsv", ".txt"])
@pytest.mark.parametrize(("game", "kind"), [("one-of-us", "text"), ("orangino", "trait")])
def test_a_template_is_a_clean_deck(tmp_path, game, kind, suffix):
    path = str(tmp_path / f"ours{suffix}")
    assert new(path, game) == 0
    reading = read_deck(path)
    assert ([card.kind for card in reading.deck.cards], reading.notes) == ([kind] * 3, ())


def test_what_is_typed_into_a_workbook_template_stays_text(tmp_path):
    new(str(tmp_path / "ours.xlsx"), "orangino")
    sheet = openpyxl.load_workbook(tmp_path / "ours.xlsx").active
    assert {sheet.column_dimensions[letter].number_format for letter in "ABC"} == {"@"}
    assert {cell.number_format for row in sheet for cell in row} == {"@"}


def test_new_never_overwrites(tmp_path):
    path = tmp_path / "ours.txt"
    path.write_text("Tea")
    with pytest.raises(LanplayError, match="already exists"):
        new(str(path), "one-of-us")
    assert path.read_text() == "Tea"


@pytest.mark.parametrize(
    ("name", "game", "cause"),
    [
        ("ours.pdf", "orangino", "End it in"),
        ("missing/ours.csv", "orangino", "can't be written"),
        ("ours.csv", "chess", "no game"),
    ],
)
def test_new_says_what_is_wrong(tmp_path, name, game, cause):
    with pytest.raises(LanplayError, match=cause):
        new(str(tmp_path / name), game)
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("command", [lambda p: new(p, "orangino"), lambda p: check(p, False)])
@pytest.mark.parametrize(
    ("path", "cause"),
    [
        pytest.param(
            "\ud800.csv",
            "no file can have this name",
            marks=pytest.mark.skipif(sys.platform == "win32", reason="Windows allows that name"),
        ),
        ("a\0b.csv", "no file can have this name"),
        ("~nobody-here/ours.csv", "no such file|can't be written"),
    ],
    ids=["surrogate", "nul", "unknown user"],
)
def test_an_impossible_path_is_refused_in_printable_words(
    tmp_path, monkeypatch, command, path, cause
):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LanplayError, match=cause) as refusal:
        command(path)
    assert str(refusal.value).isprintable()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("name", ["ours.csv", "ours.xlsx"])
def test_new_leaves_nothing_behind_on_a_full_disk(tmp_path, name):
    script = (
        "import resource, sys; from lanplay.cli import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)); sys.exit(main(sys.argv[1:]))"
    )
    command = [sys.executable, "-B", "-c", script, "deck", "new", tmp_path / name]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert result.stderr.count("\n") == 1 and "can't be written (file too large)" in result.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_shows_the_progress_of_photos_and_is_then_left_blank(monkeypatch):
    ours, theirs = os.openpty()
    screen = pyte.Screen(80, 24)
    stream = pyte.ByteStream(screen)
    questions = []
    screen.write_process_input = questions.append

    def wait_for_line(pattern):
        for _ in range(100):
            if re.fullmatch(pattern, screen.display[0].strip()):
                return
            if select.select([ours], [], [], 0.3)[0]:
                stream.feed(os.read(ours, 65536))
        pytest.fail(f"the line is {screen.display[0]!r}")

    def read_photos(source, progress, choices):
        progress(0, 4)
        progress(1, 4)
        wait_for_line(r"Reading photos: +1/ +4 \[=+> +\] \d\d:\d\d left")

    with open(theirs, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", terminal)
        patch.setattr(deck_progress, "read_deck", read_photos)
        deck_progress.read_deck_with_bar("photos")
        wait_for_line("")
    os.close(ours)
    assert questions == [], "the terminal's answer would be taken for typed keys"
