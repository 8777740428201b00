"""All that One of Us can say."""

from lanplay.i18n.facts import Phrasebook


class Teaches(Phrasebook):
    """How it is played. A lesson's line has at most 76 letters."""

    LESSON_PICK = "A card appears. In silence, pick the player whom it suits best."
    LESSON_MAJORITY = "If most of you pick the same person, the table wins a point."
    LESSON_TARGET = "You play together: reach the target before the cards run out."
    LESSON_ALL_AGREE = "All of you must pick the same person to win the card."
    LESSON_RUN = "The first disagreement ends the run. How far can you get?"

    RULE_PICKING = (
        "You all play on one side. For each card, pick in secret the player whom it suits best. "
        "That can be you, and any link counts: they love it, hate it or look like it."
    )
    RULE_SCORING = (
        "The picks are shown together. When more than half of you chose the same person, the table "
        "wins a point. Every card is played, and the target (10 of 15, unless changed) wins."
    )
    RULE_SWAPPING = "Anyone can swap a card for a spare one, until the last pick is in."
    RULE_WE_ARE_ONE = (
        "We are One: every card needs all of you to agree, and the first miss ends the run."
    )
    RULE_TEAMS = (
        "Teams: two people share a colour, pick as one and are picked as one. On two laptops they "
        "may point, but not talk. If their picks differ, they agree with nobody."
    )


class Offers(Phrasebook):
    """The lobby's settings, and its advice about them."""

    VARIANT_CLASSIC = "classic"
    VARIANT_WE_ARE_ONE = "we-are-one"
    DIAL_TARGET = "Points to win"
    TARGET_TOO_HIGH = (
        "{n} card can't give {target} points.",
        "{n} cards can't give {target} points.",
    )
    ONLY_TWO = "One of Us needs 3 players."
    TOO_MANY_COLOURS = "One of Us has 7 colours: pair up in teams."
    TOO_MANY_PLAYERS = "One of Us takes 14 players at most, in 7 teams."
    FIX_PLAY_FEWER_CARDS = "play {cards}"
    FIX_AIM_FOR_POINTS = "aim for {points}"
    FIX_PLAY_DUO = "play Orangino for two"
    FIX_PLAY_ORANGINO = "play Orangino"


class Says(Phrasebook, stored_as="one-of-us"):
    """During a game. What is said `IN_SHORT` or `CHEERED` is for large letters."""

    PICK = "Whom does this card suit best?"
    PLAY_ON = "Play on with extra cards until you have {target}?"
    TOO_FEW = "One of Us needs {n} players or teams."
    SWAPPED = "The card was swapped."
    PLAYS_ON = "The table plays on."
    STOPS = "The table stops here."
    POINT = "A point!"
    NO_POINT = "No point."
    NO_POINT_IN_SHORT = "No point"
    AGREED = "{votes} of {voters} picked {who}."
    DISAGREED = (
        "At most {n} of {voters} agreed, and it takes {needed}.",
        "At most {n} of {voters} agreed, and it takes {needed}.",
    )
    TARGET_REACHED = "That makes {target}: you win!"
    TARGET_REACHED_LATE = "That makes {target}, at last."
    OUT_OF_REACH = "That is miss number {misses}: the target of {target} is out of reach."
    POINTS_OF = "Points {points} of {target}"
    POINTS_PAST = "Points {points} (target {target})"
    OVERTIME = "Overtime"
    WON = "You won, with {n} point from {cards}.", "You won, with {n} points from {cards}."
    LOST = "You lost, with {n} point from {cards}.", "You lost, with {n} points from {cards}."
    LOST_IN_OVERTIME = (
        "You lost after {n} extra card. Points: {points}.",
        "You lost after {n} extra cards. Points: {points}.",
    )
    GOT_THERE = (
        "You got there: {n} point, in {cards} cards.",
        "You got there: {n} points, in {cards} cards.",
    )
    GOT_THERE_IN_SHORT = "At last!"
    RUN = "Run {n}"
    RUN_CHEERED = "Run of {n}"
    RUN_OF_11 = "A run of {n}. One mind in several bodies."
    RUN_OF_9 = "A run of {n}. You finish each other's sentences."
    RUN_OF_7 = "A run of {n}. Old friends, and it shows."
    RUN_OF_4 = "A run of {n}. Getting to know you."
    SHORT_RUN = "A run of {n}. Have you all met before?"
