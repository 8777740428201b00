import pytest

from lanplay.games.base import Deal, results_in
from lanplay.i18n.sentences import sentence
from tests.games.party import LETTERS, NO, WITHHELD, YES, Party


def play(party, cards):
    """A hit for each "x", and a miss for each "."."""
    for card in cards:
        asked = sorted(party.deal().step.asked)
        party.answer(**{name: 1 if card == "x" else n for n, name in enumerate(asked, 1)})
    return party


def test_each_player_has_a_colour_and_may_pick_anyone_or_themselves():
    party = Party("ABCDEFG").deal()
    assert party.step.asked == set("ABCDEFG")
    assert [(o.number, o.value) for o in party.step.options] == list(enumerate("ABCDEFG", 1))
    assert len(set(party.standing.colours.values())) == 7
    assert party.step.late is None


@pytest.mark.parametrize(
    ("size", "points_by_votes"),
    [
        (3, [0, 1, 1]),
        (4, [0, 0, 1, 1]),
        (5, [0, 0, 1, 1, 1]),
        (6, [0, 0, 0, 1, 1, 1]),
        (7, [0, 0, 0, 1, 1, 1, 1]),
    ],
)
def test_a_majority_on_one_person_scores(size, points_by_votes):
    for votes, points in enumerate(points_by_votes, 1):
        picks = {name: 1 if n <= votes else n for n, name in enumerate(LETTERS[:size], 1)}
        party = Party(LETTERS[:size]).deal().answer(**picks)
        assert (party.scores, party.result.scored) == ({"table": points}, bool(points))


def test_two_against_two_is_no_point():
    assert Party("ABCD").deal().answer(A=1, B=1, C=2, D=2).scores == {"table": 0}


def test_the_table_talks_before_the_next_card():
    party = Party("ABC")
    assert party.step == Deal(waits=False)
    assert play(party, "x").step == Deal(waits=True)


def test_the_tenth_point_is_announced_and_all_15_cards_are_played():
    party = play(Party("ABC"), "x" * 9)
    assert party.notes == []
    assert play(party, "x").notes == ["That makes 10: you win!"]
    assert play(party, "x...").kind == "deal"
    assert (play(party, ".").kind, party.standing.won, len(party.notes)) == ("end", True, 1)
    assert sentence(party.standing.outcome) == "You won, with 11 points from 15."


def test_the_sixth_miss_is_announced_and_play_goes_on():
    party = play(Party("ABC"), "..x...")
    assert party.notes == []
    assert play(party, ".").notes == ["That is miss number 6: the target of 10 is out of reach."]
    assert (play(party, "..").kind, len(party.notes)) == ("deal", 1)


@pytest.mark.parametrize("target", [10, 11, 12, 13, 14, 15])
def test_the_target_wins_and_one_less_loses(target):
    assert play(Party("ABC", target=target), ("x" * target).ljust(15, ".")).standing.won is True
    short = ("x" * (target - 1)).ljust(15, ".")
    assert play(Party("ABC", target=target), short).standing.won is False


def test_anyone_may_swap_and_the_card_does_not_count():
    party = Party("ABC").deal()
    assert party.step.swappers == set("ABC")
    assert party.swap("B").step == Deal(waits=False)
    assert party.notes == ["The card was swapped."]
    assert play(party.deal().swap("B"), "x" * 14).kind == "deal"
    assert (play(party, "x").kind, party.dealer.table.cards_left) == ("end", 40 - 17)


def test_with_no_spare_left_a_swap_is_refused():
    assert Party("ABC", deck_size=15).deal().step.swappers == set()
    party = Party("ABC", deck_size=16).deal().swap("A").deal()
    assert party.step.swappers == set()
    assert play(party.all_say(1), "x" * 14).scores == {"table": 15}


def lost(players="ABC", **settings):
    return play(Party(players, **settings), "x" * 8 + "." * 7)


def test_overtime_runs_to_ten_points_and_is_still_a_loss():
    party = lost()
    assert (party.kind, party.step.asked) == ("overtime", set("ABC"))
    assert play(party.answer(A=YES, B=YES, C=NO), "x..").kind == "deal"
    assert (play(party, "x").kind, party.scores) == ("end", {"table": 10})
    assert party.standing.won is False
    assert sentence(party.standing.outcome) == "You got there: 10 points, in 19 cards."


@pytest.mark.parametrize("third", [NO, WITHHELD])
def test_half_the_table_is_too_few_for_overtime(third):
    party = lost("ABCD").answer(A=YES, B=YES, C=third, D=NO)
    assert (party.kind, sentence(party.standing.outcome)) == (
        "end",
        "You lost, with 8 points from 15.",
    )


def test_overtime_needs_cards_and_ends_with_them():
    assert lost(deck_size=15).kind == "end"
    party = play(lost(deck_size=17).all_say(YES), ".x")
    assert (party.kind, party.scores) == ("end", {"table": 9})


def test_we_are_one_ends_at_the_first_disagreement():
    party = play(Party("ABCDE", variant="we-are-one"), "xx")
    party.deal().answer(A=1, B=1, C=1, D=1, E=2)
    assert (party.kind, party.scores, party.standing.won) == ("end", {"table": 2}, False)


@pytest.mark.parametrize(
    ("runs", "line"),
    [
        ([0, 1, 2, 3], "Have you all met before?"),
        ([4, 5, 6], "Getting to know you."),
        ([7, 8], "Old friends, and it shows."),
        ([9, 10], "You finish each other's sentences."),
        ([11, 12, 13, 14], "One mind in several bodies."),
    ],
)
def test_we_are_one_has_five_bands(runs, line):
    for run in runs:
        party = play(Party("ABC", variant="we-are-one"), "x" * run + ".")
        assert (party.kind, sentence(party.standing.outcome)) == ("end", f"A run of {run}. {line}")


def test_a_run_ends_with_the_pile():
    party = play(Party("ABC", variant="we-are-one"), "x" * 15)
    assert (party.kind, party.scores, party.standing.won) == ("end", {"table": 15}, True)


def test_a_skipped_player_does_not_count_but_can_be_picked():
    party = Party("ABCD").deal().regroup(skip="D")
    assert party.step.asked == set("ABC")
    assert sentence(party.answer(A=4, B=4, C=1).result.reason) == "2 of 3 picked D."
    assert party.scores == {"table": 1}


def test_a_withheld_pick_agrees_with_nobody_and_still_counts():
    party = Party("ABCD").deal().regroup(skip="D", locked=True).answer(A=1, B=1, C=2, D=WITHHELD)
    assert (party.scores, party.result.picks["D"]) == ({"table": 0}, None)
    assert Party("ABC").deal().answer(A=1, B=WITHHELD, C=WITHHELD).scores == {"table": 0}
    assert Party("ABC").deal().answer(A=1, B=1, C=WITHHELD).scores == {"table": 1}
    assert Party("ABC", variant="we-are-one").deal().answer(A=1, B=1, C=WITHHELD).kind == "end"


@pytest.mark.parametrize("picks", [{}, {"A": 1}, {"A": 1, "B": 1}])
def test_a_card_that_fewer_than_three_sealed_is_dropped(picks):
    party = Party("ABC").deal().answer(**picks)
    assert (tuple(party.notes[1:]), sentence(party.standing.status[1])) == (
        ("That card was dropped.",),
        "15 cards left",
    )


def test_with_no_spare_such_a_card_is_scored_out_of_three():
    assert Party("ABC", deck_size=15).deal().answer(A=1).result.scored is False
    assert Party("ABC", deck_size=15).deal().answer(A=1, B=1).result.scored is True


def test_a_fork_drops_the_open_card_if_there_is_a_spare():
    assert Party("ABCD").deal().fork("ABC").kind == "deal"


def test_with_no_spare_a_fork_uses_the_card_up_and_never_asks_again():
    party = Party("ABCD", deck_size=15).deal().fork("ABC")
    (result,) = results_in(party.dealer.log)
    assert (party.kind, result.picks, result.scored) == ("deal", {}, False)


@pytest.mark.parametrize("relief", [{"back": "C"}, {"join": "D"}])
def test_two_colours_pause_with_the_score_and_the_card_kept(relief):
    party = play(Party("ABC"), "xx").deal()
    card = party.standing.card
    assert (party.regroup(skip="C").kind, party.scores) == ("pause", {"table": 2})
    assert (party.regroup(**relief).kind, party.standing.card) == ("pick", card)


def test_a_locked_card_is_scored_before_the_pause():
    party = Party("ABC").deal().regroup(skip="C", locked=True).answer(A=1, B=1, C=WITHHELD)
    assert (party.kind, party.scores) == ("pause", {"table": 1})


def test_a_latecomer_is_seated_between_cards():
    party = Party("ABC").deal().regroup(join="D")
    assert (party.step.asked, len(party.step.options)) == (set("ABC"), 3)
    party.all_say(1).deal()
    assert (party.step.asked, len(party.step.options)) == (set("ABCD"), 4)


def test_a_leavers_number_passes_to_a_latecomer_only_on_the_next_card():
    party = Party("ABC").deal().regroup(leave="B").regroup(join="D")
    assert [(o.number, o.value) for o in party.step.options] == list(enumerate("ABCD", 1))
    party.all_say(1).deal().all_say(1).regroup(join="E").deal()
    assert [(o.number, o.value) for o in party.step.options] == list(enumerate("AECD", 1))


def test_leavers_make_way_at_once_if_no_other_colour_is_free():
    party = Party("ABCDEFG").deal().regroup(leave="CDEFG").regroup(join="H")
    assert [option.value for option in party.step.options] == ["A", "B", "H"]
