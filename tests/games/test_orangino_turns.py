"""Whose turn it is, and when the game ends."""

from lanplay.i18n.sentences import sentence
from tests.games.party import NO, YES, Party


def orangino(players="ABC", **settings):
    return Party(players, game="orangino", **settings)


def turns(party, most=50, **draw):
    """Plays until the end, or for that many turns, and gives the focus players."""
    order = ""
    while party.kind == "deal" and len(order) < most:
        order += party.deal(**draw).standing.focus
        party.all_say(1)
    return order


def test_the_first_focus_is_drawn_and_then_three_laps_go_in_seat_order():
    party = orangino("ABCD")
    assert (turns(party, lot="C"), party.kind) == ("CDABCDABCDAB", "end")


def test_the_highest_score_wins():
    party = orangino("AB", turns=1).deal().answer(A=1, B=2).deal().all_say(1)
    assert sentence(party.standing.outcome) == "B wins, with 2 coins."


def test_a_skipped_focus_player_makes_up_the_turn_on_returning():
    party = orangino(turns=2).deal().regroup(skip="A")
    assert turns(party, 1) + turns(party.regroup(back="A")) == "BACABC"


def test_every_missed_turn_is_made_up():
    party = orangino().regroup(skip="B")
    assert turns(party, 4) + "|" + turns(party.regroup(back="B")) == "ACAC|BBABC"


def test_a_game_that_is_over_has_no_cards_left():
    party = orangino(turns=1).regroup(skip="C")
    turns(party)
    assert (party.kind, sentence(party.standing.status[-1])) == ("end", "0 cards left")


def test_the_game_does_not_wait_for_the_skipped_and_then_stays_over():
    party = orangino(turns=1).regroup(skip="C")
    assert (turns(party), party.kind) == ("AB", "end")
    assert party.regroup(back="C").kind == "end"


def test_a_turn_that_is_made_up_takes_nobody_elses_card():
    party = orangino(turns=1, deck_size=3).deal().regroup(skip="A").regroup(back="A")
    assert (turns(party), party.kind) == ("BC", "end")


def test_skipping_the_last_player_during_the_draw_starts_no_extra_lap():
    party = orangino(turns=1)
    turns(party, 2)
    assert party.regroup(skip="C", locked=True).deal().kind == "end"


def test_a_leaver_loses_their_turns_and_keeps_their_coins():
    party = orangino(turns=2)
    turns(party, 3)
    assert turns(party.deal().regroup(leave="A")) == "BC"
    assert party.scores == {"A": 2, "B": 4, "C": 4}
    assert party.notes == ["A was removed, or left.", "The turn passes."]


def test_a_latecomer_waits_for_the_next_lap_and_gets_no_catch_up_turn():
    party = orangino()
    turns(party, 1)
    assert party.regroup(join="D").deal().step.asked == set("ABC")
    assert turns(party.all_say(1)) == "CABCDABCD"


def test_a_latecomer_who_never_played_is_not_in_the_scores():
    party = orangino("AB", turns=1).deal().answer(A=1, B=2).deal()
    party.regroup(join="C", locked=True).answer(A=1, B=2)
    assert (party.kind, party.scores) == ("end", {"A": 0, "B": 0})


def test_a_latecomer_is_not_seated_for_a_lap_that_has_no_card_for_them():
    party = orangino(turns=2, deck_size=6)
    assert turns(party, 3) + turns(party.regroup(join="D")) == "ABCABC"
    assert turns(orangino(turns=1, deck_size=3).regroup(join="D"), lot="D") == "ABC"


def test_one_player_pauses_with_the_score_kept():
    party = orangino("AB", turns=1)
    turns(party, 1)
    assert (party.regroup(skip="B").kind, party.scores) == ("pause", {"A": 2, "B": 0})
    assert turns(party.regroup(back="B")) == "B"


def test_a_latecomer_lifts_a_pause_at_once_and_has_turns_from_the_next_lap():
    party = orangino("AB", turns=2).deal().fork("A")
    assert party.kind == "pause" and party.has_room("C")
    assert turns(party.regroup(join="C")) == "AAC"


def test_when_time_is_up_the_lap_is_finished():
    party = orangino(minutes=5)
    assert party.dealer.time_limit_s == 300
    assert turns(party, 13) == "ABCABCABCABCA"
    party.deal().all_say(1, time_up=True)
    assert (turns(party), party.kind) == ("C", "end")


def test_when_time_is_up_missed_turns_are_still_made_up():
    party = orangino(minutes=5).regroup(skip="B")
    assert turns(party, 3) + turns(party.regroup(back="B"), time_up=True) == "ACABBC"


def test_time_that_runs_out_between_laps_starts_no_other():
    party = orangino(minutes=5)
    turns(party, 3)
    party.deal(time_up=True)
    assert (party.kind, party.standing.card, party.notes) == ("end", None, ["Time is up."])


def test_no_lap_starts_that_the_cards_cannot_finish():
    party = orangino(minutes=5, deck_size=8)
    assert (turns(party), party.kind) == ("ABCABC", "end")


def test_a_second_card_can_cost_the_last_lap_but_leaves_the_turns_equal():
    party = orangino(turns=2, deck_size=6).deal().answer(A=1, B=1, C=2)
    party.answer(A=NO).answer(A=YES).deal().all_say(1)
    assert (turns(party), party.kind) == ("BC", "end")
