"""A real session by itself on loopback, with the screen, plain mode and JSON mode all on it."""

import contextlib
import json

import trio

from lanplay.session.commands import Leave
from lanplay.session.config import LaunchConfig
from lanplay.session.door import Wiring
from lanplay.session.runtime import Session
from lanplay.session.view import View
from lanplay.storage.seats import PassingSeats
from lanplay.ui.frontend import Taste
from lanplay.ui.json.face import JsonFace
from lanplay.ui.plain.face import PlainFace
from lanplay.ui.screen.controller import Controller
from lanplay.ui.screen.page import Ui
from tests.ui.stage import LAPTOP, text_of
from tools.simulator.machine import Shelf

# A guard against a hang, and no measure of speed.
PATIENCE_S = 60


class Faces:
    """All three at once, on one session."""

    bot_think_s = 0.0

    def __init__(self, session):
        self.post = session.post
        self.view = View()
        self.said, self.events, self.refusals = [], [], []
        self.screen = Controller(Ui(self.post, print, Taste()), print)
        self.plain = PlainFace(Taste(), self.said.append)
        self._json = JsonFace(self._write_json)

    def _write_json(self, text):
        self.events += map(json.loads, text.splitlines())
        return True

    def show(self, view):
        self.view = view
        for face in (self.screen, self.plain, self._json):
            face.show(view)

    def refuse(self, message):
        self.refusals.append(message)

    async def run(self, post):
        await trio.sleep_forever()

    async def until(self, condition):
        with trio.fail_after(PATIENCE_S):
            while not condition():
                await trio.sleep(0.002)

    async def shows(self, text):
        await self.until(lambda: text in self.page())

    async def has_added(self, count):
        await self.until(lambda: self.view.lobby.added.get("Ada", 0) == count)

    def page(self):
        self.screen.ui.now_s += 60
        return "\n".join(map(text_of, self.screen.draw(LAPTOP)))

    def all(self, name):
        return [event for event in self.events if event["event"] == name]


@contextlib.asynccontextmanager
async def lobby(**config):
    wiring = Wiring("127.0.0.1", port=0, discover=False)
    session = Session(LaunchConfig("Ada", **config), wiring, PassingSeats(Shelf()))
    faces = Faces(session)
    async with trio.open_nursery() as nursery:
        nursery.start_soon(session.run, faces)
        await faces.until(lambda: faces.view.lobby)
        yield faces
        session.post(Leave())
