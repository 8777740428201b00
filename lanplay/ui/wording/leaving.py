"""What leaving would come to, for the faces that ask first."""

from lanplay.i18n.sentences import tr, tr_plural
from lanplay.session.view import View


def is_in_a_game(view: View) -> bool:
    return view.play is not None and view.ending is None


def offers_to_keep(view: View) -> bool:
    """Whether to offer to keep the game for later: only if no other laptop would be waiting."""
    return is_in_a_game(view) and view.is_by_itself and view.can_keep_the_game


def about_leaving(view: View) -> str:
    about = _about_the_table(view)
    if view.invitation and view.invitation.downloading:
        return about + " " + tr("Leaving cuts off a guest's download.")
    return about


def _about_the_table(view: View) -> str:
    if view.is_by_itself and is_in_a_game(view):
        return tr("Nobody plays on another laptop, so that ends the game for good.")
    if view.is_by_itself:
        return tr("No other laptop is at the table, so that just closes lanplay.")
    if is_in_a_game(view):
        others = tr("The others play on, or wait if they are too few. They can let you back in.")
    else:
        others = tr("The others stay at the table.")
    # The first seat is the owner's.
    guests = tuple(seat.name for seat in view.seats[1:])
    if not guests:
        return others
    going = tr_plural("{names} leaves too.", "{names} leave too.", len(guests), names=guests)
    return f"{going} {others}"
