"""From flags to a running table: `lanplay`, `lanplay bot` and `lanplay demo`."""

import argparse
import contextlib
import os
import signal
import sys
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import trio

from lanplay.cli.choice_of_face import choose_face, has_terminal
from lanplay.decks.builtin import builtin_deck
from lanplay.decks.cards import Card, Deck
from lanplay.decks.wire import MAX_CARDS
from lanplay.errors import LanplayError
from lanplay.games import CHOICES, game_of, settle
from lanplay.games.base import Player, Settings
from lanplay.i18n.sentences import sentence, tr
from lanplay.record.pool import chosen_cards
from lanplay.session.checks import (
    checked_name,
    checked_settings,
    settings_for_deck,
    unused,
    with_implied_game,
)
from lanplay.session.commands import Leave
from lanplay.session.config import LaunchConfig
from lanplay.session.door import Wiring
from lanplay.session.laptop.laptop import BOT_NAMES
from lanplay.session.lobby.settings import PLAYERS_ONLY
from lanplay.session.old_games import retire_old_games
from lanplay.session.runtime import Session
from lanplay.session.seat.recollection import Recollection
from lanplay.session.table_cards.loader import kept_cards, means_kept_cards
from lanplay.session.table_cards.trait_names import as_in_the_deck
from lanplay.storage.archive import Archive
from lanplay.storage.debug_log import start_log
from lanplay.storage.home import Home, data_folder
from lanplay.storage.memory import Memory
from lanplay.storage.seats import LastingSeats, PassingSeats
from lanplay.text import likeness
from lanplay.ui.frontend import Frontend
from lanplay.ui.wording.game import title
from lanplay_protocol.roster import MAX_SEATS

_SETTINGS = (
    "game",
    "variant",
    "cards",
    "target",
    "turns",
    "minutes",
    "colours",
    "only",
    "order",
    *CHOICES,
)
_STOPS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_DEMO_PLAYERS = 4


def run(arguments: argparse.Namespace) -> int:
    config, notes = _config(arguments)
    wiring = Wiring(arguments.interface, arguments.port, tuple(arguments.join or ()))
    home = Home()
    home.notices += notes
    start_log(home.path)
    if arguments.command is not None:
        visit = _demo if arguments.command == "demo" else _bot
        return trio.run(visit, arguments, config, wiring, home)
    with home.locked():
        return trio.run(_play, arguments, config, wiring, home)


def _config(arguments: argparse.Namespace) -> tuple[LaunchConfig, list[str]]:
    given = {name: getattr(arguments, name) for name in _SETTINGS}
    requested = checked_settings(
        {name: value for name, value in given.items() if value is not None}
    )
    if arguments.players is not None and not 2 <= arguments.players <= MAX_SEATS:
        raise LanplayError(tr("--players takes a number from 2 to {most}.", most=MAX_SEATS))
    deck, notes = None, list[str]()
    if arguments.deck is not None:
        from lanplay.cli.deck_progress import read_deck_with_bar

        reading = read_deck_with_bar(arguments.deck)
        deck, implied = reading.deck, settings_for_deck(reading.deck)
        if requested.get("game", implied["game"]) != implied["game"]:
            raise LanplayError(
                tr(
                    "That deck is for {game}, not {other}. "
                    "`lanplay deck check` shows how it was read.",
                    game=game_of(implied).title,
                    other=game_of(requested).title,
                )
            )
        requested = {**implied, **requested}
        notes += reading.notes
    if naming_traits := [name for name in ("only", "ban") if given[name]]:
        traits = {name: str(requested[name]).splitlines() for name in naming_traits}
        in_deck = {name: as_in_the_deck(names, deck) for name, names in traits.items()}
        requested = {**requested, **checked_settings(in_deck)}
    added = _added_cards(arguments.add_deck or (), notes)
    if added and all(card.kind == "trait" for card in added):
        requested = {"game": settings_for_deck(Deck("", added))["game"], **requested}
    requested = with_implied_game(requested)
    notes += _about_idle_flags(arguments, requested)
    config = LaunchConfig(
        name="" if arguments.name is None else checked_name(arguments.name, "player"),
        team="" if arguments.team is None else checked_name(arguments.team, "team"),
        watching=arguments.watch,
        table=None if arguments.table is None else checked_name(arguments.table, "table"),
        players=arguments.players,
        requested=requested,
        deck=deck,
        added=added,
        once=arguments.json,
        guests=tuple(checked_name(name, "guest") for name in arguments.guest or ()),
    )
    return config, notes


def _about_idle_flags(arguments: argparse.Namespace, requested: Settings) -> Iterator[str]:
    game = title(game_of(requested), settle(requested))
    for name in unused(requested):
        if getattr(arguments, name):
            yield tr("--{name} has no effect in {game}.", name=name, game=game)
    if arguments.watch and arguments.command != "demo":
        for name in (*PLAYERS_ONLY, "add-deck"):
            if getattr(arguments, name.replace("-", "_")) is not None:
                yield tr("--{name} has no effect: a spectator has no say in the cards.", name=name)


def _added_cards(sources: Sequence[str], notes: list[str]) -> tuple[Card, ...]:
    cards: list[Card] = []
    for source in sources:
        if means_kept_cards(source):
            cards += kept_cards(data_folder())
        else:
            from lanplay.cli.deck_progress import read_deck_with_bar

            reading = read_deck_with_bar(source)
            cards += reading.deck.cards
            notes += reading.notes
    return tuple(cards)


async def _play(
    arguments: argparse.Namespace, config: LaunchConfig, wiring: Wiring, home: Home
) -> int:
    face = choose_face(arguments, home)

    running: list[Session] = []

    async def play() -> None:
        name = config.name or _remembered_name(home) or await face.ask_name()
        if name:
            home.remember(name=name)
            archive, memory = Archive(home.path), Memory(home.path)
            home.notices += memory.notices
            retired = retire_old_games(home.path)
            if retired.notice:
                home.notices.append(retired.notice)
            store = LastingSeats(home, archive, retired.games)
            past = Recollection(memory, archive)
            running.append(Session(replace(config, name=name), wiring, store, past))
            await _run_session(running[0], face, home)
            home.remember(name=running[0].laptop.owner.config.name)

    code = await _until_stopped(face, play, running, keeps_seat=True)
    home.save_the_rest()
    if code and running and (active := running[0].laptop.owner.active):
        with contextlib.suppress(OSError):
            print(_about_the_seat(home, active.journal.exists), file=sys.stderr)
    return code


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
    name = config.name or BOT_NAMES[os.urandom(1)[0] % len(BOT_NAMES)]
    config = replace(config, name=name, bot=True, once=True)
    face = choose_face(arguments, home, unattended=True)
    return await _visit(config, wiring, face, home, bots=0)


async def _demo(
    arguments: argparse.Namespace, config: LaunchConfig, wiring: Wiring, home: Home
) -> int:
    watching = config.watching or not (arguments.json or has_terminal())
    name = config.name or ("Echo" if watching else _remembered_name(home) or "Guest")
    people = len(set(map(likeness, (name, *config.guests))))
    players = max(config.players or _demo_size(config.requested), people)
    face = choose_face(arguments, home, unattended=watching)
    config = replace(
        config,
        name=name,
        bot=watching,
        watching=False,
        table="demo",
        players=players if watching or arguments.json else None,
        once=watching or arguments.json,
    )
    _check_playable(config, players)
    wiring = Wiring("127.0.0.1", wiring.port or 0, discover=False)
    return await _visit(config, wiring, face, home, bots=players - people)


def _demo_size(requested: Settings) -> int:
    """The usual number of players, or the most below it that the variant takes."""
    game, settings = game_of(requested), settle(requested)
    for size in range(_DEMO_PLAYERS, 1, -1):
        advice = game.advise(settings, [Player(str(n)) for n in range(size)], MAX_CARDS)
        if not (advice and advice.blocks):
            return size
    return _DEMO_PLAYERS


def _check_playable(config: LaunchConfig, players: int) -> None:
    """Nobody else will come to a demo's lobby and mend its settings."""
    settings, game = settle(config.requested), game_of(config.requested)
    pool = [*chosen_cards(game, settings, config.deck or builtin_deck(game.deck)), *config.added]
    advice = game.advise(settings, [Player(str(n)) for n in range(players)], len(pool))
    if advice and advice.blocks:
        raise LanplayError(
            # Translators: {why} is a whole sentence, and {fix} a label such as "play 9 cards".
            tr("{why} A way out: {fix}.", why=advice.text, fix=advice.fix_label)
            if advice.fix_label
            else sentence(advice.text)
        )


async def _visit(
    config: LaunchConfig, wiring: Wiring, face: Frontend, home: Home, bots: int
) -> int:
    """With a throw-away key, which needs neither a lock nor a journal on the disk."""
    archive = Archive(home.path)
    # With no memory: a demo's cards are not the ones that the player's friends have seen.
    past = Recollection(archive=archive)
    session = Session(replace(config, has_new_key=True), wiring, PassingSeats(archive), past)
    for _ in range(bots):
        session.laptop.add_bot()
    play = partial(_run_session, session, face, home)
    return await _until_stopped(face, play, [session], keeps_seat=False)


async def _run_session(session: Session, face: Frontend, home: Home) -> None:
    while home.notices:
        session.laptop.notices.add(home.notices.pop(0))
    await session.run(face)


def _remembered_name(home: Home) -> str:
    name = home.settings().get("name")
    try:
        return checked_name(name, "player") if isinstance(name, str) else ""
    except LanplayError:
        return ""


async def _until_stopped(
    face: Frontend,
    play: Callable[[], Awaitable[None]],
    running: list[Session],
    keeps_seat: bool,
) -> int:
    """The signal receiver is outermost, so the face always gets to restore the terminal."""
    stops = [getattr(signal, name) for name in _STOPS if hasattr(signal, name)]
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
            code = 128 + number

    with trio.open_signal_receiver(*stops) as signals:
        async with face.opened(), trio.open_nursery() as nursery:
            nursery.start_soon(watch_signals)
            await play()
            nursery.cancel_scope.cancel()
    return code
