"""Settles each of the reader's guesses, in favour of what the file's owner has chosen."""

from collections.abc import Collection, Mapping, Sequence
from typing import TypeVar, cast

from lanplay.decks.choices import Choice, ChoiceName, Choices, Way, cannot_be_read
from lanplay.decks.readers.collector import BadFile

W = TypeVar("W", str, int, bool)


class Decider:
    """Knows the owner's choices, and keeps those that are worth offering to them."""

    def __init__(self, choices: Choices) -> None:
        self.offered: list[Choice] = []
        self._unused = choices.as_json()

    def decide(
        self,
        name: ChoiceName,
        guess: W,
        *,
        likely: Sequence[W],
        possible: Collection[W],
        labels: Mapping[Way, str] | None = None,
    ) -> W:
        """The owner may choose any `possible` way, but is offered only the `likely` ones."""
        way = cast(W, self._unused.pop(name, guess))
        if way != guess and way not in possible:
            raise BadFile(str(cannot_be_read(name)))
        ways: tuple[Way, ...] = tuple(dict.fromkeys([guess, *likely, way]))
        if len(ways) > 1:
            self.offered.append(Choice(name, way, ways, labels or {}))
        return way

    def check_all_were_used(self) -> None:
        """A choice that no step asked about mustn't seem to have had an effect."""
        for name in self._unused:
            raise BadFile(str(cannot_be_read(name)))
