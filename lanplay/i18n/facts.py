"""What a game has to tell, as data.

Every laptop plays the same game, but each may speak another language. So the rules never write a
sentence. They state a `Fact`: which entry of a `Phrasebook` applies, and the particulars that fill
it, such as names and numbers. `sentences.py` alone turns a fact into words.

A game's outcome is also stored on the player's disk, as the name of its book and of its entry. Such
a book is given its name in its class line, so that the class is free to move or be renamed:

    class Says(Phrasebook, stored_as="orangino"):
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Union

# A tuple is a list of things, such as names.
Particular = Union[str, int, "Fact", tuple[Union[str, "Fact"], ...]]

STORED_NAMES: dict[type["Phrasebook"], str] = {}


class Phrasebook(Enum):
    """The kinds of fact that one part of lanplay can state, each with its English.

    A member's value is a `str.format` template, or a singular and a plural one, between which the
    particular `n` decides. Calling a member gives a fact: `Says.SWAPPED(who="Ada")`.
    """

    def __init_subclass__(cls, stored_as: str | None = None) -> None:
        if stored_as is not None:
            STORED_NAMES[cls] = stored_as

    def __call__(self, **particulars: Particular) -> "Fact":
        return Fact(self, particulars)


@dataclass(frozen=True)
class Fact:
    """One thing that is so. People's text is only ever among the particulars."""

    kind: Phrasebook
    particulars: Mapping[str, Particular]
