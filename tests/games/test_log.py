"""The log that a game's states share."""

import pytest

from lanplay.games.log import Log


def test_two_branches_keep_their_own_entries():
    trunk = Log().plus("a", "b")
    left, right = trunk.plus("c"), trunk.plus("d", "e")
    assert [list(log) for log in (trunk, left.plus("f"), right)] == [
        ["a", "b"],
        ["a", "b", "c", "f"],
        ["a", "b", "d", "e"],
    ]


def test_an_earlier_log_does_not_show_what_came_later():
    early = Log().plus("a", "b")
    assert early.plus("c") != early == Log().plus("a").plus("b")
    assert (early[-1], early[1:], list(reversed(early))) == ("b", ("b",), ["b", "a"])
    with pytest.raises(IndexError):
        early[2]
