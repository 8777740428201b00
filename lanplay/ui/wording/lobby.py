"""Sentences about a lobby, its cards and the other tables, for every face."""

from collections.abc import Mapping

from lanplay.decks.builtin import borrows_a_name
from lanplay.decks.cards import TRAIT_COLOURS
from lanplay.games.base import Settings
from lanplay.i18n.colours import colour_name
from lanplay.i18n.sentences import listed, tr, tr_as, tr_plural
from lanplay.session.view import LobbyView, OtherTable, View
from lanplay.text import likeness
from lanplay.ui.wording.ending import best_so_far


def deck_summary(lobby: LobbyView) -> str:
    if lobby.deck is None and lobby.deck_owner is None:
        return tr_as("the deck", "on its way")
    if lobby.deck_owner is None:
        name = tr_as("the deck", "built-in")
    elif lobby.deck is None or poses_as_built_in(lobby):
        name = tr_as("the deck", "{owner}'s", owner=lobby.deck_owner)
    else:
        name = lobby.deck.name
    if not lobby.cards:
        return name
    if added := sum(lobby.added.values()):
        return f"{name} ({lobby.cards - added} + {added})"
    return f"{name} ({lobby.cards})"


def poses_as_built_in(lobby: LobbyView) -> bool:
    """Whether a player's own deck has a name that could pass for a built-in one's."""
    if lobby.deck is None or lobby.deck_owner is None:
        return False
    return borrows_a_name(lobby.deck) or "built" in likeness(lobby.deck.name)


def adding_a_list(count: int) -> str:
    return tr_plural("Press Enter to add {n} card.", "Press Enter to add {n} cards.", count)


def added_by(added: Mapping[str, int]) -> str:
    if not added:
        return ""
    # Translators: one of the list in "Added cards: 3 from Ada and 1 from Bo."
    shares = tuple(tr("{cards} from {name}", cards=n, name=name) for name, n in added.items())
    return tr("Added cards: {shares}.", shares=shares)


def about_the_cards(lobby: LobbyView) -> list[str]:
    settings = lobby.settings
    told = []
    if lobby.deck_owner is not None:
        told.append(tr("The deck is {owner}'s, not the built-in one.", owner=lobby.deck_owner))
    if lobby.added:
        told.append(added_by(lobby.added))
    if lobby.has_photos:
        told.append(tr("Every laptop will keep the photos that come up."))
    if settings.get("kinds") == "pictures":
        told.append(tr("Pictures only."))
    elif "kinds" in settings:
        told.append(tr("Texts only."))
    if "family" in settings:
        told.append(tr("The family setting is on."))
    banned = str(settings.get("ban", "")).splitlines()
    if banned:
        told.append(tr_plural("{n} trait banned.", "{n} traits banned.", len(banned)))
    if lobby.left_out:
        told.append(
            tr_plural(
                "Leaving out {n} card that this table has seen.",
                "Leaving out {n} cards that this table has seen.",
                lobby.left_out,
            )
        )
    if lobby.best is not None:
        told.append(best_so_far(lobby.best))
    return told


def sharing(lobby: LobbyView) -> list[str]:
    return [
        tr("On {host}'s laptop: {names}.", host=host, names=tuple(names))
        for host, names in lobby.shared_laptops.items()
    ]


def head_count(lobby: LobbyView) -> str:
    """Such as "5 players on 3 laptops", so that the room can see if a laptop poses as several."""
    players = tr_plural("{n} player", "{n} players", len(lobby.people))
    # Translators: {players} is such as "5 players".
    return tr_plural(
        "{players} on {n} laptop", "{players} on {n} laptops", lobby.laptops, players=players
    )


def trait_choice(settings: Settings) -> str:
    if only := str(settings["only"]).splitlines():
        return tr_plural("{n} single card", "{n} single cards", len(only))
    colours = str(settings["colours"]).split(",")
    missing = [colour_name(colour) for colour in TRAIT_COLOURS if colour not in colours]
    if not missing:
        return tr("all colours")
    if len(missing) == 1:
        return tr("all but {colour}", colour=missing[0])
    if len(colours) < 3:
        return ", ".join(map(colour_name, colours))
    return tr_plural("{n} colour", "{n} colours", len(colours))


def table_name_to_tell(view: View, lobby: LobbyView) -> str:
    """The table's name, or nothing if all share the network's only laptop.

    A rematch makes up a name for its table, which those people have no use for.
    """
    is_the_only_family = bool(view.seats) and view.is_by_itself and not lobby.tables
    if is_the_only_family:
        return ""
    return lobby.table


def misses_other_laptops(view: View, lobby: LobbyView) -> bool:
    """Whether to advise on the network. Not if last time's guests may be all who are coming."""
    has_guests_on_offer = view.last_time is not None and bool(view.last_time.guests)
    return lobby.lonely and not has_guests_on_offer


def has_other_tables_to_tell_of(lobby: LobbyView) -> bool:
    """Whether there is a table besides one that we have asked to join, or are being offered."""
    spoken_of = {table.id for table in (lobby.knocking, lobby.could_join) if table}
    return any(table.id not in spoken_of for table in lobby.tables)


def other_tables(lobby: LobbyView) -> str:
    tables = len(lobby.tables)
    return tr_plural(
        "{n} other table on this network.", "{n} other tables on this network.", tables
    )


def describe_table(table: OtherTable) -> str:
    name = table.name or tr("Unnamed table")
    players = listed(table.players) or tr("nobody yet")
    if table.stalled:
        return tr("{table}, waiting for its players: {players}", table=name, players=players)
    if table.playing:
        return tr("{table}, playing: {players}", table=name, players=players)
    return tr("{table}, gathering: {players}", table=name, players=players)
