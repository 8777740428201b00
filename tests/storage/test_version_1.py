"""Files as version 1 wrote them. Never write these samples again: players have files like them."""

import base64
import shutil
from pathlib import Path

from lanplay.record.audit import audit
from lanplay.session.play.match_journal import JournalHeader
from lanplay.storage.archive import Archive
from lanplay.storage.home import Home
from lanplay.storage.journal import FileJournals
from lanplay_protocol.proofs import Proof
from lanplay_protocol.records import Progress, pack_record, read_record
from lanplay_protocol.signer import Choice, Signed
from tests.record.vectors import VECTORS
from tests.released import FIRST, FIRST_GAME, released_vectors

SAMPLES = Path(__file__).parent / "version_1"
ADA, GAME = VECTORS["players"][0], FIRST_GAME


def place(sample, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(SAMPLES / sample, path)


def test_key_and_settings(home):
    for name in ("key", "settings.json"):
        place(name, home / name)
    assert (Home().seed().hex(), Home().settings()["name"]) == (ADA["seed"], "Zoë")


def test_a_journal_with_every_kind_of_record(home):
    place("game.journal", home / "journals" / f"{GAME}-{ADA['key'][:16]}.journal")
    journal = FileJournals(home, bytes.fromhex(ADA["key"])).read(bytes.fromhex(GAME))
    header, records = JournalHeader.read(journal), journal.records[1:]
    assert (header.genesis.id.hex(), header.table) == (GAME, "Kitchen")
    assert {type(read_record(record)) for record in records} == {
        tuple,
        Signed,
        Choice,
        Proof,
        Progress,
    }
    assert [pack_record(read_record(record)) for record in records] == records


def test_a_summary_in_the_history(home, releases):
    transcripts = released_vectors(releases, FIRST)["transcripts"]
    plain = next(base64.b64decode(t["base64"]) for t in transcripts if t["name"] == "plain")
    path = home / "transcripts" / f"2026-01-01-2000-{GAME[:12]}.lanplay"
    place("summary.json", path.with_suffix(".json"))
    path.write_bytes(plain)
    summary, now = Archive(home).summary(path), audit(plain).summary()
    assert Archive(home).games() == [path]
    for fact in ("verdict", "fingerprint", "scores", "players", "game", "variant"):
        assert summary[fact] == now[fact]
