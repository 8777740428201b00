"""The summaries of past games. A game with no usable one is audited, which stores a new one."""

from pathlib import Path

from lanplay.record.audit import audit_file
from lanplay.record.summary import worded
from lanplay.storage.archive import Archive


def stored_summary_of(archive: Archive, transcript: Path) -> dict[str, object] | None:
    """In the current language. None if the game needs an audit."""
    stored = archive.summary(transcript)
    # An earlier version's summary doesn't say who won.
    if stored is None or "won" not in stored:
        return None
    return worded(stored)


def summary_after_an_audit(archive: Archive, transcript: Path) -> dict[str, object]:
    """In the current language. Raises LanplayError or OSError if the file can't be judged."""
    before = archive.read(transcript)
    report = audit_file(transcript)
    # What is wrong with an altered one is a sentence, which can't be stored in no language.
    if not report.problem:
        archive.renew_summary(transcript, before, report.stored_summary())
    return report.summary()
