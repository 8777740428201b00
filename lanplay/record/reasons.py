"""Why a transcript fails its audit, in the player's language.

The protocol knows no language, and its errors are English, as the log wants them. Those that a
player is likely to meet are listed here word for word, which puts them in the catalogue.
"""

from lanplay.i18n.facts import Phrasebook
from lanplay.i18n.sentences import sentence


class Reason(Phrasebook):
    """Each stands by itself, after a colon. "It" is the file, or the part of it that failed."""

    # The protocol's own words.
    NO_TRANSCRIPT = "it is not a lanplay transcript"
    UNKNOWN_FORMAT = "its format is unknown to this version of lanplay, so try a newer one"
    TOO_LARGE = "it is larger than any game"
    CUT_SHORT = "it is cut short or damaged"
    WRONG_SIGNATURE = "a signature is wrong"

    # The dealer's and the audit's.
    UNKNOWN_SETTINGS = "the game's settings or deck are unknown to this version"
    UNPLAYABLE = "the game can't be played with its players and cards"
    SETTINGS_TOO_NEW = "the game's settings are of a later version than its genesis"
    ADDED_NOT_DUE = "the added cards aren't all due to come up"
    OTHER_DECK = "the deck isn't the one that the players signed"
    UNSIGNED = "nobody signed it"
    STRANGE_PROOF = "it is about a stranger or another game"


def reworded(english: str) -> str:
    """Any other reason is a technical detail, and stays as it is."""
    return next((sentence(reason()) for reason in Reason if reason.value == english), english)
