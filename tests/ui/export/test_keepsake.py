"""The page that people send to the group, and every way in which writing it can fail."""

import errno
import io
import json
import os
import time
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import pytest
from PIL import Image

from lanplay.cli import main
from lanplay.decks.cards import Card, Photo
from lanplay.decks.drawings import drawings
from lanplay.games.base import results_in
from lanplay.record.audit import audit_file
from lanplay.record.evening import LONGEST_BREAK_S, evening_of
from lanplay.storage.archive import Archive
from lanplay.ui.export import cards, save_keepsake, saving
from lanplay.ui.export.portraits import portraits
from lanplay.ui.screen.card_pane import card_pane
from lanplay.ui.screen.cells import width
from lanplay.ui.screen.page import Room
from lanplay.ui.wording.game import label_of
from tests.cli.test_history import Page
from tests.session.table import Table
from tests.ui.plain.test_plain import converse
from tools.draw_pictures import ART, as_symbol
from tools.emulator import open_terminal

NOON_S = time.mktime((2026, 3, 14, 12, 0, 0, 0, 0, -1))
HOUR_S = 3600
COINS = {"game": "orangino", "turns": 1, "colours": "blue"}


@cache
def played(seed, names=("Ada", "Bo", "Cy"), **requested):
    table = Table(seed)
    nodes = [table.launch(name, players=len(names), requested=requested) for name in names]
    table.until(lambda: all(node.view.play and node.view.play.card for node in nodes))
    report = table.finish(*nodes)
    return nodes[0].view, report.stored_summary(), *nodes[0].transcripts.popitem()


@pytest.fixture
def store(home, tmp_path, monkeypatch):
    """Saves a game that ended so many hours after noon. Pages go to an empty folder."""
    (pages := tmp_path / "pages").mkdir()
    monkeypatch.chdir(pages)

    def store(hours, game):
        _, summary, game_id, transcript = game
        return Path(Archive(home).save(game_id, transcript, summary, NOON_S + hours * HOUR_S))

    return store


@pytest.fixture
def evening(store):
    store(-20, played(1, cards=2))
    first = store(7, played(2, cards=3))
    store(7.5, played(3, ("Ada", "Pixel", "Dot"), cards=1))
    return [first, store(8, played(4, **COINS)), store(11, played(5, **COINS))]


def text_of(name):
    return Page(Path(name).read_text(encoding="utf-8")).text


@pytest.mark.slow
def test_an_evening_is_one_group_with_no_long_break(evening, store, home):
    def found(last):
        return [game.transcript for game in evening_of(Archive(home), last)]

    assert found(evening[-1]) == evening and found(evening[1]) == evening[:2]
    for path in evening:
        path.with_suffix(".json").unlink()
    assert found(evening[-1]) == evening
    evening[1].write_bytes(b"damaged")
    assert found(evening[1]) == []
    later = store(11.1 + LONGEST_BREAK_S / HOUR_S, played(6, cards=1))
    evening[1].unlink()
    assert found(later) == [later]


@pytest.mark.slow
def test_the_page_of_an_evening_has_its_date_totals_and_portraits(evening):
    assert main(["history", "export", "evening", "night.html"]) == 0
    text = text_of("night.html")
    assert "14 March 2026" in text and "3 games, 9 cards" in text
    assert "One of Us (1 game): 1 win, and 3 points in all." in text
    assert "Orangino (2 games), in all: Ada 4, Bo 4, Cy 4." in text and "Pixel" not in text
    assert "AdaThe table's favourite for" in text and "BoA mystery" in text
    assert "Known best by Ada and Cy: a match on 2 of 2 cards." in text


def test_picking_yourself_is_not_being_picked_by_someone(evening):
    result = next(iter(results_in(audit_file(evening[0]).dealer.log)))
    ada, bo, _ = sorted(result.options, key=label_of)
    result = replace(result, picks={"Ada": (ada,), "Cy": (bo,)})
    pages = portraits({"Ada": "red", "Bo": "blue"}, [result], prose=None)
    assert ["Picked by someone" in str(page) for page in pages] == [False, True]


@pytest.mark.slow
@pytest.mark.parametrize("which", ["1-2", "2-1"])
def test_a_range_of_games_is_one_page(evening, which):
    assert main(["history", "export", which, "two.html"]) == 0
    assert "2 games, 6 cards" in text_of("two.html")
    assert main(["history", "export", "1-9", "nine.html"]) == 2


async def test_one_key_saves_the_game_and_another_the_evening(evening, home):
    view = played(5, **COINS)[0]
    tonight = evening_of(Archive(home), evening[-1])
    view = replace(view, ending=replace(view.ending, transcript=str(evening[-1]), evening=tonight))
    async with open_terminal() as terminal:
        await terminal.put(view)
        await terminal.press("enter")
        assert "Orangino (2 games), in all: Ada 4, Bo 4, Cy 4." in terminal.text
        assert terminal.text.endswith("q leave")
        await terminal.press("s")
        (game,) = os.listdir()
        assert game in terminal.text.replace("\n ", "") and "Our evening" not in text_of(game)
        await terminal.press("s")
        assert "saved already" in terminal.text and os.listdir() == [game]
        await terminal.press("e")
    (night,) = set(os.listdir()) - {game}
    assert "3 games, 9 cards" in text_of(night)
    for name in (game, night):
        os.remove(name)
    said, _ = converse(view, "save", "save evening")
    assert "Orangino (2 games)" in said and game in said and set(os.listdir()) == {game, night}


def test_the_drawings_are_those_in_the_art_folder():
    art = {f"picture-{path.stem}": path.read_text("utf-8") for path in ART.glob("*.svg")}
    symbols = {name: as_symbol(name, svg) for name, svg in art.items()}
    assert drawings() == symbols
    page = Page("".join(symbols.values()))
    assert len(page.ids) == len(set(page.ids)) and {link[1:] for link in page.links} <= set(
        page.ids
    )


def test_a_photo_keeps_its_pixels_on_the_page_and_its_shape_on_the_screen():
    photo = Photo(3, 2, bytes(range(18)))
    image = Image.open(io.BytesIO(cards.as_png(photo)))
    assert (image.size, image.tobytes()) == ((3, 2), photo.rgb)
    card = Card("p", "picture", "Our dog", photo=photo)
    page = Page(cards.symbols([card, card]) + cards.card_face(card))
    assert page.links[0].startswith("data:image/png") and page.links[1:] == [f"#{page.ids[0]}"]
    *picture, _ = card_pane(card, Room(78, 18), 17)
    assert list(map(width, picture)) == [32] * 11


def test_a_photo_with_no_caption_is_on_the_page_at_its_own_size_and_has_a_number():
    photo = Photo.from_indices(320, 2, bytes([0, 1, 2, 1]) * 160, bytes(range(9)))
    image = Image.open(io.BytesIO(cards.as_png(photo)))
    assert (image.size, image.convert("RGB").tobytes()) == ((320, 2), photo.rgb)
    face = cards.card_face(Card("added-7", "picture", "", photo=photo))
    assert 'viewBox="0 0 320 2"' in face and ">Photo 7</figcaption>" in face


def test_a_full_disk_leaves_nothing_behind(evening, monkeypatch, capsys):
    class FullFile(io.FileIO):
        def write(self, data):
            super().write(data[:100])
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(saving, "open", FullFile, raising=False)
        assert main(["history", "export", "1", "night.html"]) == 2
        assert "no space left on device" in saving.save_keepsake(evening)
    error = capsys.readouterr().err
    assert "Can't write night.html: no space left on device." in error and "None" not in error
    assert os.listdir() == [] and main(["history", "export", "1", "night.html"]) == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        "~nobody-here/x.html",
        "no/folder.html",
        "\ud800",
        "a\0b",
        "x" * 5000,
        ".",
        "file/x",
        "\udcff/x",
    ],
    ids=lambda path: ascii(path[:20]),
)
def test_a_bad_path_is_refused(evening, path, capsys):
    Path("file").touch()
    commands = "history export 1", "history export", "history show", "history delete", "audit"
    for command, flags in product(commands, ([], ["--json"])):
        assert main([*command.split(), path, *flags]) == 2, command
        assert "None" not in capsys.readouterr().err, command
    assert os.listdir() == ["file"]


@pytest.mark.parametrize("argv", [["history"], ["history", "export"], ["audit"], ["audit", "1"]])
def test_a_data_folder_that_cannot_be_is_no_fault_of_ours(argv, monkeypatch):
    monkeypatch.setenv("LANPLAY_HOME", "x" * 5000)
    assert main(argv) in (0, 2)


@pytest.mark.slow
def test_audit_takes_the_numbers_of_the_history(evening, capsys):
    def audited(*games):
        code = main(["audit", "--json", *games])
        return code, json.loads(capsys.readouterr().out)

    assert audited("4") == audited(str(evening[0])) == audited(evening[0].stem[-12:])
    assert audited("1", "2")[1]["same_game"] is False
    assert "no such game" in audited("8")[1]["message"]
    Path("4").write_bytes(evening[-1].read_bytes())
    assert audited("4") == audited("1")


def test_a_page_from_before_the_game_ended_is_not_taken_for_its_keepsake(evening):
    save_keepsake(evening[-1:])
    (early,) = os.listdir()
    os.utime(early, (0, 0))
    assert save_keepsake(evening[-1:]).startswith("Saved") and len(os.listdir()) == 2
