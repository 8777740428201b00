"""What a game leaves to the lobby that follows it."""

from dataclasses import replace

from lanplay.games.base import Settings
from lanplay.session.checks import non_defaults
from lanplay.session.config import Wishes
from lanplay.session.lobby.tables import made_up_name
from lanplay_protocol.genesis import Genesis
from lanplay_protocol.presence import Presence


def wishes_after(
    genesis: Genesis, table: str, launch: Wishes, messenger: Presence | None
) -> Wishes:
    """For the lobby after a finished game, which was played at `table`.

    The table stays together, with its settings and its deck, and under a name if it had none. But
    if the `messenger` who brought us the ending has moved on since, we go where they are.
    """
    table = table or made_up_name(genesis.id)
    if messenger is not None:
        has_moved_on = messenger.game != genesis.id and messenger.table != table
        if has_moved_on:
            return replace(launch, table=launch.table or messenger.table or None)
    return Wishes(table, requested=requested_in(genesis))


def requested_in(genesis: Genesis) -> Settings:
    """What a lobby asks for, to play the same again."""
    requested = dict(non_defaults(genesis.settings))
    owner = genesis.private.deck_owner
    if owner is not None:
        requested["deck"] = owner.hex()
    return requested
