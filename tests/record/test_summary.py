"""The facts in a stored summary: each has a name, and that name never changes."""

import json

import pytest

from lanplay.games import GAMES
from lanplay.i18n.facts import STORED_NAMES, Phrasebook
from lanplay.i18n.sentences import sentence
from lanplay.record.audit import audit
from lanplay.record.summary import read_fact, stored_fact, worded
from tests.games.random_play import EVERY_GAME, VARIANTS, play
from tests.record.vectors import stored

# Players' files hold these. To rename one, migrate them in `storage/archive.py`.
STORED_OUTCOMES = {
    "one-of-us": (
        "WON LOST GOT_THERE LOST_IN_OVERTIME RUN_OF_11 RUN_OF_9 RUN_OF_7 RUN_OF_4 SHORT_RUN"
    ),
    "orangino": "WINS_COINS SHARE_COINS WINS_POINTS SHARE_POINTS LAST_CARD",
}


class Nested(Phrasebook, stored_as="a test's book"):
    BOTH = "{first}, then {rest}"
    CARDS = "{n} card", "{n} cards"


def through_a_file(fact):
    return read_fact(json.loads(json.dumps(stored_fact(fact))))


@pytest.mark.parametrize(("game", "variant"), VARIANTS)
def test_every_outcome_can_be_stored(game, variant, monkeypatch):
    monkeypatch.setitem(GAMES, game, EVERY_GAME[game])
    for seed in range(10):
        for party in play(game, variant, seed):
            outcome = party.dealer.standing.outcome
            book = type(outcome.kind)
            assert book in STORED_NAMES, f"give {book.__name__} a name, with `stored_as`"
            assert through_a_file(outcome) == outcome, "another book has the same `stored_as`"


@pytest.mark.parametrize("book", STORED_OUTCOMES)
def test_the_outcomes_in_players_files_are_still_known(book):
    particulars = {"n": 2, "cards": 3, "points": 1, "who": ["Ada"]}
    for kind in STORED_OUTCOMES[book].split():
        assert sentence(read_fact({"book": book, "kind": kind, "particulars": particulars}))


def test_a_fact_may_hold_facts_and_lists():
    fact = Nested.BOTH(first=Nested.CARDS(n=1), rest=("Ada", Nested.CARDS(n=2)))
    assert through_a_file(fact) == fact


def test_a_book_with_no_name_costs_a_player_only_an_audit(monkeypatch):
    report = audit(stored("plain"))
    summary = report.summary()
    monkeypatch.delitem(STORED_NAMES, type(report.dealer.standing.outcome.kind))
    assert worded(report.stored_summary()) is None
    assert report.summary() == summary
