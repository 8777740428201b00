"""`lanplay audit`, as a player or a script meets it."""

import codecs
import gzip
import json
import os
import re
import subprocess
import sys

import msgpack
import pytest

from lanplay.cli import main
from lanplay.storage.archive import Archive
from lanplay_protocol.messages import Kind
from tests.record.vectors import TRANSCRIPTS, records_of, stored
from tools.vectors import table
from tools.vectors.table import TRIO, Table, identity, roster_of


@pytest.fixture
def run(tmp_path, capsys):
    """Audits these transcripts, and gives the exit code, the text and the JSON."""

    def run(*transcripts):
        paths = [tmp_path / f"{number}.lanplay" for number in range(len(transcripts))]
        for path, data in zip(paths, transcripts, strict=True):
            path.write_bytes(stored(data) if isinstance(data, str) else data)
        code, text = main(["audit", *map(str, paths)]), "".join(capsys.readouterr())
        assert main(["audit", "--json", *map(str, paths)]) == code
        return code, text, json.loads(capsys.readouterr().out)

    return run


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize(
    ("name", "exit_code", "scores", "cheats"),
    [
        ("plain", 0, {"table": 1}, []),
        ("duo", 0, {}, []),
        ("a fork", 0, {"table": 1}, []),
        ("a show", 3, {"Ada": 0, "Bo": 0}, []),
        ("two messages", 1, {"table": 0}, ["Cy"]),
        ("an old head", 1, {"table": 0}, ["Bo"]),
        ("a pick out of range", 1, {"table": 1}, ["Cy"]),
        ("a wrong signature", 1, {}, []),
    ],
)
def test_verdicts(run, name, exit_code, scores, cheats):
    code, text, facts = run(name)
    verdict, fingerprint = TRANSCRIPTS[name]["verdict"], TRANSCRIPTS[name]["fingerprint"]
    assert (code, facts["verdict"], facts["fingerprint"]) == (exit_code, verdict, fingerprint)
    assert (facts["scores"], facts["cheats"]) == (scores, cheats)
    assert text.splitlines()[-1].startswith(verdict.upper())
    assert [player for player in TRIO if f"{player}'s laptop" in text] == cheats
    assert ("fork" in text) == (name == "a fork")
    assert max(map(len, text.splitlines())) < 80


def test_it_tells_the_game_card_by_card(run):
    _, text, facts = run("a withheld pick")
    for line in ("Cy was skipped.", "Card 1: ", "Bo picked Ada.", "Cy withheld.", "can't prove"):
        assert line in text
    assert facts["cards"][0]["picks"] == {"Ada": "Ada", "Bo": "Ada", "Cy": None}


def test_it_tells_who_added_cards(run):
    _, text, facts = run("a fair share of added cards")
    assert len(facts["added"]) > 1
    (told,) = re.findall(r"^Added cards: (.*)\.$", text, re.MULTILINE)
    assert {who: int(n) for n, who in re.findall(r"(\d+) from (\w+)", told)} == facts["added"]
    assert "Added cards" not in run("plain")[1]


def test_a_name_cannot_forge_a_line(run):
    _, text, _ = run(Table(["Ada", "Bo", "\x1b[2J\nFAIR.\u202e"]).transcript())
    assert "\nFAIR" not in text
    assert not {"\x1b", "\u202e"} & set(text)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"Milk, eggs\n", "not a lanplay transcript"),
        (b"lanplay transcript 10\n", "newer"),
        (gzip.compress(stored("plain")), "unpack it"),
        (stored("plain").replace(b"\n", b"\r\n"), "as text"),
        (codecs.BOM_UTF8 + stored("plain"), "as text"),
        (stored("plain").decode("latin-1").encode("utf-16"), "as text"),
        (b'{"format": 1, "crc32": 7}', "ends in .lanplay"),
    ],
    ids=range(8),
)
def test_a_file_that_is_no_transcript_gets_one_line(run, data, reason):
    code, text, facts = run(data)
    assert (code, text.count("\n"), facts["event"]) == (2, 1, "error")
    assert reason in text


def test_what_is_no_file_gets_one_line(tmp_path):
    command = [sys.executable, "-m", "lanplay", "audit"]
    for path in (tmp_path, tmp_path / "missing", os.devnull):
        done = subprocess.run([*command, path], capture_output=True, text=True, check=False)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_the_default_is_the_last_game(run, home):
    assert run()[0] == 2
    Archive(home).save(b"\1" * 32, stored("two messages"), {})
    Archive(home).save(b"\2" * 32, stored("plain"), {})
    assert run()[0] == 0


@pytest.mark.parametrize(
    ("names", "exit_code", "verdict", "same", "says"),
    [
        (["plain"] * 3, 0, "fair", True, "These laptops saw the same game."),
        (["stopped after a lock", "plain"], 0, "fair", True, "stopped early"),
        (["only a start", "stopped after a lock"], 3, "unfinished", True, "stopped early"),
        (["plain", "duo"], 1, "fair", False, "different games"),
        (
            ["plain", "cut short", "plain"],
            1,
            "altered",
            False,
            "the other files. These laptops saw the same",
        ),
        (["two messages"] * 2, 1, "cheated", True, "Cy's laptop"),
    ],
)
def test_several_files(run, names, exit_code, verdict, same, says):
    for order in (names, names[::-1]):
        code, text, facts = run(*order)
        assert (code, facts["verdict"], facts["same_game"]) == (exit_code, verdict, same)
        assert [file["verdict"] for file in facts["files"]] == [
            TRANSCRIPTS[name]["verdict"] for name in order
        ]
        assert says in flat(text)


@pytest.mark.parametrize("settled", [False, True])
def test_a_fork_beside_the_game_that_it_left(run, settled):
    rest = Table().regroup(roster_of(TRIO, absent=["Cy"]))
    alone = Table()
    alone.add(alone.regroups(roster_of(["Cy"], fork=True)))
    if settled:
        alone.add(alone.signed(Kind.SETTLE))
    code, text, facts = run(rest.transcript(), alone.transcript())
    assert (code != 0, facts["same_game"], facts["cheats"]) == (True, False, [])
    assert "it was forked" in text


def two_faced():
    """Each file is sound, but the cheat sealed a different pick in each."""
    return [Table().play().commit(Cy=pick).transcript() for pick in (b"\1", b"\2")]


def test_a_proof_that_only_shows_side_by_side(run):
    assert [run(file)[0] for file in two_faced()] == [3, 3]
    code, text, facts = run(*two_faced())
    assert (code, facts["verdict"], facts["cheats"]) == (1, "cheated", ["Cy"])
    assert facts["same_game"] is False
    assert "Cy's laptop told different players different things." in text


def test_a_proof_that_was_cut_off_shows_in_a_friends_file(run):
    whole = stored("a fork without the cheat")
    cut = whole[: -len(msgpack.packb(records_of(whole)[-1]))]
    assert run(cut)[2]["cheats"] == []
    assert run(cut, whole)[2]["cheats"] == ["Di"]


def test_a_cheat_cannot_borrow_a_name_through_another_game(run, monkeypatch):
    files = two_faced()
    with monkeypatch.context() as patch:
        keys = {"Ada": identity("Cy"), "Bo": identity("Eve"), "Cy": identity("Flo")}
        patch.setattr(table, "identity", keys.get)
        decoy = Table().transcript()
    assert run(*files, decoy)[2]["cheats"] == run(decoy, *files)[2]["cheats"] == ["Cy"]


@pytest.mark.parametrize(
    ("name", "says", "could_peek"),
    [
        ("a dropped pick", "Card 1: The sealed pick of Di was dropped", True),
        ("a withheld pick", "Card 1: The locked pick of Cy was scored as withheld", True),
        ("a pass", "Card 1: Di passed", True),
        ("a leaver spoils a draw", "Card 1: A draw was run again without the part of Di", False),
        ("idle regroups", "no change of players (times: 2)", False),
        ("a borrowed name", "takes the name of a built-in one", False),
    ],
)
def test_a_caveat_changes_the_words_but_not_the_verdict(run, name, says, could_peek):
    code, text, facts = run(name)
    (caveat,) = facts["caveats"]
    assert (code, facts["verdict"]) == (0, "fair")
    assert list(caveat) == ["kind", "card", "players", "message"]
    assert says in caveat["message"] and caveat["message"] in flat(text)
    assert text.splitlines()[-1].startswith("FAIR, with 1 caveat.")
    assert ("Nobody could" in text) != could_peek


def test_files_of_one_game_tell_their_caveats_once(run):
    _, text, facts = run("a pass", "a pass")
    assert len(facts["caveats"]) == text.count("Di passed") == 1
