"""docs/adding-a-game.md is followed in a copy of the project, as a new contributor would."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lanplay.games import GAMES

ROOT = Path(__file__).parents[2]
NEW_IMPORT = "from lanplay.games import love_it, "
NEW_ENTRY = "    love_it.GAME.name: love_it.GAME,\n"
# Of the tests that a new game can break, those that it doesn't name. One language stands for all.
ABOUT_ALL_GAMES = (
    "test_a_catalogue_is_complete_and_compiled[sv-lanplay]",
    "test_all_of_the_help_is_translated[demo]",
    "test_the_help_fits_80_columns[sv]",
    "test_the_help_lists_whichever_games_there_are",
    "test_the_help_names_the_commands_in_each_language[sv]",
    "test_every_shipped_dial_and_every_command_in_a_hint_has_a_word",
    "test_a_variant_is_enough_to_name_its_game",
)
TEST_FILES = (
    "tests/cli/test_arguments.py",
    "tests/games",
    "tests/i18n/test_catalogues.py",
    "tests/record/test_summary.py",
    "tests/ui/plain/test_plain_languages.py",
)

pytestmark = pytest.mark.skipif("love-it" in GAMES, reason="the guide has been followed here")


def copy_project(copy):
    # Other tests may be writing bytecode just now, which they do under a passing name.
    unfinished = shutil.ignore_patterns("*.pyc.*")
    for folder in ("docs/examples", "lanplay", "protocol", "tests", "tools"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=unfinished)
    shutil.copy(ROOT / "pyproject.toml", copy)


def add_to_the_games(copy):
    guide = (ROOT / "docs/adding-a-game.md").read_text("utf-8")
    assert NEW_IMPORT in guide and NEW_ENTRY in guide
    path = copy / "lanplay/games/__init__.py"
    source = path.read_text("utf-8").replace("from lanplay.games import ", NEW_IMPORT, 1)
    end_of_games = source.index("\n}\n") + 1
    path.write_text(source[:end_of_games] + NEW_ENTRY + source[end_of_games:], "utf-8")


def run_module(copy, *arguments):
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join([str(copy), str(copy / "protocol")]),
        "PYTHONUTF8": "1",
        # The suite itself plays the example with every seed.
        "LANPLAY_GAME_SEEDS": "10",
    }
    done = subprocess.run(
        [sys.executable, "-m", *arguments],
        cwd=copy,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.slow
def test_following_the_guide_gives_a_game_that_passes_and_plays(tmp_path):
    copy = tmp_path / "project"
    copy_project(copy)
    shutil.copy(copy / "docs/examples/love_it.py", copy / "lanplay/games")
    add_to_the_games(copy)

    chosen = " or ".join(["love-it", *ABOUT_ALL_GAMES])
    # In the shared place, pytest would spend its time on clearing up after other runs.
    options = "-v", "--assert=plain", f"--basetemp={tmp_path / 'scratch'}"
    report = run_module(copy, "pytest", *options, "-k", chosen, *TEST_FILES)
    passed = set(re.findall(r"::(\S+) PASSED", report))
    assert passed >= {*ABOUT_ALL_GAMES, "test_all_that_the_lobby_shows_of_a_game[love-it-love-it]"}
    run_module(copy, "tools.catalogues.bypasses", "lanplay/games/love_it.py")

    # With no terminal, a bot plays. The game speaks English, and the rest Swedish.
    told = run_module(copy, "lanplay", "demo", "--game", "love-it", "--cards", "2", "--lang", "sv")
    assert "Most points: " in told
    assert "Audit: fair" not in told
