"""A game that was shortened for want of cards gets its length back when there are more.

1. The game advises a shorter length, only because the cards are few. We note what was wished for.
2. The table shortens it. We note to what.
3. More cards come. If the table has kept that length, we ask for the wished one again.
"""

from dataclasses import dataclass, replace

from lanplay.decks.wire import MAX_CARDS
from lanplay.games.base import Settings
from lanplay.session.lobby.proposal import Proposal


@dataclass(frozen=True)
class _Shortage:
    """Too few cards for the game that the table wished for."""

    variant: int | str
    cards: int
    # The settings that had to give way. An empty one was at its default.
    wished: Settings
    # What the table changed them to, once it has.
    short: Settings | None = None

    def is_still_about(self, settings: Settings) -> bool:
        """False once the table has chosen another variant, or another length."""
        short = self.short or {}
        has_the_same_length = short.items() <= settings.items()
        return settings["variant"] == self.variant and has_the_same_length


class Shortening:
    """Watches the lobby's proposals. Every laptop does, and all ask for the same length back."""

    def __init__(self) -> None:
        self._shortage: _Shortage | None = None

    def review(self, requested: Settings, proposal: Proposal) -> Settings:
        """The settings to change now. Mostly there are none."""
        # Before a rematch, the deck's owner may come in a moment after us.
        awaits_an_own_deck = bool(requested.get("deck")) and proposal.own_deck_of is None
        if proposal.is_fetching_deck or awaits_an_own_deck:
            return {}
        settings = proposal.settings
        cards = proposal.cards + proposal.left_out
        shortage = self._shortage
        if shortage and not shortage.is_still_about(settings):
            shortage = None
        if shortage and cards > shortage.cards:
            self._shortage = None
            if shortage.short:
                return shortage.wished
            return {}
        if too_long := _too_long(proposal, cards):
            wished = {name: requested.get(name, "") for name in too_long}
            if shortage:
                wished |= shortage.wished
            shortage = _Shortage(settings["variant"], cards, wished)
        elif shortage and shortage.short is None:
            shortage = replace(shortage, short={name: settings[name] for name in shortage.wished})
        self._shortage = shortage
        return {}


def _too_long(proposal: Proposal, cards: int) -> set[str]:
    """The dials that the game asks to have turned down, only because the cards are few."""
    game = proposal.game
    settings = proposal.settings
    players = list(proposal.players.values())
    advice = game.advise(settings, players, cards)
    if advice is None or advice == game.advise(settings, players, MAX_CARDS):
        return set()
    return advice.fix.keys() & {dial.name for dial in game.dials(settings)}
