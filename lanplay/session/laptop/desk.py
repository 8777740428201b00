"""A laptop as one face sees it: one view out, and each command to the seats that it is for.

This is the one place that decides whose a command is. An answer belongs to the seat that was
asked. What concerns one person goes to the seat that the command names. A few things, such as
being ready, are for everyone at the keyboard. All else is the owner's, who speaks and votes for
the whole laptop.
"""

from dataclasses import replace

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.session import commands
from lanplay.session.commands import Command
from lanplay.session.laptop.laptop import Laptop
from lanplay.session.seat.local_seat import LocalSeat
from lanplay.session.view import SeatView, View
from lanplay.text import likeness

# The people at one keyboard do these together, unless the command names a seat.
_TOGETHER = (commands.Ready, commands.ComeBack)
# A guest can do these too.
_PERSONAL = (
    *_TOGETHER,
    commands.Leave,
    commands.Point,
    commands.Swap,
    commands.Rename,
    commands.JoinTeam,
    commands.AddCards,
    commands.TakeBack,
)


class Desk:
    """Commands raise LanplayError, and change nothing, if no seat can do them."""

    def __init__(self, laptop: Laptop) -> None:
        self._laptop = laptop

    def view(self) -> View:
        """The owner's view, with each person's game beside it if there are guests."""
        laptop = self._laptop
        owner, *guests = laptop.people
        view = replace(
            owner.view(),
            notices=laptop.notices.latest,
            is_by_itself=self._is_by_itself(),
            done=laptop.done,
        )
        if not guests:
            return view
        seats = [_seat_view(owner, view), *(_seat_view(guest, guest.view()) for guest in guests)]
        return replace(view, seats=tuple(seats))

    def command(self, command: Command, now_s: float) -> None:
        laptop = self._laptop
        match command:
            case commands.AddGuest(name):
                laptop.add_guest(name)
            case commands.AddBot():
                laptop.add_bot()
            case commands.Watch(only_watches=True) if len(laptop.people) > 1:
                raise LanplayError(tr("Guests share a player's laptop. Let them leave first."))
            case commands.Remove(name) if companion := self._companion_called(name):
                # Nobody needs a vote to stop playing.
                self._give(commands.Leave(), [companion], now_s)
            case commands.Rename(name) if self._is_anothers_name(name, command):
                raise LanplayError(tr("Someone on this laptop has that name already. Try another."))
            case commands.GoOn(question):
                self._go_on(question, now_s)
            case commands.End() | commands.Join() if laptop.owner.active:
                self._give(command, [laptop.owner], now_s)
                for companion in laptop.companions:
                    if companion.active:
                        self._give(commands.End(), [companion], now_s)
            case _:
                self._give(command, self._seats_for(command), now_s)

    def seat_for(self, command: Command) -> LocalSeat:
        """For a command that adds cards, or takes them back."""
        if command.seat is None:
            return self._laptop.owner
        return self._person_called(command.seat)

    def _is_by_itself(self) -> bool:
        owner = self._laptop.owner
        here = self._laptop.seats.keys()
        if owner.active is None:
            return owner.table_keys <= here
        people = owner.active.match.people
        return owner.key in people and people <= here

    def _is_anothers_name(self, name: str, command: Command) -> bool:
        """Turns go by name, so two people at one keyboard can't have the same."""
        namesake = self._laptop.person_called(name)
        return namesake is not None and namesake not in self._seats_for(command)

    def _seats_for(self, command: Command) -> list[LocalSeat]:
        owner = self._laptop.owner
        people = self._laptop.people
        if isinstance(command, commands.Answer):
            return [self._seat_that_was_asked(command.question)]
        if command.seat is not None:
            named = self._person_called(command.seat)
            if isinstance(command, _PERSONAL):
                return [named]
            return [owner]
        if isinstance(command, commands.Swap):
            return [next((seat for seat in people if seat.can_swap), owner)]
        if isinstance(command, _TOGETHER):
            return people
        return [owner]

    def _go_on(self, question: int, now_s: float) -> None:
        """One Enter is for all who wait for the next card, or for all who were skipped."""
        asked = self._seat_that_was_asked(question)
        plays = {seat: seat.view().play for seat in self._laptop.people}
        lead = plays.pop(asked)
        self._give(commands.Answer(question, True), [asked], now_s)
        for seat, play in plays.items():
            if lead is None or play is None or play.role != lead.role:
                continue
            if play.question and play.question.is_next and not play.question.answered:
                self._give(commands.Answer(play.question.id, True), [seat], now_s)

    def _give(self, command: Command, seats: list[LocalSeat], now_s: float) -> None:
        refusals = []
        for seat in seats:
            try:
                self._laptop.touch(seat, now_s).command(command)
            except LanplayError as refusal:
                refusals.append(refusal)
        if len(refusals) == len(seats):
            raise refusals[0]

    def _seat_that_was_asked(self, question: int) -> LocalSeat:
        """If none was, the owner's, which will say so."""
        asked = (seat for seat in self._laptop.people if seat.has_asked(question))
        return next(asked, self._laptop.owner)

    def _person_called(self, name: str) -> LocalSeat:
        for seat in self._laptop.people:
            if _is_called(seat, name):
                return seat
        raise LanplayError(tr("Nobody on this laptop has that name."))

    def _companion_called(self, name: str) -> LocalSeat | None:
        return next((seat for seat in self._laptop.companions if _is_called(seat, name)), None)


def _seat_view(seat: LocalSeat, view: View) -> SeatView:
    name = seat.shown_name
    if view.play is None:
        return SeatView(name, None)
    return SeatView(name, replace(view.play, seat=name))


def _is_called(seat: LocalSeat, name: str) -> bool:
    return likeness(seat.shown_name) == likeness(name)
