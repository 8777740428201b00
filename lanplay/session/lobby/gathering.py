"""Before a game: which table we sit at, and who else does.

A lobby is everyone in reach who gives the same table name, less those whom it has voted off. Most
people never choose one. So a newcomer looks around, and if there is just one other table, goes
there: it takes a lobby's name, or *knocks* at a game and waits to be let in. Where that isn't the
only choice, the player is asked. A spectator who is left alone follows its players. A guest or a
bot decides nothing, and follows its laptop's owner.
"""

from collections.abc import Callable, Mapping, Set
from math import inf

from lanplay.i18n.sentences import tr
from lanplay.session.lobby.following import table_to_watch
from lanplay.session.lobby.tables import (
    NAME_BYTES,
    Sighting,
    is_in_lobby,
    made_up_name,
    players_among,
    sightings,
)
from lanplay.session.lobby.votes import LobbyVotes, believed
from lanplay.text import likeness
from lanplay_protocol.crypto import Entropy
from lanplay_protocol.mesh import Mesh
from lanplay_protocol.presence import Presence

# A newcomer looks around before deciding that a table is the only one.
LOOK_AROUND_S = 0.5
# For this long after the first sight of anyone, we count as the one who joined.
NEWCOMER_S = 3.0
LONELY_S = 10.0
_FOLLOW_S = 2.0
# This many can play by themselves, so they don't knock at a game unasked.
_TABLE_OF_THEIR_OWN = 3


class Gathering:
    """Works out our table and its members from everyone's presence. It knows nothing of games.

    The `Lobby` that holds it is called back at each move, since all that was agreed stays behind.
    """

    def __init__(
        self,
        table: str | None,
        mesh: Mesh,
        entropy: Entropy,
        notify: Callable[[str], None],
        has_finished: Callable[[bytes], bool],
        on_move: Callable[[], None],
        now_s: float,
    ) -> None:
        self.table = table or ""
        self.members: dict[bytes, Presence] = {}
        self.others: list[Sighting] = []
        # The game that we ask to join.
        self.knocks: bytes | None = None
        self.shunned: set[bytes] = set()
        # Those whom this laptop votes against, and those whom the table has voted off.
        self.removes: set[bytes] = set()
        self.removed: set[bytes] = set()
        # Those who give our table's name, but who have barred us or whom we have.
        self.parted: set[bytes] = set()
        # For a guest or a bot: the table wants its laptop's owner, but not it.
        self.is_unwanted = False
        # Someone from another laptop had sat at this table before the latest review.
        self.had_company = False
        # The latest review found more of the table, so soon that we are the one who is arriving.
        self.is_arriving = False
        self._mesh = mesh
        self._key = mesh.key
        self._entropy = entropy
        self._notify = notify
        self._has_finished = has_finished
        self._on_move = on_move
        # Those who voted us off. We don't count them as here, wherever they go.
        self._ignored: set[bytes] = set()
        # The name of the table that started without us.
        self._left_behind_by: str | None = None
        self._now_s = now_s
        # When we came to this table, when we first had company there, and when we last did.
        self._opened_s = now_s
        self._joined_s: float | None = None
        self._company_s = now_s
        # For a spectator: when a player of this lobby was last seen to have started.
        self._started_s = -inf
        self._has_chosen_a_table = table is not None
        self.knocked_by_choice = False
        # The name of the table where this laptop sat before it was restarted.
        self._preferred: str | None = None
        # The game that we would knock at, if the player had no other choice.
        self._open_choice: bytes | None = None
        # For a spectator: the players whom it has watched.
        self.followed: set[bytes] = set()

    def review(self, own: Presence, is_ready: bool, now_s: float) -> None:
        self._now_s = now_s
        everyone = believed(self._mesh.everyone())
        if own.watching and self._has_a_member_started(everyone):
            self._started_s = now_s
        known = set(self.members)
        self._gather(everyone)
        if self._key in self.removed and own.seat.owner is None:
            self._make_way(everyone, is_ready)
        has_moved = self._look_around(everyone, own)
        if has_moved or self._key not in self.members:
            self._gather(everyone)
        self._note_the_company(known)

    def _has_a_member_started(self, everyone: Mapping[bytes, Presence]) -> bool:
        return any(everyone[key].started for key in self.members if key in everyone)

    def _note_the_company(self, known: Set[bytes]) -> None:
        """`known` were here at the last review."""
        if len(self.members) > 1:
            self._company_s = self._now_s
        self.had_company = self._joined_s is not None
        others = {key for key, member in self.members.items() if member.seat.laptop != self._key}
        if others and self._joined_s is None:
            self._joined_s = self._now_s
        if self._joined_s is None:
            self.is_arriving = False
            return
        # The members of a table come into view one by one.
        is_first_look = self._now_s - self._joined_s < LOOK_AROUND_S
        is_newcomer = self._joined_s - self._opened_s < NEWCOMER_S
        has_found_more = not others <= known
        self.is_arriving = is_first_look and is_newcomer and has_found_more

    @property
    def is_emptying(self) -> bool:
        """The players have just started, and a spectator is about to follow them."""
        return self._now_s - self._started_s < _FOLLOW_S

    @property
    def is_lonely(self) -> bool:
        return not self.others and self._now_s - self._company_s >= LONELY_S

    @property
    def knocking_at(self) -> Sighting | None:
        return self._table_playing(self.knocks)

    @property
    def left_behind_by(self) -> Sighting | None:
        for other in self.others:
            if likeness(other.name) == self._left_behind_by:
                return other
        return None

    @property
    def could_join(self) -> Sighting | None:
        """A game under way, while the player has yet to choose between it and this lobby."""
        if self.knocks or self._open_choice in self.shunned:
            return None
        table = self._table_playing(self._open_choice)
        if table is None or table.is_stalled:
            return None
        return table

    def stay(self) -> None:
        """The player has chosen this lobby, even if it should become too small."""
        table = self.could_join
        if table and table.game:
            self.shun(table.game)

    def prefer(self, name: str) -> None:
        """Among several tables, a newcomer goes to this one."""
        self._preferred = likeness(name)

    def move(self, table: str | None) -> None:
        """To the lobby of that name, or with None to a new one."""
        if table is None:
            table = made_up_name(self._entropy(NAME_BYTES))
        self.table = table
        self._has_chosen_a_table = True
        self._opened_s = self._now_s
        self._joined_s = None
        self._left_behind_by = None
        self._open_choice = None
        self.followed = set()
        self._stop_knocking()
        self.removes = set()
        self.removed = set()
        self.members = {key: member for key, member in self.members.items() if key == self._key}
        self._on_move()

    def join(self, table: Sighting) -> None:
        """Goes there at the player's wish, even if we were keeping away from that table."""
        self._ignored.clear()
        if table.game is None:
            self.move(table.name)
        else:
            self.knocks = table.game
            self.knocked_by_choice = True
        self.followed = set(table.players)

    def shun(self, game: bytes) -> None:
        """We don't ask to join it again, unless the player says so."""
        self.shunned.add(game)
        self._stop_knocking()

    def _table_playing(self, game: bytes | None) -> Sighting | None:
        if not game:
            return None
        for other in self.others:
            if other.game == game:
                return other
        return None

    def _make_way(self, everyone: Mapping[bytes, Presence], is_ready: bool) -> None:
        """Moves to a new table, since this one has voted us off."""
        voters = sorted(key for key, presence in everyone.items() if self._key in presence.removes)
        is_starting = any(everyone[key].consents for key in voters) and not is_ready
        table = likeness(self.table)
        # Many keys can outvote a table, so those who were voted out together stay together.
        self._ignored = set(voters) | (self._ignored & everyone.keys())
        self.move(made_up_name(voters[0]))
        if is_starting:
            self._notify(
                tr("The others were ready, and voted to start without you. You can ask to join.")
            )
            self._left_behind_by = table
        else:
            self._notify(tr("That table voted to play without you, so you have one of your own."))

    def _gather(self, everyone: dict[bytes, Presence]) -> None:
        here = _in_the_lobby_called(self.table, everyone) - self._ignored
        gathered = {key: everyone[key] for key in self._mesh.everyone(here)}
        votes = LobbyVotes(gathered)
        self._part_from(votes, gathered)
        if self.parted:
            votes = LobbyVotes(_without(gathered, self.parted))
        self.removed = votes.voted_off()
        staying = here - self.removed - self.parted
        self.members = {key: everyone[key] for key in self._mesh.everyone(staying)}
        seen = sightings(_without(everyone, {self._key}))
        self.others = list(filter(self._is_somewhere_to_go, seen))

    def _part_from(self, votes: LobbyVotes, gathered: Mapping[bytes, Presence]) -> None:
        laptop = gathered[self._key].seat.laptop
        parted = votes.parted_from(laptop)
        is_barred = any(self._key in gathered[key].bars for key in parted - self.parted)
        if is_barred and _is_alone(laptop, _without(gathered, parted)):
            self._notify(tr("That table voted to play without you, so you have one of your own."))
        self.parted = parted

    def _is_somewhere_to_go(self, other: Sighting) -> bool:
        if other.game is None:
            return likeness(other.name) != likeness(self.table)
        return not self._has_finished(other.game)

    def _look_around(self, everyone: dict[bytes, Presence], own: Presence) -> bool:
        """Joins the only table, or knocks at it. True if we moved."""
        asked = self.knocking_at
        is_declined = asked is not None and asked.has_declined(self._key)
        if own.seat.owner is not None:
            return self._follow(everyone, own.seat.owner, is_declined)
        if is_declined and self.knocks is not None:
            self._notify(tr("That table would rather play on without you."))
            self.shun(self.knocks)
        elif asked and self.knocked_by_choice:
            return False
        self._stop_knocking()

        players = set(players_among(self.members))
        if own.watching:
            self.followed |= players
        waited_s = self._now_s - self._opened_s
        if waited_s < LOOK_AROUND_S:
            return False
        if own.watching and not players:
            return self._find_players_to_watch()
        only = self._only_other_table()
        is_new_and_alone = self._joined_s is None and waited_s < NEWCOMER_S
        if only and only.game is None and is_new_and_alone:
            self.move(only.name)
            return True
        if only and only.game and only.game not in self.shunned:
            self._open_choice = only.game
            if self._are_too_few_to_play():
                self.knocks = only.game
        if asked and self.could_join:
            self._notify(_about_the_withdrawal(has_enough=only is not None))
        return False

    def _find_players_to_watch(self) -> bool:
        """True if we moved."""
        followed = self.followed
        tables = [other for other in self.others if other.game not in self.shunned]
        tables = [other for other in tables if not other.players & self._ignored]
        name = self.table or self._preferred or ""
        table = table_to_watch(tables, name, followed, takes_any=not self._has_chosen_a_table)
        if table is None:
            return False
        if table.game is not None:
            self.knocks = table.game
            return False
        self.move(table.name)
        # They may have been on their way to us.
        self.followed = followed | table.players
        return True

    def _only_other_table(self) -> Sighting | None:
        """None if there are several. Once we have chosen a name, only tables of that name count."""
        going = [other for other in self.others if not other.is_stalled]
        if self._has_chosen_a_table:
            candidates = [other for other in going if likeness(other.name) == likeness(self.table)]
        else:
            preferred = [other for other in going if likeness(other.name) == self._preferred]
            candidates = preferred or going
        if len(candidates) != 1:
            return None
        return candidates[0]

    def _are_too_few_to_play(self) -> bool:
        seats = [player.seat for player in players_among(self.members).values()]
        # Guests arrive with their laptop, so they don't make it a table of its own.
        without_guests = [seat for seat in seats if seat.bot or seat.owner is None]
        return len(without_guests) < _TABLE_OF_THEIR_OWN

    def _stop_knocking(self) -> None:
        self.knocks = None
        self.knocked_by_choice = False

    def _follow(self, everyone: Mapping[bytes, Presence], owner: bytes, is_declined: bool) -> bool:
        """Goes where the laptop's owner goes, and knocks where they knock. True if we moved."""
        leader = everyone.get(owner)
        if leader is None:
            return False
        if leader.table != self.table:
            self.move(leader.table)
            return True
        is_singled_out = self._key in self.removed and owner not in self.removed
        is_left_outside = is_declined and leader.started
        self.is_unwanted = is_singled_out or is_left_outside
        is_in_a_game = leader.started and owner in leader.audience
        self.knocks = leader.game if is_in_a_game else leader.knocks
        return False


def _in_the_lobby_called(name: str, everyone: Mapping[bytes, Presence]) -> set[bytes]:
    wanted = likeness(name)
    return {
        key
        for key, presence in everyone.items()
        if is_in_lobby(presence) and likeness(presence.table) == wanted
    }


def _without(presences: Mapping[bytes, Presence], keys: Set[bytes]) -> dict[bytes, Presence]:
    return {key: presence for key, presence in presences.items() if key not in keys}


def _is_alone(laptop: bytes, members: Mapping[bytes, Presence]) -> bool:
    """Whether all the players are on that laptop."""
    return all(player.seat.laptop == laptop for player in players_among(members).values())


def _about_the_withdrawal(has_enough: bool) -> str:
    if has_enough:
        return tr("There are enough of you for a game now, so your request to join is on hold.")
    return tr("There is another table now, so your request to join is on hold.")
