"""Whose turn it is in Orangino, and when the game ends.

A lap gives each player one turn, in seat order, and a lot decides who begins the first. Someone who
is away when their turn comes is passed over. That turn is then owed to them, and they take it as
soon as they are back. A latecomer is dealt in when the next lap begins.

The game ends after the planned laps, or after the lap in which time runs out, or when too few cards
are left for another whole lap.
"""

from dataclasses import dataclass, replace

from lanplay.games.base import Table

FEWEST_PLAYERS = 2


@dataclass(frozen=True)
class Laps:
    """The order of turns. Never changes: each method gives a new one."""

    # None when the clock decides.
    turns: int | None
    # Those who play, in seat order.
    players: tuple[str, ...]
    lap: int = 0
    # Turns still to come in this lap, and turns that the absent missed.
    queue: tuple[str, ...] = ()
    owed: tuple[str, ...] = ()
    time_up: bool = False

    def here(self, table: Table) -> frozenset[str]:
        """Those who are dealt in, and present."""
        return table.present.intersection(self.players)

    def turns_pending(self) -> int:
        """The turns that are owed or still to come in this lap, also those of the absent."""
        return len(self.owed) + len(self.queue)

    def due(self, table: Table) -> list[str]:
        """Turns that can be taken before another lap."""
        return _present(self.owed + self.queue, table)

    def has_next(self, table: Table) -> bool:
        if self.due(table):
            return table.cards_left > 0
        if self.time_up or self.lap == self.turns:
            return False
        cards_for_a_lap = max(len(self.here(table)), FEWEST_PLAYERS)
        return table.cards_left >= cards_for_a_lap

    def is_over(self, table: Table) -> bool:
        # Someone who is left alone waits for the other's last turn, and doesn't win by default.
        is_alone = len(table.present) < FEWEST_PLAYERS
        if is_alone and self.turns_pending() > 0 and table.cards_left > 0:
            return False
        return not self.has_next(table)

    def cards_needed(self, table: Table) -> int:
        """How many cards the game needs after the open turn. A timed game counts only this lap."""
        if self.turns is None:
            return self.turns_pending()
        laps_left = self.turns - self.lap
        return self.turns_pending() + laps_left * len(self.players)

    def seat(self, table: Table, up_to: int) -> "Laps":
        """Drops leavers, and takes latecomers in until that many are here."""
        seated = tuple(player.name for player in table.seated)
        latecomers = [name for name in _present(seated, table) if name not in self.players]
        room = max(up_to - len(self.here(table)), 0)

        def without_leavers(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(name for name in names if name in seated)

        return replace(
            self,
            players=without_leavers(self.players) + tuple(latecomers[:room]),
            queue=without_leavers(self.queue),
            owed=without_leavers(self.owed),
        )

    def next_turn(self, table: Table, lot: str) -> tuple["Laps", str]:
        """The laps with one turn taken, and whose it is.

        The table is as it was before this turn's card was drawn.
        """
        laps = self
        if not self.due(table):
            laps = self._next_lap(table, lot)
        owed = _present(laps.owed, table)
        queue = _present(laps.queue, table)
        # A turn that is made up must not take the card of someone who stayed.
        has_spare = table.cards_left > len(queue)
        if owed and has_spare:
            return laps._taking_owed_turn(owed[0]), owed[0]
        return laps._taking_queued_turn(queue[0]), queue[0]

    def owing(self, name: str) -> "Laps":
        return replace(self, owed=(name, *self.owed))

    def _next_lap(self, table: Table, lot: str) -> "Laps":
        laps = self.seat(table, up_to=table.cards_left)
        order = laps.players
        if self.lap == 0 and lot in order:
            first = order.index(lot)
            order = order[first:] + order[:first]
        missed = laps.owed + laps.queue
        return Laps(self.turns, players=order, lap=self.lap + 1, queue=order, owed=missed)

    def _taking_owed_turn(self, name: str) -> "Laps":
        owed = list(self.owed)
        owed.remove(name)
        return replace(self, owed=tuple(owed))

    def _taking_queued_turn(self, name: str) -> "Laps":
        place = self.queue.index(name)
        passed_over = self.queue[:place]
        return replace(self, queue=self.queue[place + 1 :], owed=self.owed + passed_over)


def _present(names: tuple[str, ...], table: Table) -> list[str]:
    return [name for name in names if name in table.present]
