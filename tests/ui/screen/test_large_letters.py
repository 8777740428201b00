"""Cards and names that can be read from across the room."""

from dataclasses import replace

import pytest

from lanplay.decks.builtin import builtin_deck, editions_of
from lanplay.decks.cards import Card
from lanplay.i18n.language import codes
from lanplay.ui.screen import frame
from lanplay.ui.screen.asking import under_a_wide_card
from lanplay.ui.screen.cells import width
from lanplay.ui.screen.font import glyphs
from lanplay.ui.screen.lettering import letters, paragraph
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.play_body import play_body
from tests.i18n.pseudo import speaking
from tests.ui.scenes import GROUPS
from tests.ui.views import BLUE, CROWD, FOUR, PICTURE, QUOTE, Script
from tools.emulator import open_terminal

LAPTOP = frame.room_in(Room(80, 24))
TELEVISION = frame.room_in(Room(200, 55), is_watching=True)


def text_of(lines):
    return "\n".join("".join(span.text for span in line) for line in lines)


def has_large(screen, words, sizes=(1, 2, 3)):
    return any(all(row[0].text.rstrip() in screen for row in letters(words, "", n)) for n in sizes)


@pytest.mark.parametrize("game", ["one-of-us", "orangino"])
def test_every_built_in_text_and_trait_is_in_large_letters_on_a_small_screen(game):
    cards = [card for card in builtin_deck(game).cards if card.kind != "picture"]
    views = {card.text: Script(game).deal(card).view().play for card in cards}
    assert [text for text, play in views.items() if not under_a_wide_card(play, LAPTOP)] == []


@pytest.mark.slow
@pytest.mark.parametrize("code", codes()[1:])
def test_every_text_since_the_first_edition_is_in_large_letters_in_every_language(code):
    first, *_, newest = editions_of("one-of-us")
    cards = set(newest.cards) - set(first.cards)
    with speaking(code):
        views = {card.id: Script("one-of-us").deal(card).view().play for card in cards}
        assert [name for name, play in views.items() if not under_a_wide_card(play, LAPTOP)] == []


def test_a_card_that_we_have_no_letters_for_is_still_shown_whole():
    card = Card("c", "text", "Знаю короткую дорогу")
    assert card.text in text_of(play_body(Script("one-of-us").deal(card).view().play, LAPTOP))


@pytest.mark.parametrize(("name", "large"), [("Bob", "Bob"), ("Zoë Featherstone", "Zoë")])
def test_the_focus_player_is_named_in_large_letters(name, large):
    play = Script("orangino", ("Ann", name, "Cy")).deal(BLUE, name).view().play
    screen = text_of(play_body(play, LAPTOP))
    assert has_large(screen, large) and has_large(screen, "Curious") and name[:3] in screen


def test_a_focus_player_whom_we_have_no_letters_for_gets_a_strip_of_colour():
    play = Script("orangino", ("Ann", "Даша")).deal(BLUE, "Даша").view().play
    spans = [span for line in play_body(play, LAPTOP) for span in line]
    assert any("Даша" in span.text and "reverse" in span.style for span in spans)


@pytest.mark.parametrize("role", ["watching", "playing"])
async def test_a_spectator_on_a_television_gets_the_card_the_names_and_the_reveal_large(role):
    game = Script("one-of-us").deal(QUOTE)
    async with open_terminal((200, 55)) as terminal:
        for view in (game.view(role=role), game.answer(3, 3, 1, 3).view(role=role)):
            await terminal.put(view)
            names = all(has_large(terminal.text, name, sizes=[2]) for name in FOUR)
            assert names == (role == "watching")
        assert has_large(terminal.text, "shortcut.", sizes=[2, 3]) == (role == "watching")


@pytest.mark.slow
@pytest.mark.parametrize("size", [(150, 42), (200, 55), (300, 44), (151, 90)])
def test_everything_fits_a_television(size):
    room = frame.room_in(Room(*size), is_watching=True)
    for name, view, *_ in (scene for group in GROUPS.values() for scene in group()):
        if view.play and not view.play.trouble:
            body = play_body(view.play, room)
            assert len(body) <= room.rows, name
            assert all(width(line) <= room.columns + 5 for line in body), name


def test_a_full_table_is_all_on_the_television():
    names = [f"P{n}" for n in range(len(CROWD))]
    play = Script("orangino", names).deal(BLUE).answer(*[1] * len(names)).view().play
    assert all(has_large(text_of(play_body(play, TELEVISION)), name) for name in names)


def test_a_picture_fills_the_height_of_a_television():
    body = play_body(Script("one-of-us").deal(PICTURE).view().play, TELEVISION)
    assert sum(any("bg:" in span.style for span in line) for line in body) == 48


@pytest.mark.parametrize("game", ["one-of-us", "orangino"])
@pytest.mark.parametrize("colours", [0, 256])
def test_a_wide_card_leaves_room_for_any_table(game, colours):
    room = replace(LAPTOP, colours=colours)
    for size in range(3, 8 if game == "one-of-us" else 17):
        names = [f"P{letter}" for letter in "abcdefghijklmnop"[:size]]
        body = play_body(Script(game, names).deal(BLUE).view().play, room)
        assert len(body) <= room.rows and all(name in text_of(body) for name in names)


def test_each_letter_and_mark_of_our_languages_has_a_shape_of_its_own():
    alphabet = "AÄÅÀÂÁEÉÈÊËIÍÌÎÏOÖÓÔUÜÚÙÛNÑCÇYŸSŠŞȘBßŒÆØŐÕŮŰĄLŁZŽŻ?¿!¡«»‹›„“"
    shapes = {text_of(letters(char, "", 1)) for char in alphabet}
    assert len(shapes) == len(alphabet) and all(shape.strip() for shape in shapes)
    assert letters("straße, åh, œuf", "", 1) == letters("STRAßE, ÅH, ŒUF", "", 1)


@pytest.mark.parametrize("letter", "ÄÅÂÃĂĀËÊĚĖÏÎİÖÔÕŐÜÛŮŰŪÑŇČĞŠŽŻŸŴÀÁÈÉÌÍÒÓÙÚÝĆŃŚŹ")
def test_each_accent_is_over_the_middle_of_its_letter(letter):
    [glyph] = glyphs(letter)
    ink = [[at for at, pixel in enumerate(row) if pixel == "#"] for row in glyph.above]
    inked = [at for row in ink for at in row]
    assert {len(row) for row in glyph.above} == {glyph.width}
    is_centred = min(inked) + max(inked) == glyph.width - 1
    # A narrow acute or grave has only its foot in the middle.
    assert is_centred or ink[1] == [glyph.width // 2]


def test_the_dots_of_an_umlaut_stand_between_the_stems_of_a_u():
    [glyph] = glyphs("ü")
    assert (glyph.above[0], glyph.body[0]) == (".#.#.", "#...#")


def test_only_a_line_with_marks_is_taller():
    assert [len(letters(word, "", 1)) for word in ("Ara", "Ära", "Åra", "Ça")] == [3, 4, 4, 4]


@pytest.mark.parametrize("text", ["Åh ça", "Ça été", "Été Öl", "Öl Åh"])
def test_lines_with_marks_keep_all_their_ink_when_stacked(text):
    def ink(lines):
        return sum({"█": 2, "▀": 1, "▄": 1}.get(char, 0) for char in text_of(lines))

    stacked = paragraph(text, "", LAPTOP, 12, 20, largest=1)
    assert len(stacked) > 6 and ink(stacked) == ink(letters(text, "", 1))


def test_large_letters_do_not_break_at_a_no_break_space():
    lines = paragraph("Mamma mia\N{NO-BREAK SPACE}!", "", LAPTOP, 30, 6, largest=1)
    assert lines == letters("Mamma", "", 1) + letters("mia !", "", 1)
    assert paragraph("Mamma\N{NO-BREAK SPACE}mia", "", LAPTOP, 30, 6, largest=1) == []
