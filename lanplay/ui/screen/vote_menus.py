"""The menus in which this laptop votes on people: to skip them, remove them or let them back in.

Each laptop has one vote, however many people play on it. An item only posts that vote, and the
session counts them. So the item for someone on whom we have voted takes the vote back.
"""

from collections.abc import Sequence

from lanplay.i18n.sentences import tr
from lanplay.session.commands import Remove, Skip, Unskip
from lanplay.session.view import LobbyView, Person, PlayView
from lanplay.ui.screen.cells import short_name
from lanplay.ui.screen.page import Page, Room, Ui
from lanplay.ui.screen.widgets import Item, menu


def votable_people(ui: Ui, play: PlayView) -> list[Person]:
    """Those on whom this laptop can vote. At a shared keyboard, anyone may have walked off."""
    if ui.view.seats:
        return list(play.people)
    return [person for person in play.people if not person.you]


def is_held_up(ui: Ui, play: PlayView) -> bool:
    """Whether a vote on someone at another laptop may be wanted.

    While we have yet to answer ourselves, the others aren't late merely because they haven't.
    """
    here = ui.at_this_keyboard(play)
    have_answered = here.isdisjoint(play.waiting)
    for person in play.people:
        is_late = person.name in play.waiting and (have_answered or person.offline)
        is_voted_on = person.skipped or person.votes or person.your_vote
        if person.name not in here and (is_late or is_voted_on):
            return True
    return False


def skip(ui: Ui, room: Room) -> Page:
    play = ui.view.play
    items = []
    if play:
        items += _items_about_those_present(ui, play)
        items += _letting_back_items(ui, play)
    about = tr(
        "Each laptop has one vote, and it takes more than half. A skipped player can come back."
    )
    return menu(ui, room, tr("Go on without someone"), about, items)


def let_back_in(ui: Ui, room: Room) -> Page:
    """The same votes as under `skip`, with those on people who were turned away first."""
    play = ui.view.play
    items = []
    if play:
        items += _letting_back_items(ui, play)
        items += _items_about_those_present(ui, play)
    about = tr("Once more than half of the laptops have chosen this, they can ask to join again.")
    return menu(ui, room, tr("Let someone back in"), about, items)


def remove(ui: Ui, room: Room) -> Page:
    lobby = ui.view.lobby
    items = []
    if lobby:
        everyone = (*lobby.people, *lobby.watchers)
        items += [_removing_item(ui, person) for person in everyone if not person.you]
        items += _letting_back_items(ui, lobby)
    about = tr("It takes the votes of more than half of the laptops. The rest can then start.")
    return menu(ui, room, tr("Vote someone off"), about, items)


def _items_about_those_present(ui: Ui, play: PlayView) -> list[Item]:
    """The votes to skip a player, then those to remove one, and then those on the spectators."""
    people = votable_people(ui, play)
    late = [person for person in people if person.name in play.waiting or person.your_vote]
    # A hasty Enter shouldn't skip someone at this very keyboard.
    here = [person for person in late if person.name in ui.seat_names]
    elsewhere = [person for person in late if person.name not in ui.seat_names]
    items = [_skipping_item(ui, person) for person in _likeliest_first(elsewhere) + here]
    for person in people:
        is_absent = person.skipped or person in late
        if is_absent and not _owns_this_laptop(ui, person):
            label = tr("Remove {name} from the game for good", name=short_name(person.name))
            items.append(Item(label, ui.send(Remove, person.name)))
    for watcher in play.watchers:
        label = tr("Send {name} away", name=short_name(watcher))
        items.append(Item(label, ui.send(Remove, watcher)))
    return items


def _owns_this_laptop(ui: Ui, person: Person) -> bool:
    """Whether they have the first seat of a shared keyboard."""
    return bool(ui.seat_names) and person.name == ui.seat_names[0]


def _letting_back_items(ui: Ui, table: PlayView | LobbyView) -> list[Item]:
    """An item for each person whom this laptop keeps out, unless they are at the table."""
    listed = {person.name for person in table.people}
    items = []
    for name in table.turned_away:
        if name not in listed:
            label = tr("Let {name} ask again", name=short_name(name))
            items.append(Item(label, ui.send(Unskip, name)))
    return items


def _likeliest_first(people: Sequence[Person]) -> list[Person]:
    """Sorts by the votes so far. Among equals, those who are out of reach come first."""
    out_of_reach = [person for person in people if person.offline]
    in_reach = [person for person in people if not person.offline]
    return sorted(out_of_reach + in_reach, key=lambda person: person.votes, reverse=True)


def _skipping_item(ui: Ui, person: Person) -> Item:
    if person.your_vote:
        return _taking_back_item(ui, person)
    name = short_name(person.name)
    if person.votes:
        label = tr("Skip {name} ({votes} so far)", name=name, votes=person.votes)
    else:
        label = tr("Skip {name}", name=name)
    return Item(label, ui.send(Skip, person.name))


def _removing_item(ui: Ui, person: Person) -> Item:
    if person.your_vote:
        return _taking_back_item(ui, person)
    label = tr("Remove {name}", name=short_name(person.name))
    return Item(label, ui.send(Remove, person.name))


def _taking_back_item(ui: Ui, person: Person) -> Item:
    label = tr("Take back your vote on {name}", name=short_name(person.name))
    return Item(label, ui.send(Unskip, person.name))
