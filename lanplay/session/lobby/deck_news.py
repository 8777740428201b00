"""Whose deck the lobby has, and telling the player when someone replaces it."""

from collections.abc import Mapping

from lanplay.i18n.sentences import tr
from lanplay.session.lobby.proposal import Proposal, edition_of
from lanplay.session.lobby.settings import SharedSettings
from lanplay.session.table_cards.library import Library
from lanplay_protocol.presence import Presence


def note_deck_owner(
    library: Library,
    proposal: Proposal,
    settings: SharedSettings,
    members: Mapping[bytes, Presence],
) -> None:
    """At first sight, since others repeat the choice when its author goes, or in a rematch."""
    digest = proposal.deck_hash
    if digest in library.builtin.values() or digest == library.brought[0]:
        return
    if settings.requested.get("deck") == digest.hex():
        keys = [settings.author("deck")]
    else:
        keys = [key for key, p in members.items() if edition_of(proposal.game.deck, p) == digest]
    names = (player.name for key, player in proposal.players.items() if key in keys)
    library.brought = digest, next(names, tr("Someone"))


def deck_owner(library: Library, proposal: Proposal) -> str | None:
    """None for a deck that this laptop ships, or hasn't got yet."""
    is_built_in = proposal.deck_hash in library.builtin.values()
    return None if is_built_in or proposal.deck is None else library.brought[1]


def about_the_new_deck(
    library: Library, settings: SharedSettings, names: Mapping[bytes, str]
) -> str:
    who = names.get(settings.author("deck") or b"", tr("Someone"))
    built_in = ("", *(digest.hex() for digest in library.builtin.values()))
    if settings.requested.get("deck", "") not in built_in:
        return tr("{who} replaced the deck with their own. Added cards stay in.", who=who)
    return tr("{who} went back to the built-in deck.", who=who)
