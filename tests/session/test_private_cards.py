"""A player's own cards go only where their owner consented, and only those that can come up."""

import pytest

from lanplay.decks.cards import Card, Deck
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import sentence
from lanplay.record.audit import audit
from lanplay.record.private_cards import card_in
from lanplay.session.commands import AddCards, UseDeck
from lanplay_protocol.frames import Frame
from lanplay_protocol.private import read_parcel
from protocol.verify import verify
from tests.session.table import NAMES, Table, results
from tests.session.test_choice_of_cards import lobby_event
from tools.simulator.schemes import claims

SECRET = b"Secret"
SHORT = {"cards": 2, "target": 1}


def secrets(author, count):
    return tuple(Card(f"own-{n}", "text", f"Secret {n} of {author}.") for n in range(count))


def gather(table, **requested):
    nodes = [table.launch(name, requested=SHORT | requested) for name in NAMES[:3]]
    table.wait(1)
    return nodes


def bring(table, node, way, count=30):
    cards = secrets(node.name, count)
    node.post(AddCards(cards) if way == "added" else UseDeck(Deck("Secret album", cards)))
    table.wait(1)


def start(table, nodes):
    for node in nodes:
        node.do("ready")
    table.until(lambda: all(node.view.play and not node.view.ending for node in nodes))
    table.wait()


def asks_for(table, asker, holder, digest):
    table.world.carry(asker, asker.key, holder.key, Frame.WANT.of(digest, 0, 2**17))
    table.wait(1)


def leaks(frames):
    return any(SECRET in frame for frame in frames)


def in_the_game(node):
    return [card_in(card) for card in read_parcel(node.owner.active.journal.parcel)]


def on_the_disk(node):
    disks = node.folder.disks.values()
    journals = (record for disk in disks for records in disk.games.values() for record in records)
    parcels = (parcel for disk in disks for parcel in disk.parcels.values())
    return b"".join((*journals, *parcels, *node.transcripts.values()))


either_way = pytest.mark.parametrize("way", ["added", "deck"])


@either_way
def test_nothing_travels_until_all_are_ready_whoever_names_its_hash(table, way):
    ada, bo, cy = nodes = gather(table)
    heard = [table.record(node) for node in (bo, cy)]
    bring(table, ada, way)
    for node in (ada, bo):
        node.do("ready")
    for asker in (bo, cy):
        asks_for(table, asker, ada, ada.owner.lobby.exchange.own_hash)
    assert not any(map(leaks, heard))
    assert "Secret" not in repr(lobby_event(bo))
    cy.do("ready")
    table.until(lambda: all(node.view.play for node in nodes), within_s=0.2)
    assert all(map(leaks, heard))


@either_way
def test_someone_who_arrives_after_the_owner_said_ready_gets_nothing_by_it(table, way):
    ada, bo, cy = gather(table)
    bring(table, ada, way)
    ada.do("ready")
    digest = ada.owner.lobby.exchange.own_hash
    mal = table.launch("Mal")
    heard = table.record(mal)
    table.wait(1)
    for node in (bo, cy, mal):
        node.do("ready")
    asks_for(table, mal, ada, digest)
    assert not leaks(heard) and ada.view.play is None


@either_way
def test_someone_whom_the_table_starts_without_gets_nothing(table, way):
    *friends, mal = [table.launch(name, requested=SHORT) for name in (*NAMES[:3], "Mal")]
    heard = table.record(mal)
    table.wait(1)
    bring(table, friends[0], way)
    for do in ("ready", "start"):
        for node in friends:
            node.do(do)
        table.wait(1)
    for node in friends:
        asks_for(table, mal, node, node.owner.active.header.genesis.private.parcel)
    assert not leaks(heard)


@either_way
def test_an_earlier_games_cards_are_not_served_in_the_next_lobby(table, way):
    ada, *_ = nodes = gather(table)
    bring(table, ada, way)
    start(table, nodes)
    digest = ada.owner.active.header.genesis.private.parcel
    table.finish(*nodes)
    table.wait(3)
    mal = table.launch("Mal", table=ada.view.lobby.table)
    heard = table.record(mal)
    claims(mal.owner, parcel=digest, holds=(digest,))
    table.wait(1)
    for node in nodes:
        asks_for(table, mal, node, digest)
    assert "Mal" in lobby_event(ada)["players"] and not leaks(heard)


def test_the_others_see_only_how_many_cards_an_own_deck_has(table):
    ada, bo, _ = gather(table)
    bring(table, ada, "deck", 200)
    event = lobby_event(bo)
    assert (event["deck"], event["deck_owner"], event["pool"]) == ("Ada's", "Ada", 200)
    assert lobby_event(ada)["deck"] == "Secret album"


def test_traits_that_are_ticked_in_an_own_deck_are_named_to_nobody(table):
    traits = tuple(Card(f"own-{n}", "trait", f"Secret {n}", "It is.", "red") for n in range(4))
    ada, bo = nodes = [table.launch(name) for name in NAMES[:2]]
    heard = table.record(bo)
    ada.post(UseDeck(Deck("ours", traits)))
    ada.do("set", {"variant": "duo", "cards": 1, "ban": ["Secret 0", "Secret 1", "Secret 9"]})
    table.wait(1)
    with pytest.raises(LanplayError, match="no card called “Secret 9”"):
        ada.do("ready")
    ada.do("set", ada.view.lobby.advice.fix)
    table.wait(1)
    assert (bo.view.lobby.pool, leaks(heard)) == (2, False)
    assert ada.view.lobby.settings["ban"] == "Secret 0\nSecret 1"
    start(table, nodes)
    assert set(in_the_game(bo)) == set(traits[2:])
    assert SECRET not in bo.owner.active.header.genesis.packed


def test_each_sends_as_many_as_the_game_could_draw_from_them_and_the_rest_wait(table):
    ada, bo, cy = nodes = gather(table, cards=7)
    for node, count in ((ada, 200), (bo, 200), (cy, 1)):
        bring(table, node, "added", count)
    assert cy.view.lobby.added == {"Ada": 200, "Bo": 200, "Cy": 1}
    start(table, nodes)
    assert cy.owner.active.dealer.added == {"Ada": 3, "Bo": 3, "Cy": 1}
    assert len({card.id for card in in_the_game(cy)}) == 7
    table.finish(*nodes)
    table.wait(2)
    assert cy.view.lobby.added == {"Ada": 197, "Bo": 197}


def test_those_that_travel_are_chosen_at_random():
    sent = set()
    for seed in range(3):
        table = Table(seed)
        ada = table.launch("Ada", added=secrets("Ada", 200), guests=("Bo", "Cy"), requested=SHORT)
        start(table, [ada])
        sent |= {card.text for card in in_the_game(ada)}
    assert len(sent) > 4


def test_cards_that_came_up_on_another_evening_go_last(room):
    config = {"added": secrets("Ada", 6), "guests": ("Bo", "Cy"), "requested": SHORT}
    ada, came_up = room.launch("Ada", **config), set()
    for _ in range(3):
        ada.do("ready")
        room.finish()
        came_up |= {result.card.text for result in results(ada)}
        room.wait(2)
        ada.close()
        ada.launch(**config)
    assert len(came_up) == 6


@either_way
def test_only_the_drawn_cards_outlast_the_game(table, way):
    ada, bo, cy = nodes = gather(table, cards=1)
    bring(table, ada, way)
    bring(table, cy, "added")
    start(table, nodes)
    assert on_the_disk(bo).count(SECRET) > 1
    table.finish(*nodes)
    table.wait(2)
    (result,) = results(bo)
    assert on_the_disk(bo).count(SECRET) == on_the_disk(bo).count(result.card.text.encode()) == 1
    (transcript,) = bo.transcripts.values()
    assert verify(transcript)["cards"] == [result.card.id]


@either_way
def test_the_game_needs_no_owner_once_it_has_started_even_after_everyone_restarts(table, way):
    ada, *others = nodes = [table.launch(name, requested=SHORT) for name in NAMES[:4]]
    table.wait(1)
    bring(table, ada, way)
    start(table, nodes)
    for node in nodes:
        node.stop()
    for node in others:
        node.start()
    table.wait(1)
    for node in others:
        node.do("skip", "Ada")
    assert table.finish(*others).verdict == "fair"
    assert all("Secret" in result.card.text for result in results(others[0]))


def test_a_player_who_leaves_forgets_the_cards_and_fetches_them_again_to_come_back(table):
    *others, di = nodes = [table.launch(name, requested=SHORT) for name in NAMES[:4]]
    table.wait(1)
    bring(table, others[0], "deck")
    start(table, nodes)
    di.do("end")
    table.wait(3)
    assert on_the_disk(di).count(SECRET) == 1
    di.do("join")
    table.until(lambda: all(node.view.play.admit for node in others))
    for node in others:
        node.do("answer", True, node.view.play.admit.id)
    table.until(lambda: di.view.play and di.view.play.role == "playing")
    assert table.finish(*nodes).verdict == "fair"


def test_a_seat_whose_parcel_was_damaged_gets_it_from_the_table_and_keeps_its_key(table):
    ada, bo, _ = nodes = gather(table)
    bring(table, ada, "deck")
    start(table, nodes)
    key = bo.key
    bo.stop()
    bo.disk.parcels = dict.fromkeys(bo.disk.parcels, b"damaged")
    bo.start()
    table.until(lambda: bo.view.play)
    assert (table.finish(*nodes).verdict, bo.key) == ("fair", key)


def test_a_laptop_with_guests_is_sent_each_card_once(table):
    ada = table.launch("Ada", requested=SHORT)
    bo = table.launch("Bo", guests=("Gus", "Hal"))
    table.wait(1)
    heard = table.record(bo)
    bring(table, ada, "added")
    start(table, [ada, bo])
    assert b"".join(heard).count(SECRET) == 2


def test_while_the_cards_travel_each_lobby_says_so(table):
    ada, bo, cy = nodes = gather(table)
    bring(table, ada, "added")
    ada.tamper = lambda key, frame: None if key == bo.key and SECRET in frame else frame
    for node in nodes:
        node.do("ready")
    table.wait(1.5)
    assert sentence(bo.view.lobby.advice.text) == "All are ready. Fetching Ada's cards."
    assert sentence(cy.view.lobby.advice.text) == "All are ready. The cards are on their way to Bo."
    ada.tamper = None
    table.until(lambda: all(node.view.play for node in nodes))


def test_the_same_card_has_another_hash_in_each_game(table):
    ada, *_ = nodes = gather(table, cards=1)
    bring(table, ada, "deck", 1)
    for _ in range(2):
        start(table, nodes)
        table.finish(*nodes)
        table.wait(2)
    first, second = (audit(data).line[0].genesis for data in ada.transcripts.values())
    assert first.private.hashes != second.private.hashes
