"""Every command, with an output that is closed, full or unread, and with input from a pipe."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.players import LANPLAY, PATIENCE_S

needs_dev_full = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's /dev/full")
needs_sh = pytest.mark.skipif(sys.platform == "win32", reason="needs sh to close a stream")

COMMANDS = [
    "--help",
    "--version",
    "audit",
    "audit --json",
    "deck check one-of-us",
    "deck new ours.csv",
    "history",
    # No laptop has this address, so the doctor reports at once and sends nothing.
    "doctor --interface 192.0.2.1",
    "demo --cards 1",
    "demo --cards 1 --json",
    "--plain",
    "--json --name Ada --table {table}",
]


def run(command, launcher=(), **options):
    arguments = command.format(table=os.urandom(8).hex()).split()
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE} | options
    argv = [*launcher, *LANPLAY, *arguments]
    return subprocess.run(argv, stderr=subprocess.PIPE, timeout=PATIENCE_S, **options)


def closing(stream):
    return "sh", "-c", f'exec "$@" {stream}>&-', "sh"


@pytest.fixture(scope="module")
def transcripts(tmp_path_factory):
    home = tmp_path_factory.mktemp("played")
    assert run("demo --cards 1", env=os.environ | {"LANPLAY_HOME": str(home)}).returncode == 0
    return home / "transcripts"


@pytest.fixture
def played(transcripts, home, tmp_path, monkeypatch):
    """With a game to audit, in a folder for new files."""
    shutil.copytree(transcripts, home / "transcripts")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def idle_input():
    """It never ends, so only the failure of its output can stop a game."""
    reader, writer = os.pipe()
    yield reader
    os.close(reader)
    os.close(writer)


@pytest.mark.slow
@needs_dev_full
@pytest.mark.parametrize("command", COMMANDS)
def test_a_full_output_is_refused(played, idle_input, command):
    with Path("/dev/full").open("wb") as full:
        done = run(command, stdin=idle_input, stdout=full)
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert b"The output can't be written (no space left on device)." in done.stderr


@pytest.mark.slow
@needs_sh
@pytest.mark.parametrize("command", ["audit", "deck new ours.csv --json", "--plain"])
def test_a_closed_output_is_refused_before_anything_is_done(played, command):
    done = run(command, closing(1))
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)
    assert b"The output is closed." in done.stderr
    assert not Path("ours.csv").exists()


@needs_sh
def test_with_no_error_stream_a_refusal_keeps_its_code_and_stays_out_of_the_json():
    done = run("audit --json", closing(2))
    assert (done.returncode, json.loads(done.stdout)["event"]) == (2, "error")


@needs_sh
def test_a_closed_input_is_an_empty_one():
    done = run("--json --name Ada --table {table}", closing(0))
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.slow
@pytest.mark.parametrize("command", ["deck check orangino", "audit", "demo --cards 1 --json"])
def test_a_reader_that_has_seen_enough_is_no_error(played, idle_input, command):
    reader, writer = os.pipe()
    os.close(reader)
    done = run(command, stdin=idle_input, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("stream", ["stdin", "stdout"])
def test_the_null_device_is_no_terminal(stream):
    """Or `demo <NUL` would open the full screen on Windows, with nobody at the keys."""
    code = f"import sys, lanplay.ui.output as o; sys.exit(10 + o.is_terminal(sys.{stream}))"
    assert subprocess.call([sys.executable, "-c", code], **{stream: subprocess.DEVNULL}) == 10


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_name_typed_through_a_pipe_is_read_as_utf_8(home, encoding):
    # Windows needs no imitation of itself.
    legacy = {} if sys.platform == "win32" else {"PYTHONIOENCODING": "cp1252"}
    typed = "Zoë\r\n".encode(encoding)
    done = run("--plain --table {table}", stdin=None, input=typed, env=os.environ | legacy)
    assert done.returncode == 0
    assert json.loads((home / "settings.json").read_bytes())["name"] == "Zoë"


def test_a_pipe_is_written_in_utf_8(tmp_path):
    (tmp_path / "ours.txt").write_text("Zoë’s łódź\n", encoding="utf-8")
    assert "Zoë’s łódź".encode() in run("deck check ours.txt", cwd=tmp_path).stdout
