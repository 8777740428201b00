"""The one place where facts and templates become sentences, in the player's language.

A template is a whole sentence or label, written out in the call so that it can be extracted. It is
never built from pieces, since languages order and inflect those differently. People's text goes
in only as a particular. What is worked out at import, before the language is known, or in a game's
rules, is a `Phrasebook`'s fact instead.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from lanplay.i18n.conjunctions import spanish_list, spanish_template
from lanplay.i18n.facts import Fact, Particular
from lanplay.i18n.language import spoken


def tr(template: str, /, **particulars: Particular) -> str:
    return _filled(spoken().messages.gettext(template), particulars)


def tr_plural(singular: str, plural: str, n: int, /, **particulars: Particular) -> str:
    """`n` chooses the form, and fills `{n}`."""
    return _filled(spoken().messages.ngettext(singular, plural, n), {"n": n, **particulars})


def tr_as(context: str, template: str, /, **particulars: Particular) -> str:
    """For a word or two that a translator can't place alone, or that English uses in two senses."""
    return _filled(spoken().messages.pgettext(context, template), particulars)


def sentence(fact: Fact) -> str:
    template: str | tuple[str, str] = fact.kind.value
    if isinstance(template, str):
        return _filled(spoken().messages.gettext(template), fact.particulars)
    n = fact.particulars["n"]
    assert isinstance(n, int)
    return _filled(spoken().messages.ngettext(*template, n), fact.particulars)


def sentences(facts: Iterable[Fact]) -> list[str]:
    return list(map(sentence, facts))


def listed(names: Sequence[str], style: Literal["standard", "or"] = "standard") -> str:
    """Such as "Ada, Bo and Cy", or "Ada, Bo or Cy"."""
    from babel.lists import format_list

    joined = format_list(names, style, spoken().locale)
    if spoken().code == "es" and len(names) > 1:
        return spanish_list(joined, names[-1])
    return joined


def labelled(label: str, value: str) -> str:
    """Such as "Cards: 15". French puts a space before the colon."""
    return tr("{label}: {value}", label=label, value=value)


def in_figures(number: int) -> str:
    """Such as "10,000", which in German would mean ten."""
    from babel.numbers import format_decimal

    return format_decimal(number, locale=spoken().locale)


def _filled(template: str, particulars: Mapping[str, Particular]) -> str:
    words = {name: _words(each) for name, each in particulars.items()}
    if spoken().code == "es":
        template = spanish_template(template, words)
    return template.format(**words)


def _words(particular: Particular) -> str | int:
    if isinstance(particular, tuple):
        return listed([str(_words(each)) for each in particular])
    if isinstance(particular, Fact):
        return sentence(particular)
    return particular
