"""What is worth remembering of a game, for the screen, plain mode and the keepsake alike."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean
from typing import NamedTuple, TypeVar

from lanplay.decks.cards import Card
from lanplay.decks.translated import translated
from lanplay.games.base import Entry, Layout, Option, Result, is_majority, results_in
from lanplay.i18n.sentences import tr, tr_plural
from lanplay.ui.wording.game import in_quotation_marks, label_of

_SURPRISES = 3
# More pairs than this at the top, and the title says nothing about any of them.
_MOST_TIED_PAIRS = 3

_Rival = TypeVar("_Rival")


class Highlight(NamedTuple):
    """One line of the recap: names, and a caption that stands beside them."""

    who: tuple[str, ...]
    what: str


@dataclass(frozen=True)
class Rating:
    """How one player saw themselves on one card, and what each of the others first said."""

    subject: str
    result: Result
    own: Option
    others: Mapping[str, Option]

    @property
    def gap(self) -> float:
        """How many steps the others were from the subject, on average."""
        return fmean(abs(seen.number - self.own.number) for seen in self.others.values())

    @property
    def matches(self) -> list[str]:
        return [name for name, seen in self.others.items() if seen == self.own]


def recap(log: Sequence[Entry]) -> dict[str, list[Highlight]]:
    """Highlights under their headings. A heading with nothing to tell is left out."""
    results = results_in(log)
    picked = [
        Highlight((name,), " · ".join(map(_short, cards)))
        for name, cards in picked_for(results).items()
    ]
    return ({tr("Who was picked for what"): picked} if picked else {}) | remarks(results)


def remarks(results: Sequence[Result]) -> dict[str, list[Highlight]]:
    """The recap, but for who was picked for what."""
    ratings = list(ratings_in(results))
    sections = {
        tr("The biggest surprises"): _surprises(ratings),
        tr("Who thinks alike"): [*_alike(results), *_alone(results), *_best_judges(ratings)],
    }
    return {heading: facts for heading, facts in sections.items() if facts}


def voters(result: Result) -> dict[Option, list[str]]:
    """For each option that was picked, the favourite first."""
    names: dict[Option, list[str]] = {}
    for name, pick in result.picks.items():
        if pick:
            names.setdefault(pick[0], []).append(name)
    return dict(sorted(names.items(), key=lambda item: -len(item[1])))


def picked_for(results: Sequence[Result]) -> dict[str, list[Card]]:
    """A card goes to its clear favourite, even if that won no point. Most cards first."""
    cards: dict[str, list[Card]] = {}
    for result in sorted(results, key=lambda result: not result.scored):
        votes = Counter(label_of(pick[0]) for pick in result.picks.values() if pick)
        favourites, most = leaders(votes)
        if result.layout is Layout.PEOPLE and len(favourites) == 1 and most > 1:
            cards.setdefault(favourites[0], []).append(result.card)
    return dict(sorted(cards.items(), key=lambda item: -len(item[1])))


def ratings_in(results: Sequence[Result]) -> Iterator[Rating]:
    """Wherever both a self-image and someone else's view were shown."""
    for result in results:
        if result.layout not in (Layout.SCALE, Layout.MUTUAL):
            continue
        shown = {name: pick for name, pick in result.picks.items() if pick}
        for subject in [result.focus] if result.focus else shown:
            others = {name: pick[-1] for name, pick in shown.items() if name != subject}
            if subject in shown and others:
                yield Rating(subject, result, shown[subject][0], others)


def _short(card: Card) -> str:
    text = translated(card).text
    return text if card.kind == "picture" else in_quotation_marks(text)


def leaders(counts: Mapping[_Rival, int]) -> tuple[tuple[_Rival, ...], int]:
    """All who share the highest count, and that count."""
    most = max(counts.values(), default=0)
    return tuple(rival for rival, count in counts.items() if count == most), most


def _single_picks(result: Result) -> dict[str, Option]:
    return {name: pick[0] for name, pick in result.picks.items() if pick and len(pick) == 1}


def _alike(results: Sequence[Result]) -> list[Highlight]:
    rounds = list(map(_single_picks, results))

    def agreements(names: Sequence[str]) -> int:
        shared = ({picks.get(name) for name in names} for picks in rounds)
        return sum(len(chosen) == 1 and None not in chosen for chosen in shared)

    everyone = sorted({name for picks in rounds for name in picks})
    pairs, most = leaders({pair: agreements(pair) for pair in combinations(everyone, 2)})
    if most < 2:
        return []
    # Translators: beside two names or more. Both numbers are at least 2.
    what = tr("agreed on {agreed} of {cards} cards", agreed=most, cards=len(results))
    together = tuple(sorted({name for pair in pairs for name in pair}))
    if agreements(together) == most:
        return [Highlight(together, what)]
    return [Highlight(pair, what) for pair in pairs] if len(pairs) <= _MOST_TIED_PAIRS else []


def _alone(results: Sequence[Result]) -> list[Highlight]:
    times: Counter[str] = Counter()
    for picks in map(_single_picks, results):
        votes = Counter(picks.values())
        if len(picks) > 2:
            times.update({name: int(votes[pick] == 1) for name, pick in picks.items()})
    names, most = leaders(times)
    if most < 2 or len(names) == len(times):
        return []
    # Translators: beside one name, or several. Nobody else picked as they did.
    what = tr_plural(
        "stood alone on {cards} cards", "each stood alone on {cards} cards", len(names), cards=most
    )
    return [Highlight(names, what)]


def _best_judges(ratings: Sequence[Rating]) -> list[Highlight]:
    matches = Counter({name: 0 for rating in ratings for name in rating.others})
    matches.update(name for rating in ratings for name in rating.matches)
    names, most = leaders(matches)
    if len(names) == len(matches):
        return []
    if len(names) == 1:
        # Translators: beside one name.
        what = tr_plural(
            "read people best, with a match on {n} card",
            "read people best, with a match on {n} cards",
            most,
        )
    else:
        # Translators: beside several names.
        what = tr_plural(
            "read people best, each with a match on {n} card",
            "read people best, each with a match on {n} cards",
            most,
        )
    return [Highlight(names, what)]


def _surprises(ratings: Sequence[Rating]) -> list[Highlight]:
    missed = (r for r in ratings if not is_majority(len(r.matches), len(r.others)))
    return list(map(_surprise, sorted(missed, key=lambda rating: -rating.gap)[:_SURPRISES]))


def _surprise(rating: Rating) -> Highlight:
    """It quotes the answers that were furthest off, and says whose they were."""

    def who_said(answer: Option) -> tuple[str, ...]:
        return tuple(name for name, seen in rating.others.items() if seen == answer)

    own = rating.own
    tied, _ = leaders({seen: abs(seen.number - own.number) for seen in rating.others.values()})
    furthest, *opposite = sorted(tied, key=lambda seen: seen.number)
    names = who_said(furthest)
    said = {"own": label_of(own), "card": _short(rating.result.card), "seen": label_of(furthest)}
    if opposite:
        # Translators: beside one name. {own}, {seen} and {higher} are ratings, and {card} is a
        # trait. {names} and {others} are each one name or several.
        what = tr(
            "said {own} to {card}; {names} said {seen}, and {others} said {higher}",
            names=names,
            others=who_said(opposite[0]),
            higher=label_of(opposite[0]),
            **said,
        )
    elif len(names) == len(rating.others) > 1:
        # Translators: beside one name. {own} and {seen} are ratings, and {card} is a trait.
        what = tr("said {own} to {card}; the whole panel said {seen}", **said)
    else:
        # Translators: the same. The plural is for several {names}.
        what = tr_plural(
            "said {own} to {card}; {names} said {seen}",
            "said {own} to {card}; {names} said {seen}",
            len(names),
            names=names,
            **said,
        )
    return Highlight((rating.subject,), what)
