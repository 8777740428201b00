"""Which page is up, and what a key does on it."""

from collections.abc import Callable
from dataclasses import replace
from math import ceil, inf

from lanplay.errors import LanplayError
from lanplay.games.base import Result
from lanplay.i18n.sentences import sentence, sentences, tr, tr_as
from lanplay.session.checks import checked_name
from lanplay.session.commands import Answer, Leave
from lanplay.session.view import Form, PlayView, View
from lanplay.text import harmless
from lanplay.ui.screen import card_menus, frame, menus
from lanplay.ui.screen.cells import Action, Line, Span, clip, flow, wrap
from lanplay.ui.screen.ending_page import ending_page
from lanplay.ui.screen.guests import with_turns
from lanplay.ui.screen.lettering import banner
from lanplay.ui.screen.lobby_page import lobby_page, with_a_way_back
from lanplay.ui.screen.page import Key, Page, Room, Ui, say
from lanplay.ui.screen.play_page import play_page
from lanplay.ui.screen.widgets import ask
from lanplay.ui.wording.game import waits_for_you_alone

COUNT_STEP_S = 0.45
COUNT_FROM = 3
# Nobody reads a card this fast, so such a key was meant for the screen before.
TOO_SOON_S = 0.3
# A reveal that the table leaves sooner than this stays up until the player goes on.
READING_S = 8.0
_MAX_TYPED_CHARS = 1000
# A page with no room for its foot is laid out again in fewer rows.
_MOST_REDRAWS = 3
# No page has another use for this key, so nobody dismisses a warning by playing on.
_DISMISS = "z"
_AZERTY_NUMBER_ROW = frozenset("&é\"'(-§è")


class Controller:
    """Turns views, keys and the time into pages. It has no terminal, so tests can drive it."""

    def __init__(self, ui: Ui, ring: Callable[[], None]) -> None:
        self.ui = ui
        # Set while the name is being asked.
        self.take_name: Callable[[str], None] | None = None
        self._ring = ring
        self._room = frame.room_in(Room(*frame.SMALLEST))
        # The screen before a reveal, which stays up during the countdown.
        self._before: PlayView | None = None
        self._held: PlayView | None = None
        self._voted_after: Result | None = None
        self._count_ends_s = self._asked_s = -READING_S
        self._recap_s = inf
        self._too_small = False
        self._for_all_seats = View()
        self._notice, self._news = 0, ""
        # These stay on every page until they are dismissed.
        self._warnings: list[str] = []

    def show(self, view: View) -> None:
        ui, old = self.ui, self.ui.view
        self._for_all_seats = view
        ui.view = view = ui.turns.present(view)
        before, play = old.play, view.ending.play if view.ending else view.play
        if before and play and before.id == play.id:
            self._hold(before, play)
            self._count_down(before, play)
        else:
            self._held = self._voted_after = None
        same_question = _question(old) == _question(view)
        if not same_question:
            self._asked_s = ui.now_s
            # A message about the last question goes with it, but a notice must be read.
            if ui.message != self._news:
                ui.message_until_s = 0.0
            ui.start_over()
            ui.looked_at = None
        if ui.overlay is menus.confirm_swap and not (play and play.can_swap and same_question):
            # A late yes must not swap the next card.
            ui.overlay = None
        if play and play.ask and play.standing.card is None:
            self._voted_after = play.result
        if view.ending and view.ending is not old.ending:
            # A game that ends on a vote has had its last reveal already.
            unseen = view.ending.play.result not in (None, self._voted_after)
            ui.ending_stage = "reveal" if view.ending.finished and unseen else "recap"
            ui.overlay, ui.cursor, self._held = None, 0, None
            # Nobody sits at the keys of a laptop on the TV.
            watching = view.ending.play.role == "watching"
            self._recap_s = ui.now_s + 2 * READING_S if watching else inf
        elif view.ending is None and (old.ending or (old.play is None) != (view.play is None)):
            ui.overlay = None
        unread = [notice for notice in view.notices if notice.serial > self._notice]
        for notice in unread:
            if notice.is_warning and notice.text not in self._warnings:
                self._warnings.append(notice.text)
        if news := [notice.text for notice in unread if not notice.is_warning]:
            self._news = " ".join(news)
            ui.flash(self._news, 15.0)
        self._notice = view.notices[-1].serial if view.notices else 0
        if ui.taste.bell and waits_for_you_alone(view.play) and not waits_for_you_alone(before):
            self._ring()

    def key(self, name: str) -> None:
        page = self.page()
        if name == "c-c":
            self._interrupt()
        elif page.takes_text and len(name) == 1:
            self.paste(name)
        elif pressed := next((key for key in page.keys if key.name == name.lower()), None):
            self.do(pressed.action)
        elif name in _AZERTY_NUMBER_ROW and any(key.name.isdigit() for key in page.keys):
            # Taking it as its number would make a slip on another keyboard into a pick.
            self.ui.flash(tr("For a number, hold Shift, or use the keypad."))

    def do(self, action: Action) -> None:
        """For a key or a click."""
        if not self._too_small and (self.ui.overlay or not self._is_too_soon()):
            self.ui.message_until_s = 0.0
            try:
                action()
            except LanplayError as error:
                self.ui.flash(str(error))
            if self._for_all_seats.seats:
                # The key may have passed the turn on.
                self.show(self._for_all_seats)

    def paste(self, text: str) -> None:
        ui = self.ui
        in_lobby = ui.view.lobby and not (ui.view.ending and ui.ending_stage != "lobby")
        if in_lobby and not self.takes_text:
            # This is how a terminal tells of a file that was dragged onto it.
            ui.opens(card_menus.added_deck)()
        if self.takes_text:
            room = _MAX_TYPED_CHARS - len(self.ui.typed.text)
            self.ui.typed.insert_text(harmless(text)[: max(room, 0)])

    @property
    def takes_text(self) -> bool:
        return bool(self.take_name or self.ui.overlay) and self.page().takes_text

    def wakes_in_s(self) -> float | None:
        """Until the screen changes by itself. Mostly never: it is still while people think."""
        ui = self.ui
        if self._counting():
            return (self._count_ends_s - ui.now_s) % COUNT_STEP_S + 0.005
        due_s = [at_s for at_s in (ui.message_until_s, self._recap_s) if ui.now_s < at_s < inf]
        return min(due_s) - ui.now_s + 0.005 if due_s else None

    def draw(self, terminal: Room) -> list[Line]:
        self._too_small = frame.is_too_small(terminal)
        if self._too_small:
            return frame.too_small(terminal)
        ui = self.ui
        play = (
            ui.view.ending.play if ui.view.ending and ui.ending_stage != "lobby" else ui.view.play
        )
        self._room = room = frame.room_in(terminal, play is not None and play.role == "watching")
        page, note = self.page(), self._note(room.columns)
        warning = self._warning(room.columns)
        note = [*warning, *note]
        for _ in range(_MOST_REDRAWS):
            if not (lacking := frame.rows_lacking(page, note, room)):
                break
            self._room = replace(self._room, rows=self._room.rows - lacking)
            page = self.page()
        if ui.now_s < ui.message_until_s:
            note = [*warning, *wrap(ui.message, room.columns, "bold orange", most=5)]
        return frame.framed(page, note, room, terminal)

    def page(self) -> Page:
        page = self._page()
        if not self._warnings or page.takes_text:
            return page
        return replace(page, keys=[Key(_DISMISS, self._dismiss), *page.keys])

    def _warning(self, cells: int) -> list[Line]:
        if not self._warnings:
            return []
        text = self._warnings[0] + " " + tr("Press {key} to dismiss this.", key=_DISMISS)
        return wrap(text, cells, "bold red", most=4)

    def _dismiss(self) -> None:
        self._warnings.pop(0)

    def _page(self) -> Page:
        ui, room, view = self.ui, self._room, self.ui.view
        if self.take_name is not None:
            return _welcome(ui, room, self.take_name)
        if ui.overlay is not None:
            return ui.overlay(ui, room)
        if self._before is not None and (count := self._counting()):
            return play_page(ui, room, self._before, count)
        if self._held is not None:
            prompt = say(tr("The next card is out."), tr("Press Enter to see it."))
            keys = [Key("enter", self._let_go, tr_as("footer", "next card")), *menus.usual_keys(ui)]
            return replace(play_page(ui, room, self._held), prompt=prompt, waiting=[], keys=keys)
        if ui.ending_stage == "reveal" and ui.now_s >= self._recap_s:
            ui.ending_stage = "recap"
        if view.ending and ui.ending_stage != "lobby":
            return with_a_way_back(ui, ending_page(ui, room, view.ending))
        if view.play:
            return with_turns(ui, room, view.play, play_page(ui, room, view.play))
        if view.lobby:
            return lobby_page(ui, room, view.lobby)
        return Page("lanplay", "", [], say(tr("One moment…")))

    def _note(self, cells: int) -> list[Line]:
        ui, view = self.ui, self.ui.view
        play = view.play
        if view.ending:
            play = view.ending.play if ui.ending_stage == "reveal" else None
        if play is None or ui.overlay or self._counting():
            return [[]]
        if play.admit and not self._held:
            yes, no = (ui.send(Answer, play.admit.id, value) for value in (True, False))
            keys = [
                Key("a", yes, tr_as("footer", "admit")),
                Key("d", no, tr_as("footer", "decline")),
            ]
            question = Span(sentence(play.admit.texts[0]) + "  ", "bold blue")
            return flow([question, *frame.footer(keys, cells)[0]], cells)
        if play.question and play.teammate and play.pointed not in (None, ui.looked_at):
            cue = tr("{name} has pointed. Press t to look.", name=clip(play.teammate, 32))
            return flow([Span(f" {cue} ", "bold reverse blue")], cells)
        hint = play.ask.hint if play.ask and not play.early else None
        notes = sentences((*play.notes, hint) if hint else play.notes)
        text = " ".join(notes[-2:])
        if len(wrap(text, cells)) > 2:
            text = notes[-1]
        return wrap(text, cells, "bold blue", most=3) or [[]]

    def _hold(self, before: PlayView, play: PlayView) -> None:
        """Another player's yes can bring a new card with no "next", and a bot answers at once."""
        if play.result or play.trouble or play.role != "playing":
            self._held = None
        elif before.form is Form.YES_NO and before.question is None and before.result:
            unread = self.ui.now_s < self._count_ends_s + READING_S
            self._held = before if unread else None

    def _let_go(self) -> None:
        self._held, self._asked_s = None, self.ui.now_s

    def _count_down(self, before: PlayView, play: PlayView) -> None:
        def shown(view: PlayView) -> Result | None:
            return view.early or view.result

        if shown(play) is None:
            if self._held is None:
                self._count_ends_s = -READING_S
        elif shown(play) != shown(before):
            self._before = before
            if self.ui.overlay in (menus.rules, menus.skip):
                self.ui.overlay = None
            self._count_ends_s = self.ui.now_s + COUNT_FROM * COUNT_STEP_S * self.ui.taste.motion

    def _counting(self) -> int:
        return min(max(ceil((self._count_ends_s - self.ui.now_s) / COUNT_STEP_S), 0), COUNT_FROM)

    def _is_too_soon(self) -> bool:
        return self.ui.now_s < max(self._asked_s, self._count_ends_s) + TOO_SOON_S

    def _interrupt(self) -> None:
        ui = self.ui
        if self.take_name is not None:
            self.take_name("")
        elif ui.view.play is None or ui.view.ending or ui.overlay is menus.confirm_leave:
            ui.send(Leave)()
        else:
            ui.opens(menus.confirm_leave)()


def _welcome(ui: Ui, room: Room, take: Callable[[str], None]) -> Page:
    leave = Key("escape", lambda: take(""), tr_as("footer", "leave"))
    about = tr("Welcome! What should the others call you? You are asked only once.")
    page = ask(ui, room, "lanplay", about, lambda n: take(checked_name(n, "player")), leave)
    logo = banner(["lanplay"], "orange", room, room.columns)
    motto = [Span(tr("Party games for the laptops in this room."), "dim")]
    return replace(page, body=[[], *logo, motto, [], [], *page.body])


def _question(view: View) -> int | None:
    return view.play.question.id if view.play and view.play.question else None
