"""The plain face: lines that only append, for screen readers and simple terminals.

A view goes through `Turns`, which hides what the others at this keyboard mustn't see, and then to
the narrator. A typed line goes to `commands.interpret`, and the face acts on its replies.

`interpret` sees one line and the view. The face remembers the three things that can change what
the next line means:

- It has asked "are you sure?", so the line is a yes or a no.
- The player has typed `card` alone, so the line is a card or a pasted list, and is typed unseen.
- Several people share the keyboard, so the line may take a turn, or come out of turn. The rules
  for that are in `taking_turns`.
"""

import contextlib
from collections.abc import AsyncIterator, Callable, Iterator

import trio

from lanplay.errors import LanplayError
from lanplay.i18n.language import load, own_name, speak
from lanplay.i18n.sentences import tr
from lanplay.session.checks import checked_name
from lanplay.session.commands import Command, End, KeepForLater, Leave, Swap
from lanplay.session.runtime import Post
from lanplay.session.view import Form, PlayView, View
from lanplay.text import harmless
from lanplay.ui.frontend import Frontend, Taste
from lanplay.ui.plain.commands import interpret
from lanplay.ui.plain.inbox import Inbox
from lanplay.ui.plain.keyboard import END_OF_INPUT, Keyboard
from lanplay.ui.plain.narrator import Narrator
from lanplay.ui.plain.printer import Printer
from lanplay.ui.plain.replies import Confirm, Keepsake, Reply, Secret, Speak
from lanplay.ui.plain.taking_turns import used_for_turns
from lanplay.ui.plain.words import read, type_yes_or_no, typed
from lanplay.ui.plain.writer import Writer
from lanplay.ui.turns import Turns
from lanplay.ui.wording.game import waits_for_you_alone
from lanplay.ui.wording.leaving import about_leaving, offers_to_keep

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
        self._writer = Writer(self._printer, stand_in=write)
        self._narrator = Narrator(self._write, prompts=True)

        self._keyboard = Keyboard(self._printer.deferring, self._is_part_of_a_card)
        self._inbox = Inbox(self._keyboard, self._write)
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
                nursery.start_soon(self._inbox.listen)
                nursery.start_soon(self._keyboard.keep_echo)
                yield
                nursery.cancel_scope.cancel()
        finally:
            self._keyboard.echo(True)

    async def ask_name(self) -> str:
        self._write(tr("What should the others call you? Type your name, then Enter."))
        async for line in self._inbox:
            if line == END_OF_INPUT:
                return ""
            try:
                return checked_name(line, "player")
            except LanplayError as error:
                self._write(str(error))
        return await super().ask_name()

    async def run(self, post: Post) -> None:
        self._post = post
        async for line in self._inbox:
            # A script's next line is its next command, however soon it comes.
            if self._awaits_a_card and self._keyboard.is_terminal:
                line = await self._inbox.with_the_rest_of_a_paste(line)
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

    def type(self, line: str, post: Post) -> None:
        """Deals with one typed line."""

        def post_in_turn(command: Command) -> None:
            for each in self._turns.commands_for(command):
                post(each)

        turn_before = self._turns.turn
        if not self._used_for_turns(line):
            self._obey(line, post_in_turn)
        if self._turns.turn != turn_before:
            self._writer.wipe_secret()
            self._present()

    def _used_for_turns(self, line: str) -> bool:
        was_asked_for = self._confirming is not None or self._awaits_a_card
        if was_asked_for:
            return False
        return used_for_turns(line, self._view, self._turns, self._write)

    def _obey(self, line: str, post: Post) -> None:
        is_the_card = self._awaits_a_card and line != END_OF_INPUT
        if is_the_card:
            line = f"{typed('card')} {line}"
        word_alone = _only_word_of(line)

        # A question holds for one line only.
        confirming = self._confirming
        self._confirming = None

        announces_a_card = word_alone == "card" and not is_the_card and not confirming
        self._awaits_a_card = announces_a_card
        self._update_echo()

        if announces_a_card:
            self._write(_card_prompt(self._view, hides_keys=self._keyboard.is_terminal))
        elif word_alone in ("leave", END_OF_INPUT):
            self._leave(post, was_warned=_is_about(confirming, Leave, End))
        elif word_alone == "later" and _is_about(confirming, Leave):
            post(KeepForLater())
        elif confirming and word_alone == "yes":
            post(confirming.command)
        elif confirming:
            self._write(confirming.otherwise)
        else:
            for reply in interpret(line, self._view):
                self._act_on(reply, post)

    def _leave(self, post: Post, was_warned: bool) -> None:
        if self._view.play and not was_warned:
            self._ask(_about_leaving(self._view))
        else:
            post(Leave())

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

    def _update_echo(self) -> None:
        """The echo is off for a card, and all through a game."""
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
        from lanplay.ui.export import save_keepsake

        # Saving audits each game, which takes a while for a long evening.
        self._writer.write_result_of(lambda: harmless(save_keepsake(keepsake.transcripts)))

    # Lines out.

    def _present(self) -> None:
        before = self._view.play
        self._view = self._turns.present(self._for_all_seats)
        now = self._view.play
        # A game may have begun or ended.
        self._update_echo()

        pick = _pick_asked_for(now)
        is_another_question = pick != _pick_asked_for(before)
        if is_another_question and pick is not None:
            # Keys that were typed ahead must not become this pick.
            self._keyboard.forget()
        if is_another_question and _is_about(self._confirming, Swap):
            # A late yes must not swap the next card.
            self._confirming = None

        self._narrator.show(self._view, self._turns)
        has_become_the_last = waits_for_you_alone(now) and not waits_for_you_alone(before)
        if self._taste.bell and has_become_the_last:
            self._write(_BELL + tr("The table is waiting for you."))

    def _write(self, text: str) -> None:
        self._writer.write(text)

    def _confide(self, text: str) -> None:
        """At a shared keyboard it stays only until the next line, or the end of the turn."""
        if self._turns.turn is None:
            self._write(text)
        else:
            self._writer.write_secret(text)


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


def _only_word_of(line: str) -> str | None:
    """The command in English, if nothing follows it."""
    word, rest = read(line)
    if rest:
        return None
    return word


def _is_about(confirm: Confirm | None, *kinds: type[Command]) -> bool:
    return confirm is not None and isinstance(confirm.command, kinds)


def _pick_asked_for(play: PlayView | None) -> int | None:
    """The id of the player's question, if it asks for a pick."""
    if play and play.question and play.question.form is Form.NUMBERS:
        return play.question.id
    return None
