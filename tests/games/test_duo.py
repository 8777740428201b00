import pytest

from lanplay.i18n.sentences import sentence
from tests.games.party import WITHHELD, Party


def duo(**settings):
    return Party("AB", game="orangino", variant="duo", **settings)


def test_both_seal_two_numbers_for_one_card():
    step = duo().deal().step
    assert (step.kind, step.asked, len(step.questions)) == ("rate-both", {"A", "B"}, 2)
    assert [option.value for option in step.options] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("second", "verdict", "reason"),
    [
        ((2, 1), "You see each other alike.", "You agree about both of you."),
        ((2, 4), "One surprise.", "You differ about A."),
        ((4, 1), "One surprise.", "You differ about B."),
        ((1, 2), "Two surprises.", "You differ about both of you."),
    ],
)
def test_each_self_image_is_set_beside_the_others_view(second, verdict, reason):
    result = duo().deal().answer(A=(1, 2), B=second).result
    assert (sentence(result.verdict), sentence(result.reason), result.scored) == (
        verdict,
        reason,
        None,
    )


def test_ten_cards_and_no_score():
    party = duo()
    for _ in range(10):
        party.deal().all_say((1, 1))
    assert (party.kind, party.scores, party.standing.won) == ("end", {}, None)


def test_a_withheld_pick_means_no_comparison_for_that_card():
    party = duo(cards=1).deal().answer(A=(1, 2), B=WITHHELD)
    assert (sentence(party.result.verdict), party.kind) == ("No comparison.", "end")


def test_a_card_that_neither_rated_does_not_count():
    assert duo(cards=1).deal().answer().kind == "deal"


def test_either_may_swap_once_for_each_card_while_there_is_a_spare():
    party = duo(deck_size=12).deal()
    assert party.step.swappers == {"A", "B"}
    assert party.swap("B").deal().step.swappers == set()
    assert party.notes == ["B swapped the card."]
    party.all_say((1, 1)).deal().swap("A").deal().all_say((1, 1))
    assert party.deal().step.swappers == set()


def test_no_latecomer_is_ever_seated():
    assert not duo().has_room("C")
    party = duo().fork("A")
    assert party.kind == "pause" and not party.has_room("C")


def test_a_time_limit_ends_it_after_the_open_card():
    party = duo(minutes=1)
    for _ in range(11):
        party.deal().all_say((1, 1))
    assert party.deal().all_say((1, 1), time_up=True).kind == "end"
    party = duo(minutes=1).deal().all_say((1, 1)).deal(time_up=True)
    assert (party.kind, party.notes) == ("end", ["Time is up."])
