"""A game keeps its time and its place through a copy, a wrong clock and a lost summary."""

import contextlib
import json
import os
import shutil
import time
from datetime import datetime
from pathlib import Path

import pytest

from lanplay.cli import history, main
from lanplay.record import past
from lanplay.record.audit import audit
from lanplay.record.evening import evening_of
from lanplay.storage.archive import Archive
from tests.record.vectors import stored

HOUR_S = 3600
DAY_S = 24 * HOUR_S
EIGHT_S = time.mktime((2026, 3, 14, 20, 0, 0, 0, 0, -1))
PLAIN = stored("plain")


@pytest.fixture
def save(home, monkeypatch):
    """Saves a game so many seconds after eight on an evening in March."""
    summary = audit(PLAIN).stored_summary()

    def save(after_s, saves_demos=False):
        monkeypatch.setattr(time, "time", lambda: EIGHT_S + after_s)
        # Ids that fall, so that no order by name can be right by luck.
        game = bytes([255 - len(Archive(home).games())]) * 32
        return Path(Archive(home, saves_demos).save(game, PLAIN, summary))

    return save


def listed(capsys):
    assert main(["history", "--json"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def evening(home, last):
    return [game.transcript for game in evening_of(Archive(home), last)]


def test_a_copy_keeps_each_time_the_order_and_the_evenings(
    save, home, tmp_path, monkeypatch, capsys
):
    names = [save(after_s).name for after_s in (-DAY_S, 0, 1, 2, HOUR_S)]
    before = [(row["id"], row["played"]) for row in listed(capsys)]
    copy = shutil.copytree(home, tmp_path / "copy", copy_function=shutil.copy)
    monkeypatch.setenv("LANPLAY_HOME", str(copy))
    assert [(row["id"], row["played"]) for row in listed(capsys)] == before
    assert [path.name for path in Archive(copy).games()] == names[::-1]
    assert [path.name for path in evening(copy, Archive(copy).games()[0])] == names[1:]
    assert main(["history", "export", "5", str(tmp_path / "page.html")]) == 0
    assert "13 March 2026" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_a_clock_that_was_set_back_changes_no_order(save, home, capsys):
    paths = [save(after_s) for after_s in (0, -400 * DAY_S, -400 * DAY_S, -400 * DAY_S - HOUR_S)]
    assert Archive(home).games() == paths[::-1]
    assert listed(capsys)[0]["played"].startswith("2025-02-07")
    assert evening(home, paths[-1]) == paths[1:]


def test_a_lost_summary_costs_no_time_and_one_audit(save, home, capsys, monkeypatch):
    paths = [save(0), save(-DAY_S)]
    before = listed(capsys)
    paths[0].with_suffix(".json").unlink()
    paths[1].with_suffix(".json").write_text("{")
    assert listed(capsys) == before
    monkeypatch.delattr(past, "audit_file")
    assert listed(capsys) == before


def test_many_old_games_show_a_bar_the_first_time_only(home, capsys, monkeypatch):
    shown = []
    bar = contextlib.nullcontext(lambda *progress: shown.append(progress))
    monkeypatch.setattr(history, "progress_bar", lambda line: bar)
    (home / "transcripts").mkdir(parents=True)
    for day in range(10, 20):
        (home / f"transcripts/2026-01-{day}-2000-ab.lanplay").write_bytes(PLAIN)
    assert listed(capsys) == listed(capsys)
    assert shown == [(done, 10) for done in range(10)]


@pytest.mark.parametrize(
    "damage", ["{", '{"order": NaN, "played": "2026-01-01T00:00Z"}', '{"order": 1, "played": "1"}']
)
def test_a_damaged_time_falls_back_to_the_name(save, capsys, damage):
    save(0).with_suffix(".when").write_text(damage)
    assert [listed(capsys)[0]["played"] for _ in range(2)] == ["2026-03-14 20:00"] * 2


@pytest.mark.parametrize(
    ("saved_s", "played"),
    [
        (30, "20:00:30"),
        (1500, "20:25:00"),
        # After the next game, before its own name, and on another day.
        (HOUR_S + 60, "20:00:00"),
        (-60, "20:00:00"),
        (DAY_S + 30, "20:00:00"),
    ],
)
def test_an_old_game_has_its_files_time_only_where_that_agrees(home, saved_s, played):
    (home / "transcripts").mkdir(parents=True)
    old, following = (home / f"transcripts/2026-03-14-{at}-ab.lanplay" for at in (2000, 2100))
    for path in (old, following):
        path.write_bytes(PLAIN)
        os.utime(path, (EIGHT_S + saved_s,) * 2)
    times = Archive(home).times()
    assert list(times) == [following, old]
    assert times[old].played == datetime.fromisoformat(f"2026-03-14 {played}").astimezone()


def test_a_demo_is_marked_and_is_in_no_evening(save, home, tmp_path, capsys):
    first_demo = save(0, saves_demos=True)
    assert main(["history", "export", "evening", str(tmp_path / "none.html")]) == 2
    assert "only demos" in capsys.readouterr().err
    first, _, second, last_demo = (save(n, saves_demos=n % 2 == 0) for n in (1, 2, 3, 4))
    assert [row["demo"] for row in listed(capsys)] == [True, False, True, False, True]
    assert evening(home, second) == [first, second]
    assert evening(home, first_demo) == evening(home, last_demo) == []
    assert main(["history", "export", "evening", str(tmp_path / "night.html")]) == 0
    assert "2 games" in (tmp_path / "night.html").read_text(encoding="utf-8")
    assert main(["history"]) == 0 and capsys.readouterr().out.count("Demo: ") == 3
