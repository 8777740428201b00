"""A player captions their own photos, or leaves some out."""

import json
from dataclasses import replace

import pytest

from lanplay.decks.cards import Card, Deck, Photo
from lanplay.errors import LanplayError
from lanplay.games.base import results_in
from lanplay.session.commands import AddCards, CaptionPhoto, LeaveOutPhoto, UseDeck
from lanplay.session.table_cards.photo_edits import PhotoEdits
from lanplay.storage import photo_edits
from tests.session.table import NAMES


def photos(count):
    cards = []
    for number in range(1, count + 1):
        photo = Photo.from_indices(1, 1, b"\0", bytes([number, 0, 0]))
        photo = replace(photo, file_name=f"IMG_{number}.jpg")
        cards.append(Card(f"own-{number}", "picture", "", photo=photo))
    return tuple(cards)


@pytest.mark.parametrize("bring", [AddCards, lambda cards: UseDeck(Deck("trip", cards))])
def test_a_caption_is_dealt_and_a_photo_that_is_left_out_is_not(table, bring):
    nodes = [table.launch(name, requested={"cards": 5, "target": 1}) for name in NAMES[:3]]
    ada, bo, _ = nodes
    table.wait(1)
    cards = photos(7)
    ada.post(bring(cards))
    table.wait(1)
    # Being ready has chosen her cards already, so they must be chosen again.
    ada.do("ready")
    table.wait(1)
    ada.post(CaptionPhoto(1, "The pier"))
    for number in (2, 3, 4):
        ada.post(LeaveOutPhoto(number))
    ada.post(LeaveOutPhoto(4, is_left_out=False))
    table.wait(1)
    shown = [(own.file_name, own.card.text, own.is_left_out) for own in ada.view.lobby.own_photos]
    assert shown[:2] == [("IMG_1.jpg", "The pier", False), ("IMG_2.jpg", "", True)]
    assert bo.view.lobby.own_photos == ()

    for node in nodes:
        node.do("ready")
    table.until(lambda: all(node.view.play for node in nodes))
    report = table.finish(bo, ada, nodes[2])
    dealt = [result.card for result in results_in(report.dealer.log)]
    captions = {card.photo.rgb[0]: card.text for card in dealt}
    assert captions == {1: "The pier", 4: "", 5: "", 6: "", 7: ""}
    assert {card.photo.file_name for card in dealt} == {""}


@pytest.mark.parametrize("number", [0, -1, 3])
def test_a_number_that_no_photo_has_is_refused(table, number):
    ada = table.launch("Ada")
    ada.post(AddCards(photos(2)))
    with pytest.raises(LanplayError, match="None of your photos"):
        ada.post(LeaveOutPhoto(number))


def test_edits_hold_on_another_evening_and_under_another_name(tmp_path):
    pier, blurred, named = photos(3)
    named = replace(named, text="Dont show this")
    tonight = PhotoEdits(tmp_path)
    tonight.set_caption(pier.photo, "The pier")
    tonight.set_left_out(blurred.photo, True)
    tonight.set_caption(named.photo, "")

    notices = []
    later = PhotoEdits(tmp_path, notices.append)
    cards = [
        replace(card, id="own-9", photo=replace(card.photo, file_name="a"))
        for card in (pier, blurred, named)
    ]
    shown = [(own.card.text, own.is_left_out) for own in later.as_shown(cards)]
    assert shown == [("The pier", False), ("", True), ("", False)]
    later.tell_of_those_left_out(cards)
    later.tell_of_those_left_out(cards)
    assert notices == ["1 photo stays out of the game, as you chose before."]


@pytest.mark.parametrize(
    "caption", ["\x1b[2J", "x" * 301, " ", 7], ids=["codes", "long", "blank", "number"]
)
def test_a_stored_caption_that_the_others_would_refuse_is_not_used(tmp_path, caption):
    (card,) = photos(1)
    PhotoEdits(tmp_path).set_caption(card.photo, "The pier")
    file = tmp_path / "photos.json"
    file.write_text(file.read_text().replace('"The pier"', json.dumps(caption)))
    notices = []
    assert PhotoEdits(tmp_path, notices.append).captioned(card).text == ""
    assert "damaged" in notices[0]


def test_the_oldest_edits_are_forgotten(tmp_path, monkeypatch):
    monkeypatch.setattr(photo_edits, "MOST_EDITS", 2)
    cards = photos(3)
    for card in cards:
        PhotoEdits(tmp_path).set_left_out(card.photo, True)
    assert list(map(PhotoEdits(tmp_path).is_left_out, cards)) == [False, True, True]


def test_an_edit_that_cannot_be_saved_still_holds(tmp_path):
    (tmp_path / "file").touch()
    (card,) = photos(1)
    notices = []
    edits = PhotoEdits(tmp_path / "file" / "data", notices.append)
    edits.set_left_out(card.photo, True)
    assert edits.is_left_out(card) and "can't be saved" in notices[-1]
