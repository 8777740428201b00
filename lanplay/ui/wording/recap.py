"""What is worth remembering of a game, for the screen, plain mode and the keepsake alike.

A recap is worked out from the results alone, so it needs to know no game. Where people were picked,
it tells who was picked for what. Where they were rated, it tells whose view of themselves was
furthest from the others'. In both it looks for players who think alike, or unlike all the rest.
A remark that would fit everyone, or that rests on too little, is left out.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, TypeVar

from lanplay.decks.cards import Card
from lanplay.decks.translated import translated
from lanplay.games.base import Entry, Layout, Option, Result, is_majority, results_in
from lanplay.i18n.sentences import tr, tr_plural
from lanplay.ui.wording.game import in_quotation_marks, label_of

_MOST_SURPRISES = 3
# What happened on fewer cards than this is chance.
_FEWEST_CARDS = 2
# More pairs than this at the top, and the title says nothing about any of them.
_MOST_TIED_PAIRS = 3

_Rival = TypeVar("_Rival")
_Item = TypeVar("_Item")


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
        gaps = [abs(seen.number - self.own.number) for seen in self.others.values()]
        return sum(gaps) / len(gaps)

    @property
    def matches(self) -> list[str]:
        return [name for name, seen in self.others.items() if seen == self.own]

    @property
    def is_matched_by_most(self) -> bool:
        return is_majority(len(self.matches), len(self.others))


def recap(log: Sequence[Entry]) -> dict[str, list[Highlight]]:
    """Highlights under their headings. A heading with nothing to tell is left out."""
    results = results_in(log)
    picked = [
        Highlight((name,), " · ".join(map(_short, cards)))
        for name, cards in picked_for(results).items()
    ]
    if not picked:
        return remarks(results)
    return {tr("Who was picked for what"): picked, **remarks(results)}


def remarks(results: Sequence[Result]) -> dict[str, list[Highlight]]:
    """All of the recap except who was picked for what."""
    ratings = list(ratings_in(results))
    sections = {
        tr("The biggest surprises"): _surprises(ratings),
        tr("Who thinks alike"): [*_alike(results), *_alone(results), *_best_judges(ratings)],
    }
    return {heading: highlights for heading, highlights in sections.items() if highlights}


def voters(result: Result) -> dict[Option, list[str]]:
    """Who picked each option, with the favourite option first."""
    names: dict[Option, list[str]] = {}
    for name, pick in result.picks.items():
        if pick:
            names.setdefault(pick[0], []).append(name)
    return _longest_first(names)


def picked_for(results: Sequence[Result]) -> dict[str, list[Card]]:
    """The cards for which each player was the clear favourite, even if that won no point.

    The player with the most cards comes first.
    """
    about_people = [result for result in results if result.layout is Layout.PEOPLE]
    hits = [result for result in about_people if result.scored]
    misses = [result for result in about_people if not result.scored]
    cards: dict[str, list[Card]] = {}
    for result in hits + misses:
        votes = Counter(label_of(pick[0]) for pick in result.picks.values() if pick)
        favourites, most = leaders(votes)
        has_clear_favourite = len(favourites) == 1 and most > 1
        if has_clear_favourite:
            cards.setdefault(favourites[0], []).append(result.card)
    return _longest_first(cards)


def _longest_first(lists: Mapping[_Rival, list[_Item]]) -> dict[_Rival, list[_Item]]:
    rivals = sorted(lists, key=lambda rival: len(lists[rival]), reverse=True)
    return {rival: lists[rival] for rival in rivals}


def ratings_in(results: Sequence[Result]) -> Iterator[Rating]:
    """A rating for each player and card where both their own view and another's were shown."""
    for result in results:
        if not is_on_a_scale(result):
            continue
        for subject in subjects_of(result):
            own, others = views_of(result, subject)
            if own is not None and others:
                yield Rating(subject, result, own, others)


def is_on_a_scale(result: Result) -> bool:
    return result.layout in (Layout.SCALE, Layout.MUTUAL)


def subjects_of(result: Result) -> list[str]:
    """Who was rated: the focus player, or everyone if there is none."""
    if result.focus:
        return [result.focus]
    return list(result.picks)


def views_of(result: Result, subject: str) -> tuple[Option | None, dict[str, Option]]:
    """The subject's rating of themselves, if it was shown, and the others' ratings of them.

    Where two rate each other, a pick holds the picker's own rating first, and the other's last.
    """
    shown = {name: pick for name, pick in result.picks.items() if pick}
    others = {name: pick[-1] for name, pick in shown.items() if name != subject}
    if subject not in shown:
        return None, others
    own = shown[subject][0]
    return own, others


def _short(card: Card) -> str:
    text = translated(card).text
    if card.kind == "picture":
        return text
    return in_quotation_marks(text)


def leaders(counts: Mapping[_Rival, int]) -> tuple[tuple[_Rival, ...], int]:
    """All who share the highest count, and that count."""
    most = max(counts.values(), default=0)
    tied = tuple(rival for rival, count in counts.items() if count == most)
    return tied, most


def _single_picks(result: Result) -> dict[str, Option]:
    return {name: pick[0] for name, pick in result.picks.items() if pick and len(pick) == 1}


def _alike(results: Sequence[Result]) -> list[Highlight]:
    """The pairs who most often picked the same, as one group if they did so on the same cards."""
    rounds = [_single_picks(result) for result in results]

    def agreements(names: Sequence[str]) -> int:
        return sum(_all_agree(names, picks) for picks in rounds)

    everyone = sorted({name for picks in rounds for name in picks})
    by_pair = {pair: agreements(pair) for pair in combinations(everyone, 2)}
    pairs, most = leaders(by_pair)
    if most < _FEWEST_CARDS:
        return []
    # Translators: beside two names or more. Both numbers are at least 2.
    what = tr("agreed on {agreed} of {cards} cards", agreed=most, cards=len(results))
    together = tuple(sorted({name for pair in pairs for name in pair}))
    if agreements(together) == most:
        return [Highlight(together, what)]
    if len(pairs) > _MOST_TIED_PAIRS:
        return []
    return [Highlight(pair, what) for pair in pairs]


def _all_agree(names: Sequence[str], picks: Mapping[str, Option]) -> bool:
    chosen = {picks.get(name) for name in names}
    return len(chosen) == 1 and None not in chosen


def _alone(results: Sequence[Result]) -> list[Highlight]:
    """Who most often picked what nobody else did, in rounds with three picks or more."""
    times: Counter[str] = Counter()
    for result in results:
        picks = _single_picks(result)
        if len(picks) < 3:
            continue
        votes = Counter(picks.values())
        for name, pick in picks.items():
            is_alone = votes[pick] == 1
            # Those who never were are counted too, with 0.
            times[name] += int(is_alone)
    names, most = leaders(times)
    all_are_tied = len(names) == len(times)
    if most < _FEWEST_CARDS or all_are_tied:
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
    all_are_tied = len(names) == len(matches)
    if all_are_tied:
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
    missed = [rating for rating in ratings if not rating.is_matched_by_most]
    missed.sort(key=lambda rating: rating.gap, reverse=True)
    return [_surprise(rating) for rating in missed[:_MOST_SURPRISES]]


def _surprise(rating: Rating) -> Highlight:
    """It quotes the answers that were furthest off, and says whose they were."""

    def who_said(answer: Option) -> tuple[str, ...]:
        return tuple(name for name, seen in rating.others.items() if seen == answer)

    own = rating.own
    distances = {seen: abs(seen.number - own.number) for seen in rating.others.values()}
    # Two answers can be equally far off: one below the subject's own, and one above.
    tied, _ = leaders(distances)
    furthest, *opposite = sorted(tied, key=lambda seen: seen.number)
    names = who_said(furthest)
    is_whole_panel = len(names) > 1 and len(names) == len(rating.others)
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
    elif is_whole_panel:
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
