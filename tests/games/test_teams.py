import pytest

from lanplay.i18n.sentences import sentence
from tests.games.party import LETTERS, NO, WITHHELD, YES, Party

MIXED = ["A:Owls", "B:owls", "C", "D"]
FOURTEEN = [f"{name}:Team {n // 2}" for n, name in enumerate(LETTERS[:14])]


def names(party):
    return [option.value for option in party.step.options]


def test_pairs_and_solos_mix_and_a_pair_is_picked_as_one():
    party = Party(MIXED).deal()
    assert (names(party), party.step.asked) == (["Owls", "C", "D"], set("ABCD"))
    assert party.standing.teammates == {"A": "B", "B": "A"}
    assert party.standing.colours["A"] == party.standing.colours["B"]


def test_a_pair_on_one_laptop_plays_under_its_name():
    party = Party(["A:Owls", "C", "D"]).deal()
    assert (names(party), party.standing.teammates) == (["Owls", "C", "D"], {})


def test_scoring_counts_colours():
    assert Party(MIXED).deal().answer(A=1, B=1, C=2, D=3).scores == {"table": 0}
    party = Party(MIXED).deal().answer(A=1, B=1, C=2, D=2)
    assert (party.scores, sentence(party.result.reason)) == ({"table": 1}, "2 of 3 picked C.")


def test_a_pair_with_two_picks_agrees_with_nobody_and_still_counts():
    party = Party(MIXED).deal().answer(A=2, B=3, C=2, D=3)
    assert (party.scores, list(party.result.split)) == ({"table": 0}, ["Owls"])
    assert party.result.picks["Owls"] is None
    assert Party([*MIXED, "E"]).deal().answer(A=1, B=3, C=2, D=2, E=4).scores == {"table": 0}


@pytest.mark.parametrize("going", ["skip", "leave"])
def test_a_lone_remaining_teammate_decides(going):
    party = Party(MIXED).deal().regroup(**{going: "A"}).answer(B=2, C=2, D=3)
    assert party.scores == {"table": 1}


def test_withholding_cannot_mend_a_split():
    party = Party(MIXED).deal().answer(A=WITHHELD, B=2, C=2, D=3)
    assert (party.scores, party.result.split) == ({"table": 0}, {})


def test_the_pause_counts_colours():
    assert Party(MIXED).regroup(skip="D").kind == "pause"


def test_the_vote_on_overtime_counts_laptops():
    party = Party(MIXED, cards=1).deal().answer(A=1, B=1, C=2, D=3)
    assert party.answer(A=NO, B=NO, C=YES, D=YES).kind == "end"


def test_fourteen_play_as_seven_colours():
    party = Party(FOURTEEN).deal()
    assert len(party.step.options) == 7 and not party.has_room("Z:Team 0")
    party.answer(**dict.fromkeys("ABCDEFGH", 7), **dict.fromkeys("IJKLMN", 1))
    assert sentence(party.result.reason) == "4 of 7 picked Team 6."


def test_with_seven_colours_there_is_room_only_in_a_team():
    party = Party(["A:Owls", *"BCDEFG"])
    assert not party.has_room("H") and party.has_room("H:OWLS")
    assert party.regroup(join=["H:OWLS"]).standing.teammates == {"A": "H", "H": "A"}


def test_a_third_member_plays_alone_until_a_place_in_the_pair_is_free():
    party = Party(["A:Owls", "B:Owls", "C:Owls", *"DEFGH"])
    assert names(party.deal())[:2] == ["Owls", "Owls (2)"]
    party.all_say(1).regroup(leave="A")
    assert party.standing.teammates == {"B": "C", "C": "B"} and party.has_room("I")
    assert "I" in party.regroup(join="I").deal().step.asked


def test_a_team_cannot_pass_for_a_player_or_go_nameless():
    assert names(Party(["A", "B:a", "C:\u200b"]).deal()) == ["A", "a (2)", "C"]
