"""Things in a sound game that could have given someone an edge, and the words for them.

Some cheating can't be told from bad luck. A player who dislikes a draw can close their lid before
opening their part of it, and so can one who is called away. The protocol can neither prevent that
nor prove intent, so the dealer puts each such event on record, as a `Caveat`. A caveat changes no
verdict and accuses nobody, but a table that sees many about one player can draw its own conclusion.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from lanplay.i18n.facts import Phrasebook
from lanplay.i18n.sentences import sentence, tr

# Fewer than this about one player are what a bad spot of Wi-Fi brings.
_MANY = 3


class CaveatKind(StrEnum):
    """The gravest come first."""

    PICK_DROPPED = "pick-dropped"
    PICK_WITHHELD = "pick-withheld"
    PASS = "pass"
    REDRAW = "redraw"
    CARD_DROPPED = "card-dropped"
    IDLE_REGROUPS = "idle-regroups"
    DECK = "deck"


_TOUCH_A_PICK = (CaveatKind.PICK_DROPPED, CaveatKind.PICK_WITHHELD, CaveatKind.PASS)
_LOSSES = (CaveatKind.PICK_DROPPED, CaveatKind.PICK_WITHHELD, CaveatKind.REDRAW)


class _InFull(Phrasebook):
    """By the name of the kind. `subjects` and `others` are names, and `n` counts the subjects."""

    PICK_DROPPED = (
        "The sealed pick of {subjects} was dropped, perhaps after it had been seen. "
        "The table went on with {others}."
    )
    PICK_WITHHELD = (
        "The locked pick of {subjects} was scored as withheld: the table went on without its "
        "opening, which was never sent, or was left out."
    )
    PASS = (
        "{subjects} passed instead of sealing a pick.",
        "{subjects} passed instead of sealing a pick.",
    )
    REDRAW = (
        "A draw was run again without the part of {subjects}, perhaps after its card could be "
        "worked out. The table went on with {others}."
    )
    CARD_DROPPED = (
        "A card that {subjects} had seen was put aside, and not played.",
        "A card that {subjects} had seen was put aside, and not played.",
    )
    IDLE_REGROUPS = (
        "{others} held the game up to settle who plays, with no change of players (times: {times})."
    )
    DECK = "The deck takes the name of a built-in one, but has other cards."


class _InShort(Phrasebook):
    """The same, for all caveats of a kind at once."""

    PICK_DROPPED = "A sealed pick of {subjects} was dropped, and may have been seen."
    PICK_WITHHELD = "A locked pick of {subjects} was scored as withheld."
    PASS = "{subjects} passed instead of picking.", "{subjects} passed instead of picking."
    REDRAW = "A draw was run again without {subjects}."
    CARD_DROPPED = (
        "A card that {subjects} had seen was put aside.",
        "A card that {subjects} had seen was put aside.",
    )
    IDLE_REGROUPS = "The game was held up to settle who plays, though nobody came or went."
    DECK = "The deck has a built-in name, but other cards."


@dataclass(frozen=True)
class Caveat:
    """One such thing. A transcript shows that it happened, but never why."""

    kind: CaveatKind
    # As the audit numbers the results. None if it is about no card.
    card: int | None = None
    # Whose pick, part or card it was.
    subjects: tuple[str, ...] = ()
    # Who else could have gained or lost by it.
    others: tuple[str, ...] = ()
    # The round that it happened in.
    deal: bytes = b""
    times: int = 1

    @property
    def message(self) -> str:
        says = _InFull[self.kind.name]
        fact = says(
            n=len(self.subjects), subjects=self.subjects, others=self.others, times=self.times
        )
        if self.card is None:
            return sentence(fact)
        return about_card(self.card, sentence(fact))

    def as_json(self) -> dict[str, object]:
        return {
            "kind": self.kind.value,
            "card": self.card,
            "players": list(dict.fromkeys((*self.subjects, *self.others))),
            "message": self.message,
        }


def about_card(number: int, text: str) -> str:
    return tr("Card {number}: {text}", number=number, text=text)


def accuses_nobody() -> str:
    return tr("A caveat accuses nobody: a closed lid or a mishap can cause one.")


def merged(caveats: Iterable[Caveat]) -> tuple[Caveat, ...]:
    """A run of idle regroups is one caveat, with a count."""
    kept: list[Caveat] = []
    for caveat in caveats:
        repeats_the_last = bool(kept) and replace(kept[-1], times=1) == caveat
        if caveat.kind is CaveatKind.IDLE_REGROUPS and repeats_the_last:
            kept[-1] = replace(caveat, times=kept[-1].times + 1)
        else:
            kept.append(caveat)
    return tuple(kept)


def touch_a_pick(caveats: Iterable[Caveat]) -> bool:
    """Whether any of them means that someone's pick didn't count."""
    return any(caveat.kind in _TOUCH_A_PICK for caveat in caveats)


def in_short(caveats: Sequence[Caveat]) -> list[str]:
    """A sentence for each kind that occurred, after one on whoever stands out."""
    sentences = standing_out(caveats)
    for kind in CaveatKind:
        found = [caveat for caveat in caveats if caveat.kind is kind]
        if not found:
            continue
        subjects = tuple(_times_as_subject(found))
        says = _InShort[kind.name]
        sentences.append(sentence(says(n=len(subjects), subjects=subjects)))
    return sentences


def standing_out(caveats: Sequence[Caveat]) -> list[str]:
    """A sentence on each player whom most of many caveats are about.

    Only a pass is a player's own signed act. In all other kinds they may be the one who was
    wronged, so those never make them stand out.
    """
    passes = [caveat for caveat in caveats if caveat.kind is CaveatKind.PASS]
    losses = [caveat for caveat in caveats if caveat.kind in _LOSSES]
    total = len(caveats)
    sentences = [
        tr("{name} stands out, in {times} of {total} caveats.", name=name, times=times, total=total)
        for name, times in _in_most(passes, total)
    ]
    sentences += [
        tr(
            "The table went on without {name} in {times} of {total} caveats.",
            name=name,
            times=times,
            total=total,
        )
        for name, times in _in_most(losses, total)
    ]
    return sentences


def _in_most(caveats: Sequence[Caveat], total: int) -> list[tuple[str, int]]:
    """Who is the subject of many of these, and of more than half of `total`, and how often."""
    needed = max(_MANY, total // 2 + 1)
    tally = _times_as_subject(caveats)
    return [(name, times) for name, times in tally.items() if times >= needed]


def _times_as_subject(caveats: Sequence[Caveat]) -> Counter[str]:
    tally = Counter[str]()
    for caveat in caveats:
        tally.update(caveat.subjects)
    return tally
