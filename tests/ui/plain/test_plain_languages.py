"""Plain mode in other languages: its sentences, and the words that it takes."""

import re
from pathlib import Path

import pytest

import lanplay.ui
from lanplay.cli.arguments import parse
from lanplay.cli.flags import read_flags
from lanplay.decks.builtin import builtin_deck
from lanplay.decks.cards import Card, Deck
from lanplay.games import GAMES, every_dial
from lanplay.i18n.language import codes, spoken
from lanplay.session.commands import (
    AddFile,
    AddGuest,
    ChangeSettings,
    Leave,
    Ready,
    TakeBack,
    TypeCard,
)
from lanplay.text import unaccented
from lanplay.ui.frontend import Taste
from lanplay.ui.plain import words as plain_words
from lanplay.ui.plain.face import PlainFace
from lanplay.ui.plain.help import game_help, lobby_help
from tests.i18n.pseudo import PSEUDO, speaking, untranslated
from tests.i18n.small_catalogues import only_these_languages
from tests.ui import scenes, views
from tests.ui.plain.test_plain import converse
from tests.ui.views import PICTURE, Script, lobby

COMMAND, VALUE = "key: a typed command", "key: typed after a command"
TRAITS = {card.text: card.id for card in builtin_deck("orangino").cards}
FRENCH = {
    "lanplay": {
        (COMMAND, "ready"): "prêt",
        (COMMAND, "leave"): "quitter",
        (COMMAND, "yes"): "oui",
        (COMMAND, "guest"): "invité",
        (COMMAND, "card"): "carte",
        (COMMAND, "take back"): "carte à reprendre",
        (COMMAND, "add"): "ajouter",
        (COMMAND, "ban"): "exclure",
        (COMMAND, "family"): "famille",
        (VALUE, "off"): "désactivé",
        (VALUE, "mine"): "les miennes",
        ("key for yes", "y"): "o",
        (None, "red"): "rouge",
        ("key: colours", "red"): "rouge",
        (None, "coins"): "pièces",
        (None, "panel first"): "jury d'abord",
        (None, "Type {guest} and a name."): "Tapez {guest} et un nom.",
    },
    "cards": {
        (TRAITS["Stylish"], "Stylish"): "Élégant",
        # A false friend: the English name of another trait.
        (TRAITS["Jealous"], "Jealous"): "Vain",
    },
}


@pytest.fixture
def french(tmp_path):
    with only_these_languages(tmp_path / "locale", fr=FRENCH), speaking("fr"):
        yield


def meanings():
    """Each word that is taken in the spoken language, with what it should mean."""
    english = [(command.replace("-", " "), command) for command in plain_words.commands()]
    own = (*plain_words.commands().items(), *plain_words.yes_and_no_keys().items())
    return [*english, *plain_words.SYNONYMS.items(), *((word, command) for command, word in own)]


def misread():
    return {
        word
        for word, command in meanings()
        for form in (word, word.upper(), unaccented(word))
        if plain_words.read(f"{form} Zoë B") != (command, "Zoë B")
    }


@pytest.mark.parametrize("code", codes())
def test_no_two_words_of_a_language_clash_nor_one_with_english(code):
    with speaking(code):
        assert misread() == set()
        values = plain_words.values()
        for english, word in values.items():
            assert plain_words.meant(word, values) == plain_words.meant(english, values) == english
        # A number is a pick.
        assert not any(word[0].isdigit() for word, _ in meanings())


def test_a_clash_would_be_found(tmp_path):
    clashes = {(COMMAND, "card"): "kort", (COMMAND, "cards"): "kört", (COMMAND, "new"): "start"}
    with only_these_languages(tmp_path, sv={"lanplay": clashes}), speaking("sv"):
        assert misread() == {"kört", "start"}


@pytest.mark.parametrize("code", codes())
def test_the_help_names_the_commands_in_each_language(code):
    with speaking(code):
        told = " ".join([*lobby_help(), *game_help()])
        unnamed = {command for command, word in plain_words.commands().items() if word not in told}
    # The help names a key for these instead.
    assert unnamed <= {"help", "leave", "yes", "no", "ready", "back"}


def test_every_shipped_dial_and_every_command_in_a_hint_has_a_word(monkeypatch):
    # A new game's dials go by their English names until someone gives them words.
    shipped = {name: GAMES[name] for name in ("one-of-us", "orangino")}
    monkeypatch.setattr("lanplay.games.GAMES", shipped)
    source = "".join(path.read_text("utf-8") for path in Path(lanplay.ui.__path__[0]).rglob("*.py"))
    hinted = set(re.findall(r'\btyped\("([^"]+)"\)', source))
    assert hinted and {*hinted, *every_dial()} <= plain_words.commands().keys()


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("prêt", Ready(True)),
        ("PRET", Ready(True)),
        ("ready", Ready(True)),
        ("invite Zoë", AddGuest("Zoë")),
        ("carte À  demain", TypeCard("À  demain")),
        ("carte a reprendre", TakeBack()),
        ("ajouter les miennes", AddFile("mine")),
        ("add mine", AddFile("mine")),
        ("famille desactive", ChangeSettings({"family": "off"})),
        ("famille on", ChangeSettings({"family": "on"})),
        ("variant pieces", ChangeSettings({"variant": "coins"})),
        ("order jury d'abord", ChangeSettings({"order": "panel-first"})),
        ("exclure elegant,Patient", ChangeSettings({"ban": ["Stylish", "Patient"]})),
        ("only stylish,vain,Nope", ChangeSettings({"only": ["Stylish", "Jealous", "Nope"]})),
    ],
)
def test_a_command_is_taken_in_either_language_and_sent_in_english(french, line, command):
    assert converse(lobby(), line)[1] == [command]


def test_a_hint_names_the_players_word(french):
    assert converse(lobby(), "guest")[0].endswith("Tapez invité et un nom.")


@pytest.mark.parametrize("yes", ["o", "Oui", "y", "yes"])
def test_yes_is_taken_in_either_language(french, yes):
    said, sent = converse(Script("one-of-us").deal(PICTURE).view(), "quitter", yes)
    assert said.endswith("Type o or n.") and sent == [Leave()]


def test_ones_own_deck_keeps_its_own_names(french):
    deck = Deck("ours", (Card("1", "trait", "Élégant", "", "red"),))
    sent = converse(lobby("orangino", deck=deck), "only elegant")[1]
    assert sent == [ChangeSettings({"only": ["Élégant"]})]


def test_flags_take_the_players_words_and_the_table_gets_the_english(french):
    flags = ["--only", "élégant", "--only", "Patient", "--ban", "Vain", "--colours", "Rouge,blue"]
    requested = read_flags(parse(flags)).config.requested
    wanted = {"only": "Stylish\nPatient", "ban": "Jealous", "colours": "red,blue"}
    assert requested.items() >= wanted.items()
    assert converse(lobby(), "colours rouge")[1][0].settings == {"colours": "red"}


@pytest.mark.parametrize("name", ["fr", "FR-ca", "francais"])
def test_the_language_can_be_changed_and_is_remembered(tmp_path, name):
    said, kept = [], {}
    face = PlainFace(Taste(), said.append, kept.update)
    face.show(lobby())
    with only_these_languages(tmp_path, fr=FRENCH):
        face.type("language klingon", pytest.fail)
        assert said[-1] == "Type language and one of these: en (English) or fr (Français)."
        assert (kept, spoken().code) == ({}, "en")
        face.type(f"language {name}", pytest.fail)
        face.type("guest", pytest.fail)
    assert (kept, said[-1]) == ({"language": "fr"}, "Tapez invité et un nom.")


@pytest.mark.slow
@pytest.mark.parametrize("group", scenes.GROUPS)
def test_all_that_plain_mode_says_is_translated(group):
    words = [word for word, _ in meanings()]
    # In English, each word is among them twice.
    lines = {"", "x", "0", "9 9", "save x", "point x", *words} - {"save", "language"}
    allowed = (
        *words,
        *plain_words.values(),
        *codes(),
        *GAMES,
        *every_dial(),
        # A refused setting lists the values that it takes.
        *(variant for game in GAMES.values() for variant in game.variants),
        *(str(word) for dial in every_dial().values() for word in dial.words),
        "all pictures texts off on",
        "One of Us Orangino lanplay audit doctor",
        *lobby().lobby.words,
        # People's text in the scenes.
        "Eve Finn TV kitchen Owls Tidy Holidays jokes.txt",
        *views.FOUR,
        *views.CROWD,
        *scenes.TEAMS,
        *(f"{c.text} {c.detail}" for c in vars(views).values() if isinstance(c, Card)),
    )
    with speaking(PSEUDO):
        for name, view, *_ in scenes.GROUPS[group]():
            said = [converse(view, line)[0] for line in sorted(lines)]
            given = [
                *view.problems,
                *(notice.text for notice in view.notices),
                *([view.play.trouble.text] if view.play and view.play.trouble else []),
            ]
            if view.invitation:
                given += "http", *view.invitation.problems
                given += [system.title for system in view.invitation.systems]
            if view.ending:
                given += view.ending.fingerprint, view.ending.transcript or ""
            assert untranslated(" ".join(said), *allowed, *given) == set(), name
