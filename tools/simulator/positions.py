"""Small questions about a position in a game, which several parts of the simulator ask."""

from lanplay_protocol.messages import Kind, Rank
from lanplay_protocol.position import Position


def kind_of(position: Position) -> Kind:
    """The kind of the wave that led to it."""
    return position.wave[0].kind


def epoch_of(rank: Rank) -> bytes:
    epoch, _ = rank
    return epoch


def opens_an_epoch(position: Position) -> bool:
    _, index = position.rank
    return index == 0


def openings_in(position: Position) -> dict[bytes, bytes]:
    """Those that the wave which led to it holds, by author."""
    return {m.author: m.opening for m in position.wave if m.opening is not None}
