"""Takes each safeguard out of a copy of the project, and shows that the checks then fail.

python -m tools.safeguards
"""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_CORE = "protocol/lanplay_protocol"
_TRACES = "tests/protocol/test_traces.py"
_EDGES = "tests/session/test_edges.py"
_STANDING = "tests/protocol/test_standing.py"
_LAPTOPS = "tests/session/test_laptops.py"
_PRIVATE = "tests/session/test_private_cards.py"
# These take longer to load than one of the tests takes to run, and none of the tests needs them.
_UNUSED_PLUGINS = "cacheprovider", "hypothesispytest", "trio", "unraisableexception", "xdist"
_ONLY_THE_VERDICT = "-x", "--tb=no", *(f"-pno:{plugin}" for plugin in _UNUSED_PLUGINS)
_SIMULATED_GAMES = 2000
_FIRST_BREACH = f"""
from tools.simulator.__main__ import share_verifications
from tools.simulator.promises import BrokenPromise
from tools.simulator.scenario import play
share_verifications()
for seed in range({_SIMULATED_GAMES}):
    try:
        play(seed)
    except BrokenPromise as error:
        raise SystemExit(f"seed {{seed}}, {{error}}")
"""


@dataclass(frozen=True)
class Safeguard:
    """A piece of source, what replaces it, and the test that must then fail."""

    name: str
    file: str
    line: str
    without: str
    test: str
    # Why no simulated game can show its loss, if none can.
    covered_by: str = ""


SAFEGUARDS = (
    Safeguard(
        "the lock",
        f"{_CORE}/rounds.py",
        "self.redos, Kind.LOCK, commitments)",
        "self.redos, Kind.REVEAL, commitments)",
        f"{_TRACES}::test_committing_to_one_player_only_gets_no_opening_from_them",
    ),
    Safeguard(
        "the majority rule",
        f"{_CORE}/roster.py",
        "2 * len(some & everyone) > len(everyone)",
        "2 * len(some & everyone) >= len(everyone)",
        f"{_TRACES}::test_two_halves_cannot_each_skip_the_other",
    ),
    Safeguard(
        "reveal once",
        f"{_CORE}/signer.py",
        "current.task.what != DRAW and current.deal in self._revealed",
        "False",
        f"{_TRACES}::test_a_player_who_has_revealed_passes_when_the_round_is_wound_back",
        covered_by="winding a round back is a proof, on which the victim halts first",
    ),
    Safeguard(
        "the key in the commitment",
        f"{_CORE}/crypto.py",
        '"commit", game, deal, key, opening',
        '"commit", game, deal, opening',
        f"{_TRACES}::test_a_copied_commitment_cannot_be_opened",
    ),
    Safeguard(
        "the fresh bytes",
        f"{_CORE}/signer.py",
        "self._entropy(SECRET_BYTES) + pick",
        "self.key + pick",
        f"{_TRACES}::test_no_commitment_can_be_guessed_from_an_earlier_one",
    ),
    Safeguard(
        "the write before the send",
        "lanplay/session/seat/local_seat.py",
        "self.active.journal.store(self.now_s)",
        "self._send_outbox(); self.active.journal.store(self.now_s)",
        "tests/session/test_faults.py::test_a_crash_at_any_write_costs_no_seat_and_signs_nothing_twice",
    ),
    Safeguard(
        "the regroup that acts as the lock",
        f"{_CORE}/position.py",
        "missing and self._is_locked_by(wave, current)",
        "False",
        f"{_LAPTOPS}::test_most_laptops_can_drop_a_pick_that_they_saw_but_their_own_stand",
    ),
    Safeguard(
        "leaving a laptop's picks out together",
        f"{_CORE}/position.py",
        "self.roster.with_housemates(missing).intersection(current.commitments)",
        "missing",
        f"{_STANDING}::test_a_laptops_picks_are_left_out_together",
    ),
    Safeguard(
        "one vote for each laptop",
        f"{_CORE}/roster.py",
        "return self.owner or self.key",
        "return self.key",
        f"{_LAPTOPS}::test_the_stances_of_a_modified_laptops_guests_are_no_votes",
    ),
    Safeguard(
        "the rule that a vote against oneself doesn't count",
        f"{_CORE}/poll.py",
        "if ballot.about not in own_seats or (ballot.vote is Vote.SKIP and someone_stays):",
        "if True:",
        f"{_EDGES}::test_a_vote_against_oneself_does_not_complete_a_majority",
    ),
    Safeguard(
        "the vote that a focus player needs to step out",
        f"{_CORE}/poll.py",
        " and key != head.play.script.focus",
        "",
        f"{_EDGES}::test_the_focus_player_cannot_step_out_for_another_card_without_a_vote",
    ),
    Safeguard(
        "the caveat for a dropped pick or draw",
        f"{_CORE}/position.py",
        "return script.noted(Dropped(exposed.task.what, exposed.deal, owners, roster.present))",
        "return script",
        f"{_EDGES}::test_two_laptops_can_peek_but_the_victim_and_every_report_are_told",
    ),
    Safeguard(
        "the growing gap between repeated regroups",
        f"{_CORE}/pace.py",
        "now_s < signed_s + gap_s",
        "False",
        f"{_EDGES}::test_endless_regroups_name_their_author_and_cannot_fill_the_transcript",
    ),
    Safeguard(
        "the rule that spectators don't choose the edition",
        "lanplay/session/lobby/proposal.py",
        "edition_of(name, player) for player in players_among(members).values()",
        "edition_of(name, player) for player in members.values()",
        "tests/session/test_choice_of_cards.py::test_spectators_cannot_bring_in_a_made_up_edition",
    ),
    Safeguard(
        "the check on who asks for a parcel",
        "lanplay/session/play/active_game.py",
        "if key not in self.match.audience:",
        "if False:",
        f"{_PRIVATE}::test_someone_whom_the_table_starts_without_gets_nothing",
    ),
    Safeguard(
        "deleting a game's parcel",
        "lanplay/storage/journal.py",
        "self.parcels.clear()",
        "pass",
        f"{_PRIVATE}::test_only_the_drawn_cards_outlast_the_game",
    ),
)


def copy_without(safeguard: Safeguard, folder: Path) -> None:
    """The bytecode is copied too, so that only the changed file has to be compiled."""
    # Other tests may be writing bytecode just now, which they do under a passing name.
    unfinished = shutil.ignore_patterns("*.pyc.*")
    for name in ("lanplay", "protocol", "tools", "tests"):
        shutil.copytree(ROOT / name, folder / name, ignore=unfinished)
    shutil.copy(ROOT / "pyproject.toml", folder)
    path = folder / safeguard.file
    source = path.read_text(encoding="utf-8")
    if source.count(safeguard.line) != 1:
        raise SystemExit(f"{safeguard.file} has changed: update '{safeguard.name}' in {__file__}")
    path.write_text(source.replace(safeguard.line, safeguard.without), encoding="utf-8")


def _python(folder: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    paths = {"PYTHONPATH": os.pathsep.join(map(str, (folder, folder / "protocol")))}
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=folder, env=os.environ | paths, capture_output=True, text=True
    )


def fails_its_test(safeguard: Safeguard, folder: Path) -> bool:
    """Exit code 1 is a test that ran and failed, not one that couldn't be found."""
    # In the shared place, pytest would spend its time on clearing up after other runs.
    scratch = f"--basetemp={folder / 'scratch'}"
    done = _python(folder, "-m", "pytest", *_ONLY_THE_VERDICT, scratch, safeguard.test)
    return done.returncode == 1


def first_breach(folder: Path) -> str | None:
    errors = _python(folder, "-c", _FIRST_BREACH).stderr.splitlines()
    return errors[-1] if errors else None


def main() -> int:
    unnoticed = 0
    print("| Taken out | Its test | The simulator's first breach |\n|---|---|---|")
    for safeguard in SAFEGUARDS:
        with tempfile.TemporaryDirectory() as name:
            copy_without(safeguard, Path(name))
            fails = fails_its_test(safeguard, Path(name))
            if safeguard.covered_by:
                breach = f"none: {safeguard.covered_by}"
            else:
                breach = first_breach(Path(name)) or f"none in {_SIMULATED_GAMES} games"
        is_seen = bool(safeguard.covered_by) or breach.startswith("seed")
        if not (fails and is_seen):
            unnoticed += 1
        print(f"| {safeguard.name} | {'fails' if fails else 'PASSES'} | {breach} |", flush=True)
    return int(unnoticed > 0)


if __name__ == "__main__":
    sys.exit(main())
