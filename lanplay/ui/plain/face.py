"""The plain face: lines that only append, for screen readers and simple terminals.

A view goes through `Turns`, which hides what the others at this keyboard mustn't see, and then to
the narrator. A typed line goes to `commands.interpret`, and the face acts on its replies.

`interpret` sees one line and the view. The face remembers the three things that can change what
the next line means:

- It has asked "are you sure?", so the line is a yes or a no.
- The player has typed `card` alone, so the line is a card or a pasted list, and is typed unseen.
- Several people share the keyboard, so the line may take a turn, or come out of turn.

Only one kind of line is ever erased: a secret that was shown at a shared keyboard.
"""

import contextlib
import signal
from collections.abc import AsyncIterator, Callable, Iterator

import trio

from lanplay.errors import LanplayError
from lanplay.i18n.language import load, own_name, speak
from lanplay.i18n.sentences import tr
from lanplay.session.checks import checked_name
from lanplay.session.commands import Command, End, KeepForLater, Leave, Swap
from lanplay.session.runtime import Post
from lanplay.session.view import Form, PlayView, View
from lanplay.text import harmless, likeness
from lanplay.ui.card_lists import MAX_LISTED_CARDS, lines_of
from lanplay.ui.escapes import PAUSE_S
from lanplay.ui.frontend import Frontend, Taste
from lanplay.ui.output import say_in_place, say_in_rows
from lanplay.ui.plain.commands import interpret
from lanplay.ui.plain.keyboard import END_OF_INPUT, Keyboard
from lanplay.ui.plain.narrator import Narrator
from lanplay.ui.plain.printer import Printer
from lanplay.ui.plain.replies import Confirm, Keepsake, Reply, Secret, Speak
from lanplay.ui.plain.words import read, type_yes_or_no, typed
from lanplay.ui.turns import Turns
from lanplay.ui.wording.game import waits_for_you_alone
from lanplay.ui.wording.leaving import about_leaving, offers_to_keep
from lanplay.ui.wording.lobby import adding_a_list

# These mean the same whoever has the keyboard.
_IN_ANY_TURN = (
    "admit",
    "back",
    "bot",
    "card",
    "decline",
    "end",
    "guest",
    "help",
    "language",
    "later",
    "leave",
    "remove",
    "rules",
    "skip",
    "status",
    "unskip",
    END_OF_INPUT,
)
# These may be typed while it is nobody's turn. The empty one is Enter alone.
_BETWEEN_TURNS = (*_IN_ANY_TURN, "", "swap", "carry-on", "join")

# A pasted list may come all at once, with blank lines in it.
_MOST_LINES_WAITING = 4 * MAX_LISTED_CARDS
_BELL = "\a"


class PlainFace(Frontend):
    """The narrator's lines out, and typed lines in."""

    bot_think_s = 0.5

    def __init__(
        self,
        taste: Taste,
        write: Callable[[str], object] | None = None,
        remember: Callable[..., None] = lambda **preferences: None,
    ) -> None:
        """`write` stands in for the terminal, and is called at once, with no printer between."""
        self._taste = taste
        self._remember = remember
        self._post: Post | None = None

        self._printer = Printer()
        self._write_at_once = write
        self._print = write or self._printer.deferring(say_in_rows)
        self._print_in_place = write or self._printer.deferring(say_in_place)
        self._shows_a_secret = False
        self._narrator = Narrator(self._write, prompts=True)

        self._keyboard = Keyboard(self._printer.deferring, self._is_part_of_a_card)
        self._send_line, self._lines = trio.open_memory_channel[str](_MOST_LINES_WAITING)
        # The question that the next line answers.
        self._confirming: Confirm | None = None
        # The next line is a card of the player's own, which the neighbours mustn't read.
        self._awaits_a_card = False

        self._turns = Turns()
        # The view as the session gave it, and as whoever has the keyboard may see it.
        self._for_all_seats = View()
        self._view = View()

    # What the launcher calls.

    @contextlib.asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        self._write(" ".join(_greeting(hides_keys=self._keyboard.is_terminal)))
        try:
            async with self._printer.running(), trio.open_nursery() as nursery:
                nursery.start_soon(self._listen)
                nursery.start_soon(self._keyboard.keep_echo)
                yield
                nursery.cancel_scope.cancel()
        finally:
            self._keyboard.echo(True)

    async def ask_name(self) -> str:
        self._write(tr("What should the others call you? Type your name, then Enter."))
        async for line in self._lines:
            if line == END_OF_INPUT:
                return ""
            try:
                return checked_name(line, "player")
            except LanplayError as error:
                self._write(str(error))
        return await super().ask_name()

    async def run(self, post: Post) -> None:
        self._post = post
        async for line in self._lines:
            # A script's next line is its next command, however soon it comes.
            if self._awaits_a_card and self._keyboard.is_terminal:
                line = await self._with_the_rest_of_a_paste(line)
            self.type(line, post)
        post(Leave())

    def interrupt(self) -> bool:
        if self._post is None:
            return False
        if self._view.play and not _is_about(self._confirming, Leave):
            self._ask(_about_leaving(self._view))
        elif offers_to_keep(self._view):
            self._post(KeepForLater())
        else:
            self._post(Leave())
        return True

    def show(self, view: View) -> None:
        self._for_all_seats = view
        self._present()

    def refuse(self, message: str) -> None:
        lines = [harmless(line) for line in message.split("\n")]
        self._write("\n".join(lines))

    # Lines in.

    async def _listen(self) -> None:
        await self._keyboard.read(self._queue_line)
        if self._keyboard.is_terminal:
            # A hang-up, whose signal may never come. Unlike leaving, it keeps the seat.
            signal.raise_signal(signal.SIGTERM)
        else:
            self._send_line.close()

    def _queue_line(self, line: str) -> None:
        with contextlib.suppress(trio.WouldBlock):
            self._send_line.send_nowait(line.strip())

    async def _with_the_rest_of_a_paste(self, first: str) -> str:
        """A list's other lines follow its first at once, and are no commands."""
        lines = [first, *await self._lines_until_a_pause()]
        if self._keyboard.has_half_a_line():
            self._write(adding_a_list(len(lines_of("\n".join(lines))) + 1))
            lines.append(await self._lines.receive())
        return "\n".join(lines)

    async def _lines_until_a_pause(self) -> list[str]:
        lines: list[str] = []
        while True:
            with trio.move_on_after(PAUSE_S) as pause:
                line = await self._lines.receive()
            if pause.cancelled_caught:
                return lines
            # What is kept of a longer list is enough to refuse it by.
            if line and len(lines) <= MAX_LISTED_CARDS:
                lines.append(line)

    def type(self, line: str, post: Post) -> None:
        """Deals with one typed line."""

        def post_in_turn(command: Command) -> None:
            for each in self._turns.commands_for(command):
                post(each)

        turn_before = self._turns.turn
        was_asked_for = self._confirming is not None or self._awaits_a_card
        if was_asked_for or not self._used_for_turns(line):
            self._obey(line, post_in_turn)
        if self._turns.turn != turn_before:
            self._wipe_secret()
            self._present()

    def _used_for_turns(self, line: str) -> bool:
        """Deals with a line that passes the keyboard, or comes out of turn. False for any other."""
        word, rest = read(line)
        is_enter_alone = not word
        turn = self._turns.turn

        if word == "again" and self._view.seats:
            self._come_back(rest)
        elif turn and turn.is_again and is_enter_alone:
            self._turns.end()
        elif turn and not turn.is_taken and is_enter_alone:
            self._turns.take()
        elif turn and not turn.is_taken and word not in _IN_ANY_TURN:
            self._write(tr("That didn't count. {name}: press Enter first.", name=turn.name))
        elif self._turns.asks_everyone and word.isdigit():
            # It could be the last pick, typed twice.
            self._write(type_yes_or_no())
        elif self._turns.is_between_turns and word not in _BETWEEN_TURNS:
            self._write(
                tr(
                    "It is nobody's turn. To change your pick, type {again} and your name.",
                    again=typed("again"),
                )
            )
        else:
            return False
        return True

    def _come_back(self, name: str) -> None:
        for person in self._turns.can_come_back:
            if likeness(person) == likeness(name):
                self._turns.come_back(person)
                return
        self._write(
            tr(
                "Type {again}, and the name of someone here whose pick can still change.",
                again=typed("again"),
            )
        )

    def _obey(self, line: str, post: Post) -> None:
        is_the_card = self._awaits_a_card and line != END_OF_INPUT
        if is_the_card:
            line = f"{typed('card')} {line}"
        word, rest = read(line)
        word_alone = None if rest else word

        # A question holds for one line only.
        confirming = self._confirming
        self._confirming = None

        announces_a_card = word_alone == "card" and not is_the_card and not confirming
        self._await_a_card(announces_a_card)

        if self._awaits_a_card:
            self._write(_card_prompt(self._view, hides_keys=self._keyboard.is_terminal))
        elif word_alone in ("leave", END_OF_INPUT):
            if self._view.play and not _is_about(confirming, Leave, End):
                self._ask(_about_leaving(self._view))
            else:
                post(Leave())
        elif word_alone == "later" and _is_about(confirming, Leave):
            post(KeepForLater())
        elif confirming and word_alone == "yes":
            post(confirming.command)
        elif confirming:
            self._write(confirming.otherwise)
        else:
            for reply in interpret(line, self._view):
                self._act_on(reply, post)

    def _act_on(self, reply: Reply, post: Post) -> None:
        match reply:
            case Command():
                post(reply)
            case str():
                self._write(harmless(reply))
            case Secret():
                self._confide(harmless(reply.text))
            case Confirm():
                self._ask(reply)
            case Keepsake():
                self._save(reply)
            case Speak():
                self._speak(reply.code)

    def _ask(self, confirm: Confirm) -> None:
        self._confirming = confirm
        self._write(f"{confirm.question} {type_yes_or_no()}")

    def _await_a_card(self, wanted: bool) -> None:
        """The echo is off for a card, and all through a game."""
        self._awaits_a_card = wanted
        may_be_secret = self._awaits_a_card or self._view.play is not None
        self._keyboard.echo(not may_be_secret)

    def _is_part_of_a_card(self, half_a_line: str) -> bool:
        word, _ = read(half_a_line)
        return self._awaits_a_card or word == "card"

    def _speak(self, code: str) -> None:
        speak(load(code))
        self._remember(language=code)
        self._write(tr("Language: {name}.", name=own_name(code)))
        self._present()

    def _save(self, keepsake: Keepsake) -> None:
        """On the printer's thread, since auditing a long evening would hold up the heartbeats."""
        from lanplay.ui.export import save_keepsake

        write = self._write_at_once or say_in_rows

        def save_and_tell() -> None:
            message = save_keepsake(keepsake.transcripts)
            write(harmless(message))

        if self._write_at_once:
            save_and_tell()
        else:
            self._printer.defer(save_and_tell)

    # Lines out.

    def _present(self) -> None:
        before = self._view.play
        self._view = self._turns.present(self._for_all_seats)
        now = self._view.play
        # A game may have begun or ended.
        self._await_a_card(self._awaits_a_card)

        if _pick_asked_for(now) != _pick_asked_for(before):
            if _pick_asked_for(now) is not None:
                # Keys that were typed ahead must not become this pick.
                self._keyboard.forget()
            if _is_about(self._confirming, Swap):
                # A late yes must not swap the next card.
                self._confirming = None

        self._narrator.show(self._view, self._turns)
        has_become_the_last = waits_for_you_alone(now) and not waits_for_you_alone(before)
        if self._taste.bell and has_become_the_last:
            self._write(_BELL + tr("The table is waiting for you."))

    def _write(self, text: str) -> None:
        self._wipe_secret()
        self._print(text)

    def _confide(self, text: str) -> None:
        """At a shared keyboard it stays only until the next line, or the end of the turn."""
        self._wipe_secret()
        if self._turns.turn is None:
            self._print(text)
        else:
            self._shows_a_secret = True
            self._print_in_place(text)

    def _wipe_secret(self) -> None:
        if self._shows_a_secret:
            self._shows_a_secret = False
            self._print_in_place("")


def _greeting(hides_keys: bool) -> Iterator[str]:
    yield tr("Plain mode. Type ? and Enter at any time for help.")
    if hides_keys:
        yield tr("What you type in a game isn't shown.")
    else:
        yield tr("This terminal may show what you type, so shield your screen.")
    yield tr("A screen reader may speak your keys: wear headphones to keep your picks secret.")


def _card_prompt(view: View, hides_keys: bool) -> str:
    if view.takes_traits:
        prompt = tr("Type a trait, its definition and its colour, with ; between them.")
    else:
        prompt = tr("Type your card, then Enter.")
    if hides_keys:
        prompt += " " + tr("It won't be shown.")
    return prompt


def _about_leaving(view: View) -> Confirm:
    question = tr("Leave the table?") + " " + about_leaving(view)
    if offers_to_keep(view):
        question += " " + tr(
            "To keep it until you start lanplay again, type {later} instead.", later=typed("later")
        )
    return Confirm(question, Leave(), otherwise=tr("You stay."))


def _is_about(confirm: Confirm | None, *kinds: type[Command]) -> bool:
    return confirm is not None and isinstance(confirm.command, kinds)


def _pick_asked_for(play: PlayView | None) -> int | None:
    """The id of the player's question, if it asks for a pick."""
    if play and play.question and play.question.form is Form.NUMBERS:
        return play.question.id
    return None
