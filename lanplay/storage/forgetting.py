"""Deleting past games, with every copy of their picks and cards.

A file that can't be deleted stops nothing. The rest goes, and the caller is told what stayed.
"""

import contextlib
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lanplay.errors import LanplayError
from lanplay.storage.archive import ID_CHARS, Archive, game_id
from lanplay.storage.attendance import ATTENDANCE
from lanplay.storage.debug_log import log_files
from lanplay.storage.drafts import sweep_drafts
from lanplay.storage.files import DRAFTS, is_writable, remove
from lanplay.storage.last_table import LAST_TABLE
from lanplay.storage.lock import AlreadyRunning, hold
from lanplay.storage.stand_ins import stand_ins_for, unmarked_stand_ins

# The small files that tell of games. The key, the guests and one's own typed cards are no game's.
_ABOUT_GAMES = (ATTENDANCE, LAST_TABLE)
_JOURNALS = (".journal", ".shelved")
_BESIDE_JOURNALS = ("*.cards", DRAFTS)


@dataclass
class Forgotten:
    """What went, and what had to stay."""

    transcripts: list[Path] = field(default_factory=list)
    # By the start of their ids.
    games: set[str] = field(default_factory=set)
    # One of them was under way, so its seat went with its journal.
    gave_up_a_seat: bool = False
    # Files of a game that a running lanplay is playing.
    in_use: list[Path] = field(default_factory=list)
    # The folders in which something couldn't be deleted, and why not.
    refused: dict[Path, OSError] = field(default_factory=dict)
    # Temporary folders with games, which may be another data folder's.
    doubtful: list[Path] = field(default_factory=list)

    def delete(self, files: Iterable[Path]) -> list[Path]:
        """Gives those that went."""
        gone = []
        for file in files:
            try:
                remove(file)
                gone.append(file)
            except OSError as error:
                self.refused.setdefault(file.parent, error)
        return gone

    def files_in(self, folder: Path) -> Iterator[Path]:
        """The files at any depth. Unlike `glob`, it notes each folder that it can't read."""

        def note(error: OSError) -> None:
            if not isinstance(error, FileNotFoundError | NotADirectoryError):
                self.refused.setdefault(Path(error.filename), error)

        for parent, _, names in os.walk(folder, onerror=note):
            yield from (Path(parent, name) for name in sorted(names))


def forget_one(home: Path, transcript: Path, every_copy: bool) -> Forgotten:
    """Without `every_copy`, another transcript of that game stays, and so do its journals."""
    gone = Forgotten()
    archive = Archive(home)
    game = game_id(transcript)
    copies = [path for path in archive.games() if game_id(path) == game]
    # If someone has renamed it, its name doesn't say which game it is.
    is_whole_game = len(game) == ID_CHARS and (every_copy or len(copies) == 1)
    if is_whole_game:
        _delete_journals(home, game, gone)
    else:
        copies = [transcript]
    for path in copies:
        _delete_from_archive(archive.files_of(path), gone)
    sweep_drafts(home)
    return gone


def forget_all(home: Path) -> Forgotten:
    """Deletes every game, also in the folders that stood in while this one couldn't be written."""
    gone = Forgotten()
    folders = [home, *stand_ins_for(home)]
    unmarked = [folder for folder in unmarked_stand_ins() if folder != home]
    if unmarked and not is_writable(home):
        folders += unmarked
    else:
        gone.doubtful = [folder for folder in unmarked if _holds_games(folder)]
    for folder in folders:
        try:
            _clean(folder, gone)
        except OSError as error:
            gone.refused.setdefault(folder, error)
    return gone


def _clean(home: Path, gone: Forgotten) -> None:
    archive = Archive(home)
    _delete_journals(home, "", gone)
    archived = [path for path in gone.files_in(archive.folder) if archive.owns(path)]
    _delete_from_archive(archived, gone)
    small_files = [path for layout in _ABOUT_GAMES for path in layout.files_in(home)]
    # The log has other people's names and addresses.
    logs = [path for path in log_files(home) if os.path.lexists(path)]
    gone.delete([*small_files, *home.glob(DRAFTS), *logs])


def _holds_games(home: Path) -> bool:
    return any(home.glob("transcripts/*")) or any(home.glob("journals/*"))


def _delete_from_archive(files: Sequence[Path], gone: Forgotten) -> None:
    transcripts = [path for path in gone.delete(files) if Archive.is_transcript(path)]
    gone.transcripts += transcripts
    gone.games.update(map(game_id, transcripts))


def _delete_journals(home: Path, game: str, gone: Forgotten) -> None:
    """Deletes them, and all that is beside them. `game` starts an id, or is empty for all."""
    ours = filter(_belongs_among_journals, gone.files_in(home / "journals"))
    files = [path for path in ours if path.name.startswith(game)]
    under_way = {_game_of(path) for path in files if path.suffix == ".journal"}
    with contextlib.ExitStack() as stack:
        if under_way and not _keep_games_from_running(home, stack):
            unshelved = [path for path in files if path.suffix != ".shelved"]
            in_use = [path for path in unshelved if _game_of(path) in under_way]
            gone.in_use += in_use
            files = [path for path in files if path not in in_use]
        journals = [path for path in gone.delete(files) if path.suffix in _JOURNALS]
    gone.games.update(map(_game_of, journals))
    gone.gave_up_a_seat |= any(path.suffix == ".journal" for path in journals)


def _belongs_among_journals(path: Path) -> bool:
    """LANPLAY_HOME may name a folder in which its owner keeps other things too."""
    return path.suffix in _JOURNALS or any(map(path.match, _BESIDE_JOURNALS))


def _keep_games_from_running(home: Path, stack: contextlib.ExitStack) -> bool:
    """False if one is running already."""
    try:
        stack.enter_context(hold(home))
    except AlreadyRunning:
        return False
    except LanplayError:
        # Where no lock can be taken, no lanplay can be playing either.
        pass
    return True


def _game_of(journal: Path) -> str:
    return journal.name[:ID_CHARS]
