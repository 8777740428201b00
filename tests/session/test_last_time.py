"""What a laptop brought to its table: back by itself that evening, and on offer the next."""

import json
from dataclasses import replace

import pytest
from PIL import Image

from lanplay.cli import main
from lanplay.decks.choices import Choices
from lanplay.record.evening import LONGEST_BREAK_S
from lanplay.session.commands import AddGuest, ReadAgain, Ready, SameAsLastTime
from lanplay.storage.last_table import LastTables
from tests.session.window import opened

GUESTS = ("--guest", "Bo", "--guest", "Cy")
SHORT = ("--cards", 2, "--target", 1)
JOKES = [f"Joke number {n}" for n in range(5)]


@pytest.fixture
def jokes(tmp_path):
    (path := tmp_path / "jokes.txt").write_text("\n".join(JOKES))
    return path


def a_night_passes(home):
    tables = LastTables(home, print)
    latest, earlier = tables.read()
    tables.write(replace(latest, saved_s=latest.saved_s - LONGEST_BREAK_S - 1), earlier)


async def set_the_table(jokes):
    async with opened() as window:
        await window.do("guest", "Bo")
        await window.do("guest", "Cy")
        await window.do("bot")
        await window.do("team", "Us", seat="Bo")
        await window.do("set", {"family": True, "cards": 9})
        await window.do("card", "Hums in lifts", seat="Cy")
        await window.do("add-deck", str(jokes))
        return as_set(window)


def as_set(window):
    lobby = window.view.lobby
    assert not window.refusals
    return {(p.name, p.team, p.bot) for p in lobby.people}, lobby.settings, lobby.added


async def test_a_window_that_is_opened_again_has_lost_nothing(jokes, monkeypatch):
    monkeypatch.chdir(jokes.parent)
    before = await set_the_table(jokes.name)
    assert (len(before[0]), before[1]["family"], before[2]) == (4, "on", {"Ada": 5, "Cy": 1})
    monkeypatch.chdir(jokes.parent.parent)
    async with opened() as window:
        assert as_set(window) == before and window.view.last_time is None
        await window.do("leave")
        await window.has_closed.wait()
    async with opened() as window:
        assert as_set(window) == before and "is back" in window.told


async def test_a_new_evening_starts_with_two_commands_and_nothing_unasked(
    jokes, home, autojump_clock
):
    people, _, _ = await set_the_table(jokes)
    a_night_passes(home)
    for _ in range(2):
        async with opened() as window:
            lobby, offer = window.view.lobby, window.view.last_time
            assert (window.people, lobby.added, "family" in lobby.settings) == ({"Ada"}, {}, False)
            assert (offer.guests, offer.bots, offer.files) == (("Bo", "Cy"), 1, ("jokes.txt",))
    async with opened() as window:
        # The second comes before the file has been read.
        window.post(SameAsLastTime())
        window.post(Ready())
        await window.settle()
        play = window.view.play
        assert window.people == {name for name, _, _ in people} and not window.refusals
        assert (play.settings["family"], play.settings["cards"]) == ("on", 9)
        assert {*JOKES, "Hums in lifts"} <= await window.finish()


async def test_a_table_that_is_ready_at_once_still_waits_for_its_files(jokes, autojump_clock):
    async with opened(*GUESTS, *SHORT, "--add-deck", jokes):
        pass
    async with opened("--players", 3) as window:
        assert await window.finish() <= set(JOKES)


async def test_not_ready_holds_even_if_the_table_changes_while_files_are_read(jokes, home):
    await set_the_table(jokes)
    a_night_passes(home)
    async with opened("--players", 3) as window:
        for command in (SameAsLastTime(), Ready(False), AddGuest("Hal")):
            window.post(command)
        await window.settle()
        assert window.view.lobby.added and not any(p.done for p in window.view.lobby.people)


async def test_a_file_that_has_gone_is_named_and_the_rest_comes_back(jokes, home):
    people, settings, _ = await set_the_table(jokes)
    jokes.unlink()
    a_night_passes(home)
    async with opened() as window:
        await window.do("same")
        assert as_set(window) == (people, settings, {"Cy": 1})
        (warning,) = (notice.text for notice in window.view.notices if notice.is_warning)
        assert "jokes.txt" in warning and "no such file" in warning


async def test_cards_that_have_come_up_stay_out_until_the_next_evening(jokes, home, autojump_clock):
    flags = (*GUESTS, *SHORT, "--add-deck", jokes)
    async with opened(*flags, "--players", 3):
        pass
    async with opened() as window:
        assert len(await window.finish()) == 2 and window.view.lobby.added == {"Ada": 3}
    for again in (flags, ()):
        async with opened(*again) as window:
            assert window.view.lobby.added == {"Ada": 3}
    a_night_passes(home)
    async with opened() as window:
        await window.do("same")
        assert window.view.lobby.added == {"Ada": 5}


async def test_an_own_deck_comes_back_with_its_ticks_and_the_way_it_was_read(tmp_path):
    deck = tmp_path / "traits.csv"
    deck.write_text(
        "Trait,Definition,Colour\n" + "".join(f"{n}ish,Is so.,red\n" for n in "ABCDEFGHI")
    )
    sheet = tmp_path / "sheet.csv"
    sheet.write_text("Text,Other\n" + "".join(f"Left {n},Right {n % 2}\n" for n in range(4)))
    async with opened() as window:
        await window.do("add-deck", str(sheet))
        assert window.view.lobby.own_cards == 4
        window.post(ReadAgain(window.view.previews[0].id, Choices(column=2)))
        await window.do("deck", str(deck))
        await window.do("set", {"ban": ["Bish", "Cish"]})
        before = window.view.lobby
    async with opened() as window:
        lobby = window.view.lobby
        assert (lobby.deck, lobby.settings) == (before.deck, before.settings)
        assert (lobby.deck_owner, lobby.cards, lobby.own_cards) == ("Ada", 7, 2)
        await window.do("set", {"deck": ""})
    async with opened() as window:
        assert window.view.lobby.deck_owner is None


async def test_photos_come_back_with_their_captions_and_the_same_left_out(tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for colour in ("red", "green", "blue"):
        Image.new("RGB", (40, 30), colour).save(folder / f"IMG_{len(colour)}.png")
    async with opened("--add-deck", folder) as window:
        await window.do("caption", {"number": 1, "caption": "Our cat"})
        await window.do("omit", 2)
    async with opened() as window:
        first, second, _ = window.view.lobby.own_photos
        assert (first.card.text, second.is_left_out) == ("Our cat", True)
        assert window.view.lobby.added == {"Ada": 2}


async def test_what_was_taken_back_or_deleted_stays_away(jokes):
    await set_the_table(jokes)
    async with opened() as window:
        await window.do("take-back")
        await window.do("remove", "Bo")
        await window.do("remove", "Pixel")
    assert main(["cards", "delete", "all"]) == 0
    async with opened() as window:
        assert (window.people, window.view.lobby.added) == ({"Ada", "Cy"}, {})


async def test_flags_win(jokes):
    await set_the_table(jokes)
    async with opened("--cards", 12) as window:
        settings = window.view.lobby.settings
        assert (settings["cards"], settings["family"]) == (12, "on")
    async with opened("--game", "orangino") as window:
        settings = window.view.lobby.settings
        assert (settings["game"], settings["family"]) == ("orangino", "on")
    async with opened("--watch") as window:
        assert (window.people, window.view.last_time) == (set(), None)
        await window.do("watch", False)
        assert window.view.last_time.guests == ("Bo", "Cy")


async def test_a_scripts_next_game_gets_only_the_card_that_was_typed_for_it(jokes, autojump_clock):
    async with opened("--json", *GUESTS, *SHORT, "--add-deck", jokes, "--players", 3) as window:
        await window.do("card", "Hums in lifts", seat="Bo")
        assert "goes into the next game" in window.told
        assert "Hums in lifts" not in await window.finish()
        await window.has_closed.wait()
    async with opened("--json") as window:
        lobby = window.view.lobby
        assert (window.people, lobby.settings["cards"], lobby.added) == ({"Ada"}, 15, {"Ada": 1})
        await window.do("same")
        assert as_set(window)[2] == {"Ada": 4} and window.people == {"Ada", "Bo", "Cy"}


async def test_a_game_that_is_kept_for_later_goes_on_another_day(home, autojump_clock):
    async with opened(*GUESTS, *SHORT, "--players", 3) as window:
        game = window.view.play.id
        assert window.view.is_by_itself and window.view.can_keep_the_game
        await window.do("later")
        await window.has_closed.wait()
    a_night_passes(home)
    async with opened() as window:
        await window.finish()
        assert (window.view.ending.play.id, window.view.ending.verdict) == (game, "fair")
        await window.do("later")
        assert window.refusals == ["There is no game that this laptop could come back to."]


async def test_with_no_earlier_table_there_is_no_offer(jokes, home):
    await set_the_table(jokes)
    assert "Hums" not in (home / "table.json").read_text()
    assert main(["history", "delete", "all"]) == 0
    async with opened() as window:
        assert (window.people, window.view.last_time) == ({"Ada"}, None)
        await window.do("same")
        assert window.refusals == ["This laptop has no earlier table to bring back."]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "people", "told"),
    [
        ({"sitters": []}, 1, "is damaged"),
        ({"saved_s": "tonight"}, 1, "is damaged"),
        ({"bots": 10**30}, 16, "A table seats 16"),
        ({"settings": {"cards": -1, "deck": "ab", "?": 1}, "name": "x" * 99}, 4, "is back"),
        ({"deck": {"path": "\0", "choices": {"column": "x"}}}, 4, "is missing"),
    ],
)
async def test_an_edited_file_costs_only_what_is_wrong_in_it(jokes, home, change, people, told):
    await set_the_table(jokes)
    stored = json.loads((home / "table.json").read_text())
    stored["latest"] |= change
    (home / "table.json").write_text(json.dumps(stored))
    async with opened() as window:
        assert len(window.people) == people and told in window.told
        assert window.view.lobby.deck_owner is None
