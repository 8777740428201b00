"""Games that were under way when lanplay was upgraded, and whose rules no laptop plays by any more.

Each goes from its journal into the history. The journal is shelved only once the transcript is on
the disk, so a crash or a full disk loses nothing, and the next command tries again.
"""

import contextlib
import logging
from dataclasses import dataclass, field
from pathlib import Path

from lanplay.decks.wire import unpack_deck
from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.record.audit import Report, belonging
from lanplay.record.dealer import Dealer
from lanplay.session.play.match_journal import JournalHeader
from lanplay.storage.archive import Archive
from lanplay.storage.journal import JournalError, Stored, read_journal, shelve_journal, under_way
from lanplay_protocol.chain import Chain
from lanplay_protocol.errors import ProtocolError
from lanplay_protocol.genesis import blob_hash
from lanplay_protocol.proofs import Proof
from lanplay_protocol.records import read_record
from lanplay_protocol.transcript import write_transcript

_log = logging.getLogger("lanplay.session")


@dataclass
class Retired:
    """The old games that had a journal, and what became of them."""

    # No seat may resume these, even where the disk has kept a journal from being shelved.
    games: set[bytes] = field(default_factory=set)
    finished: set[bytes] = field(default_factory=set)
    unfinished: set[bytes] = field(default_factory=set)
    error: OSError | None = None

    @property
    def notice(self) -> str | None:
        """One for all, since each guest and bot has a journal of the same game."""
        if self.error is not None:
            return tr(
                "A game from before the upgrade can't go on, and couldn't be added to the history "
                "({cause}). Nothing is lost: lanplay tries again when it next starts.",
                cause=cause(self.error),
            )
        if self.unfinished - self.finished:
            return tr(
                "A game from before the upgrade can't go on, since the rules have changed. "
                "`lanplay history` has it, as unfinished."
            )
        if self.finished:
            return tr("A game from before the upgrade had ended. `lanplay history` has it.")
        return None


@dataclass(frozen=True)
class _OldGame:
    """What one seat's journal holds."""

    header: JournalHeader
    report: Report
    played_s: float


def retire_old_games(home: Path) -> Retired:
    """The caller holds the data folder's lock."""
    retired = Retired()
    for journal in under_way(home):
        old = _read_if_old(journal)
        if old is None:
            continue
        game = old.header.genesis.id
        retired.games.add(game)
        had_started = old.report.line[-1].height > 0
        if had_started:
            try:
                _save(old, Archive(home))
            except OSError as error:
                retired.error = error
                continue
            if old.report.finished:
                retired.finished.add(game)
            else:
                retired.unfinished.add(game)
        shelve_journal(journal)
    return retired


def retire_unless_running(home: Path) -> Retired:
    """For a command that only reads past games. A running lanplay's journals are its own."""
    if under_way(home):
        # Slow to import, and mostly not needed.
        from lanplay.storage.lock import hold

        with contextlib.suppress(LanplayError), hold(home, patience_s=0):
            return retire_old_games(home)
    return Retired()


def _read_if_old(journal: Path) -> _OldGame | None:
    """A damaged journal is left to its seat, which must give up its key if it can't read it."""
    try:
        stored = read_journal(journal)
        header = JournalHeader.read(stored)
        if header.genesis.is_current:
            return None
        return _OldGame(header, _replay(header, stored), journal.stat().st_mtime)
    except (JournalError, ProtocolError, LanplayError, OSError) as error:
        _log.warning("can't use the journal %s: %s", journal.name, error)
        return None


def _replay(header: JournalHeader, stored: Stored) -> Report:
    genesis = header.genesis
    if blob_hash(header.deck) != genesis.deck:
        # untranslated: the protocol's reasons are for the log
        raise ProtocolError("its deck is another game's")
    dealer = Dealer.start(genesis, unpack_deck(header.deck))
    # A journal holds only the forks that its seat followed.
    chain = Chain(genesis, dealer, follows_fork=lambda _: True)
    for record in map(read_record, stored.records[1:]):
        if isinstance(record, tuple):
            chain.add_wave(record)
        elif isinstance(record, Proof):
            chain.accuse(record)
    proofs = [proof for _, proof in sorted(chain.proofs.items())]
    return Report(chain.line, belonging(proofs, chain.line))


def _save(old: _OldGame, archive: Archive) -> None:
    """Of several seats' transcripts of one game, the archive keeps the longest."""
    genesis = old.header.genesis
    report = old.report
    transcript = b"".join(write_transcript(genesis, old.header.deck, report.line, report.proofs))
    archive.save(genesis.id, transcript, report.stored_summary(), old.played_s)
