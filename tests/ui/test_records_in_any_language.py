"""The audit, the history and the export speak the reader's language, whatever was played in."""

import json
import re
from datetime import date

import pytest

from lanplay.cli import audit as audit_report
from lanplay.cli import cards as kept_cards
from lanplay.cli import history, main
from lanplay.decks.cards import Deck
from lanplay.decks.translated import builtin_cards
from lanplay.errors import LanplayError
from lanplay.games.base import results_in
from lanplay.record import past
from lanplay.record.audit import audit
from lanplay.storage import archive
from lanplay.storage.archive import Archive
from lanplay.storage.typed_cards import TypedCard, TypedCards
from lanplay.ui.export import as_html
from lanplay.ui.wording.audit import story
from tests.cli.test_history import Page
from tests.i18n.pseudo import PSEUDO, speaking, untranslated
from tests.record.vectors import TRANSCRIPTS, stored
from tests.ui.export.test_keepsake import played

DAMAGED = ("altered", "unreadable")
SOUND = [name for name, vector in TRANSCRIPTS.items() if vector["verdict"] not in DAMAGED]
HEX = r"\b[0-9a-f]{4,}\b"
NEVER_TRANSLATED = "One of Us Orangino"
GAMES = [
    {"cards": 12},
    *(
        {"game": "orangino", "variant": variant, "turns": 2}
        for variant in ("coins", "reasons", "no-markers")
    ),
]


def plain_words(text, *reports):
    """But for fingerprints, names and people's own cards."""
    theirs = [NEVER_TRANSLATED]
    for dealer in (report.dealer for report in reports):
        deck = dealer.deck or Deck("", ())
        own = [card for card in deck.cards if builtin_cards().get(card.id) != card]
        own += dealer.private.values()
        theirs += deck.name, *(f"{p.name} {p.team}" for p in dealer.players.values())
        theirs += (f"{card.text} {card.detail}" for card in own)
        theirs += (r.card.text for r in results_in(dealer.log) if r.card.detail == "song")
    return untranslated(re.sub(HEX, "", text), *theirs)


def readable(page):
    labels = re.findall(r'aria-label="([^"]*)"', page)
    return " ".join(
        [Page(re.sub(r"(?s)<style>.*?</style>", "", page).replace("<", " <")).text, *labels]
    )


@pytest.mark.parametrize("name", SOUND)
def test_the_story_and_the_page_of_each_vector(name):
    report = audit(stored(name))
    kinds = {m.kind.name.lower() for proof in report.proofs for m in (proof.first, proof.second)}
    with speaking(PSEUDO):
        assert plain_words("\n".join(story(report)), report) == kinds
        assert not plain_words(readable(as_html(report)), report)


@pytest.mark.slow
def test_an_evening_with_the_built_in_cards():
    reports = [audit(played(7, **requested)[-1]) for requested in GAMES]
    with speaking(PSEUDO):
        page = as_html(*reports, day=date(2026, 3, 14))
        stories = [line for report in reports for line in story(report)]
    assert not plain_words(" ".join([readable(page), *stories]), *reports)
    assert '<html lang="ru">' in page and "14 марта 2026" in page


@pytest.mark.parametrize("name", ["cut short", "a wrong signature", "another card", "no wave"])
def test_the_usual_reasons_for_an_altered_file(name):
    with speaking(PSEUDO):
        report = audit(stored(name))
        assert report.problem and not untranslated(" ".join(story(report)))


@pytest.mark.parametrize("name", ["empty", "no transcript", "a later format"])
def test_a_file_that_cannot_be_audited(name, tmp_path):
    (path := tmp_path / "file").write_bytes(stored(name))
    with speaking(PSEUDO), pytest.raises(LanplayError) as refusal:
        audit_report.run([str(path)], as_json=False)
    assert not untranslated(str(refusal.value), str(path))


@pytest.mark.parametrize("other", ["plain", "duo", "cut short", "only a start", "a fork"])
def test_files_side_by_side(other, tmp_path, capsys):
    paths = [tmp_path / str(number) for number in range(3)]
    for path, name in zip(paths, ("plain", "plain", other), strict=True):
        path.write_bytes(stored(name))
    with speaking(PSEUDO):
        audit_report.run(list(map(str, paths)), as_json=False)
    text = capsys.readouterr().out.replace(str(tmp_path), "")
    assert text and not plain_words(text, audit(stored("plain")), audit(stored("a fork")))


def save(home, name, summary):
    (home / "transcripts").mkdir(parents=True, exist_ok=True)
    Archive(home).save(name.encode(), stored(name), summary)


@pytest.mark.parametrize("name", ["a dropped pick", "a pass", "duo", "only a start"])
def test_the_history_words_a_stored_summary_with_no_audit(name, home, capsys, monkeypatch):
    report = audit(stored(name))
    monkeypatch.delattr(past, "audit_file")
    with speaking(PSEUDO):
        save(home, name, report.stored_summary())
        history.run("list", None, None, as_json=False)
    assert not plain_words(capsys.readouterr().out, report)
    assert main(["history", "--json"]) == 0
    assert json.loads(capsys.readouterr().out).items() >= report.summary().items()


def test_a_summary_of_version_1_is_not_shown_in_english(home, capsys, monkeypatch):
    report = audit(stored("a dropped pick"))
    with monkeypatch.context() as earlier:
        earlier.setattr(archive, "SUMMARY_FORMAT", 1)
        save(home, "a dropped pick", report.summary())
    assert Archive(home).summary(Archive(home).games()[0]) == report.summary()
    with speaking(PSEUDO):
        history.run("list", None, None, as_json=False)
    text = capsys.readouterr().out
    assert "Di" in text and not plain_words(text, report)


@pytest.mark.parametrize("change", [{"kind": "GONE"}, {"book": "gone"}, {"particulars": {}}])
def test_a_summary_with_an_unknown_fact_is_made_again(change, home, capsys):
    report = audit(stored("plain"))
    summary = report.stored_summary()
    save(home, "plain", summary | {"outcome": summary["outcome"] | change})
    assert main(["history"]) == 0
    assert report.summary()["outcome"] in capsys.readouterr().out


def test_listing_and_deleting_games_and_cards(home, capsys):
    save(home, "plain", {})
    for card in (TypedCard("1"), TypedCard("2", "3", "red")):
        TypedCards(home, print).add(card)
    with speaking(PSEUDO):
        for action, which in ("list", []), ("delete", ["all"]), ("list", []):
            kept_cards.run(action, which, as_json=False)
        history.run("delete", "all", None, as_json=False)
        history.run("list", None, None, as_json=False)
    lines = [line for line in capsys.readouterr().out.splitlines() if " | " not in line]
    assert lines and not untranslated(" ".join(lines))
