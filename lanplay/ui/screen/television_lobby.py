"""The lobby on a television: the game, who is here and ready, the check words, and the rules.

The rules are shown a step at a time, unless they all fit. A crowd gets their room.
"""

from dataclasses import replace

from lanplay.i18n.sentences import tr
from lanplay.session.view import LobbyView, Person
from lanplay.ui.screen.blocks import beside, block_width, filled, ruled
from lanplay.ui.screen.cells import Line, Span, wrap
from lanplay.ui.screen.lettering import banner, columns_of, letters
from lanplay.ui.screen.lobby_body import how_to_play, lonely_advice, small_print
from lanplay.ui.screen.lobby_settings import settings_in_words
from lanplay.ui.screen.page import Room, Ui
from lanplay.ui.screen.slides import DOTS_ROWS, in_slides
from lanplay.ui.screen.television_text import LARGE_ATTEMPTS, WIDE_GAP, Row, done_mark, table, words
from lanplay.ui.wording.game import lesson, variant_name
from lanplay.ui.wording.lobby import head_count

# The title is sized as for a room of this height.
_TITLE_ROOM_ROWS = 26
_ONE_LINE_ROWS = 5
_CHECK_WORDS_ROWS = 9
_MOST_STEP_ROWS = 13
# The heading and the three steps, as ordinary text.
_SMALL_LESSON_ROWS = 4


def television_lobby(ui: Ui, room: Room, lobby: LobbyView) -> list[Line]:
    cells = room.columns
    top = [*_game(ui, room, lobby), ruled(head_count(lobby), cells)]
    if lobby.lonely:
        bottom = lonely_advice(ui, cells)
        return [*top, *_people(lobby, cells, room.rows - len(top) - len(bottom)), *bottom]
    check_words = words(" ".join(lobby.words), "blue", cells, _CHECK_WORDS_ROWS)
    bottom = [ruled(tr("Check words:"), cells), *check_words, *small_print(ui, lobby, cells)]
    rows = room.rows - len(top) - len(bottom)
    return [*top, *filled(_people_and_lesson(ui, lobby, cells, rows), rows), *bottom]


def _game(ui: Ui, room: Room, lobby: LobbyView) -> list[Line]:
    """The game's title, with the variant and the other settings beside it."""
    lower_room = replace(room, rows=_TITLE_ROOM_ROWS)
    title = banner([lobby.game.title], "orange", lower_room, room.columns // 2)
    if not title:
        title = wrap(lobby.game.title, room.columns // 2, "bold orange")
    indent = block_width(title)
    cells = room.columns - indent - 2 * WIDE_GAP
    variant = variant_name(lobby.game, str(lobby.settings["variant"]))
    settings = "  ·  ".join(settings_in_words(ui, lobby))
    chosen = [*words(variant, "", cells, _ONE_LINE_ROWS), *wrap(settings, cells, most=3)]
    return [*beside(title, indent, chosen, 2 * WIDE_GAP), []]


def _people_and_lesson(ui: Ui, lobby: LobbyView, cells: int, rows: int) -> list[Line]:
    texts = lesson(lobby.game, lobby.settings)
    steps = [_step(number, text, cells) for number, text in enumerate(texts, start=1)]
    least_lesson_rows = 1 + max(map(len, steps)) + DOTS_ROWS
    people_rows = rows - least_lesson_rows
    if lobby.people:
        people = table(list(map(_person, lobby.people)), cells, people_rows, LARGE_ATTEMPTS)
    else:
        people = _people(lobby, cells, min(people_rows, _ONE_LINE_ROWS))
    if not people:
        people = _people(lobby, cells, rows - _SMALL_LESSON_ROWS)
        return [*people, *how_to_play(lobby, cells, rows - len(people))]
    rows -= len(people)
    slides = in_slides([(ruled(tr("How to play"), cells), steps)], rows - DOTS_ROWS)
    return [*people, *ui.slideshow.shown(tuple(texts), slides, rows, ui.now_s)]


def _people(lobby: LobbyView, cells: int, rows: int) -> list[Line]:
    if not lobby.people and lobby.knocking:
        return words(tr("A game is under way."), "dim", cells, rows)
    if not lobby.people:
        return words(tr("Looking for friends."), "dim", cells, rows)
    return table(list(map(_person, lobby.people)), cells, rows)


def _person(person: Person) -> Row:
    row = [done_mark(person, not_yet="·"), Span(person.name)]
    if person.team:
        row.append(Span(person.team, "blue"))
    return row


def _step(number: int, text: str, cells: int) -> list[Line]:
    indent = columns_of(str(number))
    told = words(text, "", cells - indent - WIDE_GAP, _MOST_STEP_ROWS)
    return beside(letters(str(number), "orange", 1), indent, told, WIDE_GAP)
