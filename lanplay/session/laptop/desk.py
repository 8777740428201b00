"""A laptop as one face sees it: one view out, and each command to the seats that it is for."""

from dataclasses import replace

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.session.commands import CARD_COMMANDS
from lanplay.session.laptop.laptop import Laptop
from lanplay.session.seat.local_seat import LocalSeat
from lanplay.session.view import Command, SeatView, View
from lanplay.text import likeness

# The people at one keyboard do these together, unless the command names a seat.
_TOGETHER = ("ready", "back")
# A guest can do these too. All others are the owner's, who votes for the whole laptop.
_PERSONAL = (*_TOGETHER, "leave", "point", "swap", "name", "team", *CARD_COMMANDS)
# These may name a seat, which makes no difference.
_FOR_THE_LAPTOP = ("start", "skip", "unskip", "remove", "fork", "end")


class Desk:
    """Commands raise LanplayError, and change nothing, if no seat can do them."""

    def __init__(self, laptop: Laptop) -> None:
        self._laptop = laptop

    def view(self) -> View:
        laptop = self._laptop
        views = {seat: seat.view() for seat in laptop.people}
        seats = tuple(SeatView(seat.shown_name, views[seat].play) for seat in laptop.people)
        return replace(
            views[laptop.owner],
            seats=seats if len(seats) > 1 else (),
            notices=laptop.notices.latest,
            done=laptop.done,
        )

    def command(self, command: Command, now_s: float) -> None:
        laptop = self._laptop
        if command.do == "guest":
            laptop.add_guest(command.value)
        elif command.do == "bot":
            laptop.add_bot()
        elif command.do == "watch" and len(laptop.people) > 1 and command.value is not False:
            raise LanplayError(tr("Guests share a player's laptop. Let them leave first."))
        elif command.do == "remove" and (companion := self._companion(command.value)):
            # Nobody needs a vote to stop playing.
            laptop.touch(companion, now_s).command(Command("leave"))
        else:
            was_playing = laptop.owner.active is not None
            self._give(command, self._seats_for(command), now_s)
            if was_playing and command.do in ("end", "join"):
                for seat in laptop.companions:
                    if seat.active:
                        laptop.touch(seat, now_s).command(Command("end"))

    def _seats_for(self, command: Command) -> list[LocalSeat]:
        owner, people = self._laptop.owner, self._laptop.people
        if command.do == "answer":
            return [next((seat for seat in people if seat.has_asked(command.id)), owner)]
        if command.seat is not None and command.do in (*_PERSONAL, *_FOR_THE_LAPTOP):
            named = [seat for seat in people if _is_called(seat, command.seat)]
            if not named:
                raise LanplayError(tr("Nobody on this laptop has that name."))
            return named if command.do in _PERSONAL else [owner]
        if command.do == "swap":
            can_swap = (s for s in people if s.active and s.active.match.own_part.can_swap)
            return [next(can_swap, owner)]
        return people if command.do in _TOGETHER else [owner]

    def _give(self, command: Command, seats: list[LocalSeat], now_s: float) -> None:
        refusals = []
        for seat in seats:
            try:
                self._laptop.touch(seat, now_s).command(command)
            except LanplayError as refusal:
                refusals.append(refusal)
        if len(refusals) == len(seats):
            raise refusals[0]

    def _companion(self, name: object) -> LocalSeat | None:
        return next((seat for seat in self._laptop.companions if _is_called(seat, name)), None)


def _is_called(seat: LocalSeat, name: object) -> bool:
    return isinstance(name, str) and likeness(seat.shown_name) == likeness(name)
