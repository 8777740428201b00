"""The scale, and what a number of matches pays."""

from lanplay.games.base import Option, counted, is_majority

RATINGS = (
    Option(1, 1, "not at all"),
    Option(2, 2, "somewhat"),
    Option(3, 3, "mostly"),
    Option(4, 4, "very well"),
)


def coins_for(matches: int, panel: int, rating: int, orange: bool) -> int:
    if not is_majority(matches, panel):
        return 0
    if orange:
        return rating
    return 2 if matches == panel else 1


def explain(matches: int, panel: int, rating: int, orange: bool) -> str:
    share = f"{matches} of {panel} matched"
    if not matches:
        return "Nobody matched."
    if not is_majority(matches, panel):
        return f"{share}, which is no majority."
    if orange:
        even = ", even from the whole panel" if (rating, matches) == (1, panel) else ""
        return f"{share}. Orange pays your own number{even}: {counted(rating, 'coin')}."
    return "The whole panel matched." if matches == panel else f"{share}: a majority."
