"""A player's own cards go only where their owner consented, and only those that can come up."""

from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from lanplay.cli.arguments import parse
from lanplay.cli.flags import read_flags
from lanplay.decks.builtin import builtin_deck
from lanplay.decks.cards import Card, Deck, Photo
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import sentence
from lanplay.record.audit import audit
from lanplay.record.private_cards import card_in
from lanplay.session.commands import AddCards, UseDeck
from lanplay.session.lobby.proposal import propose
from lanplay_protocol.frames import Frame
from lanplay_protocol.private import read_parcel
from lanplay_protocol.roster import Seat
from protocol.verify import verify
from tests.session.table import NAMES, Table, messages_in, results
from tests.session.test_choice_of_cards import lobby_event
from tests.ui.stage import shoot
from tools.simulator.schemes import claims, holds_edition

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
    traits = secret_traits(4)
    ada, bo = nodes = [table.launch(name) for name in NAMES[:2]]
    heard = table.record(bo)
    ada.post(UseDeck(Deck("ours", traits)))
    ada.do("set", {"variant": "duo", "cards": 1, "ban": ["Secret 0", "Secret 1", "Secret 9"]})
    table.wait(1)
    with pytest.raises(LanplayError, match="no card called “Secret 9”"):
        ada.do("ready")
    ada.do("set", ada.view.lobby.advice.fix)
    table.wait(1)
    assert (bo.view.lobby.cards, leaks(heard)) == (2, False)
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


def secret_traits(count):
    return tuple(Card(f"own-{n}", "trait", f"Secret {n}", "It is.", "red") for n in range(count))


def offered_by(owner, listener):
    """Gathers each offer of the owner's that the listener holds from now on."""
    offers = set()
    listener.after_step.append(lambda: offers.add(listener.owner.mesh.presence(owner.key).offer))
    return offers


def outvote_with(table, edition):
    """Two laptops that take it for the built-in deck."""
    nodes = [table.launch(name) for name in ("Mal", "Max")]
    for node in nodes:
        digest = holds_edition(node.owner, edition)
        node.owner.cards._shelf._decks[digest] = edition
    table.wait(2)
    return nodes


def test_a_made_up_edition_cannot_confirm_a_guess_at_an_added_card(table):
    ada = table.launch("Ada", added=secrets("Ada", 3))
    built_in = builtin_deck("one-of-us")
    mal, _ = outvote_with(table, Deck(built_in.name, (*built_in.cards, *secrets("Ada", 2))))
    assert ada.view.lobby.deck_owner == "Mal"
    assert mal.view.lobby.added == {"Ada": 3}


def test_an_edition_that_no_journal_or_transcript_could_hold_is_refused(table):
    ada = table.launch("Ada")
    pixels = [Random(n).randbytes(3 * 80 * 80) for n in range(220)]
    photos = (Card(f"p-{n}", "picture", "", photo=Photo(80, 80, p)) for n, p in enumerate(pixels))
    outvote_with(table, Deck("one-of-us", tuple(photos)))
    with pytest.raises(LanplayError, match="larger than 4 MiB"):
        ada.do("ready")


@pytest.mark.parametrize("setting", ["ban", "only"])
def test_naming_a_trait_cannot_confirm_that_it_is_in_an_own_deck(table, setting):
    ada, mal = table.launch("Ada"), table.launch("Mal")
    table.wait(1)
    offers = offered_by(ada, mal)
    mal.do("set", {"variant": "duo", "cards": 1, setting: ["Secret 1"]})
    ada.post(UseDeck(Deck("ours", secret_traits(4))))
    table.wait(1)
    assert {offer.deck for offer in offers} - {None} == {4}
    assert not any(node.view.lobby.settings.get(setting) for node in (ada, mal))
    with pytest.raises(LanplayError, match="Only Ada can"):
        mal.do("set", {setting: ["Secret 2"]})


def test_an_own_deck_for_the_other_game_does_not_swallow_a_ban(table):
    ada, bo, _ = gather(table)
    bring(table, ada, "deck")
    ada.do("set", {"game": "orangino", "ban": ["Vain"]})
    table.wait(1)
    assert bo.view.lobby.settings["ban"] == "Vain"


def test_a_bot_with_cards_is_not_made_ready_by_a_stranger(table):
    table.launch_bot("Pixel", added=secrets("Pixel", 3), requested=SHORT)
    mal = table.launch("Mal", guests=("Max",))
    heard = table.record(mal)
    table.wait(1)
    mal.do("ready")
    table.wait(1)
    assert lobby_event(mal)["ready"] == ["Mal", "Max"] and not leaks(heard)


@pytest.mark.parametrize("flag", ["--deck", "--add-deck"])
def test_so_it_is_launched_only_with_a_number_of_players(flag, tmp_path):
    (path := tmp_path / "ours.txt").write_text("One secret\nAnother secret")
    with pytest.raises(LanplayError, match="--players"):
        read_flags(parse(["bot", flag, str(path)]))
    assert read_flags(parse(["bot", flag, str(path), "--players", "3"])).config.players == 3


def test_a_parcel_of_one_plan_is_not_passed_on_under_the_next(table):
    """Mal names Ada's parcel as her own, and is there at the very moment at which Ada goes."""
    ada = table.launch("Ada", added=secrets("Ada", 2), players=3, requested=SHORT)
    bo = table.launch("Bo", guests=("Gus",), players=3, requested=SHORT)
    claims(ada.owner, holds_genesis=None)
    table.wait(1)
    lobby, digest = bo.owner.lobby, ada.owner.lobby.exchange.own_hash
    assert SECRET in lobby.blob_for(ada.key, digest)

    members = dict(lobby.members)
    hers, mal = members.pop(ada.key), bytes(32)
    members[mal] = replace(hers, seat=Seat(mal, "Mal"))
    proposal = propose(lobby.requested, members, bo.owner.cards)
    members = {key: replace(each, consents=proposal.plan.id) for key, each in members.items()}
    lobby.exchange.review(proposal, members, proposal.plan)
    assert lobby.exchange.blob_for(mal, digest) is None


def test_an_own_deck_that_has_all_been_seen_still_plays_beside_added_cards(table):
    ada, bo, _ = nodes = gather(table)
    bring(table, ada, "deck", 2)
    start(table, nodes)
    table.finish(*nodes)
    table.wait(2)
    bring(table, bo, "added")
    start(table, nodes)
    assert bo.owner.active.dealer.deck_owner == "Ada"


@pytest.mark.parametrize("seed", range(3))
def test_cards_reach_everyone_along_a_chain_of_relays(seed):
    table = Table(seed)
    config = {"players": 4, "requested": {"cards": 4, "target": 1}, "table": "hall"}
    nodes = [table.launch(name, added=secrets(name, 1), **config) for name in NAMES[:4]]
    for (place, one), (later_place, other) in combinations(enumerate(nodes), 2):
        if later_place - place > 1:
            table.world.cut([one], [other])
    table.until(lambda: all(node.owner.active for node in nodes), within_s=2)
    assert len(in_the_game(nodes[0])) == 4


def test_a_removed_player_who_never_hears_the_ending_keeps_no_undrawn_card(table):
    *others, di = nodes = [table.launch(name, requested=SHORT) for name in NAMES[:4]]
    table.wait(1)
    bring(table, others[0], "deck")
    start(table, nodes)
    for node in others:
        node.do("remove", "Di")
    table.wait(2)
    assert di.owner.active and SECRET not in on_the_disk(di)


def test_a_spectator_whose_name_shows_nothing_is_still_listed(table):
    ada, *_ = nodes = gather(table)
    mal = table.launch("\u200b", watching=True)
    table.wait(1)
    assert lobby_event(ada)["watchers"] == ["Someone"]
    start(table, nodes)
    table.until(lambda: mal.view.play)
    assert ada.view.play.watchers == ("Someone",)


def test_a_busy_lobby_shows_its_spectators_on_a_small_screen(table):
    ada, *_ = gather(table, family="on", kinds="texts")
    watchers = ("Television", "Grandmother", "Neighbour", "Mallory")
    for name in watchers:
        table.launch(name, watching=True)
    table.wait(1)
    added = {f"Somebody with a long name {n}": 20 for n in range(9)}
    view = replace(ada.view, lobby=replace(ada.view.lobby, added=added, has_photos=True))
    screen = shoot(view).text
    assert all(name in screen for name in watchers)


def test_those_who_gave_up_on_a_start_that_held_fetch_its_cards_again_and_come_back(table):
    nodes = [table.launch(name, requested=SHORT) for name in NAMES[:4]]
    table.wait(1)
    bring(table, nodes[0], "deck")
    unlucky = {node.key for node in nodes[2:]}

    def lose_the_start(key, frame):
        return None if key in unlucky and messages_in(frame) else frame

    for node in nodes:
        node.tamper = lose_the_start
        node.do("ready")
    table.until(lambda: nodes[0].view.play)
    table.until(lambda: not any(node.owner.active for node in nodes[2:]))
    for node in nodes:
        node.tamper = None
    table.until(lambda: all(node.view.play and node.view.play.card for node in nodes))


def test_bots_that_are_left_alone_with_someones_cards_let_only_that_player_in(table):
    ada = table.launch("Ada", players=3, added=secrets("Ada", 2), requested=SHORT)
    for number in range(2):
        table.launch_bot(f"Bot {number}", players=3)
    table.until(lambda: ada.view.play and ada.view.play.card)
    ada.do("end")
    mal = table.launch("Mal", table="elsewhere")
    heard = table.record(mal)
    table.wait(3)
    for node in (mal, ada):
        node.do("join", next(other.id for other in node.view.tables if other.playing))
    table.until(lambda: ada.view.play and ada.view.play.role == "playing")
    assert mal.view.play is None and not leaks(heard)
