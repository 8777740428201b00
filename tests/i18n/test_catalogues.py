"""Every language is complete and compiled, and no sentence of the source goes round them."""

import gettext
import io

import pytest
from babel.messages import Catalog
from babel.messages.mofile import read_mo

from lanplay.i18n.language import CARDS_DOMAIN, MESSAGES_DOMAIN, codes
from tools.catalogues import files
from tools.catalogues.bypasses import bypasses
from tools.catalogues.extraction import SOURCE

PLURAL = "One card for {who}", "{n} cards for {who}"


@pytest.fixture(scope="module")
def templates():
    return files.templates()


def entries(catalogue):
    return [(entry.context, entry.id, entry.string) for entry in catalogue if entry.id]


def test_the_promised_languages_are_there():
    assert {"en", "de", "es", "fr", "sv"} <= set(codes())


@pytest.mark.xdist_group("templates")
@pytest.mark.parametrize("domain", [MESSAGES_DOMAIN, CARDS_DOMAIN])
@pytest.mark.parametrize("code", codes()[1:])
def test_a_catalogue_is_complete_and_compiled(templates, code, domain):
    catalogue = files.read(code, domain)
    faults = list(files.faults(catalogue, templates[domain]))
    assert faults == [], "Run `python -m tools.catalogues`, translate, and run it again."
    # Not byte for byte, since the header names the version of Babel.
    with files.path_of(code, domain).with_suffix(".mo").open("rb") as file:
        assert entries(read_mo(file)) == entries(read_mo(io.BytesIO(files.compiled(catalogue))))


@pytest.mark.parametrize(
    ("english", "translated", "faults"),
    [
        ("{who} won.", "{who} vann.", []),
        ("{who} won.", "", ["missing"]),
        ("{who} won.", "{vem} vann.", ["placeholders differ"]),
        ("{who} won.", "Någon vann.", ["placeholders differ"]),
        ("{who} won.", "{who vann.", ["placeholders differ"]),
        ("{who} won.", "{who.__class__} vann.", ["placeholders differ"]),
        (PLURAL, ("{n} kort till {who}", "{n} kort till {who}"), []),
        (PLURAL, ("Ett kort till {who}", ""), ["missing"]),
        (PLURAL, ("Ett kort", "{n} kort till {who}"), ["placeholders differ"]),
        (PLURAL, ("Ett kort till {who}", "Kort till {who}"), ["placeholders differ"]),
    ],
)
def test_a_faulty_translation_is_found(english, translated, faults):
    template, catalogue = Catalog(), Catalog("sv")
    template.add(english)
    catalogue.add(english, translated)
    assert [fault.split(":")[0] for fault in files.faults(catalogue, template)] == faults


def test_a_reworded_sentence_is_stale_and_then_missing():
    template, catalogue = Catalog(), Catalog("sv")
    template.add("You have won.")
    catalogue.add("You won.", "Du vann.")
    assert list(files.faults(catalogue, template)) == [
        "stale: 'You won.'",
        "missing: 'You have won.'",
    ]


def source_of(**places):
    """A template: each sentence, with the files in which it is written."""
    template = Catalog()
    for english, paths in places.items():
        template.add(english, locations=[(path, 0) for path in paths])
    return template


@pytest.mark.parametrize("path", ["games/darts.py", "games/darts/phrases.py"])
def test_a_new_game_needs_no_translation_until_it_has_one(path):
    template = source_of(Hit=[path], Miss=[path], Yes=[path, "ui/plain/face.py"])
    catalogue = Catalog("sv")
    assert list(files.faults(catalogue, template)) == ["missing: 'Yes'"]
    catalogue.add("Yes", "Ja")
    assert list(files.faults(catalogue, template)) == []
    assert files.games_in_english(catalogue, template) == {"darts"}
    catalogue.add("Hit", "Träff")
    assert list(files.faults(catalogue, template)) == ["missing: 'Miss'"]


@pytest.mark.parametrize("path", ["one_of_us/phrases.py", "orangino/phrases.py", "base.py"])
def test_the_shipped_games_always_need_their_translations(path):
    template = source_of(Hit=[f"games/{path}"])
    assert list(files.faults(Catalog("sv"), template)) == ["missing: 'Hit'"]


def test_an_untranslated_plural_follows_the_english_rule():
    template = Catalog()
    template.add(PLURAL)
    compiled = files.compiled(files.following(template, Catalog("fr")))
    # French would take the singular for 0.
    assert gettext.GNUTranslations(io.BytesIO(compiled)).ngettext(*PLURAL, 0) == PLURAL[1]


def test_no_sentence_bypasses_the_catalogues():
    assert [found for path in SOURCE.rglob("*.py") for found in bypasses(path)] == []


@pytest.mark.parametrize(
    "line",
    [
        'say("You won")',
        'say(f"{who} won")',
        "say(tr(text))",
        'tr("{x}", x="the card")',
        "f'{tr(\"Won\")}'",
    ],
)
def test_a_bypass_is_found(tmp_path, line):
    (path := tmp_path / "face.py").write_text(line)
    assert len(bypasses(path)) == 1
