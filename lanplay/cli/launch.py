"""Starts a laptop's session and its face: `lanplay`, `lanplay bot` and `lanplay demo`.

The first plays under the data folder's own key, and keeps its seat if the process is stopped. The
other two only visit: they play under a throw-away key, and leave their seat when they stop.
"""

import argparse
import contextlib
import random
import signal
import sys
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

import trio

from lanplay.cli.choice_of_face import choose_face, has_terminal
from lanplay.cli.flags import read_flags
from lanplay.cli.signals import EXIT_BY_SIGNAL, STOP_SIGNALS
from lanplay.decks.builtin import builtin_deck
from lanplay.decks.wire import MAX_CARDS
from lanplay.errors import LanplayError
from lanplay.games import game_of, settle
from lanplay.games.base import Player, Settings
from lanplay.i18n.sentences import sentence, tr
from lanplay.record.pool import chosen_cards
from lanplay.session.checks import checked_name
from lanplay.session.commands import Leave
from lanplay.session.config import LaunchConfig
from lanplay.session.door import Wiring
from lanplay.session.laptop.laptop import BOT_NAMES
from lanplay.session.last_time.keeper import Keeping
from lanplay.session.old_games import retire_old_games
from lanplay.session.runtime import Session
from lanplay.session.seat.recollection import Recollection
from lanplay.storage.archive import Archive
from lanplay.storage.debug_log import start_log
from lanplay.storage.drafts import sweep_drafts
from lanplay.storage.home import Home
from lanplay.storage.last_table import LastTables
from lanplay.storage.memory import Memory
from lanplay.storage.seats import LastingSeats, PassingSeats
from lanplay.text import likeness
from lanplay.ui.frontend import Frontend

_DEMO_PLAYERS = 4


def run(arguments: argparse.Namespace) -> int:
    flags = read_flags(arguments)
    config = flags.config
    wiring = Wiring(arguments.interface, arguments.port, tuple(arguments.join or ()))
    home = Home()
    home.notices += flags.notes
    start_log(home.path)
    sweep_drafts(home.path)
    if arguments.command == "demo":
        return trio.run(_demo, arguments, config, wiring, home)
    if arguments.command == "bot":
        return trio.run(_bot, arguments, config, wiring, home)
    keeping = Keeping(LastTables(home.path, home.notify), flags.sources)
    with home.locked():
        return trio.run(_play, arguments, config, wiring, home, keeping)


async def _play(
    arguments: argparse.Namespace,
    config: LaunchConfig,
    wiring: Wiring,
    home: Home,
    keeping: Keeping,
) -> int:
    face = choose_face(arguments, home)
    # Empty until the player has given a name.
    running: list[Session] = []

    async def play() -> None:
        name = config.name or _remembered_name(home) or await face.ask_name()
        if name:
            home.remember(name=name)
            session = _lasting_session(replace(config, name=name), wiring, home, keeping)
            running.append(session)
            await _run_session(session, face, home)
            home.remember(name=session.laptop.owner.config.name)

    code = await _until_stopped(face, play, running, keeps_seat=True)
    home.save_the_rest()
    if running and (active := running[0].laptop.owner.active):
        with contextlib.suppress(OSError):
            print(_about_the_seat(home, active.journal.exists), file=sys.stderr)
    return code


def _lasting_session(config: LaunchConfig, wiring: Wiring, home: Home, keeping: Keeping) -> Session:
    archive = Archive(home.path, notify=home.notify)
    memory = Memory(home.path, home.notify)
    retired = retire_old_games(home.path)
    if retired.notice:
        home.notify(retired.notice)
    store = LastingSeats(home, archive, retired.games)
    return Session(config, wiring, store, Recollection(memory, archive, home.path), keeping)


def _about_the_seat(home: Home, has_journal: bool) -> str:
    if not (home.has_saved_key and has_journal):
        return tr(
            "Your seat couldn't be saved. Free some space, and start lanplay again to join as a "
            "new player."
        )
    if home.is_temporary:
        return tr(
            "Your seat is kept only in {path}. To return to it, set LANPLAY_HOME to that.",
            path=str(home.path),
        )
    return tr("Your seat is kept. Start lanplay again to return to it.")


async def _bot(
    arguments: argparse.Namespace, config: LaunchConfig, wiring: Wiring, home: Home
) -> int:
    name = config.name or random.choice(BOT_NAMES)
    config = replace(config, name=name, bot=True, once=True)
    face = choose_face(arguments, home, unattended=True)
    archive = Archive(home.path, notify=home.notify)
    return await _visit(config, wiring, face, home, archive, bots=0)


async def _demo(
    arguments: argparse.Namespace, config: LaunchConfig, wiring: Wiring, home: Home
) -> int:
    watching = config.watching or not (arguments.json or has_terminal())
    if watching:
        name = config.name or "Echo"
    else:
        name = config.name or _remembered_name(home) or "Guest"
    people = len(set(map(likeness, (name, *config.guests))))
    players = max(config.players or _demo_size(config.requested), people)
    face = choose_face(arguments, home, unattended=watching)
    config = replace(config, name=name, bot=watching, watching=False, table="demo")
    if watching or arguments.json:
        # Nobody will press a key to start it, or to quit.
        config = replace(config, players=players, once=True)
    else:
        config = replace(config, players=None, once=False)
    _check_playable(config, players)
    wiring = Wiring("127.0.0.1", wiring.port or 0, discover=False)
    archive = Archive(home.path, saves_demos=True, notify=home.notify)
    return await _visit(config, wiring, face, home, archive, bots=players - people)


def _demo_size(requested: Settings) -> int:
    """The usual number of players, or the most below it that the variant takes."""
    settings = settle(requested)
    game = game_of(settings)
    for size in range(_DEMO_PLAYERS, 1, -1):
        advice = game.advise(settings, [Player(str(n)) for n in range(size)], MAX_CARDS)
        if not (advice and advice.blocks):
            return size
    return _DEMO_PLAYERS


def _check_playable(config: LaunchConfig, players: int) -> None:
    """Nobody else will come to a demo's lobby and mend its settings."""
    settings = settle(config.requested)
    game = game_of(settings)
    pool = [*chosen_cards(game, settings, config.deck or builtin_deck(game.deck)), *config.added]
    advice = game.advise(settings, [Player(str(n)) for n in range(players)], len(pool))
    if advice is None or not advice.blocks:
        return
    if advice.fix_label is None:
        raise LanplayError(sentence(advice.text))
    # Translators: {why} is a whole sentence, and {fix} a label such as "play 9 cards".
    raise LanplayError(tr("{why} A way out: {fix}.", why=advice.text, fix=advice.fix_label))


async def _visit(
    config: LaunchConfig, wiring: Wiring, face: Frontend, home: Home, archive: Archive, bots: int
) -> int:
    """With a throw-away key, which needs neither a lock nor a journal on the disk."""
    # With no memory: a demo's cards are not the ones that the player's friends have seen.
    past = Recollection(archive=archive)
    session = Session(config, wiring, PassingSeats(archive), past)
    for _ in range(bots):
        session.laptop.add_bot()
    play = partial(_run_session, session, face, home)
    return await _until_stopped(face, play, [session], keeps_seat=False)


async def _run_session(session: Session, face: Frontend, home: Home) -> None:
    home.pass_notices_to(session.laptop.notices.add)
    await session.run(face)


def _remembered_name(home: Home) -> str:
    name = home.settings().get("name")
    if not isinstance(name, str):
        return ""
    try:
        return checked_name(name, "player")
    except LanplayError:
        return ""


async def _until_stopped(
    face: Frontend,
    play: Callable[[], Awaitable[None]],
    running: list[Session],
    keeps_seat: bool,
) -> int:
    """The signal receiver is outermost, so the face always gets to restore the terminal."""
    code = 0

    async def watch_signals() -> None:
        nonlocal code
        async for number in signals:
            if number == signal.SIGINT and face.interrupt():
                continue
            if keeps_seat or code or not running:
                nursery.cancel_scope.cancel()
            else:
                running[-1].post(Leave())
            code = EXIT_BY_SIGNAL + number

    with trio.open_signal_receiver(*STOP_SIGNALS) as signals:
        async with face.opened(), trio.open_nursery() as nursery:
            nursery.start_soon(watch_signals)
            await play()
            nursery.cancel_scope.cancel()
    return code
