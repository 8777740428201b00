"""What a game leaves to the lobby that follows it."""

from dataclasses import replace

from lanplay.record.audit import dealer_at
from lanplay.record.pool import without_added
from lanplay.session.checks import non_defaults
from lanplay.session.lobby.proposal import SPARES
from lanplay.session.lobby.tables import made_up_name
from lanplay.session.play.match_journal import JournalHeader
from lanplay.session.table_cards.library import Library
from lanplay.session.view import LaunchConfig
from lanplay_protocol.genesis import Genesis, as_pool, cards_in
from lanplay_protocol.position import Position
from lanplay_protocol.presence import Presence


def prepare_rematch(
    header: JournalHeader,
    head: Position,
    config: LaunchConfig,
    library: Library,
    messenger: Presence | None,
) -> LaunchConfig:
    """Notes which cards were seen, and gives the next lobby's set-up.

    A finished game keeps its table together, with its settings and deck, and under a name if it
    had none. But if the `messenger` who brought us the ending has since moved on, we go there.
    """
    genesis, played = header.genesis, dealer_at(head).deck
    plain = without_added(played, genesis.mix.shares)
    deck = library.add_own(plain)
    library.forget_all_but(deck)
    # Put back at the end, where the decks that are remembered longest are.
    seen = _seen_after(genesis, head, library.seen.pop(deck, 0))
    library.seen[deck] = seen & as_pool(range(len(plain.cards)))
    # An added card is sure to come up, so one that has had its turn mustn't be added again.
    library.additions.take_back(played.cards[n] for n in cards_in(genesis.pool ^ head.play.pool))
    if not head.closed:
        return replace(config, players=None)
    table = header.table or made_up_name(genesis.id)
    if messenger and messenger.game != genesis.id and messenger.table != table:
        return replace(config, table=config.table or messenger.table or None)
    requested = dict(non_defaults(genesis.settings))
    if deck not in library.builtin.values():
        requested["deck"] = deck.hex()
    return replace(config, table=table, requested=requested, deck=None, players=None)


def _seen_after(genesis: Genesis, head: Position, seen: int) -> int:
    """Once too few of the pool were new to us, it has gone round, and counts as unseen again."""
    dealer, fresh = dealer_at(head), (genesis.pool & ~seen).bit_count()
    players = list(dealer.players.values())[: len(genesis.roster.seats)]
    advice = dealer.game.advise(dealer.settings, players, max(fresh - SPARES, 0))
    if advice and advice.blocks:
        seen &= ~genesis.pool
    return seen | (genesis.pool ^ head.play.pool)
