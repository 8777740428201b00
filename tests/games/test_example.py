from docs.examples import love_it
from lanplay.games import GAMES
from lanplay.i18n.sentences import sentence
from tests.games.party import WITHHELD, Party

LOVE, LEAVE = 1, 2


def test_adding_the_example_to_the_games_is_enough_for_the_dealer(monkeypatch):
    monkeypatch.setitem(GAMES, "love-it", love_it.GAME)
    party = Party("ABC", game="love-it", cards=3)
    party.deal().answer(A=LOVE, B=LOVE, C=LEAVE)
    assert sentence(party.result.verdict) == "A point for A and B."
    party.deal().answer(A=LEAVE, B=LOVE, C=LEAVE)
    party.deal().answer(A=LEAVE, B=LOVE, C=WITHHELD)
    assert sentence(party.result.verdict) == "No majority."
    assert (party.kind, party.scores) == ("end", {"A": 2, "B": 1, "C": 1})
    assert sentence(party.standing.outcome) == "Most points: A."
