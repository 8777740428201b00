"""`lanplay` with its flags and its data folder, in this process, on loopback and with no mDNS."""

import contextlib
import time

import trio
import trio.testing

from lanplay.cli import launch
from lanplay.cli.arguments import parse
from lanplay.cli.flags import read_flags
from lanplay.games.base import results_in
from lanplay.session.commands import Answer
from lanplay.session.door import Wiring
from lanplay.session.last_time.keeper import Keeping
from lanplay.session.view import View
from lanplay.storage.home import Home
from lanplay.storage.last_table import LastTables
from lanplay.ui.json.commands import read_command

_MOST_VIEWS = 2000


class Window:
    """A face whose player is the test. For a game, use trio's `autojump_clock`."""

    bot_think_s = 0

    def __init__(self):
        self.view, self.refusals, self.post = View(), [], None
        self.has_closed = trio.Event()

    def show(self, view):
        self.view = view

    def refuse(self, message):
        self.refusals.append(message)

    async def run(self, post):
        self.post = post

    async def do(self, do, value=None, seat=None):
        self.post(read_command({"do": do, "value": value, "seat": seat}))
        await self.settle()

    async def settle(self):
        """Until every file has been read, and the view shows it."""
        for _ in range(_MOST_VIEWS):
            await trio.testing.wait_all_tasks_blocked()
            if self.post and not trio.to_thread.current_default_thread_limiter().borrowed_tokens:
                return
            await trio.to_thread.run_sync(time.sleep, 0.01)
        raise AssertionError("it never settled")

    async def finish(self):
        """Gives the texts of the cards that came up."""
        for _ in range(_MOST_VIEWS):
            if self.view.ending:
                await trio.sleep(6)
                return {result.card.text for result in results_in(self.view.ending.play.log)}
            for play in [seat.play for seat in self.view.seats] or [self.view.play]:
                if play and (question := play.question) and not question.answered:
                    options = question.options[:1] * len(question.texts)
                    self.post(Answer.of(question.id, options))
            await trio.sleep(0.2)
        raise AssertionError("the game never ended")

    @property
    def people(self):
        return {person.name for person in (self.view.lobby or self.view.play).people}

    @property
    def told(self):
        return " ".join(notice.text for notice in self.view.notices)


@contextlib.asynccontextmanager
async def opened(*flags):
    """It is killed at the end of the block, unless it has left by then."""
    given = read_flags(parse(["--name", "Ada", *map(str, flags)]))
    home, window = Home(), Window()
    keeping = Keeping(LastTables(home.path, home.notify), given.sources)
    wiring = Wiring("127.0.0.1", port=0, discover=False)
    session = launch._lasting_session(given.config, wiring, home, keeping)

    async def run():
        await launch._run_session(session, window, home)
        window.has_closed.set()

    async with trio.open_nursery() as nursery:
        nursery.start_soon(run)
        await window.settle()
        yield window
        nursery.cancel_scope.cancel()
