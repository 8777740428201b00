import pytest

from lanplay.decks.builtin import builtin_deck
from lanplay.decks.cards import Deck
from lanplay.errors import LanplayError
from lanplay_protocol.messages import Kind
from lanplay_protocol.records import read_record
from lanplay_protocol.signer import Signed
from tests.session.table import NAMES, messages_in, picks, results


def secrets_of(node):
    records = [read_record(r) for game in node.disk.games.values() for r in game[1:]]
    return [r.opening[:32] for r in records if isinstance(r, Signed) and r.opening]


def test_in_reasons_no_peer_gets_the_focus_players_opening_before_they_show_it(table):
    nodes = table.start(3, game="orangino", variant="reasons")
    focus = next(node for node in nodes if node.name == node.view.play.standing.focus)
    panel = [node for node in nodes if node is not focus]
    heard = [table.record(node) for node in panel]
    table.answer(*nodes)
    # Not through a restart, a repair or a regroup either.
    for node in (focus, panel[0]):
        node.stop()
        node.start()
        table.wait(2)
    for voter in (focus, panel[0]):
        voter.do("skip", panel[1].name)
    table.wait(5)
    secret = secrets_of(focus)[-1]

    assert set(panel[0].view.play.early.picks) == {node.name for node in panel}
    assert not any(secret in frame for frames in heard for frame in frames)
    assert focus.view.play.question.kind == "show"
    table.answer(focus)
    assert all(any(secret in frame for frame in frames) for frames in heard)
    assert picks(results(panel[0])[0]) == dict.fromkeys(["Ada", "Bo", "Cy"], 1)


def test_only_the_teammate_can_read_a_pointing(table):
    a, b, c, d = table.start(4, teams=["Pair", "pair"])
    table.world.cut([a], [b])
    table.wait(5)
    a.do("point", "Di")
    table.wait()

    assert b.view.play.pointed.value == "Di"
    box = c.owner.active.match._stances.get(a.key).point
    assert a.owner.active.match.head.play.deal not in box
    for other in (c, d):
        assert other.view.play.pointed is None
        assert other.owner.identity.overhear(a.key, box) is None
    with pytest.raises(LanplayError, match="no teammate"):
        c.do("point", "Di")


def test_a_pick_against_the_teammates_pointing_gets_a_warning(table):
    a, b, _, _ = table.start(4, teams=["Pair", "Pair"])
    a.do("point", "Di")
    table.answer(b, value="Cy")
    assert b.view.play.against_pointing
    table.answer(b, value="Di")
    assert not b.view.play.against_pointing


def test_the_next_card_is_unknown_until_everyone_has_gone_on(table):
    a, b, c = table.start()
    table.answer(a, b, c)
    heard = table.record(c)
    table.answer(a, b)
    table.wait(10)
    assert {m.kind for frame in heard for m in messages_in(frame)} == {Kind.COMMIT}
    assert c.view.play.standing.card is None


def test_a_spectator_learns_nothing_early_and_holds_nothing_up(table):
    watcher = table.launch("TV", watching=True)
    a, b, c = table.start(cards=2, target=1)
    table.until(lambda: watcher.view.play and watcher.view.play.card)
    heard = table.record(watcher)
    table.answer(a, b)
    table.wait(5)
    assert (watcher.view.play.role, watcher.view.play.question) == ("watching", None)
    assert not any(secrets_of(node)[-1] in frame for node in (a, b) for frame in heard)
    table.answer(c)
    assert results(watcher) == results(a)
    watcher.stop()
    assert table.finish(a, b, c).verdict == "fair"


def test_someone_let_in_to_watch_cannot_take_a_seat(table):
    a, b, c = table.start()
    watcher = table.launch("TV", watching=True)
    table.until(lambda: a.view.play.admit and b.view.play.admit)
    for node in (a, b):
        node.do("answer", True, node.view.play.admit.id)
    table.until(lambda: watcher.view.play)
    watcher.owner.active.watching = False
    table.wait(5)
    assert ([p.name for p in c.view.play.people], c.view.play.watchers) == (
        ["Ada", "Bo", "Cy"],
        ("TV",),
    )


def test_a_pick_can_be_changed_until_the_lock_and_not_after(table):
    a, b, c = table.start()
    ask = a.view.play.question.id
    for value in ("Bo", "Cy", "Ada", "Cy", "Bo", "Cy"):
        table.answer(a, value=value)
    table.answer(b, c)
    assert picks(results(b)[0])["Ada"] == "Cy"
    with pytest.raises(LanplayError, match="moved on"):
        a.do("answer", "Bo", ask)


def test_a_swap_is_instant_and_the_card_neither_counts_nor_returns(table):
    deck = Deck("ours", builtin_deck("one-of-us").cards[:13])
    config = {"players": 3, "deck": deck, "requested": {"cards": 12, "target": 1}}
    a, b, c = nodes = [table.launch(name, **config) for name in NAMES[:3]]
    table.until(lambda: all(node.view.play and node.view.play.card for node in nodes))
    swapped = a.view.play.card
    table.answer(a)
    a.do("swap")
    table.wait()
    assert b.view.play.card not in (None, swapped)
    assert not a.view.play.question.answered
    with pytest.raises(LanplayError, match="no spare"):
        b.do("swap")
    table.finish(a, b, c)
    assert len({result.card for result in results(a)} - {swapped}) == 12
