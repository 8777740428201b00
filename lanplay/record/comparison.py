"""Several players' transcripts, side by side.

A cheat who told two laptops different things may leave each with a file that is sound by itself.
The proof then has one half in each file, and shows only when they are compared.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from lanplay.record.audit import Report, Verdict, cross_examine, saw_the_same
from lanplay.record.caveats import Caveat
from lanplay_protocol.proofs import Offence, Proof


@dataclass(frozen=True)
class Case:
    """What one cheat did."""

    # As in the game where they did it. In another, that key may have had a friend's name.
    name: str
    key: bytes
    offence: Offence
    # None for a pick that is out of range, which needs no second message.
    proof: Proof | None


def cases_in(report: Report) -> list[Case]:
    proofs = {proof.cheat: proof for proof in report.proofs}
    return [
        Case(report.dealer.name(key), key, offence, proofs.get(key))
        for key, offence in report.caught.items()
    ]


@dataclass(frozen=True)
class Comparison:
    """What the files show together. An altered one counts only towards the verdict."""

    reports: Sequence[Report]

    @property
    def sound(self) -> list[Report]:
        return [report for report in self.reports if not report.problem]

    @cached_property
    def cases(self) -> list[Case]:
        """One for each cheat. It has a proof if there is any, by preference from a single file."""
        cases: dict[bytes, Case] = {}
        within_files: list[tuple[Report, Proof]] = []
        for report in self.sound:
            cases |= {case.key: case for case in cases_in(report)}
            within_files += [(report, proof) for proof in report.proofs]
        between_files = list(cross_examine(self.sound))
        # A later proof replaces an earlier one.
        for report, proof in between_files + within_files:
            name = report.dealer.name(proof.cheat)
            cases[proof.cheat] = Case(name, proof.cheat, proof.offence, proof)
        return list(cases.values())

    @property
    def caveats(self) -> list[Caveat]:
        """Files of one game mostly share their caveats, so the counts aren't added up.

        Each caveat comes as often as in the file that has it most.
        """
        most = Counter[Caveat]()
        for report in self.sound:
            most |= Counter(report.caveats)
        return list(most.elements())

    @property
    def verdict(self) -> Verdict:
        if self.cases:
            return "cheated"
        verdicts = {report.verdict for report in self.reports}
        if "altered" in verdicts:
            return "altered"
        if "fair" in verdicts:
            return "fair"
        return "unfinished"

    @cached_property
    def is_same_game(self) -> bool:
        return saw_the_same(self.reports)
