"""What the faces keep in sight, and what they leave until it is asked for."""

import json
import re
from dataclasses import replace

import pytest

from lanplay.record.caveats import Caveat, CaveatKind
from lanplay.session.view import LastTime, OtherTable, Person, SeatView
from lanplay.ui.frontend import Taste
from lanplay.ui.json.face import JsonFace
from lanplay.ui.plain.face import PlainFace
from lanplay_protocol.proofs import Offence
from tests.ui.stage import shoot, watched_lobby
from tests.ui.views import BLUE, CROWD, FOUR, PICTURE, QUOTE, TRAIT, Script, lobby


def heard_of(views, *lines):
    said = []
    face = PlainFace(Taste(), said.append)
    for view in views:
        face.show(view)
    for line in lines:
        face.type(line, print)
    return "\n".join(said)


def ended(**changes):
    return Script("one-of-us", cards=1).deal(QUOTE).answer(1, 1, 1, 1).ending(**changes)


def test_the_audit_takes_one_line_and_the_rest_is_behind_a_key():
    view = ended(caveats=(Caveat(CaveatKind.PASS, 1, ("Dev",)),), shared={"Ann": ["Bob"]})
    details = ("Dev passed", "Shared a laptop", view.ending.fingerprint, "Transcript:")
    recap = shoot(view, ["enter"]).text
    assert " Audit: fair, with 1 caveat. Press a for details." in recap.splitlines()
    for short in (recap, heard_of([view])):
        assert not any(detail in short for detail in details)
    for full in (shoot(view, ["enter", "a"]).text, heard_of([view], "audit")):
        assert all(detail in " ".join(full.split()) for detail in details)


def test_a_cheat_and_a_lost_transcript_are_told_unasked():
    view = ended(verdict="cheated", cheats={"Bob": Offence.TWO_MESSAGES}, transcript=None)
    for told in (shoot(view, ["enter"]).text, heard_of([view])):
        audit = " ".join(told.partition("Audit: cheated.")[2].split())
        assert "Bob" in audit and "not saved" in audit


@pytest.mark.parametrize("is_by_itself", [True, False])
def test_the_check_words_come_with_the_second_laptop(is_by_itself):
    text = shoot(replace(lobby(), is_by_itself=is_by_itself)).text
    assert ("heck words" in text) == ("transcript" in text) == (not is_by_itself)


def test_the_first_two_of_a_family_are_told_how_to_add_a_third():
    assert "press g" in shoot(replace(lobby(names=FOUR[:2]), is_by_itself=True)).text


@pytest.mark.parametrize(("game", "card"), [("one-of-us", PICTURE), ("orangino", TRAIT)])
def test_spectators_are_named_on_the_games_screen_and_take_no_row(game, card):
    script = Script(game).deal(card)
    unwatched = shoot(script.view()).text.splitlines()
    watched = shoot(script.view(watchers=("TV", "Eve"))).text.splitlines()
    assert watched.pop(1).strip() == "Watching: TV, Eve."
    assert "k spectators" in watched[-1]
    assert unwatched.pop(1) == "" and watched[:-1] == unwatched[:-1]
    assert " more." in shoot(script.view(watchers=CROWD)).text.splitlines()[1]


def test_plain_mode_and_scripts_are_told_when_spectators_come_and_go():
    script = Script("one-of-us").deal(QUOTE)
    views = [script.view(watchers=names) for names in ((), ("TV",), ("TV",), ())]
    heard = [line for line in heard_of(views).splitlines() if "atching" in line]
    assert heard == ["Watching: TV.", "Nobody is watching now."]
    assert heard_of(views[:2], "status").count("Watching: TV.") == 2

    written = []
    face = JsonFace(lambda text: not written.extend(text.splitlines()))
    for view in views:
        face.show(view)
    events = [event for event in map(json.loads, written) if event["event"] == "watchers"]
    assert [event["watchers"] for event in events] == [["TV"], []]


@pytest.mark.parametrize("names", [FOUR, CROWD[:8], CROWD], ids=len)
def test_running_totals_have_a_label(names):
    script = Script("orangino", names).deal(BLUE)
    assert "Total" in shoot(script.view()).text
    revealed = script.answer(*[2] * len(names)).view()
    assert re.search(r"\d coins? in all", shoot(revealed).text)
    assert "Scores so far: " in heard_of([revealed])


def test_points_past_the_target_are_not_counted_out_of_it():
    script = Script("one-of-us", cards=3, target=1).deal(QUOTE).answer(1, 1, 1, 1)
    assert "Points 1 of 1" in shoot(script.view()).text
    assert "Points 2 (target 1)" in shoot(script.deal(PICTURE).answer(1, 1, 1, 1).view()).text


def footer_of(view):
    return shoot(view).text.splitlines()[-1]


@pytest.mark.parametrize(
    ("game", "names", "card", "settings"),
    [
        ("one-of-us", FOUR, QUOTE, {"cards": 1}),
        ("orangino", FOUR[:2], TRAIT, {"variant": "duo", "cards": 1}),
    ],
)
def test_the_last_card_is_called_that(game, names, card, settings):
    view = Script(game, names, **settings).deal(card).view()
    for told in (shoot(view).text, heard_of([view])):
        assert "Last card" in told and "0 cards" not in told


def test_skipping_is_offered_once_it_is_the_others_who_are_awaited():
    script = Script("one-of-us").deal(QUOTE)
    assert "skip" not in footer_of(script.view())
    assert "Skip Bob" in shoot(script.view(), ["k"]).text
    assert "k skip a player" in footer_of(script.view(done=["Ann"]))
    assert "k skip a player" in footer_of(script.view(offline=["Dev"]))


def test_the_footer_leads_to_letting_someone_back_in():
    view = Script("one-of-us").deal(QUOTE).view(turned_away=("Eve",))
    assert "k let back in" in footer_of(view)
    menu = shoot(view, ["k"]).text
    assert "► Let Eve ask again" in menu and "Skip Bob" in menu


def test_the_lobbys_key_for_a_card_names_the_games():
    assert "press +." in shoot(Script("one-of-us").deal(QUOTE).view(), ["c"]).text


def test_a_latecomer_is_not_sent_to_look_for_the_table_that_they_ask_to_join():
    theirs = OtherTable("1", "", ("Eve", "Fay", "Gus"), playing=True)
    view = lobby(names=FOUR[:2], tables=(theirs,), knocking=theirs)
    for told in (shoot(view).text, heard_of([view])):
        assert "other table" not in told
    assert not {"f", "b"} & set(shoot(view).letters)
    view = lobby(names=FOUR[:2], tables=(theirs, replace(theirs, id="2")), knocking=theirs)
    assert "2 other tables" in shoot(view).text


def test_the_lobby_waits_for_you_and_not_for_your_guests_besides():
    people = (Person("Abe", host="Ann"), Person("Ann", you=True), Person("Bob"))
    assert " Waiting for you, Bob" in shoot(lobby(people=people)).text.splitlines()


def test_plain_mode_doesnt_say_that_a_game_begins_on_coming_back_to_it():
    script = Script("one-of-us").deal(QUOTE)
    assert "One of Us begins." in heard_of([script.view()])
    heard = heard_of([script.answer(1, 1, 1, 1).deal(PICTURE).view()])
    assert "One of Us goes on." in heard and "begins" not in heard


def test_a_familys_table_goes_by_its_name_only_once_there_is_another():
    seats = tuple(SeatView(name, None) for name in FOUR)
    other = OtherTable("1", "", ("Eve",), playing=False)
    for tables in ((), (other,)):
        view = replace(lobby(table="hook-raft", tables=tables), seats=seats, is_by_itself=True)
        for told in (shoot(view).text, heard_of([view])):
            assert ("hook-raft" in told) == bool(tables)


@pytest.mark.parametrize("guests", [(), ("Bob", "Cleo")])
def test_no_advice_on_the_network_comes_between_a_family_and_its_last_table(guests):
    view = lobby(names=FOUR[:1], lonely=True)
    offer = LastTime(view.lobby.game, view.lobby.settings, guests, 1, (), False)
    view = replace(view, last_time=offer)
    for told in (shoot(view).text, heard_of([view])):
        assert ("Wi-Fi" in told) == (not guests)


def test_a_spectator_is_not_offered_a_fix_that_only_players_can_take():
    view = lobby(names=FOUR[:2])
    assert "Press f" in shoot(view).text
    watched = shoot(watched_lobby(view))
    assert "needs 3 players" in watched.text
    assert "Press f" not in watched.text and "f" not in watched.letters
