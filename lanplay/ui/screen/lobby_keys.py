"""The lobby's keys, and those that lead from any page to another table.

The footer has room for only a few, so it names those that are likeliest to be wanted just now. The
others have no label, and work all the same. They come from `lobby_menus.more_items`, which is where
a new command goes.
"""

from collections.abc import Iterator

from lanplay.i18n.sentences import tr_as
from lanplay.session.commands import AddBot, ChangeSettings, Join, Ready, SameAsLastTime, Start
from lanplay.session.view import LobbyView, OtherTable
from lanplay.ui.screen import guests, lobby_menus, menus, photo_pages
from lanplay.ui.screen.invitation_page import invite
from lanplay.ui.screen.lobby_menus import own_person
from lanplay.ui.screen.lobby_settings import settings_keys
from lanplay.ui.screen.new_card import NewCard
from lanplay.ui.screen.page import Key, Ui


def lobby_keys(ui: Ui, lobby: LobbyView) -> list[Key]:
    to_another_table = join_after_all(ui, lobby) or switch_tables(ui)
    keys = [
        *_starting_keys(ui, lobby),
        *to_another_table,
        *_adding_keys(ui, lobby),
        *settings_keys(ui, lobby),
        Key("m", ui.opens(lobby_menus.more), tr_as("footer", "more")),
    ]
    for item in lobby_menus.more_items(ui, lobby):
        keys.append(Key(item.key, item.action))
    return [*keys, *menus.usual_keys(ui)]


def is_blocked(lobby: LobbyView) -> bool:
    """Whether the game can't start with these people and settings."""
    return lobby.advice is not None and lobby.advice.blocks


def _starting_keys(ui: Ui, lobby: LobbyView) -> Iterator[Key]:
    me = own_person(lobby)
    if me and not is_blocked(lobby):
        if me.done:
            yield Key("enter", ui.send(Ready, False), tr_as("footer", "not ready"))
        else:
            yield Key("enter", ui.send(Ready, True), tr_as("footer", "ready"))
    if ui.view.last_time and not lobby.stragglers:
        yield Key("s", ui.send(SameAsLastTime), tr_as("footer", "same again"))
        # It may follow so quickly that the guests aren't on the screen yet.
        yield Key("enter", ui.send(Ready, True))
    if me and lobby.advice and lobby.advice.fix:
        fix = ui.send(ChangeSettings, lobby.advice.fix)
        if is_blocked(lobby) and not lobby.knocking:
            yield Key("f", fix, tr_as("footer", "fix"))
        else:
            yield Key("f", fix)
    can_vote_to_start = any(not person.your_vote for person in lobby.stragglers)
    if can_vote_to_start:
        yield Key("s", ui.send(Start), tr_as("footer", "start without"))


def _adding_keys(ui: Ui, lobby: LobbyView) -> Iterator[Key]:
    """The keys that bring in people and cards, unless there is a game to join instead."""
    if lobby.left_behind or lobby.could_join:
        return
    if lobby.own_photos:
        yield Key("l", ui.opens(photo_pages.photos), tr_as("footer", "photos"))
    # The rest are in the menu as well, and work from here even if the footer leaves them out.
    has_company_in_sight = lobby.knocking is not None or ui.view.last_time is not None
    if len(lobby.people) == 1 and not has_company_in_sight:
        yield Key("i", invite(ui), tr_as("footer", "invite"))
    if len(lobby.people) < 3 and not has_company_in_sight:
        yield Key("b", ui.send(AddBot), tr_as("footer", "bot"))
    if own_person(lobby) and not lobby.stragglers:
        yield Key("g", ui.opens(guests.new_guest), tr_as("footer", "guest"))
        yield Key("c", ui.opens(NewCard()), tr_as("footer", "card"))


def join_after_all(ui: Ui, lobby: LobbyView) -> list[Key]:
    """The key that asks to join a game that began without us. It also closes the last recap."""
    table = _game_to_join(lobby)
    if table is None:
        return []
    join = ui.send(Join, table.id)

    def ask_to_join() -> None:
        ui.ending_stage = "lobby"
        join()

    return [Key("j", ask_to_join, tr_as("footer", "ask to join"))]


def _game_to_join(lobby: LobbyView) -> OtherTable | None:
    if lobby.knocking:
        return None
    if lobby.left_behind:
        return lobby.left_behind
    if own_person(lobby):
        return lobby.could_join
    return None


def switch_tables(ui: Ui) -> list[Key]:
    """The key that takes a spectator to the next table, from a lobby, a game or its end."""
    table = ui.view.next_table
    if table is None:
        return []

    def switch() -> None:
        ui.ending_stage = "lobby"
        ui.send(Join, table.id)()

    return [Key("j", switch, tr_as("footer", "other table"))]
