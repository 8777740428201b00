"""Which page is up, and what a key does on it.

The controller has three inputs: `show` takes a new view, `key` and `do` take what the player does,
and `draw` gives the lines for a window. It keeps no page. Both `key` and `draw` make the present
one afresh, so a key always does what the screen says. The time is whatever `Ui.now_s` has been set
to, and `wakes_in_s` tells the terminal when to draw again.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from math import inf

from lanplay.errors import LanplayError
from lanplay.games.base import Result
from lanplay.i18n.sentences import tr, tr_as
from lanplay.session.commands import KeepForLater, Leave
from lanplay.session.view import Ending, PlayView, View
from lanplay.text import harmless
from lanplay.ui.key_codes import in_ordinary_forms
from lanplay.ui.screen import card_menus, frame, menus, vote_menus
from lanplay.ui.screen.bursts import MAX_PASTED_CHARS
from lanplay.ui.screen.cells import Action, Line, wrap
from lanplay.ui.screen.ending_page import ending_page
from lanplay.ui.screen.invitation_page import follow_the_invitation
from lanplay.ui.screen.lobby_page import lobby_page, with_a_way_back
from lanplay.ui.screen.new_card import KEY_AT_ANY_TIME, NewCard, can_be_opened
from lanplay.ui.screen.notices import Notices, game_note
from lanplay.ui.screen.pacing import READING_S, Pacing, brings_a_reveal
from lanplay.ui.screen.page import Key, Page, Room, Ui, say
from lanplay.ui.screen.play_page import play_page
from lanplay.ui.screen.taking_turns import with_turns
from lanplay.ui.screen.welcome_page import welcome_page
from lanplay.ui.wording.game import waits_for_you_alone
from lanplay.ui.wording.last_time import about_last_time
from lanplay.ui.wording.leaving import is_in_a_game, offers_to_keep

# A timer is set this much late, so that the change has happened when it rings.
_MARGIN_S = 0.005
# A page with no room for its foot is laid out again in fewer rows.
_MOST_REDRAWS = 3
# These can wait, and hold nothing half typed.
_CLOSED_BY_A_REVEAL = (menus.rules, vote_menus.skip, vote_menus.let_back_in)
_AZERTY_NUMBER_ROW = frozenset("&é\"'(-§è")


class Controller:
    """Turns views, keys and the time into pages. It has no terminal, so tests can drive it."""

    def __init__(self, ui: Ui, ring: Callable[[], None]) -> None:
        self.ui = ui
        # Set while the name is being asked.
        self.take_name: Callable[[str], None] | None = None
        self._ring = ring
        self._room = frame.room_in(Room(*frame.SMALLEST))
        self._too_small = False
        self._pacing = Pacing(ui)
        self._notices = Notices(ui)
        # The view as the session gave it, before `Turns` chose one seat's part.
        self._for_all_seats = View()
        # The last reveal that a vote followed, such as on whether to play on.
        self._voted_after: Result | None = None
        # When the last reveal gives way to the recap by itself.
        self._recap_s = inf

    def show(self, view: View) -> None:
        ui = self.ui
        old = ui.view
        is_typing = self.takes_text or isinstance(ui.overlay, NewCard)
        open_overlay = ui.overlay
        self._for_all_seats = view
        ui.view = ui.turns.present(view)
        ui.handover.follow(ui.turns.turn, ui.now_s)
        self._follow_the_game(old)
        self._follow_the_question(old)
        self._follow_the_ending(old)
        if is_typing:
            # If it closed as a game began or ended, the rest of the text would be taken as keys.
            ui.overlay = open_overlay
        follow_the_invitation(ui, old)
        self._notices.take(ui.view.notices)
        has_become_last = waits_for_you_alone(ui.view.play) and not waits_for_you_alone(old.play)
        if ui.taste.bell and has_become_last:
            self._ring()

    def key(self, name: str) -> None:
        page = self.page()
        if name == "c-c":
            self._interrupt()
            return
        if page.takes_text and len(name) == 1:
            self.paste(name)
            return
        ordinary_name = in_ordinary_forms(name).lower()
        if ordinary_name == KEY_AT_ANY_TIME and can_be_opened(self.ui):
            # Never too soon: if it were dropped, a digit in the card would seal a pick.
            self.ui.start_over()
            self.ui.clear_message()
            self.ui.opens(NewCard())()
            return
        for key in page.keys:
            if key.name == ordinary_name:
                self.do(key.action)
                return
        self._hint_at_the_keyboard_layout(name, page)

    def _hint_at_the_keyboard_layout(self, name: str, page: Page) -> None:
        """Says why a key did nothing, if the layout of the keyboard is the likely cause."""
        takes_numbers = any(key.name.isdigit() for key in page.keys)
        if takes_numbers and name in _AZERTY_NUMBER_ROW:
            # Taking it as its number would make a slip on another keyboard into a pick.
            self.ui.flash(tr("For a number, hold Shift, or use the keypad."))
        elif _is_of_another_alphabet(name):
            # Layouts of one alphabet differ in where a letter is, so a guess could be a wrong key.
            self.ui.flash(tr("The letter keys need a Latin keyboard layout. Switch to one."))

    def do(self, action: Action) -> None:
        """Does the action of a key or a click, unless the player can't have seen the page."""
        was_meant_for_the_last_page = self._pacing.is_too_soon and not self.ui.overlay
        if self._too_small or was_meant_for_the_last_page:
            return
        self.ui.clear_message()
        try:
            action()
        except LanplayError as error:
            self.ui.flash(str(error))
        if self._for_all_seats.seats:
            # The key may have passed the turn on.
            self.show(self._for_all_seats)

    def paste(self, text: str) -> None:
        ui = self.ui
        is_in_lobby = ui.view.lobby is not None and not ui.is_on_the_ending
        if is_in_lobby and not self.takes_text:
            # This is how a terminal tells of a file that was dragged onto it.
            ui.opens(card_menus.added_deck)()
        page = self.page()
        if not page.takes_text:
            return
        if len(ui.typed.text) + len(text) > MAX_PASTED_CHARS:
            ui.flash(tr("That is too much to paste. Save it in a file, and add that."))
        elif page.takes_lines:
            ui.typed.insert_text(_harmless_lines(text))
        else:
            ui.typed.insert_text(harmless(text))

    @property
    def takes_text(self) -> bool:
        may_have_a_field = self.take_name is not None or self.ui.overlay is not None
        return may_have_a_field and self.page().takes_text

    def wakes_in_s(self) -> float | None:
        """How long until the screen changes by itself, or None if nothing is due."""
        ui = self.ui
        if self._pacing.count:
            return self._pacing.next_count_in_s + _MARGIN_S
        changes_s = (ui.message_until_s, ui.handover.ends_s, self._recap_s, ui.slideshow.turns_at_s)
        due_s = [at_s for at_s in changes_s if ui.now_s < at_s < inf]
        if not due_s:
            return None
        return min(due_s) - ui.now_s + _MARGIN_S

    def draw(self, terminal: Room) -> list[Line]:
        self._too_small = frame.is_too_small(terminal)
        if self._too_small:
            return frame.too_small(terminal)
        ui = self.ui
        room = frame.room_in(terminal, ui.is_watching)
        self._room = room
        page = self.page()
        warning = self._notices.warning(room.columns)
        note = [*warning, *self._note(room.columns)]
        for _ in range(_MOST_REDRAWS):
            lacking = frame.rows_lacking(page, note, room)
            if not lacking:
                break
            self._room = replace(self._room, rows=self._room.rows - lacking)
            page = self.page()
        if ui.now_s < ui.message_until_s:
            # A message soon goes, so the page isn't laid out again for it.
            note = [*warning, *wrap(ui.message, room.columns, "bold orange", most=5)]
        return frame.framed(page, note, room, terminal)

    def page(self) -> Page:
        self._finish_the_handover()
        page = self._current_page()
        dismissal = self._notices.keys()
        if dismissal and not page.takes_text:
            return replace(page, keys=[*dismissal, *page.keys])
        return page

    def _finish_the_handover(self) -> None:
        if self.ui.now_s >= self.ui.handover.ends_s:
            self.ui.turns.take()
            self.show(self._for_all_seats)

    def _follow_the_game(self, old: View) -> None:
        before = old.play
        play = _latest_play(self.ui.view)
        if before and play and before.id == play.id:
            self._pacing.follow(before, play)
            if brings_a_reveal(before, play) and self.ui.overlay in _CLOSED_BY_A_REVEAL:
                self.ui.overlay = None
        else:
            self._pacing.held = None
            self._voted_after = None
        if play and _is_voting_between_cards(play):
            self._voted_after = play.result

    def _follow_the_question(self, old: View) -> None:
        ui = self.ui
        is_new_question = _question_id(old) != _question_id(ui.view)
        if is_new_question:
            self._pacing.note_new_question()
            # A message about the last question goes with it, but a notice must be read.
            if not self._notices.is_message_news:
                ui.clear_message()
            ui.start_over()
            ui.looked_at = None
        play = _latest_play(ui.view)
        can_still_swap = play is not None and play.can_swap and not is_new_question
        if ui.overlay is menus.confirm_swap and not can_still_swap:
            # A late yes must not swap the next card.
            ui.overlay = None

    def _follow_the_ending(self, old: View) -> None:
        view = self.ui.view
        if view.ending is None:
            game_began_or_went = (old.play is None) != (view.play is None)
            if old.ending or game_began_or_went:
                self.ui.overlay = None
        elif view.ending is not old.ending:
            self._begin_the_ending(view.ending)

    def _begin_the_ending(self, ending: Ending) -> None:
        ui = self.ui
        # A game that ends on a vote has had its last reveal already.
        has_unseen_reveal = ending.play.result not in (None, self._voted_after)
        if ending.finished and has_unseen_reveal:
            ui.ending_stage = "reveal"
        else:
            ui.ending_stage = "recap"
        ui.overlay = None
        ui.cursor = 0
        self._pacing.held = None
        if ending.play.role == "watching":
            # Nobody sits at the keys of a laptop on the TV.
            self._recap_s = ui.now_s + 2 * READING_S
        else:
            self._recap_s = inf

    def _current_page(self) -> Page:
        ui = self.ui
        room = self._room
        pacing = self._pacing
        if self.take_name is not None:
            return welcome_page(ui, room, self.take_name)
        if ui.overlay is not None:
            return ui.overlay(ui, room)
        if pacing.before_reveal is not None and pacing.count:
            return play_page(ui, room, pacing.before_reveal, pacing.count)
        if pacing.held is not None:
            return self._held_page(pacing.held)
        if ui.ending_stage == "reveal" and ui.now_s >= self._recap_s:
            ui.ending_stage = "recap"
        view = ui.view
        if view.ending and ui.is_on_the_ending:
            return with_a_way_back(ui, ending_page(ui, room, view.ending))
        if view.play:
            return with_turns(ui, room, view.play, play_page(ui, room, view.play))
        if view.lobby:
            return lobby_page(ui, room, view.lobby)
        return Page("lanplay", "", [], say(tr("One moment…")))

    def _held_page(self, held: PlayView) -> Page:
        page = play_page(self.ui, self._room, held)
        prompt = say(tr("The next card is out."), tr("Press Enter to see it."))
        go_on = Key("enter", self._pacing.let_go, tr_as("footer", "next card"))
        return replace(page, prompt=prompt, waiting=[], keys=[go_on, *menus.usual_keys(self.ui)])

    def _note(self, cells: int) -> list[Line]:
        ui = self.ui
        is_lobby_covered = ui.overlay is not None or ui.is_on_the_ending
        if ui.view.last_time and not is_lobby_covered:
            return wrap(about_last_time(ui.view.last_time), cells, "bold blue", most=3)
        play = _latest_play(ui.view)
        is_past_the_last_reveal = ui.view.ending is not None and ui.ending_stage != "reveal"
        if play is None or is_past_the_last_reveal or ui.overlay or self._pacing.count:
            return [[]]
        return game_note(ui, play, cells, can_admit=self._pacing.held is None)

    def _interrupt(self) -> None:
        """Ctrl-C leaves at once, but in a game only when it is pressed for the second time."""
        ui = self.ui
        if self.take_name is not None:
            self.take_name("")
        elif is_in_a_game(ui.view) and ui.overlay is not menus.confirm_leave:
            ui.opens(menus.confirm_leave)()
        elif offers_to_keep(ui.view):
            ui.send(KeepForLater)()
        else:
            ui.send(Leave)()


def _is_of_another_alphabet(key: str) -> bool:
    is_a_letter = len(key) == 1 and key.isalpha()
    return is_a_letter and "LATIN" not in unicodedata.name(key, "")


def _harmless_lines(text: str) -> str:
    """The text without control codes, except line ends and the tabs of a spreadsheet."""
    lines = []
    for line in re.split(r"\r\n?|\n", text):
        cells = [harmless(cell) for cell in line.split("\t")]
        lines.append("\t".join(cells))
    return "\n".join(lines)


def _is_voting_between_cards(play: PlayView) -> bool:
    return play.ask is not None and play.standing.card is None


def _latest_play(view: View) -> PlayView | None:
    if view.ending:
        return view.ending.play
    return view.play


def _question_id(view: View) -> int | None:
    if view.play and view.play.question:
        return view.play.question.id
    return None
