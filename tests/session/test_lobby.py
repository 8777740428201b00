import pytest

from lanplay.decks.cards import Card, Deck
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import sentence
from lanplay.session.lobby.settings import SharedSettings
from lanplay_protocol.codec import MAX_NUMBER
from lanplay_protocol.crypto import Identity
from lanplay_protocol.frames import Frame
from lanplay_protocol.mesh import BUDGET_BYTES, MAX_PRESENCES
from lanplay_protocol.notes import Board
from lanplay_protocol.presence import Presence
from lanplay_protocol.roster import Seat
from tests.session.table import NAMES, names, results


def ready(node):
    return [person.name for person in node.view.lobby.people if person.done]


@pytest.mark.slow
def test_laptops_that_start_together_sit_at_one_table_with_the_same_check_words(table):
    nodes = table.gather(7)
    assert [names(node) for node in nodes] == [list(NAMES[:7])] * 7
    assert len({node.view.lobby.words for node in nodes}) == 1
    before = nodes[0].view.lobby.words
    table.launch("Stranger")
    table.wait(1)
    assert nodes[0].view.lobby.words != before


def test_the_game_starts_when_the_last_player_is_ready(table):
    a, b, c = table.gather()
    a.do("ready")
    b.do("ready")
    table.wait(1)
    assert ready(c) == ["Ada", "Bo"]
    c.do("ready")
    table.wait()
    assert a.view.play.card == c.view.play.card is not None


@pytest.mark.parametrize("change", ["setting", "newcomer"])
def test_a_change_clears_every_ready_mark(table, change):
    a, b, c = table.gather()
    a.do("ready")
    b.do("ready")
    c.do("set", {"cards": 5}) if change == "setting" else table.launch("Di")
    table.wait(1)
    assert ready(a) == ready(c) == []
    assert a.view.lobby.settings["cards"] == (5 if change == "setting" else 15)


def test_a_flag_counts_as_one_change_on_joining_and_a_default_as_none(table):
    a, b = table.gather(2)
    for cards in (5, 6, 7):
        a.do("set", {"cards": cards})
    table.launch("Cy")
    table.wait(1)
    assert b.view.lobby.settings["cards"] == 7
    table.launch("Di", requested={"cards": 9})
    table.wait(1)
    assert b.view.lobby.settings["cards"] == 9
    b.do("set", {"cards": 4})
    table.wait(5)
    assert a.view.lobby.settings["cards"] == 4


def test_a_setting_outlives_whoever_set_it(table):
    a, b, _ = table.gather()
    a.do("set", {"game": "orangino"})
    table.wait()
    a.stop()
    table.wait()
    assert b.view.lobby.game.name == "orangino"


def test_a_strangers_huge_counter_jams_no_setting_once_they_are_removed():
    settings, own, stranger = SharedSettings(b"a", {}), b"a", b"z"
    jam = Presence(Seat(stranger, "Z"), changes=(("cards", MAX_NUMBER, 1),))
    us = {own: Presence(Seat(own, "A"))}
    settings.merge(us | {stranger: jam}, set())
    settings.change({"cards": 7})
    settings.merge(us, {stranger})
    assert settings.changes == (("cards", 1, 7),)


@pytest.mark.parametrize(
    "players, requested, text, fixed",
    [
        (2, {}, "needs 3", {"game": "orangino", "variant": "duo"}),
        (3, {"cards": 5, "target": 9}, "9 points", {"target": 5}),
        (3, {"cards": 300}, "276", {"cards": 276}),
        (3, {"game": "orangino", "only": "No such trait"}, "No such trait", {"only": ""}),
    ],
)
def test_settings_that_cannot_work_are_explained_with_a_fix(table, players, requested, text, fixed):
    a, b, *_ = table.gather(players, requested=requested)
    advice = b.view.lobby.advice
    assert text in sentence(advice.text)
    with pytest.raises(LanplayError, match=text):
        a.do("ready")
    b.do("set", advice.fix)
    table.wait()
    assert a.view.lobby.advice is None
    assert fixed.items() <= a.view.lobby.settings.items()


def test_equal_names_are_told_apart_whatever_their_case_or_form(table):
    nodes = [table.launch(name, players=3) for name in ("Zoé", "Zoe\u0301", "ZOÉ")]
    table.wait(1)
    assert len({tuple(names(node)) for node in nodes}) == 1
    assert sorted(name[-3:] for name in names(nodes[0]))[:2] == ["(2)", "(3)"]


def test_control_codes_in_a_peers_name_never_reach_a_view(table):
    a, _ = table.gather(2)
    table.launch("\x1b[2J\u202eEve\n", team="\x07", players=3)
    table.wait(1)
    assert all(
        person.name.isprintable() and person.team.isprintable() for person in a.view.lobby.people
    )
    assert len(names(a)) == 3


def test_named_tables_keep_apart_and_a_newcomer_chooses(table):
    upstairs, downstairs = table.launch("Ada", table="up"), table.launch("Bo", table="down")
    table.wait(1)
    newcomer = table.launch("Cy")
    table.wait(5)
    assert [names(node) for node in (upstairs, downstairs, newcomer)] == [["Ada"], ["Bo"], ["Cy"]]
    assert {other.name for other in newcomer.view.lobby.tables} == {"up", "down"}
    newcomer.do("join", "down")
    table.wait()
    assert names(downstairs) == ["Bo", "Cy"]


def test_a_newcomer_joins_the_only_table_or_starts_another(table):
    a, _ = table.gather(2, table="kitchen")
    newcomer = table.launch("Cy")
    table.wait(1.2)
    assert names(a) == ["Ada", "Bo", "Cy"]
    newcomer.do("table")
    table.wait(5)
    assert (names(a), names(newcomer)) == (["Ada", "Bo"], ["Cy"])
    assert newcomer.view.lobby.table not in ("", "kitchen")


def test_a_stranger_cannot_block_the_start_and_learns_nothing_of_the_game(table):
    *friends, stranger = table.gather(4)
    heard = table.record(stranger)
    for friend in friends:
        friend.do("ready")
        friend.do("remove", "Di")
    table.wait(1)
    assert "without you" in stranger.view.notices[-1].text
    genesis = friends[0].owner.active.header.genesis
    with stranger.step():
        have = Frame.HAVE.of(genesis.id, genesis.id, bytes(40), 0, [], b"")
        for frame in (have, Frame.WANT.of(genesis.id, 0, 2**14)):
            table.world.carry(stranger, stranger.key, friends[0].key, frame)
    assert table.finish(*friends).verdict == "fair"
    assert {frame[1] for frame in heard} <= {Frame.PRESENCE, Frame.CENSUS}


def test_alone_for_ten_seconds_the_lobby_says_so(table):
    alone = table.launch("Ada")
    table.wait(9.5)
    assert not alone.view.lobby.lonely
    table.wait(1)
    assert alone.view.lobby.lonely


def test_one_players_deck_reaches_the_others_even_by_relay(table):
    cards = tuple(Card(f"own-{n}", "text", f"{n} " + "long " * 40) for n in range(2000))
    a = table.launch("Ada", deck=Deck("ours", cards), players=3, requested={"cards": 2})
    b, c = table.launch("Bo", players=3), table.launch("Cy", players=3)
    table.world.cut([a], [c])
    table.until(lambda: c.view.play)
    report = table.finish(a, b, c)
    assert (report.verdict, report.dealer.deck_owner) == ("fair", "Ada")
    assert {result.card for result in results(c)} < set(cards)


def test_a_peers_bad_deck_is_refused_with_a_way_out(table):
    deck = Deck("bad", (Card("own-1", "text", "\x1b[2J"),))
    eve = table.launch("Eve", deck=deck, requested={"cards": 1})
    a, b = table.gather(2)
    for node in (a, b, eve):
        node.do("ready")
    table.wait(1)
    assert "Eve's deck can't be used" in sentence(a.view.lobby.advice.text)
    a.do("set", a.view.lobby.advice.fix)
    table.wait()
    assert b.view.lobby.advice is None


@pytest.mark.slow
def test_a_rematch_keeps_the_table_and_avoids_the_cards_it_has_seen(table):
    nodes = table.start(cards=40, target=1)
    first = table.finish(*nodes)
    seen = {result.card for result in results(nodes[0])}
    table.wait(1)
    assert (nodes[0].view.lobby.left_out, nodes[0].view.lobby.settings["cards"]) == (40, 40)
    for node in nodes:
        node.do("ready")
    table.wait(1)
    second = table.finish(*nodes)
    assert not seen & {result.card for result in results(nodes[0])}
    assert second.line[0].play.pool == first.line[-1].play.pool


def test_a_start_that_falls_through_goes_back_to_the_lobby(table):
    a, b, c = table.gather()
    a.do("ready")
    b.do("ready")
    table.wait()
    c.do("ready")
    b.do("ready", False)
    table.wait(1)
    assert all(node.view.lobby for node in (a, b, c))
    b.do("ready")
    table.wait(1)
    assert table.finish(a, b, c).verdict == "fair"


def test_a_strangers_flood_of_valid_notes_is_not_multiplied_and_play_goes_on(table):
    a, b, c = table.start(cards=1, target=1)
    stranger = table.launch("Eve", table="elsewhere")
    table.world.cut([stranger], [b, c])
    table.wait(5)
    passed_on = table.record(b)
    for n in range(MAX_PRESENCES * 4):
        fake = Identity(n.to_bytes(32))
        bulky = Presence(Seat(fake.key, "Eve"), changes=(("only", 1, "x" * 8000),))
        note = Board(fake, "presence", b"", Presence.read).post(bulky)
        table.world.carry(stranger, stranger.key, a.key, Frame.PRESENCE.of(note.raw))
    table.wait(0.1)
    assert 0 < sum(map(len, passed_on)) < 3 * BUDGET_BYTES
    assert len(a.owner.mesh._board.notes) <= MAX_PRESENCES
    assert table.finish(a, b, c).verdict == "fair"


def test_a_strangers_made_up_game_keeps_nobody_from_their_own(table):
    a = table.launch("Ada")
    b, c, stranger = (table.launch(name, table="ours") for name in ("Bo", "Cy", "Eve"))
    victims = frozenset([a.key, b.key, c.key, stranger.key])
    lie = Presence(
        Seat(stranger.key, "Eve"),
        game=bytes(32),
        started=True,
        ever_seated=victims,
        audience=victims,
    )
    announce = stranger.owner.mesh.announce
    stranger.owner.mesh.announce = lambda honest: announce(lie)
    table.wait(2)
    a.do("join", bytes(6).hex())
    table.wait(2)
    assert not any(node.owner.needs_new_key for node in (a, b, c))
    a.do("table", "ours")
    table.wait(1)
    for node in (a, b, c):
        node.do("ready")
    table.wait(1)
    assert table.finish(a, b, c).verdict == "fair"


def test_a_spectator_goes_from_the_full_lobby_straight_into_the_game(table):
    watcher, players = table.launch("TV", watching=True), table.gather()
    seen = set()

    def is_in():
        seen.add(watcher.view.lobby and tuple(names(watcher)))
        return watcher.view.play

    for player in players:
        player.do("ready")
    table.until(is_in)
    assert seen == {NAMES[:3], None}
