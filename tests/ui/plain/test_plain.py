"""Plain mode's sentences and commands."""

import re

import pytest
from prompt_toolkit.key_binding import KeyPress

from lanplay.decks.builtin import builtin_deck
from lanplay.i18n.sentences import sentence
from lanplay.session.commands import (
    AddFile,
    ChangeSettings,
    End,
    JoinTeam,
    Leave,
    Ready,
    Remove,
    ReplaceDeck,
    TakeBack,
    TypeCard,
)
from lanplay.session.view import Trouble
from lanplay.ui.frontend import Taste
from lanplay.ui.plain.face import PlainFace
from lanplay.ui.plain.keyboard import LineEditor
from lanplay.ui.wording.game import Explains
from tests.ui.scenes import GROUPS
from tests.ui.views import PICTURE, Script, lobby


def converse(view, *lines):
    said, sent = [], []
    face = PlainFace(Taste(), said.append)
    face.show(view)
    for line in lines:
        face.type(line, sent.append)
    return "\n".join(said), sent


def test_a_picture_is_described_and_a_pick_is_never_repeated():
    view = Script("one-of-us").deal(PICTURE).view()
    (first, one), (second, other) = converse(view, "1"), converse(view, "4")
    assert first == second and "Picture: What it shows, in words." in first
    assert (one[0].value, other[0].value) == ("Ann", "Dev")


def test_leaving_a_game_asks_first():
    view = Script("one-of-us").deal(PICTURE).view()
    assert converse(view, "q", "n", "q", "1")[1] == []
    assert converse(view, "q", "y")[1] == [Leave()]
    assert converse(view, "end", "n", "end")[1] == []
    assert converse(view, "end", "y")[1] == [End()]
    assert converse(view, "end", "q")[1] == [Leave()]


def test_a_fork_is_announced_only_when_it_is_on_offer():
    game, trouble = Script("one-of-us").deal(PICTURE), Trouble("alone", "", ("fork",))
    assert sentence(Explains.FORKING()) not in converse(game.view(), "carry on")[0]
    assert sentence(Explains.FORKING()) in converse(game.view(trouble=trouble), "carry on")[0]


def test_the_traits_in_the_help_exist():
    named = re.search(r"only (\w+),(\w+)", converse(lobby(), "?")[0]).groups()
    assert set(named) <= {card.text for card in builtin_deck("orangino").cards}


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("", Ready(True)),
        ("Game Orangino", ChangeSettings({"game": "orangino"})),
        ("cards 7", ChangeSettings({"cards": 7})),
        ("team Owls", JoinTeam("Owls")),
        ("remove bob", Remove("Bob")),
        ("deck my cards.csv", ReplaceDeck("my cards.csv")),
    ],
)
def test_lobby_commands(line, command):
    assert converse(lobby(), line)[1] == [command]


def test_card_alone_takes_the_next_line_as_a_card_even_if_it_is_a_command():
    said, sent = converse(lobby(), "card", "leave", "cards 7")
    assert sent == [TypeCard("leave"), ChangeSettings({"cards": 7})]
    assert "Type your card" in said


@pytest.mark.slow
def test_any_line_on_any_screen_gets_an_answer_or_a_command():
    lines = ("?", "rules", "status", "mine", "skip", "point", "0", "12345", "²", "join 9", "\x1b[A")
    for _, view, *_ in (scene for group in GROUPS.values() for scene in group()):
        if view.lobby or view.play:
            silence = converse(view)
            assert all(converse(view, line) != silence for line in lines)


def test_the_windows_line_editor_echoes_only_when_told():
    class Console:
        def read_keys(self):
            return [KeyPress(key) for key in "ax\b\ud83c\udf89\r"]

    shown, lines = [], []
    editor = LineEditor(shown.append)
    editor.poll(Console(), lines.append)
    editor.echoes = False
    editor.poll(Console(), lines.append)
    assert lines == ["a🎉"] * 2 and "".join(shown) == "ax\b \b🎉\n"


@pytest.mark.parametrize(
    ("game", "line", "command"),
    [
        ("one-of-us", "card Sings; Badly", TypeCard("Sings; Badly")),
        (
            "orangino",
            "card Calm;Stays so",
            TypeCard("Calm", "Stays so"),
        ),
        (
            "orangino",
            "Card Calm ; Stays so ; blue",
            TypeCard("Calm", "Stays so", "blue"),
        ),
        ("one-of-us", "add My Photos/2024", AddFile("My Photos/2024")),
        ("one-of-us", "add Mine", AddFile("mine")),
        ("one-of-us", "take back", TakeBack()),
        ("orangino", "ban vain, Jealous", ChangeSettings({"ban": ["Vain", "Jealous"]})),
        ("one-of-us", "kinds Pictures", ChangeSettings({"kinds": "pictures"})),
        ("one-of-us", "kinds all", ChangeSettings({"kinds": "all"})),
        ("one-of-us", "family on", ChangeSettings({"family": "on"})),
        ("orangino", "family off", ChangeSettings({"family": "off"})),
    ],
)
def test_commands_about_the_cards(game, line, command):
    assert converse(lobby(game, takes_traits=game == "orangino"), line)[1] == [command]


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("card Calm", "with ; between them."),
        ("card a;b;c;d", "with ; between them."),
        ("add", "Type add and a path, or: add mine."),
    ],
)
def test_half_a_command_about_the_cards_is_told_its_form(line, reply):
    said, sent = converse(lobby("orangino", takes_traits=True), line)
    assert said.endswith(reply) and sent == []


def test_a_bare_ban_lifts_the_bans_and_a_wrong_choice_lists_the_right_ones():
    said, sent = converse(lobby(), "ban", "kinds songs", "family")
    assert sent == [ChangeSettings({"ban": ""})]
    assert "'pictures', 'texts'" in said and "'off', 'on'" in said
