"""Who is at the table and how far they are. Nothing here depends on what anyone picked."""

from collections.abc import Sequence

from lanplay.games.base import Option, Standing
from lanplay.i18n.sentences import tr, tr_as
from lanplay.session.view import Person, PlayView
from lanplay.ui.screen.blocks import (
    beside,
)
from lanplay.ui.screen.cells import (
    Line,
    Span,
    clip,
    padded,
    text_width,
    widest,
)
from lanplay.ui.wording.game import label_of

_COINS_SHOWN = 5
_SCORE_CELLS = 4
_LEAST_NAME_CELLS = 5


def key_cap(option: Option) -> Span:
    return Span(
        f" {option.number} ", f"bold reverse {option.colour}" if option.colour else "bold orange"
    )


def waiting_for(names: str) -> str:
    # Translators: End on the names, since more may follow.
    return tr("Waiting for {names}", names=names)


def you_among_the_awaited() -> str:
    return tr_as("among the names in: Waiting for {names}", "you")


def _purse(standing: Standing, name: str, most_coins: int) -> Line:
    if name not in standing.coins:
        return []
    coins = standing.coins[name]
    latest = coins[max(len(coins) - most_coins, 0) :]
    return [Span(f"{len(coins):>3} ", "bold"), *(Span("●", colour) for colour in latest)]


def roster(play: PlayView, cells: int, rows: int) -> list[Line]:
    if len(play.people) <= rows:
        spare = cells - _state_cells() - 3 - (_SCORE_CELLS if play.standing.coins else 0)
        least = widest(map(name_tag, play.people)) + _LEAST_NAME_CELLS
        # The coins only decorate the score, so they make way for the names.
        coins = max(min(spare - least, _COINS_SHOWN), 0) if play.standing.coins else 0
        column = _name_column(play, spare - coins)
        return [
            [
                *_label(p, play, column),
                _padded_state(p, play),
                *_purse(play.standing, p.name, coins),
            ]
            for p in play.people
        ]
    half, split = (cells - 2) // 2, (len(play.people) + 1) // 2
    lines = [
        [*_brief(person, play, half - 4), *_purse(play.standing, person.name, 0)]
        for person in play.people
    ]
    return beside(lines[:split], half, lines[split:], gap=2)


def choices(play: PlayView, options: Sequence[Option], cells: int, rows: int) -> list[Line]:
    """Each colour with its key. A team has a second row, for its members."""
    column = _name_column(play, cells - _state_cells() - 5)
    blocks: list[list[Line]] = []
    for option in options:
        members = [p for p in play.people if play.standing.colours.get(p.name) == option.colour]
        key = [key_cap(option), Span(" ")]
        if len(members) == 1 and not members[0].team:
            name = Span(_name(members[0], column))
            blocks.append([[*key, name, _padded_state(members[0], play)]])
        else:
            mates = [span for p in members for span in _brief(p, play, (cells - 4) // 2)]
            blocks.append([[*key, Span(label_of(option))], [Span("    "), *mates]])
    gap: list[Line] = [[]] if sum(map(len, blocks)) + len(blocks) - 1 <= rows else []
    return [line for block in blocks for line in (*gap, *block)][len(gap) :]


def _states() -> dict[str, tuple[str, str, str]]:
    """For each, a mark, a word and a style."""
    return {
        "offline": ("!", tr_as("a player's state", "out of reach"), "red"),
        "skipped": ("-", tr_as("a player's state", "skipped"), "dim"),
        "thinking": ("…", tr_as("a player's state", "thinking"), "dim"),
        "awaited": ("…", "", "dim"),
        "sealed": ("√", tr_as("a player's state", "sealed"), "green"),
        # Translators: They have just joined, and play from the next lap on.
        "new": ("-", tr_as("a player's state", "next lap"), "dim"),
        "idle": (" ", "", ""),
    }


def _state_cells() -> int:
    """Enough for any state, so that nothing moves when one changes."""
    return widest(f"{mark} {word}" for mark, word, _ in _states().values())


def _state(person: Person, play: PlayView) -> tuple[str, str, str]:
    states = _states()
    if person.offline:
        return states["offline"]
    if person.skipped:
        return states["skipped"]
    if person.name in play.waiting:
        return states["thinking" if play.ask else "awaited"]
    if person.done and play.ask and not play.trouble:
        return states["sealed"]
    if play.standing.coins and person.name not in play.standing.coins:
        return states["new"]
    return states["idle"]


def _padded_state(person: Person, play: PlayView) -> Span:
    mark, word, style = _state(person, play)
    return Span(" " + padded(f"{mark} {word}", _state_cells()), style)


def name_tag(person: Person) -> str:
    if person.you:
        return " " + tr_as("after a name", "(you)")
    return " " + tr_as("after a name", "(bot)") if person.bot else ""


def _name_column(play: PlayView, most: int) -> int:
    return min(widest(person.name + name_tag(person) for person in play.people) + 2, most)


def _name(person: Person, cells: int) -> str:
    return padded(clip(person.name, cells - text_width(name_tag(person))) + name_tag(person), cells)


def _label(person: Person, play: PlayView, cells: int) -> Line:
    if person.name == play.standing.focus:
        return [Span("♦ ", "bold orange"), Span(_name(person, cells), "bold")]
    return [Span("  " + _name(person, cells))]


def _brief(person: Person, play: PlayView, cells: int) -> Line:
    mark, _, style = _state(person, play)
    in_focus = person.name == play.standing.focus
    return [
        Span(mark + " ", style),
        Span(_name(person, cells - 3) + " ", "bold" if in_focus else ""),
    ]
