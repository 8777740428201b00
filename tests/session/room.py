"""Laptops with guests and bots, in virtual time, on real data folders and a perfect network."""

import contextlib
import os
from collections import deque
from itertools import permutations
from random import Random
from unittest import mock

from lanplay.errors import LanplayError
from lanplay.record.audit import audit_file
from lanplay.session.bot import Bot
from lanplay.session.commands import Answer
from lanplay.session.config import LaunchConfig
from lanplay.session.laptop.desk import Desk
from lanplay.session.laptop.laptop import Laptop
from lanplay.session.seat.recollection import Recollection
from lanplay.storage.archive import Archive
from lanplay.storage.home import Home
from lanplay.storage.memory import Memory
from lanplay.storage.seats import LastingSeats
from lanplay.ui.json.commands import read_command


class Computer:
    def __init__(self, room, name):
        self.room, self.name, self.folder, self.laptop = room, name, room.folder / name, None

    def launch(self, **config):
        with mock.patch.dict(os.environ, LANPLAY_HOME=str(self.folder)):
            store = LastingSeats(Home(), Archive(self.folder))
        room, past = self.room, Recollection(Memory(self.folder), Archive(self.folder))
        self.laptop = Laptop(
            LaunchConfig(self.name, **config),
            store,
            room.send,
            room.chance.randbytes,
            room.now_s,
            past,
        )
        self.desk = Desk(self.laptop)
        room.wait(1)
        return self

    def close(self):
        self.laptop.close()
        self.laptop = None
        self.room.wait(0)

    def post(self, command):
        self.desk.command(command, self.room.now_s)
        self.room.wait(0)

    def do(self, do, value=None, seat=None):
        self.post(read_command({"do": do, "value": value, "seat": seat}))

    @property
    def view(self):
        return self.desk.view()

    @property
    def asks(self):
        """Each person's open questions."""
        view = self.view
        plays = [seat.play for seat in view.seats] or [view.play]
        questions = (q for play in filter(None, plays) for q in (play.question, play.admit))
        return [question for question in questions if question and not question.answered]

    def answer_all(self):
        for question in self.asks:
            options = question.options[:2]
            values = [self.room.chance.choice(options).value for _ in question.texts]
            value = question.kind == "admit" or (tuple(values) if len(values) > 1 else values[0])
            with contextlib.suppress(LanplayError):
                self.post(Answer(question.id, False if question.kind == "overtime" else value))

    @property
    def reports(self):
        return [audit_file(path) for path in Archive(self.folder).games()]


class Room:
    def __init__(self, folder):
        self.folder, self.chance, self.now_s, self.computers = folder, Random(1), 0.0, []
        self._frames, self._links = deque(), set()

    def launch(self, name, **config):
        self.computers.append(computer := Computer(self, name))
        computer.folder.mkdir(parents=True)
        (computer.folder / "key").write_text(f"lanplay key 1\n{self.chance.randbytes(32).hex()}\n")
        return computer.launch(**config)

    def send(self, sender, key, frame):
        self._frames.append((sender, key, frame))

    def wait(self, seconds):
        self._settle()
        for _ in range(round(seconds * 2)):
            self.now_s += 0.5
            for computer in self._running:
                computer.laptop.tick(self.now_s)
            self._settle()
            self._let_bots_answer()

    def play(self, until):
        for _ in range(200):
            if until():
                return
            for computer in self._running:
                computer.answer_all()
            self.wait(0.5)
        raise AssertionError("it never happened")

    def finish(self):
        """Gives the audit that all laptops agree on."""
        self.play(until=lambda: all(computer.view.ending for computer in self._running))
        self.wait(1)
        latest = [Archive(computer.folder).games()[0] for computer in self._running]
        different = {path.read_bytes(): path for path in latest}
        reports = [audit_file(path) for path in different.values()]
        assert {(r.verdict, r.fingerprint) for r in reports} == {("fair", reports[0].fingerprint)}
        return reports[0]

    @property
    def _running(self):
        return [c for c in self.computers if c.laptop and not c.laptop.done]

    def _let_bots_answer(self):
        for computer in self._running:
            for seat in computer.laptop.companions:
                for command in Bot(self.chance, b"").react(seat.view()) if seat.config.bot else ():
                    computer.laptop.touch(seat, self.now_s).command(command)
                    self._settle()

    def _settle(self):
        while True:
            for computer in self._running:
                computer.laptop.flush(self.now_s)
            homes = {key: c.laptop for c in self._running for key in c.laptop.seats}

            def seat(key, homes=homes):
                return homes[key].touch(homes[key].seats[key], self.now_s)

            if self._frames:
                for _ in range(len(self._frames)):
                    sender, key, frame = self._frames.popleft()
                    if key in homes and (key, sender) in self._links:
                        seat(key).receive(sender, frame)
                continue
            links = {(a, b) for a, b in permutations(homes, 2) if homes[a] is not homes[b]}
            if links == self._links:
                return
            for a, b in sorted(links ^ self._links):
                if a in homes:
                    (seat(a).mesh.link_up if (a, b) in links else seat(a).mesh.link_down)(b)
            self._links = links
