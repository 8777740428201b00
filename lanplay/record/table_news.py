"""What the dealer adds to a game's log: who came, went or passed, whatever the game."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from lanplay.games.base import Entry, Player, Result
from lanplay.i18n.facts import Fact, Phrasebook
from lanplay_protocol.roster import Roster


class TableSays(Phrasebook):
    """What happens to a table, whatever its game."""

    JOINED = "{who} joined."
    JOINED_ON_A_LAPTOP = "{who} joined, on {owner}'s laptop."
    SKIPPED = "{who} was skipped."
    BACK = "{who} is back."
    UNSEATED = "{who} was removed, or left."
    LEFT = "{who} left."
    REMOVED = "{who} was removed by a vote."
    FORKED = "The table split: {who} chose to go on alone."
    DRAW_SPOILED = "The draw was missing {who}'s part, so it ran again."
    PASSED = "{who} passed.", "{who} passed."
    LEFT_OUT = "The sealed pick of {who} was left out.", "The sealed picks of {who} were left out."
    IMPOSSIBLE_PICK = "{who} sealed an impossible pick."


def comings_and_goings(old: Roster, new: Roster, players: Mapping[bytes, Player]) -> list[Fact]:
    """The facts of a change of roster, with the departures first.

    Votes are outside the chain, so these can't say whether a player left or was removed.
    """
    if new.fork:
        return [TableSays.FORKED(who=tuple(players[seat.key].name for seat in new.seats))]

    def told(says: TableSays, keys: Iterable[bytes]) -> list[Fact]:
        return [says(who=players[key].name) for key in sorted(keys)]

    unseated = old.keys - new.keys
    arrived = new.keys - old.keys
    skipped = (old.present - new.present) - unseated
    back = (new.present - old.present) - arrived
    return [
        *told(TableSays.UNSEATED, unseated),
        *(_arrival(key, new, players) for key in sorted(arrived)),
        *told(TableSays.SKIPPED, skipped),
        *told(TableSays.BACK, back),
    ]


def _arrival(key: bytes, roster: Roster, players: Mapping[bytes, Player]) -> Fact:
    """The room must be able to tell a guest from one more laptop with a vote."""
    laptop = roster.laptops[key]
    if laptop != key and laptop in players:
        return TableSays.JOINED_ON_A_LAPTOP(who=players[key].name, owner=players[laptop].name)
    return TableSays.JOINED(who=players[key].name)


def with_passes(news: tuple[Entry, ...], passed: tuple[str, ...]) -> tuple[Entry, ...]:
    """A result names those who passed. If the round brought no result, a fact does."""
    if all(isinstance(entry, Fact) for entry in news):
        return (TableSays.PASSED(n=len(passed), who=passed), *news)
    entries = []
    for entry in news:
        if isinstance(entry, Result):
            entry = replace(entry, passed=passed)
        entries.append(entry)
    return tuple(entries)
