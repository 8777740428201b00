"""Real `lanplay --json` processes, driven as a script would drive them."""

import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import trio

from lanplay.record.audit import audit_file
from tests.warm_start import WarmTrioProcess

# A guard against hangs, not a measure of speed.
PATIENCE_S = 90
LANPLAY = (sys.executable, "-m", "lanplay")


class Player:
    def __init__(self, party, name, laptop):
        self.name, self.events, self.process = name, [], None
        # Kinds of ask that it leaves open, and how many results it plays for.
        self.holds, self.stops_after, self.think_s = set(), None, 0
        self.starts_cold = not party.starts_warm
        self.home = party.folder / f"home-{len(party.players)}"
        self._party, self._laptop = party, laptop
        self._program, self._arguments = None, []
        self._errors = self.home.with_suffix(".stderr")
        self._chance, self._open, self._stdin = Random(name), None, trio.StrictFIFOLock()
        # For each guest, the ask that was left open.
        self._open_for_guests = {}

    async def relaunch(self, *flags, program=None):
        """On the same laptop and data folder, with other flags."""
        self._program = program
        self._arguments = ["--json", "--name", self.name, *map(str, flags)]
        self.events = []
        self._open = None
        self._open_for_guests = {}
        await self.start()

    async def start(self):
        self._errors.parent.mkdir(exist_ok=True)
        self._errors.touch()
        self.process = await self._open_process()
        self._party.nursery.start_soon(self._read, self.process)

    async def _open_process(self):
        lan = self._party.lan
        command = [*(self._program or LANPLAY), *self._arguments]
        environment = lan.environment() if lan else dict(os.environ)
        environment["LANPLAY_HOME"] = str(self.home)
        if not self.starts_cold:
            namespaces = lan.namespaces(self._laptop)
            return WarmTrioProcess(command, namespaces, environment, self._errors)

        if lan:
            command = lan.command(self._laptop, command)
        else:
            command += ["--table", self._party.table]
        with open(self._errors, "a") as errors:
            return await trio.lowlevel.open_process(
                [str(word) for word in command],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=environment,
            )

    async def kill(self):
        self.process.kill()
        with trio.CancelScope(shield=True):
            await self.process.wait()

    async def send(self, line=None, **command):
        with contextlib.suppress(trio.BrokenResourceError, trio.ClosedResourceError):
            async with self._stdin:
                await self.process.stdin.send_all((line or json.dumps(command).encode()) + b"\n")

    async def answer(self, value=None):
        ask, self._open = self._open, None
        if ask is not None:
            await self._answer(ask, value)

    async def _answer(self, ask, value=None):
        value = self._choose(ask) if value is None else value
        await self.send(do="answer", id=ask["id"], value=value)

    async def go_on(self):
        self.holds, self.stops_after = set(), None
        await self.answer()
        while self._open_for_guests:
            await self._answer(self._open_for_guests.popitem()[1])

    def all(self, event):
        return [each for each in self.events if each["event"] == event]

    def last(self, event):
        return next((each for each in reversed(self.events) if each["event"] == event), {})

    @property
    def asked(self):
        return self._open and self._open["kind"]

    @property
    def complaints(self):
        return self._errors.read_text()

    def take_complaints(self):
        complaints = self.complaints
        self._errors.write_text("")
        return complaints

    def _choose(self, ask):
        if ask["kind"] in ("admit", "overtime"):
            return ask["kind"] == "admit"
        first, second = (self._chance.choice(ask["options"][:2]) for _ in range(2))
        return [first, second] if ask["kind"] == "rate-both" else first

    async def _read(self, process):
        pending = b""
        async for chunk in process.stdout:
            *lines, pending = (pending + chunk).split(b"\n")
            for event in map(json.loads, lines):
                self.events.append(event)
                if event["event"] == "ask":
                    await self._consider(event)

    async def _consider(self, ask):
        guest = ask.get("seat")
        if guest:
            self._open_for_guests[guest] = ask
        else:
            self._open = ask
        done = self.stops_after is not None and len(self.all("result")) >= self.stops_after
        if ask["kind"] in self.holds or (done and "card" in ask):
            return
        await trio.sleep(self.think_s * self._chance.random())
        if not guest:
            await self.answer()
        elif self._open_for_guests.pop(guest, None):
            await self._answer(ask)


def different_transcripts(players):
    """Their paths, the first player's first. Mostly all hold the same bytes, and one is enough."""
    paths = {}
    for player in players:
        path = Path(player.last("over")["transcript"])
        paths.setdefault(path.read_bytes(), path)
    return list(paths.values())


def story_of(players):
    return "\n".join(f"{p.name}: {str(p.events[-6:])[-1200:]} {p.complaints}" for p in players)


class Party:
    """On a sealed LAN if given one; else on loopback, at a table that no other test uses."""

    def __init__(self, nursery, folder, lan, starts_warm):
        self.nursery, self.folder, self.lan, self.players = nursery, folder, lan, []
        self.starts_warm = starts_warm
        self.table = os.urandom(8).hex()

    async def launch(self, name, *flags, laptop=None, program=None, **habits):
        player = Player(self, name, laptop or len(self.players) + 1)
        vars(player).update(habits)
        self.players.append(player)
        await player.relaunch(*flags, program=program)
        return player

    async def gather(self, count, *flags, **habits):
        return [
            await self.launch(f"P{n}", "--players", count, *flags, **habits)
            for n in range(1, count + 1)
        ]

    async def until(self, condition, pause_s=0.02):
        with trio.move_on_after(PATIENCE_S):
            while not condition():
                await trio.sleep(pause_s)
            return
        raise AssertionError(f"It never happened.\n{story_of(self.players)}")

    async def finish(self, *players):
        """Plays to the end. All must exit cleanly, and agree with each other and the audit."""

        for player in players:
            await player.go_on()
        await self.until(
            lambda: all(p.process.returncode is not None and p.last("over") for p in players)
        )
        assert [(p.process.returncode, p.complaints) for p in players] == [(0, "")] * len(players)
        reports = [audit_file(path) for path in different_transcripts(players)]
        assert {(r.verdict, r.fingerprint) for r in reports} == {("fair", reports[0].fingerprint)}
        for player in players:
            assert player.last("over")["scores"] == reports[0].summary()["scores"]
            assert player.last("over")["fingerprint"] == reports[0].fingerprint
        return reports[0]


@contextlib.asynccontextmanager
async def open_party(folder, lan=None, starts_warm=False):
    async with trio.open_nursery() as nursery:
        party = Party(nursery, folder, lan, starts_warm)
        try:
            yield party
        finally:
            for player in party.players:
                if player.process is not None:
                    await player.kill()
            nursery.cancel_scope.cancel()
