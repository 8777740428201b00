"""A deck file reads the same on every laptop, and all that is said about it is translated."""

import json
import re
from collections import defaultdict

import msgpack
import openpyxl
import pytest
from babel.messages import Catalog

from lanplay.cli import deck as commands
from lanplay.decks import vocabulary
from lanplay.decks.builtin import BUILTIN_DECKS
from lanplay.decks.cards import TRAIT_COLOURS
from lanplay.decks.readers.files import read_deck
from lanplay.decks.readers.typed import typed_card
from lanplay.decks.templates import COLUMNS, SUFFIXES, examples, template
from lanplay.decks.wire import unpack_deck
from lanplay.errors import LanplayError
from lanplay.i18n import language
from lanplay.i18n.colours import colour_name
from tests.i18n.pseudo import PSEUDO, speaking, untranslated
from tools.catalogues.files import compiled

TEXT_HEADERS = "text, card text, card, question, prompt, caption, statement, phrase"
SAMPLE_WORDS = {
    "de": {
        ("key: headers", "trait, trait name"): "Eigenschaft, Eigenschaften",
        ("key: headers", "definition, description, meaning"): "Bedeutung, Erklärung",
        ("key: headers", "colour, color"): "Farbe",
        ("key: colours", "green"): "grün",
        # Taken in English, which must keep its meaning.
        ("key: colours", "blue"): "blau, red",
        (None, "Rule reader"): "Regelfuchs",
    },
    "es": {("key: headers", TEXT_HEADERS): "Texto, texto de la carta"},
    "sv": {("key: colours", "red"): "röd, rött", ("key: colours", "purple"): "lila"},
}


@pytest.fixture
def sample_languages(tmp_path, monkeypatch):
    """In the place of the real ones, so that these tests don't depend on a translator's choices."""
    for code, words in SAMPLE_WORDS.items():
        catalogue = Catalog(code)
        for (context, english), theirs in words.items():
            catalogue.add(english, theirs, context=context)
        folder = tmp_path / "locale" / code / "LC_MESSAGES"
        folder.mkdir(parents=True)
        (folder / "lanplay.mo").write_bytes(compiled(catalogue))
    monkeypatch.setattr(language, "CATALOGUES", tmp_path / "locale")
    forget_languages()
    yield
    forget_languages()


def forget_languages():
    for each in (language.codes, language.load, *vars(vocabulary).values()):
        if hasattr(each, "cache_clear"):
            each.cache_clear()


def read_everywhere(path):
    decks, notes = set(), ()
    for code in language.codes():
        with speaking(code):
            reading = read_deck(str(path))
        decks.add(reading.deck)
        notes += reading.notes
    (deck,) = decks
    return [tuple(filter(None, (c.text, c.detail, c.colour))) for c in deck.cards], notes


@pytest.mark.parametrize(
    ("name", "content", "card"),
    [
        ("a.csv", "Eigenschaft;Bedeutung;Farbe\nLieb;Hilft.;röd", ("Lieb", "Hilft.", "red")),
        ("a.csv", "FARBE,Erklärung:,Eigenschaften\nGrün,Hilft.,Lieb", ("Lieb", "Hilft.", "green")),
        ("a.csv", "trait,Bedeutung,colour\nLieb,Hilft.,Lila", ("Lieb", "Hilft.", "purple")),
        ("a.csv", "trait,meaning,color\nKind,Helps.,red", ("Kind", "Helps.", "red")),
        ("a.csv", "Texto\nHola", ("Hola",)),
        (
            "a.json",
            '[{"Eigenschaft":"A","Bedeutung":"B","Farbe":"rött"}]',
            ("A", "B", "red"),
        ),
    ],
)
def test_any_language_reads_alike_on_every_laptop(sample_languages, tmp_path, name, content, card):
    (tmp_path / name).write_text(content, "utf-8")
    cards, notes = read_everywhere(tmp_path / name)
    assert cards == [card]
    assert not notes


def test_a_further_word_for_a_header_is_not_dropped_silently(sample_languages, tmp_path):
    (tmp_path / "a.txt").write_text("Texto de la carta\nHola")
    cards, notes = read_everywhere(tmp_path / "a.txt")
    assert cards == [("Hola",)] and "is the header" in notes[0]


def test_a_typed_colour_is_kept_in_english(sample_languages):
    assert typed_card("Snäll", "Hjälper.", "Röd").colour == "red"


def test_new_writes_the_players_language(sample_languages):
    with speaking("de"):
        lines = template("orangino", ".csv").decode("utf-8-sig").splitlines()
    assert lines[0] == "Eigenschaft;Bedeutung;Farbe"
    assert re.fullmatch("Regelfuchs;.*;blau", lines[2])


@pytest.mark.slow
@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("game", COLUMNS)
@pytest.mark.parametrize("are_real", [True, False])
def test_what_new_writes_reads_back_everywhere(request, tmp_path, are_real, game, suffix):
    if not are_real:
        request.getfixturevalue("sample_languages")
    for code in language.codes():
        with speaking(code):
            commands.new(str(path := tmp_path / f"{code}{suffix}"), game)
            written = examples(game)
        cards, notes = read_everywhere(path)
        assert [card[:2] for card in cards] == [row[:2] for row in written] and not notes
        if game == "orangino":
            assert [card[2] for card in cards] == ["orange", "blue", "yellow"]


def test_no_word_means_two_things():
    found = defaultdict(set)
    for code in language.codes():
        messages = language.load(code).messages
        for meaning, words in vocabulary.words_by_meaning(messages.pgettext).items():
            for word in words.split(","):
                found[word] |= {meaning, vocabulary.meaning_of(word)}
    assert {word: each for word, each in found.items() if len(each) > 1} == {}


@pytest.mark.parametrize("code", language.codes())
def test_the_colours_on_the_screen_and_in_a_workbook_are_understood(tmp_path, code):
    with speaking(code):
        shown = list(map(colour_name, TRAIT_COLOURS))
        commands.new(str(tmp_path / "a.xlsx"), "orangino")
    (choice,) = openpyxl.load_workbook(tmp_path / "a.xlsx").active.data_validations.dataValidation
    for words in (shown, choice.formula1.strip('"').split(",")):
        assert list(map(vocabulary.meaning_of, words)) == list(TRAIT_COLOURS)
    assert len(choice.prompt) < 255, "the colours' sides are cut short"


@pytest.mark.parametrize("code", language.codes())
@pytest.mark.parametrize(
    ("content", "advised"),
    [
        ("1;2\n3;4", ["text", "trait", "definition"]),
        ('{"1": 2}', ["text", "trait", "definition"]),
        ("text,trait,definition\n1,2,3", ["text", "trait"]),
        ("trait,colour\n1,red", ["trait", "definition"]),
    ],
)
def test_advice_names_headers_that_are_understood(tmp_path, code, content, advised):
    (tmp_path / "a.csv").write_text(content)
    with speaking(code), pytest.raises(LanplayError) as refusal:
        read_deck(str(tmp_path / "a.csv"))
    words = re.findall(r'["„“«”]\s?(\w+)\s?["“”»]', str(refusal.value))
    assert [vocabulary.meaning_of(word, usual=True) for word in words] == advised


@pytest.mark.parametrize("code", language.codes())
def test_advice_names_every_colour(code):
    with speaking(code), pytest.raises(LanplayError) as refusal:
        typed_card("1", "2", "3")
    assert {*TRAIT_COLOURS} <= {*map(vocabulary.meaning_of, re.findall(r"\w+", str(refusal.value)))}


# The files' own words have no Latin letters, but for headers and colours.
FILES = {
    "я.csv": "Я\n\ntrait,meaning,colour,\nА,Б,,Ю\nа,В,red\ntrait,meaning,colour,\n,,red\n",
    "я.md": "# Я\n" + "- А\x07\n" * 13,
    "я.txt": "А,Б\nВ,Г\n",
    "б.csv": "trait,definition,colour\nА,Б,В",
    "в.csv": "trait,definition\nА,",
    "г.csv": "trait,colour\nА,red",
    "д.csv": "text,trait\nА,Б",
    "е.csv": "А,Б\nВ,Г",
    "ж.csv": "text,Ю\nА,Б,В",
    "з.csv": 'text\n"А',
    "и.csv": "image\nА.png",
    "к.txt": "Я" * 301,
    "л.txt": "",
    "м.txt": "%PDF-",
    "н.json": "[",
    "о.json": "[[1]]",
    "п.xlsx": "PK\x03\x04",
    "р.png": "Я",
    "с" * 300: None,
    "т.csv": None,
}


@pytest.mark.parametrize("name", FILES, ids=range(len(FILES)))
def test_all_that_is_said_of_a_file_is_translated(tmp_path, monkeypatch, capsys, name):
    monkeypatch.chdir(tmp_path)
    if FILES[name] is not None:
        (tmp_path / name).write_text(FILES[name], "utf-8")
    with speaking(PSEUDO):
        try:
            commands.check(name, as_json=False)
        except LanplayError as error:
            print(error)
    said = capsys.readouterr().out
    names = (name, "png PDF text trait One of Us Orangino", *BUILTIN_DECKS)
    assert said and untranslated(re.sub(r"--\w+ \w+", "", said), *names) == set()


def test_a_built_in_deck_is_listed_in_the_players_language(capsys):
    with speaking(PSEUDO):
        commands.check("orangino", as_json=False)
    assert untranslated(capsys.readouterr().out, "orangino Orangino") == set()


def test_why_a_peers_deck_is_refused_is_translated():
    with speaking(PSEUDO), pytest.raises(LanplayError, match=" 300 ") as refusal:
        unpack_deck(msgpack.packb([1, "A", [["a", "text", "x" * 301, "", ""]]]))
    assert untranslated(str(refusal.value)) == set()


def test_check_prints_english_colours_for_programs(sample_languages, tmp_path, capsys):
    (tmp_path / "a.csv").write_text("Eigenschaft;Bedeutung;Farbe\nLieb;Hilft.;röd", "utf-8")
    commands.check(str(tmp_path / "a.csv"), as_json=True)
    assert json.loads(capsys.readouterr().out)["cards"][0]["colour"] == "red"
