"""No change to a transcript passes unseen, and none can put the blame on a player."""

from functools import cache
from itertools import combinations

import pytest

from lanplay.record.audit import audit
from lanplay.ui.wording.audit import story
from lanplay_protocol import messages
from protocol import verify
from tests.record.vectors import records_of, stored
from tools.vectors.table import pack_transcript


@pytest.fixture(autouse=True)
def check_each_signature_once(monkeypatch):
    """Thousands of files here share nearly all of their signatures."""
    monkeypatch.setattr(messages, "is_signed", cache(messages.is_signed))
    monkeypatch.setattr(verify, "read_message", cache(verify.read_message))


def told(report):
    return list(story(report)), report.summary()


def assert_refused(data):
    assert_both_refuse(data, audit(data))


def assert_both_refuse(data, report):
    assert (report.verdict, report.cheats, report.fingerprint) == ("altered", {}, None)
    second = verify.verify(data)
    assert (second["verdict"] in ("altered", "unreadable"), second["cheats"]) == (True, [])


def assert_refused_or_the_same(whole, at, byte):
    changed = whole[:at] + bytes([byte]) + whole[at + 1 :]
    if (report := audit(changed)).problem:
        assert_both_refuse(changed, report)
    else:
        assert told(report) == told(audit(whole))
        assert verify.verify(changed) == verify.verify(whole)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["duo", "two messages"])
def test_every_byte(name):
    whole = stored(name)
    for at, byte in enumerate(whole):
        assert_refused_or_the_same(whole, at, byte ^ 1 << at % 8)


@pytest.mark.slow
def test_every_value_of_the_bytes_that_nobody_signs():
    whole = stored("only a start")
    (_, genesis, deck), (_, wave) = records_of(whole)
    covered = set()
    for part in (genesis, deck, *wave):
        covered.update(range(whole.index(part), whole.index(part) + len(part)))
    for at in set(range(len(whole))) - covered:
        for byte in range(256):
            assert_refused_or_the_same(whole, at, byte)


def rearranged(items):
    """With one item dropped, one repeated, or two exchanged."""
    for at in range(len(items)):
        yield items[:at] + items[at + 1 :]
        yield items[: at + 1] + items[at:]
    for a, b in combinations(range(len(items)), 2):
        yield [*items[:a], items[b], *items[a + 1 : b], items[a], *items[b + 1 :]]


def taken_apart(name):
    (_, genesis, deck), *records = records_of(stored(name))
    return genesis, deck, [wave for _, wave in records]


@pytest.mark.parametrize("name", ["plain", "a withheld pick", "a fork"])
def test_dropped_repeated_and_reordered_waves_and_messages(name):
    genesis, deck, waves = taken_apart(name)
    for changed in rearranged(waves):
        if changed != waves[:-1]:
            assert_refused(pack_transcript(genesis, deck, changed))
    for at, wave in enumerate(waves):
        for changed in rearranged(wave):
            assert_refused(pack_transcript(genesis, deck, [*waves[:at], changed, *waves[at + 1 :]]))


def test_a_message_that_its_author_signed_for_another_place():
    genesis, deck, waves = taken_apart("plain")
    others = [*waves, *taken_apart("a changed pick")[2]]
    for at, wave in enumerate(waves):
        for first in {other[0] for other in others} - {wave[0]}:
            changed = [*waves[:at], [first, *wave[1:]], *waves[at + 1 :]]
            assert_refused(pack_transcript(genesis, deck, changed))


@pytest.mark.parametrize("name", ["a swap", "skipped and back", "a withheld pick", "a fork"])
def test_a_game_that_stops_anywhere_is_unfinished_and_never_cheated(name):
    genesis, deck, waves = taken_apart(name)
    for count in range(1, len(waves)):
        data = pack_transcript(genesis, deck, waves[:count])
        assert audit(data).verdict == verify.verify(data)["verdict"] == "unfinished"
        assert list(story(audit(data)))[-1].startswith("UNFINISHED")
        assert_refused(data[:-1])


def test_a_damaged_file_blames_not_even_a_real_cheat():
    data = stored("a pick out of range") + b"\0"
    assert_refused(data)
    assert "Cy" not in "".join(story(audit(data)))
