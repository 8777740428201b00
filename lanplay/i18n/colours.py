"""The colours of traits and players, in words. Code and the wire know each by its English name."""

from lanplay.i18n.facts import Phrasebook
from lanplay.i18n.sentences import sentence


class _Name(Phrasebook):
    """A colour by itself, with no noun to agree with."""

    ORANGE = "orange"
    RED = "red"
    YELLOW = "yellow"
    BLUE = "blue"
    PURPLE = "purple"
    GREY = "grey"
    GREEN = "green"


class _Side(Phrasebook):
    """The side of a personality that a colour's traits are about."""

    ORANGE = "getting along"
    RED = "drive and temper"
    YELLOW = "fun and flair"
    BLUE = "thinking"
    PURPLE = "inner life"
    GREY = "order and habits"
    GREEN = "partners and family"


def colour_name(colour: str) -> str:
    return sentence(_Name[colour.upper()]())


def side_of(colour: str) -> str:
    return sentence(_Side[colour.upper()]())
