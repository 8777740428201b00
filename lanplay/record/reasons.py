"""Why a transcript fails its audit, in the player's language.

Every failure is a `ProtocolError`, of one of three sorts. The protocol gives a code to those of its
own that a player is likely to meet, and each code has its sentence here. The dealer and the audit
raise `UnsoundGame`, which holds a fact. Any other is a technical detail, and stays in English.
"""

from lanplay.i18n.facts import Phrasebook
from lanplay.i18n.sentences import sentence
from lanplay_protocol.errors import ErrorCode, ProtocolError


class Reason(Phrasebook):
    """Each stands by itself, after a colon. "It" is the file, or the part of it that failed."""

    # Named like the protocol's `ErrorCode`.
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
    CARD_MISSING = "a card that was drawn is missing, or isn't the one that the players signed"
    STRAY_CARD = "it holds a card that wasn't drawn"
    UNSIGNED = "nobody signed it"
    STRANGE_PROOF = "it is about a stranger or another game"


class UnsoundGame(ProtocolError):
    """The bytes are well formed, but the dealer or the audit can't accept the game in them."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason.value)
        self.fact = reason()


def describe_code(code: ErrorCode) -> str:
    return sentence(Reason[code.name]())


def describe_error(error: ProtocolError) -> str:
    if isinstance(error, UnsoundGame):
        return sentence(error.fact)
    if error.code is not None:
        return describe_code(error.code)
    return str(error)
