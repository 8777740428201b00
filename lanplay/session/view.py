"""What the session shows a face: a snapshot of all that its player may see just now.

After each input the session makes a whole new `View`, and the face draws it or tells what has
changed. So a face holds no state of the game, and can't get out of step. A view is plain data that
never changes, and it holds no other player's pick before the reveal. The way back is `commands`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, Literal

from lanplay.decks.cards import Card, Deck
from lanplay.games.base import (
    YES_NO,
    Advice,
    Ask,
    Common,
    Entry,
    Game,
    Option,
    Result,
    Settings,
    Standing,
)
from lanplay.i18n.facts import Fact, Phrasebook
from lanplay.record.caveats import Caveat
from lanplay.record.evening import PastGame
from lanplay.record.pool import takes_traits
from lanplay.session.previews import OtherGame, Preview
from lanplay_protocol.proofs import Offence

if TYPE_CHECKING:
    from lanplay.storage.packages import System

GO_ON = (Option(1, True, Common.GO_ON()),)


class Prompts(Phrasebook):
    """What the session itself asks and says, in any game."""

    NEXT_CARD = "Next card?"
    COME_BACK = "The table skipped you. Come back in?"
    SHOW = "When the panel has given its reasons, show your number."
    ASKS_TO_JOIN = "{who} asks to join. Let them in?"
    ASKS_TO_WATCH = "{who} asks to watch. Let them in?"
    BOT = "{name} (a bot)"
    ON_A_LAPTOP = "{who}, on {owner}'s laptop,"
    PANEL_EXPLAINS = "The panel explains."
    STILL_SEALED = "{who}'s number stays sealed until they show it."
    SHUFFLING = "Shuffling…"
    NOT_DEALT_IN = "Watch this one: you aren't dealt in."
    SKIPPED = "The table skipped you."
    JOINING = "Taking your seat…"
    LEAVING = "Leaving the table…"
    WATCHING = "You are watching."


_ROLES = {"skipped": Prompts.SKIPPED, "joining": Prompts.JOINING, "watching": Prompts.WATCHING}


class Form(Enum):
    """How a question is answered."""

    GO_ON = auto()
    YES_NO = auto()
    # An option's number for each of its texts. Nobody may talk meanwhile.
    NUMBERS = auto()

    @staticmethod
    def of(options: tuple[Option, ...]) -> "Form":
        if options == GO_ON:
            return Form.GO_ON
        if options == YES_NO:
            return Form.YES_NO
        return Form.NUMBERS


@dataclass(frozen=True)
class Person:
    """One row in a list of who is there. Nothing in it depends on a pick."""

    name: str
    you: bool = False
    bot: bool = False
    team: str = ""
    # Ready in the lobby; sealed in a game.
    done: bool = False
    offline: bool = False
    skipped: bool = False
    # Of laptops, to skip or remove them.
    votes: int = 0
    your_vote: bool = False
    # In the lobby: whose laptop this guest or bot plays on.
    host: str | None = None


@dataclass(frozen=True)
class OtherTable:
    """A table on this network that we don't sit at."""

    id: str
    name: str
    players: tuple[str, ...]
    playing: bool
    # A game with too few of its players in reach to go on.
    stalled: bool = False


@dataclass(frozen=True)
class OwnPhoto:
    """A photo that this player has added, or that is in the deck that they brought."""

    # With the caption that it would be dealt with.
    card: Card = field(repr=False)
    file_name: str = field(repr=False)
    is_left_out: bool = False


@dataclass(frozen=True)
class LobbyView:
    """Our table before a game, and the game that it would start."""

    table: str
    people: tuple[Person, ...]
    watchers: tuple[Person, ...]
    game: Game
    settings: Settings
    # None while it is on its way.
    deck: Deck | None = field(repr=False)
    # How many there are to choose from, with the added ones.
    cards: int
    # Cards left out because this table has seen them.
    left_out: int
    advice: Advice | None
    words: tuple[str, ...]
    tables: tuple[OtherTable, ...]
    knocking: OtherTable | None
    lonely: bool
    # Who brought the deck. None only if this laptop ships those very bytes.
    deck_owner: str | None = None
    # Those who aren't ready, if the rest are enough to vote on starting without them.
    stragglers: tuple[Person, ...] = ()
    # The table that did so with us.
    left_behind: OtherTable | None = None
    # A game under way, while the player has yet to choose between it and this lobby.
    could_join: OtherTable | None = None
    # The best `feat` of these people at this variant.
    best: int | None = None
    # How many cards each player adds to this game, and how many we have added for any game.
    added: Mapping[str, int] = field(default_factory=dict)
    own_cards: int = 0
    other_game: OtherGame | None = None
    has_photos: bool = False
    # For our eyes alone. A command names one by its place, from 1.
    own_photos: tuple[OwnPhoto, ...] = field(default=(), repr=False)
    takes_traits: bool = False
    # How many laptops have a vote: those that seat a person.
    laptops: int = 1
    # Those nearby whom this laptop keeps out for the evening.
    turned_away: tuple[str, ...] = ()

    @property
    def shared_laptops(self) -> dict[str, tuple[str, ...]]:
        """For each laptop's owner, the guests and bots who play on it."""
        hosts = dict.fromkeys(person.host for person in self.people if person.host)
        return {host: tuple(p.name for p in self.people if p.host == host) for host in hosts}


@dataclass(frozen=True)
class Question:
    """What this player is asked. An answer names its id, so that it can't reach a later one."""

    id: int
    kind: str
    texts: tuple[Fact, ...]
    options: tuple[Option, ...]
    answered: bool = False
    changeable: bool = False
    own: tuple[Option, ...] | None = field(default=None, repr=False)
    # For `admit`: who asks.
    player: str | None = None
    # At a shared keyboard: a pick may have been sealed, but nobody is to see it.
    is_hidden: bool = False

    @property
    def form(self) -> Form:
        return Form.of(self.options)

    @property
    def is_next(self) -> bool:
        """Whether it only asks to go on: to the next card, or back in after being skipped."""
        return self.kind == "next"


@dataclass(frozen=True)
class Trouble:
    """Why the game can't go on."""

    kind: Literal["caught", "alone", "no-majority", "shut-out", "paused", "disk"]
    text: str
    # What can help, by the names of JSON mode's commands.
    offers: tuple[Literal["fork", "bot", "end"], ...] = ()
    forkers: tuple[str, ...] = ()
    # Where we could go instead, with the command `join`.
    tables: tuple[OtherTable, ...] = ()
    # The people on the other of two laptops, if it is out of reach. Going on needs no warning then.
    without: tuple[str, ...] = ()


@dataclass(frozen=True)
class PlayView:
    """A game under way. It holds no other player's pick before the reveal."""

    id: bytes
    game: Game
    settings: Settings
    standing: Standing
    people: tuple[Person, ...]
    watchers: tuple[str, ...]
    log: tuple[Entry, ...]
    # The result that the table is talking about, and what has happened since.
    result: Result | None
    notes: tuple[Fact, ...]
    role: Literal["playing", "skipped", "joining", "watching"]
    # What the table is being asked, whether or not we are.
    ask: Ask | None
    question: Question | None
    admit: Question | None
    waiting: tuple[str, ...]
    can_swap: bool
    # The panel's picks, while the focus player's is still sealed.
    early: Result | None
    trouble: Trouble | None
    minutes_left: int | None
    # How many laptops must vote to skip someone.
    votes_needed: int
    # Cards left out of the pool because the lobby said that the table had seen them.
    left_out: int = 0
    # Those nearby whom this laptop keeps out for the evening.
    turned_away: tuple[str, ...] = ()
    is_leaving: bool = False
    # For a spectator: where else it could watch.
    tables: tuple[OtherTable, ...] = ()
    teammate: str | None = None
    pointed: Option | None = field(default=None, repr=False)
    # At a shared keyboard, whose view this is. A command that it leads to names them.
    seat: str | None = None

    @property
    def card(self) -> Card | None:
        if self.result:
            return self.result.card
        return self.standing.card

    @property
    def form(self) -> Form | None:
        """Of what the table is being asked."""
        if self.ask is None:
            return None
        return Form.of(self.ask.options)

    @property
    def doing(self) -> Fact:
        """The prompt for someone who has no question just now."""
        ask = self.ask
        you = next((person.name for person in self.people if person.you), None)
        if self.is_leaving:
            return Prompts.LEAVING()
        if self.role != "playing":
            return _ROLES[self.role]()
        if ask is None:
            if you in self.standing.onlookers:
                return Prompts.NOT_DEALT_IN()
            return Prompts.SHUFFLING()
        if you in ask.asked:
            return Prompts.NOT_DEALT_IN()
        if ask.for_focus and you == self.standing.focus:
            return ask.for_focus
        return ask.meanwhile or Prompts.NOT_DEALT_IN()

    @property
    def offline(self) -> tuple[str, ...]:
        return tuple(p.name for p in self.people if p.offline and p.name in self.waiting)

    @property
    def against_pointing(self) -> bool:
        """Whether our sealed pick differs from what our teammate points at."""
        if self.question is None or not self.question.own or self.pointed is None:
            return False
        return self.question.own != (self.pointed,)


@dataclass(frozen=True)
class Ending:
    """A game that is over for this laptop, with its audit."""

    play: PlayView
    finished: bool
    verdict: str
    fingerprint: str
    cheats: Mapping[str, Offence]
    forked: bool
    # None if it couldn't be saved.
    transcript: str | None
    caveats: tuple[Caveat, ...] = ()
    # For each laptop's owner, their guests.
    shared: Mapping[str, Sequence[str]] = field(default_factory=dict)
    # This group's games of the evening, this one last.
    evening: tuple[PastGame, ...] = ()
    # The table's best `feat` before this game.
    best_before: int | None = None


@dataclass(frozen=True)
class Notice:
    """Something to tell once. Serials rise."""

    serial: int
    text: str
    # A screen keeps it up until it is dismissed.
    is_warning: bool = False


@dataclass(frozen=True)
class InvitationView:
    """This laptop's offer of lanplay itself, to those that don't have it."""

    # None if a browser has nothing to open.
    url: str | None = None
    # Empty until the packages have been found.
    systems: tuple["System", ...] = ()
    problems: tuple[str, ...] = ()
    downloading: int = 0
    downloaded: int = 0
    # No new download can begin.
    has_ended: bool = False


@dataclass(frozen=True)
class SeatView:
    """One of the people who share this laptop, and the game as they may see it."""

    name: str
    play: PlayView | None


@dataclass(frozen=True)
class LastTime:
    """What `SameAsLastTime` would bring back."""

    game: Game
    settings: Settings
    guests: tuple[str, ...] = ()
    bots: int = 0
    # The names of files and folders.
    files: tuple[str, ...] = ()
    has_typed_cards: bool = False


@dataclass(frozen=True)
class View:
    """All that a face may show just now. It never changes, so it can cross threads."""

    lobby: LobbyView | None = None
    play: PlayView | None = None
    # Of the last game. It stays until the next one starts.
    ending: Ending | None = None
    notices: tuple[Notice, ...] = ()
    addresses: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    # While photos are being read: how many are done, and of how many.
    loading: tuple[int, int] | None = None
    # How many typed cards this laptop has kept.
    kept_cards: int = 0
    # How each file that was added in this lobby was read.
    previews: tuple[Preview, ...] = ()
    # The owner and their guests. Empty if there are no guests.
    seats: tuple[SeatView, ...] = ()
    last_time: LastTime | None = None
    # No person on another laptop is in our game, or nobody at all in our lobby.
    is_by_itself: bool = False
    # Whether the next launch would come back to this game.
    can_keep_the_game: bool = False
    # The latest, if the player has ever invited a laptop.
    invitation: InvitationView | None = None
    # Nothing more will happen.
    done: bool = False

    @property
    def open_invitation(self) -> InvitationView | None:
        if self.invitation and not self.invitation.has_ended:
            return self.invitation
        return None

    @property
    def takes_traits(self) -> bool:
        """Whether a card that is typed now is a trait."""
        if table := self.lobby or self.play:
            return takes_traits(table.game)
        return self.ending is not None and takes_traits(self.ending.play.game)

    @property
    def tables(self) -> tuple[OtherTable, ...]:
        """Those that the command `join` can take us to."""
        if self.lobby:
            return self.lobby.tables
        if self.play is None:
            return ()
        if self.play.trouble:
            return self.play.trouble.tables
        return self.play.tables

    @property
    def next_table(self) -> OtherTable | None:
        """For a spectator. Going to it again and again leads round all of them."""
        lobby = self.lobby
        here = self.play or lobby
        if here is None or any(person.you for person in here.people):
            return None
        names = tuple(sorted(person.name for person in here.people))
        asked = None
        if lobby and lobby.knocking:
            asked = lobby.knocking
            names = asked.players
        going = [each for each in self.tables if each.players and not each.stalled]
        in_order = sorted((each for each in going if each != asked), key=lambda each: each.players)
        later = [each for each in in_order if each.players > names]
        return next(iter(later or in_order), None)
