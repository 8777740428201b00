"""Writes the page to a new file: whole, or not at all."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from lanplay.errors import LanplayError
from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.record.audit import audit_file
from lanplay.storage.files import discard, open_private
from lanplay.storage.game_times import day_played
from lanplay.ui.export.page import as_html


def export(transcripts: Sequence[Path], target: Path | None = None) -> Path:
    """The games in the order given. With no target, it makes up a name in the current folder."""
    reports = [audit_file(path) for path in transcripts]
    for report in reports:
        if problem := report.problem:
            raise LanplayError(
                tr(
                    "That transcript is damaged: {problem}. Export a friend's copy.",
                    problem=problem,
                )
            )
    target = target or _usual_name(transcripts)
    try:
        day = day_played(transcripts[0])
        _write_new(target, as_html(*reports, day=day).encode())
        return target
    except FileExistsError:
        problem = tr("{path} exists already. Give another file name.", path=str(target))
    except OSError as error:
        problem = tr(
            "Can't write {path}: {cause}. It needs a folder that exists, has room, and that you "
            "may write to.",
            path=str(target),
            cause=cause(error),
        )
    raise LanplayError(problem)


def save_keepsake(transcripts: Sequence[Path]) -> str:
    """Saves the page unless it is saved already, and gives what to tell the player."""
    try:
        target = _name_for_keepsake(transcripts)
        if os.path.exists(target):
            return tr("It is saved already, as {path}", path=str(target.absolute()))
        path = str(export(transcripts, target).absolute())
        return tr("Saved, to open in a browser or send to the group: {path}", path=path)
    except LanplayError as error:
        return f"{error} " + tr("To choose the place, run: lanplay history export 1 FILE")


def _name_for_keepsake(transcripts: Sequence[Path]) -> Path:
    """A name that is free, or holds this very page. One saved before the game ended is kept."""
    usual = _usual_name(transcripts)
    name = usual
    number = 1
    while _is_older(name, transcripts[-1]):
        number += 1
        name = usual.with_stem(f"{usual.stem}-{number}")
    return name


def _is_older(page: Path, transcript: Path) -> bool:
    with contextlib.suppress(OSError):
        return page.stat().st_mtime < transcript.stat().st_mtime
    return False


def _usual_name(transcripts: Sequence[Path]) -> Path:
    last = transcripts[-1].stem
    if len(transcripts) == 1:
        return Path(f"lanplay-{last}.html")
    return Path(f"lanplay-{len(transcripts)}-games-{last}.html")


def _write_new(target: Path, page: bytes) -> None:
    # Opened apart, so that a file which was there before is never the one removed.
    file = open(target, "xb", opener=open_private)  # noqa: SIM115
    try:
        with file:
            file.write(page)
    except BaseException:
        discard(target)
        raise
