"""Each of JSON mode's names still means what docs/interface.md says."""

import json

import pytest

from lanplay.decks.choices import Choices
from lanplay.errors import LanplayError
from lanplay.session import commands
from lanplay.ui.json.commands import COMMANDS, parse_command

MEANINGS = [
    ({"do": "answer", "id": 2, "value": "Bo"}, commands.Answer(2, "Bo")),
    ({"do": "answer", "id": 2, "value": [1, 4]}, commands.Answer(2, (1, 4))),
    ({"do": "point", "value": "Bo", "seat": "Gus"}, commands.Point("Bo", seat="Gus")),
    ({"do": "swap"}, commands.Swap()),
    ({"do": "caption", "value": {"number": 2, "caption": " Us"}}, commands.CaptionPhoto(2, "Us")),
    ({"do": "omit", "value": 2}, commands.LeaveOutPhoto(2)),
    ({"do": "include", "value": 2}, commands.LeaveOutPhoto(2, is_left_out=False)),
    ({"do": "skip", "player": "Bo"}, commands.Skip("Bo")),
    ({"do": "remove", "value": "Bo"}, commands.Remove("Bo")),
    ({"do": "unskip", "player": "Bo"}, commands.Unskip("Bo")),
    ({"do": "back"}, commands.ComeBack()),
    ({"do": "fork"}, commands.Fork()),
    ({"do": "end"}, commands.End()),
    ({"do": "leave", "seat": "Gus"}, commands.Leave(seat="Gus")),
    ({"do": "later"}, commands.KeepForLater()),
    ({"do": "ready"}, commands.Ready(True)),
    ({"do": "ready", "value": False}, commands.Ready(False)),
    ({"do": "same"}, commands.SameAsLastTime()),
    ({"do": "start"}, commands.Start()),
    ({"do": "set", "value": {"family": True}}, commands.ChangeSettings({"family": "on"})),
    ({"do": "deck", "value": "a.csv"}, commands.ReplaceDeck("a.csv")),
    ({"do": "add-deck", "value": "mine"}, commands.AddFile(commands.KEPT_CARDS)),
    (
        {"do": "read-again", "id": 1, "value": {"column": 2}},
        commands.ReadAgain(1, Choices(column=2)),
    ),
    ({"do": "card", "value": "Hums"}, commands.TypeCard("Hums")),
    (
        {"do": "card", "value": {"trait": "Calm", "definition": "Is so.", "color": "blue"}},
        commands.TypeCard("Calm", "Is so.", "blue"),
    ),
    ({"do": "take-back"}, commands.TakeBack()),
    ({"do": "name", "value": "Ada"}, commands.Rename("Ada")),
    ({"do": "team"}, commands.JoinTeam("")),
    ({"do": "watch", "value": False}, commands.Watch(False)),
    ({"do": "join"}, commands.Join(None)),
    ({"do": "table", "value": "kitchen"}, commands.SitAt("kitchen")),
    ({"do": "connect", "value": "10.0.0.2:1"}, commands.Connect("10.0.0.2:1")),
    ({"do": "share"}, commands.Invite(True)),
    ({"do": "share", "value": False}, commands.Invite(False)),
    ({"do": "bot"}, commands.AddBot()),
    ({"do": "guest", "value": "Gus"}, commands.AddGuest("Gus")),
]


def parsed(fields):
    return parse_command(json.dumps(fields).encode())


def test_each_name_gives_its_command():
    assert [parsed(fields) for fields, _ in MEANINGS] == [command for _, command in MEANINGS]
    assert {fields["do"] for fields, _ in MEANINGS} == set(COMMANDS), "Add a row to MEANINGS."


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ([], "one of: answer"),
        ({"do": "dance"}, "one of: answer"),
        ({"do": "answer", "id": True, "value": 1}, "No ask has that id"),
        ({"do": "answer", "id": 1, "value": 1.5}, "not one of the options"),
        ({"do": "answer", "id": 1, "value": [[1]]}, "nested too deeply"),
        ({"do": "set", "value": "cards"}, "Settings are an object"),
        ({"do": "omit", "value": True}, "Say which photo"),
        ({"do": "caption", "value": "Us"}, "A caption is an object"),
        ({"do": "caption", "value": {"number": 1, "caption": "x" * 301}}, "over 300"),
        ({"do": "deck", "value": 7}, "by its path"),
        ({"do": "card", "value": {"trait": "Calm"}}, "A card is a text"),
        ({"do": "name", "value": 7}, "1 to 32 characters"),
        ({"do": "name", "value": "\ud800"}, "surrogate"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused_with_its_cause(fields, cause):
    with pytest.raises(LanplayError, match=cause):
        parsed(fields)
