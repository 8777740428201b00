"""The plain face: lines that only append, for screen readers and simple terminals."""

import contextlib
import signal
from collections.abc import AsyncIterator, Callable, Iterator

import trio

from lanplay.errors import LanplayError
from lanplay.i18n.language import load, own_name, speak
from lanplay.i18n.sentences import sentence, tr
from lanplay.session.checks import checked_name
from lanplay.session.commands import Command, End, Leave, Swap
from lanplay.session.runtime import Post
from lanplay.session.view import Form, PlayView, View
from lanplay.text import harmless, likeness
from lanplay.ui.frontend import Frontend, Taste
from lanplay.ui.output import say_in_place, say_in_rows
from lanplay.ui.plain.commands import ANY_TIME, Confirm, Keepsake, Secret, Speak, interpret
from lanplay.ui.plain.keyboard import END_OF_INPUT, Keyboard
from lanplay.ui.plain.narrator import Narrator
from lanplay.ui.plain.printer import Printer
from lanplay.ui.plain.words import read, type_yes_or_no, typed
from lanplay.ui.turns import Turns
from lanplay.ui.wording.game import Explains, waits_for_you_alone


class PlainFace(Frontend):
    """The narrator's lines out, and typed lines in. Given `write`, it calls that at once."""

    bot_think_s = 0.5

    def __init__(
        self,
        taste: Taste,
        write: Callable[[str], object] | None = None,
        remember: Callable[..., None] = lambda **preferences: None,
    ) -> None:
        self._remember = remember
        self._taste, self._printer = taste, Printer()
        self._write_at_once = write
        self._print = write or self._printer.deferring(say_in_rows)
        self._print_in_place = write or self._printer.deferring(say_in_place)
        self._shows_a_secret = False
        self._narrator = Narrator(self._write, prompts=True)
        self._keyboard = Keyboard(self._printer.deferring)
        self._view = self._for_all_seats = View()
        self._turns = Turns()
        self._post: Post | None = None
        self._asked: Confirm | None = None
        # The next line is a card of the player's own, which the neighbours mustn't read.
        self._awaits_a_card = False
        self._send, self._lines = trio.open_memory_channel[str](64)

    @contextlib.asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        def take(line: str) -> None:
            with contextlib.suppress(trio.WouldBlock):
                self._send.send_nowait(line.strip())

        async def listen() -> None:
            await self._keyboard.read(take)
            if self._keyboard.is_terminal:
                # A hang-up, whose signal may never come. Unlike leaving, it keeps the seat.
                signal.raise_signal(signal.SIGTERM)
            else:
                self._send.close()

        self._write(" ".join(_greeting(self._keyboard.is_terminal)))
        try:
            async with self._printer.running(), trio.open_nursery() as nursery:
                nursery.start_soon(listen)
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
            self.type(line, post)
        post(Leave())

    def type(self, line: str, post: Post) -> None:
        def post_in_turn(command: Command) -> None:
            if self._turns.lets_through(command):
                post(command)

        turn = self._turns.turn
        if self._asked or self._awaits_a_card or not self._passes_the_turn(line):
            self._obey(line, post_in_turn)
        if self._turns.turn != turn:
            self._wipe()
            self._present()

    def _passes_the_turn(self, line: str) -> bool:
        """True if the line was about who has the keyboard, or came before they had it."""
        turns, turn = self._turns, self._turns.turn
        word, name = read(line)
        if word == "again" and self._view.seats:
            if found := [each for each in turns.can_come_back if likeness(each) == likeness(name)]:
                turns.come_back(found[0])
            else:
                self._write(
                    tr(
                        "Type {again}, and the name of someone here whose pick can still change.",
                        again=typed("again"),
                    )
                )
        elif turn and not word and (turn.is_again or not turn.is_taken):
            turns.end() if turn.is_again else turns.take()
        elif turn and not turn.is_taken and word not in ANY_TIME:
            self._write(tr("That didn't count. {name}: press Enter first.", name=turn.name))
        elif turns.is_between_turns and word not in (*ANY_TIME, "", "swap", "carry-on", "join"):
            self._write(
                tr(
                    "It is nobody's turn. To change your pick, type {again} and your name.",
                    again=typed("again"),
                )
            )
        else:
            return False
        return True

    def _obey(self, line: str, post: Post) -> None:
        is_card = self._awaits_a_card and line != END_OF_INPUT
        line = f"{typed('card')} {line}" if is_card else line
        word, rest = read(line)
        asked, self._asked = self._asked, None
        self._await_a_card((word, rest) == ("card", "") and not (is_card or asked))
        if self._awaits_a_card:
            self._write(_card_prompt(self._view, self._keyboard.is_terminal))
        elif word in ("leave", END_OF_INPUT) and not rest:
            if self._view.play and not (asked and isinstance(asked.command, Leave | End)):
                self._ask(_about_leaving())
            else:
                post(Leave())
        elif asked and word == "yes" and not rest:
            post(asked.command)
        elif asked:
            self._write(asked.otherwise)
        else:
            for reply in interpret(line, self._view):
                match reply:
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
                    case Command():
                        post(reply)

    def _await_a_card(self, wanted: bool) -> None:
        self._awaits_a_card = wanted and self._view.lobby is not None
        self._keyboard.echo(self._view.play is None and not self._awaits_a_card)

    def interrupt(self) -> bool:
        if self._post is None:
            return False
        if self._view.play and not (self._asked and isinstance(self._asked.command, Leave)):
            self._ask(_about_leaving())
        else:
            self._post(Leave())
        return True

    def show(self, view: View) -> None:
        self._for_all_seats = view
        self._present()

    def _present(self) -> None:
        view = self._turns.present(self._for_all_seats)
        old, self._view = self._view.play, view
        self._await_a_card(self._awaits_a_card)
        if _card_ask(view.play) not in (None, _card_ask(old)):
            self._keyboard.forget()
        if (
            self._asked
            and isinstance(self._asked.command, Swap)
            and _card_ask(view.play) != _card_ask(old)
        ):
            # A late yes must not swap the next card.
            self._asked = None
        self._narrator.show(view, self._turns.turn)
        if self._taste.bell and waits_for_you_alone(view.play) and not waits_for_you_alone(old):
            self._write("\a" + tr("The table is waiting for you."))

    def refuse(self, message: str) -> None:
        self._write("\n".join(map(harmless, message.split("\n"))))

    def _write(self, text: str) -> None:
        self._wipe()
        self._print(text)

    def _confide(self, text: str) -> None:
        """At a shared keyboard it stays only until the next line, or the end of the turn."""
        self._wipe()
        self._shows_a_secret = self._turns.turn is not None
        (self._print_in_place if self._shows_a_secret else self._print)(text)

    def _wipe(self) -> None:
        if self._shows_a_secret:
            self._shows_a_secret = False
            self._print_in_place("")

    def _speak(self, code: str) -> None:
        speak(load(code))
        self._remember(language=code)
        self._write(tr("Language: {name}.", name=own_name(code)))
        self._present()

    def _save(self, keepsake: Keepsake) -> None:
        """On the printer's thread, since auditing a long evening would hold up the heartbeats."""
        from lanplay.ui.export import save_keepsake

        def save(_: str) -> None:
            (self._write_at_once or say_in_rows)(harmless(save_keepsake(keepsake.transcripts)))

        (save if self._write_at_once else self._printer.deferring(save))("")

    def _ask(self, confirm: Confirm) -> None:
        self._asked = confirm
        self._write(f"{confirm.question} {type_yes_or_no()}")


def _greeting(hides_keys: bool) -> Iterator[str]:
    yield tr("Plain mode. Type ? and Enter at any time for help.")
    if hides_keys:
        yield tr("What you type in a game isn't shown.")
    else:
        yield tr("This terminal may show what you type, so shield your screen.")
    yield tr("A screen reader may speak your keys: wear headphones to keep your picks secret.")


def _card_prompt(view: View, hides_keys: bool) -> str:
    if view.lobby and view.lobby.takes_traits:
        prompt = tr("Type a trait, its definition and its colour, with ; between them.")
    else:
        prompt = tr("Type your card, then Enter.")
    return prompt + " " + tr("It won't be shown.") if hides_keys else prompt


def _about_leaving() -> Confirm:
    question = tr("Leave the table?") + " " + sentence(Explains.LEAVING())
    return Confirm(question, Leave(), tr("You stay."))


def _card_ask(play: PlayView | None) -> int | None:
    question = play.question if play else None
    return question.id if question and question.form is Form.NUMBERS else None
