"""The end of a game: its transcript, and the audit of it."""

from collections.abc import Callable, Mapping

from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.record.audit import Report, belonging
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.play.questions import Numbering
from lanplay.session.play.viewing import play_view
from lanplay.session.view import Ending
from lanplay_protocol.private import read_parcel
from lanplay_protocol.transcript import write_transcript

# Takes the game's id, its transcript and a summary, and gives a path. Raises OSError.
Save = Callable[[bytes, bytes, Mapping[str, object]], str]


def write_up(active: ActiveGame, save: Save, notify: Callable[[str], None]) -> Ending | None:
    """We have made the audit's checks on each wave as it came. None if the game never started."""
    match = active.match
    header = active.header
    if not match.has_started:
        return None
    proofs = belonging((match.proofs[cheat] for cheat in sorted(match.proofs)), match.line)
    private = read_parcel(active.journal.parcel)
    parts = write_transcript(header.genesis, header.deck, match.line, proofs, private)
    transcript = b"".join(parts)
    report = Report(match.line, proofs)
    path = None
    try:
        path = save(match.game, transcript, report.stored_summary())
    except OSError as error:
        notify(
            tr(
                "The transcript couldn't be saved ({cause}). Any other laptop has a copy.",
                cause=cause(error),
            )
        )
    return Ending(
        play=play_view(active, Numbering()),
        finished=match.is_over,
        verdict=report.verdict,
        fingerprint=report.fingerprint or "",
        cheats=report.cheats,
        forked=report.forks > 0,
        transcript=path,
        caveats=report.caveats,
        shared=report.shared,
    )
