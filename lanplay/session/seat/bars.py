"""Those whom the table has turned away this evening, so that coming back gains them nothing.

A key is *barred* when the table declines it, removes it from a game, or votes it out of a lobby.
From then on this laptop votes against it without asking, in every lobby and game of the evening,
until the player takes that vote back.
"""

from collections.abc import Callable, Iterable, Set

from lanplay.i18n.sentences import tr
from lanplay.record.players import visible_name
from lanplay.session.lobby.lobby import Lobby
from lanplay.session.play.active_game import ActiveGame
from lanplay.text import unlike
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.presence import MAX_KEYS
from lanplay_protocol.stance import Vote


class Bars:
    """The laptop's owner has it follow each lobby and game. `keep` stores the keys."""

    def __init__(
        self,
        keys: Iterable[bytes],
        mesh: Mesh,
        keep: Callable[[Set[bytes]], None],
        notify: Callable[[str], None],
    ) -> None:
        self._keys = frozenset(keys)
        self._mesh = mesh
        self._keep = keep
        self._notify = notify
        # As of the last look: whom the table's votes kept out, and who was at its door.
        self._outvoted: Set[bytes] = frozenset()
        self._at_the_door: Set[bytes] = frozenset()
        self._told_of: set[bytes] = set()

    @property
    def in_reach(self) -> frozenset[bytes]:
        if not self._keys:
            return self._keys
        return frozenset(sorted(self._keys & self._mesh.everyone().keys())[:MAX_KEYS])

    def names(self, lobby: Lobby, playing: ActiveGame | None) -> dict[str, bytes]:
        """Those whose laptops are in reach, each under a name that nobody else at the table has.

        A guest or a bot gets up as soon as it is turned away, so it needn't be in reach itself.
        """
        everyone = self._mesh.everyone()
        presences = filter(None, map(self._mesh.presence, sorted(self._keys)))
        seats = [p.seat for p in presences if p.seat.key in everyone or p.seat.laptop in everyone]
        if not seats:
            return {}
        if playing:
            at_the_table = playing.names_at_the_table()
        else:
            at_the_table = lobby.names()
        names: dict[str, bytes] = {}
        for seat in seats:
            taken = (*at_the_table.values(), *names)
            name = at_the_table.get(seat.key) or unlike(visible_name(seat), taken)
            names[name] = seat.key
        return names

    def follow_lobby(self, lobby: Lobby) -> None:
        gathering = lobby.gathering
        # Someone may see the last vote against them, and go, before we do.
        outvoted = lobby.voted_out_for_good - lobby.members.keys()
        self._follow(outvoted, gathering.removed | gathering.parted)

    def follow_game(self, active: ActiveGame) -> None:
        match = active.match
        # With laptops missing, as at every game's end, a single no is enough to decline someone.
        declined = match.declined - match.audience
        if match.is_over or not match.is_in_touch:
            declined &= self._outvoted
        outvoted = declined | match.voted_out
        if not (outvoted or self._keys):
            self._outvoted = outvoted
            return
        everyone = self._mesh.everyone()
        knocking = {key for key, presence in everyone.items() if presence.knocks == match.game}
        self._follow(outvoted - match.housemates_of(match.key) - {match.key}, knocking)
        self._change(self._keys - (match.audience - outvoted))
        for key in sorted((knocking & self._keys) - match.seated):
            if active.ballots.on(key) is None:
                active.vote(key, Vote.DECLINE)

    def lift(self, key: bytes) -> None:
        self._change(self._keys - {key})
        self._told_of.discard(key)

    def _follow(self, outvoted: Set[bytes], at_the_door: Set[bytes]) -> None:
        """Only a vote that has just been carried counts, or nobody could be the first to relent."""
        arrivals = at_the_door - self._at_the_door
        for key in sorted(arrivals & (self._keys - self._told_of)):
            self._tell_of(key)
        self._change(self._keys | (outvoted - self._outvoted))
        self._outvoted = outvoted
        self._at_the_door = at_the_door

    def _change(self, keys: frozenset[bytes]) -> None:
        if keys != self._keys:
            self._keys = keys
            self._keep(keys)

    def _tell_of(self, key: bytes) -> None:
        if presence := self._mesh.presence(key):
            self._told_of.add(key)
            self._notify(
                tr(
                    "{name} was turned away this evening, and stays out unless most of you take "
                    "back your votes.",
                    name=visible_name(presence.seat),
                )
            )
