"""The end of a game: its transcript, and the audit of it."""

from collections.abc import Callable, Mapping

from lanplay.i18n.sentences import tr
from lanplay.i18n.system_errors import cause
from lanplay.record.audit import Report, belonging
from lanplay.session.play.active_game import ActiveGame
from lanplay.session.play.viewing import Numbering, play_view
from lanplay.session.view import Ending
from lanplay_protocol.transcript import write_transcript

# Takes the game's id, its transcript and a summary, and gives a path. Raises OSError.
Save = Callable[[bytes, bytes, Mapping[str, object]], str]


def write_up(active: ActiveGame, save: Save | None, notify: Callable[[str], None]) -> Ending | None:
    """We have made the audit's checks on each wave as it came. None if the game never started."""
    match, header, head = active.match, active.header, active.match.head
    if head.height == 0:
        return None
    proofs = belonging((proof for _, proof in sorted(match.proofs.items())), match.line)
    transcript = b"".join(write_transcript(header.genesis, header.deck, match.line, proofs))
    report, path = Report(match.line, proofs), None
    try:
        path = save(active.header.genesis.id, transcript, report.stored_summary()) if save else None
    except OSError as error:
        notify(
            tr(
                "The transcript couldn't be saved ({cause}). Any other laptop has a copy.",
                cause=cause(error),
            )
        )
    return Ending(
        play=play_view(active, Numbering()),
        finished=head.closed,
        verdict=report.verdict,
        fingerprint=report.fingerprint or "",
        cheats=report.cheats,
        forked=report.forks > 0,
        transcript=path,
        caveats=report.caveats,
        shared=report.shared,
    )
