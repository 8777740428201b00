"""Who is at the table, and how far each of them is.

The list comes in two forms. The `roster` has everyone's state and score. Where the question is
about the players, `choices` makes the same list into its options, with a key beside each.

The neighbours can see this pane, so nothing in it depends on what anyone picked.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import wcwidth

from lanplay.games.base import Option, Standing
from lanplay.i18n.sentences import tr, tr_as
from lanplay.session.view import Person, PlayView
from lanplay.ui.screen.blocks import in_two_columns, stacked_within
from lanplay.ui.screen.cells import Line, Span, clip, padded, text_width, widest
from lanplay.ui.wording.game import label_of

_COINS_SHOWN = 5
_SCORE_CELLS = 4
_KEY_CELLS = 4
_LEAST_NAME_CELLS = 5


class _State(NamedTuple):
    """How far a player is. Where there is no room for the word, the mark stands alone."""

    mark: str
    word: str
    style: str


def key_cap(option: Option) -> Span:
    if option.colour:
        return Span(f" {option.number} ", f"bold reverse {option.colour}")
    return Span(f" {option.number} ", "bold orange")


def waiting_for(names: str) -> str:
    # Translators: End on the names, since more may follow.
    return tr("Waiting for {names}", names=names)


def you_among_the_awaited() -> str:
    return tr_as("among the names in: Waiting for {names}", "you")


def total_label() -> str:
    return tr_as("above the scores so far", "Total")


def ranking(standing: Standing) -> list[tuple[str, int]]:
    """Each name with its score, the highest first."""
    return Counter(standing.scores).most_common()


def _purse(standing: Standing, name: str, most_coins: int) -> Line:
    """A player's score, and the latest of the coins that make it up."""
    if name not in standing.coins:
        return []
    coins = standing.coins[name]
    latest = coins[max(len(coins) - most_coins, 0) :]
    score = Span(f"{len(coins):>3} ", "bold")
    dots = [Span("●", colour) for colour in latest]
    return [score, *dots]


def roster(play: PlayView, cells: int, rows: int) -> list[Line]:
    """Everyone with their state and score: on a row each, or else briefly, in two columns."""
    full_rows = len(play.people)
    if play.standing.coins:
        # For the heading of the scores.
        full_rows += 1
    if full_rows <= rows:
        return _full_roster(play, cells)
    return _brief_roster(play, cells)


def _brief_roster(play: PlayView, cells: int) -> list[Line]:
    half = (cells - 2) // 2
    lines = []
    for person in play.people:
        brief = _brief(person, play, half - _SCORE_CELLS)
        lines.append([*brief, *_purse(play.standing, person.name, most_coins=0)])
    heading = _above_the_scores(play, half - 1)
    return [*heading, *in_two_columns(lines, half, gap=2)]


def _above_the_scores(play: PlayView, cells: int) -> list[Line]:
    """The heading of the scores, which ends `cells` from the left. Empty if there are none."""
    if not play.standing.coins:
        return []
    return [[Span(wcwidth.rjust(total_label(), cells), "dim")]]


def _full_roster(play: PlayView, cells: int) -> list[Line]:
    # The focus player's mark takes two cells, and there is a space before the state.
    spare = cells - _state_cells() - 3
    coins = 0
    if play.standing.coins:
        spare -= _SCORE_CELLS
        # The coins only decorate the score, so they make way for the names.
        least_for_names = widest(map(name_tag, play.people)) + _LEAST_NAME_CELLS
        coins = max(min(spare - least_for_names, _COINS_SHOWN), 0)
    column = _name_column(play, spare - coins)
    lines = _above_the_scores(play, 2 + column + _state_cells() + _SCORE_CELLS)
    for person in play.people:
        purse = _purse(play.standing, person.name, coins)
        lines.append([*_label(person, play, column), _padded_state(person, play), *purse])
    return lines


def choices(play: PlayView, options: Sequence[Option], cells: int, rows: int) -> list[Line]:
    """Each colour with its key. A team has a second row, for its members."""
    return stacked_within([_choice(play, option, cells) for option in options], rows)


def _choice(play: PlayView, option: Option, cells: int) -> list[Line]:
    colours = play.standing.colours
    members = [person for person in play.people if colours.get(person.name) == option.colour]
    key = [key_cap(option), Span(" ")]
    plays_alone = len(members) == 1 and not members[0].team
    if plays_alone:
        column = _name_column(play, cells - _state_cells() - _KEY_CELLS - 1)
        return [[*key, Span(_name(members[0], column)), _padded_state(members[0], play)]]
    mates = [Span(" " * _KEY_CELLS)]
    for member in members:
        mates += _brief(member, play, (cells - _KEY_CELLS) // 2)
    return [[*key, Span(label_of(option))], mates]


def _states() -> dict[str, _State]:
    return {
        "offline": _State("!", tr_as("a player's state", "out of reach"), "red"),
        "skipped": _State("-", tr_as("a player's state", "skipped"), "dim"),
        "thinking": _State("…", tr_as("a player's state", "thinking"), "dim"),
        "awaited": _State("…", "", "dim"),
        "sealed": _State("√", tr_as("a player's state", "sealed"), "green"),
        # Translators: They have just joined, and play from the next lap on.
        "new": _State("-", tr_as("a player's state", "next lap"), "dim"),
        "idle": _State(" ", "", ""),
    }


def _state_cells() -> int:
    """The width of the widest state, so that nothing moves when one changes."""
    return widest(f"{mark} {word}" for mark, word, _ in _states().values())


def _state(person: Person, play: PlayView) -> _State:
    states = _states()
    if person.offline:
        return states["offline"]
    if person.skipped:
        return states["skipped"]
    if person.name in play.waiting and play.ask:
        return states["thinking"]
    if person.name in play.waiting:
        return states["awaited"]
    if person.done and play.ask and not play.trouble:
        return states["sealed"]
    is_yet_to_be_dealt_in = play.standing.coins and person.name not in play.standing.coins
    if is_yet_to_be_dealt_in:
        return states["new"]
    return states["idle"]


def _padded_state(person: Person, play: PlayView) -> Span:
    mark, word, style = _state(person, play)
    return Span(" " + padded(f"{mark} {word}", _state_cells()), style)


def name_tag(person: Person) -> str:
    if person.you:
        return " " + tr_as("after a name", "(you)")
    if person.bot:
        return " " + tr_as("after a name", "(bot)")
    return ""


def _name_column(play: PlayView, most: int) -> int:
    longest = widest(person.name + name_tag(person) for person in play.people)
    return min(longest + 2, most)


def _name(person: Person, cells: int) -> str:
    """The name and its tag, exactly this wide. It is the name that is cut, and not the tag."""
    tag = name_tag(person)
    name = clip(person.name, cells - text_width(tag))
    return padded(name + tag, cells)


def _label(person: Person, play: PlayView, cells: int) -> Line:
    if person.name == play.standing.focus:
        return [Span("♦ ", "bold orange"), Span(_name(person, cells), "bold")]
    return [Span("  " + _name(person, cells))]


def _brief(person: Person, play: PlayView, cells: int) -> Line:
    state = _state(person, play)
    mark = Span(state.mark + " ", state.style)
    # The mark, and a space on each side of the name.
    name = _name(person, cells - 3) + " "
    if person.name == play.standing.focus:
        return [mark, Span(name, "bold")]
    return [mark, Span(name)]
