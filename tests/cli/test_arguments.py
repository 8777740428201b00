"""The command line's help and its mistakes, in every language."""

import re
import subprocess
import sys
from dataclasses import replace

import pytest

from lanplay.cli.arguments import language_flags, parse
from lanplay.errors import LanplayError
from lanplay.games import GAMES
from lanplay.i18n.language import codes
from lanplay.storage.packages import SYSTEMS
from tests.i18n.pseudo import PSEUDO, speaking, untranslated

COMMANDS = ("", "demo", "bot", "audit", "history", "deck", "cards", "doctor", "bundle", "share")
# What is typed in a shell is the same in every language.
SHELL_WORDS = (
    "lines commas columns traits yes",
    *COMMANDS,
    *codes(),
    "lanplay list show export delete check new evening all mine pictures texts dark light",
    "together panel-first photos",
    *(system.name for system in SYSTEMS),
    *GAMES,
    *(variant for game in GAMES.values() for variant in game.variants),
)
MISTAKES = {
    "--nope 3": "There is no option --nope. See `lanplay --help`.",
    "demo --nope": "There is no option --nope. See `lanplay demo --help`.",
    "--cards 2x": "--cards takes a whole number.",
    "demo --colors": "--colours needs a value after it. See `lanplay demo --help`.",
    "--lang": "--lang needs a value after it.",
    "--json=1": "--json takes no value.",
    "--theme 1": "--theme takes one of: dark, light.",
    "demo --t 1": "Write each option in full.",
    "--lang en 1": "“1” is no command.",
    "bundle 1 2": "“2” is one word too many.",
    "cards 1": "“1” is no action. The actions are: list, delete.",
    "deck": "Say what to do. The actions are: check, new.",
    "deck new": "Say which file",
}


def help_of(command, capsys):
    with pytest.raises(SystemExit):
        parse([*command.split(), "--help"])
    return capsys.readouterr().out


def refusal_of(line):
    language_flags(line.split())
    with pytest.raises(LanplayError) as refused:
        parse(line.split())
    return str(refused.value)


def left_in_english(text):
    return untranslated(re.sub("--[a-z-]+", "", text), *SHELL_WORDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_all_of_the_help_is_translated(command, capsys):
    with speaking(PSEUDO):
        assert left_in_english(help_of(command, capsys)) == set()


@pytest.mark.parametrize("code", codes())
def test_the_help_fits_80_columns(code, capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    with speaking(code):
        lines = [line for command in COMMANDS for line in help_of(command, capsys).splitlines()]
    assert [line for line in lines if len(line) > 80] == []


def test_the_help_lists_whichever_games_there_are(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    darts = replace(GAMES["orangino"], name="darts", variants={"cricket": (), "killer": ()})
    monkeypatch.setitem(GAMES, "darts", darts)
    for command in ("", "demo"):
        told = help_of(command, capsys)
        assert re.search("--game GAME +one-of-us, orangino.* or darts\n", told)
        assert re.search("--variant V +classic, we-are-one; coins, .*; cricket, killer\n", told)


def test_only_the_help_imports_the_games_and_it_imports_no_session():
    script = """
import contextlib, sys
from lanplay.cli.arguments import parse

parse(["doctor"])
assert "lanplay.games" not in sys.modules
with contextlib.suppress(SystemExit):
    parse(["--help"])
assert not {"lanplay.session", "lanplay_protocol.match", "trio"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True, timeout=60)


@pytest.mark.parametrize("line", MISTAKES)
def test_a_mistake_is_named_in_the_players_language(line):
    assert MISTAKES[line] in refusal_of(line)
    with speaking(PSEUDO):
        assert left_in_english(refusal_of(line)) == set()


def test_options_may_stand_anywhere_and_a_commands_may_be_cut_short():
    deck = parse(["--json", "deck", "new", "--game", "orangino", "ours.csv"])
    assert (deck.json, deck.action, deck.game, deck.file) == (True, "new", "orangino", "ours.csv")
    assert parse(["demo", "--car", "2"]).cards == 2
