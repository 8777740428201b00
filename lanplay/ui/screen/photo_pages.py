"""The player leafs through their own photos, to caption one or leave it out.

The `Ui`'s cursor is the place of the photo in sight.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from lanplay.i18n.sentences import tr, tr_as
from lanplay.session.commands import CaptionPhoto, LeaveOutPhoto
from lanplay.session.view import OwnPhoto
from lanplay.ui.screen.blocks import GAP, beside, stacked
from lanplay.ui.screen.card_pane import picture
from lanplay.ui.screen.cells import Action, Line, wrap
from lanplay.ui.screen.page import Key, Page, Room, Ui, legend_key, say
from lanplay.ui.screen.widgets import ask, back_key, menu
from lanplay.ui.wording.photos import caption_in_words, left_out_in_words

_TEXT_CELLS = 30
# Any larger, and a photo is only blur.
_MOST_PICTURE_CELLS = 100
_MOST_NAME_ROWS = 3
_MOST_CAPTION_ROWS = 8
_CAPTIONING_CELLS = 76
_STEPS = {"left": -1, "up": -1, "right": 1, "down": 1, "pageup": -10, "pagedown": 10}


def photos(ui: Ui, room: Room) -> Page:
    own = _own_photos(ui)
    if not own:
        return menu(ui, room, tr("Your photos"), tr("You have added no photos."), [])
    ui.cursor = max(min(ui.cursor, len(own) - 1), 0)
    photo = own[ui.cursor]

    def leave_out_or_put_back() -> None:
        ui.post(LeaveOutPhoto(ui.cursor + 1, not photo.is_left_out))

    if photo.is_left_out:
        toggle = tr_as("footer", "put back")
    else:
        toggle = tr_as("footer", "leave out")
    captioning = ui.opens(partial(_captioning, photo), photo.card.text)
    keys = [Key(name, ui.moves_to(ui.cursor + step)) for name, step in _STEPS.items()]
    keys += [
        legend_key("←→", tr_as("footer", "move")),
        Key("enter", captioning, tr_as("footer", "caption")),
        Key("x", leave_out_or_put_back, toggle),
        back_key(ui),
    ]
    cells = min(room.columns - GAP - _TEXT_CELLS, _MOST_PICTURE_CELLS)
    body = _about(photo)
    drawn = picture(photo.card, room, cells, room.rows)
    if drawn:
        body = beside(drawn, cells, body)
    place = tr("{number} of {total}", number=ui.cursor + 1, total=len(own))
    prompt = say(tr("Give it a caption, or leave it out."))
    return Page(tr("Your photos"), place, body, prompt, keys=keys)


def _own_photos(ui: Ui) -> Sequence[OwnPhoto]:
    if ui.view.lobby is None:
        return ()
    return ui.view.lobby.own_photos


def _about(photo: OwnPhoto) -> list[Line]:
    blocks = [
        wrap(photo.file_name, _TEXT_CELLS, "dim", most=_MOST_NAME_ROWS),
        wrap(caption_in_words(photo), _TEXT_CELLS, "bold", most=_MOST_CAPTION_ROWS),
    ]
    if photo.is_left_out:
        blocks.append(wrap(left_out_in_words(), _TEXT_CELLS, "bold reverse red"))
    return stacked(blocks, gap=1)


def _captioning(photo: OwnPhoto, ui: Ui, room: Room) -> Page:
    # It is looked up anew, since a folder that is still being read may yet change the numbers.
    pixels = [each.card.photo for each in _own_photos(ui)]
    if photo.card.photo not in pixels:
        return photos(ui, room)
    place = pixels.index(photo.card.photo)
    go_back = _back_to(ui, place)

    def take(caption: str) -> None:
        ui.post(CaptionPhoto(place + 1, caption))
        go_back()

    about = tr("Type a caption, or leave this empty for none.")
    back = replace(back_key(ui), action=go_back)
    page = ask(ui, room, tr("Your photos"), about, take, back)
    cells = min(room.columns, _CAPTIONING_CELLS)
    drawn = picture(photo.card, room, cells, room.rows - len(page.body))
    return replace(page, body=[*page.body, *drawn])


def _back_to(ui: Ui, place: int) -> Action:
    def action() -> None:
        ui.opens(photos)()
        ui.cursor = place

    return action
