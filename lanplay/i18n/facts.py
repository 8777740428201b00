"""What a game has to tell, as data. `sentences.py` alone turns it into words."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Union

# A tuple is a list of things, such as names.
Particular = Union[str, int, "Fact", tuple[Union[str, "Fact"], ...]]


class Phrasebook(Enum):
    """The kinds of fact that one part of lanplay can state, each with its English.

    A member's value is a `str.format` template, or a singular and a plural one, between which the
    particular `n` decides. Calling a member gives a fact: `Says.SWAPPED(who="Ada")`.
    """

    def __call__(self, **particulars: Particular) -> "Fact":
        return Fact(self, particulars)


@dataclass(frozen=True)
class Fact:
    """One thing that is so. People's text is only ever among the particulars."""

    kind: Phrasebook
    particulars: Mapping[str, Particular]
