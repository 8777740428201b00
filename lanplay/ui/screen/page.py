"""What every screen is made of, and what the screen remembers between two views."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, ParamSpec

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document

from lanplay.games.base import Option
from lanplay.session.commands import Command
from lanplay.session.view import View
from lanplay.ui.frontend import Taste
from lanplay.ui.screen.cells import Action, Line, Span
from lanplay.ui.turns import Turns

P = ParamSpec("P")

FLASH_S = 6.0
GLIMPSE_S = 2.0


@dataclass(frozen=True)
class Key:
    """The footer and the keyboard both go by these, so a key works exactly when it is shown."""

    name: str
    action: Action
    # With no label, it is explained elsewhere on the screen.
    label: str = ""
    # The pointer would show the neighbour the answer, so a click does nothing.
    secret: bool = False


@dataclass(frozen=True)
class Page:
    """One whole screen, made afresh from the view for each frame and each key."""

    title: str
    status: str
    body: Sequence[Line]
    # What to do now, and whom the table is waiting for.
    prompt: Line
    waiting: Line = field(default_factory=list)
    keys: Sequence[Key] = ()
    # Whether typing goes to the text field, which the page shows.
    takes_text: bool = False
    # One line of large letters, beside the prompt.
    marquee: Sequence[Line] = ()


def say(first: str, rest: str = "") -> Line:
    """A prompt: what matters most in bold, and then another sentence."""
    return [Span(first, "bold"), Span(" " + rest)]


@dataclass(frozen=True)
class Room:
    """The cells that a page's body may fill, and what the terminal can show in them."""

    columns: int
    rows: int
    colours: int = 256
    unicode: bool = True
    # A spectator's large window, which is read from afar.
    is_television: bool = False


Overlay = Callable[["Ui", Room], Page]


@dataclass
class Ui:
    """All that the screen remembers besides the view: what is open, chosen or half typed."""

    post: Callable[[Command], None]
    remember: Callable[..., None]
    taste: Taste
    view: View = field(default_factory=View)
    turns: Turns = field(default_factory=Turns)
    now_s: float = 0.0
    overlay: Overlay | None = None
    # Of the overlay.
    cursor: int = 0
    typed: Buffer = field(default_factory=lambda: Buffer(multiline=False))
    dial: int = 0
    # The numbers so far of an ask with several, and whether the next number is a pointing.
    entered: tuple[Option, ...] = field(default=(), repr=False)
    pointing: bool = False
    # The teammate's pointing that the player has looked at.
    looked_at: Option | None = field(default=None, repr=False)
    ending_stage: Literal["reveal", "recap", "lobby"] = "lobby"
    message: str = field(default="", repr=False)
    message_until_s: float = 0.0

    def send(self, command: Callable[P, Command], *args: P.args, **kwargs: P.kwargs) -> Action:
        """An action that makes the command, closes any overlay, and posts it.

        Making it may raise LanplayError, so that waits until the action is done.
        """

        def action() -> None:
            made = command(*args, **kwargs)
            self.overlay = None
            if self.turns.lets_through(made):
                self.post(made)

        return action

    def opens(self, overlay: Overlay | None, text: str = "") -> Action:
        def action() -> None:
            self.overlay, self.cursor = overlay, 0
            self.typed.reset(Document(text))

        return action

    def start_over(self) -> None:
        self.entered, self.pointing = (), False

    def flash(self, message: str, seconds: float = FLASH_S) -> None:
        self.message, self.message_until_s = message, self.now_s + seconds
