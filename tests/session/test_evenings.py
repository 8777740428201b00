"""What a table takes from one game to the next, and from one evening to the next."""

from dataclasses import replace

import pytest

from lanplay.decks.builtin import builtin_deck
from lanplay.i18n.sentences import sentence
from lanplay.session.commands import ChangeSettings, UseDeck
from lanplay.session.seat.recollection import Recollection
from lanplay.storage.archive import Archive
from lanplay.storage.memory import Memory
from lanplay.ui.plain.lines import ending_lines
from tests.session.table import NAMES, Table, results
from tests.session.test_choice_of_cards import narration
from tools.emulator import open_terminal


def deck_of(size, name="one-of-us"):
    return replace(builtin_deck(name), name="ours", cards=builtin_deck(name).cards[:size])


def evening(folder, seed, names=NAMES[:3], **config):
    """New processes and new keys, each on the data folder of its name."""
    table, nodes = Table(seed), []
    for name in names:
        node = table.launch(name, **config)
        node.stop()
        node.folder.transcripts = Archive(folder / name)
        node.recollection = Recollection(Memory(folder / name), node.folder.transcripts)
        node.start()
        nodes.append(node)
    table.wait(3)
    return table, nodes


def play(table, nodes, agreeing=1000):
    """All agree on so many cards, and after that nobody does. Gives the cards."""
    for node in nodes:
        node.do("ready")
    table.until(lambda: all(node.view.play and not node.view.ending for node in nodes))
    for _ in range(200):
        for seat, node in enumerate(nodes):
            question = node.view.play and node.view.play.question
            if question and not question.answered:
                differs = question.kind == "pick" and len(results(node)) >= agreeing
                node.do("answer", question.options[seat * differs].value, question.id)
        table.wait()
        if all(node.view.ending and node.view.lobby for node in nodes):
            table.wait(1)
            return {result.card for result in results(nodes[0])}
    raise AssertionError("the game never ended")


@pytest.mark.slow
def test_cards_stay_out_across_evenings_until_the_deck_has_gone_round(tmp_path):
    left_out, dealt = [], []
    for seed in range(6):
        table, nodes = evening(tmp_path, seed, requested={"cards": 3}, deck=deck_of(14))
        left_out.append(nodes[0].view.lobby.left_out)
        dealt.append(play(table, nodes))
    assert left_out == [0, 3, 6, 0, 3, 6]
    assert len(set.union(*dealt[:3])) == len(set.union(*dealt[3:])) == 9


def test_an_evening_with_strangers_makes_nobody_forget(tmp_path):
    play(*evening(tmp_path, 1, requested={"cards": 3}))
    table, nodes = evening(tmp_path, 2, ("Ada", "Xi", "Yo"), requested={"cards": 1})
    assert nodes[0].view.lobby.left_out == 0
    play(table, nodes)
    assert evening(tmp_path, 3, ("Ada", "Bo", "Zed"))[1][0].view.lobby.left_out == 3


@pytest.mark.slow
async def test_a_table_remembers_its_best_run(tmp_path):
    told, run = [], {"variant": "we-are-one"}
    for seed, length in enumerate((2, 1, 2, 3)):
        table, nodes = evening(tmp_path, seed, requested=run)
        play(table, nodes, agreeing=length)
        told.append([line for line in ending_lines(nodes[1].view.ending) if "his table" in line])
    assert told == [
        [],
        ["This table's best run is 2."],
        ["That equals this table's best."],
        ["A new best for this table! The old one was 2."],
    ]
    _, (ada, *_) = evening(tmp_path, 5, requested=run)
    async with open_terminal() as terminal:
        await terminal.put(ada.view)
        assert "best run is 3." in terminal.text and "best run is 3." in narration(ada)
    assert evening(tmp_path, 6)[1][0].view.lobby.best is None
    assert evening(tmp_path, 7, NAMES[:4], requested=run)[1][0].view.lobby.best is None


def test_a_rematch_shows_the_evenings_total_even_after_a_relaunch(tmp_path):
    table, nodes = evening(tmp_path, 1, requested={"cards": 2})
    play(table, nodes)
    assert "Tonight:" not in ending_lines(nodes[0].view.ending)
    play(table, nodes)
    assert "  One of Us (2 games): 2 wins, and 4 points in all." in narration(nodes[0])
    table, nodes = evening(tmp_path, 2, requested={"cards": 1})
    play(table, nodes)
    assert "  One of Us (3 games): 3 wins, and 5 points in all." in narration(nodes[2])


def test_a_memory_that_cannot_be_saved_is_told_of_and_still_serves_the_evening(tmp_path):
    (tmp_path / "Ada" / "small-files.lock").mkdir(parents=True)
    table, nodes = evening(tmp_path, 1, requested={"cards": 2})
    play(table, nodes)
    assert "Can't save which cards" in narration(nodes[0]) and nodes[0].view.lobby.left_out == 2


def test_a_family_on_one_laptop_remembers_too(room):
    config = {"requested": {"cards": 3, "target": 1}, "guests": ("Bo", "Cy")}
    ada = room.launch("Ada", **config)
    for games in (1, 2):
        ada.do("ready")
        room.finish()
        assert len(ada.view.ending.evening) == games
        room.wait(2)
        ada.close()
        assert ada.launch(**config).view.lobby.left_out == 3 * games


def change(table, node, command):
    node.post(command)
    table.wait(2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("requested", "deck"),
    [
        ({}, "one-of-us"),
        ({"cards": 20, "target": 18}, "one-of-us"),
        ({"game": "orangino"}, "orangino"),
    ],
)
@pytest.mark.parametrize("after_a_game", [False, True])
def test_a_shortened_game_gets_its_length_back_with_the_deck(
    tmp_path, requested, deck, after_a_game
):
    table, nodes = evening(tmp_path, 1, requested=requested)
    ada, bo, cy = nodes

    def length(node):
        return [node.view.lobby.settings.get(name) for name in ("cards", "target", "turns")]

    before = length(ada)
    for size in (7, 4):
        change(table, ada, UseDeck(deck_of(size, deck)))
        change(table, bo, ChangeSettings(bo.view.lobby.advice.fix))
    assert length(cy) != before and cy.view.lobby.advice is None
    if after_a_game:
        play(table, nodes)
    change(table, cy, ChangeSettings({"deck": ""}))
    assert [length(node) for node in nodes] == [before] * 3


def test_a_length_that_the_table_chose_stays(tmp_path):
    table, (ada, bo, _) = evening(tmp_path, 1)
    change(table, ada, UseDeck(deck_of(7)))
    change(table, ada, ChangeSettings(ada.view.lobby.advice.fix))
    change(table, bo, ChangeSettings({"cards": 6}))
    change(table, ada, ChangeSettings({"deck": ""}))
    assert ada.view.lobby.settings["cards"] == 6


def test_a_latecomer_is_not_waited_for_until_they_are_dealt_in(table):
    players = table.start(3, game="orangino", variant="no-markers", turns=2)
    late = table.launch("Late")
    table.until(lambda: all(node.view.play.admit for node in players))
    for node in players:
        node.do("answer", True, node.view.play.admit.id)
    table.until(lambda: late.view.play and late.view.play.role == "playing")
    for _ in range(3):
        table.answer(*players)
        table.wait(2)
        play = late.view.play
        assert play.result and play.question is None and "dealt in" in sentence(play.doing)
        assert players[0].view.play.waiting == NAMES[:3]
        table.answer(*players)
    assert late.view.play.question.kind == "rate"
    table.answer(*players, late)
    assert "Late" in players[0].view.play.waiting
    report = table.finish(*players, late)
    assert (report.verdict, report.caveats) == ("fair", ())
