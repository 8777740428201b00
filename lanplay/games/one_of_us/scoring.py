"""What the picks for one card of One of Us come to."""

from collections import Counter
from collections.abc import Sequence

from lanplay.decks.cards import Card
from lanplay.games.base import Answered, Common, Layout, Option, Result
from lanplay.games.one_of_us.colours import FEWEST_COLOURS, Colour
from lanplay.games.one_of_us.phrases import Says
from lanplay.i18n.facts import Fact

# None for a pick that agrees with nobody: it was withheld, or a team's two picks differ.
_Pick = tuple[Option, ...] | None


def result_of(card: Card, colours: Sequence[Colour], answers: Answered, unanimous: bool) -> Result:
    picks: dict[str, _Pick] = {}
    split: dict[str, dict[str, Option]] = {}
    for colour in colours:
        members_picks = _members_picks(colour, answers)
        if members_picks:
            picks[colour.name] = _joint_pick(members_picks)
        shown = {name: pick[0] for name, pick in members_picks.items() if pick}
        if len(set(shown.values())) > 1:
            split[colour.name] = shown

    favourite, votes = _most_picked(picks)
    # Sealing nothing must not let one colour agree with itself.
    voters = max(len(picks), FEWEST_COLOURS)
    majority = voters // 2 + 1
    needed = voters if unanimous else majority
    scored = votes >= needed
    headlines: tuple[Fact, ...]
    if scored:
        verdict = Says.POINT()
        reason = Says.AGREED(votes=votes, voters=voters, who=favourite)
        headlines = (Common.NAME_CHEERED(name=favourite), verdict)
    else:
        verdict = Says.NO_POINT()
        reason = Says.DISAGREED(n=votes, voters=voters, needed=needed)
        headlines = (Says.NO_POINT_IN_SHORT(),)
    return Result(
        card=card,
        options=tuple(colour.option for colour in colours),
        picks=picks,
        layout=Layout.PEOPLE,
        verdict=verdict,
        reason=reason,
        headlines=headlines,
        scored=scored,
        split=split,
    )


def _members_picks(colour: Colour, answers: Answered) -> dict[str, _Pick]:
    """By name, for the members who sealed a pick."""
    names = [player.name for player in colour.members]
    return {name: answers.picks[name] for name in names if name in answers.picks}


def _joint_pick(members_picks: dict[str, _Pick]) -> _Pick:
    different_picks = set(members_picks.values())
    if len(different_picks) > 1:
        return None
    return different_picks.pop()


def _most_picked(picks: dict[str, _Pick]) -> tuple[Fact | str, int]:
    """The colour's name, and its votes."""
    tally = Counter(pick[0].label for pick in picks.values() if pick)
    if not tally:
        return "", 0
    return tally.most_common(1)[0]
