"""The middle of the screen while the table chooses: the card, the question and who has sealed.

There are two layouts. A card of words is as wide as the page, with the choices `under_a_wide_card`,
if its text can be drawn there in large letters. Otherwise they stand `beside_the_card`.
"""

from lanplay.games.base import Ask, Layout
from lanplay.i18n.sentences import sentence
from lanplay.session.view import Form, PlayView
from lanplay.ui.screen import reveal
from lanplay.ui.screen.blocks import GAP, beside, blank, spaced, stacked
from lanplay.ui.screen.cells import Line, Span, clip, fit, width, wrap
from lanplay.ui.screen.lettering import banner, with_gap_below
from lanplay.ui.screen.page import Room
from lanplay.ui.screen.people_pane import choices, key_cap, roster
from lanplay.ui.screen.text_card import in_large_letters
from lanplay.ui.wording.game import label_of

_MOST_CARD_ROWS = 22
# Eight players, and the heading of their scores.
_LEAST_ROSTER_ROWS = 9
# Below the question and its choices: a blank row, and the track of cards won and missed.
_TRACK_ROWS = 2


def beside_the_card(play: PlayView, cells: int, rows: int) -> list[Line]:
    ask = play.ask
    if ask is None:
        return roster(play, cells, rows - _TRACK_ROWS)
    lines = [*_question(ask, cells), []]
    if play.form is Form.YES_NO:
        return lines + roster(play, cells, rows - len(lines) - _TRACK_ROWS)
    if play.standing.focus:
        lines.insert(0, _name_on_a_strip(play.standing.focus, cells))
    if ask.layout is Layout.PEOPLE:
        return lines + choices(play, ask.options, cells, rows - len(lines) - _TRACK_ROWS)
    options = _options(ask)
    airy_rows = len(lines) + 2 * len(options) + len(roster(play, cells, rows))
    if airy_rows < rows:
        lines += [*spaced(options), *blank(2)]
    else:
        lines += [*options, []]
    return lines + roster(play, cells, rows - len(lines))


def under_a_wide_card(play: PlayView, room: Room, takes_turns: bool = False) -> list[Line]:
    """A card of words across the page, with the question and its choices below.

    It is empty if that layout can't be used: the card is a picture, the question takes no number,
    or the words don't fit in large letters.
    """
    card = play.card
    ask = play.ask
    if card is None or card.kind == "picture":
        return []
    if ask is None or play.form is not Form.NUMBERS:
        return []
    if ask.layout is Layout.PEOPLE:
        lower = _question_and_people(play, ask, room)
    else:
        lower = _question_and_numbers(play, ask, room, takes_turns)
    rows = min(room.rows - len(lower) - 2, _MOST_CARD_ROWS)
    # Two more rows can be had: first the gap above the note, then the one below the card.
    for height, gap in ((rows, 1), (rows + 1, 1), (rows + 2, 0)):
        top = in_large_letters(card, room, room.columns, height)
        if top:
            return stacked([top, lower], gap)
    return []


def focus_name(name: str, room: Room, cells: int) -> list[Line]:
    """The focus player's name in large letters, or failing that on a strip of colour."""
    first_name = name.split(" ")[0]
    large = banner([name, first_name], "orange", room, cells)
    return large or [_name_on_a_strip(name, cells)]


def _name_on_a_strip(name: str, cells: int) -> Line:
    return [Span(f" ♦ {clip(name, cells - 4)} ", "bold reverse orange")]


def _question(ask: Ask, cells: int) -> list[Line]:
    return wrap(sentence(ask.questions[0]), cells, "bold", most=4)


def _options(ask: Ask) -> list[Line]:
    return [[key_cap(option), Span(f" {label_of(option)}")] for option in ask.options]


def _question_and_people(play: PlayView, ask: Ask, room: Room) -> list[Line]:
    """The question beside the track, and below them the players' colours in two columns."""
    half = (room.columns - GAP) // 2
    question = Span(sentence(ask.questions[0]), "bold")
    indent = max(half + GAP, width([question]) + 1)
    indent = min(indent, room.columns)
    heading = fit([question], indent)
    if play.standing.track:
        right_edge = 2 * half + GAP
        heading += reveal.track(play, right_edge - indent)
    lines = [heading]
    # Only the rows that the largest card would leave go to blank ones.
    spare = room.rows - _MOST_CARD_ROWS - 3
    if spare > 0:
        lines.append([])
    split = (len(ask.options) + 1) // 2
    left = choices(play, ask.options[:split], half, spare)
    right = choices(play, ask.options[split:], half, spare)
    return lines + beside(left, half, right)


def _question_and_numbers(play: PlayView, ask: Ask, room: Room, takes_turns: bool) -> list[Line]:
    """The focus player, the question and its numbers, beside everyone's state."""
    half = (room.columns - GAP) // 2
    options = _options(ask)
    column = max(map(width, options))
    fits_two_columns = 2 * column + GAP <= half
    if fits_two_columns:
        options = beside(options[::2], column, options[1::2])
    left = []
    if play.standing.focus and takes_turns:
        # The only large name is that of whoever should have the keyboard.
        left = [_name_on_a_strip(play.standing.focus, half), []]
    elif play.standing.focus:
        left = with_gap_below(focus_name(play.standing.focus, room, half))
    left += _question(ask, half)
    if room.is_tall:
        left.append([])
    left += options
    right = roster(play, half, max(len(left), _LEAST_ROSTER_ROWS))
    return beside(left, half, right)
