import json

import pytest

from lanplay.cli import main


@pytest.fixture
def file(tmp_path):
    (tmp_path / "ours.csv").write_text("Nr,Idea,By\n1,Lost keys,Ada\n2,A late night bus,Bo\n")
    return str(tmp_path / "ours.csv")


def test_check_names_each_guess_with_the_flag_that_changes_it(file, capsys):
    assert main(["deck", "check", file]) == 0
    said = capsys.readouterr().out
    assert '"Nr Idea By" is the header. Otherwise: --header no' in said
    assert 'The cards are in the column "Idea". Otherwise: --column 3' in said


def test_the_flags_overrule_the_guesses(file, capsys):
    assert main(["deck", "check", file, "--column", "3", "--header", "no", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert [card["text"] for card in printed["cards"]] == ["By", "Ada", "Bo"]
    assert {"name": "header", "value": False, "options": [True, False]} in printed["choices"]


def test_column_1_is_not_taken_for_yes(file, capsys):
    assert main(["deck", "check", file, "--column", "1"]) == 0
    assert capsys.readouterr().out.startswith("1. 1\n")


def test_a_choice_that_does_not_fit_is_refused(file, capsys):
    assert main(["deck", "check", file, "--column", "4"]) == 2
    assert "“column” doesn't fit the file" in capsys.readouterr().err
