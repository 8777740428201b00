import json
import os
import socket
import subprocess
from unittest.mock import Mock

import pytest

from lanplay.cli import dispatch
from lanplay.ui.json.commands import parse_command
from tests.players import LANPLAY, PATIENCE_S, open_party


def run(*arguments, **options):
    options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(
        [*LANPLAY, *arguments], capture_output=True, encoding="utf-8", timeout=PATIENCE_S, **options
    )


@pytest.mark.parametrize(
    "arguments, reason",
    [
        ("--cards many", "--cards takes a whole number"),
        ("--cards 0", "1 to 1000"),
        ("--game chess", "one-of-us"),
        ("--game one-of-us --variant duo", "we-are-one"),
        ("--game one-of-us --deck orangino", "That deck is for Orangino"),
        ("--colours pink", "orange"),
        ("--players 17", "2 to 16"),
        ("--name " + "x" * 33, "1 to 32"),
        ("--deck missing.csv", "missing.csv"),
        ("audit", "no game"),
        ("dance", "is no command"),
    ],
)
def test_a_bad_flag_gets_one_line_that_says_why(arguments, reason, capsys, monkeypatch):
    # A launch tunes the collector, which here is the suite's own.
    monkeypatch.setattr(dispatch, "gc", Mock())
    assert dispatch.main(arguments.split()) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert reason in line


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments, reason",
    [
        ("--nope", "--nope"),
        ("--name A --json --interface nowhere", "nowhere"),
        ("--name A --json --port 99999", "port"),
        ("--name A --json --join :::x:", "address"),
        ("--json", "--name"),
        ("demo --cards 3 --target 4", "aim for 3"),
    ],
)
def test_a_real_launch_that_is_refused_gets_one_line_too(arguments, reason):
    done = run(*arguments.split())
    assert done.returncode == 2
    assert reason in done.stderr
    assert done.stderr.count("\n") == 1


@pytest.mark.slow
def test_with_no_terminal_the_demo_plays_itself_and_the_audit_finds_its_game(home):
    home.mkdir()
    (draft := home / ".0123456789abcdef.tmp").write_text("left by a kill")
    demo, audit = run("demo", "--cards", "2"), run("audit", "--json")
    assert not draft.exists() and len(list(home.glob("transcripts/*-demo-*.lanplay"))) == 1
    facts = json.loads(audit.stdout)
    assert (demo.returncode, demo.stderr, audit.returncode) == (0, "", 0)
    assert "fair" in demo.stdout
    assert facts["fingerprint"] in demo.stdout


def test_a_fault_of_our_own_goes_to_the_log_and_not_the_screen(monkeypatch, capsys, home):
    monkeypatch.setattr(dispatch, "_run", lambda arguments: 1 / 0)
    monkeypatch.setattr("logging.root.handlers", [])
    assert dispatch.main([]) == dispatch.EXIT_BUG
    assert "Traceback" not in capsys.readouterr().err
    assert "ZeroDivisionError" in (home / "lanplay.log").read_text()


@pytest.mark.slow
async def test_a_second_launch_with_the_same_data_is_refused_and_the_name_is_remembered(tmp_path):
    async with open_party(tmp_path) as party:
        first = await party.launch("Ada")
        await party.until(lambda: first.last("lobby"))
        same_data = os.environ | {"LANPLAY_HOME": str(first.home)}
        second = run("--json", env=same_data)
        assert (second.returncode, "already running" in second.stderr) == (2, True)
        await first.kill()
        assert '"you": "Ada"' in run("--json", "--table", party.table, env=same_data).stdout


@pytest.mark.slow
async def test_a_busy_port_a_folder_that_cannot_be_written_and_a_bot_all_play(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (tmp_path / "home-1").write_text("a file is in the way")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        async with open_party(tmp_path) as party:
            flags = "--players", 3, "--cards", 2
            crowded = await party.launch("Ada", "--port", port, *flags)
            homeless = await party.launch("Bo", *flags)
            bot = await party.launch("Bot", program=(*LANPLAY, "bot"))
            await party.finish(crowded, homeless, bot)
    assert str(port) in crowded.last("network")["problems"][0]
    assert "LANPLAY_HOME" in homeless.last("notice")["message"]
    assert ["Bot"] in [lobby.get("bots") for lobby in crowded.all("lobby")]


@pytest.mark.slow
async def test_bad_lines_get_errors_play_goes_on_and_no_pick_reaches_the_log(tmp_path):
    async with open_party(tmp_path) as party:
        ada = await party.launch("Adelheid", "--players", 3, "--cards", 1, holds={"pick"})
        others = [await party.launch(name, "--players", 3) for name in ("Bo", "Cy")]
        await party.until(lambda: ada.asked)
        ask = ada.last("ask")
        lines = [
            b"{",
            b"\xff",
            b"[]",
            b'{"do": 1}',
            b"[" * 50_000,
            b"x" * 200_000,
            b'{"do": "ready"}',
        ]
        for line in lines:
            await ada.send(line)
        wrong = [
            (ask["id"], "Nobody"),
            (ask["id"], 1),
            (999, "Bo"),
            (True, "Bo"),
            (ask["id"], None),
        ]
        for number, value in wrong:
            await ada.send(do="answer", id=number, value=value)
        await ada.send(do="skip", player="Nobody")
        await ada.answer("Adelheid")
        await party.finish(ada, *others)
    assert len(ada.all("error")) == len(lines) + len(wrong) + 1
    assert set(ask) >= {"id", "kind", "options", "card"}
    assert ada.last("result")["picks"]["Adelheid"] == "Adelheid"
    assert [a["kind"] for a in ada.all("ask")].count("pick") == 1
    assert "Adelheid" not in (ada.home / "lanplay.log").read_text()


def test_a_commands_value_stays_out_of_tracebacks():
    assert "Secret" not in repr(parse_command(b'{"do": "answer", "id": 1, "value": "Secret"}'))


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags, title, notice",
    [
        ("--turns 1 --colours red", "Orangino", False),
        ("--game one-of-us --cards 1 --turns 1", "One of Us", True),
    ],
)
def test_a_flag_implies_its_game_or_is_said_to_have_no_effect(flags, title, notice):
    said = run("demo", *flags.split()).stdout
    assert f"{title} begins." in said
    assert (f"--turns has no effect in {title}." in said) == notice


def test_a_new_deck_is_named_in_json(tmp_path):
    path = str(tmp_path / "ours.csv")
    assert json.loads(run("deck", "new", path, "--json").stdout)["file"] == path


async def test_a_guest_who_is_named_twice_is_one_player_of_the_demo(tmp_path):
    async with open_party(tmp_path) as party:
        ada = await party.launch("Ada", "--guest", "ada", "--cards", 1, program=(*LANPLAY, "demo"))
        await party.until(lambda: ada.last("over"))


async def test_a_typed_card_is_not_promised_for_later_if_the_folder_cannot_be_written(tmp_path):
    async with open_party(tmp_path) as party:
        (tmp_path / "home-0").write_text("a file in the folder's place")
        ada = await party.launch("Ada")
        await party.until(lambda: ada.last("lobby"))
        await ada.send(do="card", value="Hello there")
        await party.until(lambda: "Your card is in" in str(ada.last("notice")))
    assert "isn't kept" in ada.last("notice")["message"]
