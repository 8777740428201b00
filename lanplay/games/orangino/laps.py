"""Whose turn it is: laps in seat order, turns to make up, latecomers, and when it all ends."""

from dataclasses import dataclass, replace

from lanplay.games.base import Table


@dataclass(frozen=True, slots=True)
class Laps:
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
        return table.present.intersection(self.players)

    def due(self, table: Table) -> list[str]:
        """Turns that can be taken before another lap."""
        return [name for name in (*self.owed, *self.queue) if name in table.present]

    def is_over(self, table: Table) -> bool:
        if self.due(table):
            return table.cards_left == 0
        return self.time_up or self.lap == self.turns or table.cards_left < len(table.present)

    def cards_needed(self, table: Table) -> int:
        """After the open turn, to the end of the game; with a time limit, of the lap."""
        laps_left = 0 if self.turns is None else self.turns - self.lap
        return len(self.owed) + len(self.queue) + laps_left * len(self.players)

    def seat(self, table: Table, latecomers: bool) -> "Laps":
        seated = [player.name for player in table.seated]
        new = [name for name in seated if latecomers and name not in self.players]
        players, queue, owed = (
            tuple(name for name in names if name in seated)
            for names in ((*self.players, *new), self.queue, self.owed)
        )
        return replace(self, players=players, queue=queue, owed=owed)

    def next_turn(self, table: Table, lot: str) -> tuple["Laps", str]:
        laps = self
        if not self.due(table):
            laps = self.seat(table, latecomers=True)
            first = laps.players.index(lot) if self.lap == 0 else 0
            order = laps.players[first:] + laps.players[:first]
            laps = Laps(self.turns, order, self.lap + 1, order, laps.owed + laps.queue)
        focus = laps.due(table)[0]
        if focus in laps.owed:
            at = laps.owed.index(focus)
            return replace(laps, owed=laps.owed[:at] + laps.owed[at + 1 :]), focus
        at = laps.queue.index(focus)
        return replace(laps, queue=laps.queue[at + 1 :], owed=laps.owed + laps.queue[:at]), focus

    def owing(self, name: str) -> "Laps":
        return replace(self, owed=(name, *self.owed))
