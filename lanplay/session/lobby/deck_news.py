"""Whose deck the lobby has, and telling the player when someone replaces it."""

from collections.abc import Mapping

from lanplay.i18n.sentences import tr
from lanplay.session.lobby.proposal import Proposal, edition_of, requested_deck
from lanplay.session.lobby.settings import SharedSettings
from lanplay.session.table_cards.cards import TableCards
from lanplay_protocol.presence import Presence


def note_who_brought_the_deck(
    cards: TableCards,
    proposal: Proposal,
    settings: SharedSettings,
    members: Mapping[bytes, Presence],
) -> None:
    """At first sight, since others repeat the choice when its author goes, or in a rematch."""
    digest = proposal.deck_hash
    if cards.is_built_in(digest) or cards.bringer_of(digest) is not None:
        return
    if requested_deck(settings.requested) == digest:
        keys = [settings.author("deck")]
    else:
        keys = [key for key, p in members.items() if edition_of(proposal.game.deck, p) == digest]
    names = (player.name for key, player in proposal.players.items() if key in keys)
    cards.note_bringer(digest, next(names, tr("Someone")))


def deck_owner(cards: TableCards, proposal: Proposal) -> str | None:
    """None for a deck that this laptop ships, or hasn't got yet."""
    if proposal.deck is None or cards.is_built_in(proposal.deck_hash):
        return None
    return cards.bringer_of(proposal.deck_hash) or tr("Someone")


def about_the_new_deck(
    cards: TableCards, settings: SharedSettings, names: Mapping[bytes, str]
) -> str:
    who = names.get(settings.author("deck") or b"", tr("Someone"))
    digest = requested_deck(settings.requested)
    if digest is None or cards.is_built_in(digest):
        return tr("{who} went back to the built-in deck.", who=who)
    return tr("{who} replaced the deck with their own. Added cards stay in.", who=who)
