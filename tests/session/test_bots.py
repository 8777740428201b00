"""Bots add nothing to what the people decide, and nobody can tell what they will pick."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from lanplay.decks.cards import Card
from lanplay.session import runtime
from lanplay.session.bot import Bot
from tests.session.table import names, notes
from tests.ui.views import Script


def skipped(node):
    return [person.name for person in node.view.play.people if person.skipped]


def test_one_vote_removes_nobody_at_a_table_with_a_bot(table):
    ada, mal, _ = table.start_with_bots(["Ada", "Mal"], 1)
    mal.do("remove", "Ada")
    table.wait(10)
    assert "Ada" in names(mal) and not skipped(mal)
    assert [(p.name, p.votes) for p in ada.view.play.people if p.votes] == [("Ada", 1)]
    assert ada.view.play.votes_needed == 2


def test_a_person_among_bots_needs_no_vote_but_their_own(table):
    ada, _, bot = table.start_with_bots(["Ada"], 2)
    assert ada.view.play.votes_needed == 1
    ada.do("skip", bot.name)
    table.until(lambda: "Bot 1 was skipped." in notes(ada))


@pytest.mark.slow
def test_bots_go_along_with_a_fork_once_every_person_in_it_wants_it(table):
    ada, bo, *lost, bot = table.start_with_bots(["Ada", "Bo", "Cy", "Di", "Ed"], 1)
    for node in lost:
        node.stop()
    table.wait(4)
    ada.do("fork")
    table.wait(2)
    assert ada.view.play.trouble.forkers == ("Ada",)
    bo.do("fork")
    table.until(lambda: names(ada) == ["Ada", "Bo", bot.name])


def test_the_last_person_to_leave_hands_the_vote_to_the_bots(table):
    ada, *bots = table.start_with_bots(["Ada"], 3, cards=2, target=1)
    ada.do("leave")
    table.until(lambda: all(bot.view.ending for bot in bots), within_s=30)
    assert {(bot.view.ending.verdict, bot.view.ending.forked) for bot in bots} == {("fair", False)}


def test_one_person_of_two_cannot_seat_an_accomplice(table):
    ada, mal, *_ = table.start_with_bots(["Ada", "Mal"], 2)
    table.launch("Mal 2")
    table.until(lambda: ada.view.play.admit and mal.view.play.admit)
    mal.do("answer", True, mal.view.play.admit.id)
    table.wait(5)
    assert "Mal 2" not in (*names(ada), *ada.view.play.watchers)
    ada.do("answer", True, ada.view.play.admit.id)
    table.until(lambda: "Mal 2" in names(ada))


def test_with_no_person_seated_bots_let_a_spectator_in(table):
    bots = table.start_with_bots([], 3, cards=100)
    table.launch("TV", watching=True)
    table.until(lambda: bots[0].view.play.watchers == ("TV",))


def test_bots_do_not_keep_a_lobby_from_removing_someone(table):
    ada, bo, _ = (table.launch(name) for name in ("Ada", "Bo", "Mal"))
    for number in range(3):
        table.launch_bot(f"Bot {number}")
    table.wait(1)
    ada.do("remove", "Mal")
    table.wait(1)
    assert "Mal" in names(ada)
    bo.do("remove", "Mal")
    table.until(lambda: "Mal" not in names(ada))


def picks_of(new_bot, cards=1000):
    view, picks = Script("one-of-us").deal(Card("", "text", "")).view(), []
    for number in range(cards):
        standing = replace(view.play.standing, card=Card(f"own-{number}", "text", ""))
        (answer,) = new_bot().react(replace(view, play=replace(view.play, standing=standing)))
        picks.append(answer.value)
    return picks


def agreement(first, second):
    return sum(a == b for a, b in zip(first, second, strict=True)) / len(first)


def test_a_bots_picks_cannot_be_worked_out_from_the_game_and_the_card(monkeypatch):
    """Another copy of the program knows all that is public. Chance is 1 in 4."""
    chance = Random(1)
    monkeypatch.setattr(runtime, "SystemRandom", lambda: chance)
    monkeypatch.setattr(runtime, "_BOTS_SECRET", b"the bot's process")
    real = picks_of(lambda: runtime.BotFace()._bot)
    monkeypatch.setattr(runtime, "_BOTS_SECRET", b"the cheat's process")
    assert agreement(real, picks_of(lambda: runtime.BotFace()._bot)) < 0.3
    assert max(Counter(real).values()) < 0.3 * len(real)


def test_bots_of_one_laptop_agree_about_twice_as_often_as_chance():
    chance = Random(1)
    first, second = (picks_of(lambda: Bot(chance, b"shared")) for _ in range(2))
    assert 0.45 < agreement(first, second) < 0.6
