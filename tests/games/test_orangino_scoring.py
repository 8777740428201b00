"""One turn of Orangino. A is in focus."""

import pytest

from lanplay.games.base import Deal
from lanplay.i18n.sentences import sentence
from tests.games.party import LETTERS, NO, WITHHELD, YES, Party

# For each size of panel, what 0, 1, 2… matches bring. "own" is the focus player's number.
ORDINARY = {
    1: [0, 2],
    2: [0, "persuade", 2],
    3: [0, "persuade", 1, 2],
    4: [0, "persuade", "persuade", 1, 2],
    5: [0, "persuade", "persuade", 1, 1, 2],
}
ORANGE = {
    1: [0, "own"],
    2: [0, "persuade", "own"],
    3: [0, "persuade", "own", "own"],
    4: [0, "persuade", "persuade", "own", "own"],
    5: [0, "persuade", "persuade", "own", "own", "own"],
}
CELLS = [(panel, matches) for panel in range(1, 6) for matches in range(panel + 1)]


def dealt(players="ABCDE", orange=False, **settings):
    return Party(players, game="orangino", **settings).deal(orange)


def rated(panel, matches, own=3, **settings):
    others = {
        name: own if n < matches else own % 4 + 1 for n, name in enumerate(LETTERS[1:][:panel])
    }
    return dealt(LETTERS[: panel + 1], **settings).answer(A=own, **others)


def close(**settings):
    """B matches; C, D and E don't."""
    return rated(4, 1, **settings)


def passes(party, coins):
    """Whether A's turn is over with that many coins, and B's comes next."""
    scored = party.step == Deal(waits=True) and party.scores["A"] == coins
    return scored and party.deal().standing.focus == "B"


def test_everyone_rates_from_1_to_4():
    step = dealt().step
    assert (step.kind, step.asked, step.late) == ("rate", set("ABCDE"), None)
    scale = [(1, "not at all"), (2, "somewhat"), (3, "mostly"), (4, "very well")]
    assert [(option.value, sentence(option.label)) for option in step.options] == scale


@pytest.mark.parametrize("orange", [False, True])
@pytest.mark.parametrize(("panel", "matches"), CELLS)
def test_coins(panel, matches, orange):
    expected = (ORANGE if orange else ORDINARY)[panel][matches]
    for own in (1, 2, 3, 4):
        party = rated(panel, matches, own, orange=orange)
        assert not any(party.scores[name] for name in LETTERS[1 : panel + 1])
        if expected == "persuade":
            assert (party.kind, party.step.asked, party.scores["A"]) == ("persuade", {"A"}, 0)
        else:
            assert passes(party, own if expected == "own" else expected)


@pytest.mark.parametrize(("matches", "coins"), [(7, 0), (8, 1), (14, 1), (15, 2)])
def test_sixteen_players(matches, coins):
    assert rated(15, matches, deck_size=48).scores["A"] == coins


def test_the_screen_says_why_an_orange_1_pays_1():
    reason = "3 of 3 matched. Orange pays your own number, even from the whole panel: 1 coin."
    assert sentence(rated(3, 3, own=1, orange=True).result.reason) == reason


def test_coins_have_their_cards_colour_and_one_worth():
    party = dealt("AB", turns=2).all_say(1).deal(orange=True).all_say(3)
    party.deal(orange=True).all_say(1).deal().answer(A=1, B=2)
    assert party.standing.coins == {"A": ("red", "red", "orange"), "B": ("orange",) * 3}
    assert sentence(party.standing.outcome) == "A and B share the win, with 3 coins."


def test_only_dissenters_decide_whether_to_come_over():
    step = close().answer(A=YES).step
    assert (step.kind, step.asked) == ("concede", set("CDE"))


@pytest.mark.parametrize("orange", [False, True])
@pytest.mark.parametrize("last", [YES, NO])
def test_persuading_a_majority_or_everyone_pays_1(orange, last):
    party = close(orange=orange).answer(A=YES).answer(C=YES, D=YES, E=last)
    assert ("Persuading pays 1 on orange too." in party.notes[-1]) == orange
    assert passes(party, 1)


def test_persuading_exactly_half_fails():
    party = close().answer(A=YES).answer(C=YES, D=NO, E=NO)
    assert (party.kind, party.step.asked, party.scores["A"]) == ("second-card", {"A"}, 0)
    assert passes(party.answer(A=NO), 0)


def second_card(orange=False):
    """Declining to persuade counts as failing."""
    return close().answer(A=NO).answer(A=YES).deal(orange)


def test_a_second_card_is_scored_like_the_first():
    assert passes(second_card().all_say(4), 2)
    assert passes(second_card(orange=True).all_say(4), 4)
    assert passes(second_card().answer(A=1, B=1, C=1, D=1, E=2), 1)
    assert passes(second_card().answer(A=1, B=2, C=2, D=2, E=2), 0)


@pytest.mark.parametrize(("answer", "coins"), [(YES, 1), (NO, 0)])
def test_a_second_card_allows_persuading_but_no_third(answer, coins):
    party = second_card().answer(A=1, B=1, C=2, D=2, E=2)
    assert passes(party.answer(A=YES).all_say(answer), coins)


def test_no_second_card_if_the_lap_could_not_be_finished():
    party = close(deck_size=5, turns=1).answer(A=NO)
    assert party.notes[-2:] == ["A lets it go.", "No second card can be spared."] and passes(
        party, 0
    )
    assert close(deck_size=6, turns=1).answer(A=NO).kind == "second-card"


def test_only_the_focus_player_swaps_once_a_turn_and_the_table_sees_it():
    party = dealt()
    assert party.step.swappers == {"A"}
    party.swap("A").deal()
    assert (party.notes, party.standing.focus) == (["A swapped the card."], "A")
    assert party.step.swappers == set()
    party.answer(A=1, B=1, C=2, D=2, E=2).answer(A=NO).answer(A=YES).deal()
    assert party.step.swappers == set()
    assert party.all_say(1).deal().step.swappers == {"B"}


def test_an_unused_swap_serves_for_the_second_card():
    assert second_card().step.swappers == {"A"}


def test_a_swap_needs_a_card_that_no_later_turn_does():
    assert dealt("ABC", deck_size=9).step.swappers == set()
    assert dealt("ABC", deck_size=10).step.swappers == {"A"}


def test_majorities_are_of_those_present():
    assert passes(dealt().regroup(skip="E").answer(A=1, B=1, C=1, D=2), 1)
    assert passes(dealt().regroup(skip="DE").all_say(1), 2)


def test_a_withheld_rating_is_a_match():
    party = dealt("ABCD").answer(A=1, B=1, C=1, D=WITHHELD)
    assert party.result.picks["D"] is None and passes(party, 2)
    party = dealt("ABCD").answer(A=1, B=2, C=2, D=WITHHELD).answer(A=YES)
    assert party.step.asked == {"B", "C"}


def by_withholding(orange=False, **settings):
    party = dealt("ABCD", orange, **settings).regroup(skip="D", locked=True)
    return party.answer(A=4, B=4, C=2, D=WITHHELD)


@pytest.mark.parametrize(("orange", "coins"), [(False, 1), (True, 4)])
def test_a_majority_made_by_withholding_offers_the_coins_or_a_second_card(orange, coins):
    assert by_withholding(orange).kind == "second-card"
    assert passes(by_withholding(orange).answer(A=NO), coins)
    assert passes(by_withholding(orange).answer(A=YES).deal().answer(A=1, B=2, C=2), 0)


def test_it_pays_at_once_if_no_second_card_can_be_given():
    assert passes(by_withholding(deck_size=4, turns=1), 1)
    assert passes(second_card().answer(A=1, B=1, C=1, D=WITHHELD, E=2), 1)


def test_a_withheld_answer_is_coming_over():
    party = close().answer(A=YES).answer(C=YES, D=WITHHELD, E=NO)
    assert party.notes[1].startswith("C and D (withheld) came over")
    assert party.kind == "second-card" and passes(party.answer(A=NO), 1)
    assert passes(close().answer(A=YES).answer(C=YES, D=YES, E=WITHHELD), 1)


def test_a_focus_player_who_withholds_gets_no_coins_and_no_second_card():
    assert passes(dealt().answer(A=WITHHELD, B=1, C=1, D=1, E=1), 0)
    assert passes(dealt("AB").all_say(WITHHELD), 0)
    assert passes(close().answer(A=WITHHELD), 0)
    assert passes(by_withholding().answer(A=WITHHELD), 0)


def test_a_dissenter_who_is_skipped_stays_a_dissenter():
    party = close().answer(A=YES).regroup(skip="E").answer(C=YES, D=NO)
    assert party.kind == "second-card"


def test_with_every_dissenter_gone_persuading_fails():
    assert close().answer(A=YES).regroup(skip="CDE").kind == "second-card"
    assert close().regroup(skip="CDE").answer(A=YES).kind == "second-card"


def test_a_focus_player_skipped_after_the_rating_keeps_what_it_wins_and_no_more():
    assert passes(close().regroup(skip="A"), 0)
    assert passes(second_card().regroup(skip="A"), 0)
    assert passes(by_withholding().regroup(skip="A"), 1)
    assert passes(close().answer(A=YES).regroup(skip="A").all_say(YES), 1)
    assert passes(close().answer(A=YES).regroup(skip="A").all_say(NO), 0)


def test_a_card_that_no_panel_rated_is_replaced_if_it_can_be():
    assert dealt().answer(A=1).deal().standing.focus == "A"
    assert dealt().fork("ABC").deal().standing.focus == "A"
    assert passes(dealt(deck_size=5, turns=1).answer(), 0)


@pytest.mark.parametrize("orange", [False, True])
@pytest.mark.parametrize(("panel", "matches"), CELLS)
def test_reasons_pays_a_point_a_match_and_nothing_else(panel, matches, orange):
    assert passes(rated(panel, matches, own=4, variant="reasons", orange=orange), matches)


def test_withholding_in_reasons():
    assert passes(dealt("ABC", variant="reasons").answer(A=1, B=WITHHELD, C=2), 1)
    assert passes(dealt("ABC", variant="reasons").answer(A=WITHHELD, B=1, C=1), 0)


@pytest.mark.parametrize(
    ("variant", "order", "late"),
    [
        ("coins", "panel-first", None),
        ("reasons", "together", "A"),
        ("no-markers", "together", None),
        ("no-markers", "panel-first", "A"),
    ],
)
def test_who_shows_last(variant, order, late):
    assert dealt(variant=variant, order=order).step.late == late


def test_no_markers_scores_nothing_and_nobody_wins():
    party = rated(2, 1, variant="no-markers", turns=1).deal().all_say(1).deal().all_say(1)
    assert (party.kind, party.scores, party.standing.coins) == ("end", {}, {})
    assert (party.standing.won, sentence(party.standing.outcome)) == (
        None,
        "That was the last card.",
    )
