"""The one interface behind which every game stands.

A game is a `Game`, which serves the lobby, and a `State`, which plays. A state never acts. It is
asked for its next `Step`, and the dealer (`record/dealer.py`) carries that out with the protocol
and comes back with an `Event`. The state answers with a new state, and the loop goes round:

    step()                after()
    Deal a card      ->   Dealt
    Ask for picks    ->   Answered, or Swapped, or Voided
    Pause            ->   Regrouped, which can also come at any other step
    End

Every laptop runs this loop on the same events, and so does the audit, so all must reach the same
states. That is why a game knows no key, clock or socket, and has no randomness of its own.

A face knows no game by name. It shows what the game declares: an `Ask`, the `Standing`, and a log
of each card's `Result` and of other facts.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Protocol, Self

from lanplay.decks.cards import Card, Deck
from lanplay.games.log import Log
from lanplay.i18n.facts import Fact, Phrasebook
from lanplay.text import harmless, likeness

Settings = Mapping[str, int | str]
# What a script sees as an option or a pick.
Value = str | int | bool


class Common(Phrasebook):
    """What any game may have to say."""

    NAME = "{name}"
    NAME_CHEERED = "{name}!"
    CARDS_LEFT = "{n} card left", "{n} cards left"
    NONE_AFTER_THIS = "Last card"
    DROPPED = "That card was dropped."
    TWO_SENTENCES = "{first} {second}"
    YES = "Yes"
    NO = "No"
    GO_ON = "Go on"


class LobbySays(Phrasebook):
    """What any game may show in the lobby."""

    DIAL_GAME = "Game"
    DIAL_VARIANT = "Variant"
    DIAL_CARDS = "Cards"
    EMPTY_DECK = "The deck has no cards."
    SMALL_DECK = "The deck has only {n} card.", "The deck has only {n} cards."
    FIX_USE_BUILT_IN = "use the built-in deck"
    FIX_PLAY_CARDS = "play {n} card", "play {n} cards"


def cards_left(to_come: int, open_card: Card | None) -> Fact:
    """For the status. "0 cards left" would be puzzling above a card that is being played."""
    if open_card is not None and to_come == 0:
        return Common.NONE_AFTER_THIS()
    return Common.CARDS_LEFT(n=to_come)


@dataclass(frozen=True)
class Player:
    """Someone with a seat."""

    # Unique at the table. It is also how a game refers to the player.
    name: str
    team: str = ""


@dataclass(frozen=True)
class Table:
    """What a game may know of the world outside its own state."""

    seated: tuple[Player, ...]
    present: frozenset[str]
    cards_left: int


@dataclass(frozen=True)
class Option:
    """One answer that can be sealed. A script sees its value, and a player its label."""

    # From 1 to 9: the key that chooses it, and the byte that is sealed.
    number: int
    value: Value
    # A name is plain text, and anything else a fact. The number is enough for the hash.
    label: Fact | str = field(hash=False)
    colour: str = ""


@dataclass(frozen=True)
class Deal:
    """Draw a card: at once, or when everyone has said "next"."""

    waits: bool


class Layout(Enum):
    """How a face lays out an ask's options, and its result."""

    # Each option is a player or a team, with a colour. The result shows who picked whom.
    PEOPLE = auto()
    # The options are the steps of a scale. The result sets the panel beside the focus player.
    SCALE = auto()
    # Each of two players gives two steps of a scale: for themselves, and for the other.
    MUTUAL = auto()
    # Any options. The result groups the players by what they chose.
    TALLY = auto()


@dataclass(frozen=True)
class Ask:
    """A sealed round. Each asked player chooses one option for each question.

    Faces ask for y or n if the options are `YES_NO`, and otherwise for their numbers.
    """

    # Names it on the wire and in JSON mode. No face goes by it.
    kind: str
    questions: tuple[Fact, ...]
    asked: frozenset[str]
    options: tuple[Option, ...]
    swappers: frozenset[str] = frozenset()
    # Shows their pick last, when they choose to.
    late: str | None = None
    layout: Layout = Layout.TALLY
    # With several questions: what to do for each, in place of the usual "Press a number".
    cues: tuple[Fact, ...] = ()
    # What those who aren't asked are told, and the focus player among them.
    meanwhile: Fact | None = None
    for_focus: Fact | None = None
    # If false, all will learn the answer at once, so it may be given with the mouse.
    is_secret: bool = True
    # A yes or no that hides no opinion, so the people at one keyboard give one answer together.
    is_joint: bool = False
    # What a bot answers, if not at random.
    bots_say: Option | None = None
    # What is special about this card, for all to know before they choose.
    hint: Fact | None = None


@dataclass(frozen=True)
class Pause:
    """The game can't go on until someone comes."""

    reason: Fact


@dataclass(frozen=True)
class End:
    """The game is over."""


Step = Deal | Ask | Pause | End


@dataclass(frozen=True)
class Dealt:
    """A card has been drawn."""

    card: Card
    # One of those present, drawn fairly with the card.
    lot: str
    time_up: bool


@dataclass(frozen=True)
class Answered:
    """An ask's picks have been opened."""

    # None if withheld. No entry for those who sealed nothing, so it can be empty.
    picks: Mapping[str, tuple[Option, ...] | None]
    time_up: bool = False


@dataclass(frozen=True)
class Swapped:
    """An ask has ended unopened, because a player wants another card."""

    by: str


@dataclass(frozen=True)
class Voided:
    """The open round is lost, and some of its picks may have been seen."""


@dataclass(frozen=True)
class Regrouped:
    """Someone may have come or gone. Never sent between a lock and its answers."""


Event = Dealt | Answered | Swapped | Voided | Regrouped


@dataclass(frozen=True)
class Result:
    """A card's reveal: everyone's picks, and what they came to."""

    card: Card
    options: tuple[Option, ...]
    picks: Mapping[str, tuple[Option, ...] | None]
    layout: Layout
    verdict: Fact
    reason: Fact
    # For large letters: the first that fits is shown.
    headlines: tuple[Fact, ...] = ()
    scored: bool | None = None
    focus: str | None = None
    # Teams whose two picks differ, with each member's own. The team's pick is None.
    split: Mapping[str, Mapping[str, Option]] = field(default_factory=dict)
    # Players who were asked, and sealed nothing. The dealer fills this in.
    passed: tuple[str, ...] = ()
    # Players who picked otherwise, and then came over to the focus player's pick.
    converts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Sequel(Fact):
    """A fact that gives the last result a new verdict, as winning an argument does.

    A log only grows, so the result stays as it was told. `results_in` puts the two together.
    """

    verdict: Fact
    reason: Fact
    headlines: tuple[Fact, ...]
    scored: bool
    converts: tuple[str, ...]


# A result, or something else that happened.
Entry = Result | Fact


def results_in(log: Iterable[Entry]) -> list[Result]:
    """Each card's result as it stands now."""
    results: list[Result] = []
    for entry in log:
        if isinstance(entry, Result):
            results.append(entry)
        elif isinstance(entry, Sequel) and results:
            results[-1] = replace(
                results[-1],
                verdict=entry.verdict,
                reason=entry.reason,
                headlines=entry.headlines,
                scored=entry.scored,
                converts=entry.converts,
            )
    return results


@dataclass(frozen=True)
class Standing:
    """How the game stands, for the screen, the ending and the audit."""

    scores: Mapping[str, int]
    # Short facts for the top of the screen: the score, the cards left.
    status: tuple[Fact, ...]
    outcome: Fact
    card: Card | None = None
    focus: str | None = None
    won: bool | None = None
    # For each player, the colour that they play, or of each coin that they hold.
    colours: Mapping[str, str] = field(default_factory=dict)
    coins: Mapping[str, Sequence[str]] = field(default_factory=dict)
    teammates: Mapping[str, str] = field(default_factory=dict)
    # What a score counts: a phrase that takes `n`.
    unit: Phrasebook | None = None
    # For a table that plays together: how many cards its track of hits and misses has.
    track: int | None = None
    # For the ending's large letters, if "You win!" or the winner's name won't do.
    cheer: Fact | None = None
    # The table has something to celebrate, though it hasn't won.
    is_proud: bool = False
    # A score that this table will try to beat, on other evenings too.
    feat: int | None = None
    # Seated, but not dealt in yet. The next card doesn't wait for them.
    onlookers: tuple[str, ...] = ()


class State(Protocol):
    """Never changes: each event gives a new state."""

    @property
    def log(self) -> Log[Entry]: ...

    def step(self, table: Table) -> Step: ...

    def after(self, event: Event, table: Table) -> Self: ...

    def standing(self, table: Table) -> Standing: ...


@dataclass(frozen=True)
class Dial:
    """A setting that the lobby can turn."""

    name: str
    label: Fact
    choices: Sequence[int | str]
    # How the choices that aren't numbers are shown. A name is plain text.
    words: Mapping[int | str, Fact | str] = field(default_factory=dict)


@dataclass(frozen=True)
class Advice:
    """Why some settings can't work for this table, or aren't the best."""

    text: Fact
    # The nearest settings that work.
    fix: Settings = field(default_factory=dict)
    # What to call them, such as "play 9 cards". It stands alone or after a colon, in no sentence.
    fix_label: Fact | None = None
    blocks: bool = True


@dataclass(frozen=True)
class Game:
    """All that a game declares. Its functions are pure."""

    name: str
    title: str
    # The built-in deck, which also decides what sort of cards the game takes.
    deck: str
    # Each variant, with the three lines that teach it. The first is the default.
    variants: Mapping[str, tuple[Fact, Fact, Fact]]
    rules: tuple[Fact, ...]
    # Complete, valid settings from whatever was wished for. Settling twice changes nothing.
    settle: Callable[[Settings], Settings]
    dials: Callable[[Settings], tuple[Dial, ...]]
    pool: Callable[[Settings, Deck], Sequence[int]]
    # Given the players and the size of the pool.
    advise: Callable[[Settings, Sequence[Player], int], Advice | None]
    has_room: Callable[[Settings, Sequence[Player], Player], bool]
    start: Callable[[Settings, Table], State]
    # How many cards a game for so many players is sure to draw. Added cards come up among those.
    length: Callable[[Settings, int], int] = lambda settings, players: int(settings.get("cards", 1))
    # Which of the table's `CHOICES` of cards it offers.
    choices: tuple[str, ...] = ("kinds", "family")
    # What players call each variant, if there are several. Flags and the wire go by the keys.
    variant_names: Mapping[str, Fact] = field(default_factory=dict)


YES = Option(1, True, Common.YES())
NO = Option(2, False, Common.NO())
YES_NO = (YES, NO)


def number(requested: Settings, name: str, default: int, allowed: range) -> int:
    """The setting of that name if it is an allowed number, and otherwise the default."""
    value = requested.get(name)
    # Not `isinstance`, which would take True for 1.
    if type(value) is int and value in allowed:
        return value
    return default


def word(requested: Settings, name: str, allowed: Sequence[str]) -> str:
    """The setting of that name if it is an allowed word, and otherwise the first of those."""
    value = requested.get(name)
    if isinstance(value, str) and value in allowed:
        return value
    return allowed[0]


def names_in(requested: Settings, name: str) -> str:
    """A setting that holds names of cards, one on each line, made safe and without blank lines."""
    value = requested.get(name)
    if not isinstance(value, str):
        return ""
    lines = [harmless(line) for line in value.splitlines()]
    return "\n".join(line.strip() for line in lines if likeness(line))


def is_majority(part: int, whole: int) -> bool:
    return 2 * part > whole
