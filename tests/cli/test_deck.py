import io
import json
import subprocess
import sys

import openpyxl
import pytest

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
