"""The audit and the second verifier, against the vectors and against each other."""

import base64
import json
import subprocess
import sys
from itertools import pairwise

import pytest

from lanplay.decks.builtin import BUILTIN_DECKS, editions_of
from lanplay.decks.wire import pack_deck
from lanplay.errors import LanplayError
from lanplay.games.base import Result
from lanplay.record.audit import audit, audit_file, cross_examine, saw_the_same
from lanplay_protocol.genesis import NO_DECK, Genesis, PrivateList, blob_hash
from lanplay_protocol.messages import Kind
from lanplay_protocol.mix import Mix
from lanplay_protocol.position import Position
from lanplay_protocol.transcript import write_transcript
from protocol.verify import BUILT_IN, FEWEST_PICKS, verify
from tests.record.vectors import ROOT, TRANSCRIPTS, records_of, stored
from tests.released import RELEASES, released_vectors
from tests.simulated import VERIFIED_SEEDS, play_to_a_verdict
from tools.vectors.games import own_deck
from tools.vectors.table import Table, key_of

SEEN_WITHOUT_RULES = ("pick-dropped", "pick-withheld", "redraw")


def drawn_cards(report):
    pools = [position.play.pool for position in report.line]
    drawn = (before ^ after for before, after in pairwise(pools))
    return [report.dealer.card_at(bit.bit_length() - 1).id for bit in drawn if bit]


def without_words(caveats):
    return [{field: c[field] for field in ("kind", "card", "players")} for c in caveats]


def assert_tells(report, expected):
    assert (report.verdict, report.fingerprint) == (expected["verdict"], expected["fingerprint"])
    assert sorted(key.hex() for key in report.caught) == expected["cheats"]
    if report.problem:
        return
    dealer = report.dealer
    assert drawn_cards(report) == expected["cards"]
    # A card's result can wait for later rounds, and one that nobody answered is asked again.
    rounds = [each for each in expected["rounds"] if each["what"] in FEWEST_PICKS and each["picks"]]
    results = [entry for entry in dealer.log if isinstance(entry, Result) and entry.picks]
    if any(caveat.kind == "pick-dropped" for caveat in report.caveats):
        # Only the rules know that a card, or a teammate's pick, goes with a dropped pick.
        played = [result.card.id for result in results]
        rounds = [each for each in rounds if each["card"] in played]
    assert [result.card.id for result in results] == [each["card"] for each in rounds]
    for result, each in zip(results, rounds, strict=True):
        sealed = {}
        for key, pick in each["picks"].items():
            player = dealer.players[bytes.fromhex(key)]
            owner = player.name if player.name in result.picks else player.team
            sealed.setdefault(owner, []).append(pick)
        # A team has a pick only if its members agree.
        agreed = {name: p[0] if p.count(p[0]) == len(p) else None for name, p in sealed.items()}
        assert {n: p and [o.number for o in p] for n, p in result.picks.items()} == agreed


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_stored_transcripts(name, tmp_path):
    assert_both_find(TRANSCRIPTS[name], tmp_path / "game.lanplay")


@pytest.mark.parametrize("commit", RELEASES)
def test_the_vectors_of_each_release_still_get_their_results(commit, tmp_path, releases):
    vectors = released_vectors(releases, commit)
    # That one has the first line which today's transcripts have.
    transcripts = [each for each in vectors["transcripts"] if each["name"] != "a later format"]
    assert len(transcripts) > 30
    for expected in transcripts:
        assert_both_find(expected, tmp_path / "game.lanplay")


def assert_both_find(expected, path):
    data = base64.b64decode(expected["base64"])
    second = verify(data)
    del second["problem"]
    second["caveats"] = without_words(second["caveats"])
    # The first release has no caveats.
    expected = {"caveats": second["caveats"]} | expected
    assert second == {field: expected[field] for field in second}
    path.write_bytes(data)
    if expected["verdict"] == "unreadable":
        with pytest.raises(LanplayError):
            audit_file(path)
    else:
        assert_tells(report := audit_file(path), expected)
        assert without_words(report.summary()["caveats"]) == expected["caveats"]


def test_the_verifier_knows_every_edition_of_the_decks_that_we_ship():
    def hashes(name):
        return [blob_hash(pack_deck(deck)).hex() for deck in editions_of(name)]

    assert {name: hashes(name) for name in BUILTIN_DECKS} == BUILT_IN


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({}, "unfinished"),
        ({"mix": Mix(span=1)}, "altered"),
        ({"deck": NO_DECK, "pool": 0, "private": PrivateList(deck_owner=key_of("Bo"))}, "altered"),
    ],
)
def test_both_refuse_a_span_or_an_own_deck_with_no_card(changes, verdict):
    table = Table()
    sound = table.genesis
    parts = {"settings": sound.settings, "deck": sound.deck, "pool": sound.pool} | changes
    table.genesis = Genesis.make(sound.roster, [bytes(32)] * 3, **parts)
    table.deck = b"" if "deck" in changes else table.deck
    table.head = Position.before(table.genesis, table.head.play.script)
    table.waves = [table.signed(Kind.START)]
    data = table.transcript()
    assert audit(data).verdict == verify(data)["verdict"] == verdict


@pytest.mark.parametrize("name", ["a fork without the cheat", "a player's own deck"])
def test_the_product_writes_the_stored_bytes(name):
    data = stored(name)
    report = audit(data)
    _, genesis, deck = records_of(data)[0]
    # It is given the undrawn cards too.
    private = own_deck().private
    parts = write_transcript(Genesis.parse(genesis), deck, report.line, report.proofs, private)
    assert b"".join(parts) == data


@pytest.mark.slow
@pytest.mark.parametrize("seed", VERIFIED_SEEDS)
def test_simulated_games(seed):
    """Unlike in the other simulated games, each laptop verifies every signature itself."""
    scenario = play_to_a_verdict(seed)
    files = {data for node in scenario.honest for data in node.transcripts.values()}
    reports = [audit(data) for data in files]
    for data, report in zip(files, reports, strict=True):
        assert not report.problem
        assert_tells(report, second := verify(data))
        # Only the rules know that a card was put aside.
        ours = [(c.kind, *c.subjects[:1]) for c in report.caveats if c.kind in SEEN_WITHOUT_RULES]
        theirs = [c for c in second["caveats"] if c["kind"] in SEEN_WITHOUT_RULES]
        assert ours == [(c["kind"], c["players"][0]) for c in theirs]
    honest = {key for node in scenario.honest for key in node.folder.disks}
    assert not any(proof.cheat in honest for _, proof in cross_examine(reports))
    if not scenario.crooks and not any(report.forks for report in reports):
        assert saw_the_same(reports)


def test_the_verifier_runs_by_itself(tmp_path):
    (tmp_path / "game").write_bytes(stored("two messages"))
    command = [sys.executable, ROOT / "protocol" / "verify.py", tmp_path / "game", "--json"]
    done = subprocess.run(command, capture_output=True, check=False)
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (1, "cheated")
