"""What every screen is made of, and what the screen remembers between two views.

A page is a function from the `Ui` and the `Room` to a `Page`, which is plain data: lines to show,
and keys with their actions. An action either changes the `Ui` or posts a command, and the next page
is made from whatever has become of the two. A menu or a question is an `Overlay`: a page function
that is shown in place of the usual one until it is closed.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal, ParamSpec

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document

from lanplay.games.base import Option
from lanplay.session.commands import Command
from lanplay.session.view import PlayView, View
from lanplay.ui.frontend import Taste
from lanplay.ui.screen.cells import Action, Line, Span
from lanplay.ui.screen.handover import Handover
from lanplay.ui.screen.slides import Slideshow
from lanplay.ui.turns import Turns

P = ParamSpec("P")

FLASH_S = 6.0
GLIMPSE_S = 2.0
_TALL_ROWS = 24


@dataclass(frozen=True)
class Key:
    """A key and what it does.

    The footer and the keyboard both go by these, so a key that is shown works. Of several with one
    name, the first counts.
    """

    name: str
    action: Action
    # With no label, it is explained elsewhere on the screen.
    label: str = ""
    # Whether it gives an answer that the neighbours mustn't see.
    secret: bool = False

    @property
    def click(self) -> Action | None:
        """What a click on it does. The pointer would give a secret away, so there it is nothing."""
        if self.secret:
            return None
        return self.action


def legend_key(name: str, label: str) -> Key:
    """An entry of the footer that stands for several keys, like "1-7", and is none itself."""
    return Key(name, do_nothing, label)


def do_nothing() -> None:
    pass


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
    # Whether that field keeps the lines of a paste apart.
    takes_lines: bool = False
    # One line of large letters, beside the prompt.
    marquee: Sequence[Line] = ()
    # Takes the blank row below the title, and so mostly costs no room.
    aside: Line = field(default_factory=list)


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
    # The width and height of a cell in pixels, where pictures are made of real ones.
    cell: tuple[int, int] | None = None

    @property
    def is_tall(self) -> bool:
        """Whether a page can spare blank rows between its parts."""
        return self.rows >= _TALL_ROWS


Overlay = Callable[["Ui", Room], Page]


@dataclass
class Ui:
    """All that the screen remembers besides the view: what is open, chosen or half typed."""

    post: Callable[[Command], None]
    remember: Callable[..., None]
    taste: Taste
    view: View = field(default_factory=View)
    turns: Turns = field(default_factory=Turns)
    handover: Handover = field(default_factory=Handover)
    now_s: float = 0.0
    overlay: Overlay | None = None
    # The chosen item of a menu, or how far a long text has been scrolled.
    cursor: int = 0
    typed: Buffer = field(default_factory=lambda: Buffer(multiline=False))
    # The id of the last file whose preview has been closed.
    last_seen_file: int = 0
    # The chosen one of the lobby's settings.
    dial: int = 0
    # The numbers so far, of an ask with several questions.
    entered: tuple[Option, ...] = field(default=(), repr=False)
    # Whether the next number is a pointing for the teammate, and no pick.
    pointing: bool = False
    # The teammate's pointing that the player has looked at.
    looked_at: Option | None = field(default=None, repr=False)
    ending_stage: Literal["reveal", "recap", "lobby"] = "lobby"
    slideshow: Slideshow = field(default_factory=Slideshow)
    message: str = field(default="", repr=False)
    message_until_s: float = 0.0

    @property
    def is_on_the_ending(self) -> bool:
        """Whether the last game's ending is up, and not yet the lobby behind it."""
        return self.view.ending is not None and self.ending_stage != "lobby"

    @property
    def seat_names(self) -> list[str]:
        """The laptop's owner, and then their guests. It is empty if there are no guests."""
        return [seat.name for seat in self.view.seats]

    @property
    def is_pick_begun(self) -> bool:
        """Whether the player is part of the way through a pick or a pointing."""
        return bool(self.entered) or self.pointing

    @property
    def is_watching(self) -> bool:
        """Whether we are a spectator of the game or the lobby that is on the screen."""
        if self.shown_play:
            return self.shown_play.role == "watching"
        lobby = self.view.lobby
        return lobby is not None and any(person.you for person in lobby.watchers)

    @property
    def shown_play(self) -> PlayView | None:
        """The game that is on the screen, be it under way or over."""
        if self.view.ending and self.is_on_the_ending:
            return self.view.ending.play
        return self.view.play

    def at_this_keyboard(self, play: PlayView) -> set[str]:
        """The names of those who play here."""
        own_names = {person.name for person in play.people if person.you}
        return own_names.union(self.seat_names)

    def send(self, command: Callable[P, Command], *args: P.args, **kwargs: P.kwargs) -> Action:
        """An action that makes the command, closes any overlay, and posts it.

        Making it may raise LanplayError, so that waits until the action is done.
        """

        def action() -> None:
            made = command(*args, **kwargs)
            self.overlay = None
            for each in self.turns.commands_for(made):
                self.post(each)

        return action

    def send_typed(self, command: Callable[[str], Command]) -> Callable[[str], None]:
        """Like `send`, for a command that is made of what the player will type."""

        def take(text: str) -> None:
            self.send(command, text)()

        return take

    def opens(self, overlay: Overlay | None, text: str = "") -> Action:
        """An action that opens an overlay with this text in its field. None closes it."""

        def action() -> None:
            self.overlay = overlay
            self.cursor = 0
            self.typed.reset(Document(text))

        return action

    def moves_to(self, cursor: int) -> Action:
        def action() -> None:
            self.cursor = cursor

        return action

    def start_over(self) -> None:
        """Forgets a pick or a pointing that is half made."""
        self.entered = ()
        self.pointing = False

    def flash(self, message: str, seconds: float = FLASH_S) -> None:
        self.message = message
        self.message_until_s = self.now_s + seconds

    def clear_message(self) -> None:
        self.message_until_s = 0.0
