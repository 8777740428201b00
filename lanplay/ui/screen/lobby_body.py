"""The middle of the lobby: who is here, what they will play, and how it is played.

From the top come the game's title in large letters, the people beside the settings, and a lower
half with the rules in short and any news. In a crowded lobby the title goes first, and then the
rules shrink.
"""

from collections.abc import Iterator
from dataclasses import replace

from lanplay.i18n.sentences import sentence, tr, tr_as, tr_plural
from lanplay.net.advice import alone_advice
from lanplay.session.view import LobbyView, Person
from lanplay.ui.screen.blocks import (
    GAP,
    beside,
    blank,
    first_that_fits,
    hanging,
    in_two_columns,
    ruled,
    stacked,
)
from lanplay.ui.screen.cells import Line, Span, clip, flow, names_within, text_width, width, wrap
from lanplay.ui.screen.lettering import banner, with_gap_below
from lanplay.ui.screen.lobby_settings import MOST_SETTINGS, settings_pane
from lanplay.ui.screen.page import Room, Ui
from lanplay.ui.screen.people_pane import name_tag
from lanplay.ui.screen.preview_page import OTHER_GAME_KEY
from lanplay.ui.wording.files import waiting_cards
from lanplay.ui.wording.game import Explains, lesson
from lanplay.ui.wording.lobby import (
    about_the_cards,
    has_other_tables_to_tell_of,
    head_count,
    misses_other_laptops,
    other_tables,
)

_PEOPLE_ROWS = 8
_LEAST_PEOPLE_CELLS = 26
_LEAST_NAME_CELLS = 6
_MARK_CELLS = 2
_MOST_PROBLEMS = 2


def lobby_body(ui: Ui, room: Room, lobby: LobbyView) -> list[Line]:
    settings = settings_pane(ui, lobby, room.columns - _LEAST_PEOPLE_CELLS - GAP)
    # Each list has a row for its heading.
    upper_rows = max(len(settings), 1 + min(len(lobby.people), _PEOPLE_ROWS))
    lower = _lower_half(ui, lobby, room, room.rows - upper_rows)

    logo = with_gap_below(banner([lobby.game.title], "orange", room, room.columns))
    # Room is kept for the longest list of settings, so that nothing moves as they are turned.
    longest_upper_rows = 1 + max(len(lobby.people), MOST_SETTINGS)
    if len(logo) + longest_upper_rows + len(lower) > room.rows:
        logo = []

    cells = room.columns - width(settings[0]) - GAP
    people_rows = max(_PEOPLE_ROWS, room.rows - len(logo) - len(lower) - 1)
    people = [ruled(head_count(lobby), cells), *_people(lobby, cells, people_rows)]
    upper = beside(people, cells, settings)

    wanted_gap = max(1 + MOST_SETTINGS - len(upper), 1)
    spare = room.rows - len(logo) - len(upper) - len(lower)
    return [*logo, *upper, *blank(min(wanted_gap, spare)), *lower]


def _people(lobby: LobbyView, cells: int, rows: int) -> list[Line]:
    if len(lobby.people) <= rows:
        return [_person(person, cells, wordy=True) for person in lobby.people]
    half = (cells - 1) // 2
    lines = [_person(person, half, wordy=False) for person in lobby.people[: 2 * rows]]
    return in_two_columns(lines, half, gap=1)


def _person(person: Person, cells: int, wordy: bool) -> Line:
    """A mark, the name, and as much about them as leaves the name readable."""
    name_cells = min(text_width(person.name), _LEAST_NAME_CELLS)
    most = cells - _MARK_CELLS - name_cells
    tag = Span(_tag(person, cells // 4, wordy), "dim")
    after = [tag, _state(person, wordy)]
    if width(after) > most and not person.votes:
        # The mark says "ready" too.
        after = [tag]
    if width(after) > most and wordy:
        return _person(person, cells, wordy=False)
    if width(after) > most and person.host:
        return _person(replace(person, host=None), cells, wordy=False)
    name = clip(person.name, cells - _MARK_CELLS - width(after))
    style = "bold" if person.you else ""
    return [_ready_mark(person), Span(name, style), *after]


def _ready_mark(person: Person) -> Span:
    if person.done:
        return Span("√ ", "green")
    return Span("· ", "dim")


def _tag(person: Person, name_cells: int, wordy: bool) -> str:
    """What follows a name: whose laptop they are on, and their team."""
    if person.host is None:
        tag = name_tag(person)
    elif person.bot:
        # Translators: It follows a name. {host} owns the laptop that they play on.
        tag = " " + tr("({host}'s bot)", host=clip(person.host, name_cells))
    else:
        # Translators: It follows a name. {host} owns the laptop that they play on.
        tag = " " + tr("(with {host})", host=clip(person.host, name_cells))
    has_room_for_the_team = wordy or not tag
    if person.team and has_room_for_the_team:
        tag += f" [{clip(person.team, name_cells)}]"
    return tag


def _state(person: Person, wordy: bool) -> Span:
    if person.votes and wordy:
        # Translators: So many want this player to leave the table.
        return Span(" " + tr_plural("{n} vote out", "{n} votes out", person.votes), "red")
    if person.votes:
        return Span(f" ×{person.votes}", "red")
    if person.done and wordy:
        return Span(" " + tr_as("a player's state", "ready"), "green")
    return Span("")


def _lower_half(ui: Ui, lobby: LobbyView, room: Room, rows: int) -> list[Line]:
    cells = room.columns
    if misses_other_laptops(ui.view, lobby):
        return lonely_advice(ui, cells)
    if ui.view.is_by_itself:
        # There is no other screen to compare, and no other laptop keeps anything.
        below = _notes(ui, lobby, cells)
    else:
        check_words = [Span(tr("Check words:") + " ", "dim"), Span(" ".join(lobby.words))]
        below = [*flow(check_words, cells), *small_print(ui, lobby, cells)]
    lines = how_to_play(lobby, cells, rows - len(below))
    has_notes = bool(_notes(ui, lobby, cells))
    is_cramped = has_notes and not room.is_tall
    if not is_cramped:
        lines.append([])
    return [*lines, *below]


def lonely_advice(ui: Ui, cells: int) -> list[Line]:
    advice = stacked(wrap(text, cells) for text in alone_advice())
    reminder = stacked(wrap(text, cells, "blue") for text in _about_the_invitation(ui))
    heading = ruled(tr("Nobody else has turned up"), cells)
    return [heading, *advice, *reminder, *_problems(ui, cells)]


def small_print(ui: Ui, lobby: LobbyView, cells: int) -> list[Line]:
    return [*wrap(sentence(Explains.KEEPS_A_RECORD()), cells, "dim"), *_notes(ui, lobby, cells)]


def _notes(ui: Ui, lobby: LobbyView, cells: int) -> list[Line]:
    # The end of a long paragraph is cut off, and saying ready sends one's cards to the spectators.
    news = " ".join([*_spectators(lobby, cells), *_about_the_invitation(ui), *_news(lobby)])
    return [*_problems(ui, cells), *wrap(news, cells, "blue", most=5)]


def _problems(ui: Ui, cells: int) -> list[Line]:
    problems = ui.view.problems[:_MOST_PROBLEMS]
    return stacked(wrap(text, cells, "red", most=3) for text in problems)


def _spectators(lobby: LobbyView, cells: int) -> list[str]:
    if not lobby.watchers:
        return []
    names = [person.name for person in lobby.watchers]
    return [tr("Watching: {names}.", names=names_within(names, cells))]


def _about_the_invitation(ui: Ui) -> list[str]:
    invitation = ui.view.open_invitation
    if invitation is None or invitation.url is None:
        return []
    return [tr("Guests get lanplay at {url} (press i).", url=invitation.url)]


def _news(lobby: LobbyView) -> Iterator[str]:
    if lobby.other_game:
        yield waiting_cards(lobby.other_game)
        yield tr("To play that, press e, then {key}.", key=OTHER_GAME_KEY)
    yield from about_the_cards(lobby)
    if has_other_tables_to_tell_of(lobby):
        yield other_tables(lobby)
        yield tr("Press t.")


def how_to_play(lobby: LobbyView, cells: int, rows: int) -> list[Line]:
    """The rules in short: as a list if that fits in `rows`, and else as a paragraph.

    If neither fits, it only points to the page of rules, which begins with the same steps.
    """
    heading = ruled(tr("How to play"), cells)
    as_list = [heading]
    run_together: Line = []
    for number, step in enumerate(lesson(lobby.game, lobby.settings), start=1):
        lead = Span(f"{number}  ", "bold orange")
        as_list += hanging(lead, step, cells)
        run_together += [lead, Span(f"{step} ")]
    as_paragraph = [heading, *flow(run_together, cells)]
    pointer = [ruled(tr("How to play: press ?"), cells)]
    return first_that_fits([as_list, as_paragraph], rows) or pointer
