"""All that Orangino can say."""

from lanplay.i18n.facts import Phrasebook


class Teaches(Phrasebook):
    """How it is played. A lesson's line has at most 76 letters."""

    LESSON_RATE = "One player is in focus. All rate, in silence, how well a trait fits them."
    LESSON_COINS = "The focus player wins coins when the others give the same number."
    LESSON_PERSUADE = "A few matches? Talk the rest round. The most coins wins."
    LESSON_SAY_WHY = "The others show their numbers first, and each says why."
    LESSON_SHOW_LAST = "The focus player shows last, and wins a point for each match."
    LESSON_TALK = "The numbers are shown, and you talk about the differences."
    LESSON_NO_WINNER = "Nothing is scored and nobody wins."
    LESSON_RATE_BOTH = "A trait appears. In silence, rate yourself, then the other player."
    LESSON_COMPARE = "See how your self-image compares with their view of you."
    LESSON_NO_SCORE = "Nothing is scored: the talk is the game."

    RULE_RATING = (
        "You take turns in focus; the others are the panel. All of you rate in secret how well the "
        "trait describes the focus player: 1 not at all, 2 somewhat, 3 mostly, 4 very well. A "
        "match is a panel member with the focus player's number. Once a turn, they may swap the "
        "card."
    )
    RULE_COINS = (
        "Coins: the whole panel matching pays 2, and more than half pays 1. On an orange card, "
        "either pays the focus player's own number. With fewer matches, they may try to persuade "
        "the rest, for 1 coin; failing that, they may take a second card. With no match, the turn "
        "passes."
    )
    RULE_REASONS = (
        "Reasons: the panel shows and explains first. The focus player shows last, and wins a "
        "point for each match. No markers: the same talk, with no score."
    )
    RULE_DUO = "Duo: two players rate themselves and each other on the same card."


class Offers(Phrasebook):
    """The lobby's settings, and its advice about them."""

    VARIANT_COINS = "coins"
    VARIANT_REASONS = "reasons"
    VARIANT_NO_MARKERS = "no-markers"
    VARIANT_DUO = "duo"
    DIAL_TURNS = "Turns each"
    DIAL_MINUTES = "Time limit"
    NO_TIME_LIMIT = "none"
    DIAL_ORDER = "Reveal"
    REVEAL_TOGETHER = "together"
    REVEAL_PANEL_FIRST = "panel first"

    TOO_MANY_FOR_DUO = "Duo is for 2 players."
    DUO_SUITS_TWO = "Duo is made for two."
    TOO_FEW_CARDS = (
        "That takes {n} card, and the choice holds {pool}.",
        "That takes {n} cards, and the choice holds {pool}.",
    )
    FIX_PLAY_NO_MARKERS = "play no-markers"
    FIX_PLAY_DUO = "play duo"
    FIX_PLAY_TURNS = "play {n} turn each", "play {n} turns each"
    FIX_USE_EVERY_CARD = "use every card"


class Says(Phrasebook, stored_as="orangino"):
    """During a game. `focus` is the focus player, and `panel` the number of the others.

    A singular and a plural that are alike in English have a verb that other languages inflect.
    """

    RATING_1 = "not at all"
    RATING_2 = "somewhat"
    RATING_3 = "mostly"
    RATING_4 = "very well"

    RATE = "How well does this describe {focus}?"
    RATE_YOURSELF = "How well does this describe you?"
    RATE_THE_OTHER = "How well does it describe the other player?"
    YOURSELF_FIRST = "Yourself first: press a number to seal your pick."
    NOW_THE_OTHER = "Now the other player: how well does it describe them? Press a number."
    PERSUADE = "Try to talk the others round, for 1 coin?"
    CONCEDE = "Come over to {focus}'s number? All will see who does."
    SECOND_CARD = "Take a second card?"
    SECOND_CARD_OR_COINS = (
        "Take a second card instead of {n} coin?",
        "Take a second card instead of {n} coins?",
    )
    MAY_PERSUADE = "{focus} decides whether to talk the others round."
    MAY_TAKE_SECOND = "{focus} decides on a second card."
    IS_PERSUADING = "{focus} makes a case. Then all will see who comes over."
    MAKE_YOUR_CASE = "Make your case! Then all will see who comes over."
    ORANGE_BONUS = "Bonus: if a majority matches, orange pays the focus player's number in coins."
    WAIT_FOR_A_LAP = "Watch for now: you are dealt in if another lap starts."

    TOO_FEW = "Orangino needs {n} players."
    DUO_NEEDS_BOTH = "Duo needs both of its players."
    SWAPPED = "{who} swapped the card."
    DROPPED_WITH_NO_SPARE = "That card was dropped, and there is no spare."
    TIME_IS_UP = "Time is up."
    TURN_PASSES = "The turn passes."
    TURN_WAITS = "{focus}'s turn waits until they are back."
    ANSWER_WITHHELD = "{focus} withheld their answer, so the turn passes."
    LETS_IT_GO = "{focus} lets it go."
    MAKES_A_CASE = "{focus} makes a case."
    NOBODY_TO_PERSUADE = "Nobody is left to persuade."
    WITHHELD = "{who} (withheld)"
    NOBODY_CAME_OVER = "Nobody came over: still no majority."
    TOO_FEW_CAME_OVER = "{who} came over: still no majority.", "{who} came over: still no majority."
    CAME_OVER = "{who} came over: 1 coin for {focus}!", "{who} came over: 1 coin for {focus}!"
    CAME_OVER_ON_ORANGE = (
        "{who} came over: 1 coin for {focus}! Persuading pays 1 on orange too.",
        "{who} came over: 1 coin for {focus}! Persuading pays 1 on orange too.",
    )
    HAS_A_CHOICE = "A withheld pick made that majority, so {focus} has a choice."
    TAKES_SECOND = "{focus} takes a second card."
    NO_SECOND_TO_SPARE = "No second card can be spared."
    KEEPS = "{focus} keeps {n} coin.", "{focus} keeps {n} coins."

    # Verdicts, and their short forms for large letters.
    NO_COMPARISON = "No comparison."
    NO_COMPARISON_IN_SHORT = "No comparison"
    SAYS = "{focus} says {rating}."
    POINTS_FOR = "{n} point for {focus}.", "{n} points for {focus}."
    POINTS = "{n} point", "{n} points"
    COINS_FOR = "{n} coin for {focus}!", "{n} coins for {focus}!"
    COINS_IN_SHORT = "{n} coin!", "{n} coins!"
    COINS = "{n} coin", "{n} coins"
    ALMOST = "Almost."
    ALMOST_IN_SHORT = "Almost"
    NO_COINS = "No coins."
    NO_COINS_IN_SHORT = "No coins"
    ALIKE = "You see each other alike."
    ALIKE_IN_SHORT = "alike"
    SURPRISES = "One surprise.", "Two surprises."
    SURPRISES_IN_SHORT = "One surprise", "Two surprises"
    SURPRISES_IN_A_WORD = "surprise", "surprises"

    # Reasons.
    NO_NUMBER = "{focus} showed no number."
    MATCHED = "{n} of {panel} matched.", "{n} of {panel} matched."
    NOBODY_MATCHED = "Nobody matched."
    NO_MAJORITY = (
        "{n} of {panel} matched, which is no majority.",
        "{n} of {panel} matched, which is no majority.",
    )
    MAJORITY = "{n} of {panel} matched: a majority.", "{n} of {panel} matched: a majority."
    AFTER_THE_CASE = (
        "{matches} of {panel} matched, and {n} came over.",
        "{matches} of {panel} matched, and {n} came over.",
    )
    AFTER_THE_CASE_IN_VAIN = (
        "{n} of {panel} matched, and nobody came over.",
        "{n} of {panel} matched, and nobody came over.",
    )
    ALL_MATCHED = "The whole panel matched."
    ORANGE_PAYS = (
        "Orange pays your own number: {n} coin.",
        "Orange pays your own number: {n} coins.",
    )
    ORANGE_PAYS_ONLY_ONE = "Orange pays your own number, even from the whole panel: 1 coin."
    PICK_WITHHELD = "A pick was withheld."
    ONLY_ONE_PICKED = "Only one of you picked."
    AGREE = "You agree about both of you."
    DIFFER = "You differ about {who}.", "You differ about both of you."

    # The standing.
    LAP = "Lap {lap}"
    LAP_OF = "Lap {lap} of {laps}"
    LAST_LAP = "Time is up: last lap"
    CARDS_PLAYED = "{n} card played", "{n} cards played"
    WINS_COINS = "{who} wins, with {n} coin.", "{who} wins, with {n} coins."
    WINS_POINTS = "{who} wins, with {n} point.", "{who} wins, with {n} points."
    SHARE_COINS = "{who} share the win, with {n} coin.", "{who} share the win, with {n} coins."
    SHARE_POINTS = "{who} share the win, with {n} point.", "{who} share the win, with {n} points."
    LAST_CARD = "That was the last card."
