"""Cards that players add to the table's deck, and the table's choices of what to leave out."""

from collections import Counter

import pytest

from lanplay.decks.builtin import NOT_FOR_CHILDREN, builtin_deck
from lanplay.decks.cards import Card, Deck, Photo
from lanplay.decks.readers.typed import typed_card
from lanplay.decks.wire import MAX_CARDS
from lanplay.errors import LanplayError
from lanplay.games.base import results_in
from lanplay.session.commands import AddCards, ChangeSettings, UseDeck
from lanplay.ui.json.face import JsonFace
from lanplay.ui.plain.narrator import Narrator
from lanplay_protocol.genesis import cards_in
from tests.session.table import NAMES, Table
from tools.simulator.schemes import claims

BUILT_IN = builtin_deck("one-of-us")


def jokes(author, count):
    return tuple(Card(f"own-{n}", "text", f"Joke {n} of {author}") for n in range(count))


def gather(table, **requested):
    nodes = [table.launch(name, requested=requested) for name in NAMES[:3]]
    table.wait(1)
    return nodes


def play(table, nodes):
    """Gives the cards that came up, in order."""
    table.wait(1)
    for node in nodes:
        node.do("ready")
    table.until(lambda: all(node.view.play for node in nodes))
    report = table.finish(*nodes)
    assert (report.verdict, report.summary()["caveats"]) == ("fair", [])
    return [result.card for result in results_in(report.dealer.log)]


def notices(node):
    return [notice.text for notice in node.view.notices]


def pool_of(node):
    proposal = node.owner.lobby.proposal
    return [proposal.deck.cards[number] for number in cards_in(proposal.pool)]


def test_every_players_cards_come_up_among_the_others(table):
    ada, bo, cy = nodes = gather(table, cards=8, target=1)
    ada.post(AddCards(jokes("Ada", 3)))
    bo.post(AddCards((typed_card("Bo's only joke"),), is_typed=True))
    table.wait(1)
    assert [node.view.lobby.added for node in nodes] == [{"Ada": 3, "Bo": 1}] * 3
    assert cy.view.lobby.cards == len(BUILT_IN.cards) + 4
    own = {card.text for card in play(table, nodes) if card not in BUILT_IN.cards}
    assert own == {card.text for card in jokes("Ada", 3)} | {"Bo's only joke"}


@pytest.mark.slow
def test_an_added_card_has_no_fixed_place():
    places = set()
    for seed in range(8):
        nodes = gather(table := Table(seed), cards=4, target=1)
        nodes[0].post(AddCards(jokes("Ada", 1)))
        places.add([card.text for card in play(table, nodes)].index("Joke 0 of Ada"))
    assert len(places) >= 3


def test_a_short_game_gives_each_player_a_fair_share(table):
    nodes = gather(table, cards=7, target=1)
    for node, count in zip(nodes, (40, 5, 1), strict=True):
        node.post(AddCards(jokes(node.name, count)))
    authors = Counter(card.text.split()[-1] for card in play(table, nodes))
    assert authors == {"Ada": 3, "Bo": 3, "Cy": 1}


def test_a_player_takes_back_their_own_cards_alone_and_ready_marks_are_cleared(table):
    ada, bo, cy = gather(table)
    ada.post(AddCards(jokes("Ada", 2)))
    bo.post(AddCards(jokes("Bo", 2)))
    table.wait(1)
    cy.do("ready")
    ada.do("take-back")
    table.wait(1)
    assert cy.view.lobby.added == {"Bo": 2}
    assert not any(person.done for person in cy.view.lobby.people)


def test_a_card_that_is_there_already_is_not_added_twice(table):
    ada, bo, _ = nodes = gather(table)
    for node in (ada, bo):
        node.post(AddCards(jokes("both", 1)))
    with pytest.raises(LanplayError, match="already"):
        ada.post(AddCards((typed_card("JOKE 0  of both"),), is_typed=True))
    table.wait(1)
    for node in nodes:
        node.do("ready")
    table.until(lambda: bo.view.play)
    assert bo.owner.active.dealer.added == {"Ada": 1}


def test_no_face_shows_an_added_card_before_it_is_drawn(table):
    ada, *_ = nodes = gather(table)
    ada.post(AddCards((typed_card("Xylophone"),), is_typed=True))
    table.wait(1)
    for node in nodes:
        lines = []
        JsonFace(lines.append).show(node.view)
        Narrator(lines.append, prompts=True).show(node.view)
        assert "1 from Ada" in "\n".join(lines)
        assert "Xylophone" not in "\n".join(lines) + repr(node.view)


def test_a_rematch_keeps_only_the_added_cards_that_have_not_come_up(table):
    ada, *_ = nodes = gather(table, cards=2, target=1)
    ada.post(AddCards(jokes("Ada", 3)))
    first = {card.text for card in play(table, nodes)}
    table.wait(3)
    assert ada.view.lobby.added == {"Ada": 1}
    assert ada.view.lobby.deck_owner is None
    second = {card.text for card in play(table, nodes)}
    assert first | second >= {card.text for card in jokes("Ada", 3)}


def test_added_cards_reach_a_laptop_that_has_no_link_to_their_owner(table):
    ada, _, cy = nodes = gather(table, cards=1, target=1)
    table.world.cut([ada], [cy])
    ada.post(AddCards(jokes("Ada", 1)))
    table.until(lambda: cy.view.lobby.added == {"Ada": 1})
    assert [card.text for card in play(table, nodes)] == ["Joke 0 of Ada"]


def test_a_latecomer_gets_the_games_cards(table):
    ada, *_ = nodes = gather(table, cards=1, target=1)
    ada.post(AddCards(jokes("Ada", 1)))
    table.wait(1)
    for node in nodes:
        node.do("ready")
    table.until(lambda: all(node.view.play for node in nodes))
    di = table.launch("Di")
    table.until(lambda: all(node.view.play.admit for node in nodes))
    for node in nodes:
        node.do("answer", True, node.view.play.admit.id)
    table.until(lambda: di.view.play and di.view.play.card)
    assert di.view.play.card.text == "Joke 0 of Ada"


def test_everyone_is_told_who_replaced_the_deck_and_added_cards_stay(table):
    ada, bo, _ = nodes = gather(table)
    ada.post(AddCards(jokes("Ada", 2)))
    bo.post(UseDeck(Deck("bo", jokes("Bo", 20))))
    table.wait(1)
    for node in nodes:
        assert "Bo replaced the deck with their own. Added cards stay in." in notices(node)
        assert (node.view.lobby.cards, node.view.lobby.added) == (22, {"Ada": 2})


@pytest.mark.parametrize("command", [UseDeck(BUILT_IN), ChangeSettings({"deck": ""})])
def test_the_built_in_deck_is_never_announced_as_someones_own(table, command):
    _, bo, cy = nodes = gather(table)
    bo.post(UseDeck(Deck("bo", jokes("Bo", 20))))
    table.wait(1)
    cy.post(command)
    table.wait(1)
    for node in nodes:
        assert notices(node)[-1] == "Cy went back to the built-in deck."


@pytest.mark.parametrize("owner", range(3))
def test_a_spectator_is_not_told_that_the_deck_went_when_its_game_starts(table, owner):
    nodes = gather(table)
    television = table.launch("TV", watching=True)
    nodes[owner].post(UseDeck(Deck("ours", jokes("Bo", 20))))
    table.wait(2)
    before = notices(television)
    for node in nodes:
        node.do("ready")
    table.until(lambda: television.view.play)
    assert notices(television) == before


def test_too_many_cards_are_refused(table):
    with pytest.raises(LanplayError, match="at most 10,000 cards"):
        table.launch("Ada").post(AddCards(jokes("Ada", MAX_CARDS + 1)))


def test_a_parcel_with_a_bad_card_counts_as_empty(table):
    ada, *_ = nodes = gather(table, cards=1, target=1)
    ada.post(AddCards((Card("own-1", "text", "\x1b[2J"),)))
    (card,) = play(table, nodes)
    assert card in BUILT_IN.cards


def test_a_spectator_adds_nothing(table):
    ada, *_ = gather(table)
    watcher = table.launch("Wes", watching=True, added=jokes("Wes", 1))
    table.wait(1)
    with pytest.raises(LanplayError, match="spectator"):
        watcher.post(AddCards(jokes("Wes", 2)))
    assert ada.view.lobby.added == {}


def test_cards_of_the_other_game_wait_for_it(table):
    ada, bo, _ = gather(table)
    trait = typed_card("Punctual-ish", "Five minutes late, reliably.", "grey")
    with pytest.raises(LanplayError, match="Give just the text"):
        ada.post(AddCards((trait,), is_typed=True))
    ada.post(AddCards((trait,)))
    table.wait(1)
    assert bo.view.lobby.added == {}
    bo.do("set", {"game": "orangino"})
    table.wait(1)
    assert bo.view.lobby.added == {"Ada": 1}


def test_the_lobby_says_that_photos_will_be_kept(table):
    ada, bo, _ = gather(table)
    ada.post(AddCards((Card("own-1", "picture", "Us", photo=Photo(1, 1, b"abc")),)))
    table.wait(1)
    lines = []
    Narrator(lines.append, prompts=True).show(bo.view)
    assert "Every laptop will keep the photos that come up." in "\n".join(lines)


@pytest.mark.parametrize(("kinds", "kind"), [("pictures", "picture"), ("texts", "text")])
def test_a_table_plays_with_one_kind_of_card(table, kinds, kind):
    nodes = gather(table, cards=3, target=1, kinds=kinds)
    nodes[0].post(AddCards(jokes("Ada", 1)))
    table.wait(1)
    assert {card.kind for card in pool_of(nodes[1])} == {kind}
    assert {card.kind for card in play(table, nodes)} == {kind}


@pytest.mark.parametrize("game", ["one-of-us", "orangino"])
def test_the_family_setting_leaves_out_just_what_does_not_suit_children(table, game):
    ada, *_ = gather(table, game=game)
    before = {card.id for card in pool_of(ada)}
    ada.do("set", {"family": "on"})
    table.wait(1)
    assert {card.id for card in pool_of(ada)} == before - NOT_FOR_CHILDREN != before


def test_a_trait_is_banned_by_name_and_an_unknown_name_is_pointed_out(table):
    ada, bo, _ = gather(table, game="orangino")
    before = {card.text for card in pool_of(bo)}
    ada.do("set", {"ban": ["warm"]})
    table.wait(1)
    assert before - {card.text for card in pool_of(bo)} == {"Warm"}
    ada.do("set", {"ban": ["Wurm"]})
    table.wait(1)
    with pytest.raises(LanplayError, match="no card called “Wurm”"):
        bo.do("ready")


def test_a_built_in_trait_with_a_definition_of_ones_own_is_a_new_card(table):
    ada, bo, _ = gather(table, game="orangino")
    ada.post(AddCards((typed_card("Jealous", "Of the cat, mostly.", "red"),), is_typed=True))
    table.wait(1)
    assert bo.view.lobby.added == {"Ada": 1}


def test_the_table_can_start_without_someone_who_added_cards(table):
    *others, di = [table.launch(name) for name in NAMES[:4]]
    table.wait(1)
    di.post(AddCards(jokes("Di", 2)))
    for do in ("ready", "start"):
        table.wait(1)
        for node in others:
            node.do(do)
    table.until(lambda: all(node.view.play for node in others))


def test_cards_that_never_come_do_not_keep_a_latecomer_from_a_games_deck(table):
    deck = Deck("ours", jokes("Ada", 90))
    nodes = [table.launch(name, players=3, deck=deck) for name in NAMES[:3]]
    table.until(lambda: all(node.view.play for node in nodes))
    mal = table.launch("Mal")
    claims(mal.owner, holds=(bytes([255]) * 32,), knocks=None)
    di = table.launch("Di")
    table.until(lambda: all(node.view.play.admit for node in nodes))
    for node in nodes:
        node.do("answer", True, node.view.play.admit.id)
    table.until(lambda: di.view.play)
