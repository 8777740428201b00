"""Tells the archive while this laptop is taking part in a game, so that it can date the game."""

from lanplay.storage.archive import Archive
from lanplay_protocol.match import Match


class Attending:
    """Counts the waves in which a seat takes part. `storage/attendance.py` says why."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._game: bytes | None = None
        self._counted = 0

    def follow(self, key: bytes, match: Match | None) -> None:
        """`match` is None between games."""
        if match is None:
            self._game = None
            return
        line = match.line
        attendance = self._archive.attendance
        if match.game != self._game:
            self._game = match.game
            attendance.sit_down(match.game, is_new=self._archive.time_of(match.game) is None)
        elif len(line) > self._counted:
            # A spectator signs nothing, and is sent no ending that it has missed.
            only_watches = key not in line[-1].seating.since
            new = line[self._counted :]
            attendance.count(sum(1 for at in new if only_watches or at.signed_by(key)))
        self._counted = len(line)
