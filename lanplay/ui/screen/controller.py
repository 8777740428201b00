"""Which page is up, what a key does on it, and the frame around it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import ceil

from lanplay.games.base import Result
from lanplay.session.view import PlayView, View
from lanplay.session.wishes import checked_name
from lanplay.ui.screen import menus
from lanplay.ui.screen.cells import Line, Span, centred, clip, fit, middled, width, wrap
from lanplay.ui.screen.ending_page import ending_page
from lanplay.ui.screen.lobby_page import lobby_page
from lanplay.ui.screen.page import Key, Page, Room, Ui
from lanplay.ui.screen.play_page import play_page
from lanplay.ui.screen.widgets import ask
from lanplay.ui.wording import waits_for_you_alone

SMALLEST = 80, 24
LARGEST = 112, 36
COUNT_STEP_S = 0.45
COUNT_FROM = 3
# Nobody reads a card this fast, so such a key was meant for the screen before.
TOO_SOON_S = 0.3
_FRAME_ROWS = 6
_KEY_NAMES = {"enter": "Enter", "escape": "Esc"}
_WELCOME = "Welcome! What should the others call you? You are asked only once."


class Controller:
    def __init__(self, ui: Ui, ring: Callable[[], None]) -> None:
        self.ui = ui
        # Set while the name is being asked.
        self.take_name: Callable[[str], None] | None = None
        self._ring = ring
        self._room = Room(SMALLEST[0] - 2, SMALLEST[1] - _FRAME_ROWS)
        # The screen before a reveal, which stays up during the countdown.
        self._before: PlayView | None = None
        self._count_ends_s = self._asked_s = -TOO_SOON_S
        self._notice = 0

    def show(self, view: View) -> None:
        ui, old = self.ui, self.ui.view
        ui.view = view
        before, play = old.play, view.ending.play if view.ending else view.play
        if before and play and before.id == play.id:
            self._count_down(before, play)
        if _question(old) != _question(view):
            self._asked_s, ui.half, ui.pointing, ui.message_until_s = ui.now_s, None, False, 0.0
        if view.ending is not old.ending:
            ui.ending_page = (
                0 if view.ending and view.ending.finished and play and play.result else 1
            )
        if (old.play is None) != (view.play is None):
            ui.overlay = None
        if news := [notice.text for notice in view.notices if notice.serial > self._notice]:
            ui.flash(" ".join(news), 15.0)
        self._notice = view.notices[-1].serial if view.notices else 0
        if ui.taste.bell and waits_for_you_alone(view.play) and not waits_for_you_alone(before):
            self._ring()

    def key(self, name: str) -> None:
        ui, page = self.ui, self._page()
        if name == "c-c":
            self._interrupt()
        elif page.typed and (len(name) == 1 or name == "backspace"):
            page.typed("\b" if name == "backspace" else name)
        elif not (ui.overlay is None and self._is_too_soon()):
            ui.message_until_s = 0.0
            pressed = next((key for key in page.keys if key.name == name.lower()), None)
            if pressed is not None:
                pressed.action()

    def paste(self, text: str) -> None:
        if typed := self._page().typed:
            typed(text.replace("\b", ""))

    def wakes_in_s(self) -> float | None:
        """Until the screen changes by itself. Mostly never: it is still while people think."""
        ui = self.ui
        if self._counting():
            return (self._count_ends_s - ui.now_s) % COUNT_STEP_S + 0.005
        return ui.message_until_s - ui.now_s + 0.005 if ui.now_s < ui.message_until_s else None

    def draw(self, terminal: Room) -> list[Line]:
        columns, rows = terminal.columns, terminal.rows
        if columns < SMALLEST[0] or rows < SMALLEST[1]:
            text = (
                f"This window is too small: {columns} by {rows}. Make it at least "
                f"{SMALLEST[0]} by {SMALLEST[1]}, or start lanplay --plain. The game goes on."
            )
            return [fit(line, columns) for line in wrap(text, max(columns, 2), most=rows)]
        cells, height = min(columns, LARGEST[0]), min(rows, LARGEST[1])
        self._room = room = replace(terminal, columns=cells - 2, rows=height - _FRAME_ROWS)
        page, note = self._page(), self._note(room.columns)
        body = [*page.body, *[[]] * room.rows][: room.rows + 1 - len(note)]
        lines = [[], *body, *note, page.prompt, page.waiting, _footer(page.keys, room.columns)]
        status = Span(clip(page.status, cells // 2 + 16) + " ", "reverse")
        name = fit([Span(" " + page.title, "reverse bold")], cells - width([status]), "reverse")
        framed = [[*name, status], *([Span(" "), *fit(line, cells - 1)] for line in lines)]
        return middled([centred(line, columns) for line in framed], rows)

    def _page(self) -> Page:
        ui, room, view = self.ui, self._room, self.ui.view
        if (take := self.take_name) is not None:
            leave = Key("escape", lambda: take(""), "leave")
            return ask(
                ui, room, "lanplay", _WELCOME, lambda n: take(checked_name(n, "player")), leave
            )
        if ui.overlay is not None:
            return ui.overlay(ui, room)
        if self._before is not None and (count := self._counting()):
            return play_page(ui, room, self._before, count)
        if view.ending and ui.ending_page < 2:
            return ending_page(ui, room, view.ending)
        if view.play:
            return play_page(ui, room, view.play)
        if view.lobby:
            return lobby_page(ui, room, view.lobby)
        return Page("lanplay", "", [], [Span("One moment…", "bold")])

    def _note(self, cells: int) -> list[Line]:
        ui, view = self.ui, self.ui.view
        if ui.now_s < ui.message_until_s:
            return wrap(ui.message, cells, "bold orange", most=4)
        play = view.ending.play if view.ending and ui.ending_page == 0 else view.play
        if play is None or ui.overlay or self._counting() or (view.ending and ui.ending_page):
            return [[]]
        if play.admit:
            yes, no = (ui.send("answer", value, play.admit.id) for value in (True, False))
            question = Span(clip(play.admit.texts[0], cells - 22) + "  ", "bold blue")
            return [[question, *_footer([Key("a", yes, "admit"), Key("d", no, "decline")], cells)]]
        text = " ".join(play.notes[-2:])
        if width([Span(text)]) > cells:
            text = play.notes[-1]
        return wrap(text, cells, "blue", most=2 if play.result else 1) or [[]]

    def _count_down(self, before: PlayView, play: PlayView) -> None:
        def shown(view: PlayView) -> Result | None:
            return view.early or view.result

        if shown(play) is None:
            self._count_ends_s = 0.0
        elif shown(play) != shown(before) and self.ui.taste.motion:
            self._before = before
            self._count_ends_s = self.ui.now_s + COUNT_FROM * COUNT_STEP_S

    def _counting(self) -> int:
        return min(max(ceil((self._count_ends_s - self.ui.now_s) / COUNT_STEP_S), 0), COUNT_FROM)

    def _is_too_soon(self) -> bool:
        return self.ui.now_s < max(self._asked_s, self._count_ends_s) + TOO_SOON_S

    def _interrupt(self) -> None:
        ui = self.ui
        if self.take_name is not None:
            self.take_name("")
        elif ui.view.play is None or ui.view.ending or ui.overlay is menus.confirm_leave:
            ui.send("leave")()
        else:
            ui.opens(menus.confirm_leave)()


def _question(view: View) -> int | None:
    return view.play.question.id if view.play and view.play.question else None


def _footer(keys: Sequence[Key], cells: int) -> Line:
    shown = [(key, _KEY_NAMES.get(key.name, key.name)) for key in keys if key.label]
    needed = sum(len(name) + len(key.label) + 4 for key, name in shown)
    gap = " " * (3 if needed <= cells else 2 if needed - len(shown) <= cells + 2 else 1)
    # A click on yes or no would show the neighbour a secret answer.
    secret = {"y", "n"} if any(key.name == "1" for key in keys) else set()
    line = []
    for key, name in shown:
        click = None if key.name in secret else key.action
        line += [Span(name, "bold orange", click), Span(f" {key.label}", "", click), Span(gap)]
    return line[:-1]
