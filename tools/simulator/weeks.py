"""A week of evenings: different groups, relaunches, rematches, and people who miss an ending.

The laptops keep their transcripts in real data folders. What must hold between games is checked
after every evening, and who gets drawn into which game after every step.
"""

import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from lanplay.record.audit import Report, audit
from lanplay.session.config import LaunchConfig
from lanplay.session.view import LobbyView, PlayView
from lanplay.storage.archive import Archive
from tools.simulator.machine import Node
from tools.simulator.people import Players
from tools.simulator.promises import require
from tools.simulator.world import Weather, World

EVENINGS = 7
_NAMES = ("Ada", "Bo", "Cy", "Di", "Ed")
_GROUP_SIZES = (3, 3, 3, 4, 4, 5)
_SHORT_GAME = {"cards": 2, "target": 1}
_MISHAPS = ("nothing", "one is killed", "one is killed", "all are killed", "one leaves", "a storm")
_STORM = Weather(delay_s=0.02, drop=0.05, duplicate=0.05, crash=0.02, reorders=True)
_GLANCE_S = 0.5
# How long someone looks at a game that is stuck, or at the wrong lobby, before they press a key.
_PATIENCE_S = 4.0
_GIVING_UP_S = 12.0
_AT_MOST_S = 120.0
_MOST_TRIES = 20
# For a finished game to reach a neighbour who still plays it.
_ENDING_S = 3.0


class Regular(Players):
    """Someone who comes back on other evenings, and doesn't wait long for yesterday's game."""

    def _cope(self, play: PlayView) -> None:
        now_s = self._world.now_s
        trouble = play.trouble
        if trouble is None:
            self._trouble_since_s = None
        elif self._trouble_since_s is None:
            self._trouble_since_s = now_s
        elif trouble.tables and now_s - self._trouble_since_s >= _PATIENCE_S:
            self._world.counts["left a stuck game with one key"] += 1
            self._do("join", trouble.tables[0].id)
        elif now_s - self._trouble_since_s >= _GIVING_UP_S:
            self._world.counts["ended a stuck game, with no table to go to"] += 1
            self._do("end")


class Week:
    """Raises BrokenPromise. Its world counts what happened."""

    def __init__(self, seed: int, folder: Path) -> None:
        self.world = World(seed, tick_s=0.5)
        self._archives: dict[Node, Archive] = {}
        self._kept: dict[Node, list[Report]] = {}
        self._sitting: dict[Node, object] = {}
        self._reports: dict[bytes, Report] = {}
        self._owed_since_s: dict[Node, float] = {}
        for name in _NAMES:
            node = self.world.add(LaunchConfig(name, requested=_SHORT_GAME))
            self._archives[node] = Archive(folder / name)
            node.folder.transcripts = self._archives[node]
            self._kept[node] = []
            node.folder.before_a_new_key = partial(self._check_new_key, node)
            Regular(node)
            node.after_step.append(partial(self._check_step, node))

    def play(self) -> None:
        for _ in range(EVENINGS):
            self._evening()
            for node in self.world.nodes:
                self._check_archive(node)

    def _evening(self) -> None:
        world = self.world
        chance = world.chance
        group = chance.sample(world.nodes, chance.choice(_GROUP_SIZES))
        for node in group:
            node.restarts = True
            node.start()
            self._pass_time(chance.choice((0.0, 0.3, 2.0, 6.0)))
        for _ in range(chance.choice((1, 1, 2))):
            self._gather(group)
            mishap = chance.choice(_MISHAPS)
            world.counts[f"game in which: {mishap}"] += 1
            group = self._play_game(group, mishap)
            if len(group) < 3:
                break
        for node in world.nodes:
            if node.owner and chance.random() < 0.5:
                node.owner.suspend()
            self._switch_off(node)
        world.run(60.0)

    def _gather(self, group: Sequence[Node]) -> None:
        """Lets time pass until all are in one lobby."""
        world = self.world
        waited_s = 0.0
        while True:
            lobbies = {node: lobby for node in group if (lobby := node.view.lobby)}
            all_in_lobbies = len(lobbies) == len(group)
            each_is_full = all(len(lobby.people) == len(group) for lobby in lobbies.values())
            if all_in_lobbies and each_is_full:
                world.counts["tables that everyone reached"] += 1
                return
            require(waited_s < _AT_MOST_S, "someone who launched never reached the table")
            self._take_back_removals(lobbies)
            if all_in_lobbies and waited_s >= _PATIENCE_S:
                self._move_to_the_first_table(lobbies)
            self._pass_time(_GLANCE_S)
            waited_s += _GLANCE_S

    def _take_back_removals(self, lobbies: Mapping[Node, LobbyView]) -> None:
        for node, lobby in lobbies.items():
            for name in lobby.turned_away:
                self.world.counts["took back a vote to remove a friend"] += 1
                node.do("unskip", name)

    def _move_to_the_first_table(self, lobbies: Mapping[Node, LobbyView]) -> None:
        first = min(lobby.table for lobby in lobbies.values())
        for node, lobby in lobbies.items():
            if lobby.table == first:
                continue
            self.world.counts["changed lobby with one key"] += 1
            if any(table.id == first for table in lobby.tables):
                node.do("join", first)

    def _start_game(self, group: Sequence[Node]) -> None:
        for _ in range(_MOST_TRIES):
            for node in group:
                if _may_get_ready(node):
                    node.do("ready")
            if self.world.run(_GLANCE_S, lambda: all(map(_is_playing, group))):
                break
        require(all(map(_is_playing, group)), "a table that was ready didn't start")

    def _play_game(self, group: list[Node], mishap: str) -> list[Node]:
        """Returns those who are there for another game."""
        world = self.world
        self._start_game(group)
        world.run(world.chance.uniform(0.0, 0.5))
        victim = world.chance.choice(group)
        if mishap == "all are killed":
            return []
        rest = list(group)
        if mishap == "one is killed":
            self._switch_off(victim)
            rest.remove(victim)
        elif mishap == "one leaves":
            victim.do("leave")
            rest.remove(victim)
        elif mishap == "a storm":
            calm = world.weather
            world.weather = _STORM
            world.run(3.0)
            world.weather = calm
        has_ended = world.run(_GIVING_UP_S - 1, lambda: all(map(_is_idle, rest)))
        if not has_ended:
            return []
        return rest

    def _switch_off(self, node: Node) -> None:
        node.restarts = False
        node.stop()

    def _pass_time(self, seconds: float) -> None:
        """Meanwhile, nobody may stay in a game whose ending a neighbour holds for them."""
        world = self.world
        world.run(seconds)
        for node in world.nodes:
            if self._is_owed_an_ending(node):
                since_s = self._owed_since_s.setdefault(node, world.now_s)
                require(world.now_s - since_s < _ENDING_S + seconds, "an ending was never given")
            elif self._owed_since_s.pop(node, None) is not None:
                world.counts["missed endings that were given"] += 1

    def _is_owed_an_ending(self, node: Node) -> bool:
        """Whether it still plays a game of its own that a running laptop has stored as closed."""
        active = node.active
        if active is None or active.match.head.closed:
            return False
        game = active.header.genesis.id
        endings = (self._ending(other, game) for other in self.world.nodes if other.owner)
        return any(ending and node.key in ending.line[-1].roster.keys for ending in endings)

    def _check_new_key(self, node: Node) -> None:
        """A key is replaced for one cause here: a game goes on whose journal has been pruned."""
        game = None
        if node.owner:
            game = node.owner.lobby.gathering.knocks
        require(game and game not in node.disk.games, "a key was replaced with no cause")
        require(not self._ending(node, game), "a key was replaced over a game that has ended")
        self.world.counts["new keys, for a game whose journal was gone"] += 1

    def _check_step(self, node: Node) -> None:
        active = node.active
        if active is None or active is self._sitting.get(node):
            return
        self._sitting[node] = active
        # A crash between saving the transcript and shelving the journal shows it once more.
        if not active.match.head.closed:
            game = active.header.genesis.id
            require(not self._ending(node, game), "someone was drawn into a finished game")

    def _ending(self, node: Node, game: bytes | None) -> Report | None:
        """The audit of a transcript of that game on this laptop, if it has one that is closed."""
        if game is None:
            return None
        reports = map(self._audit, self._archives[node].copies(game))
        return next((report for report in reports if report.line[-1].closed), None)

    def _audit(self, transcript: bytes) -> Report:
        if transcript not in self._reports:
            self._reports[transcript] = audit(transcript)
        return self._reports[transcript]

    def _check_archive(self, node: Node) -> None:
        now = [self._audit(path.read_bytes()) for path in self._archives[node].games()]
        for report in now:
            require(report.verdict in ("fair", "unfinished"), f"a game is {report.verdict}")
        for old in self._kept[node]:
            heirs = [new for new in now if _extends(new, old)]
            require(heirs, "a stored game got shorter")
            verdicts = {heir.verdict for heir in heirs}
            require(old.verdict != "fair" or "fair" in verdicts, "a stored game lost its verdict")
        self.world.counts["stored games that were checked again"] += len(self._kept[node])
        self._kept[node] = now


def _extends(new: Report, old: Report) -> bool:
    return any(position.hash == old.line[-1].hash for position in new.line)


def _may_get_ready(node: Node) -> bool:
    lobby = node.view.lobby
    if lobby is None:
        return False
    return lobby.advice is None or not lobby.advice.blocks


def _is_playing(node: Node) -> bool:
    return node.active is not None and node.active.match.head.height > 0


def _is_idle(node: Node) -> bool:
    return node.owner is not None and node.owner.active is None


def play_week(seed: int) -> World:
    with tempfile.TemporaryDirectory(prefix="lanplay-week-") as folder:
        week = Week(seed, Path(folder))
        week.play()
    return week.world
