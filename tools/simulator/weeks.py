"""A week of evenings: different groups, relaunches, rematches, and people who miss an ending.

The laptops keep their transcripts in real data folders. What must hold between games is checked
after every evening, and who gets drawn into which game after every step.
"""

import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lanplay.record.audit import Report, audit
from lanplay.session.config import LaunchConfig
from lanplay.session.view import PlayView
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
# For a finished game to reach a neighbour who still plays it.
_ENDING_S = 3.0


class Regular(Players):
    """Someone who comes back on other evenings, and doesn't wait long for yesterday's game."""

    def _cope(self, play: PlayView) -> None:
        now_s, trouble = self._world.now_s, play.trouble
        if trouble is None or self._trouble_since_s is None:
            self._trouble_since_s = now_s if trouble else None
        elif trouble.tables and now_s - self._trouble_since_s >= _PATIENCE_S:
            self._world.counts["left a stuck game with one key"] += 1
            self._do("join", trouble.tables[0].id)
        elif now_s - self._trouble_since_s >= _GIVING_UP_S:
            self._world.counts["ended a stuck game, with no table to go to"] += 1
            self._do("end")


class Week:
    """Raises BrokenPromise. Its world counts what happened."""

    def __init__(self, seed: int, folder: Path) -> None:
        self.world = world = World(seed, tick_s=0.5)
        self._archives: dict[Node, Archive] = {}
        self._kept: dict[Node, list[Report]] = {}
        self._sitting: dict[Node, object] = {}
        self._reports: dict[bytes, Report] = {}
        self._owed_since_s: dict[Node, float] = {}
        for name in _NAMES:
            node = world.add(LaunchConfig(name, requested=_SHORT_GAME))
            node.folder.transcripts = self._archives[node] = Archive(folder / name)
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
        world, chance = self.world, self.world.chance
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
        """Until all are in one lobby. Whoever is left in another goes to the first by name."""
        world, waited_s = self.world, 0.0
        while True:
            lobbies = {node: lobby for node in group if (lobby := node.view.lobby)}
            if len(lobbies) == len(group) and all(
                len(lobby.people) == len(group) for lobby in lobbies.values()
            ):
                world.counts["tables that everyone reached"] += 1
                return
            require(waited_s < _AT_MOST_S, "someone who launched never reached the table")
            for node, lobby in lobbies.items():
                for name in lobby.turned_away:
                    world.counts["took back a vote to remove a friend"] += 1
                    node.do("unskip", name)
            if len(lobbies) == len(group) and waited_s >= _PATIENCE_S:
                first = min(lobby.table for lobby in lobbies.values())
                for node in (node for node in group if lobbies[node].table != first):
                    world.counts["changed lobby with one key"] += 1
                    if first in (table.id for table in lobbies[node].tables):
                        node.do("join", first)
            self._pass_time(_GLANCE_S)
            waited_s += _GLANCE_S

    def _play_game(self, group: list[Node], mishap: str) -> list[Node]:
        """Gives those who are still there afterwards."""
        world, chance = self.world, self.world.chance
        for _ in range(20):
            for node in group:
                if (lobby := node.view.lobby) and not (lobby.advice and lobby.advice.blocks):
                    node.do("ready")
            if world.run(_GLANCE_S, lambda: all(map(_is_playing, group))):
                break
        require(all(map(_is_playing, group)), "a table that was ready didn't start")
        world.run(chance.uniform(0.0, 0.5))
        victim = chance.choice(group)
        if mishap == "all are killed":
            return []
        if mishap == "one is killed":
            self._switch_off(victim)
        elif mishap == "one leaves":
            victim.do("leave")
        elif mishap == "a storm":
            calm, world.weather = world.weather, _STORM
            world.run(3.0)
            world.weather = calm
        rest = [n for n in group if n is not victim or mishap in ("nothing", "a storm")]
        return rest if world.run(_GIVING_UP_S - 1, lambda: all(map(_is_idle, rest))) else []

    def _switch_off(self, node: Node) -> None:
        node.restarts = False
        node.stop()

    def _pass_time(self, seconds: float) -> None:
        """Meanwhile, nobody may stay in a game whose ending a neighbour holds for them."""
        world = self.world
        world.run(seconds)
        for node in world.nodes:
            active = node.owner and node.owner.active
            game = active.header.genesis.id if active and not active.match.head.closed else None
            endings = (self._ending(other, game) for other in world.nodes if game and other.owner)
            if any(end and node.key in end.line[-1].roster.keys for end in endings):
                since_s = self._owed_since_s.setdefault(node, world.now_s)
                require(world.now_s - since_s < _ENDING_S + seconds, "an ending was never given")
            elif self._owed_since_s.pop(node, None) is not None:
                world.counts["missed endings that were given"] += 1

    def _check_new_key(self, node: Node) -> None:
        """The one cause in this world: a game that goes on, whose journal has been pruned."""
        game = node.owner.lobby.gathering.knocks if node.owner else None
        require(game and game not in node.disk.games, "a key was replaced with no cause")
        require(not self._ending(node, game), "a key was replaced over a game that has ended")
        self.world.counts["new keys, for a game whose journal was gone"] += 1

    def _check_step(self, node: Node) -> None:
        owner = node.owner
        if owner is None:
            return
        if owner.active and owner.active is not self._sitting.get(node):
            self._sitting[node] = owner.active
            # A crash between saving the transcript and shelving the journal shows it once more.
            if not owner.active.match.head.closed:
                game = owner.active.header.genesis.id
                require(not self._ending(node, game), "someone was drawn into a finished game")

    def _ending(self, node: Node, game: bytes | None) -> Report | None:
        reports = map(self._audit, self._archives[node].copies(game or b"none"))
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
            heirs = [new for new in now if old.line[-1].hash in {at.hash for at in new.line}]
            require(heirs, "a stored game got shorter")
            verdicts = {heir.verdict for heir in heirs}
            require(old.verdict != "fair" or "fair" in verdicts, "a stored game lost its verdict")
        self.world.counts["stored games that were checked again"] += len(self._kept[node])
        self._kept[node] = now


def _is_playing(node: Node) -> bool:
    return bool(node.owner and node.owner.active and node.owner.active.match.head.height)


def _is_idle(node: Node) -> bool:
    return node.owner is not None and node.owner.active is None


def play_week(seed: int) -> World:
    with tempfile.TemporaryDirectory(prefix="lanplay-week-") as folder:
        week = Week(seed, Path(folder))
        week.play()
    return week.world
