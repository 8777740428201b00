"""Defaults, the choice of cards, and the lobby's advice."""

import pytest

from lanplay.decks.builtin import builtin_deck
from lanplay.games import game_of, settle
from lanplay.games.base import Player
from lanplay.i18n.sentences import sentence
from lanplay.session.checks import checked_settings
from tests.games.party import LETTERS, Party

ORANGINO = {"game": "orangino"}
DUO = {"game": "orangino", "variant": "duo"}
NO_GREEN = "orange,red,yellow,blue,purple,grey"
ALL = "orange,red,yellow,blue,purple,grey,green"
TRAITS = builtin_deck("orangino")


def test_defaults():
    assert settle({}) == {"game": "one-of-us", "variant": "classic", "cards": 15, "target": 10}
    common = {"game": "orangino", "only": "", "minutes": 0}
    assert settle(ORANGINO) == common | {"variant": "coins", "colours": NO_GREEN, "turns": 3}
    assert settle(DUO) == common | {"variant": "duo", "colours": ALL, "cards": 10}
    assert settle(ORANGINO | {"variant": "no-markers"})["order"] == "together"


@pytest.mark.parametrize(("cards", "target"), [(1, 1), (3, 2), (5, 4), (10, 7), (30, 20)])
def test_the_target_follows_the_number_of_cards(cards, target):
    assert settle({"cards": cards})["target"] == target


@pytest.mark.parametrize("junk", [0, 1001, "9", True])
def test_a_value_out_of_range_gives_the_default(junk):
    assert settle({"cards": junk})["cards"] == 15


def chosen(**requested):
    settings = settle(ORANGINO | requested)
    return [TRAITS.cards[n] for n in game_of(settings).pool(settings, TRAITS)]


def test_green_is_off_unless_chosen_or_in_duo():
    assert {card.colour for card in chosen()} == set(NO_GREEN.split(","))
    assert {card.colour for card in chosen(colours="green,red")} == {"green", "red"}
    assert len(chosen(variant="duo")) == 220


def test_single_cards_win_over_colours():
    first, last = TRAITS.cards[0], TRAITS.cards[-1]
    assert chosen(colours="blue", only=f"{last.text.upper()}\n\n {first.text} ") == [first, last]
    assert chosen(only=" \n") == chosen()


def advice(requested, players, pool):
    settings = settle(requested)
    return game_of(settings).advise(settings, [Player(name) for name in LETTERS[:players]], pool)


@pytest.mark.parametrize(
    ("requested", "players", "pool"),
    [
        ({}, 3, 15),
        ({"target": 15}, 7, 144),
        (ORANGINO, 3, 9),
        (ORANGINO, 16, 48),
        (ORANGINO | {"minutes": 10}, 4, 4),
        (DUO, 2, 10),
    ],
)
def test_settings_that_just_work_get_no_advice(requested, players, pool):
    assert advice(requested, players, pool) is None


@pytest.mark.parametrize(
    ("requested", "players", "pool", "says", "fix"),
    [
        ({}, 1, 144, "needs 3 players", {}),
        ({}, 2, 144, "needs 3 players", DUO),
        ({}, 8, 144, "pair up in teams", ORANGINO | {"variant": "coins"}),
        ({}, 15, 144, "14 players at most", ORANGINO | {"variant": "coins"}),
        ({}, 3, 14, "only 14 cards", {"cards": 14, "target": 10}),
        ({}, 3, 9, "only 9 cards", {"cards": 9, "target": 6}),
        ({"target": 15}, 3, 9, "only 9 cards", {"cards": 9, "target": 9}),
        ({"variant": "we-are-one"}, 3, 9, "only 9 cards", {"cards": 9}),
        ({}, 3, 0, "no cards", {"deck": ""}),
        ({"target": 16}, 3, 144, "15 cards can't give 16 points", {"target": 15}),
        (ORANGINO, 1, 220, "needs 2 players", {}),
        (ORANGINO, 4, 11, "takes 12 cards", {"turns": 2}),
        (ORANGINO, 4, 3, "holds 3", {"only": "", "colours": ALL}),
        (ORANGINO | {"minutes": 10}, 4, 3, "takes 4 cards", {"only": "", "colours": ALL}),
        (ORANGINO | {"colours": ALL}, 4, 3, "holds 3", {"deck": ""}),
        (DUO, 2, 9, "takes 10 cards", {"cards": 9}),
        (DUO, 3, 220, "for 2 players", {"variant": "no-markers"}),
    ],
)
def test_what_cannot_work_is_explained_with_the_nearest_that_does(
    requested, players, pool, says, fix
):
    given = advice(requested, players, pool)
    assert given.blocks and says in sentence(given.text) and given.fix == fix
    assert checked_settings(given.fix).items() >= fix.items()


def test_a_table_of_two_is_offered_duo_and_may_refuse():
    given = advice(ORANGINO, 2, 220)
    assert (given.fix, given.blocks) == ({"variant": "duo"}, False)
    assert Party("AB", game="orangino").kind == "deal"


def test_one_of_us_counts_colours_in_the_lobby():
    players = [Player("A", "Owls"), Player("B", "Owls"), Player("C")]
    given = game_of({}).advise(settle({}), players, 144)
    assert (sentence(given.text), given.blocks) == ("One of Us needs 3 players or teams.", True)
