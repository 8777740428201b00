"""Data folders in which each release has really played, copied to a new laptop and upgraded."""

import json
import os
import shutil
import subprocess
import time

import pytest

from lanplay.cli import main
from lanplay.record import past
from lanplay.storage.archive import Archive
from lanplay.storage.home import Home
from lanplay.storage.memory import Memory
from lanplay.storage.seats import Companion, LastingSeats
from lanplay.storage.typed_cards import TypedCard, TypedCards
from tests.released import RELEASES, SECOND, released_program

# It plays a game under a clock that shows each of the given times.
PLAY = """
import os, sys, time
from pathlib import Path
from lanplay.cli import main

strftime = time.strftime
folder = Path(os.environ["LANPLAY_HOME"], "transcripts")
for moment in map(float, sys.argv[1:]):
    time.strftime = lambda form, at=time.localtime(moment): strftime(form, at)
    before = set(folder.glob("*"))
    assert main(["demo", "--watch", "--players", "3", "--cards", "1"]) == 0
    for path in set(folder.glob("*")) - before:
        os.utime(path, (moment, moment))
"""
WRITE_SMALL_FILES = """
from lanplay.storage.home import Home
from lanplay.storage.memory import Memory
from lanplay.storage.seats import Companion, LastingSeats
from lanplay.storage.typed_cards import TypedCard, TypedCards

home = Home()
home.remember(name="Zo\\xeb", theme="light")
LastingSeats(home, None).keep([Companion("Bo", bytes(32))])
TypedCards(home.path).add(TypedCard("Bold", "Goes first", "red"))
memory = Memory(home.path)
memory.seen[bytes(32)] = memory.bests[bytes(32)] = 26
memory.save()
"""
PLAYED = ((3, 7, 21, 0, 30), (3, 14, 20, 0, 10), (3, 14, 20, 40, 50))


def run_with(released, script, *arguments):
    """The script imports that release's modules."""
    python, _, code = released
    paths = code.partition("; from")[0]
    subprocess.run([python, "-c", paths + script, *arguments], check=True, stdin=subprocess.DEVNULL)


def games_in(output):
    rows = map(json.loads, output.splitlines())
    return [(row["played"], row["id"], row["fingerprint"]) for row in rows]


@pytest.mark.slow
@pytest.mark.parametrize("commit", RELEASES)
def test_its_games_keep_their_times_and_are_audited_once(
    commit, releases, home, tmp_path, monkeypatch, capsys
):
    def history(folder):
        monkeypatch.setenv("LANPLAY_HOME", str(folder))
        assert main(["history", "--json"]) == 0
        return games_in(capsys.readouterr().out)

    released = released_program(releases, commit)
    moments = [str(time.mktime((2026, *when, 0, 0, -1))) for when in PLAYED]
    run_with(released, PLAY, *moments)
    before = games_in(subprocess.check_output([*released, "history", "--json"]))
    assert [played[5:] for played, *_ in before] == ["03-14 20:40", "03-14 20:00", "03-07 21:00"]
    copy = shutil.copytree(home, tmp_path / "copy", copy_function=shutil.copy)
    assert history(home) == history(copy) == before

    monkeypatch.delattr(past, "audit_file")
    for path in home.glob("transcripts/*"):
        os.utime(path)
    assert history(home) == history(copy) == before
    assert [when.played.second for when in Archive(home).times().values()] == [50, 10, 30]
    assert main(["history", "export", "evening", str(tmp_path / "night.html")]) == 0
    assert "2 games" in (tmp_path / "night.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_small_files_of_the_second_release_open_whole(releases, home):
    run_with(released_program(releases, SECOND), WRITE_SMALL_FILES)
    opened, memory = Home(), Memory(home, pytest.fail)
    assert opened.settings() == {"name": "Zoë", "theme": "light"}
    assert LastingSeats(opened, None).companions() == [Companion("Bo", bytes(32))]
    assert TypedCards(home, pytest.fail).read() == [TypedCard("Bold", "Goes first", "red")]
    assert memory.seen == memory.bests == {bytes(32): 26}
    assert opened.notices == []
