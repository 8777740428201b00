"""The lobby's page: what to do to begin, and whom the table waits for.

It puts `lobby_body` and `lobby_keys` together with a prompt. There is one line for that, so
`_prompt` goes through what could be said, from the most pressing to the least.
"""

from dataclasses import replace

from lanplay.i18n.sentences import sentence, tr
from lanplay.session.view import LobbyView, Person, View
from lanplay.ui.screen.cells import Line, Span, names_within, text_width
from lanplay.ui.screen.lobby_body import lobby_body
from lanplay.ui.screen.lobby_keys import is_blocked, join_after_all, lobby_keys, switch_tables
from lanplay.ui.screen.lobby_menus import own_person
from lanplay.ui.screen.page import Page, Room, Ui, say
from lanplay.ui.screen.people_pane import waiting_for, you_among_the_awaited
from lanplay.ui.screen.preview_page import preview_page, unseen_previews
from lanplay.ui.screen.television_lobby import television_lobby
from lanplay.ui.wording.game import fix_label
from lanplay.ui.wording.lobby import table_name_to_tell

_BAR_CELLS = 40
# For a list of names in the prompt.
_NAMES_CELLS = 28


def lobby_page(ui: Ui, room: Room, lobby: LobbyView) -> Page:
    if unseen_previews(ui):
        return preview_page(ui, room, lobby)
    keys = lobby_keys(ui, lobby)
    if room.is_television:
        body = television_lobby(ui, room, lobby)
    else:
        body = lobby_body(ui, room, lobby)
    name = _title(ui.view, lobby)
    address = _address(ui.view)
    if ui.view.loading:
        return Page(name, address, body, _progress(*ui.view.loading), keys=keys)
    if ui.view.is_by_itself and not lobby.knocking:
        waiting = _while_a_family_gathers(lobby)
    else:
        waiting = _waiting(lobby, room.columns)
    return Page(name, address, body, _prompt(ui, lobby), waiting, keys)


def _title(view: View, lobby: LobbyView) -> str:
    table = table_name_to_tell(view, lobby)
    if table:
        return tr("lanplay: table {name}", name=table)
    return "lanplay"


def _address(view: View) -> str:
    if view.addresses:
        return tr("Address {address}", address=view.addresses[0])
    return tr("No network")


def _progress(done: int, total: int) -> Line:
    done_cells = _BAR_CELLS * done // max(total, 1)
    bar = [Span("█" * done_cells, "orange"), Span("░" * (_BAR_CELLS - done_cells), "dim")]
    how_far = tr("{number} of {total}", number=done, total=total)
    return [Span(tr("Reading photos") + " ", "bold"), *bar, Span(" " + how_far)]


def with_a_way_back(ui: Ui, page: Page) -> Page:
    """Adds the key that leads to another game to the page of an ending.

    For a player, that is the next game, if it began while they were still reading about the last.
    """
    lobby = ui.view.lobby
    keys = []
    if lobby:
        keys = join_after_all(ui, lobby)
    if lobby is None or not keys:
        return replace(page, keys=[*switch_tables(ui), *page.keys])
    for key in page.keys:
        if key.name == "enter":
            # It still leads to the lobby, but "play again" would be untrue.
            key = replace(key, label="")
        keys.append(key)
    return replace(page, prompt=_prompt(ui, lobby), waiting=[], keys=keys)


def _prompt(ui: Ui, lobby: LobbyView) -> Line:
    advice = lobby.advice
    me = own_person(lobby)
    if lobby.knocking:
        return say(tr("A game is under way."), tr("You have asked to join; they decide."))
    if lobby.left_behind:
        return say(tr("The others went on without you."), tr("Press j to ask to join."))
    if lobby.could_join and me:
        names = names_within(lobby.could_join.players, _NAMES_CELLS)
        choice = tr("Press j to ask to join, or Enter for a game of your own.")
        return say(tr("A game is under way: {names}.", names=names), choice)
    if len(lobby.people) == 1 and ui.view.last_time:
        return say(tr("Same as last time? Press s."), tr("Or press g to add a guest."))
    if len(lobby.people) == 1 and me:
        how = tr("They type lanplay, or share this laptop: press g.")
        return say(tr("Looking for friends."), how)
    if advice and advice.blocks:
        fix = ""
        if me and advice.fix:
            # Translators: {fix} is a label, such as "play 9 cards".
            fix = tr("Press f: {fix}.", fix=fix_label(advice))
        return say(sentence(advice.text), fix)
    if me is None:
        return say(tr("You are watching."), tr("The game starts when the players are ready."))
    return _players_prompt(ui, lobby, me)


def _players_prompt(ui: Ui, lobby: LobbyView, me: Person) -> Line:
    """The prompt for a player at a table that can start."""
    if lobby.stragglers and all(person.your_vote for person in lobby.stragglers):
        return say(tr("You voted to start."), tr("It takes more than half of the laptops."))
    if lobby.stragglers:
        names = names_within([person.name for person in lobby.stragglers], _NAMES_CELLS)
        vote = tr("Press s to vote to start without {names}.", names=names)
        return say(tr("You are ready."), vote)
    if me.done:
        return say(tr("You are ready."))
    someone_is_ready = any(person.done and not person.bot for person in lobby.people)
    if me.votes and someone_is_ready:
        return say(tr("The table may start without you."), tr("Press Enter when you are ready."))
    if lobby.advice:
        # Translators: {fix} is a label, such as "play 9 cards".
        hint = tr("Or press f: {fix}.", fix=fix_label(lobby.advice))
    elif ui.view.is_by_itself:
        hint = tr("To add someone, press g.")
    else:
        hint = tr("Everyone should see the same check words.")
    return say(tr("Press Enter when all are here."), hint)


def _while_a_family_gathers(lobby: LobbyView) -> Line:
    """The line below the prompt, when all the players share this laptop.

    One Enter is for all of them, so nobody is awaited. But if two can't start, more may be about to
    sit down, so it says how to add them.
    """
    if len(lobby.people) == 2 and is_blocked(lobby):
        return [Span(tr("To add someone, press g."))]
    return []


def _waiting(lobby: LobbyView, cells: int) -> Line:
    names = _awaited(lobby)
    if not names and not lobby.knocking:
        return []
    name_cells = cells - text_width(waiting_for(""))
    return [Span(waiting_for(names_within(names, name_cells)), "dim")]


def _awaited(lobby: LobbyView) -> list[str]:
    if lobby.knocking:
        return list(lobby.knocking.players)
    if len(lobby.people) < 2 or is_blocked(lobby):
        return []
    awaited = [person for person in lobby.people if not (person.done or person.bot)]
    # One Enter is for everyone at this keyboard.
    here = [person for person in awaited if _plays_here(person, lobby)]
    others = [person.name for person in awaited if person not in here]
    if here:
        return [you_among_the_awaited(), *others]
    return others


def _plays_here(person: Person, lobby: LobbyView) -> bool:
    me = own_person(lobby)
    is_our_guest = me is not None and person.host == me.name
    return person.you or is_our_guest
