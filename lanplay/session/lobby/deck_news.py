"""Whose deck the lobby has, and telling the player when that changes."""

from collections.abc import Callable, Mapping

from lanplay.i18n.sentences import tr
from lanplay.session.lobby.proposal import Proposal, edition_of, requested_owner
from lanplay.session.lobby.settings import SharedSettings
from lanplay.session.table_cards.cards import TableCards
from lanplay_protocol.presence import Presence


def deck_owner(
    cards: TableCards, proposal: Proposal, members: Mapping[bytes, Presence]
) -> str | None:
    """Whose deck the table plays with. None for one that this laptop ships, or hasn't got yet."""
    if proposal.own_deck_of is not None:
        return proposal.players[proposal.own_deck_of].name
    if proposal.deck is None or cards.is_built_in(proposal.deck_hash):
        return None
    for key, player in proposal.players.items():
        if edition_of(proposal.game.deck, members[key]) == proposal.deck_hash:
            return player.name
    return tr("Someone")


class DeckNews:
    """Follows the deck from one review of the lobby to the next."""

    def __init__(self, wished: int | str) -> None:
        self._requested = wished
        self._owner: str | None = None

    def review(
        self,
        settings: SharedSettings,
        proposal: Proposal,
        everyones_names: Callable[[], Mapping[bytes, str]],
        had_company: bool,
    ) -> str | None:
        """What to tell the player, if anything.

        The deck that a table already has when we arrive is no news, unless it replaces ours.
        """
        earlier = self._requested
        earlier_owner = self._owner
        owner = requested_owner(settings.requested)
        self._requested = settings.requested.get("deck", "")
        self._owner = None
        if proposal.own_deck_of:
            self._owner = proposal.players[owner].name
        if self._requested == earlier:
            if earlier_owner and owner not in proposal.players:
                return tr("{who} has gone, and their deck with them.", who=earlier_owner)
            return None
        names = everyones_names()
        is_alone = len(names) == 1
        came_without_a_deck = not earlier and not had_company
        if is_alone or came_without_a_deck:
            return None
        chooser = owner or settings.author("deck")
        who = names.get(chooser or b"", tr("Someone"))
        if not owner:
            return tr("{who} went back to the built-in deck.", who=who)
        return tr("{who} replaced the deck with their own. Added cards stay in.", who=who)
