"""Deleting past games, with every copy of their picks."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lanplay.storage.archive import ID_CHARS, Archive, game_id
from lanplay.storage.journal import journals_of
from lanplay.storage.lock import AlreadyRunning, hold


@dataclass(frozen=True)
class Forgotten:
    """What went, and what had to stay."""

    transcripts: Sequence[Path]
    games: int
    # One of them was under way, so its seat went with its journal.
    gave_up_a_seat: bool
    # Journals that a running lanplay is writing to.
    in_use: Sequence[Path]


def forget(home: Path, transcript: Path | None, every_copy: bool) -> Forgotten:
    """That game's transcripts and journals, or with None those of all games. Raises OSError.

    Without `every_copy`, another transcript of that game stays, and so do the journals with it.
    """
    archive = Archive(home)
    game = game_id(transcript) if transcript else ""
    transcripts = [path for path in archive.games() if game_id(path).startswith(game)]
    # If someone has renamed it, its name doesn't say which game it is.
    if transcript and (len(game) != ID_CHARS or (transcripts[1:] and not every_copy)):
        transcripts = [transcript]
        journals = []
    else:
        journals = journals_of(home, game)
    under_way = [path for path in journals if path.suffix == ".journal"]
    in_use: list[Path] = []
    with contextlib.ExitStack() as stack:
        try:
            if under_way:
                stack.enter_context(hold(home))
        except AlreadyRunning:
            in_use = under_way
        deleted = [path for path in journals if path not in in_use]
        for path in deleted:
            path.unlink(missing_ok=True)
    for path in transcripts:
        archive.delete(path)
    games = {*map(game_id, transcripts), *(path.name[:ID_CHARS] for path in deleted)}
    return Forgotten(transcripts, len(games), bool(under_way and not in_use), in_use)
