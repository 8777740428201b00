"""Telling dropped files apart."""

import pytest

from lanplay.ui.dropped import each_path, is_dropped


@pytest.mark.parametrize(
    "paths", [[r"C:\a.txt", r"C:\b.txt"], [r'"C:\a b.txt"', r'"C:\c d.txt"', r"C:\e.txt"]]
)
def test_windows_puts_nothing_between_two_drops(paths):
    assert each_path("".join(paths)) == paths


def test_names_with_no_folder_are_told_apart_by_what_exists(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.txt", "b c.txt", "a.txt a.txt", "bot"):
        (tmp_path / name).touch()
    assert each_path("a.txt 'b c.txt'") == ["a.txt", "'b c.txt'"]
    assert each_path("a.txt a.txt") == ["a.txt a.txt"]
    assert each_path("no such.txt") == ["no such.txt"]
    assert is_dropped("b c.txt") and not is_dropped("d.txt") and not is_dropped("bot")


def test_an_impossible_name_is_left_for_the_reader_to_refuse():
    assert each_path("file:///a%00b") == ["file:///a%00b"]
