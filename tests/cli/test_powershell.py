import json
import re
import shlex

import pytest

from lanplay.cli import main
from lanplay.cli.powershell import mended


def through_powershell(*arguments):
    """PowerShell quotes what has a space and escapes nothing. Then Windows splits the line."""
    line = " ".join(f'"{each}"' if " " in each else each for each in arguments)
    # To Windows, a backslash is special only before a quotation mark.
    return shlex.split(re.sub(r'\\(?!")', r"\\\\", line) + '"' * (line.count('\\"') % 2))


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("My photos", "Our other trip"):
        (tmp_path / name).mkdir()


@pytest.mark.parametrize(
    "typed",
    [
        ["share", "My photos\\"],
        ["--deck=My photos\\", "--plain"],
        ["--add-deck", "My photos\\", "--name", "Ada B", "--plain"],
        ["--add-deck", "My photos\\", "--add-deck", "Our other trip\\", "--name", "Ada B"],
        ["history", "export", "1", "My photos\\", "--json"],
    ],
    ids=" ".join,
)
def test_a_completed_folder_name_arrives_as_it_was_typed(typed):
    meant = [each.removesuffix("\\") for each in typed]
    assert through_powershell(*typed) != meant
    assert mended(through_powershell(*typed)) == meant


def test_any_other_quotation_mark_stays():
    arguments = ["--name", 'Ada"', "--team", 'The 12" pizzas']
    assert mended(arguments) == arguments


def test_a_command_gets_the_folder_and_the_flags_after_it(capsys):
    assert main(through_powershell("deck", "check", "My photos\\", "--json")) == 2
    assert json.loads(capsys.readouterr().out)["message"].startswith("My photos: this is a folder")
