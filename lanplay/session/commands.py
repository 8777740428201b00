"""All that a player can ask for: one small class for each command.

A face makes a command from a key, a typed line or a line of JSON, and posts it. Making it checks
it, and raises LanplayError for a name or a setting that can't be. So nothing further down parses
anything but cards. It asks only whether the command can be done just now.

A command goes down once, and its base class says where it is done:

    (none)          `runtime.py` does it, or reads the cards and sends those on in its place
    LaptopCommand   `laptop/desk.py`
    SeatCommand     `seat/local_seat.py`
    LobbyCommand    `lobby/obeying.py`, which refuses every other kind
    GameCommand     `play/obeying.py`, which refuses every other kind

The desk alone decides which seats of this laptop a command is for. docs/interface.md has JSON
mode's name for each, and CONTRIBUTING.md the steps to add one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from lanplay.decks.cards import Card, Deck
from lanplay.decks.choices import Choices
from lanplay.games.base import Option, Settings, Value
from lanplay.session.checks import checked_caption, checked_name, checked_settings

# In the place of a file: the cards that were typed on this laptop before.
KEPT_CARDS = "mine"


@dataclass(frozen=True)
class Command:
    """Something that a player wants done."""

    # The person on this laptop who asks, if the face knows.
    seat: str | None = field(default=None, kw_only=True)

    def _tidy(self, name: str, value: object) -> None:
        """Puts the checked form of a field in its place, while the command is being made."""
        object.__setattr__(self, name, value)


class LaptopCommand(Command):
    """Concerns all the seats of this laptop."""


class SeatCommand(Command):
    """Changes who a seat is, or where it is."""


class LobbyCommand(Command):
    """Has a meaning before a game."""


class GameCommand(Command):
    """Has a meaning during a game."""


# These need the network, a file or the process.


@dataclass(frozen=True)
class KeepForLater(Command):
    """Stop, and keep this laptop's seats in the game, as when its window is closed."""


@dataclass(frozen=True)
class Connect(Command):
    """Dial a friend's laptop, without mDNS."""

    address: str


@dataclass(frozen=True)
class Invite(Command):
    """Hand lanplay to the browsers on this network until the game begins, or stop that now."""

    is_on: bool = True


@dataclass(frozen=True)
class TypeCard(Command):
    """Add a card in the player's own words, and keep it. In a game, it waits for the next.

    Only a trait has the last two fields.
    """

    text: str = field(repr=False)
    definition: str | None = field(default=None, repr=False)
    colour: str = ""


@dataclass(frozen=True)
class AddFile(Command):
    """Mix in the cards of a file, a folder, a built-in deck, or `KEPT_CARDS`."""

    source: str
    choices: Choices = field(default_factory=Choices)


@dataclass(frozen=True)
class ReplaceDeck(Command):
    """Play with the deck of a file or a folder, or with a built-in one."""

    source: str
    choices: Choices = field(default_factory=Choices)


@dataclass(frozen=True)
class ReadAgain(Command):
    """Read the file with that preview's id in another way. Its new cards replace its old ones."""

    file: int
    choices: Choices


@dataclass(frozen=True)
class SameAsLastTime(Command):
    """Bring back the guests, bots, settings and cards of this laptop's last table."""


# Who plays on this laptop.


@dataclass(frozen=True)
class AddGuest(LaptopCommand):
    """Seat another person at this keyboard."""

    name: str

    def __post_init__(self) -> None:
        self._tidy("name", checked_name(self.name, "guest"))


@dataclass(frozen=True)
class AddBot(LaptopCommand):
    """Seat a bot, which runs in this process."""


# Who a seat is, and where.


@dataclass(frozen=True)
class Rename(SeatCommand):
    """Go by another name."""

    name: str

    def __post_init__(self) -> None:
        self._tidy("name", checked_name(self.name, "player"))


@dataclass(frozen=True)
class JoinTeam(SeatCommand):
    """Share a colour with whoever gives this name too. With an empty one, play alone."""

    team: str

    def __post_init__(self) -> None:
        if self.team:
            self._tidy("team", checked_name(self.team, "team"))


@dataclass(frozen=True)
class Watch(SeatCommand):
    """Be a spectator, or take a seat after all."""

    only_watches: bool = True


@dataclass(frozen=True)
class Leave(SeatCommand):
    """Leave the table, and stop."""


@dataclass(frozen=True)
class End(SeatCommand):
    """Give up on this game, and go back to a lobby."""


# The lobby.


@dataclass(frozen=True)
class Ready(LobbyCommand):
    """Say yes to the game that the lobby shows, or take that back."""

    is_ready: bool = True


@dataclass(frozen=True)
class Start(LobbyCommand):
    """Vote to start without those who aren't ready."""


@dataclass(frozen=True, init=False)
class ChangeSettings(LobbyCommand):
    """Change some of the table's settings."""

    settings: Settings

    def __init__(self, settings: Mapping[str, object], *, seat: str | None = None) -> None:
        """It takes more than it holds: a setting that is a list may be given as one."""
        super().__init__(seat=seat)
        self._tidy("settings", checked_settings(settings))


@dataclass(frozen=True)
class UseDeck(LobbyCommand):
    """What `ReplaceDeck` becomes, once the deck has been read."""

    deck: Deck = field(repr=False)


@dataclass(frozen=True)
class AddCards(LobbyCommand):
    """What `AddFile` and `TypeCard` become, once the cards have been read."""

    cards: tuple[Card, ...] = field(repr=False)
    # A typed card must suit the game that is chosen now. A file's may wait for their own game.
    is_typed: bool = False
    # If a file was read again: the cards that came from its earlier reading alone.
    replaces: tuple[Card, ...] | None = field(default=None, repr=False)


@dataclass(frozen=True)
class TakeBack(LobbyCommand):
    """Take out all the cards that this player has added."""


@dataclass(frozen=True)
class CaptionPhoto(LobbyCommand):
    """Caption one of the lobby's `own_photos`, counted from 1. An empty text takes it away."""

    number: int
    caption: str = field(repr=False)

    def __post_init__(self) -> None:
        self._tidy("caption", checked_caption(self.caption))


@dataclass(frozen=True)
class LeaveOutPhoto(LobbyCommand):
    """Keep one of the lobby's `own_photos` out of every game, or put it back."""

    number: int
    is_left_out: bool = True


@dataclass(frozen=True)
class SitAt(LobbyCommand):
    """Go to the lobby of that name, or with None to a new one."""

    table: str | None = None

    def __post_init__(self) -> None:
        if self.table is not None:
            self._tidy("table", checked_name(self.table, "table"))


@dataclass(frozen=True)
class Join(LobbyCommand, SeatCommand):
    """Go to one of the view's other tables. From a game that can't go on, the seat does it."""

    # The table's id. None will do if there is only one.
    table: str | None = None


# The laptop's vote on a player, in the lobby or in a game.


@dataclass(frozen=True)
class Skip(LobbyCommand, GameCommand):
    """Go on without them for now. In the lobby, and for a spectator, it is for good."""

    player: str


@dataclass(frozen=True)
class Remove(LobbyCommand, GameCommand):
    """Go on without them for good. A guest or a bot of this laptop just leaves."""

    player: str


@dataclass(frozen=True)
class Unskip(LobbyCommand, GameCommand):
    """Take either vote back."""

    player: str


# A game. A value may be a pick, so it is kept out of every log and traceback.


@dataclass(frozen=True)
class Answer(GameCommand):
    """Answer the question with that id: with an option's value, or one for each of its texts."""

    question: int
    value: Value | tuple[Value, ...] = field(repr=False)

    @staticmethod
    def of(question: int, options: Sequence[Option]) -> "Answer":
        values = tuple(option.value for option in options)
        if len(values) == 1:
            return Answer(question, values[0])
        return Answer(question, values)


@dataclass(frozen=True)
class GoOn(LaptopCommand):
    """Say yes to that `next` question, for everyone on this laptop who is asked the same."""

    question: int


@dataclass(frozen=True)
class Point(GameCommand):
    """Point at an option, for a teammate's eyes alone."""

    value: Value = field(repr=False)


@dataclass(frozen=True)
class Swap(GameCommand):
    """Ask for another card."""


@dataclass(frozen=True)
class ComeBack(GameCommand):
    """Return to play, after being skipped while idle."""


@dataclass(frozen=True)
class Fork(GameCommand):
    """Go on with those who are here, though they are no majority."""
