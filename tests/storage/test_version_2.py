"""Summaries of version 2, which the second release writes afresh for each run of these tests."""

import json
import os
import subprocess
import sys

import pytest

from lanplay.cli import main
from lanplay.record import past
from lanplay.storage import archive
from lanplay.storage.archive import Archive
from tests.released import SECOND, released_program, released_source

SAVE_EACH_VECTOR = """
import base64, json
from lanplay.audit import audit
from lanplay.storage.archive import Archive
from lanplay.storage.home import data_folder

with open("protocol/vectors.json", "rb") as file:
    vectors = json.load(file)["transcripts"]
for number, vector in enumerate(vectors):
    transcript = base64.b64decode(vector["base64"])
    report = audit(transcript)
    if not report.problem:
        Archive(data_folder()).save(bytes([number]) * 32, transcript, report.stored_summary())
"""


def rows_in(output):
    """A caveat is worded when it is read, and its words may change from one release to the next."""
    rows = [json.loads(line) for line in output.splitlines()]
    for row in rows:
        row["caveats_in_short"] = bool(row["caveats_in_short"])
        for caveat in row["caveats"]:
            assert caveat.pop("message")
    return rows


@pytest.mark.slow
def test_the_history_tells_them_as_it_did_with_no_audit(home, releases, capsys, monkeypatch):
    source = released_source(releases, SECOND)
    environment = {**os.environ, "PYTHONPATH": str(source / "protocol")}
    subprocess.run(
        [sys.executable, "-c", SAVE_EACH_VECTOR], cwd=source, env=environment, check=True
    )
    files = {path: path.read_bytes() for path in home.glob("transcripts/*.json")}
    assert {json.loads(data)["format"] for data in files.values()} == {2}
    released = released_program(releases, SECOND)
    before = rows_in(subprocess.check_output([*released, "history", "--json"]))
    assert {row["game"] for row in before} == {"one-of-us", "orangino"}

    monkeypatch.delattr(past, "audit_file")
    assert main(["history", "--json"]) == 0
    assert rows_in(capsys.readouterr().out) == [{"shared": {}, "demo": False, **r} for r in before]
    assert all(path.read_bytes() == data for path, data in files.items())


def test_one_with_an_unknown_book_counts_as_none(home, monkeypatch):
    monkeypatch.setattr(archive, "SUMMARY_FORMAT", 2)
    Archive(home).save(b"game", b"whole", {"outcome": {"book": "a.fork.Says"}})
    monkeypatch.setattr(archive, "SUMMARY_FORMAT", 3)
    assert Archive(home).summary(Archive(home).games()[0]) is None
