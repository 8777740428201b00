"""One card's reveal on the page: the card, the verdict, and everyone's pick."""

from collections.abc import Iterator, Mapping, Sequence

from lanplay.games.base import Layout, Option, Result
from lanplay.i18n.facts import Fact
from lanplay.i18n.sentences import sentence, sentences, tr, tr_as
from lanplay.ui.export.cards import card_face
from lanplay.ui.export.markup import Html, Prose, classes, tag
from lanplay.ui.wording.game import describe_pick, label_of
from lanplay.ui.wording.recap import voters

_MOODS = {True: "hit", False: "miss", None: "open"}


def reveal(result: Result, notes: Sequence[Fact], prose: Prose) -> Html:
    """`notes` tell what happened between this card and the next."""
    on_a_scale = result.layout in (Layout.SCALE, Layout.MUTUAL)
    odd = [describe_pick(result, name) for name, pick in result.picks.items() if not pick]
    odd += [describe_pick(result, name) for name in result.passed]
    story = (
        tag("h4", prose(sentence(result.verdict)), class_=_MOODS[result.scored]),
        tag("p", prose(sentence(result.reason))),
        *(_scales(result, prose) if on_a_scale else _groups(result)),
        *(tag("p", prose(line), class_="aside") for line in (*odd, *sentences(notes))),
    )
    return tag("article", card_face(result.card), tag("div", story), class_="reveal")


def chip(name: str, *styles: str) -> Html:
    return tag("bdi", name, class_=classes("chip", *styles))


def scale(
    options: Sequence[Option], subject: str, own: Option | None, others: Mapping[str, Option]
) -> Html:
    """A column for each step, holding the names of those who chose it."""

    def step(option: Option) -> Html:
        is_own = option == own
        names = [chip(f"♦{subject}", "self")] if is_own else []
        names += [chip(n, "match" if is_own else "") for n, o in others.items() if o == option]
        return tag("div", tag("small", label_of(option)), names)

    return tag("div", map(step, options), class_="scale")


def _scales(result: Result, prose: Prose) -> Iterator[Html]:
    shown = {name: pick for name, pick in result.picks.items() if pick}
    for subject in [result.focus] if result.focus else result.picks:
        own = shown[subject][0] if subject in shown else None
        others = {name: pick[-1] for name, pick in shown.items() if name != subject}
        yield tag("h5", prose(tr("About {name}", name=subject)))
        yield scale(result.options, subject, own, others)


def _groups(result: Result) -> Iterator[Html]:
    colours = {label_of(option): option.colour for option in result.options}
    for chosen, names in voters(result).items():
        pickers = tag("span", (chip(name, "quiet", colours.get(name, "")) for name in names))
        arrow = tag(
            "span",
            "→",
            role="img",
            aria_label=tr_as("an arrow from the pickers to their pick", "picked"),
        )
        yield tag("div", pickers, arrow, chip(label_of(chosen), chosen.colour), class_="group")
