"""The middle of the screen while the table chooses: the card, the question and who has sealed."""

from lanplay.games.base import Ask, Layout
from lanplay.i18n.sentences import sentence
from lanplay.session.view import Form, PlayView
from lanplay.ui.screen import reveal
from lanplay.ui.screen.blocks import beside, spaced
from lanplay.ui.screen.cells import Line, Span, clip, fit, width, wrap
from lanplay.ui.screen.lettering import LINE_ROWS, banner
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.people_pane import choices, key_cap, roster
from lanplay.ui.screen.text_card import in_large_letters
from lanplay.ui.wording.game import label_of

_MOST_CARD_ROWS = 22
_GAP = 3


def beside_the_card(play: PlayView, cells: int, rows: int) -> list[Line]:
    if (ask := play.ask) is None:
        return roster(play, cells, rows - 2)
    if play.form is Form.YES_NO:
        question = [*wrap(sentence(ask.questions[0]), cells, "bold", most=4), []]
        return [*question, *roster(play, cells, rows - len(question) - 2)]
    lines = [*_focus_strip(play, cells), *_question(ask, cells), []]
    if ask.layout is Layout.PEOPLE:
        return lines + choices(play, ask.options, cells, rows - len(lines) - 2)
    options = _options(ask)
    roomy = len(lines) + 2 * len(options) + len(play.people) < rows
    lines += [*(spaced(options) if roomy else options), [], *([[]] if roomy else [])]
    return lines + roster(play, cells, rows - len(lines))


def under_a_wide_card(play: PlayView, room: Room) -> list[Line]:
    """A card of words takes the whole width, so that they can be large. Empty if they can't."""
    card, ask = play.card, play.ask
    if card is None or card.kind == "picture" or ask is None or play.form is not Form.NUMBERS:
        return []
    lower = _colours(play, ask, room) if ask.layout is Layout.PEOPLE else _scale(play, ask, room)
    rows = min(room.rows - len(lower) - 2, _MOST_CARD_ROWS)
    # Two more rows can be had: first the gap above the note, then the one below the card.
    for height, gap in ((rows, 1), (rows + 1, 1), (rows + 2, 0)):
        if top := in_large_letters(card, room, room.columns, height):
            return [*top, *[[]] * gap, *lower]
    return []


def focus_name(name: str, room: Room, cells: int) -> list[Line]:
    """In large letters, or if they can't be drawn, on a strip of colour."""
    first_name = name.split(" ")[0]
    large = banner([name, first_name], "orange", room, cells)
    return large or [[Span(f" ♦ {clip(name, cells - 4)} ", "bold reverse orange")]]


def _focus_strip(play: PlayView, cells: int) -> list[Line]:
    focus = play.standing.focus
    return focus_name(focus, Room(cells, 0, unicode=False), cells) if focus else []


def _question(ask: Ask, cells: int) -> list[Line]:
    return wrap(sentence(ask.questions[0]), cells, "bold", most=4)


def _options(ask: Ask) -> list[Line]:
    return [[key_cap(option), Span(f" {label_of(option)}")] for option in ask.options]


def _colours(play: PlayView, ask: Ask, room: Room) -> list[Line]:
    half, split = (room.columns - _GAP) // 2, (len(ask.options) + 1) // 2
    question = Span(sentence(ask.questions[0]), "bold")
    indent = min(max(half + _GAP, width([question]) + 1), room.columns)
    heading = fit([question], indent)
    if play.standing.track:
        heading += reveal.track(play, room.columns - indent - (room.columns - _GAP) % 2)
    rows = room.rows - _MOST_CARD_ROWS - 3
    left, right = (choices(play, o, half, rows) for o in (ask.options[:split], ask.options[split:]))
    return [heading, *([[]] if rows > 0 else []), *beside(left, half, right, _GAP)]


def _scale(play: PlayView, ask: Ask, room: Room) -> list[Line]:
    cells, focus = (room.columns - _GAP) // 2, play.standing.focus
    options = _options(ask)
    column = max(map(width, options))
    if 2 * column + _GAP <= cells:
        options = beside(options[::2], column, options[1::2])
    left = focus_name(focus, room, cells) if focus else []
    left += [[]] if len(left) > LINE_ROWS else []
    left += [*_question(ask, cells), *([[]] if room.rows >= 24 else []), *options]
    return beside(left, cells, roster(play, cells, max(len(left), 8)), _GAP)
