"""One card's reveal on the page: the card, the verdict, and everyone's pick."""

from collections.abc import Iterator, Mapping, Sequence

from lanplay.games.base import Option, Result
from lanplay.i18n.facts import Fact
from lanplay.i18n.sentences import sentence, sentences, tr, tr_as
from lanplay.ui.export.cards import card_face
from lanplay.ui.export.markup import Html, Prose, classes, tag
from lanplay.ui.wording.game import describe_pick, label_of
from lanplay.ui.wording.recap import is_on_a_scale, subjects_of, views_of, voters

_MOODS = {True: "hit", False: "miss", None: "open"}


def reveal(result: Result, notes: Sequence[Fact], prose: Prose) -> Html:
    """`notes` tell what happened between this card and the next."""
    if is_on_a_scale(result):
        picks = _scales(result, prose)
    else:
        picks = _groups(result)
    withheld = [name for name, pick in result.picks.items() if not pick]
    asides = [describe_pick(result, name) for name in (*withheld, *result.passed)]
    asides += sentences(notes)
    story = (
        tag("h4", prose(sentence(result.verdict)), class_=_MOODS[result.scored]),
        tag("p", prose(sentence(result.reason))),
        *picks,
        *(tag("p", prose(line), class_="aside") for line in asides),
    )
    return tag("article", card_face(result.card), tag("div", story), class_="reveal")


def chip(name: str, *styles: str) -> Html:
    return tag("bdi", name, class_=classes("chip", *styles))


def scale(
    options: Sequence[Option], subject: str, own: Option | None, others: Mapping[str, Option]
) -> Html:
    """A column for each step, holding the names of those who chose it."""

    def step(option: Option) -> Html:
        friends = [name for name, seen in others.items() if seen == option]
        if option == own:
            chips = [chip(f"♦{subject}", "self"), *(chip(name, "match") for name in friends)]
        else:
            chips = [chip(name) for name in friends]
        return tag("div", tag("small", label_of(option)), chips)

    return tag("div", map(step, options), class_="scale")


def _scales(result: Result, prose: Prose) -> Iterator[Html]:
    for subject in subjects_of(result):
        own, others = views_of(result, subject)
        yield tag("h5", prose(tr("About {name}", name=subject)))
        yield scale(result.options, subject, own, others)


def _groups(result: Result) -> Iterator[Html]:
    colours = {label_of(option): option.colour for option in result.options}
    picked = tr_as("an arrow from the pickers to their pick", "picked")
    arrow = tag("span", "→", role="img", aria_label=picked)
    for chosen, names in voters(result).items():
        pickers = tag("span", (chip(name, "quiet", colours.get(name, "")) for name in names))
        yield tag("div", pickers, arrow, chip(label_of(chosen), chosen.colour), class_="group")
