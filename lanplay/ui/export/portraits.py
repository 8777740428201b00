"""Each player's portrait: what they were picked for, and how they and their friends rate them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from lanplay.decks.translated import translated
from lanplay.games.base import Layout, Result
from lanplay.i18n.sentences import tr, tr_plural
from lanplay.ui.export.cards import card_face
from lanplay.ui.export.markup import Html, Prose, classes, tag
from lanplay.ui.export.reveals import scale
from lanplay.ui.wording.game import label_of
from lanplay.ui.wording.recap import Rating, leaders, picked_for, ratings_in


def portraits(colours: Mapping[str, str], results: Sequence[Result], prose: Prose) -> list[Html]:
    """For each name in `colours` about which there is something to tell. A team has one too."""
    picked = [result for result in results if result.layout is Layout.PEOPLE]
    ratings = list(ratings_in(results))
    found = []
    for name, colour in colours.items():
        own = [rating for rating in ratings if rating.subject == name]
        parts = [*_picked_for(name, picked), *_rated(name, own, prose)]
        if parts:
            heading = tag("h3", tag("bdi", name))
            found.append(tag("article", heading, parts, class_=classes("portrait", colour)))
    return found


def _picked_for(name: str, results: Sequence[Result]) -> Iterator[Html]:
    favourite_for = picked_for(results).get(name)
    named_for = [result.card for result in results if _is_picked_by_another(name, result)]
    if favourite_for:
        # Translators: under a player's name, and above the cards for which most picked them.
        yield tag("h4", tr("The table's favourite for"))
        yield tag("div", map(card_face, favourite_for), class_="gallery")
    elif named_for:
        # Translators: under a player's name, and above some cards.
        yield tag("h4", tr("Picked by someone for"))
        yield tag("div", map(card_face, named_for), class_="gallery")
    elif any(name in result.picks for result in results):
        yield tag("p", tr("A mystery: no card stuck."))


def _is_picked_by_another(name: str, result: Result) -> bool:
    by_others = [pick for picker, pick in result.picks.items() if pick and picker != name]
    return any(label_of(pick[0]) == name for pick in by_others)


def _rated(name: str, ratings: Sequence[Rating], prose: Prose) -> Iterator[Html]:
    if not ratings:
        return
    yield tag("h4", tr("Own view (♦), and the friends'"))
    for rating in sorted(ratings, key=lambda rating: rating.own.number, reverse=True):
        card = translated(rating.result.card)
        yield tag("h5", tag("bdi", card.text), class_=classes("trait", card.colour))
        yield scale(rating.result.options, name, rating.own, rating.others)
    matches = Counter(friend for rating in ratings for friend in rating.matches)
    friends, most = leaders(matches)
    if friends:
        known = tr_plural(
            "Known best by {friends}: a match on {matches} of {n} card.",
            "Known best by {friends}: a match on {matches} of {n} cards.",
            len(ratings),
            friends=friends,
            matches=most,
        )
        yield tag("p", prose(known))
