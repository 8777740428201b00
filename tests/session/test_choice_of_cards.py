"""Who has a say in the deck and the pool, and what the lobby tells of both."""

import json
from dataclasses import replace

import pytest

from lanplay.decks.builtin import builtin_deck
from lanplay.errors import LanplayError
from lanplay.session.commands import UseDeck
from lanplay.session.table_cards.shelf import Shelf
from lanplay.ui.export import as_html
from lanplay.ui.json.face import JsonFace
from lanplay.ui.plain.narrator import Narrator
from lanplay.ui.wording.audit import story
from lanplay.ui.wording.lobby import deck_summary
from lanplay_protocol.genesis import as_pool
from lanplay_protocol.plan import Offer
from tests.session.table import NAMES
from tools.simulator.cast import TEXTS
from tools.simulator.schemes import claims, holds_edition

BUILT_IN = builtin_deck("one-of-us")
ONE_CARD = {"cards": 1, "target": 1}


def gather(table, size=3, **config):
    nodes = [table.launch(name, requested=ONE_CARD, **config) for name in NAMES[:size]]
    table.wait(1)
    return nodes


def play(table, nodes):
    for node in nodes:
        node.do("ready")
    table.until(lambda: all(node.view.play for node in nodes))
    return table.finish(*nodes)


def lobby_event(node):
    lines = []
    JsonFace(lines.append).show(node.view)
    events = map(json.loads, "\n".join(lines).splitlines())
    return next(event for event in events if event["event"] == "lobby")


def narration(node):
    lines = []
    Narrator(lines.append, prompts=True).show(node.view)
    return "\n".join(lines)


@pytest.mark.slow
def test_spectators_cannot_bring_in_a_made_up_edition(table):
    players = gather(table)
    for number in range(4):
        spectator = table.launch(f"TV {number}", watching=True)
        holds_edition(spectator.owner, replace(TEXTS, name="one-of-us"))
    table.wait(2)
    assert lobby_event(players[0])["built_in"] is True
    report = play(table, players)
    assert (report.dealer.deck, report.caveats) == (BUILT_IN, ())


def test_an_opponents_made_up_edition_is_called_theirs_and_is_a_caveat(table):
    ada, mal = nodes = [
        table.launch(n, requested={"variant": "duo", "game": "orangino", "cards": 1})
        for n in ("Ada", "Mal")
    ]
    shipped = builtin_deck("orangino")
    # A tie goes to the higher hash, which a cheat can try for.
    for size in range(5, 100):
        made_up = holds_edition(mal.owner, replace(shipped, cards=shipped.cards[:size]))
        if made_up > Shelf().builtin["orangino"]:
            break
        mal.owner.cards.deck(made_up)
    table.wait(2)
    event = lobby_event(ada)
    assert (event["deck"], event["built_in"]) == ("orangino (Mal's)", False)
    assert deck_summary(ada.view.lobby) == f"Mal's ({size})"
    assert "The deck is Mal's, not the built-in one." in narration(ada)
    assert [(c.kind, c.card) for c in play(table, nodes).caveats] == [("deck", None)]


def test_an_own_deck_is_no_caveat_and_keeps_its_owner_in_a_rematch(table):
    nodes = gather(table)
    nodes[1].post(UseDeck(TEXTS))
    table.wait(1)
    for _ in range(2):
        assert [node.view.lobby.deck_owner for node in nodes] == ["Bo"] * 3
        assert play(table, nodes).caveats == ()
        table.wait(2)
    assert nodes[0].view.lobby.left_out == 2


def test_a_spectators_choice_of_cards_is_refused_or_ignored(table):
    players = gather(table)
    spectator = table.launch("TV", watching=True, deck=TEXTS)
    table.wait(1)
    for wish in ({"deck": ""}, {"colours": "red"}, {"only": "Kind"}, {"game": "orangino"}):
        with pytest.raises(LanplayError, match="no say"):
            spectator.do("set", wish)
    claims(spectator.owner, changes=(("deck", 7, spectator.key.hex()),), offer=Offer(deck=9))
    table.wait(1)
    assert play(table, players).dealer.deck == BUILT_IN


def test_a_spectator_cannot_choose_the_deck_by_playing_for_a_moment(table):
    *players, owner = gather(table, 4)
    owner.post(UseDeck(TEXTS))
    table.wait(0.02)
    owner.do("watch")
    table.wait(1)
    assert owner.view.lobby.deck == play(table, players).dealer.deck == BUILT_IN


def test_a_deck_goes_with_its_owner(table):
    *players, owner = gather(table, 4)
    owner.post(UseDeck(TEXTS))
    table.wait(1)
    owner.stop()
    table.wait(1)
    assert [(p.view.lobby.deck, p.view.lobby.deck_owner) for p in players] == [(BUILT_IN, None)] * 3
    assert "Di has gone, and their deck with them." in narration(players[0])


def test_a_deck_waits_while_the_table_looks_at_the_other_game(table):
    ada, bo, cy = gather(table)
    ada.post(UseDeck(TEXTS))
    for game, owner in (("orangino", None), ("one-of-us", "Ada")):
        table.wait(1)
        bo.do("set", {"game": game})
        table.wait(1)
        assert cy.view.lobby.deck_owner == owner


def test_a_pool_that_half_of_the_table_narrows_is_told_everywhere(table):
    ada, _, *cheats = nodes = gather(table, 4)
    ada.do("ready")
    left_out = len(BUILT_IN.cards) - 6
    for cheat in cheats:
        claims(cheat.owner, seen=as_pool(range(left_out)))
    table.wait(1)
    assert not any(person.done for person in ada.view.lobby.people)
    assert (lobby_event(ada)["pool"], lobby_event(ada)["left_out"]) == (6, left_out)
    assert f"Leaving out {left_out} cards" in narration(ada)
    report = play(table, nodes)
    assert (report.summary()["left_out"], report.caveats) == (left_out, ())
    for text in ("\n".join(story(report)), as_html(report)):
        assert f"Left out as already seen: {left_out} cards." in text


def test_a_spectator_who_takes_a_seat_clears_the_ready_marks(table):
    players, mal = gather(table), table.launch("Mal", watching=True)
    table.wait(1)
    players[0].do("ready")
    mal.do("watch", False)
    table.wait(1)
    assert not any(person.done for person in players[0].view.lobby.people)
